//! A folder may have any name, though compilers read meaning into punctuation.

use std::fs;

use crate::building::manifest;
use crate::project::Project;

const ODD_NAME: &str = "Lab 1: Algorithms, 2026 = 100% (it's $5; #2) {é}! [a]*@&";

/// The tests of UTF-16 and of the sandbox build every language here, since that is slow.
pub fn in_an_odd_root() -> Project {
    let mut project = Project::empty();
    let odd = project.root.with_file_name(ODD_NAME);
    fs::rename(&project.root, &odd).unwrap();
    project.root = odd;
    project
        .write(
            "judge.toml",
            "build-time-limit = 300\n[defaults]\ntime-limit = 20",
        )
        .case("p/1", "2 3\n", "5\n");
    project
}

#[test]
fn cargo_checks_and_the_sandbox_work_there() {
    let project = in_an_odd_root();
    project
        .write("problems/Cargo.toml", manifest(&["p/target.rs"]))
        .write("problems/src/lib.rs", "pub const N: u8 = 5;")
        .write(
            "problems/p/target.rs",
            "fn main() { println!(\"{}\", problems::N) }",
        )
        .write(
            "problems/p/module.rs",
            "pub fn solve() -> u8 { problems::N }",
        );
    project.run("").is("AC");
    project
        .write("problems/src/lib.rs", "pub const N: u8 = 6;")
        .run("--cached")
        .is("WA");
    project.write(
        "problems/p/module.rs",
        "pub fn solve() -> u8 {\nsolve() + solve() }",
    );
    project
        .run("p/module.rs --debug")
        .output
        .says("problems/p/module.rs:")
        .says("stack overflow");
    needs_a_sandbox!();
    project
        .write("problems/src/lib.rs", "pub const N: u8 = 5;")
        .run("p/target.rs --sandbox")
        .is("AC");
}

#[test]
fn a_helper_in_an_odd_folder_is_found_followed_and_named() {
    needs!("javac -version");
    let project = Project::empty();
    let main = "public class Main { public static void main(String[] a) { \
                System.out.println(Helper.n()); } }";
    let helper = |body: &str| {
        project.write(
            "a: b/Helper.java",
            format!("class Helper {{ static int n() {{ {body} }} }}"),
        );
        project.run("--cached --time-limit 20 'a: b/Main.java'")
    };
    project
        .write("judge.toml", "")
        .write("a: b/Main.java", main)
        .write("a: b/1.in", "")
        .write("a: b/1.out", "5\n");
    helper("return 5;").is("AC");
    helper("return 6;").is("WA");
    helper("oops")
        .is("CE")
        .says("a: b/Helper.java:1")
        .never_says("judge-links");
}
