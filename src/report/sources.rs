//! Reads a student's code into their results, so that a page stands without the files.

use std::collections::HashSet;
use std::path::Path;

use crate::engine::Graded;
use crate::language::source;
use crate::model::SourceFile;
use crate::support::{files, visible};

const BYTES_PER_FILE: usize = 64 << 10;
const BYTES_PER_STUDENT: usize = 256 << 10;
/// The page would otherwise show a tab as `\t`.
const TAB: &str = "    ";

/// The files that were judged come first, so that no draft crowds them out.
pub fn of(graded: &Graded<'_>, root: &Path) -> Vec<SourceFile> {
    let mut judged = HashSet::new();
    for result in graded.results.iter().flatten() {
        judged.insert(&result.path);
        judged.extend(&result.parts);
    }
    let mut code: Vec<_> = graded.student.code.iter().collect();
    code.sort_by_cached_key(|file| !judged.contains(&files::shown(file, root)));

    let mut sources = Vec::new();
    let mut bytes_left = BYTES_PER_STUDENT;
    for file in code {
        let text = source::read(file).replace('\t', TAB);
        let start = &text[..text.floor_char_boundary(bytes_left.min(BYTES_PER_FILE))];
        bytes_left -= start.len();
        sources.push(SourceFile {
            path: files::shown(file, root),
            name: files::shown(file, &graded.student.folder),
            text: visible::whole_start(start.as_bytes(), text.len() as u64),
        });
    }
    sources
}
