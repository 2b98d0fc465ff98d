//! Fills in the `{placeholders}` of a language's commands.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::model::{Language, Limits, Profile, Program};
use crate::support::{files, links};

/// The name of `{exe}` in a build's folder.
pub const EXECUTABLE: &str = "program";
/// The name of `{depfile}` in a build's folder.
pub const DEPFILE: &str = "inputs.d";
/// The most that the JVM takes.
const MAX_STACK_FLAG_KIB: u64 = 1 << 20;

#[derive(Debug, Clone)]
pub struct Placeholders {
    pub main: PathBuf,
    pub others: Vec<PathBuf>,
    /// The judge's own sources.
    pub extras: Vec<PathBuf>,
    pub build_folder: PathBuf,
    /// Where the compiler may look for what the main source needs.
    pub source_folder: PathBuf,
    /// A build has the usual limits here, though it is not held to them.
    pub limits: Limits,
    root: PathBuf,
    class: String,
    checks_overflow: bool,
    language: Arc<Language>,
}

impl Placeholders {
    pub fn new(program: &Program, root: &Path, build_folder: &Path) -> Self {
        Self {
            main: program.main.clone(),
            others: program.others.clone(),
            extras: Vec::new(),
            build_folder: build_folder.to_owned(),
            source_folder: program.folder().to_owned(),
            limits: Limits::default(),
            root: root.to_owned(),
            class: program.family().runtime.main_class(program),
            checks_overflow: program.profile == Profile::Judge,
            language: program.language.clone(),
        }
    }

    /// With relative sources, a compiler's messages name files as the user does.
    pub fn with_sources_relative_to(mut self, folder: &Path) -> Self {
        self.main = relative_argument(&self.main, folder);
        for source in self.others.iter_mut().chain(&mut self.extras) {
            *source = relative_argument(source, folder);
        }
        self
    }

    pub fn executable(&self) -> PathBuf {
        self.build_folder.join(EXECUTABLE)
    }

    pub fn depfile(&self) -> PathBuf {
        self.build_folder.join(DEPFILE)
    }

    pub fn expand(&self, command: &[String]) -> Vec<OsString> {
        let mut args = Vec::new();
        for word in command {
            if word == "{sources}" {
                args.extend(self.source_arguments());
            } else {
                args.push(self.fill(word));
            }
        }
        args
    }

    /// The language's own variables.
    pub fn environment(&self) -> Vec<(OsString, OsString)> {
        let variables = self.language.env.iter();
        variables
            .map(|(name, value)| (name.into(), self.fill(value)))
            .collect()
    }

    /// Works in one pass, so that braces in a file's name stay as they are.
    pub fn fill(&self, template: &str) -> OsString {
        let mut pieces = template.split('{');
        let mut filled = OsString::from(pieces.next().unwrap_or_default());
        for piece in pieces {
            if let Some((name, rest)) = piece.split_once('}')
                && let Some(value) = self.value(name)
            {
                filled.extend([&value, OsStr::new(rest)]);
            } else {
                filled.extend([OsStr::new("{"), OsStr::new(piece)]);
            }
        }
        filled
    }

    /// The judge's own sources go first, because a depfile covers only the last source.
    fn source_arguments(&self) -> impl Iterator<Item = OsString> {
        let staging = self.language.family().staging;
        let sources = self.extras.iter().chain([&self.main]).chain(&self.others);
        sources.flat_map(|source| staging.source_arguments(source))
    }

    fn value(&self, name: &str) -> Option<OsString> {
        let value = match name {
            "source" => self.main.clone().into(),
            "exe" => self.executable().into(),
            "depfile" => self.depfile().into(),
            "dir" => self.build_folder.clone().into(),
            "folder" => links::plain(&self.source_folder).into(),
            "root" => links::plain(&self.root).into(),
            "class" => self.class.clone().into(),
            "overflow_checks" if self.checks_overflow => "on".into(),
            "overflow_checks" => "off".into(),
            "stack_kib" => stack_kib(&self.limits).to_string().into(),
            "stack_bytes" => self.limits.stack.0.to_string().into(),
            "heap_mib" => heap_mib(&self.limits).to_string().into(),
            _ => return None,
        };
        Some(value)
    }
}

/// A little under the real stack, so that the runtime notices an overflow before the kernel does.
fn stack_kib(limits: &Limits) -> u64 {
    (limits.stack.as_kib() * 31 / 32).min(MAX_STACK_FLAG_KIB)
}

/// Above the limit, so that the limit is what stops a program, and not its runtime.
fn heap_mib(limits: &Limits) -> u64 {
    2 * limits.memory.as_mib() + 64
}

fn relative_argument(file: &Path, folder: &Path) -> PathBuf {
    let name = files::relative(file, folder);
    // A compiler would take such a name for an option.
    if matches!(name.as_os_str().as_encoded_bytes(), [b'-' | b'@', ..]) {
        return Path::new(".").join(name);
    }
    name.to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn placeholders(main: &str) -> Placeholders {
        let program = Program::new(main.into(), Arc::default());
        Placeholders::new(&program, "/root".as_ref(), "/build".as_ref())
    }

    #[test]
    fn only_known_names_are_filled_and_only_once() {
        for (template, filled) in [
            ("-out:{dir}/a.jar", "-out:/build/a.jar"),
            ("{source}", "/root/{exe}.c"),
            ("{exe}{exe}", "/build/program/build/program"),
            ("{ print {dir} } {other", "{ print /build } {other"),
            ("-Xmx{heap_mib}m", "-Xmx1088m"),
        ] {
            assert_eq!(placeholders("/root/{exe}.c").fill(template), filled);
        }
    }

    #[test]
    fn a_relative_source_never_looks_like_an_option() {
        for (source, argument) in [
            ("/root/p/a.c", "p/a.c"),
            ("/root/-a.c", "./-a.c"),
            ("/root/@a.c", "./@a.c"),
            ("/elsewhere/a.c", "/elsewhere/a.c"),
        ] {
            let relative = placeholders(source).with_sources_relative_to("/root".as_ref());
            assert_eq!(relative.expand(&["{sources}".into()]), [argument]);
        }
    }
}
