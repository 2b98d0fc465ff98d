//! Tells the layers below which of the root's files are cases, and which are solutions.

use std::env;
use std::path::PathBuf;

use anyhow::Result;

use super::Workspace;
use crate::inputs::{Disk, SEARCH_PATHS};
use crate::model::{Case, Problem, Program};
use crate::sandbox::{Sandbox, WorkspaceFiles};
use crate::store::{Entry, Store};
use crate::support::files;

/// Besides [`SEARCH_PATHS`], these variables name folders that a toolchain needs.
const TOOLCHAIN_VARIABLES: [&str; 4] = ["LD_LIBRARY_PATH", "JAVA_HOME", "VIRTUAL_ENV", "GOROOT"];

impl Workspace {
    /// The root's files as builds and runs see them, less the reports that the command will write.
    pub fn disk_without(&self, reports: &[PathBuf]) -> Result<Disk> {
        let top = Store::open(&self.root)?;
        let store = match self.settings.submissions {
            Some(_) => top.for_grading()?,
            None => top.clone(),
        };
        let mut disk = Disk::new(&self.root, store, &top.path(Entry::Class));

        let cases_dir = &self.settings.cases_dir;
        let case_files = self.case_files();
        disk.not_in_trees = case_files
            .filter(|file| !file.starts_with(cases_dir))
            .chain([cases_dir, &top.folder().to_owned()])
            .chain(&self.settings.submissions)
            .chain(reports)
            .cloned()
            .collect();
        disk.solutions = self.sure_solutions().map(|own| own.main.clone()).collect();
        let mut all_options = self.options.values();
        disk.counts_processes = all_options.any(|options| options.process_limit.is_some());
        Ok(disk)
    }

    /// No program in the sandbox can read the `reports`.
    pub fn sandbox_without(&self, reports: &[PathBuf]) -> Result<Sandbox> {
        let mut answers: Vec<_> = self.case_files().collect();
        answers.push(&self.settings.cases_dir);
        answers.extend(&self.settings.submissions);
        answers.extend(reports);

        let neighbours = self.sources_beside_given_solution();
        let mut sources = Vec::from_iter(&neighbours);
        sources.extend(self.helper_programs().flat_map(Program::sources));
        for problem in &self.problems {
            if !self.has_cases_folder() && !problem.gives_verdicts() {
                continue;
            }
            for solution in &problem.solutions {
                sources.push(&solution.path);
                sources.extend(solution.program.iter().flat_map(Program::sources));
            }
        }
        Ok(Sandbox::new(WorkspaceFiles {
            root: &self.root,
            state: Store::open(&self.root)?.folder(),
            answers: answers.into_iter().collect(),
            sources: sources.into_iter().collect(),
            tools: self.helper_programs().map(|tool| &tool.main).collect(),
            chosen: &self.settings.sandbox_read,
            search_paths: search_paths(),
        }))
    }

    /// The solutions' programs, and then the checkers and the like.
    pub fn programs(&self) -> impl Iterator<Item = &Program> {
        let solutions = self.problems.iter().flat_map(|problem| &problem.solutions);
        solutions
            .flat_map(|solution| &solution.program)
            .chain(self.helper_programs())
    }

    fn helper_programs(&self) -> impl Iterator<Item = &Program> {
        self.problems.iter().flat_map(Problem::helper_programs)
    }

    /// Sources with no cases, and those that are judged only on request, may well be modules.
    fn sure_solutions(&self) -> impl Iterator<Item = &Program> {
        self.problems
            .iter()
            .filter(|problem| !problem.cases.is_empty())
            .flat_map(|problem| &problem.solutions)
            .filter(|solution| !solution.on_request)
            .flat_map(|solution| &solution.program)
    }

    /// The files beside the one of `--solution` may be other people's solutions.
    fn sources_beside_given_solution(&self) -> Vec<PathBuf> {
        let Some(folder) = self.given_solution.as_ref().and_then(|path| path.parent()) else {
            return Vec::new();
        };
        files::entries(folder)
            .filter(|file| self.settings.is_solution_source(file))
            .collect()
    }

    /// The list of answers counts as one of them.
    fn case_files(&self) -> impl Iterator<Item = &PathBuf> {
        let cases = self.problems.iter().flat_map(Problem::all_cases);
        let list = self.list.iter().map(|list| &list.path);
        let answers = self.list.iter().flat_map(|list| list.answers.values());
        let own_files = answers.map(|answer| &answer.list);
        cases.flat_map(Case::files).chain(list).chain(own_files)
    }
}

fn search_paths() -> Vec<PathBuf> {
    let variables = SEARCH_PATHS.iter().chain(&TOOLCHAIN_VARIABLES);
    let mut paths = Vec::new();
    for value in variables.filter_map(env::var_os) {
        paths.extend(env::split_paths(&value));
    }
    paths
}
