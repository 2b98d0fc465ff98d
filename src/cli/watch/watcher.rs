//! Notices saves, and cancels the run that each makes out of date.
//!
//! Some file systems give no events, and others lose some. So the files are polled, and an event
//! only makes the next look come sooner.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant, SystemTime};

use notify::event::{AccessKind, AccessMode, EventKind};
use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher as _};

use super::changes::Snapshot;
use super::scope::Scope;
use crate::support::cancel::Cancel;

/// A save is often several events: a write, a rename, a change of mode.
const SETTLE: Duration = Duration::from_millis(60);
const POLL: Duration = Duration::from_secs(1);
/// Polling a large or slow tree takes at most one part in this many of the time.
const REST_FACTOR: u32 = 20;

pub struct Watcher {
    pub scope: Arc<Mutex<Scope>>,
    round: Arc<Mutex<Round>>,
    wake: Sender<()>,
}

struct Round {
    cancel: Cancel,
    started: SystemTime,
    /// The paths that have changed since the round started.
    saves: BTreeSet<PathBuf>,
}

/// The thread that looks at the files.
struct Poller {
    scope: Arc<Mutex<Scope>>,
    round: Arc<Mutex<Round>>,
    snapshot: Snapshot,
    /// `None` where the system gives no events.
    events: Option<RecommendedWatcher>,
    subscribed: BTreeSet<(PathBuf, RecursiveMode)>,
}

impl Watcher {
    pub fn start(scope: Scope) -> Self {
        let scope = Arc::new(Mutex::new(scope));
        let round = Arc::new(Mutex::new(Round::new(Cancel::default())));
        let (wake, wakes) = mpsc::channel();
        let mut poller = Poller {
            scope: scope.clone(),
            round: round.clone(),
            snapshot: Snapshot::default(),
            events: wake_on_events(scope.clone(), wake.clone()),
            subscribed: BTreeSet::new(),
        };
        // The first look comes before the first round, so that no save can fall between them.
        let rest = poller.look();
        std::thread::spawn(move || poller.run(&wakes, rest));
        Self { scope, round, wake }
    }

    /// Returns the saves so far. Any later one cancels the round.
    pub fn start_round(&self, cancel: &Cancel) -> BTreeSet<PathBuf> {
        let next = Round::new(cancel.clone());
        let previous = std::mem::replace(&mut *self.round.lock().unwrap(), next);
        previous.saves
    }

    /// The round has shown which files matter, and some of them may have been saved meanwhile.
    pub fn end_round(&self) {
        let _ = self.wake.send(());
    }
}

impl Round {
    fn new(cancel: Cancel) -> Self {
        Self {
            cancel,
            started: SystemTime::now(),
            saves: BTreeSet::new(),
        }
    }
}

impl Poller {
    fn run(mut self, wakes: &Receiver<()>, mut rest: Duration) {
        loop {
            if wakes.recv_timeout(rest).is_ok() {
                wait_until_settled(wakes);
            }
            rest = self.look();
        }
    }

    /// Returns how long to rest.
    fn look(&mut self) -> Duration {
        let started = Instant::now();
        let round_started = self.round.lock().unwrap().started;
        // A copy, so that nobody waits for the lock while files are read.
        let scope = self.scope.lock().unwrap().clone();
        let saves = self.snapshot.update(&scope, round_started);
        self.subscribe(&scope, &saves);
        if !saves.is_empty() {
            let mut round = self.round.lock().unwrap();
            round.saves.extend(saves);
            round.cancel.cancel();
        }
        POLL.max(started.elapsed() * REST_FACTOR)
    }

    fn subscribe(&mut self, scope: &Scope, saves: &BTreeSet<PathBuf>) {
        let Some(events) = &mut self.events else {
            return;
        };
        for (folder, mode) in scope.folders() {
            if !folder.is_dir() {
                continue;
            }
            let is_new = self.subscribed.insert((folder.clone(), mode));
            // A folder that was removed and made again is another folder.
            if (is_new || saves.contains(&folder))
                && let Err(error) = events.watch(&folder, mode)
            {
                log::debug!("only polling {}: {error}", folder.display());
            }
        }
    }
}

fn wake_on_events(scope: Arc<Mutex<Scope>>, wake: Sender<()>) -> Option<RecommendedWatcher> {
    let watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
        if event.is_ok_and(|event| may_be_a_save(&event, &scope)) {
            let _ = wake.send(());
        }
    });
    watcher
        .inspect_err(|error| log::debug!("only polling for changes: {error}"))
        .ok()
}

fn may_be_a_save(event: &Event, scope: &Mutex<Scope>) -> bool {
    if let EventKind::Access(access) = event.kind
        && access != AccessKind::Close(AccessMode::Write)
    {
        return false;
    }
    let mut paths = event.paths.iter();
    paths.any(|path| scope.lock().unwrap().matters(path))
}

/// A stream of events that never pauses delays the look by at most [`POLL`].
fn wait_until_settled(wakes: &Receiver<()>) {
    let started = Instant::now();
    while wakes.recv_timeout(SETTLE).is_ok() && started.elapsed() < POLL {}
}
