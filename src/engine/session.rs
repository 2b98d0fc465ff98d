//! All that a command needs in order to build and run programs.

use std::collections::{BTreeSet, HashSet};
use std::fmt;
use std::panic::resume_unwind;
use std::sync::Arc;
use std::thread;
use std::time::Instant;

use anyhow::{Error, Result, anyhow};

use super::case::failed_outputs::FailedOutputs;
use super::judging::event::{Event, OnEvent};
use super::judging::progress::Work;
use super::judging::{Judging, extract_hint, rivals, shard, time_limit, unproven};
use super::options::RunOptions;
use super::prepare::Prepared;
use super::results::{self, CaseKeys, Judged, Page, Results};
use super::scheduler::Scheduler;
use crate::build::{Builder, Failure, Runnable};
use crate::inputs::Disk;
use crate::model::{Hint, Problem, Program, Run, SolutionResult};
use crate::sandbox::{self, Sandbox};
use crate::store::{InUse, Store};
use crate::support::cancel::Cancel;
use crate::support::partial;
use crate::workspace::{Selection, Task, Workspace};

pub struct Session<'a> {
    pub workspace: &'a Workspace,
    pub scheduler: Scheduler,
    pub options: Arc<RunOptions>,
    pub failed_outputs: FailedOutputs,
    pub cancel: Cancel,
    pub(super) builder: Builder,
    pub(super) in_use: InUse,
    keys: CaseKeys,
}

/// A build's error, where the program is at fault and not the machine.
#[derive(Debug)]
pub struct CompileError(String);

impl fmt::Display for CompileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for CompileError {}

impl<'a> Session<'a> {
    /// Fails if this system cannot run programs as the options ask.
    pub fn start(workspace: &'a Workspace, options: RunOptions, cancel: &Cancel) -> Result<Self> {
        let mut disk = workspace.disk_without(&options.reports)?;
        let in_use = disk.store.mark_in_use()?;
        if options.sandbox {
            disk.sandbox = Some(proven_sandbox(workspace, &options, &disk, cancel)?);
        } else {
            disk.supervisor(cancel).check()?;
        }
        let usual_limit = workspace.settings.build_time_limit;
        let build_time_limit = options.time_scale.of(usual_limit).max(usual_limit);
        Ok(Self {
            workspace,
            scheduler: Scheduler::new(options.jobs, &disk, cancel),
            options: Arc::new(options),
            failed_outputs: FailedOutputs::new(&workspace.root, &disk.store),
            cancel: cancel.clone(),
            builder: Builder::new(disk, build_time_limit, cancel),
            in_use,
            keys: CaseKeys::default(),
        })
    }

    pub fn store(&self) -> &Store {
        &self.builder.disk.store
    }

    /// Settles a problem's rules. Every command calls this before it runs the problem's programs.
    pub fn prepare(&self, problem: &'a Problem) -> Prepared<'a> {
        self.prepare_for(problem, &[], &|_| {})
    }

    /// The same, with the limits that only these tasks have.
    pub(super) fn prepare_for(
        &self,
        problem: &'a Problem,
        tasks: &[Task<'a>],
        on_event: OnEvent<'_>,
    ) -> Prepared<'a> {
        let mut prepared = Prepared::new(problem, &self.options);
        time_limit::derive(&mut prepared, tasks, &self.judging(on_event));
        prepared
    }

    pub fn build_one(&mut self, program: &Program) -> Result<Runnable> {
        self.build_each(&[program]).remove(0)
    }

    /// Builds them all. The error is that of the first that fails.
    pub fn build(&mut self, programs: &[&Program]) -> Result<Vec<Runnable>> {
        self.build_each(programs).into_iter().collect()
    }

    /// Builds those that are there, and keeps each in its place.
    pub fn build_some(&mut self, programs: &[Option<&Program>]) -> Result<Vec<Option<Runnable>>> {
        let present: Vec<_> = programs.iter().copied().flatten().collect();
        let mut built = self.build(&present)?.into_iter();
        Ok(programs
            .iter()
            .map(|program| program.and_then(|_| built.next()))
            .collect())
    }

    /// A result for each program, in order. An error has the compiler's message.
    pub fn build_each(&mut self, programs: &[&Program]) -> Vec<Result<Runnable>> {
        let batches = self.builder.batches(programs);
        let results = self.scheduler.map(&batches, |worker, batch| {
            let batch: Vec<_> = batch.iter().map(|&index| programs[index]).collect();
            self.builder.build(&batch, &mut worker.supervisor)
        });
        self.builder.finish();

        let indices = batches.into_iter().flatten();
        let mut results: Vec<_> = indices.zip(results.into_iter().flatten()).collect();
        results.sort_by_key(|(index, _)| *index);
        let explained = results.into_iter().map(|(index, built)| {
            built
                .result
                .map_err(|failure| self.build_error(programs[index], &failure))
        });
        explained.collect()
    }

    fn build_error(&self, program: &Program, failure: &Failure) -> Error {
        let path = self.workspace.shown(&program.main);
        let subject = if program.is_bundled {
            format!("the bundle of {path}")
        } else {
            path
        };
        let mut message = format!("{subject} does not build: {}", failure.message());
        let Failure::Compile { detail, .. } = failure else {
            return anyhow!(message);
        };
        if let Some(output) = &detail.compiler {
            let mut lines = output.lines.clone();
            lines.extend(detail.hints.iter().map(Hint::to_string));
            message = format!("{subject} does not build:\n  | {}", lines.join("\n  | "));
        }
        CompileError(message).into()
    }

    /// Judges a program that is none of the workspace's own, so its result is not remembered.
    pub fn try_out(&self, task: Task<'a>, on_event: OnEvent<'_>) -> Run {
        let started = Instant::now();
        let mut run = Run::default();
        for judged in self.judge(vec![task], &Results::default(), &mut run, on_event) {
            run.push(&judged.problem.id, judged.result);
        }
        self.conclude(run, started)
    }

    fn conclude(&self, mut run: Run, started: Instant) -> Run {
        run.interrupted = self.cancel.is_cancelled();
        run.elapsed = started.elapsed();
        run.conclude();
        run
    }

    /// Judges the selection. After a cancellation, it returns what it has so far.
    pub fn run(&self, selection: Selection<'a>, on_event: OnEvent<'_>) -> Run {
        let started = Instant::now();
        let mut tasks = selection.tasks;
        let mut run = Run {
            debug: self.options.debug,
            notes: selection.notes,
            ..Run::default()
        };
        let page = if self.options.debug {
            Page::DebugVerdicts
        } else {
            Page::Verdicts
        };
        let results = Results::load(self.store(), page);
        let note = rivals::set_aside(&mut tasks, &results, &self.judging(on_event));
        run.notes.extend(note);
        run.shard = shard::take(&mut tasks, self.workspace, &self.options);

        let judged = self.judge(tasks, &results, &mut run, on_event);
        self.in_use.when_alone(|| self.prune());
        if let Err(error) = Results::save(self.store(), page, &judged, &self.solution_paths()) {
            let folder = self.store().folder().display();
            run.warnings.push(format!(
                "cannot remember these results in {folder}: {error}"
            ));
        }
        for solution in judged {
            let id = &solution.problem.id;
            on_event(Event::DependsOn(id, &solution.inputs, &self.builder.disk));
            run.push(id, solution.result);
        }
        self.conclude(run, started)
    }

    fn judge(
        &self,
        mut tasks: Vec<Task<'a>>,
        results: &Results,
        run: &mut Run,
        on_event: OnEvent<'_>,
    ) -> Vec<Judged<'a>> {
        let judging = self.judging(on_event);
        let selected = tasks.len();
        if self.options.only_failed {
            unproven::narrow(&mut tasks, results, &judging);
        }

        let by_problem = || tasks.chunk_by(|left, right| left.problem.id == right.problem.id);
        let problems: Vec<_> = by_problem()
            .map(|tasks| self.prepare_for(tasks[0].problem, tasks, on_event))
            .collect();
        self.add_remarks(&problems, run);
        let mut work = Vec::new();
        for (tasks, prepared) in by_problem().zip(&problems) {
            for task in tasks {
                let past = results.of(&self.workspace.shown(&task.solution.path));
                work.push(Work {
                    task,
                    prepared,
                    past,
                });
            }
        }
        let mut judged = judging.judge(&work);
        extract_hint::add_the_setting(&mut judged, self.workspace);
        for (task, judged) in tasks.iter().zip(&judged) {
            run.notes
                .extend(self.note_on_unlinked(task, &judged.result));
        }

        // A solution whose language is not installed has no past, and has not failed either.
        let are_all_skipped = judged.iter().all(|judged| judged.result.verdict.is_none());
        if tasks.len() < selected && are_all_skipped && !self.cancel.is_cancelled() {
            return Vec::new();
        }
        judged
    }

    /// A file that is left out of a program might have been meant as a solution.
    fn note_on_unlinked(&self, task: &Task<'_>, result: &SolutionResult) -> Option<String> {
        let offered = &task.solution.program.as_ref().ok()?.others;
        let mut unlinked: Vec<_> = offered.iter().map(|it| self.workspace.shown(it)).collect();
        unlinked.retain(|part| !result.parts.contains(part));
        if unlinked.is_empty() {
            return None;
        }
        Some(format!(
            "{} does not build with all the files beside it, and does not need {}",
            result.path,
            unlinked.join(", ")
        ))
    }

    pub(super) fn judging<'s>(&'s self, on_event: OnEvent<'s>) -> Judging<'s> {
        Judging {
            workspace: self.workspace,
            builder: &self.builder,
            keys: &self.keys,
            failed_outputs: Some(&self.failed_outputs),
            options: &self.options,
            observer: on_event,
            cancel: &self.cancel,
        }
    }

    /// Adds the workspace's warnings to the run, and the problems' notes and warnings.
    pub(super) fn add_remarks(&self, problems: &[Prepared<'_>], run: &mut Run) {
        let mut warnings = BTreeSet::new();
        for prepared in problems {
            run.notes.extend_from_slice(&prepared.notes);
            warnings.extend(prepared.warnings());
        }
        run.warnings.extend_from_slice(&self.workspace.warnings);
        run.warnings.extend(warnings);
    }

    fn solution_paths(&self) -> HashSet<String> {
        let solutions = self
            .workspace
            .problems
            .iter()
            .flat_map(|problem| &problem.solutions);
        solutions
            .map(|solution| self.workspace.shown(&solution.path))
            .collect()
    }

    /// Drops what was kept for programs and cases that are gone.
    fn prune(&self) {
        self.builder
            .prune(&Vec::from_iter(self.workspace.programs()));
        self.failed_outputs.prune(&self.workspace.problems);
        self.prune_results([Page::Verdicts, Page::DebugVerdicts]);
        partial::sweep_in(self.store().folder());
    }

    /// Keeps these pages, and the timings of the problems that are still there.
    pub(super) fn prune_results<'p>(&'p self, pages: impl IntoIterator<Item = Page<'p>>) {
        let problems = self.workspace.problems.iter();
        let timings = problems.map(|problem| Page::Timings {
            problem: &problem.id,
        });
        results::prune(self.store(), timings.chain(pages));
    }
}

fn proven_sandbox(
    workspace: &Workspace,
    options: &RunOptions,
    disk: &Disk,
    cancel: &Cancel,
) -> Result<Sandbox> {
    let source = workspace
        .programs()
        .next()
        .map(|program| program.main.as_path());
    thread::scope(|scope| {
        // The proof takes as long as a dozen tiny cases, so it runs meanwhile.
        let proof = scope.spawn(|| sandbox::prove(disk.store.folder(), source, cancel));
        let sandbox = workspace.sandbox_without(&options.reports);
        proof.join().unwrap_or_else(|panic| resume_unwind(panic))?;
        sandbox
    })
}
