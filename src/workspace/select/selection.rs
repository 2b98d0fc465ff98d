//! Turns a request into tasks.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Result, bail};

use super::request::Request;
use super::subject::problem_of_given_solution;
use super::task::Task;
use super::{notes, targets};
use crate::model::{Case, Program};
use crate::workspace::loaded::Workspace;
use crate::workspace::settings::{Pattern, Patterns};

pub struct Selection<'a> {
    /// In the order of the problems.
    pub tasks: Vec<Task<'a>>,
    /// What a searched root holds besides.
    pub notes: Vec<String>,
}

impl Workspace {
    pub fn select(&self, request: Request<'_>) -> Result<Selection<'_>> {
        let mut selection = match &self.given_solution {
            Some(path) => Selection::of_given_solution(self, path, request)?,
            None => Selection::of_targets(self, request)?,
        };
        selection.keep_cases(request.cases)?;
        if selection.tasks.iter().all(|task| is_idle(task, self)) {
            bail!(notes::nothing_to_judge(
                self,
                &selection.tasks,
                selection.notes
            ));
        }
        if request.targets.is_empty() {
            selection.notes.extend(self.how_to_join_the_rest());
        }
        let tasks = selection.tasks.iter();
        let programs = tasks.flat_map(|task| &task.solution.program);
        selection.notes.extend(self.idle_compilers(programs));
        Ok(selection)
    }

    /// A note on each compiler of the command line that none of these programs has got.
    pub fn idle_compilers<'a>(&self, programs: impl Iterator<Item = &'a Program>) -> Vec<String> {
        let used: HashSet<_> = programs.map(|own| own.language.compiler_name()).collect();
        let mut notes = Vec::new();
        for name in &self.settings.chosen_compilers {
            if let Ok(compiler) = self.settings.compilers.named(name)
                && !used.contains(compiler.compiler_name())
            {
                notes.push(format!(
                    "`--compiler {}` is for {}, and built nothing here",
                    compiler.compiler_name(),
                    compiler.name
                ));
            }
        }
        notes
    }
}

/// Gives a test for the cases that the patterns name. Each pattern must match one of `cases`.
pub fn matching_cases<'a>(
    patterns: &'a [Pattern],
    cases: &[&Case],
) -> Result<impl Fn(&Case) -> bool + use<'a>> {
    let all = Patterns::new(patterns);
    let names = cases.iter().map(|case| case.name.as_str());
    let used: HashSet<_> = names.clone().flat_map(|name| all.matching(name)).collect();
    for (index, pattern) in patterns.iter().enumerate() {
        if !used.contains(&index)
            && let Some(miss) = pattern.miss(names.clone())
        {
            bail!("no case matches {miss}");
        }
    }
    Ok(move |case: &Case| patterns.is_empty() || !all.matching(&case.name).is_empty())
}

impl<'a> Selection<'a> {
    fn of_given_solution(
        workspace: &'a Workspace,
        path: &Path,
        request: Request<'_>,
    ) -> Result<Self> {
        let problem = problem_of_given_solution(workspace, request)?;
        let given = problem.solutions.iter().filter(|own| own.path == path);
        Ok(Self {
            tasks: given
                .map(|solution| Task::named(problem, solution))
                .collect(),
            notes: Vec::new(),
        })
    }

    fn of_targets(workspace: &'a Workspace, request: Request<'_>) -> Result<Self> {
        let mut all_named = targets::named(workspace, request.folder, request.targets)?;
        let mut notes = Vec::new();
        if !workspace.has_cases_folder() {
            notes = notes::leftovers(workspace, &all_named);
            all_named.retain(|named| named.problem.gives_verdicts());
        }
        let mut tasks = Vec::new();
        for named in all_named {
            let is_named_by_id = request.targets.contains(&named.problem.id);
            for own in named.solutions.iter().filter(|own| own.is_wanted()) {
                if is_named_by_id || own.is_named_by_file {
                    tasks.push(Task::named(named.problem, own.solution));
                } else {
                    tasks.push(Task::whole(named.problem, own.solution));
                }
            }
        }
        Ok(Self { tasks, notes })
    }

    fn keep_cases(&mut self, patterns: &[Pattern]) -> Result<()> {
        if self.tasks.is_empty() || patterns.is_empty() {
            return Ok(());
        }
        let cases: Vec<_> = self
            .tasks
            .iter()
            .flat_map(|own| own.cases.clone())
            .collect();
        let is_named = matching_cases(patterns, &cases)?;
        for task in &mut self.tasks {
            task.cases.retain(|case| is_named(case));
        }
        // What is JE with all its cases must not turn green with some.
        self.tasks.retain(|task| {
            let is_faulty =
                task.problem.why_no_cases.is_some() || task.problem.broken().next().is_some();
            is_faulty || !task.cases.is_empty()
        });
        Ok(())
    }
}

/// Whether the task would give no verdict.
fn is_idle(task: &Task<'_>, workspace: &Workspace) -> bool {
    // Only the file of `--solution` can meet a problem that has neither cases nor a reason for that.
    let lacks_cases = task.cases.is_empty() && task.problem.why_no_cases.is_none();
    task.reason_to_skip().is_some() || (workspace.given_solution.is_some() && lacks_cases)
}
