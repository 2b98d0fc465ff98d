//! Comparing long texts.

use std::path::Path;

use crate::contender::Contender;
use crate::fixtures::{hundred_megabytes_of_numbers, write};
use crate::race::Race;

pub fn measure(folder: &Path) {
    let text = hundred_megabytes_of_numbers();
    write(folder.join("expected"), &text);
    against_cmp(folder, &text);

    let title = "A trailing space on every line";
    against_kattis_s_validator(title, folder, &text.replace('\n', " \n"));
    let title = "Every space doubled, and CRLF";
    let spaced = text.replace(' ', "  ").replace('\n', "\r\n");
    against_kattis_s_validator(title, folder, &spaced);

    a_million_wrong_lines(folder);
}

fn against_cmp(folder: &Path, text: &str) {
    let wrong_at_the_end = format!("{}x\n", &text[..text.len() - 2]);
    write(folder.join("equal"), text);
    write(folder.join("last"), wrong_at_the_end);
    let contenders = [
        Contender::new("judge diff, equal", "judge diff expected equal"),
        Contender::new("cmp, equal", "cmp expected equal"),
        Contender::new("judge diff, wrong at the end", "judge diff expected last").exiting(1),
        Contender::new("cmp, wrong at the end", "cmp expected last").exiting(1),
    ];
    Race::run("100 MB of tokens", folder, 21, contenders)
        .ratio_at_most("judge diff, equal", "cmp, equal", 1.5)
        .ratio_at_most("judge diff, wrong at the end", "cmp, wrong at the end", 1.5)
        .memory("judge diff, wrong at the end");
}

fn against_kattis_s_validator(title: &str, folder: &Path, spaced: &str) {
    write(folder.join("spaced"), spaced);
    write(folder.join("feedback/.keep"), "");
    let ours = "judge diff --checker loosy expected spaced";
    let theirs = "default_validator expected expected feedback";
    let contenders = [
        Contender::new("judge diff, loosy", ours),
        Contender::new("default_validator", theirs)
            .reading("spaced")
            .exiting(42),
    ];
    Race::run(title, folder, 5, contenders)
        .ratio_at_most("judge diff, loosy", "default_validator", 0.1)
        .memory("judge diff, loosy");
}

fn a_million_wrong_lines(folder: &Path) {
    write(folder.join("expected"), a_million_squares_plus(0));
    write(folder.join("equal"), a_million_squares_plus(0));
    write(folder.join("wrong"), a_million_squares_plus(1));
    let contenders = [
        Contender::new("all wrong", "judge diff expected wrong").exiting(1),
        Contender::new("all equal", "judge diff expected equal"),
    ];
    let title = "A million lines";
    Race::run(title, folder, 21, contenders).ratio_at_most("all wrong", "all equal", 5.0);
}

fn a_million_squares_plus(offset: u64) -> String {
    let mut text = String::new();
    for number in 0..1_000_000_u64 {
        text += &format!("{}\n", number * number + offset);
    }
    text
}
