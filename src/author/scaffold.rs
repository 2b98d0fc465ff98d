//! Gives a problem its first files, and makes its Rust files known to Cargo.

use std::path::Path;

use anyhow::{Result, ensure};

use super::case_writer::Saved;
use super::changes::Changes;
use super::package::{self, MANIFEST, Needs, Target};
use super::{names, numbered};
use crate::build::Manifest;
use crate::language::rust::items;
use crate::language::source;
use crate::model::{Problem, Program};
use crate::support::files;
use crate::workspace::starter::{self, Starter, StarterKind};
use crate::workspace::{Layout, Workspace, settings};

/// Starts a problem. If it has solutions, registers its Rust files with Cargo instead.
pub fn new_problem(
    workspace: &Workspace,
    id: &str,
    extension: Option<String>,
    kind: StarterKind,
) -> Result<Saved> {
    if workspace.layout == Layout::Collection {
        return Ok(Saved {
            written: numbered::new_problem(workspace, id, extension)?,
            ..Saved::default()
        });
    }
    names::check_id(id)?;
    require_workspace(workspace)?;
    let mut changes = Changes::default();
    match workspace.problems.iter().find(|problem| problem.id == id) {
        Some(problem) if has_a_solution_file(problem) => {
            register(&mut changes, workspace, problem, kind)?;
            let wants_rust = extension.is_none_or(|extension| extension == "rs");
            ensure!(
                wants_rust && changes.paths().chain(changes.removals()).next().is_some(),
                "`{id}` exists already, and has no Rust file to register"
            );
        }
        _ => {
            let extension = extension.unwrap_or_else(|| starter::usual_extension(workspace));
            let starter = Starter { extension, kind };
            add_starters(&mut changes, workspace, &[(id, starter)])?;
        }
    }
    let removed = changes.removals().cloned().collect();
    let written = changes.apply(&workspace.root)?;
    std::fs::create_dir_all(workspace.settings.cases_dir.join(id))?;
    Ok(Saved {
        written,
        removed,
        backup: None,
    })
}

pub fn require_workspace(workspace: &Workspace) -> Result<()> {
    let has_only_settings =
        workspace.problems.is_empty() && workspace.root.join(settings::FILE_NAME).exists();
    ensure!(
        workspace.has_cases_folder() || has_only_settings,
        "{} is not a workspace, as it has no cases folder; `judge init` starts one",
        workspace.root.display()
    );
    Ok(())
}

/// Adds a README and a solution for each id.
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

/// Adds a solution for each id.
pub(super) fn add_solutions(
    changes: &mut Changes,
    workspace: &Workspace,
    starters: &[(&str, Starter)],
) -> Result<()> {
    let mut needs = Needs::default();
    for (id, starter) in starters {
        let folder = workspace.settings.problems_dir.join(id);
        let shown = workspace.shown(&folder);
        let name = starter.file_name();
        let path = folder.join(&name);
        let code = starter.code(workspace)?;
        if starter.extension == "rs" {
            ensure!(
                !changes.will_have(&folder.join(MANIFEST)),
                "{shown} is a Cargo package of its own; write its src/main.rs"
            );
            let text = String::from_utf8_lossy(&code);
            let target = Target::of_problem(id, path.clone());
            if items::defines_main(&text) {
                needs.programs.push(target);
            } else {
                needs.modules.push(target);
            }
            needs.library = true;
            needs.canvas |= starter.kind == StarterKind::Image || text.contains("canvas");
        }
        let is_new = changes.create(path, code);
        ensure!(is_new, "{shown}/{name} is there already");
    }
    if needs.library {
        needs.modules.extend(shared_modules(workspace));
    }
    package::update_shared(changes, workspace, &needs)
}

/// Every module that belongs to the shared package.
fn shared_modules(workspace: &Workspace) -> Vec<Target> {
    let package = &workspace.settings.problems_dir;
    let manifest = Manifest::read(&package.join(MANIFEST)).ok();
    let mut modules = Vec::new();
    for problem in &workspace.problems {
        if problem.folder != *package && problem.folder.join(MANIFEST).is_file() {
            continue;
        }
        for program in unregistered(problem, manifest.as_ref()) {
            if program.main.starts_with(package) && program.is_module() {
                modules.push(Target::of_problem(&problem.id, program.main.clone()));
            }
        }
    }
    modules
}

fn has_a_solution_file(problem: &Problem) -> bool {
    problem
        .solutions
        .iter()
        .any(|solution| solution.path.is_file())
}

fn register(
    changes: &mut Changes,
    workspace: &Workspace,
    problem: &Problem,
    kind: StarterKind,
) -> Result<()> {
    if problem.folder.join(MANIFEST).is_file() {
        let manifest = Manifest::read(&problem.folder.join(MANIFEST)).ok();
        let programs = unregistered(problem, manifest.as_ref());
        package::update_own(changes, &problem.folder, &targets(problem, &programs))?;
        return package::update_shared(changes, workspace, &Needs::default());
    }
    let manifest = Manifest::read(&workspace.settings.problems_dir.join(MANIFEST)).ok();
    let programs = unregistered(problem, manifest.as_ref());
    let needs = Needs {
        programs: targets(problem, &programs),
        modules: shared_modules(workspace),
        library: !programs.is_empty(),
        canvas: kind == StarterKind::Image || programs.iter().copied().any(mentions_the_canvas),
    };
    package::update_shared(changes, workspace, &needs)
}

/// The problem's Rust programs that the package does not build.
fn unregistered<'a>(problem: &'a Problem, manifest: Option<&Manifest>) -> Vec<&'a Program> {
    let solutions = problem.solutions.iter();
    let mut programs: Vec<_> = solutions
        .flat_map(|solution| &solution.program)
        .chain(problem.helper_programs())
        .filter(|program| belongs_in_a_package(&program.main))
        .collect();
    if let Some(manifest) = manifest {
        programs.retain(|program| !manifest.may_build(&program.main));
    }
    programs
}

/// Golfed files stay out, so that the linters leave them alone.
fn belongs_in_a_package(source: &Path) -> bool {
    files::extension_of(source) == "rs" && !files::stem_of(source).starts_with("golf")
}

/// For those with a `main`. One that is half typed may yet be a module, so it must wait.
fn targets(problem: &Problem, programs: &[&Program]) -> Vec<Target> {
    programs
        .iter()
        .filter(|program| !program.is_module() && items::is_finished(&source::read(&program.main)))
        .map(|program| Target::of_problem(&problem.id, program.main.clone()))
        .collect()
}

fn mentions_the_canvas(program: &Program) -> bool {
    source::read(&program.main).contains("canvas")
}
