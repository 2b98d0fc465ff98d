//! The three steps of a stress test: find a failing input, look for a smaller one, and shrink that.

use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result, bail};

use super::attempt::{Attempt, Difference, StressPrograms};
use super::request::Search;
use super::source::{InputOrder, InputOrigin};
use crate::engine::case::worker::Worker;
use crate::engine::scheduler::Scheduler;
use crate::engine::session::Session;
use crate::engine::tools::shrink;
use crate::engine::tools::spec_file::SpecFile;
use crate::model::Verdict;
use crate::spec::{self, DrawError, Drawn, Shape};
use crate::support::visible;

/// How many candidates shrinking may try. Far fewer when each takes long.
const SHRINK_BUDGET: usize = 20_000;
const SLOW_SHRINK_BUDGET: usize = 40;
const SHRINK_BYTES: usize = 200_000_000;
/// A short input that a validator rejects is drawn again, so many times.
const REDRAWS: u64 = 10;
const SHORT_INPUT: usize = 10_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    Searching,
    Narrowing,
    Shrinking,
}

pub enum Searched {
    Failure(Box<Counterexample>),
    NoFailure(Omissions),
}

pub struct Counterexample {
    /// The run that first found a difference, from 1.
    pub run: usize,
    /// The origin of the smallest input that was found to fail, and its length.
    pub origin: InputOrigin,
    pub generated_bytes: usize,
    pub difference: Difference,
}

/// What a search left untested.
#[derive(Default)]
pub struct Omissions {
    /// How many inputs had no answer to compare with.
    pub unanswered: usize,
    /// Each run that was of no use, and why.
    pub passed_over: Vec<(usize, String)>,
    /// Why the largest input was not tried.
    pub too_large: Option<String>,
}

struct Searcher<'a> {
    search: &'a Search<'a>,
    programs: StressPrograms<'a>,
    tick: &'a (dyn Fn(Phase) + Sync),
    omissions: Mutex<Omissions>,
}

/// An input that fails, with how it was made.
struct Found {
    order: InputOrder,
    origin: InputOrigin,
    difference: Difference,
}

/// `tick` is called after each input that is tried.
pub fn search(
    session: &mut Session<'_>,
    search: &Search<'_>,
    tick: &(dyn Fn(Phase) + Sync),
) -> Result<Searched> {
    let searcher = Searcher {
        search,
        programs: StressPrograms::build(session, search)?,
        tick,
        omissions: Mutex::default(),
    };
    let scheduler = &mut session.scheduler;
    let Some((run, found)) = searcher.find(scheduler) else {
        let omissions = std::mem::take(&mut *searcher.omissions());
        if let Some((_, why)) = omissions.passed_over.iter().min()
            && omissions.passed_over.len() == search.runs
        {
            bail!("no input could be used; {why}");
        }
        return Ok(Searched::NoFailure(omissions));
    };
    let found = found?;
    let verdict = found.difference.finding.verdict.code();
    log::debug!("run {} is {verdict} {}", run + 1, found.origin);
    let found = searcher.narrow(scheduler, found)?;
    Ok(Searched::Failure(Box::new(Counterexample {
        run: run + 1,
        origin: found.origin,
        generated_bytes: found.difference.input.len(),
        difference: searcher.shrink(scheduler, found.difference),
    })))
}

impl Searcher<'_> {
    /// The first run that fails, with its number.
    fn find(&self, scheduler: &mut Scheduler) -> Option<(usize, Result<Found>)> {
        let Search { seed, runs, .. } = *self.search;
        scheduler.find_first(runs, |worker, run| {
            let order = match self.search.drawn_from() {
                Some(_) => InputOrder::drawn(seed, run, runs),
                None => InputOrder::generated(seed, run, runs),
            };
            let found = self.try_order(worker, order, run);
            (self.tick)(Phase::Searching);
            found.transpose()
        })
    }

    /// Tries a few seeds at each smaller size.
    fn narrow(&self, scheduler: &mut Scheduler, found: Found) -> Result<Found> {
        let orders = found.order.smaller();
        let smaller = scheduler.find_first(orders.len(), |worker, index| {
            let smaller = self.try_order(worker, orders[index], index);
            (self.tick)(Phase::Narrowing);
            smaller.transpose()
        });
        smaller.map_or(Ok(found), |(_, smaller)| smaller)
    }

    /// Only a validator or a spec can say that a part of an input is still an input.
    fn shrink(&self, scheduler: &mut Scheduler, mut difference: Difference) -> Difference {
        let validators = self.search.validators;
        let problem = self.search.prepared.problem;
        if !validators.has_any_for(problem) {
            return difference;
        }
        let input = difference.input.clone();
        let budget = match difference.finding.verdict {
            Verdict::TimeLimit => SLOW_SHRINK_BUDGET,
            _ => (SHRINK_BYTES / (1 + input.len())).clamp(SLOW_SHRINK_BUDGET, SHRINK_BUDGET),
        };
        let spec = validators.spec_of(problem).map(|file| &file.spec);
        // A spec forgives a missing blank line, but a right solution need not.
        let tidy_by = spec.filter(|spec| spec::is_tidy(spec, &input));
        shrink::shrink(input, spec, budget, &mut |count, candidate| {
            let (index, smaller) = scheduler.find_first(count, |worker, index| {
                let candidate = candidate(index)?;
                if tidy_by.is_some_and(|spec| !spec::is_tidy(spec, &candidate)) {
                    return None;
                }
                let attempt = self.programs.attempt(worker, &candidate);
                (self.tick)(Phase::Shrinking);
                match attempt {
                    Ok(Attempt::Differed(smaller)) => Some(smaller),
                    _ => None,
                }
            })?;
            difference = *smaller;
            Some(index)
        });
        difference
    }

    fn try_order(
        &self,
        worker: &mut Worker,
        order: InputOrder,
        run: usize,
    ) -> Result<Option<Found>> {
        let (origin, attempt) = match order {
            InputOrder::Generate { seed, size } => self.try_generated(worker, seed, size)?,
            InputOrder::Draw { seed, shape } => self.try_drawn(worker, seed, shape)?,
        };
        match attempt {
            Attempt::Agreed => {}
            Attempt::WithinLimits => self.omissions().unanswered += 1,
            Attempt::Invalid(why) | Attempt::ReferenceFailed(why) => {
                let why = format!("{origin}, {why}");
                self.omissions().passed_over.push((run, why));
            }
            Attempt::Differed(difference) => {
                return Ok(Some(Found {
                    order,
                    origin,
                    difference: *difference,
                }));
            }
        }
        Ok(None)
    }

    /// Whatever a generator prints must be usable.
    fn try_generated(
        &self,
        worker: &mut Worker,
        seed: u64,
        size: usize,
    ) -> Result<(InputOrigin, Attempt)> {
        let origin = InputOrigin::Generated { seed, size };
        let input = self.programs.generate(worker, seed, size);
        let input = input.with_context(|| origin.to_string())?;
        let attempt = self.programs.attempt(worker, &input);
        match attempt.with_context(|| origin.to_string())? {
            Attempt::Invalid(why) | Attempt::ReferenceFailed(why) => {
                let printed = visible::brief(input, 100);
                bail!("{origin}: {why}; the generator printed \"{printed}\"")
            }
            attempt => Ok((origin, attempt)),
        }
    }

    /// A spec may allow more than the validators or the reference do.
    fn try_drawn(
        &self,
        worker: &mut Worker,
        seed: u64,
        shape: Shape,
    ) -> Result<(InputOrigin, Attempt)> {
        let file = self.search.drawn_from().context("there is no spec")?;
        let mut redraws = 0;
        loop {
            let drawn = match self.draw(file, shape, seed.wrapping_add(redraws << 32)) {
                Ok(drawn) => drawn,
                Err(error) if shape == Shape::Smallest => bail!(file.explain(&error)),
                Err(error) => {
                    let origin = InputOrigin::Drawn("one try".to_owned());
                    return Ok((origin, Attempt::Invalid(file.explain(&error))));
                }
            };
            let origin = InputOrigin::Drawn(drawn.description);
            let attempt = self.programs.attempt(worker, &drawn.input);
            let attempt = attempt.with_context(|| origin.to_string())?;
            let is_worth_another = redraws < REDRAWS && drawn.input.len() < SHORT_INPUT;
            if !matches!(attempt, Attempt::Invalid(_)) || !is_worth_another {
                return Ok((origin, attempt));
            }
            redraws += 1;
        }
    }

    /// Where an input would be too large, one that fits takes its place.
    fn draw(&self, file: &SpecFile, shape: Shape, seed: u64) -> Result<Drawn, DrawError> {
        match spec::draw(&file.spec, shape, seed) {
            Err(error @ DrawError::TooLarge(_)) if shape.loosened() != shape => {
                self.omissions().too_large = Some(file.explain(&error));
                spec::draw(&file.spec, shape.loosened(), seed)
            }
            outcome => outcome,
        }
    }

    fn omissions(&self) -> MutexGuard<'_, Omissions> {
        self.omissions
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }
}
