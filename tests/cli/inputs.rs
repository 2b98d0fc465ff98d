//! A result is reused only while all that it read is the same, observed or not.

use std::sync::LazyLock;

use crate::building::{edit_keeping_the_time, manifest};
use crate::project::{Project, Report, has};

const PRINT_C: &str = "#include <stdio.h>\nint main() { printf(\"%d\\n\", N); }\n";

/// Gives the test an empty workspace with the case `p/1`, whose answer is 5: once observed, once
/// not.
fn on_both_paths(test: impl Fn(&Project)) {
    for is_observed in [true, false] {
        println!("observed: {is_observed}");
        let mut project = Project::empty();
        project.is_observed = is_observed;
        test(project.write("judge.toml", "").case("p/1", "", "5\n"));
    }
}

/// The paths of the solutions that really ran.
fn judged_afresh(report: &Report) -> Vec<&str> {
    let solutions = report
        .solutions()
        .into_iter()
        .filter(|solution| solution["cases"][0]["cached"] == false);
    solutions
        .map(|solution| solution["path"].as_str().unwrap())
        .collect()
}

/// `p` passes, and that pass is reused if it was observed.
#[track_caller]
fn settles(project: &Project) {
    project.run("p").is("AC");
    assert_eq!(
        judged_afresh(&project.run("p --cached")).is_empty(),
        project.is_observed && can_observe()
    );
}

/// A change of 5 to 6 in `file` is seen, both by the cache of builds and by that of results.
#[track_caller]
fn follows(project: &Project, file: &str) {
    settles(project);
    edit_keeping_the_time(project, file, "5", "6");
    project.run("p --cached").is("WA");
    edit_keeping_the_time(project, file, "6", "5");
}

/// Whether this system lets the judge observe. Where it does not, no pass is reused.
pub fn can_observe() -> bool {
    static REUSES_A_PASS: LazyLock<bool> = LazyLock::new(|| {
        let project = Project::with("s.sh", "echo 5");
        project.run("").is("AC");
        judged_afresh(&project.write("notes.txt", "").run("--cached")).is_empty()
    });
    has("observing programs", *REUSES_A_PASS)
}

#[test]
fn a_result_follows_the_program_that_its_command_starts() {
    on_both_paths(|project| {
        project
            .write(
                "judge.toml",
                "[languages.toy]\nextensions = ['toy']\nrun = ['{folder}/start', '5']",
            )
            .write("problems/p/s.toy", "anything")
            .link("problems/p/start", "/bin/echo");
        settles(project);
        project
            .remove("problems/p/start")
            .link("problems/p/start", "/bin/true")
            .run("--cached")
            .is("WA");
    });
}

#[test]
fn java_follows_a_class_in_another_problem_s_folder() {
    needs!("javac -version");
    on_both_paths(|project| {
        project
            .write(
                "judge.toml",
                "[languages.java]\nflags = ['-sourcepath', '{root}/problems/q']",
            )
            .write(
                "problems/p/s.java",
                "class Main { public static void main(String[] a) { System.out.println(Q.N); } }",
            )
            .write(
                "problems/q/Q.java",
                "class Q { static int N = 5; public static void main(String[] a) {} }",
            );
        follows(project, "problems/q/Q.java");
    });
}

#[test]
fn java_follows_another_problem_s_solution_with_the_built_in_command() {
    needs!("javac -version");
    on_both_paths(|project| {
        let class = |name: &str, body: &str| format!("public class {name} {{ {body} }}");
        let main = |call: &str| format!("public static void main(String[] a) {{ {call} }}");
        project
            .remove("judge.toml")
            .remove("cases")
            .write("p/s.java", class("P", &main("System.out.println(q.Q.N);")))
            .write(
                "p/q/Q.java",
                format!(
                    "package q; {}",
                    class("Q", &format!("public static int N = 5; {}", main("")))
                ),
            )
            .write("p/answer.cor", "5\n")
            .write("p/q/answer.cor", "");
        follows(project, "p/q/Q.java");
    });
}

#[test]
fn python_follows_a_module_in_another_problem_s_folder() {
    needs!("python3 --version");
    on_both_paths(|project| {
        project
            .write(
                "problems/p/s.py",
                "from sys import path\npath.append(path[0][:-1] + 'q')\nimport other",
            )
            .write("problems/q/other.py", "print(5)");
        follows(project, "problems/q/other.py");
    });
}

#[test]
fn a_build_follows_an_extra_source_and_its_header() {
    needs!("gcc --version");
    on_both_paths(|project| {
        let build =
            "['gcc', '-MD', '-MF', '{depfile}', '-o', '{exe}', '{root}/lib/extra.c', '{source}']";
        project
            .write("judge.toml", format!("[languages.c]\nbuild = {build}"))
            .write("problems/p/s.c", format!("extern int N;\n{PRINT_C}"))
            .write(
                "lib/extra.c",
                "#include \"n.h\"\nint N = VALUE + 5 * 2 - 10;",
            )
            .write("lib/n.h", "#define VALUE 5");
        follows(project, "lib/n.h");
        follows(project, "lib/extra.c");
    });
}

#[test]
fn a_build_follows_a_static_library_in_the_root_or_outside_it() {
    needs!("gcc --version", "ar --version");
    for folder in ["lib", "../lib"] {
        on_both_paths(|project| {
            let archive = |value: u8| {
                project.write(&format!("{folder}/.keep"), "");
                let compile = format!("echo 'int N = {value};' | gcc -c -xc - -o ../n.o");
                project
                    .shell(&format!("{compile} && ar rcs {folder}/libn.a ../n.o"))
                    .exits(0);
            };
            project.write(
                "judge.toml",
                format!("[languages.c]\nflags = ['-L{folder}', '-ln']"),
            );
            project.write("problems/p/s.c", format!("extern int N;\n{PRINT_C}"));
            archive(5);
            settles(project);
            archive(6);
            project.run("").is("WA");
        });
    }
}

#[test]
fn a_new_header_earlier_on_the_include_path_is_seen() {
    needs!("gcc --version");
    for (settings, earlier) in [
        (
            "[languages.c]\nflags = ['-Ifirst', '-Isecond']",
            "first/n.h",
        ),
        (
            "[languages.c]\nenv = { CPATH = '{root}/first:{root}/second' }",
            "first/n.h",
        ),
        (
            "[languages.c]\nenv = { CPATH = '{root}/../first:{root}/second' }",
            "../first/n.h",
        ),
        (
            "[languages.c]\nenv = { CPATH = '{root}/second' }",
            "problems/p/n.h",
        ),
    ] {
        on_both_paths(|project| {
            project
                .write("judge.toml", settings)
                .write("second/n.h", "#define N 5");
            settles(project.write("problems/p/s.c", format!("#include \"n.h\"\n{PRINT_C}")));
            project.write(earlier, "#define N 6").run("").is("WA");
        });
    }
}

#[test]
fn python_follows_a_helper_on_a_linked_search_path() {
    needs!("python3 --version");
    on_both_paths(|project| {
        project
            .write(
                "judge.toml",
                "[languages.python]\nenv = { PYTHONPATH = '{root}/linked' }",
            )
            .write("problems/p/s.py", "import helper")
            .write("../elsewhere/helper.py", "print(5)")
            .link("linked", "../elsewhere");
        follows(project, "../elsewhere/helper.py");

        let settings = format!(
            "[languages.python]\nenv = {{ PYTHONPATH = '{}' }}",
            project.outside("alias")
        );
        project
            .write("judge.toml", settings)
            .write("lib/helper.py", "print(5)")
            .link("../alias", "root/lib");
        follows(project, "lib/helper.py");
    });
}

#[test]
fn a_search_path_counts_even_among_installed_software() {
    needs!("python3 --version");
    on_both_paths(|project| {
        project
            .write("problems/p/s.py", "import helper")
            .write("../.local/lib/helper.py", "print(5)");
        let run = || {
            let mut command = project.command("run --cached --json -");
            let python = project
                .shell("python3 -c 'import sys; print(sys.executable)'")
                .stdout;
            let path = format!("{}:/usr/bin:/bin", python.rsplit_once('/').unwrap().0);
            let home = project.root.parent().unwrap();
            let library = project.outside(".local/lib");
            project.report(
                command
                    .env("PATH", path)
                    .env("HOME", home)
                    .env("PYTHONPATH", library),
            )
        };
        run().is("AC");
        project.write("../.local/lib/helper.py", "print(6)");
        run().is("WA");
    });
}

#[test]
fn a_run_follows_a_path_that_it_builds() {
    on_both_paths(|project| {
        let code = format!("a={}; b=ot; cat $a$b/data/n", project.outside("ro"));
        follows(
            project
                .write("problems/p/s.sh", code)
                .write("data/n", "5\n"),
            "data/n",
        );
    });
}

#[test]
fn a_run_follows_a_file_that_it_missed_and_a_folder_that_it_listed() {
    for code in [
        "cat $data/n 2> /dev/null || echo 5",
        "test -e $data/n || echo 5",
        "echo $((5 + $(ls $data | wc -l)))",
    ] {
        on_both_paths(|project| {
            project.write(
                "problems/p/s.sh",
                format!("data={}; {code}", project.path("data").display()),
            );
            settles(project.write("data/.keep", ""));
            project.write("data/n", "6\n").run("--cached").is("WA");
        });
    }
}

#[test]
fn a_linked_source_follows_the_helper_beside_its_target() {
    on_both_paths(|project| {
        project
            .write(
                "../real/s.sh",
                ". \"$(dirname \"$(readlink -f \"$0\")\")/helper\"",
            )
            .write("../real/helper", "echo 5")
            .write("problems/p/.keep", "")
            .link("problems/p/s.sh", "../../../real/s.sh");
        follows(project, "../real/helper");
    });
}

#[test]
fn cargo_follows_a_module_wherever_its_settings_put_the_depfiles() {
    for setting in ["build-dir = 'elsewhere'", "dep-info-basedir = 'problems'"] {
        on_both_paths(|project| {
            project
                .write(".cargo/config.toml", format!("[build]\n{setting}"))
                .write("problems/Cargo.toml", manifest(&["p/s.rs"]))
                .write(
                    "problems/p/s.rs",
                    "mod n;\nfn main() { println!(\"{}\", n::N) }",
                )
                .write("problems/p/n/mod.rs", "pub const N: u8 = 5;");
            follows(project, "problems/p/n/mod.rs");
        });
    }
}

/// Two problems hold this solution.
/// An edit to one of them, and a new problem, leave the other cached.
fn edits_stay_in_their_problem(project: &Project, name: &str, code: &str) {
    let [edited, other] = ["p", "q"].map(|id| format!("problems/{id}/{name}"));
    project
        .write(&edited, code)
        .write(&other, code)
        .case("p/1", "5\n", "5\n")
        .case("q/1", "5\n", "5\n");
    project.run("").is("AC");
    project.run("").is("AC");
    project
        .write(&edited, format!("{code}\n"))
        .write("problems/r/new.sh", "echo 5")
        .case("r/1", "", "5\n");
    assert_eq!(
        judged_afresh(&project.run("--cached")),
        [&edited, "problems/r/new.sh"]
    );
}

macro_rules! edits_stay_in_their_problem {
    ($($test:ident: $tool:expr, $name:expr, $code:expr;)+) => {
        mod edits_stay_in_their_problem {
            use super::*;

            $(#[test]
            fn $test() {
                needs!($tool);
                let project = Project::empty();
                project.write("judge.toml", "[languages.awk]\nextensions = ['awk']\n\
                                             run = ['awk', '-f', '{source}']");
                if can_observe() {
                    edits_stay_in_their_problem(&project, $name, $code);
                }
            })+
        }
    };
}

edits_stay_in_their_problem! {
    awk: "awk 1 /dev/null", "s.awk", "{ print $0 }";
    bash: "bash --version", "s.bash", "cd \"$(dirname \"$0\")\"; echo 5";
    c: "gcc --version", "s.c", &PRINT_C.replace('N', "5");
    cpp: "g++ --version", "s.cc", &PRINT_C.replace('N', "5");
    go: "go version", "s.go", "package main\nimport \"fmt\"\nfunc main() { fmt.Println(5) }";
    haskell: "ghc --version", "s.hs", "main = print 5";
    java: "javac -version", "s.java",
        "class Main { public static void main(String[] a) { System.out.println(5); } }";
    javascript: "node --version", "s.js", "console.log(__dirname && 5)";
    python: "python3 --version", "s.py",
        "import sys, fractions\nprint(sys.path and __file__ and 5)";
    rust: "rustc --version", "s.rs", "fn main() { println!(\"5\") }";
    sh: "true", "s.sh", "cat";
}

#[test]
fn an_edit_to_one_cargo_target_leaves_the_others_cached() {
    let project = Project::empty();
    project
        .write("judge.toml", "")
        .write("problems/Cargo.toml", manifest(&["p/s.rs", "q/s.rs"]));
    if can_observe() {
        edits_stay_in_their_problem(&project, "s.rs", "fn main() { println!(\"5\") }");
    }
}

#[test]
fn a_failure_that_observing_may_have_caused_is_tried_again_unobserved() {
    // It stands for a program that many pauses slow past its limit: it fails only under a filter.
    let count = "grep Seccomp_filters /proc/self/status";
    needs!(count);
    let project = Project::with("s.sh", "");
    let unfiltered = project.shell(count).stdout;
    let script = |pauses: u32| {
        let check = format!("[ \"$({count})\" = '{}' ] && echo 5", unfiltered.trim());
        format!("i=0; while [ $((i += 1)) -lt {pauses} ]; do [ -e /dev/null ]; done; {check}")
    };
    if can_observe() {
        project.write("problems/p/s.sh", script(1)).run("").is("RE");
        project
            .write("problems/p/s.sh", script(6000))
            .run("")
            .is("AC");
    }
}
