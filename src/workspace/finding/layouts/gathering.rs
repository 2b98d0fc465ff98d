//! Sorts a searched root's loose cases and sources into problems.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::loose_problem::LooseProblem;
use super::search::LooseCase;
use crate::language::source;
use crate::support::files;
use crate::workspace::finding::cases::Pairing;
use crate::workspace::finding::formats::cph::{self, SavedCases};
use crate::workspace::finding::jutge_id::id_within;
use crate::workspace::finding::owners::{self, Case, Facts, Group, Source, Tie, opened};
use crate::workspace::finding::tree::Folder;
use crate::workspace::settings::Settings;

pub fn gather<'a>(
    cases: Vec<LooseCase>,
    sources: &[(&'a Folder, &'a PathBuf)],
    top: &'a Folder,
    settings: &Settings,
) -> Result<BTreeMap<Tie, LooseProblem<'a>>> {
    let root = &top.path;
    let saved = cph::cases_of(&Vec::from_iter(sources.iter().map(|(_, file)| *file)), top)?;
    let mut with_ids = Vec::new();
    for &(_, file) in sources {
        let pattern = settings.sources.as_ref();
        with_ids.push((
            file,
            pattern.and_then(|own| own.id_of(&files::shown(file, root))),
        ));
    }
    let groups = groups(&cases, &with_ids, &saved, root, settings);
    let mut cases: Vec<_> = cases.into_iter().map(Some).collect();
    let mut problems = BTreeMap::new();
    for (tie, group) in groups {
        let mut own = Vec::new();
        for (index, evidence) in group.cases {
            own.extend(cases[index].take().map(|loose| (loose, evidence)));
        }
        let home = match (&tie, own.first()) {
            (Tie::Folder(path) | Tie::Name(path, _), _) => top.nearest_to(path),
            (Tie::JutgeId(_), Some((loose, _))) => {
                top.nearest_to(files::relative(&loose.home, root))
            }
            (Tie::JutgeId(_), None) => sources[group.sources[0]].0,
        };
        // Words of role count only for a problem that has no other case.
        if own
            .iter()
            .any(|(loose, _)| loose.case.pairing != Pairing::Words && loose.case.is_complete())
        {
            own.retain(|(loose, _)| loose.case.pairing != Pairing::Words);
        }
        let problem = LooseProblem {
            home,
            cases: own,
            saved_cases: Vec::new(),
            sources: group
                .sources
                .iter()
                .map(|&index| sources[index].1.clone())
                .collect(),
            is_leftover: group.is_leftover,
            namesake: group.namesake.map(|index| sources[index].1.clone()),
        };
        problems.insert(tie, problem);
    }
    add_saved_cases(&mut problems, saved, top);
    Ok(problems)
}

/// A source with saved cases is a problem by itself, unless it is surely part of another.
fn add_saved_cases<'a>(
    problems: &mut BTreeMap<Tie, LooseProblem<'a>>,
    mut saved: SavedCases,
    top: &'a Folder,
) {
    let mut apart = Vec::new();
    for (tie, problem) in problems.iter_mut() {
        let mut leaving = HashSet::new();
        for source in &problem.sources {
            let Some(cases) = saved.remove(source) else {
                continue;
            };
            if matches!(tie, Tie::JutgeId(_)) || problem.surely_has(source) {
                cph::merge(&mut problem.saved_cases, cases);
            } else {
                leaving.insert(source.clone());
                apart.push((source.clone(), cases));
            }
        }
        problem.sources.retain(|source| !leaving.contains(source));
        // What stays of a folder of several problems is no likelier to be for its loose cases.
        problem.is_leftover |= !leaving.is_empty() && problem.namesake.is_none();
    }
    for (source, cases) in apart {
        let folder = files::relative(&source, &top.path).parent();
        let folder = folder.unwrap_or(Path::new(""));
        let tie = Tie::Name(folder.to_owned(), files::stem_of(&source));
        let problem = problems
            .entry(tie)
            .or_insert_with(|| LooseProblem::empty(top.nearest_to(folder)));
        problem.sources.push(source);
        cph::merge(&mut problem.saved_cases, cases);
    }
    problems.retain(|_, problem| !(problem.sources.is_empty() && problem.cases.is_empty()));
}

/// Each source comes with the id that a setting or a collection gives it.
pub fn groups(
    cases: &[LooseCase],
    sources: &[(&PathBuf, Option<String>)],
    saved: &SavedCases,
    root: &Path,
    settings: &Settings,
) -> BTreeMap<Tie, Group> {
    let jutge_ids: Vec<_> = sources
        .iter()
        .map(|(file, _)| id_within(root, file))
        .collect();
    let sources = sources
        .iter()
        .zip(&jutge_ids)
        .map(|((file, id), jutge_id)| Source {
            path: files::relative(file, root),
            id: id.as_deref(),
            jutge_id: jutge_id.as_deref(),
        });
    let cases = cases.iter().map(|loose| Case {
        stem: files::relative(&loose.case.stem, root),
        // The root itself must be the empty path, which is the parent of its sources.
        home: loose.home.strip_prefix(root).unwrap_or(&loose.home),
        id: loose.case.id.as_deref(),
        is_complete: loose.case.is_complete(),
    });
    // A folder that has settings of its own is one problem, whatever its files are called.
    let has_settings = |folder: &Path| {
        let name = files::name_of(&root.join(folder));
        let path = files::shown(folder, Path::new(""));
        settings.problems.contains_key(&*name) || settings.problems.contains_key(&*path)
    };
    let facts = Facts {
        is_one_problem: &has_settings,
        has_saved_cases: &|file| saved.contains_key(&root.join(file)),
        inputs_opened_by: &|file| opened::inputs_in(&source::read(&root.join(file))),
    };
    owners::owners(&Vec::from_iter(cases), &Vec::from_iter(sources), &facts)
}
