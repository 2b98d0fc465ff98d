use anyhow::{Result, ensure};

use super::Context;
use crate::engine::history::History;
use crate::model::{Exit, Obstacle, Program};
use crate::report::console::{BOLD, Console, DIM, GREEN, Line, PLAIN, RED, padded, width};
use crate::report::summary;
use crate::store::Store;
use crate::support::words::counted;

pub fn list(context: &Context) -> Result<Exit> {
    let workspace = context.workspace()?;
    workspace.check_settings()?;
    let history =
        Store::existing(&workspace.root).map(|store| History::of_verdicts(store.folder()));
    let problems = workspace
        .problems
        .iter()
        .filter(|it| workspace.is_strict || it.gives_verdicts());
    // A list of answers may run far ahead of the solutions.
    let problems: Vec<_> = problems
        .filter(|it| !it.policy.may_lack_cases() || !it.solutions.is_empty())
        .collect();
    let notes = if workspace.is_strict {
        Vec::new()
    } else {
        workspace
            .all_leftovers()
            .into_iter()
            .chain(workspace.how_to_add_answers())
            .collect()
    };
    ensure!(
        !problems.is_empty() || !notes.is_empty(),
        "there are no problems in {}",
        workspace.root.display()
    );

    let id_columns = problems
        .iter()
        .map(|problem| width(&problem.id))
        .max()
        .unwrap_or(0);
    let name_columns = problems
        .iter()
        .flat_map(|problem| &problem.solutions)
        .map(|solution| width(&solution.name))
        .max()
        .unwrap_or(0);
    let mut lines = Vec::new();
    for problem in problems {
        let start = Line::new(BOLD, padded(&problem.id, id_columns)).add(
            PLAIN,
            format!("  {:>11}  ", counted(problem.cases.len(), "case")),
        );
        if problem.solutions.is_empty() {
            lines.push(start.clone().add(DIM, "no solution"));
        }
        for solution in &problem.solutions {
            let past = history
                .as_ref()
                .and_then(|history| history.of(&workspace.shown(&solution.path)));
            let (style, status) = match (&solution.program, past) {
                _ if problem.skip => (DIM, "skipped".to_owned()),
                (Err(Obstacle::Skipped(why)), _) => (DIM, format!("skipped: {why}")),
                (Err(Obstacle::Broken(why)), _) => (RED, format!("JE: {why}")),
                (Ok(_), _) if problem.policy.may_lack_cases() && problem.cases.is_empty() => {
                    (DIM, "no answer yet".to_owned())
                }
                (Ok(_), Some(past)) if past.is_from_parts && !past.failed => {
                    (PLAIN, format!("{} on the cases last run", past.verdict))
                }
                (Ok(_), Some(past)) if past.failed && past.verdict.is_accepted() => {
                    (RED, "AC, not as expected".to_owned())
                }
                (Ok(_), Some(past)) => (
                    if past.failed { RED } else { GREEN },
                    past.verdict.to_string(),
                ),
                (Ok(_), None) => (DIM, "not judged yet".to_owned()),
            };
            let parts = summary::parts(solution.program.iter().flat_map(Program::parts))
                .map(|parts| format!(", {parts}"));
            let name = padded(&solution.name, name_columns + 2);
            lines.push(
                start
                    .clone()
                    .add(PLAIN, name)
                    .add(style, status)
                    .add(DIM, parts.unwrap_or_default()),
            );
        }
    }
    context.console.print(
        lines.into_iter().chain(
            notes
                .iter()
                .map(|note| Line::new(DIM, "note: ").add(PLAIN, note)),
        ),
    );
    workspace
        .warnings
        .iter()
        .for_each(|warning| Console::warn(warning));
    Ok(Exit::Success)
}
