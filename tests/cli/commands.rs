//! `run`'s flags, and the small commands.

use crate::project::{ADD_SH, Project};

#[test]
fn fail_fast_leaves_the_rest_unjudged() {
    let project = Project::with("a.sh", "echo 6");
    let report = project
        .write("problems/p/b.sh", ADD_SH)
        .case("p/2", "3 3\n", "6\n")
        .run("--fail-fast -j 1");
    report.gives("a.sh:WA b.sh:-").exits(1);
    report.gives_cases("1:WA 2:- 1:- 2:-");
    assert!(
        report.solutions()[1]["message"]
            .as_str()
            .unwrap()
            .starts_with("not run")
    );
}

#[test]
fn fail_fast_ends_the_cases_that_are_still_running() {
    let project = Project::with("s.sh", "read what; eval \"$what\"");
    let pids = project.outside("pids");
    project
        .case(
            "p/1",
            format!("until [ -s {pids} ]; do sleep 0.01; done"),
            "5\n",
        )
        .case("p/2", format!("echo $$ > {pids}; exec sleep 99"), "5\n");
    project
        .run("--fail-fast -j 2 --time-limit 60")
        .gives_cases("1:WA 2:-")
        .exits(1);
    assert_eq!(project.survivors(), [""; 0]);
}

#[test]
fn failed_reruns_only_what_failed_until_it_is_mended() {
    let project = Project::with("a.sh", "echo 5");
    project
        .write("problems/p/b.sh", ADD_SH)
        .write("problems/p/c.sh", "(")
        .case("p/2", "3 3\n", "6\n")
        .case("p/3", "4 4\n", "8\n");
    project.judge("").exits(1);
    project.run("--failed").gives_cases("2:WA 3:WA 1:- 2:- 3:-");
    project
        .write("problems/p/a.sh", ADD_SH)
        .write("problems/p/c.sh", ADD_SH)
        .judge("run p/a.sh --case 2")
        .exits(0);
    project.run("--failed").gives_cases("3:AC 1:AC 2:AC 3:AC");
    // The first case has not run since `a.sh` was mended.
    project.run("--failed").gives_cases("1:AC");
    project
        .judge("run --failed")
        .exits(0)
        .says("nothing failed last time");
}

#[test]
fn list_shows_counts_and_last_verdicts() {
    let project = Project::with("a.sh", "echo 6");
    project
        .write("problems/p/b.sh", ADD_SH)
        .judge("list")
        .exits(0)
        .says("1 case  a.sh  not judged yet");
    assert!(!project.path(".judge").exists());
    project.judge("").exits(1);
    project
        .judge("list")
        .exits(0)
        .says("a.sh  WA")
        .says("b.sh  AC");
    assert_eq!(project.read(".judge/.gitignore"), "*\n");
}

#[test]
fn exec_hands_over_the_streams_the_folder_and_the_exit_code() {
    let project = Project::with("solution.sh", "cat; echo \"$1\" >&2; touch here; exit 7");
    let output = project
        .write("problems/p/other.sh", "echo other")
        .judge_with_input("exec p -- --flag", "typed");
    assert_eq!(
        (output.code, output.stdout.as_str(), output.stderr.as_str()),
        (7, "typed", "--flag\n")
    );
    assert!(project.path("here").exists());
    project
        .judge("exec p --solution other.sh")
        .exits(0)
        .says("other");
    project
        .remove("problems/p/solution.sh")
        .write("problems/p/third.sh", "(")
        .judge("exec p")
        .refuses("choose one with `--solution`");
    project
        .judge("exec p --solution third.sh")
        .refuses("does not build");
}

#[test]
fn quiet_and_verbose() {
    let project = Project::with("s.sh", ADD_SH);
    assert_eq!(project.judge("-q").stdout.lines().count(), 1);
    project.judge("-v").says("      AC  1");
}

#[test]
fn usage_errors_exit_2_on_standard_error() {
    let project = Project::with("s.sh", ADD_SH);
    for (args, reason) in [
        ("-j 0", "--jobs"),
        ("run --shard 3/2", "K/N"),
        ("--time-scale nan", "factor"),
        ("lsit", "list"),
        ("-C nowhere", "nowhere"),
        ("diff a b", "a: No such file"),
    ] {
        assert_eq!(project.judge(args).refuses(reason).stdout, "");
    }
}

#[test]
fn version_help_and_completions() {
    let project = Project::empty();
    project
        .judge("--version")
        .exits(0)
        .says(env!("CARGO_PKG_VERSION"));
    project
        .judge("--help")
        .exits(0)
        .says("Examples:")
        .never_says("supervisor");
    for shell in ["bash", "zsh", "fish"] {
        project
            .judge(&format!("completions {shell}"))
            .exits(0)
            .says("fail-fast");
    }
}

#[test]
fn failed_also_runs_what_fail_fast_never_reached() {
    let project = Project::with("s.sh", "echo 0");
    project
        .case("p/2", "3 3\n", "6\n")
        .judge("--fail-fast -j 1")
        .exits(1);
    project
        .write("problems/p/s.sh", "echo 5")
        .judge("--case 1")
        .exits(0);
    project.run("--failed").gives_cases("2:WA");
}

#[test]
fn passing_only_what_had_failed_is_not_listed_as_a_whole_pass() {
    let project = Project::with("s.sh", "echo 5");
    project.case("p/2", "3 3\n", "6\n").run("").is("WA");
    project
        .write("problems/p/s.sh", "echo 6")
        .judge("run --failed")
        .exits(0)
        .says("only what had failed");
    project.judge("list").says("AC on the cases last run");
}

#[test]
fn an_output_path_never_costs_another_kind_of_file() {
    let project = Project::with("s.sh", ADD_SH);
    project
        .write("package.json", "{}")
        .write("notes.txt", "mine")
        .write("a.png", include_bytes!("../data/disc-100.png"));
    project
        .judge("run --html package.json")
        .refuses("would be lost");
    project
        .judge("run --json r --html ./r")
        .refuses("two reports cannot both");
    project
        .judge("diff a.png a.png --out notes.txt")
        .refuses("would overwrite notes.txt");
}
