//! The files that the random changes act on.

/// A file that the solutions need.
pub struct Role {
    /// As it stands, every solution is right. An edit replaces each `5`.
    pub content: &'static str,
    /// Where the file may lie. It starts in the last place, which is searched last.
    pub places: &'static [&'static str],
}

/// Solutions in five languages, with the headers, modules and data that they look for.
pub const LANGUAGES: [Role; 10] = [
    Role {
        content: "#include <stdio.h>\n#include \"n.h\"\n\
                  int main() { printf(\"%d\\n\", N + 5 * 2 - 10); }",
        places: &["problems/cpp/s.c", "problems/c/t.c", "problems/c/s.c"],
    },
    Role {
        content: "#include <cstdio>\n#include \"../../second/n.h\"\n\
                  int main() { printf(\"%d\\n\", N + 5 * 2 - 10); }",
        places: &["problems/c/s.cc", "problems/cpp/s.cc"],
    },
    Role {
        content: "#define N 5",
        places: &["problems/c/n.h", "first/n.h", "second/n.h"],
    },
    Role {
        content: "from sys import path\npath += [path[0] + '/../sh/own', path[0] + '/../../lib']\n\
                  from helper import N\nprint(N + 5 * 2 - 10)",
        places: &["problems/sh/s.py", "problems/python/s.py"],
    },
    Role {
        content: "N = 5",
        places: &[
            "problems/python/helper.py",
            "problems/sh/own/helper.py",
            "lib/helper/__init__.py",
            "lib/helper.py",
        ],
    },
    Role {
        content: "echo $(($(cat n.txt \"${0%/*}\"/../../data/*.txt 2> /dev/null | head -n 1) + 5 * \
                  2 - 10))",
        places: &["problems/python/s.sh", "problems/sh/s.sh"],
    },
    Role {
        content: "5\n",
        places: &["problems/sh/files/n.txt", "data/1.txt", "data/2.txt"],
    },
    Role {
        content: "mod own { pub mod n; }\nfn main() { println!(\"{}\", own::n::N + 5 * 2 - 10) }",
        places: &["problems/rust/t.rs", "problems/rust/s.rs"],
    },
    Role {
        content: "pub const N: u8 = 5;",
        places: &["problems/rust/own/n/mod.rs", "problems/rust/own/n.rs"],
    },
    Role {
        content: "5\n",
        places: &["cases/sh/2.cor", "cases/c/1.cor"],
    },
];

/// A Cargo package: a target, a solution with no `main`, and the library that both use.
pub const CARGO: [Role; 5] = [
    Role {
        content: "fn main() { println!(\"{}\", problems::n() + 5 * 2 - 10) }",
        places: &["problems/p/target.rs"],
    },
    Role {
        content: "pub fn solve() -> u8 { problems::n() + 5 * 2 - 10 }",
        places: &["problems/p/other.rs", "problems/p/module.rs"],
    },
    Role {
        content: "mod n;\npub fn n() -> u8 { n::N + 5 * 4 - 20 }",
        places: &["problems/src/lib.rs"],
    },
    Role {
        content: "pub const N: u8 = include!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/_n\")) + 5 * \
                  8 - 40;",
        places: &["problems/src/n/mod.rs", "problems/src/n.rs"],
    },
    Role {
        content: "5",
        places: &["problems/_n"],
    },
];

/// Three students' submissions of two files each, and the teacher's answer.
pub const CLASS: [Role; 7] = [
    Role {
        content: "#include <stdio.h>\n#include \"n.h\"\n\
                  int main() { printf(\"%d\\n\", N + 5 * 2 - 10); }",
        places: &["class/dan/p.c", "class/ann/p.c"],
    },
    Role {
        content: "#define N 5",
        places: &["class/dan/n.h", "class/ann/n.h"],
    },
    Role {
        content: "from helper import N\nprint(N + 5 * 2 - 10)",
        places: &["class/dan/p.py", "class/bob/p.py"],
    },
    Role {
        content: "N = 5",
        places: &["class/bob/helper/__init__.py", "class/bob/helper.py"],
    },
    Role {
        content: ". \"${0%/*}/lib.sh\"; echo $((N + 5 * 2 - 10))",
        places: &["class/cat/p.sh"],
    },
    Role {
        content: "N=5",
        places: &["class/dan/lib.sh", "class/cat/lib.sh"],
    },
    Role {
        content: "5\n",
        places: &["cases/p/2.cor", "cases/p/1.cor"],
    },
];
