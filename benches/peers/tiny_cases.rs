//! What one case costs, measured on a thousand tiny ones.

use std::path::Path;
use std::time::SystemTime;

use serde_json::json;

use crate::contender::Contender;
use crate::fixtures::{ADD_C, STATIC_C, shell, write, write_cases};
use crate::race::Race;

const SLOW_ADD_C: &str = r#"#include <stdio.h>
#include <unistd.h>
int main() {
    long a, b;
    scanf("%ld%ld", &a, &b);
    usleep(20000);
    printf("%ld\n", a + b);
}
"#;

const SHELL_LOOP: &str = "sh -c 'for case in cases/sum/*.in; do
    ./solver < $case | cmp -s - ${case%.in}.out || exit 1
done'";

/// The output is searched, since `bt` also fails when some other language is not installed.
const BT_RUN: &str =
    "sh -c 'bt run --problem sum --no-generate --no-bar --jobs 2 2>&1 | grep -q solver.c:.*AC'";

const PROBLEM_YAML: &str = "problem_format_version: 2025-09
name: {en: Sum}
uuid: 7e2cdfa0-1a4f-4c55-9d3c-3a1f6f2b9c01
limits: {time_limit: 2}
";

pub fn start(folder: &Path) {
    let contenders = [
        Contender::new("true", "true"),
        Contender::new("judge --version", "judge --version"),
    ];
    Race::run("Starting", folder, 501, contenders).ratio("judge --version", "true");
}

pub fn spawn(folder: &Path) {
    write_workspace(folder, ADD_C);
    let contenders = [
        spawn_loop(folder),
        Contender::new("judge -j1", "judge -j1"),
        Contender::new("judge -j2", "judge -j2"),
    ];
    let title = "1,000 tiny cases of a static C solver";
    Race::run(title, folder, 21, contenders)
        .ratio_at_most("judge -j1", "spawn loop", 1.15)
        .ratio_at_most("judge -j2", "spawn loop", 0.75);

    keep_oj_from_asking_for_updates(folder);
    write_kattis_package(&folder.join("sum"));
    let contenders = [
        Contender::new("judge -j2", "judge -j2"),
        Contender::new("shell loop", SHELL_LOOP),
        Contender::new("oj -j2", "oj test -j 2 -c ./solver -d cases/sum"),
        Contender::new("bt run", BT_RUN).needing("bt"),
    ];
    Race::run("The same, against other tools", folder, 3, contenders)
        .ratio("judge -j2", "shell loop")
        .ratio_at_most("judge -j2", "oj -j2", 1.0 / 15.0)
        .ratio("judge -j2", "bt run");
}

pub fn sandbox(folder: &Path) {
    write_workspace(folder, ADD_C);
    let contenders = [
        Contender::new("plain -j1", "judge -j1"),
        Contender::new("sandbox -j1", "judge -j1 --sandbox"),
        Contender::new("plain -j2", "judge -j2"),
        Contender::new("sandbox -j2", "judge -j2 --sandbox"),
    ];
    Race::run("1,000 tiny cases in the sandbox", folder, 21, contenders)
        .ratio_at_most("sandbox -j1", "plain -j1", 1.15)
        .ratio_at_most("sandbox -j2", "plain -j2", 1.15);
}

pub fn cached(folder: &Path) {
    write_workspace(folder, SLOW_ADD_C);
    shell(folder, "judge -j 16");
    let contenders = [
        spawn_loop(folder),
        Contender::new("judge --cached", "judge --cached"),
    ];
    let title = "An unchanged rerun of 1,000 slow cases";
    Race::run(title, folder, 11, contenders).ratio_at_most("judge --cached", "spawn loop", 0.25);
}

fn write_workspace(folder: &Path, solution: &str) {
    write(folder.join("judge.toml"), STATIC_C);
    write(folder.join("problems/sum/solution.c"), solution);
    write_cases(&folder.join("cases/sum"), 1000, "out");
}

/// Builds the least that any judge could do, and the quick solver that it starts.
fn spawn_loop(folder: &Path) -> Contender<'static> {
    write(folder.join("solver.c"), ADD_C);
    write(folder.join("spawn_loop.c"), include_str!("spawn_loop.c"));
    shell(folder, "gcc -O2 -static -o solver solver.c");
    shell(folder, "gcc -O2 -o spawn_loop spawn_loop.c");
    Contender::new("spawn loop", "spawn_loop ./solver cases/sum")
}

fn keep_oj_from_asking_for_updates(folder: &Path) {
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs();
    let just_asked = json!({ "time": now, "version": "0.0.0" });
    let cache = json!({ "online-judge-tools": just_asked, "online-judge-api-client": just_asked });
    let path = folder.join("cache/online-judge-tools/pypi.json");
    write(path, cache.to_string());
}

fn write_kattis_package(package: &Path) {
    let statement = "\\problemname{Sum}\n";
    write(package.join("problem.yaml"), PROBLEM_YAML);
    write(package.join("statement/problem.en.tex"), statement);
    write(package.join("submissions/accepted/solver.c"), ADD_C);
    write_cases(&package.join("data/secret"), 1000, "ans");
}
