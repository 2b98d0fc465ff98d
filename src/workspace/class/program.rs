//! Decides which of a student's sources is the program, and which others it needs.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::problem_names::problems_in;
use crate::language::source;
use crate::model::Program;
use crate::support::files;

/// By path, the text of each of a student's sources, for whichever problem.
pub type SourceTexts = HashMap<PathBuf, String>;

/// The source that starts the program for the problem `id`. `None` if several might.
pub fn main_among<'a>(
    sources: &'a [Program],
    texts: &SourceTexts,
    id: &str,
) -> Option<&'a Program> {
    let modules = modules_among(sources, texts);
    let mut left: Vec<_> = sources.iter().collect();
    prefer(&mut left, |own| own.has_main() || own.has_a_named_entry());
    prefer(&mut left, |own| !modules.contains(&own.main));
    prefer(&mut left, |own| is_named_after(own, id));
    only(&left)
}

/// Does the same for a problem that has the `main`. A student's own is then only for trying things.
pub fn function_among<'a>(
    sources: &'a [Program],
    texts: &SourceTexts,
    id: &str,
) -> Option<&'a Program> {
    let modules = modules_among(sources, texts);
    let mut left: Vec<_> = sources.iter().collect();
    prefer(&mut left, |own| !source::is_named_main(&own.main));
    prefer(&mut left, |own| {
        is_named_after(own, id) || !modules.contains(&own.main)
    });
    prefer(&mut left, |own| is_named_after(own, id));
    only(&left)
}

/// The program with the sources that its compiler needs, and all the files that it seems to use.
///
/// A draft or a unit test beside it must not break its build.
/// So a source joins only if there is a sign of its use.
pub fn joined(
    main: &Program,
    sources: &[Program],
    texts: &SourceTexts,
) -> (Program, HashSet<PathBuf>) {
    let outlines = outlines(main, texts);
    let mut used = HashSet::from([main.main.clone()]);
    let mut included = HashSet::new();
    let mut waiting = vec![&main.main];
    while let Some(file) = waiting.pop() {
        let code = texts.get(file).map_or("", String::as_str);
        let user = SourceOutline::of(file, code, main);
        for (other, outline) in &outlines {
            if !used.contains(*other) && user.uses(other, outline, main, sources) {
                used.insert(other.to_path_buf());
                waiting.push(other);
            }
        }
        included.extend(user.headers);
    }
    let mut program = main.clone();
    for (file, outline) in outlines {
        if outline.is_a_part && used.contains(file) && !included.contains(file) {
            program.others.push(file.clone());
        }
    }
    program.others.sort();
    used.extend(included);
    (program, used)
}

/// What a source offers and needs, as far as its text shows.
struct SourceOutline<'a> {
    code: &'a str,
    /// The compiler must be given the source, if it is used.
    is_a_part: bool,
    headers: Vec<PathBuf>,
    defined: HashSet<&'a str>,
    /// The words that the source has and does not define.
    open: HashSet<&'a str>,
}

impl<'a> SourceOutline<'a> {
    fn of(file: &Path, code: &'a str, main: &Program) -> Self {
        let family = main.family();
        let mut defined = HashSet::new();
        if let Some(functions) = family.functions {
            defined.extend(functions.definitions(code));
        }
        Self {
            code,
            is_a_part: family.takes_all_sources && !family.syntax.has_main(file),
            headers: family.syntax.includes(file),
            open: &HashSet::from_iter(source::tokens(code)) - &defined,
            defined,
        }
    }

    /// `sources` are those for the problem of `main`.
    fn uses(&self, file: &Path, other: &Self, main: &Program, sources: &[Program]) -> bool {
        let family = main.family();
        if family.syntax.may_use(self.code, &files::stem_of(file)) {
            return true;
        }
        if !other.is_a_part {
            return false;
        }
        let shares_a_header = self
            .headers
            .iter()
            .any(|header| other.headers.contains(header) || header.file_stem() == file.file_stem());
        // Where functions cannot be read, every source for the same problem joins.
        let is_assumed = family.functions.is_none() && sources.iter().any(|own| own.main == file);
        shares_a_header || is_assumed || !other.defined.is_disjoint(&self.open)
    }
}

/// The outlines of the other sources in the language of `main`.
fn outlines<'a>(main: &Program, texts: &'a SourceTexts) -> Vec<(&'a PathBuf, SourceOutline<'a>)> {
    let extensions = &main.language.extensions;
    let mut outlines = Vec::new();
    for (file, code) in texts {
        if *file != main.main && extensions.contains(&files::extension_of(file)) {
            outlines.push((file, SourceOutline::of(file, code, main)));
        }
    }
    outlines
}

/// The files that another source includes or imports.
fn modules_among(sources: &[Program], texts: &SourceTexts) -> HashSet<PathBuf> {
    let mut modules = HashSet::new();
    for user in sources {
        modules.extend(user.includes());
        for module in sources.iter().filter(|module| module.main != user.main) {
            let name = files::stem_of(&module.main);
            if user.family().syntax.imports(&texts[&user.main], &name) {
                modules.insert(module.main.clone());
            }
        }
    }
    modules
}

/// Keeps only the sources that pass the test, unless none does.
fn prefer(sources: &mut Vec<&Program>, test: impl Fn(&Program) -> bool) {
    if sources.len() > 1 && sources.iter().any(|source| test(source)) {
        sources.retain(|source| test(source));
    }
}

fn only<'a>(sources: &[&'a Program]) -> Option<&'a Program> {
    match sources {
        [only] => Some(only),
        _ => None,
    }
}

fn is_named_after(source: &Program, id: &str) -> bool {
    let name = files::name_of(&source.main);
    !problems_in(Path::new(&name), &[id]).is_empty()
}
