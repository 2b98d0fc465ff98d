use std::num::NonZeroUsize;
use std::time::SystemTime;

use anyhow::{Context as _, Result, ensure};

use super::add::announce_saved;
use super::run::{self, Tuning};
use super::{Context, choose};
use crate::author::case_writer::CaseWriter;
use crate::author::cases::{self, Answer, CasePlace};
use crate::author::changes::Changes;
use crate::compare::Content;
use crate::engine::stress::{self, Phase, Search};
use crate::engine::{Engine, Validators};
use crate::model::Exit;
use crate::report::console::{GREEN, Line, PLAIN, RED};
use crate::support::words::counted;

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
    let (console, workspace) = (
        context.console,
        context
            .workspace_for(&args.target)?
            .with_compilers(&args.tuning.compilers)?,
    );
    let options = args.tuning.options(context, &workspace);
    let subject = workspace.subject(&context.folder, &args.target)?;
    let problem = subject.problem;
    let solution = choose::solution(&workspace, subject, args.solution.as_deref())?;
    let new_case = CasePlace::next_free(&workspace, problem, CASE_PREFIX)?.name;
    let own_rules = workspace.rules_for(problem, &new_case, Some(&solution));
    let reference = match &args.reference {
        Some(name) => workspace.program_named(problem, name)?,
        None => problem.helpers.reference.clone().with_context(|| {
            format!(
                "{} has no reference.*; add one, or pass `--reference`",
                workspace.shown(&problem.folder)
            )
        })?,
    };
    ensure!(
        solution != reference,
        "the solution and the reference are the same file, so they cannot differ"
    );
    // Small enough for any generator's integers, even after the runs are added.
    let seed = args.seed.unwrap_or_else(|| {
        u64::from(
            SystemTime::UNIX_EPOCH
                .elapsed()
                .unwrap_or_default()
                .subsec_nanos(),
        )
    });
    let (name, reference_name) = (
        workspace.shown(&solution.main),
        workspace.shown(&reference.main),
    );
    console.print([format!(
        "{name} against {reference_name}, with --seed {seed}"
    )]);

    let mut engine = Engine::new(&workspace, &options, &cancel)?;
    let prepared = &choose::prepare(&engine, problem);
    let rules = &prepared.rules(&own_rules);
    let validators = &Validators::build(&mut engine, &[problem])?;
    let bar = console.progress(args.runs.get());
    let tick = |phase: Phase| match phase {
        Phase::Searching => bar.inc(1),
        Phase::Narrowing => bar.set_message("looking for the smallest SIZE that fails"),
        Phase::Shrinking => bar.set_message("shrinking"),
    };
    let search = Search {
        prepared,
        rules,
        validators,
        new_case: &new_case,
        solution: &solution,
        reference: &reference,
        seed,
        runs: args.runs.get(),
        is_graphic: choose::is_graphic(problem),
    };
    let found = stress::search(&mut engine, &search, &tick);
    drop((bar, engine));
    let Some(found) = found? else {
        let runs = counted(search.runs, "run");
        console.print([Line::new(GREEN.bold(), "no difference").add(PLAIN, format!(" in {runs}"))]);
        return Ok(Exit::Success);
    };

    let difference = found.difference;
    let shrinking = if validators.has_any_for(problem) {
        format!(
            "shrunk from {} to {}",
            counted(found.generated_bytes, "byte"),
            difference.input.len()
        )
    } else {
        "not shrunk further, as there is no validator.* to say what is valid".into()
    };
    let story = format!(
        " on run {}; smallest at SEED {} SIZE {}; {shrinking}",
        found.run, found.seed, found.size
    );
    console.print([Line::new(RED.bold(), difference.verdict.code()).add(PLAIN, story)]);

    let input = Content::Bytes(difference.input);
    let case = match cases::duplicate_of(problem, &input, "") {
        Some(twin) => {
            let advice = "If it passes, its expected file differs from the reference.";
            console.print([format!(
                "The case `{}` has this input already. {advice}",
                twin.name
            )]);
            twin.name.clone()
        }
        None => {
            let writer = CaseWriter::open(&workspace.root, &cancel)?;
            let place = CasePlace::next_free(&workspace, problem, CASE_PREFIX)?;
            let answer = Answer::new(difference.expected.content, difference.expected.is_image);
            let mut changes = Changes::default();
            writer.set_case(&mut changes, &place, Some(&input), Some(&answer))?;
            announce_saved(context, &writer.save(changes)?);
            place.name
        }
    };
    if problem
        .solutions
        .iter()
        .any(|known| known.program.as_ref() == Ok(&solution))
    {
        run::show_case(
            context,
            &workspace.root,
            solution.main.to_string_lossy().into_owned(),
            &case,
            &args.tuning,
            &cancel,
        )?;
    }
    Ok(Exit::Failure)
}
