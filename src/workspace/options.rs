//! The settings of one problem. `judge.toml` holds these, and every other format is translated into them.

use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::time::Duration;

use anyhow::Result;
use serde::{Deserialize, Deserializer, Serialize, de};

use super::case_recipes::{self, CaseRecipe};
use super::helpers::{Interactor, ValidatorArgs};
use super::pattern::{Pattern, Patterns};
use super::scoring::Scoring;
use crate::model::{
    CaseNames, Checker, DecidingCase, Extract, Factor, FileName, Interface, Limits, NAME, Rules,
    ScoreRule, Size, Time, Verdict, points,
};
use crate::support::words;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Options {
    /// With the address of its page, this tells whether the browser has sent a problem before.
    pub title: Option<String>,
    pub url: Option<String>,
    pub time_limit: Option<Time>,
    pub time_multiplier: Option<Factor>,
    pub time_resolution: Option<Time>,
    pub time_from_solution: Option<TimeFromSolution>,
    pub memory_limit: Option<Size>,
    pub stack_limit: Option<Size>,
    pub output_limit: Option<Size>,
    pub process_limit: Option<NonZeroU32>,
    pub checker: Option<Checker>,
    pub interactor: Option<Interactor>,
    /// Source files or folders, from the problem's folder.
    pub input_validators: Option<Vec<String>>,
    /// The folder whose folders hold the files that are added to each solution, by language.
    pub include: Option<String>,
    pub compilers: Option<Vec<String>>,
    pub raw: Option<bool>,
    /// How to call a Rust module.
    pub entry: Option<String>,
    pub args: Option<Vec<String>>,
    pub input_file: Option<FileName>,
    pub output_file: Option<FileName>,
    pub extract: Option<Extract>,
    #[serde(default, deserialize_with = "usable_names")]
    pub case_names: Option<CaseNames>,
    #[serde(default, deserialize_with = "case_recipes::usable")]
    pub generate: Option<Vec<CaseRecipe>>,
    pub verdicts: Option<VerdictSet>,
    pub solutions: Option<Vec<Pattern>>,
    pub main_solution: Option<String>,
    pub append_main: Option<bool>,
    pub skip_missing_languages: Option<bool>,
    pub golf: Option<bool>,
    pub diagnose: Option<bool>,
    pub skip: Option<bool>,
    /// By a solution's name, or a glob.
    pub expect: Option<BTreeMap<String, Expectation>>,
    pub groups: Option<Vec<GroupOptions>>,
    pub scoring: Option<Scoring>,
    /// The cases of which students are told only the verdicts.
    pub hidden: Option<Pattern>,
    pub overrides: Option<Vec<Override>>,
    /// The keys of `[defaults]` that do not hold for this problem.
    #[serde(default, deserialize_with = "known_keys")]
    pub ignore_defaults: Option<Vec<String>>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GroupOptions {
    pub name: String,
    pub cases: Pattern,
    #[serde(serialize_with = "points::plain", deserialize_with = "not_negative")]
    pub points: f64,
}

/// Each list is for fast, medium and slow languages.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TimeFromSolution {
    pub factor: [Factor; 3],
    pub constant: [Time; 3],
}

/// Rules for some cases only. Where several match, the later wins.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Override {
    pub cases: Pattern,
    /// With these, it is only for their solutions.
    pub compilers: Option<Vec<String>>,
    pub time_limit: Option<Time>,
    pub memory_limit: Option<Size>,
    pub stack_limit: Option<Size>,
    pub output_limit: Option<Size>,
    pub checker: Option<Checker>,
    pub validator_args: Option<ValidatorArgs>,
}

/// Whose way of giving verdicts to follow.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum VerdictSet {
    #[default]
    Jutge,
    Kattis,
    KattisLegacy,
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Expectation {
    /// Accepted, with less than the best score.
    Partial,
    /// One verdict, or a list of those allowed.
    #[serde(untagged)]
    Verdicts(Vec<Verdict>),
}

impl Options {
    /// These, with `base` for whatever they leave unset.
    pub fn over(self, base: &Self) -> Self {
        let base = base.clone();
        Self {
            title: self.title.or(base.title),
            url: self.url.or(base.url),
            // A limit that is given ends the deriving of one.
            time_multiplier: self
                .time_multiplier
                .or(base.time_multiplier.filter(|_| self.time_limit.is_none())),
            time_from_solution: self.time_from_solution.or(base
                .time_from_solution
                .filter(|_| self.time_limit.is_none())),
            time_limit: self.time_limit.or(base.time_limit),
            time_resolution: self.time_resolution.or(base.time_resolution),
            memory_limit: self.memory_limit.or(base.memory_limit),
            stack_limit: self.stack_limit.or(base.stack_limit),
            output_limit: self.output_limit.or(base.output_limit),
            process_limit: self.process_limit.or(base.process_limit),
            checker: self.checker.or(base.checker),
            interactor: self.interactor.or(base.interactor),
            input_validators: self.input_validators.or(base.input_validators),
            include: self.include.or(base.include),
            compilers: self.compilers.or(base.compilers),
            raw: self.raw.or(base.raw),
            entry: self.entry.or(base.entry),
            args: self.args.or(base.args),
            input_file: self.input_file.or(base.input_file),
            output_file: self.output_file.or(base.output_file),
            extract: self.extract.or(base.extract),
            case_names: self.case_names.or(base.case_names),
            generate: self.generate.or(base.generate),
            verdicts: self.verdicts.or(base.verdicts),
            solutions: self.solutions.or(base.solutions),
            main_solution: self.main_solution.or(base.main_solution),
            append_main: self.append_main.or(base.append_main),
            skip_missing_languages: self.skip_missing_languages.or(base.skip_missing_languages),
            golf: self.golf.or(base.golf),
            diagnose: self.diagnose.or(base.diagnose),
            skip: self.skip.or(base.skip),
            expect: self.expect.or(base.expect),
            // These two are rival ways to give points.
            scoring: self
                .scoring
                .clone()
                .or(base.scoring.filter(|_| self.groups.is_none())),
            groups: self
                .groups
                .or(base.groups.filter(|_| self.scoring.is_none())),
            hidden: self.hidden.or(base.hidden),
            overrides: self.overrides.or(base.overrides),
            ignore_defaults: self.ignore_defaults,
        }
    }

    /// The keys that are set, as `judge.toml` spells them.
    pub fn keys(&self) -> Result<Vec<String>> {
        let table = toml_edit::ser::to_document(self)?;
        Ok(table.iter().map(|(key, _)| key.to_owned()).collect())
    }

    /// These options, with some of their keys unset.
    pub fn without(&self, keys: &[String]) -> Result<Self> {
        let mut table = toml_edit::ser::to_document(self)?;
        for key in keys {
            table.remove(key);
        }
        Ok(toml::from_str(&table.to_string())?)
    }

    /// Whether students are told only this case's verdict. Kattis's secret cases are hidden unless `hidden` is set.
    pub fn hides(&self, case: &str) -> bool {
        match &self.hidden {
            Some(hidden) => hidden.matches(case),
            None => {
                self.verdicts.unwrap_or_default() != VerdictSet::Jutge
                    && case.starts_with("secret/")
            }
        }
    }

    /// With `{id}` filled in.
    pub fn for_problem(mut self, id: &str) -> Self {
        self.entry
            .iter_mut()
            .chain(self.args.iter_mut().flatten())
            .for_each(|text| *text = text.replace("{id}", id));
        self
    }

    /// The problem's rules, changed by `overrides`.
    pub fn rules(&self, overrides: &[&Override]) -> Rules {
        let (last, default) = (|| overrides.iter().rev(), Limits::default());
        let memory = last()
            .find_map(|entry| entry.memory_limit)
            .or(self.memory_limit)
            .unwrap_or(default.memory);
        Rules {
            limits: Limits {
                cpu: last()
                    .find_map(|entry| entry.time_limit)
                    .or(self.time_limit)
                    .map_or(default.cpu, |time| time.0),
                memory,
                stack: last()
                    .find_map(|entry| entry.stack_limit)
                    .or(self.stack_limit)
                    .unwrap_or(memory),
                output: last()
                    .find_map(|entry| entry.output_limit)
                    .or(self.output_limit)
                    .unwrap_or(default.output),
                processes: self.process_limit.map(u32::from),
            },
            checker: last()
                .flat_map(|entry| &entry.checker)
                .chain(&self.checker)
                .next()
                .cloned()
                .unwrap_or_default(),
            is_checker_set: self.checker.is_some() || last().any(|entry| entry.checker.is_some()),
            interface: Interface {
                args: self.args.clone().unwrap_or_default(),
                input_file: self.input_file.clone(),
                output_file: self.output_file.clone(),
                extract: self.extract.clone(),
            },
            raw: self.raw.unwrap_or(false),
            wrong_is_always_wa: self.verdicts.unwrap_or_default() != VerdictSet::Jutge,
            score: ScoreRule::Ignored,
        }
    }

    pub fn deciding_case(&self) -> DecidingCase {
        match self.verdicts.unwrap_or_default() {
            VerdictSet::Jutge => DecidingCase::Worst,
            VerdictSet::Kattis => DecidingCase::WorstUnexpected,
            VerdictSet::KattisLegacy => DecidingCase::FirstFailed,
        }
    }

    /// Gives the overrides that match a case's name, in their order.
    pub fn override_finder<'a>(&'a self) -> impl Fn(&str) -> Vec<&'a Override> {
        let all = self.overrides.as_deref().unwrap_or_default();
        let patterns = Patterns::new(all.iter().map(|entry| &entry.cases));
        move |case| {
            patterns
                .matching(case)
                .into_iter()
                .map(|index| &all[index])
                .collect()
        }
    }

    pub fn compiler_names(&self) -> impl Iterator<Item = &String> {
        self.compilers
            .iter()
            .chain(
                self.overrides
                    .iter()
                    .flatten()
                    .flat_map(|entry| &entry.compilers),
            )
            .flatten()
    }

    pub fn checkers(&self) -> impl Iterator<Item = &Checker> {
        self.checker.iter().chain(
            self.overrides
                .iter()
                .flatten()
                .flat_map(|entry| &entry.checker),
        )
    }
}

impl Override {
    pub fn of(cases: Pattern) -> Self {
        let (
            compilers,
            time_limit,
            memory_limit,
            stack_limit,
            output_limit,
            checker,
            validator_args,
        ) = Default::default();
        Self {
            cases,
            compilers,
            time_limit,
            memory_limit,
            stack_limit,
            output_limit,
            checker,
            validator_args,
        }
    }
}

impl Default for TimeFromSolution {
    fn default() -> Self {
        Self {
            factor: [Factor::TWO; 3],
            constant: [Time(Duration::from_millis(100)); 3],
        }
    }
}

fn usable_names<'de, D: Deserializer<'de>>(input: D) -> Result<Option<CaseNames>, D::Error> {
    let names = CaseNames::deserialize(input)?;
    let is_usable = |path: &&String| {
        path.matches(NAME).count() == 1 && path.split('/').all(|it| !matches!(it, "" | ".."))
    };
    let unusable = [&names.input, &names.expected]
        .into_iter()
        .find(|path| !is_usable(path))
        .cloned();
    match unusable {
        Some(path) => Err(de::Error::custom(format!(
            "`{path}` must hold {NAME} once, and stay in the cases' folder"
        ))),
        None if names.input.eq_ignore_ascii_case(&names.expected) => {
            Err(de::Error::custom("the two names are the same"))
        }
        None => Ok(Some(names)),
    }
}

fn known_keys<'de, D: Deserializer<'de>>(input: D) -> Result<Option<Vec<String>>, D::Error> {
    let keys = Vec::<String>::deserialize(input)?;
    // JSON, unlike TOML, also lists the keys that are not set.
    let blank = serde_json::to_value(Options::default()).map_err(de::Error::custom)?;
    let known = || {
        blank
            .as_object()
            .into_iter()
            .flatten()
            .map(|(key, _)| key.as_str())
    };
    match keys.iter().find(|key| known().all(|known| known != *key)) {
        Some(wrong) => Err(de::Error::custom(format!(
            "unknown key `{wrong}`{}",
            words::nearest(wrong, known())
        ))),
        None => Ok(Some(keys)),
    }
}

fn not_negative<'de, D: Deserializer<'de>>(input: D) -> Result<f64, D::Error> {
    match f64::deserialize(input)? {
        points @ 0.0..=1e9 => Ok(points),
        other => Err(de::Error::custom(format!(
            "points are a number from 0 to a billion, not `{other}`"
        ))),
    }
}

impl<'de> Deserialize<'de> for Expectation {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let codes = match toml::Value::deserialize(input)? {
            toml::Value::Array(codes) if codes.iter().all(toml::Value::is_str) => codes,
            toml::Value::String(word) if word == "partial" => return Ok(Self::Partial),
            code @ toml::Value::String(_) => vec![code],
            _ => {
                return Err(de::Error::custom(
                    "expected a verdict such as \"TLE\", or a list of them",
                ));
            }
        };
        let verdicts: Result<Vec<_>, _> = codes.into_iter().map(Verdict::deserialize).collect();
        match verdicts.map_err(|error| de::Error::custom(error.message()))? {
            verdicts if verdicts.is_empty() => {
                Err(de::Error::custom("the list of verdicts is empty"))
            }
            verdicts if verdicts.contains(&Verdict::JudgeError) => Err(de::Error::custom(
                "JE is never a solution's doing, so it cannot be expected",
            )),
            verdicts => Ok(Self::Verdicts(verdicts)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_later_override_wins_and_the_stack_follows_the_memory() {
        let text = "overrides = [{ cases = '*', memory-limit = 64 }, { cases = 'big*', memory-limit = '1G' }]";
        let options: Options = toml::from_str(text).unwrap();
        let stacks = ["small", "big-1"]
            .map(|case| options.rules(&options.override_finder()(case)).limits.stack);
        assert_eq!(stacks, [Size::mib(64), Size::mib(1024)]);
    }
}
