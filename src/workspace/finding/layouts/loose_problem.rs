//! Loose sources and cases that belong together, and the draft that they make.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::search::LooseCase;
use crate::model::Policy;
use crate::support::files;
use crate::workspace::finding::cases::{FoundCase, Pairing, role_in};
use crate::workspace::finding::draft::Draft;
use crate::workspace::finding::formats::{cph, jutge};
use crate::workspace::finding::jutge_id::id_within;
use crate::workspace::finding::owners::{Evidence, MAX_SOURCES_OF_A_PROBLEM, Tie, is_a_day};
use crate::workspace::finding::programs::{JutgeDownload, loose};
use crate::workspace::finding::tree::Folder;
use crate::workspace::finding::words;
use crate::workspace::settings::Settings;

pub struct LooseProblem<'a> {
    /// The problem's folder.
    pub home: &'a Folder,
    pub cases: Vec<(LooseCase, Evidence)>,
    /// The cases that an editor has saved for its sources.
    pub saved_cases: Vec<FoundCase>,
    pub sources: Vec<PathBuf>,
    /// The problem is what is left of a folder that holds several problems.
    pub is_leftover: bool,
    /// The source that its cases are named for.
    pub namesake: Option<PathBuf>,
}

impl<'a> LooseProblem<'a> {
    pub fn empty(home: &'a Folder) -> Self {
        Self {
            home,
            cases: Vec::new(),
            saved_cases: Vec::new(),
            sources: Vec::new(),
            is_leftover: false,
            namesake: None,
        }
    }

    /// Whether more than a shared folder says that the source is one of this problem's.
    pub fn surely_has(&self, source: &Path) -> bool {
        if self.is_leftover || self.sources.len() > MAX_SOURCES_OF_A_PROBLEM {
            return false;
        }
        if let Some(namesake) = &self.namesake {
            return namesake.file_stem() == source.file_stem();
        }
        let mut cases = self.cases.iter().map(|(loose, _)| &loose.case);
        // All the sources in a folder take turns at its `input.txt`.
        let is_bare =
            |case: &FoundCase| case.pairing == Pairing::Words && role_in(&case.name).is_some();
        self.sources.len() == 1 || cases.any(|case| case.is_complete() && !is_bare(case))
    }

    /// Whether it has cases that are sure to be no program's data.
    pub fn has_cases_of_its_own(&self) -> bool {
        self.cases
            .iter()
            .any(|(loose, _)| loose.case.pairing != Pairing::Words)
    }

    /// Whether it has a whole case that names its sources.
    pub fn has_named_cases(&self) -> bool {
        !self.saved_cases.is_empty()
            || self.cases.iter().any(|(loose, evidence)| {
                let is_named = matches!(evidence, Evidence::FileName | Evidence::FolderName);
                is_named && loose.case.is_complete()
            })
    }

    pub fn into_draft(
        mut self,
        tie: &Tie,
        root: &Path,
        settings: &Settings,
        warnings: &mut Vec<String>,
    ) -> Draft<'a> {
        let id = match tie {
            Tie::JutgeId(id) | Tie::Name(_, id) => id.clone(),
            Tie::Folder(path) if path.file_name().is_some() => files::name_of(path),
            Tie::Folder(_) => self.home.name(),
        };
        let mut draft = Draft::in_folder(id, self.home);
        let evidence = self
            .cases
            .first()
            .map_or(Evidence::Place, |(_, evidence)| *evidence);
        let guess = self.guess_at_far_cases(root);
        if self.is_a_day_of_advent() {
            draft.policy = Policy::ADVENT_OF_CODE;
        }
        draft.cases = self.take_cases();
        draft.follow_its_cases(settings.case_names([draft.id.as_str()]), root);
        draft.case_prefix = case_prefix(&draft, tie, evidence, root);
        if !self.saved_cases.is_empty() && settings.defaults.checker.is_none() {
            draft.options.checker = Some(cph::CHECKER);
        }
        draft.cases.append(&mut self.saved_cases);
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
            Tie::Folder(_) | Tie::Name(..) => JutgeDownload::default(),
        };
        let profile = draft.policy.profile;
        draft.solutions = loose::solutions(&self.sources, &download, &draft.id, profile, settings);

        for solution in &mut draft.solutions {
            solution.guess = self.guess_at_an_attempt(&solution.path).or(guess.clone());
        }

        let lists_its_solutions = own.is_some_and(|own| own.solutions.is_some());
        if matches!(tie, Tie::Folder(_))
            && !lists_its_solutions
            && self.holds_other_problems(draft.solutions.len(), root, settings)
        {
            for solution in &mut draft.solutions {
                solution.hold_back();
            }
        }
        draft
    }

    /// Whether it is named `day1` or the like. Cases such as `1.in` are a course's or a contest's.
    fn is_a_day_of_advent(&self) -> bool {
        let mut pairings = self.cases.iter().map(|(loose, _)| loose.case.pairing);
        self.sources.iter().any(|source| is_a_day(source))
            && !self.cases.is_empty()
            && pairings.all(|pairing| pairing != Pairing::Extensions)
    }

    /// Cases that lie far from their sources are named from the folder that they share.
    fn take_cases(&mut self) -> Vec<FoundCase> {
        let mut near = Vec::new();
        let mut far = Vec::new();
        for (loose, evidence) in std::mem::take(&mut self.cases) {
            let is_near = loose.home == self.home.path && evidence != Evidence::FolderName;
            if is_near || matches!(evidence, Evidence::Place | Evidence::Id) {
                near.push(loose.case);
            } else {
                far.push(loose.case);
            }
        }
        let mut base = shared_folder(near.iter().chain(&far)).to_owned();
        if !near.is_empty() && base.starts_with(&self.home.path) {
            base.clone_from(&self.home.path);
        }
        for case in &mut far {
            case.name_from(&base);
        }
        near.extend(far);
        near
    }

    fn guess_at_an_attempt(&self, source: &Path) -> Option<String> {
        let namesake = self.namesake.as_ref()?;
        if namesake.file_stem() == source.file_stem() {
            return None;
        }
        let name = files::name_of(namesake);
        Some(format!(
            "the cases are named for {name}; if this file is for another problem, \
             give it cases that are named for it"
        ))
    }

    fn guess_at_far_cases(&self, root: &Path) -> Option<String> {
        self.cases.iter().find_map(|(loose, evidence)| {
            let why = match evidence {
                Evidence::Nearness => "name no source, so they were given to the nearest",
                Evidence::FileName | Evidence::FolderName if loose.home != self.home.path => {
                    "were given to this source only for its name"
                }
                _ => return None,
            };
            let file = loose.case.files().next()?;
            let folder = files::shown(file.parent()?, root);
            Some(format!(
                "the cases in {folder} {why}; \
                 the settings `sources` and `case-names` can say otherwise"
            ))
        })
    }

    /// Whether the folder's sources are unlikely to be all for its cases.
    fn holds_other_problems(&self, solutions: usize, root: &Path, settings: &Settings) -> bool {
        let tied_elsewhere = self.home.files.iter().filter(|file| {
            id_within(root, file).is_some()
                && settings.languages.of(file).is_some()
                && !self.sources.contains(file)
        });
        let is_crowded = solutions + tied_elsewhere.count() > MAX_SOURCES_OF_A_PROBLEM;
        let ids = self.sources.iter().filter_map(|file| id_within(root, file));
        is_crowded || BTreeSet::from_iter(ids).len() > 1 || self.is_leftover
    }
}

/// A new case needs a prefix if only its name can tie it to the problem.
fn case_prefix(draft: &Draft<'_>, tie: &Tie, evidence: Evidence, root: &Path) -> Option<String> {
    let is_tied_by_folder = match tie {
        Tie::JutgeId(id) => id_within(root, &draft.case_folder).as_ref() == Some(id),
        Tie::Name(..) if draft.cases.is_empty() => draft.case_names.is_some(),
        _ => evidence != Evidence::FileName,
    };
    let names = draft.case_names.as_ref();
    if is_tied_by_folder || names.is_some_and(|names| has_the_words(&names.input, &draft.id)) {
        return None;
    }
    Some(format!("{}_", draft.id))
}

fn has_the_words(text: &str, name: &str) -> bool {
    let name = words::split(name);
    words::split(text)
        .windows(name.len().max(1))
        .any(|run| run == name)
}

fn shared_folder<'c>(mut cases: impl Iterator<Item = &'c FoundCase>) -> &'c Path {
    let mut shared = cases.next().map_or(Path::new(""), FoundCase::folder);
    for case in cases {
        while !case.folder().starts_with(shared)
            && let Some(above) = shared.parent()
        {
            shared = above;
        }
    }
    shared
}

fn download_of<'a>(draft: &'a Draft<'_>) -> JutgeDownload<'a> {
    let case_folders = draft.cases.iter().map(FoundCase::folder);
    JutgeDownload {
        folders: case_folders.chain([&*draft.folder]).collect(),
        sample_input: draft.cases.iter().find_map(|case| case.input.as_deref()),
    }
}
