//! Settles a problem's solutions from its sources and its settings.

use std::path::{Path, PathBuf};

use super::assemble::Assembler;
use super::formats::Draft;
use super::options::{Expectation, Options};
use super::pattern::Pattern;
use super::programs::{self, Entry, Linked, NO_MAIN};
use super::setup::{CALLS_DRIVER, Setup};
use crate::model::{Helpers, Obstacle, Program, Solution, Verdict};
use crate::support::{files, words};

impl Assembler<'_> {
    /// It may add to the compilers of `setup`.
    pub(super) fn solutions(
        &self,
        draft: &mut Draft<'_>,
        setup: &mut Setup<'_>,
        helpers: &Helpers,
    ) -> Vec<Solution> {
        let Setup {
            folder, options, ..
        } = *setup;
        let name_of = |path: &Path| {
            if path.starts_with(folder) {
                files::shown(path, folder)
            } else {
                files::name_of(path)
            }
        };
        let patterns = options.solutions.as_ref();
        let is_wanted = |path: &Path| {
            patterns.is_none_or(|all| all.iter().any(|pattern| pattern.matches(&name_of(path))))
        };
        let named = || {
            helpers
                .checker
                .iter()
                .chain(&helpers.interactor)
                .chain(helpers.listed())
        };
        let is_helper = |path: &Path| named().any(|helper| helper.main == path);

        let mut entries = std::mem::take(&mut draft.entries);
        entries.extend(self.entries_of(&draft.sources, options));
        let headers = ["solution.hh", "program.hh"]
            .into_iter()
            .filter_map(|name| draft.tree?.file(name));
        entries.extend(
            headers
                .filter_map(|header| setup.program(header))
                .map(Entry::runnable),
        );
        entries.retain(|entry| {
            (entry.on_request || is_wanted(&entry.path)) && !is_helper(&entry.path)
        });
        entries.extend(self.nested_entries(draft, options));
        // Of two entries for one path, the one that needs no request stays.
        entries.sort_by_key(|entry| entry.on_request);
        entries.sort_by(|left, right| alphanumeric_sort::compare_path(&left.path, &right.path));
        entries.dedup_by(|left, right| left.path == right.path);

        setup.guess_calls(entries.iter().flat_map(|entry| &entry.program));
        let has_calls = setup.has_calls("python");
        entries.retain(|entry| !(has_calls && entry.path == folder.join(CALLS_DRIVER)));

        for entry in entries
            .iter_mut()
            .filter(|entry| entry.program == Err(Obstacle::Skipped(NO_MAIN.into())))
        {
            let whole = setup
                .program(&entry.path)
                .filter(|program| setup.supplies_main(program));
            whole
                .into_iter()
                .for_each(|program| entry.program = Ok(program));
        }

        let names: Vec<_> = entries.iter().map(|entry| name_of(&entry.path)).collect();
        let repeated = words::repeated(&names);
        let solution = |(
            Entry {
                path,
                program,
                on_request,
            },
            name,
        ): (Entry, &String)| {
            let program = program.and_then(|program| match program.language.name.as_str() {
                other if has_calls && draft.is_from_jutge && other != "python" => {
                    Err(Obstacle::Skipped("the cases are calls in Python".into()))
                }
                _ => setup.apply(program, &path),
            });
            let unique = if repeated.contains(name) {
                files::shown(&path, self.root)
            } else {
                name.clone()
            };
            let (expected, is_partial) = expected_of(name, options);
            Solution {
                is_partial,
                may_lack_tools: options.skip_missing_languages.unwrap_or(!self.is_strict),
                ..Entry {
                    path,
                    program,
                    on_request,
                }
                .into_solution(unique, expected)
            }
        };
        let mut solutions: Vec<_> = entries.into_iter().zip(&names).map(solution).collect();
        for index in 0..solutions.len() {
            solutions[index].time_basis = setup.time_basis(&solutions[index], &solutions);
        }
        solutions
    }

    /// Every source among `files` is a solution, or a part of one.
    fn entries_of(&self, files: &[PathBuf], options: &Options) -> Vec<Entry> {
        let languages = &self.settings.languages;
        let files = files
            .iter()
            .filter(|file| !programs::has_role(file) && !files::name_of(file).starts_with('_'));
        let unusable = |file: &PathBuf| {
            Entry::new(
                file,
                Err(self.unusable(programs::unknown_language(file), options)),
            )
        };
        let unknown = files
            .clone()
            .filter(|file| languages.is_unknown(file))
            .map(unusable);
        let sources: Vec<_> = files
            .filter_map(|file| programs::of_file(file, languages))
            .collect();
        match options.append_main {
            Some(true) => with_drivers(sources).chain(unknown).collect(),
            _ => {
                let Linked { programs, flawed } = programs::link(sources, |_| true);
                programs
                    .into_iter()
                    .chain(flawed)
                    .map(Entry::runnable)
                    .chain(unknown)
                    .collect()
            }
        }
    }

    /// A pattern with a slash names files, or folders of sources, at its own depth below the problem's folder.
    fn nested_entries(&self, draft: &Draft<'_>, options: &Options) -> Vec<Entry> {
        let depth = |name: &str| name.matches('/').count();
        let patterns: Vec<_> = options
            .solutions
            .iter()
            .flatten()
            .filter(|it| depth(it.as_str()) > 0)
            .collect();
        let Some(tree) = draft.tree.filter(|_| !patterns.is_empty()) else {
            return Vec::new();
        };
        let languages = &self.settings.languages;
        let is_named = |path: &Path| {
            let name = files::shown(path, &tree.path);
            patterns
                .iter()
                .any(|pattern| pattern.matches(&name) && depth(pattern.as_str()) == depth(&name))
        };
        let folders = tree.walk();
        let files = folders
            .iter()
            .flat_map(|folder| &folder.files)
            .filter(|file| {
                is_named(file)
                    && !matches!(
                        files::extension_of(file).as_str(),
                        "" | "md" | "txt" | "yaml" | "h" | "hpp"
                    )
            });
        let of_file = |file: &Path| {
            programs::of_file(file, languages).ok_or_else(|| programs::unknown_language(file))
        };
        let wholes = folders.iter().filter(|folder| is_named(&folder.path));
        let wholes = wholes.map(|folder| (&folder.path, programs::of_folder(folder, languages)));
        let programs = files.map(|file| (file, of_file(file))).chain(wholes);
        programs
            .map(|(path, program)| {
                Entry::new(path, program.map_err(|why| self.unusable(why, options)))
            })
            .collect()
    }

    fn unusable(&self, why: String, options: &Options) -> Obstacle {
        let is_skipped = options.skip_missing_languages.unwrap_or(!self.is_strict);
        if is_skipped {
            Obstacle::Skipped(why)
        } else {
            Obstacle::Broken(why)
        }
    }
}

/// Its verdicts, and whether it is partial. A solution's own name wins over a glob.
fn expected_of(name: &str, options: &Options) -> (Vec<Verdict>, bool) {
    let matching = options
        .expect
        .iter()
        .flatten()
        .filter(|(pattern, _)| Pattern::new(*pattern).matches(name));
    let best = matching.max_by_key(|(pattern, _)| (*pattern == name, pattern.len()));
    match best.map(|(_, expected)| expected) {
        Some(Expectation::Verdicts(verdicts)) => (verdicts.clone(), false),
        other => (vec![Verdict::Accepted], other.is_some()),
    }
}

/// For a function problem: each source gets the `main.*` of its language.
fn with_drivers(sources: Vec<Program>) -> impl Iterator<Item = Entry> {
    let (drivers, solutions): (Vec<_>, Vec<_>) = sources
        .into_iter()
        .partition(|program| files::stem_of(&program.main) == "main");
    solutions
        .into_iter()
        .map(move |solution| Entry::new(&solution.main.clone(), with_driver(solution, &drivers)))
}

pub(super) fn with_driver(solution: Program, drivers: &[Program]) -> Result<Program, Obstacle> {
    let (name, extension) = (&solution.language.name, files::extension_of(&solution.main));
    match drivers.iter().find(|driver| driver.language.name == *name) {
        _ if solution.family().functions.is_none() => Err(Obstacle::Skipped(format!(
            "function problems are supported in C, C++, Java and Python, not {name}"
        ))),
        Some(driver) => Ok(Program {
            driver: Some(driver.main.clone()),
            ..solution
        }),
        None if solution.has_main() => Ok(solution),
        None => Err(Obstacle::Broken(format!(
            "this is a function problem, but there is no main.{extension} to append"
        ))),
    }
}
