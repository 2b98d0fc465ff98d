//! Finds, for each problem, the programs among a student's files. Judging then chooses one.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use super::folder::StudentFolder;
use crate::language::source;
use crate::model::{Problem, Program, Solution, Wrapper};
use crate::support::digest::Digest;
use crate::support::{files, words};
use crate::workspace::finding::problem_names::problems_in;
use crate::workspace::finding::programs::{
    Candidate, FoundSolution, Grouping, Offered, Rank, candidates,
};
use crate::workspace::loaded::Workspace;

/// How many of a student's programs are tried for one problem.
const MAX_TRIED: usize = 8;

/// What one student has handed in for one problem.
pub struct Submission {
    /// The likeliest comes first. There is none if nothing was handed in.
    pub programs: Vec<(Solution, Rank)>,
}

/// Sorts students' files by the problem that they are for.
pub struct Sorter<'a> {
    pub workspace: &'a Workspace,
    pub problems: &'a [&'a Problem],
    /// The index of the problem that a file is for when its path names none.
    pub usual_problem: Option<usize>,
}

/// One of a student's sources, with the indices of the problems that its path names.
type NamedSource = (Program, Vec<usize>);

/// Why each file is not judged, unless some program turns out to use it.
type Reasons = BTreeMap<PathBuf, String>;

impl Submission {
    pub fn solutions(&self) -> impl Iterator<Item = &Solution> {
        self.programs.iter().map(|(solution, _)| solution)
    }
}

impl Sorter<'_> {
    /// One for each problem. Every file that plays no part in them is noted as not judged.
    pub fn submissions(&self, student: &str, own: &mut StudentFolder<'_>) -> Vec<Submission> {
        let mut reasons = Reasons::new();
        let sources = self.sources_of(own, &mut reasons);
        let mut submissions = Vec::new();
        for (index, problem) in self.problems.iter().enumerate() {
            let mut programs = Vec::new();
            for found in self.candidates_for(index, &sources, &own.path, &mut reasons) {
                let rank = found.rank;
                programs.push((self.solution(found, problem, student, &own.path), rank));
            }
            submissions.push(Submission { programs });
        }
        let solutions = submissions.iter().flat_map(Submission::solutions);
        forget_what_is_used(&mut reasons, solutions);
        for (file, why) in reasons {
            own.unjudged.add(&files::shown(&file, &own.path), &why);
        }
        submissions
    }

    fn sources_of(&self, own: &StudentFolder<'_>, reasons: &mut Reasons) -> Vec<NamedSource> {
        let ids: Vec<_> = self.problems.iter().map(|it| it.id.as_str()).collect();
        let mut sources = Vec::new();
        for file in &own.files {
            let mut fitting = match ids[..] {
                [_] => vec![0],
                _ => problems_in(files::relative(file, &own.path), &ids),
            };
            if fitting.is_empty() {
                fitting.extend(self.usual_problem);
            }
            let problem = self.problems[fitting.first().copied().unwrap_or(0)];
            let program = self.workspace.program_settings(problem).program(file);
            let why = match fitting[..] {
                _ if program.is_none() => {
                    "it is not a program in a language that the judge knows".into()
                }
                [_] => "no program uses it".into(),
                [] => format!("its name fits no problem ({})", words::some_of(&ids)),
                _ => {
                    let names = words::some_of(fitting.iter().map(|&index| ids[index]));
                    format!("its name fits several problems ({names})")
                }
            };
            reasons.insert(file.clone(), why);
            sources.extend(program.map(|program| (program, fitting)));
        }
        // Of two copies, the one with the shorter path stays.
        sources.sort_by_key(|(program, _)| program.main.as_os_str().len());
        sources
    }

    fn candidates_for(
        &self,
        index: usize,
        sources: &[NamedSource],
        folder: &Path,
        reasons: &mut Reasons,
    ) -> Vec<Candidate> {
        let problem = self.problems[index];
        let mut own: Vec<_> = (0..sources.len()).collect();
        own.retain(|&source| sources[source].1 == [index]);
        let Some(&first) = own.first() else {
            return Vec::new();
        };
        let grouping = self.grouping(problem, &sources[first].0);
        let mut starters = own.clone();
        starters.retain(|&source| can_start(&sources[source].0, grouping));
        if starters.is_empty() {
            // Their builds say what they lack.
            starters.clone_from(&own);
        }
        let mut offered = Vec::new();
        for (source, (program, fitting)) in sources.iter().enumerate() {
            offered.push(Offered {
                program: program.clone(),
                can_start: starters.contains(&source),
                may_join: fitting.is_empty() || fitting.contains(&index),
            });
        }
        let found = candidates(&offered, grouping, &problem.id);
        if let [only] = &found[..] {
            let why = format!(
                "{} does not use it",
                files::shown(&only.program.main, folder)
            );
            for source in own {
                reasons.insert(sources[source].0.main.clone(), why.clone());
            }
            return found;
        }
        let mut found = without_copies(found, folder, reasons);
        for untried in found.split_off(MAX_TRIED.min(found.len())) {
            let why = format!("only {MAX_TRIED} programs are tried for one problem");
            reasons.insert(untried.program.main, why);
        }
        found
    }

    /// Depends on whether the problem has the code that starts a source in this language.
    fn grouping(&self, problem: &Problem, source: &Program) -> Grouping {
        match self.workspace.fitted(problem, source.clone()) {
            Ok(it) if it.driver.is_some() || it.language.wrapper == Some(Wrapper::Calls) => {
                Grouping::StudentsFunction
            }
            _ => Grouping::Student,
        }
    }

    fn solution(
        &self,
        candidate: Candidate,
        problem: &Problem,
        student: &str,
        folder: &Path,
    ) -> Solution {
        let path = candidate.program.main.clone();
        let program = candidate.program.of_student(folder.into(), &problem.folder);
        let mut found = FoundSolution::new(&path, self.workspace.fitted(problem, program));
        // A student's choice of language must not be a JE.
        found.skip_if_broken();
        let name = files::shown(&path, folder.parent().unwrap_or(folder));
        let mut solution = self.workspace.outside_solution(problem, found, name);
        solution.student = Some(student.to_owned());
        solution.may_lack_tools = true;
        solution.on_request = candidate.rank.is_a_module;
        solution
    }
}

/// Where the problem has the `main`, a student's own is only for trying things.
fn can_start(source: &Program, grouping: Grouping) -> bool {
    match grouping {
        Grouping::StudentsFunction => !source::is_named_main(&source.main),
        _ => source.has_main() || source.is_module(),
    }
}

/// The same file handed in twice is one program.
fn without_copies(all: Vec<Candidate>, folder: &Path, reasons: &mut Reasons) -> Vec<Candidate> {
    let mut originals = HashMap::new();
    let mut kept = Vec::new();
    for candidate in all {
        let file = &candidate.program.main;
        let content = (Digest::of_file(file).ok(), files::extension_of(file));
        if let Some(original) = originals.get(&content) {
            reasons.insert(file.clone(), format!("it is a copy of {original}"));
        } else {
            originals.insert(content, files::shown(file, folder));
            kept.push(candidate);
        }
    }
    kept
}

/// A header counts as used if any of the programs' files names it, wherever it lies.
fn forget_what_is_used<'a>(reasons: &mut Reasons, solutions: impl Iterator<Item = &'a Solution>) {
    let mut used = Vec::new();
    for solution in solutions {
        used.push(solution.path.clone());
        used.extend(solution.program.iter().flat_map(Program::parts).cloned());
    }
    reasons.retain(|file, _| !file.ends_with("__init__.py"));
    while let Some(file) = used.pop() {
        reasons.remove(&file);
        let mut headers: Vec<_> = reasons.keys().filter(|it| source::is_header(it)).collect();
        if !headers.is_empty() {
            let code = source::read(&file);
            headers.retain(|it| code.contains(&files::name_of(it)) && !used.contains(it));
            used.extend(headers.into_iter().cloned());
        }
    }
}
