//! Grades a class, a few students at a time, so that memory does not grow with its size.

mod warnings;

use std::collections::HashSet;
use std::time::Instant;

use anyhow::Result;

use self::warnings::ClassWarnings;
use super::judging::Judging;
use super::judging::event::Event;
use super::judging::progress::Work;
use super::prepare::Prepared;
use super::results::{Judged, Page, Results};
use super::session::Session;
use crate::model::{Mark, ProblemResult, Run, SolutionResult, StudentResult};
use crate::store::prune;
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

/// One student's fresh results, by problem. `None` where nothing was handed in.
type Row<'a> = Vec<Option<Judged<'a>>>;

impl<'a> Session<'a> {
    /// `advance` is called for each submission. `deliver` gets each student, and may take what the
    /// run need not keep. After a cancellation, the run has only the students who were finished.
    pub fn grade(
        &mut self,
        class: &'a Class<'a>,
        advance: &(dyn Fn() + Sync),
        mut deliver: impl FnMut(&mut Graded<'_>) -> Result<()>,
    ) -> Result<Run> {
        let started = Instant::now();
        let submissions = class.submissions().map(|solution| solution.path.clone());
        self.builder.disk.solutions.extend(submissions);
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
                for judged in row.iter().flatten() {
                    warnings.note(&judged.problem.id, &judged.result);
                }
                let mut graded = Graded::new(student, row, &problems);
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
                .flat_map(|student| &student.submissions[column]);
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
        let programs = class.submissions().flat_map(|solution| &solution.program);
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
            if let Some(solution) = &student.submissions[column] {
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

    let empty_row = || problems.iter().map(|_| None).collect();
    let mut rows: Vec<Row<'a>> = students.iter().map(|_| empty_row()).collect();
    for ((row, column, _), judged) in tasks.iter().zip(judging.judge(&work)) {
        rows[*row][*column] = Some(judged);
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

fn was_reused(result: &SolutionResult) -> bool {
    result.cases.iter().all(|case| case.cached)
}

impl<'a> Graded<'a> {
    fn new(student: &'a Student, row: Row<'_>, problems: &[Prepared<'_>]) -> Self {
        let results: Vec<_> = row.into_iter().map(|judged| Some(judged?.result)).collect();
        let mut marks = Vec::new();
        let mut remarks = Vec::new();
        for (prepared, result) in problems.iter().zip(&results) {
            let id = &prepared.problem.id;
            marks.push(Mark::new(
                id,
                result.as_ref(),
                result.as_ref().is_some_and(was_reused),
            ));
            if let Some(result) = result
                && result.verdict.is_none()
                && let Some(why) = &result.cause
            {
                remarks.push(format!("{id} was {why}"));
            }
        }
        remarks.extend_from_slice(&student.remarks);
        let summary = StudentResult::new(student.name.clone(), marks, remarks);
        Self {
            student,
            summary,
            results,
        }
    }

    fn add_to(self, run: &mut Run) {
        for (problem, result) in run.problems.iter_mut().zip(self.results) {
            problem.solutions.extend(result);
        }
        run.students.push(self.summary);
    }
}
