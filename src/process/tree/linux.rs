//! Reads the tree from `/proc`. As a subreaper, this process is an ancestor of everything in it.

use std::collections::HashMap;
use std::fs;
use std::os::fd::OwnedFd;
use std::time::Duration;

use libc::pid_t;
use rustix::{param, process};

use super::usage::Usage;
use crate::support::files;

pub const MAXRSS_UNIT: u64 = 1024;
pub const ADOPTS_ORPHANS: bool = true;

/// Makes orphans this process's children.
pub fn adopt_orphans() {
    let _ = process::set_child_subreaper(Some(process::getpid()));
}

pub fn exit_notice(pid: pid_t) -> Option<OwnedFd> {
    process::pidfd_open(process::Pid::from_raw(pid)?, process::PidfdFlags::empty()).ok()
}

pub fn children() -> Vec<pid_t> {
    ChildLists::new().children_of(own_pid())
}

/// Parents come before their children, so a child reaped meanwhile is never counted twice.
pub fn descendants() -> Vec<pid_t> {
    let lists = ChildLists::new();
    let mut found = vec![own_pid()];
    let mut next = 0;
    while let Some(&parent) = found.get(next) {
        next += 1;
        for child in lists.children_of(parent) {
            if !found.contains(&child) {
                found.push(child);
            }
        }
    }
    found.split_off(1)
}

/// A list of children may skip one when another ends, so this follows the line of parents instead.
pub fn is_descendant(mut pid: pid_t) -> bool {
    while let Some(parent) = parent_of(pid) {
        if parent == own_pid() {
            return true;
        }
        // A parent that has just ended has left `pid` to another, which the next turn finds.
        if parent_of(parent).is_some() || parent_of(pid) == Some(parent) {
            pid = parent;
        }
    }
    false
}

fn parent_of(pid: pid_t) -> Option<pid_t> {
    Some(ProcessStat::read(pid)?.parent)
}

pub fn sample(_leader: pid_t, peak_so_far: u64) -> Usage {
    let processes: Vec<_> = descendants()
        .into_iter()
        .filter_map(ProcessStat::read)
        .collect();
    let ticks: u64 = processes.iter().map(|process| process.ticks).sum();
    let owners: Vec<_> = processes
        .iter()
        .filter(|process| process.pages > 0 && !process.borrows_memory(&processes))
        .collect();
    let resident = owners.iter().map(|process| process.resident_bytes());

    // Reading shares walks page tables, so it is done only when the answer could matter.
    let mut together = 0;
    if owners.len() > 1 && resident.clone().sum::<u64>() > peak_so_far {
        together = owners
            .iter()
            .filter_map(|process| proportional_bytes(process.pid))
            .sum();
    }
    Usage {
        cpu: Duration::from_millis(ticks * 1000 / param::clock_ticks_per_second()),
        is_busy: processes.iter().any(|process| process.is_busy),
        largest: resident.max().unwrap_or(0),
        together,
    }
}

/// The longest that any one thread has waited for a core.
pub fn starved() -> Duration {
    let waits = descendants()
        .into_iter()
        .flat_map(|pid| task_files(pid, "schedstat"))
        .filter_map(|line| numbers(&line).nth(1));
    Duration::from_nanos(waits.max().unwrap_or(0))
}

/// A process that has ended counts until it is waited for.
pub fn count_threads() -> u32 {
    descendants()
        .into_iter()
        .filter_map(ProcessStat::read)
        .map(|process| process.threads.max(1))
        .sum()
}

enum ChildLists {
    /// Each thread has a `children` file.
    FromKernel,
    /// The kernel was built without those files, so every process has been asked for its parent.
    Scanned(HashMap<pid_t, Vec<pid_t>>),
}

impl ChildLists {
    fn new() -> Self {
        if fs::exists("/proc/thread-self/children").unwrap_or(false) {
            return Self::FromKernel;
        }
        let mut by_parent: HashMap<_, Vec<_>> = HashMap::new();
        let pids = files::entries("/proc").filter_map(|path| files::name_of(&path).parse().ok());
        for process in pids.filter_map(ProcessStat::read) {
            by_parent
                .entry(process.parent)
                .or_default()
                .push(process.pid);
        }
        Self::Scanned(by_parent)
    }

    fn children_of(&self, parent: pid_t) -> Vec<pid_t> {
        if let Self::Scanned(by_parent) = self {
            return by_parent.get(&parent).cloned().unwrap_or_default();
        }
        let mut children = Vec::new();
        for list in task_files(parent, "children") {
            children.extend(numbers(&list).map(|pid| pid as pid_t));
        }
        children
    }
}

/// What `/proc/PID/stat` says of a process.
struct ProcessStat {
    pid: pid_t,
    parent: pid_t,
    /// The first thread is running, or waiting for a core.
    is_busy: bool,
    threads: u32,
    /// The CPU time of the process, and of the children that it has waited for.
    ticks: u64,
    address_space: u64,
    /// The resident memory.
    pages: u64,
}

impl ProcessStat {
    fn read(pid: pid_t) -> Option<Self> {
        Self::parse(pid, &fs::read(format!("/proc/{pid}/stat")).ok()?)
    }

    fn parse(pid: pid_t, line: &[u8]) -> Option<Self> {
        // The second field is a name that may hold anything.
        let name_end = memchr::memrchr(b')', line)?;
        let after_name = str::from_utf8(&line[name_end + 1..]).ok()?;
        let fields: Vec<_> = after_name.split_ascii_whitespace().collect();
        // The fields are numbered as in the manual page `proc_pid_stat`.
        let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
        Some(Self {
            pid,
            parent: field(4)? as pid_t,
            is_busy: fields.first() == Some(&"R"),
            threads: field(20)? as u32,
            ticks: field(14)? + field(15)? + field(16)? + field(17)?,
            address_space: field(23)?,
            pages: field(24)?,
        })
    }

    fn resident_bytes(&self) -> u64 {
        self.pages * param::page_size() as u64
    }

    /// Between `vfork` and `exec` a child shows its parent's memory, to the page, as its own.
    fn borrows_memory(&self, all: &[Self]) -> bool {
        all.iter().any(|other| {
            other.pid == self.parent
                && other.address_space == self.address_space
                && other.pages == self.pages
        })
    }
}

/// A process's memory, with each shared page divided among those that share it.
fn proportional_bytes(pid: pid_t) -> Option<u64> {
    // Some kernels lack the summary. A process may hide both files, and its pages then all count.
    let maps = fs::read(format!("/proc/{pid}/smaps_rollup"))
        .or_else(|_| fs::read(format!("/proc/{pid}/smaps")));
    let Ok(maps) = maps else {
        return Some(ProcessStat::read(pid)?.resident_bytes());
    };
    let kib: u64 = String::from_utf8_lossy(&maps)
        .lines()
        .filter_map(|line| numbers(line.strip_prefix("Pss:")?).next())
        .sum();
    Some(kib * 1024)
}

fn own_pid() -> pid_t {
    std::process::id() as pid_t
}

/// The text of the file with this name, for each thread of a process.
fn task_files(pid: pid_t, name: &'static str) -> impl Iterator<Item = String> {
    files::entries(format!("/proc/{pid}/task"))
        .filter_map(move |task| fs::read_to_string(task.join(name)).ok())
}

fn numbers(text: &str) -> impl Iterator<Item = u64> {
    text.split_ascii_whitespace()
        .filter_map(|word| word.parse().ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_programs_name_cannot_shift_the_fields() {
        let line =
            b"7 (a) S 1 \xff) R 4 5 6 7 8 9 10 11 12 13 1 20 300 4000 18 19 2 21 22 8192 3 25";
        let process = ProcessStat::parse(7, line).unwrap();
        assert!(process.is_busy);
        assert_eq!(process.parent, 4);
        assert_eq!(process.ticks, 4321);
        assert_eq!(process.threads, 2);
        assert_eq!(process.address_space, 8192);
        assert_eq!(process.pages, 3);
    }
}
