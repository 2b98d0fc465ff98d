//! The vase: drop things in, let them settle, and read what is left.
//!
//! This simulates the statement step by step, which is what `--trace` has to show. A step costs
//! nine comparisons, and the vase settles soon after the input ends, so the time is linear.
//! `reference.rs` and `golf.rs` skip the falling: the same vase comes out of a bounded stack.

use std::{env, iter};

const HEIGHT: usize = 10;

#[derive(Clone, Copy, Default, PartialEq)]
enum Cell {
    #[default]
    Air,
    Rock,
    Leaf,
    Bomb,
}

impl Cell {
    fn from_digit(digit: char) -> Option<Self> {
        match digit {
            '0' => Some(Self::Air),
            '1' => Some(Self::Rock),
            '2' => Some(Self::Leaf),
            '3' => Some(Self::Bomb),
            _ => None,
        }
    }

    fn picture(self) -> &'static str {
        match self {
            Self::Air => "| |",
            Self::Rock => "|-|",
            Self::Leaf => "|~|",
            Self::Bomb => "|x|",
        }
    }
}

/// The cells, from the bottom up.
#[derive(Clone, Copy, Default, PartialEq)]
struct Vase([Cell; HEIGHT]);

impl Vase {
    fn swept(self) -> Self {
        let Self(mut cells) = self;
        for upper in 1..HEIGHT {
            let lower = upper - 1;
            match (cells[lower], cells[upper]) {
                (Cell::Bomb, Cell::Rock | Cell::Leaf) => cells[lower..=upper].fill(Cell::Air),
                (Cell::Air, _) => cells.swap(lower, upper),
                _ => {}
            }
        }
        Self(cells)
    }

    fn value(self) -> i32 {
        self.0.iter().rev().fold(0, |value, cell| match cell {
            Cell::Air => value,
            Cell::Rock => value + 1,
            Cell::Leaf => value * 2,
            Cell::Bomb => value - 1,
        })
    }
}

fn parse(input: &str) -> Result<Vec<Cell>, String> {
    iter::zip(1_usize.., input.trim_ascii_end().chars())
        .map(|(position, digit)| {
            Cell::from_digit(digit).ok_or_else(|| {
                format!("character {position}: expected a digit from 0 to 3, found {digit:?}")
            })
        })
        .collect()
}

/// The vase after each step, but for the last sweep, which changes nothing.
fn steps(drops: &[Cell]) -> impl Iterator<Item = Vase> + '_ {
    let mut drops = drops.iter();
    let mut vase = Vase::default();
    iter::from_fn(move || {
        let mut next = vase.swept();
        match drops.next() {
            Some(&cell) => next.0[HEIGHT - 1] = cell,
            None if next == vase => return None,
            None => {}
        }
        vase = next;
        Some(vase)
    })
}

fn final_value(drops: &[Cell]) -> i32 {
    steps(drops).last().unwrap_or_default().value()
}

/// The steps side by side, one column each; nothing when there are no steps.
fn trace(drops: &[Cell]) -> String {
    let vases: Vec<Vase> = steps(drops).collect();
    if vases.is_empty() {
        return String::new();
    }
    let row = |level: usize| {
        let pictures: Vec<&str> = vases.iter().map(|vase| vase.0[level].picture()).collect();
        pictures.join(" ") + "\n"
    };
    (0..HEIGHT).rev().map(row).collect()
}

pub fn solve(input: &str) -> Result<String, String> {
    let drops = parse(input)?;
    match env::args_os().skip(1).collect::<Vec<_>>().as_slice() {
        [] => Ok(final_value(&drops).to_string()),
        [flag] if flag == "--trace" => Ok(format!("{}{}", trace(&drops), final_value(&drops))),
        _ => Err("usage: vase [--trace] < INPUT".into()),
    }
}

#[cfg(test)]
#[expect(dead_code, reason = "the tests use the method, not the program")]
mod reference;

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    fn answer(input: &str) -> i32 {
        final_value(&parse(input).unwrap())
    }

    #[test]
    fn the_examples_of_the_statement() {
        assert_eq!(answer("11231\n"), 2);
        assert_eq!(answer("12122111131"), 43);
        assert_eq!(answer(""), 0);
    }

    #[test]
    fn malformed_input_is_explained() {
        assert!(solve("124\n")
            .unwrap_err()
            .starts_with("character 3: expected a digit"));
        assert!(solve("1 2\n")
            .unwrap_err()
            .starts_with("character 2: expected a digit"));
    }

    #[test]
    fn bombs_do_not_set_each_other_off() {
        assert_eq!(answer("333"), -3);
    }

    #[test]
    fn air_overwrites_the_top_of_a_full_vase() {
        assert_eq!(answer("1111111111\n"), 10);
        assert_eq!(answer("11111111110\n"), 9);
    }

    #[test]
    fn the_trace_has_a_column_per_step() {
        let expected = "\
            |-| |-| |~| |x| |-| | | | | | | | | | | | |\n\
            | | |-| |-| |~| |x| |-| | | | | | | | | | |\n\
            | | | | |-| |-| |~| |x| |-| | | | | | | | |\n\
            | | | | | | |-| |-| |~| |x| |-| | | | | | |\n\
            | | | | | | | | |-| |-| |~| |x| |-| | | | |\n\
            | | | | | | | | | | |-| |-| |~| |x| |-| | |\n\
            | | | | | | | | | | | | |-| |-| |~| |x| | |\n\
            | | | | | | | | | | | | | | |-| |-| |~| |~|\n\
            | | | | | | | | | | | | | | | | |-| |-| |-|\n\
            | | | | | | | | | | | | | | | | | | |-| |-|\n";
        assert_eq!(trace(&parse("11231").unwrap()), expected);
        assert_eq!(trace(&[]), "");
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 2000,
            rng_seed: RngSeed::Fixed(11231),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn sweeping_agrees_with_a_bounded_stack(digits in "[0-3]{0,60}") {
            prop_assert_eq!(Ok(answer(&digits)), reference::solve_with_stack(&digits));
        }
    }
}
