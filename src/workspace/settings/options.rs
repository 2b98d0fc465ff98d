//! The settings of one problem, as `judge.toml` spells them. Other formats are translated to these.
//!
//! To add a setting, add a field to [`Options`]. Reading it, merging it with `[defaults]`,
//! `ignore-defaults` and `judge import` follow from that. Then give it to the engine:
//!
//! - If it can change a case's verdict, add it to [`Rules`] and to [`Options::rules`]. The cache
//!   of results hashes all of `Rules`. Then read it in `compare/text/checkers.rs` or `engine/case/`.
//! - If it changes how a solution is built, use it in `assembly/program_settings.rs`.
//! - Otherwise put it in `Problem`, in `assembly/problem.rs`.

use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::time::Duration;

use anyhow::Result;
use serde::{Deserialize, Deserializer, Serialize, de};

use super::expectation::Expectation;
use super::helpers::{Interactor, ValidatorArgs};
use super::layers::layered;
use super::pattern::Pattern;
use super::recipes::{self, CaseRecipe};
use super::scoring::ScoringOptions;
use crate::model::{
    CaseNames, Checker, DecidingCase, Extract, Factor, FileName, ID, Interface, Limits, NAME,
    Rules, ScoreRule, Size, Time, points,
};
use crate::support::words;

layered! {
    #[derive(Debug, Clone, Default, Serialize, Deserialize)]
    #[serde(deny_unknown_fields, rename_all = "kebab-case")]
    pub struct Options {
        /// The title and the address tell whether the browser has sent a problem before.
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
        /// The description of the input, from the problem's folder, in place of `input.spec`.
        pub spec: Option<String>,
        /// A folder with a folder for each language, whose files are added to each solution.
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
        #[serde(default, deserialize_with = "recipes::usable")]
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
        pub scoring: Option<ScoringOptions>,
        /// The cases of which students are told only the verdicts.
        pub hidden: Option<Pattern>,
        pub overrides: Option<Vec<Override>>,
        /// The keys of `[defaults]` that do not hold for this problem.
        #[serde(default, deserialize_with = "known_keys")]
        pub ignore_defaults: Option<Vec<String>>,
    }
}

/// These keys change no verdict. Any other key, and so a new one, is taken to change some.
const HARMLESS_KEYS: [&str; 5] = ["title", "url", "golf", "diagnose", "hidden"];

/// Rules for some cases only. Where several overrides match, the later wins.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Override {
    pub cases: Pattern,
    /// When set, the override holds only for the solutions that these compilers build.
    pub compilers: Option<Vec<String>>,
    pub time_limit: Option<Time>,
    pub memory_limit: Option<Size>,
    pub stack_limit: Option<Size>,
    pub output_limit: Option<Size>,
    pub checker: Option<Checker>,
    pub validator_args: Option<ValidatorArgs>,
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

/// Whose way of giving verdicts to follow.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum VerdictSet {
    #[default]
    Jutge,
    Kattis,
    KattisLegacy,
}

impl Options {
    /// The rules of a case that these overrides match.
    pub(super) fn rules(&self, overrides: &[&Override]) -> Rules {
        let checker = last_set(overrides, |entry| entry.checker.as_ref()).or(self.checker.as_ref());
        Rules {
            limits: self.limits(overrides),
            checker: checker.cloned().unwrap_or_default(),
            is_checker_set: checker.is_some(),
            interface: Interface {
                args: self.args.clone().unwrap_or_default(),
                input_file: self.input_file.clone(),
                output_file: self.output_file.clone(),
                extract: self.extract.clone(),
            },
            raw: self.raw.unwrap_or(false),
            wrong_is_always_wa: self.follows_kattis(),
            score: ScoreRule::Ignored,
        }
    }

    fn limits(&self, overrides: &[&Override]) -> Limits {
        let time = last_set(overrides, |entry| entry.time_limit).or(self.time_limit);
        let memory = last_set(overrides, |entry| entry.memory_limit).or(self.memory_limit);
        let stack = last_set(overrides, |entry| entry.stack_limit).or(self.stack_limit);
        let output = last_set(overrides, |entry| entry.output_limit).or(self.output_limit);
        let usual = Limits::default();
        let memory = memory.unwrap_or(usual.memory);
        Limits {
            cpu: time.map_or(usual.cpu, |time| time.0),
            memory,
            stack: stack.unwrap_or(memory),
            output: output.unwrap_or(usual.output),
            processes: self.process_limit.map(u32::from),
        }
    }

    /// These options, with `base` for whatever they leave unset.
    pub fn over(self, base: &Self) -> Self {
        let mut base = base.clone();
        // A limit that is given ends the deriving of one.
        if self.time_limit.is_some() {
            base.time_multiplier = None;
            base.time_from_solution = None;
        }
        // Groups and scoring are rival ways to give points.
        if self.groups.is_some() {
            base.scoring = None;
        }
        if self.scoring.is_some() {
            base.groups = None;
        }
        base.ignore_defaults = None;
        self.or(base)
    }

    /// These options, with some of their keys unset.
    pub fn without(&self, keys: &[String]) -> Result<Self> {
        let mut table = toml_edit::ser::to_document(self)?;
        for key in keys {
            table.remove(key);
        }
        Ok(toml::from_str(&table.to_string())?)
    }

    /// The keys of `defaults` that could change the verdicts of a problem with these options.
    pub fn defaults_to_ignore(&self, defaults: &Self) -> Result<Vec<String>> {
        let own = self.keys()?;
        let mut keys = defaults.keys()?;
        keys.retain(|key| !own.contains(key) && !HARMLESS_KEYS.contains(&key.as_str()));
        Ok(keys)
    }

    /// The keys that are set, as `judge.toml` spells them.
    fn keys(&self) -> Result<Vec<String>> {
        let table = toml_edit::ser::to_document(self)?;
        Ok(table.iter().map(|(key, _)| key.to_owned()).collect())
    }

    pub(super) fn fill_in_id(&mut self, id: &str) {
        let texts = self.entry.iter_mut().chain(&mut self.spec);
        for text in texts.chain(self.args.iter_mut().flatten()) {
            *text = text.replace(ID, id);
        }
        for file in self.input_file.iter_mut().chain(&mut self.output_file) {
            file.fill_in_id(id);
        }
    }

    pub fn follows_kattis(&self) -> bool {
        self.verdicts.unwrap_or_default() != VerdictSet::Jutge
    }

    pub fn deciding_case(&self) -> DecidingCase {
        match self.verdicts.unwrap_or_default() {
            VerdictSet::Jutge => DecidingCase::Worst,
            VerdictSet::Kattis => DecidingCase::WorstUnexpected,
            VerdictSet::KattisLegacy => DecidingCase::FirstFailed,
        }
    }

    /// Whether each solution is a function, to which the problem's `main.*` is appended.
    pub fn is_function_problem(&self) -> bool {
        self.append_main == Some(true)
    }

    pub fn recipes(&self) -> &[CaseRecipe] {
        self.generate.as_deref().unwrap_or_default()
    }

    pub fn all_overrides(&self) -> &[Override] {
        self.overrides.as_deref().unwrap_or_default()
    }

    /// The problem's compilers, and those that its overrides name.
    pub fn compiler_names(&self) -> impl Iterator<Item = &String> {
        let overrides = self.all_overrides().iter();
        let of_overrides = overrides.flat_map(|entry| &entry.compilers);
        self.compilers.iter().chain(of_overrides).flatten()
    }

    /// The problem's checker, and those of its overrides.
    pub fn checkers(&self) -> impl Iterator<Item = &Checker> {
        let overrides = self.all_overrides().iter();
        let of_overrides = overrides.flat_map(|entry| &entry.checker);
        self.checker.iter().chain(of_overrides)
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

/// A key's value in the last of the overrides that sets it.
pub(super) fn last_set<'a, T>(
    overrides: &[&'a Override],
    key: impl Fn(&'a Override) -> Option<T>,
) -> Option<T> {
    overrides.iter().copied().rev().find_map(key)
}

fn usable_names<'de, D: Deserializer<'de>>(input: D) -> Result<Option<CaseNames>, D::Error> {
    let names = CaseNames::deserialize(input)?;
    for path in [&names.input, &names.expected] {
        let mut parts = path.strip_prefix('/').unwrap_or(path).split('/');
        if path.matches(NAME).count() > 1 || parts.any(|part| matches!(part, "" | "..")) {
            return Err(de::Error::custom(format!(
                "`{path}` may hold {NAME} only once, and must stay in the cases' folder"
            )));
        }
    }
    for sign in [NAME, ID] {
        if names.input.contains(sign) != names.expected.contains(sign) {
            return Err(de::Error::custom(format!(
                "both paths must hold {sign}, or neither"
            )));
        }
    }
    if names.input.starts_with('/') != names.expected.starts_with('/') {
        return Err(de::Error::custom(
            "both paths must start with /, or neither",
        ));
    }
    if names.input.eq_ignore_ascii_case(&names.expected) {
        return Err(de::Error::custom("the two names are the same"));
    }
    Ok(Some(names))
}

fn known_keys<'de, D: Deserializer<'de>>(input: D) -> Result<Option<Vec<String>>, D::Error> {
    let keys = Vec::<String>::deserialize(input)?;
    let known = all_keys();
    if let Some(wrong) = keys.iter().find(|key| !known.contains(key)) {
        let nearest = words::nearest(wrong, known.iter().map(String::as_str));
        return Err(de::Error::custom(format!("unknown key `{wrong}`{nearest}")));
    }
    Ok(Some(keys))
}

fn all_keys() -> Vec<String> {
    // JSON, unlike TOML, also lists the keys that are not set.
    match serde_json::to_value(Options::default()) {
        Ok(serde_json::Value::Object(table)) => table.into_iter().map(|(key, _)| key).collect(),
        _ => unreachable!("a struct of unset options is a JSON object"),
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

#[cfg(test)]
mod tests {
    use super::*;

    fn options(text: &str) -> Options {
        toml::from_str(text).unwrap()
    }

    #[test]
    fn a_layer_inherits_all_but_the_rivals_of_its_own_keys() {
        for (own, base, keys) in [
            ("raw = true", "golf = true", "raw golf"),
            ("", "time-multiplier = 2", "time-multiplier"),
            ("time-limit = 1", "time-multiplier = 2", "time-limit"),
            ("time-limit = 1", "time-from-solution = {}", "time-limit"),
            ("groups = []", "scoring = {}", "groups"),
            ("scoring = {}", "groups = []", "scoring"),
            ("", "ignore-defaults = ['raw']", ""),
        ] {
            let merged = options(own).over(&options(base));
            assert_eq!(merged.keys().unwrap().join(" "), keys, "{own} over {base}");
        }
    }

    #[test]
    fn the_upper_layer_wins() {
        let merged = options("raw = false").over(&options("raw = true"));
        assert_eq!(merged.raw, Some(false));
    }

    #[test]
    fn only_defaults_that_could_change_a_verdict_are_ignored() {
        let defaults = options("raw = true\ngolf = true\ntime-limit = 1");
        let ignored = options("time-limit = 3").defaults_to_ignore(&defaults);
        assert_eq!(ignored.unwrap(), ["raw"]);
    }

    #[test]
    fn each_harmless_key_is_a_setting() {
        for key in HARMLESS_KEYS {
            assert!(all_keys().contains(&key.to_owned()), "{key}");
        }
    }
}
