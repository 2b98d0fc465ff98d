//! Lists of answers: reading them, trying a problem that has none, and storing one.

use crate::project::Project;

/// Of 42, by `sha256sum`.
const SHA256: &str = "73475cb40a568e8da8a045ced110137e159f890ac4da883b6b17dc651b3a8049";

fn collection(list: impl AsRef<[u8]>, scripts: &[&str]) -> Project {
    let project = Project::empty();
    project.write("answers.txt", list);
    for (number, code) in (1..).zip(scripts) {
        project.write(&format!("p{number}.sh"), code);
    }
    project
}

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{}", text.replace('\n', "\r\n"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect()
}

#[test]
fn an_answer_is_plain_or_hashed_and_a_change_to_it_is_seen() {
    let list = format!(
        "My answers\n\nProblem 001: 42\n2,{}\n3 = A1D0C6E83F027327D8461063F4AC58A6\n# 4. 1\n4. ?\n",
        SHA256
    );
    let project = collection(utf16(&list), &["printf 42"; 4]);
    project
        .run("")
        .gives("p1.sh:AC p2.sh:AC p3.sh:AC p4.sh:-")
        .exits(0);
    project.write(
        "answers.txt",
        list.replace(": 42", ": 43").replace("A1D0", "A1D1"),
    );
    project
        .run("--cached")
        .gives("p1.sh:WA p2.sh:AC p3.sh:WA p4.sh:-")
        .says("expected 43, got 42")
        .says("stored hash");
    project
        .write("p2.sh", format!("echo {SHA256}"))
        .run("2")
        .is("AC");
}

#[test]
fn two_answers_to_one_problem_are_an_error_with_both_lines() {
    let project = collection("1. 5\n2. 6\n01. 5\n1: 7\n", &["echo 5"]);
    project
        .judge("")
        .refuses("answers.txt:1: 5")
        .says("answers.txt:4: 7");
}

#[test]
fn a_list_whose_lines_end_in_a_lone_cr_is_refused_and_gives_no_verdict() {
    collection("1. 5\r2. 6\r", &["echo 5"])
        .judge("")
        .refuses("answers.txt:1 ends in a lone CR");
}

#[test]
fn a_problem_with_no_answer_shows_its_output_and_never_passes() {
    let project = collection("1. 1\n", &["echo 1", "echo 153", "exit 3"]);
    project
        .run("")
        .gives("p1.sh:AC p2.sh:- p3.sh:-")
        .exits(0)
        .never_says("153");
    let report = project.run("2");
    report
        .gives("p2.sh:-")
        .exits(2)
        .says("printed 153 in")
        .says("judge accept 2");
    assert_eq!(
        (&report.json["ok"], &report.cases()[0]["verdict"]),
        (&false.into(), &serde_json::Value::Null)
    );
    project.run("3").is("RE");
    project.judge("list").says("no answer yet");
    project.judge("check").exits(0);
}

#[test]
fn in_a_workspace_it_stays_je_and_accept_makes_its_first_case() {
    let project = Project::with("solution.sh", "echo 5");
    project
        .write("problems/q/solution.sh", "echo 153")
        .run("q")
        .is("JE")
        .says("no cases")
        .says("printed 153 in");
    project
        .write("problems/r/solution.sh", "exit 3")
        .run("r")
        .is("JE")
        .says("no cases")
        .says("gets RE");
    project.judge("accept q --yes").exits(0);
    assert_eq!(project.read("cases/q/answer.cor"), "153\n");
}

#[test]
fn accept_adds_a_line_and_keeps_the_rest_as_it_was_saved() {
    let project = collection(
        utf16("Mine\nProblem 001: 1 # easy\nProblem 003: 3\n"),
        &["echo 1", "echo 153", "echo 4"],
    );
    let list = || std::fs::read(project.path("answers.txt")).unwrap();
    project
        .judge("accept 2")
        .refuses("pass `--yes`")
        .says("153");
    project
        .judge("accept 2 --yes")
        .exits(0)
        .never_says("replaced");
    let with_two = utf16("Mine\nProblem 001: 1 # easy\nProblem 002: 153\nProblem 003: 3\n");
    assert_eq!(list(), with_two);
    project
        .judge("accept 3 --yes")
        .exits(0)
        .says(".judge/replaced");
    project.run("").is("AC");
    let kept = walkdir::WalkDir::new(project.path(".judge/replaced"))
        .into_iter()
        .last()
        .unwrap()
        .unwrap();
    assert_eq!(std::fs::read(kept.path()).unwrap(), with_two);
}

#[test]
fn accept_all_fills_the_gaps_that_it_can_and_replaces_nothing() {
    let project = collection(
        "1. 9\n2.\n",
        &[
            "echo 1",
            "echo 2",
            "exit 1",
            "echo a; echo b",
            "",
            "echo (",
            "echo 42",
        ],
    );
    let output = project.judge("accept --all --yes");
    output
        .exits(1)
        .says("3: RE")
        .says("4: IC, a list cannot hold")
        .says("5: IC, it printed nothing")
        .says("6: p6.sh does not build");
    assert_eq!(project.read("answers.txt"), "1. 9\n2. 2\n7. 42\n");
}

#[test]
fn the_first_answer_makes_the_list() {
    for command in [
        "accept --all --yes --hash",
        "accept p1.sh --yes --hash",
        "add 1 answer --answer 42 --hash",
    ] {
        let project = Project::empty();
        project.write("p1.sh", "echo 42").judge(command).exits(0);
        assert_eq!(project.read("answers.txt"), format!("1. {SHA256}\n"));
        project.run("").is("AC");
    }
}

#[test]
fn add_stores_an_answer_by_hand_and_replaces_one_only_by_force() {
    let project = collection("1 = 1\n", &["echo 1", "echo Sum: 2"]);
    project
        .defaults(r"extract = '\d+'")
        .judge("add 2 answer --answer 3")
        .exits(0)
        .says("WA");
    project
        .judge("add 2 answer --answer 2")
        .refuses("answers.txt:2 has that answer already");
    project
        .judge("add 2 answer --from p2.sh --force")
        .exits(0)
        .says("AC");
    assert_eq!(project.read("answers.txt"), "1 = 1\n2 = 2\n");
    project
        .judge_with_input("add 1 small --answer 1", "10")
        .refuses("numbered = true");
}

#[test]
fn a_named_list_serves_a_workspace() {
    let project = Project::with("solution.sh", "echo 5");
    project
        .write("problems/euler1/solution.sh", "echo 1")
        .write("problems/2.sh", "echo 2")
        .write("answers.txt", "1. 1\n9. 9\n");
    project.run("euler1").is("JE");
    project
        .write("judge.toml", "answers = 'answers.txt'")
        .run("")
        .gives("2.sh:JE solution.sh:AC solution.sh:AC");
    project.judge("accept 2 --yes").exits(0);
    assert_eq!(project.read("answers.txt"), "1. 1\n2. 2\n9. 9\n");
    project
        .write("cases/euler1/answer.cor", "7\n")
        .run("euler1")
        .is("JE")
        .says("cases/euler1/answer.cor and answers.txt:1");
}

#[test]
fn a_checker_is_given_the_listed_answer() {
    let project = collection("1. 10\n", &[]);
    project.write("p1/main.sh", "echo 20").write(
        "p1/checker.sh",
        "[ $(cat $2) = $(($(cat $3) * 2)) ] && echo AC || echo WA",
    );
    project.defaults("checker = 'external'").run("").is("AC");
    project
        .write("answers.txt", "1. 20")
        .run("--cached")
        .is("WA");
}

#[test]
fn no_checker_is_advised_that_would_pass_a_wrong_answer() {
    let project = Project::empty();
    project
        .write("answers.txt", "1. 0.5731441\n2. Abc\n")
        .write("p001.sh", "echo 0.5731442")
        .write("p002.sh", "echo abc");
    project
        .run("")
        .gives("p001.sh:WA p002.sh:PE")
        .never_says("--checker");
}

#[test]
fn a_list_from_a_spreadsheet_or_a_web_page_reads_as_the_clean_one() {
    let project = Project::empty();
    project.write(
        "answers.txt",
        "\"problem\",\"answer\"\n\"1\",\"7\"\n2,7,\n3.\u{a0}7\u{a0}\nProblem\u{a0}4: 7\n",
    );
    for number in 1..=4 {
        project.write(&format!("p{number}.sh"), "echo 7");
    }
    project.run("").gives("p1.sh:AC p2.sh:AC p3.sh:AC p4.sh:AC");
}

#[test]
fn a_listed_answer_can_be_given_an_input() {
    for (list, flags) in [("22. 6\n", ""), ("22. 9\n", "--force")] {
        let project = Project::empty();
        project
            .write("judge.toml", "numbered = true")
            .write("answers.txt", list)
            .write("names.txt", "abcde\n");
        project.write("p022.sh", "echo $(wc -c)");
        project
            .judge(&format!(
                "add 22 answer --input names.txt --answer 6 {flags}"
            ))
            .exits(0)
            .says("1 of 1 case passed");
        let report = project.run("");
        report.gives_cases("answer:AC").exits(0).never_says("note:");
        assert_eq!(
            [project.read("answers.txt"), project.read("p022_answer.inp")],
            ["22. 6\n", "abcde\n"]
        );
    }
}
