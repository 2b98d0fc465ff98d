//! One case with a very large input, of which each run gets its own copy.

use std::path::Path;

use crate::contender::Contender;
use crate::fixtures::{STATIC_C, hundred_megabytes_of_numbers, shell, write};
use crate::race::Race;

/// This solution reads as fast as a contestant's would, so it hides little of the judge's time.
const SUM_C: &str = r#"#include <stdio.h>
int main() {
    long total = 0, number = 0;
    for (int byte; (byte = getchar_unlocked()) != EOF;) {
        if (byte >= '0') {
            number = number * 10 + byte - '0';
        } else {
            total += number;
            number = 0;
        }
    }
    printf("%ld\n", total);
}
"#;

const REDIRECTION: &str = "sh -c './solver < cases/sum/1.in | cmp -s - cases/sum/1.out'";

pub fn measure(folder: &Path) {
    let input = hundred_megabytes_of_numbers();
    let total: u64 = input
        .split_ascii_whitespace()
        .map(|number| number.parse::<u64>().unwrap())
        .sum();
    write(folder.join("cases/sum/1.in"), input);
    write(folder.join("cases/sum/1.out"), format!("{total}\n"));
    write(folder.join("judge.toml"), STATIC_C);
    write(folder.join("problems/sum/solution.c"), SUM_C);
    shell(folder, "gcc -O2 -static -o solver problems/sum/solution.c");

    let contenders = [
        Contender::new("judge", "judge --time-limit 20"),
        Contender::new("redirection and cmp", REDIRECTION),
    ];
    Race::run("One input of 100 MB, in C", folder, 11, contenders)
        .ratio("judge", "redirection and cmp")
        .memory("judge");
}
