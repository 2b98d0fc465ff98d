//! Says what a searched root holds that is not joined, and gives the lines that would join it.

mod one_problem;

use std::collections::HashSet;
use std::fs::File;
use std::path::{Path, PathBuf};

use toml_edit::Value;

use crate::language::source;
use crate::model::{Case, Problem};
use crate::support::words::{INDENT, counted, shell_word};
use crate::support::{files, unzip};
use crate::workspace::finding::cases::{Role, may_be_a_case, role_in};
use crate::workspace::finding::owners::joining;
use crate::workspace::finding::{Layout, jutge_id};
use crate::workspace::loaded::Workspace;
use crate::workspace::settings::FILE_NAME;

/// Each zip gets a folder of its own, whose name still says whose it is.
const UNZIP: &str =
    "find . -name '*.zip' -execdir sh -c 'unzip -qn \"$0\" -d \"${0%.zip}\"' {} \\;";

impl Workspace {
    /// For a root in which nothing is judged.
    pub fn how_to_start(&self) -> Option<String> {
        if self.layout == Layout::Workspace {
            let advice = "It has a cases folder, so only problems/ is judged; \
                          `judge new ID` adds a problem there.";
            return Some(advice.into());
        }
        if self.layout == Layout::Collection || self.unused_list().is_some() {
            return self.how_to_add_answers();
        }
        let Some(problem) = self.without_cases().next() else {
            return Some("`judge init` starts a workspace.".into());
        };
        if let Some(advice) = self.how_to_unzip().or_else(|| self.lines_for_all(1)) {
            return Some(advice);
        }
        if jutge_id(&problem.solutions[0].path).is_some() {
            return Some("Unzip the problem's download anywhere below this folder.".into());
        }
        let id = shell_word(&problem.id);
        let last = format!("No two files look like a case. `judge add {id}` adds one.");
        self.lines_for_neighbours()
            .or_else(|| self.lines_for_any_case(problem))
            .or_else(|| self.how_to_add_answers())
            .or(Some(last))
    }

    /// For a root in which several sources have no cases, though some files look like them.
    pub fn how_to_join_the_rest(&self) -> Option<String> {
        let has_the_setting = self.settings.defaults.case_names.is_some();
        if !self.is_searched() || has_the_setting || self.without_cases().next().is_none() {
            return None;
        }
        self.how_to_unzip().or_else(|| self.lines_for_all(2))
    }

    fn is_searched(&self) -> bool {
        !matches!(self.layout, Layout::Workspace | Layout::Collection)
    }

    fn without_cases(&self) -> impl Iterator<Item = &Problem> {
        let problems = self.problems.iter();
        problems.filter(|own| own.cases.is_empty() && !own.solutions.is_empty())
    }

    fn without_solutions(&self) -> impl Iterator<Item = &Case> {
        let unsolved = self.problems.iter().filter(|own| own.solutions.is_empty());
        unsolved.flat_map(|problem| &problem.cases)
    }

    /// Only the first zip is opened that lies with no cases, and so is not unpacked yet.
    fn how_to_unzip(&self) -> Option<String> {
        let mut zips = Vec::from_iter(&self.strays);
        zips.retain(|file| files::extension_of(file) == "zip" && !file.with_extension("").exists());
        if zips.is_empty() {
            return None;
        }
        let cases = self.problems.iter().flat_map(|problem| &problem.cases);
        let inputs = cases.filter_map(|case| case.input.as_ref());
        let with_cases: HashSet<_> = inputs.map(|input| input.parent()).collect();
        let zip = zips
            .iter()
            .find(|zip| !with_cases.contains(&zip.parent()))?;
        let mut archive = unzip::open(File::open(zip).ok()?).ok()?;
        let roles: Vec<_> = (0..archive.len())
            .filter_map(|index| role_in(&unzip::name_of(&mut archive, index).ok()?))
            .collect();
        if !(roles.contains(&Role::Input) && roles.contains(&Role::Expected)) {
            return None;
        }
        let zip = self.shown(zip);
        Some(format!(
            "{zip} holds cases. This command unpacks each zip where it lies:{INDENT}{UNZIP}"
        ))
    }

    /// `None` unless they give cases to at least this many problems.
    fn lines_for_all(&self, least: usize) -> Option<String> {
        let halves = self.problems.iter().flat_map(|problem| &problem.unpaired);
        let unjudged = self.without_solutions().chain(halves).flat_map(Case::files);
        let unused = self.strays.iter().chain(unjudged);
        let files = self.as_text(unused.filter(|file| may_be_a_case(file, &self.root)));
        if files.is_empty() {
            return None;
        }
        let solutions = self.without_cases().flat_map(|problem| &problem.solutions);
        let mut solutions = Vec::from_iter(solutions);
        // The first in its folder serves as the example, and a test would be a poor one.
        solutions.sort_by_key(|own| own.on_request);
        let sources = self.as_text(solutions.iter().map(|own| &own.path));
        let mut join = joining::join(&sources, &files).filter(|join| join.problems >= least)?;
        // Where no word says which is the input, it is the longer file.
        if !join.has_roles && self.size_of(join.example[0]) < self.size_of(join.example[1]) {
            join.example.reverse();
            join.case_names.reverse();
        }
        let [input, expected] = join.example;
        Some(format!(
            "If {} turns {input} into {expected}, this gives cases to {}. {}",
            join.source,
            counted(join.problems, "problem"),
            self.lines("[defaults]", &join.case_names)
        ))
    }

    /// TOML allows a table's heading only once.
    fn lines(&self, heading: &str, case_names: &[String; 2]) -> String {
        let [input, expected] = case_names.each_ref().map(Value::from);
        let line = format!("case-names = {{ input = {input}, expected = {expected} }}");
        if source::read(&self.root.join(FILE_NAME)).contains(heading) {
            return format!("Write in {FILE_NAME}, under {heading}:{INDENT}{line}");
        }
        format!("Write in {FILE_NAME}:{INDENT}{heading}{INDENT}{line}")
    }

    fn as_text<'a>(&self, paths: impl Iterator<Item = &'a PathBuf>) -> Vec<&'a str> {
        paths
            .filter_map(|path| files::relative(path, &self.root).to_str())
            .collect()
    }

    fn size_of(&self, file: impl AsRef<Path>) -> u64 {
        self.root
            .join(file)
            .metadata()
            .map_or(0, |about| about.len())
    }
}
