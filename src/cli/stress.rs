//! `judge stress`: finds an input on which a solution and a reference differ, and saves it.

use std::num::NonZeroUsize;
use std::time::SystemTime;

use anyhow::{Context as _, Result, ensure};

use super::context::Context;
use super::tuning::Tuning;
use super::{choose, run};
use crate::author::case_writer::CaseWriter;
use crate::author::cases::{self, Answer, CasePlace};
use crate::author::changes::Changes;
use crate::compare::Content;
use crate::engine::stress::{self, Counterexample, Difference, Phase, Search};
use crate::engine::{Session, Validators};
use crate::model::{Exit, Problem, Program};
use crate::report::console::{Console, GREEN, Line, PLAIN, RED};
use crate::support::cancel::Cancel;
use crate::support::words::counted;
use crate::workspace::Workspace;

const CASE_PREFIX: &str = "stress-";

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
        solution != reference,
        "the solution and the reference are the same file, so they cannot differ"
    );
    let seed = args.seed.unwrap_or_else(new_seed);
    console.print([format!(
        "{} against {}, with --seed {seed}",
        workspace.shown(&solution.main),
        workspace.shown(&reference.main)
    )]);

    let mut session = Session::start(&workspace, options, &cancel)?;
    let prepared = choose::prepare(&session, problem);
    let validators = Validators::build(&mut session, &[problem])?;
    let search = Search {
        prepared: &prepared,
        rules: &prepared.apply_to(&workspace.rules_as_set(problem, &new_case, Some(&solution))),
        validators: &validators,
        new_case: &new_case,
        solution: &solution,
        reference: &reference,
        seed,
        runs: args.runs.get(),
        is_graphic: choose::is_graphic(problem),
    };
    let Some(found) = search_with_a_bar(console, session, &search)? else {
        let runs = counted(search.runs, "run");
        console.print([Line::new(GREEN.bold(), "no difference").add(PLAIN, format!(" in {runs}"))]);
        return Ok(Exit::Success);
    };

    console.print([how_it_was_found(&found, &search)]);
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

fn reference(workspace: &Workspace, problem: &Problem, flag: Option<&str>) -> Result<Program> {
    if let Some(name) = flag {
        return workspace.program_named(problem, name);
    }
    let folder = workspace.shown(&problem.folder);
    let lack = format!("{folder} has no reference.*; add one, or pass `--reference`");
    problem.helpers.reference.clone().context(lack)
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
) -> Result<Option<Counterexample>> {
    let bar = console.progress(search.runs);
    stress::search(&mut session, search, &|phase| match phase {
        Phase::Searching => bar.inc(1),
        Phase::Narrowing => bar.set_message("looking for the smallest SIZE that fails"),
        Phase::Shrinking => bar.set_message("shrinking"),
    })
}

fn how_it_was_found(found: &Counterexample, search: &Search<'_>) -> Line {
    let Counterexample {
        run,
        seed,
        size,
        difference,
        ..
    } = found;
    let shrinking = if search.validators.has_any_for(search.prepared.problem) {
        let before = counted(found.generated_bytes, "byte");
        format!("shrunk from {before} to {}", difference.input.len())
    } else {
        "not shrunk further, as there is no validator.* to say what is valid".into()
    };
    let story = format!(" on run {run}; smallest at SEED {seed} SIZE {size}; {shrinking}");
    Line::new(RED.bold(), difference.verdict.code()).add(PLAIN, story)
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
    let writer = CaseWriter::open(&workspace.root, cancel)?;
    let place = CasePlace::next_free(workspace, problem, CASE_PREFIX)?;
    let answer = Answer::new(difference.expected.content, difference.expected.is_image);
    let mut changes = Changes::default();
    writer.set_case(&mut changes, &place, Some(&input), Some(&answer))?;
    context.announce_saved(&writer.save(changes)?);
    Ok(place.name)
}
