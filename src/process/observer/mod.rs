//! Notes the paths that programs open, execute or look up.

mod seccomp;

use std::ffi::OsString;
use std::fs;
use std::io;
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, mpsc};

use self::seccomp::{CALLS, Listener, NATIVE, Purpose};
use super::checked;
use super::reads::{Access, PathFilter, Reads};
use crate::support::files;

/// The supervisor must stay small, because a program's peak memory starts at the supervisor's.
const MAX_PATHS: usize = 5_000;
/// This many pauses add up to a time that could matter to a limit.
const MANY_CALLS: u32 = 5_000;
/// Reading in aligned pieces never crosses into a page that is not there.
const PIECE_BYTES: u64 = 256;

pub struct Observer(Arc<Mutex<Notes>>);

#[derive(Default)]
struct Notes {
    reads: Reads,
    calls: u32,
    has_executed: bool,
}

/// The thread that answers the kernel.
struct Recorder {
    filter: PathFilter,
    work_folder: PathBuf,
    notes: Arc<Mutex<Notes>>,
}

impl Observer {
    /// Observes every program that the main thread starts from now on. `None` where the kernel refuses.
    pub fn start(filter: PathFilter, work_folder: &Path) -> Option<Self> {
        let notes = Arc::<Mutex<Notes>>::default();
        let recorder = Recorder { filter, work_folder: work_folder.canonicalize().ok()?, notes: notes.clone() };
        // The thread is made before the filter, so that its own calls are not paused.
        let (send, listener) = mpsc::channel();
        std::thread::Builder::new().spawn(move || listener.recv().map(|listener| recorder.listen(&listener))).ok()?;
        send.send(Listener::install().ok()?).ok()?;
        Some(Self(notes))
    }

    /// What has been read since the last call.
    pub fn take(&self) -> Reads {
        let Notes { reads, calls, .. } = std::mem::take(&mut *self.0.lock().unwrap());
        Reads { was_hindered: reads.was_hindered || calls > MANY_CALLS, ..reads }
    }
}

impl Recorder {
    fn listen(&self, listener: &Listener) {
        let supervisor = std::process::id();
        loop {
            match listener.next() {
                Ok(paused) => {
                    if paused.pid != supervisor && self.note(&paused).is_err() {
                        self.notes.lock().unwrap().reads.is_partial = true;
                    }
                    listener.resume(&paused);
                }
                // The call may have failed with EINTR, which programs do not expect of `open` or `stat`.
                Err(_) => self.notes.lock().unwrap().reads.was_hindered = true,
            }
        }
    }

    fn note(&self, paused: &libc::seccomp_notif) -> io::Result<()> {
        let mut notes = self.notes.lock().unwrap();
        notes.calls = notes.calls.saturating_add(1);
        let call =
            CALLS.iter().find(|call| paused.data.arch == NATIVE && call.number == libc::c_long::from(paused.data.nr));
        let call = call.ok_or(io::ErrorKind::Unsupported)?;
        let Some(path) = path_of(paused, call.path_argument)? else { return Ok(()) };
        if call.purpose == Purpose::Execute {
            notes.reads.started_others |= std::mem::replace(&mut notes.has_executed, true);
            // A snap needs privileges to start, and a filtered program cannot gain any.
            notes.reads.was_hindered |= path.starts_with("/snap");
        }
        let Some(path) = self.worth_noting(path) else { return Ok(()) };
        if notes.reads.paths.len() == MAX_PATHS {
            return Err(io::ErrorKind::OutOfMemory.into());
        }
        let first = |path: &OsString| Access { was_opened: false, existed: Path::new(path).exists() };
        notes.reads.paths.entry(path.into()).or_insert_with_key(first).was_opened |= call.purpose != Purpose::LookUp;
        Ok(())
    }

    /// A path that starts in an ignored folder may still lead out of it, by `..` or by a link that the program made.
    fn worth_noting(&self, path: PathBuf) -> Option<PathBuf> {
        let path: PathBuf = path.components().collect();
        if self.filter.notes(&path) {
            return Some(path);
        }
        let real = path.starts_with(&self.work_folder).then(|| path.canonicalize().ok()).flatten();
        Some(real.unwrap_or_else(|| files::normalized(&path))).filter(|path| self.filter.notes(path))
    }
}

/// The absolute path of a call. `None` when the call is bound to fail, or its program has been killed.
fn path_of(paused: &libc::seccomp_notif, argument: usize) -> io::Result<Option<PathBuf>> {
    let read = || {
        let path = PathBuf::from(read_string(paused.pid, paused.data.args[argument])?);
        let folder = match paused.data.args[0] as i32 {
            _ if path.is_absolute() => return Ok(path),
            descriptor if argument == 1 && descriptor != libc::AT_FDCWD => format!("fd/{descriptor}"),
            _ => "cwd".to_owned(),
        };
        io::Result::Ok(fs::read_link(format!("/proc/{}/{folder}", paused.pid))?.join(path))
    };
    match read() {
        Err(error) if matches!(error.raw_os_error(), Some(libc::EFAULT | libc::ESRCH)) => Ok(None),
        path => path.map(Some),
    }
}

fn read_string(process: u32, mut address: u64) -> io::Result<OsString> {
    let mut text = Vec::new();
    while text.len() < libc::PATH_MAX as usize {
        let mut buffer = [0; PIECE_BYTES as usize];
        let piece = &mut buffer[(address % PIECE_BYTES) as usize..];
        let ours = libc::iovec { iov_base: piece.as_mut_ptr().cast(), iov_len: piece.len() };
        let theirs = libc::iovec { iov_base: address as *mut _, iov_len: piece.len() };
        // SAFETY: the kernel writes only into `piece`, and checks the other process's address itself.
        checked(unsafe { libc::process_vm_readv(process as libc::pid_t, &ours, 1, &theirs, 1, 0) })?;
        let end = memchr::memchr(0, piece);
        text.extend(&piece[..end.unwrap_or(piece.len())]);
        if end.is_some() {
            break;
        }
        address += piece.len() as u64;
    }
    Ok(OsString::from_vec(text))
}
