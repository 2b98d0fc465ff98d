//! Walks a root that is no workspace, and notes its packages, its cases and its sources.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::model::{CaseNames, DATA_FOLDER};
use crate::support::files;
use crate::workspace::finding::cases::{self, FoundCase, by_setting};
use crate::workspace::finding::draft::Draft;
use crate::workspace::finding::formats::{jutge, kattis};
use crate::workspace::finding::jutge_id::{id_within, jutge_id};
use crate::workspace::finding::tree::Folder;
use crate::workspace::finding::words;
use crate::workspace::settings::{FILE_NAME, Settings};

pub struct RootSearch<'a, 's> {
    root: &'a Path,
    settings: &'s Settings,
    /// The folders that are whole problems, in another judge's format.
    pub packages: Vec<Draft<'a>>,
    /// All other cases.
    pub cases: Vec<LooseCase>,
    /// All other sources, each with its folder.
    pub sources: Vec<(&'a Folder, &'a PathBuf)>,
    pub warnings: Vec<String>,
    /// The folders that are in no package.
    folders: Vec<&'a Folder>,
}

pub struct LooseCase {
    pub case: FoundCase,
    /// Its folder, or the one above its test folder.
    pub home: PathBuf,
    pub pairing: Pairing,
}

/// What made a case of some files.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Pairing {
    Setting,
    Extensions,
    Words,
}

impl<'a, 's> RootSearch<'a, 's> {
    pub fn of(top: &'a Folder, settings: &'s Settings) -> Self {
        let mut search = Self {
            root: &top.path,
            settings,
            packages: Vec::new(),
            cases: Vec::new(),
            sources: Vec::new(),
            warnings: Vec::new(),
            folders: Vec::new(),
        };
        search.visit(top);
        search.add_cases_with_ids(top);
        search.give_way_to(Pairing::Setting);
        search.add_cases_by_words();
        search.give_way_to(Pairing::Words);
        search
    }

    /// Whether there are cases that a collection would have no use for. A pair that only words make,
    /// far from any source, is as likely a solution's data.
    pub fn has_cases(&self) -> bool {
        let with_sources: HashSet<_> = self
            .sources
            .iter()
            .map(|(folder, _)| &folder.path)
            .collect();
        let counts = |loose: &LooseCase| {
            loose.pairing != Pairing::Words || with_sources.contains(&loose.home)
        };
        !self.packages.is_empty()
            || self
                .cases
                .iter()
                .any(|loose| loose.case.is_complete() && counts(loose))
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
        self.folders.push(folder);
        self.add(
            cases::beside(folder, self.root),
            &folder.path,
            Pairing::Extensions,
        );
        if let Some(names) = self.local_setting(folder) {
            self.add(
                cases::as_set_beside(folder, names, self.root),
                &folder.path,
                Pairing::Setting,
            );
        }
        for entry in &folder.unreadable {
            if !cases::is_case_file(&entry.path) {
                self.warnings.push(entry.message(self.root));
            }
        }
        let sources = self.sources_in(folder);
        let has_sources = !sources.is_empty();
        self.sources.extend(sources);
        for child in &folder.folders {
            if cases::is_test_folder(&child.path) {
                self.visit_tests(child);
            } else if !(has_sources && child.path.ends_with(DATA_FOLDER)) {
                self.visit(child);
            }
        }
    }

    /// In a test folder, a source is a solution only if a Jutge id or the settings say so.
    fn visit_tests(&mut self, tests: &'a Folder) {
        for folder in tests.walk() {
            self.folders.push(folder);
            let mut sources = self.sources_in(folder);
            if self.settings.sources.is_none() {
                sources.retain(|(_, file)| jutge_id(files::relative(file, &tests.path)).is_some());
            }
            self.sources.extend(sources);
        }
    }

    fn sources_in(&self, folder: &'a Folder) -> Vec<(&'a Folder, &'a PathBuf)> {
        let mut sources = Vec::new();
        for file in folder
            .files
            .iter()
            .filter(|file| self.settings.is_solution_source(file))
        {
            let pattern = self.settings.sources.as_ref();
            if pattern.is_none_or(|pattern| pattern.id_of(&files::shown(file, self.root)).is_some())
            {
                sources.push((folder, file));
            }
        }
        sources
    }

    /// The `case-names` of the problem that this folder would be, if its paths start from there.
    fn local_setting(&self, folder: &Folder) -> Option<&'s CaseNames> {
        let mut ids = Vec::from_iter(id_within(self.root, &folder.path));
        ids.push(folder.name());
        ids.push(files::shown(&folder.path, self.root));
        let names = self.settings.case_names(ids.iter().map(String::as_str));
        names.filter(|names| !names.give_the_problem())
    }

    /// For each `case-names` that has `{id}` or starts from the root.
    fn add_cases_with_ids(&mut self, top: &Folder) {
        let tables = self.settings.problems.iter();
        let own = tables
            .filter_map(|(id, options)| Some((Some(id.get_ref()), options.case_names.as_ref()?)));
        let usual = self
            .settings
            .defaults
            .case_names
            .iter()
            .map(|names| (None, names));
        for (table, names) in own
            .chain(usual)
            .filter(|(_, names)| names.give_the_problem())
        {
            let starts = if names.is_from_the_root() {
                vec![top]
            } else {
                self.folders.clone()
            };
            for folder in starts {
                let mut found = by_setting::pair(folder, names, self.root);
                if let Some(id) = table {
                    found.retain_mut(|case| {
                        words::key(case.id.get_or_insert(id.clone())) == words::key(id)
                    });
                }
                self.add(found, &folder.path, Pairing::Setting);
            }
        }
    }

    fn add_cases_by_words(&mut self) {
        let mut taken = HashSet::new();
        for loose in &self.cases {
            if loose.case.is_complete() || loose.pairing == Pairing::Setting {
                taken.extend(loose.case.files().map(|file| file.as_os_str()));
            }
        }
        let all = self.folders.iter().flat_map(|folder| &folder.files);
        let free = all.filter(|file| !taken.contains(file.as_os_str()));
        for mut case in cases::by_words(free, self.root, self.root, self.settings) {
            let base = cases::name_base(case.folder(), self.root).to_owned();
            case.name_from(&base);
            let mut home = base;
            if home != self.root && cases::is_test_folder(&home) {
                home.pop();
            }
            self.cases.push(LooseCase {
                case,
                home,
                pairing: Pairing::Words,
            });
        }
    }

    fn add(&mut self, found: Vec<FoundCase>, home: &Path, pairing: Pairing) {
        for case in found {
            self.cases.push(LooseCase {
                case,
                home: home.to_owned(),
                pairing,
            });
        }
    }

    /// A file goes to the first case of this pairing that has it, and to no other case.
    fn give_way_to(&mut self, pairing: Pairing) {
        let mut taken = HashSet::new();
        self.cases.retain(|loose| {
            loose.pairing != pairing || loose.case.files().all(|file| taken.insert(file.clone()))
        });
        if !taken.is_empty() {
            self.cases
                .retain(|loose| loose.pairing == pairing || !loose.case.uses_any_of(&taken));
        }
    }
}
