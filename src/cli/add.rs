use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, anyhow, bail, ensure};
use tempfile::NamedTempFile;

use super::init::announce;
use super::run::{self, Tuning};
use super::{Context, choose};
use crate::author::cases::{self, Answer, Backup, Saved, Slot};
use crate::compare::{Content, Expected};
use crate::engine::Crew;
use crate::model::{Exit, Problem, Rules, Size};
use crate::report::console::Console;
use crate::support::files;
use crate::workspace::Workspace;

const MAX_BYTES: Size = Size::mib(1024);

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("output").args(["expected", "answer", "from"]))]
pub struct Args {
    id: String,
    /// `answer` has no input, unless `--input` gives one [default: the next free number]
    name: Option<String>,
    /// [default: standard input, or a prompt on a terminal]
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    /// The expected output: a text or a PNG
    #[arg(long, value_name = "FILE")]
    expected: Option<PathBuf>,
    /// The expected output, as text
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    answer: Option<String>,
    /// Take the expected output from this program
    #[arg(long, value_name = "SOLUTION")]
    from: Option<String>,
    /// Store only the SHA-256 of the answer
    #[arg(long)]
    hash: bool,
    /// Replace a case of that name, keeping the old one under .judge/
    #[arg(long)]
    force: bool,
}

pub fn add(context: &Context, args: &Args) -> Result<Exit> {
    let cancel = context.exit_on_interrupt()?;
    let workspace = context.workspace()?;
    let problem = workspace.problem(&args.id)?;
    let problem = &workspace.ruled_as(problem, &free_slot(&workspace, problem, args)?.name);
    let is_stdin = |path: &Option<PathBuf>| path.as_deref() == Some(Path::new("-"));
    let needs_input = args.input.is_some() || args.name.as_deref() != Some("answer");
    let input_is_piped = needs_input && (args.input.is_none() || is_stdin(&args.input)) && !io::stdin().is_terminal();
    ensure!(
        !(input_is_piped && is_stdin(&args.expected)),
        "the input and the expected output cannot both come from standard input"
    );
    let has_source = args.expected.is_some() || args.answer.is_some() || args.from.is_some();
    let may_lack_answer = problem.helpers.interactor.is_some();
    ensure!(
        has_source || may_lack_answer || io::stdin().is_terminal(),
        "give the expected output with `--expected`, `--answer` or `--from`"
    );

    let mut crew = Crew::new(&workspace, 1, &cancel)?;
    let input_file = needs_input.then(|| spool(args.input.as_deref(), "input", &mut crew)).transpose()?;
    let input_path = input_file.as_ref().map(NamedTempFile::path);
    let input = input_path.map_or_else(Content::default, |path| Content::File(path.to_owned()));
    cases::input_digest(&input, problem.rules.raw).context("the input")?;
    if let Some(validator) = &problem.helpers.validator {
        let validator = crew.build(&[validator])?.remove(0);
        crew.worker()
            .validate(&validator, problem, input_path)?
            .map_err(|why| anyhow!("the input is not valid: {why}"))?;
    }

    let expected_file = (args.expected.is_some() || !(has_source || may_lack_answer))
        .then(|| spool(args.expected.as_deref(), "expected output", &mut crew))
        .transpose()?;
    let answer = match (&expected_file, &args.answer, &args.from) {
        (Some(file), ..) => Some(from_file(file.path()).with_context(|| {
            args.expected.as_deref().unwrap_or(Path::new("the expected output")).display().to_string()
        })?),
        (_, Some(text), _) => Some(Answer::new(
            Content::Bytes(format!("{text}{}", if text.ends_with('\n') || text.is_empty() { "" } else { "\n" }).into()),
            false,
        )),
        (.., Some(name)) => Some(from_program(&mut crew, problem, name, input_path)?),
        _ => None,
    };
    let answer = answer.map(|answer| if args.hash { answer.hashed() } else { Ok(answer) }).transpose()?;

    // Chosen again, since another `add` may have taken the name while this one waited for its input.
    let lock = files::lock(&workspace.state()?.join("cases.lock"), &cancel)?;
    let slot = free_slot(&workspace, problem, args)?;
    if let Some(twin) = cases::duplicate_of(problem, &input, &slot.name) {
        Console::warn(&format!("this input is a duplicate of the case `{}`", twin.name));
    }
    let saved = slot.save(needs_input.then_some(&input), answer.as_ref(), &mut Backup::default())?;
    drop((lock, crew));
    announce_saved(context, &saved);
    if !needs_input {
        context.console.say("The case `answer` runs on empty input; `--input` would give it one.");
    }
    // The case is saved, so from here on nothing fails the command.
    if let Err(error) = run::show_case(context, problem.id.clone(), &slot.name, &Tuning::default(), &cancel) {
        Console::warn(&format!("the new case was not judged: {error:#}"));
    }
    Ok(Exit::Success)
}

fn free_slot<'a>(workspace: &'a Workspace, problem: &'a Problem, args: &Args) -> Result<Slot<'a>> {
    let Some(name) = &args.name else { return Slot::next_free(workspace, problem, "") };
    let slot = Slot::named(workspace, problem, name)?;
    match slot.occupants().first().filter(|_| !args.force) {
        Some(taken) => bail!("{} is there already; `--force` replaces the case", workspace.shown(taken)),
        None => Ok(slot),
    }
}

pub fn announce_saved(context: &Context, saved: &Saved) {
    announce(context, "wrote", &saved.written);
    announce(context, "removed", &saved.removed);
    if let Some(backup) = &saved.backup {
        context.console.print([format!("What was replaced is kept in {}", files::shown(backup, &context.folder))]);
    }
}

/// A copy that can be read twice and will not change. No path, or `-`, is standard input.
fn spool(path: Option<&Path>, what: &str, crew: &mut Crew<'_>) -> Result<NamedTempFile> {
    let path = path.filter(|path| *path != Path::new("-"));
    let name = || path.map_or_else(|| format!("the {what}"), |path| path.display().to_string());
    let source: Box<dyn Read> = match path {
        Some(path) => {
            let file = File::open(path).with_context(name)?;
            ensure!(
                file.metadata()?.len() <= MAX_BYTES.0,
                "{} is over the limit of {MAX_BYTES} for a case file",
                name()
            );
            Box::new(file)
        }
        None => {
            if io::stdin().is_terminal() {
                Console::STDERR.print([format!("Type the {what}, then Ctrl-D on a line of its own:")]);
            }
            Box::new(io::stdin())
        }
    };
    // In the worker's own folder, which goes even if this process is killed.
    let folder = crew.worker().temporary(&format!("given {what}"))?;
    std::fs::create_dir(&folder)?;
    let suffix = format!(".{}", path.map(files::extension_of).unwrap_or_default());
    let mut copy = tempfile::Builder::new().suffix(&suffix).tempfile_in(folder)?;
    let size = io::copy(&mut source.take(MAX_BYTES.0 + 1), &mut copy).with_context(name)?;
    ensure!(size <= MAX_BYTES.0, "{} is over the limit of {MAX_BYTES} for a case file", name());
    Ok(copy)
}

fn from_file(path: &Path) -> Result<Answer> {
    let expected = Expected::open(path)?;
    expected.verify(&Rules::default())?;
    Ok(Answer { kind: expected.kind, content: expected.content })
}

fn from_program(crew: &mut Crew<'_>, problem: &Problem, name: &str, input: Option<&Path>) -> Result<Answer> {
    ensure!(
        problem.helpers.interactor.is_none(),
        "`{}` is interactive, so a solution makes no expected output",
        problem.id
    );
    let program = choose::named(crew.workspace, problem, name)?;
    let runnable = crew.build(&[&program])?.remove(0);
    let output = crew.worker().produce(&runnable, problem, &problem.rules, input, Vec::new())?;
    let output = output.map_err(|failure| anyhow!("{name} gives no output to take: {failure}"))?;
    Ok(Answer::new(output.content, output.is_image))
}
