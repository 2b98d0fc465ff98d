//! `[compilers.NAME]`, `compilers` and `--compiler`, and how Jutge.org's own build a program.

use crate::formats::{ADD_CC, DRIVER_CC};
use crate::project::Project;

const SHELLS: &str = "[compilers.five]\nlanguage = 'sh'\nenv = { N = '5' }\n[compilers.six]\n\
                      language = 'sh'\nenv = { N = '6' }";

#[test]
fn the_flag_beats_the_problem_which_beats_the_defaults() {
    let project = Project::with("s.sh", "echo $N");
    project
        .write("problems/q/s.sh", "echo $N")
        .case("q/1", "", "5\n");
    let settings =
        "[defaults]\ncompilers = ['pypy', 'five', 'six']\n[problems.q]\ncompilers = ['six']";
    project.write("judge.toml", format!("{SHELLS}\n{settings}"));
    let report = project.run("");
    report.gives("s.sh:AC s.sh:WA");
    assert_eq!(
        [
            &report.solutions()[0]["compiler"],
            &report.solutions()[1]["compiler"]
        ],
        ["five", "six"]
    );
    project.run("--compiler five").is("AC");
    project
        .run("--cached --compiler six")
        .is("WA")
        .says("judge run --compiler six p");
    assert_eq!(
        project.run("--compiler sh").solutions()[0]["compiler"],
        "sh"
    );
    assert_eq!(
        project.judge("exec p --compiler six").exits(0).stdout,
        "6\n"
    );
    project
        .judge("run p --compiler P1++")
        .exits(0)
        .says("`--compiler P1++` is for cpp, and built nothing");
}

#[test]
fn a_pass_under_one_compiler_proves_nothing_of_another() {
    let project = Project::with("s.sh", "echo $N");
    project
        .write("judge.toml", SHELLS)
        .run("--compiler five")
        .is("AC");
    project.run("--failed --compiler six").is("WA");
}

#[test]
fn stress_uses_the_compiler_for_the_solution_and_not_for_the_reference() {
    let project = Project::with("s.sh", "echo ${N:-5}");
    project
        .write("problems/p/generator.sh", "echo $1")
        .write("problems/p/reference.sh", "echo ${N:-5}");
    project
        .write("judge.toml", SHELLS)
        .judge("stress p --runs 2")
        .exits(0);
    project
        .judge("stress p --runs 2 --compiler six")
        .exits(1)
        .says("got 6");
}

#[test]
fn a_mistake_in_a_compiler_is_named() {
    let project = Project::with("s.sh", "echo 5");
    project
        .judge("run --compiler P1+")
        .refuses("unknown compiler `P1+`")
        .says("`P1++`");
    for (settings, reason) in [
        (
            "[problems.p]\ncompilers = ['pipy']",
            "judge.toml:1: unknown compiler `pipy`",
        ),
        (
            "[defaults]\noverrides = [{ cases = '*', compilers = ['x'] }]",
            "unknown compiler `x`",
        ),
        ("[compilers.mine]\nflags = ['-O']", "needs a `language`"),
        (
            "[compilers.mine]\nlanguage = 'c++'",
            "unknown language `c++`",
        ),
        (
            "[compilers.cpp]\nflags = ['-O']",
            "change it in [languages.cpp]",
        ),
    ] {
        project
            .write("judge.toml", settings)
            .judge("")
            .refuses(reason);
    }
}

#[test]
fn a_warning_is_ce_under_p1_and_the_message_says_so() {
    needs!("g++ --version");
    let project = Project::with("s.cc", &ADD_CC.replace("int a,", "int unused, a,"));
    project.run("").is("AC");
    project.run("--compiler G++").is("AC");
    project
        .run("--compiler P1XX")
        .is("CE")
        .says("P1++ treats this warning as an error")
        .says("unused");
}

#[test]
fn jutge_s_strict_compilers_take_an_array_of_any_size_and_pro2_checks_an_index() {
    needs!("g++ --version");
    let code = "#include <iostream>\n#include <vector>\nconst int UNUSED = 1;\n\
                int main() { int n; std::cin >> n; int a[n]; std::cin >> a[0];\n\
                std::vector<int> v; v.reserve(1); v[0] = n; std::cout << a[0] + n << '\\n'; }";
    let project = Project::with("s.cc", code);
    project.defaults("diagnose = false");
    project.run("--compiler P1++").is("AC");
    project.run("--compiler PRO2").is("RE").says("bounds");
}

#[test]
fn under_p1_only_the_solution_s_own_warnings_count() {
    needs!("g++ --version");
    let project = Project::with(
        "clean.cc",
        "int add(int a, int b) { return a + b; }\nint main() {}",
    );
    project.write(
        "problems/p/loud.cc",
        "int add(int a, int b) { int c; return a + b; }",
    );
    project.write(
        "problems/p/main.cc",
        DRIVER_CC.replace("int a,", "int unused, a,"),
    );
    project
        .defaults("append-main = true\ncompilers = ['P1++']")
        .run("")
        .gives("clean.cc:AC loud.cc:CE");
}

#[test]
fn jutge_s_cpp_has_its_macros_its_standard_and_untied_streams() {
    needs!("g++ --version");
    let code = "#include <iostream>\n\
                int main() { std::cout << _JUDGE_ << NDEBUG << __cplusplus / 100 << \
                !std::cin.tie() << '\\n'; }";
    let project = Project::with("s.cc", code);
    project
        .case("p/1", "", "1120171\n")
        .run("--compiler G++")
        .is("AC");
    project
        .case("p/1", "", "1120111\n")
        .run("--compiler G++11")
        .is("AC");
}

#[test]
fn jutge_s_rust_is_of_2015_and_wraps() {
    let project = Project::with(
        "s.rs",
        "fn main() { let async = 255u8; println!(\"{}\", std::hint::black_box(async) + 6); }",
    );
    project.run("").is("CE");
    project.run("--compiler Rust").is("AC");
    project.write(
        "problems/p/s.rs",
        "pub fn solve() -> u8 { if let Some(n) = Some(5) && n > 0 { n } else { 0 } }",
    );
    project.run("--compiler rust2024").is("AC");
}

#[test]
fn jutge_s_java_needs_a_class_main() {
    needs!("javac -version");
    let code = "class Main { public static void main(String[] x) { System.out.println(5); } }";
    let project = Project::with("a.java", code);
    let report = project
        .write("problems/p/b.java", code.replace("Main", "Other"))
        .run("--compiler JDK --time-limit 10");
    report
        .gives("a.java:AC b.java:CE")
        .says("must be called `Main`");
}
