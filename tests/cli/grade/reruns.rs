//! Grading a class again.

use super::course::{MAX_SH, course, grade};
use crate::project::{ADD_SH, Report};

/// The submissions that were judged in this run.
fn fresh(report: &Report) -> Vec<String> {
    let mut judged = Vec::new();
    for student in report.json["students"].as_array().unwrap() {
        let name = student["name"].as_str().unwrap();
        for mark in student["marks"].as_array().unwrap() {
            if mark["submitted"] == true && mark["cached"] == false {
                judged.push(format!("{name}/{}", mark["problem"].as_str().unwrap()));
            }
        }
    }
    judged
}

#[test]
fn a_second_run_judges_only_what_changed() {
    needs_a_sandbox!();
    let project = course();
    project
        .write("class/ann/sum.sh", ". \"${0%sum.sh}lib.sh\"")
        .write("class/ann/lib.sh", ADD_SH);
    project
        .write("class/bob/sum.sh", "echo 7")
        .write("class/cat/max.sh", "if");
    let run = || grade(&project, "class --csv marks.csv --feedback pages");
    assert_eq!(fresh(&run()), ["ann/sum", "bob/sum", "cat/max"]);
    let page = project.read("pages/bob.html");
    // The teacher's own run between the two must cost nothing.
    project.judge("run sum").exits(0);
    project.write("class/dan/max.sh", MAX_SH);
    // The machine may have caused a CE, so it is never reused.
    assert_eq!(fresh(&run()), ["cat/max", "dan/max"]);
    project.write("class/cat/max.sh", MAX_SH);
    assert_eq!(fresh(&run()), ["cat/max"]);
    assert!(page.contains("expected 5, got 7") && project.read("pages/bob.html") == page);
    project.write("class/ann/lib.sh", "echo 5");
    assert_eq!(fresh(&run()), ["ann/sum"]);
    project.case("max/2", "9 1\n", "8\n");
    assert_eq!(fresh(&run()), ["cat/max", "dan/max"]);
    assert!(
        project
            .read("marks.csv")
            .contains("ann,0,missing,30,WA,30\r\n")
            && project.read("marks.csv").contains("dan,0,WA")
    );
    project.write(
        "judge.toml",
        project.read("judge.toml").replace("'h*'", "'*'"),
    );
    assert!(
        fresh(&run()).contains(&"bob/sum".into())
            && !project.read("pages/bob.html").contains("expected 5")
    );

    project.remove("class/bob").judge("grade class").exits(0);
    let kept = project.paths_in(".judge");
    assert!(!kept.iter().any(|path| path.ends_with("bob")));
}

#[test]
fn only_an_earlier_table_or_page_is_replaced() {
    let project = course();
    project.write("../class/ann/max.sh", MAX_SH);
    let command = "grade ../class --no-sandbox --csv marks.csv --feedback pages";
    for _ in 0..2 {
        project.judge(command).exits(0);
    }
    let table = project.read("marks.csv");
    let page = project.read("pages/ann.html");
    // With no record of them, only their form tells whose they are.
    project.remove(".judge");
    for (file, content) in [
        ("marks.csv", "student,total\nann,9\n".to_owned()),
        ("marks.csv", table.replace(",total", ",oral exam,total")),
        ("marks.csv", table.replace("100\r", "100,well done\r")),
        ("pages/ann.html", "<!doctype html>My notes".to_owned()),
    ] {
        project
            .write(file, &content)
            .judge(command)
            .refuses("would be lost");
        assert_eq!(project.read(file), content);
        project
            .write("marks.csv", &table)
            .write("pages/ann.html", &page);
    }
}
