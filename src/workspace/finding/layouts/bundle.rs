//! Loose sources and cases that belong together, and the draft that they make.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::support::files;
use crate::workspace::finding::cases::FoundCase;
use crate::workspace::finding::draft::Draft;
use crate::workspace::finding::formats::jutge;
use crate::workspace::finding::jutge_id::jutge_id;
use crate::workspace::finding::programs::{JutgeDownload, loose};
use crate::workspace::finding::tree::Folder;
use crate::workspace::settings::Settings;

/// With more sources than this beside some cases, those are scratch cases.
const MAX_UNTIED_SOURCES: usize = 10;

/// What ties sources and cases together.
#[derive(PartialEq, Eq, PartialOrd, Ord, Clone)]
pub enum Tie {
    JutgeId(String),
    Folder(PathBuf),
    /// The start of their names, in a folder that holds several problems.
    Stem(PathBuf, String),
}

pub struct Bundle<'a> {
    /// The first folder with cases, or else the first with sources.
    pub home: &'a Folder,
    pub cases: Vec<FoundCase>,
    pub sources: Vec<PathBuf>,
    /// The bundle is what is left of a folder that holds several problems.
    pub is_leftover: bool,
}

/// The Jutge id in a path. The root's own name counts, but not those of the folders above it.
pub fn id_within(root: &Path, path: &Path) -> Option<String> {
    jutge_id(files::relative(path, root.parent().unwrap_or(root)))
}

impl<'a> Bundle<'a> {
    pub fn new(home: &'a Folder) -> Self {
        Self {
            home,
            cases: Vec::new(),
            sources: Vec::new(),
            is_leftover: false,
        }
    }

    pub fn has_a_complete_case(&self) -> bool {
        self.cases.iter().any(FoundCase::is_complete)
    }

    pub fn into_draft(
        mut self,
        tie: &Tie,
        root: &Path,
        settings: &Settings,
        warnings: &mut Vec<String>,
    ) -> Draft<'a> {
        let id = match tie {
            Tie::JutgeId(id) | Tie::Stem(_, id) => id.clone(),
            Tie::Folder(_) => self.home.name(),
        };
        let mut draft = Draft::in_folder(id, self.home);
        draft.cases = std::mem::take(&mut self.cases);
        draft.follow_its_cases(settings.case_names([draft.id.as_str()]));
        draft.case_prefix = case_prefix(&draft, tie, root);
        if matches!(tie, Tie::JutgeId(_)) || self.home.file("handler.yml").is_some() {
            draft.policy.inputs_may_be_calls = true;
            draft.configure(jutge::options(
                self.home,
                &draft.cases,
                root,
                settings,
                warnings,
            ));
        }

        let own = settings.problems.get(draft.id.as_str());
        let append_main = own.and_then(|own| own.append_main);
        if append_main.or(draft.options.append_main) == Some(true) {
            draft.sources = self.sources;
            return draft;
        }
        let download = match tie {
            Tie::JutgeId(_) => download_of(&draft),
            Tie::Folder(_) | Tie::Stem(..) => JutgeDownload::default(),
        };
        let entry = settings.entry(&draft.id);
        draft.solutions = loose::solutions(&self.sources, &download, entry, settings);

        let lists_its_solutions = own.is_some_and(|own| own.solutions.is_some());
        if matches!(tie, Tie::Folder(_))
            && !lists_its_solutions
            && self.holds_other_problems(draft.solutions.len(), root, settings)
        {
            for solution in &mut draft.solutions {
                solution.on_request = true;
            }
        }
        draft
    }

    /// Whether the folder's sources are unlikely to be all for its cases.
    fn holds_other_problems(&self, solutions: usize, root: &Path, settings: &Settings) -> bool {
        let tied_elsewhere = self.home.files.iter().filter(|file| {
            id_within(root, file).is_some()
                && settings.languages.of(file).is_some()
                && !self.sources.contains(file)
        });
        let is_crowded = solutions + tied_elsewhere.count() > MAX_UNTIED_SOURCES;
        let ids = self.sources.iter().filter_map(|file| id_within(root, file));
        is_crowded || BTreeSet::from_iter(ids).len() > 1 || self.is_leftover
    }
}

/// A new case needs a prefix if only its name can tie it to the problem.
fn case_prefix(draft: &Draft<'_>, tie: &Tie, root: &Path) -> Option<String> {
    let is_tied_by_folder = match tie {
        Tie::JutgeId(id) => id_within(root, &draft.case_folder).as_ref() == Some(id),
        Tie::Folder(_) => true,
        Tie::Stem(..) => false,
    };
    let names = draft.case_names.as_ref();
    if is_tied_by_folder || names.is_some_and(|names| names.input.starts_with(&draft.id)) {
        return None;
    }
    Some(format!("{}_", draft.id))
}

fn download_of<'a>(draft: &'a Draft<'_>) -> JutgeDownload<'a> {
    let case_folders = draft.cases.iter().map(FoundCase::folder);
    JutgeDownload {
        folders: case_folders.chain([&*draft.folder]).collect(),
        sample_input: draft.cases.iter().find_map(|case| case.input.as_deref()),
    }
}
