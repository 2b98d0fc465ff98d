//! Other people's layouts, judged where they lie.

use crate::interactive::{BISECT, INTERACTOR};
use crate::pngs::{Image, RGB, WHITE};
use crate::project::{ADD_SH, Project};
use crate::running::shared_folder;

pub const ADD_CC: &str = "#include <cstdio>\nint main() { int a, b; std::scanf(\"%d%d\", &a, &b); std::printf(\"%d\\n\", a + b); }\n";
pub const DRIVER_CC: &str = "#include <cstdio>\nint add(int, int);\nint main() { int a, b; std::scanf(\"%d%d\", &a, &b); std::printf(\"%d\\n\", add(a, b)); }\n";

impl Project {
    pub fn download(&self, folder: &str) -> &Self {
        self.write(&format!("{folder}/problem.pdf"), "%PDF")
            .write(&format!("{folder}/sample.inp"), "2 3\n")
            .write(&format!("{folder}/sample.cor"), "5\n")
    }

    pub fn setters_folder(&self, folder: &str) -> &Self {
        let file = |name: &str, content: &str| _ = self.write(&format!("{folder}/{name}"), content);
        file(
            "handler.yml",
            "handler: std\nchecker: epsilon\nepsilon: 1e-2\nrelative: 1\n",
        );
        file(
            "scores.yml",
            "- part: Small\n  prefix: sample\n  points: 30\n- part: All\n  prefix: ''\n  points: 70\n",
        );
        file("solution.sh", "read a b; echo $((a + b)).05");
        file("solution.bash", "echo 5");
        file("code.sh", "# your code here");
        file("large.inp", "50 50\n");
        file("large.cor", "100\n");
        file("large.ops", "--maxtime=7:9 --maxmem=300:20\n");
        self.download(folder)
    }

    pub fn kattis_package(&self, folder: &str, metadata: &str) -> &Self {
        let file = |name: &str, content: &str| _ = self.write(&format!("{folder}/{name}"), content);
        file("problem.yaml", metadata);
        for (case, input, answer) in [
            ("sample/1", "2 3\n", "Sum 5\n"),
            ("secret/big/1", "40 2\n", "Sum 42\n"),
        ] {
            file(&format!("data/{case}.in"), input);
            file(&format!("data/{case}.ans"), answer);
        }
        file("data/sample/1.png", "an illustration");
        file(
            "submissions/accepted/loose.sh",
            "read a b; echo \" SUM  $((a + b))\"",
        );
        file(
            "submissions/accepted/parts/main.sh",
            ". \"$(dirname \"$0\")/lib/sum\"",
        );
        file(
            "submissions/accepted/parts/lib/sum",
            "read a b; echo Sum $((a + b))",
        );
        file("submissions/accepted/other.scala", "");
        file("submissions/wrong_answer/accent.sh", "echo Sumé 5");
        file("submissions/run_time_error/exit.sh", "exit 1");
        self
    }
}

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
    let (project, png) = (Project::empty(), Image::filled(2, 2, WHITE).png(RGB));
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

pub fn students_repository(project: &Project) {
    project
        .download("statements/P37257_en")
        .download("statements/P37257_ca")
        .write("statements/P37257_ca/scratch.inp", "1\n");
    project
        .write("lab 1/P37257_0.cc", ADD_CC)
        .write("lab 1/14 - P37257 - Creu.cc", ADD_CC.replace('+', "-"))
        .write("lab 2/P37257_draft.cc", "int add();");
    project
        .download("X11111_en")
        .write("X11111_en/program.cc", DRIVER_CC)
        .write(
            "X11111_en/add.cc",
            "int add(int a, int b) { return a + b; }",
        );
    project
        .download("statements/P22222_en")
        .write("statements/P22222_en/main.cc", DRIVER_CC)
        .write("statements/P22222_en/code.cc", "// your code");
    project.write("lab 2/P22222.cc", "int add(int a, int b) { return a + b; }");
    project
        .download("statements/P99999_en")
        .write("lab 2/P55555.cc", "broken")
        .write("lab 2/notes.py", "");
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
    (0..11).for_each(|number| _ = project.write(&format!("exercise{number}.sh"), ADD_SH));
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
fn a_setter_s_folder_gives_its_checker_scores_and_limits() {
    needs!("bash --version");
    let project = Project::empty();
    let report = project.setters_folder("sum.pbm").run("sum.pbm");
    report
        .gives("solution.bash:WA solution.sh:AC")
        .says("30/100 points")
        .says("100/100 points");
    assert_eq!(
        (
            &report.cases()[1]["time_limit_ms"],
            &report.cases()[1]["memory_limit_kib"]
        ),
        (&7000.0.into(), &307_200.into())
    );
}

#[test]
fn a_setter_s_folder_without_outputs_points_to_accept() {
    let project = Project::empty();
    project
        .write("a.pbm/handler.yml", "")
        .write("a.pbm/solution.sh", ADD_SH)
        .write("a.pbm/t.inp", "2 3\n");
    project.judge("").exits(2).says("`judge accept a` make");
    project.judge("accept a --yes").exits(0);
    assert_eq!(project.read("a.pbm/t.cor"), "5\n");
}

#[test]
fn a_setter_s_external_checker_is_found_by_its_program_s_name() {
    let project = Project::empty();
    project
        .download("a.pbm")
        .write(
            "a.pbm/handler.yml",
            "checker: external\nexternal_program: check.exe\n",
        )
        .write("a.pbm/check.sh", "echo PE");
    project.write("a.pbm/solution.sh", ADD_SH).run("").is("PE");
}

#[test]
fn a_legacy_kattis_package_expects_its_submissions_verdicts() {
    let project = Project::empty();
    project
        .kattis_package("sum", "name: Sum\nlimits:\n  memory: 256\n")
        .write(
            "sum/submissions/time_limit_exceeded/spin.sh",
            "read a b; while [ $a = 40 ]; do :; done; echo Sum 5",
        );
    let report = project.run("");
    let verdicts = "accepted/loose.sh:AC accepted/other.scala:- accepted/parts:AC run_time_error/exit.sh:RE time_limit_exceeded/spin.sh:TLE wrong_answer/accent.sh:WA";
    assert_eq!(report.verdicts().replace("submissions/", ""), verdicts);
    report
        .output
        .exits(0)
        .says("skipped: no language")
        .says("the time limit is 1 s");
    assert_eq!(report.cases()[0]["memory_limit_kib"], 256 << 10);
    project
        .write("sum/problem.yaml", "validator_flags: case_sensitive\n")
        .run("sum/submissions/accepted/loose.sh")
        .is("WA");
}

#[test]
fn a_2025_kattis_package_takes_flags_by_group_and_its_own_validator() {
    let project = Project::empty();
    project
        .kattis_package(
            "sum",
            "problem_format_version: 2025-09\nlimits: { time_limit: 1.5 }\n",
        )
        .write(
            "sum/submissions/accepted/near.sh",
            "read a b; echo Sum $((a + b)).01",
        );
    project.write(
        "sum/data/secret/test_group.yaml",
        "output_validator_args: [float_tolerance, '0.1']\n",
    );
    let report = project.run("sum/submissions/accepted/near.sh");
    report.gives_cases("sample/1:WA secret/big/1:AC");
    assert_eq!(report.cases()[0]["time_limit_ms"], 1500.0);
    project.write(
        "sum/output_validator/validate.sh",
        "[ \"$4\" = float_tolerance ] && exit 43; exit 42",
    );
    project
        .run("sum/submissions/accepted/near.sh")
        .gives_cases("sample/1:AC secret/big/1:WA");
}

#[test]
fn an_interactive_kattis_package() {
    let project = Project::empty();
    project
        .write("problem.yaml", "validation: custom interactive\n")
        .write(".timelimit", "2\n")
        .write("output_validators/guess/v.sh", INTERACTOR);
    project
        .write("data/secret/1.in", "37\n")
        .write("data/secret/1.ans", "")
        .write("submissions/accepted/a.sh", BISECT)
        .write("submissions/wrong_answer/b.sh", "echo 1");
    project
        .run("")
        .gives("submissions/accepted/a.sh:AC submissions/wrong_answer/b.sh:WA")
        .exits(0);
}

#[test]
fn a_submission_whose_language_is_not_installed_is_skipped() {
    let project = Project::empty();
    project
        .kattis_package(".", "limits: { time_limit: 2 }")
        .write("submissions/accepted/a.go", "")
        .write(
            "judge.toml",
            "[languages.go]\nbuild = ['no-such-go', '{exe}']",
        );
    project
        .judge("")
        .exits(0)
        .says("skipped: `no-such-go` is not installed");
    project.judge("run submissions/accepted/a.go").exits(2);
}

#[test]
fn an_unsupported_feature_is_named() {
    for (metadata, reason) in [
        (
            "problem_format_version: 2025-09\ntype: [multi-pass]",
            "`multi-pass`",
        ),
        ("type: submit-answer", "`submit-answer`"),
        ("validator_flags: fast", "`fast`"),
        ("limits: [", "problem.yaml"),
    ] {
        Project::empty()
            .kattis_package("k", metadata)
            .run("")
            .is("JE")
            .says(reason);
    }
    Project::empty()
        .kattis_package("k", "")
        .write("k/data/testdata.yaml", "grading: custom")
        .run("")
        .is("JE")
        .says("`custom`");
    for handler in ["quiz", "circuits"] {
        Project::empty()
            .write("q.pbm/handler.yml", format!("handler: {handler}"))
            .run("")
            .is("JE")
            .says(&format!("`handler: {handler}` is not supported"));
    }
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
        .says("2 sources that nothing marks");
    project.run("QUIZ202301/a/slow.py").is("WA");
    project
        .kattis_package("k", "")
        .write("k/mine.sh", "echo Sum 5")
        .run("k/mine.sh")
        .gives_cases("sample/1:AC secret/big/1:WA");
}

#[test]
fn in_a_legacy_package_the_first_failing_case_decides() {
    for (metadata, verdict) in [("", "WA"), ("problem_format_version: 2025-09", "RE")] {
        let project = Project::empty();
        project
            .kattis_package(".", metadata)
            .write("submissions/wrong_answer/both.sh", "read a b; [ $a = 2 ]");
        project
            .run("submissions/wrong_answer/both.sh")
            .gives(&format!("submissions/wrong_answer/both.sh:{verdict}"));
    }
}

#[test]
fn in_a_legacy_package_case_10_comes_before_case_2() {
    let project = Project::empty();
    project
        .write("problem.yaml", "limits: { time_limit: 2 }")
        .write("submissions/wrong_answer/s.sh", "read n; [ $n = 10 ]");
    for name in ["2", "10"] {
        project
            .write(&format!("data/secret/{name}.in"), name)
            .write(&format!("data/secret/{name}.ans"), "1");
    }
    project
        .run("")
        .gives_cases("secret/2:RE secret/10:WA")
        .exits(0);
}

#[test]
fn in_a_2025_package_no_case_may_get_a_verdict_that_the_folder_forbids() {
    let project = Project::empty();
    project.kattis_package(
        ".",
        "problem_format_version: 2025-09\nlimits: { time_limit: 2 }",
    );
    project.write("submissions/run_time_error/exit.sh", "read a b; [ $a = 2 ]");
    let report = project.run("submissions/run_time_error/exit.sh");
    report.gives_cases("sample/1:WA secret/big/1:RE");
    report.is("WA");
}

#[test]
fn new_cases_of_a_kattis_package_go_where_it_reads_them() {
    let project = Project::empty();
    project.kattis_package("k", "limits: { time_limit: 2 }");
    for (name, file) in [
        ("sample/2", "sample/2"),
        ("secret/7", "secret/7"),
        ("8", "secret/8"),
    ] {
        project
            .judge_with_input(&format!("add k {name} --answer 'Sum 9'"), "4 5")
            .exits(0);
        assert_eq!(project.read(&format!("k/data/{file}.ans")), "Sum 9\n");
    }
    project
        .judge_with_input("add k --answer 9 --hash", "1 8")
        .refuses("cannot hold a hashed answer");
}

#[test]
fn a_group_does_not_score_while_one_of_its_cases_has_no_expected_file() {
    let project = Project::empty();
    let report = project
        .setters_folder("sum.pbm")
        .remove("sum.pbm/large.cor")
        .run("sum.pbm/solution.sh");
    report.is("JE").says("large.inp");
    assert!(report.solutions()[0]["points"].is_null());
}

#[test]
fn accept_leaves_a_figure_that_shares_a_case_s_stem() {
    let project = Project::empty();
    project
        .download("a.pbm")
        .write("a.pbm/solution.sh", "echo 6")
        .write("a.pbm/sample.png", "a figure");
    project.judge("accept a --yes").exits(0);
    assert_eq!(
        [
            project.read("a.pbm/sample.cor"),
            project.read("a.pbm/sample.png")
        ],
        ["6\n", "a figure"]
    );
}
