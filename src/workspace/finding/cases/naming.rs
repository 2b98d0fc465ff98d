//! How a case is named, and so how a new one beside it will be.

use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;

use super::case::{FoundCase, Naming, Pairing};
use super::roles::{Reading, Role};
use crate::model::{CaseNames, CaseNaming, NAME};
use crate::support::files;
use crate::workspace::finding::words;

pub const WORKSPACE_NAMING: CaseNaming = CaseNaming {
    input: "inp",
    text: "cor",
    image: "png",
    hash: Some("sha256"),
    foreign: &[],
    groups: &[],
};
pub const JUTGE_NAMING: CaseNaming = CaseNaming {
    image: "cor",
    ..WORKSPACE_NAMING
};
pub const KATTIS_NAMING: CaseNaming = CaseNaming {
    input: "in",
    text: "ans",
    image: "ans",
    hash: None,
    foreign: &["out", "png"],
    groups: &["sample", "secret"],
};
const OJ_NAMING: CaseNaming = CaseNaming {
    input: "in",
    text: "out",
    ..WORKSPACE_NAMING
};

/// The naming that this case follows.
pub fn naming_like(case: &FoundCase) -> CaseNaming {
    let input = case.input.as_deref().map(files::extension_of);
    let expected = case.expected.as_deref().map(files::extension_of);
    if input.as_deref() == Some("inp") {
        JUTGE_NAMING
    } else if expected.as_deref() == Some("ans") {
        CaseNaming {
            text: "ans",
            ..OJ_NAMING
        }
    } else {
        OJ_NAMING
    }
}

/// Names the case of an input and an expected file that differ in more than the usual extensions.
/// Bare files take the name of their folder, if that `is_one_test`.
pub fn name_pair(case: &mut FoundCase, pair: [&Reading<'_>; 2], top: &Path, is_one_test: bool) {
    let [input, expected] = pair;
    let mut start = shared_end(input.path, expected.path);
    if is_one_test && input.is_bare() && start == input.name_start && start > 0 {
        start = input.path[..start - 1]
            .rfind('/')
            .map_or(0, |slash| slash + 1);
    }
    let pieces = pieces(input, Some(expected), start);
    let mut name = name_among(&pieces, input);
    let mut other_name = name_among(&self::pieces(expected, Some(input), start), expected);
    if is_one_test
        && name.is_empty()
        && let Some(last) = pieces.last()
    {
        name = last.clone();
        other_name = self::pieces(expected, Some(input), start)
            .pop()
            .unwrap_or(other_name);
    }

    let mut stem = input.path[..start].to_owned();
    for (index, piece) in pieces.iter().enumerate() {
        if index > 0 {
            let gap = &input.path[pieces[index - 1].end..piece.start];
            stem.push(if gap.contains('/') { '/' } else { '_' });
        }
        stem += &input.path[piece.clone()];
    }
    case.stem = top.join(stem);
    case.name = input.path[name.clone()].to_owned();
    if name.is_empty() {
        case.name = files::stem_of(input.file);
        case.stem.push(&case.name);
    }
    let names = CaseNames {
        input: pattern(input, start, name.clone()),
        expected: pattern(expected, start, other_name),
        takes_only_numbers: is_glued_to_an_extension(input, name),
    };
    let folder = top.join(&input.path[..start]).components().collect();
    case.naming = Some(Naming { folder, names });
}

/// A numbered file with no partner is half a case if it is named as the whole ones are.
pub fn half_cases(lone: &[&Reading<'_>], cases: &[FoundCase], top: &Path) -> Vec<FoundCase> {
    let mut models = HashMap::new();
    for case in cases {
        if let Some(Naming { folder, names }) = &case.naming {
            models.insert(folder.join(&names.input), (Role::Input, case));
            models.insert(folder.join(&names.expected), (Role::Expected, case));
        }
    }
    let mut halves = Vec::new();
    for file in lone {
        let span = name_among(&pieces(file, None, file.name_start), file);
        let name = &file.path[span.clone()];
        if name.starts_with(|first: char| first.is_ascii_digit())
            && let Some((role, model)) = models.get(&top.join(pattern(file, 0, span)))
        {
            let label = files::name_of(&model.stem);
            let prefix = label.strip_suffix(&model.name).unwrap_or_default();
            let mut case = FoundCase {
                name: name.to_owned(),
                stem: model.stem.with_file_name(format!("{prefix}{name}")),
                pairing: Pairing::Words,
                ..FoundCase::default()
            };
            *case.file_in(*role) = Some(file.file.clone());
            halves.push(case);
        }
    }
    halves
}

/// The stretches of a path, from `start` on, between its slashes and its words of role.
fn pieces(file: &Reading<'_>, partner: Option<&Reading<'_>>, start: usize) -> Vec<Range<usize>> {
    let mut pieces: Vec<Range<usize>> = Vec::new();
    let mut is_open = false;
    for (span, mark) in file.words.iter().filter(|(span, _)| span.start >= start) {
        let is_a_role =
            mark.is_some_and(|mark| partner.is_none_or(|own| file.is_set_apart_by(mark, own)));
        match pieces.last_mut() {
            _ if is_a_role => {}
            Some(piece) if is_open && !file.path[piece.end..span.start].contains('/') => {
                piece.end = span.end;
            }
            _ => pieces.push(span.clone()),
        }
        is_open = !is_a_role;
    }
    pieces
}

/// The last piece of the file's own name. With none, the empty place before its extension.
fn name_among(pieces: &[Range<usize>], file: &Reading<'_>) -> Range<usize> {
    match pieces.last() {
        Some(last) if last.start >= file.name_start => last.clone(),
        _ => {
            let dot = file.path[file.name_start..].find('.');
            let end = dot.map_or(file.path.len(), |dot| file.name_start + dot);
            end..end
        }
    }
}

fn pattern(file: &Reading<'_>, start: usize, name: Range<usize>) -> String {
    format!(
        "{}{NAME}{}",
        &file.path[start..name.start],
        &file.path[name.end..]
    )
}

/// Where the folders end that both paths start with.
fn shared_end(left: &str, right: &str) -> usize {
    let mut ends = left.rmatch_indices('/').map(|(slash, _)| slash + 1);
    ends.find(|&end| right.starts_with(&left[..end]))
        .unwrap_or(0)
}

/// As in `A.in1`, where a name of letters would run into the word of role.
fn is_glued_to_an_extension(file: &Reading<'_>, name: Range<usize>) -> bool {
    let before = file
        .path
        .get(file.name_start..name.start)
        .unwrap_or_default();
    let is_text = file.path[name.end..].eq_ignore_ascii_case(".txt");
    before.ends_with(char::is_alphabetic) && !(is_text && words::spans(before).len() == 1)
}
