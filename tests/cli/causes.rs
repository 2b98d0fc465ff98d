//! One cause is told once, and hints are true.

use crate::project::Project;

fn with_problems(count: usize, code: impl Fn(usize) -> String) -> Project {
    let project = Project::empty();
    for number in 0..count {
        project.write(&format!("problems/p{number}.sh"), code(number));
        project.case(&format!("p{number}/1"), "", format!("{}\n", 1000 + number));
    }
    project
}

#[test]
fn placeholders_are_one_entry() {
    for placeholder in ["echo 0", "no-such-command", ")"] {
        let output =
            with_problems(30, |number| format!("# Problem {number}\n{placeholder}")).judge("-q");
        assert_eq!(
            output
                .exits(1)
                .says("29 more solutions; to see one: judge run p1")
                .stdout
                .matches("rerun")
                .count(),
            1
        );
    }
}

#[test]
fn different_causes_stay_apart() {
    let codes = [
        "echo 1",
        "echo 2",
        "exit 3",
        "exit 4",
        "no-such-command",
        "nor-this-one",
    ];
    let output = with_problems(codes.len(), |number| codes[number].into()).judge("-q");
    assert_eq!(
        output.never_says("same in").stdout.matches("rerun").count(),
        codes.len()
    );
}

#[test]
fn cases_that_crash_on_one_line_are_counted() {
    let project = Project::with("s.sh", "read a b\ncommand-$a");
    project
        .case("p/2", "7\n", "")
        .case("p/3", "88\n", "")
        .judge("")
        .says("s.sh on 1 and 2 more")
        .never_says("also");
    assert_eq!(project.judge("-v").stdout.matches("rerun").count(), 3);
}

#[test]
fn hundreds_of_failures_end_in_a_short_summary() {
    let project = with_problems(200, |number| format!("echo {}", number.min(150)));
    let output = project.judge("-q");
    output
        .exits(1)
        .says("49 more solutions")
        .says("To see one in full, name it: judge run p")
        .says("200 of 200");
    assert!(output.stdout.lines().count() < 80, "{}", output.stdout);
    project.judge("run p99").says("expected 1099, got 99");
    assert_eq!(project.judge("-v").stdout.matches("rerun").count(), 200);
}

#[test]
fn a_pe_says_that_loosy_would_accept_it() {
    let project = Project::with("s.sh", "echo '5 '");
    project.run("").is("PE").says("`loosy` would accept this");
    project.run("--checker loosy").is("AC");
    project
        .write("problems/p/s.sh", "echo 6")
        .run("")
        .is("WA")
        .never_says("loosy");
}

#[test]
fn a_prompt_or_a_debug_line_is_named_only_before_the_right_answer() {
    let project = Project::with("s.sh", "");
    for (expected, output, aside) in [
        ("5\n", r"Enter a: Enter b: 5\n", Some("Enter a: Enter b:")),
        ("5\n6\n", r"a = 2\n5\na = 3\n6\n", Some("a = 2")),
        ("5\n", r"Número? 5\n", Some("Número?")),
        ("5\n", r"Enter a: 6\n", None),
        ("5\n", r"Enter a: 15\n", None),
        ("5\n", r"2\n5\n", None),
        ("prime\n", r"not prime\n", None),
        ("YES\nNO\n", r"YES\nYES\nNO\n", None),
        ("NO\n", r"YES\nNO\n", None),
        ("2 is prime\n", r"1 is prime\n2 is prime\n", None),
        ("5\n", r"5\nnot found\n", None),
        ("", r"hello\n", None),
    ] {
        let output = project
            .case("p/1", "2 3\n", expected)
            .write("problems/p/s.sh", format!("printf '{output}'"))
            .judge("");
        match aside {
            Some(aside) => output
                .exits(1)
                .says(&format!("such as \"{aside}\"; remove any prompt")),
            None => output.exits(1).never_says("prompt"),
        };
    }
}

#[test]
fn an_untouched_starter_is_called_unsolved() {
    needs!("python3 --version");
    let project = Project::with("s.sh", "echo 5");
    project.write("problems/_templates/solution.sh", "read n\necho $n\n");
    for (id, language) in [("own", "sh"), ("usual", "py")] {
        project
            .judge(&format!("new {id} --lang {language}"))
            .exits(0);
        project
            .case(&format!("{id}/1"), "1\n", "7\n")
            .run(id)
            .is("WA")
            .says("this is an unsolved template");
    }
    project
        .write("problems/own/solution.sh", "read n\necho $n$n\n")
        .run("own")
        .is("WA")
        .never_says("unsolved");
    project
        .write("problems/usual/solution.py", "raise NotImplementedError")
        .run("usual")
        .is("RE")
        .says("unsolved");
}
