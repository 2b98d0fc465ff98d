//! Gives a package the files and the targets that its solutions need.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::Result;

use super::manifest::{self, MANIFEST, Target};
use super::{library, modules};
use crate::author::changes::Changes;
use crate::support::files;
use crate::workspace::Workspace;

/// What some solutions need of the shared package.
#[derive(Default)]
pub struct Needs {
    /// Those with a `main`.
    pub programs: Vec<Target>,
    pub modules: Vec<Target>,
    pub library: bool,
    pub canvas: bool,
}

const TEMPLATE: &str = include_str!("../templates/manifest.toml");

/// Makes a package that has one module, and no library yet.
pub fn start_shared(changes: &mut Changes, package: &Path, module: Target) {
    ignore_builds(changes, package);
    library::add_test_of_targets(changes, package);
    modules::add_targets(changes, package, &[module]);
    changes.create(package.join(MANIFEST), TEMPLATE);
}

/// A workspace that has no shared package gets one only if the library is needed.
pub fn update_shared(changes: &mut Changes, workspace: &Workspace, needs: &Needs) -> Result<()> {
    let package = &workspace.settings.problems_dir;
    let manifest = package.join(MANIFEST);
    if !needs.library && !manifest.exists() {
        return Ok(());
    }
    let mut dependencies = Vec::new();
    if needs.library {
        let mut modules = vec![library::RANDOM, library::SCAN];
        if needs.canvas {
            modules.push(library::CANVAS);
        }
        dependencies = library::add_modules(changes, package, &modules)?;
    }
    if !manifest.exists() {
        ignore_builds(changes, package);
    }
    // The test goes in `tests/`, which may be a problem's folder.
    if needs.library && workspace.problem("tests").is_none() {
        library::add_test_of_targets(changes, package);
    }
    let outdated = modules::remove_targets(changes, package, &needs.programs);
    let module_targets = modules::add_targets(changes, package, &needs.modules);
    let own_packages = own_packages(changes, package);
    changes.edit_toml(&manifest, TEMPLATE, |document| {
        manifest::add_dependencies(document, &dependencies)?;
        if needs.library && needs.canvas {
            manifest::add_feature(document, library::CANVAS.name, library::CANVAS.dependencies)?;
        }
        manifest::exclude(document, own_packages)?;
        manifest::remove_targets(document, &outdated, package);
        // An edit to the manifest makes the judge build every solution again.
        if !manifest::finds_binaries(document) {
            manifest::add_targets(document, &module_targets, package)?;
        }
        manifest::add_targets(document, &needs.programs, package)
    })
}

/// For a problem whose folder is a package of its own.
pub fn update_own(changes: &mut Changes, package: &Path, targets: &[Target]) -> Result<()> {
    changes.edit_toml(&package.join(MANIFEST), "", |document| {
        manifest::add_targets(document, targets, package)
    })
}

fn ignore_builds(changes: &mut Changes, package: &Path) {
    changes.create(package.join(".gitignore"), "/target\n");
}

/// The names of the problems' folders that have a manifest of their own, or are about to.
fn own_packages(changes: &Changes, shared: &Path) -> BTreeSet<String> {
    let new_folders = changes
        .paths()
        .filter_map(|path| path.parent())
        .filter(|folder| folder.parent() == Some(shared))
        .map(Path::to_owned);
    files::entries(shared)
        .chain(new_folders)
        .filter(|folder| changes.will_have(&folder.join(MANIFEST)) && !files::is_clutter(folder))
        .map(|folder| files::name_of(&folder))
        .collect()
}
