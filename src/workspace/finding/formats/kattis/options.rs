//! Translates all that a package says into our settings.

use std::path::Path;

use anyhow::{Context, Error, Result};

use super::data::DataSettings;
use super::package::KattisPackage;
use super::{checker, scoring, submissions};
use crate::model::{Factor, Size, Time};
use crate::support::{clean, files};
use crate::workspace::finding::tree::Folder;
use crate::workspace::settings::{Interactor, Options, Pattern, VerdictSet};

/// Where contest tools keep a legacy package's time limit: the file, and the start of the line.
const TIME_LIMIT_FILES: [(&str, &str); 2] =
    [(".timelimit", ""), ("domjudge-problem.ini", "timelimit")];

/// `cases` are the names of all the package's cases.
pub fn of(
    package: &KattisPackage<'_>,
    cases: &[&str],
    warnings: &mut Vec<String>,
) -> Result<Options> {
    let mut options = limits(package)?;
    let data = DataSettings::read(package, cases, warnings)?;
    let file = &package.metadata_name;
    options.checker = Some(checker::of(package, &[]).context(file.clone())?);
    options.scoring =
        scoring::of_package(package, data.scoring, data.usual_form).context(file.clone())?;
    if !data.overrides.is_empty() {
        options.overrides = Some(data.overrides);
    }
    if package.has("interactive") {
        options.interactor = package.validator.clone().map(Interactor::kattis);
    }
    options.input_validators = Some(input_validators(package)).filter(|all| !all.is_empty());
    options.include = package.folder.folder("include").map(Folder::name);
    options.verdicts = Some(if package.is_legacy() {
        VerdictSet::KattisLegacy
    } else {
        VerdictSet::Kattis
    });
    let expect = submissions::expectations(package);
    options.solutions = Some(expect.keys().map(Pattern::new).collect());
    options.expect = Some(expect);
    options.skip_missing_languages = Some(true);
    Ok(options)
}

fn limits(package: &KattisPackage<'_>) -> Result<Options> {
    let limits = &package.metadata.limits;
    let mut options = Options {
        time_limit: limits.time_limit,
        memory_limit: limits.memory.or(Some(Size::mib(2048))),
        output_limit: limits.output.or(Some(Size::mib(8))),
        ..Options::default()
    };
    if options.time_limit.is_none() {
        options.time_limit = stored_time_limit(package)?;
    }
    if options.time_limit.is_none() {
        let usual = if package.is_legacy() { 5.0 } else { 2.0 };
        options.time_multiplier = limits
            .time_multiplier
            .or(limits.time_multipliers.get("ac_to_time_limit").copied())
            .or(Factor::try_from(usual).ok());
        options.time_resolution = limits.time_resolution;
    }
    Ok(options)
}

fn stored_time_limit(package: &KattisPackage<'_>) -> Result<Option<Time>> {
    for (name, key) in TIME_LIMIT_FILES {
        let file = package.folder.path.join(name);
        if !file.exists() {
            continue;
        }
        let name = files::shown(&file, package.root);
        let text = clean::read_settings(&file).context(name.clone())?;
        if let Some(value) = text.lines().find_map(|line| line.trim().strip_prefix(key)) {
            let limit = value.trim_matches([' ', '=', '\'', '"']).parse();
            return limit.map(Some).map_err(Error::msg).context(name);
        }
    }
    Ok(None)
}

fn input_validators(package: &KattisPackage<'_>) -> Vec<String> {
    let mut names = Vec::new();
    for home in ["input_validators", "input_format_validators"] {
        let Some(home) = package.folder.folder(home) else {
            continue;
        };
        for path in home.entries().filter(|path| !is_no_program(path)) {
            names.push(files::shown(path, &package.folder.path));
        }
    }
    names
}

fn is_no_program(path: &Path) -> bool {
    path.is_file() && matches!(&*files::extension_of(path), "" | "h" | "hpp" | "md" | "txt")
}
