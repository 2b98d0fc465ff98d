//! The table of languages: the built-in ones, changed by the user's settings.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, bail};
use serde::Deserialize;

use super::FAMILIES;
use super::source::is_among;
use crate::model::Language;
use crate::support::{files, words};

const PLACEHOLDERS: [&str; 11] = [
    "source",
    "sources",
    "exe",
    "depfile",
    "dir",
    "folder",
    "root",
    "class",
    "stack_kib",
    "heap_mib",
    "overflow_checks",
];

/// A file with one of these is surely meant as a program, so it must not be passed over in silence.
const OTHER_EXTENSIONS: &str = "\
    adb apl asm bf clj cob cr cs d dart erl ex exs f90 fs groovy jl kt kts lisp lua ml nim pas php pl r rb rkt scala \
    scm swift tcl ts vb zig";
const NO_SOURCES: &str = "\
    txt md pdf tex html png jpg svg json toml yml yaml csv log zip h hh hpp o hi exe class jar pyc in inp out cor ans";

/// Changes to a language, such as another compiler or more flags. A `[languages.NAME]` table is one.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Variant {
    family: Option<String>,
    extensions: Option<Vec<String>>,
    build: Option<Vec<String>>,
    /// Appended to `build`.
    flags: Vec<String>,
    run: Option<Vec<String>>,
    version: Option<Vec<String>>,
    env: BTreeMap<String, String>,
    out_of_memory: Option<Vec<String>>,
}

/// The user's come first, so that their extensions win.
#[derive(Debug)]
pub struct Languages(pub Vec<Arc<Language>>);

impl Languages {
    pub fn built_in() -> Self {
        let table: BTreeMap<String, Variant> =
            toml::from_str(include_str!("languages.toml")).expect("the built-in table is valid");
        let language = |(name, variant): (String, Variant)| {
            Arc::new(Language { has_custom_build: false, ..variant.of(Language { name, ..Language::default() }) })
        };
        Self(table.into_iter().map(language).collect())
    }

    pub fn configure(&mut self, name: &str, variant: Variant) -> Result<()> {
        let known = self.0.iter().position(|language| language.name == name).map(|index| self.0.remove(index));
        let base = known.map_or_else(|| Language { name: name.into(), ..Language::default() }, Arc::unwrap_or_clone);
        if !variant.flags.is_empty() && variant.build.as_ref().unwrap_or(&base.build).is_empty() {
            bail!("language `{name}` has `flags`, but no `build` command to add them to");
        }
        let language = variant.of(base);
        let families = FAMILIES.map(|(name, _)| name);
        if let Some(family) = language.family.as_deref().filter(|family| !families.contains(family)) {
            bail!("unknown family `{family}`{}", words::nearest(family, families));
        }
        if language.extensions.is_empty() {
            let names = self.0.iter().map(|language| language.name.as_str());
            bail!("`{name}` is not a built-in language, so it needs `extensions`{}", words::nearest(name, names));
        }
        if language.run.is_empty() || (language.build.is_empty() && language.run[0] == "{exe}") {
            bail!("language `{name}` needs a `run` command, or a `build` command that writes {{exe}}");
        }
        for argument in language.build.iter().chain(&language.run) {
            check_placeholders(argument)?;
        }
        self.0.insert(0, Arc::new(language));
        Ok(())
    }

    pub fn of(&self, source: &Path) -> Option<Arc<Language>> {
        let by_extension = |wanted: &str| {
            self.0.iter().find(|language| language.extensions.iter().any(|extension| extension == wanted))
        };
        let extension = source.extension()?.to_str()?;
        let language = by_extension(extension).or_else(|| by_extension(&extension.to_ascii_lowercase()))?;
        Some(language.family().real_extension(source).and_then(by_extension).unwrap_or(language).clone())
    }

    /// A source file in a language that is not in the table.
    pub fn is_unknown(&self, file: &Path) -> bool {
        let extension = files::extension_of(file);
        let is_named_so = files::stem_of(file) == "solution" && !extension.is_empty();
        let is_source = is_among(&extension, OTHER_EXTENSIONS) || (is_named_so && !is_among(&extension, NO_SOURCES));
        // `main.d` is far more often a depfile than a program in D.
        let is_a_rule =
            |start: &[u8]| start.split(|&byte| byte == b' ').next().is_some_and(|word| word.ends_with(b":"));
        let is_depfile = extension == "d" && files::read_start(file, 256).is_ok_and(|(start, _)| is_a_rule(&start));
        is_source && !is_depfile && self.of(file).is_none()
    }
}

impl Variant {
    /// The language that these changes make of `base`.
    pub fn of(self, mut base: Language) -> Language {
        base.env.extend(self.env);
        let without_dot = |extension: &String| extension.trim_start_matches('.').to_owned();
        Language {
            family: self.family.or(base.family),
            extensions: self.extensions.unwrap_or(base.extensions).iter().map(without_dot).collect(),
            has_custom_build: base.has_custom_build || self.build.is_some() || !self.flags.is_empty(),
            build: [self.build.unwrap_or(base.build), self.flags].concat(),
            run: self.run.unwrap_or(if base.run.is_empty() { vec!["{exe}".into()] } else { base.run }),
            version: self.version.unwrap_or(base.version),
            out_of_memory: self.out_of_memory.unwrap_or(base.out_of_memory),
            ..base
        }
    }
}

/// Braces may also be code for an interpreter, so only a near miss is refused.
fn check_placeholders(argument: &str) -> Result<()> {
    let braced = argument.match_indices('{').filter(|(at, _)| !argument[..*at].ends_with('$'));
    for name in braced.filter_map(|(at, _)| Some(argument[at + 1..].split_once('}')?.0)) {
        let is_near = name.len() > 2 && PLACEHOLDERS.iter().any(|known| strsim::damerau_levenshtein(name, known) <= 2);
        let is_whole = argument.len() == name.len() + 2
            && !name.is_empty()
            && name.chars().all(|letter| letter.is_ascii_lowercase());
        if name == "sources" && !is_whole {
            bail!("{{sources}} must be an argument by itself");
        }
        if !PLACEHOLDERS.contains(&name) && (is_near || is_whole) {
            bail!("unknown placeholder {{{name}}}{}", words::nearest(name, PLACEHOLDERS));
        }
    }
    Ok(())
}
