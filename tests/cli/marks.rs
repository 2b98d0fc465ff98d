//! A mark is true, a teacher's edit is kept, and a student's page has nothing that is not theirs.

use crate::inputs::can_observe;
use crate::project::{ADD_SH, Project};

const GRADE: &str = "grade ../class --csv marks.csv --feedback pages";

fn course(submission: &str, code: &str) -> Project {
    let project = Project::with("solution.sh", ADD_SH);
    project.write(&format!("../class/ann/{submission}"), code);
    project
}

#[test]
fn a_package_that_is_installed_later_gives_the_true_marks() {
    needs_a_sandbox!();
    needs!("python3 --version", "gcc --version");
    let project = course("p.py", "from tools import N\nprint(N)");
    project.write(
        "../class/bob/p.c",
        "#include <stdio.h>\n#include <tools.h>\nint main() { printf(\"%d\\n\", N); }",
    );
    project
        .shell("python3 -m venv --without-pip ../home/.venv && mkdir ../home/.venv/include/c")
        .exits(0);
    let variables = format!(
        "export HOME={} VIRTUAL_ENV=~/.venv CPATH=~/.venv/include/c",
        project.outside("home")
    );
    let grade = || {
        project.shell(&format!(
            "{}; judge {GRADE}",
            variables.replace('~', &project.outside("home"))
        ))
    };
    grade().says("0 of 2 submissions accepted");
    grade().says("1 unchanged");
    let install = "cd ../home/.venv; echo '#define N 5' > include/c/tools.h; \
                   cd lib/*/site-packages; echo N = 5 > tools.py";
    project.shell(install).exits(0);
    grade().says("2 of 2 submissions accepted");
}

#[test]
fn a_result_that_met_a_limit_or_a_kill_is_never_reused() {
    if !can_observe() {
        return;
    }
    let project = course("p.sh", "while :; do :; done");
    project
        .write("../class/bob/p.sh", "yes")
        .write("../class/cat/p.sh", "kill -9 $$")
        .write("../class/dan/p.slow", "")
        .write("../class/eve/p.sh", "echo 6");
    let language = "[languages.slow]\nextensions = ['slow']\n\
                    build = ['sh', '-c', 'case $0 in *slow) sleep 99; esac', '{source}']";
    project.write(
        "judge.toml",
        format!("build-time-limit = 2\n{language}\n[defaults]\ntime-limit = 0.2\noutput-limit = 1"),
    );
    let grade = || project.report(&mut project.command("grade ../class --no-sandbox --json -"));
    grade();
    grade()
        .gives("ann/p.sh:TLE bob/p.sh:OLE cat/p.sh:RE dan/p.slow:CE eve/p.sh:WA")
        .says(" 1 unchanged");

    // Nor does `--failed` take it for known.
    let project = Project::with("s.sh", "while :; do :; done");
    project
        .defaults("time-limit = 0.1\nexpect = { 's.sh' = 'TLE' }")
        .run("")
        .output
        .exits(0);
    project.run("--failed").gives("s.sh:TLE");
}

#[test]
fn the_teacher_hears_of_a_failure_after_a_refusal_and_the_student_only_of_a_visible_one() {
    needs_a_sandbox!();
    let project = course("p.sh", "");
    let file = project.outside("log");
    project.write(
        "../class/ann/p.sh",
        format!("read a b; set -e; echo > {file}-$a$b; echo 5"),
    );
    project.write("../class/bob/p.sh", "exit 1");
    project
        .defaults("hidden = '*'")
        .judge(GRADE)
        .exits(0)
        .says("ann/p.sh: the sandbox kept it from writing")
        .never_says("bob/p.sh:");
    assert!(!project.read("pages/ann.html").contains("log-23"));
}

#[test]
#[cfg(target_os = "linux")]
fn nobody_is_graded_where_the_sandbox_s_rules_have_no_effect() {
    use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};

    needs_a_sandbox!();
    let project = course("p.sh", ADD_SH);
    // As on a 9p mount, the kernel seems to take each rule.
    // The filter holds for this thread and what it starts.
    let rules = [(libc::SYS_landlock_add_rule, Vec::new())].into();
    let architecture = std::env::consts::ARCH.try_into().unwrap();
    let filter = SeccompFilter::new(
        rules,
        SeccompAction::Allow,
        SeccompAction::Errno(0),
        architecture,
    )
    .unwrap();
    let grade = || {
        seccompiler::apply_filter(&BpfProgram::try_from(filter).unwrap()).unwrap();
        project.judge(GRADE)
    };
    std::thread::scope(|scope| scope.spawn(grade).join().unwrap())
        .refuses("cannot start the sandbox");
    assert!(!project.path("marks.csv").exists() && !project.path("pages/ann.html").exists());
}

#[test]
fn an_edited_table_or_page_is_replaced_only_by_force_and_then_kept() {
    for (file, old, new) in [
        ("marks.csv", "ann,0", "ann,55"),
        ("pages/ann.html", "</title>", "</title>ann,55"),
    ] {
        let project = course("p.sh", "");
        project.write(
            "../class/ann/p.sh",
            format!("echo >> {}", project.outside("ran")),
        );
        let grade = |flags: &str| project.judge(&format!("{GRADE} --no-sandbox {flags}"));
        grade("").exits(0);
        grade("").exits(0).never_says("a copy");
        let edited = project.read(file).replace(old, new);
        project
            .write(file, &edited)
            .remove("../ran")
            .judge("clean")
            .exits(0);
        grade("")
            .refuses(&format!("{file} has been edited"))
            .says("`--force`");
        assert!(project.read(file) == edited && !project.path("../ran").exists());

        grade("--force").exits(0).says("kept in .judge/replaced/");
        assert!(!project.read(file).contains(new));
        project
            .shell(&format!("grep ann,55 .judge/replaced/*/{file}"))
            .exits(0);

        // With no record, as after an upgrade, the judge cannot tell.
        project.write(file, &edited).remove(".judge");
        grade("").exits(0).says("may have been edited");
        project
            .shell(&format!("grep ann,55 .judge/replaced/*/{file}"))
            .exits(0);
    }
}

#[test]
fn a_kattis_package_s_secret_cases_are_hidden_unless_the_settings_say_otherwise() {
    let project = Project::empty();
    project
        .kattis_package("sum", "limits: {time_limit: 5}")
        .write("../class/ann/sum.sh", "echo no");
    for (settings, is_shown) in [
        ("", false),
        ("[defaults]\nhidden = ''", true),
        ("[problems.sum]\nhidden = ''", true),
    ] {
        project
            .write("judge.toml", settings)
            .judge(&format!("{GRADE} --no-sandbox"))
            .exits(0);
        let page = project.read("pages/ann.html");
        assert!(
            page.contains("2 3") && page.contains("40 2") == is_shown,
            "{settings}"
        );
    }
}

#[test]
fn a_page_has_nothing_of_a_checker_but_its_message() {
    needs!("python3 --version");
    let project = course("p.sh", "echo five");
    let checker = "import sys\ngot, wanted = (open(name).read() for name in sys.argv[2:])\n\
                   secret = int(got)\nassert got == wanted, 'too large'  # secret";
    project
        .write("problems/p/checker.py", checker)
        .write("../class/bob/p.sh", "echo 6");
    project.defaults("checker = { kind = 'external', protocol = 'oj' }");
    project
        .judge(&format!("{GRADE} --no-sandbox"))
        .exits(0)
        .says("ann/p.sh: its output counts as WA")
        .says("ValueError");
    let pages = [
        project.read("pages/ann.html"),
        project.read("pages/bob.html"),
    ];
    assert!(pages[0].contains("this output could not be read") && pages[1].contains("too large"));
    for unwanted in ["checker.py", "secret", "Traceback", "ValueError"] {
        assert!(
            pages.iter().all(|page| !page.contains(unwanted)),
            "{unwanted}"
        );
    }
}

#[test]
fn a_page_shows_data_as_it_is_and_files_by_their_own_names() {
    let project = course("p.sh", "read path; echo $path/got");
    let root = project.root.display();
    project
        .case("p/1", format!("{root}/in\n"), format!("{root}/wanted\n"))
        .write("../class/bob/p.sh", "lacking");
    project.judge(&format!("{GRADE} --no-sandbox")).exits(0);
    let page = project.read("pages/ann.html");
    assert!(
        page.contains(&format!("{root}/in")) && page.contains(&format!("expected {root}/wanted")),
        "{page}"
    );
    assert!(!project.read("pages/bob.html").contains(".judge/class"));
}
