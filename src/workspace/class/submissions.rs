//! Decides which of a student's files are the program for each problem. In doubt it picks none, and says so.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::folder::StudentFolder;
use super::names;
use crate::language::source;
use crate::model::{Obstacle, Problem, Program, Solution, Verdict, Wrapper};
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
            let found = if ids.len() == 1 {
                vec![0]
            } else {
                names::problems_in(files::relative(&file, &own.path), &ids)
            };
            let program = self
                .setup_of(problems[found.first().copied().unwrap_or(0)])
                .program(&file);
            texts.extend(
                program
                    .as_ref()
                    .map(|_| (file.clone(), source::read(&file))),
            );
            match (program, &found[..]) {
                (Some(program), &[only]) => sources[only].push(program),
                (None, _) => others.push((
                    file,
                    "it is not a program in a language that the judge knows".to_owned(),
                )),
                (_, []) => others.push((
                    file,
                    format!("its name fits no problem ({})", words::some_of(&ids)),
                )),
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
            let fitted = self.fitted(problem, sources[0].clone());
            let has_a_driver = fitted
                .is_ok_and(|it| it.driver.is_some() || it.language.wrapper == Some(Wrapper::Calls));
            let program = match main_of(&sources, &texts, problem, has_a_driver) {
                Some(main) => {
                    let (program, used) = joined(main, &sources, &texts);
                    let program = program.of_student(own.path.clone(), problem);
                    in_use.extend(used);
                    let unused = format!("{} does not use it", files::shown(&main.main, &own.path));
                    others.extend(
                        sources
                            .iter()
                            .map(|source| (source.main.clone(), unused.clone())),
                    );
                    Entry::new(&main.main, self.fitted(problem, program))
                }
                None => {
                    let names = words::some_of(
                        sources
                            .iter()
                            .map(|source| files::shown(&source.main, &own.path)),
                    );
                    let why = format!(
                        "there are several files for {} ({names}), and only one may count",
                        problem.id
                    );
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

    fn submission(
        &self,
        student: &str,
        mut entry: Entry,
        own: &StudentFolder,
        problem: &Problem,
    ) -> Solution {
        // A student's choice of language must not be a JE.
        entry.program = entry
            .program
            .map_err(|(Obstacle::Skipped(why) | Obstacle::Broken(why))| Obstacle::Skipped(why));
        let name = files::shown(&entry.path, own.path.parent().unwrap_or(&own.path));
        let solution = entry.into_solution(name, vec![Verdict::Accepted]);
        let time_basis = self
            .setup_of(problem)
            .time_basis(&solution, &problem.solutions);
        Solution {
            student: Some(student.to_owned()),
            may_lack_tools: true,
            time_basis,
            ..solution
        }
    }
}

/// The same file handed in twice is no doubt. Returns each copy with a remark.
fn drop_copies(sources: &mut Vec<Program>, folder: &Path) -> Vec<(PathBuf, String)> {
    sources.sort_by_key(|program| program.main.as_os_str().len());
    let (mut firsts, mut copies) = (HashMap::new(), Vec::new());
    sources.retain(|Program { main, .. }| {
        let first = firsts
            .entry((Digest::of_file(main).ok(), files::extension_of(main)))
            .or_insert(main.clone());
        copies.extend((first != main).then(|| {
            (
                main.clone(),
                format!("it is a copy of {}", files::shown(first, folder)),
            )
        }));
        first == main
    });
    copies
}

/// Narrows them down, one test at a time, for as long as some pass. `None` if several are left.
fn main_of<'a>(
    sources: &'a [Program],
    texts: &Texts,
    problem: &Problem,
    has_a_driver: bool,
) -> Option<&'a Program> {
    let included: HashSet<_> = sources.iter().flat_map(Program::includes).collect();
    let is_imported = |module: &Program| {
        let imports = |user: &Program| {
            user.family()
                .syntax
                .imports(&texts[&user.main], &files::stem_of(&module.main))
        };
        included.contains(&module.main)
            || sources
                .iter()
                .any(|user| user.main != module.main && imports(user))
    };
    let is_named = |it: &Program| {
        !names::problems_in(files::name_of(&it.main).as_ref(), &[&problem.id]).is_empty()
    };
    let tests: [&dyn Fn(&Program) -> bool; 4] = [
        // Where the problem has the `main`, the student's own is only for trying things.
        &|source| !has_a_driver || !source::is_named_main(&source.main),
        &|source| has_a_driver || source.has_main() || source.is_module(),
        &|source| (has_a_driver && is_named(source)) || !is_imported(source),
        &is_named,
    ];
    let mut left: Vec<_> = sources.iter().collect();
    for test in tests {
        if left.len() > 1 && left.iter().any(|source| test(source)) {
            left.retain(|source| test(source));
        }
    }
    if let [only] = left[..] {
        Some(only)
    } else {
        None
    }
}

/// The program with the sources that its compiler must be given, and all the files that it seems to use.
///
/// A draft or a unit test beside it must not break its build, so a source joins only if there is a sign of its use.
fn joined(main: &Program, sources: &[Program], texts: &Texts) -> (Program, HashSet<PathBuf>) {
    let family = main.family();
    let is_alike = |file: &Path| {
        main.language
            .extensions
            .contains(&files::extension_of(file))
    };
    let is_a_part =
        |file: &Path| family.takes_all_sources && is_alike(file) && !family.syntax.has_main(file);
    let defined_in = |code| {
        HashSet::<&str>::from_iter(
            family
                .functions
                .map(|it| it.definitions(code))
                .unwrap_or_default(),
        )
    };
    // Each with its headers, and the names that it defines.
    let parts = texts.iter().filter(|(file, _)| is_a_part(file));
    let parts: HashMap<_, _> = parts
        .map(|(file, code)| (file, (family.syntax.includes(file), defined_in(code))))
        .collect();
    let (mut used, mut included) = (HashSet::from([main.main.clone()]), HashSet::new());
    let mut waiting = vec![main.main.clone()];
    while let Some(file) = waiting.pop() {
        let (code, headers) = (
            texts.get(&file).map_or("", String::as_str),
            family.syntax.includes(&file),
        );
        let open = &HashSet::from_iter(source::tokens(code)) - &defined_in(code);
        let completes_it = |part: &PathBuf| {
            let (its_headers, names) = &parts[part];
            headers.iter().any(|header| its_headers.contains(header) || header.file_stem() == part.file_stem())
                || !names.is_disjoint(&open)
                // Nobody can tell in the other languages.
                || (family.functions.is_none() && sources.iter().any(|source| source.main == *part))
        };
        let is_used = |other: &&PathBuf| {
            family.syntax.may_use(code, &files::stem_of(other))
                || (parts.contains_key(other) && completes_it(other))
        };
        let found: Vec<_> = texts
            .keys()
            .filter(|it| !used.contains(*it) && is_alike(it))
            .filter(is_used)
            .cloned()
            .collect();
        waiting.extend(found.into_iter().filter(|other| used.insert(other.clone())));
        included.extend(headers);
    }
    let mut others = Vec::from_iter(
        used.iter()
            .filter(|it| parts.contains_key(it) && !included.contains(*it))
            .cloned(),
    );
    others.retain(|other| *other != main.main);
    others.sort();
    used.extend(included);
    (
        Program {
            others,
            ..main.clone()
        },
        used,
    )
}
