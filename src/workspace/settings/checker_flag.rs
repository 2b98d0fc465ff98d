//! Reads `--checker`, which is the `checker` setting on one line.

use toml::{Table, Value};

use super::errors::with_nearest;
use crate::model::Checker;

/// Takes `KIND`, or `KIND,key=value,...` with the keys of the setting.
pub fn parse_checker(text: &str) -> Result<Checker, String> {
    let (kind, options) = text.split_once(',').unwrap_or((text, ""));
    let mut table = match format!("{{{options}}}").parse() {
        Ok(Value::Table(table)) => table,
        _ => unquoted_options(options).ok_or("options are written as in epsilon,absolute=1e-4")?,
    };
    table.insert("kind".into(), kind.into());
    table
        .try_into()
        .map_err(|error: toml::de::Error| with_nearest(error.message()))
}

/// A word needs no quotes, which the shell would take anyway.
fn unquoted_options(options: &str) -> Option<Table> {
    let mut table = Table::new();
    for option in options.split(',') {
        let (key, text) = option.split_once('=')?;
        let value = text
            .parse()
            .unwrap_or_else(|_| Value::String(text.replace("\\n", "\n")));
        table.insert(key.trim().to_owned(), value);
    }
    Some(table)
}
