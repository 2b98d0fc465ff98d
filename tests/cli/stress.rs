//! `judge stress`.

use crate::project::Project;

/// The solution's maximum is wrong once a number is above 90.
fn project() -> Project {
    let project = Project::with(
        "solution.sh",
        "tail -n +2 | awk '$1 <= 90 && $1 > max { max = $1 } END { print max + 0 }'",
    );
    project.case("p/1", "1\n5\n", "5\n").write(
        "problems/p/reference.sh",
        "tail -n +2 | sort -n | tail -n 1",
    );
    project.write(
        "problems/p/generator.sh",
        "echo $2; for i in $(seq $2); do echo $((($1 * 7 + i * i) % 20 + i * 19)); done",
    );
    project.write(
        "problems/p/validator.sh",
        "awk 'NR == 1 { n = $0 } !/^[0-9]+$/ { bad = 1 } END { exit bad || n < 1 || NR != n + 1 }'",
    );
    project
}

#[test]
fn a_difference_is_shrunk_and_saved_the_same_for_any_number_of_jobs() {
    let saved = ["1", "3"].map(|jobs| {
        let project = project();
        project
            .judge(&format!("stress p --seed 11 -j {jobs}"))
            .exits(1)
            .says("--seed 11")
            .says("SIZE 4")
            .says("wrote cases/p/stress-1.inp")
            .says("WA   problems/p/solution.sh on stress-1");
        (
            project.read("cases/p/stress-1.inp"),
            project.read("cases/p/stress-1.cor"),
        )
    });
    assert_eq!(saved[0], saved[1]);
    let (input, expected) = &saved[0];
    assert_eq!(*input, format!("1\n{expected}"));
    assert!(expected.trim().parse::<u32>().unwrap() > 90);
}

#[test]
fn without_a_validator_only_the_size_shrinks_and_a_repeat_is_not_saved_twice() {
    let project = project();
    project
        .remove("problems/p/validator.sh")
        .judge("stress p --seed 11")
        .exits(1)
        .says("no validator");
    assert_eq!(project.read("cases/p/stress-1.inp").lines().count(), 5);
    project
        .judge("stress p --seed 11")
        .exits(1)
        .says("`stress-1` has this input already");
}

#[test]
fn agreement_exits_0_by_the_problem_s_own_checker() {
    let project = project();
    project
        .write(
            "problems/p/solution.sh",
            "echo \" $(tail -n +2 | sort -n | tail -n 1)\"",
        )
        .defaults("checker = 'loosy'");
    project
        .judge("stress p --runs 8")
        .exits(0)
        .says("no difference in 8 runs");
}

#[test]
fn a_broken_helper_is_an_error_not_a_counterexample() {
    for (file, code, reason) in [
        ("generator.sh", "exit 1", "the generator failed"),
        ("generator.sh", "echo x", "the validator"),
        ("reference.sh", "exit 1", "the reference failed"),
    ] {
        let project = project();
        let before = project
            .write(&format!("problems/p/{file}"), code)
            .snapshot();
        project
            .judge("stress p --seed 5")
            .refuses(reason)
            .says("SEED 5 and SIZE 1");
        assert_eq!(project.snapshot(), before);
    }
    project()
        .remove("problems/p/reference.sh")
        .judge("stress p --runs 3")
        .exits(0)
        .says("there is no reference.*")
        .says("no crash or passed limit in 3 runs");
}

#[test]
fn stress_judges_by_the_rules_that_its_case_would_have() {
    let project = Project::with("s.sh", "echo 5.0000001");
    project
        .write("problems/p/reference.sh", "echo 5")
        .write("problems/p/generator.sh", "echo $1");
    project
        .defaults("overrides = [{ cases = '*', checker = 'epsilon' }]")
        .judge("stress p --runs 3")
        .exits(0);
}

#[test]
fn add_and_stress_ask_the_input_validators_as_check_does() {
    let project = Project::with("solution.sh", "echo 7");
    project
        .write("problems/p/reference.sh", "echo 8")
        .write("problems/p/generator.sh", "echo 1 2 3 4 5")
        .write(
            "problems/p/tools/pair.sh",
            "grep -q '^[0-9] [0-9]' && exit 42; exit 43",
        )
        .defaults("input-validators = ['tools/pair.sh']");
    project
        .judge_with_input("add p --answer 1", "x\n")
        .refuses("the input is not valid: tools/pair.sh");
    project
        .judge("stress p")
        .exits(1)
        .says("shrunk from 10 bytes to ");
    assert_eq!(
        project
            .read("cases/p/stress-1.inp")
            .split_whitespace()
            .count(),
        2
    );
    project
        .write("problems/p/generator.sh", "echo x")
        .judge("stress p")
        .refuses("tools/pair.sh");
}
