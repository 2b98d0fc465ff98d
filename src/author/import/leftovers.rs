//! Makes sure that an import drops nothing in silence.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use crate::model::Case;
use crate::support::{files, words};
use crate::workspace::{Workspace, settings};

/// Every file of the origin that an import might take.
pub fn all_files(origin: &Workspace) -> Vec<PathBuf> {
    let is_left = |path: &Path| {
        let is_the_destination = !origin.is_strict && origin.settings.is_workspace_folder(path);
        files::is_clutter(path) || path.ends_with(settings::FILE_NAME) || is_the_destination
    };
    files::files_below(&origin.root, is_left)
        .flatten()
        .collect()
}

/// An input with no answer would later get one from `accept`. That is wrong if its real answer lies elsewhere.
pub fn check_for_lost_answers(
    origin: &Workspace,
    all: &[PathBuf],
    copied: &HashSet<&PathBuf>,
) -> Result<()> {
    let cases = || {
        origin
            .problems
            .iter()
            .flat_map(|problem| problem.all_cases())
    };
    let paired: HashSet<_> = cases()
        .filter(|case| case.input.is_some())
        .flat_map(Case::files)
        .collect();
    let may_be_an_answer = |file: &&PathBuf| {
        let extension = files::extension_of(file);
        let is_named_so =
            ["", "txt", "out", "output", "ans", "cor", "sol"].contains(&extension.as_str());
        is_named_so && !paired.contains(file)
    };
    let answers: HashMap<_, _> = all
        .iter()
        .filter(may_be_an_answer)
        .map(|file| (file.file_stem(), file))
        .collect();
    let unanswered = origin
        .problems
        .iter()
        .filter(|problem| !problem.is_interactive())
        .flat_map(|it| &it.unpaired);
    for input in unanswered
        .filter_map(|case| case.input.as_ref())
        .filter(|input| copied.contains(input))
    {
        if let Some(answer) = answers.get(&input.file_stem()) {
            let [input, answer] = [input, answer].map(|file| origin.shown(file));
            bail!(
                "{input} has no answer beside it, and {answer} would be left behind; {HOW_TO_NAME}"
            );
        }
    }
    Ok(())
}

const HOW_TO_NAME: &str = "a case is two files in one folder, such as 1.in and 1.out";

pub fn why_no_cases(origin: &Workspace, all: &[PathBuf]) -> String {
    let others = all
        .iter()
        .filter(|file| !origin.settings.is_solution_source(file))
        .map(|file| origin.shown(file));
    match words::some_of(others) {
        names if names.is_empty() => String::new(),
        names => format!(": {HOW_TO_NAME}, and it has {names}"),
    }
}

pub fn note(origin: &Workspace, all: &[PathBuf], copied: &HashSet<&PathBuf>) -> Option<String> {
    let names = words::some_of(
        all.iter()
            .filter(|file| !copied.contains(file))
            .map(|file| origin.shown(file)),
    );
    (!names.is_empty()).then(|| format!("not copied: {names}"))
}
