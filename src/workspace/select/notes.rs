//! Words for what a root holds and does not judge.

use super::targets::{self, NamedProblem};
use super::task::Task;
use crate::model::Case;
use crate::support::words::{self, counted, some_of};
use crate::workspace::finding::Layout;
use crate::workspace::loaded::Workspace;

const MAX_REASONS: usize = 5;

/// The names of what is not judged, by the reason.
#[derive(Default)]
struct Unjudged {
    sources_without_cases: Vec<String>,
    untied_sources: Vec<String>,
    outranked_sources: Vec<String>,
    unsolved_problems: Vec<String>,
    half_cases: Vec<String>,
}

impl Workspace {
    pub fn all_leftovers(&self) -> Vec<String> {
        leftovers(self, &targets::everything(self))
    }
}

/// One line for each kind of thing that a searched root counts and does not judge.
pub fn leftovers(workspace: &Workspace, all_named: &[NamedProblem<'_>]) -> Vec<String> {
    let mut unjudged = Unjudged::default();
    for named in all_named {
        unjudged.add(named, workspace);
    }
    let mut lines = Vec::new();
    lines.extend(summary(
        &unjudged.sources_without_cases,
        "source",
        "with no cases",
    ));
    let untied = "that nothing marks as a solution of the cases nearby";
    if let Some(line) = summary(&unjudged.untied_sources, "source", untied) {
        lines.push(line + "; name one to judge it");
    }
    lines.extend(summary(
        &unjudged.unsolved_problems,
        "problem",
        "with no solution",
    ));
    if let Some(line) = summary(&unjudged.half_cases, "case file", "without the other half") {
        lines.push(line + &how_to_complete_cases(all_named));
    }
    if let Layout::UnusedList(list) = &workspace.layout {
        let list = workspace.shown(list);
        lines.push(format!(
            "{list} is not used, as there are other cases; \
             to use it, write answers = \"{list}\" in judge.toml"
        ));
    }
    for path in unjudged.outranked_sources {
        lines.push(format!(
            "{path} is not judged, as it seems not to be the main solution; name it to judge it"
        ));
    }
    lines
}

pub fn nothing_to_judge(workspace: &Workspace, idle: &[Task<'_>], notes: Vec<String>) -> String {
    let mut lines = vec![format!("nothing to judge in {}", workspace.root.display())];
    for task in idle.iter().take(MAX_REASONS) {
        lines.push(why_idle(task, workspace));
    }
    lines.extend(notes);
    lines.extend_from_slice(&workspace.warnings);
    lines.extend(workspace.how_to_start());
    lines.join("\n  ")
}

impl Unjudged {
    fn add(&mut self, named: &NamedProblem<'_>, workspace: &Workspace) {
        let problem = named.problem;
        for own in &named.solutions {
            let names = if !problem.gives_verdicts() && !problem.policy.may_lack_cases() {
                &mut self.sources_without_cases
            } else if own.is_wanted() {
                continue;
            } else if problem.policy.may_lack_cases() {
                &mut self.outranked_sources
            } else if !problem.cases.is_empty() {
                &mut self.untied_sources
            } else {
                continue;
            };
            names.push(workspace.shown(&own.solution.path));
        }
        if named.solutions.is_empty() && !problem.cases.is_empty() {
            self.unsolved_problems.push(problem.id.clone());
        }
        for file in problem.unpaired.iter().flat_map(Case::files) {
            self.half_cases.push(workspace.shown(file));
        }
    }
}

fn summary(names: &[String], noun: &str, description: &str) -> Option<String> {
    if names.is_empty() {
        return None;
    }
    let count = counted(names.len(), noun);
    Some(format!("{count} {description} ({})", some_of(names)))
}

fn why_idle(task: &Task<'_>, workspace: &Workspace) -> String {
    let id = &task.problem.id;
    if task.problem.skip {
        return format!("{id} is skipped by `skip = true`");
    }
    match task.reason_to_skip() {
        Some(why) => format!("{} is skipped: {why}", workspace.shown(&task.solution.path)),
        None => format!("{id} has no cases"),
    }
}

/// Empty unless a problem has both a solution and an input that awaits its answer.
fn how_to_complete_cases(all_named: &[NamedProblem<'_>]) -> String {
    for named in all_named.iter().filter(|own| !own.solutions.is_empty()) {
        let problem = named.problem;
        if problem.unpaired.iter().any(|case| case.expected.is_none()) {
            let id = words::shell_word(&problem.id);
            return format!("; `judge accept {id}` makes the missing expected files");
        }
    }
    String::new()
}
