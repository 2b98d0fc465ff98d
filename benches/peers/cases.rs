//! What a case costs, and how that grows.

use std::path::Path;
use std::time::SystemTime;

use crate::race::{Contender, Race, run, write};

const SOLVER: &str = "#include <stdio.h>\n#include <unistd.h>\nint main() { long a, b; scanf(\"%ld%ld\", &a, &b); PAUSE printf(\"%ld\\n\", a + b); }\n";
const STATIC_C: &str = "[languages.c]\nbuild = ['gcc', '-O2', '-static', '-MMD', '-MF', '{depfile}', '-o', '{exe}', '{source}']\n";

pub fn write_cases(folder: &Path, count: usize, expected_extension: &str) {
    for number in 1..=count {
        write(
            folder.join(format!("{number}.in")),
            format!("{number} {}\n", number * 7),
        );
        write(
            folder.join(format!("{number}.{expected_extension}")),
            format!("{}\n", number * 8),
        );
    }
}

/// A workspace of 1,000 cases, with the quick solver and the floor built beside it.
fn thousand_cases(folder: &Path, pause: &str) -> Contender<'static> {
    write(folder.join("judge.toml"), STATIC_C);
    write(
        folder.join("problems/sum/solution.c"),
        SOLVER.replace("PAUSE", pause),
    );
    write_cases(&folder.join("cases/sum"), 1000, "out");
    write(folder.join("solver.c"), SOLVER.replace("PAUSE", ""));
    write(folder.join("spawn_loop.c"), include_str!("spawn_loop.c"));
    run(
        folder,
        "gcc -O2 -static -o solver solver.c && gcc -O2 -o spawn_loop spawn_loop.c",
    );
    Contender::new("spawn loop", "spawn_loop ./solver cases/sum")
}

pub fn spawn(folder: &Path) {
    let floor = thousand_cases(folder, "");
    let title = "1,000 tiny cases of a static C solver";
    Race::run(
        title,
        folder,
        21,
        [
            floor,
            Contender::new("judge -j1", "judge -j1"),
            Contender::new("judge -j2", "judge -j2"),
        ],
    )
    .ratio("judge -j1", "spawn loop", Some(1.15))
    .ratio("judge -j2", "spawn loop", Some(0.75));

    // Otherwise `oj` asks PyPI for updates.
    let fresh = format!(
        "{{\"time\": {}, \"version\": \"0.0.0\"}}",
        SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs()
    );
    write(
        folder.join("cache/online-judge-tools/pypi.json"),
        format!("{{\"online-judge-tools\": {fresh}, \"online-judge-api-client\": {fresh}}}"),
    );
    write(
        folder.join("sum/problem.yaml"),
        "problem_format_version: 2025-09\nname: {en: Sum}\nuuid: 7e2cdfa0-1a4f-4c55-9d3c-3a1f6f2b9c01\nlimits: {time_limit: 2}\n",
    );
    write(
        folder.join("sum/statement/problem.en.tex"),
        "\\problemname{Sum}\n",
    );
    write(
        folder.join("sum/submissions/accepted/solver.c"),
        SOLVER.replace("PAUSE", ""),
    );
    write_cases(&folder.join("sum/data/secret"), 1000, "ans");
    let peers = [
        Contender::new("judge -j2", "judge -j2"),
        Contender::new(
            "shell loop",
            "sh -c 'for case in cases/sum/*.in; do ./solver < $case | cmp -s - ${case%.in}.out || exit 1; done'",
        ),
        Contender::new("oj -j2", "oj test -j 2 -c ./solver -d cases/sum"),
        // Its exit code also reflects languages that are not installed.
        Contender::new(
            "bt run",
            "sh -c 'bt run --problem sum --no-generate --no-bar --jobs 2 2>&1 | grep -q solver.c:.*AC'",
        )
        .needing("bt"),
    ];
    Race::run("The same, against other tools", folder, 3, peers)
        .ratio("judge -j2", "shell loop", None)
        .ratio("judge -j2", "oj -j2", Some(1.0 / 15.0))
        .ratio("judge -j2", "bt run", None);
}

pub fn sandbox(folder: &Path) {
    thousand_cases(folder, "");
    let runs = [
        Contender::new("plain -j1", "judge -j1"),
        Contender::new("sandbox -j1", "judge -j1 --sandbox"),
        Contender::new("plain -j2", "judge -j2"),
        Contender::new("sandbox -j2", "judge -j2 --sandbox"),
    ];
    Race::run("1,000 tiny cases in the sandbox", folder, 21, runs)
        .ratio("sandbox -j1", "plain -j1", Some(1.15))
        .ratio("sandbox -j2", "plain -j2", Some(1.15));
}

pub fn cached(folder: &Path) {
    let floor = thousand_cases(folder, "usleep(20000);");
    run(folder, "judge -j 16");
    Race::run(
        "An unchanged rerun of 1,000 slow cases",
        folder,
        11,
        [floor, Contender::new("judge --cached", "judge --cached")],
    )
    .ratio("judge --cached", "spawn loop", Some(0.25));
}

pub fn scale(folder: &Path) {
    for (name, problems) in [("large", 1000), ("small", 100)] {
        let root = folder.join(name);
        write(root.join("judge.toml"), STATIC_C);
        for number in 1..=problems {
            write(
                root.join(format!("problems/p{number}/solution.c")),
                SOLVER.replace("PAUSE", ""),
            );
            write_cases(&root.join(format!("cases/p{number}")), 10, "out");
        }
    }
    let runs = [
        Contender::new("1,000 problems", "judge -C large"),
        Contender::new("100 problems", "judge -C small"),
    ];
    Race::run("Problems of 10 cases each, already built", folder, 9, runs)
        .ratio("1,000 problems", "100 problems", Some(11.0))
        .memory("1,000 problems");
    let listings = [
        Contender::new("judge list", "judge -C large list"),
        Contender::new("find", "find large/problems large/cases"),
    ];
    Race::run("Listing the 1,000 problems", folder, 21, listings).ratio(
        "judge list",
        "find",
        Some(3.0),
    );
}
