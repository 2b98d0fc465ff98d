//! Reads a list of answers.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::line::{self, Entry};
use super::table;
use crate::model::ListedAnswer;
use crate::support::{clean, files, visible};

pub struct AnswerList {
    /// The file need not exist yet.
    pub path: PathBuf,
    pub answers: BTreeMap<u32, ListedAnswer>,
    /// It holds more than numbers and answers, so the judge cannot write a row of it.
    pub is_a_table: bool,
}

impl AnswerList {
    pub fn read(path: PathBuf, root: &Path) -> Result<Self> {
        let name = files::shown(&path, root);
        let mut text = String::new();
        if path.symlink_metadata().is_ok() {
            text = clean::read_settings(&path).context(name.clone())?;
        }
        // The lines after a lone CR would pass for part of the one before.
        if let Some(index) = text.lines().position(|line| line.trim().contains('\r')) {
            let line = index + 1;
            bail!("{name}:{line} ends in a lone CR; save it with LF or CRLF line ends");
        }
        let by_lines = line::entries(&text);
        let by_headings = table::entries(&text);
        // Two plain columns read the same either way.
        let plain: HashSet<_> = by_lines.iter().collect();
        let is_a_table = by_headings.iter().any(|entry| !plain.contains(entry));
        let entries = if is_a_table { by_headings } else { by_lines };
        Ok(Self {
            answers: by_problem(entries, &path, &name)?,
            path,
            is_a_table,
        })
    }
}

/// `name` is how messages call the file at `path`.
fn by_problem(entries: Vec<Entry>, path: &Path, name: &str) -> Result<BTreeMap<u32, ListedAnswer>> {
    let mut answers = BTreeMap::new();
    for entry in entries {
        let first = answers.entry(entry.number).or_insert(ListedAnswer {
            list: path.to_owned(),
            line: entry.line,
            text: entry.answer.clone(),
            is_a_guess: false,
        });
        if first.text != entry.answer {
            let shown = |line, answer| format!("{name}:{line}: {}", visible::brief(answer, 80));
            let old = shown(first.line, &first.text);
            let new = shown(entry.line, &entry.answer);
            let problem = entry.number;
            bail!("problem {problem} has two answers; remove one\n  {old}\n  {new}");
        }
    }
    Ok(answers)
}
