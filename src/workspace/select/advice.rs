//! Says what a searched root holds that is not joined, and gives the settings that would join it.

use std::collections::HashSet;
use std::path::Path;

use toml_edit::{Key, Value};

use crate::model::{Case, NAME, Problem};
use crate::support::files;
use crate::support::words::{counted, shell_word};
use crate::workspace::finding::cases::role_in;
use crate::workspace::finding::joining::{self, Join};
use crate::workspace::finding::tree::Folder;
use crate::workspace::finding::words::is_main_or_solution;
use crate::workspace::finding::{Layout, jutge_id};
use crate::workspace::loaded::Workspace;

/// Files that people keep beside their cases, and that are none.
const NO_CASES: [&str; 8] = ["md", "pdf", "png", "jpg", "yml", "h", "o", "exe"];
/// Longer extensions, such as `vcxproj`, belong to tools.
const LONGEST_EXTENSION: usize = 3;

/// Between the lines to paste.
const INDENT: &str = "\n    ";

/// For a root in which nothing is judged.
pub fn how_to_start(workspace: &Workspace) -> Option<String> {
    match workspace.layout {
        Layout::Collection => return workspace.how_to_add_answers(),
        Layout::Workspace => {
            let advice = "It has a cases folder, so only problems/ is judged; \
                          `judge new ID` adds a problem there.";
            return Some(advice.into());
        }
        _ => {}
    }
    let Some((problem, source)) = sources_without_cases(workspace).into_iter().next() else {
        return Some("`judge init` starts a workspace.".into());
    };
    if jutge_id(source).is_some() {
        return Some("Unzip the problem's download anywhere below this folder.".into());
    }
    best_join(workspace)
        .map(|join| lines_for_all(&join))
        .or_else(|| lines_for_one(workspace, source))
        .or_else(|| workspace.how_to_add_answers())
        .or_else(|| {
            let id = shell_word(&problem.id);
            Some(format!(
                "No two files look like a case. `judge add {id}` adds one."
            ))
        })
}

/// For a root in which most sources have no cases, though files are named for several of them.
pub fn how_to_join_the_rest(workspace: &Workspace) -> Option<String> {
    let all = workspace
        .problems
        .iter()
        .flat_map(|problem| &problem.solutions)
        .count();
    if workspace.layout != Layout::Searched || sources_without_cases(workspace).len() * 2 <= all {
        return None;
    }
    let join = best_join(workspace)?;
    // `sources` would leave out what is judged now.
    if join.problems < 2 || join.sources.is_some() {
        return None;
    }
    Some(lines_for_all(&join))
}

fn sources_without_cases(workspace: &Workspace) -> Vec<(&Problem, &Path)> {
    let mut sources = Vec::new();
    for problem in workspace
        .problems
        .iter()
        .filter(|problem| problem.cases.is_empty())
    {
        sources.extend(
            problem
                .solutions
                .iter()
                .map(|solution| (problem, solution.path.as_path())),
        );
    }
    sources
}

/// The files that are neither sources nor judged cases, each with its size.
fn other_files(workspace: &Workspace) -> Vec<(String, u64)> {
    let solved = workspace
        .problems
        .iter()
        .filter(|problem| !problem.solutions.is_empty());
    let judged: HashSet<_> = solved
        .flat_map(|problem| &problem.cases)
        .flat_map(Case::files)
        .collect();
    let top = Folder::read(&workspace.root, |_| false).unwrap_or_default();
    let mut others = Vec::new();
    for file in top.all_files() {
        if may_be_a_case(file) && !workspace.settings.is_source(file) && !judged.contains(file) {
            others.push((
                workspace.shown(file),
                file.metadata().map_or(0, |about| about.len()),
            ));
        }
    }
    others
}

fn may_be_a_case(file: &Path) -> bool {
    let extension = files::extension_of(file);
    let is_short = extension.len() <= LONGEST_EXTENSION && !NO_CASES.contains(&&*extension);
    is_short || role_in(&extension).is_some()
}

fn best_join(workspace: &Workspace) -> Option<Join> {
    let others = other_files(workspace);
    let sources = sources_without_cases(workspace).into_iter();
    let sources: Vec<_> = sources.map(|(_, source)| workspace.shown(source)).collect();
    let sources: Vec<_> = sources.iter().map(String::as_str).collect();
    let others: Vec<_> = others
        .iter()
        .map(|(path, size)| (path.as_str(), *size))
        .collect();
    joining::join(&sources, &others)
}

fn lines_for_all(join: &Join) -> String {
    let [input, expected] = &join.example;
    let mut lines = vec![format!(
        "If {} turns {input} into {expected}, these lines in judge.toml give cases to {}:",
        join.source,
        counted(join.problems, "problem")
    )];
    if let Some(pattern) = &join.sources {
        lines.push(format!("sources = {}", Value::from(pattern)));
    }
    lines.push("[defaults]".into());
    lines.push(case_names(&join.case_names));
    lines.join(INDENT)
}

/// Gives the first cases that have no solution to this source.
fn lines_for_one(workspace: &Workspace, source: &Path) -> Option<String> {
    let unsolved = workspace
        .problems
        .iter()
        .filter(|problem| problem.solutions.is_empty());
    let case = unsolved.flat_map(|problem| &problem.cases).next()?;
    let example = [case.input.as_ref()?, case.expected_file()?].map(|file| workspace.shown(file));
    let name = files::name_of(case.name.as_ref());
    let patterns = example.clone().map(|path| match path.rsplit_once(&name) {
        Some((before, after)) => format!("/{before}{NAME}{after}"),
        None => format!("/{path}"),
    });
    let mut id = files::stem_of(source);
    if is_main_or_solution(source) {
        id = files::name_of(source.parent()?);
    }
    let [input, expected] = example;
    let source = workspace.shown(source);
    let lines = [
        format!("If {source} turns {input} into {expected}, these lines in judge.toml join them:"),
        format!("[problems.{}]", Key::new(id)),
        case_names(&patterns),
    ];
    Some(lines.join(INDENT))
}

fn case_names([input, expected]: &[String; 2]) -> String {
    let [input, expected] = [input, expected].map(Value::from);
    format!("case-names = {{ input = {input}, expected = {expected} }}")
}
