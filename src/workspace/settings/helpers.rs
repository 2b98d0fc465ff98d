//! The names and settings of a problem's programs that are not solutions.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::model::Interaction;
use crate::support::files;

/// The stems of the programs that are not solutions.
const ROLES: [&str; 5] = [
    "checker",
    "interactor",
    "generator",
    "validator",
    "reference",
];

/// The `interactor` setting: a program's name alone, or this table.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(remote = "Self", deny_unknown_fields)]
pub struct Interactor {
    #[serde(default)]
    pub protocol: Interaction,
    /// A source file or folder, from the problem's folder, in place of `interactor.*`.
    pub program: Option<String>,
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

/// Whether a file's name says that it is no solution: it is a helper's, or starts with `_`.
pub fn is_reserved_name(file: &Path) -> bool {
    let stem = file.file_stem().unwrap_or_default();
    ROLES.iter().any(|role| stem == *role) || stem.as_encoded_bytes().starts_with(b"_")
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
        match self {
            Self::ForAll(args) => args.clone(),
            Self::ByName(table) => {
                let by_name = table.get(&files::name_of(Path::new(validator)));
                let by_stem = table.get(&files::stem_of(Path::new(validator)));
                by_name.or(by_stem).cloned().unwrap_or_default()
            }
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
