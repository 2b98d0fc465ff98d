//! Says where a case's files are, or would go.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use crate::compare::{self, Content, Kind};
use crate::model::{Case, Problem};
use crate::support::clean;
use crate::support::digest::Digest;
use crate::support::files;
use crate::support::memo::Memo;
use crate::workspace::{CaseRecipe, EXPECTED_EXTENSIONS, INPUT_EXTENSIONS, Workspace};

/// What an expected file will hold.
pub struct Answer {
    pub kind: Kind,
    pub content: Content,
}

/// A place for a case, free or taken.
pub struct CasePlace<'a> {
    workspace: &'a Workspace,
    problem: &'a Problem,
    /// The name that the case has, or will have.
    pub name: String,
    stem: PathBuf,
    /// The input and the expected file, where these differ in more than their extensions.
    paths: Option<[PathBuf; 2]>,
}

/// The files of each folder, by their stem. A command that changes many cases lists a folder only once.
#[derive(Default)]
pub struct Listings(Memo<PathBuf, Arc<HashMap<OsString, Vec<PathBuf>>>>);

impl Answer {
    pub fn new(content: Content, is_image: bool) -> Self {
        Self {
            kind: if is_image { Kind::Image } else { Kind::Text },
            content,
        }
    }

    pub fn hashed(self) -> Result<Self> {
        ensure!(
            self.kind != Kind::Image,
            "an image cannot be stored as a hash"
        );
        if self.kind == Kind::Hash {
            return Ok(self);
        }
        let hash = compare::answer_hash(clean::decoded(self.content.open()?)?)?;
        Ok(Self {
            kind: Kind::Hash,
            content: Content::Bytes(format!("{hash}\n").into_bytes()),
        })
    }
}

impl Listings {
    fn with_stem(&self, stem: &Path) -> Vec<PathBuf> {
        let folder = stem.parent().unwrap_or(stem);
        let listing = self.0.get(folder.to_owned(), || {
            let mut by_stem = HashMap::<_, Vec<_>>::new();
            files::entries(folder).for_each(|file| {
                by_stem
                    .entry(file.file_stem().unwrap_or_default().to_owned())
                    .or_default()
                    .push(file)
            });
            Arc::new(by_stem)
        });
        listing
            .get(stem.file_name().unwrap_or_default())
            .cloned()
            .unwrap_or_default()
    }
}

impl<'a> CasePlace<'a> {
    pub fn named(workspace: &'a Workspace, problem: &'a Problem, name: &str) -> Result<Self> {
        let prefix = problem
            .case_prefix
            .as_deref()
            .filter(|prefix| !name.starts_with(prefix))
            .unwrap_or_default();
        let groups = problem
            .grading
            .iter()
            .flat_map(|grading| grading.top.walk());
        // A case outside the groups would change what the problem is worth. The last group is usually the widest.
        let last = groups
            .clone()
            .last()
            .filter(|group| !group.name.is_empty() && !name.contains('/'));
        let group = last
            .map(|group| format!("{}/", group.name))
            .unwrap_or_default();
        let (given, name) = (name, &format!("{group}{prefix}{name}"));
        if let Some(case) = [given, name]
            .iter()
            .find_map(|name| problem.all_cases().find(|case| case.name == *name))
        {
            return Ok(Self::of(workspace, problem, case));
        }
        super::check_case_name(given)?;
        let home = groups
            .into_iter()
            .find(|group| Some(Path::new(&group.name)) == Path::new(name).parent());
        if let Some(below) = home
            .filter(|home| home.cases().next().is_none())
            .and_then(|home| home.groups().last())
        {
            bail!(
                "`{given}` would be in no group; name one, as in `{}/{}`",
                below.name,
                files::name_of(given.as_ref())
            );
        }
        if let Some(names) = &problem.case_names {
            let is_number = name.bytes().all(|it| it.is_ascii_digit());
            let is_usable = !name.contains('/') && (is_number || !names.takes_only_numbers);
            ensure!(
                is_usable,
                "`{given}` cannot be a name here: it would not be found as {}",
                names.input
            );
        }
        let is_beside_sources = !workspace.is_strict && problem.case_folder == problem.folder;
        ensure!(
            !is_beside_sources || !name.contains('/'),
            "`{given}` cannot be a name here: cases beside the sources are not looked for in subfolders"
        );
        let (folder, naming) = (&problem.case_folder, problem.case_naming);
        let (name, stem) = match naming.groups {
            [] => (name.to_owned(), folder.join(name)),
            _ if naming.has_group_of(name) => (name.to_owned(), folder.with_file_name(name)),
            _ => (
                format!("{}/{name}", files::name_of(folder)),
                folder.join(name),
            ),
        };
        let paths = problem
            .case_names
            .as_ref()
            .map(|names| names.paths(folder, &name));
        Ok(Self {
            workspace,
            problem,
            name,
            stem,
            paths,
        })
    }

    pub fn of(workspace: &'a Workspace, problem: &'a Problem, case: &Case) -> Self {
        let stem = match case.files().next() {
            Some(file) => file.with_extension(""),
            None if case.is_trial() => problem.case_folder.join(&case.name),
            // Its answer is in the list.
            None => problem
                .case_folder
                .join(problem.case_prefix.clone().unwrap_or_default() + &case.name),
        };
        let paths = problem
            .case_names
            .as_ref()
            .filter(|_| !case.is_trial())
            .map(|names| {
                let [input, expected] =
                    names.paths(&problem.case_folder, &files::name_of(case.name.as_ref()));
                [
                    case.input.clone().unwrap_or(input),
                    case.expected_file().cloned().unwrap_or(expected),
                ]
            });
        Self {
            workspace,
            problem,
            name: case.name.clone(),
            stem,
            paths,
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

    /// `prefix` and the number after the highest in use.
    pub fn next_free(workspace: &'a Workspace, problem: &'a Problem, prefix: &str) -> Result<Self> {
        Self::free(workspace, problem, prefix)
            .next()
            .context("no name is free")?
    }

    /// That one, and those after it.
    pub fn free(
        workspace: &'a Workspace,
        problem: &'a Problem,
        prefix: &str,
    ) -> impl Iterator<Item = Result<Self>> {
        let prefix = if problem
            .case_names
            .as_ref()
            .is_some_and(|names| names.takes_only_numbers)
        {
            ""
        } else {
            prefix
        };
        let number = |name: &str| {
            let own = problem
                .case_prefix
                .as_ref()
                .and_then(|shared| name.strip_prefix(shared));
            own.unwrap_or(name)
                .strip_prefix(prefix)?
                .parse::<u32>()
                .ok()
        };
        let highest = problem
            .all_cases()
            .filter_map(|case| number(&case.name))
            .max();
        let listings = Listings::default();
        let numbers = highest.map_or(1, |number| u64::from(number) + 1)..;
        let places = numbers
            .map(move |number| Self::named(workspace, problem, &format!("{prefix}{number}")));
        places.filter(move |place| {
            place
                .iter()
                .all(|place| place.files_in(&listings).is_empty())
        })
    }

    /// The case's files that are there now.
    pub fn existing_files(&self) -> Vec<PathBuf> {
        self.files_in(&Listings::default())
    }

    pub(super) fn files_in(&self, listings: &Listings) -> Vec<PathBuf> {
        if let Some(paths) = &self.paths {
            return paths
                .iter()
                .filter(|path| path.symlink_metadata().is_ok())
                .cloned()
                .collect();
        }
        let mut found = listings.with_stem(&self.stem);
        // Outside the cases folder some extensions mean other things: a student's own output, a figure.
        let is_loose = !self.stem.starts_with(&self.workspace.settings.cases_dir);
        let has_oj_input = found.iter().any(|file| files::extension_of(file) == "in");
        let outranks_a_figure = found
            .iter()
            .any(|file| matches!(files::extension_of(file).as_str(), "cor" | "ans"));
        found.retain(|file| match files::extension_of(file).as_str() {
            extension if self.problem.case_naming.foreign.contains(&extension) => false,
            "png" if is_loose => !outranks_a_figure,
            "out" if is_loose => has_oj_input || self.problem.case_naming.text == "out",
            extension => {
                INPUT_EXTENSIONS.contains(&extension) || EXPECTED_EXTENSIONS.contains(&extension)
            }
        });
        found.sort();
        found
    }

    /// The input and the expected file that are there, as a run would take them.
    pub(super) fn pair_in(&self, listings: &Listings) -> [Option<PathBuf>; 2] {
        let (inputs, answers) = self.split(self.files_in(listings));
        [inputs, answers].map(|files| files.into_iter().next())
    }

    pub(super) fn input_path(&self) -> PathBuf {
        let usual = || {
            self.stem
                .with_added_extension(self.problem.case_naming.input)
        };
        self.paths
            .as_ref()
            .map_or_else(usual, |[input, _]| input.clone())
    }

    /// The old file's name if that suits the new content, so that a layout keeps its conventions.
    pub(super) fn answer_path(&self, kind: Kind, old: &[PathBuf]) -> Result<PathBuf> {
        if let Some([_, expected]) = &self.paths {
            let is_for_a_hash = files::extension_of(expected) == "sha256";
            ensure!(
                is_for_a_hash == (kind == Kind::Hash),
                "a hashed answer, and no other, goes in a .sha256 file, so {} cannot hold this one",
                self.workspace.shown(expected)
            );
            return Ok(expected.clone());
        }
        let naming = self.problem.case_naming;
        let extension = match kind {
            Kind::Text => naming.text,
            Kind::Image => naming.image,
            Kind::Hash => naming
                .hash
                .context("this problem's format cannot hold a hashed answer")?,
        };
        let holds =
            |file: &&PathBuf| compare::Expected::open(file).is_ok_and(|old| old.kind == kind);
        Ok(old
            .iter()
            .find(holds)
            .cloned()
            .unwrap_or_else(|| self.stem.with_added_extension(extension)))
    }

    /// Where cases are found by two paths, an expected file alone is no case.
    pub(super) fn needs_an_input(&self) -> bool {
        self.paths.is_some()
    }

    /// Inputs, then expected files by rank.
    pub(super) fn split(&self, files: Vec<PathBuf>) -> (Vec<PathBuf>, Vec<PathBuf>) {
        let rank = |file: &PathBuf| match &self.paths {
            Some([input, _]) => (file != input).then_some(0),
            None => EXPECTED_EXTENSIONS
                .iter()
                .position(|known| *known == files::extension_of(file)),
        };
        let (inputs, mut answers): (Vec<_>, Vec<_>) =
            files.into_iter().partition(|file| rank(file).is_none());
        answers.sort_by_key(rank);
        (inputs, answers)
    }
}

/// The same for inputs that a solution cannot tell apart.
pub fn input_digest(input: &Content, raw: bool) -> std::io::Result<Digest> {
    if raw {
        Digest::of_reader(input.open()?)
    } else {
        Digest::of_reader(clean::cleaned(input.open()?)?)
    }
}

pub fn input_of(case: &Case) -> Content {
    case.input
        .clone()
        .map_or_else(Content::default, Content::File)
}

/// The first case that has this input.
pub fn duplicate_of<'a>(problem: &'a Problem, input: &Content, except: &str) -> Option<&'a Case> {
    let raw = problem.rules.raw;
    let wanted = input_digest(input, raw).ok()?;
    problem.cases.iter().find(|case| {
        case.name != except
            && case.fault.is_none()
            && input_digest(&input_of(case), raw).ok() == Some(wanted)
    })
}
