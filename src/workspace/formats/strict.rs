//! A workspace: `problems/<id>/` and `cases/<id>/`.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use super::{Draft, crates};
use crate::model::Obstacle;
use crate::support::files;
use crate::workspace::cases::{self, FoundCase, Place};
use crate::workspace::programs::Entry;
use crate::workspace::settings::Settings;
use crate::workspace::tree::Folder;

pub fn load<'a>(
    problems: &'a Folder,
    cases: &'a Folder,
    root: &Path,
    settings: &Settings,
    warnings: &mut Vec<String>,
) -> Vec<Draft<'a>> {
    let mut drafts = Drafts {
        by_id: BTreeMap::new(),
        settings,
    };
    let is_public = |path: &Path| !files::name_of(path).starts_with('_');
    let is_source =
        |file: &Path| settings.languages.of(file).is_some() || settings.languages.is_unknown(file);
    let mut strays = Vec::new();
    for folder in cases
        .folders
        .iter()
        .filter(|folder| is_public(&folder.path))
    {
        let found = cases::below(folder, Place::CasesFolder, root);
        strays.extend(found.strays);
        drafts.of(folder.name()).cases = found.cases;
    }
    strays.extend(cases.files.iter().cloned());

    for folder in problems
        .folders
        .iter()
        .filter(|folder| is_public(&folder.path))
    {
        // Cargo's integration tests, unless a problem has that name.
        if folder.path.ends_with("tests")
            && problems.file("Cargo.toml").is_some()
            && cases.folder("tests").is_none()
        {
            continue;
        }
        let draft = drafts.of(folder.name());
        draft.tree = Some(folder);
        draft.sources.extend(crates::sources(folder));
        draft.cases.extend(cases::beside(folder, root));
        let broken = folder
            .faults
            .iter()
            .filter(|fault| !cases::is_case_file(&fault.path));
        draft.entries.extend(
            broken.map(|fault| Entry::new(&fault.path, Err(Obstacle::Broken(fault.message(root))))),
        );
    }
    let is_build_script =
        |file: &Path| file.ends_with("build.rs") && problems.file("Cargo.toml").is_some();
    for file in problems
        .files
        .iter()
        .filter(|file| is_public(file) && is_source(file) && !is_build_script(file))
    {
        drafts.of(files::stem_of(file)).sources.push(file.clone());
    }
    for fault in problems
        .faults
        .iter()
        .chain(&cases.faults)
        .filter(|fault| is_public(&fault.path))
    {
        drafts.of(files::stem_of(&fault.path)).fault = Some(fault.message(root));
    }
    let mut taken = HashSet::new();
    for draft in drafts.by_id.values_mut() {
        let setting = settings.case_names([draft.id.as_str()]);
        if setting.is_some() || !draft.cases.iter().any(FoundCase::is_complete) {
            let below = cases
                .folder(&draft.id)
                .into_iter()
                .flat_map(|folder| cases::otherwise_below(folder, setting, root));
            let beside = draft
                .tree
                .into_iter()
                .flat_map(|folder| cases::otherwise_beside(folder, setting, root));
            let found: Vec<_> = below.chain(beside).collect();
            taken.extend(cases::files_of(&found));
            draft
                .cases
                .retain(|case| case.files().all(|file| !taken.contains(file)));
            draft.cases.extend(found);
            draft.follow_case_names(setting);
        }
    }
    for file in strays.iter().filter(|it| {
        !taken.contains(*it) && !files::name_of(it).to_lowercase().starts_with("readme")
    }) {
        let why = match cases::is_case_file(file) {
            true => "it is outside a problem's folder, or another expected file comes first",
            false => "it has no extension of a case",
        };
        warnings.push(format!("{} is ignored: {why}", files::shown(file, root)));
    }
    let inside = problems.folders.iter().flat_map(|folder| &folder.files);
    let misnamed = inside
        .filter(|file| files::extension_of(file) == "txt" && is_source(&file.with_extension("")));
    warnings.extend(
        misnamed.map(|file| format!("{} is ignored: it ends in .txt", files::shown(file, root))),
    );
    drafts.by_id.into_values().collect()
}

struct Drafts<'a, 's> {
    by_id: BTreeMap<String, Draft<'a>>,
    settings: &'s Settings,
}

impl<'a> Drafts<'a, '_> {
    fn of(&mut self, id: String) -> &mut Draft<'a> {
        self.by_id.entry(id).or_insert_with_key(|id| {
            let mut draft = Draft::new(id.clone(), self.settings.problems_dir.join(id), None);
            (draft.case_folder, draft.case_naming) =
                (self.settings.cases_dir.join(id), cases::WORKSPACE_NAMING);
            Draft {
                is_strict: true,
                ..draft
            }
        })
    }
}
