//! Follows the processes that a test has started.

use std::fs;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use super::folder::Project;

/// This deadline only keeps a broken judge from hanging the tests.
const LONGEST_WAIT: Duration = Duration::from_secs(120);

impl Project {
    /// The process ids that solutions have appended to the file `pids` beside the root.
    pub fn noted_processes(&self) -> Vec<String> {
        let pids = fs::read_to_string(self.outside("pids")).unwrap_or_default();
        pids.split_whitespace().map(str::to_owned).collect()
    }

    /// The noted processes that are still alive.
    pub fn survivors(&self) -> Vec<String> {
        let mut pids = self.noted_processes();
        assert!(!pids.is_empty(), "no process was noted");
        pids.retain(|pid| signal(pid, "0"));
        pids
    }
}

/// Sends the signal, and returns whether the process was there to get it.
pub fn signal(pid: &str, name: &str) -> bool {
    Command::new("sh")
        .args(["-c", &format!("kill -{name} {pid}")])
        .stderr(Stdio::null())
        .status()
        .unwrap()
        .success()
}

#[track_caller]
pub fn wait_until(what: &str, mut condition: impl FnMut() -> bool) {
    let started = Instant::now();
    while !condition() {
        assert!(
            started.elapsed() < LONGEST_WAIT,
            "still waiting until {what}"
        );
        std::thread::sleep(Duration::from_millis(10));
    }
}
