//! After `kill -9` during a change to the cases, the next command finds the old ones or the new.
#![cfg(target_os = "linux")]

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{Child, Stdio};

use crate::project::{ADD_SH, JUDGE, Project, wait_until};

/// The calls by which a file comes or goes.
const CALLS: [&str; 5] = ["rename", "renameat", "renameat2", "unlink", "unlinkat"];
const WRITERS_LOCK: &str = ".judge/journal.lock";

fn workspace() -> Project {
    let project = Project::with("solution.sh", "echo 7");
    project
        .write(
            "judge.toml",
            "[problems.p]\ngenerate = [{ name = 'made', args = [] }]",
        )
        .write("problems/p/reference.sh", ADD_SH)
        .write("problems/p/generator.sh", "echo 20 22")
        .write("cases/p/made-1.in", "1 1\n")
        .write("cases/p/made-1.ans", "2\n")
        .write("../given", "4 4\n");
    project
}

/// Every file, by its path from the root.
fn cases(project: &Project) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut files = BTreeMap::new();
    for (path, content) in project.snapshot() {
        let name = path.strip_prefix(&project.root).unwrap();
        files.insert(name.to_owned(), content);
    }
    files
}

fn has_opened(process: &Child, name: &str) -> bool {
    let descriptors = fs::read_dir(format!("/proc/{}/fd", process.id())).unwrap();
    descriptors
        .flatten()
        .flat_map(|descriptor| descriptor.path().read_link())
        .any(|file| file.ends_with(name))
}

/// Returns `None` if the command ended before that call.
fn killed_at(command: &str, call: &str, count: usize) -> Option<Project> {
    let project = workspace();
    let mut strace = project.command_for("strace");
    strace.args([
        "-o",
        "/dev/null",
        "-e",
        &format!("inject=?{call}:signal=KILL:when={count}"),
        JUDGE,
    ]);
    let output = strace.args(command.split(' ')).output().unwrap();
    wait_until("its supervisors have gone", || {
        project.scratch_folders() == 0
    });
    if output.status.code().is_some() {
        return None;
    }
    Some(project)
}

fn is_all_or_nothing(command: &str) {
    needs!("strace true");
    let finished = workspace();
    let old = cases(&finished);
    finished.judge(command);
    let new = cases(&finished);
    let mut halves = 0;
    for call in CALLS {
        for project in (1..).map_while(|count| killed_at(command, call, count)) {
            let left = cases(&project);
            if left != old && left != new {
                halves += 1;
            }
            // Neither does cleaning lose the rest of the change.
            project.judge("clean").exits(0);
            project.judge("list").exits(0);
            let found = cases(&project);
            assert!(
                found == old || found == new,
                "killed at a {call}: {found:#?}"
            );
        }
    }
    assert!(halves > 0, "no kill came in the middle of the change");
}

#[test]
fn add_is_all_or_nothing() {
    is_all_or_nothing("add p made-1 --force --input ../given --answer 8");
}

#[test]
fn accept_is_all_or_nothing() {
    is_all_or_nothing("accept p --yes");
}

#[test]
fn generate_is_all_or_nothing() {
    is_all_or_nothing("generate --force -j1");
}

#[test]
fn stress_is_all_or_nothing() {
    is_all_or_nothing("stress p --seed 1 --runs 1 -j1");
}

#[test]
fn an_edit_after_the_kill_is_kept_when_the_change_is_finished() {
    needs!("strace true");
    let command = "add p 1 --force --input ../given --answer 8";
    let is_half = |project: &Project| {
        project.read("cases/p/1.inp") == "4 4\n" && project.read("cases/p/1.cor") == "5\n"
    };
    let mut killed = CALLS
        .into_iter()
        .flat_map(|call| (1..).map_while(move |count| killed_at(command, call, count)));
    let project = killed.find(is_half).unwrap();
    project
        .write("cases/p/1.cor", "my own\n")
        .judge("list")
        .exits(0);
    assert_eq!(project.read("cases/p/1.cor"), "8\n");
    project.shell("grep -r 'my own' .judge/replaced").exits(0);
}

#[test]
fn a_plan_that_came_with_a_repository_changes_nothing_outside_it() {
    let project = workspace();
    let path = serde_json::to_value(std::ffi::OsString::from("../given")).unwrap();
    let plan = serde_json::json!({ "inode": 0, "steps": [{ "path": path, "action": "Write" }] });
    project
        .write(".judge/journal/x/plan.json", plan.to_string())
        .write(".judge/journal/x/0", "theirs");
    project.judge("list").refuses("delete that folder");
    assert_eq!(project.read("../given"), "4 4\n");
}

#[test]
fn stress_waits_for_another_writer_and_then_takes_a_free_name() {
    let project = workspace();
    project.write(WRITERS_LOCK, "");
    let lock = File::create(project.path(WRITERS_LOCK)).unwrap();
    lock.lock().unwrap();
    let mut stress = project
        .command("stress p --seed 1 --runs 1")
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    wait_until("stress waits for the lock", || {
        has_opened(&stress, WRITERS_LOCK)
    });
    project.case("p/stress-1", "3 4\n", "7\n");
    drop(lock);
    assert_eq!(stress.wait().unwrap().code(), Some(1));
    assert_eq!(
        [
            project.read("cases/p/stress-1.inp"),
            project.read("cases/p/stress-2.inp")
        ],
        ["3 4\n", "20 22\n"]
    );
}
