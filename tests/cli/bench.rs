//! `judge bench`. Its baselines are far from any real time, so the machine's speed plays no part.

use serde_json::{Value, json};

use crate::project::{ADD_SH, Project};

fn baseline(project: &Project, path: &str, millis: f64) {
    let solution = json!({
        "problem": "p",
        "name": "s.sh",
        "path": path,
        "memory_kib": 1,
        "cases_ms": { "1": [millis] },
    });
    project.write(
        "old.json",
        json!({ "bench": 1, "solutions": [solution] }).to_string(),
    );
}

#[test]
fn solutions_run_in_turn_as_often_as_asked() {
    let project = Project::with("a.sh", "");
    for name in ["a", "b"] {
        project.write(
            &format!("problems/p/{name}.sh"),
            format!("printf {name} >> {}; {ADD_SH}", project.outside("log")),
        );
    }
    project
        .write("problems/q.sh", ADD_SH)
        .case("q/1", "1 1\n", "2\n")
        .case("p/other", "", "");
    let output = project.judge("bench -j 1 --runs 3 --case 1 --save t.json --markdown t.md");
    output
        .exits(0)
        .says("3 solutions timed")
        .says("rank")
        .says("total    the fastest of each");
    // The first round is the judging.
    assert_eq!(project.read("../log"), "abababab");
    let saved: Value = serde_json::from_str(&project.read("t.json")).unwrap();
    assert_eq!(
        saved["solutions"][1]["cases_ms"]["1"]
            .as_array()
            .unwrap()
            .len(),
        3
    );
    let table = project.read("t.md");
    assert!(
        table.starts_with("| Problem | Solution | Time | ± | Memory | Rank |\n")
            && table.lines().count() == 6
    );
    project
        .judge("bench q --runs 1 --save t.json --markdown t.md")
        .exits(0)
        .never_says("rank");
}

#[test]
fn a_wrong_solution_is_not_timed() {
    let project = Project::with("s.sh", ADD_SH);
    let output = project
        .write("problems/p/wrong.sh", "echo 4")
        .judge("bench --runs 1 --markdown -");
    output
        .exits(1)
        .says("expected 5, got 4")
        .says("not timed: problems/p/wrong.sh");
    assert!(output.stdout.contains("s.sh") && !output.stdout.contains("wrong"));
    project
        .defaults("expect = { 'wrong.sh' = 'WA' }")
        .judge("bench --runs 1")
        .exits(0);
    project.judge("bench p/wrong.sh --save t.json").exits(2);
    assert!(!project.path("t.json").exists());
}

#[test]
fn one_that_fails_while_it_is_timed_has_no_time() {
    let project = Project::with("s.sh", "");
    let mark = project.outside("mark");
    project.write(
        "problems/p/s.sh",
        format!("[ -e {mark} ] && echo 4 || echo 5; touch {mark}"),
    );
    project
        .judge("bench")
        .exits(1)
        .says("failed while it was timed: problems/p/s.sh on 1: WA");
}

#[test]
fn a_baseline_fails_only_a_solution_that_is_slower_by_the_threshold() {
    // A sleep would not do: on a loaded machine, the time spent waiting for a core is taken off it.
    let count = "i=0; while [ $((i += 1)) -lt 20000 ]; do :; done";
    let project = Project::with("s.sh", &format!("{count}; {ADD_SH}"));
    baseline(&project, "problems/p/s.sh", 1.0);
    project
        .judge("bench --runs 1 --baseline old.json")
        .exits(1)
        .says("× of 1 ms, slower")
        .says("1 slower");
    project
        .judge("bench --runs 1 --baseline old.json --threshold 1000000")
        .exits(0);
    baseline(&project, "problems/p/s.sh", 1e6);
    project
        .judge("bench --runs 1 --baseline old.json")
        .exits(0)
        .never_says("slower");
    baseline(&project, "problems/p/gone.sh", 1.0);
    project
        .judge("bench --runs 1 --baseline old.json")
        .refuses("old.json has none of these solutions");
}

#[test]
fn only_its_own_files_are_read_or_replaced() {
    let project = Project::with("s.sh", ADD_SH);
    project.judge("run --json run.json").exits(0);
    project.judge("bench --runs 1 --markdown notes.md").exits(0);
    project.write("notes.md", project.read("notes.md") + "\nMy own words.\n");
    let before = project.snapshot();
    for option in [
        "--save run.json",
        "--save problems/p/s.sh",
        "--markdown notes.md",
    ] {
        project
            .judge(&format!("bench {option}"))
            .refuses("would be lost");
    }
    project
        .judge("bench --baseline run.json")
        .refuses("run.json: it is not a file from `judge bench --save`");
    project.judge("bench --debug").refuses("not for `bench`");
    assert_eq!(project.snapshot(), before);
}
