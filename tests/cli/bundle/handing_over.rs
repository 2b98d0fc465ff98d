//! What is printed or written, and when nothing is.

use crate::project::{ADD_SH, Project};

const FIVE: &str = "#include <stdio.h>\nint main() { puts(\"5\"); }\n";

#[test]
fn a_bundle_that_fails_is_not_handed_over_and_leaves_no_verdict() {
    let code = "#include <stdio.h>\n#include <string.h>\n\
                int main() { puts(strstr(__FILE__, \"s.c\") ? \"5\" : \"6\"); }\n";
    let project = Project::with("s.c", code);
    project.run("").is("AC");
    let output = project.judge("bundle p -o out.txt");
    output.exits(1).says("expected 5, got 6");
    assert!(output.stdout.is_empty() && !project.path("out.txt").exists());
    project.judge("list").says("AC").never_says("WA");
    let unjudged = project.judge("bundle p --no-judge");
    assert!(unjudged.exits(0).stdout.starts_with(code));
}

#[test]
fn only_an_untouched_bundle_is_replaced() {
    let project = Project::with("s.c", FIVE);
    project.judge("bundle p -o out.txt").exits(0);
    project.write("problems/p/s.c", format!("{FIVE}// New.\n"));
    project.judge("bundle p -o out.txt").exits(0);
    let edited = project.read("out.txt").replace("New", "Mine");
    project.write("out.txt", &edited);
    for file in ["out.txt", "problems/p/s.c"] {
        let output = project.judge(&format!("bundle p -o {file}"));
        output.refuses("would be lost");
    }
    assert_eq!(project.read("out.txt"), edited);
}

#[test]
fn another_language_is_refused() {
    let project = Project::with("s.sh", ADD_SH);
    project
        .judge("bundle p")
        .refuses("only Rust, C, C++ and Python");
}

#[test]
fn an_accent_is_converted_in_a_comment_and_refused_in_a_string() {
    let project = Project::with("s.c", "");
    let source = |line: &[u8]| project.write("problems/p/s.c", [line, FIVE.as_bytes()].concat());
    source(b"// caf\xe9\r\n")
        .judge("bundle p")
        .exits(0)
        .says("// café\n");
    let output = source(b"char *s = \"\xe9\";\n").judge("bundle p");
    output
        .exits(1)
        .says("line 1 of problems/p/s.c is not UTF-8");
}

#[test]
fn in_the_sandbox_a_bundle_takes_in_no_answer() {
    needs_a_sandbox!();
    let code = "pub fn solve() -> &'static str { include_str!(\"../../cases/p/1.cor\") }";
    let project = Project::with("s.rs", code);
    let report = project.run("--sandbox --compiler Rust");
    report.is("CE").says("does not let it read cases/p/1.cor");
}
