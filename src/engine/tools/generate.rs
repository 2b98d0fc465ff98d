//! Makes one case by a recipe, and tests whether its generator can be relied on.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use crate::build::Runnable;
use crate::compare::Content;
use crate::engine::Produced;
use crate::engine::Validators;
use crate::engine::Worker;
use crate::engine::case::case_run::Output;
use crate::engine::case::checker::{helper_rules, tool_rules};
use crate::model::{IMAGE_FILE, MAX_CASE_FILE, Problem, Rules};
use crate::support::digest::Digest;
use crate::workspace::CaseRecipe;

/// A generator with few inputs to choose from may give the same one for several seeds.
const OTHER_SEEDS: usize = 8;

/// A recipe with its programs built.
pub struct Maker<'a> {
    pub problem: &'a Problem,
    pub recipe: &'a CaseRecipe,
    pub generator: Runnable,
    /// It gives the expected outputs. An interactive problem has none.
    pub solver: Option<Runnable>,
    pub validators: &'a Validators<'a>,
    /// A solver that draws nothing has then failed.
    pub is_graphic: bool,
}

/// Its files last until the worker's next run.
pub struct Made {
    pub input: PathBuf,
    pub digest: Digest,
    pub expected: Option<Output>,
    pub flaw: Option<Flaw>,
}

/// What is wrong with a generator whose input can still be used.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Flaw {
    IgnoresItsSeed,
    IsNotRepeatable,
}

/// One of a recipe's cases.
pub struct Order<'a> {
    /// As the recipe gives it. The seed follows from this.
    pub name: &'a str,
    /// With the group that its format may add.
    pub full_name: &'a str,
    pub rules: &'a Rules,
    /// The first case of a recipe also tries other seeds.
    pub is_first: bool,
}

impl Maker<'_> {
    pub fn make(&self, worker: &mut Worker, order: &Order<'_>) -> Result<Made> {
        let input = worker.temporary("generated.inp")?;
        self.generate(worker, order.name, order.rules)?
            .save(&input)?;
        let digest = Digest::of_file(&input)?;
        if let Some(why) = self
            .validators
            .objections(worker, self.problem, order.full_name, Some(&input))?
            .first()
        {
            bail!("the input is not valid: {why}");
        }
        let flaw = self.flaw(worker, order, digest)?;
        let expected = self
            .solver
            .as_ref()
            .map(|solver| self.solve(worker, solver, order.rules, &input))
            .transpose()?;
        Ok(Made {
            input,
            digest,
            expected,
            flaw,
        })
    }

    fn generate(&self, worker: &mut Worker, case: &str, rules: &Rules) -> Result<Content> {
        let rules = with_room(tool_rules(rules));
        match worker.produce(
            &self.generator,
            self.problem,
            &rules,
            None,
            self.recipe.args(case),
        )? {
            Produced::Output(output) => Ok(output.content),
            Produced::Failure(failure) => bail!("the generator failed: {failure}"),
        }
    }

    /// The other seeds come first. So a generator that goes by the clock shows one flaw or the other.
    fn flaw(&self, worker: &mut Worker, order: &Order<'_>, digest: Digest) -> Result<Option<Flaw>> {
        let mut is_the_same = |case: &str| {
            anyhow::Ok(
                Digest::of_reader(self.generate(worker, case, order.rules)?.open()?)? == digest,
            )
        };
        let ignores_its_seed = order.is_first
            && self.recipe.passes_a_seed()
            && (1..=OTHER_SEEDS)
                .all(|number| is_the_same(&format!("{}-{number}", order.name)).unwrap_or(false));
        Ok(match is_the_same(order.name).context("on a second run")? {
            true => ignores_its_seed.then_some(Flaw::IgnoresItsSeed),
            false => Some(Flaw::IsNotRepeatable),
        })
    }

    fn solve(
        &self,
        worker: &mut Worker,
        solver: &Runnable,
        rules: &Rules,
        input: &Path,
    ) -> Result<Output> {
        match worker.produce(
            solver,
            self.problem,
            &with_room(helper_rules(rules)),
            Some(input),
            Vec::new(),
        )? {
            Produced::Output(output) => {
                ensure!(
                    output.is_image || !self.is_graphic,
                    "there is no answer to take: no {IMAGE_FILE} was written"
                );
                Ok(output)
            }
            Produced::Failure(failure) => bail!("there is no answer to take: {failure}"),
        }
    }
}

fn with_room(mut rules: Rules) -> Rules {
    rules.limits.output = MAX_CASE_FILE;
    rules
}
