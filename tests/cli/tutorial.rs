//! Follows each page of the guide, from the files that its reader is said to have.

mod links;
mod reader;

use std::fs::{self, File};
use std::io::{Cursor, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::Child;

use serde_json::{Value, json};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::project::{Project, REPOSITORY, wait_until};
use reader::Reader;

const GUIDE: &str = "docs/guide";

/// Each of these pages goes on from the one before.
#[test]
fn first_steps_lead_to_more_cases_and_to_a_shrunk_bug() {
    needs!("python3 -V", "g++ --version");
    let project = Project::empty();
    let mut reader = Reader::new(&project);
    reader.follow(&page("first-steps.md"));
    reader.follow(&page("cases.md"));
    assert!(project.path("cases/largest/mixed-8.cor").exists());
    assert!(!project.path("cases/largest/short.inp").exists());

    reader.follow(&page("finding-a-bug.md"));
    let shrunk = project.read("cases/largest/stress-1.inp");
    let numbers: Vec<i32> = shrunk
        .split_whitespace()
        .map(|word| word.parse().unwrap())
        .collect();
    assert!(matches!(numbers[..], [2, first, second] if first < second));
}

#[test]
fn three_languages_share_code_and_hand_in_one_file() {
    needs!("python3 -V", "g++ --version");
    let project = Project::empty();
    Reader::new(&project).follow(&page("sharing-code.md"));
    for file in ["submit.cc", "submit.py", "submit.rs"] {
        assert!(project.read(file).contains("a % b"));
    }
}

#[test]
fn a_jutge_student_tries_a_solution() {
    needs!("g++ --version");
    let project = Project::empty();
    project
        .write("P68688_en/sample.inp", "")
        .write("P68688_en/sample.cor", "Hello world!\n");
    Reader::new(&project).follow(&page("jutge.md"));
}

#[test]
fn a_project_euler_repository_gains_an_answer() {
    let manifest = "[package]\nname = 'euler'\nedition = '2021'\n";
    let first = "pub fn solve() -> u32 { (1..1000).filter(|n| n % 3 == 0 || n % 5 == 0).sum() }";
    let project = Project::empty();
    project
        .write("Cargo.toml", manifest)
        .write("src/lib.rs", "mod p001;\n")
        .write("src/p001.rs", first);
    Reader::new(&project).follow(&page("euler.md"));
    assert_eq!(project.read("answers.txt"), "1. 233168\n6. 25164150\n");
    project.judge("list").exits(0); // The page's last block wrote valid settings.
}

#[test]
fn a_contest_problem_arrives_and_is_solved() {
    needs!("python3 -V");
    let problem = json!({
        "name": "A. To My Critics",
        "group": "A round",
        "url": "https://codeforces.com/contest/1850/problem/A",
        "timeLimit": 1000,
        "memoryLimit": 256,
        "interactive": false,
        "tests": [{ "input": "2\n8 1 2\n4 4 5\n", "output": "YES\nNO\n" }],
        "testType": "single",
        "input": { "type": "stdin" },
        "output": { "type": "stdout" },
        "batch": { "id": "one", "size": 1 },
    });
    let project = Project::empty();
    let heard = send_as_the_browser_does(&project, &problem);
    Reader::with_output(&project, heard).follow(&page("contests.md"));
}

#[test]
fn a_teacher_grades_a_class() {
    needs!("python3 -V");
    needs_a_sandbox!();
    let right = "print(max(map(int, input().split())))\n";
    let wrong = "print(input().split()[1])\n";
    let download = zip(&[
        ("Li Wei_1_assignsubmission_file/max.py", right),
        ("Núria Peña_2_assignsubmission_file/max.py", wrong),
        ("Omar Haddad_3_assignsubmission_file/max.py", wrong),
        ("Omar Haddad_3_assignsubmission_file/max (1).py", right),
    ]);
    let project = Project::empty();
    let sheet = "Identifier,Full name,Status,Grade,Maximum grade,Last modified (grade)\n\
                 Participant 1,Li Wei,Submitted,,10.00,-\n\
                 Participant 2,Núria Peña,Submitted,,10.00,-\n\
                 Participant 3,Omar Haddad,Submitted,,10.00,-\n\
                 Participant 4,Sara Berg,No submission,,10.00,-\n";
    project
        .write("submissions.zip", download)
        .write("sheet.csv", sheet);
    Reader::new(&project).follow(&page("grading.md"));
    assert!(project.read("marks.csv").contains("Núria Peña,30,WA,30"));
    assert!(
        project
            .read("filled.csv")
            .contains("Peña,Submitted,3.00,10")
    );
    assert_eq!(fs::read_dir(project.path("feedback")).unwrap().count(), 3);
}

#[test]
fn a_setter_makes_a_problem_that_stops_a_slow_solution() {
    needs!("python3 -V");
    let project = Project::empty();
    Reader::new(&project).follow(&page("setting-a-problem.md"));
    assert_eq!(project.read("sum.pbm/large.cor"), "500000000500000000\n");
}

#[test]
fn every_push_is_checked_and_only_solutions_are_taken_from_a_stranger() {
    needs!("git --version");
    needs_a_sandbox!();
    let sum = "total=0; for n in $(cat); do total=$((total + n)); done; echo $total";
    let project = Project::empty();
    project
        .write("../theirs/problems/sum/solution.sh", sum)
        .write("../theirs/problems/sum/files/solution.txt", "")
        .write("../theirs/problems/sum/checker.sh", "echo AC");
    let offer_a_pull_request = "set -e
        git init -q . && git remote add origin ../theirs
        cd ../theirs && git init -q . && git add .
        git -c user.name=A -c user.email=a@example.org -c commit.gpgsign=false commit -qm Add
        git update-ref refs/pull/123/head HEAD";
    project.shell(offer_a_pull_request).exits(0);

    Reader::new(&project).follow(&page("ci.md"));
    assert!(project.path("problems/sum/solution.sh").exists());
    assert!(!project.path("problems/sum/files").exists());
    assert!(!project.path("problems/sum/checker.sh").exists());
}

#[test]
fn the_first_release_s_tutorial_still_works() {
    let project = Project::empty();
    Reader::new(&project).follow(&read("tests/data/tutorial-0.1.md"));
    assert!(project.path("cases/largest/stress-1.cor").exists());
}

#[test]
fn every_page_of_the_guide_is_followed_by_a_test() {
    let this_file = read(file!());
    for name in page_names() {
        let call = format!(".follow(&page(\"{name}\"))");
        assert!(this_file.contains(&call), "no test calls {call}");
    }
}

#[test]
fn the_guide_stays_short() {
    let words: usize = page_names()
        .iter()
        .map(|name| page(name).split_whitespace().count())
        .sum();
    assert!(words < 6_000, "{words} words: move rules to the reference");
}

fn read(path: &str) -> String {
    fs::read_to_string(Path::new(REPOSITORY).join(path)).unwrap()
}

fn page(name: &str) -> String {
    read(&format!("{GUIDE}/{name}"))
}

fn page_names() -> Vec<String> {
    fs::read_dir(Path::new(REPOSITORY).join(GUIDE))
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .filter(|name| name.ends_with(".md"))
        .collect()
}

fn zip(files: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in files {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// Starts `judge listen` on a port of its own, and returns what it printed.
fn send_as_the_browser_does(project: &Project, problem: &Value) -> String {
    let log = File::create(project.outside("heard")).unwrap();
    let mut command = project.command("listen --lang py --once --port 0");
    command.stdout(log.try_clone().unwrap()).stderr(log);
    let mut server = Server(command.spawn().unwrap());
    wait_until("it listens", || project.read("../heard").contains("Ctrl-C"));

    let greeting = project.read("../heard");
    let (_, rest) = greeting.split_once("port ").unwrap();
    let port: u16 = rest.lines().next().unwrap().parse().unwrap();
    let body = problem.to_string();
    let request = format!(
        "POST / HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n\
         Content-Length: {}\r\n\r\n{body}",
        body.len()
    );
    let mut stream = TcpStream::connect(("127.0.0.1", port)).unwrap();
    stream.write_all(request.as_bytes()).unwrap();
    wait_until("it stops", || server.0.try_wait().unwrap().is_some());
    project.read("../heard")
}

/// Ends the server even when the test fails.
struct Server(Child);

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
