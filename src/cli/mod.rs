//! Arguments in, exit code out. Each command has a file of its own.

mod accept;
mod add;
mod bench;
mod bundle;
mod check;
mod choose;
mod clean;
mod context;
mod diff;
mod exec;
mod generate;
mod grade;
mod import;
mod init;
mod list;
mod listen;
mod new;
mod own_bug;
mod report;
mod report_files;
mod run;
mod spec;
mod stress;
mod tuning;
mod watch;

use std::env;
use std::ffi::OsString;

use anyhow::{Context as _, Result};
use clap::error::ErrorKind;
use clap::{CommandFactory, Parser, Subcommand};

use self::context::{Context, GlobalArgs};
use crate::model::Exit;
use crate::report::console::Console;
use crate::support::debug_log;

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
  judge bundle vase -o submit.rs       make one file for the real judge
  judge grade class.zip --csv g.csv    grade a download from Moodle or Canvas
  judge run --html report.html         also write a report

Exit codes: 0 all as expected; 1 some solution failed; 2 the judge could not do its job; 130 interrupted.";

/// A local judge for Jutge.org, Kattis and Project Euler style problems
#[derive(Parser)]
#[command(name = "judge", version, after_help = EXAMPLES)]
struct Cli {
    #[command(flatten)]
    global: GlobalArgs,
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
    /// Print a solution and the code that it uses as one file, to hand in
    Bundle(bundle::Args),
    /// Start a workspace that passes at once
    Init(init::Args),
    /// Add a problem, or give its Rust files to Cargo
    New(new::Args),
    /// Add a case
    Add(add::Args),
    /// Draft input.spec, a description of the input from which cases are made
    Spec(spec::Args),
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

pub fn main() -> Exit {
    own_bug::exit_on_a_panic();
    start(parse(env::args_os().collect())).unwrap_or_else(|error| {
        Console::error(&error);
        Exit::Error
    })
}

/// With no command, the arguments are `run`'s.
fn parse(mut args: Vec<OsString>) -> Cli {
    match Cli::try_parse_from(&args) {
        Ok(cli) if cli.command.is_some() => return cli,
        Err(error) if error.kind() != ErrorKind::UnknownArgument || names_a_command(&args) => {
            error.exit()
        }
        _ => {}
    }
    args.splice(..args.len().min(1), ["judge".into(), "run".into()]);
    Cli::parse_from(args)
}

fn names_a_command(args: &[OsString]) -> bool {
    let mut words = args.iter().skip(1).filter_map(|word| word.to_str());
    words.any(Command::has_subcommand)
}

fn start(cli: Cli) -> Result<Exit> {
    debug_log::start()?;
    let context = Context::enter(&cli.global)?;
    dispatch(&context, cli.command.context("no command was given")?)
}

fn dispatch(context: &Context, command: Command) -> Result<Exit> {
    match command {
        Command::Run(args) if args.watch => watch::watch(context, &args),
        Command::Run(args) => run::run(context, &args),
        Command::List => list::list(context),
        Command::Diff(args) => diff::diff(context, &args),
        Command::Exec(args) => exec::exec(context, args),
        Command::Bundle(args) => bundle::bundle(context, &args),
        Command::Init(args) => init::init(context, &args),
        Command::New(args) => new::new(context, &args),
        Command::Add(args) => add::add(context, &args),
        Command::Spec(args) => spec::spec(context, &args),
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
        Command::Completions { shell } => print_completions(context, shell),
    }
}

fn print_completions(context: &Context, shell: clap_complete::Shell) -> Result<Exit> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "judge", &mut script);
    context.console.write_trusted(&String::from_utf8(script)?);
    Ok(Exit::Success)
}
