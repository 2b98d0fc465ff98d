//! All that one student has handed in.

use super::listing::Listing;
use super::submission::{Room, Submission, score};
use crate::model::{Run, SolutionResult, StudentResult};
use crate::report::class;

pub struct StudentWork<'a> {
    /// `s7` for the student 7. Their submission to the problem 2 is `s7-2`.
    pub id: String,
    pub student: &'a StudentResult,
    /// One for each problem.
    pub submissions: Vec<Submission<'a>>,
    pub other_files: Vec<Listing<'a>>,
    pub remarks: Vec<&'a str>,
}

impl<'a> StudentWork<'a> {
    pub fn new(number: usize, student: &'a StudentResult, run: &'a Run, room: Room) -> Self {
        let id = format!("s{number}");
        let mut submissions = Vec::new();
        for (column, mark) in student.marks.iter().enumerate() {
            let solution = solution_of(student, &mark.problem, run);
            let id = format!("{id}-{column}");
            submissions.push(Submission::new(id, mark, solution, &student.sources, room));
        }
        let solutions: Vec<_> = submissions.iter().flat_map(Submission::solution).collect();
        Self {
            id,
            student,
            submissions,
            other_files: Listing::of_the_rest(&solutions, &student.sources),
            remarks: class::remarks(student),
        }
    }

    pub fn score(&self) -> String {
        score(self.student.total, self.student.best_total())
    }
}

fn solution_of<'a>(student: &StudentResult, id: &str, run: &'a Run) -> Option<&'a SolutionResult> {
    let problem = run.problems.iter().find(|problem| problem.id == id)?;
    let mut solutions = problem.solutions.iter();
    solutions.find(|solution| solution.student.as_ref() == Some(&student.name))
}
