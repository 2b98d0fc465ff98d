//! Tells the layers below which of the root's files are cases, and which are solutions.

use std::env;
use std::path::PathBuf;

use anyhow::Result;

use super::Workspace;
use crate::inputs::{Disk, SEARCH_PATHS};
use crate::model::{Case, Problem, Program};
use crate::sandbox::{Plan, Sandbox};
use crate::store::{Entry, Store};
use crate::support::files;

impl Workspace {
    /// The root's files as builds and runs see them, less the reports that the command will write.
    pub fn disk_without(&self, reports: &[PathBuf]) -> Result<Disk> {
        let (top, submissions) = (Store::open(&self.root)?, &self.settings.submissions);
        let store = if submissions.is_some() {
            top.for_grading()?
        } else {
            top.clone()
        };
        let mut disk = Disk::new(&self.root, store, &top.path(Entry::Class));
        let cases_dir = &self.settings.cases_dir;
        let outside = self
            .case_files()
            .filter(|file| !file.starts_with(cases_dir));
        disk.not_in_trees = outside
            .chain([cases_dir, &top.folder().to_owned()])
            .chain(submissions)
            .chain(reports)
            .cloned()
            .collect();
        // Sources with no cases may well be helpers.
        let solutions = self
            .problems
            .iter()
            .filter(|problem| !problem.cases.is_empty())
            .flat_map(|it| &it.solutions);
        let programs = solutions
            .filter(|solution| !solution.on_request)
            .flat_map(|solution| &solution.program);
        disk.solutions = programs.map(|program| program.main.clone()).collect();
        disk.counts_processes = self
            .options
            .values()
            .any(|options| options.process_limit.is_some());
        Ok(disk)
    }

    /// No program in it can read the `reports`.
    pub fn sandbox_without(&self, reports: &[PathBuf]) -> Result<Sandbox> {
        let judged = self
            .problems
            .iter()
            .filter(|it| self.is_strict || it.gives_verdicts());
        let solutions = judged.flat_map(|problem| &problem.solutions);
        let tools = || self.problems.iter().flat_map(Problem::helper_programs);
        let programs = solutions
            .clone()
            .flat_map(|solution| &solution.program)
            .chain(tools());
        // The files beside a guest may be other people's solutions.
        let beside_the_guest = self
            .guest
            .iter()
            .flat_map(|guest| guest.parent())
            .flat_map(files::entries);
        let strangers: Vec<_> = beside_the_guest
            .filter(|file| self.settings.is_solution_source(file))
            .collect();
        let variables =
            SEARCH_PATHS
                .iter()
                .chain(&["LD_LIBRARY_PATH", "JAVA_HOME", "VIRTUAL_ENV", "GOROOT"]);
        Ok(Sandbox::new(Plan {
            root: &self.root,
            state: Store::open(&self.root)?.folder(),
            answers: self
                .case_files()
                .chain([&self.settings.cases_dir])
                .chain(&self.settings.submissions)
                .chain(reports)
                .collect(),
            sources: programs
                .flat_map(Program::sources)
                .chain(solutions.map(|it| &it.path))
                .chain(&strangers)
                .collect(),
            tools: tools().map(|program| &program.main).collect(),
            chosen: &self.settings.sandbox_read,
            search_paths: variables
                .filter_map(env::var_os)
                .flat_map(|it| Vec::from_iter(env::split_paths(&it)))
                .collect(),
        }))
    }

    /// The solutions', and then the checkers and the like.
    pub fn programs(&self) -> impl Iterator<Item = &Program> {
        let solutions = self.problems.iter().flat_map(|problem| &problem.solutions);
        solutions
            .flat_map(|solution| &solution.program)
            .chain(self.problems.iter().flat_map(Problem::helper_programs))
    }

    /// With the list of answers.
    fn case_files(&self) -> impl Iterator<Item = &PathBuf> {
        let files = self
            .problems
            .iter()
            .flat_map(Problem::all_cases)
            .flat_map(Case::files);
        files.chain(self.list.iter().map(|list| &list.path))
    }
}
