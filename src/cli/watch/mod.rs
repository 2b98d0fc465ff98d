mod scope;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, mpsc};
use std::time::{Duration, SystemTime};

use anyhow::{Context as _, Result};
use notify::event::{AccessKind, AccessMode, EventKind};
use notify::{RecommendedWatcher, Watcher};

use self::scope::Scope;
use super::report::Reports;
use super::{Context, run};
use crate::engine::{self, Event};
use crate::model::Exit;
use crate::report::console::{Console, DIM, Line};
use crate::report::terminal::Table;
use crate::support::cancel::Cancel;
use crate::support::files;
use crate::workspace::Workspace;

/// A save is often several events: a write, a rename, a change of mode.
const SETTLE: Duration = Duration::from_millis(60);
const INTERRUPT_CHECK: Duration = Duration::from_millis(100);

/// Hears of saves, and cancels the run that each makes out of date.
struct Lookout {
    watcher: RecommendedWatcher,
    watched: BTreeSet<PathBuf>,
    scope: Arc<Mutex<Scope>>,
    current_run: Arc<Mutex<Cancel>>,
    saves: mpsc::Receiver<PathBuf>,
}

pub fn watch(context: &Context, args: &run::Args) -> Result<Exit> {
    let interrupt = context.interruption()?;
    let reports = args.reports.prepare(context)?;
    let (workspace, _) = Workspace::open(args.request(&context.folder))?;
    let mut lookout = Lookout::new(Scope::new(&workspace, &reports.destinations))?;

    // The root stands for everything.
    let mut changed = BTreeSet::from([workspace.root.clone()]);
    while !interrupt.is_cancelled() {
        let (cancel, started) = (interrupt.child(), SystemTime::now());
        *lookout.current_run.lock().unwrap() = cancel.clone();
        changed.extend(lookout.saves.try_iter());
        let mut missed = lookout.look_further(&changed, started)?;
        if let Err(error) = judge_changes(context, args, &reports, &lookout.scope, &changed, &cancel) {
            Console::error(&error);
        }
        missed.extend(lookout.look_further(&BTreeSet::new(), started)?);
        if !cancel.is_cancelled() {
            changed.clear();
            reports.console.say(Line::new(DIM, "watching for changes; Ctrl-C stops"));
        }

        let next_save = || {
            let attempts = std::iter::repeat_with(|| lookout.saves.recv_timeout(INTERRUPT_CHECK));
            attempts.take_while(|_| !interrupt.is_cancelled()).find_map(Result::ok)
        };
        if let Some(first) = missed.first().cloned().or_else(next_save) {
            let name = files::shown(&first, &workspace.root);
            reports.console.print([Line::default(), Line::new(DIM, format!("changed: {name}"))]);
            changed.extend(missed.into_iter().chain([first]));
            changed.extend(std::iter::from_fn(|| lookout.saves.recv_timeout(SETTLE).ok()));
        }
    }
    Ok(Exit::Interrupted)
}

impl Lookout {
    fn new(scope: Scope) -> Result<Self> {
        let (scope, current_run) = (Arc::new(Mutex::new(scope)), Arc::new(Mutex::new(Cancel::default())));
        let (send, saves) = mpsc::channel();
        let (filter, running) = (scope.clone(), current_run.clone());
        let watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            let Ok(event) = event else { return };
            let is_write =
                !matches!(event.kind, EventKind::Access(access) if access != AccessKind::Close(AccessMode::Write));
            for path in event.paths.into_iter().filter(|path| is_write && filter.lock().unwrap().matters(path)) {
                // Under the lock, so that a run never starts between these two.
                let run = running.lock().unwrap();
                run.cancel();
                let _ = send.send(path);
            }
        })?;
        Ok(Self { watcher, watched: BTreeSet::new(), scope, current_run, saves })
    }

    /// Watches the folders that are new to the scope. Returns what was saved in them, unseen, `since` then.
    fn look_further(&mut self, changed: &BTreeSet<PathBuf>, since: SystemTime) -> Result<Vec<PathBuf>> {
        let folders = self.scope.lock().unwrap().folders();
        let mut missed = Vec::new();
        for (folder, mode) in folders.into_iter().filter(|(folder, _)| folder.is_dir()) {
            // One that was removed and made again is another folder.
            if self.watched.insert(folder.clone()) || changed.contains(&folder) {
                self.watcher.watch(&folder, mode).with_context(|| format!("cannot watch {}", folder.display()))?;
                let scope = self.scope.lock().unwrap();
                missed.extend(scope.needed_in(&folder).filter(|file| files::changed_since(file, since)).cloned());
            }
        }
        Ok(missed)
    }
}

fn judge_changes(
    context: &Context,
    args: &run::Args,
    reports: &Reports,
    scope: &Mutex<Scope>,
    changed: &BTreeSet<PathBuf>,
    cancel: &Cancel,
) -> Result<()> {
    let scope = || scope.lock().unwrap();
    let (workspace, mut selection) = Workspace::open(args.request(&context.folder))?;
    selection.problems.retain(|problem| changed.iter().any(|path| scope().affects(&workspace, path, problem)));
    if selection.problems.is_empty() {
        return Ok(());
    }
    for problem in &selection.problems {
        let solutions = problem.solutions.iter().map(|solution| &solution.path);
        scope().add(&problem.id, solutions.chain(problem.cases.iter().flat_map(|case| case.files())));
    }

    let table = Table::new(reports.console);
    let observe = |event: Event<'_>| match event {
        Event::Uses(problem, program) => scope().add(problem, program.files()),
        other => table.observe(other),
    };
    // `--failed` narrows only the first round: a later save may break what passed.
    let mut options = args.options(context, &workspace);
    options.failed &= changed.contains(&workspace.root);
    let run = engine::run(&workspace, selection, &options, &observe, cancel)?;
    drop(table);
    // A failed build lists no inputs, but its error may be in a file that nothing else has named.
    for (problem, solution) in run.solutions() {
        let blamed = solution.detail.as_ref().and_then(|detail| detail.location.as_ref());
        scope().add(&problem.id, blamed.map(|location| workspace.root.join(&location.path)).iter());
    }
    if !run.interrupted {
        reports.publish(run, Some(&workspace.root))?;
    }
    Ok(())
}
