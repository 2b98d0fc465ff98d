//! Reads `handler.yml`, which says how a problem is judged.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, bail};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::checker;
use crate::language::Compilers;
use crate::support::files;
use crate::workspace::finding::formats::yaml::{self, KnownKeys};
use crate::workspace::finding::tree::Folder;
use crate::workspace::settings::{Options, TimeFromSolution};

pub const FILE_NAME: &str = "handler.yml";

const KEYS: KnownKeys = KnownKeys {
    deciding: "handler solution checker compilers source_modifier presentation_error tolerance \
        epsilon relative separator separator1 separator2 starting ending external_program \
        external_timeout time_factor time_constant",
    others: "func_name invisible_main pylibs game",
};
/// Jutge.org's compilers that add nothing to the language that we have.
const PLAIN_COMPILERS: [(&str, &str); 6] = [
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
    let handler = json!(yaml::read::<BTreeMap<String, Value>>(file, root)?);
    let name = files::shown(file, root);
    KEYS.check(&handler, &name, warnings)?;
    let compilers = compilers(&handler, &name, known, warnings)?;
    let mut options = options(&handler, folder).context(name)?;
    if !compilers.is_empty() {
        options.compilers = Some(compilers);
    }
    Ok(options)
}

pub fn is_graphic(folder: &Folder, root: &Path) -> bool {
    let Some(file) = folder.file(FILE_NAME) else {
        return false;
    };
    yaml::read::<Value>(file, root).is_ok_and(|handler| handler["handler"] == "graphic")
}

/// Our name for one of Jutge.org's compilers.
pub fn compiler_named(id: &str, known: &Compilers) -> Option<String> {
    let plain = PLAIN_COMPILERS.iter().find(|(plain, _)| *plain == id);
    let name = plain.map_or(id, |(_, language)| language);
    Some(known.named(name).ok()?.compiler_name().to_owned())
}

fn compilers(
    handler: &Value,
    file: &str,
    known: &Compilers,
    warnings: &mut Vec<String>,
) -> Result<Vec<String>> {
    let mut compilers = Vec::new();
    for id in yaml::words(&handler["compilers"]) {
        if let Some(compiler) = compiler_named(&id, known) {
            compilers.push(compiler);
        } else if id.starts_with("Run") || id.starts_with("Make") {
            let why = "it is not given a program and an input";
            bail!("{file}: `compilers: {id}` is not supported: {why}");
        } else if id != "any" {
            // Any other compiler only has flags of its own.
            warnings.push(format!(
                "{file}: the compiler `{id}` is not known here, and is passed over"
            ));
        }
    }
    Ok(compilers)
}

fn options(handler: &Value, folder: &Folder) -> Result<Options> {
    if let Some(kind) = handler.get("handler").map(yaml::text)
        && !matches!(&*kind, "std" | "graphic")
    {
        bail!("`handler: {kind}` is not supported; only `std` and `graphic` are");
    }
    let append_main = match &*yaml::text(&handler["source_modifier"]) {
        "none" | "" => None,
        "no_main" | "structs" => Some(true),
        other => bail!("`source_modifier: {other}` is not supported"),
    };
    let usual = TimeFromSolution::default();
    let time_from_solution = TimeFromSolution {
        factor: by_speed(handler, "time_factor", usual.factor)?,
        constant: by_speed(handler, "time_constant", usual.constant)?,
    };
    Ok(Options {
        checker: Some(checker::of(handler)?),
        append_main,
        main_solution: main_solution(handler, folder),
        time_from_solution: Some(time_from_solution),
        ..Options::default()
    })
}

fn main_solution(handler: &Value, folder: &Folder) -> Option<String> {
    let extensions: &[&str] = match &*yaml::text(&handler["solution"]).to_lowercase() {
        "c" | "gcc" => &["c"],
        "python" | "python3" | "runpython" => &["py"],
        "java" | "jdk" => &["java"],
        "haskell" | "ghc" => &["hs"],
        "rust" => &["rs"],
        _ => &["cc", "cpp"],
    };
    extensions
        .iter()
        .map(|extension| format!("solution.{extension}"))
        .find(|name| folder.file(name).is_some())
}

/// A missing second entry is five times the first, and a missing third is twice the second.
fn by_speed<T: DeserializeOwned>(handler: &Value, key: &str, usual: [T; 3]) -> Result<[T; 3]> {
    let Some(value) = handler.get(key) else {
        return Ok(usual);
    };
    let words = yaml::words(value);
    let numbers: Result<Vec<f64>, _> = words.iter().map(|word| word.parse()).collect();
    let all = match numbers.unwrap_or_default()[..] {
        [fast] => [fast, capped(fast * 5.0), capped(fast * 10.0)],
        [fast, medium] => [fast, medium, capped(medium * 2.0)],
        [fast, medium, slow] => [fast, medium, slow],
        _ => bail!("`{key}` is a list of one, two or three numbers"),
    };
    // Our times and factors start just above 0.
    let all = all.map(|number| if number == 0.0 { 0.001 } else { number });
    serde_json::from_value(json!(all)).with_context(|| format!("`{key}`"))
}

/// Our factors end at 1,000.
fn capped(number: f64) -> f64 {
    number.min(1000.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_slower_languages_follow_from_the_faster() {
        for (given, expected) in [
            (json!([2]), [2.0, 10.0, 20.0]),
            (json!([2, 3]), [2.0, 3.0, 6.0]),
            (json!("0 1 4"), [0.001, 1.0, 4.0]),
            (json!(300), [300.0, 1000.0, 1000.0]),
        ] {
            let all = by_speed(&json!({ "key": given }), "key", [0.0; 3]);
            assert_eq!(all.unwrap(), expected);
        }
    }
}
