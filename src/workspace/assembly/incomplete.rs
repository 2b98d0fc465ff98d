//! Fails a workspace's problems that lack solutions or cases, so that a typo never passes.

use std::collections::HashMap;
use std::path::Path;

use super::solutions;
use crate::model::Problem;
use crate::support::{files, words};
use crate::workspace::settings::Options;

/// More incomplete problems than this are no typos, and each search for an id reads them all.
const MAX_SEARCHES: usize = 20;

pub fn fail(problems: &mut [Problem], options: &HashMap<String, Options>, root: &Path) {
    let with_cases = ids_to_suggest(problems, |problem| !problem.cases.is_empty());
    let with_solutions = ids_to_suggest(problems, |problem| !problem.solutions.is_empty());
    let incomplete = problems
        .iter_mut()
        .filter(|problem| !problem.skip && !is_complete(problem));
    for (searches, problem) in incomplete.enumerate() {
        let others = match problem.cases[..] {
            _ if searches >= MAX_SEARCHES => &[][..],
            [] => &with_cases,
            _ => &with_solutions,
        };
        let nearest = words::nearest(&problem.id, others.iter().map(String::as_str));
        let cases = files::shown(&problem.case_folder, root);
        if problem.cases.is_empty() {
            let how = how_to_add_cases(&problem.id, &options[&problem.id]);
            problem.why_no_cases = Some(format!("there are no cases in {cases} ({how}){nearest}"));
        } else {
            let sources = files::shown(&problem.folder, root);
            let why = format!("{cases} has cases, but {sources} has no solution{nearest}");
            let stand_in = solutions::stand_in(&problem.case_folder, why, root);
            problem.solutions.push(stand_in);
        }
    }
}

fn is_complete(problem: &Problem) -> bool {
    !problem.cases.is_empty() && !problem.solutions.is_empty()
}

/// The other half of a typo is itself incomplete, so those come first among names equally near.
fn ids_to_suggest(problems: &[Problem], is_wanted: fn(&Problem) -> bool) -> Vec<String> {
    let mut found: Vec<_> = problems.iter().filter(|&other| is_wanted(other)).collect();
    found.sort_by_key(|&problem| (is_complete(problem), &problem.id));
    found.iter().map(|problem| problem.id.clone()).collect()
}

fn how_to_add_cases(id: &str, options: &Options) -> String {
    let id = words::shell_word(id);
    if options.recipes().is_empty() {
        format!("`judge add {id}` adds one")
    } else {
        format!("`judge generate {id}` makes them")
    }
}
