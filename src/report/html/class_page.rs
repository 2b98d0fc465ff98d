//! A teacher's page: one table of marks, each of which opens its submission.

use anyhow::Result;
use askama::Template;

use super::problem_summary::ProblemSummary;
use super::submission::Room;
use super::work::StudentWork;
use crate::model::{Run, Verdict};
use crate::report::class::points_text;
use crate::report::summary;
use crate::support::visible::visible;
use crate::support::words::counted;

/// The submissions share these equally, so that the page stays quick to open.
const WHOLE_ROOM: Room = Room {
    cases: 150_000,
    cards: 20_000,
};
const LEAST_ROOM: Room = Room {
    cases: 20,
    cards: 5,
};
/// A longer list of notes starts folded.
const OPEN_ASIDES: usize = 4;

const FILTER_LABEL: &str = "Filter by name, problem or verdict";
const STYLE: &str = concat!(include_str!("page.css"), include_str!("class.css"));
const SCRIPT: &str = concat!(
    include_str!("base.js"),
    include_str!("viewer.js"),
    include_str!("controls.js"),
    include_str!("class.js")
);

#[derive(Template)]
#[template(path = "class.html", config = "src/report/html/askama.toml")]
struct ClassPage<'a> {
    run: &'a Run,
    problems: Vec<ProblemSummary<'a>>,
    /// There is at least one.
    works: Vec<StudentWork<'a>>,
    /// Those that some mark has.
    verdicts: Vec<Verdict>,
    asides: Vec<&'a String>,
}

pub fn render(run: &Run) -> Result<String> {
    let room = room_for_each(run);
    let mut works = Vec::new();
    for (number, student) in run.students.iter().enumerate() {
        works.push(StudentWork::new(number, student, run, room));
    }
    let mut problems = Vec::new();
    for problem in &run.problems {
        problems.push(ProblemSummary::new(problem, run.students.len()));
    }
    let mut verdicts = Verdict::ALL.to_vec();
    verdicts.retain(|&verdict| run.solutions().any(|(_, it)| it.verdict == Some(verdict)));
    let page = ClassPage {
        run,
        problems,
        works,
        verdicts,
        asides: run.warnings.iter().chain(&run.notes).collect(),
    };
    Ok(page.render()?)
}

fn room_for_each(run: &Run) -> Room {
    let all = run.solutions().count();
    let failed = run.solutions().filter(|(_, it)| it.is_red()).count();
    Room {
        cases: LEAST_ROOM.cases.max(WHOLE_ROOM.cases / all.max(1)),
        cards: LEAST_ROOM.cards.max(WHOLE_ROOM.cards / failed.max(1)),
    }
}
