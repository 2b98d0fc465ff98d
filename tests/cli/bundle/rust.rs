//! Bundles of Rust.

use super::bundle_that_adds;
use crate::project::Project;

/// As Jutge.org builds it.
const RUSTC_2015: &str = "rustc -O a.rs && echo 2 3 | ./a";
const RUSTC_2021: &str = "rustc --edition 2021 a.rs && echo 2 3 | ./a";

fn starter() -> Project {
    let project = Project::empty();
    let script = "judge init && judge new p && judge new picture --image";
    project.shell(script).exits(0);
    project.case("p/1", "2 3\n", "5\n");
    project
}

#[test]
fn the_starter_s_bundle_is_small_and_suits_jutge() {
    let project = starter();
    let text = bundle_that_adds(&project, "p --compiler Rust", "a.rs", RUSTC_2015);
    assert!(text.starts_with(&project.read("problems/p/solution.rs")));
    assert!(text.len() < 8 * 1024, "{}", text.len());
    assert!(!text.contains("#[test]") && !text.contains("mod random"));

    let output = project.judge("bundle picture --compiler Rust");
    output
        .exits(1)
        .says("problems/src/canvas.rs uses the crate `png`");
}

#[test]
fn with_a_named_compiler_a_module_gets_the_verdict_of_its_bundle() {
    let project = starter();
    let module = |range: &str| {
        let code =
            format!("pub fn solve() -> u8 {{\nproblems::random::Random::new(1).range({range})\n}}");
        project
            .write("problems/p/solution.rs", code)
            .run("p --compiler Rust --cached")
    };
    module("5..=5").is("AC");
    let library = project.read("problems/src/random.rs");
    project.write(
        "problems/src/random.rs",
        format!("use Random as Other;\n{}", library.replace("//!", "//")),
    );
    module("5..=5")
        .is("CE")
        .says("--> problems/src/random.rs:1:5")
        .never_says(".judge");
    project.write("problems/src/random.rs", library);
    module("5..=4").is("RE").says("problems/p/solution.rs:2");
}

#[test]
fn its_own_files_and_its_data_come_after_the_user_s_code() {
    let code = "#[macro_use]\nmod lib { #[macro_use] pub mod twice; }\n/// Shared.\n#[path = \"../_shared/mod.rs\"]\nmod shared;\n\
                #[cfg(test)] mod absent;\n\
                pub fn solve() -> usize { twice!(shared::one::ONE) + include_str!(\"../_data\").len() } // End.";
    let project = Project::with("s.rs", code);
    project
        .write(
            "problems/p/lib/twice.rs",
            "macro_rules! twice { ($n:expr) => { 2 * $n } }",
        )
        .write("problems/_shared/mod.rs", "pub mod one;\npub mod unused;")
        .write(
            "problems/_shared/one.rs",
            "\u{feff}//! One.\r\npub const ONE: usize = include_bytes!(\"b\").len(); // Last.",
        )
        .write("problems/_shared/b", [0xff])
        .write("problems/_shared/unused.rs", "fn broken( {")
        .write("problems/_data", "\"\r\n");
    let text = bundle_that_adds(&project, "p", "a.rs", RUSTC_2015);
    assert!(text.find("// End.").unwrap() < text.find("/// Shared.\nmod shared {\n").unwrap());

    let output = project
        .write("problems/_shared/one.rs", "\n\"open")
        .judge("bundle p");
    output.exits(1).says("problems/_shared/one.rs:2:");
}

#[test]
fn a_module_of_a_crate_takes_only_what_it_uses_of_the_crate_and_its_libraries() {
    let manifest = "[package]\nname = 'euler'\nedition = '2021'\n[dependencies]\nclap = '4'\n\
                    my-tools = { path = 'tools', features = ['fast'] }";
    let main = "#![deny(missing_docs)]\nuse clap::Parser;\nuse crate::util::{One, Unused};\n\
                mod p1;\nmod p2;\npub mod util;\nconst ZERO: u8 = 0;\n\
                fn solve() { p1::solve(); p2::solve(); }\nfn main() { solve() }";
    let first = "use my_tools::*;\nuse super::One;\n\
                 pub fn solve() -> u8 { twice!(One.get()) + 1.plus(Two.get()) + crate::ZERO }";
    let library = "mod macros;\nmod plus;\nmod two;\nmod two_get;\npub mod spare;\n\
                   pub use plus::Plus;\npub use self::{spare::*, two::*};";
    let project = Project::empty();
    for (name, text) in [
        ("answers.txt", "1. 5\n"),
        ("Cargo.toml", manifest),
        ("src/main.rs", main),
        ("src/p1.rs", first),
        ("src/p2.rs", "pub fn solve() -> u8 { SPARE }"),
        (
            "src/util.rs",
            "pub struct One; pub struct Unused;\nimpl One { pub fn get(self) -> u8 { 1 } }",
        ),
        (
            "tools/Cargo.toml",
            "[package]\nname = 'my-tools'\n[features]\nfast = ['two']\ntwo = []\n[dependencies]\nbase.path = '../base'",
        ),
        ("tools/src/lib.rs", library),
        (
            "tools/src/macros.rs",
            "#[macro_export]\nmacro_rules! twice { ($n:expr) => { $crate::Two.get() * $n } }",
        ),
        (
            "tools/src/plus.rs",
            "pub trait Plus { fn plus(self, n: u8) -> u8; }\nimpl Plus for u8 { fn plus(self, n: u8) -> u8 { base::add!(self, n) } }",
        ),
        ("tools/src/two.rs", "pub struct Two;"),
        (
            "tools/src/two_get.rs",
            "impl crate::Two { pub fn get(self) -> u8 { if cfg!(feature = \"two\") { 2 } else { 0 } } }",
        ),
        ("tools/src/spare.rs", "pub const SPARE: u8 = 0;"),
        ("base/Cargo.toml", "[package]\nname = 'base'"),
        (
            "base/src/lib.rs",
            "#[macro_export]\nmacro_rules! add { ($a:expr, $b:expr) => { $a + $b } }",
        ),
    ] {
        project.write(name, text);
    }
    let text = bundle_that_adds(&project, "1", "a.rs", RUSTC_2021);
    assert!(text.starts_with("pub mod p1 {\n"), "{text}");
    assert!(!text.contains("SPARE") && !text.contains("clap"), "{text}");

    project.write(
        "base/Cargo.toml",
        "[package]\nname = 'base'\n[lib]\nproc-macro = true",
    );
    project
        .judge("bundle 1")
        .exits(1)
        .says("the crate `base` has procedural macros");
}

#[test]
fn a_program_s_import_of_a_macro_does_not_clash_with_the_macro() {
    let code = "extern crate problems;\nuse problems::five;\nfn main() { println!(\"{}\", five!() * five::ONE) }";
    let library = "pub mod five { pub const ONE: u8 = 1; }\n#[macro_export]\nmacro_rules! five { () => { 5 } }";
    let project = Project::with("s.rs", code);
    project
        .write("problems/Cargo.toml", "[package]\nname = 'problems'")
        .write("problems/src/lib.rs", library);
    bundle_that_adds(&project, "p", "a.rs", RUSTC_2015);
}

#[test]
fn an_entry_that_cannot_be_called_is_explained_as_it_is_with_no_bundle() {
    Project::with("s.rs", "\npub fn solve() -> Vec<u8> { vec![5] }")
        .run("--compiler Rust")
        .is("CE")
        .says("--> problems/p/s.rs:2")
        .says("the judge calls `solve()`")
        .never_says("__judge");
}
