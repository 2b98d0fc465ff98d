//! Accepts one line of digits from 0 to 3. It may be empty, and may lack its newline.

use std::process::ExitCode;

use problems::scan;

fn main() -> ExitCode {
    scan::run(|input| {
        let mut lines = input.lines();
        let digits = lines.next().unwrap_or_default();
        for (position, digit) in (1_usize..).zip(digits.chars()) {
            if !('0'..='3').contains(&digit) {
                let expectation = "expected a digit from 0 to 3";
                return Err(format!("character {position}: {expectation}, found {digit:?}").into());
            }
        }
        match lines.next() {
            None => Ok(()),
            Some(_) => Err("expected one line, found more".into()),
        }
    })
}
