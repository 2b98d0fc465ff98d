//! The kinds of input, and the order in which `generate` and `stress` ask for them.

use crate::spec::bounds::{Bound, bounds};
use crate::spec::tree::Spec;

/// The size that holds no count back.
pub const ANY_SIZE: u64 = u64::MAX;

const SIZES_OF_A_RECIPE: [u64; 4] = [10, 100, 30, 1000];
/// A stress test climbs these sizes, with as many runs at each. Most bugs show on a tiny input.
const SIZES_OF_A_ROUND: [u64; 25] = [
    2, 3, 3, 4, 4, 5, 5, 6, 6, 7, 8, 10, 12, 15, 20, 30, 50, 100, 200, 500, 1000, 3000, 20_000,
    ANY_SIZE, ANY_SIZE,
];
const LONGEST_ROUND: usize = 200;
/// Inputs up to this size take no time to run.
const SMALL: u64 = 100;

/// A size is how many values a count such as `n` may choose from, beginning with its lowest.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Smallest,
    /// One name is at this bound.
    AtBound(Bound),
    Largest,
    /// Each name has a style of its own, and each count is anywhere within the size.
    Mixed(u64),
    /// The same, with each count as high as the size lets it be.
    Filled(u64),
    /// Each count is that high, and the values are plainly random.
    Uniform(u64),
}

impl Shape {
    /// For a case, from 0, of a recipe that has a size.
    pub fn of_sized_case(size: u64, index: usize) -> Self {
        match index {
            0 => Self::Uniform(size.max(1)),
            _ => Self::Filled(size.max(1)),
        }
    }

    /// For a case, from 0, of a recipe that has none.
    pub fn of_case(spec: &Spec, index: usize) -> Self {
        let mut shapes = vec![Self::Smallest];
        // A lone name's bounds are the smallest and the largest input.
        if spec.names.len() > 1 {
            let mut bounds = bounds(spec);
            bounds.retain(|bound| !is_a_vertex(spec, bound));
            shapes.extend(bounds.into_iter().map(Self::AtBound));
        }
        shapes.push(Self::Largest);
        match index.checked_sub(shapes.len()) {
            None => shapes[index],
            Some(later) => Self::Mixed(SIZES_OF_A_RECIPE[later % SIZES_OF_A_RECIPE.len()]),
        }
    }

    /// For a run of a stress test, from 0.
    pub fn of_run(run: usize, runs: usize) -> Self {
        let round = runs.min(LONGEST_ROUND);
        if run == 0 {
            return Self::Smallest;
        }
        if run == round - 1 {
            return Self::Largest;
        }
        let size = SIZES_OF_A_ROUND[run % round * SIZES_OF_A_ROUND.len() / round];
        match run % 4 {
            0 if size > SMALL => Self::Uniform(size),
            2 if size > SMALL => Self::Filled(size),
            _ => Self::Mixed(size),
        }
    }

    pub(super) fn size(self) -> u64 {
        match self {
            Self::Smallest => 0,
            Self::Mixed(size) | Self::Filled(size) | Self::Uniform(size) => size,
            Self::AtBound(_) | Self::Largest => ANY_SIZE,
        }
    }

    /// What to try, in order, in search of a smaller input that fails as this one does.
    pub fn smaller(self) -> Vec<Self> {
        let mut shapes = Vec::new();
        for size in SIZES_OF_A_ROUND
            .into_iter()
            .filter(|&size| size < self.size())
        {
            let tries = if size <= SMALL { 20 } else { 3 };
            shapes.extend(vec![Self::Mixed(size); tries]);
        }
        shapes
    }

    /// What to try when an input of this shape is of no use.
    pub fn loosened(self) -> Self {
        match self {
            Self::Smallest | Self::AtBound(_) => Self::Mixed(SIZES_OF_A_RECIPE[0]),
            Self::Largest => Self::Filled(ANY_SIZE),
            Self::Uniform(size) => Self::Filled(size),
            Self::Mixed(_) | Self::Filled(_) => self,
        }
    }
}

/// A graph's edges cannot all have one end.
fn is_a_vertex(spec: &Spec, bound: &Bound) -> bool {
    let mut rules = spec.list_rules.iter();
    rules.any(|rule| rule.vertices().is_some() && rule.names.contains(&bound.name))
}
