mod review;

use std::io::{self, IsTerminal};
use std::path::Path;

use anyhow::{Result, bail, ensure};

use self::review::{Change, Review};
use super::add::announce_saved;
use super::{Context, choose};
use crate::author::answers::ListEntry;
use crate::author::case_writer::{CaseWriter, Saved};
use crate::author::cases::CasePlace;
use crate::author::changes::Changes;
use crate::engine::{Engine, FailedOutputs, Options};
use crate::model::{Case, Exit, Problem, Program, Time};
use crate::report::console::{BOLD, Console, Line, YELLOW};
use crate::report::{explain, failures};
use crate::store::Store;
use crate::support::cancel::Cancel;
use crate::support::words::counted;
use crate::workspace::{Layout, Pattern, Subject, Workspace, matching_cases};

#[derive(clap::Args)]
pub struct Args {
    /// A problem's id, or one solution as `run` takes it
    #[arg(value_name = "ID", required_unless_present = "all")]
    target: Option<String>,
    /// Names or globs [default: all]
    #[arg(value_name = "CASE")]
    cases: Vec<Pattern>,
    /// Store the answer of every problem that has none
    #[arg(long, conflicts_with_all = ["target", "solution"])]
    all: bool,
    /// A file name in the problem's folder, or a path
    #[arg(long, value_name = "FILE")]
    solution: Option<String>,
    /// Store only the SHA-256 of each answer
    #[arg(long)]
    hash: bool,
    /// Use this CPU time limit, such as 2s or 500ms
    #[arg(long, value_name = "T")]
    time_limit: Option<Time>,
    /// Do not ask
    #[arg(short, long)]
    yes: bool,
}

/// A program, and the cases to take its output for.
struct Source<'a> {
    problem: &'a Problem,
    program: Program,
    cases: Vec<&'a Case>,
}

#[derive(Default)]
struct Reviewed<'a> {
    /// Each with its program's path.
    changes: Vec<(String, Change<'a>)>,
    failures: Vec<String>,
}

pub fn accept(context: &Context, args: &Args) -> Result<Exit> {
    let cancel = context.exit_on_interrupt()?;
    let workspace = open(context, args)?;
    let sources = match &args.target {
        Some(target) => vec![named(
            &workspace,
            workspace.subject(&context.folder, target)?,
            args,
        )?],
        None => unanswered(&workspace)?,
    };
    let options = Options {
        time_limit: args.time_limit,
        ..context.options(&workspace)
    };
    let mut engine = Engine::new(&workspace, &options, &cancel)?;
    let Reviewed {
        mut changes,
        failures,
    } = review_all(context, &mut engine, &sources, args.all)?;
    ensure!(
        args.all || failures.is_empty(),
        "a failed run gives no output to take, so nothing was written; name the other cases to take theirs\n  {}",
        failures.join("\n  ")
    );

    let outputs = FailedOutputs::new(&workspace.root, &Store::open(&workspace.root)?);
    for (
        program,
        Change {
            problem,
            case,
            output,
            finding,
            ..
        },
    ) in &mut changes
    {
        let kept = Some(&*output).filter(|it| it.is_image || !case.is_trial());
        outputs.save(Path::new(program), case, kept, Vec::new(), finding);
        let (state, detail) = (
            if case.expected.is_some() {
                "change "
            } else {
                "new "
            },
            finding.detail.as_deref(),
        );
        let name = if case.is_trial() {
            format!("answer to {}, from {program}", problem.id)
        } else {
            case.name.clone()
        };
        let heading = Line::new(YELLOW.bold(), state).add(BOLD, name);
        let opening = failures::opening(
            context.console,
            finding.reason(),
            detail,
            Some(&workspace.root),
        );
        let opening = opening.filter(|_| output.is_image || !case.is_trial());
        let body = opening
            .chain(detail.into_iter().flat_map(explain::detail_lines))
            .map(failures::indented);
        context
            .console
            .print([heading].into_iter().chain(body).chain([Line::default()]));
    }
    failures
        .iter()
        .for_each(|failure| Console::warn(&format!("no answer to {failure}")));
    if changes.is_empty() && failures.is_empty() {
        let state = if args.all {
            "problem has an answer"
        } else {
            "expected file already agrees"
        };
        context
            .console
            .say(format!("Nothing to change: every {state}."));
    } else if !changes.is_empty() {
        let changes: Vec<_> = changes.into_iter().map(|(_, change)| change).collect();
        if !args.yes {
            confirm(&changes)?;
        }
        announce_saved(context, &write(&workspace, &changes, args.hash, &cancel)?);
    }
    Ok(if failures.is_empty() {
        Exit::Success
    } else {
        Exit::Failure
    })
}

/// The first answer of some numbered sources makes them a collection.
fn open(context: &Context, args: &Args) -> Result<Workspace> {
    let workspace = args.target.as_ref().map_or_else(
        || context.workspace(),
        |target| context.workspace_for(target),
    )?;
    let is_named_in = |workspace: &Workspace, wanted: fn(&Problem) -> bool| {
        args.target.as_ref().map(|it| {
            workspace
                .subject(&context.folder, it)
                .is_ok_and(|it| wanted(it.problem))
        })
    };
    if is_named_in(&workspace, |problem| problem.trial.is_none()) == Some(true) {
        return Ok(workspace);
    }
    Ok(workspace
        .as_collection()?
        .filter(|it| is_named_in(it, |_| true) != Some(false))
        .unwrap_or(workspace))
}

fn named<'a>(workspace: &Workspace, subject: Subject<'a>, args: &Args) -> Result<Source<'a>> {
    let problem = subject.problem;
    choose::refuse_interactive(problem)?;
    let is_named = matching_cases(
        &args.cases,
        &problem
            .all_cases()
            .chain(&problem.trial)
            .collect::<Vec<_>>(),
    )?;
    let runnable = problem
        .cases
        .iter()
        .chain(problem.unpaired.iter().filter(|case| case.input.is_some()));
    let cases: Vec<_> = runnable
        .chain(&problem.trial)
        .filter(|case| is_named(case))
        .collect();
    ensure!(
        !cases.is_empty(),
        "`{}` has no input to run on; `judge add` adds one",
        problem.id
    );
    if let Some(fault) = cases.iter().find_map(|case| case.fault.as_ref()) {
        bail!("{fault}");
    }
    Ok(Source {
        problem,
        program: choose::solution(workspace, subject, args.solution.as_deref())?,
        cases,
    })
}

/// Of several solutions, the first gives the answer. The next run holds the others to it.
fn unanswered(workspace: &Workspace) -> Result<Vec<Source<'_>>> {
    let has_problems = matches!(workspace.layout, Layout::Workspace | Layout::Collection);
    ensure!(
        has_problems,
        "`--all` is for a workspace or a numbered collection; here, name one problem"
    );
    let sources = workspace
        .problems
        .iter()
        .filter(|problem| !problem.skip)
        .filter_map(|problem| {
            let cases = vec![problem.trial.as_ref()?];
            let first = || {
                problem
                    .solutions
                    .iter()
                    .filter(|it| !it.on_request)
                    .find_map(|it| it.program.clone().ok())
            };
            let program = choose::solution(
                workspace,
                Subject {
                    problem,
                    solution: None,
                },
                None,
            )
            .ok()
            .or_else(first)?;
            Some(Source {
                problem,
                program,
                cases,
            })
        });
    Ok(sources.collect())
}

/// With `goes_on`, a program that does not build is one more failure, and no error.
fn review_all<'a>(
    context: &Context,
    engine: &mut Engine<'a>,
    sources: &[Source<'a>],
    goes_on: bool,
) -> Result<Reviewed<'a>> {
    let (mut reviewed, mut ready) = (Reviewed::default(), Vec::new());
    for (source, built) in sources
        .iter()
        .zip(engine.build_each(&sources.iter().map(|it| &it.program).collect::<Vec<_>>()))
    {
        match built {
            Ok(runnable) => ready.push((source, runnable, choose::prepare(engine, source.problem))),
            Err(error) if goes_on => {
                let start = error
                    .to_string()
                    .lines()
                    .take(2)
                    .collect::<String>()
                    .replacen("  |", "", 1);
                reviewed
                    .failures
                    .push(format!("{}: {start}", source.problem.id));
            }
            Err(error) => return Err(error),
        }
    }
    let stash = engine.scheduler.worker().temporary("outputs")?;
    let runs: Vec<_> = ready
        .iter()
        .flat_map(|job| job.0.cases.iter().map(move |&case| (job, case)))
        .enumerate()
        .collect();
    let bar = context.console.progress(runs.len());
    let reviews = engine.scheduler.map(
        &runs,
        |worker, &(number, ((source, runnable, prepared), case))| {
            let produced = worker.produce(
                runnable,
                source.problem,
                &prepared.rules(case.rules_for(Some(&source.program))),
                case.input.as_deref(),
                Vec::new(),
            )?;
            bar.inc(1);
            review::review(
                source.problem,
                case,
                produced,
                &stash.join(number.to_string()),
            )
        },
    );
    drop(bar);

    let mut reviews = reviews.into_iter();
    for (
        Source {
            problem,
            program,
            cases,
        },
        ..,
    ) in &ready
    {
        let mut own = reviews
            .by_ref()
            .take(cases.len())
            .collect::<Result<Vec<_>>>()?;
        review::refuse_the_undrawn(problem, &mut own);
        for (case, review) in cases.iter().zip(own) {
            match review {
                Review::Agrees => {}
                Review::Differs(change) => reviewed
                    .changes
                    .push((engine.workspace.shown(&program.main), change)),
                Review::Unusable(failure) => {
                    let hints = failure
                        .detail
                        .iter()
                        .flat_map(|it| &it.hints)
                        .map(|hint| format!("; {hint}"));
                    let name = if goes_on { &problem.id } else { &case.name };
                    reviewed
                        .failures
                        .push(format!("{name}: {failure}{}", hints.collect::<String>()));
                }
            }
        }
    }
    Ok(reviewed)
}

fn write(
    workspace: &Workspace,
    accepted: &[Change<'_>],
    is_hashed: bool,
    cancel: &Cancel,
) -> Result<Saved> {
    let writer = CaseWriter::open(&workspace.root, cancel)?;
    let mut changes = Changes::default();
    let mut entries = Vec::new();
    for change @ Change { problem, case, .. } in accepted {
        let answer = change.answer(is_hashed)?;
        match change.number() {
            Some(number) => entries.push(ListEntry::new(problem, number, &answer)?),
            None => writer.set_answer(
                &mut changes,
                &CasePlace::of(workspace, problem, case),
                &answer,
            )?,
        }
    }
    writer.set_listed(&mut changes, workspace, &entries)?;
    writer.save(changes)
}

fn confirm(changes: &[Change<'_>]) -> Result<()> {
    let are_listed = changes.iter().any(|change| change.number().is_some());
    let files = counted(
        changes.len(),
        if are_listed {
            "answer"
        } else {
            "expected file"
        },
    );
    let why = "there is no terminal to ask on, so nothing was written";
    ensure!(
        io::stdin().is_terminal(),
        "{why}; pass `--yes` to write {files}"
    );
    Console::STDERR.write_trusted(&format!("Write {files}? [y/N] "));
    let mut reply = String::new();
    io::stdin().read_line(&mut reply)?;
    ensure!(
        matches!(reply.trim().to_lowercase().as_str(), "y" | "yes"),
        "declined, so nothing was written"
    );
    Ok(())
}
