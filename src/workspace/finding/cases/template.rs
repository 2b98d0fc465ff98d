//! The ways to name a case's files, such as `input{name}.txt`, and how a path is read by one.

use std::cmp::Reverse;
use std::ops::Range;

use crate::model::{CaseNames, NAME};

/// Any input of a row goes with any expected file of that row. The first that fits a file takes it.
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

pub struct Template<'a> {
    /// Only the templates of one row make a pair.
    pub row: usize,
    pub role: FileRole,
    /// The text before and after the name.
    start: &'a str,
    end: &'a str,
    /// A usual template has wildcards. The one of a setting is taken as it is written.
    is_usual: bool,
}

#[derive(Clone, Copy)]
pub enum FileRole {
    Input,
    Expected,
}

/// A path, as a template reads it.
pub struct Fit {
    pub name: String,
    /// What a leading `*` stood for.
    pub stem: String,
    /// The path, with [`NAME`] in place of the name.
    pub pattern: String,
}

impl<'a> Template<'a> {
    /// In the order in which they are tried.
    pub fn usual() -> Vec<Self> {
        let mut templates = Vec::new();
        for (row, (inputs, expected)) in USUAL.into_iter().enumerate() {
            for (role, texts) in [(FileRole::Input, inputs), (FileRole::Expected, expected)] {
                for template in texts.split(' ').filter_map(|text| Self::new(role, text)) {
                    templates.push(Self {
                        row,
                        is_usual: true,
                        ..template
                    });
                }
            }
        }
        templates
    }

    /// In the order in which they are tried.
    pub fn of_setting(names: &'a CaseNames) -> Vec<Self> {
        let mut templates = Vec::new();
        templates.extend(Self::new(FileRole::Input, &names.input));
        templates.extend(Self::new(FileRole::Expected, &names.expected));
        // Where a file fits both, as with `{name}.txt` and `{name}.out.txt`, the longer says more.
        templates.sort_by_key(|template| Reverse(template.start.len() + template.end.len()));
        templates
    }

    /// How many folders lie between a case's folder and its file.
    pub fn depth(&self) -> usize {
        self.start.matches('/').count() + self.end.matches('/').count()
    }

    /// Letter case plays no part.
    pub fn fit(&self, path: &str) -> Option<Fit> {
        let (stem, span) = self.split(path)?;
        let mut name = path.get(span.clone())?;
        if self.is_usual {
            name = name.trim_start_matches(['_', '-', '.', ' ']);
        }
        if !self.allows(stem, name) {
            return None;
        }
        let before = &path[..span.end - name.len()];
        let after = &path[span.end..];
        Some(Fit {
            name: name.to_owned(),
            stem: stem.to_owned(),
            pattern: format!("{before}{NAME}{after}"),
        })
    }

    fn new(role: FileRole, text: &'a str) -> Option<Self> {
        let (start, end) = text.trim_start_matches("./").split_once(NAME)?;
        Some(Self {
            row: 0,
            role,
            start,
            end,
            is_usual: false,
        })
    }

    /// The shared stem, and where the name stands in the path.
    fn split<'p>(&self, path: &'p str) -> Option<(&'p str, Range<usize>)> {
        let last_dot = || path.rfind('.').unwrap_or(path.len());
        let (stem, literal) = match self.start.strip_prefix('*') {
            Some(literal) if self.is_usual => (&path[..last_dot()], literal),
            _ => ("", self.start),
        };
        let start = stem.len() + literal.len();
        if !path.get(stem.len()..start)?.eq_ignore_ascii_case(literal) {
            return None;
        }
        if self.is_usual && self.end == ".*" {
            return Some((stem, start..last_dot()));
        }
        let end = path.len().checked_sub(self.end.len())?;
        if !path.get(end..)?.eq_ignore_ascii_case(self.end) {
            return None;
        }
        Some((stem, start..end))
    }

    fn allows(&self, stem: &str, name: &str) -> bool {
        if !stem.is_empty() {
            let is_a_number = !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_digit());
            return is_a_number && !stem.contains('/');
        }
        let takes_no_extension = self.is_usual && self.end.is_empty();
        !(name.contains('/') || (takes_no_extension && name.contains('.')))
    }
}
