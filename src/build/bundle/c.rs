//! Bundles C and C++: each of the user's headers takes the place of its `#include`.

use std::collections::HashMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::reader::Reader;
use super::search;
use super::text::{Bundle, SourceFile};
use crate::language::source;
use crate::model::Program;
use crate::support::digest::Digest;
use crate::support::files;

struct Inliner<'a> {
    reader: Reader<'a>,
    folders: Vec<PathBuf>,
    bundle: Bundle,
    /// A number for each branch of an `#if` that the end of the bundle is in, the outermost first.
    branches: Vec<usize>,
    branch_count: usize,
    /// By its real path, the branches around each copy of a header that counts only once.
    copies: HashMap<PathBuf, Vec<Vec<usize>>>,
    /// The real paths of the files that are being copied.
    open: Vec<PathBuf>,
}

/// A line for the preprocessor.
struct Directive<'a> {
    name: &'a str,
    /// The rest of the line.
    argument: &'a str,
    /// From the `#` to the argument.
    head: Range<usize>,
}

pub fn bundle(program: &Program, reader: Reader<'_>) -> Result<Bundle> {
    let mut inliner = Inliner {
        folders: search::own_folders(program, &reader.disk.root),
        reader,
        bundle: Bundle::default(),
        branches: Vec::new(),
        branch_count: 0,
        copies: HashMap::new(),
        open: Vec::new(),
    };
    for source in program.sources() {
        inliner.bundle.end_paragraph();
        inliner.add_file(source)?;
    }
    Ok(inliner.bundle)
}

impl Inliner<'_> {
    fn add_file(&mut self, path: &Path) -> Result<()> {
        let real = files::real_or_same(path);
        let copies = self.copies.get(&real).map_or(&[][..], Vec::as_slice);
        // A copy in another branch may never be compiled.
        if copies
            .iter()
            .any(|around| self.branches.starts_with(around))
        {
            return Ok(());
        }
        let may_come_twice = !copies.is_empty() || !self.branches.is_empty();
        let file = self.reader.source(path)?;
        ensure!(
            !self.open.contains(&real),
            "{} includes itself; start it with `#pragma once`",
            file.name
        );

        let all = directives(&file.text);
        let has_pragma = all.iter().any(Directive::is_pragma_once);
        let inside_the_guard = without_guard(&all, &file.text);
        if has_pragma || inside_the_guard.is_some() {
            let copies = self.copies.entry(real.clone()).or_default();
            copies.push(self.branches.clone());
        }
        // The pragma would speak of the whole bundle.
        let needs_a_guard = has_pragma && may_come_twice;
        if needs_a_guard {
            let name = files::shown(&real, &self.reader.disk.root);
            let guard = format!("BUNDLED_{:.8}", Digest::of(name).to_string());
            self.bundle
                .write_line(&format!("#ifndef {guard}\n#define {guard}"));
        }
        self.open.push(real);
        self.add_text(&file, inside_the_guard.unwrap_or(&all))?;
        self.open.pop();
        if needs_a_guard {
            self.bundle.write_line("#endif");
        }
        Ok(())
    }

    fn add_text(&mut self, file: &SourceFile, directives: &[Directive<'_>]) -> Result<()> {
        let mut copied = 0;
        for directive in directives {
            self.follow_branches(directive.name);
            let header = directive.header();
            let found = header.and_then(|header| self.find(header, &file.path));
            let argument = match header {
                Some(header) if found.is_some() => header,
                _ if directive.is_pragma_once() => "once",
                _ => continue,
            };
            self.bundle.copy(file, copied..directive.head.start);
            copied = directive.head.end + argument.len();
            if file.text[copied..].starts_with('\n') {
                copied += 1;
            }
            if let Some(found) = found {
                self.add_file(&found)?;
            }
        }
        self.bundle.copy(file, copied..file.text.len());
        self.bundle.end_line();
        Ok(())
    }

    fn follow_branches(&mut self, directive: &str) {
        if directive == "endif" || directive.starts_with("el") {
            self.branches.pop();
        }
        if directive.starts_with("if") || directive.starts_with("el") {
            self.branch_count += 1;
            self.branches.push(self.branch_count);
        }
    }

    /// `None` leaves the header to the site's compiler.
    fn find(&mut self, header: &str, includer: &Path) -> Option<PathBuf> {
        let name = &header[1..header.len() - 1];
        let mut places = Vec::new();
        if header.starts_with('"') {
            places.push(includer.with_file_name(name));
        }
        places.extend(self.folders.iter().map(|folder| folder.join(name)));
        let mut places = places.into_iter().map(files::simplified);
        places.find(|place| self.reader.is_file(place))
    }
}

impl<'a> Directive<'a> {
    fn is_pragma_once(&self) -> bool {
        self.name == "pragma" && self.first_word() == Some("once")
    }

    fn first_word(&self) -> Option<&'a str> {
        source::words(self.argument).find(|word| *word != "defined")
    }

    /// What an `#include` names, with its quotes or brackets.
    fn header(&self) -> Option<&'a str> {
        let closing = match (self.name, self.argument.chars().next()?) {
            ("include", '"') => '"',
            ("include", '<') => '>',
            _ => return None,
        };
        Some(&self.argument[..self.argument[1..].find(closing)? + 2])
    }
}

/// Passes over comments and strings.
fn directives(code: &str) -> Vec<Directive<'_>> {
    let mut found = Vec::new();
    for token in source::tokens(code).filter(|token| *token == "#") {
        let start = offset_of(token, code);
        let before = code[..start].rsplit('\n').next().unwrap_or_default();
        if !before.trim().is_empty() {
            continue;
        }
        let line = code[start + 1..].split('\n').next().unwrap_or_default();
        let line = line.trim_start();
        let rest = line.trim_start_matches(|letter: char| letter.is_ascii_alphabetic());
        let argument = rest.trim_start();
        found.push(Directive {
            name: &line[..line.len() - rest.len()],
            argument,
            head: start..offset_of(argument, code),
        });
    }
    found
}

/// The other directives, if an `#ifndef` and its `#define` enclose all of the code.
fn without_guard<'a, 'b>(all: &'a [Directive<'b>], code: &str) -> Option<&'a [Directive<'b>]> {
    let [test, definition, inside @ .., end] = all else {
        return None;
    };
    let asks_if_undefined = test.name == "ifndef" || test.argument.starts_with("!defined");
    let is_a_guard = asks_if_undefined
        && definition.name == "define"
        && definition.first_word() == test.first_word()
        && source::tokens(&code[..test.head.start]).next().is_none()
        && source::tokens(&code[end.head.end..]).next().is_none();
    let mut depth = 0_usize;
    for directive in inside {
        match directive.name {
            "if" | "ifdef" | "ifndef" => depth += 1,
            "endif" => depth = depth.checked_sub(1)?,
            "else" | "elif" if depth == 0 => return None,
            _ => {}
        }
    }
    is_a_guard.then_some(inside)
}

/// `part` is a slice of `whole`.
fn offset_of(part: &str, whole: &str) -> usize {
    part.as_ptr().addr() - whole.as_ptr().addr()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_real_include_names_a_header() {
        let code = "#include \"a.h\" // b\n  # include<v>\n/*\n#include \"c.h\"\n*/\n\
                    auto s = R\"(\n#include \"d.h\"\n)\";\n#include NAME\n#include \"open\n#";
        let all = directives(code);
        let headers: Vec<_> = all.iter().filter_map(Directive::header).collect();
        assert_eq!(headers, ["\"a.h\"", "<v>"]);
    }

    #[test]
    fn a_guard_encloses_all_of_its_file() {
        for (code, is_guarded) in [
            (
                "// c\n#ifndef A\n#define A\n#if B\n#else\n#endif\n#endif // A",
                true,
            ),
            ("#if !defined(A)\n#define A 1\nint a;\n#endif\n", true),
            ("#ifndef A\n#define A 1\n#endif\nint a;", false),
            ("#ifndef A\n#define B\n#endif", false),
            ("#ifndef A\n#define A\n#else\nint a;\n#endif", false),
            ("#ifndef A\n#define A\n#endif\n#if B\n#endif", false),
        ] {
            let all = directives(code);
            assert_eq!(without_guard(&all, code).is_some(), is_guarded, "{code}");
        }
    }
}
