//! Checks that an import can be made whole, and then makes it.

use std::collections::HashSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use tempfile::TempDir;

use super::leftovers;
use super::origin::{Copies, ImportOrigin};
use super::plan::{ImportPlan, Imported};
use crate::author::changes::Changes;
use crate::author::names::check_id;
use crate::author::{scaffold, tables};
use crate::compare::Content;
use crate::model::Problem;
use crate::support::{files, unzip};
use crate::workspace::Workspace;

/// `language` is the extension of the starter for a problem with no solution.
pub fn import(
    workspace: &Workspace,
    from: &Path,
    id: Option<&str>,
    language: &str,
) -> Result<Vec<Imported>> {
    scaffold::require_workspace(workspace)?;
    if let Some(id) = id {
        check_id(id)?;
    }
    let name = from.display().to_string();
    let (_unpacked, folder) = open(from).with_context(|| format!("cannot import {name}"))?;
    let origin = if folder == workspace.root {
        workspace.outside_its_folders()?
    } else {
        Workspace::load(&folder)?
    };
    check_origin(&origin, &name)?;

    let all_files = leftovers::all_files(&origin);
    let mut problems: Vec<_> = origin.problems.iter().collect();
    problems.retain(|problem| problem.all_cases().next().is_some());
    ensure!(
        !problems.is_empty(),
        "{name} holds no cases{}",
        leftovers::why_no_cases(&origin, &all_files)
    );
    ensure!(
        id.is_none() || problems.len() == 1,
        "`--id` names one problem, but {name} holds {}",
        problems.len()
    );
    let plans = plan(
        &problems,
        &ImportOrigin::of(&origin),
        id,
        workspace,
        language,
    )?;
    let copied = plans.iter().flat_map(ImportPlan::originals).collect();
    leftovers::check_for_lost_answers(&origin, &all_files, &copied)
        .with_context(|| format!("cannot import {name}"))?;
    let left_out = leftovers::note(&origin, &all_files, &copied);

    carry_out(&plans, workspace)?;
    let mut imported: Vec<_> = plans.into_iter().map(|plan| plan.summary).collect();
    if let Some(last) = imported.last_mut() {
        last.notes.extend(left_out);
    }
    Ok(imported)
}

/// A zip is unpacked into a folder of its own name, which may hold the problem's id.
fn open(from: &Path) -> Result<(Option<TempDir>, PathBuf)> {
    if fs::metadata(from)?.is_dir() {
        return Ok((None, files::normalized(&std::path::absolute(from)?)));
    }
    let unpacked = tempfile::Builder::new().prefix("judge-import-").tempdir()?;
    let folder = unpacked.path().join(from.file_stem().unwrap_or_default());
    fs::create_dir(&folder)?;
    unzip::unzip(from, &folder)?;
    Ok((Some(unpacked), folder))
}

fn check_origin(origin: &Workspace, name: &str) -> Result<()> {
    origin.check_settings()?;
    let mut cases = origin.problems.iter().flat_map(|problem| &problem.cases);
    ensure!(
        cases.all(|case| case.listed().is_none()),
        "{name} has a list of answers, and is judged where it lies: run `judge` in its folder"
    );
    if let Some(why) = origin.problems.iter().find_map(first_fault) {
        bail!("cannot import {name}: {why}");
    }
    Ok(())
}

fn first_fault(problem: &Problem) -> Option<&String> {
    if let Some((_, why)) = problem.broken().next() {
        return Some(why);
    }
    problem.cases.iter().find_map(|case| case.fault.as_ref())
}

fn plan(
    problems: &[&Problem],
    origin: &ImportOrigin<'_>,
    chosen_id: Option<&str>,
    workspace: &Workspace,
    language: &str,
) -> Result<Vec<ImportPlan>> {
    let settings = &workspace.settings;
    let mut plans = Vec::new();
    let mut ids = HashSet::new();
    for problem in problems {
        let id = chosen_id.map_or_else(|| problem.id.replace('/', "-"), str::to_owned);
        check_id(&id).context("choose another with `--id`")?;
        ensure!(
            workspace.problem(&id).is_none() && !settings.problems.contains_key(&*id),
            "the workspace has a problem `{id}` already; choose another id with `--id`"
        );
        ensure!(
            ids.insert(id.clone()),
            "two problems would be called `{id}`; import them one by one, with `--id`"
        );
        plans.push(ImportPlan::new(problem, origin, id, settings, language)?);
    }
    Ok(plans)
}

fn carry_out(plans: &[ImportPlan], workspace: &Workspace) -> Result<()> {
    let settings = &workspace.settings;
    let mut changes = Changes::default();
    let new_tables = plans.iter().map(|plan| (&*plan.summary.id, &plan.options));
    tables::add(&mut changes, &workspace.root, new_tables)?;
    let mut starters = Vec::new();
    for plan in plans {
        let id = plan.summary.id.as_str();
        let case_folder = settings.cases_dir.join(id);
        add_folder(&mut changes, &case_folder, &plan.cases, workspace)?;
        let source_folder = settings.problems_dir.join(id);
        add_folder(&mut changes, &source_folder, &plan.sources, workspace)?;
        if let Some(starter) = &plan.starter {
            starters.push((id, starter.clone()));
        }
    }
    scaffold::add_starters(&mut changes, workspace, &starters)?;
    changes.apply(&workspace.root)?;
    Ok(())
}

fn add_folder(
    changes: &mut Changes,
    folder: &Path,
    copies: &Copies,
    workspace: &Workspace,
) -> Result<()> {
    ensure!(
        folder.symlink_metadata().is_err(),
        "{} is there already",
        workspace.shown(folder)
    );
    for (name, original) in copies {
        File::open(original).with_context(|| original.display().to_string())?;
        changes.write(folder.join(name), Content::File(original.clone()));
    }
    Ok(())
}
