//! Jutge.org's problem ids, such as `P68688`, which tie a student's sources to their cases.

use std::path::Path;

use crate::model::Program;
use crate::support::files;

const LENGTH: usize = 6;

/// The last id in the path that is not just a piece of a longer code, such as `QUIZ202301`.
pub fn jutge_id(path: &Path) -> Option<String> {
    let path = path.as_os_str().as_encoded_bytes();
    for (start, window) in path.windows(LENGTH).enumerate().rev() {
        if is_jutge_id(window) && stands_alone(path, start) {
            return Some(String::from_utf8_lossy(window).into_owned());
        }
    }
    None
}

/// The Jutge id in a path. The root's own name counts, but not those of the folders above it.
pub fn id_within(root: &Path, path: &Path) -> Option<String> {
    jutge_id(files::relative(path, root.parent().unwrap_or(root)))
}

pub fn is_jutge_id(text: &[u8]) -> bool {
    match text {
        [b'P'..=b'Z', digits @ ..] => text.len() == LENGTH && digits.iter().all(u8::is_ascii_digit),
        _ => false,
    }
}

/// A file with an id in its name is a solution by itself, never a part of one.
pub fn carries_id(program: &Program) -> bool {
    let name = program.main.file_name().unwrap_or_default();
    jutge_id(Path::new(name)).is_some()
}

fn stands_alone(path: &[u8], start: usize) -> bool {
    let follows_a_capital = path[..start].last().is_some_and(u8::is_ascii_uppercase);
    let has_more_digits = path.get(start + LENGTH).is_some_and(u8::is_ascii_digit);
    !follows_a_capital && !has_more_digits
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_whole_id_in_a_path_counts() {
        for (path, id) in [
            ("P68688_en/sample.inp", Some("P68688")),
            ("P11111/myX22222.cc", Some("X22222")),
            ("QUIZ20230.py", None),
            ("P123456.py", None),
            ("A12345.py", None),
            ("P1234.py", None),
        ] {
            assert_eq!(jutge_id(Path::new(path)).as_deref(), id, "{path}");
        }
    }
}
