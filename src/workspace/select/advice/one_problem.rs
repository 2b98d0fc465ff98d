//! Gives the lines that would join one source to cases that have no solution.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use toml_edit::Key;

use crate::model::{Case, NAME, Problem, Solution};
use crate::support::{files, words};
use crate::workspace::finding::jutge_id;
use crate::workspace::finding::owners::folder_of;
use crate::workspace::loaded::Workspace;

/// How much of its name a case must share with a source to be offered to it.
const LEAST_LIKENESS: f32 = 0.5;

/// The sources in one folder, by their stems in lower case.
type Neighbours<'a> = BTreeMap<String, (&'a Problem, &'a Solution)>;

impl Workspace {
    /// For a case that nothing is judged on, though a source of much the same name lies beside it.
    pub fn lines_for_neighbours(&self) -> Option<String> {
        if !self.is_searched() {
            return None;
        }
        let sources = self.idle_sources();
        let mut cases = self.idle_problems().flat_map(|problem| &problem.cases);
        cases.find_map(|case| {
            let neighbours = sources.get(folder_of_input(case)?)?;
            let stems = Vec::from_iter(neighbours.keys().map(String::as_str));
            let name = case.name.to_lowercase();
            let likeliest = similar::get_close_matches(&*name, &stems, 1, LEAST_LIKENESS);
            let (problem, solution) = neighbours[*likeliest.first()?];
            self.lines_for_one(problem, solution, case)
        })
    }

    /// An example, for a root in which nothing suggests whose a case is.
    pub(super) fn lines_for_any_case(&self, problem: &Problem) -> Option<String> {
        let case = self.without_solutions().next()?;
        self.lines_for_one(problem, problem.solutions.first()?, case)
    }

    /// Those on which nothing is judged. A Jutge problem has found all that has its id.
    fn idle_problems(&self) -> impl Iterator<Item = &Problem> {
        self.problems.iter().filter(|problem| {
            let are_held_back = problem.solutions.iter().all(|own| own.on_request);
            (problem.cases.is_empty() || are_held_back) && jutge_id(problem.id.as_ref()).is_none()
        })
    }

    /// By folder. A setting could not single out a source whose stem another has.
    fn idle_sources(&self) -> HashMap<&Path, Neighbours<'_>> {
        let stem_of = |solution: &Solution| files::stem_of(&solution.path).to_lowercase();
        let all = self.problems.iter().flat_map(|problem| &problem.solutions);
        let stems = Vec::from_iter(all.map(stem_of));
        let repeated = words::repeated(stems.iter());
        let mut sources = HashMap::<_, Neighbours<'_>>::new();
        for problem in self.idle_problems() {
            for solution in problem.solutions.iter().filter(|own| own.program.is_ok()) {
                let stem = stem_of(solution);
                if !repeated.contains(&stem) {
                    let neighbours = sources.entry(folder_of(&solution.path)).or_default();
                    neighbours.insert(stem, (problem, solution));
                }
            }
        }
        sources
    }

    fn lines_for_one(&self, problem: &Problem, solution: &Solution, case: &Case) -> Option<String> {
        let example = [case.input.as_ref()?, case.expected_file()?].map(|file| self.shown(file));
        let name = files::name_of(case.name.as_ref());
        let takes_the_folder = self.is_among_its_like(case);
        let patterns = example.clone().map(|path| match path.rsplit_once(&name) {
            Some((before, after)) if takes_the_folder => format!("/{before}{NAME}{after}"),
            _ => format!("/{path}"),
        });
        let mut id = problem.id.clone();
        if problem.solutions.len() > 1 || problem.folder == self.root {
            id = files::stem_of(&solution.path);
        }
        let [input, expected] = example;
        Some(format!(
            "If {} turns {input} into {expected}, this joins them. {}",
            self.shown(&solution.path),
            self.lines(&format!("[problems.{}]", Key::new(id)), &patterns)
        ))
    }

    /// Whether the other cases in its folder differ from it only in their numbers.
    fn is_among_its_like(&self, case: &Case) -> bool {
        let letters = |case: &Case| case.name.replace(|it: char| it.is_ascii_digit(), "");
        let all = self.problems.iter().flat_map(|problem| &problem.cases);
        let mut beside = all.filter(|other| folder_of_input(other) == folder_of_input(case));
        beside.all(|other| letters(other) == letters(case))
    }
}

fn folder_of_input(case: &Case) -> Option<&Path> {
    case.input.as_ref()?.parent()
}
