//! Accepts a secret, a positive count, and exactly that many guesses.

use std::num::NonZeroUsize;
use std::process::ExitCode;
use std::str::FromStr;

use problems::scan::{self, Scanner};

struct Code;

impl FromStr for Code {
    type Err = &'static str;

    fn from_str(letters: &str) -> Result<Self, Self::Err> {
        if letters.len() == 4 && letters.chars().all(|letter| "BGOPRY".contains(letter)) {
            Ok(Self)
        } else {
            Err("a code is four letters from BGOPRY")
        }
    }
}

fn main() -> ExitCode {
    scan::run(|input| {
        let mut scanner = Scanner::new(input);
        scanner.read::<Code>("the secret")?;
        let count: NonZeroUsize = scanner.read("a positive number of guesses")?;
        for number in 1..=count.get() {
            scanner.read::<Code>(&format!("guess {number} of {count}"))?;
        }
        Ok(scanner.finish()?)
    })
}
