//! Reads the settings files under a package's `data/`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::package::KattisPackage;
use super::{checker, scoring};
use crate::model::ScoringForm;
use crate::support::files;
use crate::workspace::finding::formats::yaml::{self, KnownKeys};
use crate::workspace::finding::tree::Folder;
use crate::workspace::settings::scoring::{FolderScoring, TOP};
use crate::workspace::settings::{Override, Pattern, ValidatorArgs};

const LEGACY_GROUP_FILE: &str = "testdata.yaml";
const GROUP_FILE: &str = "test_group.yaml";
const KEYS: KnownKeys = KnownKeys {
    deciding: "output_validator_args output_validator_flags args grading grader_flags on_reject \
        accept_score reject_score max_score score_aggregation require_pass",
    others: "input_validator_args input_validator_flags input_visualizer_args \
        output_visualizer_args range scoring static_validation static_validation_score \
        static_validator_args full_feedback hint description",
};

#[derive(Default)]
pub struct DataSettings {
    /// A group's overrides come before those of what is in it, and so lose to them.
    pub overrides: Vec<Override>,
    /// By folder of cases.
    pub scoring: BTreeMap<String, FolderScoring>,
    /// The form of scoring to follow if the groups have no key of either.
    pub usual_form: ScoringForm,
}

impl DataSettings {
    /// `cases` are the names of all the package's cases.
    pub fn read(
        package: &KattisPackage<'_>,
        cases: &[&str],
        warnings: &mut Vec<String>,
    ) -> Result<Self> {
        let mut data = Self::default();
        if package.is_of_2025() {
            data.usual_form = ScoringForm::Of2025;
        }
        let Some(top) = package.folder.folder("data") else {
            return Ok(data);
        };
        for group in top.walk() {
            ensure!(
                files::extension_of(&group.path) != "files",
                "{}: files for a case are not supported",
                files::shown(&group.path, package.root)
            );
            for file in settings_files(group) {
                let table = read_table(file, package.root, warnings)?;
                data.add(&table, files::relative(file, &top.path), package, cases)
                    .with_context(|| files::shown(file, package.root))?;
            }
        }
        Ok(data)
    }

    /// `file` is the table's path from `data/`.
    fn add(
        &mut self,
        table: &Value,
        file: &Path,
        package: &KattisPackage<'_>,
        cases: &[&str],
    ) -> Result<()> {
        let keys = scoring::of_folder(table)?;
        let mut pattern = Pattern::new(file.with_extension("").to_string_lossy());
        if is_for_a_group(file) {
            let (folder, prefix) = match &*file.with_file_name("").to_string_lossy() {
                "" => (TOP.to_owned(), String::new()),
                prefix => (prefix.trim_end_matches('/').to_owned(), prefix.to_owned()),
            };
            if cases.iter().any(|case| case.starts_with(&prefix)) {
                self.scoring.insert(folder, keys);
            }
            pattern = Pattern::starting_with(&prefix);
        }
        if let Some(entry) = override_of(table, pattern, package)?
            && cases.iter().any(|case| entry.cases.matches(case))
        {
            self.overrides.push(entry);
        }
        if file.ends_with(GROUP_FILE) && !package.is_legacy() {
            self.usual_form = ScoringForm::Of2025;
        }
        Ok(())
    }
}

/// The group's own file comes first.
fn settings_files(group: &Folder) -> Vec<&PathBuf> {
    let mut files: Vec<_> = group.files.iter().collect();
    files.retain(|file| files::extension_of(file) == "yaml");
    files.sort_by_key(|file| !is_for_a_group(file));
    files
}

fn is_for_a_group(file: &Path) -> bool {
    file.ends_with(LEGACY_GROUP_FILE) || file.ends_with(GROUP_FILE)
}

fn read_table(file: &Path, root: &Path, warnings: &mut Vec<String>) -> Result<Value> {
    let table: Value = yaml::read(file, root)?;
    let name = files::shown(file, root);
    ensure!(
        table.is_object() || table.is_null(),
        "{name}: it is not a table of keys and values"
    );
    KEYS.check(&table, &name, warnings)?;
    Ok(table)
}

/// `None` if the table has no arguments for a validator.
fn override_of(
    table: &Value,
    cases: Pattern,
    package: &KattisPackage<'_>,
) -> Result<Option<Override>> {
    ensure!(
        yaml::words(&table["args"]).is_empty(),
        "`args` for submissions are not supported"
    );
    let mut entry = Override {
        cases,
        validator_args: args_for("input", table).map(validator_args),
        ..Override::default()
    };
    if let Some(args) = args_for("output", table) {
        entry.checker = Some(checker::of(package, &yaml::words(args))?);
    }
    Ok(Some(entry).filter(|entry| entry.checker.is_some() || entry.validator_args.is_some()))
}

/// The legacy format calls the arguments flags.
fn args_for<'a>(validator: &str, table: &'a Value) -> Option<&'a Value> {
    yaml::get(table, &format!("{validator}_validator_args"))
        .or_else(|| yaml::get(table, &format!("{validator}_validator_flags")))
}

fn validator_args(args: &Value) -> ValidatorArgs {
    let Some(table) = args.as_object() else {
        return ValidatorArgs::ForAll(yaml::words(args));
    };
    let mut by_name = BTreeMap::new();
    for (name, own) in table {
        by_name.insert(name.clone(), yaml::words(own));
    }
    ValidatorArgs::ByName(by_name)
}
