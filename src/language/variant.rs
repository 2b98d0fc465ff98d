//! Changes to a language, such as another compiler or more flags.

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use serde::Deserialize;

use super::families::{self, FAMILIES};
use super::placeholders;
use crate::model::{Checks, Language, Wrapper};
use crate::support::words;

/// A `[languages.NAME]` or a `[compilers.NAME]` table.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Variant {
    /// The language that a compiler is for.
    pub(super) language: Option<String>,
    family: Option<String>,
    wrapper: Option<Wrapper>,
    extensions: Option<Vec<String>>,
    build: Option<Vec<String>>,
    flags: Option<Vec<String>>,
    run: Option<Vec<String>>,
    version: Option<Vec<String>>,
    env: BTreeMap<String, String>,
    out_of_memory: Option<Vec<String>>,
    debug: Option<Checks>,
}

impl Variant {
    /// The language that these changes make of `base`.
    pub fn apply_to(self, mut base: Language) -> Language {
        base.env.extend(self.env);
        if base.run.is_empty() {
            base.run.push("{exe}".into());
        }
        let extensions = self.extensions.unwrap_or(base.extensions);
        let extensions = extensions.iter().map(|it| it.trim_start_matches('.'));
        Language {
            family: self.family.or(base.family),
            wrapper: self.wrapper.or(base.wrapper),
            extensions: extensions.map(str::to_owned).collect(),
            build: self.build.unwrap_or(base.build),
            flags: self.flags.unwrap_or(base.flags),
            run: self.run.unwrap_or(base.run),
            version: self.version.unwrap_or(base.version),
            out_of_memory: self.out_of_memory.unwrap_or(base.out_of_memory),
            debug: self.debug.unwrap_or(base.debug),
            ..base
        }
    }

    /// The same for a user's table, which may hold mistakes. Messages call the table `subject`.
    pub(super) fn try_apply_to(self, mut base: Language, subject: &str) -> Result<Language> {
        let has_flags = self.flags.as_ref().is_some_and(|flags| !flags.is_empty());
        let has_debug_flags = self.debug.as_ref().is_some_and(|it| !it.flags.is_empty());
        base.has_custom_build |= self.build.is_some() || has_flags;
        let language = self.apply_to(base);
        if (has_flags || has_debug_flags) && language.build.is_empty() {
            bail!("{subject} has `flags`, but no `build` command to add them to");
        }
        if let Some(family) = &language.family
            && families::named(family).is_none()
        {
            let names = FAMILIES.iter().map(|known| known.name);
            bail!("unknown family `{family}`{}", words::nearest(family, names));
        }
        if language.run.is_empty() || (language.build.is_empty() && language.run[0] == "{exe}") {
            bail!("{subject} needs a `run` command, or a `build` command that writes {{exe}}");
        }
        let commands = [
            &language.build,
            &language.flags,
            &language.run,
            &language.debug.flags,
            &language.debug.run_flags,
        ];
        for argument in commands.into_iter().flatten() {
            placeholders::check(argument)?;
        }
        Ok(language)
    }

    pub(super) fn has_extensions(&self) -> bool {
        self.extensions
            .as_ref()
            .is_some_and(|extensions| !extensions.is_empty())
    }
}

/// Reads one of the judge's own files of tables.
pub fn built_in(toml: &str) -> BTreeMap<String, Variant> {
    toml::from_str(toml).expect("the built-in tables are valid")
}
