//! Narrows a workspace to what a command line names.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::{Pattern, Workspace, root};
use crate::model::{Case, Obstacle, Problem, Solution};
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

pub struct Selection {
    /// Each with only its selected solutions and cases.
    pub problems: Vec<Problem>,
    /// What a searched root holds besides.
    pub notes: Vec<String>,
}

/// How directly a target names a solution.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Naming {
    Broadly,
    ByFile,
}

impl Workspace {
    /// Loads the root in which the request finds something to judge.
    pub fn open(request: Request<'_>) -> Result<(Self, Selection)> {
        let mut first_error = None;
        for root in root::candidates(request.folder, request.targets) {
            let workspace = match Self::load(&root) {
                Ok(workspace) => workspace,
                Err(error) => return Err(first_error.unwrap_or(error)),
            };
            workspace.check_settings()?;
            match workspace.select(request) {
                Ok(selection) => return Ok((workspace, selection)),
                // A narrower root would lose the settings that govern these files.
                Err(error) if workspace.governs(request) => return Err(error),
                Err(error) => first_error = first_error.or(Some(error)),
            }
        }
        Err(first_error.expect("there is always a candidate"))
    }

    fn governs(&self, request: Request<'_>) -> bool {
        let is_own =
            |path: PathBuf| path.starts_with(&self.settings.problems_dir) || path.starts_with(&self.settings.cases_dir);
        match self.is_strict {
            true => request.targets.iter().any(|target| is_own(files::normalized(&request.folder.join(target)))),
            false => root::marked_above(&self.root).is_some(),
        }
    }

    pub fn select(&self, request: Request<'_>) -> Result<Selection> {
        let mut problems = self.named(request)?;
        let mut notes = Vec::new();
        if !self.is_strict {
            notes = self.leftovers(&problems);
            problems.retain(|problem| !problem.cases.is_empty() || problem.is_broken());
        }
        for problem in &mut problems {
            problem.solutions.retain(|solution| !solution.on_request);
        }
        problems.retain(|problem| !problem.solutions.is_empty());
        keep_cases(&mut problems, request.cases)?;

        let is_skipped = |solution: &Solution| matches!(solution.program, Err(Obstacle::Skipped(_)));
        if problems.iter().all(|problem| problem.skip || problem.solutions.iter().all(is_skipped)) {
            bail!("{}", self.nothing_to_judge(&problems, notes));
        }
        Ok(Selection { problems, notes })
    }

    fn named(&self, request: Request<'_>) -> Result<Vec<Problem>> {
        if request.targets.is_empty() {
            return Ok(self.problems.clone());
        }
        let mut namings: Vec<Vec<Option<Naming>>> =
            self.problems.iter().map(|problem| vec![None; problem.solutions.len()]).collect();
        let mut is_named = vec![false; self.problems.len()];
        for target in request.targets {
            let matcher = Target::new(self, request.folder, target);
            let mut matched = false;
            for (index, problem) in self.problems.iter().enumerate() {
                let as_a_whole = matcher.names_problem(problem);
                for (naming, solution) in namings[index].iter_mut().zip(&problem.solutions) {
                    let found = matcher.names_solution(problem, solution).or(as_a_whole.then_some(Naming::Broadly));
                    *naming = found.max(*naming);
                    matched |= found.is_some();
                }
                is_named[index] |= as_a_whole;
                matched |= as_a_whole;
            }
            if !matched && matcher.path.exists() {
                bail!("`{target}` is no solution of any problem, and holds none");
            } else if !matched {
                bail!("`{target}` matches no problem, folder or file{}", words::nearest(target, self.ids()));
            }
        }
        let named = self
            .problems
            .iter()
            .zip(namings)
            .zip(is_named)
            .filter(|((_, namings), whole)| *whole || namings.iter().any(Option::is_some));
        let narrowed = named.map(|((problem, namings), _)| {
            let chosen = problem.solutions.iter().zip(namings).filter_map(|(solution, naming)| {
                naming.map(|naming| Solution {
                    on_request: solution.on_request && naming != Naming::ByFile,
                    ..solution.clone()
                })
            });
            Problem { solutions: chosen.collect(), ..problem.clone() }
        });
        Ok(narrowed.collect())
    }

    /// One line for each kind of thing that a searched root counts and does not judge.
    pub fn leftovers(&self, problems: &[Problem]) -> Vec<String> {
        let sources = |wanted: &dyn Fn(&Problem, &Solution) -> bool| -> Vec<String> {
            let all = problems
                .iter()
                .flat_map(|problem| problem.solutions.iter().filter(move |solution| wanted(problem, solution)));
            all.map(|solution| self.shown(&solution.path)).collect()
        };
        let caseless = sources(&|problem, _| problem.cases.is_empty() && !problem.is_broken());
        let untied = sources(&|problem, solution| !problem.cases.is_empty() && solution.on_request);
        let unsolved: Vec<_> = problems
            .iter()
            .filter(|problem| problem.solutions.is_empty() && !problem.cases.is_empty())
            .map(|problem| problem.id.clone())
            .collect();
        let halves: Vec<_> = problems
            .iter()
            .flat_map(|problem| &problem.unpaired)
            .flat_map(|case| case.files())
            .map(|file| self.shown(file))
            .collect();
        let awaiting = problems.iter().find(|problem| {
            !problem.solutions.is_empty() && problem.unpaired.iter().any(|case| case.expected.is_none())
        });
        let accept = awaiting.map(|problem| {
            format!("; `judge accept {}` makes the missing expected files", words::shell_word(&problem.id))
        });
        [
            (caseless, "source", "with no cases", ""),
            (untied, "source", "that nothing marks as a solution of the cases nearby", "; name one to judge it"),
            (unsolved, "problem", "with no solution", ""),
            (halves, "case file", "without the other half", accept.as_deref().unwrap_or_default()),
        ]
        .into_iter()
        .filter(|(names, ..)| !names.is_empty())
        .map(|(names, noun, what, advice)| {
            format!("{} {what} ({}){advice}", counted(names.len(), noun), some_of(&names))
        })
        .collect()
    }

    fn nothing_to_judge(&self, skipped: &[Problem], notes: Vec<String>) -> String {
        let reasons = skipped
            .iter()
            .flat_map(|problem| problem.solutions.iter().map(move |solution| (problem, solution)))
            .map(|(problem, solution)| match &solution.program {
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

/// Every pattern must match one of the cases.
pub fn check_case_patterns(patterns: &[Pattern], cases: &[&Case]) -> Result<()> {
    let names = || cases.iter().map(|case| case.name.as_str());
    if let Some(pattern) = patterns.iter().find(|pattern| !names().any(|name| pattern.matches(name))) {
        bail!("no case matches `{}`{}", pattern.as_str(), words::nearest(pattern.as_str(), names()));
    }
    Ok(())
}

fn keep_cases(problems: &mut Vec<Problem>, patterns: &[Pattern]) -> Result<()> {
    if !problems.is_empty() {
        check_case_patterns(patterns, &problems.iter().flat_map(|problem| &problem.cases).collect::<Vec<_>>())?;
    }
    if !patterns.is_empty() {
        problems.retain_mut(|problem| {
            problem.keep_cases(|case| patterns.iter().any(|pattern| pattern.matches(&case.name)));
            // What is JE with all its cases must not turn green with some.
            !problem.cases.is_empty() || problem.gap.is_some() || problem.is_broken()
        });
    }
    Ok(())
}

/// A problem's id, a glob, a folder or a source file.
struct Target<'a> {
    workspace: &'a Workspace,
    pattern: Pattern,
    path: PathBuf,
    /// An id wins over a folder that happens to share its name.
    is_id: bool,
}

impl<'a> Target<'a> {
    fn new(workspace: &'a Workspace, folder: &Path, text: &str) -> Self {
        let is_id = workspace.ids().any(|id| id == text);
        Self {
            workspace,
            pattern: Pattern::new(text.trim_end_matches('/')),
            path: files::normalized(&folder.join(text)),
            is_id,
        }
    }

    fn names_problem(&self, problem: &Problem) -> bool {
        let holds = |folder: &Path| !self.is_id && folder.starts_with(&self.path);
        let is_own_folder = self.workspace.is_strict || !problem.cases.is_empty();
        self.pattern.matches(&problem.id)
            || (is_own_folder && (holds(&problem.folder) || holds(&problem.case_home.folder)))
    }

    fn names_solution(&self, problem: &Problem, solution: &Solution) -> Option<Naming> {
        let is_part =
            solution.program.as_ref().is_ok_and(|program| program.sources().any(|source| *source == self.path));
        // `vase/golf.rs`, as reports name it, works from any folder.
        let names = [self.workspace.shown(&solution.path), format!("{}/{}", problem.id, solution.name)];
        if self.is_id {
            None
        } else if solution.path == self.path || is_part || names.iter().any(|name| self.pattern.matches(name)) {
            Some(Naming::ByFile)
        } else {
            solution.path.starts_with(&self.path).then_some(Naming::Broadly)
        }
    }
}
