//! Two files are a case when their paths differ only in words of role, as `in/a1` and `out/a1` do.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::case::{FoundCase, Pairing, both_are, files_of};
use super::naming;
use super::roles::{Mark, Reading, Role, role_in};
use crate::support::files;
use crate::workspace::finding::jutge_id::jutge_id;
use crate::workspace::finding::words;

/// What kind of folder the files lie in.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CaseSite {
    /// Everything here is meant as a case.
    CasesFolder,
    /// Cases lie among a student's sources, outputs, binaries and figures.
    AmongOtherFiles,
}

pub struct Paired<'a> {
    pub cases: Vec<FoundCase>,
    /// Files that belong to no case, or that another expected file hides.
    pub strays: Vec<&'a PathBuf>,
}

/// The files that may make one case. In each role, the best comes first.
#[derive(Default)]
struct Halves<'a> {
    inputs: Vec<Half<'a>>,
    expected: Vec<Half<'a>>,
}

struct Half<'a> {
    file: &'a PathBuf,
    rank: usize,
    is_plain: bool,
}

/// The cases among these files, which lie below `top`. The usual extensions have the first say.
pub fn pairs<'a>(
    files: &[&'a PathBuf],
    top: &Path,
    site: CaseSite,
    root: &Path,
    is_source: impl Fn(&Path) -> bool,
) -> Paired<'a> {
    let Paired { mut cases, strays } = by_extension(files, site, root);
    let (sources, mut strays): (Vec<_>, Vec<_>) =
        strays.into_iter().partition(|file| is_source(file));
    // `1-correct` beside `1-correct.cc` is what a compiler made.
    let binaries: HashSet<_> = sources.iter().map(|file| file.with_extension("")).collect();
    strays.retain(|file| !binaries.contains(*file) || role_in(&files::name_of(file)).is_none());
    let with_sources = sources.iter().filter_map(|file| file.parent()).collect();

    let (whole, mut halves): (Vec<_>, Vec<_>) = cases.iter().partition(|case| case.is_complete());
    if !halves.is_empty() {
        // Beside whole cases, `2.inp` awaits its `2.cor`, whatever a program wrote in `2.out`.
        let settled: HashSet<_> = whole.iter().map(|case| case.folder()).collect();
        halves.retain(|case| !settled.contains(case.folder()));
    }
    let unpaired = halves.into_iter().flat_map(FoundCase::files);
    let free = unpaired.chain(strays.clone());
    let more = by_words(free, top, root, &with_sources);
    if !more.is_empty() {
        let taken = files_of(&more);
        cases.retain(|case| case.is_complete() || !case.uses_any_of(&taken));
        strays.retain(|file| !taken.contains(*file));
        cases.extend(more);
    }
    Paired { cases, strays }
}

/// The first step of [`pairs`], for formats that allow no more: files that share a stem.
pub fn by_extension<'a>(files: &[&'a PathBuf], site: CaseSite, root: &Path) -> Paired<'a> {
    let mut places = HashMap::with_capacity(files.len());
    let mut groups = Vec::new();
    let mut strays = Vec::new();
    for &file in files {
        let Some(mark) = Mark::of_usual_extension(file) else {
            strays.push(file);
            continue;
        };
        let path = file.as_os_str().as_encoded_bytes();
        let stem = &path[..path.iter().rposition(|&byte| byte == b'.').unwrap_or(0)];
        let place = *places.entry(stem).or_insert(groups.len());
        groups.resize_with(places.len(), Halves::default);
        groups[place].add(file, mark, false);
    }
    let mut cases = Vec::new();
    for mut halves in groups {
        if site == CaseSite::AmongOtherFiles {
            strays.extend(halves.take_own_outputs());
        }
        if let Some(first) = halves.inputs.first().or(halves.expected.first()) {
            strays.extend(halves.expected.iter().skip(1).map(|half| half.file));
            cases.push(FoundCase {
                name: files::stem_of(first.file),
                stem: first.file.with_extension(""),
                ..halves.case(root)
            });
        }
    }
    Paired { cases, strays }
}

fn by_words<'a>(
    files: impl Iterator<Item = &'a PathBuf>,
    top: &Path,
    root: &Path,
    with_sources: &HashSet<&Path>,
) -> Vec<FoundCase> {
    let mut by_key = BTreeMap::<_, Vec<_>>::new();
    for file in files.filter_map(|file| Reading::of(file, top)) {
        by_key.entry(file.key()).or_default().push(file);
    }
    let mut cases = Vec::new();
    let mut lone = Vec::new();
    for alike in by_key.values() {
        let halves = Halves::of(alike);
        let Some([input, expected]) = halves.best_among(alike) else {
            lone.extend(alike);
            continue;
        };
        let folder = input.file.parent().unwrap_or(top);
        let is_one_test = has_a_case_number(folder) && !with_sources.contains(folder);
        let are_alike = input.is_bare() == expected.is_bare();
        if are_alike && (is_one_test || !is_scratch(input, expected)) {
            let mut case = halves.case(root);
            case.pairing = Pairing::Words;
            naming::name_pair(&mut case, [input, expected], top, is_one_test);
            cases.push(case);
        }
    }
    let halves = naming::half_cases(&lone, &cases, top);
    cases.extend(halves);
    cases
}

/// As `01/` and `Test7/` have. A folder that is named for a Jutge id has none.
fn has_a_case_number(folder: &Path) -> bool {
    let last = words::split(&files::name_of(folder)).pop();
    last.is_some_and(|word| words::is_number(&word) && word.len() < 5)
}

/// People keep `input.txt` and `output.txt` to try things, and the output is the program's own.
/// So is any `.out` of a Jutge problem, whose answers end in `.cor`.
fn is_scratch(input: &Reading<'_>, expected: &Reading<'_>) -> bool {
    let name = expected.path[expected.name_start..].to_lowercase();
    let mut outputs = ["out", "stdout", "result"].iter();
    let is_bare = input.is_bare() && outputs.any(|word| name.starts_with(word));
    let is_a_student_s = name.ends_with(".out") && jutge_id(input.file).is_some();
    input.folder() == expected.folder() && (is_bare || is_a_student_s)
}

impl<'a> Halves<'a> {
    /// Of files with one key, each has the role of the last word that sets it apart.
    fn of(alike: &[Reading<'a>]) -> Self {
        let mut halves = Self::default();
        let mut unmarked = Vec::new();
        for file in alike {
            let mut marks = file.marks();
            match marks.rfind(|&mark| alike.iter().any(|other| file.is_set_apart_by(mark, other))) {
                Some(mark) => halves.add(file.file, mark, file.is_plain),
                None => unmarked.push(file),
            }
        }
        if let ([], [expected, ..]) = (&halves.inputs[..], &halves.expected[..])
            && let Some(input) = unmarked
                .iter()
                .find(|own| may_go_unmarked(own, expected.file))
        {
            let role = Role::Input;
            halves.add(input.file, Mark { role, rank: 0 }, true);
        }
        halves
    }

    fn add(&mut self, file: &'a PathBuf, Mark { role, rank }: Mark, is_plain: bool) {
        let list = match role {
            Role::Input => &mut self.inputs,
            Role::Expected => &mut self.expected,
        };
        list.push(Half {
            file,
            rank,
            is_plain,
        });
        // A picture of an output comes after the text.
        list.sort_by_key(|half| (half.rank, !half.is_plain));
    }

    /// A `.out` with no `.in` is a student's own output, and a lone image is a figure.
    fn take_own_outputs(&mut self) -> Vec<&'a PathBuf> {
        let input = self
            .inputs
            .first()
            .map(|half| files::extension_of(half.file));
        let own = self
            .expected
            .extract_if(.., |half| match &*files::extension_of(half.file) {
                "out" => input.as_deref() != Some("in"),
                "png" => input.is_none(),
                _ => false,
            });
        own.map(|half| half.file).collect()
    }

    fn best_among<'r>(&self, alike: &'r [Reading<'a>]) -> Option<[&'r Reading<'a>; 2]> {
        let best = [self.inputs.first()?, self.expected.first()?];
        let [input, expected] = best.map(|half| alike.iter().find(|own| own.file == half.file));
        Some([input?, expected?])
    }

    fn case(&self, root: &Path) -> FoundCase {
        let fault = match (&self.inputs[..], &self.expected[..]) {
            ([one, other, ..], _) if one.is_plain == other.is_plain => {
                Some(both_are(Role::Input, other.file, one.file, root))
            }
            (_, [one, other, ..]) if one.rank == other.rank && one.is_plain == other.is_plain => {
                Some(both_are(Role::Expected, one.file, other.file, root))
            }
            _ => None,
        };
        FoundCase {
            input: self.inputs.first().map(|half| half.file.clone()),
            expected: self.expected.first().map(|half| half.file.clone()),
            fault,
            ..FoundCase::default()
        }
    }
}

/// `1.ans` marks `1.txt` as an input. But `main` and `main.out` are what compilers make.
fn may_go_unmarked(input: &Reading<'_>, expected: &Path) -> bool {
    let is_an_executable = expected.ends_with("a.out")
        || expected.with_extension("") == *input.file && files::extension_of(expected) == "out";
    let are_siblings = input.file.parent() == expected.parent();
    input.is_plain && are_siblings && !input.is_bare() && !is_an_executable
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found_at(paths: &str, site: CaseSite) -> Vec<FoundCase> {
        let root = Path::new("/");
        let files: Vec<_> = paths.split(' ').map(|path| root.join(path)).collect();
        let is_source = |file: &Path| files::extension_of(file) == "py";
        pairs(&Vec::from_iter(&files), root, site, root, is_source).cases
    }

    fn found(paths: &str) -> Vec<FoundCase> {
        found_at(paths, CaseSite::AmongOtherFiles)
    }

    #[test]
    fn only_in_a_folder_of_cases_is_every_output_an_expected_one() {
        let paths = "1.inp 1.cor 2.inp 2.out 3.png";
        assert_eq!(cases(paths), "1=1.inp>1.cor 2=2.inp>-");
        assert_eq!(cases("P12345.inp P12345.out"), "P12345=P12345.inp>-");
        let cases = found_at(paths, CaseSite::CasesFolder);
        assert!(cases[1].is_complete() && cases[2].lacks_input());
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
            ("1.in 1.out", "1=1.in>1.out"),
            ("1.inp 1.out 1.cor", "1=1.inp>1.cor"),
            (
                "a.in a.out a_in.in a_in.out",
                "a=a.in>a.out a_in=a_in.in>a_in.out",
            ),
            ("ride.INP ride.OUT", "ride=ride.INP>ride.OUT"),
            ("01/X.INP 01/X.OUT", "01/X=01/X.INP>01/X.OUT"),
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
            ("1 1.a 1.py", "1=1>1.a"),
            ("01 01.a Makefile", "01=01>01.a"),
            ("1.txt 1.ans", "1=1.txt>1.ans"),
            ("1.in 1.ref", "1=1.in>1.ref"),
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
            "day1/in.txt day1/out.txt day1/a.py",
            "input1.png output1.png",
            "main main.out",
            "1-input 1-correct 1-correct.py",
            "a.txt a.out",
            "a/input a.out",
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
        for (paths, both) in [
            ("in1.txt input1.txt out1.txt", "in1.txt and input1.txt"),
            ("2.inp 2.in notes.txt", "2.in and 2.inp"),
        ] {
            let fault = found(paths).remove(0).fault.unwrap();
            assert!(fault.starts_with(&format!("{both} are both the input")));
        }
    }
}
