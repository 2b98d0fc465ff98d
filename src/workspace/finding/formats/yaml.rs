//! Reads the YAML files of other formats.

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::support::{clean, files, words};

/// The keys that a format allows in one table, separated by spaces.
pub struct KnownKeys {
    /// The keys that bear on a verdict.
    pub deciding: &'static str,
    pub others: &'static str,
}

/// An empty file gives the default.
pub fn read<T: DeserializeOwned + Default>(file: &Path, root: &Path) -> Result<T> {
    clean::read_settings(file)
        .and_then(|text| parse(&text))
        .with_context(|| files::shown(file, root))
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

/// The key's value, if it has one.
pub fn get<'a>(table: &'a Value, key: &str) -> Option<&'a Value> {
    table.get(key).filter(|value| !value.is_null())
}

impl KnownKeys {
    /// Other tools add keys of their own.
    /// So an unknown key is an error only if it looks like a slip for one that matters.
    pub fn check(&self, table: &Value, file: &str, warnings: &mut Vec<String>) -> Result<()> {
        let deciding: Vec<_> = self.deciding.split_whitespace().collect();
        let mut known = deciding.clone();
        known.extend(self.others.split_whitespace());
        for (key, _) in table.as_object().into_iter().flatten() {
            if known.contains(&key.as_str()) {
                continue;
            }
            let nearest = words::nearest(key, known.iter().copied());
            let message = format!("{file}: unknown key `{key}`{nearest}");
            if deciding.iter().any(|right| words::is_slip_for(key, right)) {
                bail!("{message}");
            }
            warnings.push(message);
        }
        Ok(())
    }
}

fn parse<T: DeserializeOwned + Default>(text: &str) -> Result<T> {
    let mut lines = text.lines().map(str::trim);
    if lines.all(|line| matches!(line, "" | "---") || line.starts_with('#')) {
        return Ok(T::default());
    }
    serde_saphyr::from_str(text).map_err(|error| {
        let message = error.to_string();
        let first_line = message.lines().next().unwrap_or_default();
        anyhow!("{}", first_line.trim_start_matches("error: "))
    })
}
