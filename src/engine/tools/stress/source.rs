//! Where a stress test gets its inputs: from a generator, or from a spec.

use std::fmt;

use crate::spec::Shape;

const MAX_SIZE: usize = 100;
/// How many seeds a generator is given at each smaller size.
const SEEDS_PER_SIZE: usize = 20;

/// How to make one input.
#[derive(Debug, Clone, Copy)]
pub enum InputOrder {
    Generate { seed: u64, size: usize },
    Draw { seed: u64, shape: Shape },
}

/// How an input was made.
#[derive(Debug, Clone)]
pub enum InputOrigin {
    Generated {
        seed: u64,
        size: usize,
    },
    /// As in `the largest input`.
    Drawn(String),
}

impl InputOrder {
    /// Sizes climb from 1 to 100 in each round, and a short search takes larger steps.
    pub fn generated(seed: u64, run: usize, runs: usize) -> Self {
        Self::Generate {
            seed: seed.wrapping_add(run as u64),
            size: size_of_run(run, runs),
        }
    }

    pub fn drawn(seed: u64, run: usize, runs: usize) -> Self {
        Self::Draw {
            seed: seed.wrapping_add(run as u64),
            shape: Shape::of_run(run, runs),
        }
    }

    /// A few orders at each smaller size, from the smallest up.
    pub fn smaller(self) -> Vec<Self> {
        let mut orders = Vec::new();
        match self {
            Self::Generate { seed, size } => {
                for index in 0..(size - 1) * SEEDS_PER_SIZE {
                    orders.push(Self::Generate {
                        seed: seed.wrapping_add((index % SEEDS_PER_SIZE) as u64),
                        size: 1 + index / SEEDS_PER_SIZE,
                    });
                }
            }
            Self::Draw { seed, shape } => {
                for (index, shape) in (1..).zip(shape.smaller()) {
                    let seed = seed.wrapping_add(index);
                    orders.push(Self::Draw { seed, shape });
                }
            }
        }
        orders
    }
}

fn size_of_run(run: usize, runs: usize) -> usize {
    let round = runs.min(MAX_SIZE);
    let steps = (round - 1).max(1);
    1 + (run % round) * (MAX_SIZE - 1) / steps
}

impl fmt::Display for InputOrigin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Generated { seed, size } => write!(f, "with SEED {seed} and SIZE {size}"),
            Self::Drawn(description) => write!(f, "on {description}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_search_climbs_from_the_least_size_to_the_largest() {
        let sizes = |runs| Vec::from_iter((0..runs).map(|run| size_of_run(run, runs)));
        assert_eq!(sizes(1), [1]);
        assert_eq!(sizes(4), [1, 34, 67, 100]);
        assert_eq!(sizes(102)[98..], [99, 100, 1, 2]);
    }
}
