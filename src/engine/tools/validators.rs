//! Asks a problem's validators whether an input is valid.

use std::collections::HashMap;
use std::path::Path;

use anyhow::Result;

use crate::build::Runnable;
use crate::engine::Engine;
use crate::engine::Worker;
use crate::model::{Problem, Rules};
use crate::workspace::Workspace;

pub struct Validators<'a> {
    workspace: &'a Workspace,
    by_id: HashMap<&'a String, Vec<Validator<'a>>>,
}

struct Validator<'a> {
    /// Its name in `input-validators`, unless it is `validator.*`.
    listed_as: Option<&'a String>,
    program: Runnable,
    rules: Rules,
}

impl<'a> Validators<'a> {
    pub fn build(engine: &mut Engine<'a>, problems: &[&'a Problem]) -> Result<Self> {
        let of_problem = |&problem: &&'a Problem| {
            let listed = problem.helpers.input_validators.iter();
            let listed = listed.filter_map(move |(name, program)| {
                Some((problem, Some(name), program.as_ref().ok()?))
            });
            problem
                .helpers
                .validator
                .iter()
                .map(move |program| (problem, None, program))
                .chain(listed)
        };
        let wanted: Vec<_> = problems.iter().flat_map(of_problem).collect();
        let built = engine.build(
            &wanted
                .iter()
                .map(|(.., program)| *program)
                .collect::<Vec<_>>(),
        )?;
        let mut by_id = HashMap::<_, Vec<_>>::new();
        for ((problem, listed_as, _), program) in wanted.into_iter().zip(built) {
            // A whole package's solutions are not worth timing for the sake of its validators.
            let rules = if listed_as.is_some() {
                Rules::clone(&problem.rules)
            } else {
                engine.prepare(problem).rules(&problem.rules)
            };
            by_id.entry(&problem.id).or_default().push(Validator {
                listed_as,
                program,
                rules,
            });
        }
        Ok(Self {
            workspace: engine.workspace,
            by_id,
        })
    }

    pub fn has_any_for(&self, problem: &Problem) -> bool {
        self.by_id.contains_key(&problem.id)
    }

    /// What each validator that rejects the input of this case says.
    pub fn objections(
        &self,
        worker: &mut Worker,
        problem: &Problem,
        case: &str,
        input: Option<&Path>,
    ) -> Result<Vec<String>> {
        let mut objections = Vec::new();
        for Validator {
            listed_as,
            program,
            rules,
        } in self.by_id.get(&problem.id).into_iter().flatten()
        {
            let args = listed_as.map(|it| self.workspace.validator_args(problem, case, it));
            let args = args.map(|args| Vec::from_iter(args.into_iter().map(Into::into)));
            let why = worker.objection(program, problem, rules, input, args.as_deref())?;
            objections.extend(
                why.map(|why| format!("{} {why}", listed_as.map_or("the validator", |name| name))),
            );
        }
        Ok(objections)
    }
}
