//! `input.spec`, and the commands that use it.

use crate::project::{Project, REPOSITORY};

const SPEC: &str = "problems/p/input.spec";
const ARRAY: &str = "n\na[n]\n---\n1 <= n <= 300\n-5 <= a <= 1000\n";
const LARGEST: &str = "tail -n 1 | tr ' ' '\\n' | sort -n | tail -n 1";
/// It is wrong only when the last number is above all the others.
const MISSES_THE_LAST: &str = "awk 'NR == 2 { best = $1
    for (i = 2; i < NF; i++) if ($i > best) best = $i
    print best }'";

fn project(solution: &str) -> Project {
    let project = Project::with("solution.sh", solution);
    project
        .case("p/1", "3\n4 9 2\n", "9\n")
        .write("problems/p/reference.sh", LARGEST)
        .write(SPEC, ARRAY);
    project
}

fn numbers(project: &Project, file: &str) -> Vec<i64> {
    let text = project.read(file);
    let words = text.split_whitespace();
    words.map(|word| word.parse().unwrap()).collect()
}

fn recipe(project: &Project, keys: &str) {
    let settings = format!("[problems.p]\ngenerate = [{{ name = 'r', {keys} }}]");
    project.write("judge.toml", settings);
}

#[test]
fn stress_points_to_a_draft_which_accepts_the_cases_and_is_never_replaced() {
    let project = project(LARGEST);
    project.remove(SPEC).case("p/2", "1\n-7\n", "-7\n");
    project.judge("stress p").refuses("`judge spec p`");
    project.judge("spec p").exits(0).says(SPEC);
    let draft = project.read(SPEC);
    assert!(draft.starts_with("n\na[n]\n---\n"), "{draft}");
    assert!(
        draft.ends_with("# 1 <= n <= 3\n# -7 <= a <= 9\n"),
        "{draft}"
    );

    project.judge("check").exits(0);
    project
        .judge("stress p --runs 3")
        .exits(0)
        .says("lacks a bound for `n`");
    project.write(SPEC, ARRAY);
    project.judge("spec p").refuses("is there already");
    assert_eq!(project.read(SPEC), ARRAY);
}

#[test]
fn add_and_check_name_the_line_the_value_and_the_rule() {
    let project = project(LARGEST);
    let refusal = "line 2: a is 1001, which breaks `-5 <= a <= 1000` (problems/p/input.spec:5)";
    let before = project.snapshot();
    project
        .judge_with_input("add p --answer 1001", "2\n1 1001\n")
        .refuses(refusal);
    assert_eq!(project.snapshot(), before);

    project
        .judge("check")
        .exits(0)
        .says("no case comes near `n <= 300` (the highest is 3)");
    project.case("p/2", "2\n1 1001\n", "1001\n");
    project.judge("check").exits(1).says(refusal);
}

#[test]
fn a_spec_and_an_input_work_as_windows_saves_them() {
    let project = project(LARGEST);
    let text = "\u{feff}n\r\na[n]\r\n---\r\n1 ≤ a ≤ 2·10^5\r\n";
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    project
        .write(SPEC, utf16)
        .case("p/2", "\u{feff}1\r\n200000\r\n", "200000\n");
    project.judge("check").exits(0);
    project.case("p/2", "1\r\n200001\r\n", "200001\n");
    project.judge("check").exits(1).says("a is 200001");
}

#[test]
fn a_spec_that_cannot_be_used_is_refused_with_its_place_and_stops_no_run() {
    let project = project(LARGEST);
    recipe(&project, "size = 100000000");
    for (spec, command, error) in [
        ("n\na[m]\n", "check", "input.spec:2:3: "),
        ("n\na[m]\n", "stress p", "the nearest is `n`"),
        (
            "a[3]\n---\n1 <= a <= 2\ndistinct a",
            "stress p",
            "spec:4:1: no input",
        ),
        (
            "a[3]\n---\n1 <= a <= 2\ndistinct a",
            "generate",
            "spec:4:1: no input",
        ),
        (
            "n\na[n]\n---\n1 <= n <= 10^9",
            "generate",
            "larger than 64 MiB",
        ),
    ] {
        let before = project.write(SPEC, spec).snapshot();
        project.judge(command).refuses(error);
        assert_eq!(project.snapshot(), before);
    }
    project.write(SPEC, "n\na[m]\n").judge("run").exits(0);
}

#[test]
fn a_recipe_goes_from_the_smallest_input_to_the_largest_and_gives_the_same_bytes_again() {
    let project = project(LARGEST);
    recipe(&project, "count = 8");
    project.judge("generate -j 3").exits(0).says("8 written");
    assert_eq!(project.read("cases/p/r-1.inp"), "1\n-5\n");
    assert_eq!(project.read("cases/p/r-1.cor"), "-5\n");
    assert_eq!(numbers(&project, "cases/p/r-6.inp")[1..], [1000; 300]);
    project.judge("generate --check -j 1").exits(0);
    project.judge("check").exits(0).never_says("comes near");
}

#[test]
fn a_recipe_s_size_is_the_count_and_its_inputs_suit_the_validator() {
    let project = project(LARGEST);
    recipe(&project, "count = 3, size = 20");
    project.write(
        "problems/p/validator.sh",
        "awk 'NR == 2 { exit $1 % 2 != 0 }'",
    );
    project.judge("generate").exits(0);
    for case in 1..=3 {
        let input = numbers(&project, &format!("cases/p/r-{case}.inp"));
        assert_eq!((input[0], input.len(), input[1] % 2), (20, 21, 0));
    }
}

#[test]
fn a_generator_comes_first_and_is_held_to_the_spec() {
    let project = project(LARGEST);
    project
        .write("problems/p/generator.sh", "echo 1; echo 5000")
        .judge("stress p")
        .refuses("a is 5000");
}

#[test]
fn stress_finds_and_shrinks_a_bug_the_same_for_any_number_of_jobs() {
    let saved = ["1", "3"].map(|jobs| {
        let project = project(MISSES_THE_LAST);
        project
            .judge(&format!("stress p --seed 1 -j {jobs}"))
            .exits(1)
            .says("found by an input of size up to")
            .says("WA   problems/p/solution.sh on stress-1");
        numbers(&project, "cases/p/stress-1.inp")
    });
    assert_eq!(saved[0], saved[1]);
    assert!(matches!(saved[0][..], [2, first, last] if first < last));
}

#[test]
fn shrinking_leaves_no_line_out_that_a_solution_may_wait_for() {
    let project = project("read n; read numbers || exit 1; echo $((n > 1))");
    project
        .write(SPEC, "n\na[n]\n---\n0 <= n <= 5\n1 <= a <= 9")
        .write("problems/p/reference.sh", "echo 0")
        .judge("stress p --seed 1")
        .exits(1);
    assert_eq!(numbers(&project, "cases/p/stress-1.inp")[0], 2);
}

#[test]
fn with_no_reference_stress_looks_for_crashes_up_to_the_largest_input() {
    let project = project("read n; [ $n -lt 300 ]");
    project
        .remove("problems/p/reference.sh")
        .judge("stress p --runs 2 --seed 1")
        .exits(1)
        .says("only crashes and passed limits")
        .says("RE on run 2")
        .says("`judge accept p`");
    assert_eq!(numbers(&project, "cases/p/stress-1.inp")[0], 300);
    assert!(!project.path("cases/p/stress-1.cor").exists());
}

#[test]
fn a_reference_that_is_too_slow_is_no_error() {
    let project = project("echo 1");
    project
        .write(
            "problems/p/reference.sh",
            "read n; while [ $n = 300 ]; do :; done; echo 1",
        )
        .judge("stress p --runs 2 --time-limit 0.1")
        .exits(0)
        .says("the reference was too slow for 1 input")
        .says("no difference in 2 runs");
}

#[test]
fn it_works_in_a_searched_folder_and_goes_along_with_an_import() {
    let project = Project::empty();
    project
        .write("max/main.sh", MISSES_THE_LAST)
        .write("max/input1.txt", "3\n4 9 2\n")
        .write("max/output1.txt", "9\n")
        .write("../brute.sh", LARGEST);
    project.judge("spec max").exits(0).says("max/input.spec");
    project.judge("check").exits(0);
    let reference = project.outside("brute.sh");
    project
        .judge(&format!("stress max --seed 1 --reference {reference}"))
        .exits(1)
        .says("WA on run");

    let workspace = Project::with("s.sh", "echo 5");
    let folder = project.path("max");
    workspace
        .judge(&format!("import {}", folder.display()))
        .says("max");
    let copy = workspace.read("problems/max/input.spec");
    assert_eq!(copy, project.read("max/input.spec"));
}

#[test]
fn problems_that_share_a_folder_each_get_a_spec_of_their_own() {
    let project = Project::empty();
    project
        .write("1000.sh", "echo 1")
        .write("1000.in", "5\n")
        .write("1000.out", "1\n")
        .write("1001.sh", "echo 1")
        .write("1001.in", "x y\n")
        .write("1001.out", "1\n");
    project.judge("spec 1000").refuses("spec = \"{id}.spec\"");
    project.defaults("spec = '{id}.spec'");
    project.judge("spec 1000").exits(0).says("1000.spec");
    project.judge("check").exits(0);
    project
        .judge_with_input("add 1000 --answer 1", "x\n")
        .refuses("1000.spec");
    project
        .write("judge.toml", "[problems.1001]\nspec = 'gone.spec'")
        .judge("check")
        .refuses("gone.spec");
}

#[test]
fn the_bundled_specs_refuse_what_their_statements_rule_out() {
    for (problem, input, refusal) in [
        ("euler306", "-1\n", "n is -1"),
        ("euler306", "1000000000000000001\n", "n <= 10^18"),
        ("euler306", "5\n6\n", "line 2: expected the end"),
        ("mastermind", "RGB\n1\nRGBY\n", "secret is `RGB`"),
        ("mastermind", "RGBY\n0\n", "n is 0"),
        ("mastermind", "RGBY\n4000000000\nRGBY\n", "expected `guess`"),
        ("vase", "124\n", "digits is `124`"),
        ("vase", "1\n2\n", "line 2: expected the end"),
    ] {
        let path = format!("{REPOSITORY}/problems/{problem}/input.spec");
        project(LARGEST)
            .write(SPEC, std::fs::read(path).unwrap())
            .judge_with_input("add p --answer 1", input)
            .refuses(refusal);
    }
}
