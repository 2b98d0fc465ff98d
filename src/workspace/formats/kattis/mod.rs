//! Kattis problem packages, legacy and 2025-09.

mod data;
mod scoring;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use serde_json::Value;

use super::Draft;
use super::yaml::{self, Keys, words};
use crate::model::Verdict::{self, *};
use crate::model::{Factor, Objective, ScoringForm, Size, Time};
use crate::support::{clean, files, words};
use crate::workspace::cases::{self, FoundCase, KATTIS_NAMING, Place};
use crate::workspace::helpers::Interactor;
use crate::workspace::options::{Expectation, Options, VerdictSet};
use crate::workspace::pattern::Pattern;
use crate::workspace::scoring::ValidatorScores;
use crate::workspace::settings::Settings;
use crate::workspace::tree::Folder;

/// The format has no MLE or OLE of its own.
const SUBMISSIONS: [(&str, &[Verdict]); 6] = [
    ("accepted", &[Accepted]),
    ("wrong_answer", &[WrongAnswer, OutputLimit]),
    ("time_limit_exceeded", &[TimeLimit]),
    ("run_time_error", &[RuntimeError, MemoryLimit, OutputLimit]),
    (
        "rejected",
        &[
            WrongAnswer,
            TimeLimit,
            RuntimeError,
            MemoryLimit,
            OutputLimit,
        ],
    ),
    ("brute_force", &[TimeLimit, RuntimeError, MemoryLimit]),
];

const PARTIAL: &str = "partially_accepted";

const PROBLEM_KEYS: Keys = Keys {
    deciding: "problem_format_version type validation validator_flags constants limits",
    others: "name uuid version author credits source source_url license rights_owner embargo_until keywords \
         languages libraries grading scoring allow_file_writing",
};
const LIMIT_KEYS: Keys = Keys {
    deciding: "memory output time_limit time_multiplier time_multipliers time_resolution validation_time",
    others: "time_safety_margin code compilation_time compilation_memory validation_memory \
         validation_output validation_passes",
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
    #[serde(alias = "scoring")]
    grading: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Limits {
    memory: Option<Size>,
    output: Option<Size>,
    time_limit: Option<Time>,
    time_multiplier: Option<Factor>,
    time_multipliers: BTreeMap<String, Factor>,
    time_resolution: Option<Time>,
    validation_time: Option<Time>,
}

struct Package<'a> {
    folder: &'a Folder,
    root: &'a Path,
    metadata: Metadata,
    /// The output validator's file or folder, from the package.
    validator: Option<String>,
    /// The words of its `type` and its `validation`.
    features: Vec<String>,
}

pub fn is_package(folder: &Folder) -> bool {
    folder.file("problem.yaml").is_some() && folder.folder("data").is_some()
}

pub fn load<'a>(
    folder: &'a Folder,
    root: &Path,
    settings: &Settings,
    warnings: &mut Vec<String>,
) -> Draft<'a> {
    let mut draft = Draft::new(folder.name(), folder.path.clone(), Some(folder));
    draft.is_strict = true;
    if let Some(data) = folder.folder("data") {
        draft.cases = cases::below(data, Place::Kattis, root).cases;
        let strays: Vec<_> = draft
            .cases
            .extract_if(.., |case| !KATTIS_NAMING.has_group_of(&case.name))
            .collect();
        draft.fault = check_strays(
            &strays,
            &draft.cases,
            &files::shown(&data.path, root),
            warnings,
        )
        .err();
        (draft.case_folder, draft.case_naming) = (data.path.join("secret"), KATTIS_NAMING);
    }
    let names: Vec<_> = draft.cases.iter().map(|case| case.name.as_str()).collect();
    let options = Package::read(folder, root, settings, warnings)
        .and_then(|package| package.options(&names, warnings));
    draft.configure(options);
    let has_points = draft
        .options
        .scoring
        .as_ref()
        .is_some_and(|scoring| scoring.objective != Objective::PassFail);
    let known = || {
        SUBMISSIONS
            .iter()
            .map(|(name, _)| *name)
            .chain((has_points || draft.fault.is_some()).then_some(PARTIAL))
    };
    for other in folder
        .folder("submissions")
        .iter()
        .flat_map(|submissions| &submissions.folders)
    {
        if !known().any(|name| other.path.ends_with(name)) {
            let name = files::shown(&other.path, root);
            warnings.push(format!(
                "{name} is not judged: its name gives no expected verdict"
            ));
        }
    }
    draft.offer(
        [folder]
            .into_iter()
            .chain(folder.folder("submissions"))
            .flat_map(|folder| &folder.files),
        settings,
    );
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
    let places: BTreeSet<_> = strays
        .iter()
        .filter_map(|case| case.name.split('/').next())
        .collect();
    for place in places
        .into_iter()
        .filter(|place| !NOT_CASES.iter().any(|start| place.starts_with(start)))
    {
        let message = format!(
            "{data}/{place} is not judged: a package's cases are in data/sample/ and data/secret/"
        );
        if !has_secrets
            || KATTIS_NAMING
                .groups
                .iter()
                .any(|group| words::is_slip_for(place, group))
        {
            return Err(message);
        }
        warnings.push(message);
    }
    Ok(())
}

impl<'a> Package<'a> {
    fn read(
        folder: &'a Folder,
        root: &'a Path,
        settings: &Settings,
        warnings: &mut Vec<String>,
    ) -> Result<Self> {
        let file = folder.path.join("problem.yaml");
        let (all, name): (Value, _) = (yaml::read(&file, root)?, files::shown(&file, root));
        PROBLEM_KEYS.check(&all, &name, warnings)?;
        LIMIT_KEYS.check(&all["limits"], &name, warnings)?;
        let metadata: Metadata = yaml::read(&file, root)?;
        let features = [words(&metadata.kind), words(&metadata.validation)].concat();
        let mut package = Self {
            folder,
            root,
            validator: None,
            features,
            metadata,
        };
        package
            .refuse_unsupported()
            .with_context(|| files::shown(&file, root))?;

        let legacy = folder.folder("output_validators");
        let folders = legacy
            .iter()
            .flat_map(|all| &all.folders)
            .map(|folder| &folder.path);
        let mut validators: Vec<_> = legacy
            .iter()
            .flat_map(|all| &all.files)
            .chain(folders)
            .collect();
        validators.retain(|path| {
            !matches!(&*files::extension_of(path), "md" | "txt") && !path.ends_with("README")
        });
        // Headers and compiled programs may lie beside a validator.
        let is_source = |file: &PathBuf| {
            settings.languages.of(file).is_some() || settings.languages.is_unknown(file)
        };
        let sources: Vec<_> = legacy
            .iter()
            .flat_map(|all| all.walk())
            .flat_map(|it| &it.files)
            .filter(|it| is_source(it))
            .collect();
        validators.retain(|path| {
            sources.is_empty() || sources.iter().any(|source| source.starts_with(path))
        });
        if package.is_legacy() && !package.has("custom") {
            validators.clear();
        } else if let Some(only) = folder.folder("output_validator") {
            validators = vec![&only.path];
        }
        let name = folder.name();
        ensure!(
            validators.len() < 2,
            "{name}: several output validators are not supported"
        );
        let needs_one = package.has("custom") || package.has("interactive");
        ensure!(
            !validators.is_empty() || !needs_one,
            "{name}: its output validator is missing"
        );
        package.validator = validators
            .first()
            .map(|path| files::shown(path, &folder.path));
        Ok(package)
    }

    fn has(&self, feature: &str) -> bool {
        self.features.iter().any(|word| word == feature)
    }

    fn is_legacy(&self) -> bool {
        self.metadata
            .problem_format_version
            .as_deref()
            .is_none_or(|version| version.starts_with("legacy"))
    }

    fn refuse_unsupported(&self) -> Result<()> {
        let version = self
            .metadata
            .problem_format_version
            .as_deref()
            .unwrap_or_default();
        let is_known =
            self.is_legacy() || version.starts_with("2025-09") || version.starts_with("2023-07");
        ensure!(is_known, "format version `{version}` is not supported");
        let supported = [
            "pass-fail",
            "scoring",
            "interactive",
            "default",
            "custom",
            "score",
        ];
        if let Some(feature) = self
            .features
            .iter()
            .find(|word| !supported.contains(&word.as_str()))
        {
            bail!("`{feature}` problems are not supported");
        }
        ensure!(
            self.metadata.constants.is_empty(),
            "`constants` are not supported"
        );
        ensure!(
            self.has("scoring") || !self.has("score"),
            "`validation: score` needs `type: scoring`"
        );
        ensure!(
            self.folder.folder("static_validator").is_none(),
            "a static validator is not supported"
        );
        if let Some(file) = self
            .folder
            .folder("submissions")
            .and_then(|folder| folder.file("submissions.yaml"))
        {
            let rules = yaml::read::<Value>(file, self.root)?.to_string();
            for key in ["permitted", "required", "entrypoint", "score"] {
                ensure!(
                    !rules.contains(&format!("\"{key}\":")),
                    "`{key}` in submissions.yaml is not supported"
                );
            }
        }
        Ok(())
    }

    fn options(&self, cases: &[&str], warnings: &mut Vec<String>) -> Result<Options> {
        let limits = &self.metadata.limits;
        let time_limit = limits
            .time_limit
            .map_or_else(|| self.stored_time_limit(), |limit| Ok(Some(limit)))?;
        let multiplier = limits
            .time_multiplier
            .or(limits.time_multipliers.get("ac_to_time_limit").copied());
        let usual_multiplier = Factor::try_from(if self.is_legacy() { 5.0 } else { 2.0 }).ok();
        let kind = |name: &str| self.folder.folder("submissions")?.folder(name);
        let has_entries = |folder: &Folder| folder.files.len() + folder.folders.len() > 0;
        let by_verdict = SUBMISSIONS
            .iter()
            .map(|(name, verdicts)| (*name, Expectation::Verdicts(verdicts.to_vec())));
        let kinds = by_verdict.chain(
            self.has("scoring")
                .then_some((PARTIAL, Expectation::Partial)),
        );
        let kinds = kinds.filter(|(name, _)| kind(name).is_some_and(has_entries));
        let expect: BTreeMap<_, _> = kinds
            .map(|(name, expected)| (format!("submissions/{name}/*"), expected))
            .collect();
        let data = self
            .folder
            .folder("data")
            .map(|data| self.read_data(data, cases, warnings))
            .transpose()?;
        let data::Data {
            overrides,
            scoring,
            has_new_names,
        } = data.unwrap_or_default();
        let metadata_file = files::shown(&self.folder.path.join("problem.yaml"), self.root);
        Ok(Options {
            time_limit,
            time_multiplier: multiplier
                .or(usual_multiplier)
                .filter(|_| time_limit.is_none()),
            time_resolution: limits.time_resolution.filter(|_| time_limit.is_none()),
            memory_limit: limits.memory.or(Some(Size::mib(2048))),
            output_limit: limits.output.or(Some(Size::mib(8))),
            checker: Some(self.checker(&[]).context(metadata_file.clone())?),
            interactor: self
                .validator
                .clone()
                .filter(|_| self.has("interactive"))
                .map(Interactor::kattis),
            input_validators: Some(self.input_validators()).filter(|all| !all.is_empty()),
            include: self.folder.folder("include").map(Folder::name),
            scoring: scoring::of_package(&self.kind(has_new_names), scoring)
                .context(metadata_file)?,
            verdicts: Some(if self.is_legacy() {
                VerdictSet::KattisLegacy
            } else {
                VerdictSet::Kattis
            }),
            solutions: Some(expect.keys().map(Pattern::new).collect()),
            skip_missing_languages: Some(true),
            expect: Some(expect),
            overrides: (!overrides.is_empty()).then_some(overrides),
            ..Options::default()
        })
    }

    fn kind(&self, has_new_names: bool) -> scoring::Kind<'_> {
        let is_final = self
            .metadata
            .problem_format_version
            .as_ref()
            .is_some_and(|it| it.starts_with("2025-09"));
        let is_new = is_final || (has_new_names && !self.is_legacy());
        scoring::Kind {
            is_scored: self.has("scoring"),
            usual_form: if is_new {
                ScoringForm::Of2025
            } else {
                ScoringForm::Legacy
            },
            has_legacy_verdicts: self.is_legacy(),
            validator_scores: match self.validator {
                Some(_) if self.has("score") => ValidatorScores::Always,
                Some(_) if !self.is_legacy() => ValidatorScores::Sometimes,
                _ => ValidatorScores::Never,
            },
            grading: &self.metadata.grading,
        }
    }

    fn input_validators(&self) -> Vec<String> {
        let homes = ["input_validators", "input_format_validators"]
            .into_iter()
            .filter_map(|it| self.folder.folder(it));
        let entries = homes.flat_map(|home| {
            home.files
                .iter()
                .chain(home.folders.iter().map(|folder| &folder.path))
        });
        let is_aside = |path: &Path| {
            path.is_file() && matches!(&*files::extension_of(path), "" | "h" | "hpp" | "md" | "txt")
        };
        entries
            .filter(|path| !is_aside(path))
            .map(|path| files::shown(path, &self.folder.path))
            .collect()
    }

    /// Where contest tools keep a legacy package's time limit.
    fn stored_time_limit(&self) -> Result<Option<Time>> {
        for (name, key) in [(".timelimit", ""), ("domjudge-problem.ini", "timelimit")] {
            let file = self.folder.path.join(name);
            let name = || files::shown(&file, self.root);
            let text = if file.exists() {
                clean::read_settings(&file).with_context(name)?
            } else {
                continue;
            };
            if let Some(value) = text.lines().find_map(|line| line.trim().strip_prefix(key)) {
                let limit = value
                    .trim_matches([' ', '=', '\'', '"'])
                    .parse()
                    .map_err(anyhow::Error::msg);
                return limit.map(Some).with_context(name);
            }
        }
        Ok(None)
    }
}
