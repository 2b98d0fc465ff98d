//! Which sources a searched root's cases belong to, and what is said when that cannot be told.

use crate::inputs::can_observe;
use crate::project::{ADD_SH, Project};

const PRODUCT_SH: &str = "read a b; echo $((a * b))";

/// Files by their paths. A source adds, but one for `1001`, `B` or `prod` multiplies.
fn project(sources: &str, cases: &[(&str, &str, &str)]) -> Project {
    let project = Project::empty();
    for source in sources.split(' ') {
        let multiplies = ["1001", "B", "prod"]
            .iter()
            .any(|name| source.contains(name));
        project.write(source, if multiplies { PRODUCT_SH } else { ADD_SH });
    }
    for (input, expected, answer) in cases {
        project
            .write(input, "2 3\n")
            .write(expected, format!("{answer}\n"));
    }
    project
}

/// Writes the indented lines of the judge's advice in `judge.toml`.
fn paste_the_advice(project: &Project) {
    let output = project.judge("list");
    let all = format!("{}{}", output.stdout, output.stderr);
    let (_, advice) = all.split_once(" judge.toml:").expect(&all);
    let lines = advice
        .lines()
        .skip(1)
        .take_while(|line| line.starts_with("    "));
    project.write("judge.toml", Vec::from_iter(lines).join("\n"));
}

#[test]
fn each_source_runs_on_the_cases_that_name_it() {
    for (sources, sum, product) in [
        (
            "1000.sh 1001.sh",
            ["1000.in", "1000.out"],
            ["1001.in", "1001.out"],
        ),
        (
            "A.sh B.sh",
            ["sample-A.1.in", "sample-A.1.out"],
            ["sample-B.1.in", "sample-B.1.out"],
        ),
        (
            "A.sh B.sh",
            ["A_input0.txt", "A_output0.txt"],
            ["B_input0.txt", "B_output0.txt"],
        ),
        (
            "prog/1000.sh prog/1001.sh",
            ["in/1000.in", "out/1000.out"],
            ["in/1001.in", "out/1001.out"],
        ),
        (
            "src/main/sh/Sum.sh src/main/sh/prod.sh",
            [
                "src/test/resources/sum/1.in",
                "src/test/resources/sum/1.ans",
            ],
            [
                "src/test/resources/prod/1.in",
                "src/test/resources/prod/1.ans",
            ],
        ),
        (
            "code/sum/main.sh code/prod/main.sh",
            ["data/sum/in1.txt", "data/sum/ans1.txt"],
            ["data/prod/in1.txt", "data/prod/ans1.txt"],
        ),
    ] {
        project(
            sources,
            &[(sum[0], sum[1], "5"), (product[0], product[1], "6")],
        )
        .judge("")
        .exits(0)
        .says("2 solutions passed · 2 of 2 cases passed")
        .never_says("note:");
    }
}

#[test]
fn cases_that_name_no_source_go_to_the_nearest() {
    for (source, input, expected) in [
        ("p/a.sh", "p/samples/1.in", "p/samples/1.out"),
        ("p/a.sh", "p/data/secret/1.in", "p/data/secret/1.ans"),
        ("p/a.sh", "p/Tests/1.in", "p/Tests/1.out"),
        ("p/a.sh", "p/01/X.INP", "p/01/X.ANS"),
        ("p/a.sh", "p/t/1/input.txt", "p/t/1/output.txt"),
        ("p/a.sh", "p/input.txt", "p/expected.txt"),
        ("p/src/a.sh", "p/tests/1.in", "p/tests/1.out"),
        ("p/prog/a.sh", "p/in/1", "p/out/1"),
    ] {
        let project = project(source, &[(input, expected, "5")]);
        project.run("").is("AC").never_says("note:");
        project
            .judge_with_input("add p --answer 4", "1 2\n")
            .exits(0)
            .never_says("warning:");
        project.judge("").exits(1).says("1 of 2 cases passed");
    }
}

#[test]
fn a_case_that_is_added_far_from_its_source_is_found_again() {
    for (sum, product) in [
        (
            ["data/sum/1.in", "data/sum/1.out"],
            ["data/prod/1.in", "data/prod/1.out"],
        ),
        (
            ["in/sum.txt", "out/sum.txt"],
            ["in/prod.txt", "out/prod.txt"],
        ),
        (
            ["data/sum.in", "data/sum.out"],
            ["data/prod.in", "data/prod.out"],
        ),
    ] {
        let cases = [(sum[0], sum[1], "5"), (product[0], product[1], "6")];
        let project = project("src/sum.sh src/prod.sh", &cases);
        project
            .judge_with_input("add sum --answer 3", "1 2\n")
            .exits(0)
            .never_says("warning:");
        project
            .judge("run sum")
            .exits(0)
            .says("2 of 2 cases passed");
        project.judge("").exits(0).says("3 of 3 cases passed");
    }
}

#[test]
fn a_failure_that_rests_on_a_guess_names_it() {
    project("sum.sh prod.sh", &[("sum.in", "sum.out", "5")])
        .run("")
        .gives("prod.sh:WA sum.sh:AC")
        .says("the cases are named for sum.sh");
    project("prod.sh", &[("old/1.in", "old/1.out", "5")])
        .run("")
        .is("WA")
        .says("the cases in old name no source");
    project(
        "src/prod.sh src/sum.sh",
        &[("t/prod/1.in", "t/prod/1.out", "5")],
    )
    .run("")
    .is("WA")
    .says("the cases in t/prod were given to this source only for its name");
    let cases = [("sum.in", "sum.out", "5"), ("prod.in", "prod.out", "6")];
    project("sum.sh sum_prod.sh prod.sh", &cases)
        .run("")
        .gives("prod.sh:AC sum.sh:AC sum_prod.sh:WA")
        .says("the cases are named for sum.sh");
}

#[test]
fn a_problem_in_the_root_itself_is_judged_beside_those_in_folders() {
    let cases = [("1.in", "1.out", "5"), ("p/1.in", "p/1.out", "5")];
    project("prod.sh p/a.sh", &cases)
        .judge("")
        .exits(1)
        .says("1 of 2 solutions failed")
        .never_says("name no source");
}

#[test]
fn an_unsolved_problem_is_not_judged_with_a_template() {
    let cases = [("p/1.in", "p/1.out", "5"), ("q/1.in", "q/1.out", "7")];
    project("p/a.sh template.sh", &cases)
        .run("")
        .gives("a.sh:AC")
        .says("1 problem with no solution (q)");
}

#[test]
fn settings_say_which_files_are_solutions_and_where_their_cases_lie() {
    let cases = [("q/01.txt", "a/01.txt", "5"), ("q/02.txt", "a/02.txt", "7")];
    let project = project("src/day1.sh src/day2.sh src/prod.sh", &cases);
    let names = "[defaults]\ncase-names = { input = '/q/{id}.txt', expected = '/a/{id}.txt' }";
    project.write(
        "judge.toml",
        format!("sources = 'src/day{{id}}.sh'\n{names}"),
    );
    project
        .run("")
        .gives("day1.sh:AC day2.sh:WA")
        .never_says("prod");
    project.judge("accept 2 --yes").exits(0);
    assert_eq!(project.read("a/02.txt"), "5\n");
    project
        .judge_with_input("add 1 --answer 3", "1 2\n")
        .refuses("has only the case `1`");
}

#[test]
fn a_workspace_takes_its_own_cases_from_a_shared_folder() {
    let cases = [("t/p.q", "t/p.a", "5"), ("t/prod.q", "t/prod.a", "6")];
    project("problems/p.sh problems/prod.sh cases/README", &cases)
        .defaults("case-names = { input = '/t/{id}.q', expected = '/t/{id}.a' }")
        .run("")
        .gives("p.sh:AC prod.sh:AC");
}

#[test]
fn the_names_of_input_and_output_files_may_hold_the_id() {
    let project = Project::empty();
    project
        .write(
            "ride/a.sh",
            "read a b < ride.in; echo $((a + b)) > ride.out",
        )
        .write("ride/1.in", "2 3\n")
        .write("ride/1.out", "5\n")
        .defaults("input-file = '{id}.in'\noutput-file = '{id}.out'")
        .run("")
        .is("AC");
}

#[test]
fn the_lines_that_the_message_gives_work_when_pasted() {
    for (sources, cases, passed) in [
        (
            "sum.sh prod.sh",
            &[
                ("q/sum.txt", "r/sum.txt", "5"),
                ("q/prod.txt", "r/prod.txt", "6"),
            ][..],
            2,
        ),
        (
            "src/day01.sh src/day02.sh",
            &[
                ("puzzles/1", "answers/1", "5"),
                ("puzzles/2", "answers/2", "5"),
            ],
            2,
        ),
        ("x/a.sh y/b.sh", &[("z/1.in", "z/1.out", "5")], 1),
        ("p/a.sh", &[("p/input.txt", "p/output.txt", "5")], 1),
    ] {
        let project = project(sources, cases);
        project
            .judge("")
            .refuses("nothing to judge")
            .never_says("download")
            .never_says("233168");
        paste_the_advice(&project);
        project
            .judge("")
            .exits(0)
            .says(&format!("{passed} of {passed} case"));
    }
}

#[test]
fn a_run_that_judges_some_sources_gives_the_lines_for_the_rest() {
    let cases = [
        ("p/1.in", "p/1.out", "5"),
        ("q/in", "q/out", "5"),
        ("r/in", "r/out", "5"),
    ];
    let project = project("p/a.sh q/a.sh r/a.sh", &cases);
    project.judge("list").exits(0).says("\n    [defaults]\n");
    paste_the_advice(&project);
    project.judge("").exits(0).says("3 solutions passed");
}

#[test]
fn a_list_of_answers_is_no_expected_output_for_a_stray_input() {
    Project::empty()
        .write("1.sh", "echo 7")
        .write("input.txt", "scratch")
        .write("answers.txt", "1. 7")
        .run("")
        .gives_cases("answer:AC");
}

#[test]
fn a_list_of_another_name_is_offered_but_a_problem_s_data_is_not() {
    let project = Project::empty();
    project
        .write("p1.sh", "echo 7")
        .write("p2.sh", "echo 8")
        .write("README.md", "- P1: p1.sh\n- P2: p2.sh\n")
        .write("p2_data.txt", "1 5\n2 6\n");
    project.judge("").refuses("no list").never_says("to hold");
    project.write("Solutions.md", "1. 7\n2. 8\n");
    paste_the_advice(&project);
    project.run("").gives("p1.sh:AC p2.sh:AC");
}

#[test]
fn a_file_that_is_named_as_a_list_and_answers_the_sources_is_their_list() {
    for (list, text) in [
        ("answers.csv", "problem,answer\n1,7\n2,9\n"),
        ("Answer.md", "| 1 | 7 |\n| 2 | 9 |\n"),
        ("data/solutions.txt", "1\t7\n2\t9\n"),
        ("answers.csv", "answer,problem,ms\n7,1,3\n9,2,4\n"),
        (
            "src/answers.json",
            r#"[{"problem": 1, "answer": 7}, {"answer": "9", "problem": 2}]"#,
        ),
    ] {
        Project::empty()
            .write("src/p1.sh", "echo 7")
            .write("src/p2.sh", "echo 8")
            .write(list, text)
            .run("")
            .gives("p1.sh:AC p2.sh:WA")
            .says(&format!("hint     {list}:"))
            .says("was taken for its answer");
    }
    Project::empty()
        .write("p1.sh", "echo 7")
        .write("p2.sh", "echo 8")
        .write("answers.md", "1. Yes, it is fast\n2. See the notes\n")
        .judge("")
        .refuses("no list of answers");
}

#[test]
fn an_answer_with_commas_under_two_headings_stays_whole() {
    let project = Project::empty();
    project
        .write("p1.sh", "echo 8")
        .write("p175.sh", "echo 1,13717420,8")
        .write("answers.txt", "problem,answer\n1,7\n175,1,13717420,8\n");
    project.run("").gives("p1.sh:WA p175.sh:AC");
    project.judge("accept 1 --yes").exits(0);
    assert_eq!(
        project.read("answers.txt"),
        "problem,answer\n1,8\n175,1,13717420,8\n"
    );
}

#[test]
fn a_table_in_a_readme_is_offered_and_never_written() {
    let readme = "1. Clone it\n\n| Problem | Title | Answer |\n|--|--|--|\n| 1 | Sums | `7` |\n| 2 | Fib | 9 |\n";
    let project = Project::empty();
    project
        .write("p1.sh", "echo 7")
        .write("p2.sh", "echo 8")
        .write("README.md", readme);
    paste_the_advice(&project);
    let report = project.run("");
    report
        .gives("p1.sh:AC p2.sh:WA")
        .never_says("was taken for");
    project
        .judge("accept 2 --yes")
        .refuses("write the answer to 2 there: 8");
    assert_eq!(project.read("README.md"), readme);
}

#[test]
fn a_program_that_opens_one_input_by_its_path_runs_on_every_case() {
    if !can_observe() {
        return;
    }
    let project = project("day2.sh", &[("inputs/day1.txt", "answers/day1.txt", "5")]);
    project
        .write("day1.sh", format!("exec < inputs/day1.txt; {ADD_SH}"))
        .write("inputs/day1_small.txt", "1 1\n")
        .write("answers/day1_small.txt", "2\n")
        .write("inputs/day1_wrong.txt", "4 4\n")
        .write("answers/day1_wrong.txt", "9\n")
        .run("")
        .gives_cases("day1:AC day1_small:AC day1_wrong:WA")
        .says("expected 9, got 8")
        .says("it opens inputs/day1.txt, so it was given this case's input by that name");
    project.judge("accept day1 --yes").exits(0);
    assert_eq!(project.read("answers/day1_wrong.txt"), "8\n");
    assert_eq!(project.read("answers/day1_small.txt"), "2\n");
    assert_eq!(project.read("inputs/day1.txt"), "2 3\n");

    // It tries itself on the example, which must stay what it is.
    let check = "grep -q '1 1' inputs/day1_small.txt || exit 1";
    for reading in ["true", "exec < /dev/stdin"] {
        project
            .write("day1.sh", format!("{check}; {reading}; {ADD_SH}"))
            .run("")
            .gives_cases("day1:AC day1_small:AC day1_wrong:AC");
    }
}

#[test]
fn files_that_fit_a_pattern_by_chance_are_not_offered_as_cases() {
    let cases = [("data/grid1.txt", "notes/about1.txt", "5")];
    project("p1.sh p2.sh p3.sh", &cases)
        .judge("")
        .refuses("no list of answers")
        .never_says("case-names");
}

#[test]
fn a_source_runs_on_the_input_that_it_opens_and_one_pair_of_lines_serves_all() {
    let cases = [("paint.in", "paint.out", "5"), ("box.in", "box.out", "6")];
    project("sum.sh", &cases)
        .write(
            "fence.sh",
            "read a b < 'paint.in'; echo $((a + b)) > 'paint.out'",
        )
        .write(
            "game.sh",
            "read a b < 'box.in'; echo $((a * b)) > 'box.out'",
        )
        .defaults("input-file = '{id}.in'\noutput-file = '{id}.out'")
        .run("")
        .gives("game.sh:AC fence.sh:AC");
}

#[test]
fn a_day_of_advent_of_code_opens_its_input_where_it_lies() {
    let cases = [
        ("inputs/2022/01.txt", "answers/2022/01.txt", "5"),
        ("inputs/2023/01.txt", "answers/2023/01.txt", "6"),
        ("2023/day02/input.txt", "2023/day02/answers.txt", "7"),
    ];
    let project = project("lib/util.sh", &cases);
    project
        .write(
            "2022/day01.sh",
            format!("exec < inputs/2022/01.txt; {ADD_SH}"),
        )
        .write(
            "2023/day01.sh",
            format!("exec < ../inputs/2023/01.txt; {PRODUCT_SH}"),
        )
        .write("2023/day02/run.sh", format!("exec < input.txt; {ADD_SH}"))
        .run("")
        .gives("day01.sh:AC day01.sh:AC run.sh:WA");
    project.judge("accept day02 --yes").exits(0);
    assert_eq!(project.read("2023/day02/answers.txt"), "5\n");
}

#[test]
fn days_with_no_answers_are_told_of_files_that_work_for_several_years() {
    let project = Project::empty();
    project
        .write("2022/day01.sh", ADD_SH)
        .write("2023/day01.sh", PRODUCT_SH)
        .write("2022/solutions.txt", "Day 01:\n  5\n")
        .write("2023/solutions.txt", "Day 01:\n  6\n");
    project
        .judge("")
        .refuses("2022/solutions.txt gives no answer that can be used")
        .says("in inputs/day01.txt and answers/day01.txt")
        .never_says("accept --all");
    for (year, answer) in [(2022, "5"), (2023, "6")] {
        project
            .write(&format!("{year}/inputs/day01.txt"), "2 3")
            .write(&format!("{year}/answers/day01.txt"), answer);
    }
    project.run("").gives("day01.sh:AC day01.sh:AC");
}

#[test]
fn days_find_their_files_after_the_lines_of_the_message_are_pasted() {
    let cases = [
        ("puzzles/day1.txt", "answers/day1.txt", "5"),
        ("puzzles/day2.txt", "answers/day2.txt", "6"),
    ];
    let project = project("src/day1.sh", &cases);
    for day in 3..=12 {
        project
            .write(&format!("src/day{day}.sh"), "echo 1")
            .write(&format!("puzzles/day{day}.txt"), "")
            .write(&format!("answers/day{day}.txt"), "1");
    }
    project.write(
        "src/day2.sh",
        format!("exec < puzzles/day2.txt; {PRODUCT_SH}"),
    );
    paste_the_advice(&project);
    project.judge("").exits(0).says("12 solutions passed");
}

#[test]
fn numbered_sources_with_far_cases_are_not_asked_for_a_list() {
    let cases = [
        ("in/day1.txt", "out/day1.txt", "5"),
        ("in/day2.txt", "out/day2.txt", "6"),
    ];
    let project = project("src/day1.sh src/day2.sh", &cases);
    project.judge("list").exits(0).never_says("list of answers");
    project.judge("accept day2 --yes").exits(0);
    assert_eq!(project.read("out/day2.txt"), "5\n");
}

#[test]
fn each_answer_may_lie_in_a_file_of_its_own() {
    for [first, second] in [
        ["001/ans", "002/ans"],
        ["001/solution.txt", "002/solution.txt"],
        ["answers/1.txt", "answers/2.txt"],
        ["data/p001.ans", "data/p002.ans"],
        ["answer_1.txt", "answer_2.txt"],
    ] {
        let project = Project::empty();
        project
            .write("001/main.sh", "echo 7")
            .write("002/main.sh", "echo 8")
            .write("003/main.sh", "echo 5")
            .write("003/output.txt", "5\n")
            .write("003/answer2.txt", "5\n")
            .write(first, "\u{feff}7\r\n")
            .write(second, "1,9");
        let output = project.judge("");
        output
            .exits(1)
            .says("1 of 2 cases passed")
            .never_says("other half");
        project.judge("accept 2 --yes").exits(0);
        project.judge("accept 3 --yes").exits(0);
        assert_eq!(project.read(second), "8\n");
        assert_eq!(project.read("answers.txt"), "3. 5\n");
        project.judge("").exits(0).says("3 of 3 cases passed");
    }
}

#[test]
fn a_list_that_cannot_be_read_is_named() {
    let project = Project::empty();
    project
        .write("p1.sh", "echo 70")
        .write("p3.sh", "echo 90")
        .write("answers.json", "[\n[1, 70],\n[3, 90]\n]\n");
    project
        .judge("")
        .refuses("answers.json gives no answer that can be used");
    project.write("answers.json", "1: 70\r3: 90\r");
    project
        .judge("")
        .refuses("answers.json:1 ends in a lone CR");

    let project = Project::empty();
    project
        .write("p1.sh", "echo 70")
        .write("p3.sh", "echo 90")
        .write("txt/answers.txt", "70\n\n90\n1.5\n1.25\n");
    project
        .judge("")
        .refuses("`grep -n . txt/answers.txt > numbered-answers.txt`");
    paste_the_advice(&project);
    project.write("numbered-answers.txt", "1:70\n3:90\n");
    project.run("").gives("p1.sh:AC p3.sh:AC");
}

#[test]
fn the_list_of_problems_offers_a_leftover_case_to_the_source_most_like_it() {
    let cases = ["sum", "max", "prodfun"].map(|name| (format!("{name}.in"), format!("{name}.out")));
    let answers = cases.iter().zip(["5", "5", "6"]);
    let cases =
        Vec::from_iter(answers.map(|((input, expected), own)| (&**input, &**expected, own)));
    let project = project("sum.sh max.sh gcd.sh product_fun.sh", &cases);
    paste_the_advice(&project);
    project
        .run("")
        .gives("max.sh:AC product_fun.sh:AC sum.sh:AC");
}

#[test]
fn a_generator_and_a_test_script_are_set_aside_but_a_wrong_attempt_is_not() {
    needs!("python3 --version");
    let project = project("sum.sh", &[("1.in", "1.out", "5")]);
    project
        .write("a.py", "print(sum(map(int, input().split())))")
        .write("tests.py", "print(2, 3)")
        .write("check.sh", "python3 a.py < input/1.in")
        .run("")
        .gives("a.py:AC sum.sh:AC")
        .says("check.sh, tests.py");
    project
        .write("test.py", "print(input())")
        .write("wrong.sh", "echo 4")
        .run("")
        .gives("a.py:AC sum.sh:AC test.py:WA wrong.sh:WA");
}
