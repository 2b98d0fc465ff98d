//! Loads a root: reads its settings, finds its problems, and assembles them.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::model::{Problem, Program, Rules};
use crate::store::journal;
use crate::support::{files, partial};
use crate::workspace::assembly;
use crate::workspace::finding::answers::AnswerList;
use crate::workspace::finding::{Findings, Layout, Trees, root};
use crate::workspace::settings::numbers::Numbering;
use crate::workspace::settings::{CaseRecipe, Options, RuleBook, Settings};

pub struct Workspace {
    pub root: PathBuf,
    pub layout: Layout,
    /// A collection always has a list of answers, though its file may be still to make.
    pub list: Option<AnswerList>,
    /// The file of `run --solution`. It is then all that is judged.
    pub given_solution: Option<PathBuf>,
    pub settings: Settings,
    /// In the natural order of their ids.
    pub problems: Vec<Problem>,
    /// By id, with all layers of settings merged.
    pub options: HashMap<String, Options>,
    /// The files of a searched root that are neither sources nor cases.
    pub strays: Vec<PathBuf>,
    pub warnings: Vec<String>,
    /// Settings that name what is not there. They stop judging, but not adding what they name.
    mismatches: Vec<String>,
}

impl Workspace {
    /// Loads the root that `folder` is in.
    pub fn around(folder: &Path) -> Result<Self> {
        Self::load_near(root::root_around(folder))
    }

    pub fn load(root: &Path) -> Result<Self> {
        journal::recover(root)?;
        Self::load_with(root, Settings::read(root)?)
    }

    /// What lies in the root outside the folders of its problems and cases.
    pub fn outside_its_folders(&self) -> Result<Self> {
        let mut searched = Self::searched(&self.root, Settings::read(&self.root)?)?;
        // The settings name problems that this search leaves out, which is no mistake.
        searched.mismatches.clear();
        Ok(searched)
    }

    /// For a root of numbered sources with no list yet: the collection that it will be with one.
    pub fn as_collection(&self) -> Result<Option<Self>> {
        let Layout::Unanswered(_) = self.layout else {
            return Ok(None);
        };
        let mut settings = Settings::read(&self.root)?;
        settings.numbered = Some(Numbering::ByName);
        Self::searched(&self.root, settings).map(Some)
    }

    /// The same root, with these compilers ahead of every problem's own.
    pub fn with_compilers(self, names: &[String]) -> Result<Self> {
        if names.is_empty() {
            return Ok(self);
        }
        let mut settings = self.settings;
        for name in names {
            settings.compilers.named(name).context("--compiler")?;
        }
        settings.chosen_compilers = names.to_vec();
        Self::load_with(&self.root, settings)
    }

    /// With a folder of cases, whatever cannot be judged is an error. In any other root it is only
    /// counted.
    pub fn has_cases_folder(&self) -> bool {
        self.layout == Layout::Workspace
    }

    pub fn check_settings(&self) -> Result<()> {
        ensure!(self.mismatches.is_empty(), "{}", self.mismatches.join("\n"));
        Ok(())
    }

    pub fn problem(&self, id: &str) -> Option<&Problem> {
        let index = self
            .problems
            .binary_search_by(|problem| alphanumeric_sort::compare_str(&problem.id, id))
            .ok()?;
        Some(&self.problems[index]).filter(|problem| problem.id == id)
    }

    /// The rules that the settings would give a new case of this name.
    pub fn rules_as_set(&self, problem: &Problem, case: &str, program: Option<&Program>) -> Rules {
        let case = self.rule_book(problem).case(case.to_owned());
        case.rules_as_set(program).clone()
    }

    /// What one of the problem's `input-validators` is given for this case.
    pub fn validator_args(&self, problem: &Problem, case: &str, validator: &str) -> Vec<String> {
        self.rule_book(problem).validator_args(case, validator)
    }

    pub fn recipes(&self, problem: &Problem) -> &[CaseRecipe] {
        self.options[&problem.id].recipes()
    }

    /// A path as messages and reports give it.
    pub fn shown(&self, path: &Path) -> String {
        files::shown(path, &self.root)
    }

    pub(in crate::workspace) fn ids(&self) -> impl Iterator<Item = &str> {
        self.problems.iter().map(|problem| problem.id.as_str())
    }

    /// Numbered sources with no list of their own may be one folder of a collection.
    pub(in crate::workspace) fn load_near(root: &Path) -> Result<Self> {
        let here = Self::load(root)?;
        if matches!(here.layout, Layout::Unanswered(_))
            && root::marked_above(root).is_none()
            && let Some(top) = root::list_above(root)
        {
            let above = Self::load(top)?;
            if above.layout == Layout::Collection {
                return Ok(above);
            }
        }
        Ok(here)
    }

    pub(in crate::workspace) fn load_with(root: &Path, settings: Settings) -> Result<Self> {
        // Reading the trees sweeps the other folders that commands write in.
        partial::sweep_in(root);
        partial::sweep_in(&settings.problems_dir.join("src"));
        let trees = Trees::read(root, &settings)?;
        Self::of_trees(&trees, root, settings)
    }

    fn searched(root: &Path, settings: Settings) -> Result<Self> {
        let trees = Trees::search(root, &settings)?;
        Self::of_trees(&trees, root, settings)
    }

    fn of_trees(trees: &Trees, root: &Path, settings: Settings) -> Result<Self> {
        let Findings {
            drafts,
            layout,
            list,
            strays,
            mut warnings,
        } = trees.find(root, &settings)?;
        log::debug!("the layout of {} is {layout:?}", root.display());
        let assembled = assembly::assemble(drafts, &layout, list.as_ref(), root, &settings);
        warnings.extend(assembled.warnings);
        Ok(Self {
            root: root.to_owned(),
            layout,
            list,
            given_solution: None,
            settings,
            problems: assembled.problems,
            options: assembled.options,
            strays,
            warnings,
            mismatches: assembled.mismatches,
        })
    }

    fn rule_book(&self, problem: &Problem) -> RuleBook<'_> {
        RuleBook::new(&self.options[&problem.id], &self.settings.compilers)
    }
}
