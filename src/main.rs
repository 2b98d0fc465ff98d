//! A local judge. `docs/architecture.md` says how the parts fit.

mod author;
mod build;
mod cli;
mod compare;
mod engine;
mod inputs;
mod language;
mod model;
mod process;
mod report;
mod sandbox;
mod spec;
mod store;
mod support;
mod workspace;

use std::process::ExitCode;

fn main() -> ExitCode {
    let first_argument = std::env::args_os().nth(1).unwrap_or_default();
    if first_argument == process::SUPERVISOR_ARGUMENT {
        // A supervisor ends when the judge hangs up, so there is nobody to tell of an error.
        let _ = process::serve();
        return ExitCode::SUCCESS;
    }
    if let Some(code) = build::stand_in_for_rustc() {
        return code;
    }
    ExitCode::from(cli::main() as u8)
}
