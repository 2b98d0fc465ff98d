//! Tells what came of one recipe.

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::{Result, anyhow};

use super::Plan;
use crate::author::generated::Outcome;
use crate::cli::Context;
use crate::cli::init::announce;
use crate::engine::generate::Flaw;
use crate::model::Exit;
use crate::report::console::{BOLD, Console, DIM, Line, PLAIN, RED, Verbosity};
use crate::support::digest::Digest;
use crate::support::words::{counted, grouped, shell_word, some_of};
use crate::workspace::Workspace;

pub struct Summary<'a> {
    pub plan: &'a Plan<'a>,
    /// In order. Those after a failure may not have been tried.
    pub cases: Vec<Option<Result<Generated>>>,
}

pub struct Generated {
    /// Its input's.
    pub digest: Digest,
    pub flaw: Option<Flaw>,
    pub outcome: Outcome,
}

#[derive(Default)]
struct Tally {
    written: Vec<Vec<PathBuf>>,
    unchanged: usize,
    missing: Vec<String>,
    differing: Vec<String>,
}

impl Summary<'_> {
    pub fn tell(&self, context: &Context, workspace: &Workspace, is_a_check: bool) -> Exit {
        let (
            Plan {
                problem,
                recipe,
                solver,
                ..
            },
            console,
        ) = (self.plan, context.console);
        let Tally {
            written,
            unchanged,
            missing,
            differing,
        } = self.tally(workspace);
        let unmade = self.cases.len() - self.generated().count();
        let counts = [
            (written.len(), "written"),
            (unchanged, "unchanged"),
            (missing.len(), "missing"),
            (differing.len(), "different"),
            (unmade, "not made"),
        ];
        let counts = counts.iter().filter(|(count, _)| *count > 0);
        let counts: Vec<_> = counts
            .map(|(count, state)| format!("{} {state}", grouped(*count as u64)))
            .collect();
        let source = solver
            .as_ref()
            .map(|solver| format!(" · answers from {}", workspace.shown(&solver.main)));
        let folder = written.iter().flatten().find_map(|file| file.parent());
        let folder = folder
            .map(|folder| format!(" · in {}", workspace.shown(folder)))
            .unwrap_or_default();
        let heading = Line::new(BOLD, format!("{} {}", problem.id, recipe.name));
        console.say(
            heading
                .add(PLAIN, format!(": {}{folder}", counts.join(", ")))
                .add(DIM, source.unwrap_or_default()),
        );
        if console.verbosity == Verbosity::Verbose {
            announce(context, "wrote", &written.concat());
        }

        let command = format!("judge generate {}", shell_word(&problem.id));
        for (files, state, advice) in [
            (
                &missing,
                "missing",
                format!("`{command}` makes what is missing"),
            ),
            (
                &differing,
                "differs",
                format!("`{command} --force` replaces what differs"),
            ),
        ] {
            let line = Line::new(RED.bold(), format!("  {state} "))
                .add(PLAIN, format!("{}; {advice}", some_of(files)));
            console.print((!files.is_empty()).then_some(line));
        }
        if let Some(doubt) = self.doubt() {
            Console::warn(&format!(
                "the recipe `{}` of `{}`: {doubt}",
                recipe.name, problem.id
            ));
        }
        if let Some(failure) = self.failure(workspace) {
            Console::error(&failure);
            return Exit::Error;
        }
        match (missing.is_empty() && differing.is_empty(), is_a_check) {
            (true, _) => Exit::Success,
            (false, true) => Exit::Failure,
            (false, false) => Exit::Error,
        }
    }

    /// Each with its name.
    fn generated(&self) -> impl Iterator<Item = (&String, &Generated)> {
        let cases = self.plan.places.iter().zip(&self.cases);
        cases.filter_map(|(place, case)| Some((&place.name, case.as_ref()?.as_ref().ok()?)))
    }

    fn tally(&self, workspace: &Workspace) -> Tally {
        let mut tally = Tally::default();
        for (_, case) in self.generated() {
            match &case.outcome {
                Outcome::Unchanged => tally.unchanged += 1,
                Outcome::Written(files) => tally.written.push(files.clone()),
                Outcome::Missing(file) => tally.missing.push(workspace.shown(file)),
                Outcome::Differs(file) => tally.differing.push(workspace.shown(file)),
            }
        }
        tally
    }

    /// The worst that can be said of inputs that are valid.
    fn doubt(&self) -> Option<String> {
        let mut first_with = HashMap::new();
        let mut repeats = self.generated().filter_map(|(name, case)| {
            let first = *first_with.entry(case.digest).or_insert(name);
            (first != name).then_some((name, first))
        });
        let (first_repeat, more) = (repeats.next(), repeats.count());
        Some(match self.generated().filter_map(|(_, case)| case.flaw).max() {
            Some(Flaw::IsNotRepeatable) => {
                "the generator is not repeatable: one seed gave two inputs; take all its choices from the seed".into()
            }
            Some(Flaw::IgnoresItsSeed) if first_with.len() == 1 => {
                "the generator ignores its seed: every seed that was tried gave the same input".into()
            }
            _ => {
                let (name, first) = first_repeat?;
                let others = (more > 0).then(|| format!(", with {}", counted(more, "more duplicate")));
                let why = if self.plan.recipe.passes_a_seed() { "" } else { "; its `args` have no {seed}" };
                format!("{name} is a duplicate of {first}{}{why}", others.unwrap_or_default())
            }
        })
    }

    /// The first one, with how its generator was called.
    fn failure(&self, workspace: &Workspace) -> Option<anyhow::Error> {
        let Plan {
            problem,
            recipe,
            generator,
            ..
        } = self.plan;
        let mut cases = recipe.case_names().zip(&self.cases);
        let (name, error) =
            cases.find_map(|(name, case)| Some((name, case.as_ref()?.as_ref().err()?)))?;
        let args = recipe
            .args(&name)
            .into_iter()
            .map(|arg| arg.to_string_lossy().into_owned());
        let call: Vec<_> = [workspace.shown(&generator.main)]
            .into_iter()
            .chain(args)
            .map(|it| shell_word(&it))
            .collect();
        Some(anyhow!(
            "{name} of `{}`: {error:#}\n  the generator's call was: {}",
            problem.id,
            call.join(" ")
        ))
    }
}
