//! Settles a problem's solutions from its sources and its settings.

use std::path::Path;

use super::program_settings::{CALLS_DRIVER, ProgramSettings};
use super::time_basis::time_basis;
use crate::model::{Helpers, Obstacle, Program, Solution};
use crate::support::{files, words};
use crate::workspace::finding::programs::{self, FoundSolution, NO_MAIN};
use crate::workspace::finding::{Draft, MissingLanguage};
use crate::workspace::settings::{Expectation, Options, Pattern};

/// This may add to the compilers of `program_settings`.
pub fn settle(
    draft: Draft<'_>,
    program_settings: &mut ProgramSettings<'_>,
    root: &Path,
) -> Vec<Solution> {
    let problem = program_settings.problem;
    let options = program_settings.options;
    let missing_language = match options.skip_missing_languages {
        Some(true) => MissingLanguage::Skipped,
        Some(false) => MissingLanguage::Fault,
        None => draft.missing_language,
    };
    let mut found = gather(draft, missing_language, program_settings);

    program_settings.guess_calls(found.iter().flat_map(|solution| &solution.program));
    if program_settings.has_calls("python") {
        let driver = problem.folder.join(CALLS_DRIVER);
        found.retain(|solution| solution.path != driver);
    }

    let names: Vec<_> = found
        .iter()
        .map(|solution| name_of(&solution.path, &problem.folder))
        .collect();
    let repeated = words::repeated(&names);
    let mut solutions = Vec::new();
    for (mut found, name) in found.into_iter().zip(names) {
        found.program = with_settings(found.program, &found.path, program_settings);
        let mut solution = found.into_solution(name);
        apply_expectation(&mut solution, options);
        solution.may_lack_tools = missing_language == MissingLanguage::Skipped;
        if repeated.contains(&solution.name) {
            solution.name = files::shown(&solution.path, root);
        }
        solutions.push(solution);
    }
    for index in 0..solutions.len() {
        solutions[index].time_basis = time_basis(&solutions[index], &solutions, problem, options);
    }
    solutions
}

/// A solution that is always JE. It stands for a whole folder that cannot be judged.
pub fn stand_in(folder: &Path, why: String, root: &Path) -> Solution {
    FoundSolution::broken(folder, why).into_solution(files::shown(folder, root))
}

/// All that the loader or the `solutions` setting takes for a solution, in order, and each once.
fn gather(
    draft: Draft<'_>,
    missing_language: MissingLanguage,
    program_settings: &ProgramSettings<'_>,
) -> Vec<FoundSolution> {
    let ProgramSettings {
        problem,
        options,
        settings,
        ..
    } = *program_settings;
    let mut found = draft.solutions;
    found.extend(programs::among(
        &draft.sources,
        options,
        missing_language,
        settings,
    ));
    for name in ["solution.hh", "program.hh"] {
        let header = draft.tree.and_then(|tree| tree.file(name));
        let program = header.and_then(|header| program_settings.program(header));
        found.extend(program.map(FoundSolution::runnable));
    }
    found.retain(|solution| {
        (solution.on_request || is_listed(&solution.path, &problem.folder, options))
            && !is_helper(&solution.path, &problem.helpers)
    });
    let has_visible_cases = problem.cases.iter().any(|case| !case.is_hidden);
    for solution in &mut found {
        if !has_visible_cases || !is_listed(&solution.path, &problem.folder, options) {
            solution.rivals.clear();
        }
    }
    if let Some(tree) = draft.tree
        && let Some(patterns) = &options.solutions
    {
        found.extend(programs::nested(tree, patterns, missing_language, settings));
    }
    // Of two solutions with one path, the one that needs no request stays.
    found.sort_by_key(|solution| solution.on_request);
    found.sort_by(|left, right| alphanumeric_sort::compare_path(&left.path, &right.path));
    found.dedup_by(|left, right| left.path == right.path);
    found
}

fn name_of(path: &Path, folder: &Path) -> String {
    if path.starts_with(folder) {
        files::shown(path, folder)
    } else {
        files::name_of(path)
    }
}

/// With no `solutions` setting, every path counts as listed.
fn is_listed(path: &Path, folder: &Path, options: &Options) -> bool {
    let Some(patterns) = &options.solutions else {
        return true;
    };
    let name = name_of(path, folder);
    patterns.iter().any(|pattern| pattern.matches(&name))
}

/// A helper that a setting names may have any name.
fn is_helper(path: &Path, helpers: &Helpers) -> bool {
    let named = helpers.checker.iter().chain(&helpers.interactor);
    named.chain(helpers.listed()).any(|own| own.main == path)
}

fn with_settings(
    program: Result<Program, Obstacle>,
    path: &Path,
    program_settings: &ProgramSettings<'_>,
) -> Result<Program, Obstacle> {
    let program = match program {
        Err(Obstacle::Skipped(why)) if why == NO_MAIN => program_settings
            .program(path)
            .filter(|program| program_settings.supplies_main(program))
            .ok_or(Obstacle::Skipped(why))?,
        other => other?,
    };
    if program_settings.problem.policy.inputs_may_be_calls
        && program_settings.has_calls("python")
        && program.language.name != "python"
    {
        return Err(Obstacle::Skipped("the cases are calls in Python".into()));
    }
    program_settings.apply(program, path)
}

/// A solution's own name wins over a glob, and a longer glob over a shorter.
fn apply_expectation(solution: &mut Solution, options: &Options) {
    let all = options.expect.iter().flatten();
    let best = all
        .filter(|(pattern, _)| Pattern::new(*pattern).matches(&solution.name))
        .max_by_key(|(pattern, _)| (**pattern == solution.name, pattern.len()));
    match best {
        Some((_, Expectation::Verdicts(verdicts))) => solution.expected = verdicts.clone(),
        Some((_, Expectation::Partial)) => solution.is_partial = true,
        None => {}
    }
}
