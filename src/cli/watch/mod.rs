mod changes;
mod scope;
mod watcher;

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;
use std::sync::Mutex;
use std::time::Duration;

use anyhow::Result;

use self::scope::Scope;
use self::watcher::Watcher;
use super::report::Reports;
use super::{Context, run};
use crate::engine::{Engine, Event};
use crate::model::{Exit, ProblemResult, Run, SolutionResult};
use crate::report::console::{Console, DIM, Line};
use crate::report::terminal::{self, Table};
use crate::support::cancel::Cancel;
use crate::support::{files, words};
use crate::workspace::{Request, Workspace};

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
    let request = args.request(&context.folder);
    let workspace =
        Workspace::open(request).or_else(|error| awaiting_problems(request).ok_or(error))?;
    let watcher = Watcher::start(Scope::new(
        &workspace,
        args.options(context, &workspace, &reports).reports,
    ));
    let (console, mut rounds) = (
        reports.console,
        Rounds {
            context,
            args,
            reports,
            watcher,
            latest: HashMap::new(),
        },
    );
    // The root stands for everything.
    let mut changed = BTreeSet::from([workspace.root.clone()]);

    while !interrupt.is_cancelled() {
        let cancel = interrupt.child();
        let saves = rounds.watcher.start_round(&cancel);
        if !saves.is_empty() {
            let names =
                words::some_of(saves.iter().map(|path| files::shown(path, &workspace.root)));
            console.print([Line::default(), Line::new(DIM, format!("changed: {names}"))]);
        }
        changed.extend(saves);
        if let Err(error) = rounds.judge(&changed, &cancel) {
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
    let is_for_all =
        request.targets.is_empty() && request.cases.is_empty() && request.solution.is_none();
    let workspace = Workspace::around(request.folder)
        .ok()?
        .with_compilers(request.compilers)
        .ok()?;
    let is_blank = workspace.is_strict
        && workspace
            .problems
            .iter()
            .all(|problem| problem.solutions.is_empty());
    (is_for_all && is_blank && workspace.check_settings().is_ok()).then_some(workspace)
}

impl Rounds<'_> {
    fn judge(&mut self, changed: &BTreeSet<PathBuf>, cancel: &Cancel) -> Result<()> {
        let Self {
            context,
            args,
            reports,
            watcher: Watcher { scope, .. },
            latest,
        } = self;
        let request = args.request(&context.folder);
        let workspace = match Workspace::open(request) {
            Err(_) if latest.is_empty() && awaiting_problems(request).is_some() => return Ok(()),
            opened => opened?,
        };
        let mut selection = workspace.select(request)?;
        let mut ids: Vec<_> = selection
            .tasks
            .iter()
            .map(|task| &task.problem.id)
            .collect();
        ids.dedup();
        // A copy, so that no file is read while the watcher waits for the lock.
        let mut next = scope.lock().unwrap().clone();
        let affected = next.affected(
            changed,
            &workspace.problems,
            &workspace.disk_without(&next.reports)?,
        );
        selection
            .tasks
            .retain(|task| affected.contains(task.problem.id.as_str()));
        let has_lost_a_problem =
            ids.iter().filter(|id| latest.contains_key(**id)).count() < latest.len();
        if selection.tasks.is_empty() && !has_lost_a_problem {
            return Ok(());
        }
        let problems = selection
            .tasks
            .chunk_by(|left, right| left.problem.id == right.problem.id);
        problems.for_each(|tasks| next.start_judging(tasks[0].problem));
        scope.lock().unwrap().clone_from(&next);

        // `--failed` narrows only the first round: a later save may break what passed.
        let mut options = args.options(context, &workspace, reports);
        options.failed &= changed.contains(&workspace.root);
        let (table, next) = (Table::new(reports.console), Mutex::new(next));
        let mut run =
            Engine::new(&workspace, &options, cancel)?.run(selection, &|event| match event {
                Event::DependsOn(problem, inputs, disk) => {
                    next.lock()
                        .unwrap()
                        .add_inputs(problem, inputs, disk, cancel.is_cancelled())
                }
                other => table.observe(other),
            });
        drop(table);
        *scope.lock().unwrap() = next.into_inner().unwrap();
        if run.interrupted {
            return Ok(());
        }

        latest.extend(
            run.problems
                .iter()
                .map(|problem| (problem.id.clone(), problem.clone())),
        );
        let mut whole = Run {
            problems: ids.iter().filter_map(|id| latest.remove(*id)).collect(),
            ..run.clone()
        };
        *latest = whole
            .problems
            .iter()
            .map(|problem| (problem.id.clone(), problem.clone()))
            .collect();
        whole.conclude();
        let others = whole
            .problems
            .iter()
            .filter(|problem| !affected.contains(problem.id.as_str()));
        let failing = words::some_of(
            others
                .filter(|it| it.solutions.iter().any(SolutionResult::is_red))
                .map(|it| &it.id),
        );
        run.notes
            .extend((!failing.is_empty()).then(|| format!("still failing: {failing}")));
        if !run.problems.is_empty() {
            terminal::conclude(reports.console, &run, Some(&workspace.root));
        }
        reports.write(whole, Some(&workspace.root)).map(drop)
    }
}
