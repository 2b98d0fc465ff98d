//! Watches one run from its start until nothing of it is left.

use std::io;
use std::os::fd::{AsFd, BorrowedFd};
use std::time::{Duration, Instant};

use rustix::time::{ClockId, clock_gettime};

use super::capture::Capture;
use super::data_copier::DataCopier;
use crate::process::protocol::RunRequest;
use crate::process::scratch::Scratch;
use crate::process::system::poll;
use crate::process::tree::{self, ProcessTree};
use crate::process::{Outcome, Stop};

const SAMPLE_PERIOD: Duration = Duration::from_millis(10);
/// Measuring a compiler's memory at the usual rate takes a tenth as long as the build.
const ROUGH_SAMPLE_PERIOD: Duration = Duration::from_millis(200);
/// The pipes are not watched for this long. Most runs are over by then, and their output waits in
/// the pipe. So they cost one wake-up, not three.
const QUIET_START: Duration = Duration::from_millis(2);
/// How often to look for the program's exit, on a system that gives no notice of it.
const EXIT_CHECK_PERIOD: Duration = Duration::from_millis(1);
/// A run that waits for a core gets more time, up to this many times its wall limit.
const MAX_WALL_STRETCH: u32 = 10;
/// A wait that ends this much too late means that the machine slept, or was frozen.
const MAX_LATENESS: Duration = Duration::from_secs(1);

pub struct Monitor<'a> {
    request: &'a RunRequest,
    scratch: &'a Scratch,
    copier: &'a DataCopier,
    tree: ProcessTree,
    started: Instant,
    stdout: Capture,
    stderr: Capture,
    /// For how long the program waited for a core. It is measured only in a timed run.
    starved: Duration,
    /// For how long the samples have found the program running, or waiting for a core.
    busy: Duration,
    /// When the last sample was taken, counted from `started`.
    last_sample: Duration,
}

/// What has happened during one wait.
struct Activity {
    has_exited: bool,
    is_cancelled: bool,
    has_stdout: bool,
    has_stderr: bool,
}

impl<'a> Monitor<'a> {
    pub fn new(
        request: &'a RunRequest,
        scratch: &'a Scratch,
        copier: &'a DataCopier,
        tree: ProcessTree,
        started: Instant,
        stdout: Capture,
        stderr: Capture,
    ) -> Self {
        Self {
            request,
            scratch,
            copier,
            tree,
            started,
            stdout,
            stderr,
            starved: Duration::ZERO,
            busy: Duration::ZERO,
            last_sample: Duration::ZERO,
        }
    }

    /// Returns when the program's first process has ended, or with the reason to end it.
    pub fn wait(&mut self, judge: BorrowedFd<'_>, buffer: &mut [u8]) -> io::Result<Option<Stop>> {
        let period = if self.request.budget.is_rough {
            ROUGH_SAMPLE_PERIOD
        } else {
            SAMPLE_PERIOD
        };
        let mut next_sample = period;
        loop {
            let activity = self.wait_for_activity(judge, next_sample)?;
            let sample_is_due = self.started.elapsed() >= next_sample;
            if activity.has_exited && self.request.is_timed {
                self.measure_starvation();
            }
            if activity.has_exited || sample_is_due || self.tree.exit_notice.is_none() {
                self.tree.reap();
            }
            if self.tree.end.is_some() {
                return Ok(None);
            }
            if activity.is_cancelled {
                return Ok(Some(Stop::Cancelled));
            }
            if activity.has_stderr {
                self.stderr.read_once(buffer)?;
            }
            if activity.has_stdout {
                self.stdout.read_once(buffer)?;
                if self.stdout.total_bytes > self.request.budget.output_bytes {
                    return Ok(Some(Stop::Output));
                }
            }
            if sample_is_due {
                let before = cost_clock();
                self.sample();
                if let Some(stop) = self.passed_limit() {
                    return Ok(Some(stop));
                }
                // A large tree is slow to read, and watching must not take the core that it needs.
                let cost = cost_clock() - before;
                next_sample = self.started.elapsed() + period.max(cost * 5);
            }
        }
    }

    /// Kills whatever is left of the program, and sums up its run.
    pub fn finish(mut self, stopped: Option<Stop>, buffer: &mut [u8]) -> io::Result<Outcome> {
        let wall = self.started.elapsed();
        self.tree.kill();
        self.stdout.read_the_rest(buffer)?;
        self.stderr.read_the_rest(buffer)?;
        let Some(end) = self.tree.end else {
            return Err(io::Error::other("its exit status was lost"));
        };
        Ok(Outcome {
            end,
            stopped,
            cpu: self.tree.cpu(),
            wall,
            starved: self.starved,
            memory_bytes: self.tree.peak_memory,
            copied_bytes: self.copier.copied_bytes(),
            stdout_bytes: self.stdout.total_bytes,
            stdout: self.stdout.into_bytes(),
            stderr_bytes: self.stderr.total_bytes,
            stderr_tail: self.stderr.into_bytes().unwrap_or_default(),
            ..Outcome::default()
        })
    }

    /// Waits until `next_sample` at the latest.
    fn wait_for_activity(
        &mut self,
        judge: BorrowedFd<'_>,
        next_sample: Duration,
    ) -> io::Result<Activity> {
        let elapsed = self.started.elapsed();
        let exit = self.tree.exit_notice.as_ref().map(AsFd::as_fd);
        let mut watched = [exit, Some(judge), None, None];
        let mut until = QUIET_START;
        if elapsed >= QUIET_START {
            watched = [
                exit,
                Some(judge),
                self.stdout.descriptor(),
                self.stderr.descriptor(),
            ];
            until = next_sample;
        }
        let timeout = match exit {
            Some(_) => until.saturating_sub(elapsed),
            None => EXIT_CHECK_PERIOD,
        };
        let [has_exited, is_cancelled, has_stdout, has_stderr] = poll(watched, Some(timeout))?;

        // The time for which the machine slept is not the program's.
        let lateness = self.started.elapsed().saturating_sub(elapsed + timeout);
        if lateness > MAX_LATENESS {
            self.started += lateness;
        }
        Ok(Activity {
            has_exited,
            is_cancelled,
            has_stdout,
            has_stderr,
        })
    }

    /// The kernel forgets this figure once the program is reaped. The time that it takes to ask is
    /// not the program's either.
    fn measure_starvation(&mut self) {
        let asked = Instant::now();
        self.starved = tree::starved() + asked.elapsed();
    }

    fn sample(&mut self) {
        self.tree.sample();
        let elapsed = self.started.elapsed();
        if self.tree.is_busy {
            self.busy += elapsed.saturating_sub(self.last_sample);
        }
        self.last_sample = elapsed;
    }

    /// The limit that the program had passed at the last sample, if any.
    fn passed_limit(&self) -> Option<Stop> {
        let budget = &self.request.budget;
        let elapsed = self.last_sample;
        if self.tree.peak_memory > budget.memory_bytes {
            Some(Stop::Memory)
        } else if self.stdout.total_bytes + self.file_bytes() > budget.output_bytes {
            Some(Stop::Output)
        } else if self.tree.cpu() > budget.cpu {
            Some(Stop::Cpu)
        } else if elapsed <= budget.wall {
            None
        } else if elapsed > budget.wall + self.waited_for_a_core() {
            Some(Stop::Wall)
        } else if elapsed > budget.wall * MAX_WALL_STRETCH {
            Some(Stop::Starved)
        } else {
            None
        }
    }

    /// How much the program has written to its scratch folder.
    fn file_bytes(&self) -> u64 {
        // The folder is measured before the copies are counted, since one may be made meanwhile.
        let added_bytes = self.scratch.added_bytes(self.request.preloaded_bytes);
        added_bytes
            .unwrap_or(0)
            .saturating_sub(self.copier.copied_bytes())
    }

    /// Waiting for a core is the machine's fault. The kernel counts it for living threads, and the
    /// samples cover processes that have ended.
    fn waited_for_a_core(&self) -> Duration {
        tree::starved().max(self.busy.saturating_sub(self.tree.cpu()))
    }
}

/// The clock by which sampling is charged. Where sampling runs `ps`, most of the cost is another
/// process's, so the wall clock serves.
fn cost_clock() -> Duration {
    let clock = if cfg!(target_os = "linux") {
        ClockId::ThreadCPUTime
    } else {
        ClockId::Monotonic
    };
    clock_gettime(clock).try_into().unwrap_or_default()
}
