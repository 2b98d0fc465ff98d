//! `init`, `new`, `add`, `accept` and `check`.

use crate::images::drawing;
use crate::pngs::{BLACK, Image, RGB, WHITE};
use crate::project::{ADD_SH, Output, Project, REPOSITORY};

const VALIDATOR: &str = "grep -Eq '^[0-9]+ [0-9]+$' && exit 42; echo 'not two numbers' >&2; exit 1";

fn project() -> Project {
    Project::with("solution.sh", ADD_SH)
}

fn backup_folder(output: &Output) -> &str {
    output
        .stdout
        .lines()
        .find_map(|line| line.strip_prefix("What was replaced is kept in "))
        .expect("it says where")
}

#[test]
fn init_passes_at_once_and_never_overwrites() {
    let project = Project::empty();
    let output = project.write("w/.gitattributes", "mine").judge("init w");
    output.exits(0).says("kept w/.gitattributes");
    let is_published = !env!("CARGO_PKG_REPOSITORY").is_empty();
    assert_eq!(output.text().contains("no git URL"), !is_published);
    project.judge("-C w").exits(0);
    project.judge("-C w check").exits(0);
    assert_eq!(project.read("w/.gitattributes"), "mine");
    let before = project.snapshot();
    project.judge("init w").refuses("is there already");
    project
        .judge("init x --git \"a' b\"")
        .refuses("not a git URL");
    assert_eq!(project.snapshot(), before);
    project
        .judge("init x --git https://example.org/judge.git")
        .exits(0);
    assert!(
        project
            .read("x/.github/workflows/judge.yml")
            .contains("JUDGE_GIT_URL: \"https://example.org/judge.git\"")
    );
}

#[test]
fn new_registers_rust_targets_and_keeps_the_manifest_as_it_was_saved() {
    let project = Project::empty();
    project.judge("new early").refuses("`judge init`");
    project.shell("judge init && judge new build").exits(0);
    let mine = format!("# my notes\n{}", project.read("problems/Cargo.toml")).replace('\n', "\r\n");
    project.write("problems/sum/generator.rs", "fn main() {}");
    project
        .write("problems/Cargo.toml", &mine)
        .shell("judge new '1 año' && judge new sum")
        .exits(0);
    assert!(project.read("problems/Cargo.toml").starts_with(&mine));
    project.judge("new sum").refuses("exists already");
    project
        .judge_with_input("add build --answer 7", "3 4")
        .exits(0);
    project
        .judge_with_input("add '1 año' --answer 7", "3 4")
        .exits(0);
    project
        .run("")
        .gives("solution.rs:AC solution.rs:AC solution.rs:AC");
}

#[test]
fn a_new_rust_image_problem_draws_as_pillow_does() {
    let project = Project::empty();
    project
        .shell("judge init && judge new text && judge new disc --image")
        .exits(0);
    // Optimising the image crates would take most of this test's time.
    let unoptimised = "[profile.dev.package.'*']\nopt-level = 0";
    project.write(".cargo/config.toml", unoptimised);
    project
        .judge_with_input(
            &format!("add disc --expected {REPOSITORY}/tests/data/disc-100.png"),
            "100",
        )
        .exits(0)
        .says("1 solution passed");
}

#[test]
fn the_cpp_and_python_starters_work() {
    needs!("g++ --version", "python3 -c 'import PIL'");
    let project = project();
    let square = Image::filled(4, 4, WHITE);
    let square = [(1, 1), (1, 2), (2, 1), (2, 2)]
        .into_iter()
        .fold(square, |image, (x, y)| {
            image.with(x, y, [0xffff, 0, 0, 0xffff])
        });
    project
        .shell(
            "judge new a --lang cpp && judge new b --lang py && judge new c --lang cc --image && \
             judge new d --lang py --image",
        )
        .exits(0);
    project
        .case("a/1", "1 2", "3")
        .case("b/1", "1 2", "3")
        .case("c/1", "4", square.png(RGB))
        .case("d/1", "100", include_bytes!("../data/disc-100.png"));
    project.run("--time-limit 10").is("AC");
}

#[test]
fn ids_and_names_that_leave_their_folder_are_refused() {
    let project = project();
    let before = project.snapshot();
    for name in ["../x", "/tmp/x", "a/../../x", ".hidden", "''"] {
        project
            .judge(&format!("new {name}"))
            .refuses("cannot be an id");
        project
            .judge(&format!("add p {name} --answer 1"))
            .refuses("cannot be a name");
    }
    project.judge("new src").refuses("cannot be an id");
    assert_eq!(project.snapshot(), before);
}

#[test]
fn add_takes_each_source_picks_a_name_and_judges_the_case() {
    let project = project();
    project
        .write("../in", "1 1\n")
        .write("../out", "2\n")
        .judge("add p --input ../in --expected ../out")
        .exits(0)
        .says("cases/p/2.inp")
        .says("1 solution passed");
    project
        .judge_with_input("add p --answer -9", "4 4\n")
        .exits(0)
        .says("expected -9, got 8");
    project
        .write("problems/p/reference.sh", "echo 11")
        .judge_with_input("add p deep/v1.2 --input - --from reference.sh", "5 6\n")
        .exits(0);
    project
        .judge_with_input("add p --answer 5", "2 3\r\n")
        .exits(0)
        .says("duplicate of the case `1`");
    assert_eq!(
        ["2.cor", "3.inp", "3.cor", "deep/v1.2.cor"]
            .map(|name| project.read(&format!("cases/p/{name}"))),
        ["2\n", "4 4\n", "-9\n", "11\n"]
    );

    project
        .write("problems/p/solution.sh", "echo abc")
        .judge("add p answer --answer abc --hash")
        .exits(0)
        .says("1 solution passed");
    assert_eq!(
        project.read("cases/p/answer.sha256"),
        "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad\n"
    );
    assert!(!project.path("cases/p/answer.inp").exists());
}

#[test]
fn a_refused_add_writes_nothing() {
    let project = project();
    let before = project
        .write("problems/p/validator.sh", VALIDATOR)
        .write("problems/p/crash.sh", "echo 1; exit 1")
        .write("bad.png", "no image")
        .snapshot();
    project
        .judge_with_input("add p 1 --answer 2", "1 1")
        .refuses("`--force`");
    project
        .judge_with_input("add p --answer 2", "one one")
        .refuses("not two numbers");
    project
        .judge_with_input("add p --from crash.sh", "1 1")
        .refuses("RE");
    project
        .judge_with_input("add p --expected bad.png", "1 1")
        .refuses("bad.png: it is not a PNG");
    project
        .judge_with_input("add p --expected -", "1 1")
        .refuses("cannot both come");
    project
        .judge_with_input("add p", "1 1")
        .refuses("give the expected output");
    project
        .judge_with_input("add pp --answer 2", "1 1")
        .refuses("the nearest is `p`");
    assert_eq!(project.snapshot(), before);
}

#[test]
fn force_keeps_what_it_replaces_and_retires_the_rest() {
    let project = project();
    let output = project
        .write("cases/p/1.ans", "old")
        .judge_with_input("add p 1 --force --answer 2 --hash", "1 1\n");
    output.exits(0).says("1 solution passed");
    assert_eq!(
        ["1.inp", "1.cor", "1.ans"]
            .map(|name| project.read(&format!("{}/cases/p/{name}", backup_folder(&output)))),
        ["2 3\n", "5\n", "old"]
    );
    assert_eq!(
        std::fs::read_dir(project.path("cases/p")).unwrap().count(),
        2
    );
}

#[test]
fn a_write_that_fails_leaves_the_old_case() {
    let project = project();
    let before = project.snapshot();
    // The file size limit stands in for a full disk: the input fits, and the answer does not.
    let answer = "9".repeat(100_000);
    project
        .shell(&format!(
            "trap '' XFSZ; ulimit -f 20; echo 1 1 | judge add p 1 --force --answer {answer}"
        ))
        .refuses("cannot write");
    assert_eq!(project.snapshot(), before);
}

#[test]
fn accept_shows_the_change_asks_and_keeps_the_old_file() {
    let project = project();
    let before = project
        .case("p/2", "1 1\n", "3\n")
        .write("cases/p/2.out", "older")
        .write("cases/p/3.in", "4 4\n")
        .snapshot();
    project
        .judge("accept p")
        .refuses("`--yes`")
        .says("1 - 3")
        .says("1 + 2")
        .says("new 3");
    assert_eq!(project.snapshot(), before);

    let output = project.judge("accept p --yes");
    assert_eq!(
        [
            project.read("cases/p/2.cor"),
            project.read("cases/p/3.cor"),
            project.read(&format!("{}/cases/p/2.cor", backup_folder(&output)))
        ],
        ["2\n", "8\n", "3\n"]
    );
    assert!(!project.path("cases/p/2.out").exists());
    project.judge("accept p").exits(0).says("Nothing to change");
}

#[test]
fn accept_takes_images_and_keeps_a_hash_a_hash() {
    let black = Image::filled(2, 2, BLACK).png(RGB);
    let project = drawing(&Image::filled(2, 2, WHITE).png(RGB), &black);
    project
        .case("p/2", "", "text\n")
        .judge("accept p --yes")
        .exits(0)
        .says("4 of 4 pixels differ");
    assert_eq!(
        ["1.png", "2.png"]
            .map(|name| std::fs::read(project.path(&format!("cases/p/{name}"))).unwrap()),
        [black.clone(), black]
    );
    assert!(!project.path("cases/p/2.cor").exists());

    let project = Project::with("s.sh", "echo abc");
    project
        .write("cases/p/answer.sha256", "0".repeat(64))
        .judge("accept p answer --yes")
        .exits(0);
    assert!(
        project
            .read("cases/p/answer.sha256")
            .starts_with("ba7816bf")
    );
}

#[test]
fn accept_goes_by_a_derived_time_limit() {
    let project = Project::with("quick.sh", "echo 5");
    project.write("problems/p/stuck.sh", "while :; do :; done");
    project.write(
        "judge.toml",
        "[problems.p]\ntime-multiplier = 2\nexpect = { 'stuck.sh' = 'TLE' }",
    );
    project
        .judge("accept p --solution stuck.sh --yes")
        .refuses("over the time limit of 1 s");
}

#[test]
fn accept_never_takes_a_failed_run() {
    for code in ["echo 7; exit 1", "echo 7; while :; do :; done"] {
        let project = Project::with("s.sh", code);
        let before = project.defaults("time-limit = '100ms'").snapshot();
        project
            .judge("accept p --yes")
            .refuses("nothing was written");
        assert_eq!(project.snapshot(), before);
    }
}

#[test]
fn check_finds_each_kind_of_flaw_without_judging() {
    let project = Project::with("s.sh", "exit 1");
    project
        .write("problems/p/validator.sh", VALIDATOR)
        .judge("check")
        .exits(0)
        .says("no findings");
    project
        .case("p/2", "2 3\r\n", "5\n")
        .case("p/3", "x\n", "1\n2 \n")
        .write("cases/p/4.inp", "4 4\n")
        .write("cases/p/5.txt", "")
        .write("problems/q/s.sh", "");
    let output = project
        .write(
            "judge.toml",
            "[problems.p]\ngroups = [{ name = 'g', cases = '[124]', points = 1 }]",
        )
        .judge("check");
    output
        .exits(1)
        .says("cases/p/2.inp is a duplicate of the input cases/p/1.inp")
        .says("cases/p/3.inp is not a valid input")
        .says("cases/p/3.inp is in no group");
    output
        .says("cases/p/3.cor:2: trailing space")
        .says("cases/p/4.inp has no expected output")
        .says("cases/p/5.txt")
        .says("no cases in cases/q")
        .says("7 findings");
}

#[test]
fn two_adds_at_once_take_two_names() {
    let project = project();
    // The first has chosen its name once it has opened the pipe.
    project
        .shell(
            "mkfifo ../pipe; judge add p --input ../pipe --answer 2 & { \
             echo 2 2 | judge add p --answer 4 >&2; echo 1 1; } > ../pipe; wait",
        )
        .exits(0);
    assert_eq!(
        [project.read("cases/p/2.cor"), project.read("cases/p/3.cor")],
        ["4\n", "2\n"]
    );
}
