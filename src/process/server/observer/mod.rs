//! Notes the paths that programs open, execute or look up.

mod calls;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use libc::c_long;

use self::calls::{CALLS, Purpose};
use super::data_copier::DataCopier;
use crate::process::intercept::{self, CallAnswer, CallHandler, Pause, PausedCall};
use crate::process::reads::{Access, PathFilter, Reads};
use crate::process::sandbox::CallGuard;
use crate::support::{files, links};

/// The supervisor must stay small, because a program's peak memory starts at the supervisor's.
const MAX_PATHS: usize = 20_000;
/// This many pauses add up to a time that could matter to a limit.
const MANY_CALLS: u64 = 5_000;

pub struct FileObserver {
    filter: PathFilter,
    copier: Arc<DataCopier>,
    /// A path below this folder is noted as the same path from `/`.
    mirror: PathBuf,
    reads: Mutex<Reads>,
    paused_calls: AtomicU64,
}

impl FileObserver {
    /// Observes every program that this thread starts from now on. `None` if the kernel refuses.
    ///
    /// A thread's calls can be intercepted only once, so this starts the `guard` too.
    pub fn start(
        filter: PathFilter,
        copier: Arc<DataCopier>,
        mirror: PathBuf,
        guard: Option<&Arc<CallGuard>>,
    ) -> Option<Arc<Self>> {
        let observer = Arc::new(Self {
            filter,
            copier,
            mirror,
            reads: Mutex::default(),
            paused_calls: AtomicU64::new(0),
        });
        let mut handlers: Vec<Arc<dyn CallHandler>> = Vec::new();
        if let Some(guard) = guard {
            handlers.push(guard.clone());
        }
        handlers.push(observer.clone());
        intercept::start(handlers).ok()?;
        Some(observer)
    }

    /// The program's own start is not paused, so it is noted here.
    pub fn begin_run(&self, program: &Path) {
        self.note(self.copier.work.join(program), Purpose::Execute);
    }

    /// What the program has read since `begin_run`.
    pub fn end_run(&self) -> Reads {
        let mut reads = std::mem::take(&mut *self.reads.lock().unwrap());
        reads.was_hindered |= self.paused_calls.swap(0, Ordering::Relaxed) > MANY_CALLS;
        // The program may have gone on to make the file that it missed.
        if let Some(file) = reads.missing.take().map(PathBuf::from)
            && !file.exists()
        {
            reads.missing = Some(self.copier.name_of(&file).into());
        }
        reads
    }

    fn note_call(&self, paused: &PausedCall) -> io::Result<()> {
        let number = paused.number.ok_or(io::ErrorKind::Unsupported)?;
        let Some(call) = CALLS.iter().find(|call| call.number == number) else {
            return Ok(());
        };
        self.paused_calls.fetch_add(1, Ordering::Relaxed);
        let purpose = call.purpose_with(&paused.arguments);
        self.reads.lock().unwrap().started_others |= purpose == Purpose::Execute;
        let Some(path) = paused.path_at(call.path_argument)? else {
            return Ok(());
        };

        let is_read = matches!(purpose, Purpose::Open | Purpose::Update);
        let originals = if is_read {
            self.copier.copy_for_reading(&path)
        } else {
            self.copier.copy_for_lookup(&path)
        };
        if is_read && self.is_missing_data(&path) {
            self.reads.lock().unwrap().missing = Some(path.clone().into());
        }
        // Whatever the program does to its copy, the original is only read.
        let use_of_originals = match purpose {
            Purpose::LookUp => Purpose::LookUp,
            _ => Purpose::Open,
        };
        for original in originals {
            self.note(original, use_of_originals);
        }
        self.note(path, purpose);
        Ok(())
    }

    fn is_missing_data(&self, path: &Path) -> bool {
        path.starts_with(&self.copier.work) && !is_optional(&files::name_of(path)) && !path.exists()
    }

    fn note(&self, path: PathBuf, purpose: Purpose) {
        // A snap needs privileges to start, and a filtered program cannot gain any.
        let is_snap = purpose == Purpose::Execute && path.starts_with("/snap");
        // All lookups come before the lock. The supervisor's own wait for the intercepting thread,
        // which may be waiting for the lock.
        let Some(path) = self.path_to_note(path) else {
            return;
        };
        let first_access = Access {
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
            let access = reads.paths.entry(path.into()).or_insert(first_access);
            access.was_opened |= purpose != Purpose::LookUp;
        }
    }

    /// The user's own name for the path. `None` if the filter ignores it.
    fn path_to_note(&self, path: PathBuf) -> Option<PathBuf> {
        let path = links::resolved(path);
        let unmirrored = Path::new("/").join(files::relative(&path, &self.mirror));
        let path: PathBuf = unmirrored.components().collect();
        if self.filter.notes(&path) {
            return Some(path);
        }
        // A path that starts in an ignored folder may still lead out of it, by `..` or by a link
        // that the program made.
        let destination = if path.starts_with(&self.copier.work)
            && let Ok(real) = path.canonicalize()
        {
            real
        } else {
            files::normalized(&path)
        };
        if !self.filter.notes(&destination) {
            return None;
        }
        Some(destination)
    }
}

/// Runtimes look for their settings and for libraries in the working folder, and do without them.
fn is_optional(name: &str) -> bool {
    name.starts_with('.') || name.contains(".so") || name == "package.json"
}

impl CallHandler for FileObserver {
    fn calls(&self) -> Vec<(c_long, Pause)> {
        CALLS.iter().map(|call| (call.number, call.pause)).collect()
    }

    fn answer(&self, call: &PausedCall) -> CallAnswer {
        if self.note_call(call).is_err() {
            self.reads.lock().unwrap().is_partial = true;
        }
        CallAnswer::Proceed
    }

    /// Programs do not expect EINTR of `open` or `stat`.
    fn note_missed_call(&self) {
        self.reads.lock().unwrap().was_hindered = true;
    }
}
