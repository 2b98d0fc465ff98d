//! Text verdicts and their explanations.

use serde_json::Value;

use crate::project::{ADD_SH, Output, Project};

pub fn diff(checker: &str, expected: impl AsRef<[u8]>, actual: impl AsRef<[u8]>) -> Output {
    let project = Project::empty();
    project.write("expected", expected).write("actual", actual);
    project.finish(
        project
            .command("diff expected actual --checker")
            .arg(checker),
    )
}

impl Output {
    /// For `judge diff`.
    #[track_caller]
    pub fn finds(&self, verdict: &str) -> &Self {
        assert_eq!(
            self.stdout.split_whitespace().next(),
            Some(verdict),
            "\n{}",
            self.text()
        );
        self.exits(i32::from(verdict != "AC"))
    }
}

pub fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}")
        .encode_utf16()
        .flat_map(unit)
        .collect()
}

/// The ways in which people save a clean text.
pub fn as_saved(text: &str) -> [Vec<u8>; 5] {
    let windows = text.replace('\n', "\r\n");
    [
        format!("\u{feff}{text}").into(),
        text.trim_end().into(),
        utf16(&windows, u16::to_le_bytes),
        utf16(text, u16::to_be_bytes),
        windows.into(),
    ]
}

#[test]
fn every_verdict_of_jutge_s_own_checkers_agrees() {
    for line in include_str!("../data/text-verdicts.jsonl").lines() {
        let row: Value = serde_json::from_str(line).unwrap();
        let options = row["checker"]
            .as_object()
            .unwrap()
            .iter()
            .filter(|(key, _)| *key != "kind")
            .map(|(key, value)| format!(",{key}={value}"));
        let checker =
            row["checker"]["kind"].as_str().unwrap().to_owned() + &options.collect::<String>();
        let output = diff(
            &checker,
            row["expected"].as_str().unwrap(),
            row["output"].as_str().unwrap(),
        );
        assert_eq!(
            output.stdout.split_whitespace().next(),
            row["verdict"].as_str(),
            "{line}\n{}",
            output.text()
        );
    }
}

#[test]
fn a_wrong_digit_is_wa_with_the_input_the_difference_and_the_way_to_rerun() {
    let project = Project::with("s.sh", "echo 6");
    let output = project.judge("");
    output
        .exits(1)
        .says("WA   problems/p/s.sh on 1")
        .says("line 1: expected 5, got 6")
        .says("│ 2 3")
        .says("1 - 5")
        .says("1 + 6");
    output
        .says("judge run p --case 1")
        .says("1 of 1 solution failed")
        .never_says("\x1b");
    assert_eq!(project.read(".judge/failed/problems/p/s.sh/1.out"), "6\n");
}

#[test]
fn a_trailing_space_is_pe_and_visible_on_either_side() {
    Project::with("s.sh", "echo '4 5 '")
        .case("p/1", "", "4 5\n")
        .run("")
        .is("PE")
        .says("trailing space")
        .says("+ 4 5·");
    diff("std", "4 5 \n", "4 5\n")
        .finds("PE")
        .says("expected line has a trailing space")
        .says("- 4 5·");
    diff("std", "4\n", "4")
        .finds("PE")
        .says("missing newline at the end")
        .says("+ 4 (no newline)");
    diff("std", "4\n", "4\n\n")
        .finds("PE")
        .says("line 2: extra blank line");
}

#[test]
fn changed_words_are_marked_in_colour() {
    let project = Project::empty();
    project
        .write("a", "one two three four\n")
        .write("b", "one too three four\n");
    project
        .judge("diff a b --color always")
        .says("\x1b[7m\x1b[31mtoo\x1b[0m")
        .says("\x1b[31m three four");
    project
        .finish(
            project
                .command("diff a b")
                .env("CLICOLOR_FORCE", "1")
                .env("NO_COLOR", "1"),
        )
        .never_says("\x1b");
}

#[test]
fn files_as_people_save_them_give_the_clean_result() {
    let project = Project::with("s.sh", "od -An -tx1 | tr -d ' '; echo é");
    for (number, (input, expected)) in as_saved("é\n2\n")
        .into_iter()
        .zip(as_saved("c3a90a320a\né\n"))
        .enumerate()
    {
        project
            .write(&format!("cases/p/año {number}.INP"), input)
            .write(&format!("cases/p/año {number}.Cor"), expected);
    }
    let before = project
        .remove("cases/p/1.inp")
        .remove("cases/p/1.cor")
        .snapshot();
    let report = project.run("");
    report.is("AC");
    assert_eq!((report.cases().len(), project.snapshot()), (5, before));
}

#[test]
fn a_missing_final_newline_in_the_expected_file_allows_both() {
    diff("std", "5", "5\n").finds("AC");
    diff("std", "\u{feff}5", "5").finds("AC");
    diff("std", "5", "5\n\n").finds("PE");
    diff("elastic", "a\nb", "b\na\n").finds("AC");
}

#[test]
fn raw_takes_files_byte_for_byte() {
    let project = Project::with("s.sh", "wc -c | tr -d ' '");
    project
        .case("p/1", "a\r\nb", "4\n")
        .defaults("raw = true")
        .run("")
        .is("AC");
    project.case("p/1", "a\r\nb", "4").run("").is("PE");
}

#[test]
fn an_encoding_is_never_guessed() {
    let project = Project::with("s.sh", ADD_SH);
    let report = project.case("p/1", b"2\0 \x004\0\n\0", "5\n").run("");
    report
        .output
        .exits(1)
        .says("cases/p/1.inp holds NUL bytes; if it is text, save it as UTF-8");
    project
        .case("p/1", "2 3\n", b"5\0\n\0")
        .run("")
        .output
        .exits(1)
        .says("the expected file holds NUL bytes");
    diff("std", b"caf\xe9\n", "café\n")
        .finds("IC")
        .says("expected file is not UTF-8");
    diff("std", "1\r2\r", "1\n2\n")
        .finds("PE")
        .says("CR with no LF");
}

#[test]
fn an_empty_expected_file_wants_silence() {
    let project = Project::with("silent.sh", "");
    project
        .write("problems/p/x.sh", "printf x")
        .case("p/1", "", "")
        .run("")
        .gives("silent.sh:AC x.sh:WA");
}

#[test]
fn stray_bytes_are_told_apart_and_shown_escaped() {
    diff("std", b"\x81\n", b"\x80\n")
        .finds("IC")
        .says(r"- \x81")
        .says(r"+ \x80");
}

#[test]
fn a_difference_far_into_a_long_line_gets_a_window() {
    let line = |middle: &str| format!("{}{middle}{}\n", "é".repeat(699_999), "é".repeat(1000));
    let output = diff("std", line("x"), line("y"));
    output
        .finds("WA")
        .says("column 700,000")
        .says("ééxéé")
        .says("ééyéé")
        .never_says("\\x");
    assert!(output.stdout.len() < 2000);
}

#[test]
fn a_million_wrong_lines_show_the_first_and_count_the_rest() {
    let project = Project::with("s.sh", "yes 6 | head -n 1000000");
    let report = project.case("p/1", "", "5\n".repeat(1_000_000)).run("");
    report
        .is("WA")
        .says("line 1: expected 5, got 6")
        .says("999,993 more lines")
        .says(".judge/failed/problems/p/s.sh/1.out");
    assert!(report.output.stderr.lines().count() < 40);
    assert_eq!(
        project.read(".judge/failed/problems/p/s.sh/1.out").len(),
        2_000_000
    );
}

#[test]
fn a_short_output_is_compared_line_for_line() {
    diff("std", "1\n2\n3\n4 5\n", "1\n2\n3\n4\n")
        .finds("WA")
        .says("line 4: expected 5, but the output ends")
        .never_says("2 -")
        .says("4 - 4 5");
    diff("std", "1\n", "").finds("WA").says("printed nothing");
}

#[test]
fn exact_takes_equal_bytes_only() {
    diff("exact", "a\n", "a\n").finds("AC");
    for output in ["a\r\n", "a", "A\n", "a\0\n"] {
        diff("exact", "a\n", output).finds("WA");
    }
}

#[test]
fn the_answer_case_needs_no_input_and_may_be_a_hash() {
    let project = Project::with("s.sh", "cat numbers/answer.txt -");
    // The SHA-256 of `abc`, from the standard's own examples.
    project.remove("cases/p").write(
        "cases/p/answer.sha256",
        "BA7816BF8F01CFEA414140DE5DAE2223B00361A396177A9CB410FF61F20015AD  -\r\n",
    );
    project
        .write("problems/p/files/numbers/answer.txt", " abc \n\n")
        .run("")
        .is("AC");
    project
        .write("problems/p/files/numbers/answer.txt", "abd")
        .run("")
        .is("WA")
        .says("got abd");
    project
        .write("cases/p/answer.sha256", "42\n")
        .run("")
        .is("JE")
        .says("cases/p/answer.sha256: it does not hold a SHA-256");
}

#[test]
fn diff_reads_long_pipes_on_either_side() {
    let project = Project::empty();
    project
        .shell("seq 50000 > numbers; seq 50000 | judge diff numbers -")
        .exits(0);
    project
        .shell("(seq 49999; echo 7) | judge diff numbers -")
        .exits(1)
        .says("line 50,000: expected 50000, got 7");
    project
        .shell("seq 50001 | judge diff /dev/stdin numbers")
        .exits(1)
        .says("expected 50001, but the output ends");
}
