//! C and C++.

use super::basics::{passes_and_notices_a_syntax_error, recurses_a_million_deep_but_not_for_ever};
use crate::project::Project;

#[test]
fn c_in_one_file_or_several() {
    needs!("gcc --version");
    passes_and_notices_a_syntax_error(
        "s.c",
        "#include <math.h>\n#include <stdio.h>\n\
         int main() { double a, b; scanf(\"%lf%lf\", &a, &b); \
         printf(\"%g\\n\", cbrt(pow(a + b, 3))); }",
    );
    let project = Project::with(
        "main.c",
        "#include <stdio.h>\nint five(void);\nint main() { printf(\"%d\\n\", five()); }",
    );
    project
        .write(
            "problems/p/five.c",
            "#include \"n.h\"\n/* int main() */ int five(void) { return N; }",
        )
        .write("problems/p/n.h", "#define N 5")
        .write("problems/p/z.c", "int z;");
    project.run("").gives("main.c:AC");
    project
        .write("problems/p/n.h", "#define N 6")
        .run("")
        .gives("main.c:WA");
}

#[test]
fn cpp() {
    needs!("g++ --version");
    passes_and_notices_a_syntax_error(
        "S.CPP",
        "#include <cstdio>\n\
         int main() { int a, b; std::scanf(\"%d%d\", &a, &b); std::printf(\"%d\\n\", a + b); }",
    );
    recurses_a_million_deep_but_not_for_ever(
        "s.cc",
        "#include <cstdio>\n\
         int down(int n) { volatile int five = 5; if (n) down(n - 1); return five; }\n\
         int main() { int n; std::scanf(\"%d\", &n); std::printf(\"%d\\n\", down(n)); }",
    );
}

#[test]
fn c_is_built_as_c17_whatever_the_compiler_s_default() {
    needs!("gcc --version");
    let project = Project::with(
        "s.c",
        "#include <stdio.h>\nint main() { puts(__STDC_VERSION__ == 201710L ? \"5\" : \"newer\"); }",
    );
    project.script("../bin/gcc", "PATH=${PATH#*:} exec gcc -std=gnu2x \"$@\"");
    project
        .shell(&format!("PATH={}:$PATH judge", project.outside("bin")))
        .exits(0);
}

#[cfg(target_os = "linux")]
#[test]
fn a_crash_beside_giant_global_arrays_names_them() {
    needs!("gcc --version");
    let project = Project::with(
        "s.c",
        "char a[1L << 30]; int main() { a[1] = 1; return *(volatile char *) 0; }",
    );
    project
        .run("")
        .is("RE")
        .says("its global arrays take 1 GiB, and the memory limit is 512 MiB");
}

#[test]
#[cfg(target_os = "linux")]
fn what_only_windows_lets_pass_gets_a_hint() {
    needs!("gcc --version");
    let void_main = "#include <stdio.h>\nvoid main() { puts(\"5\"); }";
    Project::with("void.c", void_main)
        .write("problems/p/header.c", "#include \"Calc.h\"\nint main() {}")
        .write("problems/p/calc.h", "")
        .run("")
        .gives("header.c:CE void.c:RE")
        .says("the file is called calc.h, not Calc.h")
        .says("write `int main`");
}

#[test]
fn a_contest_program_has_gcc_s_header_and_all_its_stack_where_the_system_limits_that() {
    needs!("g++ --version");
    let code = "#include <bits/stdc++.h>\nusing namespace std;\n\
                int f(int n) { volatile char a[999] = {0}; return n ? f(n - 1) + a[n % 9] : 0; }\n\
                int main() { int n; cin >> n; vector<int> v{string(\"abcd\").size()};\n\
                cout << __gcd(10, 15) + __lg(v[0]) - 2 + f(n * 50000) << '\\n'; }";
    let project = Project::with("s.cc", code);
    let judge = "ulimit -Ss 8176; ulimit -Hs 65520; judge --time-limit 20";
    project.shell(judge).exits(0).never_says("hard limit");
    project
        .defaults("stack-limit = 80\ndiagnose = false")
        .shell(judge)
        .exits(1)
        .says("RE");
}
