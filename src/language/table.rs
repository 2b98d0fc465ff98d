//! The table of languages: the built-in ones, changed by the user's settings.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, bail, ensure};

use super::Variant;
use super::source::is_among;
use crate::model::Language;
use crate::support::{files, words};

/// A file with one of these is surely meant as a program, so it must not be passed over in silence.
const OTHER_EXTENSIONS: &str = "\
    adb apl asm bf clj cob cr d dart erl ex exs f90 fs groovy jl kts lisp lua ml nim pas php pl py2 r rkt scala \
    scm swift tcl ts vb zig";
const NO_SOURCES: &str = "\
    txt md pdf tex html png jpg svg json toml yml yaml csv log zip h hh hpp o hi exe class jar pyc in inp out cor ans";

/// The user's come first, so that their extensions win.
#[derive(Debug)]
pub struct Languages(pub Vec<Arc<Language>>);

impl Languages {
    pub fn built_in() -> Self {
        let table: BTreeMap<String, Variant> =
            toml::from_str(include_str!("languages.toml")).expect("the built-in table is valid");
        let language = |(name, variant): (String, Variant)| {
            Arc::new(variant.of(Language {
                name,
                ..Language::default()
            }))
        };
        Self(table.into_iter().map(language).collect())
    }

    pub fn configure(&mut self, name: &str, variant: Variant) -> Result<()> {
        ensure!(
            variant.language.is_none(),
            "`language` is a key of a [compilers.NAME] table"
        );
        let known = self
            .0
            .iter()
            .position(|language| language.name == name)
            .map(|index| self.0.remove(index));
        if known.is_none() && !variant.has_extensions() {
            let names = self.0.iter().map(|language| language.name.as_str());
            bail!(
                "`{name}` is not a built-in language, so it needs `extensions`{}",
                words::nearest(name, names)
            );
        }
        let base = known.map_or_else(
            || Language {
                name: name.into(),
                ..Language::default()
            },
            Arc::unwrap_or_clone,
        );
        self.0.insert(
            0,
            Arc::new(variant.checked(base, &format!("language `{name}`"))?),
        );
        Ok(())
    }

    pub fn named(&self, name: &str) -> Option<&Arc<Language>> {
        self.0.iter().find(|language| language.name == name)
    }

    pub fn of(&self, source: &Path) -> Option<Arc<Language>> {
        let by_extension = |wanted: &str| {
            self.0.iter().find(|language| {
                language
                    .extensions
                    .iter()
                    .any(|extension| extension == wanted)
            })
        };
        let extension = source.extension()?.to_str()?;
        let language =
            by_extension(extension).or_else(|| by_extension(&extension.to_ascii_lowercase()))?;
        Some(
            language
                .family()
                .syntax
                .real_extension(source)
                .and_then(by_extension)
                .unwrap_or(language)
                .clone(),
        )
    }

    /// A source file in a language that is not in the table.
    pub fn is_unknown(&self, file: &Path) -> bool {
        let extension = files::extension_of(file);
        let is_named_so = files::stem_of(file) == "solution" && !extension.is_empty();
        let is_source = is_among(&extension, OTHER_EXTENSIONS)
            || (is_named_so && !is_among(&extension, NO_SOURCES));
        // `main.d` is far more often a depfile than a program in D.
        let is_a_rule = |start: &[u8]| {
            start
                .split(|&byte| byte == b' ')
                .next()
                .is_some_and(|word| word.ends_with(b":"))
        };
        let is_depfile = extension == "d"
            && files::read_start(file, 256).is_ok_and(|(start, _)| is_a_rule(&start));
        is_source && !is_depfile && self.of(file).is_none()
    }
}

impl Language {
    pub fn has_extension_of(&self, file: &Path) -> bool {
        self.extensions.contains(&files::extension_of(file))
    }

    /// The heading of its settings.
    pub fn table(&self) -> String {
        let kind = if self.compiler.is_some() {
            "compilers"
        } else {
            "languages"
        };
        format!(
            "[{kind}.{}]",
            toml_edit::Key::new(self.compiler_name()).display_repr()
        )
    }
}
