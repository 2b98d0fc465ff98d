//! A source with its lines numbered, and those marked on which it failed.

use std::collections::BTreeMap;

use askama::Template;

use crate::model::{Size, SolutionResult, SourceFile, Verdict};
use crate::support::visible::visible;

#[derive(Template)]
#[template(path = "listing.html", config = "src/report/html/askama.toml")]
pub struct Listing<'a> {
    /// The ids of its marked lines start with this.
    id: String,
    file: &'a SourceFile,
    /// What went wrong, by the line's number.
    faults: BTreeMap<usize, &'static str>,
    is_open: bool,
}

impl<'a> Listing<'a> {
    /// The solution's own file, then its parts, and any other source that one of its failures names.
    pub fn all_of(solution: &SolutionResult, sources: &'a [SourceFile], id: &str) -> Vec<Self> {
        let mut listings = Vec::new();
        for (number, file) in sources.iter().enumerate() {
            let faults = faults_in(file, solution);
            if is_part_of(file, solution) || !faults.is_empty() {
                listings.push(Self {
                    id: format!("{id}-file{number}"),
                    is_open: file.path == solution.path || !faults.is_empty(),
                    file,
                    faults,
                });
            }
        }
        listings.sort_by_key(|listing| listing.file.path != solution.path);
        listings
    }

    /// The sources that are no part of any of these solutions, such as a misnamed one.
    pub fn of_the_rest(solutions: &[&SolutionResult], sources: &'a [SourceFile]) -> Vec<Self> {
        let mut listings = Vec::new();
        for file in sources {
            if !solutions.iter().any(|solution| is_part_of(file, solution)) {
                listings.push(Self {
                    id: String::new(),
                    file,
                    faults: BTreeMap::new(),
                    is_open: false,
                });
            }
        }
        listings
    }

    fn left_out(&self) -> Option<Size> {
        match self.file.text.bytes_after {
            0 => None,
            bytes => Some(Size(bytes)),
        }
    }
}

fn is_part_of(file: &SourceFile, solution: &SolutionResult) -> bool {
    file.path == solution.path || solution.parts.contains(&file.path)
}

fn faults_in(file: &SourceFile, solution: &SolutionResult) -> BTreeMap<usize, &'static str> {
    let fault = match solution.verdict {
        Some(Verdict::CompileError) => "does not compile",
        _ => "crashes",
    };
    let of_cases = solution.cases.iter().flat_map(|case| &case.detail);
    let mut faults = BTreeMap::new();
    for detail in solution.detail.iter().chain(of_cases) {
        if let Some(location) = &detail.location
            && location.path == file.path
        {
            faults.insert(location.line as usize, fault);
        }
    }
    faults
}
