//! Reads the YAML files of other formats.

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::support::{clean, files, words};

/// The keys that a format allows in one table, separated by spaces.
pub struct Keys {
    /// Those that bear on a verdict.
    pub deciding: &'static str,
    pub others: &'static str,
}

/// A value as it was written, whatever type it was taken for.
pub fn text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Null => String::new(),
        other => other.to_string(),
    }
}

/// A string of words, or a list of them.
pub fn words(value: &Value) -> Vec<String> {
    match value {
        Value::Null => Vec::new(),
        Value::String(line) => line.split_whitespace().map(str::to_owned).collect(),
        Value::Array(items) => items.iter().map(text).collect(),
        other => vec![text(other)],
    }
}

/// An empty file gives the default.
pub fn read<T: DeserializeOwned + Default>(file: &Path, root: &Path) -> Result<T> {
    let read = || {
        let text = clean::read_settings(file)?;
        if text
            .lines()
            .all(|line| matches!(line.trim(), "" | "---") || line.trim_start().starts_with('#'))
        {
            return Ok(T::default());
        }
        serde_saphyr::from_str(&text).map_err(|error| {
            anyhow!(
                "{}",
                error
                    .to_string()
                    .lines()
                    .next()
                    .unwrap_or_default()
                    .trim_start_matches("error: ")
            )
        })
    };
    read().with_context(|| files::shown(file, root))
}

impl Keys {
    /// Other tools add keys of their own, so an unknown key is an error only if it looks like a slip that matters.
    pub fn check(&self, table: &Value, file: &str, warnings: &mut Vec<String>) -> Result<()> {
        let known = || {
            self.deciding
                .split_whitespace()
                .chain(self.others.split_whitespace())
        };
        let keys = table.as_object().into_iter().flat_map(|table| table.keys());
        for key in keys.filter(|key| known().all(|known| known != *key)) {
            let message = format!(
                "{file}: unknown key `{key}`{}",
                words::nearest(key, known())
            );
            if self
                .deciding
                .split_whitespace()
                .any(|known| words::is_slip_for(key, known))
            {
                bail!("{message}");
            }
            warnings.push(message);
        }
        Ok(())
    }
}
