//! The `generate` setting: how to make some of a problem's cases.

use std::ffi::OsString;

use anyhow::{Result, ensure};
use serde::{Deserialize, Deserializer, Serialize, de};
use sha2::{Digest, Sha256};

use crate::language::placeholders;
use crate::support::words;

const MAX_COUNT: u32 = 10_000;
const USUAL_SIZE: u64 = 100;
const SEED: &str = "{seed}";
const SIZE: &str = "{size}";

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(
    deny_unknown_fields,
    expecting = "a recipe such as { name = \"random\", count = 20 }"
)]
pub struct CaseRecipe {
    pub name: String,
    count: Option<u32>,
    pub size: Option<u64>,
    /// A source file or folder, from the problem's folder, in place of `generator.*`.
    pub generator: Option<String>,
    args: Option<Vec<String>>,
    /// The program that gives the expected outputs.
    pub from: Option<String>,
}

impl CaseRecipe {
    pub fn case_names(&self) -> impl Iterator<Item = String> {
        (1..=self.count.unwrap_or(1)).map(|number| format!("{}-{number}", self.name))
    }

    /// The generator's arguments for the case of this name.
    pub fn args(&self, case: &str) -> Vec<OsString> {
        let seed = Self::seed(case).to_string();
        let size = self.size.unwrap_or(USUAL_SIZE).to_string();
        self.templates()
            .iter()
            .map(|arg| arg.replace(SEED, &seed).replace(SIZE, &size).into())
            .collect()
    }

    /// Users' cases follow from the seed, so it must never change.
    /// It has 31 bits, to fit any generator's `int`.
    pub fn seed(case: &str) -> u32 {
        let hash = Sha256::digest(case);
        u32::from_be_bytes([hash[0], hash[1], hash[2], hash[3]]) >> 1
    }

    pub fn has_args(&self) -> bool {
        self.args.is_some()
    }

    pub fn passes_a_seed(&self) -> bool {
        self.passes(SEED)
    }

    fn passes(&self, placeholder: &str) -> bool {
        self.templates().iter().any(|arg| arg.contains(placeholder))
    }

    fn templates(&self) -> Vec<&str> {
        match &self.args {
            Some(args) => args.iter().map(String::as_str).collect(),
            None => vec![SEED, SIZE],
        }
    }

    fn check(&self) -> Result<()> {
        let name = &self.name;
        ensure!(!name.is_empty(), "a recipe needs a name");
        ensure!(
            (1..=MAX_COUNT).contains(&self.count.unwrap_or(1)),
            "the count of `{name}` is not from 1 to {MAX_COUNT}"
        );
        for argument in self.templates() {
            placeholders::check_among(&["seed", "size"], argument)?;
        }
        ensure!(
            self.size.is_none() || self.passes(SIZE),
            "`{name}` has a size, but its `args` have no {SIZE}"
        );
        Ok(())
    }
}

pub fn usable<'de, D: Deserializer<'de>>(input: D) -> Result<Option<Vec<CaseRecipe>>, D::Error> {
    let recipes = Vec::<CaseRecipe>::deserialize(input)?;
    for recipe in &recipes {
        recipe.check().map_err(de::Error::custom)?;
    }
    let repeated = words::repeated(recipes.iter().map(|recipe| &recipe.name));
    if let Some(name) = repeated.iter().min() {
        let message = format!("two recipes are called `{name}`");
        return Err(de::Error::custom(message));
    }
    Ok(Some(recipes))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_seed_is_the_first_31_bits_of_the_name_s_sha_256() {
        // From `printf random-1 | sha256sum`.
        assert_eq!(CaseRecipe::seed("random-1"), 0xdd98_b053 >> 1);
    }
}
