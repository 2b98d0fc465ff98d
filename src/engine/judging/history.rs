//! What earlier runs found: for `list`, `--failed`, `--cached`, and starting slow cases first.

use std::collections::{HashMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::engine::options::Options;
use crate::engine::prepare::Prepared;
use crate::inputs::Inputs;
use crate::model::{Case, CaseResult, Included, Problem, Rules, Size, SolutionResult, Verdict};
use crate::store::record;
use crate::support::cancel::Cancel;
use crate::support::digest::{Digest, Hasher};
use crate::support::files;
use crate::workspace::Task;

const TIMINGS: &str = "limits";

#[derive(Default)]
pub struct History {
    file: PathBuf,
    /// By the solution's path.
    solutions: HashMap<String, Past>,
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
    /// `None` when the verdict may not hold again: it met a limit, or the case was saved during the run.
    pub key: Option<Digest>,
    /// The key leaves out a time limit that was derived.
    time_limit: Duration,
    /// The solution's inputs are no longer those that it was judged with.
    is_outdated: bool,
    /// The limit that a pass came close to.
    remark: Option<String>,
    score: Option<f64>,
}

/// A result, with a key for each of its cases.
pub struct Judged<'a> {
    pub problem: &'a Problem,
    pub result: SolutionResult,
    pub keys: Vec<Option<Digest>>,
    pub inputs: Inputs,
}

impl History {
    pub fn of_verdicts(state: &Path) -> Self {
        Self::load(state.join("history"))
    }

    /// Of the runs under `--debug`, which prove nothing of the usual builds.
    pub fn of_checked_runs(state: &Path) -> Self {
        Self::load(state.join("debug-history"))
    }

    /// Of the runs that derive a time limit, which have other limits and must not pass for verdicts.
    pub fn of_timings(state: &Path, problem: &Problem) -> Self {
        Self::load(timings_file(state, problem))
    }

    /// A file that is missing, damaged or from another version of the judge is an empty history.
    fn load(file: PathBuf) -> Self {
        Self {
            solutions: record::load(&file).unwrap_or_default(),
            file,
        }
    }

    pub fn of(&self, solution: &str) -> Option<&Past> {
        self.solutions.get(solution)
    }

    /// The earlier result, if it was AC under the same key. The caller checks the solution's inputs.
    pub fn pass(
        &self,
        solution: &str,
        case: &Case,
        rules: &Rules,
        key: Digest,
    ) -> Option<CaseResult> {
        let past = self.of(solution)?.cases.get(&case.name)?;
        let is_same =
            past.key == Some(key) && past.time_limit == rules.limits.cpu && !past.is_outdated;
        let holds = past.verdict.is_accepted() && is_same && case.fault.is_none();
        holds.then(|| CaseResult {
            verdict: Some(past.verdict),
            cpu: past.cpu,
            wall: past.wall,
            memory: Size(past.memory_bytes),
            cached: true,
            score: past.score,
            message: past.remark.clone(),
            ..CaseResult::blank(case, rules)
        })
    }

    /// Merges into the file as it is now, since another judge may have written it meanwhile.
    /// It forgets every solution but those of `problems`.
    pub fn update(
        self,
        judged: &[Judged<'_>],
        problems: &[Problem],
        root: &Path,
    ) -> io::Result<()> {
        drop(self.solutions);
        std::fs::create_dir_all(self.file.parent().unwrap_or(root))?;
        let _lock = files::lock(&self.file.with_extension("lock"), &Cancel::default())?;
        let mut history = Self::load(self.file);
        judged.iter().for_each(|solution| history.merge(solution));
        let known: HashSet<_> = problems
            .iter()
            .flat_map(|it| &it.solutions)
            .map(|it| files::shown(&it.path, root))
            .collect();
        history.solutions.retain(|path, _| known.contains(path));
        record::save(&history.file, &history.solutions)
    }

    fn merge(
        &mut self,
        Judged {
            problem,
            result,
            keys,
            inputs,
        }: &Judged<'_>,
    ) {
        let worst = Verdict::worst(result.cases.iter().filter_map(|case| case.verdict));
        let Some(verdict) = result.verdict.or(worst) else {
            return;
        };
        let past = self
            .solutions
            .entry(result.path.clone())
            .or_insert_with(|| Past {
                verdict,
                failed: false,
                is_from_parts: true,
                inputs: Inputs::default(),
                cases: HashMap::new(),
            });
        if !inputs.covers(&past.inputs) {
            past.cases
                .values_mut()
                .for_each(|case| case.is_outdated = true);
        }
        past.inputs = inputs.clone();
        for (case, &key) in result.cases.iter().zip(keys) {
            let &CaseResult {
                verdict: Some(verdict),
                wall,
                cpu,
                memory,
                time_limit,
                score,
                ..
            } = case
            else {
                continue;
            };
            let remark = case.message.clone().filter(|_| verdict.is_accepted());
            let judged = PastCase {
                verdict,
                wall,
                cpu,
                memory_bytes: memory.0,
                key,
                time_limit,
                is_outdated: false,
                remark,
                score,
            };
            past.cases.insert(case.name.clone(), judged);
        }
        let is_whole = result.verdict.is_some() && result.cases.len() == problem.cases.len();
        if past.cases.len() > result.cases.len() {
            let names: HashSet<_> = problem.cases.iter().map(|case| &case.name).collect();
            past.cases.retain(|name, _| names.contains(name));
        }
        if is_whole || result.is_red() {
            (past.verdict, past.failed, past.is_from_parts) = (verdict, result.is_red(), false);
        } else if past.failed
            && result.verdict.is_some()
            && problem.grading.is_none()
            && past.cases.len() == problem.cases.len()
        {
            let verdict_of = |case: &Case| Some(past.cases.get(&case.name)?.verdict);
            // A part has passed. The solution stays failed for as long as any other case is failed, or untried.
            past.verdict =
                Verdict::worst(problem.cases.iter().filter_map(verdict_of)).unwrap_or(verdict);
            (past.failed, past.is_from_parts) = (!result.expected.contains(&past.verdict), true);
        }
    }
}

fn timings_file(state: &Path, problem: &Problem) -> PathBuf {
    state
        .join(TIMINGS)
        .join(Digest::of(&problem.id).to_string())
}

/// Removes the timings of every other problem.
pub fn prune_timings(state: &Path, problems: &[Problem]) {
    let has_a_basis = |problem: &Problem| {
        problem
            .solutions
            .iter()
            .any(|solution| solution.time_basis.is_some())
    };
    let timed = problems
        .iter()
        .filter(|it| it.time_multiplier.is_some() || it.is_from_jutge || has_a_basis(it));
    let kept: HashSet<_> = timed.map(|problem| timings_file(state, problem)).collect();
    files::entries(state.join(TIMINGS))
        .filter(|file| !kept.contains(file))
        .for_each(|file| files::discard(&file));
}

/// Covers what is particular to one case. The rest is in its solution's inputs.
pub fn case_key(
    &Task {
        problem, solution, ..
    }: &Task<'_>,
    case: &Case,
    options: &Options,
) -> Digest {
    let mut hasher = Hasher::default();
    let program = solution.program.as_ref().ok();
    let compiler = program.map(|program| program.language.compiler_name());
    let included = program
        .iter()
        .flat_map(|it| &it.included)
        .flat_map(Included::layers)
        .map(|it| files::name_of(it));
    let time_basis = solution
        .time_basis
        .as_ref()
        .map(|basis| (basis.factor, basis.constant));
    let scoring = problem
        .grading
        .as_ref()
        .map(|grading| (grading.digest, solution.is_partial));
    hasher.value(&(
        Vec::from_iter(included),
        time_basis,
        scoring,
        options.sandbox,
    ));
    let rules = Prepared::new(problem, options).rules_for(solution, case);
    hasher.value(&(rules, compiler, case.listed().map(|answer| &answer.text)));
    for file in case.files() {
        hasher.part(files::extension_of(file)).file(file);
    }
    hasher.finish()
}
