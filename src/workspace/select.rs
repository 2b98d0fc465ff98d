//! Narrows a workspace to what a command line names.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::pattern::{Pattern, Patterns};
use super::targets::{Named, Naming};
use super::{Workspace, root};
use crate::model::{Case, Obstacle, Problem, Solution, Verdict};
use crate::support::files;
use crate::support::words::{self, counted, some_of};

/// Empty lists select everything.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    /// What relative targets start from.
    pub folder: &'a Path,
    pub targets: &'a [String],
    pub cases: &'a [Pattern],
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
        let mut first_error = None;
        for root in root::candidates(request.folder, request.targets) {
            let workspace = match Self::load(&root) {
                Ok(workspace) => workspace,
                Err(error) => return Err(first_error.unwrap_or(error)),
            };
            workspace.check_settings()?;
            match workspace.select(request).map(drop) {
                Ok(()) => return Ok(workspace),
                // A narrower root would lose the settings that govern these files.
                Err(error) if workspace.governs(request) => return Err(error),
                Err(error) => first_error = first_error.or(Some(error)),
            }
        }
        Err(first_error.expect("there is always a candidate"))
    }

    /// Loads the root that `run` would, for one target. Failing that, the first in which it names a problem.
    pub fn open_for(folder: &Path, target: &str) -> Result<Self> {
        let mut fallback = None;
        for root in root::candidates(folder, &[target.to_owned()]) {
            let Ok(workspace) = Self::load(&root) else { break };
            match workspace.subject(folder, target).map(|subject| subject.problem.all_cases().next().is_some()) {
                Ok(has_cases) if has_cases || workspace.is_strict => return Ok(workspace),
                Ok(_) => fallback = fallback.or(Some(workspace)),
                Err(_) => {}
            }
        }
        fallback.map_or_else(|| Self::around(folder), Ok)
    }

    /// Takes any target of `run` that stays within one problem.
    pub fn subject(&self, folder: &Path, text: &str) -> Result<Subject<'_>> {
        if let Some(problem) = self.problem(text.trim_end_matches('/')) {
            return Ok(Subject { problem, solution: None });
        }
        let mut named = self.named(folder, &[text.to_owned()]).unwrap_or_default();
        if named.len() > 1 && !self.is_strict {
            named.retain(|named| named.problem.gives_verdicts());
        }
        match &named[..] {
            [] => bail!("there is no problem `{text}`{}", words::nearest(text, self.ids())),
            [Named { problem, solutions }] => {
                let solution = if let [(only, _)] = solutions[..] { Some(only) } else { None };
                Ok(Subject { problem, solution })
            }
            all => bail!("`{text}` names several problems: {}", some_of(all.iter().map(|named| &named.problem.id))),
        }
    }

    fn governs(&self, request: Request<'_>) -> bool {
        let is_own =
            |path: PathBuf| path.starts_with(&self.settings.problems_dir) || path.starts_with(&self.settings.cases_dir);
        match self.is_strict {
            true => request.targets.iter().any(|target| is_own(files::normalized(&request.folder.join(target)))),
            false => root::marked_above(&self.root).is_some(),
        }
    }

    pub fn select(&self, request: Request<'_>) -> Result<Selection<'_>> {
        let mut named = self.named(request.folder, request.targets)?;
        let mut notes = Vec::new();
        if !self.is_strict {
            notes = self.leftovers(&named);
            named.retain(|Named { problem, .. }| problem.gives_verdicts());
        }
        let mut tasks = Vec::new();
        for Named { problem, solutions } in named {
            tasks.extend(solutions.into_iter().filter(is_wanted).map(|(solution, _)| Task::whole(problem, solution)));
        }
        keep_cases(&mut tasks, request.cases)?;
        if tasks.iter().all(|task| task.problem.skip || matches!(task.solution.program, Err(Obstacle::Skipped(_)))) {
            bail!("{}", self.nothing_to_judge(&tasks, notes));
        }
        Ok(Selection { tasks, notes })
    }

    pub fn all_leftovers(&self) -> Vec<String> {
        self.leftovers(&self.everything())
    }

    /// One line for each kind of thing that a searched root counts and does not judge.
    fn leftovers(&self, named: &[Named<'_>]) -> Vec<String> {
        let (mut caseless, mut untied, mut unsolved, mut halves) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        let path_of = |(solution, _): &(&Solution, Naming)| self.shown(&solution.path);
        for Named { problem, solutions } in named {
            if !problem.cases.is_empty() {
                untied.extend(solutions.iter().filter(|named| !is_wanted(named)).map(path_of));
                unsolved.extend(solutions.is_empty().then(|| problem.id.clone()));
            } else if !problem.gives_verdicts() {
                caseless.extend(solutions.iter().map(path_of));
            }
            halves.extend(problem.unpaired.iter().flat_map(Case::files).map(|file| self.shown(file)));
        }
        let mut solved = named.iter().filter(|named| !named.solutions.is_empty()).map(|named| named.problem);
        let awaiting = solved.find(|problem| problem.unpaired.iter().any(|case| case.expected.is_none()));
        let id = awaiting.map(|problem| words::shell_word(&problem.id));
        let accept = id.map(|id| format!("; `judge accept {id}` makes the missing expected files"));
        let line = |names: Vec<String>, noun: &str, what: &str, advice: &str| {
            (!names.is_empty()).then(|| format!("{} {what} ({}){advice}", counted(names.len(), noun), some_of(&names)))
        };
        let lines = [
            line(caseless, "source", "with no cases", ""),
            line(untied, "source", "that nothing marks as a solution of the cases nearby", "; name one to judge it"),
            line(unsolved, "problem", "with no solution", ""),
            line(halves, "case file", "without the other half", &accept.unwrap_or_default()),
        ];
        lines.into_iter().flatten().collect()
    }

    fn nothing_to_judge(&self, skipped: &[Task<'_>], notes: Vec<String>) -> String {
        let reasons = skipped.iter().map(|Task { problem, solution, .. }| match &solution.program {
            Err(Obstacle::Skipped(why)) => format!("{} is skipped: {why}", self.shown(&solution.path)),
            _ => format!("{} is skipped by `skip = true`", problem.id),
        });
        let advice = match self.is_strict {
            true => "It has a cases folder, so only problems/ is judged; `judge new ID` adds a problem there.",
            false => "Unzip the problem's download anywhere below this folder, or start a workspace with `judge init`.",
        };
        let lines: Vec<_> =
            reasons.take(5).chain(notes).chain(self.warnings.iter().cloned()).chain([advice.to_owned()]).collect();
        format!("nothing to judge in {}\n  {}", self.root.display(), lines.join("\n  "))
    }
}

/// Gives a test for the cases that the patterns name. Each pattern must match one of `cases`.
pub fn matching_cases<'a>(patterns: &'a [Pattern], cases: &[&Case]) -> Result<impl Fn(&Case) -> bool + use<'a>> {
    let (all, names) = (Patterns::new(patterns), cases.iter().map(|case| case.name.as_str()));
    let used: HashSet<_> = names.clone().flat_map(|name| all.matching(name)).collect();
    let unused = patterns.iter().enumerate().find(|(index, _)| !used.contains(index));
    if let Some(miss) = unused.and_then(|(_, pattern)| pattern.miss(names)) {
        bail!("no case matches {miss}");
    }
    Ok(move |case: &Case| patterns.is_empty() || !all.matching(&case.name).is_empty())
}

fn is_wanted((solution, naming): &(&Solution, Naming)) -> bool {
    !solution.on_request || *naming == Naming::ByFile
}

fn keep_cases(tasks: &mut Vec<Task<'_>>, patterns: &[Pattern]) -> Result<()> {
    if !tasks.is_empty() && !patterns.is_empty() {
        let is_named = matching_cases(patterns, &tasks.iter().flat_map(|task| task.cases.clone()).collect::<Vec<_>>())?;
        tasks.retain_mut(|task| {
            task.cases.retain(|case| is_named(case));
            // What is JE with all its cases must not turn green with some.
            !task.cases.is_empty() || task.problem.gap.is_some() || task.problem.broken().next().is_some()
        });
    }
    Ok(())
}

impl<'a> Task<'a> {
    pub fn whole(problem: &'a Problem, solution: &'a Solution) -> Self {
        Self { problem, solution, cases: problem.cases.iter().collect() }
    }

    pub fn is_whole(&self) -> bool {
        self.cases.len() == self.problem.cases.len()
    }

    /// A solution that is meant to fail may well pass some of the cases, so on a part of them AC is allowed too.
    pub fn expected(&self) -> Vec<Verdict> {
        let mut expected = self.solution.expected.clone();
        expected.extend((!self.is_whole() && !expected.contains(&Verdict::Accepted)).then_some(Verdict::Accepted));
        expected
    }
}
