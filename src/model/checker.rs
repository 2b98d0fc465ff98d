//! How an output is held against the expected one. This is also the `checker` setting.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::Time;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(remote = "Self", tag = "kind", deny_unknown_fields)]
#[serde(rename_all = "kebab-case", rename_all_fields = "kebab-case")]
pub enum Checker {
    Std {
        #[serde(default = "yes")]
        presentation_error: bool,
        /// The RMSE up to which an image is accepted.
        #[serde(default)]
        tolerance: Tolerance,
    },
    Exact {},
    Loosy {
        #[serde(default)]
        case_sensitive: bool,
        #[serde(default)]
        space_sensitive: bool,
    },
    Epsilon {
        absolute: Option<Tolerance>,
        relative: Option<Tolerance>,
        #[serde(default = "yes")]
        case_sensitive: bool,
        #[serde(default)]
        space_sensitive: bool,
    },
    Elastic {
        #[serde(default = "Separator::newline")]
        separator: Separator,
        #[serde(default = "yes")]
        presentation_error: bool,
    },
    Elastic2(Nesting),
    External(External),
}

/// The shape of an `elastic2` output: bracketed groups of items.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case", deny_unknown_fields)]
pub struct Nesting {
    pub separator1: Separator,
    pub separator2: Separator,
    pub starting: String,
    pub ending: String,
    pub presentation_error: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case", deny_unknown_fields)]
pub struct External {
    pub protocol: Protocol,
    /// A source file or folder, from the problem's folder, in place of `checker.*`.
    pub program: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub args: Vec<String>,
    pub time_limit: Option<Time>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    #[default]
    Jutge,
    Kattis,
    Testlib,
    Oj,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, PartialOrd, Serialize, Deserialize)]
#[serde(try_from = "f64")]
pub struct Tolerance(f64);

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Separator(String);

fn yes() -> bool {
    true
}

impl Checker {
    /// Warns of a tolerance so wide that it is likely a slip, such as `1e9` for `1e-9`.
    pub fn warning(&self) -> Option<String> {
        let tolerances = match *self {
            Self::Std { tolerance, .. } => [Some(tolerance), None],
            Self::Epsilon {
                absolute, relative, ..
            } => [absolute, relative],
            _ => return None,
        };
        let wide = tolerances
            .into_iter()
            .flatten()
            .map(Tolerance::get)
            .find(|&value| value >= 1.0)?;
        Some(format!(
            "a tolerance of {wide:e} is very wide; is a minus sign missing from the exponent?"
        ))
    }

    pub fn external(&self) -> Option<&External> {
        if let Self::External(external) = self {
            Some(external)
        } else {
            None
        }
    }
}

impl Default for Checker {
    fn default() -> Self {
        Self::Std {
            presentation_error: true,
            tolerance: Tolerance::default(),
        }
    }
}

impl Default for Nesting {
    fn default() -> Self {
        Self {
            separator1: Separator::newline(),
            separator2: Separator(",".into()),
            starting: "{".into(),
            ending: "}".into(),
            presentation_error: true,
        }
    }
}

impl Tolerance {
    pub fn get(self) -> f64 {
        self.0
    }
}

impl TryFrom<f64> for Tolerance {
    type Error = String;

    fn try_from(value: f64) -> Result<Self, String> {
        if !value.is_finite() || value < 0.0 {
            return Err(format!(
                "a tolerance is a number of 0 or more, not `{value}`"
            ));
        }
        Ok(Self(value))
    }
}

impl Separator {
    pub fn newline() -> Self {
        Self("\n".into())
    }

    pub fn as_bytes(&self) -> &[u8] {
        self.0.as_bytes()
    }
}

impl TryFrom<String> for Separator {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        if text.is_empty() {
            Err("a separator cannot be empty")
        } else {
            Ok(Self(text))
        }
    }
}

impl Serialize for Checker {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        Self::serialize(self, output)
    }
}

/// Takes a kind's name alone as well as the table.
impl<'de> Deserialize<'de> for Checker {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let table = match toml::Value::deserialize(input)? {
            toml::Value::Table(table) => table,
            name @ toml::Value::String(_) => toml::Table::from_iter([("kind".into(), name)]),
            _ => {
                return Err(de::Error::custom(
                    "expected a checker's name, or a table with its `kind`",
                ));
            }
        };
        Self::deserialize(table).map_err(|error| de::Error::custom(error.message()))
    }
}
