//! A crash names its line, and standard error can be seen.

use serde_json::Value;

use crate::project::{Project, Report, succeeds};
use crate::schema;

/// A program that adds `a` and `b`. The body starts at line 6, and `f` recurses at line 3.
pub fn cpp(body: &str) -> String {
    let template = r#"#include <cstdio>
#include <vector>
int f(int n) { volatile int k = n; return f(n + 1) + k; }
int main() {
  int a, b; std::scanf("%d%d", &a, &b); std::vector<int> v(a);
BODY
  std::printf("%d\n", a + b);
}
"#;
    template.replace("BODY", body)
}

/// The first case's message starts with the place, and then has the cause.
#[track_caller]
pub fn assert_crash(report: &Report, name: &str, verdict: &str, place: &str, cause: &str) {
    let solution = report
        .solutions()
        .into_iter()
        .find(|solution| solution["name"] == name)
        .unwrap();
    let message = solution["cases"][0]["message"].as_str().unwrap_or_default();
    let is_right = message
        .strip_prefix(&format!("{place}: "))
        .is_some_and(|rest| rest.contains(cause));
    assert!(
        solution["verdict"] == verdict && is_right,
        "{name}: {message}\n{}",
        report.output.stderr
    );
}

/// A file's name, its code, its verdict, the line and the cause.
type Crash<'a> = (&'a str, &'a str, &'a str, u32, &'a str);

pub fn project_of(crashes: &[Crash<'_>]) -> Project {
    let project = Project::empty();
    project
        .case("p/1", "2 3\n", "5\n")
        .defaults("memory-limit = 128\ntime-limit = 20");
    for (name, code, ..) in crashes {
        project.write(&format!("problems/p/{name}"), code);
    }
    project
}

#[track_caller]
pub fn assert_crashes(report: &Report, crashes: &[Crash<'_>]) {
    for (name, _, verdict, line, cause) in crashes {
        let place = format!("problems/p/{name}:{line}");
        assert_crash(report, name, verdict, &place, cause);
    }
    assert_eq!(schema::errors(&report.json), [""; 0]);
}

/// GCC's library gives the index, and Clang's does not.
pub fn on_a_bad_index(gcc_s_words: &str) -> &str {
    if succeeds("g++ --version | grep clang") {
        return "vector[] index out of bounds";
    }
    gcc_s_words
}

#[track_caller]
fn names_each_line(crashes: &[Crash<'_>]) -> Report {
    let report = project_of(crashes).run("");
    assert_crashes(&report, crashes);
    report
}

#[test]
fn c_and_cpp_are_run_again_to_find_the_line() {
    needs!("g++ --version");
    let hashes_first =
        "volatile int h = 2147483647; h = h * a;\nint* volatile p = nullptr; a += *p;";
    let report = names_each_line(&[
        (
            "far.cc",
            &cpp("a += v[b * 300000000];"),
            "RE",
            6,
            on_a_bad_index("index 900000000, but container only holds 2 elements"),
        ),
        ("at.cc", &cpp("a += v.at(b);"), "RE", 6, "std::out_of_range"),
        (
            "hash.cc",
            &cpp(hashes_first),
            "RE",
            7,
            "killed by SIGSEGV: load of null pointer",
        ),
        (
            "empty.cc",
            &cpp("int none[a - 2]; void* volatile used = none;\na /= sizeof none;"),
            "RE",
            7,
            "division by zero",
        ),
        (
            "deep.cc",
            &cpp("a += f(a);"),
            "MLE",
            3,
            "limit of 128 MiB: stack overflow",
        ),
        (
            "a b.c",
            "#include <stdlib.h>\nint main() {\nint* volatile p = malloc(4); free(p);\n\
                 free(p); }",
            "RE",
            4,
            "double-free",
        ),
    ]);
    report.output.says("6 │ a += v.at(b);");
}

#[test]
fn rust_names_the_deepest_line_of_its_own() {
    let deep = "fn f(n: u64) -> u64 { std::hint::black_box(f(n + 1)) + 1 }\nfn main() { f(0); }";
    names_each_line(&[
        (
            "index.rs",
            "fn main() {\ndbg!(1);\nprint!(\"{}\", Vec::<u8>::new()[1]); }",
            "RE",
            3,
            "index out of bounds",
        ),
        (
            "sum.rs",
            "pub fn solve(text: &str) -> u8 {\ntext.bytes().map(|_| 255).sum() }",
            "RE",
            2,
            "add with overflow",
        ),
        (
            "thread.rs",
            "fn main() { std::thread::spawn(|| {\npanic!(\"inner\") })\n.join().unwrap() }",
            "RE",
            2,
            "inner",
        ),
        ("deep.rs", deep, "MLE", 1, "stack overflow"),
    ]);
}

#[test]
fn a_cargo_package_s_programs_name_their_lines() {
    let project = Project::with(
        "module.rs",
        "pub fn solve(text: &str) -> u8 {\nmine::total(text) }",
    );
    let manifest = "[package]\nname = 'mine'\nedition = '2024'\n[workspace]\n[[bin]]\n\
                    name = 'whole'\npath = 'p/whole.rs'";
    project.write("problems/Cargo.toml", manifest);
    project.write(
        "problems/src/lib.rs",
        "\n\npub fn total(text: &str) -> u8 { text.bytes().map(|_| 255).sum() }",
    );
    let report = project
        .write(
            "problems/p/whole.rs",
            "fn main() {\n\n\n\"x\".parse::<u8>().unwrap(); }",
        )
        .run("");
    assert_crash(
        &report,
        "module.rs",
        "RE",
        "problems/src/lib.rs:3",
        "add with overflow",
    );
    assert_crash(
        &report,
        "whole.rs",
        "RE",
        "problems/p/whole.rs:4",
        "InvalidDigit",
    );
}

#[test]
fn python_names_the_deepest_line_of_its_own() {
    needs!("python3 --version");
    names_each_line(&[
        (
            "in library.py",
            "import json\ndef f():\n  json.loads('x')\nf()",
            "RE",
            3,
            "JSONDecodeError",
        ),
        (
            "chain.py",
            "try: int('x')\nexcept ValueError:\n  1 // 0",
            "RE",
            3,
            "ZeroDivisionError",
        ),
        (
            "deep.py",
            "def f():\n  f()\nf()",
            "RE",
            2,
            "stack overflow: RecursionError",
        ),
        (
            "deeper.py",
            "import sys; sys.setrecursionlimit(10**8)\ndef f(): f()\nf()",
            "MLE",
            2,
            "stack overflow",
        ),
        (
            "saved.py",
            "\u{feff}# é\r\n{}[1]\r\n",
            "RE",
            2,
            "KeyError: 1",
        ),
    ]);
}

#[test]
fn the_other_languages_name_their_lines() {
    needs!(
        "javac -version",
        "node --version",
        "ruby --version",
        "go version",
        "ghc --version",
        "mcs --version"
    );
    let class = |body: &str| {
        format!(
            "public class A {{ static int f(int n) {{ return f(n + 1) + 1; }}\n\
             public static void main(String[] x) {{ {body}; }} }}"
        )
    };
    let report = names_each_line(&[
        // The library's frames name a file like this one.
        (
            "ArrayList.java",
            &class("new java.util.ArrayList<A>().get(3)"),
            "RE",
            2,
            "IndexOutOfBounds",
        ),
        ("deep.java", &class("f(0)"), "MLE", 1, "stack overflow"),
        ("a.js", "\nJSON.parse('x');", "RE", 2, "SyntaxError"),
        (
            "deep.mjs",
            "\nfunction f() { return f() + 1; }\nf();",
            "MLE",
            2,
            "stack overflow",
        ),
        ("a.rb", "\nInteger('x')", "RE", 2, "ArgumentError"),
        (
            "a.go",
            "package main\nfunc main() { var v []int\nprintln(v[3]) }",
            "RE",
            3,
            "index out of range",
        ),
        (
            "a.hs",
            "main :: IO ()\nmain = error \"boom\"",
            "RE",
            2,
            "boom",
        ),
        (
            "a.cs",
            "class P { static void Main() {\nint.Parse(\"x\");\n} }",
            "RE",
            2,
            "FormatException",
        ),
        ("a.sh", "\nno-such-command", "RE", 2, "not found"),
    ]);
    report.output.never_says("package.json");
}

#[test]
fn a_copy_that_was_built_stands_for_its_original() {
    needs!("python3 --version", "g++ --version");
    let project = Project::with("s.py", "import given\ngiven.call(lambda:\n  1 // 0)");
    project
        .write("problems/p/extra/python/given.py", "def call(f): f()")
        .defaults("include = 'extra'");
    project
        .write("problems/p/extra/cpp/given.h", "")
        .write("problems/p/s.cc", cpp("a += v.at(b);"));
    // The second time, the builds are cached.
    for report in [project.run(""), project.run("")] {
        assert_crash(
            &report,
            "s.py",
            "RE",
            "problems/p/s.py:3",
            "ZeroDivisionError",
        );
        assert_crash(&report, "s.cc", "RE", "problems/p/s.cc:6", "out_of_range");
    }
}

#[test]
fn only_the_first_unexpected_crash_is_run_again() {
    needs!("gcc --version");
    let project = Project::with("s.c", "");
    let note = format!(
        "FILE* f = fopen({:?}, \"a\"); fputs(\"x\", f); fclose(f);",
        project.outside("runs")
    );
    project.write(
        "problems/p/s.c",
        format!("#include <stdio.h>\nint main() {{ {note}\nint* volatile p = 0; return *p; }}"),
    );
    let runs = |settings: &str, args: &str| {
        let report = project
            .case("p/2", "", "")
            .defaults(settings)
            .write("../runs", "")
            .run(args);
        let is_located = |case: &&Value| {
            case["message"]
                .as_str()
                .unwrap()
                .starts_with("problems/p/s.c:3: ")
        };
        (
            project.read("../runs").len(),
            Vec::from_iter(report.cases().iter().map(is_located)),
        )
    };
    assert_eq!(runs("", "-j 2"), (3, vec![true, false]));
    assert_eq!(runs("", "-j 1 --fail-fast"), (2, vec![true, false]));
    assert_eq!(runs("diagnose = false", ""), (2, vec![false, false]));
    assert_eq!(
        runs("expect = { 's.c' = 'RE' }", ""),
        (2, vec![false, false])
    );
}

#[test]
fn a_heap_that_grows_is_no_stack_overflow() {
    needs!("g++ --version");
    // The usual build makes a loop of this recursion, and the one with checks does not.
    let deep =
        "auto g = [](auto g, long n, long x) -> long { return n ? g(g, n - 1, x ^ n) : x; };";
    let project = Project::with(
        "s.cc",
        &cpp(&format!(
            "{deep} a = g(g, a * 9000000, 0);\nfor (;;) v.push_back(a);"
        )),
    );
    project
        .defaults("memory-limit = 32")
        .run("")
        .is("MLE")
        .never_says("stack overflow");
}

#[test]
fn a_sanitizer_that_was_added_by_hand_is_shown_from_its_start() {
    needs!("g++ --version");
    let project = Project::with(
        "s.cc",
        &cpp("int* p = v.data(); v = std::vector<int>(99); a += *p;"),
    );
    let report = project
        .write(
            "judge.toml",
            "[languages.cpp]\nflags = ['-g', '-fsanitize=address']",
        )
        .run("");
    assert_crash(
        &report,
        "s.cc",
        "RE",
        "problems/p/s.cc:6",
        "heap-use-after-free",
    );
    report
        .output
        .says("READ of size 4")
        .never_says("Shadow byte legend");
}

#[test]
fn github_marks_the_line_that_crashed() {
    let project = Project::with("s.sh", "\n\nno-such-command");
    project
        .finish(project.command("").env("GITHUB_ACTIONS", "true"))
        .says("::error file=problems/p/s.sh,line=3,");
}

#[test]
fn standard_error_is_shown_on_request_and_saved_for_a_failure() {
    let project = Project::with("s.sh", "printf 'a is \\033[2J\\n' >&2; echo 5");
    project.judge("").exits(0).never_says("a is");
    let report = project.run("--stderr --cached");
    report.is("AC").says(r"│ a is \x1b[2J");
    assert_eq!(schema::errors(&report.json), [""; 0]);

    let saved = ".judge/failed/problems/p/s.sh/1.err";
    project
        .write("problems/p/s.sh", "seq 100000 >&2")
        .run("")
        .is("WA")
        .says(saved);
    assert!(
        project.read(saved)
            == (1..=100_000)
                .map(|number| format!("{number}\n"))
                .collect::<String>()
    );

    project
        .write("problems/p/s.sh", "seq 2000000 >&2")
        .run("")
        .is("WA");
    let text = project.read(saved);
    assert!(
        text.starts_with("1\n2\n")
            && text.contains("\n[the judge left out ")
            && text.ends_with("\n2000000\n")
    );
    assert!((8 << 20..9 << 20).contains(&text.len()));

    project.write("problems/p/s.sh", "echo 4").run("").is("WA");
    assert!(!project.path(saved).exists());
}

#[test]
fn deep_recursion_that_ends_is_not_called_a_stack_overflow() {
    needs!("gcc --version", "python3 --version");
    let c = "int f(int n) { volatile char a[999] = {0}; return n ? f(n - 1) + a[n % 9] : 5; }\n\
             int main() { __builtin_printf(\"%d\\n\", f(100000)); }";
    let python = "import sys; sys.setrecursionlimit(10**8)\ndef f(n): return f(n - 1) if n else 5\n\
                  print(f(10**6))";
    for (name, code, line) in [("s.c", c, 1), ("s.py", python, 2)] {
        let project = Project::with(name, code);
        let report = project
            .defaults("memory-limit = 64\ntime-limit = 30")
            .run("");
        report
            .is("MLE")
            .says(&format!("{name}:{line}: "))
            .says("deep recursion, which ends")
            .never_says("overflow");
    }
}
