//! Kattis packages, in the legacy format and in that of 2025.

use crate::interactive::{BISECT, INTERACTOR};
use crate::project::Project;

#[test]
fn a_legacy_kattis_package_expects_its_submissions_verdicts() {
    let project = Project::empty();
    project
        .kattis_package("sum", "name: Sum\nlimits:\n  memory: 256\n")
        .write(
            "sum/submissions/time_limit_exceeded/spin.sh",
            "read a b; while [ $a = 40 ]; do :; done; echo Sum 5",
        );
    let report = project.run("");
    let verdicts = "accepted/loose.sh:AC accepted/other.scala:- accepted/parts:AC \
                    run_time_error/exit.sh:RE time_limit_exceeded/spin.sh:TLE \
                    wrong_answer/accent.sh:WA";
    assert_eq!(report.verdicts().replace("submissions/", ""), verdicts);
    report
        .output
        .exits(0)
        .says("skipped: no language")
        .says("the time limit is 1 s");
    assert_eq!(report.cases()[0]["memory_limit_kib"], 256 << 10);
    project
        .write("sum/problem.yaml", "validator_flags: case_sensitive\n")
        .run("sum/submissions/accepted/loose.sh")
        .is("WA");
}

#[test]
fn a_2025_kattis_package_takes_flags_by_group_and_its_own_validator() {
    let project = Project::empty();
    project
        .kattis_package(
            "sum",
            "problem_format_version: 2025-09\nlimits: { time_limit: 1.5 }\n",
        )
        .write(
            "sum/submissions/accepted/near.sh",
            "read a b; echo Sum $((a + b)).01",
        );
    project.write(
        "sum/data/secret/test_group.yaml",
        "output_validator_args: [float_tolerance, '0.1']\n",
    );
    let report = project.run("sum/submissions/accepted/near.sh");
    report.gives_cases("sample/1:WA secret/big/1:AC");
    assert_eq!(report.cases()[0]["time_limit_ms"], 1500.0);
    project.write(
        "sum/output_validator/validate.sh",
        "[ \"$4\" = float_tolerance ] && exit 43; exit 42",
    );
    project
        .run("sum/submissions/accepted/near.sh")
        .gives_cases("sample/1:AC secret/big/1:WA");
}

#[test]
fn an_interactive_kattis_package() {
    let project = Project::empty();
    project
        .write("problem.yaml", "validation: custom interactive\n")
        .write(".timelimit", "2\n")
        .write("output_validators/guess/v.sh", INTERACTOR);
    project
        .write("data/secret/1.in", "37\n")
        .write("data/secret/1.ans", "")
        .write("submissions/accepted/a.sh", BISECT)
        .write("submissions/wrong_answer/b.sh", "echo 1");
    project
        .run("")
        .gives("submissions/accepted/a.sh:AC submissions/wrong_answer/b.sh:WA")
        .exits(0);
}

#[test]
fn a_submission_whose_language_is_not_installed_is_skipped() {
    let project = Project::empty();
    project
        .kattis_package(".", "limits: { time_limit: 2 }")
        .write("submissions/accepted/a.go", "")
        .write(
            "judge.toml",
            "[languages.go]\nbuild = ['no-such-go', '{exe}']",
        );
    project
        .judge("")
        .exits(0)
        .says("skipped: `no-such-go` is not installed");
    project.judge("run submissions/accepted/a.go").exits(2);
}

#[test]
fn an_unsupported_feature_is_named() {
    for (metadata, reason) in [
        (
            "problem_format_version: 2025-09\ntype: [multi-pass]",
            "`multi-pass`",
        ),
        ("type: submit-answer", "`submit-answer`"),
        ("validator_flags: fast", "`fast`"),
        ("limits: [", "problem.yaml"),
    ] {
        Project::empty()
            .kattis_package("k", metadata)
            .run("")
            .is("JE")
            .says(reason);
    }
    Project::empty()
        .kattis_package("k", "")
        .write("k/data/testdata.yaml", "grading: custom")
        .run("")
        .is("JE")
        .says("`custom`");
    for handler in ["quiz", "circuits"] {
        Project::empty()
            .write("q.pbm/handler.yml", format!("handler: {handler}"))
            .run("")
            .is("JE")
            .says(&format!("`handler: {handler}` is not supported"));
    }
}

#[test]
fn in_a_legacy_package_the_first_failing_case_decides() {
    for (metadata, verdict) in [("", "WA"), ("problem_format_version: 2025-09", "RE")] {
        let project = Project::empty();
        project
            .kattis_package(".", metadata)
            .write("submissions/wrong_answer/both.sh", "read a b; [ $a = 2 ]");
        project
            .run("submissions/wrong_answer/both.sh")
            .gives(&format!("submissions/wrong_answer/both.sh:{verdict}"));
    }
}

#[test]
fn in_a_legacy_package_case_10_comes_before_case_2() {
    let project = Project::empty();
    project
        .write("problem.yaml", "limits: { time_limit: 2 }")
        .write("submissions/wrong_answer/s.sh", "read n; [ $n = 10 ]");
    for name in ["2", "10"] {
        project
            .write(&format!("data/secret/{name}.in"), name)
            .write(&format!("data/secret/{name}.ans"), "1");
    }
    project
        .run("")
        .gives_cases("secret/2:RE secret/10:WA")
        .exits(0);
}

#[test]
fn in_a_2025_package_no_case_may_get_a_verdict_that_the_folder_forbids() {
    let project = Project::empty();
    project.kattis_package(
        ".",
        "problem_format_version: 2025-09\nlimits: { time_limit: 2 }",
    );
    project.write("submissions/run_time_error/exit.sh", "read a b; [ $a = 2 ]");
    let report = project.run("submissions/run_time_error/exit.sh");
    report.gives_cases("sample/1:WA secret/big/1:RE");
    report.is("WA");
}

#[test]
fn new_cases_of_a_kattis_package_go_where_it_reads_them() {
    let project = Project::empty();
    project.kattis_package("k", "limits: { time_limit: 2 }");
    for (name, file) in [
        ("sample/2", "sample/2"),
        ("secret/7", "secret/7"),
        ("8", "secret/8"),
    ] {
        project
            .judge_with_input(&format!("add k {name} --answer 'Sum 9'"), "4 5")
            .exits(0);
        assert_eq!(project.read(&format!("k/data/{file}.ans")), "Sum 9\n");
    }
    project
        .judge_with_input("add k --answer 9 --hash", "1 8")
        .refuses("cannot hold a hashed answer");
}
