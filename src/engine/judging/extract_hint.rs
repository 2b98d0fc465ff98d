//! Gives all the labelled answers of a run one `extract` setting, which breaks nothing that passes.
//!
//! A solution that is not red in this run is taken to pass, whether or not it was judged.

use std::collections::HashSet;
use std::path::PathBuf;

use crate::compare::Expected;
use crate::compare::extract_pattern::{self, BareAnswers};
use crate::engine::results::Judged;
use crate::model::{Case, Extract, Hint, LabelledAnswer, Problem, SettingsTable};
use crate::workspace::Workspace;

/// An answer that is longer than this is not taken for one word.
const MAX_ANSWER_BYTES: usize = 4096;

/// Replaces each [`Hint::AnswerAmongText`] for which there is a safe setting.
pub fn add_the_setting(judged: &mut [Judged<'_>], workspace: &Workspace) {
    let mut red = HashSet::new();
    let mut labelled = Vec::new();
    for solution in judged.iter_mut().filter(|it| it.result.is_red()) {
        red.insert(workspace.root.join(&solution.result.path));
        let cases = solution.result.cases.iter_mut();
        for hint in cases
            .flat_map(|it| &mut it.detail)
            .flat_map(|it| &mut it.hints)
        {
            if let Hint::AnswerAmongText(output) = hint.clone() {
                labelled.push(Labelled {
                    problem: solution.problem,
                    output,
                    hint,
                });
            }
        }
    }
    if labelled.is_empty() {
        return;
    }
    if workspace.settings.defaults.extract.is_none() {
        let problems = workspace.problems.iter();
        let reached: Vec<_> = problems.filter(|it| !has_an_extract(it)).collect();
        offer(&SettingsTable::Defaults, &reached, &red, &mut labelled);
    }
    while let Some(first) = labelled.first() {
        let problem = first.problem;
        let table = SettingsTable::Problem(problem.id.clone());
        offer(&table, &[problem], &red, &mut labelled);
        labelled.retain(|rest| rest.problem.id != problem.id);
    }
}

struct Labelled<'a> {
    problem: &'a Problem,
    output: LabelledAnswer,
    hint: &'a mut Hint,
}

/// `reached` are the problems for which the table would hold. Takes out the outputs that it mends.
fn offer(
    table: &SettingsTable,
    reached: &[&Problem],
    red: &HashSet<PathBuf>,
    labelled: &mut Vec<Labelled<'_>>,
) {
    let ids: HashSet<_> = reached.iter().map(|problem| &problem.id).collect();
    let own = labelled.iter().filter(|it| ids.contains(&it.problem.id));
    let outputs: Vec<_> = own.map(|it| &it.output).collect();
    let Some(extract) = safe_pattern(&outputs, reached, red) else {
        return;
    };
    labelled.retain_mut(|it| {
        if !ids.contains(&it.problem.id) || !extract_pattern::fits(&extract, &it.output) {
            return true;
        }
        *it.hint = Hint::SetExtract {
            table: table.clone(),
            extract: extract.clone(),
        };
        false
    });
}

fn safe_pattern(
    outputs: &[&LabelledAnswer],
    reached: &[&Problem],
    red: &HashSet<PathBuf>,
) -> Option<Extract> {
    if outputs.is_empty() {
        return None;
    }
    let mut bare = BareAnswers::DoNotOccur;
    for problem in reached.iter().filter(|it| may_pass(it, red)) {
        // With no `extract`, a solution that passes prints its answer and nothing else.
        if has_an_extract(problem) || !problem.cases.iter().all(has_a_bare_answer) {
            return None;
        }
        bare = BareAnswers::MustPass;
    }
    extract_pattern::best(outputs, bare)
}

fn has_an_extract(problem: &Problem) -> bool {
    problem.rules.interface.extract.is_some()
}

fn may_pass(problem: &Problem, red: &HashSet<PathBuf>) -> bool {
    let mut solutions = problem.solutions.iter();
    !problem.cases.is_empty() && solutions.any(|it| it.program.is_ok() && !red.contains(&it.path))
}

fn has_a_bare_answer(case: &Case) -> bool {
    if let Some(expected) = &case.expected
        && let Ok(expected) = Expected::of(expected)
        && let Ok(text) = expected.content.start(MAX_ANSWER_BYTES)
    {
        return text.len() < MAX_ANSWER_BYTES && extract_pattern::is_bare(&text);
    }
    false
}
