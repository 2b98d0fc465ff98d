//! Reads a list of answers.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::line::{AnswerLine, is_unknown};
use crate::model::ListedAnswer;
use crate::support::{clean, files, visible};

pub struct AnswerList {
    /// The file need not exist yet.
    pub path: PathBuf,
    pub answers: BTreeMap<u32, ListedAnswer>,
}

impl AnswerList {
    pub fn read(path: PathBuf, root: &Path) -> Result<Self> {
        let name = files::shown(&path, root);
        let mut text = String::new();
        if path.symlink_metadata().is_ok() {
            text = clean::read_settings(&path).context(name.clone())?;
        }
        let answers = parse(&text, &path, &name)?;
        Ok(Self { path, answers })
    }
}

/// `name` is how messages call the file at `path`.
fn parse(list: &str, path: &Path, name: &str) -> Result<BTreeMap<u32, ListedAnswer>> {
    let mut answers = BTreeMap::new();
    for (line_number, text) in (1..).zip(list.lines()) {
        // The lines after a lone CR would pass for part of this one.
        ensure!(
            !text.trim().contains('\r'),
            "{name}:{line_number} ends in a lone CR; save it with LF or CRLF line ends"
        );
        let Some(line) = AnswerLine::parse(text) else {
            continue;
        };
        if is_unknown(line.answer()) {
            continue;
        }
        let first = answers.entry(line.number).or_insert(ListedAnswer {
            list: path.to_owned(),
            line: line_number,
            text: line.answer().into(),
        });
        if first.text != line.answer() {
            let old = format!("{name}:{}: {}", first.line, visible::brief(&first.text, 80));
            let new = format!(
                "{name}:{line_number}: {}",
                visible::brief(line.answer(), 80)
            );
            let problem = line.number;
            bail!("problem {problem} has two answers; remove one\n  {old}\n  {new}");
        }
    }
    Ok(answers)
}
