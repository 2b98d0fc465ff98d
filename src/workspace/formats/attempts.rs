//! Sorts a student's sources for one problem into solutions, their parts, and a download's templates.
//! What is in doubt is judged only when it is named, and the run says so.

use std::path::{Path, PathBuf};

use super::jutge_id;
use crate::model::{Obstacle, Program};
use crate::support::{files, source};
use crate::workspace::languages::Languages;
use crate::workspace::programs::{self, Entry};

/// Among more sources than this, none is taken for another's module.
const MAX_RELATED: usize = 40;

/// `download` is the folder of a Jutge problem's cases.
pub fn entries(sources: &[PathBuf], download: Option<&Path>, languages: &Languages) -> Vec<Entry> {
    let unknown = sources.iter().filter(|file| languages.is_unknown(file));
    let mut entries: Vec<_> =
        unknown.map(|file| Entry::new(file, Err(Obstacle::Skipped(programs::unknown_language(file))))).collect();
    let mut known: Vec<_> = sources.iter().filter_map(|file| programs::of_file(file, languages)).collect();

    let is_tool = |program: &mut Program| matches!(files::stem_of(&program.main).as_str(), stem if stem == "generate" || stem.starts_with("test_"));
    let mut doubtful: Vec<_> = known.extract_if(.., is_tool).collect();
    if (2..=MAX_RELATED).contains(&known.len()) {
        let texts: Vec<_> = known.iter().map(|program| (program.clone(), source::read(&program.main))).collect();
        let modules =
            known.extract_if(.., |program| texts.iter().any(|(importer, code)| is_imported(program, importer, code)));
        doubtful.extend(modules.filter(programs::has_main));
    }
    if let Some(download) = download {
        doubtful.extend(apply_templates(&mut known, download));
    }

    let may_join = |program: &Program| program.driver.is_none() && !carries_id(program);
    let is_alone = known.len() == 1;
    for program in programs::link(known, may_join) {
        let is_whole =
            program.driver.is_some() || (is_alone && program.language.is_python()) || programs::has_main(&program);
        let no_main = || Obstacle::Skipped("it has no `main`, and no main file beside the cases uses it".into());
        entries.push(Entry::new(&program.main.clone(), is_whole.then_some(program).ok_or_else(no_main)));
    }
    entries.extend(doubtful.into_iter().map(Entry::on_request));
    entries
}

/// Files that each carry the id are attempts, not parts of one program.
fn carries_id(program: &Program) -> bool {
    jutge_id(Path::new(&files::name_of(&program.main))).is_some()
}

fn is_imported(module: &Program, importer: &Program, code: &str) -> bool {
    let Ok(path) = module.main.strip_prefix(importer.folder()) else { return false };
    let top = path.iter().next().map(|top| files::stem_of(Path::new(top))).unwrap_or_default();
    module != importer && module.language == importer.language && source::imports(code, &top)
}

/// A download's `main.*` drives the sources that define what it lacks, and its `code.*` is a blank to fill in.
/// Takes the templates out of `sources`, and returns those that a student may yet have filled in.
fn apply_templates(sources: &mut Vec<Program>, download: &Path) -> Vec<Program> {
    let is_template =
        |program: &Program, stem: &str| program.folder() == download && files::stem_of(&program.main) == stem;
    let mains: Vec<_> = sources.iter().filter(|program| is_template(program, "main")).cloned().collect();
    let has_own_work = sources.iter().any(|program| !is_template(program, "main") && !is_template(program, "code"));
    for main in mains.iter().filter(|main| main.language.is_c_family() || main.language.is_python()) {
        let supplies: Vec<_> = sources.iter().map(|program| supplied(program, main)).collect();
        // A `main` with headers of its own, or with parts beside it that each supply something else, is a whole program.
        let parts: Vec<_> = (sources.iter().zip(&supplies))
            .filter(|(program, names)| !names.is_empty() && program.folder() == download && !carries_id(program))
            .collect();
        let is_whole = matches!(parts[..], [(_, first), (_, second), ..] if first != second)
            || !source::local_includes(&main.main).is_empty();
        if is_whole || supplies.iter().all(Vec::is_empty) {
            continue;
        }
        for (program, _) in sources.iter_mut().zip(&supplies).filter(|(_, names)| !names.is_empty()) {
            program.driver = Some(main.main.clone());
        }
        sources.retain(|program| program != main);
    }
    sources
        .extract_if(.., |program| has_own_work && is_template(program, "code"))
        .filter(|code| code.driver.is_some() || programs::has_main(code))
        .collect()
}

/// The names that `main` uses without defining them, and that `program` defines.
fn supplied(program: &Program, main: &Program) -> Vec<String> {
    if program == main || program.language != main.language {
        return Vec::new();
    }
    let defined = if main.language.is_python() { source::python_definitions } else { source::c_definitions };
    let (code, main_code) = (source::read(&program.main), source::read(&main.main));
    let own = defined(&main_code);
    let mut names: Vec<_> = defined(&code)
        .into_iter()
        .filter(|name| !own.contains(name) && source::mentions(&main_code, name))
        .map(str::to_owned)
        .collect();
    names.sort();
    names.dedup();
    names
}
