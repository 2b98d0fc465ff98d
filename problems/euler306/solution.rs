//! Paper-strip game: count the strips that the first player wins.
//!
//! A move cuts a strip of n into independent strips of i and n − 2 − i, so by the Sprague–Grundy
//! theorem its value g(n) is the least number that is no g(i) xor g(n − 2 − i), and the first
//! player wins unless g(n) is 0.
//!
//! This is the octal game 0.07, and Guy and Smith's periodicity theorem applies: when a move takes
//! at most k squares, and g(n + p) = g(n) for every n with 1 ≤ s ≤ n < 2s + p + k, that holds for
//! every n ≥ s. So we compute values until they prove a period, then count whole periods by
//! multiplying. The work does not depend on N.

use std::error::Error;

use problems::scan::Scanner;

const SQUARES_PER_MOVE: usize = 2;
const LIMIT_AS_POSED: u64 = 1_000_000;
const LARGEST_LIMIT: u64 = 10_u64.pow(18);

/// The Grundy value of every strip from length 0 on: `prefix`, then `cycle` for ever.
struct GrundyValues {
    prefix: Vec<usize>,
    cycle: Vec<usize>,
}

impl GrundyValues {
    fn compute() -> Self {
        let mut values = Vec::new();
        loop {
            values.push(next_grundy_value(&values));
            if let Some(proven) = Self::prove_periodic(&values) {
                return proven;
            }
        }
    }

    /// The whole sequence, if its first `values` are enough for the periodicity theorem.
    fn prove_periodic(values: &[usize]) -> Option<Self> {
        (1..values.len()).find_map(|period| {
            let last_mismatch = (0..values.len() - period)
                .rfind(|&length| values[length] != values[length + period]);
            let start = last_mismatch.unwrap_or(0) + 1;
            let values_needed = 2 * (start + period) + SQUARES_PER_MOVE;
            (values.len() >= values_needed).then(|| Self {
                prefix: values[..start].to_vec(),
                cycle: values[start..start + period].to_vec(),
            })
        })
    }

    /// How many of the lengths in `0..end` the first player wins.
    fn wins_below(&self, end: u64) -> u64 {
        let wins = |values: &[usize]| values.iter().filter(|&&value| value != 0).count() as u64;
        let Some(repeating) = end.checked_sub(self.prefix.len() as u64) else {
            return wins(&self.prefix[..end as usize]);
        };
        let period = self.cycle.len() as u64;
        let partial_cycle = &self.cycle[..(repeating % period) as usize];
        wins(&self.prefix) + repeating / period * wins(&self.cycle) + wins(partial_cycle)
    }
}

/// The value of the next strip, given the values of all the shorter ones.
fn next_grundy_value(shorter: &[usize]) -> usize {
    let Some(squares_left) = shorter.len().checked_sub(SQUARES_PER_MOVE) else {
        return 0;
    };
    let reachable: Vec<usize> = (0..=squares_left)
        .map(|left| shorter[left] ^ shorter[squares_left - left])
        .collect();
    let mut least_unreachable = 0;
    while reachable.contains(&least_unreachable) {
        least_unreachable += 1;
    }
    least_unreachable
}

fn count_wins(limit: u64) -> u64 {
    // Length 0 is a loss, so counting it changes nothing.
    GrundyValues::compute().wins_below(limit + 1)
}

fn parse(input: &str) -> Result<u64, Box<dyn Error>> {
    let mut scanner = Scanner::new(input);
    if scanner.is_at_end() {
        return Ok(LIMIT_AS_POSED);
    }
    let limit = scanner.read("N, from 0 to 10^18")?;
    scanner.finish()?;
    if limit > LARGEST_LIMIT {
        return Err(format!("N is {limit}, which is over 10^18").into());
    }
    Ok(limit)
}

pub fn solve(input: &str) -> Result<u64, Box<dyn Error>> {
    parse(input).map(count_wins)
}

#[cfg(test)]
#[expect(dead_code, reason = "the tests use the method, not the program")]
mod reference;

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    /// Plays the game out, with no theory. The set bits of `white` are the white squares.
    fn mover_wins(white: u32) -> bool {
        (0..u32::BITS - white.leading_zeros())
            .map(|position| 0b11 << position)
            .any(|pair| white & pair == pair && !mover_wins(white ^ pair))
    }

    #[test]
    fn the_examples_of_the_statement() {
        assert_eq!([0, 1, 5, 50].map(count_wins), [0, 0, 3, 40]);
    }

    #[test]
    fn the_largest_limit_does_not_overflow() {
        assert_eq!(count_wins(LARGEST_LIMIT), 852_941_176_470_588_232);
    }

    #[test]
    fn empty_input_is_the_question_as_posed() {
        assert_eq!(parse("\n").unwrap(), 1_000_000);
    }

    #[test]
    fn malformed_input_is_explained() {
        let faults = [
            ("-1", "expected N"),
            ("1000000000000000001", "over 10^18"),
            ("18446744073709551616", "too large"),
            ("5\n6\n", "line 2: expected the end"),
        ];
        for (input, explanation) in faults {
            assert!(
                solve(input).unwrap_err().to_string().contains(explanation),
                "{input}"
            );
        }
    }

    #[test]
    fn the_theory_agrees_with_playing_the_game() {
        let mut wins = 0;
        for length in 1..=16 {
            wins += u64::from(mover_wins((1 << length) - 1));
            assert_eq!(count_wins(length), wins, "N = {length}");
        }
    }

    #[test]
    fn a_repetition_counts_only_once_it_is_long_enough_to_be_a_proof() {
        let values = [7, 8, 1, 2, 1, 2, 1, 2, 1, 2];
        assert!(GrundyValues::prove_periodic(&values[..9]).is_none());
        let proven = GrundyValues::prove_periodic(&values).unwrap();
        assert_eq!((proven.prefix, proven.cycle), (vec![7, 8], vec![1, 2]));
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 128,
            rng_seed: RngSeed::Fixed(306),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn the_closed_form_agrees_with_a_full_table(limit in 0..=600_usize) {
            prop_assert_eq!(count_wins(limit as u64), reference::count_wins(limit) as u64);
        }
    }
}
