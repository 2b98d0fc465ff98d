//! For languages that do not say what they read, a program depends on all that lies around it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Memo, Site, inputs};
use crate::model::Program;
use crate::support::digest::{Digest, Hasher};
use crate::support::files;

/// Past these, a folder is not read: the programs in it just never count as unchanged.
const MAX_FILES: usize = 20_000;
const MAX_BYTES: u64 = 256 << 20;
const SEARCH_PATHS: [&str; 2] = ["PYTHONPATH", "NODE_PATH"];

#[derive(Default)]
pub struct Surveys(Memo<PathBuf, Arc<Survey>>);

/// One folder, less its cases and the other problems in it.
#[derive(Debug)]
struct Survey {
    digest: Digest,
    files: Vec<PathBuf>,
    has_doubtful_bytecode: bool,
}

#[derive(Debug, Clone, Default)]
pub struct Surroundings(Vec<Arc<Survey>>);

impl Surveys {
    /// The program's folder, that of a linked source, the shared helpers, and search paths inside the root.
    pub fn around(&self, program: &Program, site: &Site) -> Surroundings {
        let linked = program.main.is_symlink().then(|| Some(program.main.canonicalize().ok()?.parent()?.to_owned()));
        let searched = SEARCH_PATHS.iter().flat_map(|&name| {
            let own = program.language.env.get(name).map(|value| value.replace("{root}", &site.root.to_string_lossy()));
            std::env::split_paths(&own.or_else(|| std::env::var(name).ok()).unwrap_or_default()).collect::<Vec<_>>()
        });
        let searched = searched.filter(|folder| folder.starts_with(&site.root) && folder.is_dir());
        let folders = [program.folder().to_owned()]
            .into_iter()
            .chain(linked.flatten())
            .chain(site.shared.clone())
            .chain(searched);
        Surroundings(folders.map(|folder| self.0.get(folder.clone(), || Arc::new(Survey::of(&folder, site)))).collect())
    }
}

impl Surroundings {
    pub fn digest(&self) -> Digest {
        self.0.iter().fold(&mut Hasher::default(), |hasher, survey| hasher.digest(survey.digest)).finish()
    }

    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.0.iter().flat_map(|survey| &survey.files)
    }

    pub fn has_doubtful_bytecode(&self) -> bool {
        self.0.iter().any(|survey| survey.has_doubtful_bytecode)
    }
}

impl Survey {
    fn of(folder: &Path, site: &Site) -> Self {
        let Some(files) = list(folder, site) else {
            return Self { digest: inputs::unique(), files: Vec::new(), has_doubtful_bytecode: false };
        };
        let mut hasher = Hasher::default();
        for file in &files {
            hasher.part(files::shown(file, folder)).file(file);
        }
        Self {
            digest: hasher.finish(),
            has_doubtful_bytecode: files.iter().any(|file| may_have_stale_bytecode(file)),
            files,
        }
    }
}

fn list(folder: &Path, site: &Site) -> Option<Vec<PathBuf>> {
    let skip = |path: &Path| {
        files::is_litter(path.file_name().unwrap_or_default())
            || site.foreign.contains(path)
            || files::is_generated_folder(path)
    };
    let (mut found, mut bytes) = (Vec::new(), 0);
    for file in files::files_below(folder, skip) {
        let file = file.ok()?;
        bytes += file.metadata().ok()?.len();
        if found.len() == MAX_FILES || bytes > MAX_BYTES {
            return None;
        }
        found.push(file);
    }
    Some(found)
}

/// Python trusts a compiled module by its source's size and time, which an edit may have kept.
fn may_have_stale_bytecode(source: &Path) -> bool {
    let prefix = format!("{}.", files::stem_of(source));
    let compiled =
        (files::extension_of(source) == "py").then(|| std::fs::read_dir(source.with_file_name("__pycache__")));
    let mut compiled = compiled
        .into_iter()
        .flatten()
        .flatten()
        .flatten()
        .filter(|entry| entry.file_name().to_string_lossy().starts_with(&prefix));
    compiled.any(|entry| {
        entry.metadata().and_then(|file| file.modified()).is_ok_and(|written| files::changed_since(source, written))
    })
}
