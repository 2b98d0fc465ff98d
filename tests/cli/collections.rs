//! Which sources of a searched root are numbered problems, and how they are called.

use crate::project::{ADD_SH, Project, Report};

fn ids(report: &Report) -> String {
    Vec::from_iter(
        report.json["problems"]
            .as_array()
            .unwrap()
            .iter()
            .map(|problem| problem["id"].as_str().unwrap()),
    )
    .join(" ")
}

#[test]
fn a_source_is_the_problem_that_its_name_or_its_folder_numbers() {
    let project = Project::empty();
    project.write(
        "Answers.TXT",
        String::from_iter((1..=300).map(|number| format!("{number}. {number}\n"))),
    );
    let names = [
        "p001",
        "pe2",
        "euler_3",
        "a/problem-0004",
        "005",
        "6/main",
        "p7-primes/solution",
        "p008_grid",
        "problem_9/sol1",
    ];
    for (number, name) in (1..).zip(names) {
        project.write(&format!("{name}.sh"), format!("echo {number}"));
    }
    project
        .write("sha256.sh", "exit 1")
        .write("p001_old.sh", "exit 1")
        .write("6/plot.sh", "exit 1")
        .write("p999.sh", "");
    let report = project.run("");
    assert_eq!(ids(&report), "1 2 3 4 5 6 7 8 9 999");
    report
        .output
        .exits(0)
        .says("9 solutions passed")
        .says("p001_old.sh is not judged")
        .says("6/plot.sh is not judged");
    report
        .output
        .says("no answer yet")
        .says("291 problems with no solution");
    project.run("4").gives("problem-0004.sh:AC");
    project.run("p001_old.sh").is("RE");
    project.run("-C a problem-0004.sh").is("AC");
    assert_eq!(ids(&project.run("a")), "4");
}

#[test]
fn a_pattern_names_any_other_layout() {
    let project = Project::empty();
    project
        .write("days/1/part.sh", "echo 1")
        .write("days/02/part.sh", "echo 2")
        .write("p3.sh", "echo 3")
        .write("key", "1,1\n2,2\n3,3");
    project.write("judge.toml", "numbered = 'days/{n}/*.sh'\nanswers = 'key'");
    assert_eq!(ids(&project.run("")), "1 2");
    project
        .write("judge.toml", "numbered = 'days/*.sh'")
        .judge("")
        .refuses("judge.toml:1: expected true, or a pattern with {n}");
    project
        .write("judge.toml", "numbered = 'day/{n}.sh'")
        .judge("")
        .refuses("No source has a problem's number");
    project
        .write("judge.toml", "answers = 'kye'")
        .judge("")
        .refuses("`answers` names kye, which is not there");
}

#[test]
fn with_no_list_the_message_says_how_to_make_one() {
    let project = Project::empty();
    project.write("p1.sh", "echo 1").write("p2.sh", "echo 2");
    for command in ["", "run 1"] {
        project
            .judge(command)
            .refuses("2 numbered sources (p1.sh, p2.sh)")
            .says("answers.txt")
            .says("judge accept --all");
    }
    project
        .write("answers.txt", "# To do\n1.\n")
        .judge("")
        .refuses("judge accept --all");
}

#[test]
fn a_list_beside_other_cases_is_used_only_when_a_setting_says_so() {
    let project = Project::empty();
    project
        .write("p1.sh", "echo 1")
        .write("solutions.txt", "1. 1\n2. 0");
    project
        .write("p2/main.sh", ADD_SH)
        .write("p2/a.in", "2 3\n")
        .write("p2/a.out", "5\n");
    project
        .run("")
        .gives("main.sh:AC")
        .says("solutions.txt is not used");
    project
        .write("judge.toml", "numbered = true")
        .run("")
        .gives_cases("answer:AC a:AC answer:AC");
    project
        .judge_with_input("add 1 small --answer 1", "10")
        .exits(0)
        .says("wrote p1_small.inp");
    project.run("1").gives_cases("answer:AC p1_small:AC");
}

#[test]
fn a_labelled_answer_is_wa_with_the_line_that_mends_it() {
    let project = Project::empty();
    project
        .write("p1.sh", "echo 'Answer: 233168 (3 ms)'")
        .write("p2.sh", "echo Answer: 0; echo Answer: 42; echo done");
    // The second is the MD5 of 42.
    project.write(
        "answers.txt",
        "1. 233168\n2. a1d0c6e83f027327d8461063f4ac58a6\n",
    );
    let report = project.run("");
    let hints = report
        .cases()
        .iter()
        .map(|case| case["detail"]["hints"][0].as_str().unwrap().to_owned())
        .collect::<Vec<_>>();
    report.is("WA");
    assert!(
        hints[0].ends_with(r"extract = 'Answer: (\S+)'") && hints[0] == hints[1],
        "{hints:?}"
    );
    project
        .defaults(hints[0].split_once("write: ").unwrap().1)
        .run("")
        .is("AC");
    project
        .write("p1.sh", "echo 233168")
        .run("1")
        .is("WA")
        .says("nothing in the output matches `extract`");
    project
        .defaults("extract = '(a'")
        .judge("")
        .refuses("judge.toml:2: it is not a regular expression: unclosed group");
}

#[test]
fn the_line_for_a_labelled_answer_breaks_no_problem_that_passes() {
    let project = Project::empty();
    project
        .write("answers.txt", "1. 10\n2. -0.5\n3. 30\n")
        .write("p1.sh", "echo 10")
        .write("p2.sh", "echo -0.5")
        .write("p3.sh", "echo \"$PWD: r=30 in 2 s\"");
    // The problems that pass are not even in this run.
    assert_eq!(paste_the_hint(&project, "3"), "[defaults]");
    project.run("").is("AC");
    // No pattern is sure to suit an answer of two words.
    project.remove("judge.toml");
    project
        .write("answers.txt", "1. 1 0\n3. 30\n")
        .write("p1.sh", "echo 1 0");
    assert_eq!(paste_the_hint(&project, ""), "[problems.3]");
    project.run("1 3").is("AC");
}

/// Writes the setting that the last case's hint gives. Returns its table.
fn paste_the_hint(project: &Project, args: &str) -> String {
    let report = project.run(args);
    let cases = report.cases();
    let hint = cases.last().unwrap()["detail"]["hints"][0]
        .as_str()
        .unwrap();
    let (_, advice) = hint.split_once("under ").unwrap();
    let (table, line) = advice.split_once(", write: ").unwrap();
    project.write("judge.toml", format!("{table}\n{line}"));
    table.to_owned()
}

#[test]
fn arguments_reach_the_solution_and_no_helper() {
    let project = Project::with("solution.sh", "[ \"$*\" = '-n p' ] && echo 5");
    project
        .write("problems/p/validator.sh", "[ $# = 0 ]")
        .defaults("args = ['-n', '{id}']")
        .run("")
        .is("AC");
    project.judge("check").exits(0);
    project.judge("exec p").exits(0).says("5");
    project.defaults("args = ['-n']").run("--cached").is("RE");
}

#[test]
fn a_timeout_under_the_default_limit_says_how_to_raise_it() {
    let project = Project::empty();
    project
        .write("p1.sh", "while :; do :; done")
        .write("answers.txt", "1. 1");
    project.run("").is("TLE").says("time-limit = \"60s\"");
    project
        .run("--time-limit 100ms")
        .is("TLE")
        .never_says("default limit");
}

#[test]
fn a_new_problem_is_named_as_its_neighbours_are() {
    let project = Project::empty();
    project
        .write("answers.txt", "")
        .write("py/euler_009_triplet.py", "print(9)")
        .write("src/p9.rs", "pub fn solve() -> u8 { 9 }");
    project
        .judge("new 57 --lang py")
        .exits(0)
        .says("wrote py/euler_057.py")
        .says("judge run 57");
    project
        .judge("new 57 --lang py")
        .refuses("py/euler_057.py is there already");
    project
        .judge("new 58 --lang rs")
        .exits(0)
        .says("wrote src/p58.rs");
    project.judge("run 58").exits(2).says("printed 0 in");
    project
        .judge("new sum")
        .refuses("a collection's are numbers");
}

#[test]
fn commands_find_the_list_from_a_folder_below_it() {
    let project = Project::empty();
    project
        .write("answers.txt", "1. 1\n")
        .write("sh/p1.sh", "echo 1")
        .write("sh/p2.sh", "echo 2")
        .write("notes/a.md", "");
    project.judge("-C sh accept --all --yes").exits(0);
    assert_eq!(project.read("answers.txt"), "1. 1\n2. 2\n");
    project.run("-C sh").gives("p1.sh:AC p2.sh:AC");
    project.judge("-C notes").refuses("nothing to judge");
}

#[test]
fn init_gives_a_collection_only_its_workflow() {
    let project = Project::empty();
    project
        .write("answers.txt", "1. 1\n")
        .write("p1.sh", "echo 1")
        .judge("init")
        .exits(0)
        .says("judge.yml");
    assert_eq!(project.snapshot().len(), 3);
    project.run("").gives("p1.sh:AC");
}

#[test]
fn a_python_source_imports_from_the_folders_above_it_but_python_s_own_modules_come_first() {
    needs!("python3 -V");
    let project = Project::empty();
    project
        .write("src/answers.md", "1. 7\n2. 1/2\n")
        .write("src/utils/seven.py", "VALUE = 7")
        .write("fractions.py", "raise SystemExit(1)")
        .write(
            "src/p1/main.py",
            "from src.utils.seven import VALUE\nprint(VALUE)",
        )
        .write(
            "src/p2/main.py",
            "from fractions import Fraction\nprint(Fraction(1, 2))",
        );
    project.run("").gives("main.py:AC main.py:AC");
    project.run("src/p1/main.py").is("AC");
    project.write("src/utils/seven.py", "VALUE = 8");
    project.run("--cached").gives("main.py:WA main.py:AC");
}

#[test]
fn a_python_module_is_judged_and_not_the_test_that_imports_it() {
    needs!("python3 -V");
    let test = "import p1\ndef test_answer():\n    assert p1.answer() == 7\n";
    Project::empty()
        .write("answers.txt", "1. 7")
        .write("p1.py", "def answer():\n    return 7\n")
        .write("p1_test.py", test)
        .judge("")
        .exits(0)
        .says("1 solution passed");
}

#[test]
fn a_crate_that_no_longer_compiles_is_named_once() {
    let project = Project::empty();
    let sources = "[source.crates-io]\nreplace-with = 'here'\n[source.here]\ndirectory = 'vendor'";
    let manifest = "[package]\nname = 'euler'\nedition = '2021'\n[dependencies]\nold = '1'";
    project
        .write("answers.txt", "1. 5\n2. 5\n")
        .write(".cargo/config.toml", sources)
        .write(
            "vendor/old/Cargo.toml",
            "[package]\nname = 'old'\nversion = '1.0.0'",
        )
        .write("vendor/old/.cargo-checksum.json", r#"{"files": {}}"#)
        .write("vendor/old/src/lib.rs", "pub fn five() -> u8 { \"5\" }")
        .write("Cargo.toml", manifest);
    for binary in ["src/bin/p001.rs", "src/bin/p002.rs"] {
        project.write(binary, "fn main() { print!(\"{}\", old::five()) }");
    }
    let output = project.judge("");
    output
        .exits(1)
        .says("the crate `old` does not compile with this Rust; run `cargo update`")
        .says("same in  1 more solution");
    assert_eq!(output.text().matches("mismatched types").count(), 1);
}
