//! After any changes to a workspace, a run with `.judge/` and `--cached` gives the verdicts of a run without them.

use std::fs::{self, File};
use std::time::SystemTime;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::project::{Project, Report};

const SETTINGS: &str = "[languages.c]\nflags = ['-Ifirst', '-Isecond']";

/// A file that the solutions need, and the places where it may lie. It starts in the last, which is searched last.
struct Role {
    /// With `5`, every solution is right.
    content: &'static str,
    places: &'static [&'static str],
}

const ROLES: [Role; 10] = [
    Role {
        content: "#include <stdio.h>\n#include \"n.h\"\nint main() { printf(\"%d\\n\", N + 5 * 2 - 10); }",
        places: &["problems/cpp/s.c", "problems/c/t.c", "problems/c/s.c"],
    },
    Role {
        content: "#include <cstdio>\n#include \"../../second/n.h\"\nint main() { printf(\"%d\\n\", N + 5 * 2 - 10); }",
        places: &["problems/c/s.cc", "problems/cpp/s.cc"],
    },
    Role {
        content: "#define N 5",
        places: &["problems/c/n.h", "first/n.h", "second/n.h"],
    },
    Role {
        content: "from sys import path\npath += [path[0] + '/../sh/own', path[0] + '/../../lib']\n\
                  from helper import N\nprint(N + 5 * 2 - 10)",
        places: &["problems/sh/s.py", "problems/python/s.py"],
    },
    Role {
        content: "N = 5",
        places: &[
            "problems/python/helper.py",
            "problems/sh/own/helper.py",
            "lib/helper/__init__.py",
            "lib/helper.py",
        ],
    },
    Role {
        content: "echo $(($(cat n.txt \"${0%/*}\"/../../data/*.txt 2> /dev/null | head -n 1) + 5 * 2 - 10))",
        places: &["problems/python/s.sh", "problems/sh/s.sh"],
    },
    Role {
        content: "5\n",
        places: &["problems/sh/files/n.txt", "data/1.txt", "data/2.txt"],
    },
    Role {
        content: "mod own { pub mod n; }\nfn main() { println!(\"{}\", own::n::N + 5 * 2 - 10) }",
        places: &["problems/rust/t.rs", "problems/rust/s.rs"],
    },
    Role {
        content: "pub const N: u8 = 5;",
        places: &["problems/rust/own/n/mod.rs", "problems/rust/own/n.rs"],
    },
    Role {
        content: "5\n",
        places: &["cases/sh/2.cor", "cases/c/1.cor"],
    },
];

#[derive(Debug, Clone)]
enum Change {
    /// Edits a file, or makes a new one. `back_dated` gives it a time long past.
    Write {
        place: Index,
        digit: &'static str,
        back_dated: bool,
    },
    Rename {
        from: Index,
        to: Index,
    },
    Delete(Index),
    /// Leaves one right file in this role, so that there are passes to reuse again.
    Mend,
}

fn change() -> impl Strategy<Value = (usize, Change)> {
    let write = (
        any::<Index>(),
        select(&["5", "6", "6", "("][..]),
        any::<bool>(),
    );
    let change = prop_oneof![
        4 => write.prop_map(|(place, digit, back_dated)| Change::Write { place, digit, back_dated }),
        2 => any::<(Index, Index)>().prop_map(|(from, to)| Change::Rename { from, to }),
        1 => any::<Index>().prop_map(Change::Delete),
        3 => Just(Change::Mend),
    ];
    (0..ROLES.len(), change)
}

fn apply(project: &Project, Role { content, places }: &Role, change: &Change) {
    let present: Vec<_> = places
        .iter()
        .copied()
        .filter(|place| project.path(place).exists())
        .collect();
    match change {
        Change::Write {
            place,
            digit,
            back_dated,
        } => {
            let place = place.get(places);
            let file = File::open(
                project
                    .write(place, content.replace('5', digit))
                    .path(place),
            )
            .unwrap();
            if *back_dated {
                file.set_modified(SystemTime::UNIX_EPOCH).unwrap();
            }
        }
        Change::Rename { from, to } if !present.is_empty() => {
            let to = project.path(to.get::<&str>(places));
            fs::create_dir_all(to.parent().unwrap()).unwrap();
            fs::rename(project.path(from.get::<&str>(&present)), to).unwrap();
        }
        Change::Delete(place) if !present.is_empty() => {
            _ = project.remove(place.get::<&str>(&present))
        }
        _ => {
            present.iter().for_each(|place| _ = project.remove(place));
            project.write(places.last().unwrap(), content);
        }
    }
}

fn verdicts(report: &Report) -> Vec<String> {
    let solutions = report
        .solutions()
        .into_iter()
        .map(|it| format!("{} {}", it["path"], it["verdict"]));
    solutions
        .chain(
            report
                .cases()
                .iter()
                .map(|it| format!("{} {}", it["name"], it["verdict"])),
        )
        .collect()
}

fn warm_equals_cold(is_observed: bool, seed: u64) {
    needs!("gcc --version", "g++ --version", "python3 --version");
    // `PROPTEST_CASES` makes the search longer.
    let cases = std::env::var("PROPTEST_CASES").map_or(3, |count| count.parse().unwrap());
    let rng_seed = RngSeed::Fixed(seed);
    let config = Config {
        cases,
        rng_seed,
        max_shrink_iters: 30,
        failure_persistence: None,
        ..Config::default()
    };
    let rounds = prop::collection::vec(prop::collection::vec(change(), 1..4), 8);
    let outcome = TestRunner::new(config).run(&rounds, |rounds| {
        let mut warm = Project::empty();
        warm.is_observed = is_observed;
        for id in ["c", "cpp", "python", "rust", "sh"] {
            warm.write("judge.toml", SETTINGS)
                .case(&format!("{id}/1"), "", "5\n");
        }
        ROLES
            .iter()
            .for_each(|role| apply(&warm, role, &Change::Mend));
        warm.run("").is("AC");
        prop_assert!(
            warm.run("--cached")
                .cases()
                .iter()
                .all(|case| case["cached"] == is_observed)
        );

        for changes in rounds {
            changes
                .iter()
                .for_each(|(role, change)| apply(&warm, &ROLES[*role], change));
            let cold = Project::empty();
            cold.copy_in(warm.path("."), "").remove(".judge");
            prop_assert_eq!(verdicts(&warm.run("--cached")), verdicts(&cold.run("")));
        }
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
}

#[test]
fn when_programs_are_observed() {
    warm_equals_cold(true, 306);
}

#[test]
fn when_they_are_not() {
    warm_equals_cold(false, 307);
}
