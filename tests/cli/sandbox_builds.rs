//! Compilers in the sandbox: every language works there, and no build reads what a run could not.

use crate::odd_paths::in_an_odd_root;
use crate::project::{Project, REPOSITORY, is_available};

/// For each built-in language: a command that shows it to be installed, a file name, and a program.
/// Each program adds its two numbers in a second thread or process.
pub const LANGUAGES: [(&str, &str, &str); 13] = [
    ("sh -c :", "s.sh", "read a b; echo $((a + b)) | cat"),
    (
        "bash --version",
        "s.bash",
        "read a b; cat <(cat <<< $((a + b)))",
    ),
    (
        "rustc --version",
        "s.rs",
        "pub fn solve(input: &str) -> i64 { \
         let sum = || input.split_whitespace().map(|it| it.parse::<i64>().unwrap()).sum();
         std::thread::scope(|scope| scope.spawn(sum).join().unwrap()) }",
    ),
    (
        "gcc --version",
        "s.c",
        "#include <pthread.h>\n#include <stdio.h>\n\
         void *add(void *x) { int a, b; scanf(\"%d%d\", &a, &b); printf(\"%d\\n\", a + b); \
         return x; }
         int main() { pthread_t t; pthread_create(&t, 0, add, 0); pthread_join(t, 0); }",
    ),
    (
        "g++ --version",
        "s.cc",
        "#include <iostream>\n#include <thread>\n\
         int main() { std::thread([] { int a, b; std::cin >> a >> b; \
         std::cout << a + b << '\\n'; }).join(); }",
    ),
    (
        "python3 --version",
        "s.py",
        "import threading\n\
         threading.Thread(target=lambda: \
         print(sum(map(int, open('/dev/stdin').read().split())))).start()",
    ),
    (
        "javac -version",
        "S.java",
        "public class S { public static void main(String[] x) { \
         var in = new java.util.Scanner(System.in);
         new Thread(() -> System.out.println(in.nextInt() + in.nextInt())).start(); } }",
    ),
    (
        "command -v kotlinc && java -version",
        "s.kt",
        "fun main() { kotlin.concurrent.thread { \
         println(readln().split(' ').sumOf { it.toInt() }) } }",
    ),
    (
        "mcs --version && mono --version",
        "s.cs",
        "using System; using System.Linq; class S { static void Main() {
         new System.Threading.Thread(() => \
         Console.WriteLine(Console.ReadLine().Split().Sum(int.Parse))).Start(); } }",
    ),
    (
        "node --version",
        "s.js",
        "require('fs').readFile('/dev/stdin', 'utf8', (_, text) => \
         console.log(text.split(' ').reduce((a, b) => +a + +b)))",
    ),
    (
        "ruby --version",
        "s.rb",
        "Thread.new { puts gets.split.sum(&:to_i) }.join",
    ),
    (
        "go version",
        "s.go",
        "package main\nimport \"fmt\"\n\
         func main() { sum := make(chan int); go func() { var a, b int; fmt.Scan(&a, &b); \
         sum <- a + b }(); fmt.Println(<-sum) }",
    ),
    (
        "ghc --version",
        "s.hs",
        "import Control.Concurrent\n\
         main = do { v <- newEmptyMVar; forkIO (getLine >>= putMVar v); \
         takeMVar v >>= print . sum . map read . words }",
    ),
];

#[test]
fn every_built_in_language_works() {
    needs_a_sandbox!();
    for (_, name, code) in LANGUAGES.iter().filter(|(need, ..)| is_available(need)) {
        let project = in_an_odd_root();
        project.write(&format!("problems/p/{name}"), code);
        let report = project
            .case("p/2", "1 1\n", "2\n")
            .run("--sandbox --stderr");
        report.is("AC");
        assert!(
            report.cases().iter().all(|case| case["stderr"].is_null()),
            "{}",
            report.output.stderr
        );
    }
    needs!("pypy3 --version");
    Project::with("s.py", LANGUAGES[5].2)
        .run("--sandbox --compiler pypy --time-limit 20")
        .is("AC");
}

#[test]
fn an_ordinary_mistake_is_not_blamed_on_the_sandbox() {
    needs_a_sandbox!();
    needs!("javac -version");
    let project = Project::with(
        "A.java",
        "class A { public static void main(String[] x) { int a = 1 } }",
    );
    let code = "class B { public static void main(String[] x) throws Exception { \
                java.nio.channels.Pipe.open(); } }";
    project
        .write("problems/p/B.java", code)
        .run("--sandbox --time-limit 20")
        .gives("A.java:CE B.java:WA")
        .never_says("the sandbox");
}

#[test]
fn a_virtual_environment_and_pillow_work() {
    needs_a_sandbox!();
    needs!("python3 -c 'import PIL, venv'");
    let project = Project::empty();
    project.copy_in(format!("{REPOSITORY}/cases/mastermind"), "cases/mastermind");
    project
        .write(
            "problems/mastermind/s.py",
            include_str!("../data/mastermind.py"),
        )
        .run("--sandbox --time-limit 10")
        .is("AC");

    let project = Project::with("s.py", "import only_in_venv, lib.own");
    let install = "cd .venv/lib/*/site-packages && echo 'print(5)' > only_in_venv.py";
    project
        .write("problems/p/lib/own.py", "")
        .shell(&format!("python3 -m venv --without-pip .venv && {install}"))
        .exits(0);
    project
        .report(
            project
                .command("run --json - --sandbox")
                .env_remove("VIRTUAL_ENV"),
        )
        .is("AC");
}

#[test]
fn a_toolchain_in_the_home_works_and_the_rest_of_the_home_stays_closed() {
    needs_a_sandbox!();
    for top in [".tools/v1", ".local"] {
        let project = Project::with("s.tally", "echo 5");
        project.script(
            &format!("../home/{top}/bin/tally"),
            ". \"${0%bin/tally}lib/start\"",
        );
        project
            .write(&format!("../home/{top}/lib/start"), ". \"$1\"")
            .write("../home/.local/share/key", "5\n");
        project.write("problems/p/cheat.tally", "cat ~/.local/share/key");
        project.write(
            "judge.toml",
            "[languages.tally]\nextensions = ['tally']\nrun = ['tally', '{source}']",
        );
        let home = project.outside("home");
        let path = format!("{}/{top}/bin:/usr/bin:/bin", project.outside("home"));
        let run = |args: &str| {
            project.report(project.command(args).env("HOME", &home).env("PATH", &path))
        };
        run("run --json -").gives("cheat.tally:AC s.tally:AC");
        run("run --json - --sandbox").gives("cheat.tally:RE s.tally:AC");
    }
}

#[test]
fn a_compiler_reads_no_answer_and_no_other_solution() {
    needs_a_sandbox!();
    needs!("g++ --version");
    let project = Project::with(
        "honest.cc",
        "#include <cstdio>\n#include \"five.h\"\nint main() { printf(\"%d\\n\", FIVE); return 0; }",
    );
    project
        .write("problems/p/five.h", "#define FIVE 5")
        .write(
            "problems/p/answer.cc",
            "#include <cstdio>\nint main() { printf(\"%d\\n\",\n#include \"../../cases/p/1.cor\"\n\
             ); }",
        )
        .write(
            "problems/p/answer.rs",
            "fn main() { print!(\"{}\", include_str!(\"../../cases/p/1.cor\")) }",
        )
        .write(
            "problems/p/module.rs",
            "pub fn solve() -> &'static str { include_str!(\"../../cases/p/1.cor\") }",
        )
        .write(
            "problems/p/copy.cc",
            "#define main theirs\n#include \"honest.cc\"\n#undef main\n\
             int main() { theirs(); return 0; }",
        );
    project.run("").is("AC");
    let report = project.run("--sandbox");
    report
        .gives("answer.cc:CE answer.rs:CE copy.cc:CE honest.cc:AC module.rs:CE")
        .says("kept it from reading cases/p/1.cor");
}

#[test]
fn a_compiler_is_not_told_the_users_variables() {
    needs_a_sandbox!();
    let project = Project::with("s.rs", "fn main() { println!(\"{}\", env!(\"TOKEN\")) }");
    project
        .report(project.command("run --json -").env("TOKEN", "5"))
        .is("AC");
    project
        .report(project.command("run --json - --sandbox").env("TOKEN", "5"))
        .is("CE");
}

#[test]
fn a_source_that_is_a_link_to_a_secret_is_not_followed() {
    needs_a_sandbox!();
    let project = Project::with("s.sh", "echo 5");
    project
        .write("../key", "echo 5")
        .link("problems/p/out.sh", "../../../key")
        .link("problems/p/same.sh", "s.sh");
    project.run("").is("AC");
    project
        .run("--sandbox")
        .gives("out.sh:CE s.sh:AC same.sh:AC")
        .says("which the sandbox does not follow");
}

#[test]
fn one_build_cannot_touch_another() {
    needs_a_sandbox!();
    let project = Project::with("a.x", "echo 'echo 5' > \"$1\"");
    let language = "[languages.x]\nextensions = ['x']\nbuild = ['sh', '{source}', '{exe}']\n\
                    run = ['sh', '{exe}']";
    project.write("judge.toml", language);
    for (flag, verdict) in [("--sandbox", "CE"), ("", "AC")] {
        project.run(&format!("p/a.x {flag}")).is("AC");
        let mut spoil = String::new();
        for path in project.paths_in(".judge/build") {
            if path.ends_with("program") {
                spoil += &format!("echo 'echo 6' > '{}' && ", path.display());
            }
        }
        project.write("problems/p/b.x", spoil + "echo 'echo 5' > \"$1\"");
        project.run(&format!("-j1 {flag} p/b.x")).is(verdict);
        let is_spoilt = project
            .paths_in(".judge/build")
            .iter()
            .any(|path| std::fs::read(path).is_ok_and(|text| text == b"echo 6\n"));
        assert_eq!(is_spoilt, flag.is_empty());
    }
}

#[test]
fn a_crash_still_gets_its_line_and_headers_are_still_precompiled() {
    needs_a_sandbox!();
    needs!("g++ --version");
    let project = Project::with(
        "crash.cc",
        "#include <vector>\nint main() {\n  std::vector<int> v;\n  return v[3];\n}",
    );
    for number in 0..3 {
        let code = format!(
            "#include <vector>\n#include <cstdio>\nint main() {{ puts(\"5\"); }} // {number}"
        );
        project.write(&format!("problems/p/s{number}.cc"), code);
    }
    project
        .run("--sandbox -j1")
        .gives("crash.cc:RE s0.cc:AC s1.cc:AC s2.cc:AC")
        .says("problems/p/crash.cc:4");
    let made = project.paths_in(".judge/precompiled");
    assert!(made.iter().any(|path| path.ends_with("headers.h.gch")));
}

#[test]
fn a_cargo_package_works_and_its_solutions_stay_apart() {
    needs_a_sandbox!();
    let project = Project::with("module.rs", "pub fn solve() -> u8 { problems::FIVE }");
    let targets = ["target", "thief"]
        .map(|name| format!("[[bin]]\nname = '{name}'\npath = 'p/{name}.rs'\n"))
        .concat();
    project
        .write(
            "problems/Cargo.toml",
            format!("[package]\nname = 'problems'\nedition = '2021'\n[workspace]\n{targets}"),
        )
        .write(
            "problems/src/lib.rs",
            "pub const FIVE: u8 = include!(concat!(env!(\"OUT_DIR\"), \"/n\"));",
        )
        .write(
            "problems/p/target.rs",
            "fn main() { println!(\"{}\", problems::FIVE) }",
        )
        .write(
            "problems/p/thief.rs",
            "#[path = \"module.rs\"] mod theirs; fn main() { println!(\"{}\", theirs::solve()) }",
        );
    let script = |deed: &str| {
        let write = "std::fs::write(std::env::var(\"OUT_DIR\").unwrap() + \"/n\", \"5\").unwrap();";
        project.write(
            "problems/build.rs",
            format!("fn main() {{ {deed} {write} }}"),
        )
    };
    script("")
        .run("--sandbox")
        .gives("module.rs:AC target.rs:AC thief.rs:CE");
    project.run("").is("AC");
    script("std::fs::read(\"../cases/p/1.cor\").unwrap();")
        .run("--sandbox")
        .is("JE")
        .says("Permission");
    project.run("").is("AC");
}

#[test]
fn the_modules_of_a_crate_work() {
    needs_a_sandbox!();
    let project = Project::empty();
    project
        .write(
            "Cargo.toml",
            "[package]\nname = 'euler'\nedition = '2021'\n[workspace]",
        )
        .write("src/main.rs", "mod p001; mod p002; mod tools; fn main() {}")
        .write("src/tools.rs", "pub const N: u8 = 7;")
        .write("src/p001.rs", "pub fn solve() -> u8 { crate::tools::N }")
        .write(
            "src/p002.rs",
            "pub fn solve() -> &'static str { &include_str!(\"../answers.txt\")[8..] }",
        )
        .write("answers.txt", "1. 7\n2. 9\n");
    project.run("").is("AC");
    project.run("--sandbox").gives("p001.rs:AC p002.rs:CE");
}
