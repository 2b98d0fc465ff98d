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
    let table = table.map(|table| table.stdout).unwrap_or_default();
    let mut usage = Usage::default();
    for line in String::from_utf8_lossy(&table).lines() {
        let fields: Vec<_> = line.split_whitespace().collect();
        if let [group, kib, time] = fields[..]
            && group.parse() == Ok(leader)
        {
            usage.cpu += parse_time(time);
            usage.largest = usage.largest.max(kib.parse::<u64>().unwrap_or(0) * 1024);
        }
    }
    usage
}

/// Reads a time such as `1:02.50`.
fn parse_time(time: &str) -> Duration {
    let mut seconds = 0.0;
    for part in time.split(':').flat_map(str::parse::<f64>) {
        seconds = seconds * 60.0 + part;
    }
    Duration::try_from_secs_f64(seconds).unwrap_or_default()
}
