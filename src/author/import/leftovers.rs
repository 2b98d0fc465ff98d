//! Makes sure that an import drops nothing in silence.

use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::path::PathBuf;

use anyhow::{Result, bail};

use crate::model::{Case, Problem};
use crate::support::{files, words};
use crate::workspace::{Workspace, settings};

const HOW_TO_NAME: &str = "a case is two files in one folder, such as 1.in and 1.out";
/// A file with one of these extensions may be the answer to an input of the same stem.
const ANSWER_EXTENSIONS: [&str; 7] = ["", "txt", "out", "output", "ans", "cor", "sol"];

/// Every file of the origin that an import might take.
pub fn all_files(origin: &Workspace) -> Vec<PathBuf> {
    let found = files::files_below(&origin.root, |path| {
        let is_the_destination =
            !origin.has_cases_folder() && origin.settings.is_workspace_folder(path);
        files::is_clutter(path) || path.ends_with(settings::FILE_NAME) || is_the_destination
    });
    found.flatten().collect()
}

/// An input with no answer would later get one from `accept`.
/// That is wrong if its real answer lies elsewhere.
pub fn check_for_lost_answers(
    origin: &Workspace,
    all: &[PathBuf],
    copied: &HashSet<&PathBuf>,
) -> Result<()> {
    let answers = unused_answers(origin, all);
    for problem in origin.problems.iter().filter(|own| !own.is_interactive()) {
        for input in problem.unpaired.iter().flat_map(|case| &case.input) {
            if copied.contains(input)
                && let Some(answer) = answers.get(&input.file_stem())
            {
                bail!(
                    "{} has no answer beside it, and {} would be left behind; {HOW_TO_NAME}",
                    origin.shown(input),
                    origin.shown(answer)
                );
            }
        }
    }
    Ok(())
}

/// Goes on from "it holds no cases". Empty if the origin holds only sources.
pub fn why_no_cases(origin: &Workspace, all: &[PathBuf]) -> String {
    let mut others: Vec<_> = all.iter().collect();
    others.retain(|file| !origin.settings.is_solution_source(file));
    if others.is_empty() {
        return String::new();
    }
    let names = words::some_of(others.iter().map(|file| origin.shown(file)));
    format!(": {HOW_TO_NAME}, and it has {names}")
}

pub fn note(origin: &Workspace, all: &[PathBuf], copied: &HashSet<&PathBuf>) -> Option<String> {
    let left: Vec<_> = all.iter().filter(|file| !copied.contains(file)).collect();
    if left.is_empty() {
        return None;
    }
    let names = words::some_of(left.iter().map(|file| origin.shown(file)));
    Some(format!("not copied: {names}"))
}

/// By stem, the files that may be answers and that no case with an input has.
fn unused_answers<'a>(
    origin: &Workspace,
    all: &'a [PathBuf],
) -> HashMap<Option<&'a OsStr>, &'a PathBuf> {
    let cases = origin.problems.iter().flat_map(Problem::all_cases);
    let with_input = cases.filter(|case| case.input.is_some());
    let paired: HashSet<_> = with_input.flat_map(Case::files).collect();
    let mut answers = HashMap::new();
    for file in all.iter().filter(|file| !paired.contains(file)) {
        if ANSWER_EXTENSIONS.contains(&&*files::extension_of(file)) {
            answers.insert(file.file_stem(), file);
        }
    }
    answers
}
