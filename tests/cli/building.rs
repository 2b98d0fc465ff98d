//! Builds follow content, and nothing else.

use std::fs::File;

use crate::project::{ADD_SH, Project};

const FIVE_RS: &str = "fn main() { println!(\"5\") }";

pub fn manifest(targets: &[&str]) -> String {
    let bins = targets.iter().map(|path| {
        format!(
            "[[bin]]\nname = \"{}\"\npath = \"{path}\"\n",
            path.replace(['/', '.'], "-")
        )
    });
    format!(
        "[package]\nname = \"problems\"\nversion = \"0.1.0\"\nedition = \"2024\"\n[workspace]\n{}",
        bins.collect::<String>()
    )
}

pub fn edit_keeping_the_time(project: &Project, name: &str, from: &str, to: &str) {
    let modified = project.path(name).metadata().unwrap().modified().unwrap();
    project.write(name, project.read(name).replace(from, to));
    File::options()
        .write(true)
        .open(project.path(name))
        .unwrap()
        .set_modified(modified)
        .unwrap();
}

/// A compiler that notes each call, and makes a script of its source.
fn toy_language(project: &Project, flag: &str) {
    project.write(
        "judge.toml",
        format!(
            "[languages.toy]\nextensions = ['toy']\n\
             build = ['./cc', '{{source}}', '{{exe}}', '{flag}']\n"
        ),
    );
}

#[test]
fn a_syntax_error_is_ce_never_the_old_program() {
    let project = Project::with("lone.rs", FIVE_RS);
    project
        .write("problems/Cargo.toml", manifest(&["p/target.rs", "q/s.rs"]))
        .write("problems/p/target.rs", FIVE_RS);
    project
        .write("problems/q/s.rs", FIVE_RS)
        .case("q/1", "", "5\n")
        .run("")
        .is("AC");

    let report = project
        .write("problems/p/lone.rs", "fn main() {")
        .write("problems/p/target.rs", "\nfn main() { x }")
        .run("");
    report
        .gives("lone.rs:CE target.rs:CE s.rs:AC")
        .exits(1)
        .says("unclosed delimiter")
        .says("cannot find value `x`");
    assert_eq!(
        report.solutions()[1]["detail"]["location"],
        serde_json::json!({ "path": "problems/p/target.rs", "line": 2, "column": 13 })
    );
}

#[test]
fn an_edited_header_is_rebuilt() {
    needs!("g++ --version");
    let project = Project::with(
        "s.cc",
        "#include <cstdio>\n#include \"../_lib/n.h\"\nint main() { printf(\"%d\\n\", N); }",
    );
    project
        .write("problems/_lib/n.h", "#define N 5\n")
        .run("")
        .is("AC");
    edit_keeping_the_time(&project, "problems/_lib/n.h", "5", "6");
    project.run("").is("WA");
}

#[test]
fn an_edited_module_is_rebuilt() {
    let project = Project::with("s.rs", "mod n; fn main() { println!(\"{}\", n::N) }");
    project
        .write("problems/p/n/mod.rs", "pub const N: u8 = 5;")
        .run("")
        .is("AC");
    edit_keeping_the_time(&project, "problems/p/n/mod.rs", "5", "6");
    project.run("").is("WA");
}

#[test]
fn only_a_change_of_source_flag_or_compiler_rebuilds() {
    let project = Project::with("s.toy", "echo 5");
    let compiler = "echo >> ../calls; (echo '#!/bin/sh'; cat \"$1\") > \"$2\"; chmod +x \"$2\"";
    toy_language(project.script("cc", compiler), "-a");
    let calls_after_a_run = || {
        project.run("").is("AC");
        project.read("../calls").len()
    };
    assert_eq!([calls_after_a_run(), calls_after_a_run()], [1, 1]);
    project
        .write("problems/p/s.toy", "echo 5")
        .case("p/2", "", "5\n");
    assert_eq!(calls_after_a_run(), 1);
    toy_language(&project, "-b");
    assert_eq!(calls_after_a_run(), 2);
    project.script("cc", &format!("{compiler} # newer"));
    assert_eq!(calls_after_a_run(), 3);
    project.write("problems/p/s.toy", "echo 5 ");
    assert_eq!([calls_after_a_run(), calls_after_a_run()], [4, 4]);
}

#[test]
fn cargo_targets_go_by_content_not_by_time() {
    let project = Project::with("s.rs", "fn main() { println!(\"{}\", problems::N + 1) }");
    project
        .write("problems/Cargo.toml", manifest(&["p/s.rs"]))
        .write("problems/src/lib.rs", "pub const N: u8 = 4;")
        .run("")
        .is("AC");
    edit_keeping_the_time(&project, "problems/p/s.rs", "+ 1", "+ 2");
    project.run("").is("WA").says("got 6");
    edit_keeping_the_time(&project, "problems/src/lib.rs", "4", "3");
    project.run("").is("AC");
    // The target's own new time must not hide the library's old one.
    edit_keeping_the_time(&project, "problems/src/lib.rs", "3", "9");
    project
        .write("problems/p/s.rs", project.read("problems/p/s.rs") + "\n")
        .run("")
        .is("WA")
        .says("got 11");
}

#[test]
fn overflow_is_checked_whatever_the_release_profile_says() {
    let code = "fn main() { println!(\"{}\", std::hint::black_box(255u8) + 6) }";
    let project = Project::with("lone.rs", code);
    project.write("problems/p/s.rs", code).write(
        "problems/Cargo.toml",
        manifest(&["p/s.rs"]) + "[profile.release]\npanic = 'abort'\noverflow-checks = false\n",
    );
    project
        .run("")
        .is("RE")
        .says("attempt to add with overflow")
        .never_says("SIGABRT");
}

#[test]
fn a_target_whose_problem_is_gone_is_a_warning() {
    let project = Project::with("s.rs", FIVE_RS);
    project
        .write("problems/Cargo.toml", manifest(&["gone/s.rs", "p/s.rs"]))
        .run("")
        .is("AC")
        .says("warning: problems/Cargo.toml")
        .says("gone-s-rs");
}

#[test]
fn a_lone_file_that_wants_a_crate_is_told_how() {
    Project::with("s.rs", "use problems::scan; fn main() {}")
        .run("")
        .is("CE")
        .says("`judge new p` registers it");
}

#[test]
fn a_missing_compiler_is_je() {
    let project = Project::with("s.c", "int main() {}");
    project.write("problems/p/t.sh", ADD_SH).write(
        "judge.toml",
        "[languages.c]\nbuild = ['no-such-cc', '{source}', '{exe}']",
    );
    project
        .run("")
        .gives("s.c:JE t.sh:AC")
        .exits(2)
        .says("`no-such-cc` is not installed");
}

#[test]
fn a_compiler_that_never_ends_is_ce() {
    let project = Project::with("s.toy", "");
    toy_language(project.script("cc", "echo $$ > ../pids; exec sleep 99"), "");
    project
        .write(
            "judge.toml",
            format!("build-time-limit = '1s'\n{}", project.read("judge.toml")),
        )
        .run("")
        .is("CE")
        .says("did not finish in 1 s");
    assert_eq!(project.survivors(), [""; 0]);
}

#[test]
fn a_damaged_build_cache_is_rebuilt() {
    let project = Project::with("lone.rs", FIVE_RS);
    project
        .write("problems/p/s.rs", FIVE_RS)
        .write("problems/Cargo.toml", manifest(&["p/s.rs"]))
        .run("")
        .is("AC");
    for files in ["-name program", "-type f"] {
        project
            .shell(&format!(
                "for file in $(find .judge {files}); do echo damaged > $file; done"
            ))
            .exits(0);
        project.run("--cached").is("AC");
    }
}

#[test]
fn every_header_of_a_program_in_several_files_is_tracked() {
    needs!("g++ --version");
    let project = Project::with(
        "main.cc",
        "#include <cstdio>\n#define HEADER \"../_lib/n.h\"\n#include HEADER\n\
         extern \"C\" int one();\nint main() { printf(\"%d\\n\", N + one()); }",
    );
    project
        .write(
            "problems/p/one.c",
            "int one(void) { int new = 1; return new; }",
        )
        .write("problems/_lib/n.h", "#define N 4")
        .run("")
        .gives("main.cc:AC");
    project
        .write("problems/_lib/n.h", "#define N 5")
        .run("")
        .gives("main.cc:WA");
}

#[test]
fn python_s_own_bytecode_does_not_hide_an_edit() {
    needs!("python3 --version");
    let project = Project::with("s.py", "from lib.n import N\nprint(N)");
    project
        .write("problems/p/lib/n.py", "N = 5")
        .shell("PYTHONDONTWRITEBYTECODE= python3 problems/p/s.py && ls problems/p/lib/__pycache__")
        .exits(0);
    edit_keeping_the_time(&project, "problems/p/lib/n.py", "5", "6");
    project.run("--time-limit 10").is("WA");
}

#[test]
fn what_a_build_script_reads_is_tracked() {
    for directive in ["", "println!(\"cargo::rerun-if-changed=_data\");"] {
        let project = Project::with("s.rs", "fn main() { println!(\"{}\", env!(\"FILES\")) }");
        let script = "println!(\"cargo::rustc-env=FILES={}\", 4 + \
                      std::fs::read_dir(\"_data\").unwrap().count())";
        project
            .write(
                "problems/build.rs",
                format!("fn main() {{ {directive} {script} }}"),
            )
            .write("problems/_data/a", "");
        project
            .write("problems/Cargo.toml", manifest(&["p/s.rs"]))
            .run("")
            .is("AC");
        project.run("").is("AC");
        project.write("problems/_data/b", "").run("").is("WA");
    }
}

#[test]
fn a_variable_that_the_compiler_reads_is_tracked() {
    let project = Project::with(
        "s.rs",
        "fn main() { println!(\"{}\", option_env!(\"ANSWER\").unwrap_or(\"5\")) }",
    );
    project.run("").is("AC");
    project
        .report(project.command("run --json -").env("ANSWER", "6"))
        .is("WA");
}

#[test]
fn a_header_on_the_system_path_or_one_that_appears_is_tracked() {
    needs!("gcc --version");
    let code = "#include <stdio.h>\n#include <n.h>\n#if __has_include(\"local/n.h\")\n\
                #include \"local/n.h\"\n#endif\nint main() { printf(\"%d\\n\", N); }";
    let project = Project::with("s.c", code);
    let run = || {
        project.report(
            project
                .command("run --json -")
                .env("C_INCLUDE_PATH", project.path("lib")),
        )
    };
    for (header, content, verdict) in [
        ("lib/n.h", "#define N 5", "AC"),
        ("lib/n.h", "#define N 6", "WA"),
        ("problems/p/local/n.h", "#undef N\n#define N 5", "AC"),
    ] {
        project.write(header, content);
        run().is(verdict);
    }
}

#[test]
fn a_build_script_that_appears_and_its_variables_are_tracked() {
    let project = Project::with(
        "s.rs",
        "fn main() { println!(\"{}\", if cfg!(wrong) { 6 } else { 5 }) }",
    );
    project
        .write("problems/Cargo.toml", manifest(&["p/s.rs"]))
        .run("")
        .is("AC");
    let script = "println!(\"cargo::rerun-if-env-changed=CFG\"); \
                  println!(\"cargo::rustc-cfg={}\", \
                  std::env::var(\"CFG\").unwrap_or(\"wrong\".into()))";
    project
        .write("problems/build.rs", format!("fn main() {{ {script} }}"))
        .run("")
        .is("WA");
    project
        .report(project.command("run --json -").env("CFG", "right"))
        .is("AC");
    project.write(
        "problems/build.rs",
        "fn main() { println!(\"{:900}\", 0); panic!(\"no table\") }",
    );
    project.run("").is("JE").says("no table");
}

#[test]
fn a_copied_workspace_reads_its_own_data() {
    let code = "fn main() { print!(\"{}\", \
                std::fs::read_to_string(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/_n\")).unwrap()) \
                }";
    let project = Project::with("s.rs", code);
    let copy = Project::empty();
    project
        .write("problems/Cargo.toml", manifest(&["p/s.rs"]))
        .write("problems/_n", "5\n")
        .run("")
        .is("AC");
    project
        .shell(&format!("cp -Rp . {}", copy.root.display()))
        .exits(0);
    copy.write("problems/_n", "6\n").run("").is("WA");
}

#[test]
fn a_library_outside_the_root_is_tracked_from_the_first_failed_build() {
    let library = "[package]\nname = 'far'\nversion = '0.1.0'\n[features]\nwrong = []\n";
    let project = Project::with("s.rs", "fn main() {");
    project.write("../far/Cargo.toml", library).write(
        "../far/src/lib.rs",
        "pub const N: u8 = 4 + cfg!(feature = \"wrong\") as u8;",
    );
    project
        .write(
            "problems/Cargo.toml",
            manifest(&["p/s.rs"]) + "[dependencies]\nfar.path = '../../far'",
        )
        .run("")
        .is("CE");
    edit_keeping_the_time(&project, "../far/src/lib.rs", "4", "5");
    project
        .write("problems/p/s.rs", "fn main() { println!(\"{}\", far::N) }")
        .run("")
        .is("AC");
    project
        .write("../far/Cargo.toml", format!("{library}default = ['wrong']"))
        .run("")
        .is("WA");
}

#[test]
fn each_target_knows_its_own_name() {
    let code = r#"fn main() { println!("{} {}", env!("CARGO_BIN_NAME"), module_path!()) }"#;
    let manifest = "[package]\nname = 'problems'\nedition = '2021'\n[workspace]\n\
                    [[bin]]\nname = 'my-name'\npath = 'p/s.rs'";
    Project::with("s.rs", code)
        .write("problems/Cargo.toml", manifest)
        .write("problems/src/lib.rs", "")
        .case("p/1", "", "my-name my_name\n")
        .run("")
        .is("AC");
}

#[test]
fn only_a_target_that_requires_a_feature_gets_it() {
    let code = "fn main() { println!(\"{}\", if cfg!(feature = \"x\") { 5 } else { 6 }) }";
    let project = Project::with("a.rs", code);
    let manifest =
        manifest(&["p/a.rs", "p/b.rs"]) + "required-features = ['x']\n[features]\nx = []";
    project
        .write("problems/p/b.rs", code)
        .write("problems/Cargo.toml", manifest)
        .run("")
        .gives("a.rs:WA b.rs:AC");
}

#[test]
fn a_problem_may_be_a_crate_of_its_own() {
    let project = Project::with("src/main.rs", FIVE_RS);
    project
        .write("problems/p/Cargo.toml", manifest(&[]))
        .run("")
        .gives("src/main.rs:AC");
}
