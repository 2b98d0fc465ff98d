//! A root that is no workspace: a download, an `oj` folder, a collection, or a repository of them.

use std::collections::HashSet;
use std::path::Path;

use anyhow::Result;

use super::findings::{Findings, Layout};
use super::search::RootSearch;
use super::{gathering, numbered_root};
use crate::support::{files, words};
use crate::workspace::finding::draft::Draft;
use crate::workspace::finding::jutge_id::is_jutge_id;
use crate::workspace::finding::tree::Folder;
use crate::workspace::settings::Settings;

pub fn load<'a>(top: &'a Folder, settings: &Settings) -> Result<Findings<'a>> {
    let root = &top.path;
    let mut search = RootSearch::of(top, settings);
    let mut found = numbered_root::take(&mut search, top, settings)?;
    found.drafts.extend(search.packages);
    found.warnings = search.warnings;
    found.strays = search.strays;

    for (tie, problem) in gathering::gather(search.cases, &search.sources, top, settings)? {
        match found.layout {
            // The other sources are the collection's helpers.
            Layout::Collection if !problem.has_cases_of_its_own() => continue,
            // Its sources have cases after all, though those lie far from them.
            Layout::Unanswered(_) if problem.has_named_cases() => found.layout = Layout::Searched,
            _ => {}
        }
        let draft = problem.into_draft(&tie, root, settings, &mut found.warnings);
        found.drafts.push(draft);
    }
    tell_namesakes_apart(&mut found.drafts, root);
    Ok(found)
}

/// Problems in folders of one name get their paths as ids.
fn tell_namesakes_apart(drafts: &mut [Draft<'_>], root: &Path) {
    let ids = drafts.iter().map(|draft| &draft.id);
    let repeated = words::repeated(ids.filter(|id| !is_jutge_id(id.as_bytes())));
    let mut taken = HashSet::new();
    for draft in drafts {
        if !repeated.contains(&draft.id) || draft.number.is_some() {
            continue;
        }
        // `sum/` and `sum/sum.c` may be two problems.
        let is_the_folder = draft.folder.ends_with(&draft.id) && taken.insert(draft.folder.clone());
        if !is_the_folder {
            draft.id = files::shown(&draft.folder.join(&draft.id), root);
        } else if draft.folder != root {
            draft.id = files::shown(&draft.folder, root);
        }
    }
}
