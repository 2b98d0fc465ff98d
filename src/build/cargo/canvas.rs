//! Spares a program that draws nothing the wait for the image crates.
//!
//! The `problems` library has them behind a feature. A program is first compiled without it.

use super::package::CargoPackage;
use super::rustc::{Rustc, RustcJob, RustcRun};
use crate::language::source;
use crate::process::Supervisor;

const FEATURE: &str = "canvas";

/// `None` if the program may need the canvas after all.
pub fn compile_without(
    rustc: Rustc<'_>,
    job: &RustcJob<'_>,
    supervisor: &mut Supervisor,
) -> Option<RustcRun> {
    let package = rustc.package;
    let mut features = package.manifest.feature("default").to_vec();
    let position = features.iter().position(|feature| feature == FEATURE)?;
    if package.manifest.package_name() != Some("problems")
        || speaks_of_it(&source::read(job.source), package)
    {
        return None;
    }
    features.remove(position);
    let lean = package.with_only_features(&features).ok()?;
    let run = Rustc {
        package: &lean,
        ..rustc
    }
    .compile(job, supervisor)
    .ok()?;
    let errors = format!("{}{}", run.output, run.command.library_errors);
    if !run.succeeded && speaks_of_it(&errors, package) {
        log::debug!("{} may need the canvas", job.source.display());
        return None;
    }
    package.add_installed(&lean.installed());
    Some(run)
}

/// Whether the text names the canvas, or one of its crates.
fn speaks_of_it(text: &str, package: &CargoPackage<'_>) -> bool {
    let crates = package.manifest.feature(FEATURE);
    source::words(text).any(|word| {
        word.eq_ignore_ascii_case(FEATURE)
            || crates
                .iter()
                .any(|it| it.trim_start_matches("dep:") == word)
    })
}
