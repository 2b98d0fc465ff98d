//! Chooses the cases to import, and names their copies.

use std::path::{Path, PathBuf};

use super::origin::Copies;
use crate::model::{Case, Problem};
use crate::support::words;
use crate::workspace::{EXPECTED_EXTENSIONS, Workspace};

pub struct ImportedCases<'a> {
    problem: &'a Problem,
    pub kept: Vec<&'a Case>,
    /// How many of the kept cases await an expected output.
    unanswered: usize,
    left_out: Vec<&'a Case>,
}

impl<'a> ImportedCases<'a> {
    pub fn of(problem: &'a Problem) -> Self {
        let mut cases = Self {
            problem,
            kept: problem.cases.iter().collect(),
            unanswered: 0,
            left_out: Vec::new(),
        };
        if !problem.is_interactive() {
            let all = problem.cases.iter();
            cases.unanswered = all.filter(|case| case.expected.is_none()).count();
        }
        // A setter's inputs await their outputs. A student's are scratch, and would be JE here.
        let keeps_lone_inputs = problem.main_solution.is_some() || problem.cases.is_empty();
        for half in &problem.unpaired {
            if keeps_lone_inputs && half.input.is_some() {
                cases.kept.push(half);
                cases.unanswered += 1;
            } else {
                cases.left_out.push(half);
            }
        }
        cases
    }

    /// `id` is the problem's new id.
    pub fn notes(&self, id: &str, origin: &Workspace) -> Vec<String> {
        let mut notes = Vec::new();
        if self.unanswered > 0 {
            let count = words::counted(self.unanswered, "case");
            let id = words::shell_word(id);
            notes.push(format!(
                "{count} with no expected output: `judge accept {id}` makes them"
            ));
        }
        if !self.left_out.is_empty() {
            let files = self.left_out.iter().flat_map(|case| case.files());
            let names = words::some_of(files.map(|file| origin.shown(file)));
            notes.push(format!("left out, as half a case: {names}"));
        }
        notes
    }

    pub fn copies(&self) -> Copies {
        let mut copies = Copies::new();
        for case in &self.kept {
            for file in case.files() {
                copies.insert(self.new_name(case, file), file.clone());
            }
        }
        copies
    }

    /// Files that differ in more than their extensions get the usual extensions instead.
    fn new_name(&self, case: &Case, file: &PathBuf) -> PathBuf {
        let own = file.extension().unwrap_or_default().to_string_lossy();
        let extension = match self.problem.case_names {
            Some(_) if case.input.as_ref() == Some(file) => "inp",
            Some(_) if !EXPECTED_EXTENSIONS.contains(&&*own) => "cor",
            _ => &own,
        };
        Path::new(&case.name).with_added_extension(extension)
    }
}
