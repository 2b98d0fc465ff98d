//! Each built-in language, for real.

use crate::project::{Project, REPOSITORY};

fn passes_and_notices_a_syntax_error(name: &str, code: &str) {
    let project = Project::with(name, code);
    project.run("--time-limit 10").is("AC");
    let report = project
        .write(&format!("problems/p/{name}"), format!("{code}\n)\n"))
        .run("");
    report.is("CE");
    assert_eq!(
        report.solutions()[0]["detail"]["location"]["path"],
        format!("problems/p/{name}"),
        "{}",
        report.output.stderr
    );
}

/// `DEPTH` in the code is how deep it recurses before it prints 5.
fn recurses_a_million_deep_but_not_for_ever(name: &str, code: &str) {
    let project = Project::with(name, &code.replace("DEPTH", "1000000"));
    project
        .defaults("memory-limit = 256\ntime-limit = 30")
        .run("")
        .is("AC");
    let verdict = project
        .write(
            &format!("problems/p/{name}"),
            code.replace("DEPTH", "2000000000"),
        )
        .run("")
        .verdicts();
    assert!(
        verdict.ends_with(":RE") || verdict.ends_with(":MLE"),
        "{verdict}"
    );
}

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
fn c_in_one_file_or_several() {
    needs!("gcc --version");
    passes_and_notices_a_syntax_error(
        "s.c",
        "#include <math.h>\n#include <stdio.h>\nint main() { double a, b; scanf(\"%lf%lf\", &a, &b); printf(\"%g\\n\", cbrt(pow(a + b, 3))); }",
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
        "#include <cstdio>\nint main() { int a, b; std::scanf(\"%d%d\", &a, &b); std::printf(\"%d\\n\", a + b); }",
    );
    recurses_a_million_deep_but_not_for_ever(
        "s.cc",
        "#include <cstdio>\nint down(int n) { volatile int five = 5; if (n) down(n - 1); return five; }\nint main() { std::printf(\"%d\\n\", down(DEPTH)); }",
    );
}

#[test]
fn python_with_its_own_modules() {
    needs!("python3 --version");
    passes_and_notices_a_syntax_error("s.py", "print(sum(map(int, input().split())))");
    let project = Project::with("s.py", "from lib.five import FIVE\nprint(FIVE)");
    let before = project
        .write("problems/p/lib/five.py", "FIVE = 5")
        .snapshot();
    project.run("").is("AC");
    assert_eq!(project.snapshot(), before);
}

#[test]
fn python_names_a_missing_module_once_and_finds_a_virtual_environment() {
    needs!("python3 -c 'import venv'");
    let project = Project::with("s.py", "import only_in_venv");
    let report = project.case("p/2", "", "5\n").run("");
    report
        .is("RE")
        .says("has no module `only_in_venv`")
        .says("/python3");
    assert_eq!(report.output.stderr.matches("has no module").count(), 1);

    project
        .shell(
            "python3 -m venv --without-pip .venv && cd .venv/lib/*/site-packages && echo 'print(5)' > only_in_venv.py",
        )
        .exits(0);
    project
        .report(project.command("run --json -").env_remove("VIRTUAL_ENV"))
        .is("AC");
    project.shell("mv .venv ../elsewhere").exits(0);
    project
        .report(
            project
                .command("run --json -")
                .env("VIRTUAL_ENV", project.outside("elsewhere")),
        )
        .is("AC");
}

#[test]
fn python_with_pillow_on_the_mastermind_cases() {
    needs!("python3 -c 'import PIL'");
    let project = Project::empty();
    project
        .copy_in(format!("{REPOSITORY}/cases/mastermind"), "cases/mastermind")
        .write(
            "problems/mastermind/s.py",
            include_str!("../data/mastermind.py"),
        );
    project.run("--time-limit 10").is("AC");
}

#[test]
fn java_whatever_its_class_is_called() {
    needs!("javac -version");
    let body = "public static void main(String[] x) { var in = new java.util.Scanner(System.in); System.out.println(in.nextInt() + in.nextInt()); }";
    passes_and_notices_a_syntax_error(
        "my-solution.java",
        &format!("public class Other {{ {body} }}"),
    );
    let project = Project::with(
        "s.java",
        &format!("package a.b; class Tool {{}} class Go {{ {body} }}"),
    );
    project
        .defaults("memory-limit = 128\ntime-limit = 10")
        .run("")
        .is("AC");
}

#[test]
fn java_s_garbage_is_free_but_what_it_keeps_is_not() {
    needs!("javac -version");
    let main = |body: &str| {
        format!(
            "class Main {{ static volatile Object last; public static void main(String[] x) {{ {body} System.out.println(5); }} }}"
        )
    };
    let project = Project::with(
        "garbage.java",
        &main("for (int i = 0; i < 2000; i++) last = new byte[1 << 20];"),
    );
    project.write("problems/p/huge.java", main("last = new long[1 << 30];"));
    project.write(
        "problems/p/keeps.java",
        main("var all = new java.util.ArrayList<byte[]>(); while (x != null) all.add(new byte[1 << 16]);"),
    );
    project
        .defaults("memory-limit = 128\ntime-limit = 30")
        .run("")
        .gives("garbage.java:AC huge.java:MLE keeps.java:MLE");
}

#[test]
fn java_recurses() {
    needs!("javac -version");
    recurses_a_million_deep_but_not_for_ever(
        "s.java",
        "class A { static int down(int n) { return n == 0 ? 5 : down(n - 1); } public static void main(String[] x) { System.out.println(down(DEPTH)); } }",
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
        "const down = (n) => (n ? down(n - 1) : 5); console.log(down(DEPTH));",
    );
}

#[test]
fn go() {
    needs!("go version");
    passes_and_notices_a_syntax_error(
        "s.go",
        "package main\nimport \"fmt\"\nfunc main() { var a, b int; fmt.Scan(&a, &b); fmt.Println(a + b) }",
    );
}

#[test]
fn haskell() {
    needs!("ghc --version");
    passes_and_notices_a_syntax_error("s.hs", "main = getLine >>= print . sum . map read . words");
}

#[test]
fn a_language_can_be_added() {
    let project = Project::with("{exe}.awk", "{ print $1 + $2 }");
    project
        .write(
            "judge.toml",
            "[languages.awk]\nextensions = ['awk']\nrun = ['awk', '-f', '{source}']",
        )
        .run("")
        .is("AC");
}

#[test]
fn a_new_language_takes_a_family_s_ways_and_flags_extend_a_build() {
    needs!("gcc --version");
    let project = Project::with(
        "s.k",
        "#include <stdio.h>\nint n();\nint main() { printf(\"%d\\n\", n()); }",
    );
    let language =
        "[languages.k]\nextensions = ['k']\nbuild = ['gcc', '-o', '{exe}', '-xc', '{sources}']";
    project.write("problems/p/part.k", "int n() { return N; }");
    project
        .write("judge.toml", format!("{language}\nflags = ['-DN=5']"))
        .run("")
        .gives("part.k:CE s.k:CE");
    project
        .write(
            "judge.toml",
            format!("{language}\nflags = ['-DN=5']\nfamily = 'c'"),
        )
        .run("")
        .gives("s.k:AC");
    project
        .write(
            "judge.toml",
            format!("{language}\nflags = ['-DN=6']\nfamily = 'c'"),
        )
        .run("")
        .gives("s.k:WA");
}

#[test]
fn python_is_mle_only_when_it_dies_of_a_refused_allocation() {
    needs!("python3 --version");
    let project = Project::with("huge.py", "bytearray(1 << 50)");
    project
        .write(
            "problems/p/mentions.py",
            "raise OSError('x')  # no MemoryError",
        )
        .run("")
        .gives("huge.py:MLE mentions.py:RE");
}

/// Compiling every import anew could cost a right solution its time limit.
#[test]
fn an_ordinary_edit_to_a_compiled_helper_leaves_python_its_bytecode() {
    needs!("python3 --version");
    let project = Project::with(
        "s.py",
        "import sys\nfrom lib.helper import N\nprint(sys.pycache_prefix or N)",
    );
    project
        .write("problems/p/lib/helper.py", "N = 100")
        .shell("python3 -m py_compile problems/p/lib/helper.py")
        .exits(0);
    project
        .write("problems/p/lib/helper.py", "N = 5")
        .run("")
        .is("AC");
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
fn java_saved_in_a_legacy_encoding_keeps_its_letters_apart() {
    needs!("javac -version");
    let code = b"class A { public static void main(String[] a) { System.out.println('\xf1' == '\xe9' ? 6 : 5); } }";
    Project::with("s.java", "")
        .write("problems/p/s.java", code)
        .run("")
        .is("AC");
}

#[test]
fn a_refused_allocation_is_mle_in_each_runtime() {
    needs!("javac -version", "go version", "ghc --version");
    let java = "class A { public static void main(String[] x) { new Thread(() -> { System.out.println(new long[1 << 30].length); }).start(); } }";
    let project = Project::with("s.java", java);
    project
        .write("problems/p/s.go", "package main\nfunc main() { n := 1 << 44; println(len(make([]int64, n))) }")
        .write("problems/p/s.hs", "import Data.Array.IO\nmain = (newArray (0, 2 ^ 44) 0 :: IO (IOUArray Int Int)) >>= (`readArray` 1) >>= print");
    project
        .defaults("memory-limit = 128\ntime-limit = 20")
        .run("")
        .is("MLE");
}

#[test]
fn the_cause_above_a_long_trace_is_shown() {
    needs!("javac -version", "go version");
    let java = "class A { static int f(int n) { return n == 0 ? 1 / n : f(n - 1) + 1; } public static void main(String[] x) { f(2000); } }";
    let go = "package main\nfunc f(n int) int { if n == 0 { return 1 / n }; return f(n-1) + 1 }\nfunc main() { f(2000) }";
    let project = Project::with("s.java", java);
    project
        .write("problems/p/s.go", go)
        .run("")
        .is("RE")
        .says("code 1: Exception in thread \"main\" java.lang.ArithmeticException")
        .says("│ Exception in thread")
        .says("code 2: panic: runtime error: integer divide by zero");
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

/// Four programs: one that recurses 200,000 deep and prints 5, then a CE, an MLE and an RE that says `boom`.
fn has_true_verdicts(extension: &str, flags: &str, programs: [&str; 4]) {
    let project = Project::empty();
    for (name, code) in ["a", "b", "c", "d"].into_iter().zip(programs) {
        project.write(&format!("problems/p/{name}.{extension}"), code);
    }
    project.case("p/1", "", "5\n").write(
        "judge.toml",
        "build-time-limit = 300\n[defaults]\nmemory-limit = 400\ntime-limit = 30",
    );
    let report = project.run(flags);
    report.gives(&"a._:AC b._:CE c._:MLE d._:RE".replace('_', extension));
    assert_eq!(
        report.solutions()[1]["detail"]["location"]["path"],
        format!("problems/p/b.{extension}")
    );
    assert!(
        report.cases()[3]["message"]
            .as_str()
            .unwrap()
            .contains("boom"),
        "{}",
        report.output.stderr
    );
}

#[test]
fn kotlin() {
    needs!("command -v kotlinc", "java -version");
    has_true_verdicts(
        "kt",
        "",
        [
            "fun down(n: Int): Int = if (n == 0) 5 else down(n - 1) + 0\nfun main() = println(down(200000))",
            "fun main() { val n: Int = \"5\" }",
            "fun main() { val all = ArrayList<ByteArray>(); while (true) all.add(ByteArray(1 shl 16)) }",
            "fun main() { error(\"boom\") }",
        ],
    );
}

#[test]
fn csharp() {
    needs!("mcs --version", "mono --version");
    has_true_verdicts(
        "cs",
        "",
        [
            "class A { static int D(int n) { return n == 0 ? 0 : D(n - 1) + 1; } static void Main() { System.Console.WriteLine(new System.Numerics.BigInteger(D(1000000)) / 200000); } }",
            "class A { static void Main() { int n = \"5\"; } }",
            "class A { static void Main() { var all = new System.Collections.ArrayList(); for (;;) all.Add(new string('x', 1 << 20)); } }",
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

#[test]
fn pypy_on_py3_files() {
    needs!("pypy3 --version");
    has_true_verdicts(
        "py3",
        "--compiler pypy",
        [
            "import sys, __pypy__\nsys.setrecursionlimit(10**6)\ndown = lambda n: down(n - 1) if n else 5\nprint(down(200000))",
            "def (",
            "all = []\nwhile True: all.append([1] * 100000)",
            "raise OSError('boom')",
        ],
    );
}

#[test]
fn python_2_is_named_and_a_slip_in_python_3_is_ce() {
    needs!("python3 --version");
    let project = Project::with("old.py", "print 5");
    project
        .write("problems/p/old.py2", "")
        .write("problems/p/slip.py", "print(1)\nprint 5");
    let report = project.run("");
    report.gives("old.py:JE old.py2:JE slip.py:CE");
    assert_eq!(report.output.stderr.matches("it is in Python 2").count(), 2);
}

#[test]
fn python_says_how_to_lift_its_limit_on_digits() {
    needs!("python3 -c 'import sys; sys.set_int_max_str_digits(0)'");
    let project = Project::with("s.py", "print(len(str(10 ** 5000)) - 4996)");
    let advice = "import sys; sys.set_int_max_str_digits(0)";
    project.run("").is("RE").says(advice);
    project
        .write(
            "problems/p/s.py",
            format!("{advice}\n{}", project.read("problems/p/s.py")),
        )
        .run("")
        .is("AC");
}

#[test]
fn an_empty_build_command_turns_a_built_in_one_off() {
    let project = Project::with("s.rb", "echo 5; case x in x) ;; esac");
    let table = "[languages.ruby]\nbuild = []\nversion = []\nrun = ['sh', '{source}']";
    project.write("judge.toml", table).run("").is("AC");
}

#[test]
fn c_is_built_as_c17_whatever_the_compiler_s_default() {
    needs!("gcc --version");
    let project = Project::with(
        "s.c",
        "int main() { __builtin_puts(__STDC_VERSION__ == 201710L ? \"5\" : \"newer\"); }",
    );
    project.script("../bin/gcc", "PATH=${PATH#*:} exec gcc -std=gnu2x \"$@\"");
    project
        .shell(&format!("PATH={}:$PATH judge", project.outside("bin")))
        .exits(0);
}
