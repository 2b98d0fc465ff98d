//! Sorts a student's sources for one problem into solutions, their parts, and a download's templates.
//! What is in doubt is judged only when it is named, and the run says so.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::jutge_id::carries_id;
use super::templates::Downloads;
use crate::language::{Flaw, Languages, source};
use crate::model::{Obstacle, Program};
use crate::support::files;
use crate::workspace::programs::{self, Entry, Linked, NO_MAIN};

/// Among more sources than this, none is taken for another's module.
const MAX_RELATED: usize = 40;

/// `entry` is the problem's setting of that name.
pub fn entries(
    sources: &[PathBuf],
    downloads: &Downloads<'_>,
    languages: &Languages,
    entry: Option<&String>,
) -> Vec<Entry> {
    let unknown = sources.iter().filter(|file| languages.is_unknown(file));
    let mut entries: Vec<_> = unknown
        .map(|file| {
            Entry::new(
                file,
                Err(Obstacle::Skipped(programs::unknown_language(file))),
            )
        })
        .collect();
    let mut known: Vec<_> = sources
        .iter()
        .filter_map(|file| programs::of_file(file, languages))
        .collect();

    let is_tool = |program: &mut Program| {
        let stem = files::stem_of(&program.main);
        stem == "generate" || stem.starts_with("test_")
    };
    let mut doubtful: Vec<_> = known.extract_if(.., is_tool).collect();
    if (2..=MAX_RELATED).contains(&known.len()) {
        let (all, texts): (Vec<_>, Vec<_>) = known
            .iter()
            .map(|it| (it.clone(), source::read(&it.main)))
            .unzip();
        let is_module = |program: &mut Program| {
            all.iter()
                .zip(&texts)
                .any(|(importer, code)| is_imported(program, importer, code))
                && !downloads.drive(program, &all)
        };
        let (runnable, modules): (Vec<_>, Vec<_>) =
            known.extract_if(.., is_module).partition(Program::has_main);
        doubtful.extend(runnable);
        for program in &mut known {
            let code = source::read(&program.main);
            let own = modules
                .iter()
                .filter(|module| is_imported(module, program, &code));
            program.modules = own.map(|module| module.main.clone()).collect();
        }
    }
    doubtful.extend(downloads.apply_templates(&mut known));

    let may_join = |program: &Program| program.driver.is_none() && !carries_id(program);
    let is_alone = known.len() == 1;
    let Linked { programs, flawed } = programs::link(known, may_join);
    entries.extend(flawed.into_iter().map(Entry::runnable));
    for program in programs {
        let is_whole = program.driver.is_some()
            || (is_alone && program.family().runs_without_main)
            || program.has_main()
            || Program {
                entry: entry.cloned(),
                ..program.clone()
            }
            .is_module()
            || programs::flaw(&program, &[]) == Some(Flaw::MisspeltMain)
            || downloads.call_into(&program);
        let obstacle = (!is_whole).then_some(NO_MAIN);
        let path = program.main.clone();
        entries.push(Entry::new(
            &path,
            obstacle.map_or(Ok(program), |why| Err(Obstacle::Skipped(why.into()))),
        ));
    }
    entries.extend(doubtful.into_iter().map(Entry::on_request));

    // Whatever the guesses above made of a source, it is never passed over in silence.
    let parts = entries
        .iter()
        .filter(|entry| !entry.on_request)
        .flat_map(|entry| &entry.program)
        .flat_map(Program::parts);
    let named: HashSet<_> = entries
        .iter()
        .map(|entry| &entry.path)
        .chain(parts)
        .cloned()
        .collect();
    let rest = sources
        .iter()
        .filter(|file| !named.contains(*file))
        .filter_map(|file| programs::of_file(file, languages));
    entries.extend(rest.map(Entry::on_request));
    entries
}

fn is_imported(module: &Program, importer: &Program, code: &str) -> bool {
    let Ok(path) = module.main.strip_prefix(importer.folder()) else {
        return false;
    };
    let top = path
        .iter()
        .next()
        .map(|top| files::stem_of(Path::new(top)))
        .unwrap_or_default();
    module != importer
        && module.language == importer.language
        && importer.family().syntax.imports(code, &top)
}
