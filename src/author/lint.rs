//! Finds what is amiss in the cases without judging any solution.

use std::collections::{HashMap, HashSet};
use std::io::{self, BufRead, BufReader};

use anyhow::Result;

use super::cases::{input_digest, input_of};
use crate::compare::{Expected, Kind};
use crate::engine::Engine;
use crate::model::{Case, Problem};
use crate::support::clean;
use crate::workspace::Workspace;

pub fn findings(engine: &mut Engine<'_>) -> Result<Vec<String>> {
    let workspace = engine.workspace;
    let problems: Vec<_> = workspace.problems.iter().filter(|problem| !problem.skip).collect();
    let mut findings = workspace.warnings.clone();
    for problem in &problems {
        let broken = problem.broken().map(|(solution, why)| format!("{}: {why}", workspace.shown(&solution.path)));
        findings.extend(
            broken.chain(problem.gap.clone().filter(|_| !problem.solutions.is_empty() && !problem.is_in_collection)),
        );
        findings.extend(duplicates(workspace, problem));
    }

    let validators: Vec<_> = problems.iter().filter_map(|problem| problem.helpers.validator.as_ref()).collect();
    let validated = problems.iter().filter(|problem| problem.helpers.validator.is_some());
    let built = validated.zip(engine.build(&validators)?);
    let validators: HashMap<_, _> = built.map(|(problem, it)| (&problem.id, (it, engine.prepare(problem)))).collect();
    let cases: Vec<_> = problems.iter().flat_map(|&problem| problem.all_cases().map(move |it| (problem, it))).collect();
    let grouped = problems
        .iter()
        .flat_map(|problem| problem.groups.iter().flat_map(|group| &group.cases).map(|case| (&problem.id, case)));
    let grouped: HashSet<_> = grouped.collect();
    let per_case = engine.scheduler.map(&cases, |worker, &(problem, case)| {
        if let Some(fault) = &case.fault {
            return Ok(vec![fault.clone()]);
        }
        let mut findings = Vec::new();
        if !problem.groups.is_empty() && !grouped.contains(&(&problem.id, &case.name)) {
            findings.push(format!("{} is in no group", name(workspace, case)));
        }
        findings.extend(of_answer(workspace, problem, case));
        if let Some((validator, prepared)) = validators.get(&problem.id)
            && input_digest(&input_of(case), case.rules.raw).is_ok()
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
        let own = name(workspace, case);
        match input_digest(&input_of(case), case.rules.raw).map(|digest| *first_with.entry(digest).or_insert(case)) {
            Err(error) => Some(format!("{own}: {error}")),
            Ok(first) if first.name == case.name => None,
            Ok(first) => Some(format!("{own} is a duplicate of the input {}", name(workspace, first))),
        }
    });
    repeats.collect()
}

fn of_answer(workspace: &Workspace, problem: &Problem, case: &Case) -> Vec<String> {
    let mut findings = Vec::new();
    let Some(output) = &case.expected else {
        findings
            .extend((!problem.is_interactive()).then(|| format!("{} has no expected output", name(workspace, case))));
        return findings;
    };
    let examine = || {
        let expected = Expected::of(output)?;
        if case.rules.checker.external().is_none() {
            expected.verify(&case.rules)?;
        }
        if expected.kind != Kind::Text {
            return Ok(None);
        }
        anyhow::Ok(first_trailing_space(clean::cleaned(expected.content.open()?)?)?)
    };
    let file = output.place(&workspace.root);
    findings.extend(match examine() {
        Ok(line) => line.map(|line| format!("{file}:{line}: trailing space in an expected file")),
        Err(error) => Some(format!("{file}: {error:#}")),
    });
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
