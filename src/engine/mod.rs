//! Plans the work, shares it among workers and gathers the results. It prints nothing.

mod arbiter;
mod calibrate;
mod crash;
mod crew;
mod evidence;
pub mod history;
mod input;
mod interact;
mod plan;
mod queue;
mod score;
mod session;
mod shrink;
pub mod stress;
mod verdict;
mod worker;

use std::time::Instant;

use anyhow::Result;

pub use self::crew::Crew;
pub use self::evidence::Evidence;
use self::history::History;
use self::plan::Plan;
pub use self::plan::ShardChoice;
use self::session::Session;
pub use self::worker::Output;
use crate::build::{Builder, Runnable};
use crate::model::{Checker, Factor, Problem, Run, SolutionResult, Time};
use crate::support::cancel::Cancel;
use crate::workspace::{Selection, Workspace};

#[derive(Debug, Clone)]
pub struct Options {
    pub jobs: usize,
    pub fail_fast: bool,
    /// Only what failed last time.
    pub failed: bool,
    pub cached: bool,
    pub shard: Option<ShardChoice>,
    pub checker: Option<Checker>,
    pub time_limit: Option<Time>,
    pub time_scale: Factor,
    /// What a command that repeats a part of this run starts with.
    pub rerun: String,
}

pub enum Event<'a> {
    /// Every solution that will be reported, in order.
    Planned(&'a [Planned<'a>]),
    Building(&'a str),
    /// No build is in progress any more.
    Built,
    /// The problem of this id is judged with this program.
    Uses(&'a str, &'a Runnable),
    /// This many cases need no more work.
    Advanced(usize),
    /// Comes once for each planned solution, by its place in the plan, in any order.
    Judged(usize, &'a SolutionResult),
}

pub struct Planned<'a> {
    pub problem: &'a str,
    pub solution: &'a str,
    pub cases: usize,
}

/// Called from the workers' threads.
pub type Observer<'a> = &'a (dyn Fn(Event<'_>) + Sync);

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

impl Default for Options {
    fn default() -> Self {
        Self {
            jobs: cores(),
            fail_fast: false,
            failed: false,
            cached: false,
            shard: None,
            checker: None,
            time_limit: None,
            time_scale: Factor::ONE,
            rerun: "judge run".into(),
        }
    }
}

impl Options {
    /// Applies the command line to a problem's rules.
    pub fn adjust(&self, problem: &mut Problem) {
        if self.checker.is_none() && self.time_limit.is_none() && self.time_scale == Factor::ONE {
            return;
        }
        problem.change_rules(|rules| {
            rules.limits.cpu = self.time_scale.of(self.time_limit.map_or(rules.limits.cpu, |limit| limit.0));
            rules.checker = self.checker.clone().unwrap_or_else(|| rules.checker.clone());
            if let Checker::External(external) = &mut rules.checker {
                external.time_limit = Some(Time(self.time_scale.of(arbiter::time_limit(Some(external)))));
            }
        });
    }
}

/// Judges the selection. After `cancel`, it returns what it has so far.
pub fn run(
    workspace: &Workspace,
    selection: Selection,
    options: &Options,
    observer: Observer<'_>,
    cancel: &Cancel,
) -> Result<Run> {
    let started = Instant::now();
    let mut site = workspace.site()?;
    site.time_limit = options.time_scale.of(site.time_limit).max(site.time_limit);
    let evidence = Evidence::new(&workspace.root, &site.state);
    let history = History::of_verdicts(&site.state);
    let state = site.state.clone();
    let builder = Builder::new(site, cancel);

    let Selection { problems, mut notes } = selection;
    let mut plan = Plan::new(workspace, problems, options, &history);
    let session = Session {
        workspace,
        builder: &builder,
        evidence: Some(&evidence),
        history: &history,
        options,
        observer,
        cancel,
    };
    for problem in &mut plan.problems {
        notes.extend(calibrate::derive_time_limit(problem, &session, &state));
        options.adjust(problem);
    }
    let judged = session.judge(&plan.problems);

    let mut warnings = workspace.warnings.clone();
    if let Err(error) = history.update(workspace, &judged) {
        warnings.push(format!("cannot remember these results in {}: {error}", state.display()));
    }
    let mut run = Run { interrupted: cancel.is_cancelled(), shard: plan.shard, warnings, notes, ..Run::default() };
    for solution in judged {
        run.push(solution.problem, solution.result);
    }
    run.elapsed = started.elapsed();
    run.conclude();
    Ok(run)
}
