//! Settings and discovery: whatever is on disk becomes the same model.

pub mod answers;
mod assemble;
mod case_names;
mod case_recipes;
mod cases;
pub mod class;
mod disk;
mod formats;
mod guest;
mod helpers;
mod notes;
pub mod numbers;
mod options;
mod pattern;
mod programs;
mod root;
mod scoring;
mod select;
pub mod settings;
mod setup;
mod solutions;
pub mod starter;
mod targets;
mod tree;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use self::answers::AnswerList;
use self::assemble::Assembler;
pub use self::case_recipes::CaseRecipe;
pub use self::cases::{EXPECTED_EXTENSIONS, INPUT_EXTENSIONS, is_case_file};
use self::formats::Loaded;
pub use self::formats::{Layout, jutge_id};
use self::numbers::Numbering;
pub use self::options::Options;
pub use self::pattern::Pattern;
pub use self::root::root_around;
pub use self::select::{Request, Selection, Subject, Task, matching_cases};
use self::settings::Settings;
pub use self::setup::{RUN_PYTHON, starts_with_a_call};
use crate::build::Manifest;
use crate::model::{Problem, Program, Rules};
use crate::store::journal;
use crate::support::{files, partial};

/// Folders under `problems/` that are Cargo's.
pub const RESERVED_IDS: [&str; 3] = ["src", "target", "tests"];

pub struct Workspace {
    pub root: PathBuf,
    /// It has a cases folder, so every gap is an error. Otherwise the root is searched.
    pub is_strict: bool,
    pub layout: Layout,
    /// A collection always has one, though its file may be still to make.
    pub list: Option<AnswerList>,
    /// The file of `run --solution`. It is then all that is judged.
    pub guest: Option<PathBuf>,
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
        Self::load_near(root_around(folder))
    }

    /// Numbered sources with no list of their own may be one folder of a collection.
    fn load_near(root: &Path) -> Result<Self> {
        let here = Self::load(root)?;
        let may_be_a_part =
            matches!(here.layout, Layout::Unanswered(_)) && root::marked_above(root).is_none();
        let above = may_be_a_part
            .then(|| root::list_above(root))
            .flatten()
            .map(Self::load)
            .transpose()?;
        Ok(above
            .filter(|above| above.layout == Layout::Collection)
            .unwrap_or(here))
    }

    pub fn load(root: &Path) -> Result<Self> {
        journal::recover(root)?;
        Self::load_with(root, Settings::read(root)?)
    }

    fn load_with(root: &Path, settings: Settings) -> Result<Self> {
        // The search sweeps the other folders that commands write in.
        [root, &settings.problems_dir.join("src")]
            .into_iter()
            .for_each(partial::sweep_in);
        let is_strict = settings.cases_dir.is_dir();
        Self::assemble(root, settings, is_strict)
    }

    /// What lies in the root outside the folders of its problems and cases, found as in any searched root.
    pub fn outside_its_folders(&self) -> Result<Self> {
        let searched = Self::assemble(&self.root, Settings::read(&self.root)?, false)?;
        // The settings name problems that this search leaves out, which is no mistake.
        Ok(Self {
            mismatches: Vec::new(),
            ..searched
        })
    }

    /// For a root of numbered sources with no list yet: the collection that it will be with one.
    pub fn as_collection(&self) -> Result<Option<Self>> {
        let Layout::Unanswered(_) = self.layout else {
            return Ok(None);
        };
        let mut settings = Settings::read(&self.root)?;
        settings.numbered = Some(Numbering::ByName);
        Self::assemble(&self.root, settings, false).map(Some)
    }

    /// With these compilers ahead of every problem's own.
    pub fn with_compilers(mut self, names: &[String]) -> Result<Self> {
        if names.is_empty() {
            return Ok(self);
        }
        names
            .iter()
            .try_for_each(|name| self.settings.compilers.named(name).map(drop))
            .context("--compiler")?;
        self.settings.chosen_compilers = names.to_vec();
        Self::assemble(&self.root, self.settings, self.is_strict)
    }

    fn assemble(root: &Path, settings: Settings, is_strict: bool) -> Result<Self> {
        let mut warnings = Vec::new();
        let trees = formats::Trees::read(root, &settings, is_strict)?;
        let Loaded {
            drafts,
            layout,
            list,
        } = trees.drafts(root, &settings, &mut warnings)?;

        let (mismatches, options) = Default::default();
        let mut assembler = Assembler {
            root,
            settings: &settings,
            is_strict,
            list: list.as_ref(),
            warnings,
            mismatches,
            options,
        };
        let problems = assembler.all(drafts);
        let Assembler {
            mut warnings,
            mut mismatches,
            options,
            ..
        } = assembler;
        warnings.extend(orphaned_targets(root, &settings));
        let missing_list = settings.answers.iter().filter(|list| !list.exists());
        mismatches.extend(missing_list.map(|list| {
            format!(
                "judge.toml: `answers` names {}, which is not there",
                files::shown(list, root)
            )
        }));
        Ok(Self {
            root: root.to_owned(),
            is_strict,
            layout,
            list,
            guest: None,
            settings,
            problems,
            options,
            warnings,
            mismatches,
        })
    }

    pub fn check_settings(&self) -> Result<()> {
        if self.mismatches.is_empty() {
            Ok(())
        } else {
            bail!("{}", self.mismatches.join("\n"))
        }
    }

    pub fn problem(&self, id: &str) -> Option<&Problem> {
        let index = self
            .problems
            .binary_search_by(|problem| alphanumeric_sort::compare_str(&problem.id, id))
            .ok()?;
        Some(&self.problems[index]).filter(|problem| problem.id == id)
    }

    /// The rules that a new case of this name would have.
    pub fn rules_for(&self, problem: &Problem, case: &str, program: Option<&Program>) -> Rules {
        let (options, compiler) = (
            &self.options[&problem.id],
            program.map(|it| it.language.compiler_name()),
        );
        options.rules(
            &self
                .settings
                .overrides_for(compiler, &options.override_finder()(case)),
        )
    }

    /// What one of its `input-validators` is given for this case.
    pub fn validator_args(&self, problem: &Problem, case: &str, validator: &str) -> Vec<String> {
        let overrides = self.options[&problem.id].override_finder()(case);
        let args = overrides
            .into_iter()
            .rev()
            .find_map(|entry| entry.validator_args.as_ref());
        args.map(|args| args.of(validator)).unwrap_or_default()
    }

    fn ids(&self) -> impl Iterator<Item = &str> {
        self.problems.iter().map(|problem| problem.id.as_str())
    }

    /// A path as messages and reports give it.
    pub fn shown(&self, path: &Path) -> String {
        files::shown(path, &self.root)
    }
}

fn orphaned_targets(root: &Path, settings: &Settings) -> Vec<String> {
    let Ok(manifest) = Manifest::read(&settings.problems_dir.join("Cargo.toml")) else {
        return Vec::new();
    };
    let warning = |(name, source): (&str, PathBuf)| {
        let [manifest, source] = [&manifest.path, &source].map(|path| files::shown(path, root));
        format!("{manifest}: the source of target `{name}` is gone ({source}); remove its [[bin]]")
    };
    manifest
        .declared()
        .filter(|(_, source)| !source.exists())
        .map(warning)
        .collect()
}
