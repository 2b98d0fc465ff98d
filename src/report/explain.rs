//! Lays out a failure as labelled lines, for the terminal, JUnit and GitHub alike.

use super::console::{BOLD, CYAN, DIM, GREEN, Line, PLAIN, RED, YELLOW};
use crate::model::{
    CaseResult, Cause, Detail, DiffLine, Excerpt, ImageDiff, Size, SolutionResult, TextDiff,
    Verdict,
};
use crate::support::words::{case_option, counted};

const LABEL_COLUMNS: usize = 8;
/// Keeps a program's lines from passing for the judge's.
pub const BAR: &str = "│ ";

/// One reason why a solution is red.
pub struct ShownFailure<'a> {
    pub verdict: Option<Verdict>,
    /// `None` when the solution failed as a whole.
    pub case: Option<&'a CaseResult>,
    pub cause: Cause,
    pub detail: Option<&'a Detail>,
    pub rerun: String,
}

/// The case that decides the verdict comes first. A red solution has at least one failure.
pub fn failures(solution: &SolutionResult) -> Vec<ShownFailure<'_>> {
    let mut failures = Vec::new();
    for case in &solution.cases {
        if solution.is_unexpected(case) {
            failures.push(ShownFailure::of_case(solution, case));
        }
    }
    let mut verdicts = failures.iter().map(|failure| failure.verdict);
    if let Some(deciding) = verdicts.position(|verdict| verdict == solution.verdict) {
        failures[..=deciding].rotate_right(1);
    }
    if solution.is_red() && failures.is_empty() {
        failures.push(ShownFailure::of_whole(solution));
    }
    failures
}

pub fn code(verdict: Option<Verdict>) -> &'static str {
    verdict.map_or("--", Verdict::code)
}

impl<'a> ShownFailure<'a> {
    pub fn of_case(solution: &SolutionResult, case: &'a CaseResult) -> Self {
        Self {
            verdict: case.verdict,
            case: Some(case),
            cause: case.cause.clone().unwrap_or(Cause::text("")),
            detail: case.detail.as_deref(),
            rerun: format!("{} {}", solution.rerun, case_option(&case.name)),
        }
    }

    fn of_whole(solution: &'a SolutionResult) -> Self {
        let expected = solution.expected.clone();
        let unmet = Cause::UnmetExpectation { expected };
        Self {
            verdict: solution.verdict,
            case: None,
            cause: solution.cause.clone().unwrap_or(unmet),
            detail: solution.detail.as_deref(),
            rerun: solution.rerun.clone(),
        }
    }

    /// `problems/vase/solution.rs on sample-1`.
    pub fn subject(&self, solution: &SolutionResult) -> String {
        match self.case {
            Some(case) => format!("{} on {}", solution.path, case.name),
            None => solution.path.clone(),
        }
    }

    pub fn message(&self) -> String {
        self.cause.to_string()
    }

    /// Everything but the message.
    pub fn lines(&self) -> Vec<Line> {
        let mut lines = self.detail.map(detail_lines).unwrap_or_default();
        lines.extend(section("rerun", [Line::new(CYAN, &self.rerun)]));
        lines
    }
}

/// The label stands beside the first line, and the others start below that line.
pub fn section(mut label: &str, body: impl IntoIterator<Item = Line>) -> Vec<Line> {
    let mut lines = Vec::new();
    for line in body {
        lines.push(Line::new(DIM, format!("{label:LABEL_COLUMNS$} ")).then(line));
        label = "";
    }
    lines
}

pub fn detail_lines(detail: &Detail) -> Vec<Line> {
    let mut lines = Vec::new();
    if let Some(location) = &detail.location
        && let Some(source) = &location.source
    {
        let line = Line::new(DIM, format!("{} {BAR}", location.line)).add(BOLD, source);
        lines.extend(section("source", [line]));
    }
    if let Some(input) = &detail.input {
        lines.extend(section("input", excerpt_lines(input, BAR)));
    }
    if let Some(diff) = &detail.diff {
        lines.extend(section("diff", diff_lines(diff)));
    }
    for (label, excerpt) in other_excerpts(detail) {
        lines.extend(section(label, excerpt_lines(excerpt, BAR)));
    }
    if let Some(image) = &detail.image {
        lines.extend(image_lines(image));
    }
    let saved = detail.output_path.iter().chain(&detail.stderr_path);
    lines.extend(section("saved", saved.map(Line::from)));
    let hints = detail
        .hints
        .iter()
        .map(|hint| Line::new(YELLOW, hint.to_string()));
    lines.extend(section("hint", hints));
    lines
}

/// Every excerpt but the input, with its label.
pub fn other_excerpts(detail: &Detail) -> impl Iterator<Item = (&'static str, &Excerpt)> {
    let all = [
        ("output", &detail.output),
        ("talk", &detail.transcript),
        ("stderr", &detail.stderr),
        ("compiler", &detail.compiler),
    ];
    all.into_iter()
        .filter_map(|(label, excerpt)| Some((label, excerpt.as_ref()?)))
}

/// `margin` starts each of the excerpt's own lines.
pub fn excerpt_lines(excerpt: &Excerpt, margin: &str) -> Vec<Line> {
    let mut lines = Vec::new();
    if excerpt.bytes_before > 0 {
        lines.push(Line::new(
            DIM,
            format!("… {} before", Size(excerpt.bytes_before)),
        ));
    }
    for line in &excerpt.lines {
        lines.push(Line::new(DIM, margin).add(PLAIN, line));
    }
    if excerpt.lines.is_empty() {
        lines.push(Line::new(DIM, "(empty)"));
    }
    if excerpt.bytes_after > 0 {
        lines.push(Line::new(
            DIM,
            format!("… {} more", Size(excerpt.bytes_after)),
        ));
    }
    lines
}

/// Says how many lines follow a diff, if any do.
pub fn hidden_lines(diff: &TextDiff) -> Option<String> {
    if diff.expected_hidden == 0 && diff.actual_hidden == 0 {
        return None;
    }
    let expected = counted(diff.expected_hidden, "more line");
    let actual = counted(diff.actual_hidden, "more line");
    Some(format!(
        "… not shown: {expected} expected, {actual} of output"
    ))
}

fn image_lines(image: &ImageDiff) -> Vec<Line> {
    let mut lines = Vec::new();
    for (label, picture) in [
        ("expected", &image.expected),
        ("actual", &image.actual),
        ("diff", &image.difference),
    ] {
        if let Some(picture) = picture {
            lines.extend(section(label, [Line::from(&picture.path)]));
        }
    }
    if let Some(pixels) = &image.pixels {
        lines.extend(section("RMSE", [format!("{:.2e}", pixels.rmse).into()]));
    }
    lines
}

fn diff_lines(diff: &TextDiff) -> Vec<Line> {
    let last_number = diff.lines.iter().map(DiffLine::number).max();
    let digits = last_number.unwrap_or(0).to_string().len();
    let legend = Line::new(GREEN, "- expected")
        .add(PLAIN, "  ")
        .add(RED, "+ got");
    let mut lines = vec![legend];
    lines.extend(diff.lines.iter().map(|line| diff_line(line, digits)));
    lines.extend(hidden_lines(diff).map(|text| Line::new(DIM, text)));
    lines
}

fn diff_line(line: &DiffLine, digits: usize) -> Line {
    let color = match line.sign() {
        '-' => GREEN,
        '+' => RED,
        _ => PLAIN,
    };
    let mut shown = Line::new(DIM, format!("{:>digits$} ", line.number()));
    shown = shown.add(color, format!("{} ", line.sign()));
    for span in &line.spans {
        let style = if span.changed {
            color.bold().invert()
        } else {
            color
        };
        shown = shown.add(style, &span.text);
    }
    shown
}
