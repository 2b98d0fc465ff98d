//! Every command takes the targets that `run` takes, and finds the same files.

use crate::project::{ADD_SH, Project};

#[test]
fn exec_accept_and_stress_take_one_solution_as_run_does() {
    let project = Project::with("solution.sh", ADD_SH);
    project
        .write("problems/p/golf.sh", "echo 7")
        .write("problems/p/generator.sh", "echo 3 4");
    for target in [
        "p/golf.sh",
        "problems/p/golf.sh",
        "'p/g*'",
        "-C problems/p golf.sh",
    ] {
        assert_eq!(
            project.judge(&format!("exec {target}")).exits(0).stdout,
            "7\n"
        );
    }
    project
        .judge("stress p/golf.sh --reference solution.sh --runs 1")
        .exits(0)
        .says("golf.sh against");
    project.judge("accept p/golf.sh --yes").exits(0);
    assert_eq!(project.read("cases/p/1.cor"), "7\n");
    project
        .write("problems/q/s.sh", ADD_SH)
        .judge("exec problems")
        .refuses("names several problems: p, q");
}

#[test]
fn exec_finds_the_root_and_the_solution_that_run_finds() {
    let project = Project::empty();
    project
        .write("sum.pbm/solution.sh", "echo 5")
        .write("sum.pbm/other.sh", "echo 6")
        .download("sum.pbm");
    project
        .download("P12345_en")
        .write("lab/P12345.sh", "echo 7")
        .write("lab/generate.sh", "echo 8")
        .write("P12345_en/generate.sh", "");
    for (target, printed) in [
        ("sum.pbm", "5\n"),
        ("sum.pbm/other.sh", "6\n"),
        ("P12345", "7\n"),
        ("-C lab P12345.sh", "7\n"),
    ] {
        assert_eq!(
            project.judge(&format!("exec {target}")).exits(0).stdout,
            printed
        );
    }
}

#[test]
fn exec_finds_the_data_files_and_loses_nothing_that_it_writes() {
    let code = "cat data/a data/b \"$1\"; echo new > out; echo more >> log; mkdir made; \
                echo deep > made/out; echo x > changed; exit 3";
    let project = Project::with("s.sh", code);
    for (name, content) in [
        ("data/a", "a\n"),
        ("data/b", "theirs\n"),
        ("changed", "old\n"),
    ] {
        project.write(&format!("problems/p/files/{name}"), content);
    }
    project
        .write("here/data/b", "b\n")
        .write("here/given", "c\n")
        .write("here/log", "first\n");
    let mut expected = project.snapshot();
    assert_eq!(
        project.judge("-C here exec p -- given").exits(3).stdout,
        "a\nb\nc\n"
    );
    for (name, content) in [
        ("out", "new\n"),
        ("log", "first\nmore\n"),
        ("made/out", "deep\n"),
        ("changed", "x\n"),
    ] {
        expected.insert(project.path("here").join(name), content.into());
    }
    assert_eq!(project.snapshot(), expected);

    project
        .judge("-C problems/p/files exec p -- /dev/null")
        .exits(3)
        .says("theirs");
    assert_eq!(
        [
            project.read("problems/p/files/changed"),
            project.read("problems/p/out")
        ],
        ["old\n", "new\n"]
    );
}

#[test]
fn what_exec_wrote_before_a_signal_is_kept() {
    let project = Project::with("s.sh", "cat data > out; kill -TERM $PPID; exec sleep 99");
    project
        .write("problems/p/files/data", "mine\n")
        .shell("judge exec p; echo ended $?")
        .says("ended 143");
    assert_eq!(project.read("out"), "mine\n");
}

#[test]
fn a_case_added_in_a_student_s_repository_is_found_by_the_next_run() {
    let project = Project::empty();
    project
        .write("lab/P11111.sh", ADD_SH)
        .write("lab/P22222.sh", ADD_SH)
        .write("lab/P33333.sh", ADD_SH);
    project
        .write("tests/P22222_1.inp", "1 1\n")
        .write("tests/P22222_1.cor", "2\n")
        .download("P33333_en");
    for id in ["P11111", "P22222", "P33333", "P11111"] {
        project
            .judge_with_input(&format!("add {id} --answer 0"), "4 4\n")
            .exits(0)
            .says("WA");
    }
    project
        .run("")
        .gives_cases("P11111_1:WA P11111_2:WA P22222_1:AC P22222_2:WA sample:AC 1:WA");
    project
        .judge_with_input("add P33333 big/1 --answer 0", "5 5\n")
        .refuses("cannot be a name here");
}

#[test]
fn a_case_added_to_a_setter_s_folder_does_not_hide_those_of_its_translation() {
    let project = Project::empty();
    project
        .write("a.pbm/solution.sh", ADD_SH)
        .download("a.pbm/en")
        .judge_with_input("add a --answer 8", "4 4\n")
        .exits(0);
    project.run("").gives_cases("sample:AC 1:AC");
}

#[test]
fn a_solution_that_is_meant_to_fail_does_not_pass_a_new_case_as_expected() {
    let project = Project::with("s.sh", "echo 8");
    project.write("judge.toml", "[problems.p]\nexpect = { 's.sh' = 'WA' }");
    project
        .judge_with_input("add p --answer 8", "4 4\n")
        .exits(0)
        .says("did not get WA")
        .never_says("as expected");
    project.judge("").exits(0).says("as expected");
}

#[test]
fn the_command_to_rerun_works_for_names_with_control_characters() {
    let project = Project::empty();
    project
        .write("problems/p\u{1b}q/s\t.sh", "echo 6")
        .write("problems/p\u{1b}q/t.sh", "echo 5");
    project
        .case("p\u{1b}q/a\u{7}\n\u{202e}b", "", "5\n")
        .case("p\u{1b}q/fine", "", "6\n");
    let output = project.judge("");
    let rerun = output
        .stdout
        .lines()
        .find_map(|line| line.trim().strip_prefix("rerun"))
        .unwrap();
    project.shell(rerun).exits(1).says("0 of 1 case passed");
}

#[test]
fn a_message_is_whole_whatever_words_the_output_has() {
    let project = Project::with("s.sh", "echo 'a; first at b'");
    project
        .defaults("checker = 'external'")
        .write("problems/p/checker.sh", "echo WA $(cat $2)")
        .case("p/2", "", "");
    assert_eq!(
        project
            .judge("")
            .stdout
            .matches("the checker says: a; first at b")
            .count(),
        2
    );
}
