use std::collections::BTreeSet;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

use anyhow::{Context as _, Result};
use notify::event::{AccessKind, AccessMode, EventKind};
use notify::{RecursiveMode, Watcher};

use super::report::Reports;
use super::{Context, run};
use crate::model::{Exit, Problem};
use crate::report::console::{Console, DIM, Line};
use crate::support::cancel::Cancel;
use crate::support::files;
use crate::workspace::{Workspace, settings};

/// A save is often several events: a write, a rename, a change of mode.
const SETTLE: Duration = Duration::from_millis(60);
const INTERRUPT_CHECK: Duration = Duration::from_millis(100);

pub fn watch(context: &Context, args: &run::Args) -> Result<Exit> {
    let interrupt = context.interruption()?;
    let reports = args.reports.prepare(context)?;
    let (workspace, _) = Workspace::open(args.request(&context.folder))?;
    let root = workspace.root.clone();

    let current = Arc::new(Mutex::new(interrupt.child()));
    let (send, saves) = mpsc::channel();
    let filter = Filter::new(&workspace, &reports);
    let running = current.clone();
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
        let Ok(event) = event else { return };
        let is_write =
            !matches!(event.kind, EventKind::Access(access) if access != AccessKind::Close(AccessMode::Write));
        for path in event.paths.into_iter().filter(|path| is_write && filter.matters(path)) {
            // Under the lock, so that a run never starts between these two.
            let run = running.lock().unwrap();
            run.cancel();
            let _ = send.send(path);
        }
    })?;

    // The root stands for everything.
    let mut changed = BTreeSet::from([root.clone()]);
    let mut watched = BTreeSet::new();
    while !interrupt.is_cancelled() {
        // Folders, not files, so that an editor that saves by rename loses nothing.
        for (folder, mode) in folders_to_watch(&workspace).into_iter().filter(|(folder, _)| folder.is_dir()) {
            // One that was removed and made again is another folder.
            if watched.insert(folder.clone()) || changed.contains(&folder) {
                watcher.watch(&folder, mode).with_context(|| format!("cannot watch {}", folder.display()))?;
            }
        }
        let cancel = interrupt.child();
        *current.lock().unwrap() = cancel.clone();
        changed.extend(saves.try_iter());
        if let Err(error) = judge_changes(context, args, &reports, &changed, &cancel) {
            Console::error(&error);
        }
        if !cancel.is_cancelled() {
            changed.clear();
            reports.console.say(Line::new(DIM, "watching for changes; Ctrl-C stops"));
        }
        let first = std::iter::repeat_with(|| saves.recv_timeout(INTERRUPT_CHECK))
            .take_while(|_| !interrupt.is_cancelled())
            .find_map(Result::ok);
        if let Some(first) = first {
            reports
                .console
                .print([Line::default(), Line::new(DIM, format!("changed: {}", files::shown(&first, &root)))]);
            changed.extend([first].into_iter().chain(std::iter::from_fn(|| saves.recv_timeout(SETTLE).ok())));
        }
    }
    Ok(Exit::Interrupted)
}

fn folders_to_watch(workspace: &Workspace) -> Vec<(PathBuf, RecursiveMode)> {
    let (root, settings) = (workspace.root.clone(), &workspace.settings);
    match workspace.is_strict {
        true => vec![
            (root, RecursiveMode::NonRecursive),
            (settings.problems_dir.clone(), RecursiveMode::Recursive),
            (settings.cases_dir.clone(), RecursiveMode::Recursive),
        ],
        false => vec![(root, RecursiveMode::Recursive)],
    }
}

fn judge_changes(
    context: &Context,
    args: &run::Args,
    reports: &Reports,
    changed: &BTreeSet<PathBuf>,
    cancel: &Cancel,
) -> Result<()> {
    let (workspace, mut selection) = Workspace::open(args.request(&context.folder))?;
    selection.problems.retain(|problem| changed.iter().any(|path| affects(&workspace, path, problem)));
    if selection.problems.is_empty() {
        return Ok(());
    }
    let run = run::judge(reports.console, &workspace, selection, &args.options(context, &workspace), cancel)?;
    if !run.interrupted {
        reports.publish(run, Some(&workspace.root))?;
    }
    Ok(())
}

fn affects(workspace: &Workspace, path: &Path, problem: &Problem) -> bool {
    let owns = |problem: &Problem| {
        let places = [&problem.folder, &problem.case_home.folder]
            .into_iter()
            .chain(problem.solutions.iter().map(|solution| &solution.path));
        places
            .chain(problem.cases.iter().flat_map(|case| case.files()))
            .any(|place| path.starts_with(place) || place.starts_with(path))
    };
    let problems_dir = &workspace.settings.problems_dir;
    if owns(problem) || path.ends_with(settings::FILE_NAME) {
        true
    } else if path.starts_with(problems_dir.join("src")) || path.ends_with("Cargo.toml") {
        problem.solutions.iter().flat_map(|solution| &solution.program).any(|program| program.language.is_rust())
    } else {
        // Shared helper code may be anyone's.
        !workspace.problems.iter().any(owns)
    }
}

/// Tells the user's saves from the judge's own writes and an editor's temporary files.
struct Filter {
    root: PathBuf,
    /// In a workspace, nothing else matters.
    only: Option<[PathBuf; 4]>,
    ignored: Vec<PathBuf>,
    /// The files that this process's own output goes to.
    own_output: Vec<(u64, u64)>,
}

impl Filter {
    fn new(workspace: &Workspace, reports: &Reports) -> Self {
        let (root, places) = (&workspace.root, &workspace.settings);
        let reports = reports.destinations.iter().filter_map(|destination| std::path::absolute(&destination.path).ok());
        Self {
            root: root.clone(),
            only: workspace.is_strict.then(|| {
                [
                    places.problems_dir.clone(),
                    places.cases_dir.clone(),
                    root.join(settings::FILE_NAME),
                    root.join("Cargo.toml"),
                ]
            }),
            ignored: reports
                .map(|path| files::normalized(&path))
                .chain([root.join("target"), places.problems_dir.join("target")])
                .collect(),
            own_output: ["/dev/stdout", "/dev/stderr"]
                .into_iter()
                .filter_map(|stream| identity(Path::new(stream)))
                .collect(),
        }
    }

    fn matters(&self, path: &Path) -> bool {
        let inside = path.strip_prefix(&self.root).unwrap_or(path);
        self.only.as_ref().is_none_or(|only| only.iter().any(|place| path.starts_with(place)))
            && !inside.iter().any(|part| files::is_litter(part) || part == "Cargo.lock")
            && !self.ignored.iter().any(|ignored| path.starts_with(ignored))
            && !identity(path).is_some_and(|file| self.own_output.contains(&file))
    }
}

fn identity(path: &Path) -> Option<(u64, u64)> {
    path.metadata().ok().map(|file| (file.dev(), file.ino()))
}
