//! A running program and all its descendants: their usage, and their end.

#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(not(target_os = "linux"), path = "portable.rs")]
mod platform;
mod usage;

use std::os::fd::OwnedFd;
use std::time::Duration;

use libc::pid_t;
use rustix::process::{Pid, Signal, kill_process, kill_process_group};

#[cfg(target_os = "linux")]
pub use self::platform::count_threads;
pub use self::platform::{adopt_orphans, children, starved};
use super::protocol::End;

/// Dropping it kills whatever still runs.
#[derive(Default)]
pub struct Tree {
    leader: pid_t,
    /// Readable once the leader has ended, where the system can tell.
    pub exit_notice: Option<OwnedFd>,
    pub end: Option<End>,
    pub peak_memory: u64,
    /// At the last sample, some process was running or waiting for a core.
    pub is_busy: bool,
    reaped_cpu: Duration,
    sampled_cpu: Duration,
    last_together: u64,
    childless: bool,
}

impl Tree {
    pub fn new(leader: pid_t) -> Self {
        let mut tree = Self::default();
        (tree.leader, tree.exit_notice) = (leader, platform::exit_notice(leader));
        tree
    }

    /// Samples also see the children of a program that never waits for them.
    pub fn cpu(&self) -> Duration {
        self.reaped_cpu.max(self.sampled_cpu)
    }

    pub fn sample(&mut self) {
        let sample = platform::sample(self.leader, self.peak_memory);
        self.sampled_cpu = self.sampled_cpu.max(self.reaped_cpu + sample.cpu);
        // Shares of memory shift while processes fork and exit, so a sum counts once two samples agree.
        self.peak_memory = self
            .peak_memory
            .max(sample.largest)
            .max(sample.together.min(self.last_together));
        self.last_together = sample.together;
        self.is_busy = sample.is_busy;
    }

    /// Collects every child that has ended.
    pub fn reap(&mut self) {
        while self.reap_one() {}
    }

    fn reap_one(&mut self) -> bool {
        let mut status = 0;
        // SAFETY: all zeroes is a valid `rusage`, and both pointers are valid for the call.
        let (pid, usage) = unsafe {
            let mut usage: libc::rusage = std::mem::zeroed();
            (
                libc::wait4(-1, &mut status, libc::WNOHANG, &mut usage),
                usage,
            )
        };
        if pid <= 0 {
            self.childless =
                pid < 0 && std::io::Error::last_os_error().raw_os_error() == Some(libc::ECHILD);
            return false;
        }
        let duration =
            |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
        self.reaped_cpu += duration(usage.ru_utime) + duration(usage.ru_stime);
        self.peak_memory = self
            .peak_memory
            .max(usage.ru_maxrss as u64 * platform::MAXRSS_UNIT);
        if pid == self.leader {
            self.end = Some(match libc::WIFSIGNALED(status) {
                true => End::Signaled(libc::WTERMSIG(status)),
                false => End::Exited(libc::WEXITSTATUS(status)),
            });
        }
        true
    }

    /// Returns when no process of the tree is left.
    pub fn kill(&mut self) {
        if !platform::ADOPTS_ORPHANS || !self.childless {
            kill(-self.leader);
        }
        while !self.childless {
            if self.end.is_none() {
                kill(self.leader);
            }
            platform::descendants().into_iter().for_each(kill);
            self.reap();
            if !self.childless {
                // Never a blocking wait: a process may have forked after it was listed.
                std::thread::sleep(Duration::from_micros(200));
            }
        }
    }
}

impl Drop for Tree {
    fn drop(&mut self) {
        if !self.childless {
            self.kill();
        }
    }
}

/// A negative target is a process group.
fn kill(target: pid_t) {
    let send = if target < 0 {
        kill_process_group
    } else {
        kill_process
    };
    let _ = Pid::from_raw(target.abs()).map(|pid| send(pid, Signal::KILL));
}
