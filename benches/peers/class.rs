//! Grading a class, and opening its page.

use std::path::Path;
use std::time::Duration;

use crate::contender::Contender;
use crate::fixtures::{ADD_C, ADD_SH, append_line, shell, write, write_cases};
use crate::race::Race;

/// Each problem's id, and the extension and code of a right solution.
const PROBLEMS: [(&str, &str, &str); 5] = [
    ("add", "c", ADD_C),
    ("plus", "sh", ADD_SH),
    ("sum", "sh", ADD_SH),
    ("tally", "sh", ADD_SH),
    ("total", "sh", ADD_SH),
];

const BROWSER_FLAGS: &str = "--headless --no-sandbox --disable-gpu --disable-quic --no-first-run \
    --disable-background-networking --disable-component-update --disable-sync \
    --user-data-dir=profile --window-size=1280,900 --screenshot=page.png";

/// Ten times the students should take about ten times as long, in the same memory.
pub fn measure(folder: &Path) {
    write_course(&folder.join("30"), 30);
    write_course(&folder.join("300"), 300);
    let late_file = folder.join("300").join(submissions_of(7)).join("sum.sh");
    let contenders = [
        grade("30 students", 30).prepared_by(|| clean(folder, 30)),
        grade("300 students", 300).prepared_by(|| clean(folder, 300)),
        grade("one late", 300).prepared_by(|| append_line(&late_file, "#")),
    ];
    Race::run("A class with 5 problems of 10 cases", folder, 3, contenders)
        .ratio_at_most("300 students", "30 students", 11.0)
        .ratio("one late", "300 students")
        .memory("30 students")
        .memory("300 students");
}

/// The page for a whole class should open within two seconds.
pub fn page(folder: &Path) {
    write_course(&folder.join("300"), 300);
    shell(folder, "judge -C 300 grade class --html class.html");
    write(folder.join("blank.html"), "<!doctype html>");
    let contenders = [
        open("a blank page", &folder.join("blank.html")),
        open("300 students", &folder.join("300/class.html")),
    ];
    let title = "Chromium starts, shows a page and takes its picture";
    Race::run(title, folder, 5, contenders)
        .ratio("300 students", "a blank page")
        .later_by_at_most("300 students", "a blank page", Duration::from_secs(2));
}

fn open<'a>(name: &'static str, page: &Path) -> Contender<'a> {
    let address = format!("file://{}", page.display());
    let address = shlex::try_quote(&address).unwrap();
    Contender::new(name, &format!("chromium {BROWSER_FLAGS} {address}"))
}

fn write_course(root: &Path, students: usize) {
    for (problem, (id, extension, right)) in PROBLEMS.into_iter().enumerate() {
        write_cases(&root.join("cases").join(id), 10, "out");
        let wrong = right.replace('+', "-");
        for student in 0..students {
            let is_wrong = (student + problem) % 3 == 0;
            let code = if is_wrong { &wrong } else { right };
            let submissions = root.join(submissions_of(student));
            write(submissions.join(format!("{id}.{extension}")), code);
        }
    }
}

/// A student's folder, as Moodle names it.
fn submissions_of(student: usize) -> String {
    format!("class/Student {student}_{student}_assignsubmission_file")
}

fn grade<'a>(name: &'static str, students: usize) -> Contender<'a> {
    let command = format!("judge -C {students} grade class --csv marks.csv --feedback pages");
    Contender::new(name, &command)
}

fn clean(folder: &Path, students: usize) {
    shell(folder, &format!("judge -C {students} clean"));
}
