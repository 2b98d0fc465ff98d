//! Precompiled headers and the quicker linker never change a result.

use std::fs::{self, File};
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use crate::project::{Project, Report};

const START: &str = "#include <iostream>\n";
const ADD: &str = "int main() { int a, b; std::cin >> a >> b; std::cout << a + b << '\\n'; }\n";

/// Puts a `g++` on the path that notes its arguments. Unless `is_gnu`, the judge takes no shortcut with it.
fn run_noting(project: &Project, args: &str, is_gnu: bool) -> (Report, Vec<String>) {
    let version = if is_gnu {
        ""
    } else {
        "[ $1 = --version ] && exec echo another compiler"
    };
    let log = project.outside("calls");
    let script = format!(
        "{version}\n[ $1 = --version ] || echo \"$@\" >> {log}\nPATH=${{PATH#*:}} exec g++ \"$@\""
    );
    project.script("../bin/g++", &script).write("../calls", "");
    let path = format!(
        "{}:{}",
        project.outside("bin"),
        std::env::var("PATH").unwrap()
    );
    let mut command = project.command(&format!("run --json - {args}"));
    let report = project.report(command.env("PATH", path));
    (
        report,
        project.read("../calls").lines().map(Into::into).collect(),
    )
}

fn headers(project: &Project) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(project.path(".judge"))
        .into_iter()
        .flatten();
    entries
        .map(|entry| entry.into_path())
        .filter(|path| path.extension().is_some_and(|it| it == "gch"))
        .collect()
}

/// Says whether the last call of the compiler took a header.
fn edit(project: &Project, args: &str, number: u32) -> bool {
    let (report, calls) = run_noting(
        project.write("problems/p/s.cc", format!("{START}{ADD}// {number}")),
        args,
        true,
    );
    report.is("AC");
    calls.last().unwrap().contains("-include")
}

#[test]
fn tricky_sources_get_the_same_results_with_and_without() {
    needs!("g++ --version");
    let prints = |value: &str| format!("int main() {{ std::cout << ({value}) << '\\n'; }}\n");
    let sources = [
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
                "{START}#define int long long\nsigned main() {{ std::cout << sizeof(int) - 3 << '\\n'; }}"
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
    ];
    let results = [true, false].map(|is_gnu| {
        let project = Project::with("vector", "#define OWN 5");
        // These come first, and have both headers compiled.
        for number in 0..3 {
            project.write(
                &format!("problems/p/{number}.cc"),
                format!("{START}#include <vector>\n{ADD}// {number}"),
            );
            project.write(
                &format!("problems/p/{number}b.cc"),
                format!("{START}{ADD}// {number}"),
            );
        }
        sources
            .iter()
            .for_each(|(name, _, code)| _ = project.write(&format!("problems/p/{name}.cc"), code));
        let (report, calls) = run_noting(&project, "-j 1", is_gnu);
        let shortened = calls
            .iter()
            .filter(|call| call.contains("-include"))
            .count();
        assert!(
            if is_gnu {
                shortened >= 10
            } else {
                shortened == 0
            },
            "{calls:#?}"
        );
        let result = |(name, verdict, _): &(&str, &str, String)| {
            let solution = report
                .solutions()
                .into_iter()
                .find(|it| it["name"] == format!("{name}.cc"))
                .unwrap();
            assert_eq!(
                solution["verdict"], *verdict,
                "{name}\n{}",
                report.output.stderr
            );
            // A linker names a temporary file.
            let lines = solution["detail"]["compiler"]["lines"]
                .as_array()
                .filter(|_| !solution["detail"]["location"].is_null());
            (solution["message"].clone(), lines.cloned())
        };
        Vec::from_iter(sources.iter().map(result))
    });
    assert_eq!(results[0], results[1]);
}

#[test]
fn the_third_build_makes_the_header_and_damage_makes_it_again() {
    needs!("g++ --version");
    let project = Project::with("s.cc", "");
    assert_eq!(
        [1, 2, 3, 4].map(|number| edit(&project, "", number)),
        [false, false, true, true]
    );
    let [header] = &headers(&project)[..] else {
        panic!()
    };
    fs::write(header, "damaged").unwrap();
    assert!(edit(&project, "", 5) && header.metadata().unwrap().len() > 1000);
    project.judge("clean").exits(0);
    assert_eq!(headers(&project).len(), 0);
}

#[test]
fn a_header_of_the_user_s_that_has_a_system_header_s_name_wins() {
    needs!("g++ --version");
    let project = Project::with("s.cc", "");
    project
        .write("judge.toml", "[languages.cpp]\nflags = ['-Ilib']")
        .write("lib/other.h", "");
    assert_eq!(
        [1, 2, 3].map(|number| edit(&project, "", number)),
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
    assert!([1, 2, 3].map(|number| edit(&project, "", number))[2]);
    run_noting(
        project.write("problems/p/part.cc", "void f() { std::cout << 1; }"),
        "",
        true,
    )
    .0
    .is("CE");
}

#[test]
fn the_fast_input_is_compiled_once() {
    needs!("g++ --version");
    // With untied streams, `printf` is written last.
    let code = |number| {
        format!(
            "#include <cstdio>\n{START}int main() {{ printf(\"a\"); std::cout << \"b\" << std::endl; }} // {number}"
        )
    };
    let project = Project::with("a.cc", &code(1));
    project
        .write("problems/p/b.cc", code(2))
        .case("p/1", "", "b\na");
    let (report, calls) = run_noting(&project, "-j 1 --compiler P1++", true);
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
    assert!(headers(&project).len() == 2 && !project.path(".judge/precompiled/old").exists());
}
