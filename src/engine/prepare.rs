//! Says which rules hold for a solution on a case: the problem's own, changed by the command line.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::case::checker;
use super::options::RunOptions;
use crate::model::{Case, Checker, Problem, Program, Rules, Solution, Time};
use crate::process::Ceiling;

/// A problem, with what this command has settled about it.
pub struct Prepared<'a> {
    pub problem: &'a Problem,
    pub options: Arc<RunOptions>,
    /// The time limit that follows from the problem's accepted solutions.
    pub derived_limit: Option<Time>,
    /// What the solutions that others' limits follow took, by their paths and by case.
    pub basis_times: HashMap<&'a Path, HashMap<String, Duration>>,
    /// Sentences on how the time limits were found.
    pub notes: Vec<String>,
}

impl<'a> Prepared<'a> {
    /// No limit is derived yet.
    pub fn new(problem: &'a Problem, options: &Arc<RunOptions>) -> Self {
        Self {
            problem,
            options: options.clone(),
            derived_limit: None,
            basis_times: HashMap::new(),
            notes: Vec::new(),
        }
    }

    /// The rules by which this solution is judged on this case.
    pub fn rules_for(&self, solution: &Solution, case: &Case) -> Rules {
        let own = case.rules_as_set(solution.program.as_ref().ok());
        let mut rules = self.apply_to(own);
        if let Some(limit) = self.limit_from_basis(solution, case) {
            rules.limits.cpu = self.options.time_scale.of(limit);
        }
        rules
    }

    /// Lays the flags, and the limit that was derived, over rules that the settings give.
    pub fn apply_to(&self, own: &Rules) -> Rules {
        let scale = self.options.time_scale;
        let mut rules = own.clone();
        if let Some(Time(limit)) = self.options.time_limit.or(self.derived_limit) {
            rules.limits.cpu = limit;
        }
        rules.limits.cpu = scale.of(rules.limits.cpu);
        if let Some(checker) = &self.options.checker {
            rules.checker = checker.clone();
            rules.is_checker_set = true;
        }
        if let Checker::External(external) = &mut rules.checker {
            let limit = checker::time_limit(Some(external));
            external.time_limit = Some(Time(scale.of(limit)));
        }
        rules
    }

    fn limit_from_basis(&self, solution: &Solution, case: &Case) -> Option<Duration> {
        let basis = solution.time_basis.as_ref()?;
        let times = self.basis_times.get(&*basis.solution)?;
        Some(basis.limit(*times.get(&case.name)?))
    }

    /// A warning for each limit that this system does not allow.
    pub fn warnings(&self) -> BTreeSet<String> {
        let mut all_rules = vec![&self.problem.rules];
        all_rules.extend(self.problem.cases.iter().map(|case| &case.rules));
        all_rules.dedup_by(|left, right| left.limits == right.limits);

        let mut warnings = BTreeSet::new();
        for own in all_rules {
            let ceilings = Ceiling::all_below(&self.apply_to(own).limits);
            for ceiling in ceilings.filter(Ceiling::deserves_a_warning) {
                warnings.insert(format!("{ceiling}, so a run that needs more is JE"));
            }
        }
        warnings
    }

    /// What `--debug` runs in place of a solution.
    pub fn checked(&self, solution: &Program) -> Option<Program> {
        if !self.options.debug {
            return None;
        }
        solution.with_checks()
    }

    /// The external checker, if the verdicts need one.
    pub fn checker(&self) -> Option<&'a Program> {
        self.problem.checker(self.options.checker.as_ref())
    }
}
