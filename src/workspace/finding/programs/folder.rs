//! Reads a folder of sources as one program.

use super::found::unknown_language;
use crate::language::source;
use crate::model::Program;
use crate::support::files;
use crate::workspace::finding::tree::Folder;
use crate::workspace::settings::Settings;

pub fn program_in(folder: &Folder, settings: &Settings) -> Result<Program, String> {
    if folder.file("build").is_some() || folder.file("run").is_some() {
        return Err("programs with their own `build` or `run` script are not supported".into());
    }
    let sources = sources_in(folder, settings);
    if sources.is_empty() {
        return Err(match folder.files.first() {
            Some(file) => unknown_language(file),
            None => "it holds no source".into(),
        });
    }
    let main = main_among(&sources)
        .ok_or("it is not clear which of its sources is the main one; name that one `main`")?;

    let mut program = main.clone();
    program.own_folder = Some(folder.path.clone());
    if main.family().takes_all_sources {
        let included = main.includes();
        for other in &sources {
            if other != main && other.language == main.language && !included.contains(&other.main) {
                program.others.push(other.main.clone());
            }
        }
    }
    Ok(program)
}

/// The sources directly in the folder, or else those at any depth.
fn sources_in(folder: &Folder, settings: &Settings) -> Vec<Program> {
    let direct = folder.files.iter();
    let mut sources: Vec<_> = direct.filter_map(|file| settings.program(file)).collect();
    if sources.is_empty() {
        sources.extend(folder.all_files().filter_map(|file| settings.program(file)));
    }
    sources
}

fn main_among(sources: &[Program]) -> Option<&Program> {
    if let [only] = sources {
        return Some(only);
    }
    let mut candidates: Vec<_> = sources.iter().collect();
    candidates.retain(|source| source.has_main() && !is_imported(source, sources));
    if let [only] = candidates[..] {
        return Some(only);
    }
    let mut candidates = candidates.into_iter();
    candidates.find(|candidate| source::is_named_main(&candidate.main))
}

fn is_imported(module: &Program, sources: &[Program]) -> bool {
    let name = files::stem_of(&module.main);
    let mut others = sources.iter().filter(|other| *other != module);
    others.any(|other| {
        other
            .family()
            .syntax
            .imports(&source::read(&other.main), &name)
    })
}
