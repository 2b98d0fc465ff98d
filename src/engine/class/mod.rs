//! Grades a class, a few students at a time, so that memory does not grow with its size.

mod choice;
mod graded;
mod warnings;

use std::collections::HashSet;
use std::time::Instant;

use anyhow::Result;

pub use self::graded::Graded;
use self::graded::was_reused;
use self::warnings::ClassWarnings;
use super::judging::Judging;
use super::judging::event::Event;
use super::judging::progress::Work;
use super::prepare::Prepared;
use super::results::{Judged, Page, Results};
use super::session::Session;
use crate::model::{ProblemResult, Run, SolutionResult};
use crate::store::prune;
use crate::workspace::Task;
use crate::workspace::class::{Class, Student};

/// Enough that the workers seldom wait for the last submission of a batch.
const SUBMISSIONS_PER_JOB: usize = 32;

/// One student's fresh results: for each problem, one for each program that was tried.
type Row<'a> = Vec<Vec<Judged<'a>>>;

impl<'a> Session<'a> {
    /// `advance` is called for each program. `deliver` gets each student, and may take what the
    /// run need not keep. After a cancellation, the run has only the students who were finished.
    pub fn grade(
        &mut self,
        class: &'a Class<'a>,
        advance: &(dyn Fn() + Sync),
        mut deliver: impl FnMut(&mut Graded<'_>) -> Result<()>,
    ) -> Result<Run> {
        let started = Instant::now();
        for solution in class.solutions().filter(|solution| !solution.on_request) {
            self.builder.disk.solutions.insert(solution.path.clone());
        }
        let problems = self.prepare_class(class);
        let mut run = self.empty_run(class, &problems);
        let on_event = |event: Event<'_>| {
            if let Event::Judged(..) = event {
                advance();
            }
        };
        let judging = self.judging(&on_event);

        let mut warnings = ClassWarnings::default();
        let batch_size = (SUBMISSIONS_PER_JOB * self.options.jobs).div_ceil(problems.len());
        for students in class.students.chunks(batch_size) {
            let rows = judge_students(students, &problems, &judging);
            if self.cancel.is_cancelled() {
                run.notes.push("the next run goes on from here".into());
                break;
            }
            for (student, row) in students.iter().zip(rows) {
                let row = row.into_iter().map(results_of).collect();
                let mut graded = Graded::new(student, row, &problems, self.workspace);
                for (prepared, result) in problems.iter().zip(&graded.results) {
                    if let Some(result) = result {
                        warnings.note(&prepared.problem.id, result);
                    }
                }
                deliver(&mut graded)?;
                graded.add_to(&mut run);
            }
        }
        run.warnings.extend(warnings.warnings());
        self.in_use.when_alone(|| self.prune_class(class));
        run.interrupted = self.cancel.is_cancelled();
        run.elapsed = started.elapsed();
        run.conclude();
        Ok(run)
    }

    fn prepare_class(&self, class: &'a Class<'a>) -> Vec<Prepared<'a>> {
        let mut problems = Vec::new();
        for (column, &problem) in class.problems.iter().enumerate() {
            let solutions = class
                .students
                .iter()
                .flat_map(|student| student.submissions[column].solutions());
            let tasks: Vec<_> = solutions
                .map(|solution| Task::whole(problem, solution))
                .collect();
            problems.push(self.prepare_for(problem, &tasks, &|_| {}));
        }
        problems
    }

    fn empty_run(&self, class: &Class<'_>, problems: &[Prepared<'_>]) -> Run {
        let mut run = Run {
            debug: self.options.debug,
            notes: class.notes.clone(),
            ..Run::default()
        };
        self.add_remarks(problems, &mut run);
        for problem in &class.problems {
            run.problems.push(ProblemResult {
                id: problem.id.clone(),
                solutions: Vec::new(),
            });
        }
        run
    }

    /// Drops what was kept for students and submissions that are gone.
    fn prune_class(&self, class: &Class<'_>) {
        self.prune_results(class.students.iter().map(page_of));
        let programs = class.solutions().flat_map(|solution| &solution.program);
        self.builder
            .prune(&Vec::from_iter(programs.chain(self.workspace.programs())));

        let saved = &self.failed_outputs;
        let present: HashSet<_> = class
            .students
            .iter()
            .map(|student| saved.folder_for(&student.folder))
            .collect();
        prune::keep_only(&saved.folder_for(&class.folder), |folder| {
            present.contains(folder)
        });
    }
}

/// Gives a row for each student, and remembers it.
fn judge_students<'a>(
    students: &'a [Student],
    problems: &[Prepared<'a>],
    judging: &Judging<'_>,
) -> Vec<Row<'a>> {
    let store = &judging.builder.disk.store;
    let pages: Vec<_> = students
        .iter()
        .map(|student| Results::load(store, page_of(student)))
        .collect();

    // A problem's tasks stay together, so that they share the build of its checker.
    let mut tasks = Vec::new();
    for (column, prepared) in problems.iter().enumerate() {
        for (row, student) in students.iter().enumerate() {
            for solution in student.submissions[column].solutions() {
                tasks.push((row, column, Task::whole(prepared.problem, solution)));
            }
        }
    }
    let mut work = Vec::new();
    for (row, column, task) in &tasks {
        let past = pages[*row].of(&judging.workspace.shown(&task.solution.path));
        work.push(Work {
            task,
            prepared: &problems[*column],
            past,
        });
    }

    let empty_row = || problems.iter().map(|_| Vec::new()).collect();
    let mut rows: Vec<Row<'a>> = students.iter().map(|_| empty_row()).collect();
    for ((row, column, _), judged) in tasks.iter().zip(judging.judge(&work)) {
        rows[*row][*column].push(judged);
    }
    for (student, row) in students.iter().zip(&rows) {
        let judged = || row.iter().flatten();
        if !judged().all(|judged| was_reused(&judged.result)) {
            let present = judged().map(|judged| judged.result.path.clone()).collect();
            // Failing to remember costs only time.
            let _ = Results::save(store, page_of(student), judged(), &present);
        }
    }
    rows
}

fn page_of(student: &Student) -> Page<'_> {
    Page::Student {
        name: &student.name,
    }
}

fn results_of(tried: Vec<Judged<'_>>) -> Vec<SolutionResult> {
    tried.into_iter().map(|judged| judged.result).collect()
}
