//! Looks for an input on which a solution and a reference differ, and for the smallest such.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use crate::build::Runnable;
use crate::compare::Content;
use crate::engine::Engine;
use crate::engine::Validators;
use crate::engine::case::case_run::{CaseRun, Output};
use crate::engine::case::checker::{helper_rules, tool_rules};
use crate::engine::case::debug;
use crate::engine::case::product::Produced;
use crate::engine::case::worker::Worker;
use crate::engine::prepare::Prepared;
use crate::engine::tools::shrink;
use crate::model::{
    Case, DataPlace, ExpectedOutput, IMAGE_FILE, Problem, Program, Rules, Size, Verdict,
};
use crate::support::visible;

const MAX_SIZE: usize = 100;
/// How many seeds are tried at each smaller size.
const SEEDS_PER_SIZE: usize = 20;
/// Candidates that shrinking may try. Far fewer when each failing one takes the whole time limit.
const SHRINK_BUDGET: usize = 20_000;
const SLOW_SHRINK_BUDGET: usize = 40;
/// Inputs and reference outputs are held in memory.
const MAX_BYTES: Size = Size::mib(16);

pub struct Search<'a> {
    pub prepared: &'a Prepared<'a>,
    /// Those that the new case will have.
    pub rules: &'a Rules,
    pub validators: &'a Validators<'a>,
    /// The name that the new case will have. A validator's arguments may depend on it.
    pub new_case: &'a str,
    pub solution: &'a Program,
    pub reference: &'a Program,
    pub seed: u64,
    pub runs: usize,
    /// A reference that draws nothing has then failed.
    pub is_graphic: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    Searching,
    Narrowing,
    Shrinking,
}

pub struct Counterexample {
    /// The run that first found a difference, from 1.
    pub run: usize,
    /// The generator's arguments for the smallest SIZE found to fail.
    pub seed: u64,
    pub size: usize,
    pub generated_bytes: usize,
    pub difference: Difference,
}

pub struct Difference {
    pub input: Vec<u8>,
    /// The reference's, in memory.
    pub expected: Output,
    pub verdict: Verdict,
}

struct Programs<'a> {
    root: &'a Path,
    problem: &'a Problem,
    rules: &'a Rules,
    generator: Runnable,
    solution: Runnable,
    /// The solution with checks, under `--debug`.
    checked: Option<Runnable>,
    reference: Runnable,
    validators: &'a Validators<'a>,
    new_case: &'a str,
    checker: Option<Runnable>,
    is_graphic: bool,
}

/// What came of one input.
enum Attempt {
    Agreed,
    Differed(Difference),
    /// A validator or the reference would not have it.
    Refused(String),
}

/// `tick` is called after each input that is tried.
pub fn search(
    engine: &mut Engine<'_>,
    search: &Search<'_>,
    tick: &(dyn Fn(Phase) + Sync),
) -> Result<Option<Counterexample>> {
    let programs = Programs::build(engine, search)?;
    let try_generated = |worker: &mut Worker, phase: Phase, seed: u64, size: usize| {
        let found = programs
            .try_generated(worker, seed, size)
            .with_context(|| format!("with SEED {seed} and SIZE {size}"));
        tick(phase);
        found
            .map(|found| found.map(|difference| (seed, size, difference)))
            .transpose()
    };
    // Sizes climb from 1 to 100 in each round, and a short search takes larger steps.
    let round = search.runs.min(MAX_SIZE);
    let size_of = |run: usize| 1 + run % round * (MAX_SIZE - 1) / (round - 1).max(1);
    let found = engine.scheduler.find_first(search.runs, |worker, run| {
        try_generated(
            worker,
            Phase::Searching,
            search.seed.wrapping_add(run as u64),
            size_of(run),
        )
    });
    let Some((run, found)) = found else {
        return Ok(None);
    };
    let (seed, size, difference) = found?;

    let smaller = engine
        .scheduler
        .find_first((size - 1) * SEEDS_PER_SIZE, |worker, index| {
            let seed = seed.wrapping_add((index % SEEDS_PER_SIZE) as u64);
            try_generated(worker, Phase::Narrowing, seed, 1 + index / SEEDS_PER_SIZE)
        });
    let (seed, size, mut difference) =
        smaller.map_or(Ok((seed, size, difference)), |(_, smaller)| smaller)?;
    let generated_bytes = difference.input.len();

    if search.validators.has_any_for(programs.problem) {
        let budget = if difference.verdict == Verdict::TimeLimit {
            SLOW_SHRINK_BUDGET
        } else {
            SHRINK_BUDGET
        };
        shrink::shrink(difference.input.clone(), budget, &mut |count, candidate| {
            let (index, smaller) = engine.scheduler.find_first(count, |worker, index| {
                let attempt = programs.attempt(worker, candidate(index)?);
                tick(Phase::Shrinking);
                if let Ok(Attempt::Differed(smaller)) = attempt {
                    Some(smaller)
                } else {
                    None
                }
            })?;
            difference = smaller;
            Some(index)
        });
    }
    Ok(Some(Counterexample {
        run: run + 1,
        seed,
        size,
        generated_bytes,
        difference,
    }))
}

impl<'a> Programs<'a> {
    fn build<'w: 'a>(engine: &mut Engine<'w>, search: &Search<'a>) -> Result<Self> {
        let &Search {
            prepared,
            rules,
            validators,
            new_case,
            solution,
            reference,
            is_graphic,
            ..
        } = search;
        let (problem @ Problem { id, helpers, .. }, root) =
            (prepared.problem, &engine.workspace.root);
        ensure!(
            !problem.is_interactive(),
            "`{id}` is interactive, and stress testing needs a reference's output"
        );
        let Some(generator) = &helpers.generator else {
            let folder = engine.workspace.shown(&problem.folder);
            bail!(
                "{folder} has no generator.*: a program that takes SEED SIZE and prints an input"
            );
        };
        let checked = prepared.checked(solution);
        let wanted = [
            Some(generator),
            Some(solution),
            Some(reference),
            checked.as_ref(),
            prepared.checker(),
        ];
        let mut built = engine
            .build(&wanted.into_iter().flatten().collect::<Vec<_>>())?
            .into_iter();
        let built = wanted.map(|program| program.and_then(|_| built.next()));
        let [
            Some(generator),
            Some(solution),
            Some(reference),
            checked,
            checker,
        ] = built
        else {
            unreachable!("each program gives one result");
        };
        Ok(Self {
            root,
            problem,
            rules,
            generator,
            solution,
            checked,
            reference,
            validators,
            new_case,
            checker,
            is_graphic,
        })
    }

    fn try_generated(
        &self,
        worker: &mut Worker,
        seed: u64,
        size: usize,
    ) -> Result<Option<Difference>> {
        let args = vec![seed.to_string().into(), size.to_string().into()];
        let input = match worker.produce(
            &self.generator,
            self.problem,
            &tool_rules(self.rules),
            None,
            args,
        )? {
            Produced::Output(output) => in_memory(&output.content)?,
            Produced::Failure(failure) => bail!("the generator failed: {failure}"),
        };
        match self.attempt(worker, input.clone())? {
            Attempt::Agreed => Ok(None),
            Attempt::Differed(difference) => Ok(Some(difference)),
            Attempt::Refused(why) => bail!(
                "{why}; the generator printed \"{}\"",
                visible::brief(input, 100)
            ),
        }
    }

    fn attempt(&self, worker: &mut Worker, input: Vec<u8>) -> Result<Attempt> {
        let (
            &Self {
                root,
                problem,
                rules,
                ..
            },
            checker,
        ) = (self, self.checker.as_ref());
        let input_file = worker.temporary("stress.inp")?;
        fs::write(&input_file, &input)?;
        if let Some(why) = self
            .validators
            .objections(worker, problem, self.new_case, Some(&input_file))?
            .first()
        {
            return Ok(Attempt::Refused(why.clone()));
        }
        let output = match worker.produce(
            &self.reference,
            problem,
            &helper_rules(rules),
            Some(&input_file),
            vec![],
        )? {
            Produced::Output(output) if self.is_graphic && !output.is_image => {
                return Ok(Attempt::Refused(format!(
                    "the reference wrote no {IMAGE_FILE}"
                )));
            }
            Produced::Output(output) => output,
            Produced::Failure(failure) => {
                return Ok(Attempt::Refused(format!("the reference failed: {failure}")));
            }
        };
        let (bytes, expected_file) = (in_memory(&output.content)?, worker.temporary("stress.cor")?);
        fs::write(&expected_file, &bytes)?;
        let expected = Output {
            content: Content::Bytes(bytes),
            ..output
        };

        let case = &Case {
            input: Some(input_file),
            expected: Some(ExpectedOutput::File(expected_file)),
            ..Case::new("stress", problem.rules.clone())
        };
        let run = CaseRun {
            root,
            problem,
            case,
            rules,
            program: &self.solution,
            checker,
            interactor: None,
            is_observed: problem.policy.data_place == DataPlace::BesideSource,
            is_timed: false,
        };
        let finding = debug::judge(worker, &run, self.checked.as_ref()).finding;
        Ok(match finding.verdict {
            Verdict::Accepted => Attempt::Agreed,
            Verdict::JudgeError => bail!("{finding}"),
            verdict => Attempt::Differed(Difference {
                input,
                expected,
                verdict,
            }),
        })
    }
}

fn in_memory(content: &Content) -> Result<Vec<u8>> {
    let what = "an input or a reference's output";
    ensure!(
        content.size()? <= MAX_BYTES.0,
        "{what} is over the limit of {MAX_BYTES} for stress testing"
    );
    Ok(content.start(MAX_BYTES.0 as usize)?)
}
