//! Writes the first files of a workspace.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::changes::Changes;
use super::package::{self, Target};
use super::workflow::Workflow;
use crate::workspace::{Workspace, settings};

const SAMPLE_FOLDERS: [&str; 2] = ["problems/sum", "cases/sum"];
const SAMPLE_MODULE: &str = "problems/sum/solution.rs";
const SAMPLE: [(&str, &str); 6] = [
    (
        "problems/sum/README.md",
        "# sum\n\nRead integers until the input ends, and print their sum.\n",
    ),
    (SAMPLE_MODULE, include_str!("templates/sample.rs.txt")),
    ("cases/sum/sample-1.inp", "1 2 3\n"),
    ("cases/sum/sample-1.cor", "6\n"),
    ("cases/sum/sample-2.inp", "-5\n5000000000\n"),
    ("cases/sum/sample-2.cor", "4999999995\n"),
];

pub struct Initialized {
    pub written: Vec<PathBuf>,
    /// The user's own files, which stand where a new one would have gone.
    pub kept: Vec<PathBuf>,
}

/// Makes a workspace with a sample problem.
pub fn workspace(root: &Path, workflow: &Workflow) -> Result<Initialized> {
    let mut plan = NewFiles::new(root);
    ensure!(
        !plan.has(settings::FILE_NAME),
        "{} is there already, so this is a workspace",
        root.join(settings::FILE_NAME).display()
    );
    plan.add_workflow(workflow);
    plan.add_sample();
    plan.add_settings();
    plan.apply()
}

/// A collection lacks only its workflow. A cases folder would end the judging of it.
pub fn collection(root: &Path, workflow: &Workflow) -> Result<Initialized> {
    let mut plan = NewFiles::new(root);
    plan.add_workflow(workflow);
    plan.apply()
}

/// Makes a workspace with no sample and no workflow. Returns the paths written.
pub fn bare(workspace: &Workspace) -> Result<Vec<PathBuf>> {
    let mut plan = NewFiles::new(&workspace.root);
    if !plan.has(settings::FILE_NAME) {
        plan.add_settings();
    }
    let cases = &workspace.settings.cases_dir;
    std::fs::create_dir_all(cases).with_context(|| format!("cannot make {}", cases.display()))?;
    Ok(plan.apply()?.written)
}

/// The files to write in a root.
struct NewFiles<'a> {
    root: &'a Path,
    changes: Changes,
    kept: Vec<PathBuf>,
}

impl<'a> NewFiles<'a> {
    fn new(root: &'a Path) -> Self {
        Self {
            root,
            changes: Changes::default(),
            kept: Vec::new(),
        }
    }

    fn add_workflow(&mut self, workflow: &Workflow) {
        if !self.changes.create(workflow.path.clone(), workflow.text()) {
            self.kept.push(workflow.path.clone());
        }
    }

    fn add_sample(&mut self) {
        // Half a sample beside the user's own files could make a pair that does not match.
        if SAMPLE_FOLDERS.iter().any(|folder| self.has(folder)) {
            return;
        }
        for (path, content) in SAMPLE {
            self.create(path, content);
        }
        // Cargo's files could get in the way of the user's own.
        if self.has("problems") {
            return;
        }
        let module = Target::of_problem("sum", self.root.join(SAMPLE_MODULE));
        package::start_shared(&mut self.changes, &self.root.join("problems"), module);
    }

    /// Adds the settings of the judge, and those of git.
    fn add_settings(&mut self) {
        let comment = "# Cases are compared byte for byte.";
        if !self.create(".gitattributes", &format!("{comment}\ncases/** -text\n")) {
            self.kept.push(self.root.join(".gitattributes"));
            self.create("cases/.gitattributes", &format!("{comment}\n* -text\n"));
        }
        self.create(settings::FILE_NAME, include_str!("templates/settings.toml"));
    }

    fn has(&self, path: &str) -> bool {
        self.changes.will_have(&self.root.join(path))
    }

    fn create(&mut self, path: &str, content: &str) -> bool {
        self.changes.create(self.root.join(path), content)
    }

    fn apply(self) -> Result<Initialized> {
        Ok(Initialized {
            written: self.changes.apply(self.root)?,
            kept: self.kept,
        })
    }
}
