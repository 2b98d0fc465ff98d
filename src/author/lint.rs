//! Finds what is amiss in the cases without judging any solution.

use std::collections::HashMap;
use std::io::{self, BufRead, BufReader};

use anyhow::Result;

use super::cases::{input_digest, input_of};
use crate::compare::{Expected, Kind};
use crate::engine::Engine;
use crate::model::{Case, Obstacle, Problem};
use crate::support::clean;
use crate::workspace::Workspace;

pub fn findings(engine: &mut Engine<'_>) -> Result<Vec<String>> {
    let workspace = engine.workspace;
    let problems: Vec<_> = workspace.problems.iter().filter(|problem| !problem.skip).collect();
    let mut findings = workspace.warnings.clone();
    for problem in &problems {
        let broken = problem.solutions.iter().filter_map(|solution| match &solution.program {
            Err(Obstacle::Broken(why)) => Some(format!("{}: {why}", workspace.shown(&solution.path))),
            _ => None,
        });
        findings.extend(broken.chain(problem.gap.clone().filter(|_| !problem.solutions.is_empty())));
        findings.extend(duplicates(workspace, problem));
    }

    let validators: Vec<_> = problems.iter().filter_map(|problem| problem.helpers.validator.as_ref()).collect();
    let built = engine.build(&validators)?;
    let mut built = built.iter();
    let with_validators: Vec<_> = problems
        .iter()
        .map(|&problem| {
            (problem, problem.helpers.validator.as_ref().and_then(|_| built.next().zip(Some(engine.prepare(problem)))))
        })
        .collect();
    let cases: Vec<_> = with_validators
        .iter()
        .flat_map(|(problem, validator)| problem.all_cases().map(move |case| (*problem, case, validator.as_ref())))
        .collect();
    let per_case = engine.scheduler.map(&cases, |worker, &(problem, case, validator)| {
        if let Some(fault) = &case.fault {
            return Ok(vec![fault.clone()]);
        }
        let mut findings = of_case(workspace, problem, case);
        if let Some((validator, prepared)) = validator.filter(|_| input_digest(&input_of(case), case.rules.raw).is_ok())
            && let Some(why) =
                worker.objection(validator, problem, &prepared.rules(&problem.rules), case.input.as_deref())?
        {
            findings.push(format!("{} is not a valid input: {why}", name(workspace, case)));
        }
        anyhow::Ok(findings)
    });
    for found in per_case {
        findings.extend(found?);
    }
    Ok(findings)
}

fn name(workspace: &Workspace, case: &Case) -> String {
    case.files().next().map_or_else(|| case.name.clone(), |file| workspace.shown(file))
}

fn duplicates(workspace: &Workspace, problem: &Problem) -> Vec<String> {
    let mut first_with = HashMap::new();
    let repeats = problem.cases.iter().filter(|case| case.fault.is_none()).filter_map(|case| {
        match input_digest(&input_of(case), case.rules.raw) {
            Err(error) => Some(format!("{}: {error}", name(workspace, case))),
            Ok(digest) => {
                let first: &Case = first_with.entry(digest).or_insert(case);
                (first.name != case.name).then(|| {
                    format!("{} is a duplicate of the input {}", name(workspace, case), name(workspace, first))
                })
            }
        }
    });
    repeats.collect()
}

fn of_case(workspace: &Workspace, problem: &Problem, case: &Case) -> Vec<String> {
    let mut findings = Vec::new();
    if !problem.groups.is_empty() && !problem.groups.iter().any(|group| group.cases.contains(&case.name)) {
        findings.push(format!("{} is in no group", name(workspace, case)));
    }
    let Some(path) = &case.expected else {
        findings.extend(
            problem.helpers.interactor.is_none().then(|| format!("{} has no expected output", name(workspace, case))),
        );
        return findings;
    };
    let examine = || {
        let expected = Expected::open(path)?;
        if case.rules.checker.external().is_none() {
            expected.verify(&case.rules)?;
        }
        anyhow::Ok(if expected.kind == Kind::Text {
            first_trailing_space(clean::cleaned(expected.content.open()?)?)?
        } else {
            None
        })
    };
    match examine() {
        Ok(None) => {}
        Ok(Some(line)) => {
            findings.push(format!("{}:{line}: trailing space in an expected file", workspace.shown(path)))
        }
        Err(error) => findings.push(format!("{}: {error:#}", workspace.shown(path))),
    }
    findings
}

fn first_trailing_space(text: impl io::Read) -> io::Result<Option<u64>> {
    let mut text = BufReader::with_capacity(64 << 10, text);
    let (mut line, mut last) = (1, b'\n');
    loop {
        let chunk = text.fill_buf()?;
        for newline in memchr::memchr_iter(b'\n', chunk) {
            if matches!(chunk[..newline].last().unwrap_or(&last), b' ' | b'\t') {
                return Ok(Some(line));
            }
            line += 1;
        }
        let Some(&end) = chunk.last() else { return Ok(None) };
        let length = chunk.len();
        last = end;
        text.consume(length);
    }
}
