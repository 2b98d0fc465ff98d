//! Seeded random choices for `generator.rs` programs. A seed makes the same choices on every
//! platform, so a failing input can always be made again. Not for cryptography.
//!
//! ```no_run
//! use std::process::ExitCode;
//!
//! fn main() -> ExitCode {
//!     problems::random::run(|random, size| format!("{}\n", random.range(1..=size)))
//! }
//! ```

// A bundle may be built as edition 2015, whose prelude lacks these two.
use std::convert::{TryFrom, TryInto};
use std::env;
use std::io::{self, Write};
use std::ops::RangeInclusive;
use std::process::ExitCode;

/// The whole of a generator's `main`: reads `SEED SIZE` from the arguments, and prints what
/// `generate` makes of them. `SEED` is any `u64`; `SIZE` goes from 1, for the smallest inputs, to
/// 100, for the largest.
pub fn run(generate: impl FnOnce(&mut Random, usize) -> String) -> ExitCode {
    let arguments: Vec<String> = env::args_os()
        .skip(1)
        .map(|argument| argument.to_string_lossy().into_owned())
        .collect();
    let Some((seed, size)) = parse_seed_and_size(&arguments) else {
        eprintln!("usage: generator SEED SIZE (SEED from 0 to 2^64 - 1, SIZE from 1 to 100)");
        return ExitCode::from(2);
    };

    let input = generate(&mut Random::new(seed), size);
    let mut stdout = io::stdout();
    let written = stdout.write_all(input.as_bytes());
    match written.and_then(|()| stdout.flush()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: cannot write standard output: {error}");
            ExitCode::FAILURE
        }
    }
}

fn parse_seed_and_size(arguments: &[String]) -> Option<(u64, usize)> {
    let [seed, size] = arguments else { return None };
    let size = size.parse().ok().filter(|size| (1..=100).contains(size))?;
    Some((seed.parse().ok()?, size))
}

/// A SplitMix64 generator: every seed is a good one, even 0, and neighbouring seeds look unrelated.
#[derive(Clone, Debug)]
pub struct Random {
    state: u64,
}

impl Random {
    /// Starts the sequence of choices that belongs to `seed`.
    pub fn new(seed: u64) -> Self {
        Self { state: seed }
    }

    /// A uniform integer from `range`, of any type up to 64 bits wide.
    ///
    /// # Panics
    ///
    /// If the range is empty, or holds more than 2^64 values.
    #[track_caller]
    pub fn range<T>(&mut self, range: RangeInclusive<T>) -> T
    where
        T: TryInto<i128> + TryFrom<i128>,
    {
        let (low, high) = range.into_inner();
        let (Ok(low), Ok(high)) = (low.try_into(), high.try_into()) else {
            panic!("the range's ends do not fit in an i128");
        };
        assert!(low <= high, "cannot choose from an empty range");
        let Ok(span) = u64::try_from(high.abs_diff(low)) else {
            panic!("the range holds more than 2^64 values");
        };
        T::try_from(low + i128::from(self.up_to(span)))
            .unwrap_or_else(|_| unreachable!("the value lies between two of its type"))
    }

    /// True once in `times`, on average.
    ///
    /// # Panics
    ///
    /// If `times` is 0.
    #[track_caller]
    pub fn one_in(&mut self, times: u64) -> bool {
        self.range(1..=times) == 1
    }

    /// One of `items`, each as likely as any other.
    ///
    /// # Panics
    ///
    /// If there are no items.
    #[track_caller]
    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.range(1..=items.len()) - 1]
    }

    /// Puts `items` in a uniformly random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.range(0..=last));
        }
    }

    /// Draws just enough bits, again if they overshoot: a remainder would favour small values.
    fn up_to(&mut self, highest: u64) -> u64 {
        let mask = u64::MAX.unbounded_shr(highest.leading_zeros());
        loop {
            let value = self.next_bits() & mask;
            if value <= highest {
                return value;
            }
        }
    }

    fn next_bits(&mut self) -> u64 {
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mut bits = self.state;
        bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        bits ^ (bits >> 31)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::BTreeSet;

    #[test]
    fn the_sequence_is_splitmix64() {
        let mut random = Random::new(0);
        assert_eq!(random.range(0..=u64::MAX), 0xe220_a839_7b1d_cdaf);
        assert_eq!(random.range(0..=u64::MAX), 0x6e78_9e6a_a1b9_65f4);
    }

    #[test]
    fn a_range_yields_all_its_values_and_no_other() {
        let mut random = Random::new(u64::MAX);
        let seen: BTreeSet<i8> = (0..200).map(|_| random.range(-2..=3)).collect();
        assert_eq!(seen, (-2..=3).collect());
    }

    #[test]
    fn the_narrowest_and_widest_ranges_work() {
        let mut random = Random::new(1);
        assert_eq!(random.range(7..=7), 7);
        assert_eq!(random.pick(&["only"]), &"only");
        assert!(random.one_in(1));
        assert!((0..64).any(|_| random.range(i64::MIN..=i64::MAX) < 0));
    }

    #[test]
    #[should_panic(expected = "empty range")]
    fn picking_from_nothing_panics() {
        Random::new(1).pick::<u8>(&[]);
    }

    #[test]
    fn a_shuffle_reaches_every_order() {
        let orders = (0..100).map(|seed| {
            let mut items = [1, 2, 3];
            Random::new(seed).shuffle(&mut items);
            items
        });
        assert_eq!(orders.collect::<BTreeSet<_>>().len(), 6);
    }

    #[test]
    fn the_arguments_are_a_seed_and_a_size() {
        let parse = |line: &str| {
            let arguments: Vec<String> = line.split(' ').map(String::from).collect();
            parse_seed_and_size(&arguments)
        };
        assert_eq!(parse("18446744073709551615 100"), Some((u64::MAX, 100)));
        for line in ["1", "1 0", "1 101", "-1 1", "x 1", "1 1 1"] {
            assert_eq!(parse(line), None, "{line}");
        }
    }
}
