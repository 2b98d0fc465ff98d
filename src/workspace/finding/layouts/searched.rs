//! A root that is no workspace: a download, an `oj` folder, a collection, or a repository of them.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::collection;
use super::findings::{Findings, Layout};
use super::gathering;
use super::numbered_source::NumberedSource;
use super::search::{LooseCase, RootSearch};
use crate::support::{files, words};
use crate::workspace::finding::answers::{self, AnswerList};
use crate::workspace::finding::cases::Pairing;
use crate::workspace::finding::draft::Draft;
use crate::workspace::finding::jutge_id::is_jutge_id;
use crate::workspace::finding::owners::{Evidence, Tie};
use crate::workspace::finding::tree::Folder;
use crate::workspace::settings::Settings;
use crate::workspace::settings::numbers::{Numbered, Numbering};

pub fn load<'a>(top: &'a Folder, settings: &Settings) -> Result<Findings<'a>> {
    let root = &top.path;
    let mut search = RootSearch::of(top, settings);
    let list_path = list_path(&search, top, settings);
    let mut layout = layout_of(&search, list_path.as_ref(), settings);
    let mut drafts = Vec::new();
    let mut list = None;
    if layout == Layout::Collection {
        let path = list_path.unwrap_or_else(|| root.join(answers::FILE_NAMES[0]));
        let list = list.insert(AnswerList::read(path, root)?);
        drafts = take_collection(&mut search, list, top, settings);
    }
    drafts.extend(search.packages);

    let mut problems = gathering::gather(search.cases, &search.sources, top, settings);
    if layout == Layout::Collection {
        // The other sources are the collection's helpers.
        problems.retain(|(_, problem)| problem.has_cases_of_its_own());
    }
    // Its sources have cases after all, though those lie far from them.
    if let Layout::Unanswered(_) = layout
        && problems
            .iter()
            .any(|(_, problem)| problem.has_named_cases())
    {
        layout = Layout::Searched;
    }
    let mut warnings = search.warnings;
    for (tie, problem) in problems {
        drafts.push(problem.into_draft(&tie, root, settings, &mut warnings));
    }
    tell_namesakes_apart(&mut drafts, root);
    Ok(Findings {
        drafts,
        layout,
        list,
        strays: search.strays,
        warnings,
    })
}

fn numbered_sources<'a>(
    search: &RootSearch<'a, '_>,
    settings: &Settings,
) -> Vec<NumberedSource<'a>> {
    let mut numbered = Vec::new();
    for &(folder, file) in &search.sources {
        numbered.extend(NumberedSource::of(folder, file, search.root, settings));
    }
    numbered
}

fn list_path(search: &RootSearch<'_, '_>, top: &Folder, settings: &Settings) -> Option<PathBuf> {
    if let Some(path) = settings
        .answers
        .as_ref()
        .or(answers::list_among(&top.files))
    {
        return Some(path.clone());
    }
    let mut named = Vec::from_iter(&search.strays);
    named.retain(|file| answers::is_named_as_a_list(file));
    if named.is_empty() {
        return None;
    }
    let sources = numbered_sources(search, settings);
    let numbers = sources.iter().map(|source| source.number).collect();
    answers::best_list(named, &numbers, search.root).cloned()
}

fn layout_of(search: &RootSearch<'_, '_>, list: Option<&PathBuf>, settings: &Settings) -> Layout {
    if matches!(settings.numbered, Some(Numbering::Off)) {
        return Layout::Searched;
    }
    if settings.numbered.is_some() || settings.answers.is_some() {
        return Layout::Collection;
    }
    let has_cases = search.has_cases(list);
    if has_cases && list.is_none() {
        return Layout::Searched;
    }
    let numbered = numbered_sources(search, settings);
    match list {
        _ if numbered.is_empty() => Layout::Searched,
        Some(list) if has_cases => Layout::UnusedList(list.clone()),
        Some(_) => Layout::Collection,
        None => {
            let sources = numbered.iter().map(|own| (own.number, own.file.clone()));
            Layout::Unanswered(sources.collect())
        }
    }
}

/// Takes the numbered sources and their cases out of the search.
fn take_collection<'a>(
    search: &mut RootSearch<'a, '_>,
    list: &AnswerList,
    top: &'a Folder,
    settings: &Settings,
) -> Vec<Draft<'a>> {
    let numbered = numbered_sources(search, settings);
    let mut drafts = collection::drafts(&numbered, list, top, settings);
    let sources = numbered
        .iter()
        .map(|own| (own.file, Some(own.number.to_string())));
    let groups = gathering::groups(&search.cases, &Vec::from_iter(sources), &top.path, settings);
    let mut cases = Vec::from_iter(search.cases.drain(..).map(Some));
    for (tie, group) in groups {
        let Tie::Name(_, id) = tie else {
            continue;
        };
        let Some(draft) = Numbered::exactly(&id).and_then(|number| drafts.get_mut(&number)) else {
            continue;
        };
        for (index, evidence) in group.cases {
            let own = cases[index].take_if(|loose| is_surely_for(draft, loose, evidence));
            draft.cases.extend(own.map(|loose| loose.case));
        }
    }
    search.cases.extend(cases.into_iter().flatten());
    for draft in drafts.values_mut() {
        let setting = settings.case_names([draft.id.as_str()]);
        let setting = setting.filter(|names| names.give_the_problem());
        draft.follow_its_cases(setting, &top.path);
        if setting.is_some() {
            draft.case_prefix = None;
        }
    }
    let taken: HashSet<_> = numbered.iter().map(|source| source.file).collect();
    search.sources.retain(|(_, file)| !taken.contains(file));
    drafts.into_values().collect()
}

/// A collection's solutions read files of data, which must not pass for cases.
fn is_surely_for(draft: &Draft<'_>, loose: &LooseCase, evidence: Evidence) -> bool {
    let is_at_hand = loose.home == draft.folder;
    match evidence {
        Evidence::Id => true,
        Evidence::FileName | Evidence::FolderName => {
            is_at_hand || loose.case.pairing != Pairing::Words
        }
        Evidence::Place | Evidence::Nearness => is_at_hand && draft.case_prefix.is_none(),
    }
}

/// Problems in folders of one name get their paths as ids.
fn tell_namesakes_apart(drafts: &mut [Draft<'_>], root: &Path) {
    let ids = drafts.iter().map(|draft| &draft.id);
    let repeated = words::repeated(ids.filter(|id| !is_jutge_id(id.as_bytes())));
    for draft in drafts {
        if !repeated.contains(&draft.id) || draft.folder == root || draft.number.is_some() {
            continue;
        }
        let mut path = draft.folder.clone();
        if draft.folder.file_name() != Some(draft.id.as_ref()) {
            path.push(&draft.id);
        }
        draft.id = files::shown(&path, root);
    }
}
