//! Jutge.org's own files: a setter's `.pbm` folder, `handler.yml`, `scores.yml` and `.ops`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use serde::Deserialize;
use serde_json::{Value, json};

use super::Draft;
use super::yaml::{self, Keys, text};
use crate::model::Checker;
use crate::support::{clean, files};
use crate::workspace::cases::{self, FoundCase};
use crate::workspace::options::{GroupOptions, Options, Override};
use crate::workspace::pattern::Pattern;
use crate::workspace::settings::Settings;
use crate::workspace::tree::Folder;

type Handler = BTreeMap<String, Value>;

const HANDLER_KEYS: Keys = Keys {
    deciding: "handler solution checker compilers source_modifier presentation_error tolerance epsilon relative \
           separator separator1 separator2 starting ending external_program external_timeout",
    others: "func_name invisible_main pylibs game time_factor time_constant",
};
const SCORE_KEYS: Keys = Keys { deciding: "part prefix points", others: "" };

#[derive(Deserialize)]
struct Score {
    part: Value,
    #[serde(default)]
    prefix: Value,
    points: f64,
}

pub fn is_setters_folder(folder: &Folder) -> bool {
    let has_handler = folder.file("handler.yml").is_some();
    let has_solution = folder.files.iter().any(|file| files::stem_of(file) == "solution");
    // A `.pbm` may instead hold one such folder for each language of the statement.
    (has_handler && has_solution) || (files::extension_of(&folder.path) == "pbm" && (has_handler || has_solution))
}

pub fn load<'a>(folder: &'a Folder, root: &Path, settings: &Settings, warnings: &mut Vec<String>) -> Draft<'a> {
    let id = match folder.path.parent().filter(|parent| files::extension_of(parent) == "pbm") {
        Some(parent) => format!("{}-{}", files::stem_of(parent), folder.name()),
        None => folder.name().trim_end_matches(".pbm").to_owned(),
    };
    let mut draft = Draft::new(id, folder.path.clone(), Some(folder));
    draft.cases = cases::beside(folder, root);
    if draft.cases.is_empty() {
        draft.cases = folder.folders.iter().flat_map(|translation| cases::beside(translation, root)).collect();
    }
    draft.follow_its_cases();
    draft.is_strict = true;
    draft.is_graphic = is_graphic(folder, root);
    let is_function_problem = |options: &Options| options.append_main == Some(true);
    draft.configure(options(folder, &draft.cases, root, warnings));
    let is_wanted = |stem: String| stem == "solution" || (stem == "main" && is_function_problem(&draft.options));
    draft.sources = folder.files.iter().filter(|file| is_wanted(files::stem_of(file))).cloned().collect();
    let is_other = |file: &&PathBuf| !matches!(files::stem_of(file).as_str(), "main" | "code" | "solution");
    draft.offer(folder.files.iter().filter(is_other), settings);
    if is_function_problem(&draft.options) {
        for program in draft.entries.iter_mut().flat_map(|entry| &mut entry.program) {
            let mut mains = draft.sources.iter().filter(|file| files::stem_of(file) == "main");
            program.driver = mains.find(|main| main.extension() == program.main.extension()).cloned();
        }
    }
    draft.options.solutions = Some(vec![Pattern::new("solution.*")]);
    draft.options.skip_missing_languages = Some(true);
    draft
}

fn is_graphic(folder: &Folder, root: &Path) -> bool {
    let handler = folder.file("handler.yml").and_then(|file| yaml::read::<Value>(file, root).ok());
    handler.is_some_and(|handler| handler["handler"] == "graphic")
}

/// What the folder's files say, if it has any of them.
pub fn options(folder: &Folder, cases: &[FoundCase], root: &Path, warnings: &mut Vec<String>) -> Result<Options> {
    let mut options = Options::default();
    if let Some(file) = folder.file("handler.yml") {
        HANDLER_KEYS.check(&yaml::read(file, root)?, &files::shown(file, root), warnings)?;
        options = from_handler(&yaml::read(file, root)?, folder).with_context(|| files::shown(file, root))?;
    }
    if let Some(file) = folder.file("scores.yml") {
        for score in yaml::read::<Vec<Value>>(file, root)? {
            SCORE_KEYS.check(&score, &files::shown(file, root), warnings)?;
        }
        let group = |score: Score| GroupOptions {
            name: text(&score.part),
            cases: Pattern::starting_with(&text(&score.prefix)),
            points: score.points,
        };
        options.groups = Some(yaml::read::<Vec<Score>>(file, root)?.into_iter().map(group).collect());
    }
    for case in cases.iter().filter(|case| case.stem.parent() == Some(&folder.path)) {
        let mut siblings = folder.with_stem(case.stem.file_name().unwrap_or_default());
        if let Some(file) = siblings.find(|file| files::extension_of(file) == "ops") {
            let name = files::shown(file, root);
            let ignore = |flag: &str| warnings.push(format!("{name}: `{flag}` is not supported, and is ignored"));
            let limits = clean::read_settings(file).and_then(|flags| from_ops(&flags, &case.name, ignore));
            options.overrides.get_or_insert_default().push(limits.context(name)?);
        }
    }
    Ok(options)
}

fn from_handler(handler: &Handler, folder: &Folder) -> Result<Options> {
    let get = |key: &str, default: &str| handler.get(key).map_or_else(|| default.to_owned(), text);
    let kind = get("handler", "std");
    if kind != "std" && kind != "graphic" {
        bail!("`handler: {kind}` is not supported; only `std` and `graphic` are");
    }
    if get("compilers", "").starts_with("Run") {
        bail!("`compilers: {}` is not supported: its cases are calls, not input", get("compilers", ""));
    }
    let append_main = match get("source_modifier", "none").as_str() {
        "none" | "" => None,
        "no_main" | "structs" => Some(true),
        other => bail!("`source_modifier: {other}` is not supported"),
    };
    let extensions: &[&str] = match get("solution", "C++").to_lowercase().as_str() {
        "c" | "gcc" => &["c"],
        "python" | "python3" => &["py"],
        "java" | "jdk" => &["java"],
        "haskell" | "ghc" => &["hs"],
        "rust" => &["rs"],
        _ => &["cc", "cpp"],
    };
    let main_solution =
        extensions.iter().map(|extension| format!("solution.{extension}")).find(|name| folder.file(name).is_some());
    Ok(Options { checker: Some(checker(handler)?), append_main, main_solution, ..Options::default() })
}

/// Goes through the form of the `checker` setting, so that one place checks the values.
fn checker(handler: &Handler) -> Result<Checker> {
    let flag = |key: &str, default: bool| match handler.get(key).map(|value| text(value).to_lowercase()).as_deref() {
        None => Ok(default),
        Some("1" | "true" | "yes") => Ok(true),
        Some("0" | "false" | "no") => Ok(false),
        Some(other) => Err(anyhow!("`{key}` is true or false, not `{other}`")),
    };
    let parse =
        |key: &str, value: &Value| text(value).parse::<f64>().with_context(|| format!("`{key}` is not a number"));
    let number = |key: &str| handler.get(key).map(|value| parse(key, value)).transpose();
    let kind = handler.get("checker").map_or_else(|| "std".to_owned(), text);
    let presentation_error = flag("presentation_error", true)?;
    let mut table = match kind.as_str() {
        "std" => json!({ "presentation-error": presentation_error, "tolerance": number("tolerance")?.unwrap_or(0.0) }),
        "loosy" => json!({}),
        "elastic" | "elastic2" => json!({ "presentation-error": presentation_error }),
        "epsilon" => match number("epsilon")?.context("`checker: epsilon` needs an `epsilon`")? {
            epsilon if flag("relative", false)? => json!({ "relative": 2.0 * epsilon / (1.0 - epsilon) }),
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
    for (&key, value) in texts.iter().filter_map(|key| Some((key, handler.get(*key)?))) {
        table[key] = text(value).into();
    }
    table["kind"] = kind.into();
    table.as_object_mut().into_iter().for_each(|table| table.retain(|_, value| !value.is_null()));
    Ok(serde_json::from_value(table)?)
}

fn from_ops(flags: &str, case: &str, mut ignore: impl FnMut(&str)) -> Result<Override> {
    let mut limits = Override::of(Pattern::new(case));
    for flag in flags.split_whitespace() {
        let (name, values) = flag.split_once('=').unwrap_or((flag, ""));
        let (first, rest) = values.split_once(':').map_or((values, None), |(first, rest)| (first, Some(rest)));
        match name {
            "--maxtime" => limits.time_limit = Some(first.parse().map_err(anyhow::Error::msg)?),
            "--maxoutput" => limits.output_limit = Some(first.parse().map_err(anyhow::Error::msg)?),
            "--maxmem" => {
                limits.memory_limit = Some(first.parse().map_err(anyhow::Error::msg)?);
                limits.stack_limit = rest.map(str::parse).transpose().map_err(anyhow::Error::msg)?;
            }
            _ => ignore(flag),
        }
    }
    Ok(limits)
}
