//! The brute force: computes the Grundy value of every strip up to N, and assumes no period. That
//! takes quadratic time, so it refuses a large N.

use std::process::ExitCode;

use problems::scan::{self, Scanner};

const LARGEST_LIMIT: usize = 20_000;

pub fn count_wins(limit: usize) -> usize {
    let mut grundy = vec![0; limit + 1];
    for length in 2..=limit {
        // A set of values, one bit each. Mirrored moves reach the same value, so half are enough.
        let mut reachable = 0_u64;
        for left in 0..length / 2 {
            reachable |= 1 << (grundy[left] ^ grundy[length - 2 - left]);
        }
        grundy[length] = reachable.trailing_ones();
    }
    grundy.iter().filter(|&&value| value != 0).count()
}

fn main() -> ExitCode {
    scan::run(|input| {
        let mut scanner = Scanner::new(input);
        let limit = if scanner.is_at_end() {
            1_000_000
        } else {
            scanner.read("N")?
        };
        if limit > LARGEST_LIMIT {
            return Err(format!("N is {limit}; the brute force stops at {LARGEST_LIMIT}").into());
        }
        println!("{}", count_wins(limit));
        Ok(())
    })
}
