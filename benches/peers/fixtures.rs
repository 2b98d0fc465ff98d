//! Makes the files that several parts measure.

use std::fs::{self, OpenOptions};
use std::io::Write;
use std::path::Path;
use std::process::Command;

use crate::programs::search_path;

pub const ADD_SH: &str = "read a b; echo $((a + b))\n";
pub const ADD_C: &str = r#"#include <stdio.h>
int main() {
    long a, b;
    scanf("%ld%ld", &a, &b);
    printf("%ld\n", a + b);
}
"#;

/// A `judge.toml` that links C statically, so that a solution starts as fast as a process can.
pub const STATIC_C: &str = "[languages.c]
build = ['gcc', '-O2', '-static', '-MMD', '-MF', '{depfile}', '-o', '{exe}', '{source}']
";

pub fn write(path: impl AsRef<Path>, content: impl AsRef<[u8]>) {
    let path = path.as_ref();
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, content).unwrap();
}

/// Edits a source, by adding a line to its end.
pub fn append_line(path: &Path, line: &str) {
    let mut file = OpenOptions::new().append(true).open(path).unwrap();
    writeln!(file, "{line}").unwrap();
}

/// Writes the cases `1.in`, `2.in` and so on, for a solution that adds two numbers.
pub fn write_cases(folder: &Path, count: usize, answer_extension: &str) {
    for number in 1..=count {
        let case = folder.join(number.to_string());
        let input = format!("{number} {}\n", number * 7);
        let answer = format!("{}\n", number * 8);
        write(case.with_extension("in"), input);
        write(case.with_extension(answer_extension), answer);
    }
}

/// Runs a script that must succeed, and returns its standard output.
pub fn shell(folder: &Path, script: &str) -> String {
    let output = Command::new("sh")
        .args(["-c", script])
        .current_dir(folder)
        .env("PATH", search_path())
        .output()
        .unwrap();
    assert!(output.status.success(), "{script}: {output:?}");
    String::from_utf8_lossy(&output.stdout).into_owned()
}

/// 100 MB of lines with one to eight numbers of any length, which no branch predictor can learn.
pub fn hundred_megabytes_of_numbers() -> String {
    let mut state = 306;
    let mut text = String::new();
    while text.len() < 100_000_000 {
        let mut numbers = Vec::new();
        for _ in 0..=next_random(&mut state) % 8 {
            let number = next_random(&mut state) >> (next_random(&mut state) % 24);
            numbers.push(number.to_string());
        }
        text += &numbers.join(" ");
        text += "\n";
    }
    text
}

/// Knuth's linear congruential generator.
fn next_random(state: &mut u64) -> u64 {
    *state = state
        .wrapping_mul(6_364_136_223_846_793_005)
        .wrapping_add(1_442_695_040_888_963_407);
    *state >> 33
}
