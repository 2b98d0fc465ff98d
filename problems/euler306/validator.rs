//! Accepts one integer from 0 to 10^18, or nothing.

use std::process::ExitCode;

use problems::scan::{self, Scanner};

fn main() -> ExitCode {
    scan::run(|input| {
        let mut scanner = Scanner::new(input);
        if !scanner.is_at_end() {
            let limit: u64 = scanner.read("N, from 0 to 10^18")?;
            if limit > 10_u64.pow(18) {
                return Err(format!("N is {limit}, which is over 10^18").into());
            }
        }
        Ok(scanner.finish()?)
    })
}
