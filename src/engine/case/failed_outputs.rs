//! Keeps what a failure left, under `.judge/failed/`.

use std::collections::HashSet;
use std::io::Read;
use std::path::{Component, Path, PathBuf};

use crate::compare::{self, Content, Finding};
use crate::engine::case::case_run::Output;
use crate::model::{Case, Excerpt, Picture, Problem};
use crate::store::{Entry, Store};
use crate::support::{clean, files, visible};

/// How many failures of each verdict a solution gets an explanation for.
pub const KEPT_PER_VERDICT: usize = 5;
const INPUT_BYTES: u64 = 2048;
const INPUT_LINES: usize = 8;
const SUFFIXES: [&str; 4] = [".out", ".err", ".png", ".diff.png"];

pub struct FailedOutputs {
    root: PathBuf,
    folder: PathBuf,
}

impl FailedOutputs {
    pub fn new(root: &Path, store: &Store) -> Self {
        Self {
            root: root.to_owned(),
            folder: store.path(Entry::FailedOutputs),
        }
    }

    fn paths(&self, solution: &Path, case: &str) -> [PathBuf; 4] {
        SUFFIXES.map(|suffix| {
            self.folder_for(solution)
                .join(inside(Path::new(&format!("{case}{suffix}"))))
        })
    }

    /// Holds what was saved for a solution, or for all those in a folder.
    pub fn folder_for(&self, path: &Path) -> PathBuf {
        self.folder.join(inside(files::relative(path, &self.root)))
    }

    /// Adds the input and the saved files to the finding. A file that cannot be saved becomes a hint: the verdict stands.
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
        let [text_path, stderr_path, image_path, difference_path] =
            self.paths(solution, &case.name);
        let picture = |path: &Path| {
            Some(Picture {
                path: files::shown(path, &self.root),
                ..Picture::default()
            })
        };
        let detail = finding.detail();
        detail.input = case.input.as_deref().and_then(input_excerpt);
        if !case.rules.raw
            && detail
                .input
                .iter()
                .flat_map(|input| &input.lines)
                .any(|line| line.contains("\\r"))
        {
            detail.hints.push(
                "the input has a CR with no LF after it; save it with LF or CRLF line ends".into(),
            );
        }
        if let Some(image) = &mut detail.image {
            image.expected = case.expected_file().and_then(|path| picture(path));
        }
        let save = || {
            if !stderr.is_empty() {
                Content::Bytes(stderr).save(&stderr_path)?;
                detail.stderr_path = Some(files::shown(&stderr_path, &self.root));
            }
            let Some(Output { content, is_image }) = output else {
                return Ok(());
            };
            if !is_image {
                content.save(&text_path)?;
                detail.output_path = Some(files::shown(&text_path, &self.root));
                return anyhow::Ok(());
            }
            content.save(&image_path)?;
            let image = detail.image.get_or_insert_default();
            image.actual = picture(&image_path);
            if let (Some(pixels), Some(expected)) = (&image.pixels, case.expected_file()) {
                compare::image::write_difference(
                    &Content::File(expected.clone()),
                    content,
                    pixels,
                    &difference_path,
                )?;
                image.difference = picture(&difference_path);
            }
            Ok(())
        };
        if let Err(error) = save() {
            let folder = files::shown(&self.folder, &self.root);
            detail.hints.push(format!(
                "the output could not be saved in {folder}: {error}"
            ));
        }
    }

    /// Removes what was saved for any solution or case that is gone.
    pub fn prune(&self, problems: &[Problem]) {
        if !self.folder.exists() {
            return;
        }
        let mut kept = HashSet::new();
        for (problem, solution) in problems
            .iter()
            .flat_map(|problem| problem.solutions.iter().map(move |it| (problem, it)))
        {
            let solution = files::relative(&solution.path, &self.root);
            if self.folder.join(solution).exists() {
                kept.extend(
                    problem
                        .all_cases()
                        .flat_map(|case| self.paths(solution, &case.name)),
                );
            }
        }
        for entry in walkdir::WalkDir::new(&self.folder)
            .contents_first(true)
            .into_iter()
            .flatten()
        {
            if !kept.contains(entry.path()) {
                // A folder goes only if it is empty by now.
                let _ = std::fs::remove_file(entry.path())
                    .or_else(|_| std::fs::remove_dir(entry.path()));
            }
        }
    }

    pub fn discard(&self, solution: &Path, case: &str) {
        for path in self.paths(solution, case) {
            let _ = std::fs::remove_file(path);
        }
    }
}

fn inside(path: &Path) -> PathBuf {
    path.components()
        .filter(|part| matches!(part, Component::Normal(_)))
        .collect()
}

fn input_excerpt(path: &Path) -> Option<Excerpt> {
    let file = std::fs::File::open(path).ok()?;
    let size = file.metadata().ok()?.len();
    let mut start = Vec::new();
    clean::decoded(file)
        .ok()?
        .take(INPUT_BYTES)
        .read_to_end(&mut start)
        .ok()?;
    let total = if (start.len() as u64) < INPUT_BYTES {
        start.len() as u64
    } else {
        size
    };
    Some(visible::head(&start, total, INPUT_LINES))
}
