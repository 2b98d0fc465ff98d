//! Sources as editors on Windows save them.

use crate::building::manifest;
use crate::odd_paths::in_an_odd_root;
use crate::project::{Project, is_available};
use crate::sandbox_builds::LANGUAGES;

fn utf_16(text: &str) -> Vec<u8> {
    format!("\u{feff}{}", text.replace('\n', "\r\n"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect()
}

#[test]
fn a_source_in_utf_16_is_judged_in_every_language() {
    let project = in_an_odd_root();
    for (_, name, code) in LANGUAGES.iter().filter(|(need, ..)| is_available(need)) {
        project.write(&format!("problems/p/{name}"), utf_16(code));
    }
    let before = project
        .write(
            "problems/p/main.rs",
            utf_16("fn main() { println!(\"5\") }"),
        )
        .snapshot();
    project.run("").is("AC");
    project
        .write("problems/Cargo.toml", manifest(&["p/main.rs"]))
        .run("p/main.rs")
        .is("AC");
    assert!(project.remove("problems/Cargo.toml").snapshot() == before);
}

#[test]
fn its_helpers_are_found_and_followed_and_its_failures_name_it() {
    needs!("python3 --version", "gcc --version");
    let project = Project::with("s.sh", "echo 5");
    project
        .write(
            "problems/p/s.py",
            utf_16("from lib.n import N\nprint(N + 0)"),
        )
        .write("problems/p/lib/n.py", "N = 5")
        .write(
            "problems/p/s.c",
            "#include <stdio.h>\n#include \"../_shared/n.h\"\nint main() { printf(\"%d\\n\", N); }",
        )
        .write("problems/_shared/n.h", utf_16("#define N 5 // é\n"));
    project.run("").is("AC");
    project
        .write("problems/p/lib/n.py", "N = None")
        .write("problems/_shared/n.h", utf_16("\n#error no\n"));
    let report = project.run("--cached");
    report
        .gives("s.c:CE s.py:RE s.sh:AC")
        .says("problems/p/s.py:2: exited")
        .says("_shared/n.h:2:2: error");
    report
        .output
        .never_says("error: .judge")
        .never_says("   .judge/build");
}

#[test]
fn the_sandbox_decodes_nothing_that_the_program_may_not_read() {
    needs_a_sandbox!();
    needs!("gcc --version");
    let code = "#include <stdio.h>\nint main() { printf(\"%d\\n\",\n\
                #include \"../../cases/p/1.cor\"\n); }";
    let project = Project::with("s.c", code);
    project
        .write("cases/p/1.cor", utf_16("5\n"))
        .run("")
        .is("AC");
    project.run("--sandbox").is("CE");
}

#[test]
fn bytes_that_the_language_refuses_are_ce_with_advice() {
    needs!("python3 --version", "gcc --version");
    let project = Project::with("s.sh", "echo 5");
    project
        .write("problems/p/s.py", b"print(5)\n# caf\xe9\n")
        .write(
            "problems/p/s.rs",
            b"fn main() { println!(\"5\") }\n// caf\xe9\n",
        )
        .write(
            "problems/p/s.c",
            b"#include <stdio.h>\n// caf\xe9\nint main() { puts(\"5\"); }",
        )
        .write(
            "problems/p/declared.py",
            b"# coding: cp1252\nprint(5) # caf\xe9\n",
        );
    project
        .run("")
        .gives("declared.py:AC s.c:AC s.py:CE s.rs:CE s.sh:AC")
        .says("line 2 of problems/p/s.py is not UTF-8; save the file as UTF-8")
        .says("line 2 of problems/p/s.rs is not UTF-8");
    project
        .write("problems/p/s.c", b"// caf\xe9\nint main() { oops }")
        .run("p/s.c")
        .is("CE")
        .never_says("UTF-8");
}
