//! A throwaway folder to run the judge in.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

pub const JUDGE: &str = env!("CARGO_BIN_EXE_judge");
pub const REPOSITORY: &str = env!("CARGO_MANIFEST_DIR");
/// Adds the two numbers of its input.
pub const ADD_SH: &str = "read a b; echo $((a + b))\n";

/// Ends the test early, saying so, unless each command succeeds. In CI that is a failure.
macro_rules! needs {
    ($($command:expr),+) => {
        if ![$($command),+].into_iter().all(crate::project::is_available) {
            return;
        }
    };
}

/// The same, unless this system has a sandbox.
macro_rules! needs_a_sandbox {
    () => {
        if !crate::project::has_a_sandbox() {
            return;
        }
    };
}

/// Only the judge's own refusal counts, so that a broken sandbox fails the tests and does not skip them.
pub fn has_a_sandbox() -> bool {
    static WORKS: std::sync::OnceLock<bool> = std::sync::OnceLock::new();
    let works = || {
        !Project::with("s.sh", ADD_SH)
            .judge("--sandbox")
            .stderr
            .contains("cannot start the sandbox")
    };
    has("the sandbox", *WORKS.get_or_init(works))
}

pub fn is_available(command: &str) -> bool {
    let works = Command::new("sh")
        .args(["-c", command])
        .output()
        .is_ok_and(|output| output.status.success());
    has(&format!("`{command}`"), works)
}

/// Says that the test is skipped, unless what it needs works. In CI that is a failure.
pub fn has(need: &str, works: bool) -> bool {
    if !works {
        assert!(
            std::env::var_os("CI").is_none(),
            "CI requires {need} to work"
        );
        say_skipped(need);
    }
    works
}

pub fn say_skipped(need: &str) {
    let test = std::thread::current();
    // Not `eprintln!`, which the test harness would swallow.
    let _ = writeln!(
        std::io::stderr(),
        "skipped {}: {need} does not work here",
        test.name().unwrap_or("a test")
    );
}

pub struct Project {
    home: TempDir,
    pub root: PathBuf,
    /// Without it, the judge acts as on a system that cannot show what programs read.
    pub is_observed: bool,
}

#[derive(Debug)]
pub struct Output {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

/// A run with its JSON report.
pub struct Report {
    pub output: Output,
    pub json: Value,
}

impl Project {
    /// The root is inside a hidden folder, which must make no difference.
    pub fn empty() -> Self {
        let home = tempfile::Builder::new()
            .prefix(".test")
            .permissions(fs::Permissions::from_mode(0o755))
            .tempdir()
            .unwrap();
        let root = home.path().canonicalize().unwrap().join("root");
        fs::create_dir(&root).unwrap();
        fs::create_dir(home.path().join("tmp")).unwrap();
        Self {
            home,
            root,
            is_observed: true,
        }
    }

    /// A workspace with the problem `p`, whose case `1` is `2 3` and `5`.
    pub fn with(solution: &str, code: &str) -> Self {
        let project = Self::empty();
        project
            .write("judge.toml", "")
            .write(&format!("problems/p/{solution}"), code)
            .case("p/1", "2 3\n", "5\n");
        project
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root.join(name)
    }

    /// Beside the root, where the judge does not look.
    pub fn outside(&self, name: &str) -> String {
        self.root.with_file_name(name).to_str().unwrap().to_owned()
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    pub fn script(&self, name: &str, code: &str) -> &Self {
        self.write(name, format!("#!/bin/sh\n{code}\n"));
        fs::set_permissions(self.path(name), fs::Permissions::from_mode(0o755)).unwrap();
        self
    }

    pub fn case(&self, name: &str, input: impl AsRef<[u8]>, expected: impl AsRef<[u8]>) -> &Self {
        self.write(&format!("cases/{name}.inp"), input)
            .write(&format!("cases/{name}.cor"), expected)
    }

    pub fn defaults(&self, settings: &str) -> &Self {
        self.write("judge.toml", format!("[defaults]\n{settings}\n"))
    }

    pub fn link(&self, name: &str, target: impl AsRef<Path>) -> &Self {
        std::os::unix::fs::symlink(target, self.path(name)).unwrap();
        self
    }

    pub fn remove(&self, name: &str) -> &Self {
        fs::remove_file(self.path(name))
            .or_else(|_| fs::remove_dir_all(self.path(name)))
            .unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub fn copy_in(&self, from: impl AsRef<Path>, to: &str) -> &Self {
        fs::create_dir_all(self.path(to).parent().unwrap()).unwrap();
        assert!(
            Command::new("cp")
                .arg("-R")
                .arg(from.as_ref())
                .arg(self.path(to))
                .status()
                .unwrap()
                .success()
        );
        self
    }

    /// Every file outside `.judge/`, with its content.
    pub fn snapshot(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        let entries = walkdir::WalkDir::new(&self.root)
            .into_iter()
            .filter_entry(|entry| entry.file_name() != ".judge")
            .map(Result::unwrap);
        entries
            .filter(|entry| entry.file_type().is_file())
            .map(|entry| (entry.path().to_owned(), fs::read(entry.path()).unwrap()))
            .collect()
    }

    /// `program` in the root, with none of the settings that change the judge's output.
    pub fn command_for(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(&self.root)
            .env("TMPDIR", self.home.path().join("tmp"))
            .stdin(Stdio::null());
        command.env("JUDGE_OBSERVE", if self.is_observed { "1" } else { "0" });
        for name in [
            "GITHUB_ACTIONS",
            "GITHUB_STEP_SUMMARY",
            "GITHUB_WORKSPACE",
            "CLICOLOR",
            "CLICOLOR_FORCE",
            "NO_COLOR",
        ] {
            command.env_remove(name);
        }
        command
    }

    pub fn command(&self, args: &str) -> Command {
        let mut command = self.command_for(JUDGE);
        command.args(shlex::split(args).unwrap());
        command
    }

    /// Every run of every test must also leave no scratch folder, and never panic.
    pub fn finish(&self, command: &mut Command) -> Output {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).expect("the judge prints UTF-8");
        let output = Output {
            code: output.status.code().unwrap_or(-1),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        };
        // A solution's own panic is quoted, after a bar.
        let is_own_panic =
            |line: &str| line.starts_with("thread ") && line.contains(" panicked at ");
        assert!(!output.stderr.lines().any(is_own_panic), "{output:#?}");
        assert_eq!(self.scratch_folders(), 0, "{output:#?}");
        output
    }

    pub fn judge(&self, args: &str) -> Output {
        self.finish(&mut self.command(args))
    }

    pub fn judge_with_input(&self, args: &str, input: &str) -> Output {
        self.shell(&format!(
            "printf %s {} | judge {args}",
            shlex::try_quote(input).unwrap()
        ))
    }

    /// With `judge` on the path.
    pub fn shell(&self, script: &str) -> Output {
        let path = format!(
            "{}:{}",
            Path::new(JUDGE).parent().unwrap().display(),
            std::env::var("PATH").unwrap()
        );
        self.finish(
            self.command_for("sh")
                .args(["-c", script])
                .env("PATH", path),
        )
    }

    pub fn run(&self, args: &str) -> Report {
        self.report(&mut self.command(&format!("run --json - {args}")))
    }

    /// For a command with `--json -`. Its terminal report is on standard error.
    pub fn report(&self, command: &mut Command) -> Report {
        let output = self.finish(command);
        Report {
            json: serde_json::from_str(&output.stdout)
                .unwrap_or_else(|_| panic!("no JSON: {output:#?}")),
            output,
        }
    }

    pub fn scratch_folders(&self) -> usize {
        let entries = fs::read_dir(self.home.path().join("tmp"))
            .unwrap()
            .flatten();
        entries
            .filter(|entry| {
                !entry
                    .file_name()
                    .to_string_lossy()
                    .starts_with("judge-links-")
            })
            .count()
    }

    /// As a user for whom permissions hold, which root is not.
    pub fn unprivileged(&self, args: &str) -> Command {
        use std::os::unix::fs::MetadataExt;
        use std::os::unix::process::CommandExt;

        if self.root.metadata().unwrap().uid() != 0 {
            return self.command(args);
        }
        let copy = self.outside("judge");
        fs::hard_link(JUDGE, &copy)
            .or_else(|_| {
                self.command_for("cp")
                    .args([JUDGE, &copy])
                    .status()
                    .map(drop)
            })
            .unwrap();
        fs::set_permissions(
            self.home.path().join("tmp"),
            fs::Permissions::from_mode(0o777),
        )
        .unwrap();
        let mut command = self.command_for(&copy);
        command
            .args(shlex::split(args).unwrap())
            .uid(65534)
            .gid(65534)
            .env("PATH", "/usr/bin:/bin");
        command
    }

    /// The process ids that solutions have appended to the file `pids` beside the root.
    pub fn noted_processes(&self) -> Vec<String> {
        fs::read_to_string(self.outside("pids"))
            .unwrap_or_default()
            .split_whitespace()
            .map(str::to_owned)
            .collect()
    }

    pub fn survivors(&self) -> Vec<String> {
        let noted = self.noted_processes();
        assert!(!noted.is_empty(), "no process was noted");
        noted.into_iter().filter(|pid| signal(pid, "0")).collect()
    }
}

pub fn signal(pid: &str, name: &str) -> bool {
    Command::new("sh")
        .args(["-c", &format!("kill -{name} {pid}")])
        .stderr(Stdio::null())
        .status()
        .unwrap()
        .success()
}

/// The deadline only keeps a broken build from hanging the tests.
#[track_caller]
pub fn wait_until(what: &str, mut condition: impl FnMut() -> bool) {
    let started = Instant::now();
    while !condition() {
        assert!(
            started.elapsed() < Duration::from_secs(120),
            "still waiting until {what}"
        );
        std::thread::sleep(Duration::from_millis(10));
    }
}

impl Output {
    pub fn text(&self) -> String {
        format!("{}{}", self.stdout, self.stderr)
    }

    #[track_caller]
    pub fn exits(&self, code: i32) -> &Self {
        assert_eq!(self.code, code, "\n{}", self.text());
        self
    }

    #[track_caller]
    pub fn says(&self, wanted: &str) -> &Self {
        assert!(
            self.text().contains(wanted),
            "`{wanted}` is not in:\n{}",
            self.text()
        );
        self
    }

    #[track_caller]
    pub fn never_says(&self, unwanted: &str) -> &Self {
        assert!(
            !self.text().contains(unwanted),
            "`{unwanted}` is in:\n{}",
            self.text()
        );
        self
    }

    /// Exit 2, with the reason on standard error.
    #[track_caller]
    pub fn refuses(&self, reason: &str) -> &Self {
        assert!(
            self.exits(2).stderr.contains(reason),
            "`{reason}` is not in:\n{}",
            self.text()
        );
        self
    }
}

impl Report {
    pub fn solutions(&self) -> Vec<&Value> {
        self.json["problems"]
            .as_array()
            .unwrap()
            .iter()
            .flat_map(|problem| problem["solutions"].as_array().unwrap())
            .collect()
    }

    pub fn cases(&self) -> Vec<&Value> {
        self.solutions()
            .into_iter()
            .flat_map(|solution| solution["cases"].as_array().unwrap())
            .collect()
    }

    /// `name:VERDICT` for each, with `-` for none.
    fn listing(entries: Vec<&Value>) -> String {
        let entry = |entry: &Value| {
            format!(
                "{}:{}",
                entry["name"].as_str().unwrap(),
                entry["verdict"].as_str().unwrap_or("-")
            )
        };
        entries.into_iter().map(entry).collect::<Vec<_>>().join(" ")
    }

    pub fn verdicts(&self) -> String {
        Self::listing(self.solutions())
    }

    #[track_caller]
    pub fn gives(&self, verdicts: &str) -> &Output {
        assert_eq!(self.verdicts(), verdicts, "\n{}", self.output.stderr);
        &self.output
    }

    #[track_caller]
    pub fn gives_cases(&self, verdicts: &str) -> &Output {
        assert_eq!(
            Self::listing(self.cases()),
            verdicts,
            "\n{}",
            self.output.stderr
        );
        &self.output
    }

    /// Every solution has this verdict, and the exit code is the one that goes with it.
    #[track_caller]
    pub fn is(&self, verdict: &str) -> &Output {
        assert!(
            !self.solutions().is_empty()
                && self
                    .solutions()
                    .iter()
                    .all(|solution| solution["verdict"] == verdict),
            "not {verdict}:\n{}",
            self.output.stderr
        );
        self.output.exits(match verdict {
            "AC" => 0,
            "JE" => 2,
            _ => 1,
        })
    }

    pub fn memory_mib(&self, case: usize) -> f64 {
        self.cases()[case]["memory_kib"].as_f64().unwrap() / 1024.0
    }
}
