//! Drawing and checking inputs by a spec, against the scripts that it takes the place of.

use std::path::Path;

use crate::contender::Contender;
use crate::fixtures::{shell, write};
use crate::race::Race;

const ROUNDS: usize = 7;
const MAX_RATIO_TO_PYTHON: f64 = 0.5;
const MAX_RATIO_FOR_TEN_TIMES: f64 = 13.0;

/// One kind of input. `SIZE` in its texts stands for the size.
struct InputKind {
    title: &'static str,
    size: usize,
    spec: &'static str,
    generator: &'static str,
    validator: &'static str,
}

const NUMBERS: InputKind = InputKind {
    title: "a million numbers",
    size: 1_000_000,
    spec: "n\na[n]\n---\n1 <= n <= SIZE\n1 <= a <= 10^9\n",
    generator: "import random
print(SIZE)
print(' '.join(str(random.randint(1, 10**9)) for _ in range(SIZE)))
",
    validator: "count = int(input())
numbers = list(map(int, input().split()))
assert 1 <= count <= SIZE and len(numbers) == count
assert all(1 <= number <= 10**9 for number in numbers)
",
};

const GRAPH: InputKind = InputKind {
    title: "a connected graph of 200,000 edges",
    size: 200_000,
    spec: "n m\nrepeat m\n  u v\n---
2 <= n <= SIZE/2\n1 <= m <= SIZE\n1 <= u, v <= n\nsimple u v\nconnected u v\n",
    generator: "import random
vertices = SIZE // 2
edges = {(random.randint(1, vertex - 1), vertex) for vertex in range(2, vertices + 1)}
while len(edges) < SIZE:
    one, other = random.randint(1, vertices), random.randint(1, vertices)
    if one != other:
        edges.add((min(one, other), max(one, other)))
lines = [f'{one} {other}' for one, other in edges]
random.shuffle(lines)
print(vertices, SIZE)
print('\\n'.join(lines))
",
    validator: "import sys
vertices, count = map(int, input().split())
assert 2 <= vertices <= SIZE // 2 and 1 <= count <= SIZE
leaders = list(range(vertices + 1))
def leader(vertex: int) -> int:
    while leaders[vertex] != vertex:
        leaders[vertex] = leaders[leaders[vertex]]
        vertex = leaders[vertex]
    return vertex
edges = set()
for line in sys.stdin:
    one, other = map(int, line.split())
    edge = (min(one, other), max(one, other))
    assert 1 <= edge[0] < edge[1] <= vertices and edge not in edges
    edges.add(edge)
    leaders[leader(one)] = leader(other)
assert len(edges) == count
assert len({leader(vertex) for vertex in range(1, vertices + 1)}) == 1
",
};

pub fn measure(folder: &Path) {
    race(&folder.join("numbers"), &NUMBERS);
    race(&folder.join("graph"), &GRAPH);
}

fn race(folder: &Path, kind: &InputKind) {
    let size = kind.size.to_string();
    let generator = kind.generator.replace("SIZE", &size);
    let validator = kind.validator.replace("SIZE", &size);
    write(folder.join("generator.py"), generator);
    write(folder.join("validator.py"), validator);
    write_workspace(&folder.join("whole"), kind, kind.size);
    write_workspace(&folder.join("tenth"), kind, kind.size / 10);

    let contenders = [
        Contender::new("judge", "judge -C whole generate --check"),
        Contender::new("a tenth of it", "judge -C tenth generate --check"),
        Contender::new("Python", "python3 generator.py"),
    ];
    compare(&format!("Drawing {}", kind.title), folder, contenders);

    let contenders = [
        Contender::new("judge", "judge -C whole check"),
        Contender::new("a tenth of it", "judge -C tenth check"),
        Contender::new("Python", "python3 validator.py").reading("whole/cases/p/big-1.inp"),
    ];
    compare(&format!("Checking {}", kind.title), folder, contenders);
}

/// The solution reads nothing, so that the time is the judge's own.
fn write_workspace(root: &Path, kind: &InputKind, size: usize) {
    let spec = kind.spec.replace("SIZE", &size.to_string());
    let settings = format!("[problems.p]\ngenerate = [{{ name = 'big', size = {size} }}]\n");
    write(root.join("judge.toml"), settings);
    write(root.join("problems/p/input.spec"), spec);
    write(root.join("problems/p/solution.sh"), "echo 1\n");
    shell(root, "judge generate");
}

fn compare(title: &str, folder: &Path, contenders: [Contender<'static>; 3]) {
    Race::run(title, folder, ROUNDS, contenders)
        .ratio_at_most("judge", "Python", MAX_RATIO_TO_PYTHON)
        .ratio_at_most("judge", "a tenth of it", MAX_RATIO_FOR_TEN_TIMES);
}
