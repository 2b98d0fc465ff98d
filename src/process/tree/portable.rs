//! For Unix systems without `/proc`: the tree is the leader's process group, as `ps` shows it.

use std::os::fd::OwnedFd;
use std::process::Command;
use std::time::Duration;

use libc::pid_t;

use super::usage::Usage;

pub const MAXRSS_UNIT: u64 = if cfg!(target_vendor = "apple") {
    1
} else {
    1024
};
pub const ADOPTS_ORPHANS: bool = false;

pub fn adopt_orphans() {}

pub fn exit_notice(_pid: pid_t) -> Option<OwnedFd> {
    None
}

pub fn children() -> Vec<pid_t> {
    Vec::new()
}

pub fn descendants() -> Vec<pid_t> {
    Vec::new()
}

pub fn starved() -> Duration {
    Duration::ZERO
}

/// Shared pages cannot be told apart here, so only the largest process counts.
pub fn sample(leader: pid_t, _peak_so_far: u64) -> Usage {
    let table = Command::new("/bin/ps")
        .args(["-A", "-o", "pgid=", "-o", "rss=", "-o", "time="])
        .output();
    let mut sample = Usage::default();
    for line in
        String::from_utf8_lossy(&table.map(|table| table.stdout).unwrap_or_default()).lines()
    {
        let [group, kib, time] = line.split_whitespace().collect::<Vec<_>>()[..] else {
            continue;
        };
        if group.parse() == Ok(leader) {
            let seconds = time
                .split(':')
                .filter_map(|part| part.parse::<f64>().ok())
                .fold(0.0, |sum, part| sum * 60.0 + part);
            sample.cpu += Duration::try_from_secs_f64(seconds).unwrap_or_default();
            sample.largest = sample.largest.max(kib.parse::<u64>().unwrap_or(0) * 1024);
        }
    }
    sample
}
