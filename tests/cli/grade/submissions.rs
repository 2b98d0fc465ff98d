//! Which of a student's files make the program.

use super::course::{course, rows, zip};
use crate::project::Project;

#[test]
fn a_program_may_have_several_files() {
    needs_a_sandbox!();
    needs!("g++ --version", "javac -version");
    let project = course();
    let java =
        "public class Main { public static void main(String[] x) { System.out.println(Tool.N); } }";
    for (file, code) in [
        (
            "ann/max.cc",
            "#include <cstdio>\n#include \"tool.h\"\nint main() { printf(\"%d\\n\", three()); }",
        ),
        ("ann/tool.h", "int three();"),
        ("ann/tool.cc", "int three() { return 3; }"),
        ("bob/max/Main.java", java),
        ("bob/max/Tool.java", "class Tool { static int N = 3; }"),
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
        .never_says("ool.");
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
