//! Notices saves, and cancels the run that each makes out of date.
//!
//! Some file systems give no events, and others lose some. So the files are polled, and an event only makes the next
//! look come sooner.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, mpsc};
use std::time::{Duration, Instant, SystemTime};

use notify::event::{AccessKind, AccessMode, EventKind};
use notify::{RecommendedWatcher, RecursiveMode, Watcher as _};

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
    wake: mpsc::Sender<()>,
}

struct Round {
    cancel: Cancel,
    started: SystemTime,
    /// Since it started.
    saves: BTreeSet<PathBuf>,
}

struct Poller {
    scope: Arc<Mutex<Scope>>,
    round: Arc<Mutex<Round>>,
    snapshot: Snapshot,
    events: Option<RecommendedWatcher>,
    watched: BTreeSet<(PathBuf, RecursiveMode)>,
}

impl Watcher {
    pub fn start(scope: Scope) -> Self {
        let round = Round {
            cancel: Cancel::default(),
            started: SystemTime::now(),
            saves: BTreeSet::new(),
        };
        let (scope, round, (wake, wakes)) = (
            Arc::new(Mutex::new(scope)),
            Arc::new(Mutex::new(round)),
            mpsc::channel(),
        );
        let (filter, send) = (scope.clone(), wake.clone());
        let events = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            let Ok(event) = event else { return };
            let is_write = !matches!(event.kind, EventKind::Access(access) if access != AccessKind::Close(AccessMode::Write));
            if is_write
                && event
                    .paths
                    .iter()
                    .any(|path| filter.lock().unwrap().matters(path))
            {
                let _ = send.send(());
            }
        });
        let (snapshot, watched) = Default::default();
        let mut poller = Poller {
            scope: scope.clone(),
            round: round.clone(),
            snapshot,
            events: events.ok(),
            watched,
        };
        let mut rest = poller.look();
        std::thread::spawn(move || {
            loop {
                if wakes.recv_timeout(rest).is_ok() {
                    let started = Instant::now();
                    while wakes.recv_timeout(SETTLE).is_ok() && started.elapsed() < POLL {}
                }
                rest = poller.look();
            }
        });
        Self { scope, round, wake }
    }

    /// Returns the saves so far. Any later one cancels the round.
    pub fn start_round(&self, cancel: &Cancel) -> BTreeSet<PathBuf> {
        let next = Round {
            cancel: cancel.clone(),
            started: SystemTime::now(),
            saves: BTreeSet::new(),
        };
        std::mem::replace(&mut *self.round.lock().unwrap(), next).saves
    }

    /// The round has shown which files matter, and some of them may have been saved meanwhile.
    pub fn end_round(&self) {
        let _ = self.wake.send(());
    }
}

impl Poller {
    /// Returns how long to rest.
    fn look(&mut self) -> Duration {
        let (started, since) = (Instant::now(), self.round.lock().unwrap().started);
        // A copy, so that nobody waits for the lock while files are read.
        let scope = self.scope.lock().unwrap().clone();
        let saves = self.snapshot.update(&scope, since);
        for (folder, mode) in scope
            .folders()
            .into_iter()
            .filter(|(folder, _)| folder.is_dir())
        {
            // One that was removed and made again is another folder.
            if self.watched.insert((folder.clone(), mode)) || saves.contains(&folder) {
                let _ = self
                    .events
                    .as_mut()
                    .map(|events| events.watch(&folder, mode));
            }
        }
        if !saves.is_empty() {
            let mut round = self.round.lock().unwrap();
            round.saves.extend(saves);
            round.cancel.cancel();
        }
        POLL.max(started.elapsed() * REST_FACTOR)
    }
}
