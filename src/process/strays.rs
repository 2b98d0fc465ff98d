//! A supervisor that is killed cannot end its programs. The judge adopts them, and ends them here.

use std::io;
use std::process::{Child, Command};
use std::sync::{LazyLock, Mutex};

use libc::pid_t;
use rustix::process::{Pid, Signal, WaitOptions, kill_process, waitpid};

use super::tree;

/// The supervisors, and any children that came with the process.
static KNOWN: LazyLock<Mutex<Vec<pid_t>>> = LazyLock::new(|| {
    tree::adopt_orphans();
    Mutex::new(tree::children())
});

pub fn start_supervisor(command: &mut Command) -> io::Result<Child> {
    let mut known = KNOWN.lock().unwrap();
    command
        .spawn()
        .inspect(|child| known.push(child.id() as pid_t))
}

/// Returns when the supervisor is gone, with all that it started.
pub fn wait_for(supervisor: &mut Child) {
    let has_cleaned_up = supervisor.wait().is_ok_and(|status| status.success());
    let mut known = KNOWN.lock().unwrap();
    known.retain(|&pid| pid != supervisor.id() as pid_t);
    // A program is never in the judge's own session.
    let strays = || {
        let others = tree::children()
            .into_iter()
            .filter(|pid| !known.contains(pid));
        others
            .filter(|&pid| session_of(pid) != session_of(0))
            .filter_map(Pid::from_raw)
            .collect::<Vec<_>>()
    };
    // Each one that ends hands its own children to the judge.
    while !has_cleaned_up && strays().into_iter().filter(|&pid| end(pid)).count() > 0 {}
}

/// In a container the answer may be 0, which `rustix` cannot return.
fn session_of(pid: pid_t) -> pid_t {
    // SAFETY: the call takes no pointer.
    unsafe { libc::getsid(pid) }
}

fn end(pid: Pid) -> bool {
    kill_process(pid, Signal::KILL).is_ok() && waitpid(Some(pid), WaitOptions::empty()).is_ok()
}
