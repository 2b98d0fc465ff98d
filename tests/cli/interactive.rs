//! A guessing game with an interactor.

use crate::project::Project;

pub const INTERACTOR: &str = r#"read secret < $1
for turn in 1 2 3 4 5 6 7; do
  read guess || { echo 'no guess' > $3/judgemessage.txt; exit 43; }
  if [ "$guess" = $secret ]; then echo right; exit 42; fi
  if [ "$guess" -lt $secret ]; then echo higher; else echo lower; fi
done
echo 'too many guesses' > $3/judgemessage.txt; exit 43"#;
pub const BISECT: &str = "low=1; high=100
while :; do
  guess=$(((low + high) / 2)); echo $guess; read reply
  case $reply in right) exit;; higher) low=$((guess + 1));; *) high=$((guess - 1));; esac
done";

fn game(solution: &str) -> Project {
    let project = Project::empty();
    project
        .write("problems/p/s.sh", solution)
        .write("problems/p/interactor.sh", INTERACTOR)
        .write("cases/p/1.in", "37\n")
        .write("cases/p/2.in", "100\n");
    project
}

#[test]
fn a_right_solution_is_ac_without_expected_files() {
    game(BISECT).run("").is("AC");
}

#[test]
fn a_wrong_answer_stays_wa_whatever_the_solution_does_next() {
    for ending in ["exit 1", "while :; do :; done", "sleep 99"] {
        let report = game(&format!("while echo 1; read reply; do :; done; {ending}")).run("-j 1");
        report
            .gives_cases("1:WA 2:WA")
            .says("the interactor says: too many guesses")
            .says("│ > 1")
            .says("│ < higher");
    }
}

#[test]
fn a_crash_is_re_though_the_interactor_then_complains() {
    game("echo 1; read reply; exit 3")
        .run("")
        .is("RE")
        .says("exited with code 3");
    game("echo 1; read reply").run("").is("WA").says("no guess");
    game("echo 37; read reply; exit 3").run("--case 1").is("RE");
}

#[test]
fn a_deadlock_is_tle() {
    game("read first")
        .run("--case 1 --time-limit 100ms")
        .is("TLE")
        .says("is the output flushed?");
}

#[test]
fn a_flood_is_ole() {
    game("yes")
        .write("problems/p/interactor.sh", "cat > /dev/null; exit 42")
        .defaults("output-limit = 1")
        .run("")
        .is("OLE");
}

#[test]
fn a_broken_interactor_is_je() {
    game(BISECT)
        .write("problems/p/interactor.sh", "read guess; kill -SEGV $$")
        .run("")
        .is("JE")
        .says("the interactor was killed by SIGSEGV");
}

/// Writes how many guesses it took.
fn testlib_game(solution: &str) -> Project {
    let interactor = INTERACTOR
        .replace("echo right; exit 42", "echo right; echo $turn > $2; exit 0")
        .replace("> $3/judgemessage.txt; exit 43", ">&2; exit 1");
    let project = game(solution);
    project.write("problems/p/interactor.sh", interactor);
    project.write(
        "judge.toml",
        "[problems.p]\ninteractor = { protocol = 'testlib' }",
    );
    project
}

#[test]
fn a_testlib_interactor_answers_by_its_exit_code() {
    testlib_game(BISECT).run("").is("AC");
    testlib_game("while echo 1; read reply; do :; done")
        .run("")
        .is("WA")
        .says("the interactor says: too many guesses");
    testlib_game("echo 1; read reply; exit 3").run("").is("RE");
    for (code, verdict) in [(2, "PE"), (3, "JE"), (42, "JE")] {
        testlib_game(BISECT)
            .write("problems/p/interactor.sh", format!("exit {code}"))
            .run("")
            .is(verdict);
    }
}

/// Halving finds 37 in three guesses, and 100 in seven.
#[test]
fn the_checker_judges_what_a_testlib_interactor_wrote() {
    let project = testlib_game(BISECT);
    project.write(
        "problems/p/checker.sh",
        "[ $(cat $2) -le 5 ] || { echo slow >&2; exit 1; }",
    );
    project
        .run("")
        .gives_cases("1:AC 2:WA")
        .says("the checker says: slow")
        .says("│ < right");
    project
        .remove("problems/p/checker.sh")
        .write("cases/p/1.ans", "4\n")
        .write("cases/p/2.ans", "7\n");
    project.run("--cached").is("AC");
    project
        .run("--cached --checker std")
        .gives_cases("1:WA 2:AC");
    project.write(
        "judge.toml",
        format!("{}\nchecker = 'std'", project.read("judge.toml")),
    );
    project.run("--cached").gives_cases("1:WA 2:AC");
}
