//! Watches one run from its start until nothing of it is left.

use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::time::{Duration, Instant};

use rustix::time::{ClockId, clock_gettime};

use super::capture::{Capture, Keep};
use super::protocol::{Outcome, Request, Stop};
use super::sandbox::Guard;
use super::scratch::Scratch;
use super::spawn;
use super::supplier::Supplier;
use super::system::poll;
use super::tree::{self, Tree};

const SAMPLE_PERIOD: Duration = Duration::from_millis(10);
/// Measuring a compiler's memory at the usual rate takes a tenth as long as the build.
const ROUGH_SAMPLE_PERIOD: Duration = Duration::from_millis(200);
/// Most runs are over by then, and their output waits in the pipe: one wake-up, not three.
const QUIET_START: Duration = Duration::from_millis(2);
/// On a machine this overloaded the run is given up.
const MAX_WALL_STRETCH: u32 = 10;
/// A wait that ends this much too late means that the machine slept, or was frozen.
const SLEEP: Duration = Duration::from_secs(1);

struct Monitor<'a> {
    request: &'a Request,
    scratch: &'a Scratch,
    supplier: &'a Supplier,
    tree: Tree,
    stdout: Capture,
    stderr: Capture,
    started: Instant,
    starved: Duration,
    /// For how long the samples have found it running, or waiting for a core.
    busy: Duration,
    last_sample: Duration,
}

/// What a supervisor keeps from one run to the next.
pub struct Runner<'a> {
    pub scratch: &'a Scratch,
    pub supplier: &'a Supplier,
    pub guard: Option<&'a Guard>,
    pub is_sandboxed: bool,
    /// Any activity on it cancels the run.
    pub judge: BorrowedFd<'a>,
    pub buffer: Vec<u8>,
    /// Made for the first run, since a supervisor may be started only to see whether it can be.
    #[cfg(target_os = "linux")]
    pub footprint: Option<super::footprint::Footprint>,
}

impl Runner<'_> {
    /// `files` are those that came with the request.
    pub fn run(&mut self, request: &Request, mut files: Vec<OwnedFd>) -> io::Result<Outcome> {
        let scratch = self.scratch;
        let ruleset = self
            .is_sandboxed
            .then(|| files.pop().ok_or(io::ErrorKind::InvalidInput))
            .transpose()?;
        let (stdout, stdout_pipe) = Capture::open(Keep::All {
            start: Vec::new(),
            spill_to: scratch.spill_file(),
        })?;
        let ends = Keep::Ends {
            tail: Vec::new(),
            head: None,
            spill_to: scratch.stderr_file(),
        };
        let (stderr, stderr_pipe) = Capture::open(ends)?;
        let [folder, input] = files
            .first_chunk()
            .ok_or(io::ErrorKind::InvalidInput)?
            .each_ref()
            .map(AsFd::as_fd);
        let output = files.get(2).map_or(stdout_pipe.as_fd(), AsFd::as_fd);
        let errors = if request.stderr_to_stdout {
            output
        } else {
            stderr_pipe.as_fd()
        };
        let (streams, rules, mut started) = (
            [input, output, errors],
            ruleset.as_ref().map(AsFd::as_fd),
            Instant::now(),
        );
        self.guard.inspect(|guard| guard.begin(request));
        let tree = Tree::new(spawn::spawn(
            &request.command,
            &request.budget,
            folder,
            streams,
            rules,
            || {
                #[cfg(target_os = "linux")]
                self.footprint
                    .get_or_insert_with(super::footprint::Footprint::new)
                    .keep_small();
                started = Instant::now();
            },
        )?);
        drop((files, stdout_pipe, stderr_pipe));

        let mut monitor = Monitor {
            request,
            scratch,
            supplier: self.supplier,
            tree,
            stdout,
            stderr,
            started,
            starved: Duration::ZERO,
            busy: Duration::ZERO,
            last_sample: Duration::ZERO,
        };
        let stopped = monitor.wait(self.judge, &mut self.buffer);
        let refusals = self.guard.map(Guard::end).unwrap_or_default();
        Ok(Outcome {
            refusals,
            ..monitor.finish(stopped?, &mut self.buffer)?
        })
    }
}

impl Monitor<'_> {
    /// Returns when the leader has ended, or with the reason to end it.
    fn wait(&mut self, judge: BorrowedFd<'_>, buffer: &mut [u8]) -> io::Result<Option<Stop>> {
        let has_exit_notice = self.tree.exit_notice.is_some();
        let period = if self.request.budget.is_rough {
            ROUGH_SAMPLE_PERIOD
        } else {
            SAMPLE_PERIOD
        };
        let mut next_sample = period;
        loop {
            let elapsed = self.started.elapsed();
            let (pipes, until) = match elapsed < QUIET_START {
                true => ([None, None], QUIET_START),
                false => (
                    [self.stdout.descriptor(), self.stderr.descriptor()],
                    next_sample,
                ),
            };
            let timeout = if has_exit_notice {
                until.saturating_sub(elapsed)
            } else {
                Duration::from_millis(1)
            };
            let exit = self.tree.exit_notice.as_ref().map(AsFd::as_fd);
            let [exited, cancelled, printed, complained] =
                poll([exit, Some(judge), pipes[0], pipes[1]], Some(timeout))?;
            let lateness = self.started.elapsed().saturating_sub(elapsed + timeout);
            if lateness > SLEEP {
                self.started += lateness;
            }

            let sample_is_due = self.started.elapsed() >= next_sample;
            if exited && self.request.is_timed {
                // The kernel forgets it once the program is reaped. Asking is no time of the program's either.
                let asked = Instant::now();
                self.starved = tree::starved() + asked.elapsed();
            }
            if exited || sample_is_due || !has_exit_notice {
                self.tree.reap();
            }
            if self.tree.end.is_some() {
                return Ok(None);
            }
            if cancelled {
                return Ok(Some(Stop::Cancelled));
            }
            if complained {
                self.stderr.pump(buffer)?;
            }
            if printed {
                self.stdout.pump(buffer)?;
                if self.stdout.total > self.request.budget.output_bytes {
                    return Ok(Some(Stop::Output));
                }
            }
            if sample_is_due {
                let before = cost_clock();
                if let Some(stop) = self.check_limits() {
                    return Ok(Some(stop));
                }
                // A large tree is slow to read, and watching must not take the core that it needs.
                next_sample = self.started.elapsed() + period.max((cost_clock() - before) * 5);
            }
        }
    }

    fn check_limits(&mut self) -> Option<Stop> {
        let budget = &self.request.budget;
        self.tree.sample();
        let elapsed = self.started.elapsed();
        if self.tree.is_busy {
            self.busy += elapsed.saturating_sub(self.last_sample);
        }
        self.last_sample = elapsed;
        // The files are measured first, since one may be copied in meanwhile.
        let all_bytes = self
            .scratch
            .added_bytes(self.request.preloaded_bytes)
            .unwrap_or(0);
        let file_bytes = all_bytes.saturating_sub(self.supplier.copied_bytes());
        if self.tree.peak_memory > budget.memory_bytes {
            Some(Stop::Memory)
        } else if self.stdout.total + file_bytes > budget.output_bytes {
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

    /// That time is the machine's fault. The kernel counts it for living threads; the samples cover ended processes.
    fn waited_for_a_core(&self) -> Duration {
        tree::starved().max(self.busy.saturating_sub(self.tree.cpu()))
    }

    fn finish(mut self, stopped: Option<Stop>, buffer: &mut [u8]) -> io::Result<Outcome> {
        let wall = self.started.elapsed();
        self.tree.kill();
        // No writer is left on Linux. Elsewhere one may have escaped, so the reading is bounded.
        for capture in [&mut self.stdout, &mut self.stderr] {
            let enough = capture.total + (2 << 20);
            while capture.pump(buffer)? && capture.total < enough {}
        }
        Ok(Outcome {
            end: self
                .tree
                .end
                .ok_or_else(|| io::Error::other("its exit status was lost"))?,
            stopped,
            cpu: self.tree.cpu(),
            wall,
            starved: self.starved,
            memory_bytes: self.tree.peak_memory,
            supplied_bytes: self.supplier.copied_bytes(),
            stdout_bytes: self.stdout.total,
            stdout: self.stdout.into_bytes(),
            stderr_bytes: self.stderr.total,
            stderr_tail: self.stderr.into_bytes().unwrap_or_default(),
            ..Outcome::default()
        })
    }
}

/// What sampling costs. Where it runs `ps`, most of the cost is another process's, so the wall clock serves.
fn cost_clock() -> Duration {
    let time = clock_gettime(if cfg!(target_os = "linux") {
        ClockId::ThreadCPUTime
    } else {
        ClockId::Monotonic
    });
    time.try_into().unwrap_or_default()
}
