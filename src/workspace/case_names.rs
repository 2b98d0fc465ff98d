//! Pairs files that differ in more than their extensions, such as `input1.txt` and `output1.txt`.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use super::cases::FoundCase;
use super::tree::Folder;
use crate::model::{CaseNames, NAME};
use crate::support::files;

/// Any input of a row goes with any expected file of that row. The first row that fits a file takes it.
/// A final `.*` is any extension or none, and a leading `*` is a stem that the two files share.
const USUAL: [(&str, &str); 6] = [
    ("input/input{name}.*", "output/output{name}.*"),
    ("in/{name}.* input/{name}.*", "out/{name}.* output/{name}.*"),
    ("{name}.in.txt {name}.input", "{name}.out.txt {name}.output"),
    (
        "input{name}.txt in{name}.txt input_{name} in_{name}",
        "output{name}.txt out{name}.txt output_{name} out_{name}",
    ),
    ("*.in{name}", "*.ans{name} *.out{name}"),
    ("{name}", "{name}.a"),
];

/// One file of a case.
struct Half<'a> {
    file: &'a PathBuf,
    name: String,
    /// What a `*` stood for.
    stem: String,
    /// The file's path, with the name taken out.
    template: String,
}

struct Template<'a> {
    row: usize,
    is_input: bool,
    start: &'a str,
    end: &'a str,
}

/// The pairs whose paths start from `folder`, named from `base`. With no `setting`, those of the usual names.
pub fn pairs(
    folder: &Folder,
    base: &Path,
    setting: Option<&CaseNames>,
    root: &Path,
) -> Vec<FoundCase> {
    let templates = templates(setting);
    let depth = templates
        .iter()
        .map(|it| it.start.matches('/').count() + it.end.matches('/').count())
        .max()
        .unwrap_or(0);
    let mut groups = BTreeMap::<_, [Vec<(usize, Half<'_>)>; 2]>::new();
    for file in files_down_to(folder, depth)
        .into_iter()
        .filter(|file| !files::stem_of(file).eq_ignore_ascii_case("readme"))
    {
        let path = files::shown(file, &folder.path);
        let lower = path.to_ascii_lowercase();
        let mut fits = templates.iter().enumerate().filter_map(|(rank, it)| {
            Some((rank, it, it.read(file, &path, &lower, setting.is_none())?))
        });
        // A bare `input.txt` fits with no name, and so is no case under a later template either.
        if let Some((rank, template, half)) = fits.next().filter(|(.., half)| !half.name.is_empty())
        {
            let key = (
                template.row,
                half.stem.to_lowercase(),
                half.name.to_lowercase(),
            );
            groups.entry(key).or_default()[usize::from(!template.is_input)].push((rank, half));
        }
    }

    // Among real pairs, a numbered file with no partner is half a case. Any other is just a file.
    let is_pair = |sides: &[Vec<_>; 2]| sides.iter().all(|side| !side.is_empty());
    let rows: HashSet<_> = groups
        .iter()
        .filter(|(_, sides)| is_pair(sides))
        .map(|((row, ..), _)| *row)
        .collect();
    groups.retain(|(row, _, name), sides| {
        is_pair(sides)
            || setting.is_some()
            || (rows.contains(row) && name.starts_with(|it: char| it.is_ascii_digit()))
    });
    let prefix = folder.path.strip_prefix(base).unwrap_or(&folder.path);
    let case = |mut sides: [Vec<(usize, Half<'_>)>; 2]| {
        sides
            .iter_mut()
            .for_each(|side| side.sort_by_key(|(rank, _)| *rank));
        let [input, expected] = sides
            .each_ref()
            .map(|side| side.first().map(|(_, half)| half));
        let Half { name, stem, .. } = input.or(expected)?;
        let twins = match sides.each_ref().map(Vec::as_slice) {
            [[first, second, ..], _] => Some((first, second, "the input")),
            [_, [first, second, ..]] if first.0 == second.0 => {
                Some((first, second, "the expected output"))
            }
            _ => None,
        };
        let names = input.zip(expected).map(|(input, expected)| CaseNames {
            input: input.template.clone(),
            expected: expected.template.clone(),
            takes_only_numbers: !stem.is_empty(),
        });
        Some(FoundCase {
            name: prefix.join(name).to_string_lossy().into_owned(),
            stem: folder.path.join(if stem.is_empty() {
                name.clone()
            } else {
                format!("{stem}_{name}")
            }),
            input: input.map(|half| half.file.clone()),
            expected: expected.map(|half| half.file.clone()),
            fault: twins.map(|(first, second, role)| {
                super::cases::both(first.1.file, second.1.file, role, root)
            }),
            names,
            listed: None,
        })
    };
    groups.into_values().filter_map(case).collect()
}

fn templates(setting: Option<&CaseNames>) -> Vec<Template<'_>> {
    fn template(row: usize, is_input: bool, text: &str) -> Option<Template<'_>> {
        text.trim_start_matches("./")
            .split_once(NAME)
            .map(|(start, end)| Template {
                row,
                is_input,
                start,
                end,
            })
    }
    let Some(CaseNames {
        input, expected, ..
    }) = setting
    else {
        let sides = USUAL
            .iter()
            .enumerate()
            .flat_map(|(row, (input, expected))| [(row, true, input), (row, false, expected)]);
        return sides
            .flat_map(|(row, is_input, all)| {
                all.split(' ')
                    .filter_map(move |it| template(row, is_input, it))
            })
            .collect();
    };
    // Where a file fits both, as with `{name}.txt` and `{name}.out.txt`, the longer says more.
    let mut both = Vec::from_iter(
        template(0, true, input)
            .into_iter()
            .chain(template(0, false, expected)),
    );
    both.sort_by_key(|it| std::cmp::Reverse(it.start.len() + it.end.len()));
    both
}

fn files_down_to(folder: &Folder, depth: usize) -> Vec<&PathBuf> {
    let below = folder
        .folders
        .iter()
        .filter(|_| depth > 0)
        .flat_map(|below| files_down_to(below, depth - 1));
    folder.files.iter().chain(below).collect()
}

impl Template<'_> {
    /// `lower` is `path` in lower case.
    fn read<'a>(
        &self,
        file: &'a PathBuf,
        path: &str,
        lower: &str,
        is_usual: bool,
    ) -> Option<Half<'a>> {
        let extension = lower.rfind('.').unwrap_or(lower.len());
        let (stem, start) = match self.start.strip_prefix('*').filter(|_| is_usual) {
            Some(mark) => (
                &path[..extension],
                lower[extension..]
                    .starts_with(mark)
                    .then_some(extension + mark.len())?,
            ),
            None => (
                "",
                lower
                    .get(..self.start.len())?
                    .eq_ignore_ascii_case(self.start)
                    .then_some(self.start.len())?,
            ),
        };
        let end = match self.end {
            ".*" if is_usual => extension,
            end => lower.len().checked_sub(end.len()).filter(|&at| {
                lower
                    .get(at..)
                    .is_some_and(|it| it.eq_ignore_ascii_case(end))
            })?,
        };
        let whole = path.get(start..end)?;
        let name = if is_usual {
            whole.trim_start_matches(['_', '-', '.', ' '])
        } else {
            whole
        };
        let fits = match (stem.is_empty(), is_usual && self.end.is_empty()) {
            (false, _) => {
                !stem.contains('/')
                    && !name.is_empty()
                    && name.bytes().all(|it| it.is_ascii_digit())
            }
            (true, has_no_extension) => {
                !(name.contains('/') || (has_no_extension && name.contains('.')))
            }
        };
        let template = || format!("{}{NAME}{}", &path[..end - name.len()], &path[end..]);
        fits.then(|| Half {
            file,
            name: name.to_owned(),
            stem: stem.to_owned(),
            template: template(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(names: &str, setting: Option<&CaseNames>) -> String {
        let files = names
            .split(' ')
            .map(|name| Path::new("/a").join(name))
            .collect();
        let cases = pairs(
            &Folder {
                path: "/a".into(),
                files,
                ..Folder::default()
            },
            "/a".as_ref(),
            setting,
            "/".as_ref(),
        );
        let name = |file: &Option<PathBuf>| file.as_deref().map_or("-".into(), files::name_of);
        Vec::from_iter(
            cases
                .iter()
                .map(|it| format!("{}={}>{}", it.name, name(&it.input), name(&it.expected))),
        )
        .join(" ")
    }

    #[test]
    fn pairs_are_found_in_any_letter_case() {
        assert_eq!(
            found("Input_1.TXT out1.txt in_b out_b", None),
            "1=Input_1.TXT>out1.txt b=in_b>out_b"
        );
        assert_eq!(
            found("x.in.txt x.out.txt 01 01.a Makefile", None),
            "x=x.in.txt>x.out.txt 01=01>01.a"
        );
        assert_eq!(found("A.in1 A.out1 A.ans1 A.ini", None), "1=A.in1>A.ans1");
    }

    #[test]
    fn a_lone_file_is_half_a_case_only_among_pairs() {
        assert_eq!(found("input.txt output.txt input1.txt", None), "");
        assert_eq!(
            found("input1.txt output1.txt input2.txt info.txt", None),
            "1=input1.txt>output1.txt 2=input2.txt>-"
        );
    }

    #[test]
    fn a_file_that_fits_both_names_takes_the_longer() {
        let setting = CaseNames {
            input: "{name}.txt".into(),
            expected: "{name}.ok.txt".into(),
            takes_only_numbers: false,
        };
        assert_eq!(found("a.txt a.ok.txt", Some(&setting)), "a=a.txt>a.ok.txt");
    }
}
