//! The same vase by another method. Things land in the order they were dropped, so the falling
//! can be skipped: the vase is a stack of at most ten.

use std::process::ExitCode;

use problems::scan;

pub fn solve_with_stack(digits: &str) -> Result<i32, String> {
    let mut stack = Vec::new();
    for digit in digits.chars() {
        // Any digit, even air, replaces the tenth thing.
        stack.truncate(9);
        match (digit, stack.last()) {
            ('0', _) => {}
            ('1' | '2', Some('3')) => _ = stack.pop(),
            ('1'..='3', _) => stack.push(digit),
            _ => return Err(format!("{digit:?} is not a digit from 0 to 3")),
        }
    }

    let mut value = 0;
    while let Some(digit) = stack.pop() {
        match digit {
            '1' => value += 1,
            '2' => value *= 2,
            _ => value -= 1,
        }
    }
    Ok(value)
}

fn main() -> ExitCode {
    scan::run(|input| {
        println!("{}", solve_with_stack(input.trim_ascii_end())?);
        Ok(())
    })
}
