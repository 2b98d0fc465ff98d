//! The start of the report on the terminal: a line for each solution, as it is judged.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::time::Duration;

use indicatif::ProgressBar;

use super::console::{
    BOLD, Console, DIM, GREEN, Line, MAX_NAME_COLUMNS, PLAIN, RED, Verbosity, padded, width,
};
use super::explain::{self, code};
use super::failures::indented;
use super::summary;
use crate::engine::{Event, Planned};
use crate::model::{CaseResult, Run, Size, SolutionResult, Standing, Time};
use crate::support::visible::visible;

/// Prints solutions' lines in their planned order, each as soon as those before it are known.
pub struct Table {
    console: Console,
    bar: ProgressBar,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// The problem of each planned solution.
    ids: Vec<String>,
    widths: Widths,
    /// The lines of the solutions that were judged before their turn.
    waiting: BTreeMap<usize, Vec<Line>>,
    next: usize,
}

#[derive(Default)]
struct Widths {
    id: usize,
    name: usize,
    tally: usize,
}

impl Table {
    pub fn new(console: Console) -> Self {
        Self {
            console,
            bar: console.progress(0),
            state: Mutex::default(),
        }
    }

    /// Prints the table of a run that is already over.
    pub fn replay(console: Console, run: &Run) {
        let table = Self::new(console);
        let outline = run.solutions().map(|(problem, solution)| Planned {
            problem: &problem.id,
            solution: &solution.name,
            cases: solution.cases.len(),
        });
        table.plan(&outline.collect::<Vec<_>>());
        for (index, (_, solution)) in run.solutions().enumerate() {
            table.add(index, solution);
        }
    }

    pub fn observe(&self, event: Event<'_>) {
        match event {
            Event::Planned(outline) => self.plan(outline),
            Event::Building(what) => self.bar.set_message(format!("building {}", visible(what))),
            Event::Built => self.bar.set_message(""),
            Event::Advanced(cases) => self.bar.inc(cases as u64),
            Event::Judged(index, solution) => self.add(index, solution),
            Event::DependsOn(..) => {}
        }
    }

    fn plan(&self, outline: &[Planned<'_>]) {
        let mut state = self.state.lock().unwrap();
        state.ids = outline
            .iter()
            .map(|entry| entry.problem.to_owned())
            .collect();
        state.widths = Widths {
            id: widest(outline, |entry| width(entry.problem)),
            name: widest(outline, |entry| width(entry.solution)),
            tally: widest(outline, |entry| format!("{0}/{0}", entry.cases).len()),
        };
        let cases: usize = outline.iter().map(|entry| entry.cases).sum();
        self.bar.set_length(cases as u64);
    }

    fn add(&self, index: usize, solution: &SolutionResult) {
        let state = &mut *self.state.lock().unwrap();
        let lines = self.lines(&state.ids[index], solution, &state.widths);
        state.waiting.insert(index, lines);
        let mut ready = Vec::new();
        while let Some(lines) = state.waiting.remove(&state.next) {
            ready.extend(lines);
            state.next += 1;
        }
        if !ready.is_empty() {
            self.bar.suspend(|| self.console.print(ready));
        }
    }

    fn lines(&self, id: &str, solution: &SolutionResult, widths: &Widths) -> Vec<Line> {
        let verbosity = self.console.verbosity;
        let has_stderr = solution.cases.iter().any(|case| case.stderr.is_some());
        if verbosity == Verbosity::Quiet && !has_stderr {
            return Vec::new();
        }
        let mut lines = vec![solution_line(id, solution, widths)];
        for case in &solution.cases {
            if let Some(stderr) = &case.stderr {
                lines.push(case_line(case, widths));
                let excerpt = explain::excerpt_lines(stderr, explain::BAR);
                lines.extend(excerpt.into_iter().map(indented).map(indented));
            } else if verbosity == Verbosity::Verbose && case.verdict.is_some() {
                lines.push(case_line(case, widths));
            }
        }
        lines
    }
}

fn widest(outline: &[Planned<'_>], width_of: fn(&Planned<'_>) -> usize) -> usize {
    let widest = outline.iter().map(width_of).max();
    widest.unwrap_or(0).min(MAX_NAME_COLUMNS)
}

fn solution_line(id: &str, solution: &SolutionResult, widths: &Widths) -> Line {
    let style = match solution.standing() {
        Standing::Passed => GREEN.bold(),
        Standing::NotRun => DIM,
        Standing::Failed | Standing::Error => RED.bold(),
    };
    let mut line = Line::new(style, format!("  {:<4}", code(solution.verdict)))
        .add(BOLD, padded(id, widths.id))
        .add(PLAIN, format!("  {}", padded(&solution.name, widths.name)));
    if let Some(tally) = summary::tally(solution) {
        line = line.add(PLAIN, format!("  {tally:>0$} ", widths.tally));
        line = line.add(DIM, usage(solution.max_cpu(), solution.max_memory()));
    }
    line.add(
        PLAIN,
        format!("  {}", summary::remarks(solution).join(", ")),
    )
}

fn case_line(case: &CaseResult, widths: &Widths) -> Line {
    let color = if case.failed() { RED } else { GREEN };
    let name_width = widths.id + widths.name + widths.tally + 1;
    Line::new(color, format!("      {:<4}", code(case.verdict)))
        .add(PLAIN, padded(&case.name, name_width))
        .add(DIM, usage(case.cpu, case.memory))
        .add(PLAIN, if case.cached { "  cached" } else { "" })
}

fn usage(cpu: Duration, memory: Size) -> String {
    format!("{:>8} {:>8}", Time(cpu), memory)
}
