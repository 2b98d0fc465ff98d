use std::collections::{HashMap, HashSet};
use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Context as _, Result, ensure};

use super::Context;
use super::report::Reports;
use super::run::Tuning;
use crate::engine::bench::Bench;
use crate::engine::{Engine, Event, Options};
use crate::model::{BENCH_FORMAT, Exit, Run, SolutionResult, Timing, Timings, Verdict};
use crate::report::bench::{Entry, Table};
use crate::report::console::{Console, DIM, GREEN, Line, PLAIN, RED};
use crate::report::{self, Format, failures};
use crate::support::words::{counted, some_of};
use crate::workspace::{Pattern, Request, Workspace};

/// A solution that seems slower gets this many more rounds, since a slow spell of the machine may pass.
const SECOND_CHANCES: usize = 10;

#[derive(clap::Args)]
pub struct Args {
    /// Problem ids, globs, folders and source files
    #[arg(value_name = "TARGET")]
    targets: Vec<String>,
    /// Only the cases whose names match; may be repeated
    #[arg(long = "case", value_name = "GLOB")]
    cases: Vec<Pattern>,
    /// How many times each solution is timed
    #[arg(long, value_name = "N", default_value = "10")]
    runs: NonZeroUsize,
    /// Write the times, to use as a baseline
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Fail if a solution is slower than in this saved file
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// How much slower it may be
    #[arg(long, value_name = "PERCENT", default_value = "20", requires = "baseline", value_parser = percent)]
    threshold: f64,
    /// Write the table as Markdown; `-` is standard output
    #[arg(long, value_name = "FILE")]
    markdown: Option<PathBuf>,
    #[command(flatten)]
    tuning: Tuning,
}

fn percent(text: &str) -> Result<f64, &'static str> {
    let number = text.trim_end_matches('%').parse().ok();
    number
        .filter(|number| (0.0..1e9).contains(number))
        .ok_or("a threshold is a number of 0 or more, such as 20")
}

pub fn bench(context: &Context, args: &Args) -> Result<Exit> {
    let cancel = context.exit_on_interrupt()?;
    let reports = Reports::prepare(
        context,
        &[
            (Format::Timings, &args.save),
            (Format::Markdown, &args.markdown),
        ],
    )?;
    let read =
        |path: &PathBuf| report::read_timings(path).with_context(|| path.display().to_string());
    let baseline = args
        .baseline
        .as_ref()
        .map(read)
        .transpose()?
        .map(|baseline| baseline.solutions);
    let before: HashMap<_, _> = baseline
        .iter()
        .flatten()
        .map(|timing| (&timing.path, timing))
        .collect();
    let Args {
        targets,
        cases,
        tuning,
        threshold,
        ..
    } = args;
    let request = Request {
        folder: &context.folder,
        targets,
        cases,
        solution: None,
        compilers: &tuning.compilers,
    };
    let (console, workspace) = (reports.console, Workspace::open(request)?);
    let options = Options {
        cached: false,
        ..tuning.options(context, &workspace)
    };
    ensure!(
        !options.debug,
        "`--debug` is not for `bench`: it would time the checks"
    );

    // Judging builds them all, and warms the caches.
    let mut engine = Engine::new(&workspace, &options, &cancel)?;
    let run = judge(console, &engine, request)?;
    console.print(failures::lines(console, &run, Some(&workspace.root)));
    let is_right = |(_, solution): &(_, &SolutionResult)| {
        !solution.is_red()
            && solution.verdict == Some(Verdict::Accepted)
            && solution.accepted_cases() == solution.cases.len()
    };
    let right: HashSet<_> = run
        .solutions()
        .filter(is_right)
        .map(|(_, solution)| &solution.path)
        .collect();
    let mut tasks = workspace.select(request)?.tasks;
    tasks.retain(|task| right.contains(&workspace.shown(&task.solution.path)));

    let mut bench = Bench::new(&mut engine, tasks)?;
    let bar = console.progress(args.runs.get().saturating_mul(bench.entrants.len()));
    (0..args.runs.get()).try_for_each(|_| bench.round(&mut engine, |_| true, || bar.inc(1)))?;
    let change = |timing: &Timing| timing.since(before.get(&timing.path)?);
    let is_slower =
        |timing: &Timing| change(timing).is_some_and(|change| change.is_slower(*threshold));
    bar.set_message("making sure of the slower ones");
    (0..SECOND_CHANCES).try_for_each(|_| bench.round(&mut engine, is_slower, || {}))?;
    drop(bar);

    let timings: Vec<_> = bench
        .entrants
        .iter()
        .flat_map(|entrant| entrant.timing.clone())
        .collect();
    let entries = timings.iter().map(|timing| Entry {
        timing,
        change: change(timing),
        is_slower: is_slower(timing),
    });
    let table = Table::new(entries.collect(), baseline.is_some());
    let lapses: Vec<_> = bench
        .entrants
        .iter()
        .filter_map(|entrant| entrant.timing.as_ref().err())
        .collect();
    let slower = timings.iter().filter(|timing| is_slower(timing)).count();
    console.print(
        (!run.ok)
            .then(Line::default)
            .into_iter()
            .chain(table.lines().into_iter().filter(|_| !timings.is_empty())),
    );
    console.print(
        lapses
            .iter()
            .map(|lapse| Line::new(RED, "failed while it was timed: ").add(PLAIN, lapse)),
    );
    conclude(console, &run, &right, timings.len(), slower);

    let exit = run.exit().max(if slower + lapses.len() > 0 {
        Exit::Failure
    } else {
        Exit::Success
    });
    if timings.is_empty() {
        // Writing nothing over an earlier baseline would lose it.
        return Ok(if exit == Exit::Success {
            Exit::Error
        } else {
            exit
        });
    }
    let was_compared = timings.iter().any(|timing| change(timing).is_some());
    let saved = Timings {
        bench: BENCH_FORMAT,
        solutions: timings,
    };
    for destination in &reports.destinations {
        let is_table = destination.format == Format::Markdown;
        destination.write_text(if is_table {
            table.markdown()
        } else {
            serde_json::to_string_pretty(&saved)? + "\n"
        })?;
    }
    if let Some(path) = &args.baseline {
        ensure!(
            was_compared,
            "{} has none of these solutions on these cases, so nothing was compared",
            path.display()
        );
    }
    Ok(exit)
}

/// With only a progress bar, as the times will take the place of the usual table.
fn judge(console: Console, engine: &Engine<'_>, request: Request<'_>) -> Result<Run> {
    let bar = console.progress(0);
    Ok(
        engine.run(engine.workspace.select(request)?, &|event| match event {
            Event::Planned(all) => {
                bar.set_length(all.iter().map(|planned| planned.cases as u64).sum())
            }
            Event::Advanced(cases) => bar.inc(cases as u64),
            _ => {}
        }),
    )
}

fn conclude(console: Console, run: &Run, right: &HashSet<&String>, timed: usize, slower: usize) {
    let untimed = some_of(
        run.solutions()
            .map(|(_, solution)| &solution.path)
            .filter(|path| !right.contains(path)),
    );
    console.print([Line::default()]);
    if !untimed.is_empty() {
        console.print([Line::new(DIM, "note: ")
            .add(PLAIN, format!("not accepted, and so not timed: {untimed}"))]);
    }
    run.warnings
        .iter()
        .for_each(|warning| Console::warn(warning));
    let is_well = run.ok && slower == 0 && timed == right.len() && timed > 0;
    let slower = if slower > 0 {
        format!(" · {slower} slower than the baseline")
    } else {
        String::new()
    };
    console.print([Line::new(
        if is_well { GREEN } else { RED }.bold(),
        format!("{} timed{slower}", counted(timed, "solution")),
    )]);
}
