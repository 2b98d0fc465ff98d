//! Sums up what is particular to one case. The rest that a result depends on is its `Inputs`.

use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;

use crate::engine::options::RunOptions;
use crate::engine::prepare::Prepared;
use crate::model::{Case, Included, Program};
use crate::support::digest::{Digest, Hasher};
use crate::support::files;
use crate::support::memo::Memo;
use crate::workspace::Task;

/// Reads each case's files once, however many solutions run on them.
#[derive(Default)]
pub struct CaseKeys {
    contents: Memo<OsString, Digest>,
}

impl CaseKeys {
    /// The key leaves out a time limit that was derived, as `--failed` asks before one is.
    pub fn of(&self, task: &Task<'_>, case: &Case, options: &Arc<RunOptions>) -> Digest {
        let mut hasher = Hasher::default();
        hasher.value(&Prepared::new(task.problem, options).rules_for(task.solution, case));
        hasher.value(&options.sandbox);
        hash_the_solutions_terms(task, &mut hasher);
        hasher.value(&case.listed().map(|answer| &answer.text));
        for file in case.files() {
            hasher.part(files::extension_of(file));
            hasher.digest(self.content_of(file));
        }
        hasher.finish()
    }

    fn content_of(&self, file: &Path) -> Digest {
        self.contents
            .get(file.into(), || Digest::of_file(file).unwrap_or_default())
    }
}

/// How the solution is built, timed and scored.
fn hash_the_solutions_terms(task: &Task<'_>, hasher: &mut Hasher) {
    let solution = task.solution;
    if let Ok(program) = &solution.program {
        hasher.part(program.language.compiler_name());
        hasher.value(&names_of_layers(program));
    }
    let basis = solution.time_basis.as_ref();
    hasher.value(&basis.map(|basis| (basis.factor, basis.constant)));
    let scoring = task.problem.scoring.kattis();
    hasher.value(&scoring.map(|scoring| (scoring.digest, solution.is_partial)));
}

fn names_of_layers(program: &Program) -> Vec<String> {
    let layers = program.included.iter().flat_map(Included::layers);
    layers.map(|layer| files::name_of(layer)).collect()
}
