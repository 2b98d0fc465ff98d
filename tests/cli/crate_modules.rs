//! Solutions that are modules of the user's own crate.

use crate::project::Project;

const MANIFEST: &str = "[package]\nname = 'my-euler'\nedition = '2021'\n";

/// Problem N's answer is N.
fn collection(files: &[(&str, &str)]) -> Project {
    let project = Project::empty();
    project.write("Cargo.toml", MANIFEST).write(
        "answers.txt",
        String::from_iter((1..10).map(|n| format!("{n}. {n}\n"))),
    );
    for (name, code) in files {
        project.write(name, code);
    }
    project
}

#[test]
fn private_modules_use_the_crate_s_helpers_macros_and_dependencies() {
    let main = "#![deny(warnings)]\n#![forbid(unsafe_code)]\nmacro_rules! two { () => { 2 } }\n\
                mod primes;\nmod problems;\nfn main() { problems::all() }";
    for edition in ["2018", "2024"] {
        let project = collection(&[
            ("src/main.rs", main),
            ("src/primes.rs", "pub(crate) fn first() -> u8 { 2 }"),
            (
                "src/problems/mod.rs",
                "mod p001; mod p002; mod p003; pub fn all() { p001::solve(); p002::run(); \
                 p003::main() }",
            ),
            (
                "src/problems/p001.rs",
                "pub fn solve() -> u8 { crate::primes::first() - 1 }",
            ),
            (
                "src/problems/p002.rs",
                "pub fn run() { print!(\"{}\", two!()) }",
            ),
            (
                "src/problems/p003.rs",
                "pub fn main() { println!(\"{}\", super::p001::solve() + numbers::TWO) }",
            ),
            (
                "numbers/Cargo.toml",
                "[package]\nname = 'numbers'\nedition = '2021'\n",
            ),
            ("numbers/src/lib.rs", "pub const TWO: u8 = 2;"),
        ]);
        project.write(
            "Cargo.toml",
            format!(
                "{}[dependencies]\nnumbers.path = 'numbers'\n",
                MANIFEST.replace("2021", edition)
            ),
        );
        let before = project.snapshot();
        project
            .run("")
            .gives("p001.rs:AC p002.rs:AC p003.rs:AC")
            .exits(0);
        assert_eq!(project.snapshot(), before);
        project
            .write("numbers/src/lib.rs", "pub const TWO: u8 = 3;")
            .run("--cached")
            .gives("p001.rs:AC p002.rs:AC p003.rs:WA");
        project
            .write("src/primes.rs", "pub(crate) fn first() -> u8 { 1 }")
            .run("--cached")
            .gives("p001.rs:WA p002.rs:AC p003.rs:AC");
    }
}

#[test]
fn all_the_modules_take_one_run_of_the_compiler() {
    let project = collection(&[(
        "src/lib.rs",
        &String::from_iter((1..10).map(|n| format!("pub mod p{n};"))),
    )]);
    for n in 1..10 {
        project.write(
            &format!("src/p{n}.rs"),
            format!("pub fn solve() -> u8 {{ {n} }}"),
        );
    }
    let log = project.outside("log");
    project.script(
        ".rustc",
        &format!("case \"$*\" in *lib.rs*) echo >> {log};; esac; exec rustc \"$@\""),
    );
    for _ in 0..2 {
        project
            .report(
                project
                    .command("run --json -")
                    .env("RUSTC", project.path(".rustc")),
            )
            .is("AC");
    }
    assert_eq!(std::fs::read_to_string(log).unwrap(), "\n");
}

#[test]
fn a_module_that_fails_in_any_way_takes_down_only_its_users() {
    let main = "#![feature(never_was)]\n\
                mod p1; mod p2; mod p3; mod p4; mod p5; mod p6; mod p7; mod p8; mod p9; mod gone;\n\
                mod util;\npub fn one() -> u8 { 1 }\nfn main() { p2::solve(); p3::solve(); }";
    let project = collection(&[
        ("src/main.rs", main),
        ("src/util.rs", "pub fn four() -> u8 {\n \"4\" }"),
        ("src/p1.rs", "pub fn solve() -> u8 { crate::one() }"),
        ("src/p2.rs", "pub fn solve() -> u8 { 2 "),
        (
            "src/p3.rs",
            "pub fn solve() -> u8 { 3 }\n\
             fn unused() { let text = String::new(); drop(text); drop(text) }",
        ),
        (
            "src/p4.rs",
            "use crate::util::*;\npub fn solve() -> u8 { four() }",
        ),
        ("src/p5.rs", "pub fn solve() -> u8 {\n panic!(\"oops\") }"),
        ("src/p6.rs", "pub fn solve() -> u8 { loop {} }"),
        (
            "src/p7.rs",
            "extern \"C\" { fn nowhere() -> u8; }\npub fn solve() -> u8 { unsafe { nowhere() } }",
        ),
        ("src/p8.rs", "pub fn solve() -> Vec<u8> { vec![8] }"),
        ("src/p9.rs", "pub fn solve() -> u8 { 9 }"),
    ]);
    let report = project.run("--time-limit 300ms");
    let output = report
        .gives("p1.rs:AC p2.rs:CE p3.rs:CE p4.rs:CE p5.rs:RE p6.rs:TLE p7.rs:CE p8.rs:CE p9.rs:AC");
    output
        .says("--> src/p3.rs:2:")
        .says("it uses src/util.rs, which does not compile")
        .says("--> src/util.rs:2:");
    output
        .says("panicked at src/p5.rs:2:")
        .says("--> src/p8.rs:1")
        .never_says("entry of")
        .never_says("include!");
    project
        .write("src/util.rs", "pub fn four() -> u8 { 4 }")
        .run("1 4")
        .is("AC");
}

#[test]
fn a_dependency_that_no_longer_compiles_takes_down_only_its_users() {
    let project = collection(&[
        (
            "Cargo.toml",
            &format!("{MANIFEST}[dependencies]\nold.path = 'old'\n"),
        ),
        (
            "old/Cargo.toml",
            "[package]\nname = 'old'\nedition = '2021'\n",
        ),
        ("old/src/lib.rs", "pub const TWO: u8 = \"2\";"),
        ("src/main.rs", "mod p1; mod p2; fn main() {}"),
        ("src/p1.rs", "pub fn solve() -> u8 { 1 }"),
        ("src/p2.rs", "use old::*; pub fn solve() -> u8 { TWO }"),
    ]);
    for _ in 0..2 {
        project
            .run("")
            .gives("p1.rs:AC p2.rs:CE")
            .says("--> old/src/lib.rs:1:");
    }
    project
        .write("old/src/lib.rs", "pub const TWO: u8 = 2;")
        .run("")
        .is("AC");
}

#[test]
fn modules_that_a_macro_declares_outlive_a_broken_one() {
    let all = "macro_rules! all { ($($name:ident)*) => { $(mod $name;)* pub fn all() { \
               $($name::solve();)* } } }\nall!(p1 p2 p3);";
    let project = collection(&[
        (
            "src/main.rs",
            "mod solutions; fn main() { solutions::all() }",
        ),
        ("src/solutions/mod.rs", all),
        ("src/solutions/p1.rs", "pub fn solve() -> u8 { 1 }"),
        ("src/solutions/p2.rs", "pub fn solve() -> u8 { two }"),
        (
            "src/solutions/p3.rs",
            "pub fn solve() -> u8 { super::p1::solve() + 2 }",
        ),
    ]);
    project.run("3").is("AC");
    project.run("").gives("p1.rs:AC p2.rs:CE p3.rs:AC");
}

#[test]
fn a_file_that_no_mod_line_reaches_is_judged_all_the_same() {
    let project = collection(&[
        ("src/lib.rs", "pub const ONE: u8 = 1;"),
        ("src/main.rs", "mod p2; const TWO: u8 = 2; fn main() {}"),
        (
            "src/p1.rs",
            "pub fn solve() -> u8 { crate::ONE * my_euler::ONE }",
        ),
        (
            "src/p2.rs",
            "fn main() { println!(\"{}\", crate::TWO * my_euler::ONE) }",
        ),
        ("src/more/003.rs", "pub fn solve() -> u8 { crate::ONE + 2 }"),
        (
            "src/p4.rs",
            "fn main() { println!(\"{}\", my_euler::ONE + 3) }",
        ),
        (
            "src/bin/5.rs",
            "fn main() { println!(\"{}\", my_euler::ONE + 4) }",
        ),
        (
            "examples/6.rs",
            "fn main() { println!(\"{}\", my_euler::ONE + 5) }",
        ),
        ("src/p7.rs", "pub fn seven() -> u8 { 7 } pub fn old() {}"),
        ("src/p8.rs", "pub fn solve(limit: u8) -> u8 { limit }"),
    ]);
    let report = project.run("");
    report
        .gives("p1.rs:AC p2.rs:AC 003.rs:AC p4.rs:AC 5.rs:AC 6.rs:AC p7.rs:- p8.rs:CE")
        .says("skipped: it has no `main`, but has `seven`, `old`");
    report.output.says("entry = \"solve(1000)\"");
    project
        .write(
            "judge.toml",
            "problems.7.entry = 'seven()'\nproblems.8.entry = 'solve({id})'",
        )
        .run("7 8")
        .is("AC");
}

#[test]
fn a_module_s_value_is_its_answer_whatever_it_is_called_and_prints() {
    let project = collection(&[
        ("src/lib.rs", "mod p1; mod p2; mod p3; mod p4;"),
        (
            "src/p1.rs",
            "pub fn p1() -> u8 { print!(\"Answer: 1, in 0 s\"); 1 } pub fn old() {}",
        ),
        ("src/p2.rs", "pub fn fast() { println!(\"2\") }"),
        ("src/p3.rs", "pub fn limit() -> u8 { println!(\"3\"); 100 }"),
        ("src/p4.rs", "pub fn table() -> u8 { 0 }"),
        ("src/p4_sum.rs", "pub fn solve() -> u8 { 4 }"),
        (
            "p5.py",
            "def solve():\n    print('working')\n    return 5\n",
        ),
    ]);
    project
        .run("")
        .gives("p1.rs:AC p2.rs:AC p3.rs:WA p4_sum.rs:AC p5.py:AC")
        .says("the judge called `limit()`");
    project.judge("exec 5").exits(0).says("working\n5\n");
    project
        .defaults(r"extract = 'Answer: (\d+)'")
        .run("1")
        .is("AC");
}

#[test]
fn the_two_parts_of_a_day_are_printed_a_line_each() {
    let parts = "pub fn part_one(input: &str) -> Option<usize> { Some(input.len()) }\n\
                 pub fn part_two(input: &str) -> String { input.to_uppercase() }";
    let template = "macro_rules! day { () => { fn main() { println!(\"Part 1\") } } }";
    let project = Project::empty();
    project
        .write("src/day01.rs", parts)
        .write("src/template.rs", template)
        .write(
            "src/day02.rs",
            format!("include!(\"template.rs\"); day!();\n{parts}"),
        )
        .write(
            "day3.py",
            "def part1(text): return len(text)\ndef part2(text): return text.upper()",
        )
        .write(
            "judge.toml",
            "numbered = true\n[defaults]\ncase-names = \
             { input = '/data/inputs/{id}.txt', expected = '/data/answers/{id}.txt' }",
        );
    for day in ["01", "02", "03"] {
        project
            .write(&format!("data/inputs/{day}.txt"), "ab\n")
            .write(&format!("data/answers/{day}.txt"), "3\nAB\n");
    }
    project.run("").gives("day01.rs:AC day02.rs:AC day3.py:AC");
}

#[test]
fn overflow_is_as_under_the_crate_s_own_release_profile() {
    let wraps = "pub fn solve() -> u8 { std::hint::black_box(255u8) + 2 }";
    let project = collection(&[("src/lib.rs", "mod p1;"), ("src/p1.rs", wraps)]);
    project
        .write(
            "src/bin/p2.rs",
            format!("{wraps} fn main() {{ println!(\"{{}}\", solve() + 1) }}"),
        )
        .run("")
        .is("AC");
    project
        .write(
            "Cargo.toml",
            format!("{MANIFEST}[profile.release]\noverflow-checks = true\n"),
        )
        .run("")
        .is("RE");
    project.remove("Cargo.toml").run("").is("AC");
}

#[test]
fn members_of_a_workspace_go_by_their_folders_or_their_names() {
    let package = |name: &str| MANIFEST.replace("my-euler", name);
    let project = collection(&[
        (
            "Cargo.toml",
            "[workspace]\nmembers = ['e1', 'second']\nresolver = '2'\n",
        ),
        ("e1/Cargo.toml", &package("first")),
        (
            "e1/src/main.rs",
            "mod helper; fn main() { print!(\"{}\", helper::run()) }",
        ),
        (
            "e1/src/helper.rs",
            "pub fn run() -> String { std::fs::read_to_string(\"data/1.txt\").unwrap() }",
        ),
        ("data/1.txt", "1\n"),
        ("second/Cargo.toml", &package("problem-002")),
        ("second/src/lib.rs", "pub fn solve() -> u8 { 2 }"),
    ]);
    project
        .run("")
        .gives("src/main.rs:AC src/lib.rs:AC")
        .exits(0);
}

#[test]
fn a_crate_of_the_first_edition_runs_its_build_script() {
    let script = "fn main() { std::fs::write(std::env::var(\"OUT_DIR\").unwrap() + \"/n\", \
                  std::fs::read(\"n\").unwrap()).unwrap() }";
    let project = collection(&[
        ("Cargo.toml", "[package]\nname = 'old'\n"),
        ("build.rs", script),
        ("n", "1"),
        ("src/main.rs", "mod p1; fn main() {}"),
        (
            "src/p1.rs",
            "use std::u8; pub fn solve() -> u8 { include!(concat!(env!(\"OUT_DIR\"), \"/n\")) }",
        ),
    ]);
    project.run("").is("AC");
    project.write("n", "2").run("--cached").is("WA");
}
