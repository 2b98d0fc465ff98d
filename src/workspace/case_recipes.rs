//! The `generate` setting: how to make some of a problem's cases.

use std::ffi::OsString;

use anyhow::{Result, ensure};
use serde::{Deserialize, Deserializer, Serialize, de};
use sha2::{Digest, Sha256};

use super::Workspace;
use crate::language::placeholders;
use crate::model::{Problem, Program};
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
    size: Option<u64>,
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
        let (seed, size) = (
            seed(case).to_string(),
            self.size.unwrap_or(USUAL_SIZE).to_string(),
        );
        self.templates()
            .map(|arg| arg.replace(SEED, &seed).replace(SIZE, &size).into())
            .collect()
    }

    pub fn passes_a_seed(&self) -> bool {
        self.templates().any(|arg| arg.contains(SEED))
    }

    fn templates(&self) -> impl Iterator<Item = &str> {
        let usual = [SEED, SIZE].into_iter().filter(|_| self.args.is_none());
        self.args.iter().flatten().map(String::as_str).chain(usual)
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
        let is_used = self.size.is_none() || self.templates().any(|arg| arg.contains(SIZE));
        ensure!(
            is_used,
            "`{name}` has a size, but its `args` have no {SIZE}"
        );
        Ok(())
    }
}

/// Users' cases follow from this, so it must never change. It has 31 bits, to fit any generator's `int`.
fn seed(case: &str) -> u32 {
    let hash = Sha256::digest(case);
    u32::from_be_bytes([hash[0], hash[1], hash[2], hash[3]]) >> 1
}

pub fn usable<'de, D: Deserializer<'de>>(input: D) -> Result<Option<Vec<CaseRecipe>>, D::Error> {
    let recipes = Vec::<CaseRecipe>::deserialize(input)?;
    recipes
        .iter()
        .try_for_each(CaseRecipe::check)
        .map_err(de::Error::custom)?;
    match words::repeated(recipes.iter().map(|recipe| &recipe.name))
        .into_iter()
        .min()
    {
        Some(name) => Err(de::Error::custom(format!(
            "two recipes are called `{name}`"
        ))),
        None => Ok(Some(recipes)),
    }
}

impl Workspace {
    pub fn recipes(&self, problem: &Problem) -> &[CaseRecipe] {
        self.options[&problem.id]
            .generate
            .as_deref()
            .unwrap_or_default()
    }

    pub fn generator_of<'a>(
        &self,
        problem: &'a Problem,
        recipe: &CaseRecipe,
    ) -> Result<&'a Program> {
        let named = problem
            .helpers
            .generators
            .iter()
            .find(|(name, _)| Some(name) == recipe.generator.as_ref());
        match (named, &problem.helpers.generator) {
            (Some((_, program)), _) => program
                .as_ref()
                .map_err(|why| anyhow::anyhow!("in {}, {why}", self.shown(&problem.folder))),
            (None, Some(usual)) => Ok(usual),
            (None, None) => {
                anyhow::bail!(
                    "{} has no generator.*, and the recipe names no other",
                    self.shown(&problem.folder)
                )
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_seed_is_the_first_31_bits_of_the_name_s_sha_256() {
        // From `printf random-1 | sha256sum`.
        assert_eq!(seed("random-1"), 0xdd98_b053 >> 1);
    }
}
