//! A student's page speaks to the student.

use super::course::{MAX_SH, course};
use crate::page::browse_page;

const GRADE: &str = "grade ../class --no-sandbox --feedback pages";

#[test]
fn every_visible_failure_is_explained_before_the_hidden_ones() {
    needs!("chromium --version");
    let project = course();
    let long_input = format!("1 1\n{}", "0123456789".repeat(500));
    project.case("sum/a-long", long_input, "2\n");
    for number in 1..=6 {
        project.case(
            &format!("sum/v{number}"),
            format!("{number}0 0\n"),
            format!("{number}0\n"),
        );
    }
    project
        .write("../class/ann/sum.sh", "echo 0 # <b>")
        .write("../class/ann/max.sh", MAX_SH)
        .judge(GRADE)
        .exits(0);
    let steps = "const texts = (selector) => all(selector).map((it) => it.textContent.trim());
        seen.push(...texts('header p, .first-steps li'));
        seen.push(texts('.card .title, .brief li').map((title) => title.split(' ').at(-1)).join(' '));
        seen.push(all('.card .diff').length, texts('.card pre').at(-1));
        seen.push(texts('.card pre')[1].split('\\n').map((line) => line.length).slice(0, 2).join(' '));
        seen.push(all('.cells a, .first-steps a').every((link) => byId(link.hash.slice(1))));
        seen.push(all('.listing li').at(-1).textContent.length, all('.rerun').length);
        seen.push(document.documentElement.scrollWidth <= innerWidth);";
    assert_eq!(
        browse_page(&project, "pages/ann.html", steps),
        [
            "Your points: 100 of 150.5",
            "sum Wrong answer on sample: line 1: expected 5, got 0",
            "sample a-long v1 v2 v3 v4 v5 v6 h1",
            "8",
            "60 0",
            "3 4092",
            "true",
            "12",
            "0",
            "true",
        ]
    );
}

#[test]
fn past_a_hundred_failures_the_page_says_why_it_explains_no_more() {
    let project = course();
    for number in 2..=102 {
        project.case(&format!("max/{number}"), "2 3\n", "3\n");
    }
    project
        .write("../class/ann/max.sh", "echo 0")
        .judge(GRADE)
        .exits(0);
    let page = project.read("pages/ann.html");
    assert_eq!(page.matches("<table class=\"diff\">").count(), 100);
    assert!(page.contains("only the 100 failures above have their input and difference"));
    assert!(page.contains("Wrong answer on 102: "));
}

#[test]
fn only_the_teacher_is_told_of_flags_and_settings_even_from_the_cache() {
    needs!("python3 --version");
    let project = course();
    let lost = "[languages.lost]\nextensions = ['lost']\nrun = ['no-such-tool', '{source}']";
    let students = [
        (
            "ann/max.sh",
            "echo ' 3'",
            "only spacing or letter case differs",
        ),
        (
            "bob/max.py",
            "import nunpy",
            "there is no module `nunpy` here",
        ),
        ("cat/max.lost", "x", "which languages you may use"),
        ("dan/max.py", "open('max.in')", "No such file"),
        ("eve/max.sh", MAX_SH, "cannot run a program of this kind"),
    ];
    project.write("judge.toml", lost);
    for (file, code, _) in students {
        project.write(&format!("../class/{file}"), code);
    }
    project.write("../class/eve/max_test.lost", "x");
    for _ in 0..2 {
        project
            .judge(&format!("{GRADE} -v"))
            .exits(0)
            .says("pass `--checker loosy`")
            .says("`no-such-tool` is not installed");
        for (file, _, advice) in students {
            let page = project.read(&format!("pages/{}.html", &file[..3]));
            let (_, body) = page.split_once("<body>").unwrap();
            assert!(body.contains(advice), "{body}");
            for unwanted in ["`--", "judge.toml", "[languages", "pip", "input-file"] {
                let text = body.split("<script>").next().unwrap();
                assert!(!text.contains(unwanted), "{unwanted}: {text}");
            }
        }
    }
}
