//! Finds the problems and solutions that a command line names.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use anyhow::{Error, Result, anyhow};

use crate::model::{Problem, Program, Solution};
use crate::support::{files, words};
use crate::workspace::loaded::Workspace;
use crate::workspace::settings::{Pattern, Patterns};

/// A problem, and those of its solutions that the targets name.
pub struct NamedProblem<'a> {
    pub problem: &'a Problem,
    pub solutions: Vec<NamedSolution<'a>>,
}

pub struct NamedSolution<'a> {
    pub solution: &'a Solution,
    /// A target names the solution itself, and not only its problem or a folder above it.
    pub is_named_by_file: bool,
}

/// Each target is a problem's id, a glob, a folder or a source file. All go by their indices.
struct TargetMatcher<'a> {
    by_name: Patterns<'a>,
    by_path: HashMap<PathBuf, Vec<usize>>,
    /// The targets that are ids. An id wins over a file or folder that shares its name.
    ids: BTreeSet<usize>,
    /// The targets that have named something.
    used: BTreeSet<usize>,
}

/// No targets name everything. Each target must name something.
pub fn named<'a>(
    workspace: &'a Workspace,
    folder: &Path,
    targets: &[String],
) -> Result<Vec<NamedProblem<'a>>> {
    if targets.is_empty() {
        return Ok(everything(workspace));
    }
    let patterns: Vec<_> = targets
        .iter()
        .map(|target| Pattern::new(target.trim_end_matches('/')))
        .collect();
    let mut matcher = TargetMatcher::new(workspace, folder, targets, &patterns);
    let mut named = Vec::new();
    for problem in &workspace.problems {
        named.extend(matcher.named_in(problem, workspace));
    }
    for (index, target) in targets.iter().enumerate() {
        if !matcher.used.contains(&index) {
            return Err(why_nothing_matches(workspace, folder, target));
        }
    }
    Ok(named)
}

pub fn everything(workspace: &Workspace) -> Vec<NamedProblem<'_>> {
    workspace.problems.iter().map(NamedProblem::whole).collect()
}

impl<'a> NamedProblem<'a> {
    fn whole(problem: &'a Problem) -> Self {
        let solutions = problem.solutions.iter().map(|solution| NamedSolution {
            solution,
            is_named_by_file: false,
        });
        Self {
            problem,
            solutions: solutions.collect(),
        }
    }
}

impl NamedSolution<'_> {
    pub fn is_wanted(&self) -> bool {
        self.is_named_by_file || !self.solution.on_request || !self.solution.rivals.is_empty()
    }
}

impl<'p> TargetMatcher<'p> {
    fn new(
        workspace: &Workspace,
        folder: &Path,
        targets: &[String],
        patterns: &'p [Pattern],
    ) -> Self {
        let mut matcher = Self {
            by_name: Patterns::new(patterns),
            by_path: HashMap::new(),
            ids: BTreeSet::new(),
            used: BTreeSet::new(),
        };
        for (index, target) in targets.iter().enumerate() {
            if workspace.problem(target).is_some() {
                matcher.ids.insert(index);
            } else {
                let path = files::normalized(&folder.join(target));
                matcher.by_path.entry(path).or_default().push(index);
            }
        }
        matcher
    }

    fn named_in<'a>(
        &mut self,
        problem: &'a Problem,
        workspace: &Workspace,
    ) -> Option<NamedProblem<'a>> {
        let is_named_whole = self.mark_used(self.naming_problem(problem, workspace));
        let mut solutions = Vec::new();
        for solution in &problem.solutions {
            let is_named_by_file = self.mark_used(self.naming_file(solution, problem, workspace));
            let is_named_by_folder = self.mark_used(self.at(solution.path.ancestors()));
            if is_named_whole || is_named_by_file || is_named_by_folder {
                solutions.push(NamedSolution {
                    solution,
                    is_named_by_file,
                });
            }
        }
        if !is_named_whole && solutions.is_empty() {
            return None;
        }
        Some(NamedProblem { problem, solutions })
    }

    fn naming_problem(&self, problem: &Problem, workspace: &Workspace) -> BTreeSet<usize> {
        let mut targets = self.by_name.matching(&problem.id);
        let owns_its_folders = !problem.cases.is_empty() && !problem.policy.shares_its_folders;
        if workspace.has_cases_folder() || owns_its_folders {
            targets.extend(self.at(problem.folder.ancestors()));
            targets.extend(self.at(problem.case_folder.ancestors()));
        }
        targets
    }

    fn naming_file(
        &self,
        solution: &Solution,
        problem: &Problem,
        workspace: &Workspace,
    ) -> BTreeSet<usize> {
        let mut targets = self.by_name.matching(&workspace.shown(&solution.path));
        // `vase/golf.rs`, as reports name it, works from any folder.
        let reported = format!("{}/{}", problem.id, solution.name);
        targets.extend(self.by_name.matching(&reported));
        targets.retain(|index| !self.ids.contains(index));

        let sources = solution.program.iter().flat_map(Program::sources);
        targets.extend(self.at(sources.chain([&solution.path]).map(PathBuf::as_path)));
        targets
    }

    /// The targets that are one of these paths.
    fn at<'a>(&self, paths: impl Iterator<Item = &'a Path>) -> BTreeSet<usize> {
        let targets = paths.filter_map(|path| self.by_path.get(path));
        targets.flatten().copied().collect()
    }

    /// Says whether there were any.
    fn mark_used(&mut self, targets: BTreeSet<usize>) -> bool {
        self.used.extend(&targets);
        !targets.is_empty()
    }
}

fn why_nothing_matches(workspace: &Workspace, folder: &Path, target: &str) -> Error {
    let path = files::normalized(&folder.join(target));
    let mut broken = workspace.problems.iter().flat_map(Problem::broken);
    if let Some((_, why)) = broken.find(|(solution, _)| path.starts_with(&solution.path)) {
        return anyhow!("{why}");
    }
    if path.exists() {
        return anyhow!("`{target}` is no solution of any problem, and holds none");
    }
    let advice = match workspace.how_to_add_answers() {
        Some(advice) => format!("\n  {advice}"),
        None => words::nearest(target, workspace.ids()),
    };
    anyhow!("`{target}` matches no problem, folder or file{advice}")
}
