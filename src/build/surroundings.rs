//! For languages that do not say what they read, a program depends on all that lies around it.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::{Memo, Site, inputs, roaming};
use crate::model::Program;
use crate::support::digest::{Digest, Hasher};
use crate::support::files;

/// Past these, a folder is not read: the programs in it just never count as unchanged.
const MAX_FILES: usize = 20_000;
const MAX_BYTES: u64 = 256 << 20;
const SEARCH_PATHS: [&str; 2] = ["PYTHONPATH", "NODE_PATH"];

#[derive(Default)]
pub struct Surveys {
    folders: Memo<PathBuf, Arc<Survey>>,
    whole_root: OnceLock<Arc<Survey>>,
    /// By folder and language.
    may_roam: Memo<(PathBuf, String), bool>,
}

/// One folder, less the cases in it.
#[derive(Debug)]
struct Survey {
    folder: PathBuf,
    digest: Digest,
    files: Vec<PathBuf>,
    has_doubtful_bytecode: bool,
}

#[derive(Debug, Clone, Default)]
pub struct Surroundings(Vec<Arc<Survey>>);

impl Surveys {
    /// The program's folder, that of a linked source, the shared helpers, and search paths inside the root; all
    /// without the other problems in them.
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
        let is_foreign = |path: &Path| site.cases.contains(path) || site.problems.contains(path);
        let survey = |folder: PathBuf| self.folders.get(folder.clone(), || Arc::new(Survey::of(folder, is_foreign)));
        Surroundings(folders.map(survey).collect())
    }

    /// A program that may read beyond its surroundings depends on the whole root. `build_may_roam` is what the
    /// sources that were compiled into it say.
    pub fn widen(&self, mut near: Surroundings, program: &Program, build_may_roam: bool, site: &Site) -> Surroundings {
        let language = &program.language;
        let has_roaming_source = |survey: &Arc<Survey>| {
            self.may_roam.get((survey.folder.clone(), language.name.clone()), || {
                let mut sources =
                    survey.files.iter().filter(|file| language.extensions.contains(&files::extension_of(file)));
                sources.any(|file| roaming::interpreted_may_roam(file, &site.root))
            })
        };
        if build_may_roam || near.0.iter().any(has_roaming_source) {
            let survey = || Arc::new(Survey::of(site.root.clone(), |path| site.cases.contains(path)));
            near.0.push(self.whole_root.get_or_init(survey).clone());
        }
        near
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
    fn of(folder: PathBuf, skip: impl Fn(&Path) -> bool) -> Self {
        let Some(files) = list(&folder, skip) else {
            return Self { folder, digest: inputs::unique(), files: Vec::new(), has_doubtful_bytecode: false };
        };
        let mut hasher = Hasher::default();
        for file in &files {
            hasher.part(files::shown(file, &folder)).file(file);
        }
        Self {
            folder,
            digest: hasher.finish(),
            has_doubtful_bytecode: files.iter().any(|file| may_have_stale_bytecode(file)),
            files,
        }
    }
}

fn list(folder: &Path, skip: impl Fn(&Path) -> bool) -> Option<Vec<PathBuf>> {
    let skip = |path: &Path| skip(path) || files::is_clutter(path);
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
            && would_be_trusted(&entry.path(), source)
    })
}

/// A compiled module's header ends with the time and the size that its source had.
fn would_be_trusted(compiled: &Path, source: &Path) -> bool {
    let (Ok((header, _)), Ok(source)) = (files::read_start(compiled, 16), source.metadata()) else { return true };
    header.ends_with([source.mtime() as u32, source.len() as u32].map(u32::to_le_bytes).as_flattened())
}
