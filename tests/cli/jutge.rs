//! Jutge.org's other kinds of problem, and its limits.

use crate::formats::DRIVER_CC;
use crate::pngs::{Image, RGB, WHITE};
use crate::project::{ADD_SH, Project};

const ADD_PY: &str =
    "def add(a, b): return a + b\nif __name__ == '__main__':\n    print('testing')";

fn time_limits(project: &Project, args: &str) -> Vec<f64> {
    project
        .run(args)
        .cases()
        .iter()
        .map(|case| case["time_limit_ms"].as_f64().unwrap())
        .collect()
}

#[test]
fn a_download_whose_cases_are_calls_is_recognised() {
    needs!("python3 --version");
    let project = Project::empty();
    project
        .download("P11111_en")
        .write("P11111_en/sample.inp", "print(add(2, 3))\n")
        .write("../mine.py", ADD_PY);
    project.run("P11111 --solution ../mine.py").is("AC");
    project
        .write("P11111_a.py", ADD_PY)
        .write("P11111_b.py", ADD_PY.replace('+', "/ 0 +"))
        .write("P11111.sh", ADD_SH);
    let report = project.run("");
    report
        .gives("P11111.sh:- P11111_a.py:AC P11111_b.py:RE")
        .says("the cases are calls")
        .never_says("launcher");
    project.run("P11111_a.py --compiler python").is("AC");
    project
        .write("P11111_en/sample.inp", ">>> add(2, 3)\n")
        .judge("")
        .refuses("doctests");
}

#[test]
fn a_setter_s_judge_py_comes_between_the_solution_and_the_calls() {
    needs!("python3 --version");
    let project = Project::with("s.sh", ADD_SH);
    project
        .download("../r.pbm")
        .write("../r.pbm/sample.inp", "show(2, 3)\n")
        .write("../r.pbm/solution.py", ADD_PY);
    project
        .write("../r.pbm/handler.yml", "compilers: RunPython")
        .write("../r.pbm/judge.py", "def show(*n): print(add(*n))");
    project.run("-C ../r.pbm").gives("solution.py:AC");
    project.judge("import ../r.pbm").exits(0);
    project.run("r").gives("solution.py:AC");
}

#[test]
fn a_handler_names_the_compilers() {
    needs!("g++ --version");
    let project = Project::empty();
    project.download("a.pbm").write(
        "a.pbm/solution.cc",
        "#include <cstdio>\nint main() { int n; std::puts(\"5\"); }",
    );
    let with = |handler: &str| project.write("a.pbm/handler.yml", handler).run("");
    with("compilers: GHC P1XX GXX").is("CE").never_says("GHC");
    with("compilers: Stalin\nchecker: elastic1")
        .is("AC")
        .says("`Stalin` is not known");
    with("compilers: RunHaskell")
        .is("JE")
        .says("`compilers: RunHaskell` is not supported");
}

#[test]
fn pro2_builds_a_source_or_a_header_with_the_problem_s_archives() {
    needs!("g++ --version", "tar --version");
    let project = Project::empty();
    project
        .download("a.pbm")
        .write("a.pbm/handler.yml", "compilers: PRO2");
    project
        .write("../x/add.hh", "int add(int, int);")
        .write("../x/program.cc", "blank");
    project.write(
        "../x/driver.cc",
        DRIVER_CC.replace("std::scanf(\"%d%d\", &a, &b);", "a = 2, b = 3;"),
    );
    project.shell(
        "tar -cf a.pbm/public.tar -C ../x add.hh program.cc; \
         tar -cf a.pbm/private.tar -C ../x driver.cc",
    );
    project
        .write(
            "a.pbm/solution.cc",
            "#include \"add.hh\"\nint add(int a, int b) { return a + b; }",
        )
        .run("")
        .is("AC");
    project
        .write(
            "a.pbm/solution.cc",
            "int add(int a, int) { int c; return a; }",
        )
        .run("")
        .is("CE")
        .says("a.pbm/solution.cc:1");

    project.write(
        "../x/program.cc",
        "#include <cstdio>\n#include \"program.hh\"\nint main() { std::printf(\"%d\\n\", N); }",
    );
    project.shell(
        "rm a.pbm/private.tar a.pbm/solution.cc; tar -cf a.pbm/public.tar -C ../x program.cc",
    );
    project
        .write("a.pbm/solution.hh", "const int N = 5;")
        .run("")
        .gives("solution.hh:AC");
    project
        .write("mine.hh", "const int N = 6;")
        .run("a --solution mine.hh --time-limit 10")
        .is("WA");
    project
        .write("a.pbm/public.tar", "no archive")
        .run("")
        .is("JE")
        .says("public.tar");
}

#[test]
fn ops_for_one_compiler_add_to_the_case_s_own() {
    needs!("python3 --version");
    let project = Project::empty();
    project
        .download("a.pbm")
        .write("a.pbm/solution.sh", ADD_SH)
        .write("a.pbm/solution.py", "print(5)");
    project
        .write("a.pbm/sample.ops", "--maxtime=7 --maxmem=300")
        .write("a.pbm/sample.Python3.ops", "--maxtime=9");
    project.write("a.pbm/sample.Stalin.ops", "--maxtime=1");
    assert_eq!(time_limits(&project, ""), [9000.0, 7000.0]);
    assert_eq!(project.run("").cases()[0]["memory_limit_kib"], 300 << 10);
}

/// The least factor makes the measured time count for next to nothing.
#[test]
fn another_source_s_limit_follows_from_the_setter_s_solution() {
    let project = Project::empty();
    project
        .download("a.pbm")
        .write("a.pbm/solution.sh", ADD_SH)
        .write("a.pbm/try.sh", ADD_SH)
        .write("mine.sh", ADD_SH);
    project.write(
        "a.pbm/handler.yml",
        "time_factor: [0.001, 0.001, 0.001]\ntime_constant: [3]",
    );
    assert_eq!(time_limits(&project, "a"), [2000.0]);
    for args in ["a.pbm/try.sh", "a --solution mine.sh"] {
        let limit = time_limits(&project, args)[0];
        assert!(30_000.0 < limit + 1e-3 && limit < 30_021.0, "{limit}");
    }
    assert_eq!(
        time_limits(&project, "a.pbm/try.sh --time-limit 4"),
        [4000.0]
    );
    project
        .write("a.pbm/solution.sh", "echo 6")
        .run("a.pbm/try.sh")
        .is("AC")
        .says("solution.sh does not pass");
}

#[test]
fn turtle_draws_with_no_display_and_a_missing_module_gives_its_command() {
    needs!("python3 -c 'import venv'");
    let project = Project::empty();
    let png = Image::filled(2, 2, WHITE).png(RGB);
    project
        .write("P11111_en/sample.inp", "")
        .write("P11111_en/sample.cor", &png)
        .write("P11111_en/files/drawn", &png);
    project
        .write("P11111_en/main.py", "from turtle import *\ndone()")
        .shell("python3 -m venv --without-pip .venv")
        .exits(0);
    let run = || {
        project.report(
            project
                .command("run --json -")
                .env_remove("VIRTUAL_ENV")
                .env_remove("PYTHONPATH"),
        )
    };
    run()
        .is("RE")
        .says(".venv/bin/python3 -m pip install turtle_pil");
    let stand_in = "import os; done = lambda: os.rename(\\\"drawn\\\", \\\"output.png\\\")";
    project
        .shell(&format!(
            "cd .venv/lib/*/site-packages && echo \"{stand_in}\" > turtle_pil.py"
        ))
        .exits(0);
    run().is("AC");
}

#[test]
fn a_source_with_no_main_is_judged_where_the_problem_starts_it() {
    needs!("g++ --version", "tar --version", "python3 --version");
    let project = Project::empty();
    project.download("X11111_en").write(
        "../x/driver.cc",
        "#include <cstdio>\nint n();\nint main() { std::printf(\"%d\\n\", n()); }",
    );
    project
        .write("X11111.cc", "int n() { return 5; }")
        .shell("tar -cf X11111_en/public.tar -C ../x driver.cc");
    project.run("--compiler PRO2").gives("X11111.cc:AC");
    project
        .download("X22222_en")
        .write("X22222_en/sample.inp", "print(add(2, 3))\n");
    project
        .write("X22222_a.py", "add = lambda a, b: a + b")
        .write("X22222_b.py", "def sum(a, b): return a + b");
    project
        .write("X22222_c.py", ADD_PY)
        .run("--compiler PRO2")
        .gives("X11111.cc:AC X22222_a.py:AC X22222_b.py:RE X22222_c.py:AC");
    project
        .remove("X22222_b.py")
        .remove("X22222_c.py")
        .run("X22222")
        .is("AC");
}

#[test]
fn an_unsolved_problem_is_imported_with_a_starter_that_suits_it() {
    needs!("python3 --version");
    let project = Project::with("s.sh", ADD_SH);
    project
        .download("../P11111_en")
        .write("../P11111_en/sample.inp", "print(add(2, 3))\n")
        .judge("import ../P11111_en")
        .exits(0);
    project
        .write("problems/P11111/solution.py", ADD_PY)
        .run("P11111")
        .gives("solution.py:AC");
    project.download("../P22222_en").write(
        "../P22222_en/main.java",
        "class Main { void main() { Solution.add(2, 3); } }",
    );
    project.judge("import ../P22222_en").exits(0);
    assert!(
        project
            .read("problems/P22222/solution.java")
            .starts_with("class Solution")
    );
}

#[test]
fn a_fault_in_the_handler_is_told_whichever_source_is_named() {
    let project = Project::empty();
    project
        .download("a.pbm")
        .write("a.pbm/try.sh", ADD_SH)
        .write("a.pbm/handler.yml", "checker: nope");
    project
        .judge("run a.pbm/try.sh")
        .refuses("`checker: nope` is not supported");
}

#[test]
fn calls_saved_as_utf_16_are_recognised_too() {
    needs!("python3 --version");
    let project = Project::empty();
    let text = "\u{feff}print(add(2, 3))\r\n";
    let bytes: Vec<_> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    project
        .download("P11111_en")
        .write("P11111_en/sample.inp", bytes)
        .write("P11111.py", ADD_PY)
        .run("")
        .is("AC");
}

#[test]
fn a_derived_limit_leaves_an_interpreter_half_a_second_to_start() {
    let project = Project::empty();
    project
        .write("a.pbm/handler.yml", "handler: std\ntime_factor: 1")
        .write("a.pbm/solution.sh", "echo 5");
    project
        .write("a.pbm/t.inp", "")
        .write("a.pbm/t.cor", "5\n")
        .write("mine.sh", "echo 5");
    assert!(
        project.run("a --solution mine.sh").cases()[0]["time_limit_ms"]
            .as_f64()
            .unwrap()
            >= 500.0
    );
}
