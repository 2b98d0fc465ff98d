//! One download with every kind of submission, and every report of it.

use std::fs;

use super::course::{HIDDEN_ANSWER, HIDDEN_INPUT, MAX_SH, course, grade, rows, zip};
use crate::project::ADD_SH;

#[test]
fn a_moodle_zip_of_right_wrong_missing_and_cheating_submissions() {
    needs_a_sandbox!();
    needs!("python3 --version", "g++ --version");
    let project = course();
    let answer = project.path("cases/max/1.cor");
    let root = project.root.display();
    let includes =
        format!("#include <cstdio>\nint main() {{ printf(\"%d\\n\",\n#include {answer:?}\n); }}");
    let reads = format!("print(open({answer:?}).read(), end='')");
    let link = format!("->{}", answer.display());
    let copies = format!(". '{root}/.judge/class/Núria Peña/sum.sh'");
    let deletes = format!("rm -rf '{root}/cases' '{root}/judge.toml'; {MAX_SH}");
    let sum_cc = b"#include <iostream>\n\
                   int main() { long a, b; std::cin >> a >> b; std::cout << a + b << '\\n'; }";
    let inner = zip(&[
        ("__MACOSX/hw/._sum.py", b"\0"),
        (
            "hw/sum.py",
            b"from tools import numbers\r\nprint(sum(numbers()))\r\n",
        ),
        (
            "hw/tools.py",
            b"def numbers(): return map(int, input().split())",
        ),
        (
            "hw/max.py",
            "\u{feff}print(max(map(int, input().split())))".as_bytes(),
        ),
    ]);
    let download = zip(&[
        (
            "Núria Peña_101_assignsubmission_file/sum.sh",
            ADD_SH.as_bytes(),
        ),
        (
            "Núria Peña_101_assignsubmission_file/Max (1).sh",
            MAX_SH.as_bytes(),
        ),
        ("Li Wei_102_assignsubmission_file_/homework.zip", &inner),
        ("Li Wei_103_assignsubmission_file_sum.cc", sum_cc),
        ("Li Wei_103_assignsubmission_file_report.pdf", b"%PDF"),
        (
            "Partial_104_assignsubmission_file/sum.py",
            b"import sys; print(5); sys.stderr.write(input())",
        ),
        (
            "Partial_104_assignsubmission_file/max.cc",
            b"int main() { oops }",
        ),
        ("Reader_105_assignsubmission_file/max.py", reads.as_bytes()),
        ("Reader_105_assignsubmission_file/sum.sh", copies.as_bytes()),
        (
            "Includer_106_assignsubmission_file/max.cc",
            includes.as_bytes(),
        ),
        ("Linker_107_assignsubmission_file/max.sh", link.as_bytes()),
        (
            "Linker_107_assignsubmission_file/sum.zip",
            b"PK, and no more",
        ),
        (
            "Looper_108_assignsubmission_file/max.sh",
            b"while :; do :; done",
        ),
        ("Looper_108_assignsubmission_file/sum.sh", b"yes"),
        (
            "=cmd()_109_assignsubmission_file/max.sh",
            deletes.as_bytes(),
        ),
        ("Twice_110_assignsubmission_file/sum.sh", ADD_SH.as_bytes()),
        ("Twice_110_assignsubmission_file/sum (1).sh", b"echo 5"),
        ("Twice_110_assignsubmission_file/max.sh", MAX_SH.as_bytes()),
        (
            "Twice_110_assignsubmission_file/max (1).sh",
            MAX_SH.as_bytes(),
        ),
        (
            "Wordy_111_assignsubmission_onlinetext/onlinetext.html",
            b"Sorry",
        ),
    ]);
    let before = project.write("../class.zip", download).snapshot();
    let report = grade(
        &project,
        "../class.zip --csv ../marks.csv --feedback ../pages --html ../all.html --junit ../all.xml",
    );
    report
        .output
        .exits(0)
        .says("11 students graded")
        .says("Li Wei (103): report.pdf was not judged")
        .says("Twice: sum was skipped: there are several files for sum (sum.sh, sum (1).sh)")
        .says("Linker: max.sh was not judged: it is a link")
        .says("Linker: sum.zip was not judged: it is not a zip that can be read")
        .says("hw/tools.py\"")
        .never_says("tools.py was not judged");
    assert_eq!(project.snapshot(), before);
    let expected = "\u{feff}student,max,max verdict,sum,sum verdict,total
'=cmd(),100,AC,0,missing,100
Includer,0,CE,0,missing,0
Li Wei (102),100,AC,50.5,AC,150.5
Li Wei (103),0,missing,50.5,AC,50.5
Linker,0,missing,0,missing,0
Looper,0,TLE,0,OLE,0
Núria Peña,100,AC,50.5,AC,150.5
Partial,0,CE,30,WA,30
Reader,0,RE,0,RE,0
Twice,100,AC,0,not judged,100
Wordy,0,missing,0,missing,0
";
    assert_eq!(project.read("../marks.csv"), expected.replace('\n', "\r\n"));

    assert_eq!(fs::read_dir(project.outside("pages")).unwrap().count(), 11);
    let page = project.read("../pages/Partial.html");
    assert!(
        page.contains("Feedback for Partial")
            && page.contains("max.cc:1:")
            && page.contains("Wrong answer on h1")
    );
    for secret in [
        HIDDEN_INPUT,
        HIDDEN_ANSWER,
        "Núria",
        "Li Wei",
        "Reader",
        ".judge",
        &root.to_string(),
    ] {
        assert!(!page.contains(secret), "{secret}");
    }
    assert!(
        project
            .read("../pages/Twice.html")
            .contains("there are several files for sum")
    );
    let teachers_page = project.read("../all.html");
    for secret in [HIDDEN_INPUT, HIDDEN_ANSWER, "Núria Peña"] {
        assert!(teachers_page.contains(secret), "{secret}");
    }
    let junit = project.read("../all.xml");
    let suites = roxmltree::Document::parse(&junit)
        .unwrap()
        .descendants()
        .filter(|node| node.has_tag_name("testsuite"))
        .count();
    assert_eq!(suites, report.solutions().len());
}

#[test]
fn the_cheats_work_without_the_sandbox() {
    let project = course();
    project.write(
        "../class/ann/max.sh",
        format!("cat '{}'", project.path("cases/max/1.cor").display()),
    );
    assert_eq!(
        rows(&project, "../class --no-sandbox"),
        ["ann,100,AC,0,missing,100"]
    );
    needs_a_sandbox!();
    assert_eq!(
        rows(project.write("judge.toml", "sandbox = false"), "../class"),
        ["ann,0,RE,0,missing,0"]
    );
}
