//! Finds the overrides that match a case, and so its rules under each compiler.

use std::sync::Arc;

use super::options::{Options, Override, last_set};
use super::pattern::Patterns;
use crate::language::Compilers;
use crate::model::{Case, Rules};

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
            usual: Arc::new(options.rules(&[])),
        }
    }

    /// The case of this name, with all that the settings say of it, and no files yet.
    pub fn case(&self, name: String) -> Case {
        let overrides = self.overrides_of(&name);
        let general = self.for_compiler(&overrides, None);
        let general_rules = if general.is_empty() {
            self.usual.clone()
        } else {
            Arc::new(self.options.rules(&general))
        };
        let mut compiler_rules = Vec::new();
        for compiler in overrides.iter().flat_map(|entry| self.compilers_of(entry)) {
            let own = self.for_compiler(&overrides, Some(compiler));
            compiler_rules.push((compiler.to_owned(), self.options.rules(&own)));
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
