//! A root that is no workspace: a download, an `oj` folder, a collection, or a repository of them.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::bundles;
use super::collection::{self, CaseOwners};
use super::findings::{Findings, Layout};
use super::numbered_source::NumberedSource;
use super::search::RootSearch;
use crate::support::{files, words};
use crate::workspace::finding::answers::{self, AnswerList};
use crate::workspace::finding::draft::Draft;
use crate::workspace::finding::jutge_id::{id_within, is_jutge_id};
use crate::workspace::finding::tree::Folder;
use crate::workspace::settings::Settings;
use crate::workspace::settings::numbers::{Numbered, Numbering};

pub fn load<'a>(top: &'a Folder, settings: &Settings) -> Result<Findings<'a>> {
    let root = &top.path;
    let mut search = RootSearch::of(top, settings);
    let (layout, numbered) = layout_of(&search, top, settings);
    let mut drafts = Vec::new();
    let mut list = None;
    if layout == Layout::Collection {
        let list = list.insert(AnswerList::read(list_path(top, settings), root)?);
        drafts = take_collection(&mut search, &numbered, list, top, settings);
    }
    drafts.extend(search.packages);

    let mut bundles = bundles::gather(search.cases, &search.sources, top, settings);
    if layout == Layout::Collection {
        // The other sources are the collection's helpers.
        bundles.retain(|_, bundle| bundle.has_cases_of_its_own());
    }
    let mut warnings = search.warnings;
    for (tie, bundle) in bundles {
        drafts.push(bundle.into_draft(&tie, root, settings, &mut warnings));
    }
    tell_namesakes_apart(&mut drafts, root);
    Ok(Findings {
        drafts,
        layout,
        list,
        warnings,
    })
}

/// Also gives a collection's numbered sources.
fn layout_of<'a>(
    search: &RootSearch<'a, '_>,
    top: &Folder,
    settings: &Settings,
) -> (Layout, Vec<NumberedSource<'a>>) {
    let is_asked_for = settings.numbered.is_some() || settings.answers.is_some();
    let list = answers::list_among(&top.files);
    let is_off = matches!(settings.numbered, Some(Numbering::Off));
    if is_off || (search.has_cases() && !is_asked_for && list.is_none()) {
        return (Layout::Searched, Vec::new());
    }
    let mut numbered = Vec::new();
    for &(folder, file) in &search.sources {
        numbered.extend(NumberedSource::of(folder, file, &top.path, settings));
    }
    let layout = match list {
        _ if is_asked_for => Layout::Collection,
        _ if numbered.is_empty() => Layout::Searched,
        Some(list) if search.has_cases() => Layout::UnusedList(list.clone()),
        Some(_) => Layout::Collection,
        None => Layout::Unanswered(numbered.iter().map(|own| own.file.clone()).collect()),
    };
    (layout, numbered)
}

fn list_path(top: &Folder, settings: &Settings) -> PathBuf {
    let named = settings.answers.as_ref();
    match named.or(answers::list_among(&top.files)) {
        Some(path) => path.clone(),
        None => top.path.join(answers::FILE_NAMES[0]),
    }
}

/// Takes the numbered sources and their cases out of the search.
fn take_collection<'a>(
    search: &mut RootSearch<'a, '_>,
    numbered: &[NumberedSource<'a>],
    list: &AnswerList,
    top: &'a Folder,
    settings: &Settings,
) -> Vec<Draft<'a>> {
    let mut drafts = collection::drafts(numbered, list, top, settings);
    let owners = CaseOwners::new(numbered);
    for loose in std::mem::take(&mut search.cases) {
        let owner = match &loose.case.id {
            Some(id) => Numbered::exactly(id),
            None if id_within(&top.path, &loose.case.stem).is_some() => None,
            None => owners.of(&loose.case, &loose.home),
        };
        match owner.and_then(|number| drafts.get_mut(&number)) {
            Some(draft) => draft.cases.push(loose.case),
            None => search.cases.push(loose),
        }
    }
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
