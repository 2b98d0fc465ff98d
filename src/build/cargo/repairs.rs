//! Takes what does not compile out of a crate, so that the rest can be judged.
//!
//! A broken file is emptied. One that declares other modules loses only its broken items.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use cargo_metadata::diagnostic::{Diagnostic, DiagnosticSpan};
use proc_macro2::LineColumn;

use super::module_tree;
use crate::language::rust::items;
use crate::language::source;
use crate::support::files;

/// A name that follows one of these words is defined there.
const DEFINERS: [&str; 10] = [
    "fn",
    "struct",
    "enum",
    "trait",
    "type",
    "const",
    "static",
    "mod",
    "use",
    "macro_rules",
];

#[derive(Default)]
pub struct Repairs {
    /// What is left of each file that has been cut.
    pub texts: BTreeMap<PathBuf, String>,
    cuts: Vec<Cut>,
}

/// The errors of one file.
#[derive(Default)]
pub struct Fault {
    places: Vec<LineColumn>,
    /// Their first lines.
    messages: String,
    pub output: String,
}

struct Cut {
    /// What the text that went had defined.
    names: Vec<String>,
    cause: Cause,
}

/// A file that is broken in itself, and not for lack of another.
#[derive(Clone)]
pub struct Cause {
    pub file: PathBuf,
    pub output: String,
}

/// By file. `folder` is where the compiler ran. An error is never blamed on the file `generated`.
pub fn faults(errors: &[Diagnostic], folder: &Path, generated: &Path) -> BTreeMap<PathBuf, Fault> {
    let mut faults = BTreeMap::<_, Fault>::new();
    for error in errors {
        let mut spans: Vec<_> = error.spans.iter().collect();
        spans.sort_by_key(|span| !span.is_primary);
        let mut places = spans
            .into_iter()
            .map(call_site)
            .map(|it| (files::normalized(&folder.join(&it.file_name)), it));
        let Some((file, span)) = places.find(|(file, _)| file != generated) else {
            continue;
        };
        let fault = faults.entry(file).or_default();
        fault.places.push(LineColumn {
            line: span.line_start,
            column: span.column_start.saturating_sub(1),
        });
        fault.messages += &format!("{}\n", error.message);
        fault.output += error.rendered.as_ref().unwrap_or(&error.message);
    }
    faults
}

/// An error inside a macro is the fault of the file that calls it.
fn call_site(span: &DiagnosticSpan) -> &DiagnosticSpan {
    span.expansion
        .as_ref()
        .map_or(span, |expansion| call_site(&expansion.span))
}

impl Repairs {
    pub fn text_of(&self, file: &Path) -> String {
        self.texts
            .get(file)
            .cloned()
            .unwrap_or_else(|| source::read(file))
    }

    /// The file itself, unless its errors name something that an earlier cut took away.
    pub fn cause(&self, file: &Path, fault: &Fault) -> Cause {
        let quoted = fault.messages.split('`').skip(1).step_by(2);
        let missing: Vec<_> = quoted.filter_map(|path| path.rsplit("::").next()).collect();
        let is_it = |cut: &&Cut| {
            cut.names
                .iter()
                .any(|name| missing.contains(&name.as_str()))
        };
        // Many modules define the same names, so one that the errors mention comes first.
        let is_mentioned = |cut: &&Cut| {
            fault
                .output
                .contains(&module_tree::name_of(&cut.cause.file))
        };
        let earlier = self
            .cuts
            .iter()
            .filter(is_it)
            .rev()
            .max_by_key(is_mentioned);
        earlier.map_or_else(
            || Cause {
                file: file.to_owned(),
                output: fault.output.clone(),
            },
            |cut| cut.cause.clone(),
        )
    }

    /// Says whether there was anything left to cut.
    pub fn cut(&mut self, file: &Path, fault: &Fault, cause: Cause, root: &Path) -> bool {
        let before = self.text_of(file);
        let rest = module_tree::has_children(file, root)
            .then(|| items::without_items_at(&before, &fault.places));
        let after = rest
            .flatten()
            .filter(|after| *after != before)
            .unwrap_or_default();
        let is_gone = |(old, new): (char, Option<char>)| if Some(old) == new { ' ' } else { old };
        let gone: String = before
            .chars()
            .zip(after.chars().map(Some).chain(std::iter::repeat(None)))
            .map(is_gone)
            .collect();
        self.cuts.push(Cut {
            names: names_defined_in(&gone),
            cause,
        });
        self.texts.insert(file.to_owned(), after);
        !before.is_empty()
    }
}

/// A guess, which serves only to word a failure.
fn names_defined_in(code: &str) -> Vec<String> {
    let is_gap = |letter: char| !letter.is_alphanumeric() && letter != '_' && letter != ':';
    let words: Vec<_> = code.split(is_gap).filter(|word| !word.is_empty()).collect();
    let paths = words
        .windows(2)
        .filter(|pair| DEFINERS.contains(&pair[0]) && !pair[1].starts_with("std::"));
    paths
        .filter_map(|pair| {
            pair[1]
                .rsplit(':')
                .find(|name| !name.is_empty())
                .map(str::to_owned)
        })
        .collect()
}
