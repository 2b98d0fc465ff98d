//! The shells, JavaScript, Go, Haskell, C# and Ruby.

use super::basics::{
    has_true_verdicts, passes_and_notices_a_syntax_error, recurses_a_million_deep_but_not_for_ever,
};
use crate::project::Project;

#[test]
fn sh_and_bash() {
    passes_and_notices_a_syntax_error("s.sh", "read a b; echo $((a + b))");
    needs!("bash --version");
    passes_and_notices_a_syntax_error(
        "s.sh",
        "#!/usr/bin/env bash\nread -a n; echo $((n[0] + n[1]))",
    );
}

#[test]
fn javascript() {
    needs!("node --version");
    passes_and_notices_a_syntax_error(
        "s.js",
        "const [a, b] = require('fs').readFileSync(0, 'utf8').split(' '); console.log(+a + +b);",
    );
    Project::with("s.js", "console.log(5)")
        .defaults("memory-limit = 128\ntime-limit = 10")
        .run("")
        .is("AC");
    recurses_a_million_deep_but_not_for_ever(
        "s.js",
        "const down = (n) => (n ? down(n - 1) : 5); \
         console.log(down(+require('fs').readFileSync(0, 'utf8')));",
    );
}

#[test]
fn node_s_output_is_whole_after_an_early_exit() {
    needs!("node --version");
    let project = Project::with("s.js", "console.log('x'.repeat(3e6)); process.exit(0)");
    project
        .case("p/1", "", "x".repeat(3_000_000) + "\n")
        .run("")
        .is("AC");
}

#[test]
fn go() {
    needs!("go version");
    passes_and_notices_a_syntax_error(
        "s.go",
        "package main\nimport \"fmt\"\n\
         func main() { var a, b int; fmt.Scan(&a, &b); fmt.Println(a + b) }",
    );
}

#[test]
fn a_go_module_may_be_the_problem_s_folder() {
    needs!("go version");
    let project = Project::with(
        "s.go",
        "package main\nimport (\"fmt\"; \"own/lib\")\nfunc main() { fmt.Println(lib.N) }",
    );
    project
        .write("problems/p/go.mod", "module own\n")
        .write("problems/p/lib/lib.go", "package lib\nconst N = 5");
    project.run("").is("AC");
    let report = project
        .write("problems/p/lib/lib.go", "package lib\nconst N = x")
        .run("");
    assert_eq!(
        report.solutions()[0]["detail"]["location"]["path"],
        "problems/p/lib/lib.go"
    );
}

#[test]
fn haskell() {
    needs!("ghc --version");
    passes_and_notices_a_syntax_error("s.hs", "main = getLine >>= print . sum . map read . words");
}

#[test]
fn csharp() {
    needs!("mcs --version", "mono --version");
    has_true_verdicts(
        "cs",
        "",
        [
            "class A { static int D(int n) { return n == 0 ? 0 : D(n - 1) + 1; } \
             static void Main() { System.Console.WriteLine(new \
             System.Numerics.BigInteger(D(1000000)) / 200000); } }",
            "class A { static void Main() { int n = \"5\"; } }",
            "class A { static void Main() { var all = new System.Collections.ArrayList(); \
             for (;;) all.Add(new string('x', 1 << 20)); } }",
            "class A { static void Main() { throw new System.Exception(\"boom\"); } }",
        ],
    );
}

#[test]
fn ruby() {
    needs!("ruby --version");
    has_true_verdicts(
        "rb",
        "",
        [
            "def down(n)\n  n == 0 ? 5 : down(n - 1)\nend\nputs down(200000)",
            "def (",
            "all = []; loop { all << 'x' * 1_000_000 }",
            "booms = 1; puts boom",
        ],
    );
}
