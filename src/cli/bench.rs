//! `judge bench`: times the accepted solutions, and compares them with a baseline.

use std::collections::{HashMap, HashSet};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};

use super::context::Context;
use super::report_files::Reports;
use super::tuning::Tuning;
use crate::engine::bench::Bench;
use crate::engine::{Event, Reuse, RunOptions, Session};
use crate::model::{BENCH_FORMAT, Exit, Run, SolutionResult, Timing, Timings, Verdict};
use crate::report::bench::{TimingRow, TimingTable};
use crate::report::console::{Console, GREEN, Line, PLAIN, RED};
use crate::report::{self, Format, failures};
use crate::support::words::{counted, some_of};
use crate::workspace::{Pattern, Request, Selection, Workspace};

/// A solution that seems slower gets this many more rounds, since the machine may have been busy.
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

/// The times of an earlier run. It is empty without `--baseline`.
struct Baseline {
    by_path: HashMap<String, Timing>,
    threshold_percent: f64,
}

/// What came of timing the accepted solutions.
#[derive(Default)]
struct Timed {
    timings: Vec<Timing>,
    /// Why each of the others has no timing.
    failures: Vec<String>,
    slower: usize,
}

pub fn bench(context: &Context, args: &Args) -> Result<Exit> {
    let cancel = context.exit_on_interrupt()?;
    let wanted = [
        (Format::Timings, &args.save),
        (Format::Markdown, &args.markdown),
    ];
    let reports = Reports::prepare(context, &wanted)?;
    let console = reports.console;
    let baseline = Baseline::read(args.baseline.as_deref(), args.threshold)?;
    let request = args.request(&context.folder);
    let workspace = Workspace::open(request)?;
    let options = RunOptions {
        reuse: Reuse::Nothing,
        ..args.tuning.options(context, &workspace)
    };
    ensure!(
        !options.debug,
        "`--debug` is not for `bench`: it would time the checks"
    );

    // Judging builds the solutions, and warms the caches.
    let mut session = Session::start(&workspace, options, &cancel)?;
    let run = judge_with_a_bar(console, &session, workspace.select(request)?);
    console.print(failures::lines(console, &run, Some(&workspace.root)));
    let accepted = accepted_paths(&run);
    let mut tasks = workspace.select(request)?.tasks;
    tasks.retain(|task| accepted.contains(&workspace.shown(&task.solution.path)));
    let bench = Bench::new(&mut session, tasks)?;
    let timed = time(console, &mut session, bench, args.runs.get(), &baseline)?;

    let entries = timed.timings.iter().map(|timing| baseline.entry(timing));
    let table = TimingTable::new(entries.collect(), args.baseline.is_some());
    show(console, &run, &timed, &table);
    let exit = timed.exit(&run);
    // Writing nothing over an earlier baseline would lose it.
    if timed.timings.is_empty() {
        return Ok(exit);
    }
    write(&reports, &table, &timed.timings)?;
    if let Some(path) = &args.baseline {
        ensure!(
            timed
                .timings
                .iter()
                .any(|timing| baseline.entry(timing).change.is_some()),
            "{} has none of these solutions on these cases, so nothing was compared",
            path.display()
        );
    }
    Ok(exit)
}

impl Args {
    fn request<'a>(&'a self, folder: &'a Path) -> Request<'a> {
        Request {
            folder,
            targets: &self.targets,
            cases: &self.cases,
            solution: None,
            compilers: &self.tuning.compilers,
        }
    }
}

fn percent(text: &str) -> Result<f64, &'static str> {
    match text.trim_end_matches('%').parse() {
        Ok(number) if (0.0..1e9).contains(&number) => Ok(number),
        _ => Err("a threshold is a number of 0 or more, such as 20"),
    }
}

impl Baseline {
    fn read(path: Option<&Path>, threshold_percent: f64) -> Result<Self> {
        let mut by_path = HashMap::new();
        if let Some(path) = path {
            let saved = report::read_timings(path).with_context(|| path.display().to_string())?;
            for timing in saved.solutions {
                by_path.insert(timing.path.clone(), timing);
            }
        }
        Ok(Self {
            by_path,
            threshold_percent,
        })
    }

    fn entry<'a>(&self, timing: &'a Timing) -> TimingRow<'a> {
        let change = self
            .by_path
            .get(&timing.path)
            .and_then(|before| timing.since(before));
        let is_slower = change
            .as_ref()
            .is_some_and(|change| change.is_slower(self.threshold_percent));
        TimingRow {
            timing,
            change,
            is_slower,
        }
    }

    fn is_slower(&self, timing: &Timing) -> bool {
        self.entry(timing).is_slower
    }
}

impl Timed {
    fn exit(&self, run: &Run) -> Exit {
        if self.slower > 0 || !self.failures.is_empty() {
            run.exit().max(Exit::Failure)
        } else if self.timings.is_empty() && run.exit() == Exit::Success {
            Exit::Error
        } else {
            run.exit()
        }
    }
}

/// The times will take the place of the usual table.
fn judge_with_a_bar<'a>(console: Console, session: &Session<'a>, selection: Selection<'a>) -> Run {
    let bar = console.progress(0);
    session.run(selection, &|event| match event {
        Event::Planned(all) => bar.set_length(all.iter().map(|planned| planned.cases as u64).sum()),
        Event::Advanced(cases) => bar.inc(cases as u64),
        _ => {}
    })
}

fn accepted_paths(run: &Run) -> HashSet<&String> {
    let accepted = run
        .solutions()
        .filter(|(_, solution)| is_wholly_accepted(solution));
    accepted.map(|(_, solution)| &solution.path).collect()
}

fn is_wholly_accepted(solution: &SolutionResult) -> bool {
    !solution.is_red()
        && solution.verdict == Some(Verdict::Accepted)
        && solution.accepted_cases() == solution.cases.len()
}

fn time<'a>(
    console: Console,
    session: &mut Session<'a>,
    mut bench: Bench<'a>,
    rounds: usize,
    baseline: &Baseline,
) -> Result<Timed> {
    let bar = console.progress(rounds.saturating_mul(bench.entrants.len()));
    for _ in 0..rounds {
        bench.round(session, |_| true, || bar.inc(1))?;
    }
    bar.set_message("making sure of the slower ones");
    for _ in 0..SECOND_CHANCES {
        bench.round(session, |timing| baseline.is_slower(timing), || {})?;
    }

    let mut timed = Timed::default();
    for entrant in bench.entrants {
        match entrant.timing {
            Ok(timing) => timed.timings.push(timing),
            Err(failure) => timed.failures.push(failure),
        }
    }
    timed.slower = timed
        .timings
        .iter()
        .filter(|timing| baseline.is_slower(timing))
        .count();
    Ok(timed)
}

fn show(console: Console, run: &Run, timed: &Timed, table: &TimingTable) {
    if !run.ok {
        console.print([Line::default()]);
    }
    if !timed.timings.is_empty() {
        console.print(table.lines());
    }
    for failure in &timed.failures {
        console.print([Line::new(RED, "failed while it was timed: ").add(PLAIN, failure)]);
    }
    console.print([Line::default()]);
    let untimed = run
        .solutions()
        .filter(|(_, solution)| !is_wholly_accepted(solution));
    let untimed = some_of(untimed.map(|(_, solution)| &solution.path));
    if !untimed.is_empty() {
        console.print([Line::note(format!(
            "not accepted, and so not timed: {untimed}"
        ))]);
    }
    for warning in &run.warnings {
        Console::warn(warning);
    }

    let mut conclusion = format!("{} timed", counted(timed.timings.len(), "solution"));
    if timed.slower > 0 {
        conclusion += &format!(" · {} slower than the baseline", timed.slower);
    }
    let colour = if timed.exit(run) == Exit::Success {
        GREEN
    } else {
        RED
    };
    console.print([Line::new(colour.bold(), conclusion)]);
}

fn write(reports: &Reports, table: &TimingTable, timings: &[Timing]) -> Result<()> {
    let saved = Timings {
        bench: BENCH_FORMAT,
        solutions: timings.to_vec(),
    };
    for destination in &reports.destinations {
        let text = match destination.format {
            Format::Markdown => table.markdown(),
            _ => serde_json::to_string_pretty(&saved)? + "\n",
        };
        destination.write_text(text)?;
    }
    Ok(())
}
