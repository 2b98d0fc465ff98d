//! Annotations and a job summary, when the judge runs in GitHub Actions.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::console::{Console, plain};
use super::explain::{self, Failure, code};
use super::{golf, grouping, preview, summary};
use crate::model::{Run, SolutionResult, Standing, Time};
use crate::support::files;
use crate::support::visible::{brief, visible};
use crate::support::words::{counted, some_of};

/// GitHub shows no more than this for a step.
const ANNOTATIONS: usize = 10;
const ANNOTATION_CHARACTERS: usize = 4000;
/// GitHub drops a step's whole summary past 1 MiB.
const SUMMARY_BYTES: usize = 1000 << 10;
const TABLE_ROWS: usize = 500;
const FAILURES_PER_SOLUTION: usize = 3;

pub fn is_active() -> bool {
    std::env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true")
}

/// Annotations name files from the top of the repository.
pub fn path_in_repository(root: &Path) -> Option<String> {
    let repository = PathBuf::from(std::env::var_os("GITHUB_WORKSPACE")?)
        .canonicalize()
        .ok()?;
    Some(files::shown(root, &repository)).filter(|_| root.starts_with(&repository))
}

/// Without a `root`, images come from the run itself.
pub fn publish(console: Console, run: &Run, root: Option<&Path>) -> Result<()> {
    let prefix = Path::new(run.root.as_deref().unwrap_or_default());
    let first_failures = run.solutions().filter_map(|(_, solution)| {
        Some((solution, explain::failures(solution).into_iter().next()?))
    });
    for (solution, failure) in first_failures.take(ANNOTATIONS) {
        console.write_trusted(&annotation(solution, &failure, prefix));
    }

    let Some(path) = std::env::var_os("GITHUB_STEP_SUMMARY")
        .filter(|path| !path.is_empty())
        .map(PathBuf::from)
    else {
        return Ok(());
    };
    let append = || {
        let mut file = File::options().create(true).append(true).open(&path)?;
        let room = SUMMARY_BYTES.saturating_sub(file.metadata()?.len() as usize);
        file.write_all(markdown(run, root, room).as_bytes())
    };
    append().with_context(|| format!("cannot write the job summary {}", path.display()))
}

fn annotation(solution: &SolutionResult, failure: &Failure<'_>, prefix: &Path) -> String {
    let data = |text: &str| {
        text.replace('%', "%25")
            .replace('\r', "%0D")
            .replace('\n', "%0A")
            .replace("##[", "##\\[")
    };
    let property = |text: &str| data(&visible(text)).replace(':', "%3A").replace(',', "%2C");
    let location = failure.detail.and_then(|detail| detail.location.as_ref());
    let file =
        files::normalized(&prefix.join(location.map_or(&solution.path, |location| &location.path)));
    let column = location
        .and_then(|location| location.column)
        .map(|column| format!(",col={column}"));
    let text = format!(
        "{}\n{}",
        visible(failure.message()),
        plain(&failure.lines())
    );
    let text: String = text.chars().take(ANNOTATION_CHARACTERS).collect();
    format!(
        "::error file={},line={}{},title={}::{}\n",
        property(&file.to_string_lossy()),
        location.map_or(1, |location| location.line),
        column.unwrap_or_default(),
        property(&format!(
            "{} {}",
            code(failure.verdict),
            failure.subject(solution)
        )),
        data(&text),
    )
}

/// At most `room` bytes. Users' text stands only in code spans and code blocks, where Markdown does nothing.
fn markdown(run: &Run, root: Option<&Path>, room: usize) -> String {
    let (mark, solutions) = (if run.ok { "✅" } else { "❌" }, run.red_first());
    let mut text = format!(
        "## {mark} {}\n\n{}\n\n",
        summary::headline(run),
        summary::particulars(run)
    );

    text += "| | Verdict | Solution | Cases | Time | Memory | |\n|---|---|---|--:|--:|--:|---|\n";
    let rows = add_while_it_fits(
        &mut text,
        room / 2,
        solutions
            .iter()
            .take(TABLE_ROWS)
            .map(|solution| row(solution)),
    );
    if rows < solutions.len() {
        text += &format!(
            "\nLeft out of the table: {}.\n",
            counted(solutions.len() - rows, "solution")
        );
    }
    let groups = grouping::of_run(run);
    let explained = add_while_it_fits(
        &mut text,
        room.saturating_sub(200),
        groups.iter().map(|group| explanation(group, root)),
    );
    let unexplained = groups[explained..].iter().flatten().count();
    if unexplained > 0 {
        text += &format!(
            "\nLeft out for lack of room: {}.\n",
            counted(unexplained, "failing solution")
        );
    }

    let standings = golf::standings(run).into_iter().map(|standings| {
        let entries: Vec<_> = standings
            .ranked()
            .map(|(rank, name, bytes)| format!("{rank}. {name} {bytes}"))
            .collect();
        format!("golf, {}: {}", standings.title, entries.join(", "))
    });
    let asides = summary::asides(run).chain(standings);
    add_while_it_fits(
        &mut text,
        room,
        asides.map(|aside| format!("\n- {}\n", span(&aside))),
    );
    if text.len() <= room {
        text
    } else {
        String::new()
    }
}

/// Returns how many parts were added.
fn add_while_it_fits(text: &mut String, room: usize, parts: impl Iterator<Item = String>) -> usize {
    parts
        .map_while(|part| (text.len() + part.len() <= room).then(|| text.push_str(&part)))
        .count()
}

fn row(solution: &SolutionResult) -> String {
    let mark = match solution.standing() {
        Standing::Passed => "✅",
        Standing::NotRun => "➖",
        Standing::Failed | Standing::Error => "❌",
    };
    let (cpu, memory) = (Time(solution.max_cpu()), solution.max_memory());
    let usage = summary::tally(solution).map_or(" | | ".into(), |tally| {
        format!("{tally} | {cpu} | {memory}")
    });
    let remarks = cell(&summary::remarks(solution).join(", "));
    format!(
        "| {mark} | {} | {} | {usage} | {remarks} |\n",
        code(solution.verdict),
        cell(&solution.path)
    )
}

/// Of solutions that fail in the same way.
fn explanation(group: &[&SolutionResult], root: Option<&Path>) -> String {
    let (solution, sharers) = (group[0], &group[1..]);
    let failures = explain::failures(solution);
    let mut text = String::new();
    for (index, failure) in failures.iter().take(FAILURES_PER_SOLUTION).enumerate() {
        let image = failure
            .detail
            .and_then(|detail| detail.image.as_ref())
            .filter(|_| index == 0);
        let squares = image
            .map(|image| preview::in_squares(image, root))
            .unwrap_or_default();
        let body = [
            vec![visible(failure.message()), plain(&failure.lines())],
            squares,
        ]
        .concat()
        .join("\n");
        let (fence, subject) = (backticks(&body, 3), span(&failure.subject(solution)));
        text += &format!(
            "\n### {} {subject}\n\n{fence}text\n{body}\n{fence}\n",
            code(failure.verdict)
        );
    }
    if failures.len() > FAILURES_PER_SOLUTION {
        text += &format!(
            "\nIt fails {} too.\n",
            counted(failures.len() - FAILURES_PER_SOLUTION, "more case")
        );
    }
    if !sharers.is_empty() {
        text += &format!(
            "\nThe same goes for {}.\n",
            some_of(sharers.iter().map(|other| span(&other.path)))
        );
    }
    text
}

/// A bar ends a table's cell even inside a code span.
pub(super) fn cell(text: &str) -> String {
    span(&text.replace('|', "¦"))
}

fn span(text: &str) -> String {
    let text = brief(text, 400);
    let fence = backticks(&text, 1);
    if text.is_empty() {
        text
    } else {
        format!("{fence} {text} {fence}")
    }
}

/// More than any run of them in `text`.
fn backticks(text: &str, least: usize) -> String {
    "`".repeat(
        text.split(|character| character != '`')
            .map(|run| run.len() + 1)
            .max()
            .unwrap_or(0)
            .max(least),
    )
}
