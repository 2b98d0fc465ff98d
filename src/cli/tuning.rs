//! The flags on how solutions are run, which every command that judges shares.

use std::num::NonZeroUsize;

use anyhow::{Result, anyhow};

use super::context::Context;
use crate::engine::RunOptions;
use crate::model::{Checker, Factor, Time};
use crate::report::console::Console;
use crate::support::files;
use crate::support::words::shell_word;
use crate::workspace::{self, Workspace, settings};

// A doc comment here would become each command's summary in `--help`.
#[derive(clap::Args, Default)]
pub struct Tuning {
    /// How many programs run at once [default: the number of cores]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Use this compiler for its language, such as `P1++` or `pypy`; may be repeated
    #[arg(long = "compiler", value_name = "NAME")]
    pub compilers: Vec<String>,
    /// Build with run-time checks, which find faults such as an index out of bounds
    #[arg(long)]
    debug: bool,
    /// Use this checker, such as `loosy` or `epsilon,absolute=1e-4`
    #[arg(long, value_name = "KIND", value_parser = CheckerFlag::parse)]
    checker: Option<CheckerFlag>,
    /// Use this CPU time limit, such as 2s or 500ms
    #[arg(long, value_name = "T")]
    time_limit: Option<Time>,
    /// Multiply every time limit, for a slow machine
    #[arg(long, value_name = "X")]
    time_scale: Option<Factor>,
}

#[derive(Clone)]
struct CheckerFlag {
    as_typed: String,
    checker: Checker,
}

impl Tuning {
    /// For a command that takes only these two of the flags.
    pub fn for_machine(jobs: Option<NonZeroUsize>, time_scale: Option<Factor>) -> Self {
        Self {
            jobs,
            time_scale,
            ..Self::default()
        }
    }

    pub fn options(&self, context: &Context, workspace: &Workspace) -> RunOptions {
        let checker = self.checker.as_ref().map(|flag| flag.checker.clone());
        if let Some(warning) = checker.as_ref().and_then(Checker::warning) {
            Console::warn(&warning);
        }
        let default = context.options(workspace);
        RunOptions {
            jobs: self.jobs.map_or(default.jobs, usize::from),
            debug: self.debug,
            checker,
            time_limit: self.time_limit,
            time_scale: self.time_scale.unwrap_or(Factor::ONE),
            rerun: self.rerun_command(context, workspace),
            ..default
        }
    }

    /// A command to paste must find the same root, and judge by the same rules.
    fn rerun_command(&self, context: &Context, workspace: &Workspace) -> String {
        let mut command = "judge".to_owned();
        if workspace.root != workspace::root_around(&context.shell_folder) {
            let root = files::shown(&workspace.root, &context.shell_folder);
            command += &format!(" -C {}", shell_word(&root));
        }
        command += " run";
        for name in &self.compilers {
            command += &format!(" --compiler {}", shell_word(name));
        }
        match context.sandbox {
            Some(true) => command += " --sandbox",
            Some(false) => command += " --no-sandbox",
            None => {}
        }
        if self.debug {
            command += " --debug";
        }
        if let Some(flag) = &self.checker {
            command += &format!(" --checker {}", shell_word(&flag.as_typed));
        }
        if let Some(Time(limit)) = self.time_limit {
            command += &format!(" --time-limit {}s", limit.as_secs_f64());
        }
        if let Some(scale) = self.time_scale {
            command += &format!(" --time-scale {scale}");
        }
        command
    }
}

impl CheckerFlag {
    fn parse(text: &str) -> Result<Self> {
        let checker = settings::parse_checker(text).map_err(|error| anyhow!("{error}"))?;
        Ok(Self {
            as_typed: text.to_owned(),
            checker,
        })
    }
}
