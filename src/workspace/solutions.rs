//! Settles a problem's solutions from its sources and its settings.

use std::path::{Path, PathBuf};

use super::assemble::Assembler;
use super::formats::Draft;
use super::options::{Options, Pattern};
use super::programs::{self, Entry};
use crate::model::{Helpers, Obstacle, Program, Solution, Verdict};
use crate::support::files;

impl Assembler<'_> {
    pub(super) fn solutions(
        &self,
        draft: &mut Draft<'_>,
        options: &Options,
        helpers: Option<&Helpers>,
    ) -> Vec<Solution> {
        let folder = draft.folder.clone();
        let name_of =
            |path: &Path| if path.starts_with(&folder) { files::shown(path, &folder) } else { files::name_of(path) };
        let is_wanted = |path: &Path| {
            options
                .solutions
                .as_ref()
                .is_none_or(|patterns| patterns.iter().any(|pattern| pattern.matches(&name_of(path))))
        };
        let is_helper = |path: &Path| {
            helpers.is_some_and(|helpers| {
                helpers.checker.iter().chain(&helpers.interactor).any(|helper| helper.main == path)
            })
        };

        let mut entries = std::mem::take(&mut draft.entries);
        entries.extend(self.entries_of(&draft.sources, options));
        entries.retain(|entry| (entry.on_request || is_wanted(&entry.path)) && !is_helper(&entry.path));
        entries.extend(self.nested_entries(draft, options));
        entries.sort_by(|left, right| {
            alphanumeric_sort::compare_path(&left.path, &right.path).then(left.on_request.cmp(&right.on_request))
        });
        entries.dedup_by(|left, right| left.path == right.path);

        let names: Vec<_> = entries.iter().map(|entry| name_of(&entry.path)).collect();
        let solution = |(entry, name): (Entry, &String)| Solution {
            name: if names.iter().filter(|other| *other == name).count() > 1 {
                files::shown(&entry.path, self.root)
            } else {
                name.clone()
            },
            expected: expected_of(name, options),
            on_request: entry.on_request,
            path: entry.path,
            program: entry.program,
        };
        entries.into_iter().zip(&names).map(solution).collect()
    }

    /// Every source among `files` is a solution, or a part of one.
    fn entries_of(&self, files: &[PathBuf], options: &Options) -> Vec<Entry> {
        let languages = &self.settings.languages;
        let files = files.iter().filter(|file| !programs::has_role(file) && !files::name_of(file).starts_with('_'));
        let unknown = files
            .clone()
            .filter(|file| languages.is_unknown(file))
            .map(|file| Entry::new(file, Err(self.unusable(programs::unknown_language(file), options))));
        let sources: Vec<_> = files.filter_map(|file| programs::of_file(file, languages)).collect();
        match options.append_main {
            Some(true) => with_drivers(sources).chain(unknown).collect(),
            _ => programs::link(sources, |_| true).into_iter().map(Entry::runnable).chain(unknown).collect(),
        }
    }

    /// A pattern with a slash names files, or folders of sources, at its own depth below the problem's folder.
    fn nested_entries(&self, draft: &Draft<'_>, options: &Options) -> Vec<Entry> {
        let patterns: Vec<&Pattern> =
            options.solutions.iter().flatten().filter(|pattern| pattern.as_str().contains('/')).collect();
        let Some(tree) = draft.tree.filter(|_| !patterns.is_empty()) else { return Vec::new() };
        let languages = &self.settings.languages;
        let is_named = |path: &Path| {
            let name = files::shown(path, &tree.path);
            patterns.iter().any(|pattern| {
                pattern.matches(&name) && pattern.as_str().matches('/').count() == name.matches('/').count()
            })
        };
        let folders = tree.walk();
        let files = folders.iter().flat_map(|folder| &folder.files).filter(|file| {
            is_named(file) && !matches!(files::extension_of(file).as_str(), "" | "md" | "txt" | "yaml" | "h" | "hpp")
        });
        let programs = files
            .map(|file| (file, programs::of_file(file, languages).ok_or_else(|| programs::unknown_language(file))))
            .chain(
                folders
                    .iter()
                    .filter(|folder| is_named(&folder.path))
                    .map(|folder| (&folder.path, programs::of_folder(folder, languages))),
            );
        programs.map(|(path, program)| Entry::new(path, program.map_err(|why| self.unusable(why, options)))).collect()
    }

    fn unusable(&self, why: String, options: &Options) -> Obstacle {
        if options.skip_missing_languages.unwrap_or(!self.is_strict) {
            Obstacle::Skipped(why)
        } else {
            Obstacle::Broken(why)
        }
    }
}

/// A solution's own name wins over a glob.
fn expected_of(name: &str, options: &Options) -> Vec<Verdict> {
    let matching = options.expect.iter().flatten().filter(|(pattern, _)| Pattern::new(*pattern).matches(name));
    matching
        .max_by_key(|(pattern, _)| (*pattern == name, pattern.len()))
        .map_or(vec![Verdict::Accepted], |(_, expected)| expected.0.clone())
}

/// For a function problem: each source gets the `main.*` of its language.
fn with_drivers(sources: Vec<Program>) -> impl Iterator<Item = Entry> {
    let (drivers, solutions): (Vec<_>, Vec<_>) =
        sources.into_iter().partition(|program| files::stem_of(&program.main) == "main");
    solutions.into_iter().map(move |solution| {
        let language = &solution.language;
        let program = match drivers.iter().find(|driver| driver.language == *language) {
            _ if language.family().functions().is_none() => Err(Obstacle::Skipped(format!(
                "function problems are supported in C, C++ and Python, not {}",
                language.name
            ))),
            Some(driver) => Ok(Program { driver: Some(driver.main.clone()), ..solution.clone() }),
            None if solution.has_main() => Ok(solution.clone()),
            None => Err(Obstacle::Broken(format!(
                "this is a function problem, but there is no main.{} to append",
                files::extension_of(&solution.main)
            ))),
        };
        Entry::new(&solution.main, program)
    })
}
