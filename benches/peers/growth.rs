//! Ten times the work should take at most 13 times as long.

use std::path::Path;

use crate::race::{Contender, Race, run, write};

const MAX_RATIO: f64 = 13.0;
const ADD: &str = "read a b; echo $((a + b))\n";

pub fn measure(folder: &Path) {
    one_folder(&folder.join("flat"));
    accept(&folder.join("accept"));
}

/// In a workspace, and in a student's folder where ids tie the files together.
fn one_folder(folder: &Path) {
    for count in [500, 5000] {
        for id in (10_000..10_000 + count).map(|number| format!("P{number}")) {
            let (workspace, student) = (
                folder.join(format!("workspace-{count}")),
                folder.join(format!("student-{count}")),
            );
            write(workspace.join(format!("problems/{id}.sh")), ADD);
            write(student.join(format!("{id}.sh")), ADD);
            for stem in [
                workspace.join(format!("cases/{id}/1")),
                student.join(format!("{id}_1")),
            ] {
                write(stem.with_extension("inp"), "2 3\n");
                write(stem.with_extension("cor"), "5\n");
            }
        }
    }
    for (title, layout) in [
        ("One-file problems in problems/", "workspace"),
        ("The same in a student's folder", "student"),
    ] {
        let judge =
            |name, count: usize| Contender::new(name, &format!("judge -C {layout}-{count}"));
        Race::run(
            title,
            folder,
            5,
            [judge("5,000 problems", 5000), judge("500 problems", 500)],
        )
        .ratio("5,000 problems", "500 problems", Some(MAX_RATIO));
    }
}

fn accept(folder: &Path) {
    let accept = |name, count: usize| {
        let root = folder.join(count.to_string());
        write(root.join("problems/sum/solution.sh"), ADD);
        (1..=count).for_each(|number| {
            write(
                root.join(format!("cases/sum/{number}.inp")),
                format!("{number} 1\n"),
            )
        });
        Contender::new(name, &format!("judge -C {count} accept sum --yes"))
            .after(move || run(&root, "find cases -name '*.cor' -delete"))
    };
    Race::run(
        "Accepting new answers",
        folder,
        3,
        [accept("10,000 cases", 10_000), accept("1,000 cases", 1000)],
    )
    .ratio("10,000 cases", "1,000 cases", Some(MAX_RATIO));
}
