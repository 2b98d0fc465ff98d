//! Named compilers. Each is a variant of a language, and each language is also its own compiler.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::{Languages, Variant};
use crate::model::Language;
use crate::support::words;

/// The user's come first.
#[derive(Debug)]
pub struct Compilers(pub Vec<Arc<Language>>);

impl Compilers {
    /// They inherit from the languages as the user has set those.
    pub fn built_in(languages: &Languages) -> Self {
        let table: BTreeMap<String, Variant> =
            toml::from_str(include_str!("compilers.toml")).expect("the built-in table is valid");
        let compiler = |(name, variant): (String, Variant)| {
            let base = languages.named(variant.language.as_deref()?)?;
            Some(Arc::new(Language {
                compiler: Some(name),
                ..variant.of(Language::clone(base))
            }))
        };
        Self(
            table
                .into_iter()
                .filter_map(compiler)
                .chain(languages.0.iter().cloned())
                .collect(),
        )
    }

    pub fn configure(&mut self, name: &str, variant: Variant, languages: &Languages) -> Result<()> {
        ensure!(
            languages.named(name).is_none(),
            "`{name}` is a language; change it in [languages.{name}]"
        );
        let known = self
            .named(name)
            .ok()
            .filter(|known| variant.language.as_ref().is_none_or(|it| *it == known.name));
        let base = match (known, variant.language.as_deref()) {
            (Some(known), _) => Language::clone(known),
            (None, language) => {
                let language = language.with_context(|| {
                    format!("compiler `{name}` needs a `language`, such as \"cpp\"")
                })?;
                let names = languages.0.iter().map(|known| known.name.as_str());
                let unknown = || {
                    format!(
                        "unknown language `{language}`{}",
                        words::nearest(language, names)
                    )
                };
                Language {
                    compiler: Some(name.into()),
                    ..Language::clone(languages.named(language).with_context(unknown)?)
                }
            }
        };
        ensure!(
            !variant.has_extensions(),
            "a compiler has no `extensions`; set them in [languages.{}]",
            base.name
        );
        self.0.insert(
            0,
            Arc::new(variant.checked(base, &format!("compiler `{name}`"))?),
        );
        Ok(())
    }

    /// `XX` may stand for `++`, as it does in Jutge.org's ids.
    pub fn named(&self, name: &str) -> Result<&Arc<Language>> {
        let find = |name: &str| {
            self.0
                .iter()
                .find(|compiler| compiler.compiler_name() == name)
        };
        let names = || self.0.iter().map(|compiler| compiler.compiler_name());
        let unknown = || format!("unknown compiler `{name}`{}", words::nearest(name, names()));
        find(name)
            .or_else(|| find(&name.replace("XX", "++")))
            .with_context(unknown)
    }

    /// The first of these that is for the language.
    pub fn first_for<'n>(
        &self,
        language: &str,
        names: impl IntoIterator<Item = &'n String>,
    ) -> Option<&Arc<Language>> {
        names
            .into_iter()
            .filter_map(|name| self.named(name).ok())
            .find(|compiler| compiler.name == language)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_compiler_inherits_the_keys_that_it_leaves_out() {
        let variant = |text: &str| toml::from_str::<Variant>(text).unwrap();
        let mut languages = Languages::built_in();
        languages
            .configure("cpp", variant("flags = ['-DA']"))
            .unwrap();
        let mut compilers = Compilers::built_in(&languages);
        compilers
            .configure(
                "clang",
                variant("language = 'cpp'\nbuild = ['clang++']"),
                &languages,
            )
            .unwrap();
        compilers
            .configure("P1XX", variant("flags = ['-DB']"), &languages)
            .unwrap();

        assert_eq!(
            compilers.named("clang").unwrap().build_command(),
            ["clang++", "-DA"]
        );
        let names = ["pypy", "P1++", "clang"].map(String::from);
        let strict = compilers.first_for("cpp", &names).unwrap();
        assert!(strict.build.contains(&"-Wshadow".into()) && strict.flags == ["-DB"]);
        assert_eq!(compilers.first_for("java", &names), None);
    }
}
