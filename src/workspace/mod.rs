//! Settings and discovery: whatever is on disk becomes the same model.

mod assemble;
mod cases;
mod formats;
mod languages;
mod options;
mod programs;
mod root;
mod select;
pub mod settings;
mod solutions;
mod tree;

use std::collections::HashMap;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

pub use self::cases::{EXPECTED_EXTENSIONS, INPUT_EXTENSIONS, is_case_file};
pub use self::formats::is_in_kattis_group;
pub use self::options::{Options, Pattern};
pub use self::root::root_around;
pub use self::select::{Request, Selection, check_case_patterns};
use self::settings::Settings;
use crate::build::{Manifest, Site};
use crate::model::Problem;
use crate::process;
use crate::support::digest::Digest;
use crate::support::{files, words};

const STATE_FOLDER: &str = ".judge";
/// Folders under `problems/` that are Cargo's.
pub const RESERVED_IDS: [&str; 3] = ["src", "target", "tests"];

pub struct Workspace {
    pub root: PathBuf,
    /// It has a cases folder, so every gap is an error. Otherwise the root is searched.
    pub is_strict: bool,
    pub settings: Settings,
    /// In the natural order of their ids.
    pub problems: Vec<Problem>,
    /// By id, with all layers of settings merged.
    pub options: HashMap<String, Options>,
    pub warnings: Vec<String>,
    /// Settings that name what is not there. They stop judging, but not the adding of what they name.
    mismatches: Vec<String>,
}

impl Workspace {
    /// Loads the root that `folder` is in.
    pub fn around(folder: &Path) -> Result<Self> {
        Self::load(root_around(folder))
    }

    pub fn load(root: &Path) -> Result<Self> {
        let settings = Settings::read(root)?;
        let is_strict = settings.cases_dir.is_dir();
        Self::assemble(root, settings, is_strict)
    }

    /// What lies in the root outside the folders of its problems and cases, found as in any searched root.
    pub fn outskirts(&self) -> Result<Self> {
        let outskirts = Self::assemble(&self.root, Settings::read(&self.root)?, false)?;
        // The settings are those of the problems left out.
        Ok(Self { mismatches: Vec::new(), ..outskirts })
    }

    fn assemble(root: &Path, settings: Settings, is_strict: bool) -> Result<Self> {
        let mut warnings = Vec::new();
        let trees = formats::Trees::read(root, &settings, is_strict)?;
        let drafts = trees.drafts(root, &settings, &mut warnings);

        let mut assembler = assemble::Assembler {
            root,
            settings: &settings,
            is_strict,
            warnings,
            mismatches: Vec::new(),
            options: HashMap::new(),
        };
        let problems = assembler.all(drafts);
        let assemble::Assembler { mut warnings, mismatches, options, .. } = assembler;
        warnings.extend(orphaned_targets(root, &settings));
        Ok(Self { root: root.to_owned(), is_strict, settings, problems, options, warnings, mismatches })
    }

    pub fn check_settings(&self) -> Result<()> {
        if self.mismatches.is_empty() { Ok(()) } else { bail!("{}", self.mismatches.join("\n")) }
    }

    /// By its id, or by its folder.
    pub fn problem(&self, id: &str) -> Result<&Problem> {
        let id = id.trim_end_matches('/');
        let by_folder = || {
            self.problems
                .iter()
                .find(|problem| std::path::absolute(id).is_ok_and(|path| files::normalized(&path) == problem.folder))
        };
        let by_id = self
            .problems
            .binary_search_by(|problem| alphanumeric_sort::compare_str(&problem.id, id))
            .ok()
            .map(|index| &self.problems[index]);
        by_id
            .filter(|problem| problem.id == id)
            .or_else(by_folder)
            .with_context(|| format!("there is no problem `{id}`{}", words::nearest(id, self.ids())))
    }

    /// The problem under the rules that a new case of this name would have.
    pub fn ruled_as(&self, problem: &Problem, case: &str) -> Problem {
        let options = &self.options[&problem.id];
        Problem { rules: options.rules(&options.overrides_of(case)).into(), ..problem.clone() }
    }

    fn ids(&self) -> impl Iterator<Item = &str> {
        self.problems.iter().map(|problem| problem.id.as_str())
    }

    /// A path as messages and reports give it.
    pub fn shown(&self, path: &Path) -> String {
        files::shown(path, &self.root)
    }

    /// Where builds and results are kept, if that has been made.
    pub fn existing_state(&self) -> Option<PathBuf> {
        self.state_places().find(|place| place.is_dir())
    }

    /// `.judge/`, made now if need be. For a read-only root it is in the user's cache.
    pub fn state(&self) -> Result<PathBuf> {
        let prepare = |place: &PathBuf| {
            fs::create_dir_all(place)?;
            // Programs are run from it, so in a folder that anyone may write it must be the user's own.
            if place.starts_with(temporary_cache())
                && fs::symlink_metadata(temporary_cache())?.uid() != process::user_id()
            {
                return Err(std::io::ErrorKind::PermissionDenied.into());
            }
            let ignore = place.join(".gitignore");
            if fs::read(&ignore).is_ok_and(|content| content == b"*\n") {
                tempfile::tempfile_in(place).map(drop)
            } else {
                fs::write(ignore, "*\n")
            }
        };
        self.state_places()
            .find(|place| prepare(place).is_ok())
            .with_context(|| format!("cannot write {}, nor a cache folder", self.root.join(STATE_FOLDER).display()))
    }

    fn state_places(&self) -> impl Iterator<Item = PathBuf> {
        let name = Digest::of(self.root.as_os_str().as_encoded_bytes()).to_string();
        let cache = std::env::var_os("XDG_CACHE_HOME")
            .map(PathBuf::from)
            .filter(|cache| cache.is_absolute())
            .or_else(|| Some(std::env::home_dir()?.join(".cache")));
        let elsewhere = cache
            .map(|cache| cache.join("judge"))
            .into_iter()
            .chain([temporary_cache()])
            .map(move |folder| folder.join(&name));
        [self.root.join(STATE_FOLDER)].into_iter().chain(elsewhere)
    }

    pub fn site(&self) -> Result<Site> {
        let case_files = self.problems.iter().flat_map(Problem::all_cases).flat_map(|case| case.files());
        let beside_sources = case_files.filter(|file| !self.is_strict || !file.starts_with(&self.settings.cases_dir));
        // A searched folder of sources with no cases may well be a package of helpers.
        let folders = self
            .problems
            .iter()
            .filter(|problem| self.is_strict || !problem.cases.is_empty())
            .map(|problem| &problem.folder);
        let entries = fs::read_dir(&self.settings.problems_dir).into_iter().flatten().flatten();
        let mut shared: Vec<_> = entries
            .map(|entry| entry.path())
            .filter(|path| files::name_of(path).starts_with('_') && !path.ends_with("__pycache__"))
            .collect();
        shared.sort();
        Ok(Site {
            root: self.root.clone(),
            state: self.state()?,
            time_limit: self.settings.build_time_limit,
            cases: beside_sources.chain([&self.settings.cases_dir]).cloned().collect(),
            problems: folders.cloned().collect(),
            shared,
        })
    }
}

fn temporary_cache() -> PathBuf {
    std::env::temp_dir().join(format!("judge-cache-{}", process::user_id()))
}

fn orphaned_targets(root: &Path, settings: &Settings) -> Vec<String> {
    let Ok(manifest) = Manifest::read(&settings.problems_dir.join("Cargo.toml")) else { return Vec::new() };
    let orphans = manifest.targets.iter().filter(|target| !target.source.exists());
    let warning = |target: &crate::build::Target| {
        format!(
            "{}: the source of target `{}` is gone ({}); remove its [[bin]]",
            files::shown(&manifest.path, root),
            target.name,
            files::shown(&target.source, root)
        )
    };
    orphans.map(warning).collect()
}
