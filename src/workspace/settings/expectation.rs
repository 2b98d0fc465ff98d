//! The `expect` setting: what a solution is meant to get.

use serde::{Deserialize, Deserializer, Serialize, de};

use crate::model::Verdict;

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Expectation {
    /// Accepted, with less than the best score.
    Partial,
    /// One verdict, or a list of those allowed.
    #[serde(untagged)]
    Verdicts(Vec<Verdict>),
}

impl<'de> Deserialize<'de> for Expectation {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let codes = match toml::Value::deserialize(input)? {
            toml::Value::Array(codes) if codes.iter().all(toml::Value::is_str) => codes,
            toml::Value::String(word) if word == "partial" => return Ok(Self::Partial),
            code @ toml::Value::String(_) => vec![code],
            _ => {
                return Err(de::Error::custom(
                    "expected a verdict such as \"TLE\", or a list of them",
                ));
            }
        };
        let verdicts: Result<Vec<_>, _> = codes.into_iter().map(Verdict::deserialize).collect();
        let verdicts = verdicts.map_err(|error| de::Error::custom(error.message()))?;
        if verdicts.is_empty() {
            return Err(de::Error::custom("the list of verdicts is empty"));
        }
        if verdicts.contains(&Verdict::JudgeError) {
            return Err(de::Error::custom(
                "JE is never a solution's doing, so it cannot be expected",
            ));
        }
        Ok(Self::Verdicts(verdicts))
    }
}
