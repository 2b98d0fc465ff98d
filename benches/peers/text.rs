//! Comparing long texts.

use std::fmt::Write;
use std::path::Path;

use crate::race::{Contender, Race, write};

/// Lines of one to eight numbers of any length, which no branch predictor can learn.
fn tokens(bytes: usize, space: &str, line_end: &str) -> String {
    let mut state = 306u64;
    let mut random = || {
        state = state
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1_442_695_040_888_963_407);
        state >> 33
    };
    let (mut text, mut plain_bytes) = (String::new(), 0);
    while plain_bytes < bytes {
        let numbers: Vec<_> = (0..=random() % 8)
            .map(|_| (random() >> (random() % 24)).to_string())
            .collect();
        plain_bytes += numbers.iter().map(|number| number.len() + 1).sum::<usize>();
        text += &numbers.join(space);
        text += line_end;
    }
    text
}

pub fn compare(folder: &Path) {
    let text = tokens(100_000_000, " ", "\n");
    write(folder.join("expected"), &text);
    write(folder.join("equal"), &text);
    write(
        folder.join("last"),
        format!("{}x\n", &text[..text.len() - 2]),
    );
    let contenders = [
        Contender::new("judge diff, equal", "judge diff expected equal"),
        Contender::new("cmp, equal", "cmp expected equal"),
        Contender::new("judge diff, wrong at the end", "judge diff expected last").exiting(1),
        Contender::new("cmp, wrong at the end", "cmp expected last").exiting(1),
    ];
    Race::run("100 MB of tokens", folder, 21, contenders)
        .ratio("judge diff, equal", "cmp, equal", Some(1.5))
        .ratio(
            "judge diff, wrong at the end",
            "cmp, wrong at the end",
            Some(1.5),
        )
        .memory("judge diff, wrong at the end");

    write(folder.join("feedback/.keep"), "");
    for (title, space, line_end) in [
        ("A trailing space on every line", " ", " \n"),
        ("Every space doubled, and CRLF", "  ", "\r\n"),
    ] {
        write(folder.join("spaced"), tokens(100_000_000, space, line_end));
        let contenders = [
            Contender::new(
                "judge diff, loosy",
                "judge diff --checker loosy expected spaced",
            ),
            Contender::new(
                "default_validator",
                "default_validator expected expected feedback",
            )
            .reading("spaced")
            .exiting(42),
        ];
        Race::run(title, folder, 5, contenders)
            .ratio("judge diff, loosy", "default_validator", Some(0.1))
            .memory("judge diff, loosy");
    }

    let lines = |offset: u64| {
        (0..1_000_000).fold(String::new(), |mut text, number: u64| {
            writeln!(text, "{}", number * number + offset).unwrap();
            text
        })
    };
    for (name, offset) in [("expected", 0), ("equal", 0), ("wrong", 1)] {
        write(folder.join(name), lines(offset));
    }
    let contenders = [
        Contender::new("all wrong", "judge diff expected wrong").exiting(1),
        Contender::new("all equal", "judge diff expected equal"),
    ];
    Race::run("A million lines", folder, 21, contenders).ratio("all wrong", "all equal", Some(5.0));
}
