//! `judge run --watch`: judges again whatever a save affects.

mod changes;
mod scope;
mod watcher;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Mutex;
use std::time::Duration;

use anyhow::Result;

use self::scope::Scope;
use self::watcher::Watcher;
use super::context::Context;
use super::report_files::Reports;
use super::run;
use crate::engine::{Event, Session};
use crate::model::{Exit, ProblemResult, Run, SolutionResult};
use crate::report::console::{Console, DIM, Line, Verbosity};
use crate::report::terminal::{self, Table};
use crate::support::cancel::Cancel;
use crate::support::{files, words};
use crate::workspace::{Request, Selection, Task, Workspace};

const IDLE_CHECK: Duration = Duration::from_millis(20);

/// What lasts from one round to the next.
struct Rounds<'a> {
    context: &'a Context,
    args: &'a run::Args,
    reports: Reports,
    watcher: Watcher,
    /// By id. A round judges only some problems, and the reports tell of all.
    latest: HashMap<String, ProblemResult>,
}

pub fn watch(context: &Context, args: &run::Args) -> Result<Exit> {
    let interrupt = context.interruption()?;
    let reports = args.reports.prepare(context)?;
    let console = reports.console;
    let request = args.request(&context.folder);
    let workspace = match Workspace::open(request) {
        Ok(workspace) => workspace,
        Err(error) => awaiting_problems(request).ok_or(error)?,
    };
    let watcher = Watcher::start(Scope::new(&workspace, reports.paths(&context.folder)));
    let mut rounds = Rounds {
        context,
        args,
        reports,
        watcher,
        latest: HashMap::new(),
    };
    // The root stands for everything.
    let mut changed = BTreeSet::from([workspace.root.clone()]);

    while !interrupt.is_cancelled() {
        let cancel = interrupt.child();
        let saves = rounds.watcher.start_round(&cancel);
        if !saves.is_empty() {
            let names = saves.iter().map(|path| files::shown(path, &workspace.root));
            let heading = format!("changed: {}", words::some_of(names));
            console.print([Line::default(), Line::new(DIM, heading)]);
        }
        changed.extend(saves.iter().cloned());
        if let Err(error) = rounds.run_one(&changed, &saves, &cancel) {
            Console::error(&error);
        }
        rounds.watcher.end_round();
        if !cancel.is_cancelled() {
            changed.clear();
            console.say(Line::new(DIM, "watching for changes; Ctrl-C stops"));
        }
        while !cancel.is_cancelled() {
            std::thread::sleep(IDLE_CHECK);
        }
    }
    Ok(Exit::Interrupted)
}

/// A workspace with nothing to judge yet is worth watching, since `judge listen` may fill it.
fn awaiting_problems(request: Request<'_>) -> Option<Workspace> {
    if !request.targets.is_empty() || !request.cases.is_empty() || request.solution.is_some() {
        return None;
    }
    let workspace = Workspace::around(request.folder).ok()?;
    let workspace = workspace.with_compilers(request.compilers).ok()?;
    let has_solutions = workspace
        .problems
        .iter()
        .any(|problem| !problem.solutions.is_empty());
    if has_solutions || !workspace.has_cases_folder() {
        return None;
    }
    workspace.check_settings().ok()?;
    Some(workspace)
}

/// Takes out the tasks of the edited problems, if there are others too. They are judged first and
/// by themselves, since a crate builds much sooner for one of its modules than for all.
fn take_edited<'a>(selection: &mut Selection<'a>, edited: &HashSet<&str>) -> Option<Selection<'a>> {
    let is_edited = |task: &Task<'_>| edited.contains(task.problem.id.as_str());
    if selection.tasks.iter().all(is_edited) || !selection.tasks.iter().any(is_edited) {
        return None;
    }
    Some(Selection {
        tasks: selection
            .tasks
            .extract_if(.., |task| is_edited(task))
            .collect(),
        notes: Vec::new(),
    })
}

impl Rounds<'_> {
    /// `changed` are the latest `saves`, and those whose rounds were cut short.
    fn run_one(
        &mut self,
        changed: &BTreeSet<PathBuf>,
        saves: &BTreeSet<PathBuf>,
        cancel: &Cancel,
    ) -> Result<()> {
        let request = self.args.request(&self.context.folder);
        let workspace = match Workspace::open(request) {
            Err(_) if self.latest.is_empty() && awaiting_problems(request).is_some() => {
                return Ok(());
            }
            opened => opened?,
        };
        let mut selection = workspace.select(request)?;
        let mut ids: Vec<_> = selection
            .tasks
            .iter()
            .map(|task| task.problem.id.as_str())
            .collect();
        ids.dedup();

        // A copy, so that no file is read while the watcher waits for the lock.
        let mut scope = self.watcher.scope.lock().unwrap().clone();
        let disk = workspace.disk_without(&scope.reports)?;
        let mut affected = scope.affected(changed, &workspace.problems, &disk);
        drop(disk);
        selection
            .tasks
            .retain(|task| affected.contains(task.problem.id.as_str()));
        if selection.tasks.is_empty() && !self.has_lost_a_problem(&ids) {
            return Ok(());
        }
        for tasks in selection
            .tasks
            .chunk_by(|left, right| left.problem.id == right.problem.id)
        {
            scope.start_judging(tasks[0].problem);
        }
        *self.watcher.scope.lock().unwrap() = scope;

        let mut options = self.args.options(self.context, &workspace, &self.reports);
        // `--failed` narrows only the first round: a later save may break what passed.
        options.only_failed &= changed.contains(&workspace.root);
        let mut console = self.reports.console;
        let edited = Scope::edited(saves, &workspace.problems);
        if let Some(first) = take_edited(&mut selection, &edited) {
            let session = Session::start(&workspace, options.clone(), cancel)?;
            let run = self.judge(session, first, console);
            if run.interrupted {
                return Ok(());
            }
            terminal::conclude(console, &run, Some(&workspace.root));
            self.remember(run.problems);
            affected.retain(|id| !edited.contains(id));
            let others = words::counted(selection.tasks.len(), "other solution");
            console.say(Line::new(DIM, format!("judging {others} again")));
            // Their lines would push the verdict that the user waits for out of sight.
            console.verbosity = Verbosity::Quiet;
        }
        let session = Session::start(&workspace, options, cancel)?;
        let run = self.judge(session, selection, console);
        if run.interrupted {
            return Ok(());
        }
        self.report(run, &ids, &affected, &workspace)
    }

    fn has_lost_a_problem(&self, ids: &[&str]) -> bool {
        let still_there = ids.iter().filter(|id| self.latest.contains_key(**id));
        still_there.count() < self.latest.len()
    }

    /// The watcher learns what the results depend on.
    fn judge<'a>(&self, session: Session<'a>, selection: Selection<'a>, console: Console) -> Run {
        let table = Table::new(console);
        let scope = Mutex::new(self.watcher.scope.lock().unwrap().clone());
        let run = session.run(selection, &|event| match event {
            Event::DependsOn(problem, inputs, disk) => {
                let was_cut_short = session.cancel.is_cancelled();
                scope
                    .lock()
                    .unwrap()
                    .add_inputs(problem, inputs, disk, was_cut_short);
            }
            other => table.observe(other),
        });
        *self.watcher.scope.lock().unwrap() = scope.into_inner().unwrap();
        run
    }

    /// The terminal tells of this round, and the files tell of every selected problem.
    fn report(
        &mut self,
        mut run: Run,
        ids: &[&str],
        affected: &BTreeSet<&str>,
        workspace: &Workspace,
    ) -> Result<()> {
        let whole = self.with_earlier_rounds(&run, ids);
        let mut failing = Vec::new();
        for problem in &whole.problems {
            let is_red = problem.solutions.iter().any(SolutionResult::is_red);
            if is_red && !affected.contains(problem.id.as_str()) {
                failing.push(&problem.id);
            }
        }
        if !failing.is_empty() {
            run.notes
                .push(format!("still failing: {}", words::some_of(failing)));
        }
        if !run.problems.is_empty() {
            terminal::conclude(self.reports.console, &run, Some(&workspace.root));
        }
        self.reports.write(whole, Some(&workspace.root))?;
        Ok(())
    }

    /// Remembers this round, and forgets the problems that are gone.
    fn with_earlier_rounds(&mut self, run: &Run, ids: &[&str]) -> Run {
        let mut whole = run.clone();
        self.remember(whole.problems);
        whole.problems = ids
            .iter()
            .filter_map(|id| self.latest.remove(*id))
            .collect();
        self.latest.clear();
        self.remember(whole.problems.clone());
        whole.conclude();
        whole
    }

    fn remember(&mut self, problems: Vec<ProblemResult>) {
        for problem in problems {
            self.latest.insert(problem.id.clone(), problem);
        }
    }
}
