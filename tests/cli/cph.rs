//! The cases that the editor extension CPH saves in `.cph/`.

use serde_json::json;

use crate::project::{ADD_SH, Project};

const PRODUCT_SH: &str = "read a b; echo $((a * b))";

/// One test for each output, all with the input `2 3`.
fn saved(title: &str, made: u64, outputs: &[&str]) -> String {
    let tests = outputs
        .iter()
        .map(|output| json!({"id": made, "input": "2 3\n", "output": output}));
    json!({"name": title, "tests": Vec::from_iter(tests), "timeLimit": 1000}).to_string()
}

fn two_problems() -> Project {
    let project = Project::empty();
    project
        .write("Two_Sets.sh", ADD_SH)
        .write(
            ".cph/.Two_Sets.sh_1f.prob",
            saved("Two Sets", 1, &["5\n", ""]),
        )
        .write("Two_Sets_II.sh", PRODUCT_SH)
        .write(
            ".cph/.Two_Sets_II.sh_2f.prob",
            saved("Two Sets II", 1, &["6", "7"]),
        )
        .write("template.sh", "exit 1");
    project
}

#[test]
fn each_source_runs_on_its_own_saved_cases_and_follows_their_changes() {
    let project = two_problems();
    project
        .write("input.txt", "1 1")
        .write("expected_output.txt", "99");
    let report = project.run("");
    report.gives("Two_Sets.sh:AC Two_Sets_II.sh:WA");
    report.gives_cases("cph-1:AC cph-1:AC cph-2:WA");
    project
        .write(".cph/.Two_Sets.sh_1f.prob", saved("Two Sets", 1, &["4"]))
        .write(
            ".cph/.Two_Sets_II.sh_2f.prob",
            saved("Two Sets II", 1, &["6"]),
        )
        .run("--cached")
        .gives("Two_Sets.sh:WA Two_Sets_II.sh:AC");
}

#[test]
fn a_trailing_space_is_right_unless_the_settings_choose_a_checker() {
    let project = two_problems();
    project.write("Two_Sets.sh", "echo '5 '");
    project.run("Two_Sets").is("AC");
    project.defaults("checker = 'std'").run("Two_Sets").is("PE");
}

#[test]
fn a_case_can_be_added_beside_the_saved_ones_which_are_never_changed() {
    let project = two_problems();
    project.write("new", "1 1\n");
    project
        .judge("add Two_Sets --input new --answer 2")
        .exits(0);
    project
        .run("")
        .gives_cases("Two_Sets_1:AC cph-1:AC cph-1:AC cph-2:WA");
    project.run("Two_Sets").gives("Two_Sets.sh:AC");
    project
        .judge("accept Two_Sets_II --yes")
        .refuses("Two_Sets_II.sh/cph-2 is a case that CPH keeps");
}

#[test]
fn the_newest_file_counts_and_a_moved_source_is_known_only_by_its_title() {
    Project::empty()
        .write("sum.sh", ADD_SH)
        .write(".cph/.sum.sh_1f.prob", saved("Sum", 2, &["5"]))
        .write(".cph/.sum.sh_2f.prob", saved("Sum", 1, &["9"]))
        .write("moved/A_Product.sh", PRODUCT_SH)
        .write(".cph/.A_Product.sh_3f.prob", saved("A. Product", 1, &["6"]))
        .write("moved/a.sh", ADD_SH)
        .write(".cph/.a.sh_4f.prob", saved("Local: a", 1, &["9"]))
        .run("")
        .gives("A_Product.sh:AC sum.sh:AC");
}

#[test]
fn a_wrong_attempt_stays_on_the_cases_in_its_folder() {
    for (input, expected) in [("input1.txt", "output1.txt"), ("sum.in", "sum.out")] {
        Project::empty()
            .write("sum.sh", ADD_SH)
            .write(".cph/.sum.sh_1f.prob", saved("Sum", 1, &["5"]))
            .write("fast.sh", "echo 5")
            .write(input, "1 1")
            .write(expected, "2")
            .run("")
            .gives("fast.sh:WA sum.sh:AC");
    }
}

#[test]
fn sources_of_one_stem_share_their_cases() {
    two_problems()
        .write("Two_Sets.bash", ADD_SH)
        .write(
            ".cph/.Two_Sets.bash_3f.prob",
            saved("Two Sets", 1, &["5\n", "4"]),
        )
        .write(
            "judge.toml",
            "[languages.bash]\nextensions = ['bash']\nrun = ['sh', '{source}']",
        )
        .run("Two_Sets")
        .gives_cases("cph-1:AC cph-2:WA cph-1:AC cph-2:WA");
}

#[test]
fn a_source_that_is_named_as_its_folder_has_an_id_of_its_own() {
    Project::empty()
        .write("sum/sum.sh", ADD_SH)
        .write("sum/.cph/.sum.sh_1f.prob", saved("Sum", 1, &["5"]))
        .write("sum/other.sh", ADD_SH)
        .run("sum/sum")
        .gives("sum.sh:AC");
}

#[test]
fn a_large_case_is_judged_and_a_huge_file_is_refused() {
    let project = two_problems();
    let file = ".cph/.Two_Sets.sh_1f.prob";
    let output = format!("5{}", " ".repeat(5 << 20));
    project.write(file, saved("Two Sets", 1, &[&output]));
    project.run("Two_Sets").is("AC");
    let huge = std::fs::File::create(project.path(file)).unwrap();
    huge.set_len(65 << 20).unwrap();
    let report = project.run("Two_Sets");
    report.is("JE").says("it is over the limit of 64 MiB");
}

#[test]
fn an_interactive_problem_has_no_cases_and_a_broken_file_is_named() {
    let interactive =
        saved("Two Sets II", 1, &["7"]).replace("{\"name", "{\"interactive\":true,\"name");
    two_problems()
        .write(".cph/.Two_Sets_II.sh_2f.prob", interactive)
        .write(".cph/.Two_Sets.sh_1f.prob", "<<<<<<< HEAD")
        .run("")
        .gives("Two_Sets.sh:JE")
        .says(".cph/.Two_Sets.sh_1f.prob: expected value at line 1");
}
