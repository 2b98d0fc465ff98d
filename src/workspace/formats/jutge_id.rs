//! Jutge.org's problem ids, such as `P68688`, which tie a student's sources to their cases.

use std::path::Path;

use crate::model::Program;
use crate::support::files;

pub fn is_jutge_id(text: &[u8]) -> bool {
    matches!(text, [b'P'..=b'Z', digits @ ..] if digits.len() == 5 && digits.iter().all(u8::is_ascii_digit))
}

/// The last one in the path that is not just a piece of a longer code, such as `QUIZ202301`.
pub fn jutge_id(path: &Path) -> Option<String> {
    let path = path.as_os_str().as_encoded_bytes();
    let stands_alone = |start: usize| {
        !path[..start].last().is_some_and(u8::is_ascii_uppercase)
            && !path.get(start + 6).is_some_and(u8::is_ascii_digit)
    };
    let (_, id) = path
        .windows(6)
        .enumerate()
        .rfind(|(start, window)| is_jutge_id(window) && stands_alone(*start))?;
    Some(String::from_utf8_lossy(id).into_owned())
}

/// A file with an id in its name is a solution by itself, never a part of one.
pub fn carries_id(program: &Program) -> bool {
    jutge_id(Path::new(&files::name_of(&program.main))).is_some()
}
