//! `judge check`: lints a workspace without judging.

use anyhow::{Result, ensure};

use super::context::Context;
use crate::author::lint::{self, Lint};
use crate::model::{Exit, Problem};
use crate::report::console::{GREEN, Line, PLAIN, RED};
use crate::support::words::counted;

pub fn check(context: &Context) -> Result<Exit> {
    let cancel = context.exit_on_interrupt()?;
    let workspace = context.workspace()?;
    workspace.check_settings()?;
    let root = workspace.root.display();
    ensure!(
        !workspace.problems.is_empty(),
        "there is nothing to check in {root}"
    );

    let Lint { findings, notes } = lint::lint(&mut context.session(&workspace, &cancel)?)?;
    let console = context.console;
    console.print(&findings);
    console.print(notes.iter().map(Line::note));
    console.print([conclusion(findings.len(), &workspace.problems)]);
    Ok(if findings.is_empty() {
        Exit::Success
    } else {
        Exit::Failure
    })
}

fn conclusion(findings: usize, problems: &[Problem]) -> Line {
    let verdict = match findings {
        0 => Line::new(GREEN.bold(), "no findings"),
        _ => Line::new(RED.bold(), counted(findings, "finding")),
    };
    let cases = counted(problems.iter().flat_map(Problem::all_cases).count(), "case");
    let problems = counted(problems.len(), "problem");
    verdict.add(PLAIN, format!(" · {problems} · {cases}"))
}
