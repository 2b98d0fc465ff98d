//! `judge import`.

use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::formats::students_repository;
use crate::project::{ADD_SH, Project, Report};

fn workspace() -> Project {
    let project = Project::with("s.sh", ADD_SH);
    project.write(
        "judge.toml",
        "# mine\n[defaults]\nchecker = 'exact'\n# the end\n",
    );
    project
}

fn zip(build: impl FnOnce(&mut ZipWriter<Cursor<Vec<u8>>>)) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in [
        ("P68688_en/sample-1.inp", "2 3\n"),
        ("P68688_en/sample-1.cor", "5\n"),
        ("P68688_en/problem.pdf", ""),
        ("__MACOSX/P68688_en/._x.inp", ""),
    ] {
        writer
            .start_file(name, SimpleFileOptions::default())
            .unwrap();
        writer.write_all(content.as_bytes()).unwrap();
    }
    build(&mut writer);
    writer.finish().unwrap().into_inner()
}

/// All that should be the same in an original and its copy.
fn essence(report: &Report) -> Vec<String> {
    let judged = report
        .solutions()
        .into_iter()
        .filter(|solution| !solution["verdict"].is_null() && solution["path"] != "problems/p/s.sh");
    let case = |case: &serde_json::Value| {
        ["name", "verdict", "time_limit_ms", "memory_limit_kib"]
            .map(|field| case[field].to_string())
            .join(" ")
    };
    let solution = |solution: &serde_json::Value| {
        let cases: Vec<_> = solution["cases"]
            .as_array()
            .unwrap()
            .iter()
            .map(case)
            .collect();
        format!(
            "{} {} {} {cases:?}",
            solution["name"], solution["expected"], solution["points"]
        )
    };
    judged.map(solution).collect()
}

fn copy_has_the_verdicts_of(original: &Project) {
    let project = workspace();
    project
        .judge(&format!("import --lang py {}", original.root.display()))
        .exits(0);
    let before = essence(&original.run(""));
    let after = essence(&project.run(""));
    assert!(
        before.len() > 1 && before.iter().all(|solution| after.contains(solution)),
        "{before:#?}\n{after:#?}"
    );
    assert!(
        project
            .read("judge.toml")
            .starts_with("# mine\n[defaults]\nchecker = 'exact'\n# the end\n")
    );
}

#[test]
fn a_copy_gets_the_verdicts_of_its_original() {
    needs!("bash --version");
    copy_has_the_verdicts_of(Project::empty().setters_folder("sum.pbm"));
    let flags = "output_validator_flags: case_sensitive";
    copy_has_the_verdicts_of(
        Project::empty()
            .kattis_package("k", "name: K")
            .write("k/data/secret/testdata.yaml", flags),
    );
    copy_has_the_verdicts_of(
        Project::empty()
            .kattis_package("k", "validation: custom")
            .write(
                "k/output_validators/v/v.sh",
                "grep -qi 'sum ' && exit 42; exit 43",
            ),
    );
}

#[test]
fn a_whole_repository_is_copied_problem_by_problem() {
    needs!("g++ --version", "python3 --version");
    let original = Project::empty();
    students_repository(&original);
    copy_has_the_verdicts_of(&original);
}

#[test]
fn a_download_with_no_solution_gets_a_starter_and_is_never_overwritten() {
    let project = workspace();
    project
        .write("../d.zip", zip(|_| {}))
        .judge("import ../d.zip")
        .exits(0)
        .says("P68688");
    project.run("P68688").gives_cases("sample-1:AC");
    let before = project.snapshot();
    project
        .judge("import ../d.zip")
        .refuses("has a problem `P68688` already");
    project
        .judge("import ../d.zip --id ../x")
        .refuses("cannot be an id");
    assert_eq!(project.snapshot(), before);
    project
        .judge("import ../d.zip --id again --lang py")
        .exits(0);
    assert_eq!(project.read("cases/again/sample-1.cor"), "5\n");
}

#[test]
fn a_hostile_zip_is_refused_and_writes_nothing() {
    let options = SimpleFileOptions::default();
    let mut bomb = zip(|_| {});
    // The size that the central directory gives for the first entry.
    let entry = bomb
        .windows(4)
        .position(|bytes| bytes == b"PK\x01\x02")
        .unwrap();
    bomb[entry + 24..entry + 28].copy_from_slice(&2_000_000_000u32.to_le_bytes());
    let project = workspace();
    let before = project.snapshot();
    for (archive, reason) in [
        (
            zip(|writer| writer.start_file("../escape", options).unwrap()),
            "leaves the folder",
        ),
        (
            zip(|writer| {
                writer
                    .start_file(project.outside("escape"), options)
                    .unwrap()
            }),
            "leaves the folder",
        ),
        (
            zip(|writer| {
                writer
                    .add_symlink("P68688_en/main.sh", project.outside("d.zip"), options)
                    .unwrap()
            }),
            "leaves the folder",
        ),
        (bomb, "more than the limit of 1 GiB"),
        (b"no zip".to_vec(), "not a zip"),
    ] {
        project
            .write("../d.zip", archive)
            .judge("import ../d.zip")
            .refuses(reason);
        assert_eq!(project.snapshot(), before);
    }
}

#[test]
fn a_failure_halfway_takes_everything_back() {
    let project = workspace();
    let before = project
        .write("../d.zip", zip(|_| {}))
        .write("problems/Cargo.toml", "not = [toml")
        .snapshot();
    project.judge("import ../d.zip").refuses("Cargo.toml");
    assert_eq!(project.snapshot(), before);
    assert!(!project.path("cases/P68688").exists());
}

#[test]
fn a_copy_links_and_includes_only_what_its_original_did() {
    needs!("g++ --version");
    let five = "int five() { return 5; }\n";
    let whole = "#include <cstdio>\nint main() { printf(\"%d\\n\", five()); }\n";
    let original = Project::empty();
    original
        .download("a.pbm")
        .write("a.pbm/solution.cc", format!("{five}{whole}"))
        .write("a.pbm/code.cc", "int five() { ... }");
    original
        .download("b")
        .write("b/main.cc", format!("#include \"../lib/five.h\"\n{whole}"))
        .write("lib/five.h", five);
    original
        .download("P11111_en")
        .write("P11111_en/main.cc", whole)
        .write("P11111.cc", five)
        .write(
            "P11111_own.cc",
            "#include <cstdio>\nint main() { puts(\"5\"); }",
        );
    let project = workspace();
    project
        .judge(&format!("import {}", original.root.display()))
        .exits(0);
    for report in [original.run(""), project.run("P11111 a b")] {
        assert_eq!(report.solutions().len(), 4);
        report.is("AC");
    }
}

#[test]
fn a_copy_brings_its_helpers_helpers() {
    needs!("python3 --version", "javac -version");
    let original = Project::empty();
    original
        .download("P11111_en")
        .write("lab/P11111.py", "from first import N\nprint(N)");
    original
        .write("lab/first.py", "from second import N")
        .write("lab/second.py", "N = 5");
    original
        .write(
            "lab/P11111.java",
            "class Main { public static void main(String[] a) { System.out.println(H.N); } }",
        )
        .write("lab/H.java", "class H { static int N = 5; }");
    original.run("").is("AC");
    let project = workspace();
    project
        .judge(&format!("import {}", original.root.display()))
        .exits(0);
    project
        .run("P11111")
        .gives("solutions/1/P11111.java:AC solutions/2/P11111.py:AC");
}

#[test]
fn the_workspace_s_defaults_do_not_change_a_copy() {
    let original = Project::empty();
    let project = workspace();
    original
        .download("P11111_en")
        .write("P11111_en/s.sh", ADD_SH)
        .write("P11111_en/bad.sh", "echo 6");
    original.write("judge.toml", "[languages.sh]\nenv = { N = '5' }");
    project.defaults("solutions = ['s.*']\ntime-multiplier = 3\nexpect = { 'bad.sh' = 'WA' }");
    project
        .judge(&format!("import {}", original.root.display()))
        .exits(0)
        .says("[languages.sh] is not the same");
    let report = project.run("P11111");
    report.gives("bad.sh:WA s.sh:AC").exits(1);
    assert_eq!(report.cases()[0]["time_limit_ms"], 2000.0);
}

#[test]
fn what_lay_in_a_folder_before_init_can_be_imported() {
    let project = Project::empty();
    project
        .download("P11111_en")
        .write("P11111.sh", "echo 6")
        .judge("init")
        .exits(0)
        .says("`judge import .`");
    project.judge("import .").exits(0).never_says("sum");
    project.run("P11111").gives("P11111.sh:WA");
}

#[test]
fn no_default_that_a_problem_cannot_unset_changes_its_verdicts() {
    let original = Project::empty();
    original
        .download("P11111_en")
        .write("P11111_en/s.sh", ADD_SH);
    original.write(
        "P11111_en/m.rs",
        "pub fn solve(text: &str) -> i32 { \
         text.split_whitespace().flat_map(str::parse::<i32>).sum() }",
    );
    let project = workspace();
    project.defaults(
        "output-file = 'o'\ninput-file = 'i'\nextract = '=(.*)'\nentry = 'other()'\ngolf = true",
    );
    project
        .judge(&format!("import {}", original.root.display()))
        .exits(0);
    project.run("P11111").gives("m.rs:AC s.sh:AC").says("golf");
    let settings = project.read("judge.toml");
    assert!(
        settings.contains(r#"ignore-defaults = ["entry", "input-file", "output-file", "extract"]"#),
        "{settings}"
    );
    project
        .write("judge.toml", settings.replace("\"extract\"", "\"extrct\""))
        .judge("")
        .refuses("nearest is `extract`");
}
