//! Looks for settings that cannot be what the user meant.

use std::collections::HashMap;
use std::path::Path;

use crate::build::Manifest;
use crate::model::{Checker, Problem};
use crate::support::{files, words};
use crate::workspace::settings::{Options, Pattern, Settings};

pub struct SettingsReview<'a> {
    root: &'a Path,
    settings: &'a Settings,
    pub warnings: Vec<String>,
    /// Settings that name what is not there.
    pub mismatches: Vec<String>,
}

impl<'a> SettingsReview<'a> {
    pub fn new(root: &'a Path, settings: &'a Settings) -> Self {
        Self {
            root,
            settings,
            warnings: Vec::new(),
            mismatches: Vec::new(),
        }
    }

    pub fn problem(&mut self, problem: &Problem, options: &Options) {
        for group in options.groups.iter().flatten() {
            let subject = format!("group `{}`", group.name);
            self.case_pattern(&subject, &group.cases, problem, options);
        }
        if let Some(own) = self.settings.problems.get(&*problem.id) {
            self.own_table(own, problem, options);
        }
        self.points(problem, options);
        self.checkers(problem, options);
    }

    /// Each table in `[problems]` must be for a problem that was found.
    pub fn problem_tables(&mut self, problems: &[Problem], by_id: &HashMap<String, Options>) {
        for id in self.settings.problems.keys().map(toml::Spanned::get_ref) {
            if !by_id.contains_key(id) {
                let nearest = words::nearest(id, problems.iter().map(|problem| &*problem.id));
                let advice = "if it is gone, delete its table";
                self.mismatch(
                    id,
                    &format!("there is no problem `{id}`{nearest}; {advice}"),
                );
            }
        }
    }

    pub fn cargo_targets(&mut self) {
        let Ok(manifest) = Manifest::read(&self.settings.problems_dir.join("Cargo.toml")) else {
            return;
        };
        for (name, source) in manifest.declared().filter(|(_, source)| !source.exists()) {
            let manifest = files::shown(&manifest.path, self.root);
            let source = files::shown(&source, self.root);
            self.warnings.push(format!(
                "{manifest}: the source of target `{name}` is gone ({source}); remove its [[bin]]"
            ));
        }
    }

    pub fn list_of_answers(&mut self) {
        if let Some(list) = &self.settings.answers
            && !list.exists()
        {
            let list = files::shown(list, self.root);
            self.mismatches.push(format!(
                "judge.toml: `answers` names {list}, which is not there"
            ));
        }
    }

    /// A pattern in `[defaults]` may be meant for other problems, but not one in a problem's table.
    fn own_table(&mut self, own: &Options, problem: &Problem, options: &Options) {
        for entry in own.all_overrides() {
            self.case_pattern("an override", &entry.cases, problem, options);
        }
        // An empty glob is the way to hide nothing.
        if let Some(hidden) = &own.hidden
            && !hidden.as_str().is_empty()
        {
            self.case_pattern("`hidden`", hidden, problem, options);
        }
        for (name, _) in own.expect.iter().flatten() {
            let solutions = problem.solutions.iter().map(|solution| &*solution.name);
            if let Some(miss) = Pattern::new(name).miss(solutions) {
                let message = format!("`expect` names no solution with {miss}");
                self.mismatch(&problem.id, &message);
            }
        }
    }

    fn case_pattern(
        &mut self,
        subject: &str,
        pattern: &Pattern,
        problem: &Problem,
        options: &Options,
    ) {
        let cases = problem.cases.iter().chain(&problem.unpaired);
        let Some(miss) = pattern.miss(cases.map(|case| &*case.name)) else {
            return;
        };
        let mut message = format!("{subject} matches no case with {miss}");
        if !options.recipes().is_empty() {
            message += "; `judge generate` makes the cases of its recipes";
        }
        self.mismatch(&problem.id, &message);
    }

    fn points(&mut self, problem: &Problem, options: &Options) {
        let has_scoring = options.scoring.is_some();
        if !has_scoring && problem.solutions.iter().any(|solution| solution.is_partial) {
            self.mismatch(
                &problem.id,
                "`partial` is for a problem with `scoring`; with `groups`, expect a verdict",
            );
        }
        if has_scoring && options.groups.as_ref().is_some_and(|all| !all.is_empty()) {
            let message = "`groups` and `scoring` both give points; keep one";
            self.mismatch(&problem.id, message);
        }
    }

    fn checkers(&mut self, problem: &Problem, options: &Options) {
        if let Some(warning) = options.checkers().find_map(Checker::warning) {
            let id = &problem.id;
            self.warnings.push(format!("problem `{id}`: {warning}"));
        }
        if let Some(checker) = &problem.helpers.checker
            && problem.checker(None).is_none()
            && !problem.is_interactive()
        {
            self.warnings.push(format!(
                "{} is not used; to use it, set `checker = \"external\"` or pass \
                 `--checker external`",
                files::shown(&checker.main, self.root)
            ));
        }
    }

    fn mismatch(&mut self, id: &str, message: &str) {
        let error = self.settings.problem_error(id, message);
        self.mismatches.push(error.to_string());
    }
}
