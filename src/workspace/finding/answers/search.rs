//! Tells the files that hold answers from the other files of a root.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use super::line::{has_a_digit, is_a_figure};
use super::list::AnswerList;
use crate::model::ListedAnswer;
use crate::support::{clean, files};
use crate::workspace::finding::cases::{may_be_a_case, role_in};
use crate::workspace::finding::words;
use crate::workspace::settings::numbers::Numbered;

/// A file of such a name in the root is its list, whatever it holds. A new list gets the first.
pub const FILE_NAMES: [&str; 2] = ["answers.txt", "solutions.txt"];
/// A list lies in the root, or in a folder there.
const MAX_DEPTH: usize = 2;
/// One of these marks a problem's own file. An `output.txt` may be what the solution wrote.
const ANSWER_WORDS: [&str; 6] = ["ans", "answer", "answers", "cor", "expected", "solution"];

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

/// The answers of these problems that lie in a file each, as in `025/ans` or `answers/p25.txt`.
/// There are none if most have a second file, which may be their input.
pub fn in_own_files<'f>(
    files: impl Iterator<Item = &'f PathBuf>,
    numbers: &HashSet<u32>,
    root: &Path,
) -> BTreeMap<u32, ListedAnswer> {
    let mut answers = BTreeMap::new();
    let mut with_other_files = HashSet::new();
    for file in files.filter(|file| may_be_a_case(file, root)) {
        let path = files::shown(file, root);
        let Some(number) = only_number_in(&path).filter(|own| numbers.contains(own)) else {
            continue;
        };
        let mut last_words = path.rsplit('/').take(2).flat_map(words::split);
        if !last_words.any(|word| ANSWER_WORDS.contains(&&*word)) {
            with_other_files.insert(number);
        } else if let Some(answer) = in_own_file(file) {
            answers.entry(number).or_insert(answer);
        }
    }
    with_other_files.retain(|number| answers.contains_key(number));
    if with_other_files.len() * 2 > answers.len() {
        answers.clear();
    }
    answers
}

/// `None` if the file holds anything but one answer.
pub fn in_own_file(file: &Path) -> Option<ListedAnswer> {
    let text = clean::read_settings(file).ok()?.trim().to_owned();
    if !has_a_digit(&text) || text.contains(char::is_whitespace) {
        return None;
    }
    Some(ListedAnswer {
        list: file.to_owned(),
        line: 1,
        text,
        is_a_guess: true,
    })
}

/// Whether the file has only answers, with no number before them.
pub fn lacks_numbers(file: &Path) -> bool {
    let text = clean::read_settings(file).unwrap_or_default();
    let lines = Vec::from_iter(text.lines().map(str::trim).filter(|line| !line.is_empty()));
    let are_single_words = lines.iter().all(|line| !line.contains(char::is_whitespace));
    lines.len() > 1 && is_a_figure(lines[0]) && are_single_words
}

/// `None` for `001/answer2.txt`, which may be for problem 1 or 2.
fn only_number_in(path: &str) -> Option<u32> {
    let mut numbered = path.split('/').filter(|name| has_a_digit(name));
    let mut name = words::split(numbered.next()?);
    if numbered.next().is_some() {
        return None;
    }
    name.retain(|word| !ANSWER_WORDS.contains(&&**word) && role_in(word).is_none());
    Some(Numbered::of(&name.join(" "))?.number)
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
