//! Draws a recipe's inputs from a spec.

use std::collections::HashSet;

use anyhow::{Result, anyhow};

use super::spec_file::SpecFile;
use crate::spec::{self, Drawn, Shape};
use crate::support::digest::Digest;
use crate::workspace::CaseRecipe;

/// How often a case is drawn, in search of an input that is new, or that the validators accept.
pub const TRIES: u64 = 50;
/// After so many tries, a mixed input takes the place of the one that was asked for.
const TRIES_OF_A_SHAPE: u64 = 5;

pub struct RecipeDraws<'a> {
    file: &'a SpecFile,
    recipe: &'a CaseRecipe,
    /// For each case, the first try whose input no earlier case has.
    first_tries: Vec<u64>,
}

impl<'a> RecipeDraws<'a> {
    /// The cases are made in parallel, so the repeats among them are found beforehand.
    pub fn new(file: &'a SpecFile, recipe: &'a CaseRecipe) -> Self {
        let mut draws = Self {
            file,
            recipe,
            first_tries: Vec::new(),
        };
        if recipe.case_names().nth(1).is_none() {
            return draws;
        }
        let mut seen = HashSet::new();
        for (index, name) in recipe.case_names().enumerate() {
            match draws.first_new_try(index, &name, &mut seen) {
                Some(first) => draws.first_tries.push(first),
                None => break,
            }
        }
        draws
    }

    /// For the case of this place and name, after some inputs were rejected.
    pub fn draw(&self, index: usize, name: &str, rejected: u64) -> Result<Drawn> {
        let first = self.first_tries.get(index).copied().unwrap_or_default();
        self.draw_try(index, name, first + rejected)
    }

    /// `None` if the spec gives no more inputs. Making the case then tells why.
    fn first_new_try(&self, index: usize, name: &str, seen: &mut HashSet<Digest>) -> Option<u64> {
        for number in 0..TRIES {
            let input = self.draw_try(index, name, number).ok()?.input;
            if seen.insert(Digest::of_reader(&input[..]).ok()?) {
                return Some(number);
            }
        }
        None
    }

    fn draw_try(&self, index: usize, name: &str, number: u64) -> Result<Drawn> {
        let spec = &self.file.spec;
        let mut shape = match self.recipe.size {
            Some(size) => Shape::of_sized_case(size, index),
            None => Shape::of_case(spec, index),
        };
        if number >= TRIES_OF_A_SHAPE {
            shape = shape.loosened();
        }
        let seed = u64::from(CaseRecipe::seed(name)) + (number << 32);
        spec::draw(spec, shape, seed).map_err(|error| anyhow!(self.file.explain(&error)))
    }
}
