//! The folders of Jutge.org's problem setters.

use crate::project::{ADD_SH, Project};

#[test]
fn a_setter_s_folder_gives_its_checker_scores_and_limits() {
    needs!("bash --version");
    let project = Project::empty();
    let report = project.setters_folder("sum.pbm").run("sum.pbm");
    report
        .gives("solution.bash:WA solution.sh:AC")
        .says("30/100 points")
        .says("100/100 points");
    assert_eq!(
        (
            &report.cases()[1]["time_limit_ms"],
            &report.cases()[1]["memory_limit_kib"]
        ),
        (&7000.0.into(), &307_200.into())
    );
}

#[test]
fn a_setter_s_folder_without_outputs_points_to_accept() {
    let project = Project::empty();
    project
        .write("a.pbm/handler.yml", "")
        .write("a.pbm/solution.sh", ADD_SH)
        .write("a.pbm/t.inp", "2 3\n");
    project.judge("").exits(2).says("`judge accept a` make");
    project.judge("accept a --yes").exits(0);
    assert_eq!(project.read("a.pbm/t.cor"), "5\n");
}

#[test]
fn a_setter_s_external_checker_is_found_by_its_program_s_name() {
    let project = Project::empty();
    project
        .download("a.pbm")
        .write(
            "a.pbm/handler.yml",
            "checker: external\nexternal_program: check.exe\n",
        )
        .write("a.pbm/check.sh", "echo PE");
    project.write("a.pbm/solution.sh", ADD_SH).run("").is("PE");
}

#[test]
fn a_group_does_not_score_while_one_of_its_cases_has_no_expected_file() {
    let project = Project::empty();
    let report = project
        .setters_folder("sum.pbm")
        .remove("sum.pbm/large.cor")
        .run("sum.pbm/solution.sh");
    report.is("JE").says("large.inp");
    assert!(report.solutions()[0]["points"].is_null());
}

#[test]
fn accept_leaves_a_figure_that_shares_a_case_s_stem() {
    let project = Project::empty();
    project
        .download("a.pbm")
        .write("a.pbm/solution.sh", "echo 6")
        .write("a.pbm/sample.png", "a figure");
    project.judge("accept a --yes").exits(0);
    assert_eq!(
        [
            project.read("a.pbm/sample.cor"),
            project.read("a.pbm/sample.png")
        ],
        ["6\n", "a figure"]
    );
}
