//! `judge list`: shows the problems, their solutions and the last verdicts.

use anyhow::{Result, ensure};

use super::context::Context;
use crate::engine::{Page, Past, Results};
use crate::model::{Exit, Obstacle, Problem, Program, Solution};
use crate::report::console::{BOLD, Console, DIM, GREEN, Line, PLAIN, RED, padded, width};
use crate::report::summary;
use crate::store::Store;
use crate::support::words::counted;
use crate::workspace::Workspace;

pub fn list(context: &Context) -> Result<Exit> {
    let workspace = context.workspace()?;
    workspace.check_settings()?;
    let mut problems: Vec<_> = workspace.problems.iter().collect();
    // A list of answers may run far ahead of the solutions.
    problems.retain(|problem| !problem.policy.may_lack_cases() || !problem.solutions.is_empty());
    let mut notes = Vec::new();
    if !workspace.has_cases_folder() {
        problems.retain(|problem| problem.gives_verdicts());
        notes.extend(workspace.all_leftovers());
        let is_nothing_judged = problems.iter().all(|own| own.solutions.is_empty());
        if is_nothing_judged && !notes.is_empty() {
            notes.extend(workspace.how_to_start());
        } else {
            notes.extend(workspace.how_to_add_answers());
            let for_all = workspace.how_to_join_the_rest();
            notes.extend(for_all.or_else(|| workspace.lines_for_neighbours()));
        }
    }
    let root = workspace.root.display();
    ensure!(
        !problems.is_empty() || !notes.is_empty(),
        "there are no problems in {root}"
    );

    context.console.print(table(&workspace, &problems));
    context.console.print(notes.iter().map(Line::note));
    for warning in &workspace.warnings {
        Console::warn(warning);
    }
    Ok(Exit::Success)
}

/// A line for each solution.
fn table(workspace: &Workspace, problems: &[&Problem]) -> Vec<Line> {
    let results = match Store::existing(&workspace.root) {
        Some(store) => Results::load(&store, Page::Verdicts),
        None => Results::default(),
    };
    let solutions = problems.iter().flat_map(|problem| &problem.solutions);
    let id_columns = widest(problems.iter().map(|problem| &problem.id));
    let name_columns = widest(solutions.map(|solution| &solution.name)) + 2;

    let mut lines = Vec::new();
    for problem in problems {
        let cases = format!("  {:>11}  ", counted(problem.cases.len(), "case"));
        let start = Line::new(BOLD, padded(&problem.id, id_columns)).add(PLAIN, cases);
        if problem.solutions.is_empty() {
            lines.push(start.clone().add(DIM, "no solution"));
        }
        for solution in &problem.solutions {
            let past = results.of(&workspace.shown(&solution.path));
            let line = start
                .clone()
                .add(PLAIN, padded(&solution.name, name_columns));
            lines.push(
                line.then(status(problem, solution, past))
                    .add(DIM, parts(solution)),
            );
        }
    }
    lines
}

fn widest<'a>(texts: impl Iterator<Item = &'a String>) -> usize {
    texts.map(|text| width(text)).max().unwrap_or(0)
}

fn status(problem: &Problem, solution: &Solution, past: Option<&Past>) -> Line {
    if problem.skip {
        return Line::new(DIM, "skipped");
    }
    match &solution.program {
        Err(Obstacle::Skipped(why)) => return Line::new(DIM, format!("skipped: {why}")),
        Err(Obstacle::Broken(why)) => return Line::new(RED, format!("JE: {why}")),
        Ok(_) => {}
    }
    if problem.policy.may_lack_cases() && problem.cases.is_empty() {
        return Line::new(DIM, "no answer yet");
    }
    match past {
        Some(past) => last_verdict(past),
        None => Line::new(DIM, "not judged yet"),
    }
}

fn last_verdict(past: &Past) -> Line {
    let verdict = past.verdict;
    if past.failed && verdict.is_accepted() {
        Line::new(RED, "AC, not as expected")
    } else if past.failed {
        Line::new(RED, verdict.to_string())
    } else if past.is_from_parts {
        Line::new(PLAIN, format!("{verdict} on the cases last run"))
    } else {
        Line::new(GREEN, verdict.to_string())
    }
}

fn parts(solution: &Solution) -> String {
    match summary::parts(solution.program.iter().flat_map(Program::parts)) {
        Some(parts) => format!(", {parts}"),
        None => String::new(),
    }
}
