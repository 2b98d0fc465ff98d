//! A built program, and the placeholders of a language's commands.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::origins::Origins;
use super::toolchain::{Tool, Toolchain};
use super::{Builder, decoded, included};
use crate::inputs::{Aspect, Disk, Inputs};
use crate::language::rust;
use crate::model::{DataPlace, Included, Language, Limits, Profile, Program};
use crate::process::{Command, Reads, Right};
use crate::sandbox::Permit;
use crate::support::digest::Hasher;
use crate::support::{files, links};

/// The name of `{exe}` in a build's folder.
pub const EXECUTABLE: &str = "program";
/// With `PATH`, all of the judge's environment that a solution sees, so that CI's tokens do not reach it.
pub(super) const PASSED_ON: [&str; 6] = [
    "HOME",
    LIBRARY_PATH,
    "JAVA_HOME",
    "VIRTUAL_ENV",
    "PYTHONPATH",
    "NODE_PATH",
];
const LIBRARY_PATH: &str = "LD_LIBRARY_PATH";
/// Tells a launcher which files beside the source are not to be imported.
const HIDDEN_FILES: &str = "JUDGE_HIDDEN_FILES";
/// The most that the JVM takes.
const MAX_STACK_FLAG_KIB: u64 = 1 << 20;

#[derive(Debug, Clone)]
pub struct Runnable {
    pub language: Arc<Language>,
    pub interpreter: Option<PathBuf>,
    /// The folders that its relative paths start from, the nearest first. Most programs have none.
    pub data_folders: Vec<PathBuf>,
    pub origins: Origins,
    pub is_a_submission: bool,
    /// In a sandbox.
    pub permit: Option<Permit>,
    places: Placeholders,
    /// These win over the language's own.
    env: BTreeMap<OsString, OsString>,
}

#[derive(Debug, Clone)]
pub struct Placeholders {
    /// The main one first.
    sources: Vec<PathBuf>,
    /// The judge's own. They go first, because a depfile covers only the last source.
    extras: Vec<PathBuf>,
    /// The build's own folder.
    dir: PathBuf,
    folder: PathBuf,
    root: PathBuf,
    class: String,
    checks_overflow: bool,
    language: Arc<Language>,
}

impl Builder {
    /// `folder` is the build's.
    pub(super) fn runnable(
        &self,
        program: &Program,
        toolchain: Option<&Toolchain>,
        folder: &Path,
    ) -> Runnable {
        let interpreter = toolchain.and_then(|toolchain| toolchain.interpreter.as_ref());
        let permit = toolchain
            .and_then(|it| self.permit(program, it))
            .map(|permit| permit.with(folder, Right::Read));
        let hidden = interpreter
            .map(|tool| self.namesakes(program.folder(), tool))
            .filter(|names| !names.is_empty());
        let (root, manifest) = (
            &self.disk.root,
            rust::cargo_manifest(program, &self.disk.root),
        );
        let origins = Origins {
            root: root.clone(),
            folder: program.folder().to_owned(),
            build_folder: folder.to_owned(),
            package: manifest
                .as_deref()
                .and_then(Path::parent)
                .map(Path::to_owned),
        };
        let data_folders = self.data_folders(program, folder);
        let program = &*included::as_built(program, folder);
        let program = &*decoded::as_built(program, folder, root);
        let (family, language) = (program.family(), program.language.clone());
        let launcher = family.runtime.launcher(program, folder, hidden.as_slice());
        let places = Placeholders::new(program, root, folder).with_main(launcher);
        let extra = self.extra_variables.get(language.name.clone(), || {
            family.runtime.extra_variable(&mut self.disk.files())
        });
        let extras = extra
            .into_iter()
            .chain(hidden.as_deref().map(|names| (HIDDEN_FILES, names)));
        let passed_on = PASSED_ON
            .iter()
            .chain(&["PATH"])
            .filter_map(|name| Some((name.into(), std::env::var_os(name)?)));
        let mut env: BTreeMap<OsString, _> = passed_on
            .chain([("LANG".into(), "C.UTF-8".into())])
            .collect();
        env.extend(
            permit
                .iter()
                .map(|permit| ("PATH".into(), permit.path.clone())),
        );
        env.retain(|name, _| language.env.keys().all(|own| name != own.as_str()));
        env.extend(extras.map(|(name, value)| (name.into(), places.fill(value, None))));
        if let Some((name, modules)) = family
            .runtime
            .drawing_modules(folder)
            .filter(|_| program.may_draw)
        {
            let rest = env
                .remove(OsStr::new(name))
                .or_else(|| Some(places.fill(language.env.get(name)?, None)));
            let folders = Vec::from_iter([modules.into_os_string()].into_iter().chain(rest));
            env.insert(name.into(), folders.join(OsStr::new(":")));
        }
        let interpreter = interpreter.map(|tool| tool.path.clone());
        Runnable {
            language,
            interpreter,
            data_folders,
            origins,
            is_a_submission: program.host.is_some(),
            permit,
            places,
            env,
        }
    }

    /// From its package's folder, or its own, up to the root.
    fn data_folders(&self, program: &Program, build_folder: &Path) -> Vec<PathBuf> {
        if program.data_place == DataPlace::ProblemFolder {
            let has_data = matches!(program.included, Some(Included::Folders { .. }));
            return Vec::from_iter(has_data.then(|| build_folder.join(included::FOLDER)));
        }
        let root = &self.disk.root;
        let manifest = rust::cargo_manifest(program, root);
        let home = manifest
            .as_deref()
            .and_then(Path::parent)
            .unwrap_or(program.home());
        let above = home
            .ancestors()
            .skip(1)
            .take_while(|folder| folder.starts_with(root));
        let root = (!home.starts_with(root)).then_some(root.as_path());
        [home]
            .into_iter()
            .chain(above)
            .chain(root)
            .map(Path::to_owned)
            .collect()
    }

    /// The solutions in `folder` that are named as the interpreter's own modules. Only a helper may stand in for one.
    fn namesakes(&self, folder: &Path, interpreter: &Tool) -> String {
        self.namesakes
            .get((interpreter.path.clone(), folder.to_owned()), || {
                let names = interpreter
                    .library
                    .iter()
                    .filter(|name| self.disk.solutions.contains(&folder.join(name)));
                Vec::from_iter(names.cloned().collect::<BTreeSet<_>>()).join(" ")
            })
    }
}

impl Runnable {
    pub fn with_variable(mut self, name: &str, value: String) -> Self {
        self.env.insert(name.into(), value.into());
        self
    }

    /// The folder is given apart, because `LD_PRELOAD` cannot hold a space.
    pub(super) fn preload(&mut self, library: &Path) {
        self.permit = self
            .permit
            .take()
            .map(|permit| permit.with(library, Right::Read));
        let folders = [library.with_file_name("").into()]
            .into_iter()
            .chain(self.env.remove(OsStr::new(LIBRARY_PATH)));
        self.env.insert(
            LIBRARY_PATH.into(),
            Vec::from_iter(folders).join(OsStr::new(":")),
        );
        self.env
            .insert("LD_PRELOAD".into(), files::name_of(library).into());
    }

    /// Whether it could have read the file itself.
    pub fn may_read(&self, file: &Path) -> bool {
        self.permit
            .as_ref()
            .is_none_or(|permit| permit.may_read(file))
    }

    /// What the build wrote, in a language that writes one.
    pub fn executable(&self) -> PathBuf {
        self.places.dir.join(EXECUTABLE)
    }

    /// Adds what runs of this program depend on, besides the paths in `reads`.
    pub fn add_unseen_inputs(&self, inputs: &mut Inputs, reads: &Reads, disk: &Disk) {
        inputs.command = Hasher::default()
            .digest(inputs.command)
            .variables(&PASSED_ON)
            .value(&self.env.get(OsStr::new(HIDDEN_FILES)))
            .finish();
        // `PATH` differs from one terminal to the next, and matters only to a program that starts another.
        if reads.started_others {
            inputs.add_variable("PATH");
        }
        if reads.is_partial {
            // It may have read anything. What is within its reach only tells `--watch` where to look.
            inputs.doubt();
            inputs.add_all_in_reach(&self.command(&Limits::default(), []), Aspect::Tree, disk);
        }
    }

    pub fn command(&self, limits: &Limits, extra: impl IntoIterator<Item = OsString>) -> Command {
        let mut args = self.places.expand(&self.language.run, Some(limits));
        if let Some(interpreter) = &self.interpreter {
            args[0] = interpreter.into();
        }
        args.extend(extra);
        Command {
            args,
            env: Vec::from_iter(BTreeMap::from_iter(
                self.places
                    .environment(Some(limits))
                    .chain(self.env.clone()),
            )),
        }
    }
}

impl Placeholders {
    pub fn new(program: &Program, root: &Path, dir: &Path) -> Self {
        Self {
            sources: program.sources().cloned().collect(),
            extras: Vec::new(),
            dir: dir.to_owned(),
            folder: program.folder().to_owned(),
            root: root.to_owned(),
            class: program.family().runtime.main_class(program),
            checks_overflow: program.profile == Profile::Judge,
            language: program.language.clone(),
        }
    }

    pub fn with_main(mut self, staged: Option<PathBuf>) -> Self {
        self.sources.splice(..usize::from(staged.is_some()), staged);
        self
    }

    pub fn with_extras(self, extras: Vec<PathBuf>) -> Self {
        Self { extras, ..self }
    }

    /// Makes `{folder}` the build's own, so that the compiler finds nothing that lies beside the source.
    pub fn without_neighbours(self) -> Self {
        Self {
            folder: self.dir.clone(),
            ..self
        }
    }

    pub fn depfile(&self) -> PathBuf {
        self.dir.join("inputs.d")
    }

    /// With relative sources, a compiler's messages name files as the user does.
    pub fn with_sources_from(self, base: &Path) -> Self {
        let relative = |path: &PathBuf| match files::relative(path, base) {
            // A compiler would take such a name for an option.
            name if matches!(name.as_os_str().as_encoded_bytes(), [b'-' | b'@', ..]) => {
                Path::new(".").join(name)
            }
            name => name.to_owned(),
        };
        let [sources, extras] =
            [&self.sources, &self.extras].map(|paths| paths.iter().map(relative).collect());
        Self {
            sources,
            extras,
            ..self
        }
    }

    pub fn expand(&self, template: &[String], limits: Option<&Limits>) -> Vec<OsString> {
        let sources = || {
            self.extras
                .iter()
                .chain(&self.sources)
                .flat_map(|source| self.language.family().staging.source_arguments(source))
        };
        let expand = |word: &String| {
            if word == "{sources}" {
                sources().collect()
            } else {
                vec![self.fill(word, limits)]
            }
        };
        template.iter().flat_map(expand).collect()
    }

    pub fn environment(
        &self,
        limits: Option<&Limits>,
    ) -> impl Iterator<Item = (OsString, OsString)> {
        self.language
            .env
            .iter()
            .map(move |(name, value)| (name.into(), self.fill(value, limits)))
    }

    /// In one pass, so that braces in a file's name stay as they are.
    fn fill(&self, template: &str, limits: Option<&Limits>) -> OsString {
        let mut pieces = template.split('{');
        let mut filled = OsString::from(pieces.next().unwrap_or_default());
        for piece in pieces {
            match piece
                .split_once('}')
                .and_then(|(name, rest)| Some((self.value(name, limits)?, rest)))
            {
                Some((value, rest)) => filled.extend([&value, OsStr::new(rest)]),
                None => filled.extend([OsStr::new("{"), OsStr::new(piece)]),
            }
        }
        filled
    }

    fn value(&self, name: &str, limits: Option<&Limits>) -> Option<OsString> {
        let limits = limits.copied().unwrap_or_default();
        Some(match name {
            "source" => self.sources[0].clone().into(),
            "exe" => self.dir.join(EXECUTABLE).into(),
            "depfile" => self.depfile().into(),
            "dir" => self.dir.clone().into(),
            "folder" => links::plain(&self.folder).into(),
            "root" => links::plain(&self.root).into(),
            "class" => self.class.clone().into(),
            "overflow_checks" => if self.checks_overflow { "on" } else { "off" }.into(),
            // A little under the real stack, so that the runtime notices an overflow before the kernel does.
            "stack_kib" => (limits.stack.as_kib() * 31 / 32)
                .min(MAX_STACK_FLAG_KIB)
                .to_string()
                .into(),
            "stack_bytes" => limits.stack.0.to_string().into(),
            // Above the limit, so that the limit is what stops a program and not its runtime.
            "heap_mib" => (2 * limits.memory.as_mib() + 64).to_string().into(),
            _ => return None,
        })
    }
}
