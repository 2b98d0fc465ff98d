//! Says which line of the user's files each line of a bundle came from.

use std::io;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::store::record;
use crate::support::files;

/// In the build's folder.
const RECORD: &str = "lines";
/// What stands between a file's name and a line's number, for a compiler and for Python.
const SEPARATORS: [&str; 2] = [":", "\", line "];

#[derive(Default, Serialize, Deserialize)]
pub struct LineMap {
    /// From the root.
    files: Vec<String>,
    /// For each line, the index of its file and its number there. The judge's own lines have none.
    places: Vec<Option<(usize, u32)>>,
}

impl LineMap {
    /// `None` for a build that has no bundle.
    pub fn load(build_folder: &Path) -> Option<Self> {
        record::load(&build_folder.join(RECORD))
    }

    pub fn save(&self, build_folder: &Path) -> io::Result<()> {
        record::save(&build_folder.join(RECORD), self)
    }

    /// `index` counts the bundle's lines from 0. The first origin that a line is given stays.
    pub(super) fn set(&mut self, index: usize, file: &str, line: u32) {
        if self.places.len() > index {
            return;
        }
        if self.files.last().is_none_or(|last| last != file) {
            self.files.push(file.to_owned());
        }
        self.places.resize(index, None);
        self.places.push(Some((self.files.len() - 1, line)));
    }

    pub fn origin_of(&self, line: u32) -> Option<(&str, u32)> {
        let (file, line) = (*self.places.get(line.checked_sub(1)? as usize)?)?;
        Some((&self.files[file], line))
    }

    /// Makes a compiler's output name the user's files and lines, in place of the bundle's.
    pub fn translate(&self, output: &str, bundle: &Path, root: &Path) -> String {
        let name = files::name_of(bundle);
        let output = output
            .replace(&*bundle.to_string_lossy(), &name)
            .replace(&files::shown(bundle, root), &name);
        let mut translated = String::new();
        let mut quotes_the_bundle = false;
        for line in output.split_inclusive('\n') {
            if let Some(quoted) = self.with_own_number(line).filter(|_| quotes_the_bundle) {
                translated += &quoted;
                continue;
            }
            if names_a_place(line) {
                quotes_the_bundle = line.contains(&name);
            }
            let mut pieces = line.split(&name);
            translated += pieces.next().unwrap_or_default();
            for piece in pieces {
                translated += &self.place_before(piece).unwrap_or(format!("{name}{piece}"));
            }
        }
        translated
    }

    /// `rest` follows the bundle's name.
    fn place_before(&self, rest: &str) -> Option<String> {
        let separator = SEPARATORS.iter().find(|it| rest.starts_with(**it))?;
        let (number, rest) = leading_number(&rest[separator.len()..])?;
        let (file, line) = self.origin_of(number)?;
        Some(format!("{file}{separator}{line}{rest}"))
    }

    /// For a line of source that a compiler quotes, as in `  12 | code`.
    fn with_own_number(&self, quoted: &str) -> Option<String> {
        let (number, rest) = leading_number(quoted.trim_start())?;
        if !rest.starts_with(" |") {
            return None;
        }
        let width = quoted.len() - rest.len();
        Some(format!("{:>width$}{rest}", self.origin_of(number)?.1))
    }
}

/// As in `a.cc:12:3`.
fn names_a_place(line: &str) -> bool {
    let mut fields = line.split(':').skip(1);
    fields.any(|field| field.trim_end().parse::<u32>().is_ok())
}

fn leading_number(text: &str) -> Option<(u32, &str)> {
    let rest = text.trim_start_matches(|letter: char| letter.is_ascii_digit());
    Some((text[..text.len() - rest.len()].parse().ok()?, rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_names_the_user_s_line_and_leaves_other_files_alone() {
        let mut lines = LineMap::default();
        lines.set(0, "p/a.c", 1);
        lines.set(11, "lib.h", 3);
        for (output, expected) in [
            (
                "bundle.c:12:5: error\n 12 | x\n",
                "lib.h:3:5: error\n  3 | x\n",
            ),
            ("from /r/.judge/bundle.c:1,", "from p/a.c:1,"),
            (
                "File \".judge/bundle.c\", line 12",
                "File \"lib.h\", line 3",
            ),
            ("bundle.c:2:1: ours", "bundle.c:2:1: ours"),
            (
                "bundle.c:1:1:\nio.h:12:1:\n12 | x",
                "p/a.c:1:1:\nio.h:12:1:\n12 | x",
            ),
        ] {
            let bundle = Path::new("/r/.judge/bundle.c");
            assert_eq!(lines.translate(output, bundle, "/r".as_ref()), expected);
        }
    }
}
