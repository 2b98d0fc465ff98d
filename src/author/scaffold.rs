//! A new problem's starter, and Rust files' Cargo targets.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use toml_edit::{ArrayOfTables, DocumentMut, Item, Table, value};

use super::changes::Changes;
use crate::build::Manifest;
use crate::language::source;
use crate::model::Problem;
use crate::support::files;
use crate::workspace::Workspace;

/// A crate's name and version.
type Dependency = (&'static str, &'static str);

/// The `problems` library, with the crates that each module needs.
const MODULES: [(&str, &str, &[Dependency]); 3] = [
    ("random", include_str!("library/random.rs"), &[]),
    ("scan", include_str!("library/scan.rs"), &[]),
    ("canvas", include_str!("library/canvas.rs"), &[("csscolorparser", "0.9"), ("png", "0.18")]),
];

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum StarterLanguage {
    #[default]
    #[value(alias = "rust")]
    Rs,
    #[value(alias = "c++")]
    Cc,
    Cpp,
    #[value(alias = "python")]
    Py,
}

#[derive(Debug, Clone, Copy)]
pub struct Starter {
    pub language: StarterLanguage,
    pub draws: bool,
}

impl Starter {
    fn file(self) -> (&'static str, &'static str) {
        let pick = |text, image| if self.draws { image } else { text };
        let cpp = pick(include_str!("templates/text.cc"), include_str!("templates/image.cc"));
        let rust = pick(include_str!("templates/text.rs.txt"), include_str!("templates/image.rs.txt"));
        let python = pick(include_str!("templates/text.py"), include_str!("templates/image.py"));
        match self.language {
            StarterLanguage::Rs => ("solution.rs", rust),
            StarterLanguage::Cc => ("solution.cc", cpp),
            StarterLanguage::Cpp => ("solution.cpp", cpp),
            StarterLanguage::Py => ("solution.py", python),
        }
    }
}

pub fn require_workspace(workspace: &Workspace) -> Result<()> {
    let is_blank = workspace.problems.is_empty() && workspace.root.join(crate::workspace::settings::FILE_NAME).exists();
    let why = "is not a workspace, as it has no cases folder; `judge init` starts one";
    ensure!(workspace.is_strict || is_blank, "{} {why}", workspace.root.display());
    Ok(())
}

/// Starts a problem, or registers the Rust files of one that has solutions. Returns the paths written.
pub fn new_problem(workspace: &Workspace, id: &str, starter: Starter) -> Result<Vec<PathBuf>> {
    super::check_id(id)?;
    require_workspace(workspace)?;
    let mut changes = Changes::default();
    let existing = workspace.problems.iter().find(|problem| problem.id == id);
    match existing.filter(|problem| problem.solutions.iter().any(|solution| solution.path.is_file())) {
        None => add_starter(&mut changes, workspace, id, starter)?,
        Some(problem) => {
            let sources = unregistered(workspace, problem);
            if sources.is_empty() || starter.language != StarterLanguage::Rs {
                bail!("`{id}` exists already, and has no Rust file to register");
            }
            let draws = starter.draws || sources.iter().any(|source| source::read(source).contains("canvas"));
            register(&mut changes, workspace, id, &sources, draws)?;
        }
    }
    let written = changes.apply()?;
    std::fs::create_dir_all(workspace.settings.cases_dir.join(id))?;
    Ok(written)
}

pub(super) fn add_starter(changes: &mut Changes, workspace: &Workspace, id: &str, starter: Starter) -> Result<()> {
    let folder = workspace.settings.problems_dir.join(id);
    let (name, code) = starter.file();
    ensure!(changes.create(folder.join(name), code), "{} is there already", workspace.shown(&folder.join(name)));
    changes.create(folder.join("README.md"), format!("# {id}\n\nThe statement goes here.\n"));
    if starter.language == StarterLanguage::Rs {
        register(changes, workspace, id, &[folder.join(name)], starter.draws)?;
    }
    Ok(())
}

/// Golfed files stay out, so that the linters leave them alone.
fn unregistered(workspace: &Workspace, problem: &Problem) -> Vec<PathBuf> {
    let manifest = Manifest::read(&workspace.settings.problems_dir.join("Cargo.toml")).ok();
    let programs = problem.solutions.iter().flat_map(|solution| &solution.program).chain(problem.helper_programs());
    let sources = programs.map(|program| program.main.clone()).filter(|source| files::extension_of(source) == "rs");
    let is_registered = |source: &Path| manifest.as_ref().is_some_and(|manifest| manifest.may_build(source));
    sources.filter(|source| !files::stem_of(source).starts_with("golf") && !is_registered(source)).collect()
}

fn register(changes: &mut Changes, workspace: &Workspace, id: &str, sources: &[PathBuf], draws: bool) -> Result<()> {
    let package = &workspace.settings.problems_dir;
    let modules: Vec<_> = MODULES.iter().filter(|(name, ..)| draws || *name != "canvas").collect();
    let mut crates = Vec::new();
    for (name, code, needs) in &modules {
        if changes.create(package.join(format!("src/{name}.rs")), *code) {
            crates.extend_from_slice(needs);
        }
    }
    changes.edit(&package.join("src/lib.rs"), "//! What the solutions share.\n\n", |text| {
        let lines = modules.iter().map(|(name, ..)| format!("pub mod {name};\n"));
        let addition: String = lines.filter(|line| !text.contains(line.trim_end())).collect();
        Ok(format!("{text}{}{addition}", if text.ends_with('\n') || addition.is_empty() { "" } else { "\n" }))
    })?;
    let manifest = package.join("Cargo.toml");
    if !manifest.exists() {
        changes.create(package.join(".gitignore"), "/target\n");
    }
    changes.edit_toml(&manifest, include_str!("templates/manifest.toml"), |document| {
        for (name, version) in crates {
            let table = document.entry("dependencies").or_insert_with(toml_edit::table).as_table_like_mut();
            table.context("`dependencies` is not a table")?.entry(name).or_insert(value(version));
        }
        sources.iter().try_for_each(|source| add_target(document, id, source, package))
    })
}

fn add_target(document: &mut DocumentMut, id: &str, source: &Path, package: &Path) -> Result<()> {
    let path = files::shown(source, package);
    let targets = document.entry("bin").or_insert(Item::ArrayOfTables(ArrayOfTables::new()));
    let targets = targets.as_array_of_tables_mut().context("`bin` is not a list of [[bin]] tables")?;
    let field = |target: &Table, key: &str| target.get(key).and_then(Item::as_str).unwrap_or_default().to_owned();
    if targets.iter().any(|target| field(target, "path") == path) {
        return Ok(());
    }
    // A bare `build` or `judge` as a name would collide with Cargo's own files.
    let is_odd = |letter: char| !letter.is_ascii_alphanumeric() && letter != '-';
    let wanted = format!("{id}-{}", files::stem_of(source)).replace(is_odd, "_");
    let wanted = if wanted.starts_with('-') { format!("_{wanted}") } else { wanted };
    let same = |left: &str, right: &str| left.replace('-', "_").eq_ignore_ascii_case(&right.replace('-', "_"));
    let mut names = std::iter::once(wanted.clone()).chain((2..).map(|number| format!("{wanted}-{number}")));
    let name = names.find(|name| !targets.iter().any(|target| same(&field(target, "name"), name))).unwrap_or_default();
    targets.push(Table::from_iter([("name", name), ("path", path)]));
    Ok(())
}
