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
    child_finder()(std::process::id() as pid_t)
}

fn child_finder() -> impl Fn(pid_t) -> Vec<pid_t> {
    let by_parent =
        (!fs::exists("/proc/thread-self/children").unwrap_or(false)).then(scan_all_processes);
    move |parent| match &by_parent {
        Some(by_parent) => by_parent.get(&parent).cloned().unwrap_or_default(),
        None => task_files(parent, "children")
            .flat_map(|list| numbers(&list).map(|pid| pid as pid_t).collect::<Vec<_>>())
            .collect(),
    }
}

/// Parents come before their children, so a child reaped meanwhile is never counted twice.
pub fn descendants() -> Vec<pid_t> {
    let (children_of, mut found) = (child_finder(), vec![std::process::id() as pid_t]);
    let mut next = 0;
    while let Some(&parent) = found.get(next) {
        next += 1;
        for child in children_of(parent) {
            if !found.contains(&child) {
                found.push(child);
            }
        }
    }
    found.split_off(1)
}

/// For kernels built without the `children` files.
fn scan_all_processes() -> HashMap<pid_t, Vec<pid_t>> {
    let mut by_parent: HashMap<_, Vec<_>> = HashMap::new();
    let pids = files::entries("/proc").filter_map(|path| files::name_of(&path).parse().ok());
    for process in pids.filter_map(Process::read) {
        by_parent
            .entry(process.parent)
            .or_default()
            .push(process.pid);
    }
    by_parent
}

pub fn sample(_leader: pid_t, peak_so_far: u64) -> Usage {
    let (ticks_per_second, page) = (param::clock_ticks_per_second(), param::page_size() as u64);
    let processes: Vec<_> = descendants()
        .into_iter()
        .filter_map(Process::read)
        .collect();
    let ticks: u64 = processes.iter().map(|process| process.ticks).sum();
    let owners: Vec<_> = processes
        .iter()
        .filter(|process| process.pages > 0 && !process.borrows_memory(&processes))
        .collect();
    let resident = || owners.iter().map(|process| process.pages * page);
    // Reading shares walks page tables, so it is done only when the answer could matter.
    let may_be_a_peak = owners.len() > 1 && resident().sum::<u64>() > peak_so_far;
    Usage {
        cpu: Duration::from_millis(ticks * 1000 / ticks_per_second),
        is_busy: processes.iter().any(|process| process.is_busy),
        largest: resident().max().unwrap_or(0),
        together: owners
            .iter()
            .filter(|_| may_be_a_peak)
            .filter_map(|process| proportional_bytes(process.pid))
            .sum(),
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
        .filter_map(Process::read)
        .map(|process| process.threads.max(1))
        .sum()
}

struct Process {
    pid: pid_t,
    parent: pid_t,
    /// Its first thread is running, or waiting for a core.
    is_busy: bool,
    threads: u32,
    /// Its own and those of the children that it has waited for.
    ticks: u64,
    address_space: u64,
    pages: u64,
}

impl Process {
    fn read(pid: pid_t) -> Option<Self> {
        let line = fs::read(format!("/proc/{pid}/stat")).ok()?;
        // The second field is a name that may hold anything.
        let after_name = str::from_utf8(&line[memchr::memrchr(b')', &line)? + 1..]).ok()?;
        let fields: Vec<_> = after_name.split_ascii_whitespace().collect();
        let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
        Some(Self {
            pid,
            parent: field(4)? as pid_t,
            is_busy: fields.first() == Some(&"R"),
            threads: field(20)? as u32,
            ticks: (14..=17).map(field).sum::<Option<u64>>()?,
            address_space: field(23)?,
            pages: field(24)?,
        })
    }

    /// Between `vfork` and `exec` a child shows its parent's memory, to the page, as its own.
    fn borrows_memory(&self, all: &[Self]) -> bool {
        all.iter().any(|other| {
            other.pid == self.parent
                && (other.address_space, other.pages) == (self.address_space, self.pages)
        })
    }
}

/// Some kernels lack the summary, and a process may hide both files. Its shared pages then count in full.
fn proportional_bytes(pid: pid_t) -> Option<u64> {
    let Some(maps) = ["smaps_rollup", "smaps"]
        .iter()
        .find_map(|name| fs::read(format!("/proc/{pid}/{name}")).ok())
    else {
        return Some(Process::read(pid)?.pages * param::page_size() as u64);
    };
    let kib: u64 = String::from_utf8_lossy(&maps)
        .lines()
        .filter_map(|line| numbers(line.strip_prefix("Pss:")?).next())
        .sum();
    Some(kib * 1024)
}

fn task_files(pid: pid_t, name: &'static str) -> impl Iterator<Item = String> {
    files::entries(format!("/proc/{pid}/task"))
        .filter_map(move |task| fs::read_to_string(task.join(name)).ok())
}

fn numbers(text: &str) -> impl Iterator<Item = u64> {
    text.split_ascii_whitespace()
        .filter_map(|word| word.parse().ok())
}
