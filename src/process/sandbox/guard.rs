//! Rules on the calls that a filter cannot judge alone, and remembers what it refused.
//!
//! It counts processes itself. `RLIMIT_NPROC` does not bind root, and would count those of other runs too.

use std::io;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use libc::c_long;

use super::attributes;
use crate::process::listener::{self, Answer, Handler, Pause, Paused};
use crate::process::protocol::{Refusal, Request};
use crate::process::tree;

const FORKS: &[c_long] = &[
    libc::SYS_clone,
    libc::SYS_clone3,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_fork,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_vfork,
];
/// Where the flags are in the kernel's `sigaction`.
const FLAGS_OFFSET: u64 = 8;

pub struct Guard {
    /// Otherwise it only counts processes.
    is_sandboxed: bool,
    run: Mutex<Run>,
}

#[derive(Default)]
struct Run {
    limit: u32,
    /// At least as many as there are: those that have ended are still in it.
    started: u32,
    writable: Vec<PathBuf>,
    refusal: Option<Refusal>,
}

impl Guard {
    pub fn new(is_sandboxed: bool) -> Self {
        Self { is_sandboxed, run: Mutex::default() }
    }

    /// For a thread that has no observer.
    pub fn watch_alone(self: &Arc<Self>) -> io::Result<()> {
        let advice = "this kernel or container does not let a supervisor rule on system calls";
        listener::listen(vec![self.clone()]).map_err(|error| io::Error::other(format!("{advice}: {error}")))
    }

    pub fn begin(&self, request: &Request) {
        let (limit, writable) = (request.budget.processes.unwrap_or(u32::MAX), request.writable.iter().map(Into::into));
        *self.run.lock().unwrap() = Run { limit, started: 1, writable: writable.collect(), refusal: None };
    }

    /// From now on no process starts, so none can outrun the killing.
    pub fn end(&self) -> Option<Refusal> {
        std::mem::take(&mut *self.run.lock().unwrap()).refusal
    }
}

impl Run {
    fn refuse(&mut self, refusal: Refusal, error: i32) -> Answer {
        refusal.note_in(&mut self.refusal);
        Answer::Return(Err(io::Error::from_raw_os_error(error)))
    }

    fn fork(&mut self) -> Answer {
        if self.started >= self.limit {
            self.started = tree::count_threads();
        }
        if self.started >= self.limit {
            return self.refuse(Refusal::Process { limit: self.limit }, libc::EAGAIN);
        }
        self.started += 1;
        Answer::Proceed
    }
}

impl Handler for Guard {
    fn calls(&self) -> Vec<(c_long, Pause)> {
        let confined = attributes::CALLS.iter().chain(&[libc::SYS_socket]).filter(|_| self.is_sandboxed);
        let always = FORKS.iter().chain(confined).map(|&number| (number, Pause::Always));
        always.chain([(libc::SYS_rt_sigaction, Pause::IfEqual(0, libc::SIGCHLD))]).collect()
    }

    fn answer(&self, call: &Paused) -> Answer {
        let run = &mut *self.run.lock().unwrap();
        match call.number.unwrap_or(-1) {
            number if FORKS.contains(&number) => run.fork(),
            number if attributes::CALLS.contains(&number) => match attributes::change(call, &run.writable) {
                Ok(false) => run.refuse(Refusal::Attributes, libc::EPERM),
                result => Answer::Return(result.map(drop)),
            },
            // The C library looks for a local service whenever it looks up a user, and does without.
            libc::SYS_socket if call.arguments[0] as i32 == libc::AF_UNIX => {
                Answer::Return(Err(io::Error::from_raw_os_error(libc::EACCES)))
            }
            libc::SYS_socket => run.refuse(Refusal::Network, libc::EACCES),
            libc::SYS_rt_sigaction => {
                let _ = restart_after_this_signal(call);
                Answer::Proceed
            }
            _ => Answer::Proceed,
        }
    }
}

/// A paused `fork` would fail with EINTR if a child ended just then, and `sh` does not try again.
fn restart_after_this_signal(sigaction: &Paused) -> io::Result<()> {
    let (address, mut flags) = (sigaction.arguments[1].wrapping_add(FLAGS_OFFSET), [0; size_of::<i32>()]);
    sigaction.read(address, &mut flags)?;
    sigaction.write(address, &(i32::from_ne_bytes(flags) | libc::SA_RESTART).to_ne_bytes())
}
