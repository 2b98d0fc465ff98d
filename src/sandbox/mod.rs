//! Decides what each program may read in the sandbox. `process/sandbox/` has the kernel hold it to that.

mod hints;
mod proof;
mod secrets;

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

const SYSTEM: &str = "\
    /usr /bin /sbin /lib /lib32 /lib64 /sys /nix/store /var/lib/ghc /var/lib/gems /dev/zero /dev/random /dev/urandom \
    /proc/cpuinfo /proc/meminfo /proc/stat /etc/passwd /etc/ssl/openssl.cnf /etc/pki/tls/openssl.cnf";
/// How the names in `/etc` that runtimes need begin. The rest may hold keys and tokens.
const IN_ETC: [&str; 10] = [
    "ld.so.cache",
    "localtime",
    "crypto-policies",
    "fonts",
    "java",
    "mime.types",
    "mono",
    "pypy",
    "python",
    "ruby",
];
/// These hold tools, and keys or tokens too.
const MIXED_FOLDERS: [&str; 2] = [".local", ".cargo"];
const HEADERS: [&str; 8] = ["h", "hh", "hpp", "hxx", "inc", "inl", "ipp", "tcc"];

/// What a workspace tells the sandbox.
pub struct Plan<'a> {
    pub root: &'a Path,
    pub state: &'a Path,
    /// The cases' files, and the reports that quote them.
    pub answers: Secrets,
    /// Each is for its own program alone.
    pub sources: Secrets,
    /// The main sources of the checkers and the like.
    pub tools: Secrets,
    /// `sandbox-read`.
    pub chosen: &'a [PathBuf],
    /// Where the user's variables send compilers and interpreters.
    pub search_paths: Vec<PathBuf>,
}

pub struct Sandbox {
    /// What every program may use.
    pub shared: Arc<Grants>,
    /// Of the settings.
    pub digest: Digest,
    root: PathBuf,
    real_root: PathBuf,
    real_state: PathBuf,
    answers: Secrets,
    sources: Secrets,
    tools: Secrets,
    /// The state, and the root's own hidden files, such as `.git` and `.env`.
    hidden: Secrets,
    /// The root, the home and the like, any of which may lie among installed software.
    private: Secrets,
    /// By a tool's path.
    installed: Memo<PathBuf, Grants>,
    /// By folder and language.
    helpers: Memo<(PathBuf, Vec<String>), Grants>,
}

/// What one build or run may use, besides what all may.
#[derive(Debug, Clone)]
pub struct Permit {
    pub grants: Grants,
    /// Its `PATH`: those of the user's folders from which it can start a program.
    pub path: OsString,
}

impl Permit {
    pub fn with(self, path: &Path, right: Right) -> Self {
        Self {
            grants: self.grants.with(path, right),
            ..self
        }
    }

    pub fn may_read(&self, file: &Path) -> bool {
        file.canonicalize()
            .is_ok_and(|real| self.grants.allow(&real, Right::Read))
    }
}

impl Sandbox {
    pub fn new(
        Plan {
            root,
            state,
            answers,
            sources,
            tools,
            chosen,
            search_paths,
        }: Plan<'_>,
    ) -> Self {
        let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let dotted = files::entries(root).filter(|entry| files::name_of(entry).starts_with('.'));
        let private = [root.to_owned(), env::temp_dir()]
            .into_iter()
            .chain(env::home_dir());
        let names: Vec<_> = chosen.iter().map(|path| files::shown(path, root)).collect();
        let sandbox = Self {
            shared: Arc::default(),
            digest: Hasher::default().value(&names).finish(),
            root: root.to_owned(),
            real_root: real(root),
            real_state: real(state),
            answers,
            sources,
            tools,
            hidden: dotted.chain([state.to_owned()]).collect(),
            private: private.collect(),
            installed: Memo::default(),
            helpers: Memo::default(),
        };
        let mut shared = Grants::default().with("/dev/null".as_ref(), Right::Write);
        let in_etc = files::entries("/etc")
            .filter(|path| IN_ETC.iter().any(|it| files::name_of(path).starts_with(it)));
        let installed = SYSTEM
            .split_whitespace()
            .map(PathBuf::from)
            .chain(in_etc)
            .chain(search_paths);
        installed.for_each(|place| sandbox.grant_installed(&place, &mut shared));
        chosen
            .iter()
            .for_each(|place| sandbox.grant(place, &[&sandbox.sources], &mut shared));
        Self {
            shared: Arc::new(shared.trimmed()),
            ..sandbox
        }
    }

    /// For asking a tool its version. A version manager may look anywhere, and no answer is shown.
    pub fn for_probe(&self) -> Permit {
        self.permit(Grants::default().with("/".as_ref(), Right::Read))
    }

    /// For these compilers and interpreters. `belongings` are their settings and packages.
    pub fn for_tools<'a>(
        &self,
        tools: impl IntoIterator<Item = &'a Path>,
        belongings: &[PathBuf],
    ) -> Permit {
        let mut grants = Grants::default();
        for tool in tools {
            grants.extend(
                &self
                    .installed
                    .get(tool.to_owned(), || self.installation_of(tool)),
            );
        }
        let is_sound =
            |path: &&PathBuf| !path.starts_with(&self.root) || self.check_link(path).is_ok();
        belongings
            .iter()
            .filter(is_sound)
            .for_each(|place| self.grant_installed(place, &mut grants));
        self.permit(grants)
    }

    /// Adds the program's own files.
    pub fn for_program(&self, program: &Program, mut permit: Permit) -> Permit {
        let (grants, folder) = (&mut permit.grants, program.folder());
        let of_driver = program
            .driver
            .iter()
            .flat_map(|driver| program.family().syntax.includes(driver));
        let own = program
            .sources()
            .chain(program.parts())
            .cloned()
            .chain(of_driver);
        own.filter(|file| self.check_link(file).is_ok())
            .for_each(|file| grants.add(&file, Right::Read));
        let is_tool = program
            .main
            .canonicalize()
            .is_ok_and(|main| self.tools.has(&main));
        match program.own_folder.as_deref().or(is_tool.then_some(folder)) {
            Some(own) if self.check_link(own).is_ok() => self.grant(own, &[], grants),
            _ => grants.extend(&self.helpers_of(program)),
        }
        // Python and Java find a module by listing its folder.
        permit.with(folder, Right::List)
    }

    /// For Cargo, whose libraries may lie anywhere in the root. The solutions in `crates` are built together.
    pub fn for_package(&self, crates: &[PathBuf], mut permit: Permit) -> Permit {
        self.grant(&self.root, &[&self.sources], &mut permit.grants);
        let crates = crates
            .iter()
            .filter(|folder| self.check_link(folder).is_ok());
        crates.for_each(|folder| self.grant(folder, &[], &mut permit.grants));
        permit.with(&self.root, Right::List)
    }

    /// The judge reads and copies a program's sources itself, so a link must not lead it to a secret.
    pub fn check_link(&self, file: &Path) -> Result<(), String> {
        let Ok(real) = file.canonicalize() else {
            return Ok(());
        };
        let is_link = file
            .strip_prefix(&self.root)
            .map_or(file.is_symlink(), |it| real != self.real_root.join(it));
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

    fn permit(&self, grants: Grants) -> Permit {
        let is_usable = |folder: &PathBuf| {
            folder.canonicalize().is_ok_and(|real| {
                [&grants, &self.shared]
                    .iter()
                    .any(|it| it.allow(&real, Right::Read))
            })
        };
        let path = env::join_paths(
            env::split_paths(&env::var_os("PATH").unwrap_or_default()).filter(is_usable),
        );
        Permit {
            path: path.unwrap_or_default(),
            grants: grants.trimmed(),
        }
    }

    /// Never the answers or the hidden files below it, nor `more`.
    fn grant(&self, top: &Path, more: &[&Secrets], grants: &mut Grants) {
        let split = grant_around(
            top,
            &[&[&self.answers, &self.hidden], more].concat(),
            grants,
        );
        // The names in the state are those of the students.
        split
            .iter()
            .filter(|it| !self.real_state.starts_with(it))
            .for_each(|folder| grants.add(folder, Right::List));
    }

    fn grant_installed(&self, top: &Path, grants: &mut Grants) {
        if top.is_absolute()
            && top
                .canonicalize()
                .is_ok_and(|real| !self.private.has(&real))
        {
            self.grant(top, &[&self.sources, &self.private], grants);
        }
    }

    /// The folder that has the tool in its `bin`. A virtual environment's tool is a link into a second one.
    fn installation_of(&self, tool: &Path) -> Grants {
        let mut grants = Grants::default().with(tool, Right::Read);
        for path in [tool.to_owned()].into_iter().chain(tool.canonicalize()) {
            let folder = path
                .parent()
                .filter(|folder| folder.ends_with("bin") || folder.ends_with("shims"));
            let Some(top) = folder.and_then(|folder| folder.parent()?.canonicalize().ok()) else {
                continue;
            };
            let is_mixed = self.private.has(&top)
                || self.private.lies_below(&top)
                || MIXED_FOLDERS.iter().any(|name| top.ends_with(name));
            let places = if is_mixed {
                vec![top.join("bin"), top.join("lib")]
            } else {
                vec![top]
            };
            places
                .iter()
                .for_each(|place| self.grant_installed(place, &mut grants));
        }
        grants
    }

    /// The headers, and the sources that are no program's, in its folder and below.
    fn helpers_of(&self, Program { main, language, .. }: &Program) -> Grants {
        let Some(folder) = main.parent().and_then(|it| it.canonicalize().ok()) else {
            return Grants::default();
        };
        self.helpers
            .get((folder.clone(), language.extensions.clone()), || {
                // Outside the root, it may lie in the home itself.
                let is_left_out = |path: &Path| {
                    let is_secret = self.sources.has(path) || self.answers.has(path);
                    is_secret
                        || path.is_symlink()
                        || files::is_clutter(path)
                        || (!path.starts_with(&self.real_root) && path.is_dir())
                };
                let is_code = |file: &PathBuf| {
                    let extension = files::extension_of(file);
                    HEADERS.contains(&extension.as_str())
                        || language.extensions.contains(&extension)
                };
                let found = files::files_below(&folder, is_left_out)
                    .flatten()
                    .filter(is_code);
                found.fold(Grants::default(), |grants, file| {
                    grants.with(&file, Right::Read)
                })
            })
    }
}
