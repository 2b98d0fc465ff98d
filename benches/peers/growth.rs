//! Ten times the work should take about ten times as long.

use std::path::{Path, PathBuf};

use crate::contender::Contender;
use crate::fixtures::{ADD_C, ADD_SH, STATIC_C, shell, write, write_cases};
use crate::race::Race;

const MAX_RATIO: f64 = 13.0;

pub fn measure(folder: &Path) {
    let flat = folder.join("workspace");
    one_file_problems(
        "One-file problems in problems/",
        &flat,
        write_in_a_workspace,
    );
    let loose = folder.join("student");
    one_file_problems("The same in a student's folder", &loose, write_side_by_side);
    accepting(&folder.join("accept"));
}

pub fn built_problems(folder: &Path) {
    write_c_problems(&folder.join("large"), 1000);
    write_c_problems(&folder.join("small"), 100);
    let contenders = [
        Contender::new("1,000 problems", "judge -C large"),
        Contender::new("100 problems", "judge -C small"),
    ];
    let title = "Problems of 10 cases each, already built";
    Race::run(title, folder, 9, contenders)
        .ratio_at_most("1,000 problems", "100 problems", 11.0)
        .memory("1,000 problems");

    let contenders = [
        Contender::new("judge list", "judge -C large list"),
        Contender::new("find", "find large/problems large/cases"),
    ];
    let title = "Listing the 1,000 problems";
    Race::run(title, folder, 21, contenders).ratio_at_most("judge list", "find", 3.0);
}

fn write_c_problems(root: &Path, count: usize) {
    write(root.join("judge.toml"), STATIC_C);
    for number in 1..=count {
        write(root.join(format!("problems/p{number}/solution.c")), ADD_C);
        write_cases(&root.join(format!("cases/p{number}")), 10, "out");
    }
}

fn one_file_problems(title: &str, folder: &Path, write_problem: fn(root: &Path, id: &str)) {
    for count in [500, 5000] {
        let root = folder.join(count.to_string());
        for number in 10_000..10_000 + count {
            write_problem(&root, &format!("P{number}"));
        }
    }
    let large = "5,000 problems";
    let small = "500 problems";
    let contenders = [
        Contender::new(large, "judge -C 5000"),
        Contender::new(small, "judge -C 500"),
    ];
    Race::run(title, folder, 5, contenders).ratio_at_most(large, small, MAX_RATIO);
}

fn write_in_a_workspace(root: &Path, id: &str) {
    write(root.join(format!("problems/{id}.sh")), ADD_SH);
    write(root.join(format!("cases/{id}/1.inp")), "2 3\n");
    write(root.join(format!("cases/{id}/1.cor")), "5\n");
}

/// Only the id in their names ties these files together.
fn write_side_by_side(root: &Path, id: &str) {
    write(root.join(format!("{id}.sh")), ADD_SH);
    write(root.join(format!("{id}_1.inp")), "2 3\n");
    write(root.join(format!("{id}_1.cor")), "5\n");
}

fn accepting(folder: &Path) {
    let large = "10,000 cases";
    let small = "1,000 cases";
    let contenders = [
        accept(large, folder.join("10000"), 10_000),
        accept(small, folder.join("1000"), 1000),
    ];
    let title = "Accepting new answers";
    Race::run(title, folder, 3, contenders).ratio_at_most(large, small, MAX_RATIO);
}

fn accept(name: &'static str, root: PathBuf, cases: usize) -> Contender<'static> {
    write(root.join("problems/sum/solution.sh"), ADD_SH);
    for number in 1..=cases {
        let input = root.join(format!("cases/sum/{number}.inp"));
        write(input, format!("{number} 1\n"));
    }
    let command = format!("judge -C {cases} accept sum --yes");
    Contender::new(name, &command).prepared_by(move || {
        shell(&root, "find cases -name '*.cor' -delete");
    })
}
