//! A warm result equals a cold one after installed software changes, wherever that lies.

use std::process::Command;

use crate::building::{edit_keeping_the_time, manifest};
use crate::inputs::can_observe;
use crate::project::{Project, Report};

/// A run for a user whose home is `../home`, and whose toolchains are where they were.
fn at_home(project: &Project, args: &str) -> Report {
    let mut command = project.command(args);
    let real_home = std::env::home_dir().unwrap();
    let rustup =
        std::env::var_os("RUSTUP_HOME").unwrap_or_else(|| real_home.join(".rustup").into());
    command
        .env("HOME", project.outside("home"))
        .env("RUSTUP_HOME", rustup)
        .env_remove("CARGO_HOME");
    project.report(command.args(["--json", "-"]))
}

/// The pass is reused, until `change` makes it a failure.
#[track_caller]
fn follows(project: &Project, change: impl Fn()) {
    at_home(project, "run").is("AC");
    let warm = at_home(project, "run --cached");
    assert!(
        warm.cases().iter().all(|case| case["cached"] == true),
        "{}",
        warm.output.stderr
    );
    change();
    at_home(project, "run --cached").is("WA");
}

#[test]
fn a_header_of_the_system_s_counts_even_in_a_precompiled_header() {
    needs!("g++ --version");
    if !can_observe() {
        return;
    }
    let project = Project::with("a.cc", "");
    let compiler = format!(
        "exec g++ -isystem '{}' \"$@\"",
        project.outside("home/.local/include")
    );
    project
        .script("../home/.local/bin/g++", &compiler)
        .write("../home/.local/include/n.h", "#define N 5\n");
    let build = "'-MD', '-MF', '{depfile}', '-o', '{exe}', '-x', 'c++', '{sources}'";
    project.write(
        "judge.toml",
        format!("[languages.cpp]\nbuild = ['../home/.local/bin/g++', {build}]"),
    );
    for name in ["a", "b", "c", "d", "e"] {
        let code = "#include <cstdio>\n#include <n.h>\nint main() { printf(\"%d\\n\", N); }";
        project.write(&format!("problems/p/{name}.cc"), code);
    }
    follows(&project, || {
        assert_eq!(
            project
                .path(".judge/precompiled")
                .read_dir()
                .unwrap()
                .count(),
            1
        );
        edit_keeping_the_time(&project, "../home/.local/include/n.h", "5", "6");
    });
}

#[test]
fn a_package_in_a_hidden_folder_of_the_home_counts() {
    needs!("python3 --version");
    if !can_observe() {
        return;
    }
    let project = Project::with("s.py", "from answer import N\nprint(N)");
    let venv = project.outside("home/.virtualenvs/course");
    assert!(
        Command::new("python3")
            .args(["-m", "venv", "--without-pip", &venv])
            .status()
            .unwrap()
            .success()
    );
    let version = project
        .path(&venv)
        .join("lib")
        .read_dir()
        .unwrap()
        .next()
        .unwrap()
        .unwrap()
        .path();
    let module = version
        .join("site-packages/answer.py")
        .display()
        .to_string();
    project.write(
        "judge.toml",
        format!("[languages.python]\nrun = ['{venv}/bin/python', '{{source}}']"),
    );
    follows(project.write(&module, "N = 5"), || {
        edit_keeping_the_time(&project, &module, "5", "6")
    });
}

#[test]
fn cargo_s_own_settings_and_an_installed_library_count() {
    needs!("gcc --version", "ar --version");
    if !can_observe() {
        return;
    }
    let code = "#[link(name = \"n\")] unsafe extern \"C\" { static N: u8; }\n\
                fn main() { println!(\"{}\", unsafe { N } + cfg!(more) as u8) }";
    let project = Project::with("target.rs", code);
    project.write("problems/Cargo.toml", manifest(&["p/target.rs"]));
    project.write(
        "problems/p/module.rs",
        code.replace("fn main", "pub fn solve"),
    );
    let folder = project.outside("home/.local/lib");
    let install = |number: u8| {
        project.write(
            "../home/.local/lib/n.c",
            format!("const char N = {number};"),
        );
        project
            .shell(&format!("cd '{folder}' && gcc -c n.c && ar rcs libn.a n.o"))
            .exits(0);
    };
    let configure = |flags: &str| {
        project.write(
            "../home/.cargo/config.toml",
            format!("[build]\nrustflags = ['-L{folder}', {flags}]"),
        );
    };
    install(5);
    configure("");
    follows(&project, || configure("'--cfg=more'"));
    configure("");
    follows(&project, || install(6));
}

#[test]
fn a_run_that_was_not_observed_is_never_reused() {
    let mut project = Project::with("s.sh", "cat ~/.number");
    project.is_observed = false;
    at_home(project.write("../home/.number", "5\n"), "run").is("AC");
    at_home(project.write("../home/.number", "6\n"), "run --cached").is("WA");
}

#[test]
fn a_header_s_text_decides_and_not_an_old_gch_file_beside_it() {
    needs!("g++ --version");
    for is_observed in [true, false] {
        let mut project = Project::with(
            "s.cc",
            "#include \"lib.h\"\nint main() { printf(\"%d\\n\", N); }",
        );
        project.is_observed = is_observed;
        project.write("problems/p/lib.h", "#include <cstdio>\nconst int N = 5;\n");
        project
            .shell("g++ -O2 -std=gnu++20 problems/p/lib.h")
            .exits(0);
        project.run("").is("AC");
        project
            .write("problems/p/lib.h", "#include <cstdio>\nconst int N = 6;\n")
            .run("")
            .is("WA");
    }
}
