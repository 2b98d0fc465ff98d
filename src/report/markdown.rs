//! Puts users' text in code spans and code blocks, where Markdown does nothing.

use crate::support::visible::brief;

const SPAN_COLUMNS: usize = 400;

pub fn span(text: &str) -> String {
    let text = brief(text, SPAN_COLUMNS);
    if text.is_empty() {
        return text;
    }
    let fence = fence(&text, 1);
    format!("{fence} {text} {fence}")
}

/// A bar ends a table's cell even inside a code span.
pub fn cell(text: &str) -> String {
    span(&text.replace('|', "¦"))
}

pub fn block(text: &str) -> String {
    let fence = fence(text, 3);
    format!("{fence}text\n{text}\n{fence}\n")
}

/// More backticks than any run of them in `text`.
fn fence(text: &str, least: usize) -> String {
    let runs = text.split(|character| character != '`');
    let longest = runs.map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest + 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_text_ends_its_own_fence() {
        for (made, markdown) in [
            (span(""), ""),
            (span("*a*"), "` *a* `"),
            (span("a``b"), "``` a``b ```"),
            (cell("a|b"), "` a¦b `"),
            (block("a"), "```text\na\n```\n"),
            (block("```"), "````text\n```\n````\n"),
        ] {
            assert_eq!(made, markdown);
        }
    }
}
