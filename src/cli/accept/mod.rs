//! `judge accept`: takes a solution's outputs as the expected ones.

mod review;
mod sources;

use std::io::{self, IsTerminal};
use std::path::Path;

use anyhow::{Error, Result, ensure};

use self::review::{NewAnswer, Review};
use self::sources::Source;
use super::choose;
use super::context::Context;
use crate::author::answers::ListEntry;
use crate::author::case_writer::{CaseWriter, Saved};
use crate::author::cases::CasePlace;
use crate::author::changes::Changes;
use crate::build::Runnable;
use crate::compare::Finding;
use crate::engine::{Prepared, RunOptions, Session};
use crate::model::{Exit, Time};
use crate::report::console::{BOLD, Console, Line, YELLOW};
use crate::report::{explain, failures};
use crate::support::words::counted;
use crate::workspace::{Pattern, Workspace};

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

/// A source whose program has been built.
struct Ready<'a> {
    source: &'a Source<'a>,
    runnable: Runnable,
    prepared: Prepared<'a>,
}

pub fn accept(context: &Context, args: &Args) -> Result<Exit> {
    let cancel = context.exit_on_interrupt()?;
    let workspace = open(context, args.target.as_deref())?;
    let sources = match &args.target {
        Some(target) => {
            let subject = workspace.subject(&context.folder, target)?;
            vec![sources::named(
                &workspace,
                subject,
                &args.cases,
                args.solution.as_deref(),
            )?]
        }
        None => sources::unanswered(&workspace)?,
    };
    let options = RunOptions {
        time_limit: args.time_limit,
        ..context.options(&workspace)
    };
    let mut session = Session::start(&workspace, options, &cancel)?;

    let mut failures = Vec::new();
    let mut ready = Vec::new();
    let programs: Vec<_> = sources.iter().map(|source| &source.program).collect();
    for (source, built) in sources.iter().zip(session.build_each(&programs)) {
        match built {
            Ok(runnable) => {
                let prepared = choose::prepare(&session, source.problem);
                ready.push(Ready {
                    source,
                    runnable,
                    prepared,
                });
            }
            Err(error) if args.all => {
                failures.push(format!("{}: {}", source.problem.id, first_message(&error)));
            }
            Err(error) => return Err(error),
        }
    }

    let mut changes = Vec::new();
    for (Ready { source, .. }, reviews) in
        ready.iter().zip(review_all(context, &mut session, &ready)?)
    {
        for (case, review) in source.cases.iter().zip(reviews) {
            match review {
                Review::Agrees => {}
                Review::Differs(change) => changes.push(change),
                Review::Unusable(failure) => {
                    let name = if args.all {
                        &source.problem.id
                    } else {
                        &case.name
                    };
                    failures.push(format!("{name}: {}", with_hints(&failure)));
                }
            }
        }
    }
    ensure!(
        args.all || failures.is_empty(),
        "a failed run gives no output to take, so nothing was written; \
         name the other cases to take theirs\n  {}",
        failures.join("\n  ")
    );
    conclude(context, args, &session, changes, &failures)
}

/// The first answer of some numbered sources makes them a collection.
fn open(context: &Context, target: Option<&str>) -> Result<Workspace> {
    let Some(target) = target else {
        let workspace = context.workspace()?;
        return Ok(workspace.as_collection()?.unwrap_or(workspace));
    };
    let workspace = context.workspace_for(target)?;
    let subject = workspace.subject(&context.folder, target);
    if subject.is_ok_and(|subject| subject.problem.trial.is_none()) {
        return Ok(workspace);
    }
    match workspace.as_collection()? {
        Some(collection) if collection.subject(&context.folder, target).is_ok() => Ok(collection),
        _ => Ok(workspace),
    }
}

/// A build's error, cut to one line.
fn first_message(error: &Error) -> String {
    let start: String = error.to_string().lines().take(2).collect();
    start.replacen("  |", "", 1)
}

fn with_hints(failure: &Finding) -> String {
    let mut text = failure.to_string();
    for hint in failure.detail.iter().flat_map(|detail| &detail.hints) {
        text += &format!("; {hint}");
    }
    text
}

/// For each source, a review of each of its cases.
fn review_all<'a>(
    context: &Context,
    session: &mut Session<'a>,
    all_ready: &[Ready<'a>],
) -> Result<Vec<Vec<Review<'a>>>> {
    let stash = session.scheduler.worker().temporary("outputs")?;
    let mut runs = Vec::new();
    for ready in all_ready {
        for &case in &ready.source.cases {
            runs.push((ready, case, stash.join(runs.len().to_string())));
        }
    }
    let bar = context.console.progress(runs.len());
    let reviews = session
        .scheduler
        .map(&runs, |worker, (ready, case, stash)| {
            let source = ready.source;
            let rules = ready
                .prepared
                .apply_to(case.rules_as_set(Some(&source.program)));
            let input = case.input.as_deref();
            let produced =
                worker.produce(&ready.runnable, source.problem, &rules, input, Vec::new())?;
            bar.inc(1);
            review::review(source, case, produced, stash)
        });

    let mut reviews = reviews.into_iter();
    let mut by_source = Vec::new();
    for Ready { source, .. } in all_ready {
        let mut own = reviews
            .by_ref()
            .take(source.cases.len())
            .collect::<Result<Vec<_>>>()?;
        review::refuse_the_undrawn(source.problem, &mut own);
        by_source.push(own);
    }
    Ok(by_source)
}

/// Shows the changes, asks, and writes them.
fn conclude(
    context: &Context,
    args: &Args,
    session: &Session<'_>,
    mut changes: Vec<NewAnswer<'_>>,
    failures: &[String],
) -> Result<Exit> {
    for change in &mut changes {
        show(context.console, session, change);
    }
    for failure in failures {
        Console::warn(&format!("no answer to {failure}"));
    }
    if !changes.is_empty() {
        if !args.yes {
            confirm(&changes)?;
        }
        context.announce_saved(&write(session, &changes, args)?);
    } else if failures.is_empty() && args.all {
        context
            .console
            .say("Nothing to change: every problem has an answer.");
    } else if failures.is_empty() {
        context
            .console
            .say("Nothing to change: every expected file already agrees.");
    }
    Ok(if failures.is_empty() {
        Exit::Success
    } else {
        Exit::Failure
    })
}

fn show(console: Console, session: &Session<'_>, change: &mut NewAnswer<'_>) {
    let NewAnswer {
        source,
        case,
        output,
        finding,
        ..
    } = change;
    let program = session.workspace.shown(&source.program.main);
    // A first answer in text is short, and is shown whole.
    let is_shown_whole = case.is_trial() && !output.is_image;
    let to_save = if is_shown_whole { None } else { Some(&*output) };
    session
        .failed_outputs
        .save(Path::new(&program), case, to_save, Vec::new(), finding);

    let state = if case.expected.is_some() {
        "change "
    } else {
        "new "
    };
    let name = if case.is_trial() {
        format!("answer to {}, from {program}", source.problem.id)
    } else {
        case.name.clone()
    };
    let detail = finding.detail.as_deref();
    let mut body = Vec::new();
    if !is_shown_whole {
        let root = Some(session.workspace.root.as_path());
        body.extend(failures::opening(
            console,
            finding.cause.as_ref(),
            detail,
            root,
        ));
    }
    body.extend(detail.into_iter().flat_map(explain::detail_lines));
    console.print([Line::new(YELLOW.bold(), state).add(BOLD, name)]);
    console.print(body.into_iter().map(failures::indented));
    console.print([Line::default()]);
}

fn confirm(changes: &[NewAnswer<'_>]) -> Result<()> {
    let are_listed = changes
        .iter()
        .any(|change| change.number_in_list().is_some());
    let noun = if are_listed {
        "answer"
    } else {
        "expected file"
    };
    let what = counted(changes.len(), noun);
    ensure!(
        io::stdin().is_terminal(),
        "there is no terminal to ask on, so nothing was written; pass `--yes` to write {what}"
    );
    Console::STDERR.write_trusted(&format!("Write {what}? [y/N] "));
    let mut reply = String::new();
    io::stdin().read_line(&mut reply)?;
    let is_yes = matches!(reply.trim().to_lowercase().as_str(), "y" | "yes");
    ensure!(is_yes, "declined, so nothing was written");
    Ok(())
}

fn write(session: &Session<'_>, accepted: &[NewAnswer<'_>], args: &Args) -> Result<Saved> {
    let workspace = session.workspace;
    let writer = CaseWriter::open(&workspace.root, &session.cancel)?;
    let mut changes = Changes::default();
    let mut entries = Vec::new();
    for change in accepted {
        let problem = change.source.problem;
        let mut answer = change.answer();
        if args.hash || change.stays_hashed() {
            answer = answer.hashed()?;
        }
        if let Some(number) = change.number_in_list() {
            entries.push(ListEntry::new(problem, number, &answer)?);
        } else {
            let place = CasePlace::of(workspace, problem, change.case);
            writer.set_answer(&mut changes, &place, &answer)?;
        }
    }
    writer.set_listed(&mut changes, workspace, &entries)?;
    writer.save(changes)
}
