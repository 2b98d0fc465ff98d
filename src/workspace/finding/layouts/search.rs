//! Walks a root that is no workspace, and notes its packages, its cases and its sources.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use super::bundle::{Bundle, Tie, id_within};
use crate::model::DATA_FOLDER;
use crate::support::files;
use crate::workspace::finding::cases::{self, FoundCase};
use crate::workspace::finding::draft::Draft;
use crate::workspace::finding::formats::{jutge, kattis};
use crate::workspace::finding::jutge_id::jutge_id;
use crate::workspace::finding::tree::Folder;
use crate::workspace::settings::{FILE_NAME, Settings};

pub struct RootSearch<'a, 's> {
    root: &'a Path,
    settings: &'s Settings,
    /// The folders that are whole problems, in another judge's format.
    pub packages: Vec<Draft<'a>>,
    /// All other cases. The search puts no sources in these.
    pub bundles: BTreeMap<Tie, Bundle<'a>>,
    /// All other sources, each with its folder.
    pub sources: Vec<(&'a Folder, &'a PathBuf)>,
    pub warnings: Vec<String>,
    named_otherwise: Vec<NamedOtherwise<'a>>,
}

/// A case whose files differ in more than their extensions.
struct NamedOtherwise<'a> {
    folder: &'a Folder,
    case: FoundCase,
    is_from_a_setting: bool,
}

impl<'a, 's> RootSearch<'a, 's> {
    pub fn of(top: &'a Folder, settings: &'s Settings) -> Self {
        let mut search = Self {
            root: &top.path,
            settings,
            packages: Vec::new(),
            bundles: BTreeMap::new(),
            sources: Vec::new(),
            warnings: Vec::new(),
            named_otherwise: Vec::new(),
        };
        search.visit(top);
        search.add_cases_named_otherwise();
        search
    }

    pub fn has_cases(&self) -> bool {
        !self.packages.is_empty() || self.bundles.values().any(Bundle::has_a_complete_case)
    }

    fn visit(&mut self, folder: &'a Folder) {
        if kattis::is_package(folder) {
            let draft = kattis::load(folder, self.root, self.settings, &mut self.warnings);
            self.packages.push(draft);
        } else if jutge::is_setters_folder(folder) {
            let draft = jutge::load(folder, self.root, self.settings, &mut self.warnings);
            self.packages.push(draft);
        } else if folder.path != self.root && folder.file(FILE_NAME).is_some() {
            let name = files::shown(&folder.path, self.root);
            self.warnings.push(format!(
                "{name} has its own judge.toml, and is not judged from here; use `judge -C {name}`"
            ));
        } else {
            self.visit_plain(folder);
        }
    }

    fn visit_plain(&mut self, folder: &'a Folder) {
        self.add_cases_of(folder);
        for entry in &folder.unreadable {
            if !cases::is_case_file(&entry.path) {
                self.warnings.push(entry.message(self.root));
            }
        }
        let sources = self.sources_in(folder);
        let has_sources = !sources.is_empty();
        self.sources.extend(sources);
        for child in &folder.folders {
            if cases::is_test_folder(child) {
                self.add_sources_among_tests(child);
            } else if !(has_sources && child.path.ends_with(DATA_FOLDER)) {
                self.visit(child);
            }
        }
    }

    fn sources_in(&self, folder: &'a Folder) -> Vec<(&'a Folder, &'a PathBuf)> {
        let files = folder.files.iter();
        let sources = files.filter(|file| self.settings.is_solution_source(file));
        sources.map(|file| (folder, file)).collect()
    }

    /// In a test folder, only a source with a Jutge id is a solution.
    fn add_sources_among_tests(&mut self, tests: &'a Folder) {
        for folder in tests.walk() {
            let mut sources = self.sources_in(folder);
            sources.retain(|(_, file)| jutge_id(files::relative(file, &tests.path)).is_some());
            self.sources.extend(sources);
        }
    }

    fn add_cases_of(&mut self, folder: &'a Folder) {
        let found = cases::beside(folder, self.root);
        let mut ids = Vec::from_iter(id_within(self.root, &folder.path));
        ids.push(folder.name());
        ids.push(files::shown(&folder.path, self.root));
        let setting = self.settings.case_names(ids.iter().map(String::as_str));
        if setting.is_some() || !found.iter().any(FoundCase::is_complete) {
            for case in cases::otherwise_beside(folder, setting, self.root) {
                self.named_otherwise.push(NamedOtherwise {
                    folder,
                    case,
                    is_from_a_setting: setting.is_some(),
                });
            }
        }
        for case in found {
            self.add_case(folder, case);
        }
    }

    fn add_case(&mut self, folder: &'a Folder, mut case: FoundCase) {
        let tie = self.tie_of(folder, &case);
        // A subfolder that is named after the problem is no part of the case's name.
        if matches!(tie, Tie::JutgeId(_))
            && id_within(self.root, case.folder()) != id_within(self.root, &folder.path)
        {
            case.name = files::name_of(&case.stem);
        }
        let bundle = self.bundles.entry(tie).or_insert(Bundle::new(folder));
        bundle.cases.push(case);
    }

    fn tie_of(&self, folder: &Folder, case: &FoundCase) -> Tie {
        match id_within(self.root, &case.stem) {
            Some(id) => Tie::JutgeId(id),
            None => Tie::Folder(folder.path.clone()),
        }
    }

    /// Without the `case-names` setting, other names count only for a problem with no other case.
    /// A file goes to the first pair that has it.
    fn add_cases_named_otherwise(&mut self) {
        let mut with_cases = BTreeSet::new();
        for (tie, bundle) in &self.bundles {
            if bundle.has_a_complete_case() {
                with_cases.insert(tie);
            }
        }
        let mut taken = HashSet::new();
        let mut found = std::mem::take(&mut self.named_otherwise);
        found.retain(|other| {
            let counts = other.is_from_a_setting
                || !with_cases.contains(&self.tie_of(other.folder, &other.case));
            counts && other.case.files().all(|file| taken.insert(file.clone()))
        });
        for bundle in self.bundles.values_mut() {
            bundle.cases.retain(|case| !case.uses_any_of(&taken));
        }
        self.bundles.retain(|_, bundle| !bundle.cases.is_empty());
        for other in found {
            self.add_case(other.folder, other.case);
        }
    }
}
