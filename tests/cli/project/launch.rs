//! Runs the judge, or a shell, in a project.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};

use super::folder::Project;
use super::needs::may_observe;
use super::output::Output;
use super::report::Report;

pub const JUDGE: &str = env!("CARGO_BIN_EXE_judge");

/// The variables that change what the judge prints.
const OUTPUT_VARIABLES: [&str; 7] = [
    "GITHUB_ACTIONS",
    "GITHUB_STEP_SUMMARY",
    "GITHUB_WORKSPACE",
    "CLICOLOR",
    "CLICOLOR_FORCE",
    "NO_COLOR",
    "JUDGE_LOG",
];

/// The id of the user and of the group `nobody`.
const NOBODY: u32 = 65534;

impl Project {
    /// Runs `judge ARGS`. The arguments are split as a shell would split them.
    pub fn judge(&self, args: &str) -> Output {
        self.finish(&mut self.command(args))
    }

    pub fn judge_with_input(&self, args: &str, input: &str) -> Output {
        let input = shlex::try_quote(input).unwrap();
        self.shell(&format!("printf %s {input} | judge {args}"))
    }

    /// Runs `judge run ARGS`, and reads its JSON report.
    pub fn run(&self, args: &str) -> Report {
        self.report(&mut self.command(&format!("run --json - {args}")))
    }

    /// Runs a shell script with `judge` on its `PATH`.
    pub fn shell(&self, script: &str) -> Output {
        let folder = Path::new(JUDGE).parent().unwrap().display();
        let path = format!("{folder}:{}", std::env::var("PATH").unwrap());
        let mut shell = self.command_for("sh");
        self.finish(shell.args(["-c", script]).env("PATH", path))
    }

    /// `judge ARGS`, for a test to adjust and then pass to `finish` or `report`.
    pub fn command(&self, args: &str) -> Command {
        let mut command = self.command_for(JUDGE);
        command.args(shlex::split(args).unwrap());
        command
    }

    /// `judge ARGS` as a user for whom permissions hold, which root is not.
    pub fn unprivileged(&self, args: &str) -> Command {
        let is_root = self.root.metadata().unwrap().uid() == 0;
        if !is_root {
            return self.command(args);
        }
        let copy = self.outside("judge");
        if fs::hard_link(JUDGE, &copy).is_err() {
            self.command_for("cp")
                .args([JUDGE, &copy])
                .status()
                .unwrap();
        }
        fs::set_permissions(self.temporary_folder(), Permissions::from_mode(0o777)).unwrap();
        let mut command = self.command_for(&copy);
        command
            .args(shlex::split(args).unwrap())
            .uid(NOBODY)
            .gid(NOBODY)
            .env("PATH", "/usr/bin:/bin");
        command
    }

    /// `program` in the root, with none of the variables that change what the judge prints.
    pub fn command_for(&self, program: &str) -> Command {
        let is_observed = self.is_observed && may_observe();
        let mut command = Command::new(program);
        command
            .current_dir(&self.root)
            .env("TMPDIR", self.temporary_folder())
            .env("JUDGE_OBSERVE", if is_observed { "1" } else { "0" })
            .stdin(Stdio::null());
        for name in OUTPUT_VARIABLES {
            command.env_remove(name);
        }
        command
    }

    /// Runs the command. In every test, the judge must not panic or leave a scratch folder.
    pub fn finish(&self, command: &mut Command) -> Output {
        let output = Output::from(command.output().unwrap());
        assert!(!output.stderr.lines().any(is_judges_panic), "{output:#?}");
        assert_eq!(self.scratch_folders(), 0, "{output:#?}");
        output
    }

    /// Runs a command that has `--json -`. Its terminal report is on standard error.
    pub fn report(&self, command: &mut Command) -> Report {
        let output = self.finish(command);
        let Ok(json) = serde_json::from_str(&output.stdout) else {
            panic!("no JSON: {output:#?}");
        };
        Report { output, json }
    }
}

/// A solution's panic does not match, since the judge quotes it after a bar.
fn is_judges_panic(line: &str) -> bool {
    line.starts_with("thread ") && line.contains(" panicked at ")
}
