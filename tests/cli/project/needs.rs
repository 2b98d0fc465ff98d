//! Skips a test when the machine lacks what it needs. In CI, a skip is a failure.

use std::collections::BTreeMap;
use std::io::Write;
use std::process::Command;
use std::sync::{LazyLock, Mutex};

use super::folder::{ADD_SH, Project};

/// Ends the test early, saying so, unless each shell command succeeds.
macro_rules! needs {
    ($($command:expr),+) => {
        if ![$($command),+].into_iter().all(crate::project::is_available) {
            return;
        }
    };
}

/// Ends the test early, saying so, unless this system has a sandbox.
macro_rules! needs_a_sandbox {
    () => {
        if !crate::project::has_a_sandbox() {
            return;
        }
    };
}

/// False under `JUDGE_OBSERVE=0`, with which the tests run as on a system that cannot observe.
pub(super) fn may_observe() -> bool {
    std::env::var_os("JUDGE_OBSERVE").is_none_or(|value| value != "0")
}

/// Whether the shell command succeeds. The answer is remembered, since a JVM is slow to start.
pub fn is_available(command: &str) -> bool {
    static KNOWN: Mutex<BTreeMap<String, bool>> = Mutex::new(BTreeMap::new());
    let works = *KNOWN
        .lock()
        .unwrap()
        .entry(command.to_owned())
        .or_insert_with(|| succeeds(command));
    has(&format!("`{command}`"), works)
}

pub fn succeeds(command: &str) -> bool {
    let output = Command::new("sh").args(["-c", command]).output();
    output.is_ok_and(|output| output.status.success())
}

/// Only the judge's own refusal counts, so that a broken sandbox fails tests and skips none.
pub fn has_a_sandbox() -> bool {
    static IS_REFUSED: LazyLock<bool> = LazyLock::new(|| {
        let output = Project::with("s.sh", ADD_SH).judge("--sandbox");
        output.stderr.contains("cannot start the sandbox")
    });
    has("the sandbox", !*IS_REFUSED)
}

/// Returns `works`, and says that the test is skipped when that is false.
pub fn has(need: &str, works: bool) -> bool {
    if !works {
        let is_in_ci = std::env::var_os("CI").is_some();
        assert!(!is_in_ci, "CI requires {need} to work");
        say_skipped(need);
    }
    works
}

pub fn say_skipped(need: &str) {
    let thread = std::thread::current();
    let test = thread.name().unwrap_or("a test");
    // The test harness would swallow an `eprintln!`.
    let _ = writeln!(
        std::io::stderr(),
        "skipped {test}: {need} does not work here"
    );
}
