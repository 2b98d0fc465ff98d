use anyhow::{Result, ensure};

use super::Context;
use crate::author::lint;
use crate::engine::Engine;
use crate::model::Exit;
use crate::report::console::{DIM, GREEN, Line, PLAIN, RED};
use crate::support::words::counted;

pub fn check(context: &Context) -> Result<Exit> {
    let cancel = context.exit_on_interrupt()?;
    let workspace = context.workspace()?;
    workspace.check_settings()?;
    ensure!(
        !workspace.problems.is_empty(),
        "there is nothing to check in {}",
        workspace.root.display()
    );
    let findings = lint::findings(&mut Engine::new(
        &workspace,
        &context.options(&workspace),
        &cancel,
    )?)?;

    let cases: usize = workspace
        .problems
        .iter()
        .map(|problem| problem.all_cases().count())
        .sum();
    let scope = format!(
        " · {} · {}",
        counted(workspace.problems.len(), "problem"),
        counted(cases, "case")
    );
    let (verdict, exit) = match findings.len() {
        0 => (Line::new(GREEN.bold(), "no findings"), Exit::Success),
        count => (
            Line::new(RED.bold(), counted(count, "finding")),
            Exit::Failure,
        ),
    };
    let notes = lint::notes(&workspace).map(|note| Line::new(DIM, "note: ").add(PLAIN, note));
    context.console.print(
        findings
            .iter()
            .map(Line::from)
            .chain(notes)
            .chain([verdict.add(PLAIN, scope)]),
    );
    Ok(exit)
}
