//! A built program, and the placeholders of a language's commands.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::slot::Record;
use super::staging;
use super::surroundings::Surroundings;
use super::toolchain::Toolchain;
use crate::model::{Language, Limits, Program};
use crate::process::Command;
use crate::support::digest::{Digest, Hasher};
use crate::support::files;

/// All of the judge's environment that a solution sees, so that CI's tokens do not reach it.
const PASSED_ON: [&str; 7] = ["PATH", "HOME", "LD_LIBRARY_PATH", "JAVA_HOME", "VIRTUAL_ENV", "PYTHONPATH", "NODE_PATH"];
/// The most that the JVM takes.
const MAX_STACK_FLAG_KIB: u64 = 1 << 20;

#[derive(Debug, Clone)]
pub struct Runnable {
    /// Changes with anything that the program's behaviour depends on.
    pub key: Digest,
    pub language: Arc<Language>,
    pub interpreter: Option<PathBuf>,
    built_from: Vec<PathBuf>,
    surroundings: Surroundings,
    places: Placeholders,
    env: Vec<(OsString, OsString)>,
}

#[derive(Debug, Clone)]
pub struct Placeholders {
    pub source: PathBuf,
    pub sources: Vec<PathBuf>,
    /// The build's own folder.
    pub dir: PathBuf,
    folder: PathBuf,
    root: PathBuf,
    class: String,
    is_cpp: bool,
}

impl Runnable {
    pub(super) fn new(
        program: &Program,
        toolchain: &Toolchain,
        mut places: Placeholders,
        record: &Record,
        surroundings: Surroundings,
    ) -> Self {
        places.source = staging::script(program, &places.dir).unwrap_or(places.source);
        let passed_on = PASSED_ON.iter().filter_map(|name| Some((name.into(), std::env::var_os(name)?)));
        let mut env: Vec<_> = passed_on.chain([("LANG".into(), "C.UTF-8".into())]).collect();
        for (name, value) in places.environment(&program.language) {
            env.retain(|(other, _)| *other != name);
            env.push((name, value));
        }
        if surroundings.has_doubtful_bytecode() {
            // Python then compiles every module anew, which is slow but true.
            env.push(("PYTHONPYCACHEPREFIX".into(), places.dir.join("bytecode").into()));
        }
        Self {
            key: Hasher::default().digest(record.key()).digest(surroundings.digest()).finish(),
            language: program.language.clone(),
            interpreter: toolchain.interpreter.clone(),
            built_from: record.inputs.iter().map(|input| places.root.join(input)).collect(),
            surroundings,
            places,
            env,
        }
    }

    /// What each run may read anew, as an interpreter does.
    pub fn live_files(&self) -> impl Iterator<Item = &PathBuf> {
        self.surroundings.files()
    }

    /// What the build wrote, in a language that writes one.
    pub fn executable(&self) -> PathBuf {
        self.places.exe()
    }

    /// Every file that its behaviour depends on.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.built_from.iter().chain(self.live_files())
    }

    pub fn command(&self, limits: &Limits, extra: impl IntoIterator<Item = OsString>) -> Command {
        let mut args = self.places.expand(&self.language.run, Some(limits));
        if let Some(interpreter) = &self.interpreter {
            args[0] = interpreter.into();
        }
        args.extend(extra);
        Command { args, env: self.env.clone() }
    }
}

impl Placeholders {
    pub fn new(program: &Program, root: &Path, dir: &Path) -> Self {
        Self {
            source: program.main.clone(),
            sources: program.sources().cloned().collect(),
            dir: dir.to_owned(),
            folder: program.folder().to_owned(),
            root: root.to_owned(),
            class: staging::main_class(program),
            is_cpp: program.language.name == "cpp",
        }
    }

    pub fn exe(&self) -> PathBuf {
        self.dir.join("program")
    }

    pub fn depfile(&self) -> PathBuf {
        self.dir.join("inputs.d")
    }

    /// With relative sources, a compiler's messages name files as the user does.
    pub fn with_sources_from(&self, base: &Path) -> Self {
        let relative = |path: &PathBuf| match files::relative(path, base) {
            option
                if option.as_os_str().as_encoded_bytes().starts_with(b"-")
                    || option.as_os_str().as_encoded_bytes().starts_with(b"@") =>
            {
                Path::new(".").join(option)
            }
            path => path.to_owned(),
        };
        Self { source: relative(&self.source), sources: self.sources.iter().map(relative).collect(), ..self.clone() }
    }

    pub fn with_only(&self, source: &Path) -> Self {
        Self { source: source.to_owned(), sources: vec![source.to_owned()], ..self.clone() }
    }

    pub fn expand(&self, template: &[String], limits: Option<&Limits>) -> Vec<OsString> {
        let mut args = Vec::with_capacity(template.len());
        for argument in template {
            match argument.as_str() {
                "{sources}" => args.extend(self.sources.iter().flat_map(|source| self.source_args(source))),
                _ => args.push(self.fill(argument, limits)),
            }
        }
        args
    }

    /// A C file in a C++ program is still C.
    fn source_args(&self, source: &Path) -> Vec<OsString> {
        match self.is_cpp && source.extension().is_some_and(|extension| extension == "c") {
            true => vec!["-xc".into(), source.into(), "-xc++".into()],
            false => vec![source.into()],
        }
    }

    pub fn environment(&self, language: &Language) -> impl Iterator<Item = (OsString, OsString)> {
        language.env.iter().map(|(name, value)| (name.into(), self.fill(value, None)))
    }

    /// In one pass, so that braces in a file's name stay as they are.
    fn fill(&self, template: &str, limits: Option<&Limits>) -> OsString {
        let mut pieces = template.split('{');
        let mut filled = OsString::from(pieces.next().unwrap_or_default());
        for piece in pieces {
            match piece.split_once('}').and_then(|(name, rest)| Some((self.value(name, limits)?, rest))) {
                Some((value, rest)) => filled.extend([&value, OsStr::new(rest)]),
                None => filled.extend([OsStr::new("{"), OsStr::new(piece)]),
            }
        }
        filled
    }

    fn value(&self, name: &str, limits: Option<&Limits>) -> Option<OsString> {
        let limits = limits.copied().unwrap_or_default();
        Some(match name {
            "source" => self.source.clone().into(),
            "exe" => self.exe().into(),
            "depfile" => self.depfile().into(),
            "dir" => self.dir.clone().into(),
            "folder" => self.folder.clone().into(),
            "root" => self.root.clone().into(),
            "class" => self.class.clone().into(),
            // A little under the real stack, so that the runtime notices an overflow before the kernel does.
            "stack_kib" => (limits.stack.as_kib() * 31 / 32).min(MAX_STACK_FLAG_KIB).to_string().into(),
            // Above the limit, so that the limit is what stops a program and not its runtime.
            "heap_mib" => (2 * limits.memory.as_mib() + 64).to_string().into(),
            _ => return None,
        })
    }
}
