//! Has the kernel pause some of a program's system calls, and answers them from a thread of the
//! supervisor. The kernel's name for this is seccomp user notification.

mod filter;
mod paused_call;

use std::io;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd, RawFd};
use std::sync::{Arc, mpsc};

use libc::{c_long, sock_filter};

pub use self::filter::Pause;
pub use self::paused_call::PausedCall;
use super::system::checked;

/// `SECCOMP_USER_NOTIF_FD_SYNC_WAKE_UP`: the two sides hand one core back and forth.
const SYNC_WAKE_UP: u64 = 1;

pub enum CallAnswer {
    /// The kernel makes the call.
    Proceed,
    /// The call is not made, and returns this.
    Return(io::Result<()>),
    /// The call is not made, and returns a descriptor of the program's own for this file.
    File { file: OwnedFd, closes_on_exec: bool },
}

pub trait CallHandler: Send + Sync {
    /// The calls to pause, by their numbers.
    fn calls(&self) -> Vec<(c_long, Pause)>;

    /// A handler also sees the calls that other handlers asked for.
    fn answer(&self, call: &PausedCall) -> CallAnswer;

    /// A signal has ended a call's pause before it was reported, so it may have failed with EINTR.
    fn note_missed_call(&self) {}
}

/// The descriptor through which the kernel reports paused calls.
struct Interceptor(OwnedFd);

/// Intercepts the calls of all that this thread starts from now on. The first handler that does not
/// let a call proceed decides it. This needs Linux 5.19, and fails under another interceptor.
pub fn start(handlers: Vec<Arc<dyn CallHandler>>) -> io::Result<()> {
    let filter = filter::compile(handlers.iter().flat_map(|handler| handler.calls()));
    let starting_thread = rustix::thread::gettid().as_raw_pid() as u32;
    let (sender, receiver) = mpsc::channel::<Interceptor>();
    // The thread is made before the filter, so that its own calls are not paused.
    std::thread::Builder::new().spawn(move || {
        if let Ok(interceptor) = receiver.recv() {
            interceptor.answer_calls(&handlers, starting_thread);
        }
    })?;
    sender
        .send(Interceptor::install(filter)?)
        .map_err(io::Error::other)
}

impl Interceptor {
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
        let mode = libc::SECCOMP_SET_MODE_FILTER;
        // SAFETY: `program` outlives the call.
        let descriptor =
            checked(unsafe { libc::syscall(libc::SYS_seccomp, mode, flags, &program) })?;
        // SAFETY: the call's result is a new descriptor.
        let descriptor = unsafe { OwnedFd::from_raw_fd(descriptor as RawFd) };
        let request = libc::SECCOMP_IOCTL_NOTIF_SET_FLAGS;
        // SAFETY: the call takes no pointer. A refusal of the flag is harmless.
        unsafe { libc::ioctl(descriptor.as_raw_fd(), request, SYNC_WAKE_UP) };
        Ok(Self(descriptor))
    }

    /// The calls of `starting_thread` are the supervisor's own, and always proceed.
    fn answer_calls(&self, handlers: &[Arc<dyn CallHandler>], starting_thread: u32) {
        loop {
            let Ok(notice) = self.next() else {
                for handler in handlers {
                    handler.note_missed_call();
                }
                continue;
            };
            let answer = if notice.pid == starting_thread {
                CallAnswer::Proceed
            } else {
                ask(handlers, &PausedCall::new(&notice))
            };
            self.reply(notice.id, answer);
        }
    }

    fn next(&self) -> io::Result<libc::seccomp_notif> {
        // SAFETY: the kernel wants this structure zeroed, and all zeroes is a valid one.
        let mut notice: libc::seccomp_notif = unsafe { std::mem::zeroed() };
        let request = libc::SECCOMP_IOCTL_NOTIF_RECV;
        // SAFETY: `notice` outlives the call, which fills it.
        checked(unsafe { libc::ioctl(self.0.as_raw_fd(), request, &mut notice) })?;
        Ok(notice)
    }

    fn reply(&self, id: u64, answer: CallAnswer) {
        let mut reply = libc::seccomp_notif_resp {
            id,
            val: 0,
            error: 0,
            flags: 0,
        };
        match answer {
            CallAnswer::Proceed => reply.flags = libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32,
            CallAnswer::Return(Ok(())) => {}
            CallAnswer::Return(Err(error)) => reply.error = negated_number(&error),
            CallAnswer::File {
                file,
                closes_on_exec,
            } => match self.reply_with_file(id, &file, closes_on_exec) {
                Ok(()) => return,
                Err(error) => reply.error = negated_number(&error),
            },
        }
        let request = libc::SECCOMP_IOCTL_NOTIF_SEND;
        // SAFETY: `reply` outlives the call, which fails only if the program has been killed.
        unsafe { libc::ioctl(self.0.as_raw_fd(), request, &mut reply) };
    }

    fn reply_with_file(&self, id: u64, file: &OwnedFd, closes_on_exec: bool) -> io::Result<()> {
        let file_flags = if closes_on_exec { libc::O_CLOEXEC } else { 0 };
        let reply = libc::seccomp_notif_addfd {
            id,
            flags: libc::SECCOMP_ADDFD_FLAG_SEND as u32,
            srcfd: file.as_raw_fd() as u32,
            newfd: 0,
            newfd_flags: file_flags as u32,
        };
        let request = libc::SECCOMP_IOCTL_NOTIF_ADDFD;
        // SAFETY: `reply` outlives the call.
        checked(unsafe { libc::ioctl(self.0.as_raw_fd(), request, &reply) })?;
        Ok(())
    }
}

fn ask(handlers: &[Arc<dyn CallHandler>], call: &PausedCall) -> CallAnswer {
    for handler in handlers {
        let answer = handler.answer(call);
        if !matches!(answer, CallAnswer::Proceed) {
            return answer;
        }
    }
    CallAnswer::Proceed
}

/// An error as a system call returns it.
fn negated_number(error: &io::Error) -> i32 {
    -error.raw_os_error().unwrap_or(libc::EPERM)
}
