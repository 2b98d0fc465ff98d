//! Narrows a workspace to what a command line names.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::pattern::{Pattern, Patterns};
use super::targets::{Named, Naming};
use super::{Layout, Workspace, root};
use crate::model::{Case, Obstacle, Problem, Program, Solution, Verdict};
use crate::support::files;
use crate::support::words::{self, some_of};

/// Empty lists select everything.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    /// What relative targets start from.
    pub folder: &'a Path,
    pub targets: &'a [String],
    pub cases: &'a [Pattern],
    /// A file to judge in place of the problem's own solutions.
    pub solution: Option<&'a str>,
    pub compilers: &'a [String],
}

/// One solution, and the cases to judge it on.
pub struct Task<'a> {
    pub problem: &'a Problem,
    pub solution: &'a Solution,
    pub cases: Vec<&'a Case>,
}

pub struct Selection<'a> {
    /// In the order of the problems.
    pub tasks: Vec<Task<'a>>,
    /// What a searched root holds besides.
    pub notes: Vec<String>,
}

/// What a command that works on one problem is about.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub problem: &'a Problem,
    /// If the target names one.
    pub solution: Option<&'a Solution>,
}

impl Workspace {
    /// Loads the root in which the request finds something to judge.
    pub fn open(request: Request<'_>) -> Result<Self> {
        if let Some(name) = request.solution {
            return Self::open_with_guest(request, name);
        }
        let mut first_error = None;
        for root in root::candidates(request.folder, request.targets) {
            let workspace = match Self::load_near(&root) {
                Ok(workspace) => workspace,
                Err(error) => return Err(first_error.unwrap_or(error)),
            };
            workspace.check_settings()?;
            let governs = workspace.governs(request);
            // A compiler may make a solution of a source that is none without it.
            let chosen = workspace.with_compilers(request.compilers);
            match chosen.and_then(|chosen| chosen.select(request).map(drop).map(|()| chosen)) {
                Ok(chosen) => return Ok(chosen),
                // A narrower root would lose the settings that govern these files.
                Err(error) if governs => return Err(error),
                Err(error) => first_error = first_error.or(Some(error)),
            }
        }
        Err(first_error.expect("there is always a candidate"))
    }

    /// Loads the root that `run` would, for one target. Failing that, the first in which it names a problem.
    pub fn open_for(folder: &Path, target: &str) -> Result<Self> {
        let mut fallback = None;
        for root in root::candidates(folder, &[target.to_owned()]) {
            let Ok(workspace) = Self::load_near(&root) else {
                break;
            };
            match workspace
                .subject(folder, target)
                .map(|subject| subject.problem.all_cases().next().is_some())
            {
                Ok(has_cases)
                    if has_cases
                        || workspace.is_strict
                        || workspace.layout == Layout::Collection =>
                {
                    return Ok(workspace);
                }
                Ok(_) => fallback = fallback.or(Some(workspace)),
                Err(_) => {}
            }
        }
        fallback.map_or_else(|| Self::around(folder), Ok)
    }

    /// Takes any target of `run` that stays within one problem.
    pub fn subject(&self, folder: &Path, text: &str) -> Result<Subject<'_>> {
        if let Some(problem) = self.problem(text.trim_end_matches('/')) {
            return Ok(Subject {
                problem,
                solution: None,
            });
        }
        let mut named = self.named(folder, &[text.to_owned()]).unwrap_or_default();
        if named.len() > 1 && !self.is_strict {
            named.retain(|named| named.problem.gives_verdicts());
        }
        match &named[..] {
            [] => bail!(
                "there is no problem `{text}`{}",
                words::nearest(text, self.ids())
            ),
            [Named { problem, solutions }] => {
                let solution = if let [(only, _)] = solutions[..] {
                    Some(only)
                } else {
                    None
                };
                Ok(Subject { problem, solution })
            }
            all => bail!(
                "`{text}` names several problems: {}",
                some_of(all.iter().map(|named| &named.problem.id))
            ),
        }
    }

    fn governs(&self, request: Request<'_>) -> bool {
        let is_own = |path: PathBuf| {
            path.starts_with(&self.settings.problems_dir)
                || path.starts_with(&self.settings.cases_dir)
        };
        match self.is_strict {
            true => request
                .targets
                .iter()
                .any(|target| is_own(files::normalized(&request.folder.join(target)))),
            false => self.layout == Layout::Collection || root::marked_above(&self.root).is_some(),
        }
    }

    pub fn select(&self, request: Request<'_>) -> Result<Selection<'_>> {
        if let Some(guest) = &self.guest {
            let problem = self.host(request)?;
            let guests = problem
                .solutions
                .iter()
                .filter(|solution| solution.path == *guest);
            return self.narrow(
                guests
                    .map(|solution| Task::named(problem, solution))
                    .collect(),
                Vec::new(),
                request,
            );
        }
        let mut named = self.named(request.folder, request.targets)?;
        let mut notes = Vec::new();
        if !self.is_strict {
            notes = self.leftovers(&named);
            named.retain(|Named { problem, .. }| problem.gives_verdicts());
        }
        let mut tasks = Vec::new();
        for Named { problem, solutions } in named {
            let is_named_by_id = request.targets.contains(&problem.id);
            tasks.extend(
                solutions
                    .into_iter()
                    .filter(is_wanted)
                    .map(|(solution, naming)| {
                        let task = if is_named_by_id || naming == Naming::ByFile {
                            Task::named
                        } else {
                            Task::whole
                        };
                        task(problem, solution)
                    }),
            );
        }
        self.narrow(tasks, notes, request)
    }

    fn narrow<'a>(
        &self,
        mut tasks: Vec<Task<'a>>,
        mut notes: Vec<String>,
        request: Request<'_>,
    ) -> Result<Selection<'a>> {
        keep_cases(&mut tasks, request.cases)?;
        // Only a guest can meet a problem that has neither cases nor a reason for that.
        let is_idle = |task: &Task<'_>| {
            self.guest.is_some() && task.cases.is_empty() && task.problem.gap.is_none()
        };
        if tasks
            .iter()
            .all(|task| task.reason_to_skip().is_some() || is_idle(task))
        {
            bail!("{}", self.nothing_to_judge(&tasks, notes));
        }
        notes.extend(self.idle_compilers(tasks.iter().flat_map(|task| &task.solution.program)));
        Ok(Selection { tasks, notes })
    }

    /// A remark on each compiler of the command line that none of these programs has got.
    pub fn idle_compilers<'a>(
        &self,
        programs: impl Iterator<Item = &'a Program> + Clone,
    ) -> Vec<String> {
        let chosen = self
            .settings
            .chosen_compilers
            .iter()
            .filter_map(|name| self.settings.compilers.named(name).ok());
        let idle = chosen.filter(|it| {
            programs
                .clone()
                .all(|own| own.language.compiler_name() != it.compiler_name())
        });
        idle.map(|it| {
            format!(
                "`--compiler {}` is for {}, and built nothing here",
                it.compiler_name(),
                it.name
            )
        })
        .collect()
    }
}

/// Gives a test for the cases that the patterns name. Each pattern must match one of `cases`.
pub fn matching_cases<'a>(
    patterns: &'a [Pattern],
    cases: &[&Case],
) -> Result<impl Fn(&Case) -> bool + use<'a>> {
    let (all, names) = (
        Patterns::new(patterns),
        cases.iter().map(|case| case.name.as_str()),
    );
    let used: HashSet<_> = names.clone().flat_map(|name| all.matching(name)).collect();
    let unused = patterns
        .iter()
        .enumerate()
        .find(|(index, _)| !used.contains(index));
    if let Some(miss) = unused.and_then(|(_, pattern)| pattern.miss(names)) {
        bail!("no case matches {miss}");
    }
    Ok(move |case: &Case| patterns.is_empty() || !all.matching(&case.name).is_empty())
}

pub(super) fn is_wanted((solution, naming): &(&Solution, Naming)) -> bool {
    !solution.on_request || *naming == Naming::ByFile
}

fn keep_cases(tasks: &mut Vec<Task<'_>>, patterns: &[Pattern]) -> Result<()> {
    if !tasks.is_empty() && !patterns.is_empty() {
        let is_named = matching_cases(
            patterns,
            &tasks
                .iter()
                .flat_map(|task| task.cases.clone())
                .collect::<Vec<_>>(),
        )?;
        tasks.retain_mut(|task| {
            task.cases.retain(|case| is_named(case));
            // What is JE with all its cases must not turn green with some.
            !task.cases.is_empty()
                || task.problem.gap.is_some()
                || task.problem.broken().next().is_some()
        });
    }
    Ok(())
}

impl<'a> Task<'a> {
    pub fn whole(problem: &'a Problem, solution: &'a Solution) -> Self {
        Self {
            problem,
            solution,
            cases: problem.cases.iter().collect(),
        }
    }

    /// For a solution that the user has asked for by name. With no answer to judge it by, it is still run.
    fn named(problem: &'a Problem, solution: &'a Solution) -> Self {
        let trial = problem
            .trial
            .iter()
            .filter(|_| problem.gap.is_some() && solution.program.is_ok() && !problem.skip);
        Self {
            problem,
            solution,
            cases: problem.cases.iter().chain(trial).collect(),
        }
    }

    pub fn is_trial(&self) -> bool {
        self.cases.first().is_some_and(|case| case.is_trial())
    }

    pub fn is_whole(&self) -> bool {
        self.cases.len() >= self.problem.cases.len()
    }

    pub fn reason_to_skip(&self) -> Option<&'a str> {
        match &self.solution.program {
            _ if self.problem.skip => Some("`skip = true`"),
            Err(Obstacle::Skipped(why)) => Some(why),
            Err(Obstacle::Broken(_)) => None,
            Ok(_) => self
                .problem
                .gap
                .as_deref()
                .filter(|_| self.problem.policy.may_lack_cases() && !self.is_trial()),
        }
    }

    /// Whether one failed case fails it. That is not so if it is meant to fail, or if the cases are added up.
    pub fn needs_every_case(&self) -> bool {
        self.solution.expected == [Verdict::Accepted] && self.problem.grading.is_none()
    }

    /// A solution that is meant to fail may well pass some of the cases, so on a part of them AC is allowed too.
    pub fn expected(&self) -> Vec<Verdict> {
        let mut expected = self.solution.expected.clone();
        expected.extend(
            (!self.is_whole() && !expected.contains(&Verdict::Accepted))
                .then_some(Verdict::Accepted),
        );
        // And one that is meant to get a part of the points may fail any of them.
        expected.extend(
            Verdict::OF_FAILED_CASES
                .into_iter()
                .filter(|_| !self.is_whole() && self.solution.is_partial),
        );
        expected
    }
}
