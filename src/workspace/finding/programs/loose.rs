//! Sorts the sources of a problem's folder into solutions, their parts, and a download's templates.

use std::collections::HashSet;
use std::path::PathBuf;

use super::download::JutgeDownload;
use super::facts::{Offered, candidates};
use super::found::{FoundSolution, NO_MAIN, unknown_language};
use super::rule::Grouping;
use crate::language::{Flaw, source};
use crate::model::{Profile, Program};
use crate::support::files;
use crate::workspace::finding::jutge_id::carries_id;
use crate::workspace::settings::Settings;

/// For the problem `id` of a searched root. No source is passed over in silence.
pub fn solutions(
    files: &[PathBuf],
    download: &JutgeDownload<'_>,
    id: &str,
    profile: Profile,
    settings: &Settings,
) -> Vec<FoundSolution> {
    let mut solutions = Vec::new();
    let mut sources = Vec::new();
    for file in files {
        sources.extend(settings.program(file));
        if settings.languages.is_unknown(file) {
            solutions.push(FoundSolution::skipped(file, unknown_language(file)));
        }
    }
    let mut doubtful: Vec<_> = sources.extract_if(.., |source| is_tool(source)).collect();
    doubtful.extend(download.apply_templates(&mut sources));
    solutions.extend(doubtful.into_iter().map(FoundSolution::on_request));

    let mut offered = Vec::new();
    for program in sources {
        let as_judged = Program {
            entry: settings.entry(id).cloned(),
            profile,
            ..program.clone()
        };
        offered.push(Offered {
            can_start: can_start(&as_judged, download),
            may_join: program.driver.is_none() && !carries_id(&program),
            program,
        });
    }
    start_the_only_script(&mut offered);
    let (joined, leftovers) = join(&offered, id);
    solutions.extend(joined);
    for program in leftovers {
        // The build of a misspelt `main` says what is wrong.
        if program.family().syntax.flaw(&program.main, &[]) == Some(Flaw::MisspeltMain) {
            solutions.push(FoundSolution::runnable(program));
        } else {
            solutions.push(FoundSolution::skipped(&program.main, NO_MAIN));
        }
    }
    solutions
}

/// Gives the solutions, and the sources that play no part in any.
pub(super) fn join(sources: &[Offered], id: &str) -> (Vec<FoundSolution>, Vec<Program>) {
    let mut solutions = Vec::new();
    let mut placed = HashSet::new();
    for candidate in candidates(sources, Grouping::Folder, id) {
        let mut program = candidate.program;
        let flawed = flawed_parts(&program);
        program.others.retain(|part| !flawed.contains(part));
        for source in sources {
            if flawed.contains(&source.program.main) && placed.insert(source.program.main.clone()) {
                solutions.push(FoundSolution::runnable(source.program.clone()));
            }
        }
        placed.extend(program.sources().chain(&program.modules).cloned());
        let is_unlikely = candidate.rank.is_a_test || candidate.rank.is_a_module;
        solutions.push(FoundSolution {
            on_request: is_unlikely && !candidate.rivals.is_empty(),
            rivals: candidate.rivals,
            ..FoundSolution::runnable(program)
        });
    }
    let all = sources.iter().map(|source| &source.program);
    let leftovers = all.filter(|program| !placed.contains(&program.main));
    (solutions, leftovers.cloned().collect())
}

/// The parts that are sure to be failed attempts at a program of their own.
fn flawed_parts(program: &Program) -> Vec<PathBuf> {
    let mut flawed = program.others.clone();
    flawed.retain(|part| {
        let neighbours = program.sources().filter(|other| *other != part);
        let neighbours: Vec<_> = neighbours.map(PathBuf::as_path).collect();
        program.family().syntax.flaw(part, &neighbours).is_some()
    });
    flawed
}

fn is_tool(source: &Program) -> bool {
    let stem = files::stem_of(&source.main);
    stem == "generate" || stem.starts_with("test_")
}

fn can_start(program: &Program, download: &JutgeDownload<'_>) -> bool {
    program.driver.is_some()
        || program.has_main()
        || program.has_a_named_entry()
        || download.calls_into(program)
}

/// Where nothing seems able to start, a script that imports all the rest is the solution.
fn start_the_only_script(sources: &mut [Offered]) {
    if sources.iter().any(|source| source.can_start) {
        return;
    }
    let mut programs = sources.iter().map(|source| &source.program);
    if let Some(index) = programs.position(|own| is_the_only_script(own, sources)) {
        sources[index].can_start = true;
    }
}

fn is_the_only_script(script: &Program, sources: &[Offered]) -> bool {
    let family = script.family();
    let code = source::read(&script.main);
    let files = sources.iter().map(|source| &source.program.main);
    let mut others = files.filter(|file| **file != script.main);
    let needs_no_main = family.runs_without_main || script.is_module();
    needs_no_main && others.all(|it| family.syntax.imports(&code, &files::stem_of(it)))
}
