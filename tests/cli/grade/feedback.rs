//! What students and the teacher are told.

use super::course::{HIDDEN_ANSWER, HIDDEN_INPUT, MAX_SH, course, grade, zip};
use crate::project::ADD_SH;

#[test]
fn a_hidden_case_gives_only_its_verdict_and_crowds_out_no_other() {
    needs_a_sandbox!();
    needs!("python3 --version");
    let project = course();
    for number in 2..9 {
        project.case(
            &format!("sum/h{number}"),
            format!("{HIDDEN_INPUT}\n"),
            format!("{HIDDEN_ANSWER}\n"),
        );
    }
    project
        .write("../class/ann/sum.py", "raise KeyError(input())")
        .write("../class/bob/sum.py", "print(input())");
    project
        .judge("grade ../class --feedback ../pages -j1")
        .exits(0)
        .says("feedback may show any case of max");
    let [ann, bob] = ["ann", "bob"].map(|name| project.read(&format!("../pages/{name}.html")));
    assert!(ann.contains("raise KeyError(input())") && bob.contains("<table class=\"diff\">"));
    for page in [ann, bob] {
        assert!(!page.contains("70707") && !page.contains(HIDDEN_ANSWER));
        // No time and no memory.
        assert!(page.contains("\n\n\nthis case is hidden, so you are told only its verdict"));
    }
    project
        .write("judge.toml", "[problems.sum]\nhidden = 'secret*'")
        .judge("grade ../class")
        .refuses("`hidden` matches no case");
}

#[test]
fn the_teacher_hears_of_a_failure_that_all_share_and_of_an_old_page() {
    let project = course();
    for name in ["ann", "bob", "cat"] {
        project.write(&format!("../class/{name}/max.sh"), "lacking");
    }
    let command = "grade ../class --no-sandbox --feedback pages";
    project
        .judge(command)
        .exits(0)
        .says("none of the 3 sh submissions to max passed a case")
        .never_says("also holds");
    project
        .remove("../class/bob")
        .write("../class/dan/max.sh", MAX_SH);
    project
        .judge(command)
        .exits(0)
        .never_says("none of the")
        .says("pages also holds bob.html, from an earlier run");
}

#[test]
fn a_name_stays_text_and_the_rerun_command_works() {
    needs_a_sandbox!();
    let project = course();
    let download = zip(&[("<b>$(x)\u{1b}[2J_1_assignsubmission_file/max.sh", b"echo 2")]);
    let report = grade(
        project.write("../class.zip", download),
        "../class.zip --feedback ../pages --html ../all.html",
    );
    report.output.exits(0).never_says("\u{1b}");
    assert!(
        ["../all.html", "../pages/_b_$(x)_[2J.html"]
            .iter()
            .all(|page| !project.read(page).contains("<b>$"))
    );
    project
        .shell(report.solutions()[0]["rerun"].as_str().unwrap())
        .exits(1)
        .says("expected 3, got 2");
    project
        .write("../run.json", &report.output.stdout)
        .judge("report ../run.json")
        .exits(0)
        .says("1 student graded");
}

#[test]
fn a_class_gets_no_golf_standings() {
    let project = course();
    project
        .write("judge.toml", "[problems.sum]\ngolf = true")
        .write("../class/Ann/sum.sh", ADD_SH);
    let mut command = project.command("grade --no-sandbox ../class");
    command
        .env("GITHUB_ACTIONS", "true")
        .env("GITHUB_STEP_SUMMARY", project.outside("summary"));
    let stdout = project
        .finish(&mut command)
        .exits(0)
        .says("1 student graded")
        .stdout
        .clone();
    let summary = project.read("../summary");
    assert!(
        summary.contains("sum.sh") && !summary.contains("golf") && !stdout.contains("golf"),
        "{summary}{stdout}"
    );
}
