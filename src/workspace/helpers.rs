//! Finds the programs of a problem that are not solutions, and holds their settings.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::assemble::Assembler;
use super::formats::Draft;
use super::options::Options;
use super::programs;
use crate::model::{Checker, External, Helpers, Interaction, Protocol};
use crate::support::files;

/// A program's name alone, or this table.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(remote = "Self", deny_unknown_fields)]
pub struct Interactor {
    #[serde(default)]
    protocol: Interaction,
    /// A source file or folder, from the problem's folder, in place of `interactor.*`.
    program: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(
    untagged,
    expecting = "expected a list of arguments, or a table of such lists by validator"
)]
pub enum ValidatorArgs {
    ForAll(Vec<String>),
    ByName(BTreeMap<String, Vec<String>>),
}

impl Assembler<'_> {
    /// A testlib interactor brings the `checker.*` beside it into `options`, unless the problem has its `own` setting.
    pub(super) fn helpers(
        &self,
        draft: &Draft<'_>,
        own: &Options,
        options: &mut Options,
    ) -> Result<Helpers, String> {
        let Some(tree) = draft.tree else {
            return Ok(Helpers::default());
        };
        let languages = &self.settings.languages;
        let find = |role: &str, named: Option<&String>| {
            if let Some(name) = named {
                return programs::at(tree, name, languages).map(Some);
            }
            let is_deeper = |file: &&PathBuf| {
                file.parent()
                    .is_some_and(|folder| folder != tree.path && folder.starts_with(&tree.path))
            };
            let targets = draft
                .sources
                .iter()
                .filter(|file| file.file_stem() == Some(role.as_ref()))
                .filter(is_deeper);
            let mut candidates = tree.with_stem(role.as_ref()).chain(targets);
            let mut known = candidates
                .clone()
                .filter_map(|file| programs::of_file(file, languages));
            match (known.next(), known.next()) {
                (Some(first), Some(second)) => {
                    let (first, second) = (
                        files::shown(&first.main, self.root),
                        files::name_of(&second.main),
                    );
                    Err(format!(
                        "{first} and {second} are both the {role}; keep one"
                    ))
                }
                (None, _) if role == "interactor" => candidates
                    .find(|file| languages.is_unknown(file))
                    .map_or(Ok(None), |file| Err(programs::unknown_language(file))),
                (only, _) => Ok(only),
            }
        };
        let checker_program = options
            .checkers()
            .find_map(|checker| checker.external()?.program.as_ref());
        let checker = find("checker", checker_program)?;
        let interactor = find(
            "interactor",
            options
                .interactor
                .as_ref()
                .and_then(|it| it.program.as_ref()),
        )?;
        let interaction = options
            .interactor
            .as_ref()
            .map(|it| it.protocol)
            .unwrap_or_default();
        if own.interactor.is_some() && interactor.is_none() {
            return Err(format!(
                "`interactor` is set, but {} has no interactor.*",
                files::shown(&tree.path, self.root)
            ));
        }
        let is_chosen = own.checker.is_some()
            || options
                .checker
                .as_ref()
                .is_some_and(|it| it.external().is_some());
        if interaction == Interaction::Testlib
            && interactor.is_some()
            && checker.is_some()
            && !is_chosen
        {
            options.checker = Some(Checker::External(External {
                protocol: Protocol::Testlib,
                ..External::default()
            }));
        }
        let with_program = |name: &String| (name.clone(), programs::at(tree, name, languages));
        let generators: BTreeSet<_> = options
            .generate
            .iter()
            .flatten()
            .flat_map(|recipe| &recipe.generator)
            .collect();
        Ok(Helpers {
            checker,
            interactor,
            interaction,
            input_validators: options
                .input_validators
                .iter()
                .flatten()
                .map(with_program)
                .collect(),
            generators: generators.into_iter().map(with_program).collect(),
            generator: find("generator", None)?,
            validator: find("validator", None)?,
            reference: find("reference", None)?,
        })
    }
}

impl Interactor {
    pub fn kattis(program: String) -> Self {
        Self {
            protocol: Interaction::Kattis,
            program: Some(program),
        }
    }
}

impl ValidatorArgs {
    /// A table names a validator by its file or folder, with or without the extension.
    pub fn of(&self, validator: &str) -> Vec<String> {
        let names = [files::name_of, files::stem_of].map(|name| name(Path::new(validator)));
        match self {
            Self::ForAll(args) => args.clone(),
            Self::ByName(table) => names
                .iter()
                .find_map(|name| table.get(name))
                .cloned()
                .unwrap_or_default(),
        }
    }
}

impl Serialize for Interactor {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        match (self.protocol, &self.program) {
            (Interaction::Kattis, Some(program)) => output.serialize_str(program),
            _ => Self::serialize(self, output),
        }
    }
}

impl<'de> Deserialize<'de> for Interactor {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        match toml::Value::deserialize(input)? {
            toml::Value::String(program) => Ok(Self::kattis(program)),
            toml::Value::Table(table) => {
                Self::deserialize(table).map_err(|error| de::Error::custom(error.message()))
            }
            _ => Err(de::Error::custom(
                "expected a program's name, or a table with its `protocol`",
            )),
        }
    }
}
