//! The settings files under a package's `data/`, and the checker that their arguments make.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

use super::{Package, scoring};
use crate::model::{Checker, External, Protocol, Tolerance};
use crate::support::files;
use crate::workspace::formats::yaml::{self, Keys, words};
use crate::workspace::helpers::ValidatorArgs;
use crate::workspace::options::Override;
use crate::workspace::pattern::Pattern;
use crate::workspace::scoring::{FolderScoring, TOP};
use crate::workspace::tree::Folder;

const KEYS: Keys = Keys {
    deciding: "output_validator_args output_validator_flags args grading grader_flags on_reject accept_score \
         reject_score max_score score_aggregation require_pass",
    others: "input_validator_args input_validator_flags input_visualizer_args output_visualizer_args range scoring \
         static_validation static_validation_score static_validator_args full_feedback hint description",
};

#[derive(Default)]
pub struct Data {
    /// A group's come before those of what is in it, and so lose to them.
    pub overrides: Vec<Override>,
    pub scoring: BTreeMap<String, FolderScoring>,
    /// Some group's file has the name that 2025-09 gave it.
    pub has_new_names: bool,
}

impl Package<'_> {
    /// `cases` are the names of all.
    pub(super) fn read_data(
        &self,
        top: &Folder,
        cases: &[&str],
        warnings: &mut Vec<String>,
    ) -> Result<Data> {
        let mut data = Data::default();
        for group in top.walk() {
            let (folder, key) = (
                files::shown(&group.path, self.root),
                files::shown(&group.path, &top.path),
            );
            ensure!(
                files::extension_of(&group.path) != "files",
                "{folder}: files for a case are not supported"
            );
            let (key, prefix) = if group.path == top.path {
                (TOP, String::new())
            } else {
                (&*key, format!("{key}/"))
            };
            let has_cases = cases.iter().any(|case| case.starts_with(&prefix));
            let is_for_group =
                |file: &Path| file.ends_with("testdata.yaml") || file.ends_with("test_group.yaml");
            let mut settings: Vec<_> = group
                .files
                .iter()
                .filter(|file| files::extension_of(file) == "yaml")
                .collect();
            settings.sort_by_key(|file| !is_for_group(file));
            for file in settings {
                let (table, name): (Value, _) =
                    (yaml::read(file, self.root)?, files::shown(file, self.root));
                ensure!(
                    table.is_object() || table.is_null(),
                    "{name}: it is not a table of keys and values"
                );
                KEYS.check(&table, &name, warnings)?;
                let own_case = files::shown(&file.with_extension(""), &top.path);
                let pattern = if is_for_group(file) {
                    Pattern::starting_with(&prefix)
                } else {
                    Pattern::new(own_case)
                };
                let keys = scoring::of_folder(&table).context(name.clone())?;
                let entry = self.override_of(&table, pattern).context(name)?;
                data.overrides.extend(
                    entry.filter(|entry| cases.iter().any(|case| entry.cases.matches(case))),
                );
                data.scoring
                    .extend((has_cases && is_for_group(file)).then(|| (key.to_owned(), keys)));
                data.has_new_names |= file.ends_with("test_group.yaml");
            }
        }
        Ok(data)
    }

    fn override_of(&self, table: &Value, cases: Pattern) -> Result<Option<Override>> {
        ensure!(
            words(&table["args"]).is_empty(),
            "`args` for submissions are not supported"
        );
        let args = |role: &str| {
            let both = ["args", "flags"].map(|ending| &table[format!("{role}_validator_{ending}")]);
            both.into_iter().find(|value| !value.is_null())
        };
        let checker = args("output")
            .map(|args| self.checker(&words(args)))
            .transpose()?;
        let validator_args = args("input").map(|args| match args.as_object() {
            None => ValidatorArgs::ForAll(words(args)),
            Some(table) => ValidatorArgs::ByName(
                table
                    .iter()
                    .map(|(name, own)| (name.clone(), words(own)))
                    .collect(),
            ),
        });
        let says_something = checker.is_some() || validator_args.is_some();
        Ok(says_something.then(|| Override {
            checker,
            validator_args,
            ..Override::of(cases)
        }))
    }

    pub(super) fn checker(&self, extra: &[String]) -> Result<Checker> {
        let args = [&words(&self.metadata.validator_flags), extra].concat();
        if self.validator.is_none() {
            return default_validator(&args);
        }
        let time_limit = self.metadata.limits.validation_time.or("60".parse().ok());
        let program = self.validator.clone().filter(|_| !self.has("interactive"));
        Ok(Checker::External(External {
            protocol: Protocol::Kattis,
            program,
            args,
            time_limit,
        }))
    }
}

fn default_validator(flags: &[String]) -> Result<Checker> {
    let (mut case_sensitive, mut space_sensitive, mut absolute, mut relative) =
        (false, false, None, None);
    let mut flags = flags.iter();
    while let Some(flag) = flags.next() {
        let mut tolerance = || {
            let number = flags.next().and_then(|value| value.parse::<f64>().ok());
            let number = number.with_context(|| format!("`{flag}` needs a number"))?;
            Tolerance::try_from(number)
                .map(Some)
                .map_err(anyhow::Error::msg)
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
        Some(_) => Checker::Epsilon {
            absolute,
            relative,
            case_sensitive,
            space_sensitive,
        },
        None => Checker::Loosy {
            case_sensitive,
            space_sensitive,
        },
    })
}
