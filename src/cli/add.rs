use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, bail, ensure};
use tempfile::NamedTempFile;

use super::init::announce;
use super::run::{self, Tuning};
use super::{Context, choose};
use crate::author::answers::{self, ListEntry};
use crate::author::case_writer::{CaseWriter, Saved};
use crate::author::cases::{self, Answer, CasePlace};
use crate::author::changes::Changes;
use crate::compare::{Content, Expected};
use crate::engine::{Engine, Produced, Validators, Worker};
use crate::model::{ANSWER, Case, Exit, IMAGE_FILE, ListedAnswer, MAX_CASE_FILE, Problem, Rules};
use crate::report::console::Console;
use crate::support::files;
use crate::workspace::{Layout, Workspace};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("output").args(["expected", "answer", "from"]))]
pub struct Args {
    /// A problem's id, or one solution as `run` takes it
    #[arg(value_name = "ID")]
    target: String,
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
    let workspace = context.workspace_for(&args.target)?;
    let needs_input = args.input.is_some() || args.name.as_deref() != Some(ANSWER);
    let starts_a_list = !needs_input && workspace.subject(&context.folder, &args.target).is_err();
    let workspace = starts_a_list
        .then(|| workspace.as_collection())
        .transpose()?
        .flatten()
        .unwrap_or(workspace);
    let problem = workspace.subject(&context.folder, &args.target)?.problem;
    let number = answers::number_in_list(problem).filter(|_| args.name.as_deref() == Some(ANSWER));
    // A list holds one line. With an input the answer may be longer, so a new one goes in a file.
    let is_listed = problem.cases.iter().any(|case| case.listed().is_some());
    let number = number.filter(|_| !needs_input || is_listed);
    let is_found_by_itself =
        workspace.settings.numbered.is_none() && workspace.settings.answers.is_none();
    ensure!(
        !(needs_input && is_found_by_itself && workspace.layout == Layout::Collection),
        "a list of answers is found by itself only where there is no other case; first write `numbered = true` in judge.toml"
    );
    let new_case = free_place(&workspace, problem, args)?.name;
    let own_rules = workspace.rules_for(problem, &new_case, None);
    let is_stdin = |path: &Option<PathBuf>| path.as_deref() == Some(Path::new("-"));

    let input_is_piped = needs_input
        && (args.input.is_none() || is_stdin(&args.input))
        && !io::stdin().is_terminal();
    if input_is_piped && is_stdin(&args.expected) {
        bail!("the input and the expected output cannot both come from standard input");
    }
    let has_source = args.expected.is_some() || args.answer.is_some() || args.from.is_some();
    let asks_for_answer = !has_source && !problem.is_interactive();
    if asks_for_answer && !io::stdin().is_terminal() {
        bail!("give the expected output with `--expected`, `--answer` or `--from`");
    }

    let options = context.options(&workspace);
    let mut engine = Engine::new(&workspace, &options, &cancel)?;
    let input_file = needs_input
        .then(|| copy_of(args.input.as_deref(), "input", engine.scheduler.worker()))
        .transpose()?;
    let input_path = input_file.as_ref().map(NamedTempFile::path);
    let input = input_path.map_or_else(Content::default, |path| Content::File(path.to_owned()));
    cases::input_digest(&input, problem.rules.raw).context("the input")?;
    let rules = &choose::prepare(&engine, problem).rules(&own_rules);
    let validators = Validators::build(&mut engine, &[problem])?;
    if let Some(why) = validators
        .objections(engine.scheduler.worker(), problem, &new_case, input_path)?
        .first()
    {
        bail!("the input is not valid: {why}");
    }

    let expected_file = (args.expected.is_some() || asks_for_answer)
        .then(|| {
            copy_of(
                args.expected.as_deref(),
                "expected output",
                engine.scheduler.worker(),
            )
        })
        .transpose()?;
    let answer = match (&expected_file, &args.answer, &args.from) {
        (Some(file), ..) => Some(from_file(file.path()).with_context(|| {
            args.expected
                .as_deref()
                .unwrap_or(Path::new("the expected output"))
                .display()
                .to_string()
        })?),
        (_, Some(text), _) => {
            let ending = if text.ends_with('\n') || text.is_empty() {
                ""
            } else {
                "\n"
            };
            Some(Answer::new(
                Content::Bytes(format!("{text}{ending}").into()),
                false,
            ))
        }
        (.., Some(name)) => Some(from_program(&mut engine, problem, rules, name, input_path)?),
        _ => None,
    };
    // An answer is hashed only if the list could hold it as it is.
    number
        .zip(answer.as_ref())
        .map(|(number, answer)| ListEntry::new(problem, number, answer))
        .transpose()?;
    let answer = answer
        .map(|answer| {
            if args.hash {
                answer.hashed()
            } else {
                Ok(answer)
            }
        })
        .transpose()?;

    // Chosen again, since another `add` may have taken the name while this one waited for its input.
    let writer = CaseWriter::open(&workspace.root, &cancel)?;
    let place = free_place(&workspace, problem, args)?;
    if let Some(twin) = cases::duplicate_of(problem, &input, &place.name) {
        Console::warn(&format!(
            "this input is a duplicate of the case `{}`",
            twin.name
        ));
    }
    let input = needs_input.then_some(&input);
    let mut changes = Changes::default();
    let name = match number.zip(answer.as_ref()) {
        Some((number, answer)) => {
            if input.is_some() {
                writer.set_case(&mut changes, &place, input, None)?;
            }
            writer.set_listed(
                &mut changes,
                &workspace,
                &[ListEntry::new(problem, number, answer)?],
            )?;
            ANSWER
        }
        None => {
            writer.set_case(&mut changes, &place, input, answer.as_ref())?;
            &place.name
        }
    };
    let saved = writer.save(changes)?;
    drop((writer, engine));
    announce_saved(context, &saved);
    if !needs_input && number.is_none() {
        context
            .console
            .say("The case `answer` runs on empty input; `--input` would give it one.");
    }
    // The case is saved, so from here on nothing fails the command.
    if let Err(error) = run::show_case(
        context,
        &workspace.root,
        problem.id.clone(),
        name,
        &Tuning::default(),
        &cancel,
    ) {
        Console::warn(&format!("the new case was not judged: {error:#}"));
    }
    Ok(Exit::Success)
}

fn free_place<'a>(
    workspace: &'a Workspace,
    problem: &'a Problem,
    args: &Args,
) -> Result<CasePlace<'a>> {
    let Some(name) = &args.name else {
        return CasePlace::next_free(workspace, problem, "");
    };
    // Giving a listed answer its input replaces nothing.
    let keeps = |listed: &ListedAnswer| {
        args.input.is_some() && args.answer.as_ref() == Some(&listed.text) && !args.hash
    };
    let is_replaced =
        |case: &&Case| case.name == *name && case.listed().is_some_and(|listed| !keeps(listed));
    let listed = problem
        .cases
        .iter()
        .find(is_replaced)
        .filter(|_| !args.force);
    if let Some(line) = listed.and_then(|case| case.expected.as_ref()) {
        bail!(
            "{} has that answer already; `--force` replaces it",
            line.place(&workspace.root)
        );
    }
    let place = CasePlace::named(workspace, problem, name)?;
    match place.existing_files().first().filter(|_| !args.force) {
        Some(taken) => bail!(
            "{} is there already; `--force` replaces the case",
            workspace.shown(taken)
        ),
        None => Ok(place),
    }
}

pub fn announce_saved(context: &Context, saved: &Saved) {
    announce(context, "wrote", &saved.written);
    announce(context, "removed", &saved.removed);
    if let Some(backup) = &saved.backup {
        context.console.print([format!(
            "What was replaced is kept in {}",
            files::shown(backup, &context.folder)
        )]);
    }
}

/// A copy that can be read twice and will not change. No path, or `-`, is standard input.
fn copy_of(path: Option<&Path>, what: &str, worker: &mut Worker) -> Result<NamedTempFile> {
    let path = path.filter(|path| *path != Path::new("-"));
    let name = || path.map_or_else(|| format!("the {what}"), |path| path.display().to_string());
    let too_large = || {
        format!(
            "{} is over the limit of {MAX_CASE_FILE} for a case file",
            name()
        )
    };
    let source: Box<dyn Read> = match path {
        Some(path) => {
            let file = File::open(path).with_context(name)?;
            ensure!(file.metadata()?.len() <= MAX_CASE_FILE.0, too_large());
            Box::new(file)
        }
        None => {
            if io::stdin().is_terminal() {
                Console::STDERR.print([format!(
                    "Type the {what}, then Ctrl-D on a line of its own:"
                )]);
            }
            Box::new(io::stdin())
        }
    };
    // In the worker's own folder, which goes even if this process is killed.
    let folder = worker.temporary(&format!("given {what}"))?;
    std::fs::create_dir(&folder)?;
    let suffix = format!(".{}", path.map(files::extension_of).unwrap_or_default());
    let mut copy = tempfile::Builder::new()
        .suffix(&suffix)
        .tempfile_in(folder)?;
    let size = io::copy(&mut source.take(MAX_CASE_FILE.0 + 1), &mut copy).with_context(name)?;
    ensure!(size <= MAX_CASE_FILE.0, too_large());
    Ok(copy)
}

fn from_file(path: &Path) -> Result<Answer> {
    let expected = Expected::open(path)?;
    expected.verify(&Rules::default())?;
    Ok(Answer {
        kind: expected.kind,
        content: expected.content,
    })
}

fn from_program(
    engine: &mut Engine<'_>,
    problem: &Problem,
    rules: &Rules,
    name: &str,
    input: Option<&Path>,
) -> Result<Answer> {
    choose::refuse_interactive(problem)?;
    let runnable = engine
        .build(&[&engine.workspace.program_named(problem, name)?])?
        .remove(0);
    match engine
        .scheduler
        .worker()
        .produce(&runnable, problem, rules, input, Vec::new())?
    {
        Produced::Output(output) if !output.is_image && choose::is_graphic(problem) => {
            bail!("{name} gives no output to take: it wrote no {IMAGE_FILE}")
        }
        Produced::Output(output) => Ok(Answer::new(output.content, output.is_image)),
        Produced::Failure(failure) => bail!("{name} gives no output to take: {failure}"),
    }
}
