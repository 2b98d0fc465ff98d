//! Tells what came of one recipe.

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::{Result, anyhow};

use super::plan::Plan;
use crate::author::generated::{FileState, Writing};
use crate::cli::context::Context;
use crate::engine::generate::GeneratorFlaw;
use crate::model::{Exit, Program};
use crate::report::console::{BOLD, Console, DIM, Line, PLAIN, RED, Verbosity};
use crate::support::digest::Digest;
use crate::support::words::{counted, grouped, shell_word, some_of};
use crate::workspace::Workspace;

const NOT_REPEATABLE: &str = "the generator is not repeatable: one seed gave two inputs; \
                              take all its choices from the seed";
const IGNORES_ITS_SEED: &str =
    "the generator ignores its seed: every seed that was tried gave the same input";

pub struct Summary<'a> {
    pub plan: &'a Plan<'a>,
    /// In order. Those after a failure may not have been tried.
    pub cases: Vec<Option<Result<Generated>>>,
}

pub struct Generated {
    /// The digest of the case's input.
    pub digest: Digest,
    pub flaw: Option<GeneratorFlaw>,
    pub outcome: FileState,
}

#[derive(Default)]
struct Tally {
    written: Vec<Vec<PathBuf>>,
    unchanged: usize,
    missing: Vec<String>,
    differing: Vec<String>,
}

impl Summary<'_> {
    pub fn tell(&self, context: &Context, workspace: &Workspace, writing: Writing) -> Exit {
        let Plan {
            problem, recipe, ..
        } = self.plan;
        let console = context.console;
        let tally = self.tally(workspace);
        console.say(self.heading(&tally, workspace));
        if console.verbosity == Verbosity::Verbose {
            context.announce("wrote", &tally.written.concat());
        }

        let command = format!("judge generate {}", shell_word(&problem.id));
        if !tally.missing.is_empty() {
            let advice = format!("`{command}` makes what is missing");
            console.print([complaint("missing", &tally.missing, &advice)]);
        }
        if !tally.differing.is_empty() {
            let advice = format!("`{command} --force` replaces what differs");
            console.print([complaint("differs", &tally.differing, &advice)]);
        }
        if let Some(warning) = self.warning() {
            Console::warn(&format!(
                "the recipe `{}` of `{}`: {warning}",
                recipe.name, problem.id
            ));
        }
        if let Some(failure) = self.failure(workspace) {
            Console::error(&failure);
            return Exit::Error;
        }
        if tally.missing.is_empty() && tally.differing.is_empty() {
            Exit::Success
        } else if writing == Writing::Nothing {
            Exit::Failure
        } else {
            Exit::Error
        }
    }

    fn heading(&self, tally: &Tally, workspace: &Workspace) -> Line {
        let Plan {
            problem,
            recipe,
            solver,
            ..
        } = self.plan;
        let mut counts = Vec::new();
        for (count, state) in [
            (tally.written.len(), "written"),
            (tally.unchanged, "unchanged"),
            (tally.missing.len(), "missing"),
            (tally.differing.len(), "different"),
            (self.cases.len() - self.generated().count(), "not made"),
        ] {
            if count > 0 {
                counts.push(format!("{} {state}", grouped(count as u64)));
            }
        }
        let mut line = Line::new(BOLD, format!("{} {}", problem.id, recipe.name));
        line = line.add(PLAIN, format!(": {}", counts.join(", ")));
        if let Some(folder) = tally
            .written
            .iter()
            .flatten()
            .find_map(|file| file.parent())
        {
            line = line.add(PLAIN, format!(" · in {}", workspace.shown(folder)));
        }
        if let Some(solver) = solver {
            line = line.add(
                DIM,
                format!(" · answers from {}", workspace.shown(&solver.main)),
            );
        }
        line
    }

    /// The cases that were made, each with its name.
    fn generated(&self) -> impl Iterator<Item = (&String, &Generated)> {
        let cases = self.plan.places.iter().zip(&self.cases);
        cases.filter_map(|(place, case)| Some((&place.name, case.as_ref()?.as_ref().ok()?)))
    }

    fn tally(&self, workspace: &Workspace) -> Tally {
        let mut tally = Tally::default();
        for (_, case) in self.generated() {
            match &case.outcome {
                FileState::Unchanged => tally.unchanged += 1,
                FileState::Written(files) => tally.written.push(files.clone()),
                FileState::Missing(file) => tally.missing.push(workspace.shown(file)),
                FileState::Differs(file) => tally.differing.push(workspace.shown(file)),
            }
        }
        tally
    }

    /// The worst that can be said of inputs that are valid.
    fn warning(&self) -> Option<String> {
        let duplicates = self.duplicates();
        let are_all_alike = duplicates.len() + 1 == self.generated().count();
        match self.generated().filter_map(|(_, case)| case.flaw).max() {
            Some(GeneratorFlaw::IsNotRepeatable) => return Some(NOT_REPEATABLE.into()),
            Some(GeneratorFlaw::IgnoresItsSeed) if are_all_alike => {
                return Some(IGNORES_ITS_SEED.into());
            }
            _ => {}
        }
        let ((name, original), others) = duplicates.split_first()?;
        let mut warning = format!("{name} is a duplicate of {original}");
        if !others.is_empty() {
            warning += &format!(", with {}", counted(others.len(), "more duplicate"));
        }
        if !self.plan.recipe.passes_a_seed() {
            warning += "; its `args` have no {seed}";
        }
        Some(warning)
    }

    /// Each case whose input an earlier one has, with that earlier one.
    fn duplicates(&self) -> Vec<(&String, &String)> {
        let mut first_with = HashMap::new();
        let mut duplicates = Vec::new();
        for (name, case) in self.generated() {
            let first = *first_with.entry(case.digest).or_insert(name);
            if first != name {
                duplicates.push((name, first));
            }
        }
        duplicates
    }

    /// The first failure, with how its generator was called.
    fn failure(&self, workspace: &Workspace) -> Option<anyhow::Error> {
        for (name, case) in self.plan.recipe.case_names().zip(&self.cases) {
            if let Some(Err(error)) = case {
                let id = &self.plan.problem.id;
                let mut message = format!("{name} of `{id}`: {error:#}");
                if let Some(generator) = self.plan.generator {
                    let call = self.generator_call(generator, &name, workspace);
                    message += &format!("\n  the generator's call was: {call}");
                }
                return Some(anyhow!(message));
            }
        }
        None
    }

    fn generator_call(&self, generator: &Program, case: &str, workspace: &Workspace) -> String {
        let mut words = vec![shell_word(&workspace.shown(&generator.main))];
        for arg in self.plan.recipe.args(case) {
            words.push(shell_word(&arg.to_string_lossy()));
        }
        words.join(" ")
    }
}

fn complaint(state: &str, files: &[String], advice: &str) -> Line {
    let line = Line::new(RED.bold(), format!("  {state} "));
    line.add(PLAIN, format!("{}; {advice}", some_of(files)))
}
