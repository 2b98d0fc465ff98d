//! Grades a class, a few students at a time, so that memory does not grow with its size.

mod kept;
mod warnings;

use std::collections::HashSet;
use std::time::Instant;

use anyhow::Result;

use self::kept::KeptResults;
use self::warnings::ClassWarnings;
use crate::engine::Engine;
use crate::engine::FailedOutputs;
use crate::engine::Prepared;
use crate::engine::judging::history::{self, History};
use crate::engine::judging::{Event, Judging};
use crate::model::{Mark, Problem, ProblemResult, Run, SolutionResult, StudentResult};
use crate::support::files;
use crate::workspace::Task;
use crate::workspace::class::{Class, Student};

/// Enough that the workers seldom wait for the last submission of a batch.
const SUBMISSIONS_PER_JOB: usize = 32;

/// One student's results.
pub struct Graded<'a> {
    pub student: &'a Student,
    pub summary: StudentResult,
    /// One for each of the class's problems.
    pub results: Vec<Option<SolutionResult>>,
}

/// A result, and whether it comes from an earlier run.
type Found = Option<(SolutionResult, bool)>;

struct Grader<'a, 'w> {
    judging: Judging<'a>,
    problems: &'a [Prepared<'w>],
    kept: KeptResults<'a>,
    saved: &'a FailedOutputs,
}

impl<'a> Engine<'a> {
    /// `advance` is called for each submission. `deliver` gets each student, and may take what the run need not keep.
    /// After a cancellation, the run has only the students who were finished.
    pub fn grade(
        &mut self,
        class: &'a Class<'a>,
        advance: &(dyn Fn() + Sync),
        mut deliver: impl FnMut(&mut Graded<'_>) -> Result<()>,
    ) -> Result<Run> {
        let started = Instant::now();
        self.builder
            .disk
            .solutions
            .extend(class.submissions().map(|solution| solution.path.clone()));
        let prepare = |(at, problem): (usize, &&'a Problem)| {
            let solutions = class
                .students
                .iter()
                .flat_map(|student| &student.submissions[at]);
            self.prepare_aloud(
                problem,
                &Vec::from_iter(solutions.map(|it| Task::whole(problem, it))),
                &|_| {},
            )
        };
        let problems: Vec<_> = class.problems.iter().enumerate().map(prepare).collect();
        let Self {
            workspace,
            builder,
            options,
            cancel,
            ..
        } = &*self;
        let (saved, history) = (
            &FailedOutputs::new(&workspace.root, &builder.disk.store),
            &History::default(),
        );
        let observer = &|event: Event<'_>| {
            if let Event::Judged(..) = event {
                advance()
            }
        };
        let judging = Judging {
            workspace,
            builder,
            failed_outputs: Some(saved),
            history,
            options,
            observer,
            cancel,
        };
        let grader = Grader {
            judging,
            problems: &problems,
            kept: KeptResults::new(builder),
            saved,
        };

        let mut run = Run {
            debug: options.debug,
            notes: class.notes.clone(),
            ..Run::default()
        };
        run.notes
            .extend(problems.iter().flat_map(|prepared| prepared.notes.clone()));
        run.warnings = self.warnings(&problems);
        run.problems
            .extend(class.problems.iter().map(|it| ProblemResult {
                id: it.id.clone(),
                solutions: Vec::new(),
            }));
        let mut warnings = ClassWarnings::default();
        for students in class
            .students
            .chunks((SUBMISSIONS_PER_JOB * options.jobs).div_ceil(problems.len()))
        {
            let found = grader.judge(students, advance);
            if cancel.is_cancelled() {
                break;
            }
            for (student, found) in students.iter().zip(found) {
                let mut graded = Graded::new(student, found, &class.problems);
                let results = class.problems.iter().zip(&graded.results);
                results.for_each(|(problem, result)| {
                    result
                        .iter()
                        .for_each(|result| warnings.note(&problem.id, result))
                });
                deliver(&mut graded)?;
                run.problems
                    .iter_mut()
                    .zip(graded.results)
                    .for_each(|(problem, result)| problem.solutions.extend(result));
                run.students.push(graded.summary);
            }
        }
        run.warnings.extend(warnings.warnings());
        run.notes.extend(
            cancel
                .is_cancelled()
                .then(|| "the next run goes on from here".into()),
        );
        self.in_use.when_alone(|| grader.prune(class));
        (run.interrupted, run.elapsed) = (cancel.is_cancelled(), started.elapsed());
        run.conclude();
        Ok(run)
    }
}

impl<'w> Grader<'_, 'w> {
    /// By student, and then by problem.
    fn judge(&self, students: &'w [Student], advance: &dyn Fn()) -> Vec<Vec<Found>> {
        let mut supervisor = self.judging.builder.disk.supervisor(self.judging.cancel);
        let (mut found, mut waiting) = (
            vec![vec![None; self.problems.len()]; students.len()],
            Vec::new(),
        );
        for (column, prepared) in self.problems.iter().enumerate() {
            for (row, student) in students.iter().enumerate() {
                let Some(solution) = &student.submissions[column] else {
                    continue;
                };
                let task = Task::whole(prepared.problem, solution);
                let key = self.kept.key(&task, prepared, &mut supervisor);
                found[row][column] = key
                    .and_then(|key| self.kept.get(solution, key))
                    .map(|result| (result, true));
                if found[row][column].is_some() {
                    advance();
                } else {
                    files::discard(&self.saved.folder_for(&solution.path));
                    waiting.push((row, column, task, key));
                }
            }
        }
        let work: Vec<_> = waiting
            .iter()
            .map(|(_, column, task, _)| (task, &self.problems[*column]))
            .collect();
        for ((row, column, task, key), judged) in waiting.iter().zip(self.judging.judge(&work)) {
            self.kept.keep(task.solution, *key, &judged);
            found[*row][*column] = Some((judged.result, false));
        }
        found
    }

    /// Drops what was kept for students and submissions that are gone.
    fn prune(&self, class: &Class<'_>) {
        let Judging {
            workspace, builder, ..
        } = self.judging;
        self.kept.prune(class.submissions());
        let programs = class.submissions().flat_map(|solution| &solution.program);
        builder.prune(&Vec::from_iter(programs.chain(workspace.programs())));
        let present: HashSet<_> = class
            .students
            .iter()
            .map(|student| self.saved.folder_for(&student.folder))
            .collect();
        let folders = files::entries(self.saved.folder_for(&class.folder));
        folders
            .filter(|folder| !present.contains(folder))
            .for_each(|folder| files::discard(&folder));
        history::prune_timings(builder.disk.store.folder(), &workspace.problems);
    }
}

impl<'a> Graded<'a> {
    fn new(student: &'a Student, found: Vec<Found>, problems: &[&Problem]) -> Self {
        let mark = |(problem, found): (&&Problem, &Found)| {
            Mark::new(
                &problem.id,
                found.as_ref().map(|(result, _)| result),
                matches!(found, Some((_, true))),
            )
        };
        let marks = problems.iter().zip(&found).map(mark).collect();
        let results: Vec<_> = found.into_iter().map(|found| Some(found?.0)).collect();
        let unjudged = problems
            .iter()
            .zip(&results)
            .filter_map(|(problem, result)| {
                let why = result
                    .as_ref()
                    .filter(|result| result.verdict.is_none())?
                    .message
                    .as_ref()?;
                Some(format!("{} was {why}", problem.id))
            });
        let remarks = unjudged.chain(student.remarks.iter().cloned()).collect();
        Self {
            student,
            summary: StudentResult::new(student.name.clone(), marks, remarks),
            results,
        }
    }
}
