//! Jutge.org's `handler.yml`.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::yaml::{self, Keys, text, words};
use crate::language::Compilers;
use crate::model::Checker;
use crate::support::files;
use crate::workspace::options::{Options, TimeFromSolution};
use crate::workspace::tree::Folder;

type Handler = BTreeMap<String, Value>;

const KEYS: Keys = Keys {
    deciding: "handler solution checker compilers source_modifier presentation_error tolerance epsilon relative \
           separator separator1 separator2 starting ending external_program external_timeout time_factor time_constant",
    others: "func_name invisible_main pylibs game",
};
/// Jutge.org's compilers that add nothing to the language that we have.
const PLAIN: [(&str, &str); 6] = [
    ("GHC", "haskell"),
    ("Go", "go"),
    ("Kotlin", "kotlin"),
    ("MonoCS", "csharp"),
    ("Ruby", "ruby"),
    ("nodejs", "javascript"),
];

pub fn read(
    file: &Path,
    folder: &Folder,
    root: &Path,
    known: &Compilers,
    warnings: &mut Vec<String>,
) -> Result<Options> {
    let (handler, name): (Handler, _) = (yaml::read(file, root)?, files::shown(file, root));
    KEYS.check(&json!(handler), &name, warnings)?;
    let mut compilers = Vec::new();
    for id in handler.get("compilers").map(words).unwrap_or_default() {
        match compiler_named(&id, known) {
            Some(compiler) => compilers.push(compiler),
            None if id == "any" => {}
            // Any other only has flags of its own.
            None if id.starts_with("Run") || id.starts_with("Make") => {
                bail!(
                    "{name}: `compilers: {id}` is not supported: it is not given a program and an input"
                )
            }
            None => warnings.push(format!(
                "{name}: the compiler `{id}` is not known here, and is passed over"
            )),
        }
    }
    let options = from_handler(&handler, folder).context(name)?;
    Ok(Options {
        compilers: (!compilers.is_empty()).then_some(compilers),
        ..options
    })
}

/// Our name for one of Jutge.org's.
pub fn compiler_named(id: &str, known: &Compilers) -> Option<String> {
    let name = PLAIN
        .iter()
        .find(|(plain, _)| *plain == id)
        .map_or(id, |(_, language)| language);
    Some(known.named(name).ok()?.compiler_name().to_owned())
}

fn from_handler(handler: &Handler, folder: &Folder) -> Result<Options> {
    let get = |key: &str, default: &str| handler.get(key).map_or_else(|| default.to_owned(), text);
    let kind = get("handler", "std");
    if kind != "std" && kind != "graphic" {
        bail!("`handler: {kind}` is not supported; only `std` and `graphic` are");
    }
    let append_main = match get("source_modifier", "none").as_str() {
        "none" | "" => None,
        "no_main" | "structs" => Some(true),
        other => bail!("`source_modifier: {other}` is not supported"),
    };
    let extensions: &[&str] = match get("solution", "C++").to_lowercase().as_str() {
        "c" | "gcc" => &["c"],
        "python" | "python3" | "runpython" => &["py"],
        "java" | "jdk" => &["java"],
        "haskell" | "ghc" => &["hs"],
        "rust" => &["rs"],
        _ => &["cc", "cpp"],
    };
    let main_solution = extensions
        .iter()
        .map(|extension| format!("solution.{extension}"))
        .find(|name| folder.file(name).is_some());
    let usual = TimeFromSolution::default();
    let time_from_solution = Some(TimeFromSolution {
        factor: by_speed(handler, "time_factor", usual.factor)?,
        constant: by_speed(handler, "time_constant", usual.constant)?,
    });
    Ok(Options {
        checker: Some(checker(handler)?),
        append_main,
        main_solution,
        time_from_solution,
        ..Options::default()
    })
}

/// Goes through the form of the `checker` setting, so that one place checks the values.
fn checker(handler: &Handler) -> Result<Checker> {
    let flag = |key: &str, default: bool| match handler
        .get(key)
        .map(|value| text(value).to_lowercase())
        .as_deref()
    {
        None => Ok(default),
        Some("1" | "true" | "yes") => Ok(true),
        Some("0" | "false" | "no") => Ok(false),
        Some(other) => Err(anyhow!("`{key}` is true or false, not `{other}`")),
    };
    let parse = |key: &str, value: &Value| {
        text(value)
            .parse::<f64>()
            .with_context(|| format!("`{key}` is not a number"))
    };
    let number = |key: &str| handler.get(key).map(|value| parse(key, value)).transpose();
    let kind = handler
        .get("checker")
        .map_or_else(|| "std".to_owned(), text)
        .replace("elastic1", "elastic");
    let presentation_error = flag("presentation_error", true)?;
    let mut table = match kind.as_str() {
        "std" => {
            json!({ "presentation-error": presentation_error, "tolerance": number("tolerance")?.unwrap_or(0.0) })
        }
        "loosy" => json!({}),
        "elastic" | "elastic2" => json!({ "presentation-error": presentation_error }),
        "epsilon" => match number("epsilon")?.context("`checker: epsilon` needs an `epsilon`")? {
            epsilon if flag("relative", false)? => {
                json!({ "relative": 2.0 * epsilon / (1.0 - epsilon) })
            }
            epsilon => json!({ "absolute": epsilon }),
        },
        "external" => {
            json!({ "program": handler.get("external_program").map(text), "time-limit": number("external_timeout")? })
        }
        other => bail!("`checker: {other}` is not supported"),
    };
    let texts: &[&str] = match kind.as_str() {
        "elastic" => &["separator"],
        "elastic2" => &["separator1", "separator2", "starting", "ending"],
        _ => &[],
    };
    for (&key, value) in texts
        .iter()
        .filter_map(|key| Some((key, handler.get(*key)?)))
    {
        table[key] = text(value).into();
    }
    table["kind"] = kind.into();
    table
        .as_object_mut()
        .into_iter()
        .for_each(|table| table.retain(|_, value| !value.is_null()));
    Ok(serde_json::from_value(table)?)
}

/// A missing second entry is five times the first, and a missing third is twice the second.
fn by_speed<T: DeserializeOwned>(handler: &Handler, key: &str, usual: [T; 3]) -> Result<[T; 3]> {
    let Some(value) = handler.get(key) else {
        return Ok(usual);
    };
    let numbers: Option<Vec<f64>> = words(value).iter().map(|word| word.parse().ok()).collect();
    let times = |number: f64, factor: f64| (number * factor).min(1000.0);
    let all = match numbers.unwrap_or_default()[..] {
        [fast] => [fast, times(fast, 5.0), times(fast, 10.0)],
        [fast, medium] => [fast, medium, times(medium, 2.0)],
        [fast, medium, slow] => [fast, medium, slow],
        _ => bail!("`{key}` is a list of one, two or three numbers"),
    };
    // Our times and factors start just above 0.
    serde_json::from_value(json!(all.map(|it| if it == 0.0 { 0.001 } else { it })))
        .with_context(|| format!("`{key}`"))
}
