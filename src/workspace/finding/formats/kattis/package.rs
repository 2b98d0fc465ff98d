//! Reads `problem.yaml`, finds the output validator, and refuses what cannot be judged here.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::Value;

use crate::model::{Factor, Size, Time};
use crate::support::files;
use crate::workspace::finding::formats::yaml::{self, KnownKeys};
use crate::workspace::finding::tree::Folder;
use crate::workspace::settings::Settings;

const PROBLEM_KEYS: KnownKeys = KnownKeys {
    deciding: "problem_format_version type validation validator_flags constants limits",
    others: "name uuid version author credits source source_url license rights_owner \
        embargo_until keywords languages libraries grading scoring allow_file_writing",
};
const LIMIT_KEYS: KnownKeys = KnownKeys {
    deciding: "memory output time_limit time_multiplier time_multipliers time_resolution \
        validation_time",
    others: "time_safety_margin code compilation_time compilation_memory validation_memory \
        validation_output validation_passes",
};
const SUPPORTED_FEATURES: [&str; 6] = [
    "pass-fail",
    "scoring",
    "interactive",
    "default",
    "custom",
    "score",
];

pub struct KattisPackage<'a> {
    pub folder: &'a Folder,
    pub root: &'a Path,
    pub metadata: ProblemYaml,
    /// How messages call `problem.yaml`.
    pub metadata_name: String,
    /// The output validator's file or folder, from the package.
    pub validator: Option<String>,
    /// The words of its `type` and its `validation`.
    features: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct ProblemYaml {
    problem_format_version: Option<String>,
    #[serde(rename = "type")]
    kind: Value,
    validation: Value,
    pub validator_flags: Value,
    constants: BTreeMap<String, Value>,
    pub limits: PackageLimits,
    #[serde(alias = "scoring")]
    pub grading: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct PackageLimits {
    pub memory: Option<Size>,
    pub output: Option<Size>,
    pub time_limit: Option<Time>,
    pub time_multiplier: Option<Factor>,
    pub time_multipliers: BTreeMap<String, Factor>,
    pub time_resolution: Option<Time>,
    pub validation_time: Option<Time>,
}

impl<'a> KattisPackage<'a> {
    pub fn read(
        folder: &'a Folder,
        root: &'a Path,
        settings: &Settings,
        warnings: &mut Vec<String>,
    ) -> Result<Self> {
        let file = folder.path.join("problem.yaml");
        let name = files::shown(&file, root);
        let table: Value = yaml::read(&file, root)?;
        PROBLEM_KEYS.check(&table, &name, warnings)?;
        LIMIT_KEYS.check(&table["limits"], &name, warnings)?;
        let metadata: ProblemYaml = yaml::read(&file, root)?;
        let mut features = yaml::words(&metadata.kind);
        features.extend(yaml::words(&metadata.validation));
        let mut package = Self {
            folder,
            root,
            metadata,
            metadata_name: name.clone(),
            validator: None,
            features,
        };
        package.refuse_unsupported().context(name)?;
        package.validator = package.find_validator(settings)?;
        Ok(package)
    }

    pub fn has(&self, feature: &str) -> bool {
        self.features.iter().any(|word| word == feature)
    }

    pub fn is_legacy(&self) -> bool {
        self.version().starts_with("legacy")
    }

    pub fn is_of_2025(&self) -> bool {
        self.version().starts_with("2025-09")
    }

    fn version(&self) -> &str {
        let version = self.metadata.problem_format_version.as_deref();
        version.unwrap_or("legacy")
    }

    fn refuse_unsupported(&self) -> Result<()> {
        let version = self.version();
        ensure!(
            self.is_legacy() || self.is_of_2025() || version.starts_with("2023-07"),
            "format version `{version}` is not supported"
        );
        for feature in &self.features {
            ensure!(
                SUPPORTED_FEATURES.contains(&feature.as_str()),
                "`{feature}` problems are not supported"
            );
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
        if let Some(submissions) = self.folder.folder("submissions")
            && let Some(file) = submissions.file("submissions.yaml")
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

    fn find_validator(&self, settings: &Settings) -> Result<Option<String>> {
        let validators = self.validators(settings);
        let name = self.folder.name();
        ensure!(
            validators.len() < 2,
            "{name}: several output validators are not supported"
        );
        let Some(validator) = validators.first() else {
            ensure!(
                !self.has("custom") && !self.has("interactive"),
                "{name}: its output validator is missing"
            );
            return Ok(None);
        };
        Ok(Some(files::shown(validator, &self.folder.path)))
    }

    fn validators(&self, settings: &Settings) -> Vec<&'a PathBuf> {
        if self.is_legacy() && !self.has("custom") {
            return Vec::new();
        }
        if let Some(only) = self.folder.folder("output_validator") {
            return vec![&only.path];
        }
        let Some(all) = self.folder.folder("output_validators") else {
            return Vec::new();
        };
        let mut validators: Vec<_> = all.entries().filter(|path| !is_a_note(path)).collect();
        // Headers and compiled programs may lie beside a validator.
        let mut sources: Vec<_> = all.all_files().collect();
        sources.retain(|file| settings.is_source(file));
        if !sources.is_empty() {
            validators.retain(|path| sources.iter().any(|source| source.starts_with(path)));
        }
        validators
    }
}

fn is_a_note(path: &Path) -> bool {
    matches!(&*files::extension_of(path), "md" | "txt") || path.ends_with("README")
}
