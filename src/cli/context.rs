//! What every command is given: the global flags, the console and the way to hear of Ctrl-C.

use std::env;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result};
use clap::ColorChoice;

use crate::author::case_writer::Saved;
use crate::engine::{RunOptions, Session};
use crate::model::Exit;
use crate::process;
use crate::report::console::{Console, DIM, Line, PLAIN, Verbosity};
use crate::support::cancel::Cancel;
use crate::support::files;
use crate::workspace::Workspace;

/// Tools such as `timeout` signal the process and then its group, which is one request.
const SAME_INTERRUPTION: Duration = Duration::from_millis(200);
const HEADING: &str = "Global options";

#[derive(clap::Args)]
pub struct GlobalArgs {
    /// Act as if started in DIR
    #[arg(
        short = 'C',
        global = true,
        value_name = "DIR",
        help_heading = HEADING
    )]
    folder: Option<PathBuf>,
    /// When to use colour
    #[arg(
        long,
        global = true,
        value_name = "WHEN",
        default_value = "auto",
        help_heading = HEADING
    )]
    color: ColorChoice,
    /// Show only failures and the summary
    #[arg(short, long, global = true, help_heading = HEADING)]
    quiet: bool,
    /// Show every case
    #[arg(
        short,
        long,
        global = true,
        conflicts_with = "quiet",
        help_heading = HEADING
    )]
    verbose: bool,
    /// Confine builds and runs, for code that you do not trust
    #[arg(long, global = true, help_heading = HEADING)]
    sandbox: bool,
    /// Do not confine them, whatever the settings say
    #[arg(
        long,
        global = true,
        conflicts_with = "sandbox",
        help_heading = HEADING
    )]
    no_sandbox: bool,
}

#[derive(Clone)]
pub struct Context {
    pub console: Console,
    /// The current folder, after `-C`.
    pub folder: PathBuf,
    /// Where the user's shell is.
    pub shell_folder: PathBuf,
    /// `None` leaves it to the settings.
    pub sandbox: Option<bool>,
}

impl Context {
    /// Applies the global flags to this process.
    pub fn enter(args: &GlobalArgs) -> Result<Self> {
        match args.color {
            ColorChoice::Auto => {}
            ColorChoice::Always => anstream::ColorChoice::Always.write_global(),
            ColorChoice::Never => anstream::ColorChoice::Never.write_global(),
        }
        let shell_folder = env::current_dir().unwrap_or_default();
        if let Some(folder) = &args.folder {
            env::set_current_dir(folder)
                .with_context(|| format!("cannot change to {}", folder.display()))?;
        }
        Ok(Self {
            console: Console {
                verbosity: args.verbosity(),
                on_stderr: false,
            },
            folder: env::current_dir().context("cannot find the current folder")?,
            shell_folder,
            sandbox: args.sandbox(),
        })
    }

    /// What every command starts its options from.
    pub fn options(&self, workspace: &Workspace) -> RunOptions {
        RunOptions {
            sandbox: self.sandbox.unwrap_or(workspace.settings.sandbox),
            ..RunOptions::default()
        }
    }

    /// For a command that has no flags on how programs run.
    pub fn session<'a>(&self, workspace: &'a Workspace, cancel: &Cancel) -> Result<Session<'a>> {
        Session::start(workspace, self.options(workspace), cancel)
    }

    pub fn workspace(&self) -> Result<Workspace> {
        Workspace::around(&self.folder)
    }

    pub fn workspace_for(&self, target: &str) -> Result<Workspace> {
        Workspace::open_for(&self.folder, target)
    }

    /// Cancelled by Ctrl-C, for a command that then winds down. A second Ctrl-C ends it at once.
    pub fn interruption(&self) -> Result<Cancel> {
        let cancel = Cancel::default();
        let on_signal = cancel.clone();
        let mut first_signal = None;
        process::on_interrupt(move || {
            if first_signal.get_or_insert_with(Instant::now).elapsed() > SAME_INTERRUPTION {
                exit_as_interrupted();
            }
            on_signal.cancel();
        })?;
        Ok(cancel)
    }

    /// For a command with nothing to report on Ctrl-C. Its supervisors clean up by themselves.
    pub fn exit_on_interrupt(&self) -> Result<Cancel> {
        process::on_interrupt(exit_as_interrupted)?;
        Ok(Cancel::default())
    }

    /// One line for each file that a command has touched.
    pub fn announce(&self, verb: &str, paths: &[PathBuf]) {
        for path in paths {
            let path = files::shown(path, &self.folder);
            self.console
                .say(Line::new(DIM, format!("{verb} ")).add(PLAIN, path));
        }
    }

    pub fn announce_saved(&self, saved: &Saved) {
        self.announce("wrote", &saved.written);
        self.announce("removed", &saved.removed);
        if let Some(backup) = &saved.backup {
            let backup = files::shown(backup, &self.folder);
            self.console
                .print([format!("What was replaced is kept in {backup}")]);
        }
    }
}

impl GlobalArgs {
    fn verbosity(&self) -> Verbosity {
        if self.quiet {
            Verbosity::Quiet
        } else if self.verbose {
            Verbosity::Verbose
        } else {
            Verbosity::Normal
        }
    }

    fn sandbox(&self) -> Option<bool> {
        if self.sandbox {
            Some(true)
        } else if self.no_sandbox {
            Some(false)
        } else {
            None
        }
    }
}

fn exit_as_interrupted() {
    std::process::exit(Exit::Interrupted as i32);
}
