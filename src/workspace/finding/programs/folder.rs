//! Reads a folder of sources as one program.

use super::facts::{Offered, candidates};
use super::found::unknown_language;
use super::rule::Grouping;
use crate::language::source;
use crate::model::Program;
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
    let offered = sources.iter().map(|source| Offered {
        program: source.clone(),
        can_start: source.has_main(),
        may_join: false,
    });
    let mut found = candidates(&Vec::from_iter(offered), Grouping::Folder, "");
    found.retain(|candidate| !candidate.rank.is_a_module);
    let main = match &found[..] {
        [only] => only,
        _ => found
            .iter()
            .find(|it| source::is_named_main(&it.program.main))?,
    };
    sources.iter().find(|own| own.main == main.program.main)
}
