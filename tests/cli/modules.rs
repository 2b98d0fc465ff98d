//! Rust solutions with no `main`: alone, and in `problems/`.

use crate::project::Project;

const SUM: &str = "input.split_whitespace().map(|word| word.parse::<i64>().unwrap()).sum::<i64>()";

fn with(solutions: &[(&str, &str)]) -> Project {
    let project = Project::empty();
    project.case("p/1", "2 3\n", "5\n");
    for (name, code) in solutions {
        project.write(&format!("problems/p/{name}.rs"), code.replace("SUM", SUM));
    }
    project
}

#[test]
fn the_entry_is_the_first_of_its_names() {
    let project = with(&[
        (
            "a",
            "pub fn sol() -> u8 { 0 } pub fn run() -> u8 { 0 } \
             pub fn solution(input: &str) -> i64 { SUM }",
        ),
        ("b", "pub fn sol() -> u8 { 0 } pub fn answer() -> u8 { 5 }"),
        (
            "program",
            "pub fn solve() -> u8 { 0 } fn main() { println!(\"5\") }",
        ),
        (
            "reads",
            "pub fn run() { let input = std::io::read_to_string(std::io::stdin()).unwrap(); \
             println!(\"{}\", SUM) }",
        ),
    ]);
    let before = project.snapshot();
    project.run("").is("AC");
    assert_eq!(project.snapshot(), before);
}

#[test]
fn a_value_is_printed_with_one_final_newline() {
    let project = with(&[
        ("borrowed", "pub fn solve(_: &str) -> &str { \"5\\n\" }"),
        (
            "nested",
            "pub fn solve() -> Result<Option<String>, ()> { Ok(Some(5.to_string())) }",
        ),
        (
            "opaque",
            "type Result = u8; mod core {} pub fn solve() -> impl std::fmt::Display { 5 }",
        ),
        (
            "silent",
            "pub fn solve() -> String { println!(\"5\"); String::new() }",
        ),
    ]);
    project.run("--checker exact").is("AC");
}

#[test]
fn an_error_or_none_or_a_panic_is_re_with_its_message() {
    let project = with(&[
        (
            "debug",
            "#[derive(Debug)] pub struct Odd(u8); pub fn solve() -> Result<u8, Odd> { \
             Err(Odd(7)) }",
        ),
        (
            "display",
            "pub fn solve() -> Result<u8, String> { Err(\"no way\".into()) }",
        ),
        ("none", "pub fn solve() -> Option<u8> { None }"),
        (
            "overflow",
            "//! Docs.\n\npub fn solve(input: &str) -> u8 { 255 + input.len() as u8 }",
        ),
    ]);
    let report = project.run("");
    report
        .is("RE")
        .says("error: Odd(7)")
        .says("error: no way")
        .says("returned None");
    report
        .output
        .says("panicked at problems/p/overflow.rs:3:")
        .never_says("mirror");
}

#[test]
fn an_error_names_the_user_s_line_and_no_generated_code() {
    let project = with(&[
        ("bound", "pub fn solve(limit: u32) -> u32 { limit }"),
        ("private", "fn solve() -> u32 { 5 }"),
        ("typo", "pub fn solve() -> u8 {\n    five\n}"),
        ("vector", "\n\npub fn solve() -> Vec<u8> { vec![5] }"),
    ]);
    let report = project.run("");
    report
        .is("CE")
        .says("entry = \"solve(1000)\"")
        .says("make `solve` a `pub fn`")
        .says("doesn't implement");
    report
        .output
        .never_says("__judge")
        .never_says("entry of")
        .never_says("mirror");
    let place = |index: usize| report.solutions()[index]["detail"]["location"].clone();
    assert_eq!(
        (&place(2)["path"], &place(2)["line"]),
        (&"problems/p/typo.rs".into(), &2.into())
    );
    assert_eq!(
        (&place(3)["path"], &place(3)["line"]),
        (&"problems/p/vector.rs".into(), &3.into())
    );
}

#[test]
fn the_entry_setting_is_an_expression_in_the_module_s_scope() {
    let project = with(&[
        (
            "one",
            "fn one_p(base: usize, text: &str) -> usize { base + text.len() }",
        ),
        ("golf", "fn main(){println!(\"5\")}"),
    ]);
    project
        .defaults("entry = '{stem}_{id}(1, input)'")
        .run("")
        .is("AC");
    project
        .defaults("entry = '{stem}_{id}(2, input)'")
        .run("--cached")
        .gives("golf.rs:AC one.rs:WA");
    let report = project.defaults("entry = 'other()'").run("");
    report
        .gives("golf.rs:AC one.rs:CE")
        .says("the judge calls `other()`")
        .never_says("__judge");
}

#[test]
fn a_module_finds_the_files_beside_it_and_is_rebuilt_when_they_change() {
    for is_observed in [true, false] {
        let code = "mod lib { pub mod two; }\n\
                    pub fn solve() -> usize { lib::two::TWO + include_str!(\"../_data\").len() }";
        let mut project = with(&[("solution", code)]);
        project.is_observed = is_observed;
        project
            .write("problems/p/lib/two.rs", "pub const TWO: usize = 2;")
            .write("problems/_data", "abc")
            .run("")
            .is("AC");
        project
            .write("problems/_data", "abcd")
            .run("--cached")
            .is("WA");
        project
            .write("problems/p/lib/two.rs", "pub const TWO: usize = 1;")
            .run("--cached")
            .is("AC");
    }
}

#[test]
fn a_module_as_windows_saves_it_is_judged_the_same() {
    with(&[(
        "solution",
        "\u{feff}//! Sum.\r\npub fn solve(input: &str) -> i64 {\r\n SUM\r\n} // no newline",
    )])
    .run("")
    .is("AC");
}

#[test]
fn a_new_problem_is_a_module_that_uses_the_library() {
    let project = Project::empty();
    project
        .shell("judge init && judge new p && echo 2 3 | judge add p --answer 5")
        .exits(0)
        .says("AC");
    assert!(!project.read("problems/p/solution.rs").contains("main"));

    let library = project.read("problems/src/scan.rs");
    project.write(
        "problems/src/scan.rs",
        format!("{library}\nconst BROKEN: u8 = \"\";"),
    );
    project
        .run("p sum")
        .gives("solution.rs:CE solution.rs:AC")
        .says("src/scan.rs:");
    project
        .write(
            "problems/src/scan.rs",
            library.replace("self.unread.is_empty()", "true"),
        )
        .run("--cached p")
        .is("WA");
}

#[test]
fn a_target_with_no_main_is_a_module_too() {
    let project = with(&[("solution", "pub fn solve() -> u8 { problems::FIVE }")]);
    project.write("problems/src/lib.rs", "pub const FIVE: u8 = 5;");
    let manifest = "[package]\nname = 'problems'\nedition = '2024'\n[workspace]\n[[bin]]\n\
                    name = 'p'\npath = 'p/solution.rs'\n";
    project
        .write("problems/Cargo.toml", manifest)
        .run("")
        .is("AC");
    // Cargo's copy of the library is damaged, and the module must be built against it again.
    project
        .shell(
            "find .judge -name '*.rlib' -o -name '*.rmeta' | while read file; do echo x > $file; \
             done",
        )
        .exits(0);
    project
        .write(
            "problems/p/other.rs",
            "pub fn solve() -> u8 { problems::FIVE }",
        )
        .run("p/other.rs")
        .is("AC");
}

#[test]
fn an_edited_module_needs_no_cargo_and_never_meets_an_old_library() {
    let project = with(&[("target", "fn main() { println!(\"{}\", problems::N) }")]);
    let manifest = "[package]\nname = 'problems'\nedition = '2024'\n[workspace]\n[[bin]]\n\
                    name = 'p'\npath = 'p/target.rs'\n";
    let library =
        |value: &str| project.write("problems/src/lib.rs", format!("pub const N: u8 = {value};"));
    let calls = project.outside("calls");
    project.write("problems/Cargo.toml", manifest);
    project.script(
        "bin/cargo",
        &format!(
            "#!/bin/sh\necho \"$1\" >> '{calls}'\nexec '{}' \"$@\"",
            env!("CARGO")
        ),
    );
    let path = format!(
        "{}:{}",
        project.path("bin").display(),
        std::env::var("PATH").unwrap()
    );
    let mut edits = 0..;
    let mut edit_and_judge = |verdict: &str| {
        let code = format!(
            "pub fn solve() -> u8 {{ problems::N }} // {:?}",
            edits.next()
        );
        project
            .write("problems/p/module.rs", code)
            .write(&calls, "");
        let mut command = project.command("run --json - p/module.rs");
        project
            .report(command.env("PATH", &path).env("TOKEN", "a secret"))
            .is(verdict);
        project.read(&calls)
    };
    // The package has no library yet.
    edit_and_judge("CE");
    let five = "if cfg!(odd) { 7 } else { 5 }";
    library(five);
    assert!(edit_and_judge("AC").contains("rustc"));
    assert_eq!(edit_and_judge("AC"), "");
    project.shell("grep -r 'a secret' .judge").exits(1);

    // Another build replaces the library in Cargo's folder, and then its source is put back.
    library("6").run("p/target.rs").is("WA");
    library(five);
    edit_and_judge("AC");
    project.write(".cargo/config.toml", "build.rustflags = ['--cfg=odd']");
    edit_and_judge("WA");
    library("5");
    edit_and_judge("AC");
}

#[test]
fn a_template_takes_the_place_of_the_starter() {
    let project = Project::empty();
    project.judge("init").exits(0);
    project
        .write("problems/_templates/solution.sh", "echo {id}\n")
        .judge("new a")
        .exits(0);
    assert_eq!(project.read("problems/a/solution.sh"), "echo {id}\n");
    project
        .write("problems/_templates/solution.rs", "fn main() {}\n")
        .judge("new b --lang rust")
        .exits(0);
    assert!(
        project
            .read("problems/Cargo.toml")
            .contains("path = \"b/solution.rs\"")
    );
    project
        .judge("new c --lang hs")
        .refuses("problems/_templates/solution.hs");
    project.judge("new c --lang ../x").refuses("extension");
    assert!(!project.path("problems/c").exists());
}

#[test]
fn a_fault_in_shared_code_names_the_user_s_path() {
    let code = "#[path = \"../_shared/five.rs\"] mod five;\npub fn solve() -> u8 { five::five() }";
    let project = with(&[("solution", code)]);
    for is_in_a_package in [false, true] {
        if is_in_a_package {
            project.remove("problems/_shared").judge("new p").exits(0);
        }
        let missing = project.run("p");
        missing
            .is("CE")
            .says("`problems/p/../_shared/five.rs`")
            .never_says("mirror");
        for (body, verdict) in [("typo", "CE"), ("panic!()", "RE")] {
            project.write(
                "problems/_shared/five.rs",
                format!("\npub fn five() -> u8 {{ {body} }}"),
            );
            let report = project.run("p");
            report
                .is(verdict)
                .says("_shared/five.rs:2")
                .says("\"path\": \"problems/_shared/five.rs\"")
                .never_says("mirror");
        }
    }
}
