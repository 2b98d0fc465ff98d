//! Takes what does not compile out of a crate, so that the rest can be judged.
//!
//! A broken file is emptied. One that declares other modules loses only its broken items.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use cargo_metadata::diagnostic::{Diagnostic, DiagnosticSpan};
use proc_macro2::LineColumn;

use super::{messages, module_tree};
use crate::language::rust::items;
use crate::language::source;
use crate::support::files;

/// A name that follows one of these words is defined there.
const DEFINING_WORDS: &str = "fn struct enum trait type const static mod use macro_rules";

#[derive(Default)]
pub struct Repairs {
    /// What is left of each file that has been cut.
    pub texts: BTreeMap<PathBuf, String>,
    cuts: Vec<Cut>,
}

#[derive(Default)]
pub struct FileErrors {
    places: Vec<LineColumn>,
    /// The first line of each error.
    headlines: String,
    pub output: String,
}

/// A file that is broken in itself, and not for lack of another.
#[derive(Clone)]
pub struct Culprit {
    pub file: PathBuf,
    pub output: String,
}

struct Cut {
    /// What the text that was cut had defined.
    names: Vec<String>,
    culprit: Culprit,
}

/// An error is never blamed on the file `generated`.
pub fn by_file(
    errors: &[Diagnostic],
    working_folder: &Path,
    generated: &Path,
) -> BTreeMap<PathBuf, FileErrors> {
    let mut by_file: BTreeMap<_, FileErrors> = BTreeMap::new();
    for error in errors {
        let mut spans: Vec<_> = error.spans.iter().collect();
        spans.sort_by_key(|span| !span.is_primary);
        for span in spans.into_iter().map(call_site) {
            let file = files::normalized(&working_folder.join(&span.file_name));
            if file != generated {
                by_file.entry(file).or_default().add(error, span);
                break;
            }
        }
    }
    by_file
}

/// An error inside a macro is the fault of the file that calls the macro.
fn call_site(span: &DiagnosticSpan) -> &DiagnosticSpan {
    match &span.expansion {
        Some(expansion) => call_site(&expansion.span),
        None => span,
    }
}

impl FileErrors {
    fn add(&mut self, error: &Diagnostic, span: &DiagnosticSpan) {
        self.places.push(LineColumn {
            line: span.line_start,
            column: span.column_start.saturating_sub(1),
        });
        self.headlines += &format!("{}\n", error.message);
        self.output += messages::text_of(error);
    }

    /// The last part of each path that a headline quotes.
    fn quoted_names(&self) -> Vec<&str> {
        let quoted = self.headlines.split('`').skip(1).step_by(2);
        quoted.filter_map(|path| path.rsplit("::").next()).collect()
    }
}

impl Repairs {
    pub fn text_of(&self, file: &Path) -> String {
        match self.texts.get(file) {
            Some(text) => text.clone(),
            None => source::read(file),
        }
    }

    /// The file itself, unless its errors name something that an earlier cut took away.
    pub fn culprit(&self, file: &Path, errors: &FileErrors) -> Culprit {
        let missing = errors.quoted_names();
        let suspects: Vec<_> = self
            .cuts
            .iter()
            .filter(|cut| {
                cut.names
                    .iter()
                    .any(|name| missing.contains(&name.as_str()))
            })
            .map(|cut| &cut.culprit)
            .collect();
        // Many modules define the same names, so one that the errors mention comes first.
        let mentioned = suspects
            .iter()
            .find(|suspect| errors.output.contains(&module_tree::name_of(&suspect.file)));
        match mentioned.or(suspects.first()) {
            Some(&culprit) => culprit.clone(),
            None => Culprit {
                file: file.to_owned(),
                output: errors.output.clone(),
            },
        }
    }

    /// Says whether there was anything left to cut.
    pub fn cut(&mut self, file: &Path, errors: &FileErrors, culprit: Culprit, root: &Path) -> bool {
        let before = self.text_of(file);
        let mut after = String::new();
        if module_tree::has_children(file, root)
            && let Some(rest) = items::without_items_at(&before, &errors.places)
            && rest != before
        {
            after = rest;
        }
        self.cuts.push(Cut {
            names: names_defined_in(&removed_text(&before, &after)),
            culprit,
        });
        self.texts.insert(file.to_owned(), after);
        !before.is_empty()
    }
}

/// The old text, with a space for each character that the new text still has in its place.
fn removed_text(old: &str, new: &str) -> String {
    let mut new = new.chars();
    old.chars()
        .map(|letter| {
            if new.next() == Some(letter) {
                ' '
            } else {
                letter
            }
        })
        .collect()
}

/// A guess, which serves only to word a failure.
fn names_defined_in(code: &str) -> Vec<String> {
    let words: Vec<_> = code
        .split(|letter: char| !letter.is_alphanumeric() && letter != '_' && letter != ':')
        .filter(|word| !word.is_empty())
        .collect();
    let mut names = Vec::new();
    for &[keyword, path] in words.array_windows() {
        if source::is_among(keyword, DEFINING_WORDS) && !path.starts_with("std::") {
            names.extend(
                path.rsplit(':')
                    .find(|name| !name.is_empty())
                    .map(str::to_owned),
            );
        }
    }
    names
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cut_remembers_the_names_that_it_removed() {
        for (old, new, names) in [
            ("fn f() {} const N: u8 = 1;", "", "f N"),
            ("mod a; mod b;", "mod a;       ", "b"),
            ("use crate::a::b; use std::io;", "", "b"),
        ] {
            assert_eq!(names_defined_in(&removed_text(old, new)).join(" "), names);
        }
    }
}
