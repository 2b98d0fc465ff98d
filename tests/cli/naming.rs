//! Cases as people name them, and files that a command line names as solutions.

use crate::project::{ADD_SH, Project};

/// The input and the expected file of case 1, then the input of the case that `add` makes.
const NAMINGS: [(&str, &str, &str); 14] = [
    ("input1.txt", "output1.txt", "input2.txt"),
    ("Input_1.TXT", "Output_1.TXT", "Input_2.TXT"),
    ("in1.txt", "out1.txt", "in2.txt"),
    ("in_1", "out_1", "in_2"),
    ("1.in.txt", "1.out.txt", "2.in.txt"),
    ("1.input", "1.output", "2.input"),
    ("in/1.in", "out/1.out", "in/2.in"),
    ("in/1.in", "answers/1.txt", "in/2.in"),
    ("in1.txt", "ans1.txt", "in2.txt"),
    ("input/1", "output/1.txt", "input/2"),
    ("input/input1.txt", "output/output1.txt", "input/input2.txt"),
    ("1", "1.a", "2"),
    ("A.in1", "A.ans1", "A.in2"),
    ("testcases/1.in", "testcases/1.out", "testcases/2.in"),
];

#[test]
fn each_naming_is_judged_extended_accepted_and_imported() {
    for (input, expected, next) in NAMINGS {
        for (sources, cases) in [("p", "p"), ("p", "p/tests"), ("problems/p", "cases/p")] {
            if input.starts_with("testcases") && sources != cases {
                continue;
            }
            let project = Project::empty();
            project
                .write(&format!("{sources}/a.sh"), ADD_SH)
                .write(&format!("{cases}/{input}"), "2 3\n");
            project
                .write(&format!("{cases}/{expected}"), "6\n")
                .run("")
                .gives_cases("1:WA")
                .never_says("warning:")
                .never_says("note:");
            project.judge("accept p --yes").exits(0);
            assert_eq!(project.read(&format!("{cases}/{expected}")), "5\n");
            project
                .judge_with_input("add p --answer 3", "1 2\n")
                .exits(0);
            assert_eq!(project.read(&format!("{cases}/{next}")), "1 2\n");
            project.run("").gives_cases("1:AC 2:AC");

            let other = Project::empty();
            other
                .write("judge.toml", "")
                .judge(&format!("import {}", project.root.display()))
                .exits(0);
            other.run("").gives_cases("1:AC 2:AC");
        }
    }
}

#[test]
fn other_names_count_only_where_there_is_no_usual_case() {
    let project = Project::empty();
    project
        .write("a.sh", ADD_SH)
        .write("input.txt", "2 3")
        .write("output.txt", "5")
        .judge("")
        .refuses("nothing to judge");
    project
        .write("input1.txt", "2 3")
        .write("output1.txt", "6")
        .run("")
        .gives_cases("1:WA");
    project
        .write("x.in", "2 3")
        .write("x.out", "5")
        .run("")
        .gives_cases("x:AC");
}

#[test]
fn in_a_workspace_a_numbered_file_with_no_partner_is_je() {
    let project = Project::empty();
    project
        .write("problems/p/a.sh", ADD_SH)
        .write("cases/p/in1.txt", "2 3")
        .write("cases/p/out1.txt", "5");
    project
        .write("cases/p/in2.txt", "1 1")
        .run("")
        .gives_cases("1:AC 2:JE");
    project
        .judge("accept p --yes")
        .exits(0)
        .says("wrote cases/p/out2.txt");
}

#[test]
fn a_contest_s_folder_is_split_by_the_stems_of_its_cases() {
    let project = Project::empty();
    project
        .write("A.sh", ADD_SH)
        .write("A.in1", "2 3")
        .write("A.out1", "5")
        .write("B.sh", "cat")
        .write("B.in1", "b")
        .write("B.ans1", "b");
    project.run("").gives("A.sh:AC B.sh:AC");
    project
        .judge_with_input("add B --answer c", "c")
        .exits(0)
        .says("wrote B.in2");
    project
        .judge_with_input("add B big --answer c", "d")
        .refuses("would not be found as B.in{name}");
}

#[test]
fn a_setting_gives_any_other_naming() {
    for (sources, cases) in [("p", "p"), ("problems/p", "cases/p")] {
        let project = Project::empty();
        project
            .write(&format!("{sources}/a.sh"), ADD_SH)
            .write(&format!("{cases}/data/q1.txt"), "2 3")
            .write(&format!("{cases}/data/a1.txt"), "5");
        project.write(
            "judge.toml",
            "[problems.p]\n\
             case-names = { input = 'data/q{name}.txt', expected = 'data/a{name}.txt' }",
        );
        project
            .judge_with_input("add p big --answer 3", "1 2")
            .exits(0)
            .says("data/abig.txt");
        project
            .run("")
            .gives_cases("1:AC big:AC")
            .never_says("warning:");
        project
            .defaults("case-names = { input = 'q.txt', expected = 'a{name}' }")
            .judge("")
            .refuses("both paths must hold {name}, or neither");
    }
}

#[test]
fn run_judges_any_file_in_place_of_the_solutions() {
    let project = Project::with("solution.sh", "exit 1");
    let outside = project.outside("mine.rs");
    std::fs::write(&outside, "pub fn solve() -> u8 { 6 }").unwrap();
    project
        .write("drafts/new.sh", ADD_SH)
        .run("p --solution drafts/new.sh")
        .gives("drafts/new.sh:AC")
        .exits(0);
    let report = project.run(&format!("--solution {outside}"));
    project
        .shell(report.solutions()[0]["rerun"].as_str().unwrap())
        .exits(1)
        .says("expected 5, got 6");
    project.run("p --solution solution.sh").is("RE");
    project
        .judge("run p --solution gone.sh")
        .refuses("no program `gone.sh`");
    project
        .judge("run p p --solution drafts/new.sh")
        .refuses("one problem");
    project
        .remove("problems/p")
        .run("p --solution drafts/new.sh")
        .is("AC");
}
