//! Discovery in a workspace, where a typo never gives a green run.

use crate::project::{ADD_SH, Project};
use crate::running::shared_folder;

fn project() -> Project {
    Project::with("s.sh", ADD_SH)
}

#[test]
fn awkward_names_work_and_so_does_the_command_to_rerun_them() {
    for name in [
        "my dir/Año (2)/a b",
        "$(touch x)",
        "it's \"so\"",
        "-n",
        "[1]*",
    ] {
        let project = project();
        let flat = name.replace('/', " ");
        project
            .write(&format!("problems/{flat}/{flat}.sh"), "echo 6")
            .write(&format!("problems/{flat}/ok.sh"), ADD_SH);
        project
            .write(&format!("cases/{flat}/{name}.in"), "2 3\n")
            .write(&format!("cases/{flat}/{name}.ans"), "5\n")
            .case(&format!("{flat}/other"), "3 3\n", "6\n");
        let output = project.judge("");
        let rerun = output
            .exits(1)
            .says("1 of 3 solutions failed")
            .stdout
            .lines()
            .find_map(|line| line.trim().strip_prefix("rerun"))
            .unwrap();
        project
            .shell(rerun)
            .exits(1)
            .says("1 of 1 solution failed · 0 of 1 case passed");
        assert!(!project.path("x").exists());
    }
}

#[test]
fn litter_is_ignored() {
    let project = project();
    for name in [
        "1.in~",
        "._1.in",
        ".DS_Store",
        "__MACOSX/2.in",
        "README.md",
        "#1.in#",
    ] {
        project.write(&format!("cases/p/{name}"), "x");
    }
    project
        .link("cases/p/.#1.in", "nobody@nowhere")
        .write("problems/_notes/x.sh", "")
        .write("problems/p/a.out", "")
        .write("problems/p/figure.png", "");
    project
        .run("")
        .gives_cases("1:AC")
        .exits(0)
        .never_says("warning:");
}

#[test]
fn links_are_followed_and_their_faults_reported() {
    let project = project();
    project
        .write("elsewhere/2.in", "1 1\n")
        .write("elsewhere/2.out", "2\n")
        .link("cases/p/more", "../../elsewhere")
        .link("cases/p/3.inp", "1.inp")
        .link("cases/p/3.cor", "1.cor");
    project.run("").gives_cases("1:AC 3:AC more/2:AC");
    project
        .link("cases/p/loop", ".")
        .run("")
        .is("JE")
        .says("cannot read cases/p/loop: it is a link that loops");
    project
        .remove("cases/p/loop")
        .link("cases/p/4.inp", "gone")
        .run("")
        .is("JE")
        .says("cases/p/4.inp: it is a link to nothing");
    project
        .remove("cases/p/4.inp")
        .shell("mkfifo cases/p/5.inp")
        .exits(0);
    project
        .run("")
        .is("JE")
        .says("cases/p/5.inp: it is not a regular file");
}

#[test]
fn an_unreadable_folder_is_reported() {
    for folder in ["cases/p/secret", "cases/p", "problems/p"] {
        let project = project();
        project
            .case("p/secret/1", "1 1\n", "2\n")
            .shell(&format!("chmod 0 {folder}"))
            .exits(0);
        let output = project.finish(
            project
                .unprivileged("")
                .env("XDG_CACHE_HOME", shared_folder(&project)),
        );
        project.shell(&format!("chmod 755 {folder}"));
        output
            .exits(2)
            .says(&format!("cannot read {folder}: Permission denied"));
    }
}

#[test]
fn a_mistyped_case_folder_is_je_with_the_nearest_id() {
    let project = project();
    project
        .write("problems/vase/s.sh", ADD_SH)
        .case("vsae/1", "1 1\n", "2\n");
    let report = project.run("");
    report
        .gives("s.sh:AC s.sh:JE cases/vsae:JE")
        .exits(2)
        .says("no solution; the nearest is `vase`")
        .says("the nearest is `vsae`");
    project.run("p vase --case 1").gives("s.sh:AC s.sh:JE");
    project
        .write(
            "judge.toml",
            "[problems.vase]\nskip = true\n[problems.vsae]\nskip = true",
        )
        .run("")
        .output
        .exits(0)
        .says("skipped");
}

#[test]
fn half_a_pair_is_je() {
    project()
        .write("cases/p/2.cor", "1\n")
        .run("")
        .is("JE")
        .says("cases/p/2.cor has no input");
    project()
        .write("cases/p/2.inp", "1\n")
        .run("")
        .is("JE")
        .says("cases/p/2.inp has no expected output");
    project()
        .write("cases/p/1.in", "1\n")
        .run("")
        .is("JE")
        .says("cases/p/1.in and cases/p/1.inp are both the input");
}

#[test]
fn a_solution_in_an_unknown_language_is_je() {
    project()
        .write("problems/p/t.lua", "")
        .write("problems/p/notes.txt", "")
        .run("")
        .gives("s.sh:AC t.lua:JE")
        .exits(2)
        .says("`.lua`");
    project()
        .write("problems/p/solution.xyz", "")
        .run("")
        .gives("s.sh:AC solution.xyz:JE");
}

#[test]
fn a_stray_file_gets_a_warning() {
    project()
        .write("cases/p/sample.inp.txt", "")
        .run("")
        .is("AC")
        .says("warning: cases/p/sample.inp.txt");
}

#[test]
fn a_mistyped_target_or_case_gives_the_nearest() {
    let project = project();
    project
        .write("problems/vase.sh", ADD_SH)
        .case("vase/sample-1", "1 1\n", "2\n");
    project.judge("run vsae").refuses("the nearest is `vase`");
    project
        .judge("run vase --case smaple-1")
        .refuses("the nearest is `sample-1`");
}

#[test]
fn nothing_to_judge_is_never_green() {
    Project::empty().judge("").refuses("nothing to judge");
    project()
        .remove("problems")
        .remove("cases/p")
        .judge("")
        .refuses("nothing to judge");
    project()
        .defaults("skip = true")
        .judge("")
        .refuses("nothing to judge");
}

#[test]
fn cases_are_ordered_and_may_lie_beside_the_solutions() {
    let project = project();
    project
        .case("p/10", "1 1\n", "2\n")
        .case("p/2", "1 1\n", "2\n")
        .write("cases/p/2.out", "hidden by the .cor");
    project
        .write("problems/p/sample.inp", "1 1\n")
        .write("problems/p/sample.cor", "2\n")
        .write("problems/p/sample.out", "the student's own");
    project
        .write("problems/p/tests/t.in", "1 1\n")
        .write("problems/p/tests/t.out", "2\n");
    project
        .run("")
        .gives_cases("sample:AC 1:AC 2:AC 10:AC t:AC");
}

#[test]
fn helpers_are_not_solutions_and_a_setting_narrows_the_rest() {
    let project = project();
    for name in [
        "generator.sh",
        "validator.sh",
        "reference.sh",
        "lib/helper.sh",
        "draft.sh",
    ] {
        project.write(&format!("problems/p/{name}"), "exit 1");
    }
    project.run("").gives("draft.sh:RE s.sh:AC");
    project
        .defaults("solutions = ['s.*']")
        .run("")
        .gives("s.sh:AC");
}

#[test]
fn the_root_is_found_from_below_and_targets_from_where_they_are_typed() {
    let project = project();
    project
        .write("problems/p/t.sh", ADD_SH)
        .write("problems/q1.sh", ADD_SH)
        .case("q1/1", "1 1\n", "2\n");
    project
        .run("-C problems/p")
        .gives("s.sh:AC t.sh:AC q1.sh:AC");
    project.run("-C problems/p t.sh").gives("t.sh:AC");
    project.run("'q*' p/s.sh").gives("s.sh:AC q1.sh:AC");
    project.run("cases/q1").gives("q1.sh:AC");
    project.run("problems/p/").gives("s.sh:AC t.sh:AC");
}

#[test]
fn folders_past_the_depth_limit_are_refused() {
    project()
        .case(&format!("p/{}1", "d/".repeat(70)), "", "")
        .judge("")
        .refuses("over the limit of 64 folders deep");
}
