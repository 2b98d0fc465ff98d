//! A running program and all its descendants: their usage, and their end.

#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(not(target_os = "linux"), path = "portable.rs")]
mod platform;
mod usage;

use std::os::fd::OwnedFd;
use std::time::Duration;

use libc::pid_t;
use rustix::process::{Pid, Signal, kill_process, kill_process_group};

pub use self::platform::{adopt_orphans, children, starved};
#[cfg(target_os = "linux")]
pub use self::platform::{count_threads, descendants, is_descendant};
use super::outcome::End;

/// Dropping the tree kills whatever still runs.
#[derive(Default)]
pub struct ProcessTree {
    /// The first process, which leads the process group.
    leader: pid_t,
    /// Readable once the leader has ended, where the system can tell.
    pub exit_notice: Option<OwnedFd>,
    /// How the leader ended, once it is reaped.
    pub end: Option<End>,
    pub peak_memory: u64,
    /// At the last sample, some process was running or waiting for a core.
    pub is_busy: bool,
    reaped_cpu: Duration,
    sampled_cpu: Duration,
    /// The last sample's `together`.
    last_together: u64,
    /// Every process has been reaped.
    is_empty: bool,
}

impl ProcessTree {
    pub fn new(leader: pid_t) -> Self {
        let mut tree = Self::default();
        tree.leader = leader;
        tree.exit_notice = platform::exit_notice(leader);
        tree
    }

    /// Samples also see the children of a program that never waits for them.
    pub fn cpu(&self) -> Duration {
        self.reaped_cpu.max(self.sampled_cpu)
    }

    pub fn sample(&mut self) {
        let sample = platform::sample(self.leader, self.peak_memory);
        self.sampled_cpu = self.sampled_cpu.max(self.reaped_cpu + sample.cpu);
        // Shares of memory shift while processes fork and exit, so a sum needs two samples.
        let confirmed_sum = sample.together.min(self.last_together);
        self.peak_memory = self.peak_memory.max(sample.largest).max(confirmed_sum);
        self.last_together = sample.together;
        self.is_busy = sample.is_busy;
    }

    /// Collects every child that has ended.
    pub fn reap(&mut self) {
        while self.reap_one() {}
    }

    fn reap_one(&mut self) -> bool {
        let mut status = 0;
        // SAFETY: all zeroes is a valid `rusage`.
        let mut usage: libc::rusage = unsafe { std::mem::zeroed() };
        // SAFETY: both pointers are valid for the call.
        let pid = unsafe { libc::wait4(-1, &mut status, libc::WNOHANG, &mut usage) };
        if pid <= 0 {
            self.is_empty =
                pid < 0 && std::io::Error::last_os_error().raw_os_error() == Some(libc::ECHILD);
            return false;
        }
        self.reaped_cpu += duration(usage.ru_utime) + duration(usage.ru_stime);
        let peak_memory = usage.ru_maxrss as u64 * platform::MAXRSS_UNIT;
        self.peak_memory = self.peak_memory.max(peak_memory);
        if pid == self.leader {
            self.end = Some(end_of(status));
        }
        true
    }

    /// Returns when no process of the tree is left.
    pub fn kill(&mut self) {
        if !platform::ADOPTS_ORPHANS || !self.is_empty {
            kill_group(self.leader);
        }
        while !self.is_empty {
            if self.end.is_none() {
                kill(self.leader);
            }
            platform::descendants().into_iter().for_each(kill);
            self.reap();
            if !self.is_empty {
                // Never a blocking wait: a process may have forked after it was listed.
                std::thread::sleep(Duration::from_micros(200));
            }
        }
    }
}

impl Drop for ProcessTree {
    fn drop(&mut self) {
        if !self.is_empty {
            self.kill();
        }
    }
}

fn duration(time: libc::timeval) -> Duration {
    Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000)
}

fn end_of(status: libc::c_int) -> End {
    if libc::WIFSIGNALED(status) {
        End::Signaled(libc::WTERMSIG(status))
    } else {
        End::Exited(libc::WEXITSTATUS(status))
    }
}

fn kill(pid: pid_t) {
    if let Some(pid) = Pid::from_raw(pid) {
        let _ = kill_process(pid, Signal::KILL);
    }
}

fn kill_group(leader: pid_t) {
    if let Some(leader) = Pid::from_raw(leader) {
        let _ = kill_process_group(leader, Signal::KILL);
    }
}
