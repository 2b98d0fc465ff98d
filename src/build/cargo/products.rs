//! What a package's build gives each of its programs.

use std::collections::HashMap;

use super::capture::NoCommand;
use super::package::CargoPackage;
use crate::build::cache::Product;
use crate::build::depfile::Depfile;
use crate::build::diagnostics::FailedBuild;
use crate::build::failure::Failure;
use crate::inputs::Aspect;
use crate::model::Program;

/// A program, with its index in the batch.
pub type Member<'a> = (usize, &'a Program);
/// By index in the batch.
pub type Products = HashMap<usize, Product>;

pub fn failed(package: &CargoPackage<'_>, failure: Failure, depfile: &Depfile) -> Product {
    let disk = package.context.disk;
    let mut inputs = package.inputs(depfile);
    // A failed build may not say what it read, so any helper may mend it.
    inputs.add(&disk.root, Aspect::Helpers, disk);
    Product {
        folder: Err(failure),
        inputs,
    }
}

/// For a program that never reached the compiler.
pub fn not_compiled(package: &CargoPackage<'_>, program: &Program, why: &NoCommand) -> Product {
    let failure = match why {
        NoCommand::Dependency(errors) => compile_error(package, program, errors),
        NoCommand::Other(failure) => failure.clone(),
    };
    let depfile = Depfile {
        files: vec![program.main.clone()],
        ..Depfile::default()
    };
    failed(package, failure, &depfile)
}

pub fn compile_error(package: &CargoPackage<'_>, program: &Program, errors: &str) -> Failure {
    let build = FailedBuild {
        program,
        disk: package.context.disk,
        package: Some(package.folder()),
        ending: "failed",
        refusals: &[],
    };
    build.failure(errors)
}
