//! A workspace: `problems/<id>/` and `cases/<id>/`.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::findings::{Findings, Layout};
use crate::model::{CaseNames, DATA_FOLDER};
use crate::support::files;
use crate::workspace::finding::answers::AnswerList;
use crate::workspace::finding::cases::{self, CaseSite, FoundCase, WORKSPACE_NAMING, by_setting};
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
    strays: Vec<PathBuf>,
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
        list: list.map(|path| AnswerList::read(path, root)).transpose()?,
    })
}

impl<'a> WorkspaceLoader<'a, '_> {
    fn add_case_folders(&mut self) {
        for folder in public_folders(self.cases) {
            let (found, strays) = cases::below(folder, CaseSite::CasesFolder, self.root);
            self.draft(folder.name()).cases = found;
            self.strays.extend(strays);
        }
        self.strays.extend_from_slice(&self.cases.files);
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
        for draft in self.drafts.values_mut() {
            let setting = self.settings.case_names([draft.id.as_str()]);
            let in_cases = self.cases.folder(&draft.id);
            let mut found = match setting {
                Some(names) if names.is_from_the_root() => {
                    if whole_root.is_none() {
                        whole_root = Some(Folder::read(self.root, |_| false)?);
                    }
                    let top = whole_root.iter();
                    top.flat_map(|top| by_setting::pair(top, names, self.root))
                        .collect()
                }
                Some(names) => as_set(in_cases, draft.tree, names, self.root),
                None if draft.cases.iter().any(FoundCase::is_complete) => continue,
                None => by_words(in_cases, draft.tree, self.root, self.settings),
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
        self.strays.retain(|file| !taken.contains(file));
        Ok(())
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

/// The cases that `case-names` gives, in a problem's folder of cases and in its own.
fn as_set(
    in_cases: Option<&Folder>,
    own: Option<&Folder>,
    names: &CaseNames,
    root: &Path,
) -> Vec<FoundCase> {
    let mut found = Vec::new();
    if let Some(folder) = in_cases {
        found.extend(cases::as_set_below(folder, names, root));
    }
    if let Some(folder) = own {
        found.extend(cases::as_set_beside(folder, names, root));
    }
    found
}

/// The cases that words of role give, in the same folders.
fn by_words(
    in_cases: Option<&Folder>,
    own: Option<&Folder>,
    root: &Path,
    settings: &Settings,
) -> Vec<FoundCase> {
    let mut all = Vec::new();
    for folder in in_cases.into_iter().chain(own) {
        let data = folder.path.join(DATA_FOLDER);
        let candidates = folder.all_files().filter(|file| !file.starts_with(&data));
        for mut case in cases::by_words(candidates, &folder.path, root, settings) {
            let mut base = cases::name_base(case.folder(), &folder.path).to_owned();
            if !cases::is_test_folder(&base) {
                base.clone_from(&folder.path);
            }
            case.name_from(&base);
            all.push(case);
        }
    }
    all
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
