//! Lays out a failure as labelled lines, for the terminal, JUnit and GitHub alike.

use super::console::{BOLD, CYAN, DIM, GREEN, Line, PLAIN, RED, YELLOW};
use crate::model::{CaseResult, Detail, Excerpt, Size, SolutionResult, Span, TextDiff, Verdict};
use crate::support::words::{case_option, counted};

const LABEL_COLUMNS: usize = 8;
/// Keeps a program's lines from passing for the judge's.
pub const BAR: &str = "│ ";

/// One reason why a solution is red.
pub struct Failure<'a> {
    pub verdict: Option<Verdict>,
    /// `None` when it is the solution's as a whole.
    pub case: Option<&'a CaseResult>,
    pub message: String,
    pub detail: Option<&'a Detail>,
    pub rerun: String,
}

/// The case that decides the verdict comes first.
pub fn failures(solution: &SolutionResult) -> Vec<Failure<'_>> {
    let unexpected = solution
        .cases
        .iter()
        .filter(|case| solution.is_unexpected(case));
    let mut failures: Vec<_> = unexpected.map(|case| of_case(solution, case)).collect();
    if let Some(deciding) = failures
        .iter()
        .position(|failure| failure.verdict == solution.verdict)
    {
        failures[..=deciding].rotate_right(1);
    }
    if solution.is_red() && failures.is_empty() {
        let unmet = || format!("it is meant to get {}, and does not", expectation(solution));
        failures.push(Failure {
            verdict: solution.verdict,
            case: None,
            message: solution.message.clone().unwrap_or_else(unmet),
            detail: solution.detail.as_deref(),
            rerun: solution.rerun.clone(),
        });
    }
    failures
}

pub fn of_case<'a>(solution: &SolutionResult, case: &'a CaseResult) -> Failure<'a> {
    Failure {
        verdict: case.verdict,
        case: Some(case),
        message: case.message.clone().unwrap_or_default(),
        detail: case.detail.as_deref(),
        rerun: format!("{} {}", solution.rerun, case_option(&case.name)),
    }
}

/// `RE or MLE`.
pub fn expectation(solution: &SolutionResult) -> String {
    solution
        .expected
        .iter()
        .map(|verdict| verdict.code())
        .collect::<Vec<_>>()
        .join(" or ")
}

pub fn code(verdict: Option<Verdict>) -> &'static str {
    verdict.map_or("--", Verdict::code)
}

impl Failure<'_> {
    /// `problems/vase/solution.rs on sample-1`.
    pub fn subject(&self, solution: &SolutionResult) -> String {
        self.case.map_or_else(
            || solution.path.clone(),
            |case| format!("{} on {}", solution.path, case.name),
        )
    }

    /// Everything but the message.
    pub fn lines(&self) -> Vec<Line> {
        let mut lines = self.detail.map(detail_lines).unwrap_or_default();
        lines.extend(section("rerun", [Line::new(CYAN, &self.rerun)]));
        lines
    }
}

/// The label stands beside the first line, and the others start below that line.
pub fn section(label: &str, body: impl IntoIterator<Item = Line>) -> impl Iterator<Item = Line> {
    let labels = [label].into_iter().chain(std::iter::repeat(""));
    labels
        .zip(body)
        .map(|(label, line)| Line::new(DIM, format!("{label:LABEL_COLUMNS$} ")).then(line))
}

pub fn detail_lines(detail: &Detail) -> Vec<Line> {
    let mut lines = Vec::new();
    let mut section = |label: &str, body: Vec<Line>| lines.extend(section(label, body));
    let source = detail
        .location
        .iter()
        .filter_map(|place| Some((place.line, place.source.as_ref()?)));
    section(
        "source",
        source
            .map(|(line, code)| Line::new(DIM, format!("{line} {BAR}")).add(BOLD, code))
            .collect(),
    );
    section(
        "input",
        detail
            .input
            .iter()
            .flat_map(|input| excerpt_lines(input, BAR))
            .collect(),
    );
    section("diff", detail.diff.iter().flat_map(diff_lines).collect());
    for (label, excerpt) in other_excerpts(detail) {
        section(label, excerpt_lines(excerpt, BAR));
    }
    for (label, picture) in detail.image.iter().flat_map(|image| image.pictures()) {
        section(
            if label == "difference" { "diff" } else { label },
            vec![picture.path.as_str().into()],
        );
    }
    let rmse = detail
        .image
        .iter()
        .flat_map(|image| &image.pixels)
        .map(|pixels| format!("{:.2e}", pixels.rmse).into());
    section("RMSE", rmse.collect());
    section(
        "saved",
        detail
            .output_path
            .iter()
            .chain(&detail.stderr_path)
            .map(Line::from)
            .collect(),
    );
    section(
        "hint",
        detail
            .hints
            .iter()
            .map(|hint| Line::new(YELLOW, hint))
            .collect(),
    );
    lines
}

/// All but the input.
pub fn other_excerpts(detail: &Detail) -> impl Iterator<Item = (&'static str, &Excerpt)> {
    let Detail {
        output,
        transcript,
        stderr,
        compiler,
        ..
    } = detail;
    let all = [
        ("output", output),
        ("talk", transcript),
        ("stderr", stderr),
        ("compiler", compiler),
    ];
    all.into_iter()
        .filter_map(|(label, excerpt)| Some((label, excerpt.as_ref()?)))
}

/// `margin` starts each of the excerpt's own lines.
pub fn excerpt_lines(excerpt: &Excerpt, margin: &str) -> Vec<Line> {
    let hidden = |bytes: u64, side: &str| {
        (bytes > 0).then(|| Line::new(DIM, format!("… {} {side}", Size(bytes))))
    };
    let body = excerpt
        .lines
        .iter()
        .map(|line| Line::new(DIM, margin).add(PLAIN, line));
    let empty = excerpt.lines.is_empty().then(|| Line::new(DIM, "(empty)"));
    let (before, after) = (
        hidden(excerpt.bytes_before, "before"),
        hidden(excerpt.bytes_after, "more"),
    );
    before
        .into_iter()
        .chain(body)
        .chain(empty)
        .chain(after)
        .collect()
}

fn diff_lines(diff: &TextDiff) -> Vec<Line> {
    let digits = diff
        .lines
        .iter()
        .map(|line| line.number().to_string().len())
        .max()
        .unwrap_or(1);
    let legend = Line::new(GREEN, "- expected")
        .add(PLAIN, "  ")
        .add(RED, "+ got");
    let body = diff.lines.iter().map(|line| {
        let color = match line.sign() {
            '-' => GREEN,
            '+' => RED,
            _ => PLAIN,
        };
        let start = Line::new(DIM, format!("{:>digits$} ", line.number()))
            .add(color, format!("{} ", line.sign()));
        let style = |span: &Span| {
            if span.changed {
                color.bold().invert()
            } else {
                color
            }
        };
        line.spans
            .iter()
            .fold(start, |shown, span| shown.add(style(span), &span.text))
    });
    [legend]
        .into_iter()
        .chain(body)
        .chain(hidden_lines(diff).map(|text| Line::new(DIM, text)))
        .collect()
}

pub fn hidden_lines(diff: &TextDiff) -> Option<String> {
    let hidden = [diff.expected_hidden, diff.actual_hidden];
    let [expected, actual] = hidden.map(|lines| counted(lines, "more line"));
    (hidden != [0, 0]).then(|| format!("… not shown: {expected} expected, {actual} of output"))
}
