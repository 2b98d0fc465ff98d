//! Precompiled headers and the quicker linker never change a result.

use std::fs::{self, File};
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use crate::project::{Project, Report};

const START: &str = "#include <iostream>\n";
const ADD: &str = "int main() { int a, b; std::cin >> a >> b; std::cout << a + b << '\\n'; }\n";

/// What a stand-in for `g++` does when it is asked for its version.
const GCC: &str = "exec g++ --version";
/// The judge takes no shortcut with a compiler that does this instead.
const ANOTHER_COMPILER: &str = "exec echo another compiler";

/// Returns the report, and the arguments of each call of `g++`.
fn run_noting_calls(project: &Project, args: &str, version: &str) -> (Report, Vec<String>) {
    let log = project.outside("calls");
    let script = format!(
        "PATH=${{PATH#*:}}\n\
         [ $1 = --version ] && {version}\n\
         echo \"$@\" >> {log}\n\
         exec g++ \"$@\""
    );
    project.script("../bin/g++", &script).write("../calls", "");
    let usual_path = std::env::var("PATH").unwrap();
    let path = format!("{}:{usual_path}", project.outside("bin"));
    let mut command = project.command(&format!("run --json - {args}"));
    let report = project.report(command.env("PATH", path));
    let calls = project.read("../calls").lines().map(Into::into).collect();
    (report, calls)
}

fn compiled_headers(project: &Project) -> Vec<PathBuf> {
    walkdir::WalkDir::new(project.path(".judge"))
        .into_iter()
        .flatten()
        .map(|entry| entry.into_path())
        .filter(|path| path.extension().is_some_and(|it| it == "gch"))
        .collect()
}

/// Edits the solution and judges it. Says whether its build took a precompiled header.
fn edit_uses_a_header(project: &Project, number: u32) -> bool {
    project.write("problems/p/s.cc", format!("{START}{ADD}// {number}"));
    let (report, calls) = run_noting_calls(project, "", GCC);
    report.is("AC");
    calls.last().unwrap().contains("-include")
}

fn prints(value: &str) -> String {
    format!("int main() {{ std::cout << ({value}) << '\\n'; }}\n")
}

/// The name, the verdict and the code of sources that a careless shortcut would get wrong.
fn tricky_sources() -> Vec<(&'static str, &'static str, String)> {
    vec![
        (
            "forgets",
            "CE",
            format!("{START}{}", prints("std::vector<int>(5).size()")),
        ),
        (
            "library-error",
            "CE",
            format!("{START}struct T {{}};\n{}", prints("std::max(T(), T()), 5")),
        ),
        (
            "unlinked",
            "CE",
            format!("{START}int f();\n{}", prints("f()")),
        ),
        ("no-main", "CE", format!("{START}int mian() {{}}")),
        ("commented-out", "CE", format!("// \\\n{START}{ADD}")),
        (
            "long-first",
            "CE",
            format!("#define int long long\n{START}signed main() {{}}"),
        ),
        (
            "long-after",
            "AC",
            format!(
                "{START}#define int long long\n\
                 signed main() {{ std::cout << sizeof(int) - 3 << '\\n'; }}"
            ),
        ),
        (
            "checked",
            "AC",
            format!(
                "#define _GLIBCXX_DEBUG\n{START}{}",
                prints("_GLIBCXX_ASSERTIONS + 4")
            ),
        ),
        (
            "between",
            "AC",
            format!(
                "{START}#define NDEBUG\n#include <cassert>\n{}",
                prints("assert(false), 5")
            ),
        ),
        (
            "pragma",
            "AC",
            format!(
                "{START}#pragma GCC optimize(\"wrapv\")\n{}",
                prints("[](volatile int x) { int y = x; return y + 1 > y ? 0 : 5; }(2147483647)")
            ),
        ),
        (
            "local",
            "AC",
            format!("{START}#include \"vector\"\n{}", prints("OWN")),
        ),
        (
            "line",
            "AC",
            format!("/* a\n */\n{START}\n{}", prints("__LINE__ + __COUNTER__")),
        ),
        (
            "saved",
            "AC",
            format!("\u{feff}{START}{ADD}").replace('\n', "\r\n"),
        ),
    ]
}

/// Returns what is said of each tricky source, and how many builds took a precompiled header.
fn judge_tricky_sources(version: &str) -> (Vec<String>, usize) {
    let project = Project::with("vector", "#define OWN 5");
    // These come first, and have both headers compiled.
    for number in 0..3 {
        let with_vector = format!("{START}#include <vector>\n{ADD}");
        project.write(&format!("problems/p/{number}.cc"), with_vector);
        project.write(&format!("problems/p/{number}b.cc"), format!("{START}{ADD}"));
    }
    for (name, _, code) in tricky_sources() {
        project.write(&format!("problems/p/{name}.cc"), code);
    }
    let (report, calls) = run_noting_calls(&project, "-j 1", version);

    let solutions = report.solutions();
    let mut messages = Vec::new();
    for (name, verdict, _) in tricky_sources() {
        let file = format!("{name}.cc");
        let solution = solutions.iter().find(|it| it["name"] == file).unwrap();
        assert_eq!(
            solution["verdict"], verdict,
            "{name}\n{}",
            report.output.stderr
        );
        messages.push(solution["message"].to_string());
        // A linker's error has no location, and its lines name a temporary file.
        if !solution["detail"]["location"].is_null() {
            messages.push(solution["detail"]["compiler"]["lines"].to_string());
        }
    }
    let shortened = calls.iter().filter(|call| call.contains("-include"));
    (messages, shortened.count())
}

#[test]
fn tricky_sources_get_the_same_results_with_and_without() {
    needs!("g++ --version");
    let (with_shortcuts, shortened) = judge_tricky_sources(GCC);
    assert!(shortened >= 10, "{shortened}");
    let (without, shortened) = judge_tricky_sources(ANOTHER_COMPILER);
    assert_eq!(shortened, 0);
    assert_eq!(with_shortcuts, without);
}

#[test]
fn the_third_build_makes_the_header_and_damage_makes_it_again() {
    needs!("g++ --version");
    let project = Project::with("s.cc", "");
    assert_eq!(
        [1, 2, 3, 4].map(|number| edit_uses_a_header(&project, number)),
        [false, false, true, true]
    );
    let [header] = &compiled_headers(&project)[..] else {
        panic!()
    };
    fs::write(header, "damaged").unwrap();
    assert!(edit_uses_a_header(&project, 5) && header.metadata().unwrap().len() > 1000);
    project.judge("clean").exits(0);
    assert_eq!(compiled_headers(&project).len(), 0);
}

#[test]
fn a_header_of_the_user_s_that_has_a_system_header_s_name_wins() {
    needs!("g++ --version");
    let project = Project::with("s.cc", "");
    project
        .write("judge.toml", "[languages.cpp]\nflags = ['-Ilib']")
        .write("lib/other.h", "");
    assert_eq!(
        [1, 2, 3].map(|number| edit_uses_a_header(&project, number)),
        [false; 3]
    );
    project
        .write("lib/iostream", "#error own")
        .run("")
        .is("CE")
        .says("#error own");
}

#[test]
fn a_header_never_reaches_another_source_of_the_program() {
    needs!("g++ --version");
    let project = Project::with("s.cc", "");
    assert!([1, 2, 3].map(|number| edit_uses_a_header(&project, number))[2]);
    project.write("problems/p/part.cc", "void f() { std::cout << 1; }");
    let (report, _) = run_noting_calls(&project, "", GCC);
    report.is("AC").says("does not need problems/p/part.cc");
}

#[test]
fn the_fast_input_is_compiled_once() {
    needs!("g++ --version");
    // With untied streams, `printf` is written last.
    let code = |number| {
        format!(
            "#include <cstdio>\n{START}\
             int main() {{ printf(\"a\"); std::cout << \"b\" << std::endl; }} // {number}"
        )
    };
    let project = Project::with("a.cc", &code(1));
    project
        .write("problems/p/b.cc", code(2))
        .case("p/1", "", "b\na");
    let (report, calls) = run_noting_calls(&project, "-j 1 --compiler P1++", GCC);
    report.is("AC");
    assert_eq!(
        calls.iter().filter(|call| call.contains("unit.o")).count(),
        2,
        "{calls:#?}"
    );
    assert_eq!(calls.len(), 3);
}

#[test]
fn the_headers_that_were_used_longest_ago_go_when_they_take_too_much() {
    let project = Project::with("s.sh", "echo 5");
    for (age, name) in [(1, "new"), (2, "middle"), (3, "old")] {
        let folder = format!(".judge/precompiled/{name}");
        project.write(&format!("{folder}/record"), "");
        let header = File::create(project.path(&format!("{folder}/headers.h.gch"))).unwrap();
        header.set_len(120 << 20).unwrap();
        let last_use = SystemTime::now() - Duration::from_secs(age);
        let folder = File::open(project.path(&folder)).unwrap();
        folder.set_modified(last_use).unwrap();
    }
    project.judge("").exits(0);
    assert!(
        compiled_headers(&project).len() == 2 && !project.path(".judge/precompiled/old").exists()
    );
}
