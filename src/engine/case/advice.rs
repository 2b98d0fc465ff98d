//! Hints for a failure that a setting or a misplaced file may have caused.

use std::path::Path;

use crate::build::Runnable;
use crate::compare::Finding;
use crate::model::{DATA_FOLDER, DataPlace, Limits, Problem, Rules, Verdict};
use crate::process::{Outcome, Stop};
use crate::sandbox;
use crate::support::files;

/// How each runtime says that a file is not there.
const NOT_FOUND: [&str; 3] = ["No such file", "NotFound", "NoSuchFile"];

pub struct Failed<'a> {
    pub root: &'a Path,
    pub problem: &'a Problem,
    pub program: &'a Runnable,
    pub rules: &'a Rules,
    pub outcome: &'a Outcome,
    pub verdict: Verdict,
}

impl Failed<'_> {
    pub fn add_hints(&self, finding: &mut Finding) {
        let refusal = self.on_a_refusal();
        if refusal.is_some() && self.program.is_a_submission {
            finding.detail().warning = refusal.clone();
        }
        for hint in [self.on_time(), refusal.or_else(|| self.on_a_missing_file())]
            .into_iter()
            .flatten()
        {
            finding.detail().hints.push(hint);
        }
    }

    fn on_a_refusal(&self) -> Option<String> {
        let Outcome {
            refusals,
            stderr_tail,
            ..
        } = self.outcome;
        sandbox::hint(
            refusals,
            self.program.permit.as_ref().map(|_| &**stderr_tail),
            self.root,
        )
    }

    fn on_time(&self) -> Option<String> {
        // A student cannot change the limit.
        let is_usual = self.problem.has_usual_time_limit
            && !self.program.is_a_submission
            && self.rules.limits.cpu == Limits::default().cpu;
        (is_usual && self.verdict == Verdict::TimeLimit && self.outcome.stopped != Some(Stop::Wall))
            .then(|| {
                "that is the default limit; to raise it, pass `--time-limit 60s`, \
             or write time-limit = \"60s\" under [defaults] in judge.toml"
                    .into()
            })
    }

    fn on_a_missing_file(&self) -> Option<String> {
        let Outcome {
            reads, stderr_tail, ..
        } = self.outcome;
        let has_complained = || {
            NOT_FOUND
                .iter()
                .any(|words| String::from_utf8_lossy(stderr_tail).contains(words))
        };
        let files_folder = self.problem.folder.join(DATA_FOLDER);
        let home = self.program.data_folders.first().unwrap_or(&files_folder);
        let Some(name) = reads.missing.as_deref().map(Path::new) else {
            let advice = || {
                format!(
                    "if it needs a data file, its path starts from {}/",
                    files::shown(home, self.root)
                )
            };
            return (reads.is_partial && has_complained()).then(advice);
        };
        let (place, name) = (files::normalized(&home.join(name)), name.display());
        let advice = match self.problem.policy.data_place == DataPlace::BesideSource
            || place.starts_with(home)
        {
            true => format!(
                "if it is a data file, put it at {}",
                files::shown(&place, self.root)
            ),
            false => format!(
                "a data file goes in {}/, and is opened by its name there",
                files::shown(home, self.root)
            ),
        };
        let may_be_the_input = self.problem.policy.data_place == DataPlace::ProblemFolder
            && self.rules.interface.input_file.is_none();
        let other = if may_be_the_input {
            "; if it is the case's input, set `input-file`"
        } else {
            ""
        };
        Some(format!(
            "it tried to open {name}, which is not there; {advice}{other}"
        ))
    }
}
