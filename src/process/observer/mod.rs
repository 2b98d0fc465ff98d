//! Notes the paths that programs open, execute or look up.

mod seccomp;

use std::ffi::OsString;
use std::fs;
use std::io;
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, mpsc};

use self::seccomp::{CALLS, Listener, NATIVE, Purpose};
use super::checked;
use super::reads::{Access, PathFilter, Reads};
use super::supplier::Supplier;
use crate::support::files;

/// The supervisor must stay small, because a program's peak memory starts at the supervisor's.
const MAX_PATHS: usize = 5_000;
/// This many pauses add up to a time that could matter to a limit.
const MANY_CALLS: u64 = 5_000;
/// Reading in aligned pieces never crosses into a page that is not there.
const PIECE_BYTES: u64 = 256;

pub struct Observer {
    filter: PathFilter,
    supplier: Arc<Supplier>,
    mirror: PathBuf,
    reads: Mutex<Reads>,
    calls: AtomicU64,
}

impl Observer {
    /// Observes every program that the main thread starts from now on. `None` where the kernel refuses.
    pub fn start(filter: PathFilter, supplier: Arc<Supplier>, mirror: PathBuf) -> Option<Arc<Self>> {
        let (reads, calls) = Default::default();
        let observer = Arc::new(Self { filter, supplier, mirror, reads, calls });
        // The thread is made before the filter, so that its own calls are not paused.
        let ((send, listener), shared) = (mpsc::channel(), observer.clone());
        std::thread::Builder::new().spawn(move || listener.recv().map(|listener| shared.listen(&listener))).ok()?;
        send.send(Listener::install().ok()?).ok()?;
        Some(observer)
    }

    /// What `program` reads during `run`. Its own start is not paused, so it is noted here.
    pub fn observe<T>(&self, program: &Path, run: impl FnOnce() -> T) -> (T, Reads) {
        self.note(self.supplier.work.join(program), Purpose::Execute);
        let result = run();
        let mut reads = std::mem::take(&mut *self.reads.lock().unwrap());
        reads.was_hindered |= self.calls.swap(0, Ordering::Relaxed) > MANY_CALLS;
        let missing = reads.missing.take().map(PathBuf::from).filter(|file| !file.exists());
        (result, Reads { missing: missing.map(|file| self.supplier.name_of(&file).into()), ..reads })
    }

    fn listen(&self, listener: &Listener) {
        let supervisor = std::process::id();
        loop {
            match listener.next() {
                Ok(paused) => {
                    if paused.pid != supervisor && self.note_call(&paused).is_err() {
                        self.reads.lock().unwrap().is_partial = true;
                    }
                    listener.resume(&paused);
                }
                // The call may have failed with EINTR, which programs do not expect of `open` or `stat`.
                Err(_) => self.reads.lock().unwrap().was_hindered = true,
            }
        }
    }

    fn note_call(&self, paused: &libc::seccomp_notif) -> io::Result<()> {
        self.calls.fetch_add(1, Ordering::Relaxed);
        let call =
            CALLS.iter().find(|call| paused.data.arch == NATIVE && call.number == libc::c_long::from(paused.data.nr));
        let call = call.ok_or(io::ErrorKind::Unsupported)?;
        let purpose = call.purpose_with(&paused.data.args);
        self.reads.lock().unwrap().started_others |= purpose == Purpose::Execute;
        let Some(path) = path_of(paused, call.path_argument)? else { return Ok(()) };
        let originals = self.supplier.supply(&path, purpose == Purpose::Open);
        if purpose == Purpose::Open && self.is_missing_data(&path) {
            self.reads.lock().unwrap().missing = Some(path.clone().into());
        }
        // What a program writes over does not matter, unless it has been supplied.
        let own = (purpose != Purpose::Write).then_some(path);
        originals.into_iter().chain(own).for_each(|path| self.note(path, purpose));
        Ok(())
    }

    /// Runtimes look for their settings and for libraries in the working folder, and do without them.
    fn is_missing_data(&self, path: &Path) -> bool {
        let is_optional = |name: String| name.starts_with('.') || name.contains(".so") || name == "package.json";
        path.starts_with(&self.supplier.work) && !is_optional(files::name_of(path)) && !path.exists()
    }

    fn note(&self, path: PathBuf, purpose: Purpose) {
        // A snap needs privileges to start, and a filtered program cannot gain any.
        let is_snap = purpose == Purpose::Execute && path.starts_with("/snap");
        // Before the lock: the supervisor's own lookups wait for the listener, which may be waiting for the lock.
        let noted = self.worth_noting(path).map(|path| (Access { was_opened: false, existed: path.exists() }, path));
        let mut reads = self.reads.lock().unwrap();
        reads.was_hindered |= is_snap;
        reads.is_partial |= reads.paths.len() == MAX_PATHS;
        if let Some((first, path)) = noted.filter(|_| reads.paths.len() < MAX_PATHS) {
            reads.paths.entry(path.into()).or_insert(first).was_opened |= purpose != Purpose::LookUp;
        }
    }

    /// A path that starts in an ignored folder may still lead out of it, by `..` or by a link that the program made.
    fn worth_noting(&self, path: PathBuf) -> Option<PathBuf> {
        let path: PathBuf = Path::new("/").join(files::relative(&path, &self.mirror)).components().collect();
        if self.filter.notes(&path) {
            return Some(path);
        }
        let real = path.starts_with(&self.supplier.work).then(|| path.canonicalize().ok()).flatten();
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
