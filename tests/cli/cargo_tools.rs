//! Cargo's own tools, in a workspace that `judge new` has made.

use crate::project::{Output, Project};

const FAILING: &str = "// No fn main( here.\npub fn solve() -> u8 { 1 }\n\
                       #[test] fn it_is_two() { assert_eq!(solve(), 2) }";

fn workspace() -> Project {
    let project = Project::empty();
    project.shell("judge init && judge new p").exits(0);
    project
}

fn cargo(project: &Project, args: &str) -> Output {
    project.shell(&format!(
        "cd problems && unset CARGO_TARGET_DIR && cargo {args}"
    ))
}

#[test]
fn every_tool_sees_every_module() {
    needs!("cargo clippy -V", "cargo fmt --version");
    let project = workspace();
    cargo(&project, "clippy --all-targets -- -D warnings").exits(0);
    project.write(
        "problems/sum/solution.rs",
        "pub fn solve() -> u8 { return 5; }",
    );
    cargo(&project, "clippy").says("sum/solution.rs:1:24");
    project.write("problems/p/solution.rs", "pub fn solve() -> u8 { \"\" }");
    cargo(&project, "check")
        .exits(101)
        .says("p/solution.rs:1:24");
    cargo(&project, "fmt").exits(0);
    assert_eq!(
        project.read("problems/p/solution.rs"),
        "pub fn solve() -> u8 {\n    \"\"\n}\n"
    );
}

#[test]
fn the_sample_is_seen_from_the_start() {
    let project = Project::empty();
    project.judge("init").exits(0);
    project.write("problems/sum/solution.rs", FAILING);
    cargo(&project, "test").says("it_is_two ... FAILED");
}

#[test]
fn a_new_module_changes_the_manifest_only_if_cargo_would_not_find_its_target() {
    let project = workspace();
    let manifest = project.read("problems/Cargo.toml");
    project.judge("new q").exits(0);
    assert_eq!(project.read("problems/Cargo.toml"), manifest);

    let older = manifest.replace("[package]", "[package]\nautobins = false");
    project.write("problems/Cargo.toml", older);
    project.judge("new r").exits(0);
    assert!(
        project
            .read("problems/Cargo.toml")
            .contains("src/bin/r-solution.rs")
    );
    project.remove("problems/r").judge("new s").exits(0);
    assert!(!project.read("problems/Cargo.toml").contains("r-solution"));
}

#[test]
fn all_that_is_written_is_formatted() {
    needs!("cargo fmt --version");
    let project = workspace();
    project.judge("new picture --image").exits(0);
    cargo(&project, "fmt --check").exits(0);
}

#[test]
fn no_test_is_lost_to_a_new_or_a_broken_or_a_deleted_module() {
    let project = workspace();
    project.write("problems/q/fast.rs", FAILING);
    cargo(&project, "test").exits(101).says("run `judge new q`");
    project.judge("new q").exits(0);
    cargo(&project, "test")
        .exits(101)
        .says("it_is_two ... FAILED");

    project
        .write("problems/p/solution.rs", "fn broken( {")
        .remove("problems/sum");
    cargo(&project, "test --bin q-fast").says("it_is_two ... FAILED");
    project.judge("new q").exits(0);
    assert!(!project.path("problems/src/bin/sum-solution.rs").exists());
}

#[test]
fn a_module_that_gains_a_main_becomes_a_target_itself() {
    let project = workspace();
    project
        .write("problems/p/solution.rs", "fn main() {}")
        .judge("new p")
        .exits(0);
    let manifest = project.read("problems/Cargo.toml");
    assert!(manifest.contains("name = \"p-solution\"\npath = \"p/solution.rs\""));
    assert!(!project.path("problems/src/bin/p-solution.rs").exists());
}

#[test]
fn only_a_module_that_needs_the_canvas_waits_for_its_crates() {
    let project = workspace();
    project.judge("new picture --image").exits(0);
    // Small crates take the place of the real ones.
    let mut manifest = project.read("problems/Cargo.toml");
    for (name, version) in [("png", "0.18"), ("csscolorparser", "0.9")] {
        manifest = manifest.replace(
            &format!("version = \"{version}\""),
            &format!("path = '_{name}'"),
        );
        project
            .write(
                &format!("problems/_{name}/Cargo.toml"),
                format!("[package]\nname = '{name}'"),
            )
            .write(
                &format!("problems/_{name}/src/lib.rs"),
                "pub const FIVE: u8 = 5;",
            );
    }
    project
        .write("problems/Cargo.toml", manifest)
        .write("problems/src/canvas.rs", "pub use png::FIVE;")
        .case("p/1", "2 3\n", "5\n");
    let has_built_png = || {
        let mut paths = project.paths_in(".judge").into_iter();
        paths.any(|path| path.to_string_lossy().contains("libpng"))
    };
    project.run("p").is("AC");
    project
        .write("problems/p/solution.rs", "pub fn solve() -> u8 { typo }")
        .run("p")
        .is("CE");
    assert!(!has_built_png());

    project
        .write("problems/p/lib/five.rs", "pub use problems::canvas::FIVE;")
        .write(
            "problems/p/solution.rs",
            "mod lib { pub mod five; }\npub fn solve() -> u8 { lib::five::FIVE }",
        )
        .run("p")
        .is("AC");
    assert!(has_built_png());
}
