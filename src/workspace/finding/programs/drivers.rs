//! Gives each solution of a function problem the `main.*` that is appended to it.

use std::path::Path;

use crate::model::{Obstacle, Program};
use crate::support::files;

pub fn is_driver(file: &Path) -> bool {
    files::stem_of(file) == "main"
}

/// The solution, with the one of `drivers` that is in its language.
pub fn with_driver(mut solution: Program, drivers: &[Program]) -> Result<Program, Obstacle> {
    let language = &solution.language.name;
    if solution.family().functions.is_none() {
        return Err(Obstacle::Skipped(format!(
            "function problems are supported in C, C++, Java and Python, not {language}"
        )));
    }
    if let Some(driver) = drivers.iter().find(|own| own.language.name == *language) {
        solution.driver = Some(driver.main.clone());
    } else if !solution.has_main() {
        let extension = files::extension_of(&solution.main);
        return Err(Obstacle::Broken(format!(
            "this is a function problem, but there is no main.{extension} to append"
        )));
    }
    Ok(solution)
}
