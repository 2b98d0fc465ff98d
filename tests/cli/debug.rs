//! `--debug`.

use crate::crashes::{assert_crashes, cpp, on_a_bad_index, project_of};
use crate::project::Project;

/// Passes only when debug assertions are on.
const PASSES_WITH_CHECKS: &str =
    "pub fn solve() -> u8 { if cfg!(debug_assertions) { 5 } else { 0 } }";

#[test]
fn it_finds_faults_in_programs_that_pass() {
    needs!("g++ --version", "javac -version", "python3 --version");
    let [index, freed, overflow] = [
        "volatile int k = v[a];",
        "int* volatile p = new int; delete p; volatile int k = *p;",
        "volatile int k = 2147483647; k = k + a;",
    ]
    .map(cpp);
    let java = "class A { public static void main(String[] x) {\n\
                assert x.length > 0; System.out.println(5); } }";
    let faults = [
        (
            "index.cc",
            index.as_str(),
            "RE",
            6,
            on_a_bad_index("out-of-bounds index 2"),
        ),
        ("freed.cc", &freed, "RE", 6, "heap-use-after-free"),
        ("overflow.cc", &overflow, "RE", 6, "signed integer overflow"),
        (
            "a.rs",
            "pub fn solve() -> u8 {\ndebug_assert!(false); 5 }",
            "RE",
            2,
            "assertion failed",
        ),
        ("a.java", java, "RE", 2, "AssertionError"),
        (
            "a.py",
            "print(5)\nb''.decode('ascii', 'no such handler')",
            "RE",
            2,
            "LookupError",
        ),
    ];
    let project = project_of(&faults);
    let report = project.run("--debug");
    assert_crashes(&report, &faults);
    report.output.says("judge run --debug p/index.cc --case 1");
    project.run("").is("AC");
}

#[test]
fn a_leak_is_no_fault_and_a_warning_is_still_an_error() {
    needs!("g++ --version");
    let project = Project::with("s.cc", &cpp("int* volatile p = new int[99]; p = nullptr;"));
    project.run("--debug").is("AC").says("with --debug");
    project.run("--debug --compiler P1++").is("CE");
    let broken = "[languages.cpp.debug]\nflags = ['-lno-such-library']";
    project
        .write("judge.toml", broken)
        .run("--debug")
        .is("JE")
        .says("with the checks of --debug, it does not build");
}

#[test]
fn the_usual_build_decides_on_time_and_memory() {
    let hog = |condition: &str, mib: u32| {
        format!(
            "pub fn solve() -> u8 {{ if {condition} {{ std::hint::black_box(vec![1u8; {mib} \
             << 20]); }} 5 }}"
        )
    };
    let project = Project::with("s.rs", &hog("cfg!(debug_assertions)", 100));
    project
        .defaults("memory-limit = 32\ntime-limit = 20")
        .run("--debug")
        .is("AC")
        .never_says("without checks");
    project
        .write("problems/p/s.rs", hog("true", 100))
        .run("--debug")
        .is("MLE");

    let endless = "pub fn solve() -> u8 { while cfg!(debug_assertions) {} 5 }";
    project
        .write("problems/p/s.rs", endless)
        .defaults("time-limit = 0.2");
    project.run("--debug").is("AC").says("ran without checks");
}

#[test]
fn a_program_that_leaves_the_checks_no_room_runs_without_them() {
    needs!("g++ --version");
    let body = "rlimit most{1 << 30, 1 << 30}; setrlimit(RLIMIT_AS, &most); v.resize(a << 20);";
    let project = Project::with("s.cc", &format!("#include <sys/resource.h>\n{}", cpp(body)));
    project.run("--debug").is("AC").says("ran without checks");
}

#[test]
fn its_builds_and_passes_are_kept_apart_from_the_usual_ones() {
    let lone = Project::with("s.rs", PASSES_WITH_CHECKS);
    let packaged = Project::with("s.rs", PASSES_WITH_CHECKS);
    packaged
        .write(
            "problems/Cargo.toml",
            "[package]\nname = 'mine'\n[workspace]",
        )
        .write("problems/src/lib.rs", "");
    for project in [lone, packaged] {
        assert_eq!(project.run("--debug").json["debug"], true);
        project.judge("list").never_says("AC");
        project.run("--failed").is("WA");
        project.run("--debug --cached").is("AC").says("1 cached");
        project.run("--cached").is("WA");
        let entries = std::fs::read_dir(project.path(".judge/build")).unwrap();
        let builds = entries.flat_map(|entry| std::fs::read_dir(entry.unwrap().path()).unwrap());
        assert_eq!(
            builds
                .filter(|build| build.as_ref().unwrap().path().is_dir())
                .count(),
            2
        );
    }
}

#[test]
fn exec_and_stress_take_it() {
    let project = Project::with(
        "solution.rs",
        "pub fn solve(text: &str) -> u8 { debug_assert!(text != \"7\\n\"); 5 }",
    );
    project.judge_with_input("exec p", "7\n").exits(0);
    project
        .judge_with_input("exec p --debug 2>&1", "7\n")
        .exits(101)
        .says("assertion failed");
    project
        .write("problems/p/generator.sh", "echo $1")
        .write("problems/p/reference.sh", "echo 5");
    project.judge("stress p --seed 1 --runs 9").exits(0);
    project
        .judge("stress p --seed 1 --runs 9 --debug")
        .exits(1)
        .says("solution.rs:1: exited with code 101: assertion failed");
}

#[test]
fn shards_with_and_without_it_do_not_merge() {
    let project = Project::with("s.sh", "echo 5");
    project
        .shell("judge --shard 1/2 --json 1 --debug && judge --shard 2/2 --json 2")
        .exits(0);
    project.judge("report 1 2").refuses("not from the same run");
}
