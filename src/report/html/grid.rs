//! The grid: a row for each solution, and a cell for each of its cases.

use std::time::Duration;

use crate::model::{CaseResult, Cause, SolutionResult, Standing, Time, Verdict};
use crate::report::explain::code;
use crate::support::visible::visible;

pub struct Row<'a> {
    pub solution: &'a SolutionResult,
    pub class: &'static str,
    pub cells: Vec<Cell<'a>>,
    /// The id of the solution's first card.
    pub card: Option<String>,
}

pub struct Cell<'a> {
    pub case: &'a CaseResult,
}

/// A use against its limit.
pub struct Gauge {
    pub text: String,
    pub percent: u128,
}

pub fn name(verdict: Option<Verdict>) -> &'static str {
    verdict.map_or("Not judged", Verdict::name)
}

/// A case that the clock stopped may have used hardly any CPU.
fn slowness(case: &CaseResult) -> (bool, Duration) {
    (case.verdict == Some(Verdict::TimeLimit), case.cpu)
}

impl<'a> Row<'a> {
    pub fn new(solution: &'a SolutionResult, card: Option<String>, max_cells: usize) -> Self {
        let class = match solution.standing() {
            Standing::Passed => "good",
            Standing::NotRun => "none",
            Standing::Failed | Standing::Error => "bad",
        };
        let cases = solution.cases.iter().take(max_cells);
        Self {
            solution,
            class,
            cells: cases.map(|case| Cell { case }).collect(),
            card,
        }
    }

    /// Time and memory, each with the case that used most.
    pub fn gauges(&self) -> Vec<(&'static str, &CaseResult, Gauge)> {
        let measured = self.solution.cases.iter().filter(|case| case.has_figures());
        let mut gauges = Vec::new();
        if let Some(case) = measured.clone().max_by_key(|case| slowness(case)) {
            gauges.push(("slowest", case, Gauge::of_time(case)));
        }
        if let Some(case) = measured.max_by_key(|case| case.memory) {
            gauges.push(("most memory", case, Gauge::of_memory(case)));
        }
        gauges
    }
}

impl Cell<'_> {
    pub fn class(&self) -> &'static str {
        match self.case.verdict {
            None => "none",
            Some(_) if self.case.failed() => "bad",
            Some(_) if self.case.cached => "good cached",
            Some(_) => "good",
        }
    }

    /// The tooltip, with one field to a line. The script also makes the list of cases from it.
    pub fn title(&self) -> String {
        let case = self.case;
        let cached = if case.cached { " (cached)" } else { "" };
        let verdict = format!("{}: {}{cached}", name(case.verdict), code(case.verdict));
        let usage = if case.has_figures() {
            [Gauge::of_time(case).text, Gauge::of_memory(case).text]
        } else {
            [String::new(), String::new()]
        };
        let message = case
            .cause
            .as_ref()
            .map(Cause::to_string)
            .unwrap_or_default();
        [
            visible(&case.name),
            verdict,
            usage.join("\n"),
            visible(message),
        ]
        .join("\n")
    }
}

impl Gauge {
    fn of_time(case: &CaseResult) -> Self {
        if case.verdict == Some(Verdict::TimeLimit) && case.cpu < case.time_limit {
            return Self {
                text: format!("stopped after {}", Time(case.wall)),
                percent: 100,
            };
        }
        Self {
            text: format!("{} of {}", Time(case.cpu), Time(case.time_limit)),
            percent: 100 * case.cpu.as_micros() / case.time_limit.as_micros().max(1),
        }
    }

    fn of_memory(case: &CaseResult) -> Self {
        Self {
            text: format!("{} of {}", case.memory, case.memory_limit),
            percent: 100 * u128::from(case.memory.0) / u128::from(case.memory_limit.0.max(1)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_case_that_the_clock_stopped_is_the_slowest() {
        let case = |name: &str, verdict, cpu, wall| CaseResult {
            name: name.into(),
            verdict: Some(verdict),
            cpu: Duration::from_millis(cpu),
            wall: Duration::from_millis(wall),
            time_limit: Duration::from_secs(1),
            ..CaseResult::default()
        };
        let solution = SolutionResult {
            cases: vec![
                case("sleeps", Verdict::TimeLimit, 2, 3000),
                case("works", Verdict::Accepted, 400, 410),
            ],
            ..SolutionResult::default()
        };
        let row = Row::new(&solution, None, 0);
        let (_, slowest, gauge) = &row.gauges()[0];
        assert_eq!(slowest.name, "sleeps");
        assert!(gauge.text.starts_with("stopped after 3"), "{}", gauge.text);
    }
}
