//! Makes a student's submission for each problem. In doubt it picks no file, and says so.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::folder::StudentFolder;
use super::problem_names::problems_in;
use super::program::{self, SourceTexts};
use crate::language::source;
use crate::model::{Problem, Program, Solution, Wrapper};
use crate::support::digest::Digest;
use crate::support::{files, words};
use crate::workspace::finding::programs::FoundSolution;
use crate::workspace::loaded::Workspace;

/// Sorts one student's files.
struct Sorter<'a> {
    workspace: &'a Workspace,
    folder: &'a Path,
    texts: SourceTexts,
    /// Files with the reason why they are not judged, unless some program turns out to use them.
    passed_over: Vec<(PathBuf, String)>,
    in_use: HashSet<PathBuf>,
}

/// One for each of `problems`. Every file that plays no part in them gets a remark.
pub fn of(
    student: &str,
    own: &mut StudentFolder,
    problems: &[&Problem],
    workspace: &Workspace,
) -> Vec<Option<Solution>> {
    let folder = own.path.clone();
    let mut sorter = Sorter {
        workspace,
        folder: &folder,
        texts: SourceTexts::new(),
        passed_over: Vec::new(),
        in_use: HashSet::new(),
    };
    let by_problem = sorter.sources_by_problem(&own.files, problems);
    let mut submissions = Vec::new();
    for (problem, sources) in problems.iter().zip(by_problem) {
        submissions.push(sorter.submission(student, problem, sources));
    }
    sorter.passed_over.sort();
    for (file, why) in &sorter.passed_over {
        if !sorter.in_use.contains(file) {
            own.remark(&sorter.shown(file), why);
        }
    }
    submissions
}

impl Sorter<'_> {
    fn sources_by_problem(&mut self, all: &[PathBuf], problems: &[&Problem]) -> Vec<Vec<Program>> {
        let ids: Vec<_> = problems.iter().map(|problem| problem.id.as_str()).collect();
        let mut sources = vec![Vec::new(); problems.len()];
        for file in all {
            let fitting = match ids[..] {
                [_] => vec![0],
                _ => problems_in(files::relative(file, self.folder), &ids),
            };
            let problem = problems[fitting.first().copied().unwrap_or(0)];
            let Some(program) = self.workspace.program_settings(problem).program(file) else {
                let why = "it is not a program in a language that the judge knows";
                self.pass_over(file, why.into());
                continue;
            };
            self.texts.insert(file.clone(), source::read(file));
            match fitting[..] {
                [only] => sources[only].push(program),
                [] => {
                    let names = words::some_of(&ids);
                    self.pass_over(file, format!("its name fits no problem ({names})"));
                }
                _ => {
                    let names = words::some_of(fitting.iter().map(|&index| ids[index]));
                    self.pass_over(file, format!("its name fits several problems ({names})"));
                }
            }
        }
        sources
    }

    fn submission(
        &mut self,
        student: &str,
        problem: &Problem,
        sources: Vec<Program>,
    ) -> Option<Solution> {
        let sources = self.without_copies(sources);
        let main = if self.has_a_driver(problem, sources.first()?) {
            program::function_among(&sources, &self.texts, &problem.id)
        } else {
            program::main_among(&sources, &self.texts, &problem.id)
        };
        let mut found = match main {
            Some(main) => self.solution_from(main, &sources, problem),
            None => self.undecided(&sources, problem),
        };
        // A student's choice of language must not be a JE.
        found.skip_if_broken();
        let name = files::shown(&found.path, self.folder.parent().unwrap_or(self.folder));
        let mut solution = self.workspace.outside_solution(problem, found, name);
        solution.student = Some(student.to_owned());
        solution.may_lack_tools = true;
        Some(solution)
    }

    /// The same file handed in twice is no doubt. The copy with the shortest path stays.
    fn without_copies(&mut self, mut sources: Vec<Program>) -> Vec<Program> {
        sources.sort_by_key(|source| source.main.as_os_str().len());
        let mut originals = HashMap::new();
        let mut kept = Vec::new();
        for source in sources {
            let file = &source.main;
            match originals.entry((Digest::of_file(file).ok(), files::extension_of(file))) {
                Entry::Occupied(original) => {
                    self.pass_over(file, format!("it is a copy of {}", original.get()));
                }
                Entry::Vacant(place) => {
                    place.insert(self.shown(file));
                    kept.push(source);
                }
            }
        }
        kept
    }

    /// Whether the problem has the code that starts a source in this language.
    fn has_a_driver(&self, problem: &Problem, source: &Program) -> bool {
        let Ok(program) = self.workspace.fitted(problem, source.clone()) else {
            return false;
        };
        program.driver.is_some() || program.language.wrapper == Some(Wrapper::Calls)
    }

    fn solution_from(
        &mut self,
        main: &Program,
        sources: &[Program],
        problem: &Problem,
    ) -> FoundSolution {
        let (program, used) = program::joined(main, sources, &self.texts);
        self.in_use.extend(used);
        let why = format!("{} does not use it", self.shown(&main.main));
        for source in sources {
            self.pass_over(&source.main, why.clone());
        }
        let program = program.of_student(self.folder.to_owned(), &problem.folder);
        FoundSolution::new(&main.main, self.workspace.fitted(problem, program))
    }

    fn undecided(&self, sources: &[Program], problem: &Problem) -> FoundSolution {
        let id = &problem.id;
        let names = words::some_of(sources.iter().map(|source| self.shown(&source.main)));
        let why = format!("there are several files for {id} ({names}), and only one may count");
        FoundSolution::skipped(&sources[0].main, why)
    }

    fn pass_over(&mut self, file: &Path, why: String) {
        self.passed_over.push((file.to_owned(), why));
    }

    fn shown(&self, file: &Path) -> String {
        files::shown(file, self.folder)
    }
}
