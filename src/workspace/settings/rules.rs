//! Works out a case's rules from its problem's settings. Nothing else does.

use std::sync::Arc;

use super::options::{Options, Override};
use super::pattern::Patterns;
use crate::language::Compilers;
use crate::model::{Case, Interface, Limits, Rules, ScoreRule};

/// One problem's settings, made ready to answer for many cases.
pub struct RuleBook<'a> {
    options: &'a Options,
    compilers: &'a Compilers,
    /// The `cases` of each override.
    patterns: Patterns<'a>,
    /// The rules that all cases with no override share.
    pub usual: Arc<Rules>,
}

impl<'a> RuleBook<'a> {
    pub fn new(options: &'a Options, compilers: &'a Compilers) -> Self {
        Self {
            options,
            compilers,
            patterns: Patterns::new(options.all_overrides().iter().map(|entry| &entry.cases)),
            usual: Arc::new(rules(options, &[])),
        }
    }

    /// The case of this name, with all that the settings say of it, and no files yet.
    pub fn case(&self, name: String) -> Case {
        let overrides = self.overrides_of(&name);
        let general = self.for_compiler(&overrides, None);
        let general_rules = if general.is_empty() {
            self.usual.clone()
        } else {
            Arc::new(rules(self.options, &general))
        };
        let mut compiler_rules = Vec::new();
        for compiler in overrides.iter().flat_map(|entry| self.compilers_of(entry)) {
            let own = self.for_compiler(&overrides, Some(compiler));
            compiler_rules.push((compiler.to_owned(), rules(self.options, &own)));
        }
        Case {
            is_hidden: self.hides(&name),
            name,
            input: None,
            expected: None,
            fault: None,
            rules: general_rules,
            compiler_rules,
        }
    }

    /// What one of the problem's `input-validators` is given for this case.
    pub fn validator_args(&self, case: &str, validator: &str) -> Vec<String> {
        let overrides = self.overrides_of(case);
        match last_set(&overrides, |entry| entry.validator_args.as_ref()) {
            Some(args) => args.of(validator),
            None => Vec::new(),
        }
    }

    fn overrides_of(&self, case: &str) -> Vec<&'a Override> {
        let all = self.options.all_overrides();
        let matching = self.patterns.matching(case);
        matching.into_iter().map(|index| &all[index]).collect()
    }

    /// The overrides that are for every compiler, or for this one.
    fn for_compiler(&self, all: &[&'a Override], compiler: Option<&str>) -> Vec<&'a Override> {
        let holds = |entry: &&'a Override| {
            entry.compilers.is_none() || self.compilers_of(entry).any(|own| Some(own) == compiler)
        };
        all.iter().copied().filter(holds).collect()
    }

    /// The compilers that an override names, each by its own name.
    fn compilers_of(&self, entry: &'a Override) -> impl Iterator<Item = &'a str> {
        let names = entry.compilers.iter().flatten();
        names.filter_map(|name| Some(self.compilers.named(name).ok()?.compiler_name()))
    }

    /// Kattis's secret cases are hidden unless `hidden` is set.
    fn hides(&self, case: &str) -> bool {
        match &self.options.hidden {
            Some(hidden) => hidden.matches(case),
            None => self.options.follows_kattis() && case.starts_with("secret/"),
        }
    }
}

fn rules(options: &Options, overrides: &[&Override]) -> Rules {
    let checker = last_set(overrides, |entry| entry.checker.as_ref()).or(options.checker.as_ref());
    Rules {
        limits: limits(options, overrides),
        checker: checker.cloned().unwrap_or_default(),
        is_checker_set: checker.is_some(),
        interface: Interface {
            args: options.args.clone().unwrap_or_default(),
            input_file: options.input_file.clone(),
            output_file: options.output_file.clone(),
            extract: options.extract.clone(),
        },
        raw: options.raw.unwrap_or(false),
        wrong_is_always_wa: options.follows_kattis(),
        score: ScoreRule::Ignored,
    }
}

fn limits(options: &Options, overrides: &[&Override]) -> Limits {
    let time = last_set(overrides, |entry| entry.time_limit).or(options.time_limit);
    let memory = last_set(overrides, |entry| entry.memory_limit).or(options.memory_limit);
    let stack = last_set(overrides, |entry| entry.stack_limit).or(options.stack_limit);
    let output = last_set(overrides, |entry| entry.output_limit).or(options.output_limit);
    let usual = Limits::default();
    let memory = memory.unwrap_or(usual.memory);
    Limits {
        cpu: time.map_or(usual.cpu, |time| time.0),
        memory,
        stack: stack.unwrap_or(memory),
        output: output.unwrap_or(usual.output),
        processes: options.process_limit.map(u32::from),
    }
}

/// A key's value in the last of the overrides that sets it.
fn last_set<'a, T>(
    overrides: &[&'a Override],
    key: impl Fn(&'a Override) -> Option<T>,
) -> Option<T> {
    overrides.iter().copied().rev().find_map(key)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::Languages;
    use crate::model::Size;

    fn case(settings: &str, name: &str) -> Case {
        let options = toml::from_str(settings).unwrap();
        let compilers = Compilers::built_in(&Languages::built_in());
        RuleBook::new(&options, &compilers).case(name.into())
    }

    #[test]
    fn the_later_override_wins_and_the_stack_follows_the_memory() {
        let settings = "overrides = [
            { cases = '*', memory-limit = 64 },
            { cases = 'big*', memory-limit = '1G' },
        ]";
        assert_eq!(case(settings, "small").rules.limits.stack, Size::mib(64));
        assert_eq!(case(settings, "big-1").rules.limits.stack, Size::mib(1024));
    }

    #[test]
    fn an_override_for_a_compiler_adds_to_the_others_and_holds_for_it_alone() {
        let settings = "overrides = [
            { cases = '*', memory-limit = 64, output-limit = 1 },
            { cases = '*', compilers = ['JDK'], memory-limit = 128 },
        ]";
        let case = case(settings, "1");
        let (compiler, rules) = &case.compiler_rules[0];
        assert_eq!(case.rules.limits.memory, Size::mib(64));
        assert_eq!(compiler, "JDK");
        assert_eq!(rules.limits.memory, Size::mib(128));
        assert_eq!(rules.limits.output, Size::mib(1));
    }

    #[test]
    fn secret_cases_are_hidden_only_by_kattis_s_rules() {
        for (settings, name, is_hidden) in [
            ("", "secret/1", false),
            ("verdicts = 'kattis'", "secret/1", true),
            ("verdicts = 'kattis'", "sample/1", false),
            ("verdicts = 'kattis'\nhidden = ''", "secret/1", false),
            ("hidden = 'big*'", "big-1", true),
        ] {
            assert_eq!(case(settings, name).is_hidden, is_hidden, "{settings}");
        }
    }
}
