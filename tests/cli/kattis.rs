//! Kattis's scoring, included files and input validators.

use serde_json::{Value, json};

use crate::project::{Project, Report};
use crate::schema;

const LEGACY: &str = "type: scoring\nlimits: { time_limit: 5 }\n";
const NEW: &str = "problem_format_version: 2025-09\ntype: scoring\nlimits: { time_limit: 5 }\n";
/// Accepts any output but `0`, and obeys what it says.
const VALIDATOR: &str = "read code; [ \"$code\" = 0 ] && exit 43; cd $3; eval \"$code\"; exit 42";

/// Each case is `NAME=CODE`, and the one submission runs that code. The answer is always `1`.
fn package(metadata: &str, cases: &str) -> Project {
    let project = Project::empty();
    project
        .write("problem.yaml", metadata)
        .write("submissions/accepted/s.sh", "read code; eval \"$code\"");
    for (name, outcome) in cases.split(' ').map(|case| case.split_once('=').unwrap()) {
        let code = [("AC", "echo 1"), ("WA", "echo 0"), ("RE", "exit 1")]
            .into_iter()
            .find(|(known, _)| *known == outcome);
        project
            .write(&format!("data/{name}.in"), code.unwrap().1)
            .write(&format!("data/{name}.ans"), "1\n");
    }
    project
}

fn grade(report: &Report) -> String {
    let solution = report.solutions()[0];
    assert_eq!(schema::errors(&report.json), [""; 0]);
    format!(
        "{} {}",
        solution["verdict"].as_str().unwrap(),
        solution["points"]
    )
}

fn subtasks(second: &str) -> Project {
    let project = package(
        LEGACY,
        &format!("sample/1=AC secret/a/1=AC secret/a/2=AC secret/b/1={second} secret/b/2=AC"),
    );
    project.write(
        "data/testdata.yaml",
        "on_reject: continue\nrange: 0 100\ngrader_flags: ignore_sample",
    );
    project.write(
        "data/sample/testdata.yaml",
        "grader_flags: first_error\naccept_score: 0",
    );
    project.write(
        "data/secret/testdata.yaml",
        "grader_flags: first_error accept_if_any_accepted",
    );
    for (group, points) in [("a", 30), ("b", 70)] {
        project.write(
            &format!("data/secret/{group}/testdata.yaml"),
            format!("grader_flags: min\naccept_score: {points}"),
        );
    }
    project
}

/// The grades are those that Kattis's `verifyproblem` gives.
#[test]
fn each_grader_flag() {
    let project = package(LEGACY, "secret/10=AC secret/2=WA secret/3=RE secret/4=AC");
    for (keys, expected) in [
        ("", "WA 0"),
        ("grader_flags: always_accept", "AC 7"),
        ("on_reject: continue", "RE 0"),
        ("on_reject: continue\ngrader_flags: no_errors", "RE 0"),
        (
            "on_reject: continue\ngrader_flags: first_error worst_error",
            "RE 0",
        ),
        ("on_reject: continue\ngrader_flags: first_error", "WA 0"),
        (
            "on_reject: continue\ngrader_flags: accept_if_any_accepted sum",
            "AC 14",
        ),
        (
            "on_reject: continue\ngrader_flags: always_accept avg",
            "AC 3.5",
        ),
        (
            "on_reject: continue\ngrader_flags: always_accept min",
            "AC 1",
        ),
        (
            "on_reject: continue\ngrader_flags: always_accept max",
            "AC 6",
        ),
    ] {
        project.write(
            "data/secret/testdata.yaml",
            format!("accept_score: 6\nreject_score: 1\n{keys}"),
        );
        assert_eq!(grade(&project.run("")), expected, "{keys}");
    }
}

#[test]
fn a_sample_counts_unless_it_is_ignored_even_with_no_scores() {
    let project = package("limits: { time_limit: 5 }", "sample/1=WA secret/1=AC");
    assert_eq!(grade(&project.run("")), "WA null");
    project.write(
        "data/testdata.yaml",
        "on_reject: continue\ngrader_flags: ignore_sample",
    );
    assert_eq!(grade(&project.run("--fail-fast")), "AC null");
}

#[test]
fn a_partial_submission_must_score_less_than_the_best_and_an_accepted_one_must_not() {
    let project = subtasks("WA");
    let report = project.run("");
    report
        .gives("submissions/accepted/s.sh:AC")
        .exits(1)
        .says("30/100 points, expected the best")
        .says("on secret/b/1");
    let groups = json!([
        { "name": "secret/a", "points": 30, "passed": true, "earned": 30 },
        { "name": "secret/b", "points": 70, "passed": false, "earned": 0 },
    ]);
    assert_eq!(report.solutions()[0]["groups"], groups);

    project.shell("mv submissions/accepted submissions/partially_accepted");
    project
        .run("")
        .is("AC")
        .says("30/100 points, partial, as expected");
    project
        .judge("run --failed")
        .exits(0)
        .says("nothing failed");
    project
        .judge("run --case secret/b/1")
        .exits(0)
        .never_says("points");
    project
        .write("data/secret/b/1.in", "echo 1")
        .judge("run --json ../r.json")
        .exits(1)
        .says("gets them all");
    project.judge("report ../r.json").exits(1);
}

#[test]
fn a_validator_s_scores_count_and_are_cached() {
    let project = package(
        &format!("{LEGACY}validation: custom score\ngrading: {{ objective: min }}"),
        "secret/1=AC secret/2=AC",
    );
    project.write("output_validators/v.sh", VALIDATOR);
    let giving = |code: &str| {
        project
            .write("data/secret/2.in", format!("echo '{code}'"))
            .run("--cached")
    };
    project.write("data/secret/1.in", "echo 'echo 1.25 > score.txt'");
    assert_eq!(grade(&giving("echo 2e1 > score.txt")), "AC 21.25");
    let again = giving("echo -1 > score.txt");
    assert_eq!(
        (grade(&again), &again.cases()[0]["cached"]),
        ("AC 0.25".into(), &Value::Bool(true))
    );
    giving(":").is("JE").says("wrote no score.txt");
    giving("echo nan > score.txt").is("JE").says("not a number");
    giving("echo 1 > score.txt; exit 43")
        .is("JE")
        .says("rejects the output, but wrote score.txt");
    project.write("data/testdata.yaml", "range: 0 10");
    giving("echo 20 > score.txt")
        .is("JE")
        .says("outside its range of 0 to 10");
}

#[test]
fn groups_of_2025_add_up_and_may_require_others() {
    let project = package(
        NEW,
        "sample/1=AC secret/a/1=AC secret/b/1=AC secret/b/2=WA secret/b/3=AC secret/c/1=AC",
    );
    project.write("data/secret/a/test_group.yaml", "max_score: 20");
    project.write(
        "data/secret/b/test_group.yaml",
        "max_score: 30\nscore_aggregation: sum",
    );
    project.write(
        "data/secret/c/test_group.yaml",
        "max_score: 50\nrequire_pass: [sample, secret/a]",
    );
    assert_eq!(grade(&project.run("")), "WA 90");
    project
        .write("data/secret/a/1.in", "echo 0")
        .shell("mv submissions/accepted submissions/partially_accepted");
    project.run("").is("AC").says("20/100 points");
    project.write("data/secret/test_group.yaml", "score_aggregation: min");
    assert_eq!(grade(&project.run("")), "WA 0");
}

#[test]
fn a_validator_of_2025_gives_a_score_or_a_share() {
    let project = package(NEW, "sample/1=AC secret/1=AC secret/2=AC");
    project
        .write("output_validator/v.sh", VALIDATOR)
        .write("data/sample/1.in", "echo 'echo 999 > score.txt'");
    let giving = |code: &str| {
        project
            .write("data/secret/2.in", format!("echo '{code}'"))
            .run("")
    };
    assert_eq!(grade(&giving(":")), "AC 100");
    assert_eq!(grade(&giving("echo 7 > score.txt")), "AC 57");
    assert_eq!(grade(&giving("echo 0.5 > score_multiplier.txt")), "AC 75");
    giving("echo 51 > score.txt").is("JE").says("from 0 to 50");
    giving("echo 1 | tee score.txt > score_multiplier.txt")
        .is("JE")
        .says("wrote both");
    project
        .write("data/secret/test_group.yaml", "max_score: unbounded")
        .write("data/secret/1.in", "echo 'echo 3 > score.txt'");
    giving("echo 500 > score.txt").is("AC").says(" 503 points");
}

#[test]
fn scoring_that_cannot_be_followed_is_named() {
    for (metadata, file, keys, reason) in [
        (LEGACY, "testdata.yaml", "grader_flags: summ", "`summ`"),
        (
            LEGACY,
            "testdata.yaml",
            "range: 5",
            "`range` is two numbers",
        ),
        (
            LEGACY,
            "testdata.yaml",
            "accept_score: many",
            "`accept_score` needs a number",
        ),
        (
            LEGACY,
            "testdata.yaml",
            "acept_score: 1",
            "unknown key `acept_score`",
        ),
        (
            LEGACY,
            "testdata.yaml",
            "scoring: { score: 5 }",
            "`scoring` is not supported",
        ),
        (LEGACY, "testdata.yaml", "[1]", "not a table"),
        (NEW, "test_group.yaml", "", "`secret/a` needs a `max_score`"),
        (
            NEW,
            "test_group.yaml",
            "max_score: 5\non_reject: break",
            "do not go together",
        ),
        (
            NEW,
            "test_group.yaml",
            "max_score: 5\nrequire_pass: secret/z",
            "requires `secret/z`",
        ),
        (
            NEW,
            "test_group.yaml",
            "max_score: 500",
            "outside its range",
        ),
    ] {
        package(metadata, "secret/a/1=AC")
            .write(&format!("data/secret/a/{file}"), keys)
            .run("")
            .is("JE")
            .says(reason);
    }
}

#[test]
fn included_files_join_a_submission_and_replace_its_own() {
    needs!("gcc --version", "python3 --version");
    let mut project = package("limits: { time_limit: 5 }", "secret/1=AC");
    project
        .write("include/default/one.txt", "1\n")
        .write("submissions/accepted/s.sh", "cat one.txt");
    project.write(
        "include/c/grader.c",
        "#include <stdio.h>\n#include \"n.h\"\nint main() { printf(\"%d\\n\", f() - N); }",
    );
    project
        .write("include/c/n.h", "#define N 4\nint f(void);")
        .write("submissions/accepted/a.c", "int f(void) { return 5; }");
    project.write("include/python3/main.py", "import answer\nprint(answer.N)");
    project
        .write("submissions/accepted/b/answer.py", "N = 1")
        .write("submissions/accepted/b/main.py", "print(0)");
    for is_observed in [true, false] {
        project.is_observed = is_observed;
        assert_eq!(
            project
                .run("")
                .verdicts()
                .replace("submissions/accepted/", ""),
            "a.c:AC b:AC s.sh:AC"
        );
    }
    project
        .write("include/c/n.h", "#define N 3\nint f(void);")
        .write("include/default/one.txt", "2\n");
    assert_eq!(
        project
            .run("--cached")
            .verdicts()
            .replace("submissions/accepted/", ""),
        "a.c:WA b:AC s.sh:WA"
    );
}

#[test]
fn an_included_grader_starts_the_program_and_an_included_library_does_not() {
    needs!("javac -version", "python3 --version");
    let project = package("limits: { time_limit: 10 }", "secret/1=AC");
    let grader = "public class grader { public static void main(String[] x) { \
                  System.out.println(task.one()); } }";
    project
        .write("include/java/grader.java", grader)
        .write("include/python3/grader.py", "import task\nprint(task.N)");
    project.write(
        "submissions/accepted/task.java",
        "public class task { static int one() { return 1; } }",
    );
    project
        .write("submissions/accepted/task.py", "N = int('1')")
        .run("")
        .is("AC");
    project.write("include/python3/grader.py", "N = int('1')");
    project
        .write(
            "submissions/accepted/task.py",
            "import grader\nprint(grader.N)",
        )
        .run("submissions/accepted/task.py")
        .is("AC");
}

#[test]
fn check_runs_the_input_validators_with_each_group_s_arguments() {
    let project = subtasks("WA");
    project.write(
        "input_validators/v/main.sh",
        "read code; [ \"$code\" = \"echo 1\" ] || [ \"$1\" = any ] && exit 42; echo odd >&2",
    );
    project
        .write("input_validators/form.ctd", "EOF")
        .remove("data/secret/a/2.in")
        .remove("data/secret/a/2.ans");
    project.judge("check").exits(1).says(
        "data/secret/b/1.in is not a valid input: input_validators/v exited with code 0: odd",
    );
    project.write("data/secret/b/testdata.yaml", "input_validator_flags: any");
    project
        .judge("check")
        .exits(0)
        .says("input_validators/form.ctd is not run");
    project
        .write(
            "data/secret/b/1.yaml",
            "input_validator_args: { other: [any] }",
        )
        .judge("check")
        .exits(1);
}

#[test]
fn an_import_keeps_the_scores() {
    let origin = subtasks("RE");
    let project = Project::empty();
    origin
        .write("include/default/one.txt", "1\n")
        .write("data/secret/a/1.in", "cat one.txt");
    origin.write(
        "data/sample/testdata.yaml",
        "range: -inf +inf\ninput_validator_flags: any",
    );
    origin
        .write("input_validators/v.sh", "[ \"$1\" = any ] && exit 42")
        .shell("mv submissions/accepted submissions/partially_accepted");
    project
        .write("cases/.keep", "")
        .defaults("groups = [{ name = 'all', cases = '*', points = 1 }]");
    project
        .judge(&format!("import {} --id k", origin.root.display()))
        .exits(0);
    project
        .run("")
        .is("AC")
        .says("30/100 points, partial, as expected");
    project
        .judge("check")
        .says("secret/a/1.in is not a valid input")
        .never_says("sample/1.in");
}

#[test]
fn a_new_case_goes_into_a_group() {
    let project = subtasks("AC");
    project
        .judge_with_input("add root x --answer 1", "echo  1")
        .exits(0)
        .says("data/secret/b/x.in");
    project
        .judge_with_input("add root secret/a/y --answer 1", "echo   1")
        .exits(0)
        .says("data/secret/a/y.in");
    project
        .judge_with_input("add root secret/z --answer 1", "echo    1")
        .refuses("as in `secret/b/z`");
    assert_eq!(grade(&project.run("")), "AC 100");
}

#[test]
fn a_pass_proves_nothing_under_other_scores_or_included_files() {
    let project = subtasks("AC");
    project.run("").is("AC");
    project
        .write("include/sh/s.sh", "echo 0")
        .run("--failed")
        .is("WA");
    project.remove("include").run("").is("AC");
    project
        .write("data/secret/a/testdata.yaml", "accept_score: 500")
        .run("--failed")
        .is("JE");
}

#[test]
fn a_submission_with_included_files_hides_none_of_python_s_modules() {
    needs!("python3 --version");
    let project = package("limits: { time_limit: 5 }", "secret/1=AC");
    project.write("include/default/notes.txt", "").write(
        "submissions/accepted/bisect.py",
        "import bisect\nprint(bisect.bisect([0], 1))",
    );
    project.run("").is("AC");
}
