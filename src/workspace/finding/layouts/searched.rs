//! A root that is no workspace: a download, an `oj` folder, a collection, or a repository of them.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::bundle::{Bundle, Tie, id_within};
use super::collection::{self, CaseOwners};
use super::findings::{Findings, Layout};
use super::numbered_source::NumberedSource;
use super::search::RootSearch;
use super::stems::Stems;
use crate::support::{files, words};
use crate::workspace::finding::answers::{self, AnswerList};
use crate::workspace::finding::draft::Draft;
use crate::workspace::finding::jutge_id::is_jutge_id;
use crate::workspace::finding::tree::Folder;
use crate::workspace::settings::Settings;
use crate::workspace::settings::numbers::Numbering;

type Bundles<'a> = BTreeMap<Tie, Bundle<'a>>;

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

    let mut bundles = search.bundles;
    place_sources(&search.sources, &mut bundles, root);
    split_by_stems(&mut bundles, root, settings);
    if layout == Layout::Collection {
        // The other sources are the collection's helpers.
        bundles.retain(|_, bundle| !bundle.cases.is_empty());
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
    for (tie, bundle) in &mut search.bundles {
        let Tie::Folder(folder) = tie else { continue };
        for case in std::mem::take(&mut bundle.cases) {
            let owner = owners.of(&case, folder);
            match owner.and_then(|number| drafts.get_mut(&number)) {
                Some(draft) => draft.cases.push(case),
                None => bundle.cases.push(case),
            }
        }
    }
    for draft in drafts.values_mut() {
        draft.follow_its_cases(None);
    }
    let taken: HashSet<_> = numbered.iter().map(|source| source.file).collect();
    search.sources.retain(|(_, file)| !taken.contains(file));
    drafts.into_values().collect()
}

/// A source goes with the cases of its id. Failing those, it goes with any that lie beside it.
fn place_sources<'a>(sources: &[(&'a Folder, &PathBuf)], bundles: &mut Bundles<'a>, root: &Path) {
    let with_cases: BTreeSet<_> = bundles.keys().cloned().collect();
    for &(folder, file) in sources {
        let by_folder = Tie::Folder(folder.path.clone());
        let tie = match id_within(root, file).map(Tie::JutgeId) {
            Some(by_id) if with_cases.contains(&by_id) || !with_cases.contains(&by_folder) => by_id,
            _ => by_folder,
        };
        let bundle = bundles.entry(tie).or_insert(Bundle::new(folder));
        bundle.sources.push(file.clone());
    }
}

fn split_by_stems(bundles: &mut Bundles<'_>, root: &Path, settings: &Settings) {
    let mut parts = Vec::new();
    for (tie, bundle) in bundles.iter_mut() {
        let Tie::Folder(path) = tie else { continue };
        // A folder that has settings of its own is one problem, whatever its files are called.
        let ids = [bundle.home.name(), files::shown(path, root)];
        if ids.iter().any(|id| settings.problems.contains_key(&**id)) {
            continue;
        }
        if let Some(stems) = Stems::of(&bundle.sources, &bundle.cases) {
            for (stem, part) in split(bundle, &stems) {
                parts.push((Tie::Stem(path.clone(), stem), part));
            }
        }
    }
    bundles.retain(|_, bundle| !bundle.cases.is_empty() || !bundle.sources.is_empty());
    bundles.extend(parts);
}

/// Leaves in `bundle` only what has no owner.
fn split<'a>(bundle: &mut Bundle<'a>, stems: &Stems) -> BTreeMap<String, Bundle<'a>> {
    let mut parts = BTreeMap::new();
    for case in std::mem::take(&mut bundle.cases) {
        let owner = match stems.owner(&case.label()) {
            Some(stem) => parts.entry(stem.into()).or_insert(Bundle::new(bundle.home)),
            None => &mut *bundle,
        };
        owner.cases.push(case);
    }
    for file in std::mem::take(&mut bundle.sources) {
        let owner = match stems.owner(&files::stem_of(&file)) {
            Some(stem) => parts.entry(stem.into()).or_insert(Bundle::new(bundle.home)),
            None => &mut *bundle,
        };
        owner.sources.push(file);
    }
    bundle.is_leftover = true;
    parts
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
        if draft.case_prefix.is_some() {
            path.push(&draft.id);
        }
        draft.id = files::shown(&path, root);
    }
}
