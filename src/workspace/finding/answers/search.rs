//! Tells a list of answers from the other files of a root.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::list::AnswerList;
use crate::support::files;

/// A file of such a name in the root is its list, whatever it holds. A new list gets the first.
pub const FILE_NAMES: [&str; 2] = ["answers.txt", "solutions.txt"];
/// A list lies in the root, or in a folder there.
const MAX_DEPTH: usize = 2;

/// The file that has one of [`FILE_NAMES`], in any letter case.
pub fn list_among(paths: &[PathBuf]) -> Option<&PathBuf> {
    FILE_NAMES.iter().find_map(|name| {
        let mut paths = paths.iter();
        paths.find(|path| files::name_of(path).eq_ignore_ascii_case(name))
    })
}

/// A file of any other name may list running times, or links to the solutions.
pub fn is_named_as_a_list(file: &Path) -> bool {
    let name = files::name_of(file).to_lowercase();
    let stem = files::stem_of(name.as_ref());
    FILE_NAMES.contains(&&*name) || stem == "answers" || stem == "answer"
}

/// The file that answers the most of these problems, if any answers most.
pub fn best_list<'f>(
    files: impl IntoIterator<Item = &'f PathBuf>,
    numbers: &HashSet<u32>,
    root: &Path,
) -> Option<&'f PathBuf> {
    let mut counts = Vec::new();
    for file in files {
        let path = files::shown(file, root);
        // A file with a number in its path is that problem's data.
        if path.split('/').count() <= MAX_DEPTH
            && !has_a_digit(&path)
            && let Ok(list) = AnswerList::read(file.clone(), root)
        {
            counts.extend(count_answers(list, numbers).map(|count| (count, file)));
        }
    }
    Some(counts.into_iter().max()?.1)
}

/// How many of these problems the list answers. `None` if most of it is something else.
fn count_answers(list: AnswerList, numbers: &HashSet<u32>) -> Option<usize> {
    let mut answers = list.answers;
    let lines = answers.len();
    // A README lists titles and files in the same way, and a matrix its rows.
    answers.retain(|_, own| is_a_figure(&own.text));
    let count = answers.keys().filter(|own| numbers.contains(own)).count();
    if answers.len() * 2 <= lines || count * 2 <= numbers.len().min(lines.max(2)) {
        return None;
    }
    Some(count)
}

/// A number, a fraction or a hash.
fn is_a_figure(text: &str) -> bool {
    let mut letters = text.chars();
    has_a_digit(text) && letters.all(|letter| letter.is_ascii_hexdigit() || "-./".contains(letter))
}

fn has_a_digit(text: &str) -> bool {
    text.contains(|letter: char| letter.is_ascii_digit())
}
