//! The report on the terminal: a line per solution as it is judged, then the failures, then a summary.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Mutex;

use anstyle::Style;
use indicatif::ProgressBar;

use super::console::{
    BOLD, Console, DIM, GREEN, Line, MAX_NAME_COLUMNS, PLAIN, RED, Verbosity, YELLOW, padded, width,
};
use super::explain::{self, code};
use super::failures::{self, indented};
use super::{class, golf, summary};
use crate::engine::{Event, Planned};
use crate::model::{CaseResult, Detail, Run, Size, SolutionResult, Standing, Time};
use crate::support::visible::visible;
use crate::support::words::grouped;

/// Prints solutions' lines in their planned order, each as soon as those before it are known.
pub struct Table {
    console: Console,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    ids: Vec<String>,
    /// Of the id, the name and the tally.
    columns: [usize; 3],
    waiting: BTreeMap<usize, Vec<Line>>,
    next: usize,
    bar: Option<ProgressBar>,
}

impl Table {
    pub fn new(console: Console) -> Self {
        Self {
            console,
            state: Mutex::new(State {
                bar: Some(console.progress(0)),
                ..State::default()
            }),
        }
    }

    /// For a run that is already over.
    pub fn replay(console: Console, run: &Run) {
        let table = Self::new(console);
        let outline = run.solutions().map(|(problem, solution)| Planned {
            problem: &problem.id,
            solution: &solution.name,
            cases: solution.cases.len(),
        });
        table.observe(Event::Planned(&outline.collect::<Vec<_>>()));
        run.solutions()
            .enumerate()
            .for_each(|(index, (_, solution))| table.observe(Event::Judged(index, solution)));
    }

    pub fn observe(&self, event: Event<'_>) {
        let state = &mut *self.state.lock().unwrap();
        let Some(bar) = state.bar.clone() else { return };
        match event {
            Event::Planned(outline) => {
                let widest = |column: &dyn Fn(&Planned<'_>) -> usize| {
                    outline
                        .iter()
                        .map(column)
                        .max()
                        .unwrap_or(0)
                        .min(MAX_NAME_COLUMNS)
                };
                state.columns = [
                    widest(&|entry| width(entry.problem)),
                    widest(&|entry| width(entry.solution)),
                    widest(&|entry| 2 * entry.cases.to_string().len() + 1),
                ];
                state.ids = outline
                    .iter()
                    .map(|entry| entry.problem.to_owned())
                    .collect();
                bar.set_length(outline.iter().map(|entry| entry.cases as u64).sum());
            }
            Event::Building(what) => bar.set_message(format!("building {}", visible(what))),
            Event::Advanced(cases) => bar.inc(cases as u64),
            Event::Built => bar.set_message(""),
            Event::DependsOn(..) => {}
            Event::Judged(index, solution) => {
                state
                    .waiting
                    .insert(index, self.lines(state, index, solution));
                let mut ready = Vec::new();
                while let Some(lines) = state.waiting.remove(&state.next) {
                    ready.extend(lines);
                    state.next += 1;
                }
                if !ready.is_empty() {
                    bar.suspend(|| self.console.print(ready));
                }
            }
        }
    }

    fn lines(&self, state: &State, index: usize, solution: &SolutionResult) -> Vec<Line> {
        let verbosity = self.console.verbosity;
        if verbosity == Verbosity::Quiet && solution.cases.iter().all(|case| case.stderr.is_none())
        {
            return Vec::new();
        }
        let [id, name, tally] = state.columns;
        let usage = |cpu, memory: Size| format!("{:>8} {:>8}", Time(cpu), memory);
        let mut line = Line::new(
            color(solution.standing()),
            format!("  {:<4}", code(solution.verdict)),
        )
        .add(BOLD, padded(&state.ids[index], id))
        .add(PLAIN, format!("  {}", padded(&solution.name, name)));
        if let Some(text) = summary::tally(solution) {
            let usage = usage(solution.max_cpu(), solution.max_memory());
            line = line
                .add(PLAIN, format!("  {text:>tally$} "))
                .add(DIM, usage);
        }
        line = line.add(
            PLAIN,
            format!("  {}", summary::remarks(solution).join(", ")),
        );

        let is_shown = |case: &&CaseResult| {
            case.stderr.is_some() || (verbosity == Verbosity::Verbose && case.verdict.is_some())
        };
        let cases = solution.cases.iter().filter(is_shown).flat_map(|case| {
            let line = Line::new(
                if case.failed() { RED } else { GREEN },
                format!("      {:<4}", code(case.verdict)),
            )
            .add(PLAIN, padded(&case.name, id + name + tally + 1))
            .add(DIM, usage(case.cpu, case.memory))
            .add(PLAIN, if case.cached { "  cached" } else { "" });
            let stderr = case
                .stderr
                .iter()
                .flat_map(|stderr| explain::excerpt_lines(stderr, explain::BAR));
            [line]
                .into_iter()
                .chain(stderr.map(|line| indented(indented(line))))
        });
        [line].into_iter().chain(cases).collect()
    }
}

fn color(standing: Standing) -> Style {
    match standing {
        Standing::Passed => GREEN.bold(),
        Standing::NotRun => DIM,
        Standing::Failed | Standing::Error => RED.bold(),
    }
}

/// Everything after the table. Without a `root`, images come from the run itself.
pub fn conclude(console: Console, run: &Run, root: Option<&Path>) {
    console.print(if run.students.is_empty() {
        failures::lines
    } else {
        class::lines
    }(console, run, root));
    for (_, solution) in run
        .solutions()
        .filter(|(_, solution)| solution.verdict.is_none())
    {
        console.print(
            solution
                .detail
                .iter()
                .flat_map(|detail| trial_lines(solution, detail)),
        );
    }
    let mut lines = Vec::new();
    if console.verbosity > Verbosity::Quiet {
        for standings in golf::standings(run) {
            let entries = standings
                .ranked()
                .map(|(rank, name, bytes)| format!("{rank}. {name} {}", grouped(bytes)));
            let entries = entries.collect::<Vec<_>>().join("   ");
            lines.push(
                Line::new(DIM, "golf: ")
                    .add(BOLD, &standings.title)
                    .add(PLAIN, format!("  {entries}")),
            );
        }
        // A class's close calls are in its students' feedback.
        let close_calls = summary::close_calls(run).filter(|_| run.students.is_empty());
        lines.extend(close_calls.map(|text| Line::new(YELLOW, "close: ").add(PLAIN, text)));
        lines.extend(
            run.notes
                .iter()
                .map(|note| Line::new(DIM, "note: ").add(PLAIN, note)),
        );
    }
    let has_printed = run
        .solutions()
        .any(|(_, solution)| solution.is_red() || console.verbosity > Verbosity::Quiet);
    console.print(has_printed.then(Line::default).into_iter().chain(lines));
    run.warnings
        .iter()
        .for_each(|warning| Console::warn(warning));
    let style = color(if run.ok {
        Standing::Passed
    } else {
        Standing::Failed
    });
    console.print([Line::new(style, summary::headline(run))
        .add(PLAIN, format!(" · {}", summary::particulars(run)))]);
}

/// What a solution printed, for a problem with no answer yet.
fn trial_lines(solution: &SolutionResult, detail: &Detail) -> Vec<Line> {
    let heading = Line::new(YELLOW.bold(), format!("{:<5}", code(None))).add(BOLD, &solution.path);
    let body = solution
        .cause
        .iter()
        .map(|cause| Line::from(cause.to_string()))
        .chain(explain::detail_lines(detail));
    [Line::default(), heading]
        .into_iter()
        .chain(body.map(indented))
        .collect()
}
