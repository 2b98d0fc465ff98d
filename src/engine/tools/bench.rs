//! Times solutions one run at a time, and in turn, so that a slow spell of the machine hits all alike.

use std::collections::HashMap;

use anyhow::{Result, bail};

use crate::build::Runnable;
use crate::engine::Engine;
use crate::engine::Prepared;
use crate::engine::case::case_run::{CaseOutcome, CaseRun};
use crate::model::{Lap, Size, Timing, Verdict};
use crate::workspace::Task;

/// An accepted solution, and its times so far.
pub struct Entrant<'a> {
    task: Task<'a>,
    /// The solution, the checker and the interactor.
    programs: [Option<Runnable>; 3],
    /// The error is the failure that ended its timing.
    pub timing: Result<Timing, String>,
}

pub struct Bench<'a> {
    /// By id.
    problems: HashMap<&'a str, Prepared<'a>>,
    pub entrants: Vec<Entrant<'a>>,
}

impl<'a> Bench<'a> {
    pub fn new(engine: &mut Engine<'a>, tasks: Vec<Task<'a>>) -> Result<Self> {
        let by_problem = tasks.chunk_by(|left, right| left.problem.id == right.problem.id);
        let problems: HashMap<_, _> = by_problem
            .map(|tasks| {
                (
                    tasks[0].problem.id.as_str(),
                    engine.prepare_aloud(tasks[0].problem, tasks, &|_| {}),
                )
            })
            .collect();
        let programs_of = |Task {
                               problem, solution, ..
                           }: &Task<'a>| {
            [
                solution.program.as_ref().ok(),
                problems[problem.id.as_str()].checker(),
                problem.helpers.interactor.as_ref(),
            ]
        };
        let mut built = engine
            .build(&Vec::from_iter(
                tasks.iter().flat_map(programs_of).flatten(),
            ))?
            .into_iter();
        let entrant = |task: Task<'a>| Entrant {
            programs: programs_of(&task).map(|program| program.and_then(|_| built.next())),
            timing: Ok(Timing {
                problem: task.problem.id.clone(),
                name: task.solution.name.clone(),
                path: engine.workspace.shown(&task.solution.path),
                memory: Size::default(),
                cases: Default::default(),
            }),
            task,
        };
        let entrants = tasks.into_iter().map(entrant).collect();
        Ok(Self { problems, entrants })
    }

    /// Runs each wanted solution once on each of its cases. `tick` is called after each solution.
    pub fn round(
        &mut self,
        engine: &mut Engine<'a>,
        is_wanted: impl Fn(&Timing) -> bool,
        tick: impl Fn(),
    ) -> Result<()> {
        let (root, worker) = (&engine.workspace.root, engine.scheduler.worker());
        for Entrant {
            task:
                Task {
                    problem,
                    solution,
                    cases,
                },
            programs,
            timing,
        } in &mut self.entrants
        {
            let [Some(program), checker, interactor] = programs.each_ref().map(Option::as_ref)
            else {
                continue;
            };
            let cases = if timing.as_ref().is_ok_and(&is_wanted) {
                &cases[..]
            } else {
                continue;
            };
            for &case in cases {
                let Ok(so_far) = timing else { break };
                let rules = &self.problems[problem.id.as_str()].rules_for(solution, case);
                // Being observed spares it a copy of every file that it might want.
                let is_observed = !program.data_folders.is_empty();
                let run = CaseRun {
                    root,
                    problem,
                    case,
                    rules,
                    program,
                    checker,
                    interactor,
                    is_observed,
                    is_timed: true,
                };
                let CaseOutcome {
                    finding, outcome, ..
                } = worker.judge(&run);
                let failure = || format!("{} on {}: {finding}", so_far.path, case.name);
                match finding.verdict {
                    Verdict::JudgeError => bail!("{}", failure()),
                    Verdict::Accepted => {
                        so_far.memory = so_far.memory.max(Size(outcome.memory_bytes));
                        so_far
                            .cases
                            .entry(case.name.clone())
                            .or_default()
                            .push(Lap(outcome.wall.saturating_sub(outcome.starved)));
                    }
                    _ => *timing = Err(failure()),
                }
            }
            tick();
        }
        Ok(())
    }
}
