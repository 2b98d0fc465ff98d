//! Arguments in, exit code out. Each command has a file of its own.

mod accept;
mod add;
mod bench;
mod check;
mod choose;
mod clean;
mod diff;
mod exec;
mod generate;
mod grade;
mod import;
mod init;
mod list;
mod listen;
mod new;
mod report;
mod run;
mod stress;
mod watch;

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Context as _, Result, anyhow};
use clap::error::ErrorKind;
use clap::{CommandFactory, Parser, Subcommand};

use crate::engine::Options;
use crate::model::Exit;
use crate::process;
use crate::report::console::{Console, Verbosity};
use crate::support::cancel::Cancel;
use crate::support::debug_log;
use crate::workspace::Workspace;

const EXAMPLES: &str = "\
Examples:
  judge                                judge everything
  judge run vase --case 'sample-*'     one problem, on some of its cases
  judge run vase --debug               find a bad index or an overflow
  judge run P68688_en/main.cc          one file of a Jutge download
  judge init && judge new euler1       start a workspace, and add a problem
  judge add euler1 answer --answer 42  add a case
  judge listen --lang cc               take a contest's samples from the browser
  judge accept 57                      store a Project Euler answer
  judge stress vase                    find and shrink a failing input
  judge grade class.zip --csv g.csv    grade a download from Moodle or Canvas
  judge run --html report.html         also write a report

Exit codes: 0 all as expected; 1 some solution failed; 2 the judge could not do its job; 130 interrupted.";

/// A local judge for Jutge.org, Kattis and Project Euler style problems
#[derive(Parser)]
#[command(name = "judge", version, after_help = EXAMPLES)]
struct Cli {
    /// Act as if started in DIR
    #[arg(
        short = 'C',
        global = true,
        value_name = "DIR",
        help_heading = "Global options"
    )]
    folder: Option<PathBuf>,
    /// When to use colour
    #[arg(
        long,
        global = true,
        value_name = "WHEN",
        default_value = "auto",
        help_heading = "Global options"
    )]
    color: clap::ColorChoice,
    /// Show only failures and the summary
    #[arg(short, long, global = true, help_heading = "Global options")]
    quiet: bool,
    /// Show every case
    #[arg(
        short,
        long,
        global = true,
        conflicts_with = "quiet",
        help_heading = "Global options"
    )]
    verbose: bool,
    /// Confine builds and runs, for code that you do not trust
    #[arg(long, global = true, help_heading = "Global options")]
    sandbox: bool,
    /// Do not confine them, whatever the settings say
    #[arg(
        long,
        global = true,
        conflicts_with = "sandbox",
        help_heading = "Global options"
    )]
    no_sandbox: bool,
    #[command(subcommand)]
    command: Option<Command>,
}

// Building only the chosen command's arguments saves a fifth of the start-up.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Judge everything, or what is named (the default)
    Run(Box<run::Args>),
    /// List problems, solutions, case counts and last verdicts
    List,
    /// Compare two texts or two PNGs as a case would
    Diff(diff::Args),
    /// Build a solution and run it in the current folder
    Exec(exec::Args),
    /// Start a workspace that passes at once
    Init(init::Args),
    /// Add a problem, or give its Rust files to Cargo
    New(new::Args),
    /// Add a case
    Add(add::Args),
    /// Make cases from the recipes in judge.toml
    Generate(generate::Args),
    /// Receive problems from the Competitive Companion browser extension
    Listen(listen::Args),
    /// Take a solution's output as the expected one
    Accept(accept::Args),
    /// Find, shrink and save an input on which a solution and a reference differ
    Stress(stress::Args),
    /// Time the accepted solutions, rank them, and catch a slowdown
    Bench(bench::Args),
    /// Judge a class's submissions in a sandbox, and give each student points and feedback
    Grade(Box<grade::Args>),
    /// Lint the workspace without judging
    Check,
    /// Copy a problem from another format into the workspace
    Import(import::Args),
    /// Merge shards' JSON into one result
    Report(report::Args),
    /// Empty .judge/, keeping only the cases that were replaced
    Clean,
    /// Print shell completions
    Completions { shell: clap_complete::Shell },
}

/// What every command is given.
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
    /// What every command starts its options from.
    fn options(&self, workspace: &Workspace) -> Options {
        Options {
            sandbox: self.sandbox.unwrap_or(workspace.settings.sandbox),
            ..Options::default()
        }
    }

    fn workspace(&self) -> Result<Workspace> {
        Workspace::around(&self.folder)
    }

    fn workspace_for(&self, target: &str) -> Result<Workspace> {
        Workspace::open_for(&self.folder, target)
    }

    /// Cancelled by Ctrl-C, for a command that then winds down. A second Ctrl-C ends it at once.
    fn interruption(&self) -> Result<Cancel> {
        let cancel = Cancel::default();
        let (token, mut first) = (cancel.clone(), None);
        process::on_interrupt(move || {
            // Tools such as `timeout` signal the process and its group, which is one request and not two.
            if first
                .get_or_insert_with(std::time::Instant::now)
                .elapsed()
                .as_millis()
                > 200
            {
                std::process::exit(Exit::Interrupted as i32);
            }
            token.cancel();
        })?;
        Ok(cancel)
    }

    /// For a command with nothing to report on Ctrl-C. Its supervisors clean up by themselves.
    fn exit_on_interrupt(&self) -> Result<Cancel> {
        process::on_interrupt(|| std::process::exit(Exit::Interrupted as i32))?;
        Ok(Cancel::default())
    }
}

pub fn main() -> Exit {
    let result = std::panic::catch_unwind(|| dispatch(parse(std::env::args_os().collect())));
    let result = result.unwrap_or_else(|_| {
        Err(anyhow!(
            "the judge met a bug of its own; please report the lines above"
        ))
    });
    result.unwrap_or_else(|error| {
        Console::error(&error);
        Exit::Error
    })
}

/// With no command, the arguments are `run`'s.
fn parse(args: Vec<OsString>) -> Cli {
    let names_a_command = || {
        args.iter()
            .skip(1)
            .any(|word| word.to_str().is_some_and(Command::has_subcommand))
    };
    match Cli::try_parse_from(&args) {
        Ok(
            cli @ Cli {
                command: Some(_), ..
            },
        ) => cli,
        Err(error) if error.kind() != ErrorKind::UnknownArgument || names_a_command() => {
            error.exit()
        }
        _ => Cli::parse_from(
            ["judge".into(), "run".into()]
                .into_iter()
                .chain(args.into_iter().skip(1)),
        ),
    }
}

fn dispatch(cli: Cli) -> Result<Exit> {
    debug_log::start()?;
    match cli.color {
        clap::ColorChoice::Auto => {}
        clap::ColorChoice::Always => anstream::ColorChoice::Always.write_global(),
        clap::ColorChoice::Never => anstream::ColorChoice::Never.write_global(),
    }
    let shell_folder = std::env::current_dir().unwrap_or_default();
    if let Some(folder) = &cli.folder {
        std::env::set_current_dir(folder)
            .with_context(|| format!("cannot change to {}", folder.display()))?;
    }
    let verbosity = match (cli.quiet, cli.verbose) {
        (true, _) => Verbosity::Quiet,
        (_, true) => Verbosity::Verbose,
        _ => Verbosity::Normal,
    };
    let folder = std::env::current_dir().context("cannot find the current folder")?;
    let sandbox = (cli.sandbox || cli.no_sandbox).then_some(cli.sandbox);
    let context = &Context {
        console: Console {
            verbosity,
            on_stderr: false,
        },
        folder,
        shell_folder,
        sandbox,
    };
    match cli.command.context("no command was given")? {
        Command::Run(args) if args.watch => watch::watch(context, &args),
        Command::Run(args) => run::run(context, &args),
        Command::List => list::list(context),
        Command::Diff(args) => diff::diff(context, &args),
        Command::Exec(args) => exec::exec(context, args),
        Command::Init(args) => init::init(context, &args),
        Command::New(args) => new::new(context, &args),
        Command::Add(args) => add::add(context, &args),
        Command::Generate(args) => generate::generate(context, &args),
        Command::Listen(args) => listen::listen(context, &args),
        Command::Accept(args) => accept::accept(context, &args),
        Command::Stress(args) => stress::stress(context, &args),
        Command::Bench(args) => bench::bench(context, &args),
        Command::Grade(args) => grade::grade(context, &args),
        Command::Check => check::check(context),
        Command::Clean => clean::clean(context),
        Command::Import(args) => import::import(context, &args),
        Command::Report(args) => report::report(context, &args),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "judge", &mut script);
            context
                .console
                .write_trusted(&String::from_utf8_lossy(&script));
            Ok(Exit::Success)
        }
    }
}
