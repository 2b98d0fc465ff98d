//! `judge exec --case`, and the debugger.

use crate::project::{ADD_SH, Project};

#[test]
fn a_solution_gets_the_case_s_input_as_a_run_would() {
    let project = Project::with("s.sh", "cat; exit 3");
    project
        .case("p/windows", "\u{feff}7 8\r\n9", "")
        .write("cases/p/unanswered.inp", "1\n");
    assert_eq!(
        project.judge("exec p --case windows").exits(3).stdout,
        "7 8\n9\n"
    );
    assert_eq!(project.judge("exec p --case 'una*'").stdout, "1\n");
    project.judge("exec p --case window").refuses("windows");
    project.judge("exec p --case '*'").refuses("takes one case");
}

#[test]
fn an_input_file_hides_the_user_s_own_and_leaves_it_alone() {
    let project = Project::with("s.sh", "cat in.txt > out.txt; echo spoilt > in.txt");
    project
        .defaults("input-file = 'in.txt'")
        .write("in.txt", "mine\n")
        .judge("exec p --case 1")
        .exits(0);
    assert_eq!(project.read("out.txt"), "2 3\n");
    assert_eq!(project.read("in.txt"), "mine\n");
}

#[test]
fn gdb_stops_at_the_fault_and_shows_the_variables() {
    needs!("gdb --version");
    let in_c = "#include <stdio.h>\nint main() {\nint a, b, two[2];\n\
                scanf(\"%d %d\", &a, &b);\nint sum = a + b;\ntwo[sum] = 1;\n}\n";
    let in_rust = "pub fn solve(input: &str) -> u8 {\nlet sum = input.len() + 1;\n\
                   input.as_bytes()[sum]\n}\n";
    let project = Project::with("s.c", in_c);
    project.write("problems/p/s.rs", in_rust);
    for (file, line) in [("s.c", 6), ("s.rs", 3)] {
        project
            .judge_with_input(
                &format!("exec p/{file} --case 1 --gdb 2>&1"),
                "run\nbt full\n",
            )
            .says(&format!("problems/p/{file}:{line}\n"))
            .says("sum = 5");
    }
}

#[test]
fn a_script_has_no_debugger() {
    let project = Project::with("s.sh", ADD_SH);
    project.judge("exec p --gdb").refuses("machine code");
}
