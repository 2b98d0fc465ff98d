//! Makes one case by a recipe, and tests whether its generator can be relied on.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::recipe_draws::{self, RecipeDraws};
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
    pub source: InputSource<'a>,
    /// It gives the expected outputs. An interactive problem has none.
    pub solver: Option<Runnable>,
    pub validators: &'a Validators<'a>,
    /// A solver that draws nothing has then failed.
    pub is_graphic: bool,
}

pub enum InputSource<'a> {
    Generator(Box<Runnable>),
    Spec(RecipeDraws<'a>),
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
    /// Its place in the recipe, from 0.
    pub index: usize,
}

impl Maker<'_> {
    pub fn make(&self, worker: &mut Worker, order: &Order<'_>) -> Result<Made> {
        let input = worker.temporary("generated.inp")?;
        let flaw = match &self.source {
            InputSource::Generator(generator) => {
                self.generate_valid(worker, generator, order, &input)?
            }
            InputSource::Spec(draws) => {
                self.draw_valid(worker, draws, order, &input)?;
                None
            }
        };
        let digest = Digest::of_file(&input)?;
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

    /// The inputs that a validator rejects are passed over.
    fn draw_valid(
        &self,
        worker: &mut Worker,
        draws: &RecipeDraws<'_>,
        order: &Order<'_>,
        input: &Path,
    ) -> Result<()> {
        let mut rejected = 0;
        loop {
            fs::write(input, draws.draw(order.index, order.name, rejected)?.input)?;
            let validators = self.validators;
            let objections = validators.objections_of_programs(
                worker,
                self.problem,
                order.full_name,
                Some(input),
            )?;
            let Some(why) = objections.first() else {
                return Ok(());
            };
            rejected += 1;
            ensure!(
                rejected < recipe_draws::TRIES,
                "none of {rejected} inputs from the spec is valid: {why}"
            );
        }
    }

    fn generate_valid(
        &self,
        worker: &mut Worker,
        generator: &Runnable,
        order: &Order<'_>,
        input: &Path,
    ) -> Result<Option<GeneratorFlaw>> {
        self.generate(worker, generator, order.name, order.rules)?
            .save(input)?;
        let objections =
            self.validators
                .objections(worker, self.problem, order.full_name, Some(input))?;
        if let Some(why) = objections.first() {
            bail!("the input is not valid: {why}");
        }
        self.flaw(worker, generator, order, Digest::of_file(input)?)
    }

    /// The input that the generator gives for a case of this name.
    fn generate(
        &self,
        worker: &mut Worker,
        generator: &Runnable,
        case: &str,
        rules: &Rules,
    ) -> Result<Content> {
        let rules = with_room(tool_rules(rules));
        let args = self.recipe.args(case);
        match worker.produce(generator, self.problem, &rules, None, args)? {
            Produced::Output(output) => Ok(output.content),
            Produced::Failure(failure) => bail!("the generator failed: {failure}"),
        }
    }

    /// The other seeds come first. So a generator that goes by the clock shows one flaw or the other.
    fn flaw(
        &self,
        worker: &mut Worker,
        generator: &Runnable,
        order: &Order<'_>,
        digest: Digest,
    ) -> Result<Option<GeneratorFlaw>> {
        let ignores_its_seed =
            order.index == 0 && self.ignores_its_seed(worker, generator, order, digest);
        let again = self.generate(worker, generator, order.name, order.rules);
        if again.and_then(digest_of).context("on a second run")? != digest {
            Ok(Some(GeneratorFlaw::IsNotRepeatable))
        } else if ignores_its_seed {
            Ok(Some(GeneratorFlaw::IgnoresItsSeed))
        } else {
            Ok(None)
        }
    }

    fn ignores_its_seed(
        &self,
        worker: &mut Worker,
        generator: &Runnable,
        order: &Order<'_>,
        digest: Digest,
    ) -> bool {
        if !self.recipe.passes_a_seed() {
            return false;
        }
        (1..=OTHER_SEEDS).all(|number| {
            let other_case = format!("{}-{number}", order.name);
            let other = self.generate(worker, generator, &other_case, order.rules);
            other.and_then(digest_of).is_ok_and(|other| other == digest)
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

fn digest_of(input: Content) -> Result<Digest> {
    Ok(Digest::of_reader(input.open()?)?)
}

fn with_room(mut rules: Rules) -> Rules {
    rules.limits.output = MAX_CASE_FILE;
    rules
}
