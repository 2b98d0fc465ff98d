//! Workers for the commands that run programs without judging a whole selection.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Result, anyhow};

use super::worker::Worker;
use crate::build::{Builder, Built, Failure, Runnable};
use crate::model::Program;
use crate::support::cancel::Cancel;
use crate::workspace::Workspace;

pub struct Crew<'a> {
    pub workspace: &'a Workspace,
    builder: Builder,
    workers: Vec<Worker>,
}

impl<'a> Crew<'a> {
    pub fn new(workspace: &'a Workspace, size: usize, cancel: &Cancel) -> Result<Self> {
        let workers = (0..size.max(1)).map(|_| Worker::new(cancel)).collect();
        Ok(Self { workspace, builder: Builder::new(workspace.site()?, cancel), workers })
    }

    pub fn worker(&mut self) -> &mut Worker {
        &mut self.workers[0]
    }

    /// Builds them all. The error is that of the first that fails, with its compiler's message.
    pub fn build(&mut self, programs: &[&Program]) -> Result<Vec<Runnable>> {
        let built = self.try_build(programs);
        let explain = |program: &Program, failure: Failure| {
            let path = self.workspace.shown(&program.main);
            match &failure {
                Failure::Compile { detail, .. } if let Some(output) = &detail.compiler => {
                    anyhow!(
                        "{path} does not build:\n  | {}",
                        [&output.lines[..], &detail.hints].concat().join("\n  | ")
                    )
                }
                _ => anyhow!("{path} does not build: {}", failure.message()),
            }
        };
        programs.iter().zip(built).map(|(program, built)| built.map_err(|failure| explain(program, failure))).collect()
    }

    fn try_build(&mut self, programs: &[&Program]) -> Vec<Built> {
        let (builder, batches) = (&self.builder, self.builder.batches(programs));
        let built = map(&mut self.workers, batches.len(), |worker, batch| {
            builder
                .build(&batches[batch].iter().map(|&index| programs[index]).collect::<Vec<_>>(), &mut worker.supervisor)
        });
        let mut built: Vec<_> = batches.iter().flatten().zip(built.into_iter().flatten()).collect();
        built.sort_by_key(|(index, _)| **index);
        built.into_iter().map(|(_, built)| built).collect()
    }

    /// The result of `job` for each index below `count`, in order.
    pub fn map<T: Send>(&mut self, count: usize, job: impl Fn(&mut Worker, usize) -> T + Sync) -> Vec<T> {
        map(&mut self.workers, count, job)
    }

    /// The lowest index below `count` for which `job` gives something, however many workers there are.
    pub fn find_first<T: Send>(
        &mut self,
        count: usize,
        job: impl Fn(&mut Worker, usize) -> Option<T> + Sync,
    ) -> Option<(usize, T)> {
        let limit = AtomicUsize::new(count);
        let found = share(&mut self.workers, &limit, |worker, index| {
            job(worker, index).inspect(|_| {
                limit.fetch_min(index, Ordering::SeqCst);
            })
        });
        found.into_iter().next()
    }
}

fn map<T: Send>(workers: &mut [Worker], count: usize, job: impl Fn(&mut Worker, usize) -> T + Sync) -> Vec<T> {
    share(workers, &AtomicUsize::new(count), |worker, index| Some(job(worker, index)))
        .into_iter()
        .map(|(_, result)| result)
        .collect()
}

/// Deals out indices in order until `limit`, which a job may lower. Returns the results by index.
fn share<T: Send>(
    workers: &mut [Worker],
    limit: &AtomicUsize,
    job: impl Fn(&mut Worker, usize) -> Option<T> + Sync,
) -> Vec<(usize, T)> {
    let (next, results) = (AtomicUsize::new(0), Mutex::new(Vec::new()));
    std::thread::scope(|scope| {
        for worker in workers.iter_mut().take(limit.load(Ordering::SeqCst)) {
            scope.spawn(|| {
                let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::SeqCst));
                for index in indices.take_while(|&index| index < limit.load(Ordering::SeqCst)) {
                    let result = job(worker, index);
                    results.lock().unwrap().extend(result.map(|result| (index, result)));
                }
            });
        }
    });
    let mut results = results.into_inner().unwrap();
    results.sort_by_key(|(index, _)| *index);
    results
}
