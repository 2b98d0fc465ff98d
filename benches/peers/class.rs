//! Ten times the students should take about ten times as long, in the same memory.

use std::path::Path;

use crate::cases::write_cases;
use crate::race::{Contender, Race, run, write};

const PROBLEMS: [&str; 5] = ["add", "plus", "sum", "tally", "total"];
const IN_C: &str = "#include <stdio.h>\nint main() { long a, b; scanf(\"%ld%ld\", &a, &b); printf(\"%ld\\n\", a + b); }\n";
const IN_SH: &str = "read a b; echo $((a + b))\n";

pub fn measure(folder: &Path) {
    for students in [30, 300] {
        let root = folder.join(students.to_string());
        PROBLEMS
            .iter()
            .for_each(|id| write_cases(&root.join("cases").join(id), 10, "out"));
        for (student, (number, id)) in
            (0..students).flat_map(|it| PROBLEMS.iter().enumerate().map(move |id| (it, id)))
        {
            // One in five is in C, and one in three is wrong.
            let (extension, code) = if number == 0 {
                ("c", IN_C)
            } else {
                ("sh", IN_SH)
            };
            let code = if (student + number) % 3 == 0 {
                code.replace('+', "-")
            } else {
                code.to_owned()
            };
            write(
                root.join(format!(
                    "class/Student {student}_{student}_assignsubmission_file/{id}.{extension}"
                )),
                code,
            );
        }
    }
    let grade = |name, students: usize| {
        Contender::new(
            name,
            &format!("judge -C {students} grade class --csv marks.csv --feedback pages"),
        )
    };
    let afresh = |name, students: usize| {
        grade(name, students).after(move || run(folder, &format!("judge -C {students} clean")))
    };
    let late = grade("one late", 300).after(|| {
        run(
            folder,
            "echo '#' >> '300/class/Student 7_7_assignsubmission_file/sum.sh'",
        )
    });
    Race::run(
        "A class with 5 problems of 10 cases",
        folder,
        3,
        [afresh("30 students", 30), afresh("300 students", 300), late],
    )
    .ratio("300 students", "30 students", Some(11.0))
    .ratio("one late", "300 students", None)
    .memory("30 students")
    .memory("300 students");
}
