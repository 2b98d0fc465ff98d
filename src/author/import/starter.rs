//! Chooses the starter for a problem that comes with no solution.

use super::cases::ImportedCases;
use super::sources::{ImportedSources, waiting_drivers};
use crate::compare::{Expected, Kind};
use crate::model::Problem;
use crate::support::files;
use crate::workspace::starter::{Starter, StarterKind};
use crate::workspace::{Options, RUN_PYTHON, starts_with_a_call};

/// `wanted` is the user's choice of extension.
/// If the inputs are calls, this adds their compiler to `options`.
pub fn choose(
    problem: &Problem,
    cases: &ImportedCases<'_>,
    sources: &ImportedSources,
    mut wanted: &str,
    options: &mut Options,
) -> Starter {
    let first_input = cases.kept.iter().find_map(|case| case.input.as_deref());
    if problem.policy.inputs_may_be_calls
        && !sources.appends_main
        && first_input.is_some_and(starts_with_a_call)
    {
        let compilers = options.compilers.get_or_insert_default();
        compilers.push(RUN_PYTHON.into());
    }
    if options
        .compilers
        .iter()
        .flatten()
        .any(|name| name == RUN_PYTHON)
    {
        wanted = "py";
    }
    let drivers = waiting_drivers(problem).into_iter();
    let drivers: Vec<_> = drivers.map(|file| files::extension_of(file)).collect();
    let extension = extension_with_a_driver(wanted, &drivers);
    let kind = if sources.appends_main && extension == "java" {
        StarterKind::Class
    } else if problem.is_graphic || first_answer_is_an_image(cases) {
        StarterKind::Image
    } else {
        StarterKind::Text
    };
    Starter {
        extension: extension.into(),
        kind,
    }
}

fn first_answer_is_an_image(cases: &ImportedCases<'_>) -> bool {
    let Some(file) = cases.kept.iter().find_map(|case| case.expected_file()) else {
        return false;
    };
    Expected::open(file).is_ok_and(|answer| answer.kind == Kind::Image)
}

/// The starter of a function problem must be in the language of one of its `main.*` files.
/// `drivers` are their extensions.
fn extension_with_a_driver<'a>(wanted: &'a str, drivers: &[String]) -> &'a str {
    if has_a_driver(wanted, drivers) {
        return wanted;
    }
    let mut usual = ["cc", "py", "java"].into_iter();
    usual
        .find(|own| has_a_driver(own, drivers))
        .unwrap_or(wanted)
}

fn has_a_driver(extension: &str, drivers: &[String]) -> bool {
    drivers.iter().any(|driver| match extension {
        "cc" | "cpp" => driver == "cc" || driver == "cpp",
        "py" | "java" => driver == extension,
        _ => false,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_wanted_language_gives_way_to_one_with_a_driver() {
        for (wanted, drivers, expected) in [
            ("rs", "", "rs"),
            ("rs", "py cpp java", "cc"),
            ("rs", "java py", "py"),
            ("cpp", "py cc", "cpp"),
            ("py", "java", "java"),
            ("java", "cc java", "java"),
        ] {
            let drivers: Vec<_> = drivers.split_whitespace().map(str::to_owned).collect();
            assert_eq!(extension_with_a_driver(wanted, &drivers), expected);
        }
    }
}
