//! Any other root: a download, an `oj` folder, or a whole repository of them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::jutge_id::{is_jutge_id, jutge_id};
use super::stems::Stems;
use super::templates::Downloads;
use super::{Draft, jutge, kattis, student};
use crate::model::DATA_FOLDER;
use crate::support::{files, words};
use crate::workspace::cases::{self, FoundCase};
use crate::workspace::settings::{self, Settings};
use crate::workspace::tree::Folder;

/// With more sources than this beside some cases, those are scratch cases.
const MAX_UNTIED_SOURCES: usize = 10;

/// What ties sources and cases together.
#[derive(PartialEq, Eq, PartialOrd, Ord, Clone)]
enum Tie {
    JutgeId(String),
    Folder(PathBuf),
    /// The start of their names, in a folder that holds several problems.
    Stem(PathBuf, String),
}

#[derive(Default)]
struct Bundle<'a> {
    /// The first folder with cases, else the first with sources.
    home: Option<&'a Folder>,
    cases: Vec<FoundCase>,
    sources: Vec<PathBuf>,
    /// It is what is left of a folder that holds several problems.
    is_rest: bool,
}

struct Search<'a, 's> {
    root: &'a Path,
    settings: &'s Settings,
    warnings: &'s mut Vec<String>,
    packages: Vec<Draft<'a>>,
    bundles: BTreeMap<Tie, Bundle<'a>>,
    sources: Vec<(&'a Folder, &'a PathBuf)>,
}

pub fn load<'a>(top: &'a Folder, settings: &Settings, warnings: &mut Vec<String>) -> Vec<Draft<'a>> {
    let (packages, bundles, sources) = Default::default();
    let mut search = Search { root: &top.path, settings, warnings, packages, bundles, sources };
    search.visit(top);
    search.place_sources();
    search.split_by_stems();
    let mut drafts = std::mem::take(&mut search.packages);
    for (tie, bundle) in std::mem::take(&mut search.bundles) {
        drafts.extend(search.draft(tie, bundle));
    }
    // Folders of one name are told apart by their paths.
    let repeated = words::repeated(drafts.iter().map(|draft| &draft.id).filter(|id| !is_jutge_id(id.as_bytes())));
    for draft in drafts.iter_mut().filter(|draft| repeated.contains(&draft.id) && draft.folder != top.path) {
        let path = if draft.case_prefix.is_some() { &draft.folder.join(&draft.id) } else { &draft.folder };
        draft.id = files::shown(path, &top.path);
    }
    drafts
}

impl<'a> Search<'a, '_> {
    /// The root's own name counts, but not those of the folders above it.
    fn id_of(&self, path: &Path) -> Option<String> {
        jutge_id(files::relative(path, self.root.parent().unwrap_or(self.root)))
    }

    fn visit(&mut self, folder: &'a Folder) {
        if kattis::is_package(folder) {
            return self.packages.push(kattis::load(folder, self.root, self.settings, self.warnings));
        }
        if jutge::is_setters_folder(folder) {
            return self.packages.push(jutge::load(folder, self.root, self.settings, self.warnings));
        }
        if folder.path != self.root && folder.file(settings::FILE_NAME).is_some() {
            let name = files::shown(&folder.path, self.root);
            let why = "has its own judge.toml, and is not judged from here";
            return self.warnings.push(format!("{name} {why}; use `judge -C {name}`"));
        }
        for mut case in cases::beside(folder, self.root) {
            let id = self.id_of(&case.stem);
            if id.is_some() && case.stem.parent().and_then(|parent| self.id_of(parent)) != self.id_of(&folder.path) {
                case.name = files::name_of(&case.stem);
            }
            let tie = id.map_or_else(|| Tie::Folder(folder.path.clone()), Tie::JutgeId);
            let bundle = self.bundles.entry(tie).or_default();
            bundle.home.get_or_insert(folder);
            bundle.cases.push(case);
        }
        let faults = folder.faults.iter().filter(|fault| !cases::is_case_file(&fault.path));
        self.warnings.extend(faults.map(|fault| fault.message(self.root)));
        let sources_before = self.sources.len();
        self.take_sources(folder, |_| true);
        let has_sources = self.sources.len() > sources_before;
        for child in &folder.folders {
            if cases::is_test_folder(child) {
                for below in child.walk() {
                    self.take_sources(below, |file| jutge_id(files::relative(file, &child.path)).is_some());
                }
            } else if !(has_sources && child.path.ends_with(DATA_FOLDER)) {
                self.visit(child);
            }
        }
    }

    fn take_sources(&mut self, folder: &'a Folder, is_wanted: impl Fn(&Path) -> bool) {
        let sources = folder.files.iter().filter(|file| self.settings.is_solution_source(file) && is_wanted(file));
        self.sources.extend(sources.map(|file| (folder, file)));
    }

    /// A source goes with the cases of its id; failing those, with any that lie beside it.
    fn place_sources(&mut self) {
        let with_cases: BTreeSet<_> = self.bundles.keys().cloned().collect();
        for (folder, file) in std::mem::take(&mut self.sources) {
            let by_folder = Tie::Folder(folder.path.clone());
            let by_id = self.id_of(file).map(Tie::JutgeId);
            let by_id = by_id.filter(|id| with_cases.contains(id) || !with_cases.contains(&by_folder));
            let bundle = self.bundles.entry(by_id.unwrap_or(by_folder)).or_default();
            bundle.home.get_or_insert(folder);
            bundle.sources.push(file.clone());
        }
    }

    /// A folder that has settings of its own is one problem, whatever its files are called.
    fn split_by_stems(&mut self) {
        let mut split = BTreeMap::<_, Bundle<'a>>::new();
        for (tie, bundle) in &mut self.bundles {
            let (Tie::Folder(path), Some(home)) = (tie, bundle.home) else { continue };
            let has_settings = [home.name(), files::shown(path, self.root)]
                .iter()
                .any(|id| self.settings.problems.contains_key(id.as_str()));
            let Some(stems) = Stems::of(&bundle.sources, &bundle.cases).filter(|_| !has_settings) else { continue };
            let tie_of = |name: &str| Some(Tie::Stem(path.clone(), stems.owner(name)?.to_owned()));
            let new = || Bundle { home: Some(home), ..Bundle::default() };
            for case in std::mem::take(&mut bundle.cases) {
                tie_of(&case.name).map_or(&mut *bundle, |tie| split.entry(tie).or_insert_with(new)).cases.push(case);
            }
            for file in std::mem::take(&mut bundle.sources) {
                tie_of(&files::stem_of(&file))
                    .map_or(&mut *bundle, |tie| split.entry(tie).or_insert_with(new))
                    .sources
                    .push(file);
            }
            bundle.is_rest = true;
        }
        self.bundles.retain(|_, bundle| !bundle.cases.is_empty() || !bundle.sources.is_empty());
        self.bundles.extend(split);
    }

    fn draft(&mut self, tie: Tie, bundle: Bundle<'a>) -> Option<Draft<'a>> {
        let home = bundle.home?;
        let id = if let Tie::JutgeId(id) | Tie::Stem(_, id) = &tie { id.clone() } else { home.name() };
        let mut draft = Draft::new(id, home.path.clone(), Some(home));
        draft.cases = bundle.cases;
        draft.follow_its_cases();
        let is_tied_by_name = match &tie {
            Tie::JutgeId(id) => self.id_of(&draft.case_folder).as_ref() != Some(id),
            Tie::Stem(..) => true,
            Tie::Folder(_) => false,
        };
        draft.case_prefix = is_tied_by_name.then(|| format!("{}_", draft.id));
        if matches!(tie, Tie::JutgeId(_)) || home.file("handler.yml").is_some() {
            draft.configure(jutge::options(home, &draft.cases, self.root, self.warnings));
        }
        let own = self.settings.problems.get(draft.id.as_str());
        if own.and_then(|options| options.append_main).or(draft.options.append_main) == Some(true) {
            draft.sources = bundle.sources;
            return Some(draft);
        }
        let folders = draft.cases.iter().filter_map(|case| case.stem.parent()).chain([home.path.as_path()]).collect();
        let sample_input = draft.cases.iter().find_map(|case| case.input.as_deref());
        let downloads = match tie {
            Tie::JutgeId(_) => Downloads { folders, sample_input },
            Tie::Folder(_) | Tie::Stem(..) => Downloads::default(),
        };
        draft.entries = student::entries(&bundle.sources, &downloads, &self.settings.languages);
        if let Tie::Folder(_) = tie {
            let ids: BTreeSet<_> = bundle.sources.iter().filter_map(|file| self.id_of(file)).collect();
            let is_tied = |file: &&PathBuf| self.id_of(file).is_some() && self.settings.languages.of(file).is_some();
            let tied_elsewhere = home.files.iter().filter(is_tied).filter(|file| !bundle.sources.contains(file));
            let is_narrowed = own.is_some_and(|options| options.solutions.is_some());
            let is_crowded = draft.entries.len() + tied_elsewhere.count() > MAX_UNTIED_SOURCES;
            if !is_narrowed && (is_crowded || ids.len() > 1 || bundle.is_rest) {
                draft.entries.iter_mut().for_each(|entry| entry.on_request = true);
            }
        }
        Some(draft)
    }
}
