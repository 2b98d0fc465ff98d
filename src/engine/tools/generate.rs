//! Makes one case by a recipe, and tests whether its generator can be relied on.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::validators::Validators;
use crate::build::Runnable;
use crate::compare::Content;
use crate::engine::case::case_run::Output;
use crate::engine::case::checker::{helper_rules, tool_rules};
use crate::engine::case::product::Produced;
use crate::engine::case::worker::Worker;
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
    pub flaw: Option<GeneratorFlaw>,
}

/// What is wrong with a generator whose input can still be used.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum GeneratorFlaw {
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
        let objections =
            self.validators
                .objections(worker, self.problem, order.full_name, Some(&input))?;
        if let Some(why) = objections.first() {
            bail!("the input is not valid: {why}");
        }
        let flaw = self.flaw(worker, order, digest)?;
        let expected = match &self.solver {
            Some(solver) => Some(self.solve(worker, solver, order.rules, &input)?),
            None => None,
        };
        Ok(Made {
            input,
            digest,
            expected,
            flaw,
        })
    }

    /// The input that the generator gives for a case of this name.
    fn generate(&self, worker: &mut Worker, case: &str, rules: &Rules) -> Result<Content> {
        let rules = with_room(tool_rules(rules));
        let args = self.recipe.args(case);
        match worker.produce(&self.generator, self.problem, &rules, None, args)? {
            Produced::Output(output) => Ok(output.content),
            Produced::Failure(failure) => bail!("the generator failed: {failure}"),
        }
    }

    fn digest_of(&self, worker: &mut Worker, case: &str, rules: &Rules) -> Result<Digest> {
        let input = self.generate(worker, case, rules)?;
        Ok(Digest::of_reader(input.open()?)?)
    }

    /// The other seeds come first. So a generator that goes by the clock shows one flaw or the other.
    fn flaw(
        &self,
        worker: &mut Worker,
        order: &Order<'_>,
        digest: Digest,
    ) -> Result<Option<GeneratorFlaw>> {
        let ignores_its_seed = order.is_first && self.ignores_its_seed(worker, order, digest);
        let again = self
            .digest_of(worker, order.name, order.rules)
            .context("on a second run")?;
        if again != digest {
            Ok(Some(GeneratorFlaw::IsNotRepeatable))
        } else if ignores_its_seed {
            Ok(Some(GeneratorFlaw::IgnoresItsSeed))
        } else {
            Ok(None)
        }
    }

    fn ignores_its_seed(&self, worker: &mut Worker, order: &Order<'_>, digest: Digest) -> bool {
        if !self.recipe.passes_a_seed() {
            return false;
        }
        (1..=OTHER_SEEDS).all(|number| {
            let other_case = format!("{}-{number}", order.name);
            self.digest_of(worker, &other_case, order.rules)
                .is_ok_and(|other| other == digest)
        })
    }

    fn solve(
        &self,
        worker: &mut Worker,
        solver: &Runnable,
        rules: &Rules,
        input: &Path,
    ) -> Result<Output> {
        let rules = with_room(helper_rules(rules));
        let output = match worker.produce(solver, self.problem, &rules, Some(input), Vec::new())? {
            Produced::Output(output) => output,
            Produced::Failure(failure) => bail!("there is no answer to take: {failure}"),
        };
        ensure!(
            output.is_image || !self.is_graphic,
            "there is no answer to take: no {IMAGE_FILE} was written"
        );
        Ok(output)
    }
}

fn with_room(mut rules: Rules) -> Rules {
    rules.limits.output = MAX_CASE_FILE;
    rules
}
