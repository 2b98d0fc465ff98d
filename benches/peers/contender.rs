//! A command that is timed, and its times so far.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crate::programs::{find, search_path};

pub const GNU_TIME: &str = "/usr/bin/time";

pub struct Contender<'a> {
    pub name: &'static str,
    pub times: Vec<Duration>,
    command: Vec<String>,
    /// The contender is skipped where this program is not installed.
    needed_program: String,
    exit_code: i32,
    input_file: Option<&'static str>,
    prepare: Box<dyn Fn() + 'a>,
    /// Takes the place of the command, for something that is no whole process.
    timer: Option<Box<dyn Fn() -> Duration + 'a>>,
}

impl<'a> Contender<'a> {
    pub fn new(name: &'static str, command: &str) -> Self {
        let command = shlex::split(command).unwrap();
        Self {
            name,
            times: Vec::new(),
            needed_program: command[0].clone(),
            command,
            exit_code: 0,
            input_file: None,
            prepare: Box::new(|| {}),
            timer: None,
        }
    }

    /// For a step of a judge that keeps running.
    pub fn timed_by(name: &'static str, timer: impl Fn() -> Duration + 'a) -> Self {
        Self {
            timer: Some(Box::new(timer)),
            ..Self::new(name, "judge")
        }
    }

    /// Any other exit code stops the benchmark, since a tool that gives up is not fast.
    pub fn exiting(mut self, exit_code: i32) -> Self {
        self.exit_code = exit_code;
        self
    }

    /// Names the program that a shell command starts.
    pub fn needing(mut self, program: &str) -> Self {
        self.needed_program = program.to_owned();
        self
    }

    pub fn reading(mut self, file: &'static str) -> Self {
        self.input_file = Some(file);
        self
    }

    /// `prepare` is called before each run, and is not timed.
    pub fn prepared_by(mut self, prepare: impl Fn() + 'a) -> Self {
        self.prepare = Box::new(prepare);
        self
    }

    /// Removes a folder before each run, so that nothing is built yet.
    pub fn without(self, built: PathBuf) -> Self {
        self.prepared_by(move || {
            if built.exists() {
                fs::remove_dir_all(&built).unwrap();
            }
        })
    }

    pub fn is_installed(&self, folder: &Path) -> bool {
        find(&self.needed_program, folder).is_some()
    }

    pub fn time(&self, folder: &Path) -> Duration {
        if let Some(timer) = &self.timer {
            return timer();
        }
        // The program is found first, so that no contender pays for a search.
        let mut command = Command::new(find(&self.command[0], folder).unwrap());
        command.args(&self.command[1..]);
        self.run(command, folder)
    }

    /// GNU time measures the peak, since a child of this process would inherit this one's.
    pub fn peak_memory_mib(&self, folder: &Path) -> f64 {
        let mut command = Command::new(GNU_TIME);
        command.args(["-f", "%M", "-o", "peak"]).args(&self.command);
        self.run(command, folder);
        let report = fs::read_to_string(folder.join("peak")).unwrap();
        let kib: f64 = report.lines().last().unwrap().parse().unwrap();
        kib / 1024.0
    }

    pub fn median_time(&self) -> Duration {
        let mut times = self.times.clone();
        times.sort();
        times[times.len() / 2]
    }

    fn run(&self, mut command: Command, folder: &Path) -> Duration {
        (self.prepare)();
        let input = match self.input_file {
            Some(name) => File::open(folder.join(name)).unwrap().into(),
            None => Stdio::null(),
        };
        command
            .current_dir(folder)
            .env("PATH", search_path())
            .env("XDG_CACHE_HOME", folder.join("cache"))
            // Cargo's library path would make every dynamic program search more folders.
            .env_remove("LD_LIBRARY_PATH")
            .stdin(input)
            .stdout(Stdio::null())
            .stderr(Stdio::null());

        let started = Instant::now();
        let status = command.status().unwrap();
        let elapsed = started.elapsed();
        assert_eq!(status.code(), Some(self.exit_code), "{command:?}");
        elapsed
    }
}
