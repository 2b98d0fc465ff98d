//! Waiting for the C++ compiler.

use std::path::Path;

use crate::contender::Contender;
use crate::fixtures::{append_line, shell, write};
use crate::race::Race;

pub const COMPILE: &str = "g++ -O2 -std=gnu++20";

/// How a first-year solution begins, with code that uses those headers to add up its input.
struct Solution {
    headers: &'static [&'static str],
    body: &'static str,
}

const TYPICAL: Solution = Solution {
    headers: &["iostream", "vector", "string"],
    body: "vector<string> v(2); for (auto& s : v) { cin >> s; total += stoi(s); }",
};

const WITH_EVERY_HEADER: Solution = Solution {
    headers: &["bits/stdc++.h"],
    ..TYPICAL
};

const VARIETY: [Solution; 5] = [
    Solution {
        headers: &["iostream"],
        body: "int x; while (cin >> x) total += x;",
    },
    Solution {
        headers: &["iostream", "vector"],
        body: "vector<int> v; for (int x; cin >> x;) v.push_back(x); for (int x : v) total += x;",
    },
    Solution {
        headers: &["iostream", "string"],
        body: "for (string s; cin >> s;) total += stoi(s);",
    },
    TYPICAL,
    Solution {
        headers: &["iostream", "vector", "algorithm"],
        body: "vector<int> v(2); cin >> v[0] >> v[1]; sort(v.begin(), v.end()); \
               total += v[0] + v[1];",
    },
];

pub fn measure(folder: &Path) {
    from_nothing(&folder.join("cold"));
    let title = "Edit one C++ solution, then its verdict";
    edit(&folder.join("edit"), title, &TYPICAL, 0.45);
    let title = "The same with <bits/stdc++.h>";
    edit(&folder.join("bits"), title, &WITH_EVERY_HEADER, 0.35);
}

/// Writes the problems `p0`, `p1` and so on, each with one case and a source of its own.
pub fn write_problems(root: &Path, count: usize) {
    for number in 0..count {
        write_problem(root, number, &VARIETY[number % VARIETY.len()]);
    }
}

fn from_nothing(root: &Path) {
    write_problems(root, 100);
    shell(root, "mkdir programs");
    let compile_all = format!(
        "sh -c 'ls problems | xargs -P2 -I@ {COMPILE} -o programs/@ problems/@/solution.cc'"
    );
    let contenders = [
        Contender::new("judge", "judge -j2").without(root.join(".judge")),
        Contender::new("g++, two at a time", &compile_all),
    ];
    let title = "Build and judge 100 C++ solutions";
    Race::run(title, root, 3, contenders).ratio_at_most("judge", "g++, two at a time", 0.5);
}

fn edit(root: &Path, title: &str, solution: &Solution, target: f64) {
    write_problem(root, 0, solution);
    let compile = format!("{COMPILE} -o program problems/p0/solution.cc");
    let contenders = [
        Contender::new("judge", "judge").without(root.join(".judge")),
        Contender::new("g++", &compile),
    ];
    let first_title = format!("{title}: its first build");
    Race::run(&first_title, root, 7, contenders).ratio_at_most("judge", "g++", 1.2);

    let source = root.join("problems/p0/solution.cc");
    let contenders = [
        Contender::new("judge", "judge").prepared_by(|| append_line(&source, "// An edit.")),
        Contender::new("g++", &compile),
    ];
    Race::run(title, root, 21, contenders).ratio_at_most("judge", "g++", target);
}

fn write_problem(root: &Path, number: usize, solution: &Solution) {
    let source = root.join(format!("problems/p{number}/solution.cc"));
    write(source, solution.code_that_adds(number));
    let case = root.join(format!("cases/p{number}/1"));
    write(case.with_extension("inp"), "2 3\n");
    write(case.with_extension("cor"), format!("{}\n", number + 5));
}

impl Solution {
    fn code_that_adds(&self, number: usize) -> String {
        let mut code = String::new();
        for header in self.headers {
            code += &format!("#include <{header}>\n");
        }
        code += "using namespace std;\n\n";
        code += "int main() {\n";
        code += &format!("  int total = {number};\n");
        code += &format!("  {}\n", self.body);
        code += "  cout << total << endl;\n";
        code += "}\n";
        code
    }
}
