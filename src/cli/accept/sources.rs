//! Chooses the programs whose outputs are taken, and the cases to run them on.

use anyhow::{Result, bail, ensure};

use crate::cli::choose;
use crate::model::{Case, Problem, Program};
use crate::workspace::{Layout, Pattern, Subject, Workspace, matching_cases};

/// A program, and the cases to take its output for.
pub struct Source<'a> {
    pub problem: &'a Problem,
    pub program: Program,
    pub cases: Vec<&'a Case>,
}

pub fn named<'a>(
    workspace: &Workspace,
    subject: Subject<'a>,
    patterns: &[Pattern],
    solution_flag: Option<&str>,
) -> Result<Source<'a>> {
    let problem = subject.problem;
    choose::refuse_interactive(problem)?;
    let known: Vec<_> = problem.all_cases().chain(&problem.trial).collect();
    let is_named = matching_cases(patterns, &known)?;

    let mut cases: Vec<_> = problem.cases.iter().collect();
    cases.extend(problem.unpaired.iter().filter(|case| case.input.is_some()));
    cases.extend(&problem.trial);
    cases.retain(|case| is_named(case));
    let id = &problem.id;
    ensure!(
        !cases.is_empty(),
        "`{id}` has no input to run on; `judge add` adds one"
    );
    if let Some(fault) = cases.iter().find_map(|case| case.fault.as_ref()) {
        bail!("{fault}");
    }
    let program = choose::solution(workspace, subject, solution_flag)?;
    Ok(Source {
        problem,
        program,
        cases,
    })
}

/// One for each problem that has no answer yet.
pub fn unanswered(workspace: &Workspace) -> Result<Vec<Source<'_>>> {
    ensure!(
        matches!(workspace.layout, Layout::Workspace | Layout::Collection),
        "`--all` is for a workspace or a numbered collection; here, name one problem"
    );
    let mut sources = Vec::new();
    for problem in workspace.problems.iter().filter(|problem| !problem.skip) {
        if let Some(trial) = &problem.trial
            && let Some(program) = answering_program(workspace, problem)
        {
            sources.push(Source {
                problem,
                program,
                cases: vec![trial],
            });
        }
    }
    Ok(sources)
}

/// Of several solutions, the first gives the answer. The next run holds the others to it.
fn answering_program(workspace: &Workspace, problem: &Problem) -> Option<Program> {
    if let Ok(main) = choose::main_solution(workspace, problem) {
        return Some(main);
    }
    let mut usual = problem
        .solutions
        .iter()
        .filter(|solution| !solution.on_request);
    usual.find_map(|solution| solution.program.clone().ok())
}
