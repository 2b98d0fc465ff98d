//! Loads a setter's folder, and the settings that a download may also have.

use std::path::Path;

use anyhow::Result;

use super::{handler, ops, scores};
use crate::support::files;
use crate::workspace::finding::cases::{self, FoundCase};
use crate::workspace::finding::draft::{Draft, HalfCases};
use crate::workspace::finding::programs;
use crate::workspace::finding::tree::Folder;
use crate::workspace::settings::{Options, Pattern, Settings};

/// A `.pbm` with neither file may instead hold such a folder for each language of the statement.
pub fn is_setters_folder(folder: &Folder) -> bool {
    let has_handler = folder.file(handler::FILE_NAME).is_some();
    // Every folder is asked, and looking for a stem lists all its files.
    let has_solution = || folder.with_stem("solution".as_ref()).next().is_some();
    if is_pbm(&folder.path) {
        has_handler || has_solution()
    } else {
        has_handler && has_solution()
    }
}

pub fn load<'a>(
    folder: &'a Folder,
    root: &Path,
    settings: &Settings,
    warnings: &mut Vec<String>,
) -> Draft<'a> {
    let mut draft = Draft::in_folder(id_of(folder), folder);
    draft.cases = cases::beside(folder, root);
    if draft.cases.is_empty() {
        for translation in &folder.folders {
            draft.cases.extend(cases::beside(translation, root));
        }
    }
    draft.follow_its_cases(None, root);
    draft.half_cases = HalfCases::Fault;
    draft.policy.inputs_may_be_calls = true;
    draft.is_graphic = handler::is_graphic(folder, root);
    draft.configure(options(folder, &draft.cases, root, settings, warnings));
    draft.options.solutions = Some(vec![Pattern::new("solution.*")]);
    draft.options.skip_missing_languages = Some(true);
    draft.options.time_from_solution.get_or_insert_default();

    let is_function_problem = draft.options.is_function_problem();
    for file in &folder.files {
        match files::stem_of(file).as_str() {
            "solution" => draft.sources.push(file.clone()),
            "main" if is_function_problem => draft.sources.push(file.clone()),
            "main" | "code" => {}
            _ => draft.offer([file], settings),
        }
    }
    if is_function_problem {
        drive_the_offered(&mut draft, settings);
    }
    draft
}

/// What the folder's files say, if it has any of them.
pub fn options(
    folder: &Folder,
    cases: &[FoundCase],
    root: &Path,
    settings: &Settings,
    warnings: &mut Vec<String>,
) -> Result<Options> {
    let mut options = Options::default();
    if let Some(file) = folder.file(handler::FILE_NAME) {
        options = handler::read(file, folder, root, &settings.compilers, warnings)?;
    }
    if let Some(file) = folder.file("scores.yml") {
        options.groups = Some(scores::read(file, root, warnings)?);
    }
    let overrides = ops::read(folder, cases, root, &settings.compilers, warnings)?;
    if !overrides.is_empty() {
        options.overrides = Some(overrides);
    }
    // With no solution of the setter's, there is nothing for a limit to follow.
    if !is_setters_folder(folder) {
        options.time_from_solution = None;
    }
    Ok(options)
}

fn is_pbm(folder: &Path) -> bool {
    files::extension_of(folder) == "pbm"
}

fn id_of(folder: &Folder) -> String {
    match folder.path.parent() {
        Some(parent) if is_pbm(parent) => format!("{}-{}", files::stem_of(parent), folder.name()),
        _ => folder.name().trim_end_matches(".pbm").to_owned(),
    }
}

fn drive_the_offered(draft: &mut Draft<'_>, settings: &Settings) {
    let sources = draft.sources.iter();
    let mains = sources.filter(|file| programs::is_driver(file));
    let drivers: Vec<_> = mains.filter_map(|file| settings.program(file)).collect();
    for offered in &mut draft.solutions {
        if let Ok(program) = &offered.program {
            offered.program = programs::with_driver(program.clone(), &drivers);
        }
        // The file may be no solution at all, so it must not be an error until it is named.
        offered.skip_if_broken();
    }
}
