//! Reads the cases that CPH, the editor extension, keeps for `A.cc` in `.cph/.A.cc_HASH.prob`.
//!
//! One JSON file holds them all, so each is unpacked into two files in the store.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use crate::model::{Checker, Size};
use crate::store::{Entry, Store};
use crate::support::words::repeated;
use crate::support::{clean, files, partial};
use crate::workspace::finding::cases::FoundCase;
use crate::workspace::finding::tree::Folder;
use crate::workspace::finding::words;

/// CPH passes over the spaces at the end of a line, as the contests do.
pub const CHECKER: Checker = Checker::Loosy {
    case_sensitive: true,
    space_sensitive: false,
};
const FOLDER: &str = ".cph";
/// People paste whole tests of some MiB into it, and every command reads it.
const MAX_SIZE: Size = Size::mib(64);

/// The cases of each source that has any. They get their names from [`merge`].
pub type SavedCases = HashMap<PathBuf, Vec<FoundCase>>;

#[derive(Deserialize)]
struct SavedProblem {
    /// Its title on the site.
    #[serde(default)]
    name: String,
    #[serde(default)]
    interactive: bool,
    tests: Vec<Test>,
}

#[derive(Deserialize)]
struct Test {
    /// The time at which it was made.
    #[serde(default)]
    id: u64,
    input: String,
    output: String,
}

pub fn cases_of(sources: &[&PathBuf], top: &Folder) -> Result<SavedCases> {
    let root = &top.path;
    let saved = saved_files(top);
    let mut all = HashMap::new();
    if saved.is_empty() {
        return Ok(all);
    }
    let copies = Store::open(root)?.path(Entry::Unpacked);
    let names = Vec::from_iter(sources.iter().map(|source| files::name_of(source)));
    let shared_names = repeated(&names);
    for (&source, name) in sources.iter().zip(&names) {
        let Some(named) = saved.get(name) else {
            continue;
        };
        let versions = match saved_beside(source, named, root) {
            Ok(own) if own.is_empty() && !shared_names.contains(name) => left_behind(source, named),
            Ok(own) => own,
            Err(error) => {
                all.insert(source.clone(), vec![unreadable(&error, source)]);
                continue;
            }
        };
        let tests = newest_tests(versions);
        if !tests.is_empty() {
            let folder = copies.join(files::relative(source, root));
            all.insert(source.clone(), unpack(&tests, &folder)?);
        }
    }
    Ok(all)
}

/// Adds the cases of one more source. `A.cc` and `A.py` each have a copy of the samples.
pub fn merge(all: &mut Vec<FoundCase>, more: Vec<FoundCase>) {
    let contents = |case: &FoundCase| Vec::from_iter(case.files().flat_map(fs::read));
    let known = Vec::from_iter(all.iter().map(contents));
    for mut case in more {
        if known.is_empty() || !known.contains(&contents(&case)) {
            case.name = case_name(all.len() + 1);
            all.push(case);
        }
    }
}

fn case_name(number: usize) -> String {
    format!("cph-{number}")
}

/// By the name of the source that they are for.
fn saved_files(top: &Folder) -> HashMap<String, Vec<PathBuf>> {
    let mut saved = HashMap::<_, Vec<_>>::new();
    for folder in top.walk() {
        let mut own = Vec::from_iter(files::entries(folder.path.join(FOLDER)));
        own.sort();
        for file in own {
            if let Some(source) = source_of(&files::name_of(&file)) {
                saved.entry(source.to_owned()).or_default().push(file);
            }
        }
    }
    saved
}

fn source_of(name: &str) -> Option<&str> {
    let rest = name.strip_prefix('.')?.strip_suffix(".prob")?;
    let (source, _hash) = rest.rsplit_once('_')?;
    Some(source)
}

/// The hash is of the source's whole path, so each computer makes a file of its own.
fn saved_beside(source: &Path, named: &[PathBuf], root: &Path) -> Result<Vec<SavedProblem>> {
    let folder = source.with_file_name(FOLDER);
    let beside = named.iter().filter(|file| file.starts_with(&folder));
    beside
        .map(|file| read(file).with_context(|| files::shown(file, root)))
        .collect()
}

/// A source that has moved is known by its title. Any problem may have been solved in `a.cc`.
fn left_behind(source: &Path, named: &[PathBuf]) -> Vec<SavedProblem> {
    let title = words::key(&files::stem_of(source));
    let mut versions = Vec::from_iter(named.iter().flat_map(|file| read(file)));
    versions.retain(|saved| words::key(&saved.name) == title);
    versions
}

fn read(file: &Path) -> Result<SavedProblem> {
    ensure!(file.is_file(), "it is not a file");
    ensure!(
        file.metadata()?.len() <= MAX_SIZE.0,
        "it is over the limit of {MAX_SIZE}"
    );
    let (json, _) = clean::read_start(file, MAX_SIZE.0)?;
    Ok(serde_json::from_slice(&json)?)
}

fn newest_tests(versions: Vec<SavedProblem>) -> Vec<Test> {
    let last_made = |saved: &SavedProblem| saved.tests.iter().map(|test| test.id).max();
    let newest = versions.into_iter().max_by_key(last_made);
    // The sample of an interactive problem is one dialogue among many that are right.
    let Some(SavedProblem { mut tests, .. }) = newest.filter(|saved| !saved.interactive) else {
        return Vec::new();
    };
    tests.retain(|test| !test.output.trim().is_empty());
    tests
}

fn unpack(tests: &[Test], folder: &Path) -> Result<Vec<FoundCase>> {
    let mut cases = Vec::new();
    for (number, test) in (1..).zip(tests) {
        let stem = folder.join(case_name(number));
        cases.push(FoundCase {
            input: Some(keep(&test.input, stem.with_extension("in"))?),
            expected: Some(keep(&test.output, stem.with_extension("ans"))?),
            stem,
            ..FoundCase::default()
        });
    }
    Ok(cases)
}

/// A file that is right already is left alone, so that its results are still of use.
fn keep(text: &str, file: PathBuf) -> Result<PathBuf> {
    if !fs::read(&file).is_ok_and(|old| old == text.as_bytes()) {
        fs::create_dir_all(file.parent().unwrap_or(&file))
            .and_then(|()| partial::replace_cache_file(&file, text.as_bytes()))
            .with_context(|| format!("cannot write {}", file.display()))?;
    }
    Ok(file)
}

fn unreadable(error: &anyhow::Error, source: &Path) -> FoundCase {
    FoundCase {
        stem: source.with_extension(""),
        fault: Some(format!("{error:#}")),
        ..FoundCase::default()
    }
}
