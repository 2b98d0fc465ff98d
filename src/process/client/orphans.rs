//! A supervisor that is killed cannot end its programs. The judge adopts them, and ends them here.

use std::io;
use std::process::{Child, Command};
use std::sync::{LazyLock, Mutex};

use libc::pid_t;
use rustix::process::{Pid, Signal, WaitOptions, kill_process, waitpid};

use crate::process::tree;

/// The judge's children that are no orphans: the supervisors, and any that came with the process.
static OWN_CHILDREN: LazyLock<Mutex<Vec<pid_t>>> = LazyLock::new(|| {
    tree::adopt_orphans();
    Mutex::new(tree::children())
});

pub fn start_supervisor(command: &mut Command) -> io::Result<Child> {
    // The lock comes first, so that no other thread takes the new child for an orphan.
    let mut own_children = OWN_CHILDREN.lock().unwrap();
    let child = command.spawn()?;
    own_children.push(child.id() as pid_t);
    Ok(child)
}

/// Returns when the supervisor is gone, with all that it started.
pub fn wait_for(supervisor: &mut Child) {
    let has_cleaned_up = supervisor.wait().is_ok_and(|status| status.success());
    let mut own_children = OWN_CHILDREN.lock().unwrap();
    own_children.retain(|&pid| pid != supervisor.id() as pid_t);
    if has_cleaned_up {
        return;
    }
    // Each orphan that ends hands its own children to the judge.
    while end_orphans(&own_children) > 0 {}
}

/// Returns how many it has ended.
fn end_orphans(own_children: &[pid_t]) -> usize {
    let mut ended = 0;
    for pid in tree::children() {
        // A program is never in the judge's own session.
        let is_orphan = !own_children.contains(&pid) && session_of(pid) != session_of(0);
        if is_orphan && Pid::from_raw(pid).is_some_and(kill_and_reap) {
            ended += 1;
        }
    }
    ended
}

/// In a container the answer may be 0, which `rustix` cannot return.
fn session_of(pid: pid_t) -> pid_t {
    // SAFETY: the call takes no pointer.
    unsafe { libc::getsid(pid) }
}

fn kill_and_reap(pid: Pid) -> bool {
    kill_process(pid, Signal::KILL).is_ok() && waitpid(Some(pid), WaitOptions::empty()).is_ok()
}
