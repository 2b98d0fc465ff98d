//! Finds what is amiss in the cases without judging any solution.

use std::collections::{HashMap, HashSet};
use std::io::{self, BufRead, BufReader};

use anyhow::Result;

use super::cases::{CasePlace, input_digest, input_of};
use crate::compare::{Expected, Kind};
use crate::engine::{Session, Validators};
use crate::model::{Case, ExpectedOutput, Problem, Rules};
use crate::support::{clean, words};
use crate::workspace::{CaseRecipe, Workspace};

pub struct Lint {
    /// One line for each fault: first those of whole problems, then those of single cases.
    pub findings: Vec<String>,
    /// What is worth knowing, and is no fault.
    pub notes: Vec<String>,
}

pub fn lint(session: &mut Session<'_>) -> Result<Lint> {
    let workspace = session.workspace;
    let problems: Vec<_> = checked_problems(workspace).collect();
    let mut faults = workspace.warnings.clone();
    for problem in &problems {
        faults.extend(setup_faults(workspace, problem));
        faults.extend(recipe_faults(workspace, problem));
        faults.extend(duplicate_inputs(workspace, problem));
    }
    let validators = Validators::build(session, &problems)?;
    faults.extend(case_faults(session, &problems, &validators)?);
    Ok(Lint {
        findings: faults,
        notes: notes(workspace, &validators),
    })
}

/// The bounds that no case comes near, and the validators that are descriptions and not programs.
fn notes(workspace: &Workspace, validators: &Validators<'_>) -> Vec<String> {
    let mut notes = Vec::new();
    for problem in checked_problems(workspace) {
        if let Some(spec) = validators.spec_of(problem) {
            notes.extend(spec.notes_on_unreached_bounds());
        }
        for (name, program) in &problem.helpers.input_validators {
            if program.is_err() {
                let path = workspace.shown(&problem.folder.join(name));
                notes.push(format!(
                    "{path} is not run: it is no program in a known language"
                ));
            }
        }
    }
    notes
}

fn checked_problems(workspace: &Workspace) -> impl Iterator<Item = &Problem> {
    workspace.problems.iter().filter(|problem| !problem.skip)
}

/// Solutions that are no programs, a lack of cases, and validators that are not there.
fn setup_faults(workspace: &Workspace, problem: &Problem) -> Vec<String> {
    let mut faults = Vec::new();
    for (solution, why) in problem.broken() {
        faults.push(format!("{}: {why}", workspace.shown(&solution.path)));
    }
    if !problem.solutions.is_empty() && !problem.policy.may_lack_cases() {
        faults.extend(problem.why_no_cases.clone());
    }
    for (name, _) in &problem.helpers.input_validators {
        let path = problem.folder.join(name);
        if !path.exists() {
            let path = workspace.shown(&path);
            faults.push(format!(
                "`input-validators` names {path}, which is not there"
            ));
        }
    }
    faults
}

/// One fault for each recipe that cannot be followed, or whose cases are not all there.
fn recipe_faults(workspace: &Workspace, problem: &Problem) -> Vec<String> {
    let id = &problem.id;
    let existing: HashSet<_> = problem.all_cases().map(|case| &case.name).collect();
    let mut faults = Vec::new();
    for recipe in workspace.recipes(problem) {
        let fault = match missing_cases(workspace, problem, recipe, &existing) {
            Ok(missing) if missing.is_empty() => continue,
            Ok(missing) => format!(
                "its cases are missing ({}); `judge generate {}` makes them",
                words::some_of(missing),
                words::shell_word(id)
            ),
            Err(error) => format!("{error:#}"),
        };
        faults.push(format!("the recipe `{}` of `{id}`: {fault}", recipe.name));
    }
    faults
}

fn missing_cases(
    workspace: &Workspace,
    problem: &Problem,
    recipe: &CaseRecipe,
    existing: &HashSet<&String>,
) -> Result<Vec<String>> {
    workspace.generator_of(problem, recipe)?;
    let places = CasePlace::of_recipe(workspace, problem, recipe)?;
    let names = places.into_iter().map(|place| place.name);
    Ok(names.filter(|name| !existing.contains(name)).collect())
}

fn duplicate_inputs(workspace: &Workspace, problem: &Problem) -> Vec<String> {
    let mut faults = Vec::new();
    let mut first_with_input = HashMap::new();
    for case in problem.cases.iter().filter(|case| case.fault.is_none()) {
        let digest = match input_digest(&input_of(case), case.rules.raw) {
            Ok(digest) => digest,
            Err(error) => {
                faults.push(format!("{}: {error}", shown(workspace, case)));
                continue;
            }
        };
        // A group may repeat the cases of an easier one.
        let key = (graded_group(problem, case), digest);
        let first = *first_with_input.entry(key).or_insert(case);
        if first.name != case.name {
            faults.push(format!(
                "{} is a duplicate of the input {}",
                shown(workspace, case),
                shown(workspace, first)
            ));
        }
    }
    faults
}

/// The case's group under Kattis's scoring.
fn graded_group<'a>(problem: &Problem, case: &'a Case) -> Option<&'a str> {
    let (group, _) = case.name.rsplit_once('/')?;
    problem.scoring.kattis().and(Some(group))
}

/// Cases are read and validated in parallel.
fn case_faults(
    session: &mut Session<'_>,
    problems: &[&Problem],
    validators: &Validators<'_>,
) -> Result<Vec<String>> {
    let workspace = session.workspace;
    let mut cases = Vec::new();
    let mut grouped = HashSet::new();
    for &problem in problems {
        cases.extend(problem.all_cases().map(|case| (problem, case)));
        for group in problem.scoring.groups() {
            grouped.extend(group.cases.iter().map(|name| (&problem.id, name)));
        }
    }

    let by_case = session.scheduler.map(&cases, |worker, &(problem, case)| {
        if let Some(fault) = &case.fault {
            return Ok(vec![fault.clone()]);
        }
        let mut faults = Vec::new();
        if !problem.scoring.groups().is_empty() && !grouped.contains(&(&problem.id, &case.name)) {
            faults.push(format!("{} is in no group", shown(workspace, case)));
        }
        faults.extend(answer_fault(workspace, problem, case));
        if validators.has_any_for(problem) && has_readable_input(case) {
            let input = case.input.as_deref();
            for why in validators.objections(worker, problem, &case.name, input)? {
                let name = shown(workspace, case);
                faults.push(format!("{name} is not a valid input: {why}"));
            }
        }
        anyhow::Ok(faults)
    });
    let mut faults = Vec::new();
    for of_one_case in by_case {
        faults.extend(of_one_case?);
    }
    Ok(faults)
}

fn has_readable_input(case: &Case) -> bool {
    input_digest(&input_of(case), case.rules.raw).is_ok()
}

fn answer_fault(workspace: &Workspace, problem: &Problem, case: &Case) -> Option<String> {
    let Some(output) = &case.expected else {
        if problem.is_interactive() {
            return None;
        }
        return Some(format!("{} has no expected output", shown(workspace, case)));
    };
    let file = output.place(&workspace.root);
    match read_through(output, &case.rules) {
        Ok(None) => None,
        Ok(Some(line)) => Some(format!("{file}:{line}: trailing space in an expected file")),
        Err(error) => Some(format!("{file}: {error:#}")),
    }
}

/// Fails if the expected output cannot be used. Returns its first line with a trailing space.
fn read_through(output: &ExpectedOutput, rules: &Rules) -> Result<Option<u64>> {
    let expected = Expected::of(output)?;
    if rules.checker.external().is_none() {
        expected.verify(rules)?;
    }
    if expected.kind != Kind::Text {
        return Ok(None);
    }
    let text = clean::cleaned(expected.content.open()?)?;
    Ok(first_trailing_space(text)?)
}

fn first_trailing_space(text: impl io::Read) -> io::Result<Option<u64>> {
    let mut text = BufReader::with_capacity(64 << 10, text);
    let mut line = 1;
    let mut before_chunk = b'\n';
    loop {
        let chunk = text.fill_buf()?;
        let Some(&last) = chunk.last() else {
            return Ok(None);
        };
        for newline in memchr::memchr_iter(b'\n', chunk) {
            let before_newline = chunk[..newline].last().unwrap_or(&before_chunk);
            if matches!(before_newline, b' ' | b'\t') {
                return Ok(Some(line));
            }
            line += 1;
        }
        before_chunk = last;
        let length = chunk.len();
        text.consume(length);
    }
}

/// A case is shown by its first file, if it has one.
fn shown(workspace: &Workspace, case: &Case) -> String {
    match case.files().next() {
        Some(file) => workspace.shown(file),
        None => case.name.clone(),
    }
}

#[cfg(test)]
mod tests {
    use std::io::Read;

    use super::*;

    #[test]
    fn a_trailing_space_is_found_wherever_a_read_ends() {
        for (text, line) in [
            ("", None),
            ("a b\n\n c\n", None),
            ("a \nb \n", Some(1)),
            ("a\n\nb\t\n", Some(3)),
        ] {
            for cut in 0..=text.len() {
                let (start, rest) = text.as_bytes().split_at(cut);
                let found = first_trailing_space(start.chain(rest)).unwrap();
                assert_eq!(found, line, "{text:?}, cut at {cut}");
            }
        }
    }
}
