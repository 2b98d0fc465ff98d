//! Prints an N of at most 5,000, which the brute force answers at once. The bound grows with the
//! square of SIZE, so that the short strips, whose values are irregular, come up often.

use std::process::ExitCode;

use problems::random;

fn main() -> ExitCode {
    random::run(|random, size| format!("{}\n", random.range(0..=size.pow(2).div_ceil(2))))
}
