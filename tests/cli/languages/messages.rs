//! Each runtime's own words for a failure give the right verdict and message.

use crate::project::Project;

#[test]
fn a_refused_allocation_is_mle_in_each_runtime() {
    needs!("javac -version", "go version", "ghc --version");
    let java = "class A { public static void main(String[] x) { new Thread(() -> { \
                System.out.println(new long[1 << 30].length); }).start(); } }";
    let project = Project::with("s.java", java);
    project
        .write(
            "problems/p/s.go",
            "package main\nfunc main() { n := 1 << 44; println(len(make([]int64, n))) }",
        )
        .write(
            "problems/p/s.hs",
            "import Data.Array.IO\n\
             main = (newArray (0, 2 ^ 44) 0 :: IO (IOUArray Int Int)) >>= (`readArray` 1) >>= \
             print",
        );
    project
        .defaults("memory-limit = 128\ntime-limit = 20")
        .run("")
        .is("MLE");
}

#[test]
fn the_cause_above_a_long_trace_is_shown() {
    needs!("javac -version", "go version");
    let java = "class A { static int f(int n) { return n == 0 ? 1 / n : f(n - 1) + 1; } \
                public static void main(String[] x) { f(2000); } }";
    let go = "package main\nfunc f(n int) int { if n == 0 { return 1 / n }; return f(n-1) + 1 }\n\
              func main() { f(2000) }";
    let project = Project::with("s.java", java);
    project
        .write("problems/p/s.go", go)
        .run("")
        .is("RE")
        .says("code 1: Exception in thread \"main\" java.lang.ArithmeticException")
        .says("│ Exception in thread")
        .says("code 2: panic: runtime error: integer divide by zero");
}

#[test]
fn the_message_is_the_line_that_names_the_fault() {
    needs!("node --version", "go version");
    let report = Project::with("s.js", "require('./nope')")
        .write("problems/p/s.go", "package main\nfunc main() { x }")
        .run("");
    assert!(
        report.solutions()[0]["message"]
            .as_str()
            .unwrap()
            .contains("undefined: x")
    );
    assert!(
        report.cases()[1]["message"]
            .as_str()
            .unwrap()
            .ends_with("Error: Cannot find module './nope'")
    );
}
