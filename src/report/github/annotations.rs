//! The commands that make GitHub show a failure beside its line of source.

use std::path::Path;

use crate::model::{Run, SolutionResult};
use crate::report::console::plain;
use crate::report::explain::{self, ShownFailure, code};
use crate::support::files;
use crate::support::visible::visible;

/// GitHub shows no more than this for a step.
const MAX_ANNOTATIONS: usize = 10;
const MAX_CHARACTERS: usize = 4000;

/// A line for the first failure of each red solution.
pub fn render(run: &Run) -> String {
    let root = Path::new(run.root.as_deref().unwrap_or_default());
    let solutions = run.solutions().map(|(_, solution)| solution);
    let red = solutions.filter(|solution| solution.is_red());
    red.take(MAX_ANNOTATIONS)
        .map(|solution| annotation(solution, &explain::failures(solution)[0], root))
        .collect()
}

fn annotation(solution: &SolutionResult, failure: &ShownFailure<'_>, root: &Path) -> String {
    let location = failure.detail.and_then(|detail| detail.location.as_ref());
    let path = location.map_or(&solution.path, |location| &location.path);
    let file = files::normalized(&root.join(path));
    let line = location.map_or(1, |location| location.line);
    let mut place = format!("file={},line={line}", property(&file.to_string_lossy()));
    if let Some(column) = location.and_then(|location| location.column) {
        place += &format!(",col={column}");
    }
    let title = format!("{} {}", code(failure.verdict), failure.subject(solution));
    let text = format!(
        "{}\n{}",
        visible(failure.message()),
        plain(&failure.lines())
    );
    let text: String = text.chars().take(MAX_CHARACTERS).collect();
    format!(
        "::error {place},title={}::{}\n",
        property(&title),
        data(&text)
    )
}

fn data(text: &str) -> String {
    text.replace('%', "%25")
        .replace('\r', "%0D")
        .replace('\n', "%0A")
        .replace("##[", "##\\[")
}

fn property(text: &str) -> String {
    data(&visible(text)).replace(':', "%3A").replace(',', "%2C")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_text_ends_its_command() {
        assert_eq!(data("50%\r\n::error"), "50%25%0D%0A::error");
        assert_eq!(property("a::b,c=d"), "a%3A%3Ab%2Cc=d");
    }
}
