//! Keeps a program's signals among its own processes.
//!
//! A call that stays within the caller's process goes on to the kernel. Any other number could pass
//! to a new process just after it was checked. So the supervisor opens the process, checks that it
//! belongs to the run, and sends the signal to that open process.

use std::io;
use std::os::fd::AsRawFd;

use libc::{c_int, c_long, pid_t};
use rustix::io::Errno;
use rustix::process::{Pid, PidfdFlags, getpgid, getuid, pidfd_open, test_kill_process};

use crate::process::intercept::{CallAnswer, PausedCall};
use crate::process::system::checked;
use crate::process::tree;

/// `pidfd_send_signal` is not allowed at all, since another thread could swap its descriptor.
pub const CALLS: &[c_long] = &[
    libc::SYS_kill,
    libc::SYS_tkill,
    libc::SYS_tgkill,
    libc::SYS_rt_sigqueueinfo,
    libc::SYS_rt_tgsigqueueinfo,
];
/// What `kill` takes for every process but the caller.
const EVERY_PROCESS: pid_t = -1;
/// What `kill` takes for the caller's process group.
const OWN_GROUP: pid_t = 0;

struct Signal {
    number: c_int,
    details: SignalDetails,
}

/// The kernel's `siginfo_t`, as 32 numbers.
type SignalDetails = [[u8; 4]; 32];
const NUMBER_FIELD: usize = 0;
const CODE_FIELD: usize = 2;
const SENDER_FIELD: usize = 4;
const USER_FIELD: usize = 5;

pub fn answer(number: c_long, call: &PausedCall) -> CallAnswer {
    let sender = match call.process() {
        Ok(sender) => sender,
        Err(error) => return CallAnswer::Return(Err(error)),
    };
    let target = call.arguments[0] as pid_t;
    if target == sender.as_raw_pid() || target == call.thread as pid_t {
        return CallAnswer::Proceed;
    }
    let signal = call.arguments[1] as c_int;
    CallAnswer::Return(match number {
        libc::SYS_kill => kill(sender, target, &Signal::sent_by(sender, signal)),
        libc::SYS_rt_sigqueueinfo => Signal::queued_by(call).and_then(|queued| queued.send(target)),
        libc::SYS_tkill => signal_own_thread(sender, target, signal),
        // The other two name a thread of another process, which no descriptor can stand for.
        _ => Err(Errno::PERM.into()),
    })
}

fn kill(sender: Pid, target: pid_t, signal: &Signal) -> io::Result<()> {
    if target > 0 {
        return signal.send(target);
    }
    let mut result = Err(Errno::SRCH.into());
    for process in tree::descendants().into_iter().filter_map(Pid::from_raw) {
        if is_among(target, process, sender) && signal.send(process.as_raw_pid()).is_ok() {
            result = Ok(());
        }
    }
    result
}

/// A `target` that is not positive stands for several processes.
fn is_among(target: pid_t, process: Pid, sender: Pid) -> bool {
    let Ok(group) = getpgid(Some(process)) else {
        return false;
    };
    match target {
        EVERY_PROCESS => process != sender,
        OWN_GROUP => getpgid(Some(sender)) == Ok(group),
        _ => target == -group.as_raw_pid(),
    }
}

/// The kernel checks that the thread is the sender's.
fn signal_own_thread(sender: Pid, thread: pid_t, signal: c_int) -> io::Result<()> {
    // SAFETY: the call takes no pointer.
    checked(unsafe { libc::syscall(libc::SYS_tgkill, sender.as_raw_pid(), thread, signal) })?;
    Ok(())
}

impl Signal {
    /// The receiver learns who the true sender is. Only a queued signal may name another sender.
    fn sent_by(sender: Pid, number: c_int) -> Self {
        let mut details = SignalDetails::default();
        details[CODE_FIELD] = libc::SI_QUEUE.to_ne_bytes();
        details[SENDER_FIELD] = sender.as_raw_pid().to_ne_bytes();
        details[USER_FIELD] = getuid().as_raw().to_ne_bytes();
        Self { number, details }
    }

    fn queued_by(sigqueue: &PausedCall) -> io::Result<Self> {
        let number = sigqueue.arguments[1] as c_int;
        let mut details = SignalDetails::default();
        sigqueue.read(sigqueue.arguments[2], details.as_flattened_mut())?;
        Ok(Self { number, details })
    }

    fn send(&self, target: pid_t) -> io::Result<()> {
        let pid = Pid::from_raw(target.max(0)).ok_or(Errno::SRCH)?;
        let process = pidfd_open(pid, PidfdFlags::empty())?;
        if !tree::is_descendant(target) {
            // A process that has been reaped meanwhile is no stranger, and gives its own error.
            test_kill_process(pid)?;
            return Err(Errno::PERM.into());
        }
        let mut details = self.details;
        details[NUMBER_FIELD] = self.number.to_ne_bytes();
        let call = libc::SYS_pidfd_send_signal;
        // SAFETY: `details` outlives the call.
        checked(unsafe { libc::syscall(call, process.as_raw_fd(), self.number, &details, 0) })?;
        Ok(())
    }
}
