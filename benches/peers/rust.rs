//! The loop that a solver lives in: edit, then wait for the verdict.

use std::cell::Cell;
use std::path::Path;

use crate::race::{Contender, Race, run, write};

/// The settings that the judge builds solutions with.
const PROFILE: &str = "[profile.alone]\ninherits = 'dev'\nopt-level = 3\ndebug = false\ndebug-assertions = false\noverflow-checks = true\nincremental = false\ncodegen-units = 16\n";

pub fn edit(folder: &Path) {
    let repository = env!("CARGO_MANIFEST_DIR");
    run(
        folder,
        &format!(
            "for name in problems cases judge.toml Cargo.lock; do cp -R '{repository}'/$name .; done"
        ),
    );
    write(
        folder.join("Cargo.toml"),
        format!("[workspace]\nmembers = ['problems', 'vase']\nresolver = '3'\n{PROFILE}"),
    );
    // Cargo needs a `main` and a target for the same code.
    let program = "#[path = \"../../problems/vase/solution.rs\"] mod solution;\n\
                   fn main() { println!(\"{:?}\", solution::solve(&std::io::read_to_string(std::io::stdin()).unwrap())) }";
    write(folder.join("vase/src/main.rs"), program);
    let manifest = "[package]\nname = 'vase-solution'\nedition = '2021'\n[dependencies]\nproblems.path = '../problems'\n";
    write(folder.join("vase/Cargo.toml"), manifest);
    let source = folder.join("problems/vase/solution.rs");
    let (code, edits) = (std::fs::read_to_string(&source).unwrap(), Cell::new(0));
    let edit = || {
        write(
            &source,
            format!("{code}// edit {}\n", edits.replace(edits.get() + 1)),
        )
    };
    // The library's build script would otherwise run again for Cargo, and never for the judge.
    std::fs::remove_file(folder.join("problems/build.rs")).unwrap();
    let contenders = [
        Contender::new("judge run", "judge run vase/solution.rs").after(edit),
        Contender::new(
            "cargo build",
            "cargo build --quiet --profile alone --target-dir alone --bin vase-solution",
        )
        .after(edit),
    ];
    run(
        folder,
        "judge && cargo build --quiet --profile alone --target-dir alone --bin vase-solution",
    );
    Race::run(
        "Edit one Rust solution, then its verdict on 12 cases",
        folder,
        21,
        contenders,
    )
    .ratio("judge run", "cargo build", Some(1.15));
}

/// Both start with nothing built.
pub fn modules(folder: &Path) {
    let numbers = || 1..=100_u64;
    let limit = |number: u64| 10 * number;
    for number in numbers() {
        let code = format!(
            "use std::collections::BTreeSet;\n\
             pub fn solve() -> u64 {{\n\
             let mut terms: Vec<u64> = (1..={}).map(|n| crate::util::odd(n) + {number}).collect();\n\
             terms.sort_by_key(|term| term % 7);\n\
             terms.into_iter().collect::<BTreeSet<_>>().iter().sum()\n}}\n",
            limit(number)
        );
        write(folder.join(format!("src/p{number}.rs")), code);
    }
    // The first n odd numbers add up to n².
    let answers =
        numbers().map(|number| format!("{number}. {}\n", limit(number) * (limit(number) + number)));
    write(folder.join("answers.txt"), answers.collect::<String>());
    let modules: String = numbers()
        .map(|number| format!("mod p{number};\n"))
        .collect();
    let entries: String = numbers()
        .map(|number| format!("p{number}::solve, "))
        .collect();
    let main =
        format!("fn main() {{ println!(\"{{}}\", [{entries}][std::env::args().count()]()) }}");
    write(
        folder.join("src/main.rs"),
        format!("mod util;\n{modules}{main}"),
    );
    write(
        folder.join("src/util.rs"),
        "pub fn odd(n: u64) -> u64 { 2 * n - 1 }",
    );
    write(
        folder.join("Cargo.toml"),
        "[package]\nname = 'euler'\nedition = '2021'\n",
    );
    let contenders = [
        Contender::new("judge", "judge").after(|| run(folder, "rm -rf .judge")),
        Contender::new(
            "cargo build --release",
            "cargo build --quiet --release --target-dir target",
        )
        .after(|| run(folder, "rm -rf target")),
    ];
    Race::run(
        "Build and judge 100 modules of one crate",
        folder,
        7,
        contenders,
    )
    .ratio("judge", "cargo build --release", Some(1.5));
}
