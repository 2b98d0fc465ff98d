//! Decides whether a searched root is a collection, and if so takes its problems out of the search.

use std::collections::{HashMap, HashSet};

use anyhow::Result;

use super::findings::{Findings, Layout};
use super::numbered_source::NumberedSource;
use super::search::{LooseCase, RootSearch};
use super::{collection, gathering};
use crate::workspace::finding::answers::{self, AnswerList};
use crate::workspace::finding::cases::Pairing;
use crate::workspace::finding::draft::Draft;
use crate::workspace::finding::owners::{Evidence, Tie};
use crate::workspace::finding::tree::Folder;
use crate::workspace::settings::Settings;
use crate::workspace::settings::numbers::{Numbered, Numbering};

/// The findings have drafts only for a collection.
pub fn take<'a>(
    search: &mut RootSearch<'a, '_>,
    top: &'a Folder,
    settings: &Settings,
) -> Result<Findings<'a>> {
    let root = &top.path;
    let is_off = matches!(settings.numbered, Some(Numbering::Off));
    let is_asked_for = settings.numbered.is_some() || settings.answers.is_some();
    let sure_list = settings
        .answers
        .as_ref()
        .or(answers::list_among(&top.files));
    let mut other_lists = Vec::from_iter(&search.strays);
    other_lists.retain(|file| answers::is_named_as_a_list(file));
    let has_cases = search.has_cases(sure_list);
    let may_have_a_list = sure_list.is_some() || !other_lists.is_empty();
    if is_off || (has_cases && !is_asked_for && !may_have_a_list) {
        return Ok(Findings::empty(Layout::Searched));
    }

    let mut numbered = Vec::new();
    for &(folder, file) in &search.sources {
        numbered.extend(NumberedSource::of(folder, file, root, settings));
    }
    let numbers = numbered.iter().map(|source| source.number).collect();
    let path = sure_list.or_else(|| answers::best_list(other_lists, &numbers, root));
    let halves = search.cases.iter().filter(|own| !own.case.is_complete());
    let unpaired = halves.flat_map(|own| own.case.files());
    let in_own_files = answers::in_own_files(unpaired.chain(&search.strays), &numbers, root);
    let layout = match path {
        _ if is_asked_for => Layout::Collection,
        _ if numbered.is_empty() => Layout::Searched,
        Some(list) if has_cases => Layout::UnusedList(list.clone()),
        None if has_cases => Layout::Searched,
        None if in_own_files.len() * 2 <= numbers.len() => {
            let sources = numbered.iter().map(|own| (own.number, own.file.clone()));
            Layout::Unanswered(sources.collect())
        }
        _ => Layout::Collection,
    };
    let mut findings = Findings::empty(layout);
    if findings.layout == Layout::Collection {
        let new_list = root.join(answers::FILE_NAMES[0]);
        let mut list = AnswerList::read(path.cloned().unwrap_or(new_list), root)?;
        let taken: HashSet<_> = in_own_files.values().map(|own| own.list.clone()).collect();
        search.cases.retain(|loose| !loose.case.uses_any_of(&taken));
        for (number, answer) in in_own_files {
            list.answers.entry(number).or_insert(answer);
        }
        for answer in list.answers.values_mut() {
            answer.is_a_guess = Some(&answer.list) != sure_list;
        }
        findings.drafts = take_problems(search, &numbered, &list, top, settings);
        findings.list = Some(list);
    }
    Ok(findings)
}

/// Takes the numbered sources and their cases out of the search.
fn take_problems<'a>(
    search: &mut RootSearch<'a, '_>,
    numbered: &[NumberedSource<'a>],
    list: &AnswerList,
    top: &'a Folder,
    settings: &Settings,
) -> Vec<Draft<'a>> {
    let mut drafts = collection::drafts(numbered, list, top, settings);
    let sources = numbered
        .iter()
        .map(|own| (own.file, Some(own.number.to_string())));
    let sources = Vec::from_iter(sources);
    let none_saved = HashMap::new();
    let groups = gathering::groups(&search.cases, &sources, &none_saved, &top.path, settings);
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
