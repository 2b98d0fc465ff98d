//! Any other root: a download, an `oj` folder, or a whole repository of them.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::collection::{self, Member, Owners};
use super::jutge_id::{is_jutge_id, jutge_id};
use super::stems::Stems;
use super::templates::Downloads;
use super::{Draft, Layout, Loaded, jutge, kattis, student};
use crate::model::DATA_FOLDER;
use crate::support::{files, words};
use crate::workspace::answers::{self, AnswerList};
use crate::workspace::cases::{self, FoundCase};
use crate::workspace::numbers::Numbering;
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
    /// Cases under other names, each with whether a setting gave those.
    named_otherwise: Vec<(&'a Folder, FoundCase, bool)>,
}

pub fn load<'a>(
    top: &'a Folder,
    settings: &Settings,
    warnings: &mut Vec<String>,
) -> Result<Loaded<'a>> {
    let (packages, bundles, sources, named_otherwise) = Default::default();
    let mut search = Search {
        root: &top.path,
        settings,
        warnings,
        packages,
        bundles,
        sources,
        named_otherwise,
    };
    search.visit(top);
    search.add_cases_named_otherwise();
    let Loaded {
        mut drafts,
        layout,
        list,
    } = search.take_collection(top)?;
    search.place_sources();
    search.split_by_stems();
    if layout == Layout::Collection {
        // The other sources are the collection's helpers.
        search.bundles.retain(|_, bundle| !bundle.cases.is_empty());
    }
    drafts.append(&mut search.packages);
    for (tie, bundle) in std::mem::take(&mut search.bundles) {
        drafts.extend(search.draft(tie, bundle));
    }
    // Folders of one name are told apart by their paths.
    let repeated = words::repeated(
        drafts
            .iter()
            .map(|draft| &draft.id)
            .filter(|id| !is_jutge_id(id.as_bytes())),
    );
    for draft in drafts.iter_mut().filter(|draft| {
        repeated.contains(&draft.id) && draft.folder != top.path && draft.number.is_none()
    }) {
        let path = if draft.case_prefix.is_some() {
            &draft.folder.join(&draft.id)
        } else {
            &draft.folder
        };
        draft.id = files::shown(path, &top.path);
    }
    Ok(Loaded {
        drafts,
        layout,
        list,
    })
}

impl<'a> Search<'a, '_> {
    /// The root's own name counts, but not those of the folders above it.
    fn id_of(&self, path: &Path) -> Option<String> {
        jutge_id(files::relative(
            path,
            self.root.parent().unwrap_or(self.root),
        ))
    }

    fn visit(&mut self, folder: &'a Folder) {
        if kattis::is_package(folder) {
            return self.packages.push(kattis::load(
                folder,
                self.root,
                self.settings,
                self.warnings,
            ));
        }
        if jutge::is_setters_folder(folder) {
            return self.packages.push(jutge::load(
                folder,
                self.root,
                self.settings,
                self.warnings,
            ));
        }
        if folder.path != self.root && folder.file(settings::FILE_NAME).is_some() {
            let name = files::shown(&folder.path, self.root);
            let why = "has its own judge.toml, and is not judged from here";
            return self
                .warnings
                .push(format!("{name} {why}; use `judge -C {name}`"));
        }
        let found = cases::beside(folder, self.root);
        let ids = [
            self.id_of(&folder.path),
            Some(folder.name()),
            Some(files::shown(&folder.path, self.root)),
        ];
        let setting = self
            .settings
            .case_names(ids.iter().flatten().map(String::as_str));
        if setting.is_some() || !found.iter().any(FoundCase::is_complete) {
            let others = cases::otherwise_beside(folder, setting, self.root);
            self.named_otherwise.extend(
                others
                    .into_iter()
                    .map(|case| (folder, case, setting.is_some())),
            );
        }
        found
            .into_iter()
            .for_each(|case| self.add_case(folder, case));
        let faults = folder
            .faults
            .iter()
            .filter(|fault| !cases::is_case_file(&fault.path));
        self.warnings
            .extend(faults.map(|fault| fault.message(self.root)));
        let sources_before = self.sources.len();
        self.take_sources(folder, |_| true);
        let has_sources = self.sources.len() > sources_before;
        for child in &folder.folders {
            if cases::is_test_folder(child) {
                for below in child.walk() {
                    self.take_sources(below, |file| {
                        jutge_id(files::relative(file, &child.path)).is_some()
                    });
                }
            } else if !(has_sources && child.path.ends_with(DATA_FOLDER)) {
                self.visit(child);
            }
        }
    }

    fn tie_of(&self, folder: &Folder, case: &FoundCase) -> Tie {
        self.id_of(&case.stem)
            .map_or_else(|| Tie::Folder(folder.path.clone()), Tie::JutgeId)
    }

    fn add_case(&mut self, folder: &'a Folder, mut case: FoundCase) {
        let tie = self.tie_of(folder, &case);
        if matches!(tie, Tie::JutgeId(_))
            && case.stem.parent().and_then(|it| self.id_of(it)) != self.id_of(&folder.path)
        {
            case.name = files::name_of(&case.stem);
        }
        let bundle = self.bundles.entry(tie).or_default();
        bundle.home.get_or_insert(folder);
        bundle.cases.push(case);
    }

    /// The usual names count only for a problem that has no other case. A file goes to the first pair that has it.
    fn add_cases_named_otherwise(&mut self) {
        let complete = self
            .bundles
            .iter()
            .filter(|(_, bundle)| bundle.cases.iter().any(FoundCase::is_complete));
        let complete: BTreeSet<_> = complete.map(|(tie, _)| tie).collect();
        let (mut found, mut taken) = (std::mem::take(&mut self.named_otherwise), HashSet::new());
        found.retain(|(folder, case, is_set)| {
            (*is_set || !complete.contains(&self.tie_of(folder, case)))
                && case.files().all(|file| taken.insert(file.clone()))
        });
        self.bundles.retain(|_, bundle| {
            bundle
                .cases
                .retain(|case| case.files().all(|file| !taken.contains(file)));
            !bundle.cases.is_empty()
        });
        found
            .into_iter()
            .for_each(|(folder, case, _)| self.add_case(folder, case));
    }

    /// If the root is a collection, takes its numbered sources and their cases out of the search.
    fn take_collection(&mut self, top: &'a Folder) -> Result<Loaded<'a>> {
        let Settings {
            numbered, answers, ..
        } = self.settings;
        let is_list = |name: &str| {
            top.files
                .iter()
                .find(|file| files::name_of(file).eq_ignore_ascii_case(name))
        };
        let found_list = answers::FILE_NAMES.into_iter().find_map(is_list);
        let is_asked = numbered.is_some() || answers.is_some();
        let has_cases = !self.packages.is_empty()
            || self
                .bundles
                .values()
                .flat_map(|it| &it.cases)
                .any(FoundCase::is_complete);
        let searched = |layout| {
            Ok(Loaded {
                drafts: Vec::new(),
                layout,
                list: None,
            })
        };
        if matches!(numbered, Some(Numbering::Off))
            || (has_cases && !is_asked && found_list.is_none())
        {
            return searched(Layout::Searched);
        }
        let members: Vec<_> = self
            .sources
            .iter()
            .filter_map(|&(folder, file)| Member::of(folder, file, self.root, self.settings))
            .collect();
        let names = || members.iter().map(|member| member.file.clone()).collect();
        match found_list {
            _ if is_asked => {}
            _ if members.is_empty() => return searched(Layout::Searched),
            Some(list) if has_cases => return searched(Layout::UnusedList(list.clone())),
            None => return searched(Layout::Unanswered(names())),
            Some(_) => {}
        }

        let path = answers
            .as_ref()
            .or(found_list)
            .cloned()
            .unwrap_or_else(|| self.root.join(answers::FILE_NAMES[0]));
        let list = AnswerList::read(path, self.root)?;
        let mut drafts =
            collection::drafts(&members, list.answers.keys().copied(), top, self.settings);
        let owners = Owners::new(&members);
        for (tie, bundle) in &mut self.bundles {
            let Tie::Folder(folder) = tie else { continue };
            for case in std::mem::take(&mut bundle.cases) {
                let owner = owners
                    .of(&case, folder)
                    .and_then(|number| drafts.get_mut(&number));
                owner
                    .map_or(&mut bundle.cases, |draft| &mut draft.cases)
                    .push(case);
            }
        }
        drafts.values_mut().for_each(Draft::follow_its_cases);
        let taken: HashSet<_> = members.iter().map(|member| member.file).collect();
        self.sources.retain(|(_, file)| !taken.contains(file));
        Ok(Loaded {
            drafts: drafts.into_values().collect(),
            layout: Layout::Collection,
            list: Some(list),
        })
    }

    fn take_sources(&mut self, folder: &'a Folder, is_wanted: impl Fn(&Path) -> bool) {
        let sources = folder
            .files
            .iter()
            .filter(|file| self.settings.is_solution_source(file) && is_wanted(file));
        self.sources.extend(sources.map(|file| (folder, file)));
    }

    /// A source goes with the cases of its id; failing those, with any that lie beside it.
    fn place_sources(&mut self) {
        let with_cases: BTreeSet<_> = self.bundles.keys().cloned().collect();
        for (folder, file) in std::mem::take(&mut self.sources) {
            let by_folder = Tie::Folder(folder.path.clone());
            let by_id = self.id_of(file).map(Tie::JutgeId);
            let by_id =
                by_id.filter(|id| with_cases.contains(id) || !with_cases.contains(&by_folder));
            let bundle = self.bundles.entry(by_id.unwrap_or(by_folder)).or_default();
            bundle.home.get_or_insert(folder);
            bundle.sources.push(file.clone());
        }
    }

    /// A folder that has settings of its own is one problem, whatever its files are called.
    fn split_by_stems(&mut self) {
        let mut split = BTreeMap::<_, Bundle<'a>>::new();
        for (tie, bundle) in &mut self.bundles {
            let (Tie::Folder(path), Some(home)) = (tie, bundle.home) else {
                continue;
            };
            let has_settings = [home.name(), files::shown(path, self.root)]
                .iter()
                .any(|id| self.settings.problems.contains_key(id.as_str()));
            let Some(stems) = Stems::of(&bundle.sources, &bundle.cases).filter(|_| !has_settings)
            else {
                continue;
            };
            let tie_of = |name: &str| Some(Tie::Stem(path.clone(), stems.owner(name)?.to_owned()));
            let new = || Bundle {
                home: Some(home),
                ..Bundle::default()
            };
            for case in std::mem::take(&mut bundle.cases) {
                tie_of(&case.label())
                    .map_or(&mut *bundle, |tie| split.entry(tie).or_insert_with(new))
                    .cases
                    .push(case);
            }
            for file in std::mem::take(&mut bundle.sources) {
                tie_of(&files::stem_of(&file))
                    .map_or(&mut *bundle, |tie| split.entry(tie).or_insert_with(new))
                    .sources
                    .push(file);
            }
            bundle.is_rest = true;
        }
        self.bundles
            .retain(|_, bundle| !bundle.cases.is_empty() || !bundle.sources.is_empty());
        self.bundles.extend(split);
    }

    fn draft(&mut self, tie: Tie, bundle: Bundle<'a>) -> Option<Draft<'a>> {
        let home = bundle.home?;
        let id = if let Tie::JutgeId(id) | Tie::Stem(_, id) = &tie {
            id.clone()
        } else {
            home.name()
        };
        let mut draft = Draft::new(id, home.path.clone(), Some(home));
        draft.cases = bundle.cases;
        draft.follow_case_names(self.settings.case_names([draft.id.as_str()]));
        draft.follow_its_cases();
        let is_tied_by_name = match &tie {
            Tie::JutgeId(id) => self.id_of(&draft.case_folder).as_ref() != Some(id),
            Tie::Stem(..) => true,
            Tie::Folder(_) => false,
        };
        let is_in_its_names = draft
            .case_names
            .as_ref()
            .is_some_and(|names| names.input.starts_with(&draft.id));
        draft.case_prefix = (is_tied_by_name && !is_in_its_names).then(|| format!("{}_", draft.id));
        if matches!(tie, Tie::JutgeId(_)) || home.file("handler.yml").is_some() {
            draft.is_from_jutge = true;
            draft.configure(jutge::options(
                home,
                &draft.cases,
                self.root,
                self.settings,
                self.warnings,
            ));
        }
        let own = self.settings.problems.get(draft.id.as_str());
        if own
            .and_then(|options| options.append_main)
            .or(draft.options.append_main)
            == Some(true)
        {
            draft.sources = bundle.sources;
            return Some(draft);
        }
        let folders = draft
            .cases
            .iter()
            .filter_map(|case| case.stem.parent())
            .chain([home.path.as_path()])
            .collect();
        let sample_input = draft.cases.iter().find_map(|case| case.input.as_deref());
        let downloads = match tie {
            Tie::JutgeId(_) => Downloads {
                folders,
                sample_input,
            },
            Tie::Folder(_) | Tie::Stem(..) => Downloads::default(),
        };
        draft.entries = student::entries(
            &bundle.sources,
            &downloads,
            &self.settings.languages,
            self.settings.entry(&draft.id),
        );
        if let Tie::Folder(_) = tie {
            let ids: BTreeSet<_> = bundle
                .sources
                .iter()
                .filter_map(|file| self.id_of(file))
                .collect();
            let is_tied = |file: &&PathBuf| {
                self.id_of(file).is_some() && self.settings.languages.of(file).is_some()
            };
            let tied_elsewhere = home
                .files
                .iter()
                .filter(is_tied)
                .filter(|file| !bundle.sources.contains(file));
            let is_narrowed = own.is_some_and(|options| options.solutions.is_some());
            let is_crowded = draft.entries.len() + tied_elsewhere.count() > MAX_UNTIED_SOURCES;
            if !is_narrowed && (is_crowded || ids.len() > 1 || bundle.is_rest) {
                draft
                    .entries
                    .iter_mut()
                    .for_each(|entry| entry.on_request = true);
            }
        }
        Some(draft)
    }
}
