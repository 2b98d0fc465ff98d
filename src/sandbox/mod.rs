//! Decides what each program may read in the sandbox. `process/sandbox/` has the kernel enforce it.

mod hints;
mod proof;
mod secrets;
mod system;

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use self::hints::hint;
pub use self::proof::prove;
pub use self::secrets::Secrets;
use self::secrets::grant_around;
use crate::model::Program;
use crate::process::{Grants, Right};
use crate::support::digest::{Digest, Hasher};
use crate::support::files;
use crate::support::memo::Memo;

/// These folders hold tools, and keys or tokens too.
const MIXED_FOLDERS: [&str; 2] = [".local", ".cargo"];
const HEADER_EXTENSIONS: [&str; 8] = ["h", "hh", "hpp", "hxx", "inc", "inl", "ipp", "tcc"];

pub struct Sandbox {
    /// What every program may use.
    pub shared: Arc<Grants>,
    /// The digest of the sandbox's settings.
    pub digest: Digest,
    root: PathBuf,
    real_root: PathBuf,
    real_state: PathBuf,
    answers: Secrets,
    sources: Secrets,
    tools: Secrets,
    /// `.judge/`, and the root's own hidden files, such as `.git` and `.env`.
    hidden: Secrets,
    /// The root, the home and the temporary folder, any of which may lie among installed software.
    private: Secrets,
    /// The files that are installed with a compiler or an interpreter, by its path.
    installations: Memo<PathBuf, Grants>,
    /// The code that the programs of a folder share, by that folder and a language's extensions.
    shared_code: Memo<(PathBuf, Vec<String>), Grants>,
}

/// What a workspace tells the sandbox about its files.
pub struct WorkspaceFiles<'a> {
    pub root: &'a Path,
    /// The `.judge/` folder.
    pub state: &'a Path,
    /// The cases' files, and the reports that quote them.
    pub answers: Secrets,
    /// The programs' sources. Each may be read only by its own program.
    pub sources: Secrets,
    /// The main sources of checkers, interactors and the like.
    pub tools: Secrets,
    /// The places that `sandbox-read` lists.
    pub chosen: &'a [PathBuf],
    /// Where the user's variables send compilers and interpreters.
    pub search_paths: Vec<PathBuf>,
}

/// What one build or run may use, besides what every program may.
#[derive(Debug, Clone)]
pub struct SandboxAccess {
    pub grants: Grants,
    /// The program's `PATH`: those folders of the user's `PATH` that it may read.
    pub path: OsString,
}

impl SandboxAccess {
    pub fn with(mut self, path: &Path, right: Right) -> Self {
        self.grants.add(path, right);
        self
    }

    pub fn may_read(&self, file: &Path) -> bool {
        file.canonicalize()
            .is_ok_and(|real| self.grants.allow(&real, Right::Read))
    }
}

impl Sandbox {
    pub fn new(workspace: WorkspaceFiles<'_>) -> Self {
        let root = workspace.root;
        let chosen_names: Vec<_> = workspace
            .chosen
            .iter()
            .map(|path| files::shown(path, root))
            .collect();
        let mut sandbox = Self {
            shared: Arc::default(),
            digest: Hasher::default().value(&chosen_names).finish(),
            root: root.to_owned(),
            real_root: files::real_or_same(root),
            real_state: files::real_or_same(workspace.state),
            answers: workspace.answers,
            sources: workspace.sources,
            tools: workspace.tools,
            hidden: hidden_files(root, workspace.state),
            private: private_folders(root),
            installations: Memo::default(),
            shared_code: Memo::default(),
        };
        sandbox.shared = Arc::new(sandbox.for_all(&workspace.search_paths, workspace.chosen));
        sandbox
    }

    /// For asking a tool its version. A version manager may look anywhere, and no answer is shown.
    pub fn for_probe(&self) -> SandboxAccess {
        self.access(Grants::default().with("/".as_ref(), Right::Read))
    }

    /// For these compilers and interpreters. `tool_files` are their settings and packages.
    pub fn for_tools<'a>(
        &self,
        tools: impl IntoIterator<Item = &'a Path>,
        tool_files: &[PathBuf],
    ) -> SandboxAccess {
        let mut grants = Grants::default();
        for tool in tools {
            let installation = self
                .installations
                .get(tool.to_owned(), || self.installation_of(tool));
            grants.extend(&installation);
        }
        for place in tool_files {
            if !place.starts_with(&self.root) || self.check_link(place).is_ok() {
                self.grant_installed(place, &mut grants);
            }
        }
        self.access(grants)
    }

    /// Adds the program's own files to `access`.
    pub fn for_program(&self, program: &Program, mut access: SandboxAccess) -> SandboxAccess {
        for file in own_files(program) {
            if self.check_link(&file).is_ok() {
                access.grants.add(&file, Right::Read);
            }
        }
        match self.own_folder(program) {
            Some(own) if self.check_link(own).is_ok() => self.grant(own, &[], &mut access.grants),
            _ => access.grants.extend(&self.shared_code_of(program)),
        }
        // Python and Java find a module by listing its folder.
        access.with(program.folder(), Right::List)
    }

    /// For Cargo, whose libraries may lie anywhere in the root. The solutions in `crates` are
    /// built together.
    pub fn for_package(&self, crates: &[PathBuf], mut access: SandboxAccess) -> SandboxAccess {
        self.grant(&self.root, &[&self.sources], &mut access.grants);
        for folder in crates {
            if self.check_link(folder).is_ok() {
                self.grant(folder, &[], &mut access.grants);
            }
        }
        access.with(&self.root, Right::List)
    }

    /// The judge reads and copies a program's sources itself, so no link may lead it to a secret.
    pub fn check_link(&self, file: &Path) -> Result<(), String> {
        let Ok(real) = file.canonicalize() else {
            return Ok(());
        };
        let is_link = match file.strip_prefix(&self.root) {
            Ok(relative) => real != self.real_root.join(relative),
            Err(_) => file.is_symlink(),
        };
        let is_secret = real
            .ancestors()
            .any(|path| self.answers.has(path) || self.hidden.has(path));
        if is_link && (is_secret || !real.starts_with(&self.real_root)) {
            let name = files::shown(file, &self.root);
            return Err(format!(
                "{name} is reached by a link to a case, a hidden file or a place outside the root"
            ));
        }
        Ok(())
    }

    fn for_all(&self, search_paths: &[PathBuf], chosen: &[PathBuf]) -> Grants {
        let mut grants = Grants::default().with("/dev/null".as_ref(), Right::Write);
        for place in system::places_and_settings().iter().chain(search_paths) {
            self.grant_installed(place, &mut grants);
        }
        for place in chosen {
            self.grant(place, &[&self.sources], &mut grants);
        }
        grants.trimmed()
    }

    fn access(&self, grants: Grants) -> SandboxAccess {
        let users_path = env::var_os("PATH").unwrap_or_default();
        let readable = env::split_paths(&users_path).filter(|folder| {
            folder.canonicalize().is_ok_and(|real| {
                grants.allow(&real, Right::Read) || self.shared.allow(&real, Right::Read)
            })
        });
        SandboxAccess {
            path: env::join_paths(readable).unwrap_or_default(),
            grants: grants.trimmed(),
        }
    }

    /// Lets a program read `top`, but not the answers, the hidden files or `more_secrets` below it.
    fn grant(&self, top: &Path, more_secrets: &[&Secrets], grants: &mut Grants) {
        let mut secrets = vec![&self.answers, &self.hidden];
        secrets.extend(more_secrets);
        for folder in grant_around(top, &secrets, grants) {
            // A listing of `.judge/` would show the students' names.
            if !self.real_state.starts_with(&folder) {
                grants.add(&folder, Right::List);
            }
        }
    }

    /// Lets a program read installed software, but none of the user's own folders that lie in it.
    fn grant_installed(&self, top: &Path, grants: &mut Grants) {
        if top.is_absolute()
            && let Ok(real) = top.canonicalize()
            && !self.private.has(&real)
        {
            self.grant(top, &[&self.sources, &self.private], grants);
        }
    }

    /// A virtual environment's tool is a link into a second installation, so both are granted.
    fn installation_of(&self, tool: &Path) -> Grants {
        let mut grants = Grants::default().with(tool, Right::Read);
        for path in [tool.to_owned()].into_iter().chain(tool.canonicalize()) {
            let Some(prefix) = installation_prefix(&path) else {
                continue;
            };
            if self.holds_more_than_tools(&prefix) {
                self.grant_installed(&prefix.join("bin"), &mut grants);
                self.grant_installed(&prefix.join("lib"), &mut grants);
            } else {
                self.grant_installed(&prefix, &mut grants);
            }
        }
        grants
    }

    fn holds_more_than_tools(&self, real_folder: &Path) -> bool {
        self.private.has(real_folder)
            || self.private.lies_below(real_folder)
            || MIXED_FOLDERS.iter().any(|name| real_folder.ends_with(name))
    }

    /// The folder that a program may read whole. A checker or the like may read the one it is in.
    fn own_folder<'a>(&self, program: &'a Program) -> Option<&'a Path> {
        if let Some(folder) = &program.own_folder {
            return Some(folder);
        }
        let main = program.main.canonicalize().ok()?;
        if self.tools.has(&main) {
            return Some(program.folder());
        }
        None
    }

    /// The headers, and the sources that are no program's, in a program's folder and below.
    fn shared_code_of(&self, program: &Program) -> Grants {
        let Some(Ok(folder)) = program.main.parent().map(Path::canonicalize) else {
            return Grants::default();
        };
        let extensions = &program.language.extensions;
        let key = (folder.clone(), extensions.clone());
        self.shared_code
            .get(key, || self.find_shared_code(&folder, extensions))
    }

    fn find_shared_code(&self, real_folder: &Path, extensions: &[String]) -> Grants {
        let mut grants = Grants::default();
        for file in files::files_below(real_folder, |path| self.is_never_shared(path)).flatten() {
            let extension = files::extension_of(&file);
            if HEADER_EXTENSIONS.contains(&extension.as_str()) || extensions.contains(&extension) {
                grants.add(&file, Right::Read);
            }
        }
        grants
    }

    fn is_never_shared(&self, path: &Path) -> bool {
        self.sources.has(path)
            || self.answers.has(path)
            || path.is_symlink()
            || files::is_clutter(path)
            // A program outside the root may lie in the home itself, so no subfolder is searched.
            || (!path.starts_with(&self.real_root) && path.is_dir())
    }
}

fn hidden_files(root: &Path, state: &Path) -> Secrets {
    files::entries(root)
        .filter(|entry| files::name_of(entry).starts_with('.'))
        .chain([state.to_owned()])
        .collect()
}

fn private_folders(root: &Path) -> Secrets {
    let mut folders = vec![root.to_owned(), env::temp_dir()];
    folders.extend(env::home_dir());
    folders.into_iter().collect()
}

/// The folder that has the tool in its `bin` or `shims`, with links resolved.
fn installation_prefix(tool: &Path) -> Option<PathBuf> {
    let folder = tool.parent()?;
    if !folder.ends_with("bin") && !folder.ends_with("shims") {
        return None;
    }
    folder.parent()?.canonicalize().ok()
}

/// A program's sources, and what its driver includes.
fn own_files(program: &Program) -> Vec<PathBuf> {
    let mut files: Vec<_> = program.sources().chain(program.parts()).cloned().collect();
    if let Some(driver) = &program.driver {
        files.extend(program.family().syntax.includes(driver));
    }
    files
}
