//! A student's fault is never a JE, and a teacher's fault is never a student's mark.

use super::course::{MAX_SH, course, grade, rows};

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
            "const char loader[] __attribute__((section(\".interp\"))) = \"\"; int main() { \
             return 1; }",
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
    let checker = "import sys\n\
                   print('AC' if int(open(sys.argv[2]).read()) == int(open(sys.argv[3]).read()) \
                   else 'WA')";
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

    let interactor = "import sys\nprint(open(sys.argv[1]).read(), end='', flush=True)\n\
                      sys.exit(42 if int(input()) == 3 else 43)";
    project
        .remove("problems/max/checker.py")
        .write("judge.toml", "")
        .write("problems/max/interactor.py", interactor);
    project.write("problems/max/solution.sh", MAX_SH);
    grade(&project, "../class --problem max")
        .gives("ann/max.sh:WA bob/max.sh:AC")
        .exits(0);
}
