//! Groups, golf and expectations.

use serde_json::{Value, json};

use crate::project::{ADD_SH, Project};

#[test]
fn groups_are_all_or_nothing_and_may_overlap() {
    let project = Project::with("right.sh", ADD_SH);
    project
        .write("problems/p/small.sh", "echo 5")
        .case("p/big-1", "4 1\n", "5\n")
        .case("p/big-2", "9 9\n", "18\n");
    project.defaults(
        "groups = [{ name = 'small', cases = '1', points = 45 }, { \
         name = 'all', cases = '*', points = 55 }]",
    );
    let points = |args: &str| {
        project
            .run(args)
            .solutions()
            .iter()
            .map(|solution| solution["points"].clone())
            .collect::<Value>()
    };
    assert_eq!(points(""), json!([100, 45]));
    assert_eq!(points("--case 1"), json!([null, null]));
    project.judge("").exits(1).says("45/100 points");
}

#[test]
fn golf_ranks_the_accepted_and_totals_by_stem() {
    let project = Project::with("ann.sh", "echo 5");
    project
        .write("problems/p/bo.sh", "echo  5")
        .write("problems/p/cheat.sh", ":")
        .case("q/1", "", "5\n");
    project
        .write("problems/q/bo.sh", "echo    5")
        .write("problems/q/cy.sh", "echo 5; true; true")
        .defaults("golf = true");
    let report = project.run("");
    let scores: Value = report
        .solutions()
        .iter()
        .map(|solution| json!([solution["bytes"], solution["rank"]]))
        .collect();
    assert_eq!(scores, json!([[6, 1], [7, 2], [1, null], [9, 1], [18, 2]]));
    // A skipped problem costs 7 + 1 in `p` and 18 + 1 in `q`.
    report
        .output
        .says("total  1. bo 16   2. ann 25   3. cy 26   (a skipped problem costs its worst score");
}

#[test]
fn a_solution_that_is_meant_to_fail_passes_only_that_way() {
    let project = Project::with("s.sh", "echo 5");
    let expecting = |verdicts: &str| {
        project
            .write(
                "judge.toml",
                format!("[problems.p]\nexpect = {{ 's.sh' = {verdicts} }}"),
            )
            .judge("")
    };
    expecting("'WA'").exits(1).says("it is meant to get WA");
    project.case("p/2", "", "6\n");
    expecting("'WA'").exits(0).says("as expected");
    project.judge("run --case 1").exits(0);
    expecting("['TLE', 'WA']").exits(0);
    expecting("'TLE'").exits(1).says("expected TLE");
}

#[test]
fn the_worst_case_decides_and_among_failed_runs_the_first() {
    let project = Project::with("s.sh", "read what; eval \"$what\"");
    project
        .case("p/1", "echo ' 5'", "5\n")
        .case("p/2", "echo 6", "5\n")
        .run("")
        .is("WA");
    project
        .case("p/3", "exit 1", "5\n")
        .case("p/4", "yes", "5\n")
        .defaults("output-limit = 1")
        .run("")
        .is("RE");
}
