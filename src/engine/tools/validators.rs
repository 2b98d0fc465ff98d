//! The one way to ask whether an input is valid.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::Path;

use anyhow::Result;

use super::spec_file::SpecFile;
use crate::build::Runnable;
use crate::engine::case::worker::Worker;
use crate::engine::session::Session;
use crate::model::{Problem, Program, Rules};
use crate::workspace::Workspace;

/// The specs and the validators of some problems, ready to be asked.
pub struct Validators<'a> {
    workspace: &'a Workspace,
    by_id: HashMap<&'a str, Vec<Validator<'a>>>,
    specs: HashMap<&'a str, SpecFile>,
}

struct Validator<'a> {
    /// Its name in `input-validators`, unless it is `validator.*`.
    listed_as: Option<&'a str>,
    program: Runnable,
    rules: Rules,
}

struct Unbuilt<'a> {
    problem: &'a Problem,
    listed_as: Option<&'a str>,
    program: &'a Program,
}

impl<'a> Validators<'a> {
    pub fn build(session: &mut Session<'a>, problems: &[&'a Problem]) -> Result<Self> {
        let mut specs = HashMap::new();
        for problem in problems {
            if let Some(spec) = SpecFile::of(session.workspace, problem)? {
                specs.insert(problem.id.as_str(), spec);
            }
        }
        let wanted: Vec<_> = problems
            .iter()
            .flat_map(|problem| validators_of(problem))
            .collect();
        let programs: Vec<_> = wanted.iter().map(|validator| validator.program).collect();
        let mut by_id = HashMap::<_, Vec<_>>::new();
        for (unbuilt, program) in wanted.into_iter().zip(session.build(&programs)?) {
            let Unbuilt {
                problem, listed_as, ..
            } = unbuilt;
            let rules = match listed_as {
                // A whole package's solutions are not worth timing for the sake of its validators.
                Some(_) => Rules::clone(&problem.rules),
                None => session.prepare(problem).apply_to(&problem.rules),
            };
            let validator = Validator {
                listed_as,
                program,
                rules,
            };
            by_id
                .entry(problem.id.as_str())
                .or_default()
                .push(validator);
        }
        Ok(Self {
            workspace: session.workspace,
            by_id,
            specs,
        })
    }

    pub fn has_any_for(&self, problem: &Problem) -> bool {
        self.by_id.contains_key(problem.id.as_str()) || self.spec_of(problem).is_some()
    }

    pub fn spec_of(&self, problem: &Problem) -> Option<&SpecFile> {
        self.specs.get(problem.id.as_str())
    }

    /// How the input of this case breaks the spec, or else what each validator that rejects it says.
    pub fn objections(
        &self,
        worker: &mut Worker,
        problem: &Problem,
        case: &str,
        input: Option<&Path>,
    ) -> Result<Vec<String>> {
        if let Some(spec) = self.spec_of(problem)
            && let Some(why) = spec.objection(input)?
        {
            return Ok(vec![why]);
        }
        self.objections_of_programs(worker, problem, case, input)
    }

    /// For an input that is known to obey the spec.
    pub fn objections_of_programs(
        &self,
        worker: &mut Worker,
        problem: &Problem,
        case: &str,
        input: Option<&Path>,
    ) -> Result<Vec<String>> {
        let mut objections = Vec::new();
        for validator in self.by_id.get(problem.id.as_str()).into_iter().flatten() {
            let Validator {
                listed_as,
                program,
                rules,
            } = validator;
            let args = listed_as.map(|name| self.args_of(name, problem, case));
            if let Some(why) = worker.objection(program, problem, rules, input, args.as_deref())? {
                objections.push(format!("{} {why}", listed_as.unwrap_or("the validator")));
            }
        }
        Ok(objections)
    }

    fn args_of(&self, validator: &str, problem: &Problem, case: &str) -> Vec<OsString> {
        let args = self.workspace.validator_args(problem, case, validator);
        args.into_iter().map(OsString::from).collect()
    }
}

fn validators_of(problem: &Problem) -> Vec<Unbuilt<'_>> {
    let mut all = Vec::new();
    if let Some(program) = &problem.helpers.validator {
        all.push(Unbuilt {
            problem,
            listed_as: None,
            program,
        });
    }
    for (name, program) in &problem.helpers.input_validators {
        if let Ok(program) = program {
            all.push(Unbuilt {
                problem,
                listed_as: Some(name),
                program,
            });
        }
    }
    all
}
