//! Plans the work, shares it among workers and gathers the results. It prints nothing.

mod case;
mod class;
mod judging;
mod options;
mod prepare;
mod queue;
mod scheduler;
mod tools;

use std::collections::BTreeSet;
use std::time::Instant;

use anyhow::{Result, anyhow};

pub use self::judging::history;
use self::judging::{plan, time_limit};
pub use self::tools::{bench, generate, stress};
use crate::build::{Builder, Failure, Runnable};
pub use crate::engine::case::case_run::Output;
pub use crate::engine::case::failed_outputs::FailedOutputs;
pub use crate::engine::case::product::Produced;
pub use crate::engine::case::worker::Worker;
pub use crate::engine::class::Graded;
use crate::engine::judging::Judging;
use crate::engine::judging::history::History;
pub use crate::engine::judging::{Event, Observer, Planned};
pub use crate::engine::options::{Options, ShardChoice};
pub use crate::engine::prepare::Prepared;
use crate::engine::scheduler::Scheduler;
pub use crate::engine::tools::validators::Validators;
use crate::model::{Problem, Program, Run};
use crate::sandbox;
use crate::store::InUse;
use crate::support::cancel::Cancel;
use crate::support::partial;
use crate::workspace::{Selection, Task, Workspace};

/// What a command builds and runs programs with.
pub struct Engine<'a> {
    pub workspace: &'a Workspace,
    pub scheduler: Scheduler,
    options: &'a Options,
    builder: Builder,
    cancel: Cancel,
    in_use: InUse,
}

impl<'a> Engine<'a> {
    pub fn new(workspace: &'a Workspace, options: &'a Options, cancel: &Cancel) -> Result<Self> {
        let mut disk = workspace.disk_without(&options.reports)?;
        let in_use = disk.store.mark_in_use()?;
        if options.sandbox {
            let source = workspace
                .programs()
                .next()
                .map(|program| program.main.as_path());
            let sandbox = std::thread::scope(|scope| {
                // The proof takes as long as a dozen tiny cases, so it runs meanwhile.
                let proof = scope.spawn(|| sandbox::prove(disk.store.folder(), source, cancel));
                let sandbox = workspace.sandbox_without(&options.reports);
                proof
                    .join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
                sandbox
            });
            disk.sandbox = Some(sandbox?);
        } else {
            disk.supervisor(cancel).check()?;
        }
        let limit = workspace.settings.build_time_limit;
        Ok(Self {
            in_use,
            workspace,
            scheduler: Scheduler::new(options.jobs, &disk, cancel),
            options,
            builder: Builder::new(disk, options.time_scale.of(limit).max(limit), cancel),
            cancel: cancel.clone(),
        })
    }

    /// Every command calls this before it runs a problem's programs.
    pub fn prepare(&self, problem: &'a Problem) -> Prepared<'a> {
        self.prepare_aloud(problem, &[], &|_| {})
    }

    fn prepare_aloud(
        &self,
        problem: &'a Problem,
        tasks: &[Task<'a>],
        observer: Observer<'_>,
    ) -> Prepared<'a> {
        let mut prepared = Prepared::new(problem, self.options);
        let needs_a_limit = self.options.time_limit.is_none() && !problem.skip;
        if let Some(multiplier) = problem.time_multiplier.filter(|_| needs_a_limit) {
            observer(Event::Building(&format!(
                "the time limit of {}",
                problem.id
            )));
            time_limit::derive(&mut prepared, multiplier, self);
        }
        if needs_a_limit && tasks.iter().any(|task| task.solution.time_basis.is_some()) {
            observer(Event::Building(&format!(
                "the time limits of {}",
                problem.id
            )));
            time_limit::follow(&mut prepared, tasks, self);
        }
        prepared
    }

    /// Builds them all. The error is that of the first that fails, with its compiler's message.
    pub fn build(&mut self, programs: &[&Program]) -> Result<Vec<Runnable>> {
        self.build_each(programs).into_iter().collect()
    }

    pub fn build_each(&mut self, programs: &[&Program]) -> Vec<Result<Runnable>> {
        let batches = self.builder.batches(programs);
        let results = self.scheduler.map(&batches, |worker, batch| {
            self.builder.build(
                &batch
                    .iter()
                    .map(|&index| programs[index])
                    .collect::<Vec<_>>(),
                &mut worker.supervisor,
            )
        });
        self.builder.finish();
        let mut results: Vec<_> = batches
            .iter()
            .flatten()
            .zip(results.into_iter().flatten())
            .collect();
        results.sort_by_key(|(index, _)| **index);
        let explain = |program: &Program, failure: Failure| {
            let why = match &failure {
                Failure::Compile { detail, .. } if let Some(output) = &detail.compiler => {
                    format!(
                        "\n  | {}",
                        [&output.lines[..], &detail.hints].concat().join("\n  | ")
                    )
                }
                _ => format!(" {}", failure.message()),
            };
            anyhow!(
                "{} does not build:{why}",
                self.workspace.shown(&program.main)
            )
        };
        results
            .into_iter()
            .map(|(&index, built)| built.result.map_err(|why| explain(programs[index], why)))
            .collect()
    }

    /// Judges the selection. After a cancellation, it returns what it has so far.
    pub fn run(
        &self,
        Selection {
            mut tasks,
            mut notes,
        }: Selection<'a>,
        observer: Observer<'_>,
    ) -> Run {
        let (started, workspace, disk) = (Instant::now(), self.workspace, &self.builder.disk);
        let history = if self.options.debug {
            History::of_checked_runs
        } else {
            History::of_verdicts
        }(disk.store.folder());
        let shard = plan::take_shard(&mut tasks, workspace, self.options);
        let selected = tasks.len();
        tasks.retain_mut(|task| {
            !self.options.failed || plan::keep_unproven(task, self.options, &history, disk)
        });

        let by_problem = || tasks.chunk_by(|left, right| left.problem.id == right.problem.id);
        let problems: Vec<_> = by_problem()
            .map(|tasks| self.prepare_aloud(tasks[0].problem, tasks, observer))
            .collect();
        notes.extend(problems.iter().flat_map(|prepared| prepared.notes.clone()));
        let work = by_problem()
            .zip(&problems)
            .flat_map(|(tasks, prepared)| tasks.iter().map(move |task| (task, prepared)));
        let saved = FailedOutputs::new(&workspace.root, &disk.store);
        let failed_outputs = Some(&saved);
        let Self {
            builder,
            options,
            cancel,
            ..
        } = self;
        let judging = Judging {
            workspace,
            builder,
            failed_outputs,
            history: &history,
            options,
            observer,
            cancel,
        };
        let mut judged = judging.judge(&work.collect::<Vec<_>>());
        // A solution whose language is not installed has no past, and has not failed either.
        if tasks.len() < selected
            && !cancel.is_cancelled()
            && judged.iter().all(|it| it.result.verdict.is_none())
        {
            judged.clear();
        }

        let mut warnings = self.warnings(&problems);
        self.in_use.when_alone(|| self.prune(&saved));
        if let Err(error) = history.update(&judged, &workspace.problems, &workspace.root) {
            warnings.push(format!(
                "cannot remember these results in {}: {error}",
                disk.store.folder().display()
            ));
        }
        let mut run = Run {
            interrupted: cancel.is_cancelled(),
            debug: options.debug,
            shard,
            warnings,
            notes,
            ..Run::default()
        };
        for solution in judged {
            observer(Event::DependsOn(
                &solution.problem.id,
                &solution.inputs,
                disk,
            ));
            run.push(&solution.problem.id, solution.result);
        }
        run.elapsed = started.elapsed();
        run.conclude();
        run
    }

    /// The workspace's, and then each of the problems' once.
    fn warnings(&self, problems: &[Prepared<'_>]) -> Vec<String> {
        let of_problems: BTreeSet<_> = problems.iter().flat_map(Prepared::warnings).collect();
        self.workspace
            .warnings
            .iter()
            .cloned()
            .chain(of_problems)
            .collect()
    }

    /// Drops what was kept for programs and cases that are gone.
    fn prune(&self, failed_outputs: &FailedOutputs) {
        let (problems, state) = (&self.workspace.problems, self.builder.disk.store.folder());
        self.builder
            .prune(&Vec::from_iter(self.workspace.programs()));
        failed_outputs.prune(problems);
        history::prune_timings(state, problems);
        partial::sweep_in(state);
    }
}
