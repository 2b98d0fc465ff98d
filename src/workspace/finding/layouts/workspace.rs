//! A workspace: `problems/<id>/` and `cases/<id>/`.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::findings::{Findings, Layout};
use crate::model::{CaseNames, DATA_FOLDER};
use crate::support::files;
use crate::workspace::finding::answers::AnswerList;
use crate::workspace::finding::cases::{
    self, CaseSite, FoundCase, Pairing, WORKSPACE_NAMING, by_setting,
};
use crate::workspace::finding::draft::{Draft, HalfCases};
use crate::workspace::finding::programs::{FoundSolution, MissingLanguage, cargo};
use crate::workspace::finding::tree::Folder;
use crate::workspace::finding::words;
use crate::workspace::settings::Settings;
use crate::workspace::settings::numbers::Numbered;

/// Folders under `problems/` that are Cargo's.
pub const RESERVED_IDS: [&str; 3] = ["src", "target", "tests"];

struct WorkspaceLoader<'a, 's> {
    problems: &'a Folder,
    cases: &'a Folder,
    root: &'s Path,
    settings: &'s Settings,
    drafts: BTreeMap<String, Draft<'a>>,
    /// The files in the folder of cases that no case uses.
    strays: Vec<&'a PathBuf>,
}

pub fn load<'a>(
    problems: &'a Folder,
    cases: &'a Folder,
    root: &Path,
    settings: &Settings,
) -> Result<Findings<'a>> {
    let mut loader = WorkspaceLoader {
        problems,
        cases,
        root,
        settings,
        drafts: BTreeMap::new(),
        strays: Vec::new(),
    };
    loader.add_case_folders();
    loader.add_problem_folders();
    loader.add_single_files();
    loader.add_unreadable_entries();
    loader.add_cases_named_otherwise()?;

    let list = settings.answers.clone();
    Ok(Findings {
        warnings: loader.warnings(),
        drafts: loader.drafts.into_values().collect(),
        layout: Layout::Workspace,
        strays: Vec::new(),
        list: list.map(|path| AnswerList::read(path, root)).transpose()?,
    })
}

impl<'a> WorkspaceLoader<'a, '_> {
    fn add_case_folders(&mut self) {
        for folder in public_folders(self.cases) {
            let (found, strays) =
                cases::below(folder, folder.all_files(), CaseSite::CasesFolder, self.root);
            self.draft(folder.name()).cases = found;
            self.strays.extend(strays);
        }
        self.strays.extend(&self.cases.files);
    }

    fn add_problem_folders(&mut self) {
        let root = self.root;
        // `tests/` holds Cargo's integration tests, unless a problem has that name.
        let has_cargo_tests = self.is_a_package() && self.cases.folder("tests").is_none();
        for folder in public_folders(self.problems) {
            if has_cargo_tests && folder.path.ends_with("tests") {
                continue;
            }
            let draft = self.draft(folder.name());
            draft.tree = Some(folder);
            draft.sources.extend(cargo::sources(folder));
            draft.cases.extend(cases::beside(folder, root));
            for entry in &folder.unreadable {
                if !cases::is_case_file(&entry.path) {
                    let broken = FoundSolution::broken(&entry.path, entry.message(root));
                    draft.solutions.push(broken);
                }
            }
        }
    }

    /// `problems/<id>.py` needs no folder.
    fn add_single_files(&mut self) {
        for file in &self.problems.files {
            let is_build_script = file.ends_with("build.rs") && self.is_a_package();
            if is_public(file) && self.settings.is_source(file) && !is_build_script {
                self.draft(files::stem_of(file)).sources.push(file.clone());
            }
        }
    }

    fn add_unreadable_entries(&mut self) {
        for top in [self.problems, self.cases] {
            for entry in top.unreadable.iter().filter(|entry| is_public(&entry.path)) {
                self.draft(files::stem_of(&entry.path)).fault = Some(entry.message(self.root));
            }
        }
    }

    /// Without the `case-names` setting, other names count only for a problem with no other case.
    fn add_cases_named_otherwise(&mut self) -> Result<()> {
        let mut taken = HashSet::new();
        let mut whole_root = None;
        let mut drafts = std::mem::take(&mut self.drafts);
        for draft in drafts.values_mut() {
            let setting = self.settings.case_names([draft.id.as_str()]);
            let mut found = match setting {
                Some(names) if names.is_from_the_root() => {
                    if whole_root.is_none() {
                        whole_root = Some(Folder::read(self.root, |_| false)?);
                    }
                    by_setting::pair(
                        whole_root.iter().flat_map(Folder::all_files),
                        names,
                        self.root,
                    )
                }
                None if draft.cases.iter().any(FoundCase::is_complete) => continue,
                _ => {
                    let in_cases = self.cases.folder(&draft.id);
                    let mut found = self.named_otherwise(in_cases, CaseSite::CasesFolder, setting);
                    found.extend(self.named_otherwise(
                        draft.tree,
                        CaseSite::AmongOtherFiles,
                        setting,
                    ));
                    found
                }
            };
            found.retain(|case| {
                case.id
                    .as_ref()
                    .is_none_or(|id| words::key(id) == words::key(&draft.id))
            });
            taken.extend(cases::files_of(&found));
            draft.cases.retain(|case| !case.uses_any_of(&taken));
            draft.cases.extend(found);
            draft.follow_case_names(setting, self.root);
        }
        self.drafts = drafts;
        self.strays.retain(|file| !taken.contains(*file));
        Ok(())
    }

    /// The cases that the setting gives in one of a problem's folders, or else words of role.
    fn named_otherwise(
        &self,
        top: Option<&Folder>,
        site: CaseSite,
        setting: Option<&CaseNames>,
    ) -> Vec<FoundCase> {
        let Some(top) = top else {
            return Vec::new();
        };
        let mut found;
        if let Some(names) = setting {
            found = by_setting::pair(top.all_files(), names, self.root);
            found.retain(|case| {
                let is_at_hand = case.folder() == top.path
                    || cases::test_folder_of(case.folder(), &top.path).is_some();
                case.folder().starts_with(&top.path)
                    && (is_at_hand || site == CaseSite::CasesFolder)
            });
        } else {
            let data = top.path.join(DATA_FOLDER);
            let files = Vec::from_iter(top.all_files().filter(|file| !file.starts_with(&data)));
            found = cases::pairs(&files, &top.path, site, self.root, |file| {
                self.settings.is_source(file)
            })
            .cases;
            found.retain(|case| case.is_complete() || case.pairing == Pairing::Words);
        }
        for case in &mut found {
            let base = cases::test_folder_of(case.folder(), &top.path)
                .unwrap_or(&top.path)
                .to_owned();
            case.name_from(if site == CaseSite::CasesFolder && setting.is_some() {
                &top.path
            } else {
                &base
            });
        }
        found
    }

    fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        for file in &self.strays {
            if files::name_of(file).to_lowercase().starts_with("readme") {
                continue;
            }
            let why = if cases::is_case_file(file) {
                "it is outside a problem's folder, or another expected file comes first"
            } else {
                "it has no extension of a case"
            };
            warnings.push(self.ignored(file, why));
        }
        for file in self.problems.folders.iter().flat_map(|own| &own.files) {
            let is_text = files::extension_of(file) == "txt";
            if is_text && self.settings.is_source(&file.with_extension("")) {
                warnings.push(self.ignored(file, "it ends in .txt"));
            }
        }
        warnings
    }

    fn ignored(&self, file: &Path, why: &str) -> String {
        format!("{} is ignored: {why}", files::shown(file, self.root))
    }

    fn is_a_package(&self) -> bool {
        self.problems.file("Cargo.toml").is_some()
    }

    fn draft(&mut self, id: String) -> &mut Draft<'a> {
        let entry = self.drafts.entry(id);
        entry.or_insert_with_key(|id| new_draft(id, self.settings))
    }
}

/// In a workspace, whatever cannot be judged is an error.
fn new_draft<'a>(id: &str, settings: &Settings) -> Draft<'a> {
    let mut draft = Draft::new(id.to_owned(), settings.problems_dir.join(id));
    draft.case_folder = settings.cases_dir.join(id);
    draft.case_naming = WORKSPACE_NAMING;
    draft.half_cases = HalfCases::Fault;
    draft.missing_language = MissingLanguage::Fault;
    if settings.answers.is_some() {
        draft.number = Numbered::exactly(id);
    }
    draft
}

fn public_folders(top: &Folder) -> impl Iterator<Item = &Folder> {
    top.folders.iter().filter(|folder| is_public(&folder.path))
}

fn is_public(path: &Path) -> bool {
    !files::name_of(path).starts_with('_')
}
