//! The input that `judge exec --case` gives a solution.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use crate::author::overlay::InputFile;
use crate::engine;
use crate::model::{Case, FileName, Problem, Rules};
use crate::support::partial::PartialFolder;
use crate::support::words;
use crate::workspace::{Pattern, matching_cases};

/// A copy of a case's input, as a judged run would get it. It is removed when it is dropped.
pub struct CaseInput {
    copy: PathBuf,
    /// The problem's `input-file`.
    name: Option<FileName>,
    _folder: PartialFolder,
}

/// A case that has no expected output yet will do.
pub fn case_named(problem: &Problem, name: Pattern) -> Result<&Case> {
    let id = &problem.id;
    ensure!(
        !problem.is_interactive(),
        "`{id}` is interactive, so its cases are for the interactor, not for the solution"
    );
    let mut cases: Vec<_> = problem.all_cases().collect();
    let patterns = [name];
    let is_named = matching_cases(&patterns, &cases)?;
    cases.retain(|case| is_named(case));
    match cases[..] {
        [only] => Ok(only),
        [] => bail!("`{id}` has no such case"),
        _ => {
            let names = words::some_of(cases.iter().map(|case| &case.name));
            bail!("`exec` takes one case, and that names several: {names}")
        }
    }
}

impl CaseInput {
    /// Makes the copy below `parent`.
    pub fn copy(case: &Case, rules: &Rules, parent: &Path) -> Result<Self> {
        let folder = PartialFolder::create_in(parent)?;
        let copy = engine::copy_input(case.input.as_deref(), &folder.path().join("input"), rules)
            .with_context(|| format!("cannot copy the input of the case `{}`", case.name))?;
        Ok(Self {
            copy,
            name: rules.interface.input_file.clone(),
            _folder: folder,
        })
    }

    /// The file for standard input. It is empty if the solution opens its input by name.
    pub fn as_stream(&self) -> &Path {
        match self.name {
            Some(_) => Path::new("/dev/null"),
            None => &self.copy,
        }
    }

    pub fn as_named_file(&self) -> Option<InputFile<'_>> {
        Some(InputFile {
            name: self.name.as_ref()?.as_str(),
            content: &self.copy,
        })
    }
}
