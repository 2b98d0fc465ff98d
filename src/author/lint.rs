//! Finds what is amiss in the cases without judging any solution.

use std::collections::{HashMap, HashSet};
use std::io::{self, BufRead, BufReader};

use anyhow::Result;

use super::cases::{CasePlace, input_digest, input_of};
use crate::compare::{Expected, Kind};
use crate::engine::{Engine, Validators};
use crate::model::{Case, Problem};
use crate::support::{clean, words};
use crate::workspace::{CaseRecipe, Workspace};

pub fn findings(engine: &mut Engine<'_>) -> Result<Vec<String>> {
    let workspace = engine.workspace;
    let problems: Vec<_> = workspace
        .problems
        .iter()
        .filter(|problem| !problem.skip)
        .collect();
    let mut findings = workspace.warnings.clone();
    for problem in &problems {
        let broken = problem
            .broken()
            .map(|(solution, why)| format!("{}: {why}", workspace.shown(&solution.path)));
        findings.extend(
            broken.chain(
                problem
                    .gap
                    .clone()
                    .filter(|_| !problem.solutions.is_empty() && !problem.policy.may_lack_cases()),
            ),
        );
        let validators = problem
            .helpers
            .input_validators
            .iter()
            .map(|(name, _)| problem.folder.join(name));
        let missing = validators
            .filter(|path| !path.exists())
            .map(|path| workspace.shown(&path));
        findings.extend(
            missing.map(|path| format!("`input-validators` names {path}, which is not there")),
        );
        findings.extend(of_recipes(workspace, problem));
        findings.extend(duplicates(workspace, problem));
    }

    let validators = Validators::build(engine, &problems)?;
    let cases: Vec<_> = problems
        .iter()
        .flat_map(|&problem| problem.all_cases().map(move |it| (problem, it)))
        .collect();
    let grouped = problems.iter().flat_map(|problem| {
        problem
            .groups
            .iter()
            .flat_map(|group| &group.cases)
            .map(|case| (&problem.id, case))
    });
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
        if validators.has_any_for(problem) && input_digest(&input_of(case), case.rules.raw).is_ok()
        {
            let objections =
                validators.objections(worker, problem, &case.name, case.input.as_deref())?;
            findings.extend(
                objections
                    .iter()
                    .map(|why| format!("{} is not a valid input: {why}", name(workspace, case))),
            );
        }
        anyhow::Ok(findings)
    });
    for found in per_case {
        findings.extend(found?);
    }
    Ok(findings)
}

/// One finding for each recipe that cannot be followed, or whose cases are not all there.
fn of_recipes(workspace: &Workspace, problem: &Problem) -> Vec<String> {
    let names: HashSet<_> = problem.all_cases().map(|case| &case.name).collect();
    let finding = |recipe: &CaseRecipe| {
        let missing = || {
            workspace.generator_of(problem, recipe)?;
            let places = CasePlace::of_recipe(workspace, problem, recipe)?;
            anyhow::Ok(words::some_of(
                places
                    .iter()
                    .map(|place| &place.name)
                    .filter(|name| !names.contains(name)),
            ))
        };
        let (id, advice) = (
            &problem.id,
            format!(
                "`judge generate {}` makes them",
                words::shell_word(&problem.id)
            ),
        );
        let what = match missing() {
            Ok(cases) if cases.is_empty() => return None,
            Ok(cases) => format!("its cases are missing ({cases}); {advice}"),
            Err(error) => format!("{error:#}"),
        };
        Some(format!("the recipe `{}` of `{id}`: {what}", recipe.name))
    };
    workspace
        .recipes(problem)
        .iter()
        .filter_map(finding)
        .collect()
}

/// The validators that cannot be run, such as those that are descriptions and no programs.
pub fn notes(workspace: &Workspace) -> impl Iterator<Item = String> {
    let problems = workspace.problems.iter().filter(|problem| !problem.skip);
    problems.flat_map(|problem| {
        let unusable = problem
            .helpers
            .input_validators
            .iter()
            .filter(|(_, program)| program.is_err());
        unusable.map(|(name, _)| {
            format!(
                "{} is not run: it is no program in a known language",
                workspace.shown(&problem.folder.join(name))
            )
        })
    })
}

fn name(workspace: &Workspace, case: &Case) -> String {
    case.files()
        .next()
        .map_or_else(|| case.name.clone(), |file| workspace.shown(file))
}

fn duplicates(workspace: &Workspace, problem: &Problem) -> Vec<String> {
    let mut first_with = HashMap::new();
    let repeats = problem
        .cases
        .iter()
        .filter(|case| case.fault.is_none())
        .filter_map(|case| {
            let own = name(workspace, case);
            // A group may repeat the cases of an easier one.
            let group = problem
                .grading
                .as_ref()
                .and(case.name.rsplit_once('/'))
                .map(|(folder, _)| folder);
            let digest = input_digest(&input_of(case), case.rules.raw);
            match digest.map(|digest| *first_with.entry((group, digest)).or_insert(case)) {
                Err(error) => Some(format!("{own}: {error}")),
                Ok(first) if first.name == case.name => None,
                Ok(first) => Some(format!(
                    "{own} is a duplicate of the input {}",
                    name(workspace, first)
                )),
            }
        });
    repeats.collect()
}

fn of_answer(workspace: &Workspace, problem: &Problem, case: &Case) -> Vec<String> {
    let mut findings = Vec::new();
    let Some(output) = &case.expected else {
        findings.extend(
            (!problem.is_interactive())
                .then(|| format!("{} has no expected output", name(workspace, case))),
        );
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
        anyhow::Ok(first_trailing_space(clean::cleaned(
            expected.content.open()?,
        )?)?)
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
        let Some(&end) = chunk.last() else {
            return Ok(None);
        };
        let length = chunk.len();
        last = end;
        text.consume(length);
    }
}
