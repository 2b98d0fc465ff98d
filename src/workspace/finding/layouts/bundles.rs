//! Sorts a searched root's loose cases and sources into bundles, one for each problem.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::bundle::Bundle;
use super::names::Source;
use super::owners::{self, Case, Evidence, Owners, Tie};
use super::search::{LooseCase, Pairing};
use crate::support::files;
use crate::workspace::finding::jutge_id::id_within;
use crate::workspace::finding::tree::Folder;
use crate::workspace::finding::words;
use crate::workspace::settings::Settings;

pub type Bundles<'a> = BTreeMap<Tie, Bundle<'a>>;

pub fn gather<'a>(
    cases: Vec<LooseCase>,
    sources: &[(&'a Folder, &'a PathBuf)],
    top: &'a Folder,
    settings: &Settings,
) -> Bundles<'a> {
    let root = &top.path;
    let mut bundles = Bundles::new();
    let cases = take_jutge_cases(cases, &mut bundles, top);
    let mut others = Vec::new();
    for &(_, file) in sources {
        match id_within(root, file).and_then(|id| bundles.get_mut(&Tie::JutgeId(id))) {
            Some(bundle) => bundle.sources.push(file.clone()),
            None => others.push(file),
        }
    }

    let ids: Vec<_> = others
        .iter()
        .map(|file| id_by_setting(file, root, settings))
        .collect();
    let mut owners = find_owners(&cases, &others, &ids, root, settings);
    let ties = ties_of_sources(&owners, &others, &ids, root);
    move_cases_with_their_sources(&mut owners, &ties);
    for (loose, (tie, evidence)) in cases.into_iter().zip(owners.cases) {
        bundle_of(&mut bundles, tie, &loose.home, top)
            .cases
            .push((loose, evidence));
    }
    for (file, tie) in others.iter().zip(ties) {
        bundle_of(&mut bundles, tie, file, top)
            .sources
            .push((*file).clone());
    }
    for (tie, bundle) in &mut bundles {
        bundle.is_leftover = owners.leftovers.contains(tie);
        bundle.namesake = owners
            .namesakes
            .get(tie)
            .map(|&index| others[index].clone());
        prefer_the_surer_cases(bundle);
    }
    bundles
}

/// A Jutge id ties its cases and sources wherever they lie. Returns the other cases.
fn take_jutge_cases<'a>(
    cases: Vec<LooseCase>,
    bundles: &mut Bundles<'a>,
    top: &'a Folder,
) -> Vec<LooseCase> {
    let root = &top.path;
    let mut others = Vec::new();
    for mut loose in cases {
        let path = loose
            .case
            .id
            .as_ref()
            .map_or(loose.case.stem.as_path(), Path::new);
        let Some(id) = id_within(root, path) else {
            others.push(loose);
            continue;
        };
        // A subfolder that is named after the problem is no part of the case's name.
        if id_within(root, loose.case.folder()) != id_within(root, &loose.home) {
            loose.case.name = files::name_of(&loose.case.stem);
        }
        bundle_of(bundles, Tie::JutgeId(id), &loose.home, top)
            .cases
            .push((loose, Evidence::Place));
    }
    others
}

fn id_by_setting(file: &Path, root: &Path, settings: &Settings) -> Option<String> {
    settings.sources.as_ref()?.id_of(&files::shown(file, root))
}

fn find_owners(
    cases: &[LooseCase],
    sources: &[&PathBuf],
    ids: &[Option<String>],
    root: &Path,
    settings: &Settings,
) -> Owners {
    let cases = cases.iter().map(|loose| Case {
        stem: files::relative(&loose.case.stem, root),
        // The root itself must be the empty path, which is the parent of its sources.
        home: loose.home.strip_prefix(root).unwrap_or(&loose.home),
        id: loose.case.id.as_deref(),
    });
    let sources = sources.iter().zip(ids).map(|(file, id)| Source {
        path: files::relative(file, root),
        id: id.as_deref(),
    });
    // A folder that has settings of its own is one problem, whatever its files are called.
    owners::owners(&Vec::from_iter(cases), &Vec::from_iter(sources), |folder| {
        let ids = [
            files::name_of(&root.join(folder)),
            files::shown(folder, Path::new("")),
        ];
        ids.iter()
            .any(|id| settings.problems.contains_key(id.as_str()))
    })
}

/// All sources that the `sources` setting gives one id get one tie. A source with no cases goes by
/// its Jutge id, or else by its folder.
fn ties_of_sources(
    owners: &Owners,
    sources: &[&PathBuf],
    ids: &[Option<String>],
    root: &Path,
) -> Vec<Tie> {
    let with_cases: HashSet<_> = owners.cases.iter().map(|(tie, _)| tie).collect();
    let mut by_id = HashMap::new();
    let mut ties = Vec::new();
    for (index, file) in sources.iter().enumerate() {
        let folder = files::relative(file, root).parent().unwrap_or(root);
        let tie = if let Some(id) = &ids[index] {
            let own = Tie::Name(folder.to_owned(), id.clone());
            by_id.entry(words::key(id)).or_insert(own).clone()
        } else if let Some(found) = &owners.sources[index]
            && with_cases.contains(found)
        {
            found.clone()
        } else if let Some(id) = id_within(root, file) {
            Tie::JutgeId(id)
        } else {
            Tie::Folder(folder.to_owned())
        };
        ties.push(tie);
    }
    ties
}

/// `ties` has each source's final tie. Cases follow their sources if those all have the same one.
fn move_cases_with_their_sources(owners: &mut Owners, ties: &[Tie]) {
    let mut final_ties = HashMap::<_, HashSet<_>>::new();
    for (found, tie) in owners.sources.iter().zip(ties) {
        if let Some(found) = found {
            final_ties.entry(found).or_default().insert(tie);
        }
    }
    for (tie, _) in &mut owners.cases {
        if let Some(new) = final_ties.get(tie)
            && let [&only] = Vec::from_iter(new)[..]
        {
            tie.clone_from(only);
        }
    }
}

/// `near` is the path of the bundle's first file.
fn bundle_of<'a, 'b>(
    bundles: &'b mut Bundles<'a>,
    tie: Tie,
    near: &Path,
    top: &'a Folder,
) -> &'b mut Bundle<'a> {
    bundles.entry(tie).or_insert_with_key(|tie| match tie {
        Tie::Folder(path) | Tie::Name(path, _) => Bundle::new(top.nearest_to(path)),
        Tie::JutgeId(_) => Bundle::new(top.nearest_to(files::relative(near, &top.path))),
    })
}

/// Words of role count only for a problem that has no other case.
fn prefer_the_surer_cases(bundle: &mut Bundle<'_>) {
    let mut all = bundle.cases.iter().map(|(loose, _)| loose);
    if all.any(|loose| loose.pairing != Pairing::Words && loose.case.is_complete()) {
        bundle
            .cases
            .retain(|(loose, _)| loose.pairing != Pairing::Words);
    }
}
