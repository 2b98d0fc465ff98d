//! Bundles of C and C++.

use super::bundle_that_adds;
use crate::project::Project;

const GCC: &str = "gcc -Werror a.c && echo 2 3 | ./a.out";

#[test]
fn each_header_comes_once_unless_the_compiler_might_need_it_again() {
    let main = "#ifdef LOCAL\n#include \"lib/two.h\"\n#include \"absent.h\"\n#endif\n\
                #include \"../_shared/add.h\" // Mine.\n#include \"lib/two.h\"\n#include <io.h>\n\
                int main() {\nint n = 0;\n#include \"lib/step.inc\"\n#include \"lib/step.inc\"\n\
                printf(\"%d\\n\", add(n, two()) + 1);\n}";
    let project = Project::with("s.c", main);
    project
        .write("judge.toml", "[languages.c]\nflags = ['-I', 'include']")
        .write("include/io.h", "#include <stdio.h>\n#include \"../problems/_shared/add.h\"")
        .write("problems/p/lib/two.h", "#pragma once\nint two() { return 2; }")
        .write("problems/p/lib/step.inc", "n++;")
        .write(
            "problems/_shared/add.h",
            "#ifndef ADD\n#define ADD\n#include \"add.h\"\nint add(int a, int b) { return a + b; }\n#endif\n",
        );
    let text = bundle_that_adds(&project, "p", "a.c", GCC);
    assert_eq!(text.matches("int add(").count(), 1);
    assert!(text.contains("// Mine.") && !text.contains("#pragma"));
}

#[test]
fn the_parts_that_it_needs_follow_and_a_clash_names_their_lines() {
    needs!("g++ --version");
    let main = "#include <cstdio>\n#include \"add.hh\"\nstatic int two = 2;\n\
                int main() { std::printf(\"%d\\n\", add(two, 3)); }\n";
    let add = "#include \"add.hh\"\nint add(int a, int b) { return a + b; }\n";
    let project = Project::with("main.cc", main);
    project
        .write("problems/p/add.hh", "#pragma once\nint add(int, int);\n")
        .write("problems/p/add.cc", add)
        .write("problems/p/old.cc", "int draft() { broken }\n");
    let text = bundle_that_adds(&project, "p --compiler P1++", "a.cc", "g++ a.cc && ./a.out");
    assert!(text.find("int main") < text.find("return a + b"));

    project
        .remove("problems/p/old.cc")
        .write("problems/p/add.cc", format!("{add}static int two = 4;\n"))
        .judge("bundle p --no-judge")
        .exits(1)
        .says("problems/p/add.cc:3:12: error: redefinition")
        .says("problems/p/main.cc:3:12")
        .never_says(".judge");
}
