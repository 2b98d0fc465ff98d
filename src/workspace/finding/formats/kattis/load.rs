//! Makes a draft of a package.

use std::collections::BTreeSet;
use std::path::Path;

use super::package::KattisPackage;
use super::{options, submissions};
use crate::model::Objective;
use crate::support::{files, words};
use crate::workspace::finding::cases::{self, CaseSite, FoundCase, KATTIS_NAMING};
use crate::workspace::finding::draft::{Draft, HalfCases};
use crate::workspace::finding::tree::Folder;
use crate::workspace::settings::Settings;

/// Folders of `data/` whose names start so test the validators, not the submissions.
const NOT_CASES: [&str; 4] = ["invalid_", "valid_", "bad", "testing_tool_test"];

pub fn is_package(folder: &Folder) -> bool {
    folder.file("problem.yaml").is_some() && folder.folder("data").is_some()
}

pub fn load<'a>(
    folder: &'a Folder,
    root: &Path,
    settings: &Settings,
    warnings: &mut Vec<String>,
) -> Draft<'a> {
    let mut draft = Draft::in_folder(folder.name(), folder);
    draft.half_cases = HalfCases::Fault;
    if let Some(data) = folder.folder("data") {
        add_cases(&mut draft, data, root, warnings);
    }
    let names: Vec<_> = draft.cases.iter().map(|case| case.name.as_str()).collect();
    let options = KattisPackage::read(folder, root, settings, warnings)
        .and_then(|package| options::of(&package, &names, warnings));
    draft.configure(options);

    draft.offer(&folder.files, settings);
    if let Some(submissions) = folder.folder("submissions") {
        draft.offer(&submissions.files, settings);
        warn_of_unjudged_submissions(&draft, submissions, root, warnings);
    }
    draft
}

fn add_cases(draft: &mut Draft<'_>, data: &Folder, root: &Path, warnings: &mut Vec<String>) {
    let files = data
        .all_files()
        .filter(|file| matches!(&*files::extension_of(file), "in" | "ans"));
    let (found, _) = cases::below(data, files, CaseSite::CasesFolder, root);
    let (cases, strays): (Vec<_>, Vec<_>) = found
        .into_iter()
        .partition(|case| KATTIS_NAMING.has_group_of(&case.name));
    draft.fault = check_strays(&strays, &cases, &files::shown(&data.path, root), warnings).err();
    draft.cases = cases;
    draft.case_folder = data.path.join("secret");
    draft.case_naming = KATTIS_NAMING;
}

/// Cases outside `sample/` and `secret/` may be set aside on purpose.
/// They are an error if they look like the missing ones.
fn check_strays(
    strays: &[FoundCase],
    cases: &[FoundCase],
    data: &str,
    warnings: &mut Vec<String>,
) -> Result<(), String> {
    let has_secrets = cases.iter().any(|case| case.name.starts_with("secret/"));
    let tops = strays.iter().filter_map(|case| case.name.split('/').next());
    for place in BTreeSet::from_iter(tops) {
        if NOT_CASES.iter().any(|start| place.starts_with(start)) {
            continue;
        }
        let message = format!(
            "{data}/{place} is not judged: a package's cases are in data/sample/ and data/secret/"
        );
        let mut groups = KATTIS_NAMING.groups.iter();
        if !has_secrets || groups.any(|group| words::is_slip_for(place, group)) {
            return Err(message);
        }
        warnings.push(message);
    }
    Ok(())
}

fn warn_of_unjudged_submissions(
    draft: &Draft<'_>,
    submissions: &Folder,
    root: &Path,
    warnings: &mut Vec<String>,
) {
    let scoring = draft.options.scoring.as_ref();
    let has_points = scoring.is_some_and(|scoring| scoring.objective != Objective::PassFail);
    let may_have_points = has_points || draft.fault.is_some();
    for folder in &submissions.folders {
        let is_partial = may_have_points && folder.name() == submissions::PARTIAL;
        if !is_partial && submissions::verdicts_of(&folder.name()).is_none() {
            let name = files::shown(&folder.path, root);
            warnings.push(format!(
                "{name} is not judged: its name gives no expected verdict"
            ));
        }
    }
}
