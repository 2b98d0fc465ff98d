//! Waiting for the Rust compiler.

use std::path::Path;

use crate::contender::Contender;
use crate::fixtures::{append_line, shell, write};
use crate::race::Race;
use crate::watcher::Watcher;

/// The profile has the settings that the judge builds solutions with.
const WORKSPACE_MANIFEST: &str = "[workspace]
members = ['problems', 'vase']
resolver = '3'

[profile.alone]
inherits = 'dev'
opt-level = 3
debug = false
debug-assertions = false
overflow-checks = true
incremental = false
codegen-units = 16
";

/// Cargo needs a package and a `main` to build the solution that the judge builds without them.
const VASE_MANIFEST: &str = "[package]
name = 'vase-solution'
edition = '2021'

[dependencies]
problems.path = '../problems'
";
const VASE_MAIN: &str = r#"#[path = "../../problems/vase/solution.rs"]
mod solution;

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    println!("{:?}", solution::solve(&input))
}
"#;
const BUILD_VASE: &str =
    "cargo build --quiet --profile alone --target-dir alone --bin vase-solution";

const EULER_MANIFEST: &str = "[package]\nname = 'euler'\nedition = '2021'\n";
const EULER_UTIL: &str = "pub fn odd(n: u64) -> u64 { 2 * n - 1 }";
const EULER_MODULE: &str = "use std::collections::BTreeSet;

pub fn solve() -> u64 {
    let mut terms: Vec<u64> = (1..=TERMS).map(|n| crate::util::odd(n) + NUMBER).collect();
    terms.sort_by_key(|term| term % 7);
    terms.into_iter().collect::<BTreeSet<_>>().iter().sum()
}
";

/// The loop that a solver lives in: edit, then wait for the verdict.
pub fn edit(folder: &Path) {
    let repository = env!("CARGO_MANIFEST_DIR");
    for name in ["problems", "cases", "judge.toml", "Cargo.lock"] {
        shell(folder, &format!("cp -R '{repository}/{name}' ."));
    }
    write(folder.join("Cargo.toml"), WORKSPACE_MANIFEST);
    write(folder.join("vase/Cargo.toml"), VASE_MANIFEST);
    write(folder.join("vase/src/main.rs"), VASE_MAIN);
    shell(folder, "judge");
    shell(folder, BUILD_VASE);

    let source = folder.join("problems/vase/solution.rs");
    let contenders = [
        Contender::new("judge run", "judge run vase/solution.rs"),
        Contender::new("cargo build", BUILD_VASE),
    ];
    let contenders =
        contenders.map(|contender| contender.prepared_by(|| append_line(&source, "// An edit.")));
    let title = "Edit one Rust solution, then its verdict on 12 cases";
    Race::run(title, folder, 21, contenders).ratio_at_most("judge run", "cargo build", 1.15);
}

/// Both contenders start with nothing built.
pub fn modules(folder: &Path) {
    write_euler_crate(folder);
    let build = "cargo build --quiet --release --target-dir target";
    let contenders = [
        Contender::new("judge", "judge").without(folder.join(".judge")),
        Contender::new("cargo build --release", build).without(folder.join("target")),
    ];
    let title = "Build and judge 100 modules of one crate";
    Race::run(title, folder, 7, contenders).ratio_at_most("judge", "cargo build --release", 1.5);
}

/// Each contender has a crate of its own, so that it hears only its own saves.
pub fn watch(folder: &Path) {
    let roots = ["all", "one", "once"].map(|name| folder.join(name));
    for root in &roots {
        write_euler_crate(root);
    }
    let [in_all, in_one, in_once] = roots.each_ref().map(|root| root.join("src/p57.rs"));
    let all = Watcher::start(&roots[0], &[]);
    let one = Watcher::start(&roots[1], &["57"]);
    let contenders = [
        Contender::timed_by("judge run --watch", || all.time_a_save(&in_all)),
        Contender::timed_by("judge run 57 --watch", || one.time_a_save(&in_one)),
        Contender::new("judge run 57", "judge -C once run 57")
            .prepared_by(|| append_line(&in_once, "// An edit.")),
    ];
    Race::run(
        "Edit one of 100 modules, then its verdict",
        folder,
        9,
        contenders,
    )
    .ratio_at_most("judge run --watch", "judge run 57 --watch", 1.3)
    .ratio("judge run --watch", "judge run 57");
}

/// Both contenders start with nothing built.
pub fn first_verdict(folder: &Path) {
    for name in ["text", "both"] {
        let start = format!("judge init {name} && cd {name} && judge new p");
        shell(
            folder,
            &format!("{start} && echo 2 3 | judge add p --answer 5"),
        );
    }
    shell(
        folder,
        "cd both && judge new picture --image && cd problems && cargo generate-lockfile",
    );
    let contenders = [
        Contender::new("beside an image problem", "judge -C both run p")
            .without(folder.join("both/.judge")),
        Contender::new("with none", "judge -C text run p").without(folder.join("text/.judge")),
    ];
    let title = "A text module's first verdict";
    Race::run(title, folder, 7, contenders).ratio("beside an image problem", "with none");
}

fn write_euler_crate(root: &Path) {
    let mut main = String::from("mod util;\n");
    let mut entries = String::new();
    let mut answers = String::new();
    for number in 1..=100_u64 {
        let terms = 10 * number;
        let code = EULER_MODULE
            .replace("TERMS", &terms.to_string())
            .replace("NUMBER", &number.to_string());
        write(root.join(format!("src/p{number}.rs")), code);
        main += &format!("mod p{number};\n");
        entries += &format!("p{number}::solve, ");
        // The first n odd numbers add up to n².
        answers += &format!("{number}. {}\n", terms * (terms + number));
    }
    // The arguments choose the module, so that the compiler can leave none out.
    main += &format!("fn main() {{ println!(\"{{}}\", [{entries}][std::env::args().count()]()) }}");

    write(root.join("Cargo.toml"), EULER_MANIFEST);
    write(root.join("answers.txt"), answers);
    write(root.join("src/main.rs"), main);
    write(root.join("src/util.rs"), EULER_UTIL);
}
