//! Two files are a case when their paths differ only in words of role, as `in/a1` and `out/a1` do.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::by_extension::is_case_file;
use super::case::{FoundCase, Naming, both_are};
use super::roles::{Mark, Reading, Role, Word};
use crate::model::{CaseNames, NAME};
use crate::support::files;
use crate::workspace::finding::words;

/// A file, with the role that sets it apart from the others of its key.
#[derive(Clone, Copy)]
struct Half<'a> {
    file: &'a Reading<'a>,
    /// `None` for an input that only its partner marks, as `1.ans` marks `1.txt`.
    mark: Option<Mark>,
}

/// A path, cut around the part that names its case.
struct Cut<'a> {
    before: &'a str,
    name: &'a str,
    after: &'a str,
}

/// The cases among these files, whose paths start from `top`. `holds_sources` is asked of folders.
pub fn pairs(
    paths: &[String],
    top: &Path,
    root: &Path,
    holds_sources: impl Fn(&Path) -> bool,
) -> Vec<FoundCase> {
    let mut by_key = BTreeMap::<_, Vec<_>>::new();
    for file in paths.iter().filter_map(|path| Reading::of(path)) {
        by_key.entry(file.key()).or_default().push(file);
    }
    let mut cases = Vec::new();
    let mut lone = Vec::new();
    for alike in by_key.values() {
        match halves(alike) {
            Some((inputs, expected)) => {
                let case = pair(inputs[0], expected[0], top, &holds_sources);
                let fault = fault(&inputs, &expected, top, root);
                cases.extend(case.map(|case| FoundCase { fault, ..case }));
            }
            None => lone.extend(alike),
        }
    }
    let halves = half_cases(&lone, &cases, top);
    cases.extend(halves);
    cases
}

/// The inputs and the expected outputs among files of one key, best first. `None` if either lacks.
fn halves<'a>(alike: &'a [Reading<'a>]) -> Option<(Vec<Half<'a>>, Vec<Half<'a>>)> {
    let mut inputs = Vec::new();
    let mut expected = Vec::new();
    let mut unmarked = Vec::new();
    for file in alike {
        // A word that all the paths have, as in `two-in-a-row/`, marks none of them.
        let is_telling = |mark: &Mark| {
            alike
                .iter()
                .any(|other| other.count(*mark) < file.count(*mark))
        };
        let mark = file.marks().rfind(is_telling);
        match mark.map(|mark| mark.role) {
            Some(Role::Input) => inputs.push(Half { file, mark }),
            Some(Role::Expected) => expected.push(Half { file, mark }),
            None => unmarked.push(Half { file, mark }),
        }
    }
    inputs.sort_by_key(Half::rank);
    expected.sort_by_key(Half::rank);
    let best = expected.first()?;
    if inputs.is_empty() {
        inputs.push(
            unmarked
                .into_iter()
                .find(|input| may_go_unmarked(input.file, best.file))?,
        );
    }
    Some((inputs, expected))
}

fn may_go_unmarked(input: &Reading<'_>, expected: &Reading<'_>) -> bool {
    // `main` and `main.out` are what compilers make.
    let are_executables = expected.path.strip_suffix(".out") == Some(input.path);
    let are_siblings = input.path[..input.name_start] == expected.path[..expected.name_start];
    let has_a_name = input
        .words
        .iter()
        .any(|word| word.span.start >= input.name_start);
    input.is_plain && are_siblings && has_a_name && !are_executables
}

fn pair(
    input: Half<'_>,
    expected: Half<'_>,
    top: &Path,
    holds_sources: impl Fn(&Path) -> bool,
) -> Option<FoundCase> {
    let input_path = top.join(input.file.path);
    let expected_path = top.join(expected.file.path);
    if is_case_file(&input_path)
        && is_case_file(&expected_path)
        && input_path.with_extension("") == expected_path.with_extension("")
        && input_path.parent() == expected_path.parent()
    {
        // The extensions have had their say on these.
        return None;
    }
    let own = naming_words(input.file, expected.file);
    let mut cuts = [
        Cut::in_name(input.file, &own),
        Cut::in_name(expected.file, &naming_words(expected.file, input.file)),
    ];
    let mut label = label(input.file, &own);
    let is_bare = cuts[0].name.is_empty();
    if is_bare {
        let folder = &input.file.path[..input.file.name_start];
        let is_numbered = folder
            .trim_end_matches('/')
            .ends_with(|last: char| last.is_ascii_digit());
        if is_numbered && !holds_sources(&top.join(folder)) {
            cuts = [Cut::at_folder(input.file), Cut::at_folder(expected.file)];
        } else if is_scratch(input.file, expected.file) {
            return None;
        } else {
            label.push(files::stem_of(&input_path));
        }
    }

    let shared = shared_folder(cuts[0].before, cuts[1].before);
    let [input_cut, expected_cut] = &cuts;
    let names = CaseNames {
        input: input_cut.pattern(shared.len()),
        expected: expected_cut.pattern(shared.len()),
        takes_only_numbers: input_cut.is_glued_to_an_extension(),
    };
    let stem = top.join(label.as_path());
    let name = if input_cut.name.is_empty() {
        files::name_of(&stem)
    } else {
        input_cut.name.to_owned()
    };
    Some(FoundCase {
        name,
        stem,
        input: Some(input_path),
        expected: Some(expected_path),
        naming: Some(Naming {
            folder: top.join(shared).components().collect(),
            names,
        }),
        ..FoundCase::default()
    })
}

/// People keep `input.txt` and `output.txt` to try things, and the output is the program's own.
fn is_scratch(input: &Reading<'_>, expected: &Reading<'_>) -> bool {
    let are_siblings = input.path[..input.name_start] == expected.path[..expected.name_start];
    let name = expected.path[expected.name_start..].to_lowercase();
    are_siblings
        && (name.starts_with("out") || name.starts_with("stdout") || name.starts_with("result"))
}

/// For each word of the file: whether it belongs to the case's name, and not to the file's role.
fn naming_words(file: &Reading<'_>, partner: &Reading<'_>) -> Vec<bool> {
    let shared_end = shared_folder(file.path, partner.path).len();
    let is_shared = |word: &Word| match word.mark {
        Some(mark) if word.span.start >= shared_end => file.count(mark) <= partner.count(mark),
        _ => true,
    };
    file.words.iter().map(is_shared).collect()
}

/// The path that both files would have without their roles, such as `tests/A_1`.
fn label(file: &Reading<'_>, is_naming: &[bool]) -> PathBuf {
    let mut label = PathBuf::new();
    let mut start = 0;
    for part in file.path.split('/') {
        let span = start..start + part.len();
        start = span.end + 1;
        let is_untouched = span.end < file.name_start
            && file
                .words
                .iter()
                .zip(is_naming)
                .all(|(word, &kept)| kept || !span.contains(&word.span.start));
        if is_untouched {
            label.push(part);
            continue;
        }
        let runs = runs(file, is_naming, span);
        if !runs.is_empty() {
            label.push(Vec::from_iter(runs.into_iter().map(|run| &file.path[run])).join("_"));
        }
    }
    label
}

/// The stretches of naming words within one part of the path.
fn runs(file: &Reading<'_>, is_naming: &[bool], part: Range<usize>) -> Vec<Range<usize>> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    let mut is_open = false;
    for (word, &is_kept) in file.words.iter().zip(is_naming) {
        if !part.contains(&word.span.start) {
            continue;
        }
        match runs.last_mut() {
            Some(run) if is_kept && is_open => run.end = word.span.end,
            _ if is_kept => runs.push(word.span.clone()),
            _ => {}
        }
        is_open = is_kept;
    }
    runs
}

/// It ends in a slash, or is empty.
fn shared_folder<'a>(left: &'a str, right: &str) -> &'a str {
    let mut ends = left.rmatch_indices('/').map(|(slash, _)| slash + 1);
    let end = ends.find(|&end| right.starts_with(&left[..end]));
    &left[..end.unwrap_or(0)]
}

fn fault(inputs: &[Half<'_>], expected: &[Half<'_>], top: &Path, root: &Path) -> Option<String> {
    let both = |role, first: &Half<'_>, second: &Half<'_>| {
        both_are(
            role,
            &top.join(first.file.path),
            &top.join(second.file.path),
            root,
        )
    };
    match (inputs, expected) {
        ([first, second, ..], _) if first.file.is_plain == second.file.is_plain => {
            Some(both("the input", first, second))
        }
        (_, [first, second, ..]) if first.rank() == second.rank() => {
            Some(both("the expected output", first, second))
        }
        _ => None,
    }
}

/// A numbered file with no partner is half a case if it is named as the whole ones are.
fn half_cases(lone: &[&Reading<'_>], cases: &[FoundCase], top: &Path) -> Vec<FoundCase> {
    let mut folders = HashMap::new();
    for Naming { folder, names } in cases.iter().filter_map(|case| case.naming.as_ref()) {
        folders.insert((Role::Input, folder.join(&names.input)), folder);
        folders.insert((Role::Expected, folder.join(&names.expected)), folder);
    }
    let mut halves = Vec::new();
    for file in lone {
        let last_mark = file.marks().next_back();
        let role = last_mark.map_or(Role::Input, |mark| mark.role);
        let cut = Cut::in_name(file, &unmarked_or_before(file, 0));
        let Some(folder) = folders.get(&(role, top.join(cut.pattern(0)))) else {
            continue;
        };
        if !cut.name.starts_with(|first: char| first.is_ascii_digit()) {
            continue;
        }
        let shared = folder.strip_prefix(top).unwrap_or(folder);
        let is_naming = unmarked_or_before(file, shared.as_os_str().len());
        let mut case = FoundCase {
            name: cut.name.to_owned(),
            stem: top.join(label(file, &is_naming)),
            ..FoundCase::default()
        };
        match role {
            Role::Input => case.input = Some(top.join(file.path)),
            Role::Expected => case.expected = Some(top.join(file.path)),
        }
        halves.push(case);
    }
    halves
}

/// Stands for [`naming_words`] where there is no partner.
fn unmarked_or_before(file: &Reading<'_>, end: usize) -> Vec<bool> {
    let words = file.words.iter();
    words
        .map(|word| word.mark.is_none() || word.span.start < end)
        .collect()
}

impl Half<'_> {
    /// The lowest is taken. A picture of an output comes after the text.
    fn rank(&self) -> (Option<Mark>, bool) {
        (self.mark, !self.file.is_plain)
    }
}

impl<'a> Cut<'a> {
    /// Around the last naming words of the file's own name. With none, just before its extension.
    fn in_name(file: &Reading<'a>, is_naming: &[bool]) -> Self {
        let path = file.path;
        let own_name = file.name_start..path.len();
        let dot = path[own_name.clone()]
            .find('.')
            .map_or(path.len(), |dot| file.name_start + dot);
        Self::around(
            path,
            runs(file, is_naming, own_name).pop().unwrap_or(dot..dot),
        )
    }

    /// Around the name of the file's folder.
    fn at_folder(file: &Reading<'a>) -> Self {
        let end = file.name_start.saturating_sub(1);
        let start = file.path[..end].rfind('/').map_or(0, |slash| slash + 1);
        Self::around(file.path, start..end)
    }

    fn around(path: &'a str, name: Range<usize>) -> Self {
        Self {
            before: &path[..name.start],
            after: &path[name.end..],
            name: &path[name],
        }
    }

    fn pattern(&self, start: usize) -> String {
        format!("{}{NAME}{}", &self.before[start..], self.after)
    }

    /// As in `A.in1`, where a name of letters would run into the word of role.
    fn is_glued_to_an_extension(&self) -> bool {
        let own_name = self.before.rsplit('/').next().unwrap_or_default();
        let is_at_the_start =
            words::spans(own_name).len() == 1 && self.after.eq_ignore_ascii_case(".txt");
        own_name.ends_with(char::is_alphabetic) && !is_at_the_start
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(paths: &str) -> Vec<FoundCase> {
        let paths: Vec<_> = paths.split(' ').map(String::from).collect();
        pairs(&paths, Path::new("/"), Path::new("/"), |folder| {
            folder.ends_with("day1")
        })
    }

    /// Each case is written as `stem=input>expected`.
    fn cases(paths: &str) -> String {
        let shown = |path: Option<&Path>| {
            path.map_or("-".into(), |path| files::shown(path, Path::new("/")))
        };
        let mut texts = Vec::new();
        for case in found(paths) {
            let [stem, input, expected] = [
                Some(&*case.stem),
                case.input.as_deref(),
                case.expected.as_deref(),
            ]
            .map(shown);
            texts.push(format!("{stem}={input}>{expected}"));
        }
        texts.join(" ")
    }

    #[test]
    fn files_pair_when_only_their_words_of_role_differ() {
        for (paths, expected) in [
            ("Input_1.TXT out1.txt", "1=Input_1.TXT>out1.txt"),
            ("in1.txt ans1.txt", "1=in1.txt>ans1.txt"),
            ("in_b out_b", "b=in_b>out_b"),
            (
                "inputbig.txt outputbig.txt",
                "big=inputbig.txt>outputbig.txt",
            ),
            (
                "in/index.txt out/index.txt",
                "index=in/index.txt>out/index.txt",
            ),
            ("x.in.txt x.out.txt", "x=x.in.txt>x.out.txt"),
            ("01 01.a Makefile", "01=01>01.a"),
            ("1.txt 1.ans", "1=1.txt>1.ans"),
            ("A.in1 A.out1 A.ans1 A.ini", "A_1=A.in1>A.ans1"),
            (
                "A_input0.txt A_output0.txt",
                "A_0=A_input0.txt>A_output0.txt",
            ),
            ("in/7.txt out/7", "7=in/7.txt>out/7"),
            (
                "p/in/a1.in p/answers/a1.out",
                "p/a1=p/in/a1.in>p/answers/a1.out",
            ),
            (
                "inputs/p/1.txt outputs/p/1.txt",
                "p/1=inputs/p/1.txt>outputs/p/1.txt",
            ),
            ("input.txt expected.txt", "input=input.txt>expected.txt"),
            ("t/2/in.txt t/2/out.txt", "t/2=t/2/in.txt>t/2/out.txt"),
            (
                "in/no_answer out/no_answer",
                "no_answer=in/no_answer>out/no_answer",
            ),
            ("2-in-a/in1 2-in-a/out1", "2-in-a/1=2-in-a/in1>2-in-a/out1"),
        ] {
            assert_eq!(cases(paths), expected);
        }
    }

    #[test]
    fn scratch_files_pictures_and_executables_are_no_cases() {
        for paths in [
            "input.txt output.txt",
            "day1/in.txt day1/out.txt",
            "input1.png output1.png",
            "a a.out",
            "1.inp 1.out",
            "answers/1.txt answers/in1.html",
            "input1.txt output2.txt",
        ] {
            assert_eq!(cases(paths), "", "{paths}");
        }
    }

    #[test]
    fn a_lone_file_is_half_a_case_only_among_pairs() {
        assert_eq!(
            cases("input1.txt output1.txt input2.txt info.txt 3.txt"),
            "1=input1.txt>output1.txt 2=input2.txt>-"
        );
    }

    #[test]
    fn a_new_case_is_named_as_the_old_ones_are() {
        for (paths, folder, input, expected) in [
            (
                "p/A_in0.txt p/A_out0.txt",
                "/p",
                "A_in{name}.txt",
                "A_out{name}.txt",
            ),
            (
                "p/in/1.in p/out/1.out",
                "/p",
                "in/{name}.in",
                "out/{name}.out",
            ),
            ("t/2/in t/2/out", "/t", "{name}/in", "{name}/out"),
            (
                "input.txt expected.txt",
                "/",
                "input{name}.txt",
                "expected{name}.txt",
            ),
        ] {
            let naming = found(paths).remove(0).naming.unwrap();
            assert_eq!(naming.folder, Path::new(folder));
            assert_eq!(
                [naming.names.input, naming.names.expected],
                [input, expected]
            );
        }
    }

    #[test]
    fn two_inputs_for_one_case_are_a_fault() {
        let fault = found("in1.txt input1.txt out1.txt")
            .remove(0)
            .fault
            .unwrap();
        assert!(fault.starts_with("input1.txt and in1.txt are both the input"));
    }
}
