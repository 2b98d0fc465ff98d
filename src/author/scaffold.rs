//! A new problem's starter.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::changes::Changes;
use super::targets::{self, MANIFEST, Needs};
use crate::build::Manifest;
use crate::language::rust::items;
use crate::language::source;
use crate::model::{Problem, Program};
use crate::support::files;
use crate::workspace::starter::{self, Starter, StarterKind};
use crate::workspace::{Layout, Workspace};

pub fn require_workspace(workspace: &Workspace) -> Result<()> {
    let is_blank = workspace.problems.is_empty()
        && workspace
            .root
            .join(crate::workspace::settings::FILE_NAME)
            .exists();
    let why = "is not a workspace, as it has no cases folder; `judge init` starts one";
    ensure!(
        workspace.is_strict || is_blank,
        "{} {why}",
        workspace.root.display()
    );
    Ok(())
}

/// Starts a problem, or gives Cargo the Rust files of one that has solutions. Returns the paths written.
pub fn new_problem(
    workspace: &Workspace,
    id: &str,
    extension: Option<String>,
    draws: bool,
) -> Result<Vec<PathBuf>> {
    if workspace.layout == Layout::Collection {
        return super::numbered::new_problem(workspace, id, extension);
    }
    super::check_id(id)?;
    require_workspace(workspace)?;
    let mut changes = Changes::default();
    let existing = workspace.problems.iter().find(|problem| problem.id == id);
    match existing.filter(|problem| {
        problem
            .solutions
            .iter()
            .any(|solution| solution.path.is_file())
    }) {
        None => {
            let extension = extension.unwrap_or_else(|| starter::usual_extension(workspace));
            let kind = if draws {
                StarterKind::Image
            } else {
                StarterKind::Text
            };
            add_starters(
                &mut changes,
                workspace,
                &[(id, Starter { extension, kind })],
            )?
        }
        Some(problem) => {
            register(&mut changes, workspace, problem, draws)?;
            let has_work =
                changes.paths().next().is_some() && extension.is_none_or(|it| it == "rs");
            ensure!(
                has_work,
                "`{id}` exists already, and has no Rust file to register"
            );
        }
    }
    let written = changes.apply(&workspace.root)?;
    std::fs::create_dir_all(workspace.settings.cases_dir.join(id))?;
    Ok(written)
}

pub(super) fn add_starters(
    changes: &mut Changes,
    workspace: &Workspace,
    starters: &[(&str, Starter)],
) -> Result<()> {
    for (id, _) in starters {
        let readme = workspace.settings.problems_dir.join(id).join("README.md");
        changes.create(readme, format!("# {id}\n\nThe statement goes here.\n"));
    }
    add_solutions(changes, workspace, starters)
}

pub(super) fn add_solutions(
    changes: &mut Changes,
    workspace: &Workspace,
    starters: &[(&str, Starter)],
) -> Result<()> {
    let mut needs = Needs::default();
    for (id, starter) in starters {
        let (folder, name, code) = (
            workspace.settings.problems_dir.join(id),
            starter.file_name(),
            starter.code(workspace)?,
        );
        let shown = workspace.shown(&folder);
        if starter.extension == "rs" {
            ensure!(
                !changes.will_have(&folder.join(MANIFEST)),
                "{shown} is a Cargo package of its own; write its src/main.rs"
            );
            let text = String::from_utf8_lossy(&code);
            needs
                .targets
                .extend(items::defines_main(&text).then(|| (*id, folder.join(&name))));
            needs.library = true;
            needs.canvas |= starter.kind == StarterKind::Image || text.contains("canvas");
        }
        ensure!(
            changes.create(folder.join(&name), code),
            "{shown}/{name} is there already"
        );
    }
    targets::register(changes, workspace, &needs)
}

/// A program becomes a target. A module needs only the package.
fn register(
    changes: &mut Changes,
    workspace: &Workspace,
    problem: &Problem,
    draws: bool,
) -> Result<()> {
    let has_own_package = problem.folder.join(MANIFEST).is_file();
    let package = if has_own_package {
        &problem.folder
    } else {
        &workspace.settings.problems_dir
    };
    let programs = unregistered(problem, package);
    let targets: Vec<_> = programs
        .iter()
        .filter(|it| !it.is_module())
        .map(|it| (&*problem.id, it.main.clone()))
        .collect();
    if has_own_package {
        targets::register_in_own_package(changes, package, &targets)?;
        return targets::register(changes, workspace, &Needs::default());
    }
    let canvas = draws
        || programs
            .iter()
            .any(|program| source::read(&program.main).contains("canvas"));
    targets::register(
        changes,
        workspace,
        &Needs {
            targets,
            library: !programs.is_empty(),
            canvas,
        },
    )
}

/// Golfed files stay out, so that the linters leave them alone.
fn unregistered<'a>(problem: &'a Problem, package: &Path) -> Vec<&'a Program> {
    let manifest = Manifest::read(&package.join(MANIFEST)).ok();
    let programs = problem
        .solutions
        .iter()
        .flat_map(|solution| &solution.program)
        .chain(problem.helper_programs());
    let is_registered = |source: &Path| {
        manifest
            .as_ref()
            .is_some_and(|manifest| manifest.may_build(source))
    };
    let is_wanted = |source: &Path| {
        files::extension_of(source) == "rs" && !files::stem_of(source).starts_with("golf")
    };
    programs
        .filter(|program| is_wanted(&program.main) && !is_registered(&program.main))
        .collect()
}
