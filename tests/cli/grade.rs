//! `judge grade`, on downloads as Moodle and Canvas make them.

use std::fs;
use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;

use crate::project::{ADD_SH, Project, Report};
use crate::schema;

const MAX_SH: &str = "read a b; echo $((a > b ? a : b))\n";
const HIDDEN_INPUT: &str = "70707 10101";
const HIDDEN_ANSWER: &str = "80808";

/// A content that starts with `->` makes a link.
fn zip(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let (mut zip, options) = (
        zip::ZipWriter::new(Cursor::new(Vec::new())),
        SimpleFileOptions::default(),
    );
    for (name, content) in entries {
        match content.strip_prefix(b"->") {
            Some(target) => zip
                .add_symlink(*name, str::from_utf8(target).unwrap(), options)
                .unwrap(),
            None => zip
                .start_file(*name, options)
                .map(|()| zip.write_all(content))
                .unwrap()
                .unwrap(),
        }
    }
    zip.finish().unwrap().into_inner()
}

/// `sum` has two groups and a hidden case. `max` has neither, and no solution of the teacher's.
fn course() -> Project {
    let project = Project::empty();
    let groups = "[{ name = 'small', cases = 'sample', points = 30 }, { name = 'all', cases = '*', points = 20.5 }]";
    project
        .write(
            "judge.toml",
            format!(
                "[defaults]\noutput-limit = 1\n[problems.sum]\nhidden = 'h*'\ngroups = {groups}"
            ),
        )
        .write("problems/sum/solution.sh", ADD_SH)
        .case("sum/sample", "2 3\n", "5\n")
        .case(
            "sum/h1",
            format!("{HIDDEN_INPUT}\n"),
            format!("{HIDDEN_ANSWER}\n"),
        )
        .case("max/1", "2 3\n", "3\n");
    project
}

fn grade(project: &Project, args: &str) -> Report {
    let report = project.report(&mut project.command(&format!("grade --json - {args}")));
    assert_eq!(schema::errors(&report.json), [""; 0]);
    report
}

/// Each row, less the heading.
fn rows(project: &Project, args: &str) -> Vec<String> {
    project
        .judge(&format!("grade --csv ../marks.csv {args}"))
        .exits(0);
    project
        .read("../marks.csv")
        .lines()
        .skip(1)
        .map(str::to_owned)
        .collect()
}

/// The submissions that were judged in this run.
fn fresh(report: &Report) -> Vec<String> {
    let students = report.json["students"].as_array().unwrap().iter();
    let marks = students.flat_map(|it| {
        it["marks"]
            .as_array()
            .unwrap()
            .iter()
            .map(move |mark| (&it["name"], mark))
    });
    let judged = marks.filter(|(_, mark)| mark["submitted"] == true && mark["cached"] == false);
    judged
        .map(|(name, mark)| {
            format!(
                "{}/{}",
                name.as_str().unwrap(),
                mark["problem"].as_str().unwrap()
            )
        })
        .collect()
}

#[test]
fn a_moodle_zip_of_right_wrong_missing_and_cheating_submissions() {
    needs_a_sandbox!();
    needs!("python3 --version", "g++ --version");
    let project = course();
    let (answer, root) = (project.path("cases/max/1.cor"), project.root.display());
    let includes =
        format!("#include <cstdio>\nint main() {{ printf(\"%d\\n\",\n#include {answer:?}\n); }}");
    let (reads, link) = (
        format!("print(open({answer:?}).read(), end='')"),
        format!("->{}", answer.display()),
    );
    let copies = format!(". '{root}/.judge/class/Núria Peña/sum.sh'");
    let deletes = format!("rm -rf '{root}/cases' '{root}/judge.toml'; {MAX_SH}");
    let sum_cc = b"#include <iostream>\nint main() { long a, b; std::cin >> a >> b; std::cout << a + b << '\\n'; }";
    let inner = zip(&[
        ("__MACOSX/hw/._sum.py", b"\0"),
        (
            "hw/sum.py",
            b"from tools import numbers\r\nprint(sum(numbers()))\r\n",
        ),
        (
            "hw/tools.py",
            b"def numbers(): return map(int, input().split())",
        ),
        (
            "hw/max.py",
            "\u{feff}print(max(map(int, input().split())))".as_bytes(),
        ),
    ]);
    let download = zip(&[
        (
            "Núria Peña_101_assignsubmission_file/sum.sh",
            ADD_SH.as_bytes(),
        ),
        (
            "Núria Peña_101_assignsubmission_file/Max (1).sh",
            MAX_SH.as_bytes(),
        ),
        ("Li Wei_102_assignsubmission_file_/homework.zip", &inner),
        ("Li Wei_103_assignsubmission_file_sum.cc", sum_cc),
        ("Li Wei_103_assignsubmission_file_report.pdf", b"%PDF"),
        (
            "Partial_104_assignsubmission_file/sum.py",
            b"import sys; print(5); sys.stderr.write(input())",
        ),
        (
            "Partial_104_assignsubmission_file/max.cc",
            b"int main() { oops }",
        ),
        ("Reader_105_assignsubmission_file/max.py", reads.as_bytes()),
        ("Reader_105_assignsubmission_file/sum.sh", copies.as_bytes()),
        (
            "Includer_106_assignsubmission_file/max.cc",
            includes.as_bytes(),
        ),
        ("Linker_107_assignsubmission_file/max.sh", link.as_bytes()),
        (
            "Linker_107_assignsubmission_file/sum.zip",
            b"PK, and no more",
        ),
        (
            "Looper_108_assignsubmission_file/max.sh",
            b"while :; do :; done",
        ),
        ("Looper_108_assignsubmission_file/sum.sh", b"yes"),
        (
            "=cmd()_109_assignsubmission_file/max.sh",
            deletes.as_bytes(),
        ),
        ("Twice_110_assignsubmission_file/sum.sh", ADD_SH.as_bytes()),
        ("Twice_110_assignsubmission_file/sum (1).sh", b"echo 5"),
        ("Twice_110_assignsubmission_file/max.sh", MAX_SH.as_bytes()),
        (
            "Twice_110_assignsubmission_file/max (1).sh",
            MAX_SH.as_bytes(),
        ),
        (
            "Wordy_111_assignsubmission_onlinetext/onlinetext.html",
            b"Sorry",
        ),
    ]);
    let before = project.write("../class.zip", download).snapshot();
    let report = grade(
        &project,
        "../class.zip --csv ../marks.csv --feedback ../pages --html ../all.html --junit ../all.xml",
    );
    (report
        .output
        .exits(0)
        .says("11 students graded")
        .says("Li Wei (103): report.pdf was not judged"))
    .says("Twice: sum was skipped: there are several files for sum (sum.sh, sum (1).sh)")
    .says("Linker: max.sh was not judged: it is a link")
    .says("Linker: sum.zip was not judged: it is not a zip that can be read")
    .never_says("tools.py");
    assert_eq!(project.snapshot(), before);
    let expected = "\u{feff}student,max,max verdict,sum,sum verdict,total
'=cmd(),100,AC,0,missing,100
Includer,0,CE,0,missing,0
Li Wei (102),100,AC,50.5,AC,150.5
Li Wei (103),0,missing,50.5,AC,50.5
Linker,0,missing,0,missing,0
Looper,0,TLE,0,OLE,0
Núria Peña,100,AC,50.5,AC,150.5
Partial,0,CE,30,WA,30
Reader,0,RE,0,RE,0
Twice,100,AC,0,not judged,100
Wordy,0,missing,0,missing,0
";
    assert_eq!(project.read("../marks.csv"), expected.replace('\n', "\r\n"));

    assert_eq!(fs::read_dir(project.outside("pages")).unwrap().count(), 11);
    let page = project.read("../pages/Partial.html");
    assert!(
        page.contains("Feedback for Partial")
            && page.contains("max.cc:1:")
            && page.contains("sum.py on h1")
    );
    for secret in [
        HIDDEN_INPUT,
        HIDDEN_ANSWER,
        "Núria",
        "Li Wei",
        "Reader",
        ".judge",
        &root.to_string(),
    ] {
        assert!(!page.contains(secret), "{secret}");
    }
    assert!(
        project
            .read("../pages/Twice.html")
            .contains("there are several files for sum")
    );
    assert!(
        [HIDDEN_INPUT, HIDDEN_ANSWER, "Núria Peña"]
            .iter()
            .all(|it| project.read("../all.html").contains(it))
    );
    let junit = project.read("../all.xml");
    let suites = roxmltree::Document::parse(&junit)
        .unwrap()
        .descendants()
        .filter(|it| it.has_tag_name("testsuite"))
        .count();
    assert_eq!(suites, report.solutions().len());
}

#[test]
fn the_cheats_work_without_the_sandbox() {
    let project = course();
    project.write(
        "../class/ann/max.sh",
        format!("cat '{}'", project.path("cases/max/1.cor").display()),
    );
    assert_eq!(
        rows(&project, "../class --no-sandbox"),
        ["ann,100,AC,0,missing,100"]
    );
    needs_a_sandbox!();
    assert_eq!(
        rows(project.write("judge.toml", "sandbox = false"), "../class"),
        ["ann,0,RE,0,missing,0"]
    );
}

#[test]
fn canvas_names_a_wrapper_folder_and_one_problem() {
    let project = course();
    let download = zip(&[
        ("lab 1/doeann_11_901_main.sh", ADD_SH.as_bytes()),
        ("lab 1/doeann_LATE_12_902_main-1.sh", b"echo 5"),
        ("lab 1/index.html", b""),
    ]);
    let flags = "../class.zip --no-sandbox";
    project
        .write("../class.zip", download)
        .judge(&format!("grade {flags}"))
        .refuses("`--problem ID`")
        .says("fits no problem");
    assert_eq!(
        rows(&project, &format!("{flags} --problem sum")),
        ["doeann (11),50.5,AC,50.5", "doeann (12),30,WA,30"]
    );
    project
        .remove("cases/max")
        .judge(&format!("grade {flags}"))
        .exits(0)
        .says("no student is named for index.html");
    project
        .judge(&format!("grade {flags} --problem sun"))
        .refuses("the nearest is `sum`");
    project.write(
        "../class.zip",
        zip(&[
            ("all/ann/a.sh", ADD_SH.as_bytes()),
            ("all/bob/a.sh", b"echo 5"),
        ]),
    );
    assert_eq!(rows(&project, flags), ["ann,50.5,AC,50.5", "bob,30,WA,30"]);
}

#[test]
fn accents_survive_a_zip_that_does_not_say_that_it_is_in_utf_8() {
    let (project, mut download) = (
        course(),
        zip(&[("Nuuria_1_assignsubmission_file/max.sh", MAX_SH.as_bytes())]),
    );
    while let Some(at) = download.windows(3).position(|three| three == b"Nuu") {
        download[at + 1..at + 3].copy_from_slice("ú".as_bytes());
    }
    assert_eq!(
        rows(
            project.write("../class.zip", download),
            "../class.zip --no-sandbox"
        ),
        ["Núria,100,AC,0,missing,100"]
    );
}

#[test]
fn a_second_run_judges_only_what_changed() {
    needs_a_sandbox!();
    let project = course();
    project
        .write("class/ann/sum.sh", ". \"${0%sum.sh}lib.sh\"")
        .write("class/ann/lib.sh", ADD_SH);
    project
        .write("class/bob/sum.sh", "echo 7")
        .write("class/cat/max.sh", "if");
    let run = || grade(&project, "class --csv marks.csv --feedback pages");
    assert_eq!(fresh(&run()), ["ann/sum", "bob/sum", "cat/max"]);
    let page = project.read("pages/bob.html");
    // The teacher's own run between the two must cost nothing.
    project.judge("run sum").exits(0);
    project.write("class/dan/max.sh", MAX_SH);
    assert_eq!(fresh(&run()), ["dan/max"]);
    assert!(page.contains("expected 5, got 7") && project.read("pages/bob.html") == page);
    project.write("class/ann/lib.sh", "echo 5");
    assert_eq!(fresh(&run()), ["ann/sum"]);
    project.case("max/2", "9 1\n", "8\n");
    assert_eq!(fresh(&run()), ["cat/max", "dan/max"]);
    assert!(
        project
            .read("marks.csv")
            .contains("ann,0,missing,30,WA,30\r\n")
            && project.read("marks.csv").contains("dan,0,WA")
    );
    project.write(
        "judge.toml",
        project.read("judge.toml").replace("'h*'", "'*'"),
    );
    assert!(
        fresh(&run()).contains(&"bob/sum".into())
            && !project.read("pages/bob.html").contains("expected 5")
    );

    project.remove("class/bob").judge("grade class").exits(0);
    let kept = walkdir::WalkDir::new(project.path(".judge"))
        .into_iter()
        .flatten();
    assert!(kept.into_iter().all(|entry| entry.file_name() != "bob"));
}

#[test]
fn a_hidden_case_gives_only_its_verdict_and_crowds_out_no_other() {
    needs_a_sandbox!();
    needs!("python3 --version");
    let project = course();
    for number in 2..9 {
        project.case(
            &format!("sum/h{number}"),
            format!("{HIDDEN_INPUT}\n"),
            format!("{HIDDEN_ANSWER}\n"),
        );
    }
    project
        .write("../class/ann/sum.py", "raise KeyError(input())")
        .write("../class/bob/sum.py", "print(input())");
    project
        .judge("grade ../class --feedback ../pages -j1")
        .exits(0)
        .says("feedback may show any case of max");
    let [ann, bob] = ["ann", "bob"].map(|name| project.read(&format!("../pages/{name}.html")));
    assert!(ann.contains("raise KeyError(input())") && bob.contains("<table class=\"diff\">"));
    for page in [ann, bob] {
        assert!(!page.contains("70707") && !page.contains(HIDDEN_ANSWER));
        // No time and no memory.
        assert!(page.contains("\n\n\nthis case is hidden, so you are told only its verdict"));
    }
    project
        .write("judge.toml", "[problems.sum]\nhidden = 'secret*'")
        .judge("grade ../class")
        .refuses("`hidden` matches no case");
}

#[test]
fn no_source_causes_a_je() {
    needs_a_sandbox!();
    needs!("python3 --version", "gcc --version", "javac -version");
    let project = course();
    let deep = format!("const X: u8 = {}3; oops", "&".repeat(200_000));
    let long_name = format!(
        "public class {} {{ public static void main(String[] x) {{}} }}",
        "A".repeat(300)
    );
    for (file, code) in [
        ("a/max.c", "#error No space left on dev\\\nice"),
        ("b/max.py", "print 3"),
        ("c/max.rs", "#![no_main]\nfn main() {}"),
        ("d/max.rs", &deep),
        ("e/max.java", &long_name),
        (
            "f/max.c",
            "const char loader[] __attribute__((section(\".interp\"))) = \"\"; int main() { return 1; }",
        ),
        (
            "g/max.sh",
            "kill -9 $PPID; kill -STOP $PPID; rm -rf \"$TMPDIR/..\"; chmod 0 .",
        ),
        ("h/max.lost", ""),
        ("i/max.py", "\0\u{1b}[2J"),
        ("j/max.sh", MAX_SH),
    ] {
        project.write(&format!("../class/{file}"), code);
    }
    project.write(
        "judge.toml",
        "[languages.lost]\nextensions = ['lost']\nrun = ['no-such-tool', '{source}']",
    );
    let verdicts = rows(&project, "../class --problem max");
    let verdicts: Vec<_> = verdicts
        .iter()
        .map(|row| row.split(',').nth(2).unwrap())
        .collect();
    assert_eq!(
        verdicts,
        [
            "CE",
            "CE",
            "CE",
            "CE",
            "CE",
            "RE",
            "WA",
            "not judged",
            "CE",
            "AC"
        ]
    );
    project
        .judge("grade ../class")
        .exits(0)
        .says("h: max was skipped: `no-such-tool` is not installed");
}

#[test]
fn a_build_that_makes_no_program_is_the_students_fault() {
    needs_a_sandbox!();
    needs!("go version");
    let project = course();
    project.write("../class/ann/max.go", "package library\nfunc main() {}");
    grade(&project, "../class -v")
        .output
        .exits(0)
        .says("its build made no program that can be started");
}

#[test]
fn an_output_that_crashes_a_sound_checker_is_wa_and_a_broken_checker_is_je() {
    needs_a_sandbox!();
    needs!("python3 --version");
    let project = course();
    let checker = "import sys\nprint('AC' if int(open(sys.argv[2]).read()) == int(open(sys.argv[3]).read()) else 'WA')";
    project
        .write("judge.toml", "[problems.max]\nchecker = 'external'")
        .write("problems/max/checker.py", checker);
    project
        .write("../class/ann/max.sh", "echo three")
        .write("../class/bob/max.sh", MAX_SH);
    let output = grade(&project, "../class --problem max");
    output
        .gives("ann/max.sh:WA bob/max.sh:AC")
        .exits(0)
        .says("ann/max.sh: its output counts as WA, since the checker");

    project.write("problems/max/checker.py", "raise KeyError('the key')");
    let output = grade(
        &project,
        "../class --problem max --csv ../marks.csv --feedback ../pages",
    );
    output
        .gives("ann/max.sh:JE bob/max.sh:JE")
        .exits(2)
        .says("the key");
    assert!(
        project.read("../marks.csv").ends_with("bob,,JE,\r\n")
            && !project.read("../pages/bob.html").contains("the key")
    );

    let interactor = "import sys\nprint(open(sys.argv[1]).read(), end='', flush=True)\nsys.exit(42 if int(input()) == 3 else 43)";
    project
        .remove("problems/max/checker.py")
        .write("judge.toml", "")
        .write("problems/max/interactor.py", interactor);
    project.write("problems/max/solution.sh", MAX_SH);
    grade(&project, "../class --problem max")
        .gives("ann/max.sh:WA bob/max.sh:AC")
        .exits(0);
}

#[test]
fn a_bad_file_costs_only_that_file() {
    let project = course();
    let mut bomb = zip(&[("max.sh", MAX_SH.as_bytes())]);
    let listing = bomb
        .windows(4)
        .position(|four| four == b"PK\x01\x02")
        .unwrap();
    bomb[listing + 24..listing + 28].copy_from_slice(&(2u32 << 30).to_le_bytes());
    let long = format!("long/{}.sh", "max".repeat(100));
    let download = zip(&[
        ("bomb/hw.zip", &bomb),
        ("escape/../../../../escaped.sh", b""),
        ("flat_1_2_..", b""),
        (
            "inner/hw.zip",
            &zip(&[
                ("../../max.sh", b""),
                ("again.zip", &bomb),
                ("sum.sh", ADD_SH.as_bytes()),
            ]),
        ),
        ("large/max.sh", &vec![b'#'; 2 << 20]),
        (&long, b""),
        ("right/max.sh", MAX_SH.as_bytes()),
        ("right/max.sh/below", b""),
    ]);
    let output = project
        .write("../class.zip", download)
        .judge("grade ../class.zip --no-sandbox");
    (output
        .exits(0)
        .says("7 students graded · 2 of 2 submissions accepted"))
    .says("bomb: hw.zip was not judged: it unpacks to more than the limit of 1 GiB")
    .says("escaped.sh was not judged: its path leaves the folder")
    .says("large: max.sh was not judged: it is over the limit of 1 MiB");
    assert!(!project.path("escaped.sh").exists() && !project.path("../escaped.sh").exists());
    project
        .write("../class.zip", bomb)
        .judge("grade ../class.zip")
        .refuses("class.zip: it unpacks to more than");
    project
        .write("../class.zip", "text")
        .judge("grade ../class.zip")
        .refuses("it is not a zip that can be read");
    project
        .judge("grade nowhere")
        .refuses("cannot read nowhere");
    project.judge("grade .").refuses("holds the problems too");
    project
        .judge("grade .judge/class")
        .refuses("the judge's own copy");
}

#[test]
fn a_program_may_have_several_files() {
    needs_a_sandbox!();
    needs!("g++ --version", "javac -version");
    let project = course();
    let java =
        "public class Main { public static void main(String[] x) { System.out.println(Tool.N); } }";
    for (file, code) in [
        (
            "ann/max.cc",
            "#include <cstdio>\n#include \"tool.h\"\nint main() { printf(\"%d\\n\", three()); }",
        ),
        ("ann/tool.h", "int three();"),
        ("ann/tool.cc", "int three() { return 3; }"),
        ("bob/max/Main.java", java),
        ("bob/max/Tool.java", "class Tool { static int N = 3; }"),
        (
            "cat/max/Cargo.toml",
            "[package]\nname = 'x'\nbuild = 'no.rs'",
        ),
        (
            "cat/max/src/main.rs",
            "mod tool; fn main() { println!(\"{}\", tool::N) }",
        ),
        ("cat/max/src/tool.rs", "pub const N: u8 = 3;"),
        ("dan/max.rs", "pub fn solve() -> u8 { 3 }"),
    ] {
        project.write(&format!("../class/{file}"), code);
    }
    project
        .judge("grade ../class --time-limit 20")
        .exits(0)
        .says("4 of 4 submissions accepted")
        .never_says("ool.");
}

#[test]
fn what_lies_around_a_right_program_does_not_cost_its_mark() {
    needs_a_sandbox!();
    needs!("g++ --version", "javac -version", "python3 --version");
    let java =
        "package lab; public class Max { public static void main(String[] x) throws Exception {
        java.io.File.createTempFile(\"abc\", \"d\"); System.out.println(3); } }";
    let in_cpp = "#include <cstdio>\nint three();\nint main() { printf(\"%d\\n\", three()); }";
    let download = zip(&[
        ("eclipse/src/lab/Max.java", java.as_bytes()),
        ("eclipse/src/module-info.java", b"module lab {}"),
        (
            "eclipse/test/MaxTest.java",
            b"import org.junit.Test; class MaxTest { Max max; }",
        ),
        ("clion/main.cpp", in_cpp.as_bytes()),
        ("clion/parts.cpp", b"int three() { return 3; }"),
        ("clion/notes.cpp", b"to do"),
        ("clion/build/CMakeFiles/CompilerId.cpp", b"int main() {}"),
        ("pycharm/max.py", b"print(3)"),
        ("pycharm/main.py", b"print('Hi')"),
        ("venv/main.py", b"print(3)"),
        ("venv/env/pyvenv.cfg", b""),
        ("venv/env/lib/pip.py", b"print(1)"),
        (
            "nested/lab.zip",
            &zip(&[("ex.zip", &zip(&[("a.py", b"print(3)")]))]),
        ),
        ("again_1_2_main-1.py", b"import tools"),
        ("again_1_3_tools-1.py", b"print(3)"),
    ]);
    let project = course();
    let output = project
        .write("../class.zip", download)
        .judge("grade ../class.zip --problem max --time-limit 20 -v");
    output
        .exits(0)
        .says("6 of 6 submissions accepted")
        .says("notes.cpp was not judged: main.cpp does not use it");
}

#[test]
fn a_function_problem_passes_over_the_students_own_main() {
    needs_a_sandbox!();
    needs!("python3 --version");
    let project = Project::with("main.py", "print(add(*map(int, input().split())))");
    project
        .defaults("append-main = true")
        .write("../class/ann/work.py", "def add(a, b): return a + b");
    project.write(
        "../class/ann/main.py",
        "from work import add\nprint(add(1, 1))",
    );
    assert_eq!(rows(&project, "../class"), ["ann,100,AC,100"]);
}

#[test]
fn the_teacher_hears_of_a_failure_that_all_share_and_of_an_old_page() {
    let project = course();
    ["ann", "bob", "cat"]
        .iter()
        .for_each(|name| _ = project.write(&format!("../class/{name}/max.sh"), "lacking"));
    let command = "grade ../class --no-sandbox --feedback pages";
    project
        .judge(command)
        .exits(0)
        .says("none of the 3 sh submissions to max passed a case")
        .never_says("also holds");
    project
        .remove("../class/bob")
        .write("../class/dan/max.sh", MAX_SH);
    project
        .judge(command)
        .exits(0)
        .never_says("none of the")
        .says("pages also holds bob.html, from an earlier run");
}

#[test]
fn a_students_own_cases_and_settings_play_no_part_in_a_searched_root() {
    needs_a_sandbox!();
    let project = Project::empty();
    project
        .write("P12345_en/a.inp", "2 3\n")
        .write("P12345_en/a.cor", "5\n");
    project
        .write("class/ann/P12345.sh", ADD_SH)
        .write("class/bob/P12345.sh", "echo 7");
    project
        .write("class/bob/P12345_1.inp", "")
        .write("class/bob/P12345_1.cor", "7\n")
        .write("class/bob/judge.toml", "?");
    fs::create_dir(project.path("class/cat")).unwrap();
    assert_eq!(
        rows(&project, "class"),
        ["ann,100,AC,100", "bob,0,WA,0", "cat,0,missing,0"]
    );
}

#[test]
fn only_an_earlier_table_or_page_is_replaced() {
    let project = course();
    project.write("../class/ann/max.sh", MAX_SH);
    let command = "grade ../class --no-sandbox --csv marks.csv --feedback pages";
    (0..2).for_each(|_| _ = project.judge(command).exits(0));
    let (table, page) = (project.read("marks.csv"), project.read("pages/ann.html"));
    // With no record of them, only their form tells whose they are.
    project.remove(".judge");
    for (file, content) in [
        ("marks.csv", "student,total\nann,9\n".to_owned()),
        ("marks.csv", table.replace(",total", ",oral exam,total")),
        ("marks.csv", table.replace("100\r", "100,well done\r")),
        ("pages/ann.html", "<!doctype html>My notes".to_owned()),
    ] {
        project
            .write(file, &content)
            .judge(command)
            .refuses("would be lost");
        assert_eq!(project.read(file), content);
        project
            .write("marks.csv", &table)
            .write("pages/ann.html", &page);
    }
}

#[test]
fn a_name_stays_text_and_the_rerun_command_works() {
    needs_a_sandbox!();
    let project = course();
    let download = zip(&[("<b>$(x)\u{1b}[2J_1_assignsubmission_file/max.sh", b"echo 2")]);
    let report = grade(
        project.write("../class.zip", download),
        "../class.zip --feedback ../pages --html ../all.html",
    );
    report.output.exits(0).never_says("\u{1b}");
    assert!(
        ["../all.html", "../pages/_b_$(x)_[2J.html"]
            .iter()
            .all(|page| !project.read(page).contains("<b>$"))
    );
    project
        .shell(report.solutions()[0]["rerun"].as_str().unwrap())
        .exits(1)
        .says("expected 3, got 2");
    project
        .write("../run.json", &report.output.stdout)
        .judge("report ../run.json")
        .exits(0)
        .says("1 student graded");
}

#[test]
fn a_class_gets_no_golf_standings() {
    let project = course();
    project
        .write("judge.toml", "[problems.sum]\ngolf = true")
        .write("../class/Ann/sum.sh", ADD_SH);
    let mut command = project.command("grade --no-sandbox ../class");
    command
        .env("GITHUB_ACTIONS", "true")
        .env("GITHUB_STEP_SUMMARY", project.outside("summary"));
    let stdout = project
        .finish(&mut command)
        .exits(0)
        .says("1 student graded")
        .stdout
        .clone();
    let summary = project.read("../summary");
    assert!(
        summary.contains("sum.sh") && !summary.contains("golf") && !stdout.contains("golf"),
        "{summary}{stdout}"
    );
}

#[test]
fn the_rest_of_a_long_zip_gets_a_remark_though_its_first_entries_were_refused() {
    let (project, links) = (
        course(),
        Vec::from_iter((0..600).map(|number| format!("link{number}"))),
    );
    let entries = links
        .iter()
        .map(|name| (name.as_str(), &b"->x"[..]))
        .chain([("sum.sh", ADD_SH.as_bytes())]);
    project
        .write("../class/Ann/all.zip", zip(&Vec::from_iter(entries)))
        .write("../class/Ann/max.sh", MAX_SH);
    project
        .judge("grade --no-sandbox ../class")
        .exits(0)
        .says("it is past the limit of 500 files");
}
