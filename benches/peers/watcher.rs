//! A `judge run --watch` that keeps running, and the time from a save to its verdict.

use std::cell::RefCell;
use std::io::{BufRead, BufReader, Lines};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use crate::fixtures::append_line;
use crate::programs::{judge, search_path};

const ROUND_IS_OVER: &str = "watching for changes";

pub struct Watcher {
    process: Child,
    lines: RefCell<Lines<BufReader<ChildStdout>>>,
}

impl Watcher {
    /// Returns when the first round is over.
    pub fn start(root: &Path, targets: &[&str]) -> Self {
        let mut process = Command::new(judge())
            .args(["run", "--watch"])
            .args(targets)
            .current_dir(root)
            .env("PATH", search_path())
            .env_remove("LD_LIBRARY_PATH")
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let lines = BufReader::new(process.stdout.take().unwrap()).lines();
        let watcher = Self {
            process,
            lines: RefCell::new(lines),
        };
        watcher.wait_for(ROUND_IS_OVER);
        watcher
    }

    /// The first verdict must be that of the source. The rest of the round is not timed.
    pub fn time_a_save(&self, source: &Path) -> Duration {
        let started = Instant::now();
        append_line(source, "// An edit.");
        let verdict = self.wait_for("  AC  ");
        let elapsed = started.elapsed();
        assert!(verdict.contains(source.file_name().unwrap().to_str().unwrap()));
        self.wait_for(ROUND_IS_OVER);
        elapsed
    }

    fn wait_for(&self, start: &str) -> String {
        let mut lines = self.lines.borrow_mut();
        let mut lines = lines.by_ref().map(Result::unwrap);
        lines.find(|line| line.starts_with(start)).unwrap()
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
