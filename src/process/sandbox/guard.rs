//! Rules on the calls that a filter cannot judge alone, and remembers what it refused.
//!
//! The guard counts processes itself. `RLIMIT_NPROC` does not bind root, and would count the
//! processes of other runs too.

use std::io;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard};

use libc::c_long;

use super::obstacle::Obstacle;
use super::private_tmp::{PrivateTmp, Redirection};
use super::{attributes, signalling, sockets, tmp_calls};
use crate::process::intercept::{self, CallAnswer, CallHandler, Pause, PausedCall};
use crate::process::protocol::RunRequest;
use crate::process::scratch::Scratch;
use crate::process::{Refusal, tree};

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

pub struct CallGuard {
    /// `None` outside a sandbox, where the guard only counts processes.
    tmp: Option<PrivateTmp>,
    run: Mutex<GuardedRun>,
}

/// The default is the state between runs, in which no process may start.
#[derive(Default)]
struct GuardedRun {
    process_limit: u32,
    /// At least the number of processes and threads. Those that have ended may still be counted.
    started: u32,
    writable: Vec<PathBuf>,
    max_file_bytes: u64,
    refusals: Vec<Refusal>,
}

impl CallGuard {
    pub fn new(scratch: &Scratch) -> Self {
        let folder = scratch.private_tmp.as_ref();
        Self {
            tmp: folder.map(|folder| PrivateTmp::new(folder, &scratch.work)),
            run: Mutex::default(),
        }
    }

    /// Guards the programs of a thread that has no observer.
    pub fn start_alone(self: &Arc<Self>) -> io::Result<()> {
        intercept::start(vec![self.clone()])
            .map_err(|error| Obstacle::to_intercepting(error).into())
    }

    pub fn begin_run(&self, request: &RunRequest) {
        *self.run() = GuardedRun {
            process_limit: request.budget.processes.unwrap_or(u32::MAX),
            started: 1,
            writable: request.writable.iter().map(PathBuf::from).collect(),
            max_file_bytes: request.budget.max_file_bytes(),
            refusals: Vec::new(),
        };
    }

    /// From now on no process starts, so none can outrun the killing.
    pub fn end_run(&self) -> Vec<Refusal> {
        std::mem::take(&mut *self.run()).refusals
    }

    fn run(&self) -> MutexGuard<'_, GuardedRun> {
        self.run.lock().unwrap()
    }

    /// A copy, so that no call is made under the lock. A `connect` may wait until the run is ended.
    fn writable(&self) -> Vec<PathBuf> {
        self.run().writable.clone()
    }

    fn answer_in_sandbox(&self, number: c_long, call: &PausedCall, tmp: &PrivateTmp) -> CallAnswer {
        match number {
            _ if attributes::CALLS.contains(&number) => {
                let max_length = self.run().max_file_bytes;
                match attributes::change(call, &self.writable(), max_length, tmp) {
                    Ok(true) => CallAnswer::Return(Ok(())),
                    Ok(false) => self.run().refuse(Refusal::Attributes, libc::EPERM),
                    Err(error) => CallAnswer::Return(Err(error)),
                }
            }
            _ if signalling::CALLS.contains(&number) => signalling::answer(number, call),
            libc::SYS_socket if sockets::is_local(call) => CallAnswer::Proceed,
            libc::SYS_socket => self.run().refuse(Refusal::Network, libc::EACCES),
            // No refusal is noted: the C library tries a local service to look up any user.
            libc::SYS_connect => CallAnswer::Return(sockets::connect(call, &self.writable())),
            _ => match tmp.redirect(call) {
                Redirection::NotNeeded => CallAnswer::Proceed,
                Redirection::Done(answer) => answer,
                Redirection::Impossible => self.run().refuse(Refusal::Temporary, libc::EACCES),
            },
        }
    }
}

impl GuardedRun {
    fn refuse(&mut self, refusal: Refusal, error: i32) -> CallAnswer {
        if !self.refusals.contains(&refusal) {
            self.refusals.push(refusal);
        }
        CallAnswer::Return(Err(io::Error::from_raw_os_error(error)))
    }

    fn answer_fork(&mut self) -> CallAnswer {
        let limit = self.process_limit;
        // A true count is slow, so it is made only when the limit seems to be reached.
        if self.started >= limit {
            self.started = tree::count_threads();
        }
        if self.started >= limit {
            return self.refuse(Refusal::Process { limit }, libc::EAGAIN);
        }
        self.started += 1;
        CallAnswer::Proceed
    }
}

impl CallHandler for CallGuard {
    fn calls(&self) -> Vec<(c_long, Pause)> {
        let mut calls = always_paused(FORKS);
        calls.push((libc::SYS_rt_sigaction, Pause::IfEqual(0, libc::SIGCHLD)));
        if self.tmp.is_some() {
            calls.extend(always_paused(&[libc::SYS_socket, libc::SYS_connect]));
            calls.extend(always_paused(attributes::CALLS));
            calls.extend(always_paused(signalling::CALLS));
            calls.extend(always_paused(tmp_calls::OLDER_CALLS));
            calls.extend(tmp_calls::CALLS);
        }
        calls
    }

    fn answer(&self, call: &PausedCall) -> CallAnswer {
        let Some(number) = call.number else {
            return CallAnswer::Proceed;
        };
        if FORKS.contains(&number) {
            return self.run().answer_fork();
        }
        if number == libc::SYS_rt_sigaction {
            let _ = restart_after_this_signal(call);
            return CallAnswer::Proceed;
        }
        match &self.tmp {
            Some(tmp) => self.answer_in_sandbox(number, call, tmp),
            None => CallAnswer::Proceed,
        }
    }
}

fn always_paused(numbers: &[c_long]) -> Vec<(c_long, Pause)> {
    numbers
        .iter()
        .map(|&number| (number, Pause::Always))
        .collect()
}

/// Adds `SA_RESTART` to a handler of SIGCHLD.
///
/// A paused `fork` would fail with EINTR if a child ended just then, and `sh` does not try again.
fn restart_after_this_signal(sigaction: &PausedCall) -> io::Result<()> {
    let address = sigaction.arguments[1].wrapping_add(FLAGS_OFFSET);
    let mut flags = [0; size_of::<i32>()];
    sigaction.read(address, &mut flags)?;
    sigaction.write_value(address, &(i32::from_ne_bytes(flags) | libc::SA_RESTART))
}
