//! Finds the problems and solutions that a command line names.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::Workspace;
use super::pattern::{Pattern, Patterns};
use crate::model::{Problem, Program, Solution};
use crate::support::{files, words};

/// A problem, and those of its solutions that the targets name.
pub struct Named<'a> {
    pub problem: &'a Problem,
    pub solutions: Vec<(&'a Solution, Naming)>,
}

/// How directly a target names a solution.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Naming {
    Broadly,
    ByFile,
}

/// Each target is a problem's id, a glob, a folder or a source file.
struct Targets<'a> {
    by_name: Patterns<'a>,
    by_path: HashMap<PathBuf, Vec<usize>>,
    /// The indices of those that have named something.
    used: BTreeSet<usize>,
}

impl Workspace {
    pub(super) fn everything(&self) -> Vec<Named<'_>> {
        self.problems.iter().map(Named::whole).collect()
    }

    /// With no targets, everything. Each target must name something.
    pub(super) fn named(&self, folder: &Path, texts: &[String]) -> Result<Vec<Named<'_>>> {
        if texts.is_empty() {
            return Ok(self.everything());
        }
        let patterns: Vec<_> = texts
            .iter()
            .map(|text| Pattern::new(text.trim_end_matches('/')))
            .collect();
        let mut targets = Targets {
            by_name: Patterns::new(&patterns),
            by_path: HashMap::new(),
            used: BTreeSet::new(),
        };
        let path_of = |text: &str| files::normalized(&folder.join(text));
        // An id wins over a folder that happens to share its name.
        let is_id: Vec<_> = texts
            .iter()
            .map(|text| self.problem(text).is_some())
            .collect();
        for (index, text) in texts.iter().enumerate().filter(|(index, _)| !is_id[*index]) {
            targets
                .by_path
                .entry(path_of(text))
                .or_default()
                .push(index);
        }
        let named = self
            .problems
            .iter()
            .filter_map(|problem| self.named_in(problem, &mut targets, &is_id))
            .collect();
        if let Some((_, text)) = texts
            .iter()
            .enumerate()
            .find(|(index, _)| !targets.used.contains(index))
        {
            let mut broken = self.problems.iter().flat_map(Problem::broken);
            if let Some((_, why)) = broken.find(|(whole, _)| path_of(text).starts_with(&whole.path))
            {
                bail!("{why}");
            }
            ensure!(
                !path_of(text).exists(),
                "`{text}` is no solution of any problem, and holds none"
            );
            let advice = self
                .how_to_add_answers()
                .map(|advice| format!("\n  {advice}"));
            let advice = advice.unwrap_or_else(|| words::nearest(text, self.ids()));
            bail!("`{text}` matches no problem, folder or file{advice}");
        }
        Ok(named)
    }

    fn named_in<'a>(
        &self,
        problem: &'a Problem,
        targets: &mut Targets<'_>,
        is_id: &[bool],
    ) -> Option<Named<'a>> {
        let own_folders = [&problem.folder, &problem.case_folder]
            .into_iter()
            .filter(|_| {
                self.is_strict || (!problem.cases.is_empty() && !problem.policy.shares_its_folders)
            });
        let by_id = targets.by_name.matching(&problem.id);
        let is_whole = targets.name(by_id, own_folders.flat_map(|folder| folder.ancestors()));
        let solutions = problem.solutions.iter().filter_map(|solution| {
            // `vase/golf.rs`, as reports name it, works from any folder.
            let names = [
                self.shown(&solution.path),
                format!("{}/{}", problem.id, solution.name),
            ];
            let by_name = names
                .iter()
                .flat_map(|name| targets.by_name.matching(name))
                .filter(|&index| !is_id[index])
                .collect();
            let own_files = solution
                .program
                .iter()
                .flat_map(Program::sources)
                .chain([&solution.path]);
            let by_file = targets.name(by_name, own_files.map(PathBuf::as_path));
            let by_folder = targets.name(BTreeSet::new(), solution.path.ancestors());
            (by_file || by_folder || is_whole).then_some((
                solution,
                if by_file {
                    Naming::ByFile
                } else {
                    Naming::Broadly
                },
            ))
        });
        Some(Named {
            problem,
            solutions: solutions.collect(),
        })
        .filter(|it| is_whole || !it.solutions.is_empty())
    }
}

impl<'a> Named<'a> {
    fn whole(problem: &'a Problem) -> Self {
        Self {
            problem,
            solutions: problem
                .solutions
                .iter()
                .map(|solution| (solution, Naming::Broadly))
                .collect(),
        }
    }
}

impl Targets<'_> {
    /// Marks as used those `found` by name, and those that are one of `paths`. Says whether there were any.
    fn name<'p>(
        &mut self,
        mut found: BTreeSet<usize>,
        paths: impl Iterator<Item = &'p Path>,
    ) -> bool {
        found.extend(paths.filter_map(|path| self.by_path.get(path)).flatten());
        self.used.extend(&found);
        !found.is_empty()
    }
}
