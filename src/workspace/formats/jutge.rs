//! Jutge.org's own files: a setter's `.pbm` folder, `scores.yml` and `.ops`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::Value;

use super::yaml::{self, Keys, text};
use super::{Draft, handler};
use crate::model::Obstacle;
use crate::support::{clean, files};
use crate::workspace::cases::{self, FoundCase};
use crate::workspace::options::{GroupOptions, Options, Override};
use crate::workspace::pattern::Pattern;
use crate::workspace::settings::Settings;
use crate::workspace::solutions;
use crate::workspace::tree::Folder;

/// Each language's usual compiler on Jutge.org.
const USUAL: [&str; 5] = ["G++", "GCC", "JDK", "Python3", "Rust"];
const SCORE_KEYS: Keys = Keys {
    deciding: "part prefix points",
    others: "",
};

#[derive(Deserialize)]
struct Score {
    part: Value,
    #[serde(default)]
    prefix: Value,
    points: f64,
}

pub fn is_setters_folder(folder: &Folder) -> bool {
    let has_handler = folder.file("handler.yml").is_some();
    let has_solution = folder
        .files
        .iter()
        .any(|file| files::stem_of(file) == "solution");
    // A `.pbm` may instead hold one such folder for each language of the statement.
    (has_handler && has_solution)
        || (files::extension_of(&folder.path) == "pbm" && (has_handler || has_solution))
}

pub fn load<'a>(
    folder: &'a Folder,
    root: &Path,
    settings: &Settings,
    warnings: &mut Vec<String>,
) -> Draft<'a> {
    let id = match folder
        .path
        .parent()
        .filter(|parent| files::extension_of(parent) == "pbm")
    {
        Some(parent) => format!("{}-{}", files::stem_of(parent), folder.name()),
        None => folder.name().trim_end_matches(".pbm").to_owned(),
    };
    let mut draft = Draft::new(id, folder.path.clone(), Some(folder));
    draft.cases = cases::beside(folder, root);
    if draft.cases.is_empty() {
        draft.cases = folder
            .folders
            .iter()
            .flat_map(|translation| cases::beside(translation, root))
            .collect();
    }
    draft.follow_its_cases();
    (draft.is_strict, draft.is_from_jutge) = (true, true);
    draft.is_graphic = is_graphic(folder, root);
    let is_function_problem = |options: &Options| options.append_main == Some(true);
    draft.configure(options(folder, &draft.cases, root, settings, warnings));
    let is_wanted = |stem: String| {
        stem == "solution" || (stem == "main" && is_function_problem(&draft.options))
    };
    draft.sources = folder
        .files
        .iter()
        .filter(|file| is_wanted(files::stem_of(file)))
        .cloned()
        .collect();
    let is_other =
        |file: &&PathBuf| !matches!(files::stem_of(file).as_str(), "main" | "code" | "solution");
    draft.offer(folder.files.iter().filter(is_other), settings);
    if is_function_problem(&draft.options) {
        let mains = draft
            .sources
            .iter()
            .filter(|file| files::stem_of(file) == "main");
        let drivers: Vec<_> = mains.filter_map(|file| settings.program(file)).collect();
        for entry in &mut draft.entries {
            let driven = entry
                .program
                .clone()
                .and_then(|program| solutions::with_driver(program, &drivers));
            // It may be no solution at all, so it must not be an error until it is named.
            entry.program = driven
                .map_err(|(Obstacle::Broken(why) | Obstacle::Skipped(why))| Obstacle::Skipped(why));
        }
    }
    draft.options.solutions = Some(vec![Pattern::new("solution.*")]);
    draft.options.skip_missing_languages = Some(true);
    draft.options.time_from_solution.get_or_insert_default();
    draft
}

fn is_graphic(folder: &Folder, root: &Path) -> bool {
    let handler = folder
        .file("handler.yml")
        .and_then(|file| yaml::read::<Value>(file, root).ok());
    handler.is_some_and(|handler| handler["handler"] == "graphic")
}

/// What the folder's files say, if it has any of them.
pub fn options(
    folder: &Folder,
    cases: &[FoundCase],
    root: &Path,
    settings: &Settings,
    warnings: &mut Vec<String>,
) -> Result<Options> {
    let mut options = Options::default();
    if let Some(file) = folder.file("handler.yml") {
        options = handler::read(file, folder, root, &settings.compilers, warnings)?;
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
        options.groups = Some(
            yaml::read::<Vec<Score>>(file, root)?
                .into_iter()
                .map(group)
                .collect(),
        );
    }
    let mut overrides = Vec::new();
    for case in cases
        .iter()
        .filter(|case| case.stem.parent() == Some(&folder.path))
    {
        let siblings = folder.named_after(case.stem.file_name().unwrap_or_default());
        for file in siblings.filter(|file| files::extension_of(file) == "ops") {
            let (stem, name) = (file.with_extension(""), files::shown(file, root));
            let compilers = (stem != case.stem)
                .then(|| compilers_of_ops(&stem, settings))
                .flatten();
            // `1.Go.ops` is for a case `1.Go`, if there is one.
            let is_a_case = || {
                folder
                    .with_stem(stem.file_name().unwrap_or_default())
                    .any(|it| cases::is_case_file(it))
            };
            if stem != case.stem && (compilers.is_none() || is_a_case()) {
                continue;
            }
            let ignore = |flag: &str| {
                warnings.push(format!("{name}: `{flag}` is not supported, and is ignored"))
            };
            let limits =
                clean::read_settings(file).and_then(|flags| from_ops(&flags, &case.name, ignore));
            overrides.push(Override {
                compilers,
                ..limits.context(name)?
            });
        }
    }
    overrides.sort_by_key(|entry| entry.compilers.is_some());
    // With no solution of the setter's, there is nothing for a limit to follow.
    options
        .time_from_solution
        .take_if(|_| !is_setters_folder(folder));
    Ok(Options {
        overrides: (!overrides.is_empty()).then_some(overrides),
        ..options
    })
}

/// Whom `CASE.COMPILER` is for. Where that is a language's usual compiler, so is the language itself.
fn compilers_of_ops(stem: &Path, settings: &Settings) -> Option<Vec<String>> {
    let name = handler::compiler_named(stem.extension()?.to_str()?, &settings.compilers)?;
    let language = settings
        .compilers
        .named(&name)
        .ok()
        .filter(|_| USUAL.contains(&name.as_str()));
    Some(
        [name]
            .into_iter()
            .chain(language.map(|language| language.name.clone()))
            .collect(),
    )
}

fn from_ops(flags: &str, case: &str, mut ignore: impl FnMut(&str)) -> Result<Override> {
    let mut limits = Override::of(Pattern::new(case));
    for flag in flags.split_whitespace() {
        let (name, values) = flag.split_once('=').unwrap_or((flag, ""));
        let (first, rest) = values
            .split_once(':')
            .map_or((values, None), |(first, rest)| (first, Some(rest)));
        match name {
            "--maxtime" => limits.time_limit = Some(first.parse().map_err(anyhow::Error::msg)?),
            "--maxoutput" => limits.output_limit = Some(first.parse().map_err(anyhow::Error::msg)?),
            "--maxmem" => {
                limits.memory_limit = Some(first.parse().map_err(anyhow::Error::msg)?);
                limits.stack_limit = rest
                    .map(str::parse)
                    .transpose()
                    .map_err(anyhow::Error::msg)?;
            }
            _ => ignore(flag),
        }
    }
    Ok(limits)
}
