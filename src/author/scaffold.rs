//! A new problem's starter.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::changes::Changes;
use super::targets::{self, MANIFEST};
use crate::build::Manifest;
use crate::language::source;
use crate::model::Problem;
use crate::support::files;
use crate::workspace::Workspace;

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
        None => add_starters(&mut changes, workspace, &[(id, starter)])?,
        Some(problem) => {
            let has_own_package = problem.folder.join(MANIFEST).is_file();
            let package = if has_own_package { &problem.folder } else { &workspace.settings.problems_dir };
            let mut sources: Vec<_> = unregistered(problem, package).into_iter().map(|source| (id, source)).collect();
            let draws = starter.draws || sources.iter().any(|(_, source)| source::read(source).contains("canvas"));
            if has_own_package {
                targets::register_in_own_package(&mut changes, package, &std::mem::take(&mut sources))?;
            }
            targets::register(&mut changes, workspace, &sources, draws)?;
            let has_work = changes.paths().next().is_some() && starter.language == StarterLanguage::Rs;
            ensure!(has_work, "`{id}` exists already, and has no Rust file to register");
        }
    }
    let written = changes.apply()?;
    std::fs::create_dir_all(workspace.settings.cases_dir.join(id))?;
    Ok(written)
}

pub(super) fn add_starters(changes: &mut Changes, workspace: &Workspace, starters: &[(&str, Starter)]) -> Result<()> {
    let (mut sources, mut draws) = (Vec::new(), false);
    for &(id, starter) in starters {
        let (folder, (name, code)) = (workspace.settings.problems_dir.join(id), starter.file());
        let shown = workspace.shown(&folder);
        ensure!(changes.create(folder.join(name), code), "{shown}/{name} is there already");
        changes.create(folder.join("README.md"), format!("# {id}\n\nThe statement goes here.\n"));
        if starter.language == StarterLanguage::Rs {
            ensure!(!folder.join(MANIFEST).exists(), "{shown} is a Cargo package of its own; write its src/main.rs");
            sources.push((id, folder.join(name)));
            draws |= starter.draws;
        }
    }
    targets::register(changes, workspace, &sources, draws)
}

/// Golfed files stay out, so that the linters leave them alone.
fn unregistered(problem: &Problem, package: &Path) -> Vec<PathBuf> {
    let manifest = Manifest::read(&package.join(MANIFEST)).ok();
    let programs = problem.solutions.iter().flat_map(|solution| &solution.program).chain(problem.helper_programs());
    let sources = programs.map(|program| program.main.clone()).filter(|source| files::extension_of(source) == "rs");
    let is_registered = |source: &Path| manifest.as_ref().is_some_and(|manifest| manifest.may_build(source));
    sources.filter(|source| !files::stem_of(source).starts_with("golf") && !is_registered(source)).collect()
}
