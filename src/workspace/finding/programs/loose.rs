//! Sorts loose sources for one problem into solutions, their parts, and a download's templates.
//! What is in doubt is judged only when it is named, and the run says so.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::download::JutgeDownload;
use super::found::{FoundSolution, NO_MAIN, unknown_language};
use super::link::{flaw, link};
use crate::language::{Flaw, source};
use crate::model::Program;
use crate::support::files;
use crate::workspace::finding::jutge_id::carries_id;
use crate::workspace::settings::Settings;

/// Among more sources than this, none is taken for another's module.
const MAX_RELATED: usize = 40;

/// `entry` is the problem's setting of that name.
pub fn solutions(
    files: &[PathBuf],
    download: &JutgeDownload<'_>,
    entry: Option<&String>,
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
    doubtful.extend(take_modules(&mut sources, download));
    doubtful.extend(download.apply_templates(&mut sources));

    let is_alone = sources.len() == 1;
    let linked = link(sources, |own| own.driver.is_none() && !carries_id(own));
    solutions.extend(linked.flawed.into_iter().map(FoundSolution::runnable));
    for program in linked.programs {
        let is_a_script = is_alone && (program.family().runs_without_main || program.is_module());
        if is_a_script || can_start(&program, download, entry) {
            solutions.push(FoundSolution::runnable(program));
        } else {
            solutions.push(FoundSolution::skipped(&program.main, NO_MAIN));
        }
    }
    solutions.extend(doubtful.into_iter().map(FoundSolution::on_request));

    // Whatever the guesses above made of a source, it is never passed over in silence.
    let placed = placed_files(&solutions);
    for file in files.iter().filter(|file| !placed.contains(*file)) {
        solutions.extend(settings.program(file).map(FoundSolution::on_request));
    }
    solutions
}

fn is_tool(source: &Program) -> bool {
    let stem = files::stem_of(&source.main);
    stem == "generate" || stem.starts_with("test_")
}

/// Takes out the sources that others import, and makes them those programs' modules.
/// Gives the ones with a `main` of their own, which may be solutions too.
fn take_modules(sources: &mut Vec<Program>, download: &JutgeDownload<'_>) -> Vec<Program> {
    if !(2..=MAX_RELATED).contains(&sources.len()) {
        return Vec::new();
    }
    let all = sources.clone();
    let texts: Vec<_> = all.iter().map(|own| source::read(&own.main)).collect();
    let imported = sources.extract_if(.., |module| {
        let mut importers = all.iter().zip(&texts);
        importers.any(|(importer, code)| imports(importer, code, module))
            && !download.drives(module, &all)
    });
    let (runnable, modules): (Vec<_>, Vec<_>) = imported.partition(Program::has_main);
    for program in sources {
        let code = source::read(&program.main);
        let own = modules.iter().filter(|own| imports(program, &code, own));
        program.modules = own.map(|module| module.main.clone()).collect();
    }
    runnable
}

/// `code` is the importer's text.
fn imports(importer: &Program, code: &str, module: &Program) -> bool {
    if module == importer || module.language != importer.language {
        return false;
    }
    let Ok(path) = module.main.strip_prefix(importer.folder()) else {
        return false;
    };
    let top = Path::new(path.iter().next().unwrap_or_default());
    importer.family().syntax.imports(code, &files::stem_of(top))
}

/// A misspelt `main` counts, so that the build can report it.
fn can_start(program: &Program, download: &JutgeDownload<'_>, entry: Option<&String>) -> bool {
    if program.driver.is_some() || program.has_main() {
        return true;
    }
    let with_entry = Program {
        entry: entry.cloned(),
        ..program.clone()
    };
    with_entry.has_a_named_entry()
        || flaw(program, &[]) == Some(Flaw::MisspeltMain)
        || download.calls_into(program)
}

/// The files that are a solution, or a part of one that will be judged.
fn placed_files(solutions: &[FoundSolution]) -> HashSet<PathBuf> {
    let mut placed = HashSet::new();
    for solution in solutions {
        placed.insert(solution.path.clone());
        if let Ok(program) = &solution.program
            && !solution.on_request
        {
            placed.extend(program.parts().cloned());
        }
    }
    placed
}
