//! Which of a student's files make the program.

use super::course::{MAX_SH, course, rows, zip};
use crate::project::Project;

#[test]
fn a_program_may_have_several_files() {
    needs_a_sandbox!();
    needs!("g++ --version", "javac -version");
    let project = course();
    let java =
        "public class Main { public static void main(String[] x) { System.out.println(Max.N); } }";
    for (file, code) in [
        (
            "ann/max.cc",
            "#include <cstdio>\n#include \"tool.h\"\nint main() { printf(\"%d\\n\", three()); }",
        ),
        ("ann/tool.h", "int three();"),
        ("ann/tool.cc", "int three() { return 3; }"),
        ("bob/max/Main.java", java),
        (
            "bob/max/Max.java",
            "class Max { static int N = 3; public static void main(String[] x) {} }",
        ),
        (
            "cat/max/Cargo.toml",
            "[package]\nname = 'x'\nbuild = 'no.rs'",
        ),
        (
            "cat/max/src/main.rs",
            "mod tool; fn main() { println!(\"{}\", tool::N) }",
        ),
        ("cat/max/src/tool.rs", "pub const N: u8 = 3;"),
        ("dan/max.rs", "pub fn solve() -> u8 { 3 }"),
    ] {
        project.write(&format!("../class/{file}"), code);
    }
    project
        .judge("grade ../class --time-limit 20")
        .exits(0)
        .says("4 of 4 submissions accepted")
        .never_says("ool.")
        .never_says("Max.java");
}

#[test]
fn what_lies_around_a_right_program_does_not_cost_its_mark() {
    needs_a_sandbox!();
    needs!("g++ --version", "javac -version", "python3 --version");
    let java =
        "package lab; public class Max { public static void main(String[] x) throws Exception {
        java.io.File.createTempFile(\"abc\", \"d\"); System.out.println(3); } }";
    let in_cpp = "#include <cstdio>\nint three();\nint main() { printf(\"%d\\n\", three()); }";
    let download = zip(&[
        ("eclipse/src/lab/Max.java", java.as_bytes()),
        ("eclipse/src/module-info.java", b"module lab {}"),
        (
            "eclipse/test/MaxTest.java",
            b"import org.junit.Test; class MaxTest { Max max; }",
        ),
        ("clion/main.cpp", in_cpp.as_bytes()),
        ("clion/parts.cpp", b"int three() { return 3; }"),
        ("clion/notes.cpp", b"to do"),
        ("clion/build/CMakeFiles/CompilerId.cpp", b"int main() {}"),
        ("pycharm/max.py", b"print(3)"),
        ("pycharm/main.py", b"print('Hi')"),
        ("venv/main.py", b"print(3)"),
        ("venv/env/pyvenv.cfg", b""),
        ("venv/env/lib/pip.py", b"print(1)"),
        (
            "nested/lab.zip",
            &zip(&[("ex.zip", &zip(&[("a.py", b"print(3)")]))]),
        ),
        ("again_1_2_main-1.py", b"import tools"),
        ("again_1_3_tools-1.py", b"print(3)"),
    ]);
    let project = course();
    let output = project
        .write("../class.zip", download)
        .judge("grade ../class.zip --problem max --time-limit 20 -v");
    output
        .exits(0)
        .says("6 of 6 submissions accepted")
        .says("notes.cpp was not judged: main.cpp does not use it");
}

#[test]
fn a_function_problem_passes_over_the_students_own_main() {
    needs_a_sandbox!();
    needs!("python3 --version");
    let project = Project::with("main.py", "print(add(*map(int, input().split())))");
    project
        .defaults("append-main = true")
        .write("../class/ann/work.py", "def add(a, b): return a + b");
    project.write(
        "../class/ann/main.py",
        "from work import add\nprint(add(1, 1))",
    );
    assert_eq!(rows(&project, "../class"), ["ann,100,AC,100"]);
}

#[test]
fn a_project_is_built_without_its_own_build_files() {
    needs_a_sandbox!();
    needs!("gcc --version", "nm --version", "python3 --version");
    let project = course();
    let in_c = "#include <stdio.h>\n#include \"tool.h\"\n\
                int main() { int total = three(); printf(\"%d\\n\", total); }";
    let tool = "#include <tool.h>\nint three(void) { return 3; }";
    for (file, code) in [
        ("ann/src/main.c", in_c),
        ("ann/src/tool.c", tool),
        ("ann/src/old.c", "int total(void) { oops }"),
        ("ann/src/test_max.c", "int main() {}"),
        ("ann/include/tool.h", "int three(void);"),
        ("bob/Cargo.toml", "[package]\nname = 'my-lab'"),
        (
            "bob/src/main.rs",
            "fn main() { println!(\"{}\", my_lab::N) }",
        ),
        ("bob/src/lib.rs", "mod a; pub use crate::a::N;"),
        ("bob/src/a.rs", "pub const N: u8 = 3;"),
        ("cat/lab/__init__.py", "ONE = 1"),
        ("cat/lab/a.py", "from . import ONE\nTWO = ONE + 1"),
        (
            "cat/lab/__main__.py",
            "from .a import TWO\nfrom lab import ONE\nprint(ONE + TWO)",
        ),
        ("dan/max.c", "#include \"Calc.h\"\nint main() {}"),
        ("dan/calc.h", ""),
        (
            "eve/max.c",
            "#include <stdio.h>\nvoid main() { printf(\"%d\\n\", 3); }",
        ),
    ] {
        project.write(&format!("../class/{file}"), code);
    }
    project
        .judge("grade ../class --problem max --time-limit 20 -v")
        .says("3 of 5 submissions accepted")
        .says("src/old.c was not judged: src/main.c does not use it")
        .says("src/test_max.c was not judged: it passes no visible case")
        .says("the file is called calc.h, not Calc.h")
        .says("`void main` leaves the exit code to chance")
        .never_says("tool.h was");
    project
        .run("max --solution .judge/class/ann/src/main.c")
        .is("AC");
}

#[test]
fn the_visible_cases_say_which_file_is_the_program() {
    needs!("python3 --version");
    let project = course();
    let add = "def add(a, b): return a + b\n\
               if __name__ == '__main__': print(add(*map(int, input().split())))";
    let only_hidden = "read a b; [ $a = 2 ] || echo $((a + b))";
    for (file, code) in [
        ("ann/a.py", add),
        ("ann/check.py", "from a import add\nassert add(1, 1) == 2"),
        ("bob/main.py", add),
        ("bob/run.sh", "python3 main.py"),
        ("bob/tempCodeRunnerFile.py", "print(a"),
        ("cat/a.sh", "echo 5"),
        ("cat/sum.sh", only_hidden),
        ("dan/a.sh", MAX_SH),
        ("dan/b.sh", "exit 1"),
    ] {
        project.write(&format!("../class/{file}"), code);
    }
    let marks = [
        "ann,50.5,AC,50.5",
        "bob,50.5,AC,50.5",
        "cat,30,WA,30",
        "dan,0,WA,0",
    ];
    for _ in ["cold", "warm"] {
        assert_eq!(rows(&project, "../class --problem sum --no-sandbox"), marks);
    }
}
