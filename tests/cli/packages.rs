//! Kattis packages and setters' folders are strict, as a workspace is.

use crate::project::{ADD_SH, Project};

fn package(metadata: &str) -> Project {
    let project = Project::empty();
    project
        .kattis_package("sum", metadata)
        .remove("sum/submissions");
    project.write(
        "sum/submissions/accepted/a.sh",
        "read a b; echo Sum $((a + b))",
    );
    project
}

#[test]
fn half_a_case_is_je_until_accept_completes_it() {
    let project = package("");
    project
        .remove("sum/data/secret/big/1.ans")
        .run("")
        .is("JE")
        .says("secret/big/1.in has no expected output");
    project.judge("accept sum --yes").exits(0);
    project.run("").is("AC");
    project
        .remove("sum/data/secret/big/1.in")
        .run("")
        .is("JE")
        .says("secret/big/1.ans has no input");

    let project = Project::empty();
    project
        .download("a.pbm")
        .write("a.pbm/solution.sh", ADD_SH)
        .write("a.pbm/big.inp", "4 4\n");
    project.run("").is("JE").says("`judge accept a`");
}

#[test]
fn cases_in_a_misspelt_folder_are_je_and_those_set_aside_get_a_warning() {
    let project = package("");
    for folder in ["Secret", "secrets", "Samples"] {
        project
            .write(&format!("sum/data/{folder}/1.in"), "")
            .run("")
            .is("JE")
            .says(&format!("sum/data/{folder} is not judged"));
        project.remove(&format!("sum/data/{folder}"));
    }
    project
        .write("sum/data/invalid_input/1.in", "")
        .write("sum/data/old/1.in", "");
    project
        .run("")
        .is("AC")
        .says("sum/data/old is not judged")
        .never_says("invalid_input");
    project.remove("sum/data/secret").run("").is("JE");
}

#[test]
fn an_unknown_key_is_named_with_the_nearest() {
    for (file, content, wrong, right) in [
        (
            "problem.yaml",
            "validator-flags: case_sensitive",
            "validator-flags",
            "validator_flags",
        ),
        ("problem.yaml", "limits: {memroy: 1}", "memroy", "memory"),
        (
            "data/testdata.yaml",
            "output_validator_flag: case_sensitive",
            "output_validator_flag",
            "output_validator_flags",
        ),
    ] {
        let message = format!("sum/{file}: unknown key `{wrong}`; the nearest is `{right}`");
        package("")
            .write(&format!("sum/{file}"), content)
            .run("")
            .is("JE")
            .says(&message);
    }
    package("name: Sum\nautor: Ann")
        .run("")
        .is("AC")
        .says("unknown key `autor`; the nearest is `author`");

    let project = Project::empty();
    project
        .download("a.pbm")
        .write("a.pbm/solution.sh", ADD_SH)
        .write("a.pbm/handler.yml", "cheker: loosy");
    project.run("").is("JE").says("the nearest is `checker`");
    project
        .write("a.pbm/handler.yml", "")
        .write("a.pbm/scores.yml", "- {part: A, prefx: s, points: 1}");
    project.run("").is("JE").says("the nearest is `prefix`");
}

#[test]
fn a_header_or_a_compiled_program_beside_the_validator_is_no_second_one() {
    needs!("gcc --version");
    let project = package("validation: custom");
    project.write(
        "sum/output_validators/check.c",
        "#include \"testlib.h\"\nint main() { return ACCEPTED; }",
    );
    project
        .write("sum/output_validators/testlib.h", "#define ACCEPTED 42")
        .write("sum/output_validators/check", "\x7fELF");
    project.run("").is("AC");
    project
        .write("sum/output_validators/other.sh", "exit 42")
        .run("")
        .is("JE")
        .says("several output validators");
}

#[test]
fn a_derived_time_limit_is_a_multiple_of_the_time_resolution() {
    let project = Project::empty();
    project.kattis_package(
        "sum",
        "problem_format_version: 2025-09\nlimits: {time_resolution: 7.5}",
    );
    assert_eq!(project.run("").cases()[0]["time_limit_ms"], 7500.0);
}
