//! The checkers beyond `std`.

use crate::project::Project;
use crate::text::diff;

fn checked_by(protocol: &str, checker: &str) -> Project {
    let project = Project::with("right.sh", "echo 1 4");
    project
        .write("problems/p/wrong.sh", "echo 1 5")
        .write("problems/p/checker.sh", checker);
    project.defaults(&format!(
        "checker = {{ kind = 'external', protocol = '{protocol}', time-limit = '300ms' }}"
    ));
    project
}

#[test]
fn epsilon_takes_only_decimal_numbers_for_numbers() {
    for (expected, actual) in [
        ("2.5", "nan"),
        ("inf", "3"),
        ("16", "0x10"),
        ("1e999", "2e999"),
        ("1000000000000000000", "1000000000000000001"),
        ("yes", "YES"),
    ] {
        diff("epsilon,absolute=0.01", expected, actual).finds("WA");
    }
    for (expected, actual) in [("nan inf", "nan  inf"), ("0.000", "-0.000"), ("1", "1.01")] {
        diff("epsilon,absolute=0.01", expected, actual).finds("AC");
    }
    diff(
        "epsilon,absolute=1e-6",
        "25.132741 1234.567891",
        "25.132742 1234.567892",
    )
    .finds("AC");
    diff("epsilon,absolute=1e-6", "25.132741", "25.13274201").finds("WA");
    diff("epsilon,relative=0.01", "1000", "1009").finds("AC");
}

#[test]
fn failures_are_explained_in_the_checker_s_terms() {
    diff("epsilon,absolute=0.01", "1 2\n3.0\n", "1 2\n3.5\n")
        .says("line 2, token 3: expected 3.0, got 3.5: off by 5.00e-1, and 1.00e-2 is allowed");
    diff("elastic", "a\nb\nc\n", "c\nx\na\n").says("1 missing piece: \"b\"; 1 extra piece: \"x\"");
    diff("elastic2", "{a,b}\n{c}\n", "{c}\n{b}\n")
        .says("1 missing piece: \"{a,b}\"; 1 extra piece: \"{b}\"");
    diff("elastic2", "a,b\n", "{a,b}\n").refuses("does not fit the `elastic2` checker");
}

#[test]
fn a_wa_that_another_checker_would_accept_says_so() {
    let project = Project::with("s.sh", "echo 0.3333");
    project
        .case("p/1", "", "0.33333\n")
        .run("")
        .is("WA")
        .says("`--checker epsilon,absolute=1e-4`");
    project.run("--checker epsilon,absolute=1e-4").is("AC");
    diff("std", "a\nb\n", "b\na\n")
        .finds("WA")
        .says("`--checker elastic`");
    diff("std", "1000000000\n", "1000000001\n")
        .finds("WA")
        .never_says("would accept");
}

#[test]
fn each_protocol_gets_its_arguments_and_gives_its_message() {
    let test = |output: &str, answer: &str| {
        format!(
            "read x y < $1; read a b {output}; read sum < {answer}; [ $((a + b)) = $sum ] && \
             [ $x = 2 ]"
        )
    };
    for (protocol, checker) in [
        (
            "jutge",
            format!("{} && echo AC || echo WA bad sum", test("< $2", "$3")),
        ),
        (
            "kattis",
            format!(
                "{} && exit 42; echo bad sum > $3judgemessage.txt; exit 43",
                test("", "$2")
            ),
        ),
        (
            "testlib",
            format!("{} && exit 0; echo bad sum >&2; exit 1", test("< $2", "$3")),
        ),
        (
            "oj",
            format!("{} && exit 0; echo bad sum; exit 9", test("< $2", "$3")),
        ),
    ] {
        checked_by(protocol, &checker)
            .case("p/1", "2 3\r\n", "\u{feff}5")
            .run("")
            .gives("right.sh:AC wrong.sh:WA")
            .says("the checker says: bad sum");
    }
    checked_by("testlib", "exit 2").run("").is("PE");
}

#[test]
fn a_checker_that_crashes_hangs_or_babbles_is_je() {
    for (protocol, checker) in [
        ("jutge", "echo maybe"),
        ("jutge", "echo AC; exit 1"),
        ("jutge", "echo AC; sleep 99"),
        ("jutge", "("),
        ("kattis", "exit 0"),
        ("testlib", "exit 3"),
        (
            "testlib",
            "echo 'Traceback (most recent call last):' >&2; exit 1",
        ),
        ("oj", "kill -SEGV $$"),
        ("oj", "no-such-command"),
        ("oj", "while :; do :; done"),
    ] {
        checked_by(protocol, checker)
            .run("p/right.sh")
            .is("JE")
            .says("checker");
    }
    checked_by("jutge", "")
        .remove("problems/p/checker.sh")
        .run("")
        .is("JE")
        .says("has no checker.*");
}

#[test]
fn a_checker_that_is_not_used_gets_a_warning() {
    checked_by("jutge", "echo AC")
        .defaults("")
        .run("")
        .is("WA")
        .says("problems/p/checker.sh is not used");
}

#[test]
fn only_a_failed_assertion_is_a_rejection_whatever_words_a_crash_has() {
    needs!("python3 -V", "node --version");
    for (name, code, verdict) in [
        ("checker.py", "assert False, 'wrong sum'", "WA"),
        ("checker.py", "open('assertion.txt')", "JE"),
        (
            "checker.py",
            "try: assert False\nexcept AssertionError: print(misspelt)",
            "JE",
        ),
        ("checker.js", "require('assert').equal(1, 2)", "WA"),
        ("checker.js", "throw new Error('no assertion')", "JE"),
        ("checker.rs", "fn main() { assert_eq!(1, 2) }", "WA"),
        (
            "checker.rs",
            "fn main() { panic!(\"assertion table is missing\") }",
            "JE",
        ),
    ] {
        let project = checked_by("oj", "");
        project
            .remove("problems/p/checker.sh")
            .write(&format!("problems/p/{name}"), code);
        project.run("p/right.sh --time-scale 10").is(verdict);
    }
}

#[test]
fn an_override_may_give_one_compiler_an_external_checker() {
    let project = Project::with("s.sh", "echo five");
    project.write("problems/p/checker.sh", "echo AC");
    project
        .defaults("overrides = [{ cases = '*', compilers = ['sh'], checker = 'external' }]")
        .run("")
        .is("AC");
}
