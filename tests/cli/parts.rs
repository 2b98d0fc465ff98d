//! A guess about a file's role never takes a solution out of a green run in silence.

use crate::building::manifest;
use crate::project::{ADD_SH, Project};

const FIVE_C: &str = "#include <stdio.h>\nint main() { puts(\"5\"); }\n";

fn oj_folder() -> Project {
    let project = Project::empty();
    project
        .write("a/test/1.in", "2 3\n")
        .write("a/test/1.out", "5\n");
    project
}

#[test]
fn a_source_that_defines_nothing_or_misspells_main_is_ce() {
    needs!("g++ --version");
    for (project, folder) in [
        (Project::with("ann.cc", ""), "problems/p"),
        (oj_folder(), "a"),
    ] {
        project.write(&format!("{folder}/ann.cc"), FIVE_C);
        for (bob, hint) in [
            ("", "bob.cc has no `main`"),
            ("int main { return 0; }", "bob.cc:1"),
            (
                "#include <cstdio>\nusing namespace std;\n// to do\n",
                "bob.cc has no `main`",
            ),
            (
                "int twice(int n) { return 2 * n; }\nint mian() { return 0; }",
                "is `mian` meant",
            ),
            (
                "int Main(int argc, char **argv) { return 0; }",
                "is `Main` meant",
            ),
        ] {
            project
                .write(&format!("{folder}/bob.cc"), bob)
                .run("")
                .gives("ann.cc:AC bob.cc:CE")
                .exits(1)
                .says(hint);
        }
    }
}

#[test]
fn a_misspelt_main_is_ce_among_several_programs_in_a_searched_folder() {
    needs!("gcc --version");
    let project = oj_folder();
    project
        .write("a/ann.c", FIVE_C)
        .write("a/bob.c", "int mian(void) {}")
        .write("a/eve.c", FIVE_C);
    project.run("").gives("ann.c:AC bob.c:CE eve.c:AC");
}

#[test]
fn any_other_source_with_no_main_joins_the_program_and_is_named() {
    needs!("gcc --version");
    let main = "#include <stdio.h>\n#include \"inside.c\"\nint gain(void); extern int two;\n\
                int main() { printf(\"%d\\n\", gain() + two + one); }";
    let project = Project::with("ann.c", main);
    project
        .write("problems/p/called.c", "int gain(void) { return 2; }")
        .write("problems/p/data.c", "int two = 2;")
        .write("problems/p/inside.c", "int one = 1;")
        .write(
            "problems/p/spare.c",
            "int min(int a, int b) { return a < b ? a : b; }",
        );
    let report = project.run("--html r.html");
    let named = "with called.c, data.c, spare.c, inside.c";
    report.gives("ann.c:AC").says(named);
    assert_eq!(report.solutions()[0]["parts"][0], "problems/p/called.c");
    assert!(project.read("r.html").contains(named));
    project.judge("list").says(named);
}

#[test]
fn the_linker_leaves_out_a_broken_draft_but_lets_none_stand_in() {
    needs!("gcc --version", "nm --version");
    let main = "#include <stdio.h>\n#include \"five.h\"\n\
                int main() { int total = five(); printf(\"%d\\n\", total); }";
    let project = Project::with("main.c", main);
    project
        .write("problems/p/five.h", "int five(void);")
        .write("problems/p/five.c", "int five(void) { return 5; }")
        .write("problems/p/draft.c", "int five(void) { return 6; }")
        .write("problems/p/old.c", "int total(void) { oops }");
    for flags in ["", "--cached"] {
        let report = project.run(flags);
        let note = "does not need problems/p/draft.c, problems/p/old.c";
        report.is("AC").says("with five.c").says(note);
    }
    project.write("problems/p/five.c", "int five(void) { return 5 }");
    project.run("").is("CE").says("five.c:1");
    project
        .remove("problems/p/five.c")
        .write("problems/p/old.c", "int five(void) { return 5; }");
    project.run("").is("CE").says("multiple definition");
}

#[test]
fn the_visible_cases_tell_a_solution_from_a_script_that_imports_it() {
    needs!("python3 -V");
    let add = |sign: &str| {
        format!("if __name__ == '__main__': print(eval(input().replace(' ', '{sign}')))")
    };
    let project = oj_folder();
    project
        .write("a/add.py", add("+"))
        .write("a/fuzz.py", "import add\nprint('ok')")
        .write("a/stress.py", "import add, slow\nprint('ok')")
        .write("a/slow.py", add("+"));
    let report = project.run("");
    report
        .gives("add.py:AC slow.py:AC")
        .says("no visible case (a/fuzz.py, a/stress.py)");
    project.run("a/stress.py").is("WA");
    project.write("a/add.py", add("-"));
    project.run("").gives("add.py:WA fuzz.py:WA slow.py:AC");

    let fast = "import slow\nprint(len(input()))";
    project.remove("a/add.py").remove("a/fuzz.py");
    project.write("a/fast.py", fast);
    project.run("").gives("fast.py:WA slow.py:AC");
}

#[test]
fn a_module_or_a_template_in_a_searched_folder_is_named() {
    needs!("python3 -V");
    let project = oj_folder();
    project
        .write("a/main.py", "import maths\nprint(maths.five())")
        .write("a/maths.py", "from deep import *\ndef five(): return FIVE");
    project
        .write("a/deep.py", "FIVE = 5")
        .run("")
        .gives("main.py:AC")
        .says("with deep.py, maths.py");

    let project = Project::empty();
    project
        .download("P12345_en")
        .write("P12345_en/code.py", "def add(a, b): return 6")
        .write("lab/P12345.py", "print(5)");
    project.run("").is("AC").says("P12345_en/code.py");
}

#[test]
fn a_lifetime_before_main_does_not_hide_it() {
    let project = oj_folder();
    project.write(
        "a/s.rs",
        "const SIX: &'static str = \"6\"; fn main() { println!(\"{SIX}\") }",
    );
    project
        .write("a/t.sh", ADD_SH)
        .run("")
        .gives("s.rs:WA t.sh:AC");
}

#[test]
fn every_binary_of_a_problem_s_own_crate_is_a_solution() {
    let program = |number: u8| format!("fn main() {{ println!(\"{number}\") }}");
    let project = Project::with("src/main.rs", &program(5));
    project
        .write(
            "problems/p/Cargo.toml",
            "[package]\nname = 'p'\nedition = '2021'\n[[bin]]\nname = 'old'\npath = 'old/way.rs'",
        )
        .write("problems/p/build.rs", "fn main() {}")
        .write("problems/p/old/way.rs", program(7))
        .write("problems/p/src/bin/fast.rs", program(6))
        .write("problems/p/src/bin/long/main.rs", program(5))
        .write(
            "problems/p/src/bin/validator.rs",
            "fn main() { std::process::exit(3) }",
        );
    project
        .run("")
        .gives("old/way.rs:WA src/bin/fast.rs:WA src/bin/long/main.rs:AC src/main.rs:AC");
    project
        .judge("check")
        .exits(1)
        .says("the validator exited with code 3");
}

#[test]
fn new_and_import_never_nest_a_crate_in_a_crate() {
    let own = "[package]\nname = 'p'\nedition = '2021'\n";
    let five = "fn main() { println!(\"5\") }";
    let project = Project::with("src/main.rs", five);
    project
        .write("problems/p/Cargo.toml", own)
        .judge("-C problems/p new p")
        .refuses("no Rust file to register");
    project
        .write("problems/p/fast.rs", five)
        .judge("-C problems/p new p")
        .exits(0);
    assert!(
        !project.path("problems/Cargo.toml").exists()
            && project.read("problems/p/Cargo.toml").contains("fast.rs")
    );

    project.judge("-C problems/p/src new q").exits(0);
    project
        .write("../r/judge.toml", "")
        .write("../r/problems/r/Cargo.toml", own)
        .write("../r/problems/r/src/main.rs", five);
    project
        .write("../r/cases/r/1.in", "")
        .write("../r/cases/r/1.out", "5\n")
        .judge("import ../r")
        .exits(0);
    project
        .run("p r")
        .gives("fast.rs:AC src/main.rs:AC src/main.rs:AC");

    project
        .write("problems/bare/Cargo.toml", manifest(&[]))
        .judge("new bare")
        .refuses("write its src/main.rs");
}

#[test]
fn problems_that_share_a_folder_get_their_own_cases() {
    let project = Project::empty();
    for round in ["one", "two"] {
        let file =
            |name: &str, content: &str| _ = project.write(&format!("{round}/{name}"), content);
        for (name, content) in [
            ("A.sh", ADD_SH),
            ("A_slow.sh", ADD_SH),
            ("B.sh", "echo b"),
            ("D.sh", "echo d"),
        ] {
            file(name, content);
        }
        for (case, answer) in [("A_1", "5\n"), ("B_1", "b\n"), ("C_1", "c\n")] {
            file(&format!("{case}.in"), "2 3\n");
            file(&format!("{case}.out"), answer);
        }
    }
    project
        .run("-C one")
        .gives("A.sh:AC A_slow.sh:AC B.sh:AC")
        .exits(0)
        .says("D.sh");
    project
        .judge_with_input("add one/B --answer x", "1\n")
        .exits(0);
    project
        .run("one/B two/B.sh")
        .gives_cases("B_1:AC B_2:WA B_1:AC");
    project
        .write("one/judge.toml", "[problems.one]")
        .run("-C one")
        .gives("A.sh:WA A_slow.sh:WA B.sh:WA D.sh:WA");
}

#[test]
fn a_solution_never_stands_in_for_one_of_python_s_own_modules() {
    needs!("python3 -V");
    let code = "import os, queue, random, sys, shared\n\
                assert __name__ == '__main__' and sys.argv == [__file__]\n\
                assert 'JUDGE_HIDDEN_FILES' not in os.environ\n\
                print(queue.Queue().qsize() + random.randint(5, 5))";
    let project = Project::empty();
    for id in ["queue", "bisect", "other"] {
        project
            .write(&format!("problems/{id}.py"), code)
            .case(&format!("{id}/1"), "", "5\n");
    }
    project
        .write("problems/shared.py", "if __name__ == '__main__': print(5)")
        .case("shared/1", "", "5\n");
    project.run("").is("AC");

    // A helper of that name is the user's own choice.
    let project = oj_folder();
    project
        .write("a/main.py", "import queue\nprint(queue.FIVE)")
        .write("a/queue.py", "FIVE = 5")
        .write("a/random.py", "import random\nprint(random.randint(5, 5))");
    project.run("").gives("main.py:AC random.py:AC");
}

#[test]
fn a_solution_never_stands_in_for_one_of_java_s_own_classes() {
    needs!("javac -version");
    let class = |name: &str, body: &str| {
        format!(
            "import java.util.*; public class {name} {{ public static void main(String[] a) {{ \
             {body} System.out.println(5); }} }}"
        )
    };
    let project = Project::with("Queue.java", &class("Queue", ""));
    project
        .write(
            "problems/p/Main.java",
            class("Main", "Queue<Integer> q = new ArrayDeque<>();"),
        )
        .run("")
        .is("AC");
}
