//! Assembles all the problems of a root.

use std::collections::HashMap;
use std::path::Path;

use super::review::SettingsReview;
use super::{incomplete, problem};
use crate::model::{Obstacle, Problem};
use crate::support::files;
use crate::workspace::finding::answers::AnswerList;
use crate::workspace::finding::{Draft, Layout};
use crate::workspace::settings::{Options, Settings};

pub struct Assembled {
    /// In the natural order of their ids.
    pub problems: Vec<Problem>,
    /// By id, with all layers of settings merged.
    pub options: HashMap<String, Options>,
    pub warnings: Vec<String>,
    /// Settings that name what is not there.
    pub mismatches: Vec<String>,
}

pub fn assemble(
    drafts: Vec<Draft<'_>>,
    layout: &Layout,
    list: Option<&AnswerList>,
    root: &Path,
    settings: &Settings,
) -> Assembled {
    let mut problems = Vec::new();
    let mut all_options = HashMap::new();
    let mut review = SettingsReview::new(root, settings);
    for draft in drafts {
        let is_readable = draft.fault.is_none();
        let (problem, options) = problem::assemble(draft, list, root, settings);
        if is_readable && !problem.skip {
            review.problem(&problem, &options);
        }
        all_options.insert(problem.id.clone(), options);
        problems.push(problem);
    }
    problems.sort_by(|left, right| alphanumeric_sort::compare_str(&left.id, &right.id));
    review.problem_tables(&problems, &all_options);
    review.cargo_targets();
    review.list_of_answers();
    if *layout == Layout::Workspace {
        incomplete::fail(&mut problems, &all_options, root);
    }
    for problem in &problems {
        log_found(problem, root);
    }
    Assembled {
        problems,
        options: all_options,
        warnings: review.warnings,
        mismatches: review.mismatches,
    }
}

fn log_found(problem: &Problem, root: &Path) {
    if !log::log_enabled!(log::Level::Debug) {
        return;
    }
    log::debug!(
        "found problem `{}` in {} (solutions: {}, cases: {})",
        problem.id,
        problem.folder.display(),
        problem.solutions.len(),
        problem.cases.len()
    );
    for solution in &problem.solutions {
        let name = files::shown(&solution.path, root);
        match &solution.program {
            Err(Obstacle::Skipped(why)) => log::debug!("passing over {name}: {why}"),
            Err(Obstacle::Broken(why)) => log::debug!("{name} cannot be judged: {why}"),
            Ok(_) if solution.on_request => {
                log::debug!("passing over {name} unless it is named: it may be no solution");
            }
            Ok(program) => {
                let compiler = program.language.compiler_name();
                log::debug!("found solution {name}, for {compiler}");
            }
        }
    }
    for case in &problem.cases {
        let paths: Vec<_> = case.files().map(|file| files::shown(file, root)).collect();
        log::debug!("found case `{}`: {}", case.name, paths.join(" and "));
    }
    for file in problem.unpaired.iter().flat_map(|case| case.files()) {
        let name = files::shown(file, root);
        log::debug!("passing over {name}: it is half a case");
    }
}
