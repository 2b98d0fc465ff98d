//! Rules on the calls that a filter cannot judge alone, and remembers what it refused.
//!
//! It counts processes itself. `RLIMIT_NPROC` does not bind root, and would count those of other runs too.

use std::io;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard};

use libc::c_long;

use super::temporary::{self, Handling, Temporary};
use super::{attributes, sockets};
use crate::process::listener::{self, Answer, Handler, Pause, Paused};
use crate::process::protocol::{Refusal, Request};
use crate::process::scratch::Scratch;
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
    /// `None` outside a sandbox, where it only counts processes.
    temporary: Option<Temporary>,
    run: Mutex<Run>,
}

#[derive(Default)]
struct Run {
    limit: u32,
    /// At least as many as there are: those that have ended are still in it.
    started: u32,
    writable: Vec<PathBuf>,
    refusals: Vec<Refusal>,
}

impl Guard {
    pub fn new(scratch: &Scratch) -> Self {
        let temporary = scratch
            .temporary
            .as_ref()
            .map(|private| Temporary::new(private, &scratch.work));
        Self {
            temporary,
            run: Mutex::default(),
        }
    }

    /// For a thread that has no observer.
    pub fn watch_alone(self: &Arc<Self>) -> io::Result<()> {
        let advice = "this kernel or container does not let a supervisor rule on system calls";
        listener::listen(vec![self.clone()])
            .map_err(|error| io::Error::other(format!("{advice}: {error}")))
    }

    pub fn begin(&self, request: &Request) {
        let (limit, writable) = (
            request.budget.processes.unwrap_or(u32::MAX),
            request.writable.iter().map(Into::into),
        );
        *self.run.lock().unwrap() = Run {
            limit,
            started: 1,
            writable: writable.collect(),
            refusals: Vec::new(),
        };
    }

    /// From now on no process starts, so none can outrun the killing.
    pub fn end(&self) -> Vec<Refusal> {
        std::mem::take(&mut *self.run.lock().unwrap()).refusals
    }

    fn run(&self) -> MutexGuard<'_, Run> {
        self.run.lock().unwrap()
    }

    /// Never under the lock, since a `connect` may wait until the run is ended.
    fn answer_in_sandbox(&self, call: &Paused, temporary: &Temporary) -> Answer {
        let writable = || self.run().writable.clone();
        match call.number.unwrap_or(-1) {
            number if attributes::CALLS.contains(&number) => {
                match attributes::change(call, &writable(), temporary) {
                    Ok(false) => self.run().refuse(Refusal::Attributes, libc::EPERM),
                    result => Answer::Return(result.map(drop)),
                }
            }
            libc::SYS_socket if sockets::is_local(call) => Answer::Proceed,
            libc::SYS_socket => self.run().refuse(Refusal::Network, libc::EACCES),
            // The C library looks for a local service whenever it looks up a user, so a failure tells nothing.
            libc::SYS_connect => Answer::Return(sockets::connect(call, &writable())),
            _ => match temporary.handle(call) {
                Handling::Other => Answer::Proceed,
                Handling::Made(answer) => answer,
                Handling::Impossible => self.run().refuse(Refusal::Temporary, libc::EACCES),
            },
        }
    }
}

impl Run {
    fn refuse(&mut self, refusal: Refusal, error: i32) -> Answer {
        if !self.refusals.contains(&refusal) {
            self.refusals.push(refusal);
        }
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
        let always = |number: &c_long| (*number, Pause::Always);
        let mut calls: Vec<_> = FORKS.iter().map(always).collect();
        calls.push((libc::SYS_rt_sigaction, Pause::IfEqual(0, libc::SIGCHLD)));
        if self.temporary.is_some() {
            calls.extend([libc::SYS_socket, libc::SYS_connect].iter().map(always));
            calls.extend(
                attributes::CALLS
                    .iter()
                    .chain(temporary::OLDER_CALLS)
                    .map(always),
            );
            calls.extend(temporary::CALLS);
        }
        calls
    }

    fn answer(&self, call: &Paused) -> Answer {
        match (call.number.unwrap_or(-1), &self.temporary) {
            (number, _) if FORKS.contains(&number) => self.run().fork(),
            (libc::SYS_rt_sigaction, _) => {
                let _ = restart_after_this_signal(call);
                Answer::Proceed
            }
            (_, Some(temporary)) => self.answer_in_sandbox(call, temporary),
            (_, None) => Answer::Proceed,
        }
    }
}

/// A paused `fork` would fail with EINTR if a child ended just then, and `sh` does not try again.
fn restart_after_this_signal(sigaction: &Paused) -> io::Result<()> {
    let (address, mut flags) = (
        sigaction.arguments[1].wrapping_add(FLAGS_OFFSET),
        [0; size_of::<i32>()],
    );
    sigaction.read(address, &mut flags)?;
    sigaction.write_value(address, &(i32::from_ne_bytes(flags) | libc::SA_RESTART))
}
