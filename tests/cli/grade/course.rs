//! A course to grade, and ways to read its marks.

use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::project::{ADD_SH, Project, Report};
use crate::schema;

pub const MAX_SH: &str = "read a b; echo $((a > b ? a : b))\n";
pub const HIDDEN_INPUT: &str = "70707 10101";
pub const HIDDEN_ANSWER: &str = "80808";

/// `sum` has two groups and a hidden case. `max` has neither, and no solution of the teacher's.
pub fn course() -> Project {
    let project = Project::empty();
    let groups = "[{ name = 'small', cases = 'sample', points = 30 }, { \
                  name = 'all', cases = '*', points = 20.5 }]";
    project
        .write(
            "judge.toml",
            format!(
                "[defaults]\noutput-limit = 1\n[problems.sum]\nhidden = 'h*'\ngroups = {groups}"
            ),
        )
        .write("problems/sum/solution.sh", ADD_SH)
        .case("sum/sample", "2 3\n", "5\n")
        .case(
            "sum/h1",
            format!("{HIDDEN_INPUT}\n"),
            format!("{HIDDEN_ANSWER}\n"),
        )
        .case("max/1", "2 3\n", "3\n");
    project
}

/// A zip of these names and contents. A content that starts with `->` makes a link.
pub fn zip(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default();
    for (name, content) in entries {
        if let Some(target) = content.strip_prefix(b"->") {
            let target = str::from_utf8(target).unwrap();
            zip.add_symlink(*name, target, options).unwrap();
        } else {
            zip.start_file(*name, options).unwrap();
            zip.write_all(content).unwrap();
        }
    }
    zip.finish().unwrap().into_inner()
}

/// Runs `judge grade ARGS`, and checks its JSON report against the schema.
pub fn grade(project: &Project, args: &str) -> Report {
    let report = project.report(&mut project.command(&format!("grade --json - {args}")));
    assert_eq!(schema::errors(&report.json), [""; 0]);
    report
}

/// Runs `judge grade ARGS`, and returns its table of marks without the heading.
pub fn rows(project: &Project, args: &str) -> Vec<String> {
    project
        .judge(&format!("grade --csv ../marks.csv {args}"))
        .exits(0);
    project
        .read("../marks.csv")
        .lines()
        .skip(1)
        .map(str::to_owned)
        .collect()
}
