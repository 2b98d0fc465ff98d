//! Reads a spec's text: the layout, a line of `---`, and the rules.

mod arithmetic;
mod cursor;
mod layout;
mod linking;
mod pattern;
mod rules;

use self::cursor::SpecCursor;
use super::error::{SpecError, SpecPlace};
use super::tree::Spec;

/// These limits keep every later step quick, and its recursion shallow.
const MAX_LINES: usize = 300;
const MAX_LINE_LENGTH: usize = 1000;

pub fn parse(text: &str) -> Result<Spec, SpecError> {
    let lines = lines_that_say_something(text)?;
    let layout_end = lines.iter().position(SpecCursor::is_divider);
    let (layout, rest) = lines.split_at(layout_end.unwrap_or(lines.len()));
    if layout.is_empty() {
        return Err(
            SpecPlace::START.error("the input's lines come first, as in `n` and then `a[n]`")
        );
    }
    let mut spec = Spec::default();
    layout::read(&mut spec, layout)?;
    rules::read(&mut spec, rest.get(1..).unwrap_or_default())?;
    linking::link(&mut spec)?;
    Ok(spec)
}

fn lines_that_say_something(text: &str) -> Result<Vec<SpecCursor>, SpecError> {
    let mut lines = Vec::new();
    for (index, text) in text.lines().enumerate() {
        let mut line = SpecCursor::new(text, index + 1);
        if line.is_at_end() {
            continue;
        }
        if text.chars().count() > MAX_LINE_LENGTH {
            return Err(line.error(format!("a line may have {MAX_LINE_LENGTH} characters")));
        }
        if lines.len() == MAX_LINES {
            return Err(line.error(format!("a spec may have {MAX_LINES} lines")));
        }
        lines.push(line);
    }
    Ok(lines)
}
