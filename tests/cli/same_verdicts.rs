//! The same files get the same verdicts from `run` and `grade`, in the sandbox, and after `import`.

use std::collections::BTreeMap;

use crate::project::{ADD_SH, Project, Report};

/// Each setting decides one of the verdicts below.
const SETTINGS: &str = "[problems.sum]
time-limit = 20
output-limit = 1
checker = { kind = 'epsilon', absolute = 0.1 }
[problems.spin]
time-limit = 0.1";

struct Solution {
    problem: &'static str,
    /// Names and contents. The first is the main file, and no other solution's has its name.
    files: &'static [(&'static str, &'static str)],
    verdict: &'static str,
}

const SOLUTIONS: [Solution; 11] = [
    sum("AC", &[("right.sh", ADD_SH)]),
    sum("AC", &[("near.sh", "read a b; echo $((a + b)).01")]),
    sum("WA", &[("half_right.sh", "echo 5")]),
    sum("RE", &[("crash.sh", "exit 3")]),
    sum("CE", &[("broken.sh", "if")]),
    sum("OLE", &[("flood.sh", "head -c 2000000 /dev/zero")]),
    sum("MLE", &[("huge.py", "bytearray(1 << 50)")]),
    sum(
        "AC",
        &[
            (
                "imports.py",
                "from lib.tools import numbers\nprint(sum(numbers()))",
            ),
            (
                "lib/tools.py",
                "def numbers(): return map(int, input().split())",
            ),
        ],
    ),
    sum(
        "AC",
        &[
            (
                "linked.c",
                "#include <stdio.h>\n#include \"add.h\"\n\
                 int main() { int a, b; scanf(\"%d%d\", &a, &b); printf(\"%d\\n\", add(a, b)); }",
            ),
            ("add.h", "int add(int, int);"),
            ("add.c", "int add(int a, int b) { return a + b; }"),
        ],
    ),
    sum(
        "AC",
        &[(
            "module.rs",
            "pub fn solve(input: &str) -> i32 { \
             input.split_whitespace().flat_map(str::parse::<i32>).sum() }",
        )],
    ),
    Solution {
        problem: "spin",
        files: &[("spin.sh", "while :; do :; done")],
        verdict: "TLE",
    },
];

const fn sum(verdict: &'static str, files: &'static [(&str, &str)]) -> Solution {
    Solution {
        problem: "sum",
        files,
        verdict,
    }
}

#[test]
fn run_grade_the_sandbox_and_import_agree() {
    needs!("python3 --version", "gcc --version");
    let project = workspace_and_class();
    assert_verdicts(&project.run(""));
    assert_verdicts(&grade(&project, "--no-sandbox"));

    let copy = Project::empty();
    copy.write("judge.toml", "")
        .judge(&format!("import {}", project.root.display()))
        .exits(0);
    assert_verdicts(&copy.run(""));

    needs_a_sandbox!();
    assert_verdicts(&project.run("--sandbox"));
    assert_verdicts(&grade(&project, ""));
}

/// Each solution is in the workspace, and is also one student's submission.
fn workspace_and_class() -> Project {
    let project = Project::empty();
    project
        .write("judge.toml", SETTINGS)
        .case("sum/1", "2 3\n", "5\n")
        .case("sum/2", "40 2\n", "42\n")
        .case("spin/1", "", "5\n");
    for (student, Solution { problem, files, .. }) in SOLUTIONS.iter().enumerate() {
        for (name, code) in *files {
            project
                .write(&format!("problems/{problem}/{name}"), code)
                .write(&format!("../class/student{student}/{problem}/{name}"), code);
        }
    }
    project
}

fn grade(project: &Project, flags: &str) -> Report {
    project.report(&mut project.command(&format!("grade ../class --json - {flags}")))
}

#[track_caller]
fn assert_verdicts(report: &Report) {
    let mut expected = BTreeMap::new();
    for solution in &SOLUTIONS {
        expected.insert(solution.files[0].0, solution.verdict);
    }
    let mut found = BTreeMap::new();
    for solution in report.solutions() {
        let path = solution["path"].as_str().unwrap();
        let file_name = path.rsplit('/').next().unwrap();
        found.insert(file_name, solution["verdict"].as_str().unwrap_or("-"));
    }
    assert_eq!(found, expected, "\n{}", report.output.stderr);
}
