//! Downloads from Jutge.org and `oj`, among a student's own files.

use super::examples::students_repository;
use crate::pngs::{Image, RGB, WHITE};
use crate::project::{ADD_SH, Project};
use crate::running::shared_folder;

#[test]
fn a_download_is_judged_in_place_and_left_as_it_was() {
    let project = Project::empty();
    project
        .download("P68688_en")
        .write("P68688_en/main.sh", ADD_SH)
        .write("P68688_en/sample.out", "mine")
        .write("P68688_en/a.out", "")
        .write("P68688_en/try.sh", "echo 6");
    let before = project.snapshot();
    for args in ["", "P68688_en", "-C P68688_en", "P68688"] {
        project.run(args).gives("main.sh:AC try.sh:WA").exits(1);
    }
    project
        .run("P68688_en/main.sh")
        .gives("main.sh:AC")
        .exits(0);
    assert_eq!(project.snapshot(), before);
}

#[test]
fn a_graphic_download_holds_png_bytes_in_its_cor() {
    let project = Project::empty();
    let png = Image::filled(2, 2, WHITE).png(RGB);
    project
        .download("X12345_ca")
        .write("X12345_ca/sample.cor", &png)
        .write("X12345_ca/files/drawn", &png)
        .write("X12345_ca/main.sh", "cp drawn output.png");
    project.run("").is("AC");
}

#[test]
fn a_read_only_folder_works() {
    let project = Project::empty();
    project
        .download("P68688_en")
        .write("P68688_en/main.sh", ADD_SH)
        .shell("chmod -R a-w .");
    let report = project.report(
        project
            .unprivileged("run --json -")
            .env("XDG_CACHE_HOME", shared_folder(&project)),
    );
    project.shell("chmod -R u+w .");
    report.is("AC");
    assert!(!project.path(".judge").exists());
}

#[test]
fn a_student_s_repository_is_tied_together_by_ids() {
    needs!("g++ --version");
    let project = Project::empty();
    students_repository(&project);
    let report = project.run("");
    report
        .gives(
            "P22222.cc:AC 14 - P37257 - Creu.cc:WA P37257_0.cc:AC P37257_draft.cc:- program.cc:AC",
        )
        .exits(1);
    report
        .output
        .says("2 sources with no cases")
        .says("1 problem with no solution (P99999)")
        .says("1 case file without the other half")
        .says("it has no `main`");
    assert_eq!(report.solutions()[2]["cases"].as_array().unwrap().len(), 2);
    project
        .run("'lab 1/P37257_0.cc'")
        .gives("P37257_0.cc:AC")
        .exits(0);
    project
        .judge("run 'lab 2/P55555.cc'")
        .refuses("Unzip the problem's download anywhere below");
}

#[test]
fn a_flat_folder_with_scratch_cases_is_judged_only_by_name() {
    let project = Project::empty();
    for number in 0..11 {
        project.write(&format!("exercise{number}.sh"), ADD_SH);
    }
    project
        .download(".")
        .judge("")
        .refuses("11 sources that nothing marks as a solution");
    project.run("exercise7.sh").gives("exercise7.sh:AC");
}

#[test]
fn an_oj_folder_with_a_helper_module() {
    needs!("python3 --version");
    let project = Project::empty();
    project
        .write("abc/a/test/sample-1.in", "2 3\n")
        .write("abc/a/test/sample-1.out", "5\n")
        .write("abc/a/wrong.py", "print(6)");
    project
        .write("abc/a/main.py", "import util\nutil.go()")
        .write("abc/a/util.py", "def go(): print(5)")
        .run("")
        .gives("main.py:AC wrong.py:WA");
    project
        .judge("add a --answer 5 --input abc/a/main.py")
        .exits(0)
        .says("abc/a/test/1.out");
}

#[test]
fn a_source_that_may_be_no_solution_is_mentioned_and_can_be_named() {
    needs!("python3 --version");
    let project = Project::empty();
    project
        .download("QUIZ202301/a")
        .write("QUIZ202301/a/fast.py", "import slow\nprint(5)")
        .write("QUIZ202301/a/generate.py", "print(1)");
    project
        .write(
            "QUIZ202301/a/slow.py",
            "if __name__ == '__main__':\n    print(6)",
        )
        .download("QUIZ202301/b")
        .write("QUIZ202301/b/sample.cor", "7\n");
    project
        .run("")
        .gives("fast.py:AC")
        .says("1 source that nothing marks")
        .says("no visible case (QUIZ202301/a/slow.py)");
    project.run("QUIZ202301/a/slow.py").is("WA");
    project
        .kattis_package("k", "")
        .write("k/mine.sh", "echo Sum 5")
        .run("k/mine.sh")
        .gives_cases("sample/1:AC secret/big/1:WA");
}
