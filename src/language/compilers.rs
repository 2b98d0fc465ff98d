//! Named compilers. Each is a variant of a language, and each language is also its own compiler.

use std::sync::Arc;

use anyhow::{Result, bail, ensure};

use super::table::Languages;
use super::variant::{self, Variant};
use crate::model::Language;
use crate::support::words;

/// The user's compilers come first.
#[derive(Debug)]
pub struct Compilers(pub Vec<Arc<Language>>);

impl Compilers {
    /// The built-in compilers inherit from the languages as the user has set those.
    pub fn built_in(languages: &Languages) -> Self {
        let mut compilers = Vec::new();
        for (name, variant) in variant::built_in(include_str!("compilers.toml")) {
            if let Ok(base) = new_compiler(&name, &variant, languages) {
                compilers.push(Arc::new(variant.apply_to(base)));
            }
        }
        compilers.extend(languages.0.iter().cloned());
        Self(compilers)
    }

    /// Applies the user's table `[compilers.NAME]`.
    pub fn configure(&mut self, name: &str, variant: Variant, languages: &Languages) -> Result<()> {
        ensure!(
            languages.named(name).is_none(),
            "`{name}` is a language; change it in [languages.{name}]"
        );
        let base = match (self.named(name), &variant.language) {
            (Ok(known), None) => Language::clone(known),
            (Ok(known), Some(language)) if *language == known.name => Language::clone(known),
            _ => new_compiler(name, &variant, languages)?,
        };
        ensure!(
            !variant.has_extensions(),
            "a compiler has no `extensions`; set them in [languages.{}]",
            base.name
        );
        let compiler = variant.try_apply_to(base, &format!("compiler `{name}`"))?;
        self.0.insert(0, Arc::new(compiler));
        Ok(())
    }

    /// `XX` may stand for `++`, as it does in Jutge.org's ids.
    pub fn named(&self, name: &str) -> Result<&Arc<Language>> {
        for spelling in [name, &name.replace("XX", "++")] {
            if let Some(compiler) = self.0.iter().find(|it| it.compiler_name() == spelling) {
                return Ok(compiler);
            }
        }
        let names = self.0.iter().map(|compiler| compiler.compiler_name());
        bail!("unknown compiler `{name}`{}", words::nearest(name, names))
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

/// A copy of the table's language, under the compiler's name.
fn new_compiler(name: &str, variant: &Variant, languages: &Languages) -> Result<Language> {
    let Some(language) = &variant.language else {
        bail!("compiler `{name}` needs a `language`, such as \"cpp\"");
    };
    let Some(base) = languages.named(language) else {
        bail!(
            "unknown language `{language}`{}",
            languages.nearest_to(language)
        );
    };
    Ok(Language {
        compiler: Some(name.into()),
        ..Language::clone(base)
    })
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
