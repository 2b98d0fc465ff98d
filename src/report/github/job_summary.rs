//! The page that GitHub shows for a job, in Markdown.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use crate::model::{Run, SolutionResult, Standing, Time};
use crate::report::console::plain;
use crate::report::explain::{self, code};
use crate::report::golf::{self, Standings};
use crate::report::markdown::{block, cell, span};
use crate::report::{grouping, preview, summary};
use crate::support::visible::visible;
use crate::support::words::{counted, some_of};

/// GitHub drops a step's whole summary past 1 MiB.
const MAX_BYTES: usize = 1000 << 10;
/// The room that is kept for saying what was left out.
const NOTICE_BYTES: usize = 200;
const TABLE_ROWS: usize = 500;
const FAILURES_PER_SOLUTION: usize = 3;

pub fn append(path: &Path, run: &Run, root: Option<&Path>) -> io::Result<()> {
    let mut file = File::options().create(true).append(true).open(path)?;
    let room = MAX_BYTES.saturating_sub(file.metadata()?.len() as usize);
    file.write_all(render(run, root, room).as_bytes())
}

/// At most `room` bytes.
fn render(run: &Run, root: Option<&Path>, room: usize) -> String {
    let mark = if run.ok { "✅" } else { "❌" };
    let mut text = format!("## {mark} {}\n\n", summary::headline(run));
    text += &format!("{}\n\n", summary::particulars(run));
    add_table(&mut text, room / 2, run);
    add_explanations(&mut text, room.saturating_sub(NOTICE_BYTES), run, root);
    let standings = golf::standings(run);
    let asides = summary::asides(run).chain(standings.iter().map(golf_line));
    add_while_it_fits(
        &mut text,
        room,
        asides.map(|aside| format!("\n- {}\n", span(&aside))),
    );
    if text.len() > room {
        text.clear();
    }
    text
}

fn add_table(text: &mut String, room: usize, run: &Run) {
    *text += "| | Verdict | Solution | Cases | Time | Memory | |\n|---|---|---|--:|--:|--:|---|\n";
    let solutions = run.red_first();
    let rows = solutions.iter().copied().take(TABLE_ROWS).map(row);
    let left_out = solutions.len() - add_while_it_fits(text, room, rows);
    if left_out > 0 {
        let left_out = counted(left_out, "solution");
        *text += &format!("\nLeft out of the table: {left_out}.\n");
    }
}

fn add_explanations(text: &mut String, room: usize, run: &Run, root: Option<&Path>) {
    let groups = grouping::of_run(run);
    let explanations = groups.iter().map(|group| explanation(group, root));
    let explained = add_while_it_fits(text, room, explanations);
    let left_out = groups[explained..].iter().flatten().count();
    if left_out > 0 {
        let left_out = counted(left_out, "failing solution");
        *text += &format!("\nLeft out for lack of room: {left_out}.\n");
    }
}

/// Returns how many parts were added.
fn add_while_it_fits(text: &mut String, room: usize, parts: impl Iterator<Item = String>) -> usize {
    let mut count = 0;
    for part in parts {
        if text.len() + part.len() > room {
            break;
        }
        *text += &part;
        count += 1;
    }
    count
}

fn row(solution: &SolutionResult) -> String {
    let mark = match solution.standing() {
        Standing::Passed => "✅",
        Standing::NotRun => "➖",
        Standing::Failed | Standing::Error => "❌",
    };
    let usage = match summary::tally(solution) {
        Some(tally) => format!(
            "{tally} | {} | {}",
            Time(solution.max_cpu()),
            solution.max_memory()
        ),
        None => " | | ".into(),
    };
    let verdict = code(solution.verdict);
    let path = cell(&solution.path);
    let remarks = cell(&summary::remarks(solution).join(", "));
    format!("| {mark} | {verdict} | {path} | {usage} | {remarks} |\n")
}

/// Explains the first of some solutions that fail in the same way, and names the others.
fn explanation(group: &[&SolutionResult], root: Option<&Path>) -> String {
    let solution = group[0];
    let failures = explain::failures(solution);
    let mut text = String::new();
    for (index, failure) in failures.iter().take(FAILURES_PER_SOLUTION).enumerate() {
        let mut body = vec![visible(failure.message()), plain(&failure.lines())];
        if index == 0
            && let Some(image) = failure.detail.and_then(|detail| detail.image.as_ref())
        {
            body.extend(preview::in_squares(image, root));
        }
        let subject = span(&failure.subject(solution));
        text += &format!("\n### {} {subject}\n\n", code(failure.verdict));
        text += &block(&body.join("\n"));
    }
    if failures.len() > FAILURES_PER_SOLUTION {
        let more = counted(failures.len() - FAILURES_PER_SOLUTION, "more case");
        text += &format!("\nIt fails {more} too.\n");
    }
    if group.len() > 1 {
        let others = some_of(group[1..].iter().map(|other| span(&other.path)));
        text += &format!("\nThe same goes for {others}.\n");
    }
    text
}

fn golf_line(standings: &Standings) -> String {
    let entries: Vec<_> = standings
        .ranked()
        .map(|(rank, name, bytes)| format!("{rank}. {name} {bytes}"))
        .collect();
    let line = format!("golf, {}: {}", standings.title, entries.join(", "));
    match standings.note {
        Some(note) => format!("{line} ({note})"),
        None => line,
    }
}
