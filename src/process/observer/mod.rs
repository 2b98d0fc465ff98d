//! Notes the paths that programs open, execute or look up.

mod calls;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use libc::c_long;

use self::calls::{CALLS, Purpose};
use super::listener::{self, Answer, Handler, Pause, Paused};
use super::reads::{Access, PathFilter, Reads};
use super::sandbox::Guard;
use super::supplier::Supplier;
use crate::support::{files, links};

/// The supervisor must stay small, because a program's peak memory starts at the supervisor's.
const MAX_PATHS: usize = 20_000;
/// This many pauses add up to a time that could matter to a limit.
const MANY_CALLS: u64 = 5_000;

pub struct Observer {
    filter: PathFilter,
    supplier: Arc<Supplier>,
    mirror: PathBuf,
    reads: Mutex<Reads>,
    calls: AtomicU64,
}

impl Observer {
    /// Observes every program that this thread starts from now on. `None` where the kernel refuses.
    ///
    /// A thread can have only one listener, so a `guard` shares it.
    pub fn start(
        filter: PathFilter,
        supplier: Arc<Supplier>,
        mirror: PathBuf,
        guard: Option<&Arc<Guard>>,
    ) -> Option<Arc<Self>> {
        let observer = Arc::new(Self {
            filter,
            supplier,
            mirror,
            reads: Mutex::default(),
            calls: AtomicU64::new(0),
        });
        let guard = guard.map(|guard| guard.clone() as Arc<dyn Handler>);
        listener::listen(guard.into_iter().chain([observer.clone() as _]).collect())
            .ok()
            .map(|()| observer)
    }

    /// What `program` reads during `run`. Its own start is not paused, so it is noted here.
    pub fn observe<T>(&self, program: &Path, run: impl FnOnce() -> T) -> (T, Reads) {
        self.note(self.supplier.work.join(program), Purpose::Execute);
        let result = run();
        let mut reads = std::mem::take(&mut *self.reads.lock().unwrap());
        reads.was_hindered |= self.calls.swap(0, Ordering::Relaxed) > MANY_CALLS;
        let missing = reads
            .missing
            .take()
            .map(PathBuf::from)
            .filter(|file| !file.exists());
        (
            result,
            Reads {
                missing: missing.map(|file| self.supplier.name_of(&file).into()),
                ..reads
            },
        )
    }

    fn note_call(&self, paused: &Paused) -> io::Result<()> {
        let number = paused.number.ok_or(io::ErrorKind::Unsupported)?;
        let Some(call) = CALLS.iter().find(|call| call.number == number) else {
            return Ok(());
        };
        self.calls.fetch_add(1, Ordering::Relaxed);
        let purpose = call.purpose_with(&paused.arguments);
        self.reads.lock().unwrap().started_others |= purpose == Purpose::Execute;
        let Some(path) = paused.path_at(call.path_argument)? else {
            return Ok(());
        };
        let is_read = matches!(purpose, Purpose::Open | Purpose::Update);
        let originals = self.supplier.supply(&path, is_read);
        if is_read && self.is_missing_data(&path) {
            self.reads.lock().unwrap().missing = Some(path.clone().into());
        }
        for original in originals {
            self.note(
                original,
                if purpose == Purpose::LookUp {
                    purpose
                } else {
                    Purpose::Open
                },
            );
        }
        self.note(path, purpose);
        Ok(())
    }

    /// Runtimes look for their settings and for libraries in the working folder, and do without them.
    fn is_missing_data(&self, path: &Path) -> bool {
        let is_optional =
            |name: String| name.starts_with('.') || name.contains(".so") || name == "package.json";
        path.starts_with(&self.supplier.work)
            && !is_optional(files::name_of(path))
            && !path.exists()
    }

    fn note(&self, path: PathBuf, purpose: Purpose) {
        // A snap needs privileges to start, and a filtered program cannot gain any.
        let is_snap = purpose == Purpose::Execute && path.starts_with("/snap");
        // Before the lock: the supervisor's own lookups wait for the listener, which may be waiting for the lock.
        let Some(path) = self.worth_noting(path) else {
            return;
        };
        let first = Access {
            was_opened: false,
            existed: path.exists(),
        };
        let mut reads = self.reads.lock().unwrap();
        reads.was_hindered |= is_snap;
        if reads.paths.len() + reads.written.len() >= MAX_PATHS {
            reads.is_partial = true;
            return;
        }
        if matches!(purpose, Purpose::Write | Purpose::Update) {
            reads.written.insert(path.clone().into());
        }
        if purpose != Purpose::Write {
            reads.paths.entry(path.into()).or_insert(first).was_opened |=
                purpose != Purpose::LookUp;
        }
    }

    /// A path that starts in an ignored folder may still lead out of it, by `..` or by a link that the program made.
    fn worth_noting(&self, path: PathBuf) -> Option<PathBuf> {
        let path = links::resolved(path);
        let path: PathBuf = Path::new("/")
            .join(files::relative(&path, &self.mirror))
            .components()
            .collect();
        if self.filter.notes(&path) {
            return Some(path);
        }
        let real = path
            .starts_with(&self.supplier.work)
            .then(|| path.canonicalize().ok())
            .flatten();
        Some(real.unwrap_or_else(|| files::normalized(&path)))
            .filter(|path| self.filter.notes(path))
    }
}

impl Handler for Observer {
    fn calls(&self) -> Vec<(c_long, Pause)> {
        CALLS.iter().map(|call| (call.number, call.pause)).collect()
    }

    fn answer(&self, call: &Paused) -> Answer {
        if self.note_call(call).is_err() {
            self.reads.lock().unwrap().is_partial = true;
        }
        Answer::Proceed
    }

    /// Programs do not expect EINTR of `open` or `stat`.
    fn note_a_miss(&self) {
        self.reads.lock().unwrap().was_hindered = true;
    }
}
