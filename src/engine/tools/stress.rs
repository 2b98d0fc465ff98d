//! Looks for an input on which a solution and a reference differ, and for the smallest such.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::shrink;
use super::validators::Validators;
use crate::build::Runnable;
use crate::compare::Content;
use crate::engine::case::case_run::{CaseRun, Output};
use crate::engine::case::checker::{helper_rules, tool_rules};
use crate::engine::case::debug;
use crate::engine::case::product::Produced;
use crate::engine::case::worker::Worker;
use crate::engine::prepare::Prepared;
use crate::engine::scheduler::Scheduler;
use crate::engine::session::Session;
use crate::model::{
    Case, DataPlace, ExpectedOutput, IMAGE_FILE, Problem, Program, Rules, Size, Verdict,
};
use crate::support::visible;

const MAX_SIZE: usize = 100;
/// How many seeds are tried at each smaller size.
const SEEDS_PER_SIZE: usize = 20;
/// How many candidates shrinking may try. Far fewer when each takes the whole time limit.
const SHRINK_BUDGET: usize = 20_000;
const SLOW_SHRINK_BUDGET: usize = 40;
/// Inputs and reference outputs are held in memory.
const MAX_BYTES: Size = Size::mib(16);

pub struct Search<'a> {
    pub prepared: &'a Prepared<'a>,
    /// The rules that the new case will have.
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

/// A search with its programs built.
struct Searcher<'a> {
    search: &'a Search<'a>,
    root: &'a Path,
    problem: &'a Problem,
    tick: &'a (dyn Fn(Phase) + Sync),
    generator: Runnable,
    solution: Runnable,
    /// The solution with checks, under `--debug`.
    checked: Option<Runnable>,
    reference: Runnable,
    checker: Option<Runnable>,
}

/// A generated input that fails, with the generator's arguments.
struct Found {
    seed: u64,
    size: usize,
    difference: Difference,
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
    session: &mut Session<'_>,
    search: &Search<'_>,
    tick: &(dyn Fn(Phase) + Sync),
) -> Result<Option<Counterexample>> {
    let searcher = Searcher::build(session, search, tick)?;
    let scheduler = &mut session.scheduler;
    let Some((run, found)) = searcher.find(scheduler) else {
        return Ok(None);
    };
    let Found {
        seed,
        size,
        difference,
    } = searcher.narrow(scheduler, found?)?;
    Ok(Some(Counterexample {
        run: run + 1,
        seed,
        size,
        generated_bytes: difference.input.len(),
        difference: searcher.shrink(scheduler, difference),
    }))
}

/// Sizes climb from 1 to 100 in each round, and a short search takes larger steps.
fn size_of_run(run: usize, runs: usize) -> usize {
    let round = runs.min(MAX_SIZE);
    let steps = (round - 1).max(1);
    1 + (run % round) * (MAX_SIZE - 1) / steps
}

impl<'a> Searcher<'a> {
    fn build<'w: 'a>(
        session: &mut Session<'w>,
        search: &'a Search<'a>,
        tick: &'a (dyn Fn(Phase) + Sync),
    ) -> Result<Self> {
        let workspace = session.workspace;
        let problem = search.prepared.problem;
        ensure!(
            !problem.is_interactive(),
            "`{}` is interactive, and stress testing needs a reference's output",
            problem.id
        );
        let Some(generator) = &problem.helpers.generator else {
            let folder = workspace.shown(&problem.folder);
            bail!(
                "{folder} has no generator.*: a program that takes SEED SIZE and prints an input"
            );
        };
        let checked = search.prepared.checked(search.solution);
        let built = session.build_some(&[
            Some(generator),
            Some(search.solution),
            Some(search.reference),
            checked.as_ref(),
            search.prepared.checker(),
        ])?;
        let Ok(
            [
                Some(generator),
                Some(solution),
                Some(reference),
                checked,
                checker,
            ],
        ) = <[_; 5]>::try_from(built)
        else {
            unreachable!("each program keeps its place");
        };
        let root = &workspace.root;
        Ok(Self {
            search,
            root,
            problem,
            tick,
            generator,
            solution,
            checked,
            reference,
            checker,
        })
    }

    /// The first run that fails, with its number.
    fn find(&self, scheduler: &mut Scheduler) -> Option<(usize, Result<Found>)> {
        let runs = self.search.runs;
        scheduler.find_first(runs, |worker, run| {
            let seed = self.search.seed.wrapping_add(run as u64);
            let found = self.try_generated(worker, seed, size_of_run(run, runs));
            (self.tick)(Phase::Searching);
            found.transpose()
        })
    }

    /// Tries a few seeds at each smaller size.
    fn narrow(&self, scheduler: &mut Scheduler, found: Found) -> Result<Found> {
        let tries = (found.size - 1) * SEEDS_PER_SIZE;
        let smaller = scheduler.find_first(tries, |worker, index| {
            let seed = found.seed.wrapping_add((index % SEEDS_PER_SIZE) as u64);
            let smaller = self.try_generated(worker, seed, 1 + index / SEEDS_PER_SIZE);
            (self.tick)(Phase::Narrowing);
            smaller.transpose()
        });
        smaller.map_or(Ok(found), |(_, smaller)| smaller)
    }

    /// Only a validator can say that a part of an input is still an input.
    fn shrink(&self, scheduler: &mut Scheduler, mut difference: Difference) -> Difference {
        if !self.search.validators.has_any_for(self.problem) {
            return difference;
        }
        let budget = match difference.verdict {
            Verdict::TimeLimit => SLOW_SHRINK_BUDGET,
            _ => SHRINK_BUDGET,
        };
        shrink::shrink(difference.input.clone(), budget, &mut |count, candidate| {
            let (index, smaller) = scheduler.find_first(count, |worker, index| {
                let attempt = self.attempt(worker, candidate(index)?);
                (self.tick)(Phase::Shrinking);
                match attempt {
                    Ok(Attempt::Differed(smaller)) => Some(smaller),
                    _ => None,
                }
            })?;
            difference = smaller;
            Some(index)
        });
        difference
    }

    fn try_generated(&self, worker: &mut Worker, seed: u64, size: usize) -> Result<Option<Found>> {
        let arguments = || format!("with SEED {seed} and SIZE {size}");
        let input = self.generate(worker, seed, size).with_context(arguments)?;
        match self
            .attempt(worker, input.clone())
            .with_context(arguments)?
        {
            Attempt::Agreed => Ok(None),
            Attempt::Differed(difference) => Ok(Some(Found {
                seed,
                size,
                difference,
            })),
            Attempt::Refused(why) => {
                let printed = visible::brief(input, 100);
                bail!(
                    "{}: {why}; the generator printed \"{printed}\"",
                    arguments()
                )
            }
        }
    }

    fn generate(&self, worker: &mut Worker, seed: u64, size: usize) -> Result<Vec<u8>> {
        let args = vec![seed.to_string().into(), size.to_string().into()];
        let rules = tool_rules(self.search.rules);
        match worker.produce(&self.generator, self.problem, &rules, None, args)? {
            Produced::Output(output) => in_memory(&output.content),
            Produced::Failure(failure) => bail!("the generator failed: {failure}"),
        }
    }

    fn attempt(&self, worker: &mut Worker, input: Vec<u8>) -> Result<Attempt> {
        let Search {
            validators,
            new_case,
            rules,
            ..
        } = self.search;
        let input_file = worker.temporary("stress.inp")?;
        fs::write(&input_file, &input)?;
        let objections =
            validators.objections(worker, self.problem, new_case, Some(&input_file))?;
        if let Some(why) = objections.into_iter().next() {
            return Ok(Attempt::Refused(why));
        }

        let rules = helper_rules(rules);
        let produced = worker.produce(
            &self.reference,
            self.problem,
            &rules,
            Some(&input_file),
            Vec::new(),
        )?;
        let output = match produced {
            Produced::Output(output) => output,
            Produced::Failure(failure) => {
                return Ok(Attempt::Refused(format!("the reference failed: {failure}")));
            }
        };
        if self.search.is_graphic && !output.is_image {
            return Ok(Attempt::Refused(format!(
                "the reference wrote no {IMAGE_FILE}"
            )));
        }
        let answer = in_memory(&output.content)?;
        let expected_file = worker.temporary("stress.cor")?;
        fs::write(&expected_file, &answer)?;

        let verdict = self.judge(worker, input_file, expected_file)?;
        if verdict.is_accepted() {
            return Ok(Attempt::Agreed);
        }
        let expected = Output {
            content: Content::Bytes(answer),
            ..output
        };
        Ok(Attempt::Differed(Difference {
            input,
            expected,
            verdict,
        }))
    }

    fn judge(&self, worker: &mut Worker, input: PathBuf, expected: PathBuf) -> Result<Verdict> {
        let case = &Case {
            input: Some(input),
            expected: Some(ExpectedOutput::File(expected)),
            ..Case::new("stress", self.problem.rules.clone())
        };
        let run = CaseRun {
            root: self.root,
            problem: self.problem,
            case,
            rules: self.search.rules,
            program: &self.solution,
            checker: self.checker.as_ref(),
            interactor: None,
            is_observed: self.problem.policy.data_place == DataPlace::BesideSource,
            is_timed: false,
        };
        let finding = debug::judge(worker, &run, self.checked.as_ref()).finding;
        ensure!(finding.verdict != Verdict::JudgeError, "{finding}");
        Ok(finding.verdict)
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_search_climbs_from_the_least_size_to_the_largest() {
        let sizes = |runs| Vec::from_iter((0..runs).map(|run| size_of_run(run, runs)));
        assert_eq!(sizes(1), [1]);
        assert_eq!(sizes(4), [1, 34, 67, 100]);
        assert_eq!(sizes(102)[98..], [99, 100, 1, 2]);
    }
}
