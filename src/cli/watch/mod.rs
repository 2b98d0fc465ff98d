mod scope;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, mpsc};
use std::time::{Duration, SystemTime};

use anyhow::{Context as _, Result};
use notify::event::{AccessKind, AccessMode, EventKind};
use notify::{RecommendedWatcher, RecursiveMode, Watcher as _};

use self::scope::Scope;
use super::report::Reports;
use super::{Context, run};
use crate::engine::{Engine, Event};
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
struct Watcher {
    events: RecommendedWatcher,
    watched: BTreeSet<(PathBuf, RecursiveMode)>,
    scope: Arc<Mutex<Scope>>,
    current_run: Arc<Mutex<Cancel>>,
    saves: mpsc::Receiver<PathBuf>,
}

pub fn watch(context: &Context, args: &run::Args) -> Result<Exit> {
    let interrupt = context.interruption()?;
    let reports = args.reports.prepare(context)?;
    let workspace = Workspace::open(args.request(&context.folder))?;
    let mut watcher = Watcher::new(Scope::new(&workspace, args.options(context, &workspace, &reports).reports))?;

    // The root stands for everything.
    let mut changed = BTreeSet::from([workspace.root.clone()]);
    while !interrupt.is_cancelled() {
        let (cancel, started) = (interrupt.child(), SystemTime::now());
        *watcher.current_run.lock().unwrap() = cancel.clone();
        changed.extend(watcher.saves.try_iter());
        let mut missed = watcher.watch_new_folders(&changed, started)?;
        if let Err(error) = judge_changes(context, args, &reports, &watcher.scope, &changed, &cancel) {
            Console::error(&error);
        }
        missed.extend(watcher.watch_new_folders(&BTreeSet::new(), started)?);
        if !cancel.is_cancelled() {
            changed.clear();
            reports.console.say(Line::new(DIM, "watching for changes; Ctrl-C stops"));
        }

        let next_save = || {
            let attempts = std::iter::repeat_with(|| watcher.saves.recv_timeout(INTERRUPT_CHECK));
            attempts.take_while(|_| !interrupt.is_cancelled()).find_map(Result::ok)
        };
        if let Some(first) = missed.first().cloned().or_else(next_save) {
            let name = files::shown(&first, &workspace.root);
            reports.console.print([Line::default(), Line::new(DIM, format!("changed: {name}"))]);
            changed.extend(missed.into_iter().chain([first]));
            changed.extend(std::iter::from_fn(|| watcher.saves.recv_timeout(SETTLE).ok()));
        }
    }
    Ok(Exit::Interrupted)
}

impl Watcher {
    fn new(scope: Scope) -> Result<Self> {
        let (scope, current_run) = (Arc::new(Mutex::new(scope)), Arc::new(Mutex::new(Cancel::default())));
        let (send, saves) = mpsc::channel();
        let (filter, running) = (scope.clone(), current_run.clone());
        let events = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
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
        Ok(Self { events, watched: BTreeSet::new(), scope, current_run, saves })
    }

    /// Watches the folders that are new to the scope. Returns the files in them that were saved `since`, unseen.
    fn watch_new_folders(&mut self, changed: &BTreeSet<PathBuf>, since: SystemTime) -> Result<Vec<PathBuf>> {
        let folders = self.scope.lock().unwrap().folders();
        let mut missed = Vec::new();
        for (folder, mode) in folders.into_iter().filter(|(folder, _)| folder.is_dir()) {
            // One that was removed and made again is another folder.
            if self.watched.insert((folder.clone(), mode)) || changed.contains(&folder) {
                self.events.watch(&folder, mode).with_context(|| format!("cannot watch {}", folder.display()))?;
                let needed = self.scope.lock().unwrap().needed_in(&folder);
                missed.extend(needed.into_iter().filter(|file| files::changed_since(file, since)));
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
    let request = args.request(&context.folder);
    let workspace = Workspace::open(request)?;
    let mut selection = workspace.select(request)?;
    // A copy, so that no file is read while the watcher waits for the lock.
    let mut next = scope.lock().unwrap().clone();
    let affected = next.affected(changed, &workspace.problems, &workspace.disk_without(&next.reports)?);
    selection.tasks.retain(|task| affected.contains(task.problem.id.as_str()));
    if selection.tasks.is_empty() {
        return Ok(());
    }
    selection.tasks.iter().for_each(|task| next.start_judging(task));
    scope.lock().unwrap().clone_from(&next);

    // `--failed` narrows only the first round: a later save may break what passed.
    let mut options = args.options(context, &workspace, reports);
    options.failed &= changed.contains(&workspace.root);
    let (table, next) = (Table::new(reports.console), Mutex::new(next));
    let run = Engine::new(&workspace, &options, cancel)?.run(selection, &|event| match event {
        Event::DependsOn(problem, inputs) => next.lock().unwrap().add_inputs(problem, inputs, cancel.is_cancelled()),
        other => table.observe(other),
    });
    drop(table);
    *scope.lock().unwrap() = next.into_inner().unwrap();
    if !run.interrupted {
        reports.publish(run, Some(&workspace.root))?;
    }
    Ok(())
}
