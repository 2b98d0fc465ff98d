//! Kattis problem packages, legacy and 2025-09.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use serde_json::Value;

use super::Draft;
use super::yaml::{self, Keys, words};
use crate::model::Verdict::{self, *};
use crate::model::{Checker, External, Factor, Protocol, Size, Time, Tolerance};
use crate::support::{clean, files, words};
use crate::workspace::cases::{self, FoundCase, KATTIS_NAMING, Place};
use crate::workspace::options::{Expectation, Options, Override, VerdictSet};
use crate::workspace::pattern::Pattern;
use crate::workspace::settings::Settings;
use crate::workspace::tree::Folder;

/// The format has no MLE or OLE of its own.
const SUBMISSIONS: [(&str, &[Verdict]); 6] = [
    ("accepted", &[Accepted]),
    ("wrong_answer", &[WrongAnswer, OutputLimit]),
    ("time_limit_exceeded", &[TimeLimit]),
    ("run_time_error", &[RuntimeError, MemoryLimit, OutputLimit]),
    ("rejected", &[WrongAnswer, TimeLimit, RuntimeError, MemoryLimit, OutputLimit]),
    ("brute_force", &[TimeLimit, RuntimeError, MemoryLimit]),
];

const PROBLEM_KEYS: Keys = Keys {
    deciding: "problem_format_version type validation validator_flags constants limits",
    others: "name uuid version author credits source source_url license rights_owner embargo_until keywords \
         languages libraries grading scoring allow_file_writing",
};
const LIMIT_KEYS: Keys = Keys {
    deciding: "memory output time_limit time_multiplier time_multipliers validation_time",
    others: "time_safety_margin time_resolution code compilation_time compilation_memory validation_memory \
         validation_output validation_passes",
};
const TEST_KEYS: Keys = Keys {
    deciding: "output_validator_args output_validator_flags args grading grader_flags",
    others: "input_validator_args input_validator_flags input_visualizer_args output_visualizer_args on_reject \
         accept_score reject_score range scoring max_score score_aggregation require_pass static_validation \
         static_validation_score static_validator_args full_feedback hint description",
};
/// Folders of `data/` whose files test the validators, not the submissions.
const NOT_CASES: [&str; 4] = ["invalid_", "valid_", "bad", "testing_tool_test"];

#[derive(Default, Deserialize)]
#[serde(default)]
struct Metadata {
    problem_format_version: Option<String>,
    #[serde(rename = "type")]
    kind: Value,
    validation: Value,
    validator_flags: Value,
    constants: BTreeMap<String, Value>,
    limits: Limits,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Limits {
    memory: Option<Size>,
    output: Option<Size>,
    time_limit: Option<Time>,
    time_multiplier: Option<Factor>,
    time_multipliers: BTreeMap<String, Factor>,
    validation_time: Option<Time>,
}

/// A group's settings file, or a case's.
#[derive(Default, Deserialize)]
#[serde(default)]
struct TestSettings {
    #[serde(alias = "output_validator_flags")]
    output_validator_args: Value,
    args: Value,
    grading: Value,
    grader_flags: Value,
}

struct Package<'a> {
    folder: &'a Folder,
    root: &'a Path,
    metadata: Metadata,
    /// The output validator's file or folder, from the package.
    validator: Option<String>,
    is_interactive: bool,
}

pub fn is_package(folder: &Folder) -> bool {
    folder.file("problem.yaml").is_some() && folder.folder("data").is_some()
}

pub fn load<'a>(folder: &'a Folder, root: &Path, settings: &Settings, warnings: &mut Vec<String>) -> Draft<'a> {
    let mut draft = Draft::new(folder.name(), folder.path.clone(), Some(folder));
    draft.is_strict = true;
    if let Some(data) = folder.folder("data") {
        draft.cases = cases::below(data, Place::Kattis, root).cases;
        let strays: Vec<_> = draft.cases.extract_if(.., |case| !KATTIS_NAMING.has_group_of(&case.name)).collect();
        draft.fault = check_strays(&strays, &draft.cases, &files::shown(&data.path, root), warnings).err();
        (draft.case_folder, draft.case_naming) = (data.path.join("secret"), KATTIS_NAMING);
    }
    for other in folder.folder("submissions").iter().flat_map(|submissions| &submissions.folders) {
        if !SUBMISSIONS.iter().any(|(name, _)| other.path.ends_with(name)) {
            let name = files::shown(&other.path, root);
            warnings.push(format!("{name} is not judged: its name gives no expected verdict"));
        }
    }
    draft.offer([folder].into_iter().chain(folder.folder("submissions")).flat_map(|folder| &folder.files), settings);
    draft.configure(Package::read(folder, root, settings, warnings).and_then(|package| package.options(warnings)));
    draft
}

/// Cases outside `sample/` and `secret/` may be set aside on purpose, unless they look like the missing ones.
fn check_strays(
    strays: &[FoundCase],
    cases: &[FoundCase],
    data: &str,
    warnings: &mut Vec<String>,
) -> Result<(), String> {
    let has_secrets = cases.iter().any(|case| case.name.starts_with("secret/"));
    let places: BTreeSet<_> = strays.iter().filter_map(|case| case.name.split('/').next()).collect();
    for place in places.into_iter().filter(|place| !NOT_CASES.iter().any(|start| place.starts_with(start))) {
        let message = format!("{data}/{place} is not judged: a package's cases are in data/sample/ and data/secret/");
        if !has_secrets || KATTIS_NAMING.groups.iter().any(|group| words::is_slip_for(place, group)) {
            return Err(message);
        }
        warnings.push(message);
    }
    Ok(())
}

impl<'a> Package<'a> {
    fn read(folder: &'a Folder, root: &'a Path, settings: &Settings, warnings: &mut Vec<String>) -> Result<Self> {
        let file = folder.path.join("problem.yaml");
        let (all, name): (Value, _) = (yaml::read(&file, root)?, files::shown(&file, root));
        PROBLEM_KEYS.check(&all, &name, warnings)?;
        LIMIT_KEYS.check(&all["limits"], &name, warnings)?;
        let metadata: Metadata = yaml::read(&file, root)?;
        let features = [words(&metadata.kind), words(&metadata.validation)].concat();
        let has = |feature: &str| features.iter().any(|word| word == feature);
        let mut package = Self { folder, root, validator: None, is_interactive: has("interactive"), metadata };
        package.refuse_unsupported(&features).with_context(|| files::shown(&file, root))?;

        let legacy = folder.folder("output_validators");
        let folders = legacy.iter().flat_map(|all| &all.folders).map(|folder| &folder.path);
        let mut validators: Vec<_> = legacy.iter().flat_map(|all| &all.files).chain(folders).collect();
        validators.retain(|path| !matches!(&*files::extension_of(path), "md" | "txt") && !path.ends_with("README"));
        // Headers and compiled programs may lie beside a validator.
        let is_source = |file: &PathBuf| settings.languages.of(file).is_some() || settings.languages.is_unknown(file);
        let sources: Vec<_> =
            legacy.iter().flat_map(|all| all.walk()).flat_map(|it| &it.files).filter(|it| is_source(it)).collect();
        validators.retain(|path| sources.is_empty() || sources.iter().any(|source| source.starts_with(path)));
        if package.is_legacy() && !has("custom") {
            validators.clear();
        } else if let Some(only) = folder.folder("output_validator") {
            validators = vec![&only.path];
        }
        let name = folder.name();
        ensure!(validators.len() < 2, "{name}: several output validators are not supported");
        let needs_one = has("custom") || has("interactive");
        ensure!(!validators.is_empty() || !needs_one, "{name}: its output validator is missing");
        package.validator = validators.first().map(|path| files::shown(path, &folder.path));
        Ok(package)
    }

    fn is_legacy(&self) -> bool {
        self.metadata.problem_format_version.as_deref().is_none_or(|version| version.starts_with("legacy"))
    }

    fn refuse_unsupported(&self, features: &[String]) -> Result<()> {
        let version = self.metadata.problem_format_version.as_deref().unwrap_or_default();
        let is_known = self.is_legacy() || version.starts_with("2025-09") || version.starts_with("2023-07");
        ensure!(is_known, "format version `{version}` is not supported");
        let supported = ["pass-fail", "interactive", "default", "custom"];
        if let Some(feature) = features.iter().find(|word| !supported.contains(&word.as_str())) {
            bail!("`{feature}` problems are not supported");
        }
        ensure!(self.metadata.constants.is_empty(), "`constants` are not supported");
        for (folder, feature) in [("include", "included code"), ("static_validator", "a static validator")] {
            ensure!(self.folder.folder(folder).is_none(), "{feature} ({folder}/) is not supported");
        }
        if let Some(file) = self.folder.folder("submissions").and_then(|folder| folder.file("submissions.yaml")) {
            let rules = yaml::read::<Value>(file, self.root)?.to_string();
            for key in ["permitted", "required", "entrypoint"] {
                ensure!(!rules.contains(&format!("\"{key}\":")), "`{key}` in submissions.yaml is not supported");
            }
        }
        Ok(())
    }

    fn options(&self, warnings: &mut Vec<String>) -> Result<Options> {
        let limits = &self.metadata.limits;
        let time_limit = limits.time_limit.map_or_else(|| self.stored_time_limit(), |limit| Ok(Some(limit)))?;
        let multiplier = limits.time_multiplier.or(limits.time_multipliers.get("ac_to_time_limit").copied());
        let usual_multiplier = Factor::try_from(if self.is_legacy() { 5.0 } else { 2.0 }).ok();
        let kind = |name: &str| self.folder.folder("submissions")?.folder(name);
        let has_entries = |folder: &Folder| folder.files.len() + folder.folders.len() > 0;
        let kinds = SUBMISSIONS.iter().filter(|(name, _)| kind(name).is_some_and(has_entries));
        let expect: BTreeMap<_, _> =
            kinds.map(|(name, verdicts)| (format!("submissions/{name}/*"), Expectation(verdicts.to_vec()))).collect();
        let mut overrides = Vec::new();
        if let Some(data) = self.folder.folder("data") {
            self.collect_overrides(data, &data.path, &mut overrides, warnings)?;
        }
        Ok(Options {
            time_limit,
            time_multiplier: multiplier.or(usual_multiplier).filter(|_| time_limit.is_none()),
            memory_limit: limits.memory.or(Some(Size::mib(2048))),
            output_limit: limits.output.or(Some(Size::mib(8))),
            checker: Some(self.checker(&[]).context(files::shown(&self.folder.path.join("problem.yaml"), self.root))?),
            interactor: self.validator.clone().filter(|_| self.is_interactive),
            verdicts: Some(if self.is_legacy() { VerdictSet::KattisLegacy } else { VerdictSet::Kattis }),
            solutions: Some(expect.keys().map(Pattern::new).collect()),
            skip_missing_languages: Some(true),
            expect: Some(expect),
            overrides: (!overrides.is_empty()).then_some(overrides),
            ..Options::default()
        })
    }

    /// Where contest tools keep a legacy package's time limit.
    fn stored_time_limit(&self) -> Result<Option<Time>> {
        for (name, key) in [(".timelimit", ""), ("domjudge-problem.ini", "timelimit")] {
            let file = self.folder.path.join(name);
            let name = || files::shown(&file, self.root);
            let text = if file.exists() { clean::read_settings(&file).with_context(name)? } else { continue };
            if let Some(value) = text.lines().find_map(|line| line.trim().strip_prefix(key)) {
                let limit = value.trim_matches([' ', '=', '\'', '"']).parse().map_err(anyhow::Error::msg);
                return limit.map(Some).with_context(name);
            }
        }
        Ok(None)
    }

    /// A group's settings come before those of what is in it, and so lose to them.
    fn collect_overrides(
        &self,
        group: &Folder,
        data: &Path,
        overrides: &mut Vec<Override>,
        warnings: &mut Vec<String>,
    ) -> Result<()> {
        let folder = files::shown(&group.path, self.root);
        ensure!(files::extension_of(&group.path) != "files", "{folder}: files for a case are not supported");
        let is_for_group = |file: &Path| file.ends_with("testdata.yaml") || file.ends_with("test_group.yaml");
        let mut settings: Vec<_> = group.files.iter().filter(|file| files::extension_of(file) == "yaml").collect();
        settings.sort_by_key(|file| !is_for_group(file));
        for file in settings {
            let TestSettings { output_validator_args, args, grading, grader_flags } = yaml::read(file, self.root)?;
            let name = files::shown(file, self.root);
            TEST_KEYS.check(&yaml::read(file, self.root)?, &name, warnings)?;
            for word in [words(&grading), words(&grader_flags)].concat() {
                ensure!(word == "default" || word == "first_error", "{name}: grading by `{word}` is not supported");
            }
            ensure!(words(&args).is_empty(), "{name}: `args` for submissions are not supported");
            if !output_validator_args.is_null() {
                let cases = match is_for_group(file) {
                    true if group.path == data => Pattern::new("*"),
                    true => Pattern::starting_with(&format!("{}/", files::shown(&group.path, data))),
                    false => Pattern::new(files::shown(&file.with_extension(""), data)),
                };
                let checker = self.checker(&words(&output_validator_args)).context(name)?;
                overrides.push(Override { checker: Some(checker), ..Override::of(cases) });
            }
        }
        group.folders.iter().try_for_each(|group| self.collect_overrides(group, data, overrides, warnings))
    }

    fn checker(&self, extra: &[String]) -> Result<Checker> {
        let args = [&words(&self.metadata.validator_flags), extra].concat();
        if self.validator.is_none() {
            return default_validator(&args);
        }
        let time_limit = self.metadata.limits.validation_time.or("60".parse().ok());
        let program = self.validator.clone().filter(|_| !self.is_interactive);
        Ok(Checker::External(External { protocol: Protocol::Kattis, program, args, time_limit }))
    }
}

fn default_validator(flags: &[String]) -> Result<Checker> {
    let (mut case_sensitive, mut space_sensitive, mut absolute, mut relative) = (false, false, None, None);
    let mut flags = flags.iter();
    while let Some(flag) = flags.next() {
        let mut tolerance = || {
            let number = flags.next().and_then(|value| value.parse::<f64>().ok());
            let number = number.with_context(|| format!("`{flag}` needs a number"))?;
            Tolerance::try_from(number).map(Some).map_err(anyhow::Error::msg)
        };
        match flag.as_str() {
            "case_sensitive" => case_sensitive = true,
            "space_change_sensitive" => space_sensitive = true,
            "float_absolute_tolerance" => absolute = tolerance()?,
            "float_relative_tolerance" => relative = tolerance()?,
            "float_tolerance" => [absolute, relative] = [tolerance()?; 2],
            other => bail!("the default validator has no flag `{other}`"),
        }
    }
    Ok(match absolute.or(relative) {
        Some(_) => Checker::Epsilon { absolute, relative, case_sensitive, space_sensitive },
        None => Checker::Loosy { case_sensitive, space_sensitive },
    })
}
