//! Decides which of a student's files are the program for each problem. In doubt it picks none, and says so.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::folder::StudentFolder;
use super::names;
use crate::language::source;
use crate::model::{Obstacle, Problem, Program, Solution, Verdict};
use crate::support::digest::Digest;
use crate::support::{files, words};
use crate::workspace::Workspace;
use crate::workspace::programs::Entry;

/// By path, the text of each of a student's sources.
type Texts = HashMap<PathBuf, String>;

impl Workspace {
    /// One for each of `problems`. Every file that plays no part in them gets a remark.
    pub(super) fn submissions(
        &self,
        student: &str,
        own: &mut StudentFolder,
        problems: &[&Problem],
    ) -> Vec<Option<Solution>> {
        let ids: Vec<_> = problems.iter().map(|problem| problem.id.as_str()).collect();
        let (mut sources, mut others) = (vec![Vec::new(); problems.len()], Vec::new());
        let mut texts = Texts::new();
        for file in std::mem::take(&mut own.files) {
            let found =
                if ids.len() == 1 { vec![0] } else { names::problems_in(files::relative(&file, &own.path), &ids) };
            let program = self.setup_of(problems[found.first().copied().unwrap_or(0)]).program(&file);
            texts.extend(program.as_ref().map(|_| (file.clone(), source::read(&file))));
            match (program, &found[..]) {
                (Some(program), &[only]) => sources[only].push(program),
                (None, _) => others.push((file, "it is in no language that the judge knows".to_owned())),
                (_, []) => others.push((file, format!("its name fits no problem ({})", words::some_of(&ids)))),
                (_, several) => {
                    let names = words::some_of(several.iter().map(|&at| ids[at]));
                    others.push((file, format!("its name fits several problems ({names})")));
                }
            }
        }

        let (mut solutions, mut in_use) = (Vec::new(), HashSet::new());
        for (problem, mut sources) in problems.iter().zip(sources) {
            others.extend(drop_copies(&mut sources, &own.path));
            let Some(first) = sources.first().map(|program| program.main.clone()) else {
                solutions.push(None);
                continue;
            };
            let program = match main_of(&sources, &texts) {
                Some(main) => {
                    let program = joined(main, &sources, &texts).of_student(own.path.clone(), problem);
                    in_use.extend(reach(&program, &texts));
                    let unused = format!("{} does not use it", files::shown(&main.main, &own.path));
                    others.extend(sources.iter().map(|source| (source.main.clone(), unused.clone())));
                    Entry::new(&main.main, self.fitted(problem, program))
                }
                None => {
                    let names = words::some_of(sources.iter().map(|source| files::shown(&source.main, &own.path)));
                    let why = format!("there are several files for {} ({names}), and only one may count", problem.id);
                    Entry::new(&first, Err(Obstacle::Skipped(why)))
                }
            };
            solutions.push(Some(self.submission(student, program, own, problem)));
        }
        others.sort();
        for (file, why) in others.iter().filter(|(file, _)| !in_use.contains(file)) {
            own.remark(&files::shown(file, &own.path), why);
        }
        solutions
    }

    fn submission(&self, student: &str, mut entry: Entry, own: &StudentFolder, problem: &Problem) -> Solution {
        // A student's choice of language must not be a JE.
        entry.program =
            entry.program.map_err(|(Obstacle::Skipped(why) | Obstacle::Broken(why))| Obstacle::Skipped(why));
        let name = files::shown(&entry.path, own.path.parent().unwrap_or(&own.path));
        let solution = entry.into_solution(name, vec![Verdict::Accepted]);
        let time_basis = self.setup_of(problem).time_basis(&solution, &problem.solutions);
        Solution { student: Some(student.to_owned()), may_lack_tools: true, time_basis, ..solution }
    }
}

/// The same file handed in twice is no doubt. Returns each copy with a remark.
fn drop_copies(sources: &mut Vec<Program>, folder: &Path) -> Vec<(PathBuf, String)> {
    sources.sort_by_key(|program| program.main.as_os_str().len());
    let (mut firsts, mut copies) = (HashMap::new(), Vec::new());
    sources.retain(|Program { main, .. }| {
        let first = firsts.entry((Digest::of_file(main).ok(), files::extension_of(main))).or_insert(main.clone());
        copies.extend(
            (first != main).then(|| (main.clone(), format!("it is a copy of {}", files::shown(first, folder)))),
        );
        first == main
    });
    copies
}

/// The one source that no other brings in. If there are several, the one of them that has a `main`.
fn main_of<'a>(sources: &'a [Program], texts: &Texts) -> Option<&'a Program> {
    let included: HashSet<_> = sources.iter().flat_map(Program::includes).collect();
    let is_imported = |module: &Program| {
        let imports = |user: &Program| user.family().imports(&texts[&user.main], &files::stem_of(&module.main));
        included.contains(&module.main) || sources.iter().any(|user| user.main != module.main && imports(user))
    };
    let mut tops: Vec<_> = sources.iter().filter(|source| sources.len() == 1 || !is_imported(source)).collect();
    if tops.len() > 1 {
        tops.retain(|source| source.has_main() || source.is_module());
    }
    if let [only] = tops[..] { Some(only) } else { None }
}

/// With the sources that its compiler must be given: the problem's others, and `x.cc` for each `x.h` that it includes.
fn joined(main: &Program, sources: &[Program], texts: &Texts) -> Program {
    let included = main.includes();
    let is_meant = |file: &PathBuf| {
        let has_a_header = included.iter().any(|header| header.with_extension("") == file.with_extension(""));
        has_a_header || sources.iter().any(|source| source.main == *file)
    };
    let is_a_part = |file: &&PathBuf| {
        let is_alike = main.language.extensions.contains(&files::extension_of(file));
        main.family().takes_all_sources()
            && is_alike
            && **file != main.main
            && !included.contains(file)
            && is_meant(file)
    };
    let mut others: Vec<_> = texts.keys().filter(is_a_part).cloned().collect();
    others.sort();
    Program { others, ..main.clone() }
}

/// The files that the program seems to use. This only spares them a remark.
fn reach(program: &Program, texts: &Texts) -> HashSet<PathBuf> {
    let (family, mut waiting) = (program.family(), Vec::from_iter(program.sources().cloned()));
    let mut found = HashSet::from_iter(waiting.clone());
    while let Some(file) = waiting.pop() {
        let is_used =
            |other: &&PathBuf| texts.get(&file).is_some_and(|code| family.may_use(code, &files::stem_of(other)));
        let mut used: Vec<_> = texts.keys().filter(|other| !found.contains(*other)).filter(is_used).cloned().collect();
        used.extend(family.includes(&file));
        waiting.extend(used.into_iter().filter(|other| found.insert(other.clone())));
    }
    found
}
