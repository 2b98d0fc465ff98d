//! Runs the tutorial as it is written.

use crate::project::Project;

/// Each `sh` block is run. Every line of the `text` block after it must be in its output; `…` stands for anything.
#[test]
fn the_tutorial_s_commands_give_what_it_shows() {
    let project = Project::empty();
    let mut output = String::new();
    for block in include_str!("../../docs/tutorial.md").split("```").skip(1).step_by(2) {
        match block.split_once('\n').unwrap() {
            ("sh", script) => {
                output =
                    project.shell(&format!("set -e\n{script}")).exits(i32::from(script.contains("# exits 1"))).text()
            }
            (_, shown) => {
                for piece in shown.lines().flat_map(|line| line.split('…')) {
                    assert!(output.contains(piece.trim()), "`{piece}` is not in:\n{output}");
                }
            }
        }
    }
    assert!(project.path("cases/largest/stress-1.cor").exists());
}
