//! What earlier runs found: for `list`, `--failed`, `--cached`, and starting slow cases first.

use std::collections::{HashMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use crate::build::Runnable;
use crate::model::{Case, CaseResult, Problem, Size, SolutionResult, Verdict};
use crate::support::cancel::Cancel;
use crate::support::digest::{self, Digest, Hasher};
use crate::support::files;
use crate::workspace::Workspace;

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
    pub is_pieced: bool,
    pub cases: HashMap<String, PastCase>,
}

#[derive(Serialize, Deserialize)]
pub struct PastCase {
    pub verdict: Verdict,
    pub wall: Duration,
    cpu: Duration,
    memory_bytes: u64,
    /// Of everything that the verdict depended on.
    key: Option<Digest>,
    /// The limit that a pass came close to.
    remark: Option<String>,
}

/// A result, with a key for each of its cases.
pub struct Judged<'a> {
    pub problem: &'a str,
    pub result: SolutionResult,
    pub keys: Vec<Option<Digest>>,
}

impl History {
    pub fn of_verdicts(state: &Path) -> Self {
        Self::load(state.join("history"))
    }

    /// Of the runs that derive a time limit, which have other limits and must not pass for verdicts.
    pub fn of_timings(state: &Path) -> Self {
        Self::load(state.join("timings"))
    }

    /// A missing or damaged file is an empty history.
    fn load(file: PathBuf) -> Self {
        Self { solutions: digest::load(&file).unwrap_or_default(), file }
    }

    pub fn of(&self, solution: &str) -> Option<&Past> {
        self.solutions.get(solution)
    }

    /// The earlier result, if it was AC and nothing has changed since.
    pub fn pass(&self, solution: &str, case: &Case, key: Digest) -> Option<CaseResult> {
        let past = self
            .of(solution)?
            .cases
            .get(&case.name)
            .filter(|past| past.verdict.is_accepted() && past.key == Some(key) && case.fault.is_none())?;
        Some(CaseResult {
            verdict: Some(past.verdict),
            cpu: past.cpu,
            wall: past.wall,
            memory: Size(past.memory_bytes),
            cached: true,
            message: past.remark.clone(),
            ..CaseResult::blank(case)
        })
    }

    /// Merges into the file as it is now, since another judge may have written it meanwhile.
    pub fn update(self, workspace: &Workspace, judged: &[Judged<'_>]) -> io::Result<()> {
        drop(self.solutions);
        let _lock = files::lock(&self.file.with_extension("lock"), &Cancel::default())?;
        let mut history = Self::load(self.file);
        for solution in judged {
            if let Ok(problem) = workspace.problem(solution.problem) {
                history.merge(problem, solution);
            }
        }
        digest::store(&history.file, &history.solutions)
    }

    fn merge(&mut self, problem: &Problem, Judged { result, keys, .. }: &Judged<'_>) {
        let Some(verdict) =
            result.verdict.or_else(|| Verdict::worst(result.cases.iter().filter_map(|case| case.verdict)))
        else {
            return;
        };
        let past = self.solutions.entry(result.path.clone()).or_insert_with(|| Past {
            verdict,
            failed: false,
            is_pieced: true,
            cases: HashMap::new(),
        });
        for (case, &key) in result.cases.iter().zip(keys) {
            if let Some(verdict) = case.verdict {
                let remark = case.message.clone().filter(|_| verdict.is_accepted());
                past.cases.insert(
                    case.name.clone(),
                    PastCase { verdict, wall: case.wall, cpu: case.cpu, memory_bytes: case.memory.0, key, remark },
                );
            }
        }
        let is_whole = result.verdict.is_some() && result.cases.len() == problem.cases.len();
        if past.cases.len() > result.cases.len() {
            let names: HashSet<_> = problem.cases.iter().map(|case| &case.name).collect();
            past.cases.retain(|name, _| names.contains(name));
        }
        if is_whole || result.is_red() {
            (past.verdict, past.failed, past.is_pieced) = (verdict, result.is_red(), false);
        } else if past.failed && result.verdict.is_some() && past.cases.len() == problem.cases.len() {
            // A part has passed. The solution stays failed for as long as any other case is failed, or untried.
            past.verdict =
                Verdict::worst(problem.cases.iter().filter_map(|case| Some(past.cases.get(&case.name)?.verdict)))
                    .unwrap_or(verdict);
            (past.failed, past.is_pieced) = (!result.expected.contains(&past.verdict), true);
        }
    }
}

/// The judge's own version is not here: a history from another version does not load.
pub fn solution_key(problem: &Problem, program: &Runnable, arbiter: Option<&Runnable>) -> Digest {
    Hasher::default()
        .digest(program.key)
        .digest(arbiter.map(|arbiter| arbiter.key).unwrap_or_default())
        .part([u8::from(problem.helpers.interactor.is_some())])
        .digest(data_digest(problem))
        .finish()
}

pub fn data_digest(problem: &Problem) -> Digest {
    let mut hasher = Hasher::default();
    if let Some(folder) = &problem.data_files {
        for file in files::files_below(folder, |_| false) {
            match file {
                Ok(file) => hasher.part(files::shown(&file, folder)).file(&file),
                Err(error) => hasher.part(error.to_string()),
            };
        }
    }
    hasher.finish()
}

pub fn case_key(solution: Digest, case: &Case) -> Digest {
    let mut hasher = Hasher::default();
    hasher.digest(solution).part(format!("{:?}", case.rules));
    for file in case.files() {
        hasher.part(files::extension_of(file)).file(file);
    }
    hasher.finish()
}

pub fn is_unchanged<'a>(mut paths: impl Iterator<Item = &'a PathBuf>, since: SystemTime) -> bool {
    !paths.any(|path| files::changed_since(path, since))
}
