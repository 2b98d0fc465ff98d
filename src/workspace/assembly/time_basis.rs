//! Chooses the setter's solution whose times give another solution its limits, as Jutge.org does.

use std::time::Duration;

use crate::model::{Problem, Solution, TimeBasis};
use crate::workspace::settings::Options;

/// The start of an interpreter or a virtual machine, with its imports, may take this long.
const SLOW_START: Duration = Duration::from_millis(500);

/// Jutge.org's classes of language, in the order of the lists in `time-from-solution`.
#[derive(Clone, Copy)]
enum Speed {
    Fast,
    Medium,
    Slow,
}

/// `all` are the problem's solutions. The setter's own have no basis.
pub fn time_basis(
    solution: &Solution,
    all: &[Solution],
    problem: &Problem,
    options: &Options,
) -> Option<TimeBasis> {
    let rule = options.time_from_solution.as_ref()?;
    if is_the_setters(solution, problem) {
        return None;
    }
    let language = language_of(solution)?;
    let speed = Speed::of(language);
    let setters: Vec<_> = all
        .iter()
        .filter(|other| other.program.is_ok() && is_the_setters(other, problem))
        .collect();
    let preferred = [&[language], speed.stand_ins(), &["cpp", "java", "python"]].concat();
    let basis = preferred
        .into_iter()
        .find_map(|name| setters.iter().find(|own| language_of(own) == Some(name)))
        .or(setters.first())?;
    Some(TimeBasis {
        solution: basis.path.clone(),
        factor: rule.factor[speed as usize],
        constant: rule.constant[speed as usize].0,
        least: match speed {
            Speed::Fast => Duration::ZERO,
            Speed::Medium | Speed::Slow => SLOW_START,
        },
    })
}

fn is_the_setters(solution: &Solution, problem: &Problem) -> bool {
    solution.path.with_extension("") == problem.folder.join("solution")
}

fn language_of(solution: &Solution) -> Option<&str> {
    Some(&solution.program.as_ref().ok()?.language.name)
}

impl Speed {
    fn of(language: &str) -> Self {
        match language {
            "c" | "cpp" | "go" | "haskell" => Self::Fast,
            "java" | "csharp" => Self::Medium,
            _ => Self::Slow,
        }
    }

    /// The languages whose solutions may stand in for one of this speed.
    fn stand_ins(self) -> &'static [&'static str] {
        match self {
            Self::Fast => &["cpp", "java"],
            Self::Medium => &["java"],
            Self::Slow => &[],
        }
    }
}
