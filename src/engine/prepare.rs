//! A problem with the rules that hold for this command: its own, changed by the command line.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;
use std::time::Duration;

use crate::engine::case::checker;
use crate::engine::options::Options;
use crate::model::{Case, Checker, Problem, Program, Rules, Solution, Time};
use crate::process::Ceiling;

pub struct Prepared<'a> {
    pub problem: &'a Problem,
    pub options: &'a Options,
    /// The time limit that follows from the problem's accepted solutions.
    pub derived_limit: Option<Time>,
    /// What the solutions that others' limits follow took, by their paths and by case.
    pub basis_times: HashMap<&'a Path, HashMap<String, Duration>>,
    /// These say how the time limits were found.
    pub notes: Vec<String>,
}

impl<'a> Prepared<'a> {
    pub fn new(problem: &'a Problem, options: &'a Options) -> Self {
        Self {
            problem,
            options,
            derived_limit: None,
            basis_times: HashMap::new(),
            notes: Vec::new(),
        }
    }

    /// `own` are the rules of the problem, or of one of its cases.
    pub fn rules(&self, own: &Rules) -> Rules {
        let (mut rules, scale) = (own.clone(), self.options.time_scale);
        let limit = self.options.time_limit.or(self.derived_limit);
        rules.limits.cpu = scale.of(limit.map_or(own.limits.cpu, |limit| limit.0));
        rules.is_checker_set |= self.options.checker.is_some();
        rules.checker = self.options.checker.clone().unwrap_or(rules.checker);
        if let Checker::External(external) = &mut rules.checker {
            external.time_limit = Some(Time(scale.of(checker::time_limit(Some(external)))));
        }
        rules
    }

    pub fn rules_for(&self, solution: &Solution, case: &Case) -> Rules {
        let mut rules = self.rules(case.rules_for(solution.program.as_ref().ok()));
        if let Some(basis) = &solution.time_basis
            && let Some(&time) = self
                .basis_times
                .get(&*basis.solution)
                .and_then(|times| times.get(&case.name))
        {
            rules.limits.cpu = self.options.time_scale.of(basis.limit(time));
        }
        rules
    }

    /// For the limits that this system does not allow.
    pub fn warnings(&self) -> BTreeSet<String> {
        let mut all: Vec<_> = [&self.problem.rules]
            .into_iter()
            .chain(self.problem.cases.iter().map(|case| &case.rules))
            .collect();
        all.dedup_by(|left, right| left.limits == right.limits);
        let ceilings = all
            .into_iter()
            .flat_map(|own| Ceiling::all_below(&self.rules(own).limits));
        ceilings
            .map(|ceiling| format!("{ceiling}, so a run that needs more is JE"))
            .collect()
    }

    /// What `--debug` runs in place of a solution.
    pub fn checked(&self, solution: &Program) -> Option<Program> {
        self.options.debug.then(|| solution.with_checks())?
    }

    /// The external checker, if the verdicts need one.
    pub fn checker(&self) -> Option<&'a Program> {
        self.problem.checker(self.options.checker.as_ref())
    }
}
