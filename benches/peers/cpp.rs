//! Waiting for the C++ compiler.

use std::cell::Cell;
use std::path::Path;

use crate::race::{Contender, Race, run, write};

const COMPILE: &str = "g++ -O2 -std=gnu++20";
/// How first-year solutions begin, each with code that uses those headers.
const KINDS: [(&str, &str); 5] = [
    ("iostream", "int x; while (cin >> x) total += x;"),
    (
        "iostream vector",
        "vector<int> v; for (int x; cin >> x;) v.push_back(x); for (int x : v) total += x;",
    ),
    (
        "iostream string",
        "for (string s; cin >> s;) total += stoi(s);",
    ),
    (
        "iostream vector string",
        "vector<string> v(2); for (auto& s : v) { cin >> s; total += stoi(s); }",
    ),
    (
        "iostream vector algorithm",
        "vector<int> v(2); cin >> v[0] >> v[1]; sort(v.begin(), v.end()); total += v[0] + v[1];",
    ),
];

fn source((headers, body): (&str, &str), number: usize) -> String {
    let includes: String = headers
        .split(' ')
        .map(|name| format!("#include <{name}>\n"))
        .collect();
    format!(
        "{includes}using namespace std;\n\nint main() {{\n int total = {number};\n {body}\n cout << total << endl;\n}}\n"
    )
}

fn add_problem(root: &Path, id: usize, kind: (&str, &str), number: usize) {
    write(
        root.join(format!("problems/p{id}/solution.cc")),
        source(kind, number),
    );
    write(root.join(format!("cases/p{id}/1.inp")), "2 3\n");
    write(
        root.join(format!("cases/p{id}/1.cor")),
        format!("{}\n", number + 5),
    );
}

pub fn measure(folder: &Path) {
    cold(&folder.join("cold"));
    edit(
        &folder.join("edit"),
        "Edit one C++ solution, then its verdict",
        KINDS[3],
        0.45,
    );
    edit(
        &folder.join("bits"),
        "The same with <bits/stdc++.h>",
        ("bits/stdc++.h", KINDS[3].1),
        0.35,
    );
}

fn cold(folder: &Path) {
    (0..100).for_each(|id| add_problem(folder, id, KINDS[id % KINDS.len()], id));
    let plain = format!(
        "sh -c 'ls problems | xargs -P2 -I@ {COMPILE} -o programs/@ problems/@/solution.cc'"
    );
    run(folder, "mkdir programs");
    let contenders = [
        Contender::new("judge", "judge -j2").after(|| run(folder, "rm -rf .judge")),
        Contender::new("g++, two at a time", &plain),
    ];
    Race::run("Build and judge 100 C++ solutions", folder, 3, contenders).ratio(
        "judge",
        "g++, two at a time",
        Some(0.5),
    );
}

fn edit(folder: &Path, title: &str, kind: (&str, &str), target: f64) {
    add_problem(folder, 0, kind, 0);
    let edits = Cell::new(0);
    let edit = || {
        let code = format!(
            "{}// edit {}\n",
            source(kind, 0),
            edits.replace(edits.get() + 1)
        );
        write(folder.join("problems/p0/solution.cc"), code);
    };
    let plain = format!("{COMPILE} -o program problems/p0/solution.cc");
    let first = [
        Contender::new("judge", "judge").after(|| run(folder, "rm -rf .judge")),
        Contender::new("g++", &plain),
    ];
    Race::run(&format!("{title}: its first build"), folder, 7, first).ratio(
        "judge",
        "g++",
        Some(1.2),
    );
    let later = [
        Contender::new("judge", "judge").after(edit),
        Contender::new("g++", &plain),
    ];
    Race::run(title, folder, 21, later).ratio("judge", "g++", Some(target));
}
