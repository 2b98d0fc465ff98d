//! Sources with the same bytes share a build.

use crate::crashes::assert_crash;
use crate::project::Project;

/// The problems `a` and `b`, with the same solution.
fn twins(name: &str, code: &str) -> Project {
    let project = Project::empty();
    for id in ["a", "b"] {
        project.write(&format!("problems/{id}/{name}"), code).case(&format!("{id}/1"), "", "5\n");
    }
    project
}

fn builds(project: &Project) -> usize {
    std::fs::read_dir(project.path(".judge/build")).unwrap().count()
}

fn messages(project: &Project) -> Vec<String> {
    let report = project.run("");
    let message = |solution: &&serde_json::Value| {
        solution["message"].as_str().or(solution["cases"][0]["message"].as_str()).unwrap_or_default().to_owned()
    };
    report.solutions().iter().map(message).collect()
}

#[test]
fn they_are_built_once_and_each_crash_names_its_own_file() {
    needs!("gcc --version");
    let asserts = "#include <assert.h>\nint main() { assert(0); }";
    for (name, code) in [("s.c", asserts), ("s.rs", "\npub fn solve() { panic!(\"no\") }")] {
        let project = twins(name, code);
        let report = project.run("b a");
        assert_crash(&report, name, "RE", &format!("problems/a/{name}:2"), "");
        assert!(messages(&project)[1].starts_with(&format!("problems/b/{name}:2: ")));
        assert!(!project.read(&format!(".judge/failed/problems/b/{name}/1.err")).contains("problems/a/"));
        assert_eq!(builds(&project), 1);
    }
}

#[test]
fn a_compile_error_names_each_one_s_own_file() {
    needs!("gcc --version");
    let found = messages(&twins("s.c", "int main() { nope; }"));
    assert!(found[0].starts_with("problems/a/s.c:1:") && found[1].starts_with("problems/b/s.c:1:"), "{found:?}");
}

#[test]
fn a_program_that_can_see_its_path_has_its_own_build() {
    needs!("gcc --version");
    let c = "#include <stdio.h>\nint main() { puts(__FILE__[9] == 'a' ? \"5\" : \"6\"); }";
    for (name, code) in [("s.c", c), ("s.rs", "pub fn solve() -> u8 { file!().as_bytes()[9] - b'a' + 5 }")] {
        twins(name, code).run("").gives(&format!("{name}:AC {name}:WA"));
    }
}

#[test]
fn the_files_beside_each_one_count() {
    needs!("gcc --version");
    let prints = "#include <stdio.h>\nint main() { printf(\"%d\\n\", N); }";
    let by_macro = format!("#define NAME \"n.h\"\n#include NAME\n{prints}");
    for is_observed in [true, false] {
        let mut project = twins("s.c", &by_macro);
        project.is_observed = is_observed;
        project.write("problems/a/n.h", "#define N 5").write("problems/b/n.h", "#define N 6");
        project.run("").gives("s.c:AC s.c:WA");
    }
    let project = twins("s.rs", "pub fn solve() -> &'static str { include_str!(\"n.txt\") }");
    project.write("problems/a/n.txt", "5").write("problems/b/n.txt", "6").run("").gives("s.rs:AC s.rs:WA");

    // A header that appears beside the second must end the sharing, and its cached pass.
    let project = twins("s.c", &format!("#include \"limits.h\"\n#ifndef N\n#define N 5\n#endif\n{prints}"));
    project.run("--cached").is("AC");
    project.write("problems/b/limits.h", "#define N 6").run("--cached").gives("s.c:AC s.c:WA");
}

#[test]
fn an_edit_to_one_leaves_the_other_as_it_was() {
    for (edited, verdicts) in [("a", "s.rs:WA s.rs:AC"), ("b", "s.rs:AC s.rs:WA")] {
        let project = twins("s.rs", "pub fn solve() -> u8 { 5 }");
        project.run("--cached").is("AC");
        project.write(&format!("problems/{edited}/s.rs"), "pub fn solve() -> u8 { 6 }").run("--cached").gives(verdicts);
    }
}

#[test]
fn each_is_started_by_the_language_s_own_command() {
    let project = twins("s.rs", "pub fn solve() -> u8 { 5 }");
    project.write("judge.toml", "[languages.rust]\nrun = ['env', '{exe}']").run("").is("AC");
    assert_eq!(builds(&project), 1);
}
