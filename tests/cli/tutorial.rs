//! Runs the tutorial as it is written.

use crate::project::Project;

#[test]
fn the_tutorial_s_commands_give_what_it_shows() {
    follow(include_str!("../../docs/tutorial.md"));
}

#[test]
fn the_first_release_s_tutorial_still_works() {
    follow(include_str!("../data/tutorial-0.1.md"));
}

#[test]
fn the_guide_to_project_euler_gives_what_it_shows() {
    let project = Project::empty();
    project
        .write(
            "Cargo.toml",
            "[package]\nname = 'euler'\nedition = '2021'\n",
        )
        .write("src/lib.rs", "mod p001;\n");
    project.write(
        "src/p001.rs",
        "pub fn solve() -> u32 { (1..1000).filter(|n| n % 3 == 0 || n % 5 == 0).sum() }",
    );
    follow_in(&project, include_str!("../../docs/euler.md"));
    assert_eq!(project.read("answers.txt"), "1. 233168\n6. 25164150\n");
}

fn follow(tutorial: &str) {
    let project = Project::empty();
    follow_in(&project, tutorial);
    assert!(project.path("cases/largest/stress-1.cor").exists());
}

/// Each `sh` block is run. Every line of the `text` block after it must be in its output; `…` stands for anything.
fn follow_in(project: &Project, page: &str) {
    let mut output = String::new();
    for block in page.split("```").skip(1).step_by(2) {
        match block.split_once('\n').unwrap() {
            ("sh", script) => {
                let code = script
                    .split_once("# exits ")
                    .map_or(0, |(_, rest)| rest[..1].parse().unwrap());
                output = project
                    .shell(&format!("set -e\n{script}"))
                    .exits(code)
                    .text()
            }
            ("text", shown) => {
                for piece in shown.lines().flat_map(|line| line.split('…')) {
                    assert!(
                        output.contains(piece.trim()),
                        "`{piece}` is not in:\n{output}"
                    );
                }
            }
            _ => {}
        }
    }
}
