//! Makes Rust files targets of a Cargo package: the one that all problems share, or a problem's own.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use toml_edit::{Array, ArrayOfTables, DocumentMut, Item, Table, value};

use super::changes::Changes;
use crate::support::files;
use crate::workspace::{Pattern, Workspace};

pub const MANIFEST: &str = "Cargo.toml";

/// A crate's name and version.
type Dependency = (&'static str, &'static str);

/// The `problems` library, with the crates that each module needs.
const MODULES: [(&str, &str, &[Dependency]); 3] = [
    ("random", include_str!("library/random.rs"), &[]),
    ("scan", include_str!("library/scan.rs"), &[]),
    (
        "canvas",
        include_str!("library/canvas.rs"),
        &[("csscolorparser", "0.9"), ("png", "0.18")],
    ),
];
/// Each comes with the module whose folder it is in.
const SUBMODULES: [(&str, &str); 3] = [
    (
        "canvas/ellipse.rs",
        include_str!("library/canvas/ellipse.rs"),
    ),
    ("canvas/line.rs", include_str!("library/canvas/line.rs")),
    (
        "canvas/polygon.rs",
        include_str!("library/canvas/polygon.rs"),
    ),
];
/// With these, `cargo test` runs the tests of solution modules.
const TEST_FILES: [(&str, &str); 2] = [
    ("build.rs", include_str!("templates/build.rs.txt")),
    (
        "tests/solutions.rs",
        include_str!("templates/solutions.rs.txt"),
    ),
];

/// A problem's id, and one of its Rust files.
pub type Target<'a> = (&'a str, PathBuf);

/// What some solutions need of the shared package.
#[derive(Default)]
pub struct Needs<'a> {
    pub targets: Vec<Target<'a>>,
    pub library: bool,
    pub canvas: bool,
}

/// Brings the shared package up to date. It is made only if its library is needed.
pub fn register(changes: &mut Changes, workspace: &Workspace, needs: &Needs<'_>) -> Result<()> {
    let package = &workspace.settings.problems_dir;
    let manifest = package.join(MANIFEST);
    if !needs.library && !manifest.exists() {
        return Ok(());
    }
    let crates = if needs.library {
        add_library(changes, package, needs.canvas)?
    } else {
        Vec::new()
    };
    if !manifest.exists() {
        changes.create(package.join(".gitignore"), "/target\n");
    }
    // The two work only together, and `tests` may be a problem's name.
    let is_free = |(name, _): &(&str, &str)| package.join(name).symlink_metadata().is_err();
    if needs.library && TEST_FILES.iter().all(is_free) && workspace.problem("tests").is_none() {
        for (name, code) in TEST_FILES {
            changes.create(package.join(name), code);
        }
    }
    let own_packages = own_packages(changes, package);
    changes.edit_toml(
        &manifest,
        include_str!("templates/manifest.toml"),
        |document| {
            for (name, version) in crates {
                let table = document
                    .entry("dependencies")
                    .or_insert_with(toml_edit::table)
                    .as_table_like_mut();
                table
                    .context("`dependencies` is not a table")?
                    .entry(name)
                    .or_insert(value(version));
            }
            exclude(document, own_packages)?;
            add_targets(document, &needs.targets, package)
        },
    )
}

pub fn register_in_own_package(
    changes: &mut Changes,
    folder: &Path,
    targets: &[Target<'_>],
) -> Result<()> {
    changes.edit_toml(&folder.join(MANIFEST), "", |document| {
        add_targets(document, targets, folder)
    })
}

/// Returns the crates that the new modules need.
fn add_library(changes: &mut Changes, package: &Path, draws: bool) -> Result<Vec<Dependency>> {
    let modules: Vec<_> = MODULES
        .iter()
        .filter(|(name, ..)| draws || *name != "canvas")
        .collect();
    let mut crates = Vec::new();
    for (name, code, needs) in &modules {
        if changes.create(package.join(format!("src/{name}.rs")), *code) {
            crates.extend_from_slice(needs);
            for (path, code) in SUBMODULES
                .iter()
                .filter(|(path, _)| Path::new(path).starts_with(name))
            {
                changes.create(package.join("src").join(path), *code);
            }
        }
    }
    changes.edit(
        &package.join("src/lib.rs"),
        "//! What the solutions share.\n\n",
        |text| {
            let lines = modules
                .iter()
                .map(|(name, ..)| format!("pub mod {name};\n"));
            let addition: String = lines
                .filter(|line| !text.contains(line.trim_end()))
                .collect();
            Ok(format!(
                "{text}{}{addition}",
                if text.ends_with('\n') || addition.is_empty() {
                    ""
                } else {
                    "\n"
                }
            ))
        },
    )?;
    Ok(crates)
}

/// The names of the problems' folders that have a manifest of their own, or are about to.
fn own_packages(changes: &Changes, package: &Path) -> BTreeSet<String> {
    let coming = changes
        .paths()
        .filter_map(|path| path.parent())
        .filter(|folder| folder.parent() == Some(package));
    let folders = files::entries(package).chain(coming.map(Path::to_owned));
    let own = folders
        .filter(|folder| changes.will_have(&folder.join(MANIFEST)) && !files::is_clutter(folder));
    own.map(|folder| files::name_of(&folder)).collect()
}

/// Cargo refuses to build a package that lies inside a workspace which does not mention it.
fn exclude(document: &mut DocumentMut, mut names: BTreeSet<String>) -> Result<()> {
    let Some(workspace) = document
        .get_mut("workspace")
        .and_then(Item::as_table_like_mut)
    else {
        return Ok(());
    };
    let lists = ["members", "exclude"]
        .into_iter()
        .filter_map(|key| workspace.get(key)?.as_array());
    let mentioned: Vec<_> = lists
        .flatten()
        .filter_map(|name| Some(Pattern::new(name.as_str()?)))
        .collect();
    names.retain(|name| !mentioned.iter().any(|pattern| pattern.matches(name)));
    if !names.is_empty() {
        let list = workspace
            .entry("exclude")
            .or_insert(value(Array::new()))
            .as_array_mut();
        list.context("`exclude` is not a list")?.extend(names);
    }
    Ok(())
}

fn add_targets(document: &mut DocumentMut, targets: &[Target<'_>], package: &Path) -> Result<()> {
    if targets.is_empty() {
        return Ok(());
    }
    let tables = document
        .entry("bin")
        .or_insert(Item::ArrayOfTables(ArrayOfTables::new()));
    let tables = tables
        .as_array_of_tables_mut()
        .context("`bin` is not a list of [[bin]] tables")?;
    let all = |key: &'static str| {
        tables
            .iter()
            .filter_map(move |table| table.get(key)?.as_str())
    };
    let as_cargo_compares = |name: &str| name.replace('-', "_").to_ascii_lowercase();
    let paths: HashSet<_> = all("path").map(str::to_owned).collect();
    let mut taken: HashSet<_> = all("name").map(as_cargo_compares).collect();
    for (id, source) in targets
        .iter()
        .filter(|(_, source)| !paths.contains(&files::shown(source, package)))
    {
        // A bare `build` or `judge` as a name would collide with Cargo's own files.
        let is_odd = |letter: char| !letter.is_ascii_alphanumeric() && letter != '-';
        let wanted = format!("{id}-{}", files::stem_of(source)).replace(is_odd, "_");
        let wanted = if wanted.starts_with('-') {
            format!("_{wanted}")
        } else {
            wanted
        };
        let mut names =
            std::iter::once(wanted.clone()).chain((2..).map(|number| format!("{wanted}-{number}")));
        let name = names
            .find(|name| taken.insert(as_cargo_compares(name)))
            .unwrap_or_default();
        tables.push(Table::from_iter([
            ("name", name),
            ("path", files::shown(source, package)),
        ]));
    }
    Ok(())
}
