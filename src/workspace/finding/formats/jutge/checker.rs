//! Translates the checker's keys of `handler.yml`.

use anyhow::{Context, Result, bail};
use serde_json::{Value, json};

use crate::model::Checker;
use crate::workspace::finding::formats::yaml;

/// Goes through the form of the `checker` setting, so that one place checks the values.
pub fn of(handler: &Value) -> Result<Checker> {
    let kind = text(handler, "checker").unwrap_or("std".into());
    let kind = kind.replace("elastic1", "elastic");
    let presentation_error = flag(handler, "presentation_error")?.unwrap_or(true);
    let mut table = match kind.as_str() {
        "std" => json!({
            "presentation-error": presentation_error,
            "tolerance": number(handler, "tolerance")?,
        }),
        "loosy" => json!({}),
        "elastic" => json!({
            "presentation-error": presentation_error,
            "separator": text(handler, "separator"),
        }),
        "elastic2" => json!({
            "presentation-error": presentation_error,
            "separator1": text(handler, "separator1"),
            "separator2": text(handler, "separator2"),
            "starting": text(handler, "starting"),
            "ending": text(handler, "ending"),
        }),
        "epsilon" => epsilon(handler)?,
        "external" => json!({
            "program": text(handler, "external_program"),
            "time-limit": number(handler, "external_timeout")?,
        }),
        other => bail!("`checker: {other}` is not supported"),
    };
    table["kind"] = kind.into();
    if let Some(table) = table.as_object_mut() {
        table.retain(|_, value| !value.is_null());
    }
    Ok(serde_json::from_value(table)?)
}

fn epsilon(handler: &Value) -> Result<Value> {
    let epsilon = number(handler, "epsilon")?.context("`checker: epsilon` needs an `epsilon`")?;
    if flag(handler, "relative")? == Some(true) {
        return Ok(json!({ "relative": 2.0 * epsilon / (1.0 - epsilon) }));
    }
    Ok(json!({ "absolute": epsilon }))
}

fn text(handler: &Value, key: &str) -> Option<String> {
    handler.get(key).map(yaml::text)
}

fn number(handler: &Value, key: &str) -> Result<Option<f64>> {
    let number = text(handler, key).map(|text| text.parse()).transpose();
    number.with_context(|| format!("`{key}` is not a number"))
}

fn flag(handler: &Value, key: &str) -> Result<Option<bool>> {
    let Some(text) = text(handler, key) else {
        return Ok(None);
    };
    match &*text.to_lowercase() {
        "1" | "true" | "yes" => Ok(Some(true)),
        "0" | "false" | "no" => Ok(Some(false)),
        other => bail!("`{key}` is true or false, not `{other}`"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::workspace::settings::parse_checker;

    #[test]
    fn each_of_jutge_s_checkers_is_one_of_ours() {
        for (handler, setting) in [
            (json!({}), "std"),
            (
                json!({ "presentation_error": 0 }),
                "std,presentation-error=false",
            ),
            (
                json!({ "checker": "elastic1", "separator": ";" }),
                "elastic,separator=;",
            ),
            (
                json!({ "checker": "epsilon", "epsilon": 0.5 }),
                "epsilon,absolute=0.5",
            ),
            (
                json!({ "checker": "epsilon", "epsilon": 0.5, "relative": "yes" }),
                "epsilon,relative=2.0",
            ),
        ] {
            assert_eq!(of(&handler).unwrap(), parse_checker(setting).unwrap());
        }
    }
}
