//! Tries a few lines of Python with the sandbox and without it.

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::project::{ADD_SH, Project, Report};

const PRELUDE: &str = "import ctypes, fcntl, os, resource, socket, subprocess, sys, threading, time
libc = ctypes.CDLL(None, use_errno=True)
def call(result):
    if result < 0: raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))";

/// A workspace whose problem `p` has one other solution.
pub fn project() -> Project {
    Project::with("other.sh", ADD_SH)
}

/// The solution prints the answer only if `deed` raises no error.
pub fn attempt(project: &Project, deed: &str, flags: &str) -> Report {
    let root = project.root.display();
    let outside = project.outside("");
    let code = format!("{PRELUDE}\nROOT, OUTSIDE = '{root}', '{outside}'\n{deed}\nprint(5)\n");
    project
        .write("problems/p/s.py", code)
        .run(&format!("p/s.py --time-limit 20 {flags}"))
}

/// The deed fails with an error in the sandbox, and changes no file.
/// Without the sandbox it succeeds.
#[track_caller]
pub fn is_refused(project: &Project, deed: &str) -> Report {
    attempt(project, "", "--sandbox").is("AC");
    let before = files_but_the_solution(project);
    let report = attempt(project, deed, "--sandbox");
    assert_eq!(
        report.verdicts(),
        "s.py:RE",
        "{deed}\n{}",
        report.output.stderr
    );
    report.output.says("[Errno ");
    assert_eq!(files_but_the_solution(project), before, "{deed}");
    assert_eq!(attempt(project, deed, "").verdicts(), "s.py:AC", "{deed}");
    report
}

fn files_but_the_solution(project: &Project) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut files = project.snapshot();
    files.retain(|path, _| !path.ends_with("s.py"));
    files
}
