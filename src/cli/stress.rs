//! `judge stress`: finds an input on which a solution fails, and saves it.

use std::num::NonZeroUsize;
use std::time::SystemTime;

use anyhow::{Result, ensure};

use super::context::Context;
use super::tuning::Tuning;
use super::{choose, run};
use crate::author::case_writer::CaseWriter;
use crate::author::cases::{self, Answer, CasePlace};
use crate::author::changes::Changes;
use crate::compare::Content;
use crate::engine::stress::{
    self, Counterexample, Difference, InputOrigin, Omissions, Phase, Search, Searched,
};
use crate::engine::{Session, Validators};
use crate::model::{Exit, Problem, Program};
use crate::report::console::{Console, GREEN, Line, PLAIN, RED};
use crate::support::cancel::Cancel;
use crate::support::visible::brief;
use crate::support::words::{counted, shell_word};
use crate::workspace::Workspace;

const CASE_PREFIX: &str = "stress-";
const INPUT_COLUMNS: usize = 60;
const NO_REFERENCE: &str = "there is no reference.*, so only crashes and passed limits are found; \
                            add one, or pass `--reference`, to find wrong answers";

#[derive(clap::Args)]
pub struct Args {
    /// A problem's id, or one solution as `run` takes it
    #[arg(value_name = "ID")]
    target: String,
    /// The program to test: a file name in the problem's folder, or a path
    #[arg(long, value_name = "FILE")]
    solution: Option<String>,
    /// The program to trust [default: reference.*]
    #[arg(long, value_name = "FILE")]
    reference: Option<String>,
    /// How many inputs to try
    #[arg(long, value_name = "N", default_value = "1000")]
    runs: NonZeroUsize,
    /// The first seed [default: a new one each time]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    tuning: Tuning,
}

pub fn stress(context: &Context, args: &Args) -> Result<Exit> {
    let cancel = context.exit_on_interrupt()?;
    let console = context.console;
    let workspace = context
        .workspace_for(&args.target)?
        .with_compilers(&args.tuning.compilers)?;
    let options = args.tuning.options(context, &workspace);
    let subject = workspace.subject(&context.folder, &args.target)?;
    let problem = subject.problem;
    let solution = choose::solution(&workspace, subject, args.solution.as_deref())?;
    let new_case = CasePlace::next_free(&workspace, problem, CASE_PREFIX)?.name;
    let reference = reference(&workspace, problem, args.reference.as_deref())?;
    ensure!(
        reference.as_ref() != Some(&solution),
        "the solution and the reference are the same file, so they cannot differ"
    );
    check_that_it_can_be_tested(&workspace, problem)?;
    let seed = args.seed.unwrap_or_else(new_seed);
    console.print(opening(&workspace, &solution, reference.as_ref(), seed));

    let mut session = Session::start(&workspace, options, &cancel)?;
    let prepared = choose::prepare(&session, problem);
    let validators = Validators::build(&mut session, &[problem])?;
    let search = Search {
        prepared: &prepared,
        rules: &prepared.apply_to(&workspace.rules_as_set(problem, &new_case, Some(&solution))),
        validators: &validators,
        new_case: &new_case,
        solution: &solution,
        reference: reference.as_ref(),
        seed,
        runs: args.runs.get(),
        is_graphic: choose::is_graphic(problem),
    };
    let note = search
        .drawn_from()
        .and_then(|spec| spec.note_on_missing_bounds());
    console.print(note.map(Line::note));
    let found = match search_with_a_bar(console, session, &search)? {
        Searched::Failure(found) => found,
        Searched::NoFailure(omissions) => {
            console.print(what_was_left_out(&omissions, &search));
            console.print([no_failure(&omissions, &search)]);
            return Ok(Exit::Success);
        }
    };

    console.print([how_it_was_found(&found, &search)]);
    if found.difference.expected.is_none() {
        save_unanswered(context, &workspace, problem, found.difference, &cancel)?;
        return Ok(Exit::Failure);
    }
    let case = save(context, &workspace, problem, found.difference, &cancel)?;
    if problem
        .solutions
        .iter()
        .any(|known| known.program.as_ref() == Ok(&solution))
    {
        let target = solution.main.to_string_lossy().into_owned();
        run::show_case(
            context,
            &workspace.root,
            target,
            &case,
            &args.tuning,
            &cancel,
        )?;
    }
    Ok(Exit::Failure)
}

fn reference(
    workspace: &Workspace,
    problem: &Problem,
    flag: Option<&str>,
) -> Result<Option<Program>> {
    match flag {
        Some(name) => workspace.program_named(problem, name).map(Some),
        None => Ok(problem.helpers.reference.clone()),
    }
}

fn check_that_it_can_be_tested(workspace: &Workspace, problem: &Problem) -> Result<()> {
    ensure!(
        !problem.is_interactive(),
        "`{}` is interactive, and stress testing needs a reference's output",
        problem.id
    );
    ensure!(
        problem.helpers.generator.is_some() || workspace.spec_of(problem).is_some(),
        "{} has no generator.*, nor an input.spec to draw inputs from; `judge spec {}` drafts one",
        workspace.shown(&problem.folder),
        shell_word(&problem.id)
    );
    Ok(())
}

fn opening(
    workspace: &Workspace,
    solution: &Program,
    reference: Option<&Program>,
    seed: u64,
) -> Vec<Line> {
    let solution = workspace.shown(&solution.main);
    let Some(reference) = reference else {
        return vec![
            format!("{solution} alone, with --seed {seed}").into(),
            Line::note(NO_REFERENCE),
        ];
    };
    let reference = workspace.shown(&reference.main);
    vec![format!("{solution} against {reference}, with --seed {seed}").into()]
}

/// Small enough for any generator's integers, even after the runs are added.
fn new_seed() -> u64 {
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    now.subsec_nanos().into()
}

fn search_with_a_bar(
    console: Console,
    mut session: Session<'_>,
    search: &Search<'_>,
) -> Result<Searched> {
    let bar = console.progress(search.runs);
    stress::search(&mut session, search, &|phase| match phase {
        Phase::Searching => bar.inc(1),
        Phase::Narrowing => bar.set_message("looking for a smaller input that fails"),
        Phase::Shrinking => bar.set_message("shrinking"),
    })
}

fn what_was_left_out(omissions: &Omissions, search: &Search<'_>) -> Vec<Line> {
    let mut notes = Vec::new();
    if let Some(why) = &omissions.too_large {
        notes.push(format!("the largest input was not tried; {why}"));
    }
    if let Some((_, why)) = omissions.passed_over.iter().min() {
        let runs = counted(omissions.passed_over.len(), "run");
        notes.push(format!("passed over {runs}; {why}"));
    }
    if omissions.unanswered > 0 && search.reference.is_some() {
        notes.push(format!(
            "the reference was too slow for {}, where the solution was only held to its limits",
            counted(omissions.unanswered, "input")
        ));
    }
    notes.iter().map(Line::note).collect()
}

fn no_failure(omissions: &Omissions, search: &Search<'_>) -> Line {
    let runs = search.runs - omissions.passed_over.len();
    let outcome = if omissions.unanswered == runs {
        "no crash or passed limit"
    } else {
        "no difference"
    };
    Line::new(GREEN.bold(), outcome).add(PLAIN, format!(" in {}", counted(runs, "run")))
}

fn how_it_was_found(found: &Counterexample, search: &Search<'_>) -> Line {
    let Counterexample {
        run, difference, ..
    } = found;
    let shrinking = if search.validators.has_any_for(search.prepared.problem) {
        let before = counted(found.generated_bytes, "byte");
        format!("shrunk from {before} to {}", difference.input.len())
    } else {
        "not shrunk further, as there is no validator.* or input.spec to say what is valid".into()
    };
    let origin = match &found.origin {
        InputOrigin::Generated { seed, size } => format!("smallest at SEED {seed} SIZE {size}"),
        InputOrigin::Drawn(description) => format!("found by {description}"),
    };
    let verdict = Line::new(RED.bold(), difference.finding.verdict.code());
    verdict.add(PLAIN, format!(" on run {run}; {origin}; {shrinking}"))
}

/// An input with no answer is no case yet, so it cannot be shown as one.
fn save_unanswered(
    context: &Context,
    workspace: &Workspace,
    problem: &Problem,
    difference: Difference,
    cancel: &Cancel,
) -> Result<()> {
    let console = context.console;
    console.print([
        format!("     {}", difference.finding.reason()),
        format!("     input    {}", brief(&difference.input, INPUT_COLUMNS)),
    ]);
    let input = Content::Bytes(difference.input);
    let name = match cases::any_duplicate_of(problem, &input) {
        Some(twin) => twin.name.clone(),
        None => write_case(context, workspace, problem, &input, None, cancel)?,
    };
    console.print([format!(
        "No reference gave an answer to the input `{name}`. \
         Once the solution is right, `judge accept {}` stores its output.",
        shell_word(&problem.id)
    )]);
    Ok(())
}

/// Returns the name of the case that has this input.
fn save(
    context: &Context,
    workspace: &Workspace,
    problem: &Problem,
    difference: Difference,
    cancel: &Cancel,
) -> Result<String> {
    let input = Content::Bytes(difference.input);
    if let Some(twin) = cases::duplicate_of(problem, &input, "") {
        context.console.print([format!(
            "The case `{}` has this input already. \
             If it passes, its expected file differs from the reference.",
            twin.name
        )]);
        return Ok(twin.name.clone());
    }
    let expected = difference.expected;
    let answer = expected.map(|output| Answer::new(output.content, output.is_image));
    write_case(context, workspace, problem, &input, answer.as_ref(), cancel)
}

/// Returns its name.
fn write_case(
    context: &Context,
    workspace: &Workspace,
    problem: &Problem,
    input: &Content,
    answer: Option<&Answer>,
    cancel: &Cancel,
) -> Result<String> {
    let writer = CaseWriter::open(&workspace.root, cancel)?;
    let place = CasePlace::next_free(workspace, problem, CASE_PREFIX)?;
    let mut changes = Changes::default();
    writer.set_case(&mut changes, &place, Some(input), answer)?;
    context.announce_saved(&writer.save(changes)?);
    Ok(place.name)
}
