//! The table of languages: the built-in ones, changed by the user's settings.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, bail, ensure};

use super::source::is_among;
use super::variant::{self, Variant};
use crate::model::Language;
use crate::support::{files, words};

/// A file with one of these is surely meant as a program, so it must not be passed over in silence.
const OTHER_LANGUAGES: &str = "\
    adb apl asm bf clj cob cr d dart erl ex exs f90 fs groovy jl kts lisp lua ml nim pas php pl \
    py2 r rkt scala scm swift tcl ts vb zig";
/// Even a file called `solution` is no program if it has one of these extensions.
const NOT_SOURCES: &str = "\
    txt md pdf tex html png jpg svg json toml yml yaml csv log zip tar h hh hpp o hi exe class jar pyc \
    in inp out cor ans";

/// The user's languages come first, so that their extensions win.
#[derive(Debug)]
pub struct Languages(pub Vec<Arc<Language>>);

impl Languages {
    pub fn built_in() -> Self {
        let mut languages = Vec::new();
        for (name, variant) in variant::built_in(include_str!("languages.toml")) {
            languages.push(Arc::new(variant.apply_to(blank_language(&name))));
        }
        Self(languages)
    }

    /// Applies the user's table `[languages.NAME]`.
    pub fn configure(&mut self, name: &str, variant: Variant) -> Result<()> {
        ensure!(
            variant.language.is_none(),
            "`language` is a key of a [compilers.NAME] table"
        );
        let base = match self.0.iter().position(|language| language.name == name) {
            Some(index) => Arc::unwrap_or_clone(self.0.remove(index)),
            None if variant.has_extensions() => blank_language(name),
            None => bail!(
                "`{name}` is not a built-in language, so it needs `extensions`{}",
                self.nearest_to(name)
            ),
        };
        let language = variant.try_apply_to(base, &format!("language `{name}`"))?;
        self.0.insert(0, Arc::new(language));
        Ok(())
    }

    pub fn named(&self, name: &str) -> Option<&Arc<Language>> {
        self.0.iter().find(|language| language.name == name)
    }

    pub fn of(&self, source: &Path) -> Option<Arc<Language>> {
        let extension = source.extension()?.to_str()?;
        let language = self
            .with_extension(extension)
            .or_else(|| self.with_extension(&extension.to_ascii_lowercase()))?;
        let real_extension = language.family().syntax.real_extension(source);
        let real_language = real_extension.and_then(|it| self.with_extension(it));
        Some(real_language.unwrap_or(language).clone())
    }

    /// Whether the file is a source in a language that is not in the table.
    pub fn is_unknown(&self, file: &Path) -> bool {
        looks_like_a_source(file) && !is_depfile(file) && self.of(file).is_none()
    }

    /// The end of a message about a misspelt name.
    pub(super) fn nearest_to(&self, name: &str) -> String {
        words::nearest(name, self.0.iter().map(|language| language.name.as_str()))
    }

    fn with_extension(&self, extension: &str) -> Option<&Arc<Language>> {
        let mut languages = self.0.iter();
        languages.find(|language| language.extensions.iter().any(|it| it == extension))
    }
}

impl Language {
    pub fn has_extension_of(&self, file: &Path) -> bool {
        self.extensions.contains(&files::extension_of(file))
    }

    /// The heading of the language's settings.
    pub fn table(&self) -> String {
        let key = toml_edit::Key::new(self.compiler_name());
        match self.compiler {
            Some(_) => format!("[compilers.{}]", key.display_repr()),
            None => format!("[languages.{}]", key.display_repr()),
        }
    }
}

fn blank_language(name: &str) -> Language {
    Language {
        name: name.into(),
        ..Language::default()
    }
}

fn looks_like_a_source(file: &Path) -> bool {
    let extension = files::extension_of(file);
    if is_among(&extension, OTHER_LANGUAGES) {
        return true;
    }
    files::stem_of(file) == "solution"
        && !extension.is_empty()
        && !is_among(&extension, NOT_SOURCES)
}

/// `main.d` is far more often a depfile than a program in D.
fn is_depfile(file: &Path) -> bool {
    if files::extension_of(file) != "d" {
        return false;
    }
    let (start, _) = files::read_start(file, 256).unwrap_or_default();
    let first_word = start.split(|&byte| byte == b' ').next();
    first_word.is_some_and(|word| word.ends_with(b":"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::families;

    #[test]
    fn every_built_in_language_names_a_family_that_exists() {
        for language in Languages::built_in().0 {
            let family = language.family.as_deref();
            let exists = family.is_none_or(|name| families::named(name).is_some());
            assert!(exists, "add {family:?} to FAMILIES");
        }
    }

    #[test]
    fn a_file_has_a_language_or_is_an_unknown_source_or_is_neither() {
        let languages = Languages::built_in();
        for (file, language, is_unknown) in [
            ("a.c", Some("c"), false),
            ("a.C", Some("cpp"), false),
            ("a.PY", Some("python"), false),
            ("a.cob", None, true),
            ("solution.xyz", None, true),
            ("solution.txt", None, false),
            ("a.xyz", None, false),
        ] {
            let found = languages.of(file.as_ref());
            assert_eq!(found.as_ref().map(|it| &*it.name), language, "{file}");
            assert_eq!(languages.is_unknown(file.as_ref()), is_unknown, "{file}");
        }
    }
}
