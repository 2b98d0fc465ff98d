//! Says where a case's files are, or would go.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::listings::Listings;
use super::naming;
use crate::compare::{Expected, Kind};
use crate::model::{Case, Problem};
use crate::support::files;
use crate::workspace::{CaseRecipe, EXPECTED_EXTENSIONS, INPUT_EXTENSIONS, Workspace};

/// A place for a case, free or taken.
pub struct CasePlace<'a> {
    workspace: &'a Workspace,
    problem: &'a Problem,
    /// The name that the case has, or will have.
    pub name: String,
    paths: Paths,
}

/// The files of a case that are there now.
pub struct CaseFiles {
    pub inputs: Vec<PathBuf>,
    /// The first is the one that a run would take.
    pub expected: Vec<PathBuf>,
}

enum Paths {
    /// The files differ only in their extensions.
    Stem(PathBuf),
    /// The files differ in more, as `input1.txt` and `output1.txt` do.
    Pair { input: PathBuf, expected: PathBuf },
}

impl<'a> CasePlace<'a> {
    /// The place of the case that the user calls `given`, whether it exists or not.
    pub fn named(workspace: &'a Workspace, problem: &'a Problem, given: &str) -> Result<Self> {
        let name = naming::full_name(problem, given);
        if let Some(case) = find_case(problem, given).or_else(|| find_case(problem, &name)) {
            return Ok(Self::of(workspace, problem, case));
        }
        naming::check_new(workspace, problem, given, &name)?;
        let (name, stem) = naming::locate(&problem.case_naming, &problem.case_folder, name);
        let paths = match &problem.case_names {
            Some(names) => {
                let [input, expected] = names.paths(&problem.case_folder, &name);
                Paths::Pair { input, expected }
            }
            None => Paths::Stem(stem),
        };
        Ok(Self {
            workspace,
            problem,
            name,
            paths,
        })
    }

    pub fn of(workspace: &'a Workspace, problem: &'a Problem, case: &Case) -> Self {
        Self {
            workspace,
            problem,
            name: case.name.clone(),
            paths: Paths::of(problem, case),
        }
    }

    pub fn of_recipe(
        workspace: &'a Workspace,
        problem: &'a Problem,
        recipe: &CaseRecipe,
    ) -> Result<Vec<Self>> {
        recipe
            .case_names()
            .map(|name| Self::named(workspace, problem, &name))
            .collect()
    }

    /// The first of the places that [`Self::free`] gives.
    pub fn next_free(workspace: &'a Workspace, problem: &'a Problem, prefix: &str) -> Result<Self> {
        Self::free(workspace, problem, prefix)
            .next()
            .context("no name is free")?
    }

    /// The empty places that are named by `prefix` and a number above the highest in use.
    pub fn free(
        workspace: &'a Workspace,
        problem: &'a Problem,
        prefix: &str,
    ) -> impl Iterator<Item = Result<Self>> {
        let listings = Listings::default();
        naming::numbered_names(problem, prefix)
            .map(move |name| Self::named(workspace, problem, &name))
            .filter(move |place| match place {
                Ok(place) => place.files_in(&listings).is_empty(),
                Err(_) => true,
            })
    }

    /// The case's files that are there now.
    pub fn existing_files(&self) -> Vec<PathBuf> {
        self.files_in(&Listings::default())
    }

    pub fn files_in(&self, listings: &Listings) -> Vec<PathBuf> {
        match &self.paths {
            Paths::Stem(stem) => self.files_with_stem(stem, listings),
            Paths::Pair { input, expected } => [input, expected]
                .into_iter()
                .filter(|path| path.symlink_metadata().is_ok())
                .cloned()
                .collect(),
        }
    }

    pub fn files_by_role(&self, listings: &Listings) -> CaseFiles {
        let (inputs, mut expected): (Vec<_>, Vec<_>) = self
            .files_in(listings)
            .into_iter()
            .partition(|file| self.is_input(file));
        expected.sort_by_key(|file| expected_rank(file));
        CaseFiles { inputs, expected }
    }

    pub fn input_path(&self) -> PathBuf {
        match &self.paths {
            Paths::Stem(stem) => stem.with_added_extension(self.problem.case_naming.input),
            Paths::Pair { input, .. } => input.clone(),
        }
    }

    /// An `old` file of the same kind keeps its name, so that a layout keeps its conventions.
    pub fn answer_path(&self, kind: Kind, old: &[PathBuf]) -> Result<PathBuf> {
        match &self.paths {
            Paths::Stem(stem) => {
                let extension = self.extension_for(kind)?;
                match old.iter().find(|file| is_of_kind(file, kind)) {
                    Some(file) => Ok(file.clone()),
                    None => Ok(stem.with_added_extension(extension)),
                }
            }
            Paths::Pair { expected, .. } => {
                let is_for_a_hash = files::extension_of(expected) == "sha256";
                ensure!(
                    is_for_a_hash == (kind == Kind::Hash),
                    "a hashed answer, and no other, goes in a .sha256 file, so {} cannot hold \
                     this one",
                    self.workspace.shown(expected)
                );
                Ok(expected.clone())
            }
        }
    }

    /// Where cases are found by two paths, an expected file alone is no case.
    pub fn needs_an_input(&self) -> bool {
        matches!(self.paths, Paths::Pair { .. })
    }

    fn files_with_stem(&self, stem: &Path, listings: &Listings) -> Vec<PathBuf> {
        let naming = &self.problem.case_naming;
        let mut found = listings.with_stem(stem);
        // Outside the cases folder, a `.png` may be a figure and an `.out` a student's own output.
        let is_in_cases_dir = stem.starts_with(&self.workspace.settings.cases_dir);
        let png_is_expected = is_in_cases_dir || !any_has_extension(&found, &["cor", "ans"]);
        let out_is_expected =
            is_in_cases_dir || naming.text == "out" || any_has_extension(&found, &["in"]);
        found.retain(|file| match files::extension_of(file).as_str() {
            extension if naming.foreign.contains(&extension) => false,
            "png" => png_is_expected,
            "out" => out_is_expected,
            extension => {
                INPUT_EXTENSIONS.contains(&extension) || EXPECTED_EXTENSIONS.contains(&extension)
            }
        });
        found.sort();
        found
    }

    fn is_input(&self, file: &Path) -> bool {
        match &self.paths {
            Paths::Stem(_) => expected_rank(file).is_none(),
            Paths::Pair { input, .. } => file == input,
        }
    }

    fn extension_for(&self, kind: Kind) -> Result<&'static str> {
        let naming = &self.problem.case_naming;
        match kind {
            Kind::Text => Ok(naming.text),
            Kind::Image => Ok(naming.image),
            Kind::Hash => naming
                .hash
                .context("this problem's format cannot hold a hashed answer"),
        }
    }
}

impl Paths {
    fn of(problem: &Problem, case: &Case) -> Self {
        let folder = &problem.case_folder;
        if let Some(names) = &problem.case_names
            && !case.is_trial()
        {
            let [input, expected] = names.paths(folder, &files::name_of(case.name.as_ref()));
            return Self::Pair {
                input: case.input.clone().unwrap_or(input),
                expected: case.expected_file().cloned().unwrap_or(expected),
            };
        }
        Self::Stem(match case.files().next() {
            Some(file) => file.with_extension(""),
            None if case.is_trial() => folder.join(&case.name),
            // The case's answer is in the list.
            None => folder.join(format!("{}{}", naming::shared_prefix(problem), case.name)),
        })
    }
}

fn find_case<'a>(problem: &'a Problem, name: &str) -> Option<&'a Case> {
    problem.all_cases().find(|case| case.name == name)
}

/// Of several expected files, a run takes the one of the lowest rank.
fn expected_rank(file: &Path) -> Option<usize> {
    let extension = files::extension_of(file);
    EXPECTED_EXTENSIONS
        .iter()
        .position(|known| *known == extension)
}

fn any_has_extension(paths: &[PathBuf], extensions: &[&str]) -> bool {
    paths
        .iter()
        .any(|path| extensions.contains(&files::extension_of(path).as_str()))
}

fn is_of_kind(file: &Path, kind: Kind) -> bool {
    Expected::open(file).is_ok_and(|expected| expected.kind == kind)
}
