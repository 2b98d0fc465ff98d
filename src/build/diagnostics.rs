//! Turns a compiler's output into a CE.

use std::fs::File;
use std::path::Path;

use super::failure::{Failure, LINKER_SPACE, written_folders};
use crate::inputs::Disk;
use crate::language::source;
use crate::model::{Detail, Excerpt, Hint, Location, Program};
use crate::process::Refusal;
use crate::sandbox;
use crate::support::{clean, files, links, space, visible};

const LINES_SHOWN: usize = 30;
const HEADLINE_CHARACTERS: usize = 200;
/// A linker names the fault with these words. Its line with the label `error` says nothing more.
const LINK_ERRORS: [&str; 6] = [
    "Undefined symbols for",
    "duplicate symbol",
    "undefined reference to",
    "undefined symbol",
    "multiple definition of",
    "cannot find -l",
];
/// How GCC, its linker, Clang, Go, Rust and GHC report that a process of theirs was killed.
const KILLS: [&str; 12] = [
    "Killed signal terminated program",
    "Terminated signal terminated program",
    "terminated with signal 9 ",
    "terminated with signal 15 ",
    "unable to execute command: Killed",
    "unable to execute command: Terminated",
    "signal: killed",
    "signal: terminated",
    "signal: 9 (SIGKILL)",
    "signal: 15 (SIGTERM)",
    "(Exit code: -9)",
    "(Exit code: -15)",
];

pub struct FailedBuild<'a> {
    pub program: &'a Program,
    pub disk: &'a Disk,
    /// The folder of the program's Cargo manifest or Go module.
    pub package: Option<&'a Path>,
    /// How the compiler ended, for when it said nothing.
    pub ending: &'a str,
    pub refusals: &'a [Refusal],
}

impl FailedBuild<'_> {
    pub fn failure(&self, output: &str) -> Failure {
        if let Some(line) = output.lines().find(|line| space::is_complaint(line))
            && self.may_lack_space()
        {
            return Failure::Judge(visible::brief(line.trim(), 1000));
        }
        let advice = self.program.family().advice;
        if let Some(why) = advice.foreign_dialect(self.program, output) {
            return Failure::Dialect(why.into());
        }

        let output = tidied(output, &self.disk.root);
        let lines: Vec<_> = output.trim_end().lines().collect();
        let location = self.location(&lines);
        // A student's source can make its compiler say anything. That build has run twice by now.
        let is_a_submission = self.program.host.is_some();
        let kill = lines.iter().find(|line| tells_of_a_kill(line));
        if let Some(line) = kill
            && location.is_none()
            && !is_a_submission
        {
            return Failure::killed(&visible::brief(line.trim(), HEADLINE_CHARACTERS));
        }

        let refusal = self.refusal_hint(&output);
        let mut hints = advice.hints(self.program, &output, self.package);
        hints.extend(
            self.encoding_hint(&output, location.as_ref())
                .map(Hint::Text),
        );
        hints.extend(refusal.clone());
        let mut warning = None;
        if is_a_submission {
            let kill = kill.map(|_| "its compiler says that a part of it was killed".to_owned());
            warning = refusal.map(String::from).or(kill);
        }
        Failure::Compile {
            message: self.message(&lines),
            detail: Box::new(Detail {
                compiler: Some(excerpt(&output, &lines)),
                location,
                hints,
                warning,
                ..Detail::default()
            }),
        }
    }

    /// Whether to believe a compiler that complains of a full disk.
    fn may_lack_space(&self) -> bool {
        // A stranger's source can make its compiler say anything, so there the disk must agree.
        if self.disk.sandbox.is_some() {
            let mut folders = written_folders(&self.disk.store).into_iter();
            return folders
                .any(|it| space::is_full(&it) || space::free_bytes(&it) < LINKER_SPACE.0);
        }
        let mut sources = self.program.sources();
        !sources.any(|file| space::is_complaint(&source::read(file)))
    }

    fn message(&self, lines: &[&str]) -> String {
        let Some(line) = headline(lines) else {
            return format!("the compiler {}", self.ending);
        };
        let brief = visible::brief(line.trim(), HEADLINE_CHARACTERS);
        if line.contains("[-Werror") {
            let strict = self
                .program
                .language
                .compiler
                .as_deref()
                .unwrap_or("-Werror");
            return format!("{strict} treats this warning as an error: {brief}");
        }
        brief
    }

    fn location(&self, lines: &[&str]) -> Option<Location> {
        if link_error(lines).is_some() {
            return None;
        }
        // Rust gives the place after the error's line, and Python before it.
        let (before, after) = lines.split_at(first_error(lines).unwrap_or(0));
        after
            .iter()
            .chain(before)
            .filter(|line| label(line) != Some("warning"))
            .find_map(|line| self.location_in(line))
    }

    /// `None` unless the line names a place in one of the user's files.
    fn location_in(&self, line: &str) -> Option<Location> {
        let (name, line, column) = place_in(line)?;
        let root = &self.disk.root;
        // Cargo names files from its own workspace, which is the package's folder or one above it.
        let folders = self.package.unwrap_or(root).ancestors();
        let file = folders
            .take_while(|folder| folder.starts_with(root))
            .map(|folder| files::normalized(&folder.join(name)))
            .find(|file| file.is_file())?;
        let path = file.strip_prefix(root).ok()?;
        let own_folder = self.program.own_folder.as_ref();
        if path.starts_with(".judge") && !own_folder.is_some_and(|it| file.starts_with(it)) {
            return None;
        }
        Some(Location {
            path: path.to_string_lossy().into_owned(),
            line,
            column,
            source: None,
        })
    }

    fn refusal_hint(&self, output: &str) -> Option<Hint> {
        let root = &self.disk.root;
        match self.disk.sandbox {
            Some(_) => sandbox::hint(self.refusals, Some(output.as_bytes()), root),
            None => sandbox::hint(self.refusals, None, root),
        }
    }

    /// For a source that is not UTF-8, if that may be what the compiler refused.
    fn encoding_hint(&self, output: &str, location: Option<&Location>) -> Option<String> {
        let output = output.to_lowercase();
        let speaks_of_encodings = ["utf-8", "utf8", "encoding"]
            .iter()
            .any(|it| output.contains(it));
        for path in self.program.sources() {
            let name = files::shown(path, &self.disk.root);
            let Ok(file) = File::open(path) else {
                continue;
            };
            if let Some(advice) = clean::nul_advice(&name, file) {
                return Some(advice);
            }
            let Some(line) = source::first_line_not_in_utf_8(path) else {
                continue;
            };
            let has_the_error =
                location.is_some_and(|it| it.path == name && it.line as usize == line);
            if speaks_of_encodings || has_the_error {
                return Some(format!(
                    "line {line} of {name} is not UTF-8; save the file as UTF-8"
                ));
            }
        }
        None
    }
}

/// Whether a compiler says that one of its own processes was killed.
pub fn tells_of_a_kill(output: &str) -> bool {
    KILLS.iter().any(|words| output.contains(words))
}

/// With paths from the root, and spaces for tabs.
fn tidied(output: &str, root: &Path) -> String {
    links::resolved_in(output)
        .replace("file:///", "/")
        .replace(&format!("{}/", root.display()), "")
        .replace('\t', "    ")
}

fn excerpt(output: &str, lines: &[&str]) -> Excerpt {
    let before_the_error = &lines[..first_error(lines).unwrap_or(0)];
    let mut skipped_bytes = 0;
    // Warnings must not push the error out of sight.
    if before_the_error.len() > LINES_SHOWN / 2 {
        skipped_bytes = before_the_error.iter().map(|line| line.len() + 1).sum();
    }
    let shown = &output.trim_end().as_bytes()[skipped_bytes..];
    Excerpt {
        bytes_before: skipped_bytes as u64,
        ..visible::head(shown, shown.len() as u64, LINES_SHOWN)
    }
}

/// The line that best says what is wrong.
fn headline<'a>(lines: &[&'a str]) -> Option<&'a str> {
    if let Some(error) = link_error(lines) {
        return Some(error);
    }
    if let Some(index) = first_error(lines) {
        return Some(lines[index]);
    }
    // Go has no labels, and starts with the package's name after a `#`.
    let mut lines = lines.iter().copied();
    lines.find(|line| !line.trim().is_empty() && !line.starts_with("# "))
}

fn link_error<'a>(lines: &[&'a str]) -> Option<&'a str> {
    for line in lines.iter().filter(|line| !is_quoted_source(line)) {
        if let Some(start) = LINK_ERRORS.iter().find_map(|words| line.find(words)) {
            return Some(&line[start..]);
        }
    }
    None
}

fn first_error(lines: &[&str]) -> Option<usize> {
    lines.iter().position(|line| label(line) == Some("error"))
}

/// As in `  12 | int max_error;`.
fn is_quoted_source(line: &str) -> bool {
    line.trim_start_matches(|letter: char| letter == ' ' || letter.is_ascii_digit())
        .starts_with('|')
}

/// The first of `error`, `warning` and `note` that stands before a colon.
fn label(line: &str) -> Option<&'static str> {
    if is_quoted_source(line) || line.starts_with("  ") {
        return None;
    }
    let (fields, _) = line.rsplit_once(':')?;
    fields.split(':').find_map(label_of_field)
}

fn label_of_field(field: &str) -> Option<&'static str> {
    let before_any_code = field.split('[').next().unwrap_or_default();
    let field = before_any_code.trim().to_lowercase();
    let is_words = field
        .chars()
        .all(|it| it.is_ascii_alphabetic() || it == ' ');
    ["error", "warning", "note"].into_iter().find(|label| {
        // C# gives a code after the label.
        (is_words && field.ends_with(label)) || field.starts_with(&format!("{label} cs"))
    })
}

/// The file's name, the line and the column that a line of output starts with.
fn place_in(line: &str) -> Option<(&str, u32, Option<u32>)> {
    let line = line.trim_start().trim_start_matches("--> ");
    let (name, position) = split_name_from_position(line)?;
    let position = position.trim_start().trim_start_matches("line ");
    let mut numbers = position.split([':', ',']);
    let line = numbers.next()?.parse().ok()?;
    let column = numbers.next().and_then(|number| number.parse().ok());
    Some((name, line, column))
}

fn split_name_from_position(line: &str) -> Option<(&str, &str)> {
    if let Some(rest) = line.strip_prefix("File \"") {
        return rest.rsplit_once("\", ");
    }
    let (before, after) = line.split_once(':')?;
    let in_brackets = before.strip_suffix(')').and_then(|it| it.rsplit_once('('));
    in_brackets.or(Some((before, after)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_stands_before_a_colon() {
        for (line, expected) in [
            ("a.c:3:5: error: oops", Some("error")),
            ("a.c:3: fatal error: oops", Some("error")),
            ("error[E0425]: oops", Some("error")),
            ("SyntaxError: oops", Some("error")),
            ("a.cs(3,5): error CS1002: oops", Some("error")),
            ("a.c:3: warning: an error: or not", Some("warning")),
            ("error.c:3: note: here", Some("note")),
            ("   12 | error: x", None),
            ("1 error", None),
        ] {
            assert_eq!(label(line), expected, "{line}");
        }
    }

    #[test]
    fn each_compiler_has_its_way_to_name_a_place() {
        for (line, expected) in [
            ("a.c:3:5: error: oops", Some(("a.c", 3, Some(5)))),
            (" --> a.rs:3:5", Some(("a.rs", 3, Some(5)))),
            ("a.sh: 3: oops", Some(("a.sh", 3, None))),
            ("a.sh: line 3: oops", Some(("a.sh", 3, None))),
            ("a.cs(3,5): error", Some(("a.cs", 3, Some(5)))),
            ("  File \"my a.py\", line 3", Some(("my a.py", 3, None))),
            ("a.c: In function 'main':", None),
        ] {
            assert_eq!(place_in(line), expected, "{line}");
        }
    }

    #[test]
    fn the_headline_is_the_line_that_names_the_fault() {
        for (output, expected) in [
            (
                "a.c:1: warning: w\na.c:2: error: e",
                Some("a.c:2: error: e"),
            ),
            (
                "a.c:(.text): undefined reference to `f'\ncollect2: error: ld returned 1",
                Some("undefined reference to `f'"),
            ),
            ("# main\n./a.go:3:1: oops", Some("./a.go:3:1: oops")),
            ("\n", None),
        ] {
            let lines: Vec<_> = output.lines().collect();
            assert_eq!(headline(&lines), expected, "{output}");
        }
    }
}
