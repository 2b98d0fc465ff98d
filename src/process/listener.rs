//! Has the kernel pause some of a program's calls, and answers them from a thread of the supervisor.

use std::ffi::OsString;
use std::io;
use std::mem::offset_of;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd, RawFd};
use std::os::unix::ffi::OsStringExt;
use std::path::PathBuf;
use std::sync::{Arc, mpsc};

use libc::{c_long, seccomp_data, sock_filter};

use super::system::checked;

/// The kernel's `AUDIT_ARCH` number. A program for another architecture numbers its calls differently.
const NATIVE: u32 = if cfg!(target_arch = "x86_64") {
    0xc000_003e
} else {
    0xc000_00b7
};
/// `SECCOMP_USER_NOTIF_FD_SYNC_WAKE_UP`: the program and the listener hand one core back and forth.
const SYNC_WAKE_UP: u64 = 1;
/// Reading in aligned pieces never crosses into a page that is not there.
const PIECE_BYTES: u64 = 256;

/// Which of the calls with one number are paused. Each `usize` is the place of an argument.
#[derive(Clone, Copy)]
pub enum Pause {
    Always,
    UnlessFlag(usize, i32),
    IfEqual(usize, i32),
}

pub enum Answer {
    /// The kernel makes the call.
    Proceed,
    /// The call is not made, and returns this.
    Return(io::Result<()>),
    /// The call is not made, and returns a descriptor of the program's own for this file.
    File { file: OwnedFd, closes_on_exec: bool },
}

pub trait Handler: Send + Sync {
    fn calls(&self) -> Vec<(c_long, Pause)>;

    /// Sees the calls that other handlers asked for, too.
    fn answer(&self, call: &Paused) -> Answer;

    /// A signal has ended a call's wait before it was heard of, so it may have failed with EINTR.
    fn note_a_miss(&self) {}
}

pub struct Paused {
    /// `None` for a call of another architecture.
    pub number: Option<c_long>,
    pub arguments: [u64; 6],
    pub thread: u32,
}

struct Listener(OwnedFd);

/// Covers all that this thread starts from now on. Needs Linux 5.19, and no other listener above.
pub fn listen(handlers: Vec<Arc<dyn Handler>>) -> io::Result<()> {
    let filter = filter(handlers.iter().flat_map(|handler| handler.calls()));
    let (starter, (send, listener)) = (
        rustix::thread::gettid().as_raw_pid() as u32,
        mpsc::channel(),
    );
    // The thread is made before the filter, so that its own calls are not paused.
    std::thread::Builder::new().spawn(move || {
        listener
            .recv()
            .map(|it: Listener| it.serve(&handlers, starter))
    })?;
    send.send(Listener::install(filter)?)
        .map_err(io::Error::other)
}

impl Listener {
    fn install(mut filter: Vec<sock_filter>) -> io::Result<Self> {
        let program = libc::sock_fprog {
            len: filter.len() as u16,
            filter: filter.as_mut_ptr(),
        };
        // Without `SPEC_ALLOW`, some kernels slow down a filtered program's arithmetic.
        let flags = libc::SECCOMP_FILTER_FLAG_NEW_LISTENER
            | libc::SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV
            | libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW;
        rustix::thread::set_no_new_privs(true)?;
        // SAFETY: `program` outlives the call, whose result is a new descriptor. A refusal of the flag is harmless.
        unsafe {
            let listener = checked(libc::syscall(
                libc::SYS_seccomp,
                libc::SECCOMP_SET_MODE_FILTER,
                flags,
                &program,
            ))?;
            libc::ioctl(
                listener as RawFd,
                libc::SECCOMP_IOCTL_NOTIF_SET_FLAGS,
                SYNC_WAKE_UP,
            );
            Ok(Self(OwnedFd::from_raw_fd(listener as RawFd)))
        }
    }

    /// The calls of `starter` are the supervisor's own.
    fn serve(&self, handlers: &[Arc<dyn Handler>], starter: u32) {
        loop {
            let Ok(libc::seccomp_notif { id, pid, data, .. }) = self.next() else {
                handlers.iter().for_each(|handler| handler.note_a_miss());
                continue;
            };
            let number = (data.arch == NATIVE).then_some(data.nr.into());
            let call = Paused {
                number,
                arguments: data.args,
                thread: pid,
            };
            let mut answers = handlers
                .iter()
                .filter(|_| pid != starter)
                .map(|handler| handler.answer(&call));
            self.reply(
                id,
                answers
                    .find(|answer| !matches!(answer, Answer::Proceed))
                    .unwrap_or(Answer::Proceed),
            );
        }
    }

    fn next(&self) -> io::Result<libc::seccomp_notif> {
        // SAFETY: the kernel wants this structure zeroed, and fills it.
        unsafe {
            let mut paused: libc::seccomp_notif = std::mem::zeroed();
            checked(libc::ioctl(
                self.0.as_raw_fd(),
                libc::SECCOMP_IOCTL_NOTIF_RECV,
                &mut paused,
            ))
            .map(|_| paused)
        }
    }

    fn reply(&self, id: u64, answer: Answer) {
        let (error, flags) = match answer {
            Answer::Proceed => (0, libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32),
            Answer::Return(result) => (
                result
                    .err()
                    .map_or(0, |it| -it.raw_os_error().unwrap_or(libc::EPERM)),
                0,
            ),
            Answer::File {
                file,
                closes_on_exec,
            } => match self.reply_with_file(id, &file, closes_on_exec) {
                Ok(()) => return,
                Err(error) => return self.reply(id, Answer::Return(Err(error))),
            },
        };
        let mut reply = libc::seccomp_notif_resp {
            id,
            val: 0,
            error,
            flags,
        };
        // SAFETY: `reply` outlives the call, which fails only if the program has been killed.
        unsafe {
            libc::ioctl(
                self.0.as_raw_fd(),
                libc::SECCOMP_IOCTL_NOTIF_SEND,
                &mut reply,
            )
        };
    }

    fn reply_with_file(&self, id: u64, file: &OwnedFd, closes_on_exec: bool) -> io::Result<()> {
        let reply = libc::seccomp_notif_addfd {
            id,
            flags: libc::SECCOMP_ADDFD_FLAG_SEND as u32,
            srcfd: file.as_raw_fd() as u32,
            newfd: 0,
            newfd_flags: if closes_on_exec {
                libc::O_CLOEXEC as u32
            } else {
                0
            },
        };
        // SAFETY: `reply` outlives the call.
        checked(unsafe { libc::ioctl(self.0.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_ADDFD, &reply) })
            .map(drop)
    }
}

impl Paused {
    /// The link in `/proc` to what one of the program's descriptors has open, or to its working folder.
    pub fn link_to(&self, descriptor: i32) -> PathBuf {
        let name = if descriptor == libc::AT_FDCWD {
            "cwd".into()
        } else {
            format!("fd/{descriptor}")
        };
        format!("/proc/{}/{name}", self.thread).into()
    }

    /// The absolute path in argument 0, or in argument 1 after the folder that it starts from.
    /// `None` when the call is bound to fail, or its program has been killed.
    pub fn path_at(&self, argument: usize) -> io::Result<Option<PathBuf>> {
        let start = if argument == 1 {
            self.arguments[0] as i32
        } else {
            libc::AT_FDCWD
        };
        match self.absolute_path(start, self.arguments[argument]) {
            Err(error) if matches!(error.raw_os_error(), Some(libc::EFAULT | libc::ESRCH)) => {
                Ok(None)
            }
            path => path.map(Some),
        }
    }

    /// `start` is the descriptor of the folder that a relative path starts from.
    pub fn absolute_path(&self, start: i32, address: u64) -> io::Result<PathBuf> {
        let path = self.read_path(address)?;
        if path.is_absolute() {
            return Ok(path);
        }
        Ok(std::fs::read_link(self.link_to(start))?.join(path))
    }

    pub fn read(&self, address: u64, bytes: &mut [u8]) -> io::Result<()> {
        let ours = libc::iovec {
            iov_base: bytes.as_mut_ptr().cast(),
            iov_len: bytes.len(),
        };
        let theirs = libc::iovec {
            iov_base: address as *mut _,
            iov_len: bytes.len(),
        };
        // SAFETY: the kernel writes only into `bytes`, and checks the other process's address itself.
        checked(unsafe {
            libc::process_vm_readv(self.thread as libc::pid_t, &ours, 1, &theirs, 1, 0)
        })
        .map(drop)
    }

    /// Copies the bytes of a value that is laid out as the kernel's own.
    pub fn write_value<T: Copy>(&self, address: u64, value: &T) -> io::Result<()> {
        let ours = libc::iovec {
            iov_base: std::ptr::from_ref(value).cast_mut().cast(),
            iov_len: size_of::<T>(),
        };
        let theirs = libc::iovec {
            iov_base: address as *mut _,
            iov_len: size_of::<T>(),
        };
        // SAFETY: the kernel only reads `value`, and checks the other process's address itself.
        checked(unsafe {
            libc::process_vm_writev(self.thread as libc::pid_t, &ours, 1, &theirs, 1, 0)
        })
        .map(drop)
    }

    pub fn read_path(&self, mut address: u64) -> io::Result<PathBuf> {
        let mut text = Vec::new();
        while text.len() < libc::PATH_MAX as usize {
            let mut buffer = [0; PIECE_BYTES as usize];
            let piece = &mut buffer[(address % PIECE_BYTES) as usize..];
            self.read(address, piece)?;
            let end = memchr::memchr(0, piece);
            text.extend(&piece[..end.unwrap_or(piece.len())]);
            if end.is_some() {
                break;
            }
            address += piece.len() as u64;
        }
        Ok(OsString::from_vec(text).into())
    }
}

/// A classic BPF program. A jump's two numbers say how many steps it skips when its test holds, and when not.
fn filter(calls: impl Iterator<Item = (c_long, Pause)>) -> Vec<sock_filter> {
    let step = |code: u32, k: u32, jt: u8, jf: u8| sock_filter {
        code: code as u16,
        jt,
        jf,
        k,
    };
    let load = |offset: usize| {
        step(
            libc::BPF_LD | libc::BPF_W | libc::BPF_ABS,
            offset as u32,
            0,
            0,
        )
    };
    let argument = |place: usize| load(offset_of!(seccomp_data, args) + place * size_of::<u64>());
    let jump = |test: u32, value: u32, holds: u8, fails: u8| {
        step(libc::BPF_JMP | test, value, holds, fails)
    };
    let answer = |action: u32| step(libc::BPF_RET, action, 0, 0);
    let (allow, pause) = (
        answer(libc::SECCOMP_RET_ALLOW),
        answer(libc::SECCOMP_RET_USER_NOTIF),
    );

    let mut steps = vec![
        load(offset_of!(seccomp_data, arch)),
        jump(libc::BPF_JEQ, NATIVE, 1, 0),
        pause,
    ];
    steps.push(load(offset_of!(seccomp_data, nr)));
    for (number, when) in calls {
        let body = match when {
            Pause::Always => vec![pause],
            Pause::UnlessFlag(at, flag) => vec![
                argument(at),
                jump(libc::BPF_JSET, flag as u32, 0, 1),
                allow,
                pause,
            ],
            Pause::IfEqual(at, value) => vec![
                argument(at),
                jump(libc::BPF_JEQ, value as u32, 0, 1),
                pause,
                allow,
            ],
        };
        steps.push(jump(libc::BPF_JEQ, number as u32, 0, body.len() as u8));
        steps.extend(body);
    }
    // An `io_uring` would make calls unseen. Runtimes manage without one, as they must on older kernels.
    let refuse = answer(libc::SECCOMP_RET_ERRNO | libc::ENOSYS as u32);
    steps.extend([
        jump(libc::BPF_JEQ, libc::SYS_io_uring_setup as u32, 0, 1),
        refuse,
        allow,
    ]);
    steps
}
