//! Prints up to SIZE digits. Each input has its own mix of them, so that some vases overflow, some
//! fill with bombs, and some stay nearly empty.

use std::iter::repeat_n;
use std::process::ExitCode;

use problems::random::{self, Random};

fn generate(random: &mut Random, size: usize) -> String {
    let mut bag = vec![*random.pick(&['1', '2', '3'])];
    for digit in '0'..='3' {
        bag.extend(repeat_n(digit, random.range(0..=4)));
    }
    let length = random.range(0..=size);
    let digits: String = (0..length).map(|_| random.pick(&bag)).collect();
    digits + "\n"
}

fn main() -> ExitCode {
    random::run(generate)
}
