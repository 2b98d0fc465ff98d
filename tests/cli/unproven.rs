//! `--failed` judges whatever is not known to pass.

use crate::project::{ADD_SH, Project};

const NOTHING: &str = "nothing failed last time";

#[test]
fn a_solution_with_no_history_is_judged() {
    let project = Project::with("a.sh", "echo 6");
    project.run("--failed").is("WA");
    project
        .remove("problems/p/a.sh")
        .write("problems/p/renamed.sh", "echo 6")
        .run("--failed")
        .is("WA");
}

#[test]
fn a_pass_under_other_rules_proves_nothing() {
    for (code, flag, verdict) in [
        ("echo ' 5'", "--checker loosy", "PE"),
        ("sleep 1.5; echo 5", "--time-limit 20", "TLE"),
        ("sleep 1.5; echo 5", "--time-scale 200", "TLE"),
    ] {
        let project = Project::with("s.sh", code);
        project.defaults("time-limit = '100ms'").run(flag).is("AC");
        project
            .judge(&format!("run --failed {flag}"))
            .exits(0)
            .says(NOTHING);
        project.run("--failed").is(verdict);
    }
}

#[test]
fn a_new_or_changed_case_and_an_edited_solution_are_judged() {
    let project = Project::with("s.sh", ADD_SH);
    project.case("p/2", "1 1\n", "2\n").run("--case 1").is("AC");
    project.run("--failed").gives_cases("2:AC");
    project
        .case("p/2", "1 2\n", "3\n")
        .case("p/3", "2 2\n", "4\n")
        .run("--failed")
        .gives_cases("2:AC 3:AC");
    project.judge("run --failed").exits(0).says(NOTHING);
    project
        .write("problems/p/s.sh", "echo 5")
        .run("--failed")
        .gives_cases("1:AC 2:WA 3:WA");
}

#[test]
fn what_is_skipped_or_fails_as_it_is_meant_to_is_left_out() {
    let project = Project::with("wrong.sh", "echo 6");
    let settings = "[languages.odd]\nextensions = ['odd']\nrun = ['no-such-tool']\n[problems.p]\nskip-missing-languages = true\n";
    project
        .write("problems/p/broken.sh", "(")
        .write("problems/p/s.odd", "")
        .write("problems/p/s.lua", "");
    project
        .write(
            "judge.toml",
            format!("{settings}expect = {{ 'wrong.sh' = 'WA', 'broken.sh' = 'CE' }}"),
        )
        .judge("")
        .exits(0);
    project.judge("run --failed").exits(0).says(NOTHING);
    project
        .write("judge.toml", settings)
        .run("--failed")
        .gives("broken.sh:CE s.odd:- wrong.sh:WA");
}
