//! `.judge/` keeps only what is in use.

use std::fs;

use crate::building::manifest;
use crate::project::{ADD_SH, Project, wait_until};

fn state(project: &Project) -> (usize, u64) {
    let entries: Vec<_> = walkdir::WalkDir::new(project.path(".judge"))
        .into_iter()
        .map(Result::unwrap)
        .collect();
    let files = entries.iter().filter(|entry| entry.file_type().is_file());
    (
        entries.len(),
        files.map(|entry| entry.metadata().unwrap().len()).sum(),
    )
}

#[test]
fn renaming_solutions_and_cases_does_not_grow_it() {
    let project = Project::with("s0.sh", "echo 6");
    project.judge("").exits(1);
    let first = state(&project);
    for number in 1..6 {
        project
            .remove("problems/p")
            .write(&format!("problems/p/s{number}.sh"), "echo 6");
        project
            .remove("cases/p")
            .case(&format!("p/{}", number + 1), "2 3\n", "5\n")
            .judge("")
            .exits(1);
    }
    let last = state(&project);
    assert!(
        last.0 == first.0 && last.1 < first.1 + 100,
        "{first:?} grew to {last:?}"
    );
}

#[test]
fn only_the_latest_settings_keep_their_builds_and_an_unselected_solution_keeps_its_own() {
    let project = Project::with("s.sh", ADD_SH);
    project
        .write("problems/q/s.bash", ADD_SH)
        .case("q/1", "2 3\n", "5\n")
        .judge("")
        .exits(0);
    for number in 0..8 {
        project
            .write(
                "judge.toml",
                format!("[languages.sh]\nflags = ['{number}']"),
            )
            .judge("run p")
            .exits(0);
    }
    assert_eq!(
        fs::read_dir(project.path(".judge/build")).unwrap().count(),
        4 + 1
    );
    project.judge("run q --cached").says("1 cached");
}

#[test]
fn what_cargo_built_for_targets_that_are_gone_is_dropped() {
    let project = Project::with("s.sh", ADD_SH);
    project.write("problems/src/lib.rs", "");
    let mut sizes = Vec::new();
    for name in ["p/a.rs", "p/b.rs", "p/c.rs"] {
        project
            .remove("problems/p")
            .write(&format!("problems/{name}"), "fn main() { println!(\"5\") }");
        project
            .write("problems/Cargo.toml", manifest(&[name]))
            .run("")
            .is("AC");
        sizes.push(state(&project).0);
    }
    // Cargo reads other installed files in its first call, which gives one more list of paths.
    assert_eq!(sizes[2], sizes[1]);
    project
        .remove("problems")
        .write("problems/p/s.sh", ADD_SH)
        .run("")
        .is("AC");
    assert_eq!(
        fs::read_dir(project.path(".judge/cargo")).unwrap().count(),
        0
    );
}

#[test]
fn clean_keeps_only_the_replaced_cases() {
    let project = Project::with("s.sh", "echo 6");
    project.judge("clean").exits(0).says("nothing to clean");
    project.judge("").exits(1);
    project.judge("accept p --yes").exits(0);
    project
        .write("judge.toml", "broken")
        .judge("-C problems/p clean")
        .exits(0)
        .says("replaced/");
    let left = walkdir::WalkDir::new(project.path(".judge"))
        .sort_by_file_name()
        .into_iter()
        .map(Result::unwrap);
    let left: Vec<_> = left
        .filter(|entry| entry.file_type().is_file())
        .map(|entry| fs::read_to_string(entry.path()).unwrap())
        .collect();
    assert_eq!(left, ["*\n", "5\n"]);
}

#[test]
fn nothing_is_removed_while_another_judge_is_at_work() {
    let project = Project::with("s.sh", "");
    let pids = project.outside("pids");
    let go = project.outside("go");
    project.write(
        "problems/p/s.sh",
        format!("echo $$ >> {pids}; until [ -e {go} ]; do sleep 0.05; done; echo 5"),
    );
    let first = project
        .command("run --time-limit 100")
        .stdout(std::process::Stdio::piped())
        .spawn()
        .unwrap();
    wait_until("the solution runs", || {
        !project.noted_processes().is_empty()
    });
    let clean = project.command("clean").output().unwrap();
    project.write("../go", "");
    assert!(first.wait_with_output().unwrap().status.success());
    assert!(
        String::from_utf8(clean.stderr)
            .unwrap()
            .contains("another judge is using it")
    );
}
