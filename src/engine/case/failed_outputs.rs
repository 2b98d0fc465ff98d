//! Keeps what a failure left, under `.judge/failed/`.

use std::collections::HashSet;
use std::fs;
use std::path::{Component, Path, PathBuf};

use anyhow::Result;

use super::case_run::Output;
use crate::compare::{self, Content, Finding};
use crate::model::{Case, Detail, Excerpt, Hint, Picture, Problem, Solution};
use crate::store::{Entry, Store};
use crate::support::{clean, files, visible};

/// How many failures of each verdict have their output saved, and are explained.
pub const KEPT_PER_VERDICT: usize = 5;
/// A student cannot run a case again, and so has more of them explained.
const EXPLAINED_TO_A_STUDENT: usize = 100;
const INPUT_BYTES: u64 = 2048;
const INPUT_LINES: usize = 8;

pub struct FailedOutputs {
    root: PathBuf,
    folder: PathBuf,
}

/// Where the files of one failure go.
struct SavedPaths {
    text: PathBuf,
    stderr: PathBuf,
    image: PathBuf,
    difference: PathBuf,
}

/// How many failures of each verdict the solution gets an explanation for.
pub fn explained_per_verdict(solution: &Solution) -> usize {
    match solution.student {
        Some(_) => EXPLAINED_TO_A_STUDENT,
        None => KEPT_PER_VERDICT,
    }
}

impl FailedOutputs {
    pub fn new(root: &Path, store: &Store) -> Self {
        Self {
            root: root.to_owned(),
            folder: store.path(Entry::FailedOutputs),
        }
    }

    /// The folder that holds what was saved for a solution, or for all those in a folder.
    pub fn folder_for(&self, path: &Path) -> PathBuf {
        self.folder.join(inside(files::relative(path, &self.root)))
    }

    /// Adds the input and the saved files to the finding. A file that cannot be saved becomes a
    /// hint: the verdict stands.
    pub fn save(
        &self,
        solution: &Path,
        case: &Case,
        output: Option<&Output>,
        stderr: Vec<u8>,
        finding: &mut Finding,
    ) {
        // An earlier run's file must not pass for this one's.
        self.discard(solution, &case.name);
        let detail = finding.detail();
        detail.input = case.input.as_deref().and_then(input_excerpt);
        if !case.rules.raw && detail.input.as_ref().is_some_and(shows_a_cr) {
            detail.hints.push(Hint::LoneCarriageReturn);
        }
        if let Some(image) = &mut detail.image {
            image.expected = case.expected_file().map(|path| self.picture(path));
        }
        let paths = self.paths(solution, &case.name);
        if let Err(error) = self.write(&paths, case, output, stderr, detail) {
            let folder = files::shown(&self.folder, &self.root);
            let error = error.to_string();
            detail.hints.push(Hint::OutputNotSaved { folder, error });
        }
    }

    pub fn discard(&self, solution: &Path, case: &str) {
        for path in self.paths(solution, case).all() {
            let _ = fs::remove_file(path);
        }
    }

    /// Removes what was saved for any solution or case that is gone.
    pub fn prune(&self, problems: &[Problem]) {
        if !self.folder.exists() {
            return;
        }
        let kept = self.paths_in_use(problems);
        let entries = walkdir::WalkDir::new(&self.folder).contents_first(true);
        for entry in entries.into_iter().flatten() {
            if !kept.contains(entry.path()) && fs::remove_file(entry.path()).is_err() {
                // A folder goes only if it is empty by now.
                let _ = fs::remove_dir(entry.path());
            }
        }
    }

    fn paths_in_use(&self, problems: &[Problem]) -> HashSet<PathBuf> {
        let mut paths = HashSet::new();
        for problem in problems {
            for solution in &problem.solutions {
                let solution = files::relative(&solution.path, &self.root);
                if !self.folder.join(solution).exists() {
                    continue;
                }
                for case in problem.all_cases() {
                    paths.extend(self.paths(solution, &case.name).all());
                }
            }
        }
        paths
    }

    fn write(
        &self,
        paths: &SavedPaths,
        case: &Case,
        output: Option<&Output>,
        stderr: Vec<u8>,
        detail: &mut Detail,
    ) -> Result<()> {
        if !stderr.is_empty() {
            Content::Bytes(stderr).save(&paths.stderr)?;
            detail.stderr_path = Some(files::shown(&paths.stderr, &self.root));
        }
        let Some(Output { content, is_image }) = output else {
            return Ok(());
        };
        if !is_image {
            content.save(&paths.text)?;
            detail.output_path = Some(files::shown(&paths.text, &self.root));
            return Ok(());
        }
        content.save(&paths.image)?;
        let image = detail.image.get_or_insert_default();
        image.actual = Some(self.picture(&paths.image));
        if let Some(pixels) = &image.pixels
            && let Some(expected) = case.expected_file()
        {
            let expected = Content::File(expected.clone());
            compare::image::write_difference(&expected, content, pixels, &paths.difference)?;
            image.difference = Some(self.picture(&paths.difference));
        }
        Ok(())
    }

    fn paths(&self, solution: &Path, case: &str) -> SavedPaths {
        let folder = self.folder_for(solution);
        let [text, stderr, image, difference] = [".out", ".err", ".png", ".diff.png"]
            .map(|suffix| folder.join(inside(Path::new(&format!("{case}{suffix}")))));
        SavedPaths {
            text,
            stderr,
            image,
            difference,
        }
    }

    fn picture(&self, path: &Path) -> Picture {
        Picture {
            path: files::shown(path, &self.root),
            ..Picture::default()
        }
    }
}

impl SavedPaths {
    fn all(self) -> [PathBuf; 4] {
        [self.text, self.stderr, self.image, self.difference]
    }
}

/// The path without any part that could lead out of a folder.
fn inside(path: &Path) -> PathBuf {
    path.components()
        .filter(|part| matches!(part, Component::Normal(_)))
        .collect()
}

fn input_excerpt(path: &Path) -> Option<Excerpt> {
    let (start, total) = clean::read_start(path, INPUT_BYTES).ok()?;
    Some(visible::head(&start, total, INPUT_LINES))
}

fn shows_a_cr(excerpt: &Excerpt) -> bool {
    excerpt.lines.iter().any(|line| line.contains("\\r"))
}
