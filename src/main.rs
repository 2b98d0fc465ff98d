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
mod store;
mod support;
mod workspace;

use std::process::ExitCode;

fn main() -> ExitCode {
    if std::env::args_os()
        .nth(1)
        .is_some_and(|argument| argument == process::SUPERVISOR_ARGUMENT)
    {
        // It ends when the judge hangs up, and there is nobody to tell.
        let _ = process::serve();
        return ExitCode::SUCCESS;
    }
    build::stand_in_for_rustc().unwrap_or_else(|| ExitCode::from(cli::main() as u8))
}
