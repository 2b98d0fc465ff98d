//! Walks a root that is no workspace, and notes its packages, its cases and its sources.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::model::{CaseNames, DATA_FOLDER};
use crate::support::files;
use crate::workspace::finding::cases::{self, CaseSite, FoundCase, Pairing, by_setting};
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
    /// The files that are neither.
    pub strays: Vec<PathBuf>,
    pub warnings: Vec<String>,
    /// The folders that are in no package.
    folders: Vec<&'a Folder>,
}

pub struct LooseCase {
    pub case: FoundCase,
    /// Its folder, or the one above its test folder.
    pub home: PathBuf,
}

impl<'a, 's> RootSearch<'a, 's> {
    pub fn of(top: &'a Folder, settings: &'s Settings) -> Self {
        let mut search = Self {
            root: &top.path,
            settings,
            packages: Vec::new(),
            cases: Vec::new(),
            sources: Vec::new(),
            strays: Vec::new(),
            warnings: Vec::new(),
            folders: Vec::new(),
        };
        search.visit(top);
        let set = search.cases_as_set(top);
        let others = search.other_cases(&cases::files_of(&set));
        let all = set.into_iter().chain(others);
        search.cases = all.map(|case| LooseCase::new(case, &top.path)).collect();
        search
    }

    /// Whether there are cases that a collection would have no use for. A pair that only words make
    /// is as likely a solution's data, if it is far from any source or has the list as its answer.
    pub fn has_cases(&self, list: Option<&PathBuf>) -> bool {
        let folders = self.sources.iter().map(|(folder, _)| &folder.path);
        let with_sources: HashSet<_> = folders.collect();
        let mut whole = self.cases.iter().filter(|loose| loose.case.is_complete());
        !self.packages.is_empty()
            || whole.any(|LooseCase { case, home }| {
                case.pairing != Pairing::Words
                    || (with_sources.contains(home) && case.expected.as_ref() != list)
            })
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
        // Most files are cases, and that is the quicker thing to tell.
        let others = folder
            .files
            .iter()
            .filter(|file| !cases::is_case_file(file));
        for file in others.filter(|file| self.settings.is_solution_source(file)) {
            let pattern = self.settings.sources.as_ref();
            if pattern.is_none_or(|pattern| pattern.id_of(&files::shown(file, self.root)).is_some())
            {
                sources.push((folder, file));
            }
        }
        sources
    }

    /// The cases that `case-names` gives. A problem's own comes before that of `[defaults]`.
    fn cases_as_set(&self, top: &Folder) -> Vec<FoundCase> {
        let mut settings = Vec::new();
        for (id, options) in &self.settings.problems {
            match &options.case_names {
                Some(names) if names.give_the_problem() => {
                    settings.push((Some(id.get_ref()), names))
                }
                Some(names) if !settings.contains(&(None, names)) => settings.push((None, names)),
                _ => {}
            }
        }
        settings.extend(
            self.settings
                .defaults
                .case_names
                .iter()
                .map(|names| (None, names)),
        );

        let mut all = Vec::new();
        let mut taken = HashSet::new();
        for (table, names) in settings {
            let searched: HashSet<_> = self.folders.iter().map(|folder| &*folder.path).collect();
            for mut case in by_setting::pair(top.all_files(), names, self.root) {
                let is_meant = match table {
                    Some(id) => words::key(case.id.get_or_insert(id.clone())) == words::key(id),
                    None => names.give_the_problem() || self.setting_of(&case) == Some(names),
                };
                if is_meant && searched.contains(case.folder()) && !case.uses_any_of(&taken) {
                    taken.extend(case.files().cloned());
                    all.push(case);
                }
            }
        }
        all
    }

    /// The `case-names` of the problem that the case's home would be.
    fn setting_of(&self, case: &FoundCase) -> Option<&'s CaseNames> {
        let tests = cases::test_folder_of(case.folder(), self.root);
        let home = tests.and_then(Path::parent).unwrap_or(case.folder());
        let mut ids = Vec::from_iter(id_within(self.root, home));
        ids.push(files::name_of(home));
        ids.push(files::shown(home, self.root));
        self.settings.case_names(ids.iter().map(String::as_str))
    }

    fn other_cases(&mut self, taken: &HashSet<PathBuf>) -> Vec<FoundCase> {
        let all = self.folders.iter().flat_map(|folder| &folder.files);
        let free = Vec::from_iter(all.filter(|file| !taken.contains(*file)));
        let site = CaseSite::AmongOtherFiles;
        let mut paired = cases::pairs(&free, self.root, site, self.root, |file| {
            self.settings.is_source(file)
        });
        for folder in self.folders.iter().filter(|own| !own.unreadable.is_empty()) {
            let counts = match cases::test_folder_of(&folder.path, self.root) {
                Some(_) => |_: &Path| true,
                None => cases::is_case_file,
            };
            cases::add_unreadable(&mut paired.cases, folder, counts, self.root);
        }
        self.strays = paired.strays.into_iter().cloned().collect();
        paired.cases
    }
}

impl LooseCase {
    /// A case in a test folder is named from there.
    fn new(mut case: FoundCase, root: &Path) -> Self {
        let tests = cases::test_folder_of(case.folder(), root).map(Path::to_owned);
        let home = tests
            .as_deref()
            .and_then(Path::parent)
            .unwrap_or(case.folder())
            .to_owned();
        let jutge_id = id_within(root, case.id.as_ref().map_or(&*case.stem, Path::new));
        // A subfolder that is named after the problem is no part of the case's name.
        let is_named_by_a_subfolder =
            jutge_id.is_some() && id_within(root, case.folder()) != id_within(root, &home);
        if let Some(tests) = tests
            && !is_named_by_a_subfolder
        {
            case.name_from(&tests);
        }
        case.id = jutge_id.or(case.id);
        Self { case, home }
    }
}
