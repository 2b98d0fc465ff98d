//! Keeps each submission's whole result, failures too, so that a second run judges only what has changed.

use std::collections::HashSet;
use std::fs;
use std::path::PathBuf;

use crate::build::Builder;
use crate::engine::judging::history::{self, Judged};
use crate::engine::prepare::Prepared;
use crate::inputs::Inputs;
use crate::model::{Solution, SolutionResult, Verdict};
use crate::process::Supervisor;
use crate::store::record;
use crate::support::digest::{Digest, Hasher};
use crate::support::files;
use crate::support::memo::Memo;
use crate::workspace::Task;

const FOLDER: &str = "results";

pub struct KeptResults<'a> {
    builder: &'a Builder,
    /// By problem and compiler, so that the cases are read once and not for every student.
    cases: Memo<(String, String), Digest>,
}

impl<'a> KeptResults<'a> {
    pub fn new(builder: &'a Builder) -> Self {
        Self {
            builder,
            cases: Memo::default(),
        }
    }

    /// Of all that the result depends on besides its [`Inputs`]. `None` for one that has no toolchain to be judged by.
    pub fn key(
        &self,
        task: &Task<'_>,
        prepared: &Prepared<'_>,
        supervisor: &mut Supervisor,
    ) -> Option<Digest> {
        let (
            Task {
                problem, solution, ..
            },
            options,
        ) = (task, prepared.options);
        let (program, mut hasher) = (solution.program.as_ref().ok()?, Hasher::default());
        for program in [program]
            .into_iter()
            .chain(prepared.checker())
            .chain(&problem.helpers.interactor)
        {
            hasher.digest(self.builder.fingerprint(program, supervisor)?);
        }
        hasher.digest(self.cases.get(
            (problem.id.clone(), program.language.compiler_name().into()),
            || {
                let mut hasher = Hasher::default();
                for case in &task.cases {
                    hasher.digest(history::case_key(task, case, options));
                    hasher.value(&(
                        &case.name,
                        case.is_hidden,
                        &case.fault,
                        prepared.rules_for(solution, case).limits,
                    ));
                }
                hasher.finish()
            },
        ));
        hasher.value(&(
            &problem.groups,
            problem.deciding_case,
            problem.helpers.interaction,
            problem.diagnose,
            problem.golf,
        ));
        Some(
            hasher
                .value(&(&solution.student, options.debug, &options.rerun))
                .finish(),
        )
    }

    pub fn get(&self, solution: &Solution, key: Digest) -> Option<SolutionResult> {
        let (own_key, inputs, json): (Digest, Inputs, String) =
            record::load(&self.file_of(solution))?;
        (own_key == key && inputs.is_current(&self.builder.disk)).then_some(())?;
        let mut result: SolutionResult = serde_json::from_str(&json).ok()?;
        result
            .cases
            .iter_mut()
            .for_each(|case| case.cached = case.verdict.is_some());
        Some(result)
    }

    /// A result is kept only if each of its cases is sure to get the same verdict again.
    pub fn keep(
        &self,
        solution: &Solution,
        key: Option<Digest>,
        Judged {
            result,
            keys,
            inputs,
            ..
        }: &Judged<'_>,
    ) {
        let is_sound = match result.verdict {
            None | Some(Verdict::JudgeError) => false,
            Some(verdict) => verdict == Verdict::CompileError || keys.iter().all(Option::is_some),
        };
        let (file, json) = (
            self.file_of(solution),
            serde_json::to_string(result).ok().filter(|_| is_sound),
        );
        // Failing to remember costs only time.
        let _ = key.zip(json).map_or_else(
            || fs::remove_file(&file),
            |(key, json)| record::save(&file, &(key, inputs, json)),
        );
    }

    /// Forgets those of every other submission.
    pub fn prune<'s>(&self, solutions: impl Iterator<Item = &'s Solution>) {
        let kept: HashSet<_> = solutions.map(|solution| self.file_of(solution)).collect();
        files::entries(self.builder.disk.store.folder().join(FOLDER))
            .filter(|it| !kept.contains(it))
            .for_each(|it| files::discard(&it));
    }

    fn file_of(&self, solution: &Solution) -> PathBuf {
        self.builder
            .disk
            .store
            .folder()
            .join(FOLDER)
            .join(Digest::of(&solution.name).to_string())
    }
}
