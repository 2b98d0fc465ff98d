//! Jutge's function problems, where `main.*` and `code.*` may be templates or a student's own work.

use crate::formats::DRIVER_CC;
use crate::project::{ADD_SH, Project};

const DRIVER_PY: &str = "print(add(*map(int, input().split())))";
const SUBTRACT_CC: &str = "int add(int a, int b) { return a - b; }\n";

#[test]
fn function_problems_get_the_problem_s_main() {
    needs!("g++ --version", "python3 --version");
    let project = Project::empty();
    project
        .download("f.pbm")
        .write("f.pbm/handler.yml", "source_modifier: no_main\n")
        .write("f.pbm/main.cc", DRIVER_CC);
    project.write(
        "f.pbm/solution.cc",
        "int add(int a, int b) { return a + b; }\nint main() { return 1; }",
    );
    project
        .write(
            "f.pbm/main.c",
            "#include <stdio.h>\nint main() { printf(\"%d\\n\", five()); }",
        )
        .write("f.pbm/solution.c", "static int five(void) { return 5; }");
    project
        .write(
            "f.pbm/main.py",
            "if __name__ == '__main__':\n    print(five())",
        )
        .write(
            "f.pbm/solution.py",
            "def five(): return 5\nif __name__ == '__main__':\n    print('testing')",
        );
    project
        .run("")
        .gives("solution.c:AC solution.cc:AC solution.py:AC");
    project
        .write("f.pbm/main.cc", DRIVER_CC.replace("add(a, b)", "add(a, a)"))
        .run("")
        .gives("solution.c:AC solution.cc:WA solution.py:AC");
}

#[test]
fn a_download_s_main_drives_only_what_it_needs() {
    needs!("g++ --version", "python3 --version");
    let project = Project::empty();
    project
        .download("P11111_en")
        .write("P11111_en/main.py", "print(6)")
        .write("P11111_v2.py", "def unused(): pass");
    project
        .download("P22222_en")
        .write("P22222_en/main.py", "print(five())")
        .write(
            "P22222.py",
            "def five(): return 5\nif __name__ == '__main__':\n    print('tests')",
        );
    project
        .download("P33333_en")
        .write("P33333_en/main.cc", DRIVER_CC)
        .write("P33333_en/code.cc", "int add(int, int) { return 0; }");
    project
        .write("P33333_en/v1.cc", "int add(int a, int b) { return a - b; }")
        .write("P33333_en/v2.cc", "int add(int a, int b) { return a + b; }");
    project
        .run("")
        .gives("main.py:WA P11111_v2.py:- P22222.py:AC v1.cc:WA v2.cc:AC")
        .says("P33333_en/code.cc); name one");
    project.run("P33333_en/code.cc").is("WA");
}

#[test]
fn a_whole_main_never_runs_in_place_of_another_attempt() {
    needs!("g++ --version", "python3 --version");
    let project = Project::empty();
    project
        .download("P11111_en")
        .write(
            "P11111_en/main.cc",
            "#include <cstdio>\nint main() { int add = 5; std::printf(\"%d\\n\", add); }",
        )
        .write("P11111_en/main.py", "print(sum([2, 3]))")
        .write("lab/P11111.cc", format!("{DRIVER_CC}{SUBTRACT_CC}"))
        .write("lab/P11111.py", "def sum(numbers): return 5\nprint(6)");
    project
        .run("")
        .gives("main.cc:AC main.py:AC P11111.cc:WA P11111.py:WA");
}

#[test]
fn templates_are_no_solutions_in_any_language_of_the_statement_or_the_code() {
    needs!("g++ --version");
    let project = Project::empty();
    for download in ["P11111_ca", "P11111_en"] {
        project
            .download(download)
            .write(&format!("{download}/main.cc"), DRIVER_CC);
        project
            .write(&format!("{download}/main.py"), DRIVER_PY)
            .write(&format!("{download}/main.hs"), "main = add");
    }
    project
        .write("lab/P11111.cc", SUBTRACT_CC)
        .run("")
        .gives("P11111.cc:WA");
}

#[test]
fn an_unsolved_function_problem_does_not_fail_the_run() {
    needs!("python3 --version");
    let project = Project::empty();
    project
        .download("P11111_en")
        .write("P11111_en/main.sh", ADD_SH);
    project
        .download("P22222_en")
        .write("P22222_en/main.cc", DRIVER_CC);
    project
        .download("P33333_en")
        .write("P33333_en/main.py", DRIVER_PY)
        .write("P33333_en/code.py", "def add(a, b):\n    pass");
    project
        .run("")
        .gives("main.sh:AC")
        .exits(0)
        .says("P22222_en/main.cc, P33333_en/code.py");
    project
        .write("P33333_en/code.py", "def add(a, b):\n    return a - b")
        .run("")
        .gives("main.sh:AC code.py:WA");
}

#[test]
fn a_driver_may_import_the_solution() {
    needs!("python3 --version");
    let project = Project::empty();
    project
        .download("P11111_en")
        .write(
            "P11111_en/main.py",
            format!("from solution import add\n{DRIVER_PY}"),
        )
        .write("P11111_en/solution.py", "def add(a, b): return a - b")
        .write("lab/P11111.py", "def add(a, b): return a + b");
    project.run("").gives("solution.py:WA P11111.py:AC");
}

#[test]
fn a_setter_s_other_source_gets_the_main_when_it_is_named() {
    needs!("python3 --version");
    let project = Project::empty();
    project
        .download("f.pbm")
        .write("f.pbm/handler.yml", "source_modifier: no_main\n")
        .write("f.pbm/main.py", DRIVER_PY);
    project
        .write("f.pbm/solution.py", "def add(a, b): return 5")
        .write("f.pbm/wrong.py", "def add(a, b): return 6");
    project.run("").gives("solution.py:AC");
    project.run("f.pbm/wrong.py").is("WA").says("got 6");
}

#[test]
fn filling_in_one_main_leaves_the_others_templates() {
    needs!("g++ --version");
    let project = Project::empty();
    project
        .download("P11111_en")
        .write("P11111_en/main.cc", format!("{DRIVER_CC}{SUBTRACT_CC}"));
    project
        .write(
            "P11111_en/main.java",
            "class Main { void main() { Solution.add(1, 2); } }",
        )
        .run("")
        .gives("main.cc:WA");
    project
        .remove("P11111_en/main.java")
        .write("P11111_en/main.py", DRIVER_PY)
        .run("")
        .gives("main.cc:WA");
}

#[test]
fn a_driver_with_a_header_drives_each_attempt_whatever_lies_beside_it() {
    needs!("g++ --version");
    let project = Project::empty();
    project.download("P11111_en").write(
        "P11111_en/main.cc",
        format!("#include \"Tree.hh\"\n{DRIVER_CC}"),
    );
    project
        .write("P11111_en/Tree.hh", "")
        .write("P11111_en/P11111 Suma.cc", SUBTRACT_CC)
        .write("P11111_en/empty.cc", "");
    project.run("").gives("P11111 Suma.cc:WA empty.cc:-");
    project
        .remove("P11111_en/P11111 Suma.cc")
        .remove("P11111_en/empty.cc")
        .write("P11111_en/code.cc", SUBTRACT_CC);
    project
        .write("P11111_en/a.cc", SUBTRACT_CC)
        .write("P11111_en/b.cc", SUBTRACT_CC.replace('-', "+"));
    project.run("").gives("a.cc:WA b.cc:AC code.cc:WA");
}

#[test]
fn a_function_that_a_scratch_script_imports_is_still_judged() {
    needs!("python3 --version");
    let project = Project::empty();
    project
        .download("P11111_en")
        .write("P11111_en/main.py", DRIVER_PY)
        .write("P11111_en/mine.py", "def add(a, b): return 6");
    project
        .write("P11111_en/try.py", "from mine import add\nprint(5)")
        .run("")
        .gives("mine.py:WA try.py:AC");
}

#[test]
fn a_java_solution_is_built_with_the_problem_s_main() {
    needs!("javac -version");
    let project = Project::empty();
    let main = |body: &str| {
        format!(
            "class Main {{ public static void main(String[] x) {{ System.out.println({body}); }} }}"
        )
    };
    let solution = |sign: &str| {
        format!("class Solution {{ static int add(int a, int b) {{ return a {sign} b; }} }}\n")
    };
    project
        .download("P11111_en")
        .write("P11111_en/main.java", main("Solution.add(2, 3)"));
    project
        .write("P11111_a.java", solution("+") + &main("0"))
        .write("P11111_b.java", solution("-"));
    project.write("P11111_c.java", solution("?"));
    let report = project.run("--time-limit 10");
    report.gives("P11111_a.java:AC P11111_b.java:WA P11111_c.java:CE");
    assert_eq!(
        report.solutions()[2]["detail"]["location"]["path"],
        "P11111_c.java"
    );
}

#[test]
fn an_unsolved_function_problem_is_imported_with_its_driver() {
    needs!("python3 --version");
    let project = Project::with("s.sh", ADD_SH);
    project
        .download("../P11111_en")
        .write("../P11111_en/main.py", DRIVER_PY)
        .write("../P11111_en/main.cc", DRIVER_CC);
    project
        .judge("import ../P11111_en --lang py")
        .exits(0)
        .says("a starter");
    project
        .write("problems/P11111/solution.py", "def add(a, b): return a + b")
        .run("P11111")
        .gives("solution.py:AC");
    project.judge("import ../P11111_en --id second").exits(0);
    assert!(
        project.path("problems/second/solution.cc").exists()
            && project.path("problems/second/main.cc").exists()
    );
}
