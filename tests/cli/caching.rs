//! `--cached` skips a case only when nothing that it depends on has changed.

use crate::inputs::can_observe;
use crate::project::{ADD_SH, Project, REPOSITORY};

/// The names of the cases that really ran.
fn ran(project: &Project, args: &str) -> String {
    let report = project.run(&format!("--cached {args}"));
    report
        .cases()
        .iter()
        .filter(|case| case["cached"] == false)
        .map(|case| case["name"].as_str().unwrap())
        .collect()
}

#[test]
fn each_kind_of_change_is_a_miss() {
    if !can_observe() {
        return;
    }
    let project = Project::with("s.toy", ADD_SH);
    let settings =
        "[languages.toy]\nextensions = ['toy']\nrun = ['./interpreter', '{source}']\n[defaults]\n";
    project
        .case("p/2", "1 1\n", "2\n")
        .script("interpreter", "exec sh \"$1\"")
        .write("judge.toml", settings);
    assert_eq!([ran(&project, ""), ran(&project, "")], ["12", ""]);

    for (file, content, rerun) in [
        ("problems/p/s.toy", ADD_SH.to_owned(), ""),
        ("problems/q/unrelated.txt", "x".into(), ""),
        ("problems/p/s.toy", format!("{ADD_SH}\n"), "12"),
        ("problems/p/lib/helper.toy", "x".into(), ""),
        ("problems/_shared/helper.toy", "x".into(), ""),
        ("problems/p/files/data", "x".into(), "12"),
        ("interpreter", "#!/bin/sh\nexec sh \"$@\"\n".into(), "12"),
        ("cases/p/2.inp", "2 0\n".into(), "2"),
        ("cases/p/1.cor", "5".into(), "1"),
        ("judge.toml", format!("{settings}memory-limit = 100"), "12"),
        ("problems/p/checker.sh", "echo AC".into(), ""),
        (
            "judge.toml",
            format!("{settings}checker = 'external'"),
            "12",
        ),
        ("problems/p/checker.sh", "echo AC # again".into(), "12"),
    ] {
        project.write(file, content);
        assert_eq!(
            [ran(&project, ""), ran(&project, "")],
            [rerun, ""],
            "after writing {file}"
        );
    }
    assert_eq!(ran(&project, "--time-scale 2"), "12");
}

#[test]
fn a_compiled_solution_depends_on_its_data_files_and_its_checker() {
    let project = Project::with(
        "s.rs",
        "fn main() { print!(\"{}\", std::fs::read_to_string(\"n\").unwrap()) }",
    );
    project
        .write("problems/p/files/n", "5\n")
        .write(
            "problems/p/checker.sh",
            "cmp -s $2 $3 && echo AC || echo WA",
        )
        .defaults("checker = 'external'");
    assert_eq!([ran(&project, ""), ran(&project, "")], ["1", ""]);
    project
        .write("problems/p/files/n", "6\n")
        .run("--cached")
        .is("WA");
    project
        .write("problems/p/checker.sh", "echo AC")
        .run("--cached")
        .is("AC");
    project
        .write("problems/p/checker.sh", "echo PE")
        .run("--cached")
        .is("PE");
}

#[test]
fn only_passes_are_skipped_and_only_on_request() {
    let project = Project::with("s.sh", "");
    project
        .write(
            "problems/p/s.sh",
            format!("echo >> {}; echo 5", project.outside("runs")),
        )
        .case("p/2", "", "6\n")
        .judge("");
    assert_eq!(ran(&project, ""), "2");
    project.judge("");
    assert_eq!(project.read("../runs").len(), 5);
}

#[test]
fn the_cache_survives_a_fresh_clone_but_not_damage() {
    let project = Project::with("s.rs", "fn main() { println!(\"5\") }");
    project
        .write("problems/p/t.rs", "fn main() { println!(\"5\") }")
        .write(
            "problems/Cargo.toml",
            crate::building::manifest(&["p/t.rs"]),
        );
    project.write("problems/p/u.sh", ADD_SH).run("").is("AC");
    let clone = Project::empty();
    clone.copy_in(project.path("."), "");
    assert_eq!(ran(&clone, ""), "");

    let mut history = std::fs::read(clone.path(".judge/results/verdicts")).unwrap();
    *history.last_mut().unwrap() ^= 1;
    clone.write(".judge/results/verdicts", history);
    assert_eq!(ran(&clone, ""), "111");
}

#[test]
fn what_version_0_1_left_is_a_miss() {
    let project = Project::with("s.sh", ADD_SH);
    project
        .copy_in(format!("{REPOSITORY}/tests/data/state-0.1"), ".judge")
        .judge("list")
        .exits(0)
        .says("not judged yet");
    project
        .judge("--cached")
        .exits(0)
        .never_says("warning")
        .never_says("cached");
    assert_eq!(ran(&project, ""), "");
}

#[test]
fn skipped_cases_are_marked_in_every_report() {
    let project = Project::with("s.sh", ADD_SH);
    project.judge("").exits(0);
    let mut command = project.command("--cached --junit r.xml --html r.html");
    project
        .finish(
            command
                .env("GITHUB_ACTIONS", "true")
                .env("GITHUB_STEP_SUMMARY", "r.md"),
        )
        .exits(0)
        .says("1 cached");
    for (file, mark) in [
        ("r.xml", "name=\"cached\""),
        ("r.html", "AC (cached)"),
        ("r.md", "1 cached"),
    ] {
        assert!(project.read(file).contains(mark), "{file}");
    }
}

#[test]
fn a_pass_that_met_a_save_is_not_remembered() {
    let project = Project::with("s.rs", "");
    let data = project.path("problems/p/files/n");
    let code = format!(
        "fn main() {{ print!(\"{{}}\", std::fs::read_to_string(\"n\").unwrap()); std::fs::write({data:?}, \"5\\n\").unwrap() }}"
    );
    project
        .write("problems/p/s.rs", code)
        .write("problems/p/files/n", "6\n")
        .case("p/2", "", "5\n")
        .run("-j 1")
        .gives_cases("1:WA 2:AC");
    project
        .write("problems/p/files/n", "6\n")
        .run("--cached --case 2")
        .is("WA");
}

/// The solution prints what `helper` holds, which is first right and then wrong.
fn follows_its_helper(project: &Project, helper: &str, content: &str) {
    project.write(helper, content).run("").is("AC");
    assert_eq!(ran(project, ""), "", "{helper}");
    project
        .write(helper, content.replace('5', "6"))
        .run("--cached")
        .is("WA");
}

#[test]
fn a_script_that_finds_a_helper_by_its_own_location_depends_on_it() {
    needs!("python3 --version", "node --version");
    let python = "import os, sys\nsys.path.insert(0, os.path.dirname(__file__) + '/../../lib')\nimport helper";
    follows_its_helper(&Project::with("s.py", python), "lib/helper.py", "print(5)");
    follows_its_helper(
        &Project::with("s.js", "require('../../lib/helper')"),
        "lib/helper.js",
        "console.log(5)",
    );

    let project = Project::with("s.js", "require('./own/step')");
    project.write("problems/p/own/step.js", "require('../../q/lib/helper')");
    follows_its_helper(&project, "problems/q/lib/helper.js", "console.log(5)");
}

#[test]
fn a_compiled_program_that_finds_data_by_its_own_location_depends_on_it() {
    let reading = |path: &str| {
        format!("fn main() {{ print!(\"{{}}\", std::fs::read_to_string({path}).unwrap()) }}")
    };
    let project = Project::with(
        "s.rs",
        &reading("concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/../data/n\")"),
    );
    project.write(
        "problems/Cargo.toml",
        crate::building::manifest(&["p/s.rs"]),
    );
    follows_its_helper(&project, "data/n", "5\n");

    let project = Project::with("s.rs", "");
    project.write(
        "problems/p/s.rs",
        reading(&format!("{:?}", project.path("data/n"))),
    );
    follows_its_helper(&project, "data/n", "5\n");
}

#[test]
fn a_go_program_depends_on_the_packages_of_its_module() {
    needs!("go version");
    let project = Project::with(
        "s.go",
        "package main\nimport (\"fmt\"; \"own/lib\")\nfunc main() { fmt.Println(lib.N) }",
    );
    project.write("go.mod", "module own\n");
    follows_its_helper(&project, "lib/lib.go", "package lib\nconst N = 5");
}

#[test]
fn javascript_depends_on_the_package_files_above_it() {
    needs!("node --version");
    let project = Project::with("s.js", "require('fs'); console.log(5)");
    project.run("").is("AC");
    project
        .write("package.json", "{ \"type\": \"module\" }")
        .run("--cached")
        .is("RE");
}

#[test]
fn a_go_program_depends_on_a_module_that_replaces_another() {
    needs!("go version");
    let project = Project::with(
        "s.go",
        "package main\nimport (\"fmt\"; \"lib\")\nfunc main() { fmt.Println(lib.N) }",
    );
    project.write(
        "problems/p/go.mod",
        "module p\nrequire lib v0.0.0\nreplace lib => ../../lib\n",
    );
    follows_its_helper(
        project.write("lib/go.mod", "module lib\n"),
        "lib/lib.go",
        "package lib\nconst N = 5",
    );
}
