//! Searches for changes after which a warm run and a cold run disagree.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use super::changes::{Change, any_change, apply};
use super::roles::{CARGO, CLASS, LANGUAGES, Role};
use crate::building::manifest;
use crate::project::{Project, Report};

const SETTINGS: &str = "sandbox-read = ['.']\n[languages.c]\nflags = ['-Ifirst', '-Isecond']";
/// How many times one project is changed and judged.
const ROUNDS: usize = 8;

struct Search {
    seed: u64,
    /// How many projects are tried, unless `PROPTEST_CASES` asks for a longer search.
    projects: u32,
    /// Makes a project with the files that never change.
    start: fn() -> Project,
    roles: &'static [Role],
    warm_command: &'static str,
    cold_command: &'static str,
}

const PLAIN_RUNS: Search = Search {
    seed: 306,
    projects: 2,
    start: five_languages,
    roles: &LANGUAGES,
    warm_command: "run --cached",
    cold_command: "run",
};

#[test]
fn when_programs_are_observed() {
    needs!("gcc --version", "g++ --version", "python3 --version");
    PLAIN_RUNS.finds_no_difference();
}

#[test]
fn when_they_are_not() {
    needs!("gcc --version", "g++ --version", "python3 --version");
    let search = Search {
        seed: 307,
        projects: 1,
        start: five_languages_unobserved,
        ..PLAIN_RUNS
    };
    search.finds_no_difference();
}

#[test]
fn in_the_sandbox() {
    needs_a_sandbox!();
    needs!("gcc --version", "g++ --version", "python3 --version");
    let search = Search {
        seed: 308,
        projects: 1,
        warm_command: "run --sandbox --cached",
        cold_command: "run --sandbox",
        ..PLAIN_RUNS
    };
    search.finds_no_difference();
}

#[test]
fn in_a_cargo_package() {
    let search = Search {
        seed: 309,
        projects: 1,
        start: cargo_package,
        roles: &CARGO,
        ..PLAIN_RUNS
    };
    search.finds_no_difference();
}

#[test]
fn in_a_class() {
    needs_a_sandbox!();
    needs!("gcc --version", "python3 --version");
    let search = Search {
        seed: 310,
        projects: 1,
        start: one_problem,
        roles: &CLASS,
        warm_command: "grade class",
        cold_command: "grade class",
    };
    search.finds_no_difference();
}

fn five_languages() -> Project {
    let project = Project::empty();
    project.write("judge.toml", SETTINGS);
    for id in ["c", "cpp", "python", "rust", "sh"] {
        project.case(&format!("{id}/1"), "", "5\n");
    }
    project
}

fn five_languages_unobserved() -> Project {
    let mut project = five_languages();
    project.is_observed = false;
    project
}

fn one_problem() -> Project {
    let project = Project::empty();
    project.write("judge.toml", "").case("p/1", "", "5\n");
    project
}

fn cargo_package() -> Project {
    let project = one_problem();
    project.write("problems/Cargo.toml", manifest(&["p/target.rs"]));
    project
}

/// The changes between two runs, each with the index of its role.
type Round = Vec<(usize, Change)>;

impl Search {
    fn finds_no_difference(&self) {
        let cases = match std::env::var("PROPTEST_CASES") {
            Ok(count) => count.parse().unwrap(),
            Err(_) => self.projects,
        };
        let mut runner = TestRunner::new(Config {
            cases,
            rng_seed: RngSeed::Fixed(self.seed),
            max_shrink_iters: 30,
            failure_persistence: None,
            ..Config::default()
        });
        let round = vec((0..self.roles.len(), any_change()), 1..4);
        if let Err(failure) = runner.run(&vec(round, ROUNDS), |rounds| self.compare(&rounds)) {
            panic!("{failure}");
        }
    }

    fn compare(&self, rounds: &[Round]) -> Result<(), TestCaseError> {
        let warm = self.warm_project();
        for round in rounds {
            for (role, change) in round {
                apply(&warm, &self.roles[*role], change);
            }
            let cold = Project::empty();
            cold.copy_in(warm.path("."), "").remove(".judge");
            prop_assert_eq!(
                verdicts(&judge(&warm, self.warm_command)),
                verdicts(&judge(&cold, self.cold_command))
            );
        }
        Ok(())
    }

    /// A project in which everything has passed, and whose passes are reused if they were observed.
    fn warm_project(&self) -> Project {
        let project = (self.start)();
        for role in self.roles {
            apply(&project, role, &Change::Mend);
        }
        judge(&project, self.cold_command).is("AC");
        for case in judge(&project, self.warm_command).cases() {
            assert_eq!(case["cached"], project.is_observed);
        }
        project
    }
}

fn judge(project: &Project, command: &str) -> Report {
    project.report(&mut project.command(&format!("{command} --json -")))
}

fn verdicts(report: &Report) -> Vec<String> {
    let mut verdicts = Vec::new();
    for solution in report.solutions() {
        verdicts.push(format!("{} {}", solution["path"], solution["verdict"]));
        for case in solution["cases"].as_array().unwrap() {
            verdicts.push(format!("{} {}", case["name"], case["verdict"]));
        }
    }
    verdicts
}
