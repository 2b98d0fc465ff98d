//! What is remembered of one solution, and when it may stand for a run.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::engine::options::Reuse;
use crate::inputs::Inputs;
use crate::model::{Case, CaseResult, Hint, Problem, Rules, Size, SolutionResult, Verdict};
use crate::support::digest::Digest;

/// A fresh result, with all that the cache needs to know of it.
pub struct Judged<'a> {
    pub problem: &'a Problem,
    pub result: SolutionResult,
    /// One for each case. It is `None` where the verdict may not hold again.
    pub keys: Vec<Option<Digest>>,
    pub inputs: Inputs,
}

#[derive(Serialize, Deserialize)]
pub struct Past {
    pub verdict: Verdict,
    pub failed: bool,
    /// The verdict is put together from runs of some cases each, perhaps of different sources.
    pub is_from_parts: bool,
    /// What its cases depended on, besides their own files and rules.
    pub inputs: Inputs,
    pub cases: HashMap<String, PastCase>,
}

#[derive(Serialize, Deserialize)]
pub struct PastCase {
    pub verdict: Verdict,
    pub wall: Duration,
    cpu: Duration,
    memory_bytes: u64,
    score: Option<f64>,
    /// `None` when the verdict met a limit, or the case was saved during the run.
    pub key: Option<Digest>,
    /// The key leaves out a time limit that was derived.
    time_limit: Duration,
    /// The solution's inputs are no longer those that this case was judged with.
    pub is_outdated: bool,
    /// The whole result, if it says more than the figures above.
    json: Option<String>,
    /// What a student is told of each of its hints, since JSON has only the owner's words.
    hints_for_student: Vec<Option<String>>,
}

impl Past {
    /// The case's earlier result, or why it must be run. The caller checks the solution's inputs.
    pub fn result(
        &self,
        case: &Case,
        rules: &Rules,
        key: Digest,
        reuse: Reuse,
    ) -> Result<CaseResult, &'static str> {
        let past = self.cases.get(&case.name).ok_or("it is new")?;
        if !past.verdict.is_accepted() && reuse != Reuse::PassesAndFailures {
            return Err("it failed last time");
        }
        if past.key.ok_or("its last result may not hold again")? != key || case.fault.is_some() {
            return Err("its files or its rules have changed");
        }
        if past.time_limit != rules.limits.cpu {
            return Err("its time limit has changed");
        }
        if past.is_outdated {
            return Err("the solution has changed since it ran");
        }
        let result = match &past.json {
            Some(json) => past.result_in(json).ok_or("its record cannot be read")?,
            None => past.figures_in(CaseResult::blank(case, rules)),
        };
        Ok(CaseResult {
            cached: true,
            hidden: case.is_hidden,
            ..result
        })
    }

    pub fn has_failed_on(&self, case: &Case) -> bool {
        self.cases
            .get(&case.name)
            .is_some_and(|past| !past.verdict.is_accepted())
    }

    /// What is known once a fresh result is added to the earlier ones.
    pub(super) fn after(earlier: Option<Self>, judged: &Judged<'_>, reuse: Reuse) -> Option<Self> {
        let result = &judged.result;
        let worst = Verdict::worst(result.cases.iter().filter_map(|case| case.verdict));
        let Some(verdict) = result.verdict.or(worst) else {
            return earlier;
        };
        let mut past = earlier.unwrap_or_else(|| Self {
            verdict,
            failed: false,
            is_from_parts: true,
            inputs: Inputs::default(),
            cases: HashMap::new(),
        });
        past.add_cases(judged, reuse);
        past.update_verdict(judged, verdict);
        Some(past)
    }

    fn add_cases(&mut self, judged: &Judged<'_>, reuse: Reuse) {
        if !judged.inputs.covers(&self.inputs) {
            for case in self.cases.values_mut() {
                case.is_outdated = true;
            }
        }
        self.inputs = judged.inputs.clone();
        for (result, &key) in judged.result.cases.iter().zip(&judged.keys) {
            if let Some(case) = PastCase::of(result, key, reuse) {
                self.cases.insert(result.name.clone(), case);
            }
        }
        if self.cases.len() > judged.result.cases.len() {
            let names: HashSet<_> = judged.problem.cases.iter().map(|case| &case.name).collect();
            self.cases.retain(|name, _| names.contains(name));
        }
    }

    fn update_verdict(&mut self, judged: &Judged<'_>, verdict: Verdict) {
        let Judged {
            problem, result, ..
        } = judged;
        let is_whole = result.verdict.is_some() && result.cases.len() == problem.cases.len();
        if is_whole || result.is_red() {
            self.verdict = verdict;
            self.failed = result.is_red();
            self.is_from_parts = false;
            return;
        }
        // A part has passed. The solution stays failed while any other case is failed or untried.
        let knows_every_case = self.cases.len() == problem.cases.len();
        let adds_cases_up = problem.scoring.kattis().is_some();
        if self.failed && result.verdict.is_some() && knows_every_case && !adds_cases_up {
            let cases = problem
                .cases
                .iter()
                .filter_map(|case| self.cases.get(&case.name));
            self.verdict = Verdict::worst(cases.map(|case| case.verdict)).unwrap_or(verdict);
            self.failed = !result.expected.contains(&self.verdict);
            self.is_from_parts = true;
        }
    }
}

impl PastCase {
    /// `None` for a case that did not run.
    fn of(result: &CaseResult, key: Option<Digest>, reuse: Reuse) -> Option<Self> {
        let mut past = Self {
            verdict: result.verdict?,
            wall: result.wall,
            cpu: result.cpu,
            memory_bytes: result.memory.0,
            score: result.score,
            key,
            time_limit: result.time_limit,
            is_outdated: false,
            json: None,
            hints_for_student: Vec::new(),
        };
        let may_be_reused = past.verdict.is_accepted() || reuse == Reuse::PassesAndFailures;
        if key.is_some() && may_be_reused {
            past.json = past.json_of(result);
            let hints = result.detail.iter().flat_map(|detail| &detail.hints);
            past.hints_for_student = hints.map(Hint::for_a_student).collect();
        }
        Some(past)
    }

    fn json_of(&self, result: &CaseResult) -> Option<String> {
        let whole = CaseResult {
            stderr: None,
            cached: false,
            ..result.clone()
        };
        let figures = self.figures_in(CaseResult {
            name: result.name.clone(),
            hidden: result.hidden,
            time_limit: result.time_limit,
            memory_limit: result.memory_limit,
            ..CaseResult::default()
        });
        if whole == figures {
            return None;
        }
        serde_json::to_string(&whole).ok()
    }

    fn result_in(&self, json: &str) -> Option<CaseResult> {
        let mut result: CaseResult = serde_json::from_str(json).ok()?;
        let hints = result.detail.iter_mut().flat_map(|it| &mut it.hints);
        for (hint, for_student) in hints.zip(&self.hints_for_student) {
            *hint = Hint::ForOwner {
                words: hint.to_string(),
                for_student: for_student.clone(),
            };
        }
        Some(result)
    }

    fn figures_in(&self, blank: CaseResult) -> CaseResult {
        CaseResult {
            verdict: Some(self.verdict),
            cpu: self.cpu,
            wall: self.wall,
            memory: Size(self.memory_bytes),
            score: self.score,
            ..blank
        }
    }
}
