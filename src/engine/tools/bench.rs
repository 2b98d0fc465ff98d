//! Times solutions one run at a time, and in turn, so that a slow spell of the machine hits all.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Result, bail};

use crate::build::Runnable;
use crate::engine::case::case_run::CaseRun;
use crate::engine::case::worker::Worker;
use crate::engine::prepare::Prepared;
use crate::engine::session::Session;
use crate::model::{Lap, Size, Timing, Verdict};
use crate::workspace::Task;

pub struct Bench<'a> {
    /// By id.
    problems: HashMap<&'a str, Prepared<'a>>,
    pub entrants: Vec<Entrant<'a>>,
}

/// An accepted solution, and its times so far.
pub struct Entrant<'a> {
    task: Task<'a>,
    program: Runnable,
    checker: Option<Runnable>,
    interactor: Option<Runnable>,
    /// The error is the failure that ended its timing.
    pub timing: Result<Timing, String>,
}

impl<'a> Bench<'a> {
    pub fn new(session: &mut Session<'a>, tasks: Vec<Task<'a>>) -> Result<Self> {
        let mut problems = HashMap::new();
        let mut programs = Vec::new();
        for tasks in tasks.chunk_by(|left, right| left.problem.id == right.problem.id) {
            let problem = tasks[0].problem;
            let prepared = session.prepare_for(problem, tasks, &|_| {});
            for task in tasks {
                programs.push(task.solution.program.as_ref().ok());
                programs.push(prepared.checker());
                programs.push(problem.helpers.interactor.as_ref());
            }
            problems.insert(problem.id.as_str(), prepared);
        }

        let built = session.build_some(&programs)?;
        let mut entrants = Vec::new();
        for (task, built) in tasks.into_iter().zip(built.chunks(3)) {
            let [Some(program), checker, interactor] = built else {
                continue;
            };
            let timing = Timing {
                problem: task.problem.id.clone(),
                name: task.solution.name.clone(),
                path: session.workspace.shown(&task.solution.path),
                memory: Size::default(),
                cases: Default::default(),
            };
            entrants.push(Entrant {
                task,
                program: program.clone(),
                checker: checker.clone(),
                interactor: interactor.clone(),
                timing: Ok(timing),
            });
        }
        Ok(Self { problems, entrants })
    }

    /// Runs each wanted solution once on each of its cases. `tick` is called after each solution.
    pub fn round(
        &mut self,
        session: &mut Session<'a>,
        is_wanted: impl Fn(&Timing) -> bool,
        tick: impl Fn(),
    ) -> Result<()> {
        for entrant in &mut self.entrants {
            if entrant.timing.as_ref().is_ok_and(&is_wanted) {
                let prepared = &self.problems[entrant.task.problem.id.as_str()];
                entrant.time(
                    prepared,
                    &session.workspace.root,
                    session.scheduler.worker(),
                )?;
                tick();
            }
        }
        Ok(())
    }
}

impl Entrant<'_> {
    /// Adds one lap for each case.
    fn time(&mut self, prepared: &Prepared<'_>, root: &Path, worker: &mut Worker) -> Result<()> {
        for &case in &self.task.cases {
            let Ok(timing) = &mut self.timing else { break };
            let judged = worker.judge(&CaseRun {
                root,
                problem: self.task.problem,
                case,
                rules: &prepared.rules_for(self.task.solution, case),
                program: &self.program,
                checker: self.checker.as_ref(),
                interactor: self.interactor.as_ref(),
                // Being observed spares it a copy of every file that it might want.
                is_observed: !self.program.data_folders.is_empty(),
                is_timed: true,
                may_lack_an_answer: false,
            });
            if !judged.finding.verdict.is_accepted() {
                let failure = format!("{} on {}: {}", timing.path, case.name, judged.finding);
                if judged.finding.verdict == Verdict::JudgeError {
                    bail!("{failure}");
                }
                self.timing = Err(failure);
                break;
            }
            let outcome = judged.outcome;
            timing.memory = timing.memory.max(Size(outcome.memory_bytes));
            let lap = Lap(outcome.wall.saturating_sub(outcome.starved));
            timing.cases.entry(case.name.clone()).or_default().push(lap);
        }
        Ok(())
    }
}
