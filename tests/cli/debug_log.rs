//! `JUDGE_LOG`.

use crate::project::{ADD_SH, Output, Project};

fn judge_with_log(project: &Project, level: &str, args: &str) -> Output {
    project.finish(project.command(args).env("JUDGE_LOG", level))
}

#[test]
fn the_log_goes_to_standard_error_with_the_users_text_escaped() {
    // The log names a source that has changed since its build.
    let name = "a\u{1b}[2J\nb.sh";
    let project = Project::with(name, ADD_SH);
    project.judge("run").exits(0);
    project.write(&format!("problems/p/{name}"), "echo 5");

    let output = judge_with_log(&project, "debug", "run --cached");
    output.exits(0).never_says("\u{1b}");
    let log = &output.stderr;
    assert!(log.contains(r"a\u{1b}[2J\nb.sh"), "{log}");
    assert!(log.lines().all(|line| line.starts_with('[')), "{log}");
    assert!(!output.stdout.lines().any(|line| line.starts_with('[')));
}

#[test]
fn it_can_be_off_and_any_other_level_is_refused() {
    let project = Project::with("s.sh", ADD_SH);
    for level in ["", "off"] {
        project.write("problems/p/s.sh", format!("echo 5 # {level}"));
        let output = judge_with_log(&project, level, "run --cached");
        assert_eq!(output.exits(0).stderr, "");
    }
    judge_with_log(&project, "trace", "run")
        .refuses("JUDGE_LOG is `trace`, but it may only be `debug` or `off`");
}

#[test]
fn each_command_is_shown_with_the_way_that_it_ended() {
    let project = Project::with("s.sh", "exit 3");
    let output = judge_with_log(&project, "debug", "run");
    let log = &output.exits(1).stderr;
    let commands: Vec<_> = log
        .lines()
        .filter(|line| line.contains("] ran `"))
        .collect();
    let is_the_run = |line: &&str| line.contains("s.sh") && line.contains("exited with code 3");
    assert!(commands.iter().any(is_the_run), "{log}");
}

#[test]
fn the_log_says_why_a_build_is_or_is_not_reused() {
    let project = Project::with("s.sh", "echo 5");
    let log = || judge_with_log(&project, "debug", "run");
    log().says("s.sh: building it, as it has no build");
    log().says("s.sh: reusing its build");
    project.write("problems/p/s.sh", "echo 5 # edited");
    log().says("s.sh: building it, as what its last build used has changed");
}
