//! `judge add`: adds one case, and judges it.

mod given;

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, bail, ensure};

use super::context::Context;
use super::tuning::Tuning;
use super::{choose, run};
use crate::author::answers::{self, ListEntry};
use crate::author::case_writer::{CaseWriter, Saved};
use crate::author::cases::{self, Answer, CasePlace};
use crate::author::changes::Changes;
use crate::compare::{Content, Expected};
use crate::engine::{Produced, Session, Validators};
use crate::model::{ANSWER, Exit, IMAGE_FILE, ListedAnswer, Problem, Rules};
use crate::report::console::Console;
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

/// A case that is about to be added.
struct NewCase<'a> {
    workspace: &'a Workspace,
    problem: &'a Problem,
    args: &'a Args,
    /// The problem's number, if the answer goes in the list of answers.
    number_in_list: Option<u32>,
}

pub fn add(context: &Context, args: &Args) -> Result<Exit> {
    let cancel = context.exit_on_interrupt()?;
    let workspace = open(context, args)?;
    let problem = workspace.subject(&context.folder, &args.target)?.problem;
    let case = NewCase::plan(&workspace, problem, args)?;
    let name = case.free_place()?.name;
    args.check_sources(problem)?;

    let mut session = context.session(&workspace, &cancel)?;
    let input = case.valid_input(&mut session, &name)?;
    let answer = case.answer(&mut session, &name, input.as_deref())?;
    let writer = CaseWriter::open(&workspace.root, &cancel)?;
    let (name, saved) = case.save(&writer, input, answer)?;
    drop(writer);
    drop(session);

    context.announce_saved(&saved);
    if !args.has_input() && case.number_in_list.is_none() {
        context
            .console
            .say("The case `answer` runs on empty input; `--input` would give it one.");
    }
    // The case is saved, so from here on nothing fails the command.
    let target = problem.id.clone();
    let shown = run::show_case(
        context,
        &workspace.root,
        target,
        &name,
        &Tuning::default(),
        &cancel,
    );
    if let Err(error) = shown {
        Console::warn(&format!("the new case was not judged: {error:#}"));
    }
    Ok(Exit::Success)
}

/// The first answer of some numbered sources makes them a collection.
fn open(context: &Context, args: &Args) -> Result<Workspace> {
    let workspace = context.workspace_for(&args.target)?;
    if args.has_input() || workspace.subject(&context.folder, &args.target).is_ok() {
        return Ok(workspace);
    }
    Ok(workspace.as_collection()?.unwrap_or(workspace))
}

impl<'a> NewCase<'a> {
    fn plan(workspace: &'a Workspace, problem: &'a Problem, args: &'a Args) -> Result<Self> {
        let settings = &workspace.settings;
        let list_was_found = workspace.layout == Layout::Collection
            && settings.numbered.is_none()
            && settings.answers.is_none();
        ensure!(
            !(args.has_input() && list_was_found),
            "a list of answers is found by itself only where there is no other case; \
             first write `numbered = true` in judge.toml"
        );
        // A list holds one line. With an input the answer may be longer, so it goes in a file.
        let is_listed = problem.cases.iter().any(|case| case.listed().is_some());
        let goes_in_list = args.is_the_answer() && (is_listed || !args.has_input());
        let number_in_list = if goes_in_list {
            answers::number_in_list(problem)
        } else {
            None
        };
        Ok(Self {
            workspace,
            problem,
            args,
            number_in_list,
        })
    }

    fn free_place(&self) -> Result<CasePlace<'a>> {
        let Some(name) = &self.args.name else {
            return CasePlace::next_free(self.workspace, self.problem, "");
        };
        if self.args.force {
            return CasePlace::named(self.workspace, self.problem, name);
        }
        self.refuse_to_replace_a_listed_answer(name)?;
        let place = CasePlace::named(self.workspace, self.problem, name)?;
        if let Some(taken) = place.existing_files().first() {
            let taken = self.workspace.shown(taken);
            bail!("{taken} is there already; `--force` replaces the case");
        }
        Ok(place)
    }

    fn refuse_to_replace_a_listed_answer(&self, name: &str) -> Result<()> {
        for case in self.problem.cases.iter().filter(|case| case.name == name) {
            if let Some(listed) = case.listed()
                && !self.args.only_gives_an_input_to(listed)
            {
                let place = listed.place(&self.workspace.root);
                bail!("{place} has that answer already; `--force` replaces it");
            }
        }
        Ok(())
    }

    fn valid_input(&self, session: &mut Session<'a>, name: &str) -> Result<Option<PathBuf>> {
        let mut input = None;
        if self.args.has_input() {
            let copy = given::copy(
                self.args.input.as_deref(),
                "input",
                session.scheduler.worker(),
            )?;
            let content = Content::File(copy.clone());
            cases::input_digest(&content, self.problem.rules.raw).context("the input")?;
            input = Some(copy);
        }
        let validators = Validators::build(session, &[self.problem])?;
        let worker = session.scheduler.worker();
        let objections = validators.objections(worker, self.problem, name, input.as_deref())?;
        if let Some(why) = objections.first() {
            bail!("the input is not valid: {why}");
        }
        Ok(input)
    }

    /// `None` for an interactive problem's case, which may do without one.
    fn answer(
        &self,
        session: &mut Session<'a>,
        name: &str,
        input: Option<&Path>,
    ) -> Result<Option<Answer>> {
        let answer = if let Some(text) = &self.args.answer {
            answer_from_text(text)
        } else if let Some(program) = &self.args.from {
            self.answer_from_program(session, program, name, input)?
        } else if self.args.expected.is_some() || !self.problem.is_interactive() {
            answer_from_file(session, self.args.expected.as_deref())?
        } else {
            return Ok(None);
        };
        // An answer is hashed only if the list could hold it as it is.
        if let Some(number) = self.number_in_list {
            ListEntry::new(self.problem, number, &answer)?;
        }
        Ok(Some(if self.args.hash {
            answer.hashed()?
        } else {
            answer
        }))
    }

    fn answer_from_program(
        &self,
        session: &mut Session<'a>,
        program: &str,
        case: &str,
        input: Option<&Path>,
    ) -> Result<Answer> {
        let Self {
            workspace, problem, ..
        } = *self;
        choose::refuse_interactive(problem)?;
        let runnable = session.build_one(&workspace.program_named(problem, program)?)?;
        let own_rules = workspace.rules_as_set(problem, case, None);
        let rules = choose::prepare(session, problem).apply_to(&own_rules);
        let worker = session.scheduler.worker();
        let output = match worker.produce(&runnable, problem, &rules, input, Vec::new())? {
            Produced::Output(output) => output,
            Produced::Failure(failure) => bail!("{program} gives no output to take: {failure}"),
        };
        if !output.is_image && choose::is_graphic(problem) {
            bail!("{program} gives no output to take: it wrote no {IMAGE_FILE}");
        }
        Ok(Answer::new(output.content, output.is_image))
    }

    /// Returns the case's name, and what was written.
    fn save(
        &self,
        writer: &CaseWriter,
        input: Option<PathBuf>,
        answer: Option<Answer>,
    ) -> Result<(String, Saved)> {
        // Chosen again, since another `add` may have taken the name while this one read its input.
        let place = self.free_place()?;
        let input = input.map(Content::File);
        let empty = Content::default();
        if let Some(twin) =
            cases::duplicate_of(self.problem, input.as_ref().unwrap_or(&empty), &place.name)
        {
            Console::warn(&format!(
                "this input is a duplicate of the case `{}`",
                twin.name
            ));
        }

        let mut changes = Changes::default();
        let Some((number, listed)) = self.number_in_list.zip(answer.as_ref()) else {
            writer.set_case(&mut changes, &place, input.as_ref(), answer.as_ref())?;
            return Ok((place.name, writer.save(changes)?));
        };
        if input.is_some() {
            writer.set_case(&mut changes, &place, input.as_ref(), None)?;
        }
        let entry = ListEntry::new(self.problem, number, listed)?;
        writer.set_listed(&mut changes, self.workspace, &[entry])?;
        Ok((ANSWER.to_owned(), writer.save(changes)?))
    }
}

impl Args {
    fn is_the_answer(&self) -> bool {
        self.name.as_deref() == Some(ANSWER)
    }

    fn has_input(&self) -> bool {
        self.input.is_some() || !self.is_the_answer()
    }

    fn only_gives_an_input_to(&self, listed: &ListedAnswer) -> bool {
        self.input.is_some() && self.answer.as_ref() == Some(&listed.text) && !self.hash
    }

    /// A terminal can be asked twice. A pipe gives one text, and answers no prompt.
    fn check_sources(&self, problem: &Problem) -> Result<()> {
        if io::stdin().is_terminal() {
            return Ok(());
        }
        let input_is_piped =
            self.has_input() && self.input.as_deref().is_none_or(given::is_standard_input);
        let output_is_piped = self
            .expected
            .as_deref()
            .is_some_and(given::is_standard_input);
        if input_is_piped && output_is_piped {
            bail!("the input and the expected output cannot both come from standard input");
        }
        let has_output = self.expected.is_some() || self.answer.is_some() || self.from.is_some();
        if !has_output && !problem.is_interactive() {
            bail!("give the expected output with `--expected`, `--answer` or `--from`");
        }
        Ok(())
    }
}

fn answer_from_text(text: &str) -> Answer {
    let mut text = text.to_owned();
    if !text.is_empty() && !text.ends_with('\n') {
        text.push('\n');
    }
    Answer::new(Content::Bytes(text.into()), false)
}

fn answer_from_file(session: &mut Session<'_>, path: Option<&Path>) -> Result<Answer> {
    let copy = given::copy(path, "expected output", session.scheduler.worker())?;
    let name = path.unwrap_or(Path::new("the expected output"));
    read_answer(&copy).with_context(|| name.display().to_string())
}

fn read_answer(path: &Path) -> Result<Answer> {
    let expected = Expected::open(path)?;
    expected.verify(&Rules::default())?;
    Ok(Answer {
        kind: expected.kind,
        content: expected.content,
    })
}
