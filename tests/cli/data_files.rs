//! How a collection's solutions find their data, and solutions that use files in place of streams.

use crate::project::Project;

fn both_ways(test: impl Fn(&Project)) {
    for is_observed in [true, false] {
        let mut project = Project::empty();
        project.is_observed = is_observed;
        test(&project);
    }
}

#[test]
fn a_script_finds_files_from_its_own_folder_or_the_root() {
    both_ways(|project| {
        project
            .write("answers.txt", "1. own\n2. root\n3. above\n4. ab\n")
            .write("names.txt", "hidden")
            .write("data/n.txt", "root");
        project
            .write("sh/names.txt", "own")
            .write("data/up.txt", "above")
            .write("sh/parts/1", "a")
            .write("sh/parts/2", "b");
        for (number, path) in (1..).zip(["names.txt", "data/n.txt", "../data/up.txt", "parts/*"]) {
            project.write(&format!("sh/p{number}.sh"), format!("cat {path}"));
        }
        project.run("").is("AC");
        project
            .write("data/n.txt", "new")
            .run("--cached")
            .gives("p1.sh:AC p2.sh:WA p3.sh:AC p4.sh:AC");
        project
            .write("sh/data/n.txt", "root")
            .run("--cached")
            .is("AC");
        project.write("sh/parts/3", "c").run("--cached 4").is("WA");
        // By hand, the files of the current folder come first.
        project.judge("exec 1").exits(0).says("hidden");
        project.remove("names.txt");
        project.judge("exec 1").exits(0).says("own");
    });
}

#[test]
fn what_a_solution_writes_never_reaches_the_user_s_files() {
    both_ways(|project| {
        let code = "echo b >> log.txt; echo c > out/new; echo d > ../top.txt; \
                    cat log.txt out/new ../top.txt | tr -d '\\n'; rm log.txt; [ ! -e log.txt ] && \
                    [ ! -e output.png ]";
        project
            .write("answers.txt", "1. abcd\n2. abcd")
            .write("s/p1.sh", code)
            .write("s/p2.sh", code)
            .write("top.txt", "mine");
        project
            .write("s/log.txt", "a\n")
            .write("s/out/old", "")
            .write("s/output.png", "");
        let before = project.snapshot();
        project.run("-j1").is("AC");
        assert_eq!(project.snapshot(), before);
    });
}

#[test]
fn a_data_file_does_not_count_as_output() {
    both_ways(|project| {
        project
            .write("answers.txt", "1. 3000000")
            .write("big", vec![b'x'; 3_000_000])
            .write("p1.sh", "wc -c < big; sleep 0.05");
        project.defaults("output-limit = 1").run("").is("AC");
    });
}

#[test]
fn a_missing_data_file_says_where_to_put_it() {
    both_ways(|project| {
        project
            .write("answers.txt", "1. 1")
            .write("sh/p1.sh", "cat data/names.txt")
            .run("")
            .is("RE")
            .says("data file")
            .says(" sh/");
        project
            .write("cases/p/answer.cor", "1")
            .write("problems/p/a.sh", "cat names.txt")
            .run("")
            .is("RE")
            .says("problems/p/files/");
    });
}

#[test]
#[cfg(target_os = "linux")]
fn a_path_that_climbs_out_of_the_root_starts_again_from_there() {
    let project = Project::empty();
    project
        .write("answers.txt", "1. 1")
        .write("p1.sh", "cat ../../files/d.txt");
    project.run("").is("RE").says("put it at files/d.txt");
    project.write("files/d.txt", "1\n").run("").is("AC");
}

#[test]
#[cfg(target_os = "linux")]
fn one_hint_has_both_lines_for_a_solution_that_uses_files() {
    let project = Project::with("a.sh", "set -e; read a b < p.in; echo $((a + b)) > 'p.out'");
    let lines = ["input-file = \"{id}.in\"", "output-file = \"{id}.out\""];
    let report = project.run("");
    report.is("RE").says(lines[0]).says(lines[1]);
    project.defaults(lines[0]).run("").is("WA").says(lines[1]);
    project.defaults(&lines.join("\n")).run("").is("AC");
}

#[test]
fn a_solution_may_use_files_in_place_of_the_streams() {
    let project = Project::with(
        "files.sh",
        "read a b < sum.in; echo noise; echo $((a + b)) > sum.out",
    );
    project
        .write(
            "problems/p/reads_stdin.sh",
            "read a b; echo $((a + b)) > sum.out",
        )
        .write("problems/p/prints.sh", "echo 5");
    project
        .write("problems/p/files/sum.out", "5\n")
        .write("problems/p/files/sum.in", "0 0\n");
    project.defaults("input-file = 'sum.in'\noutput-file = 'sum.out'");
    project
        .run("")
        .gives("files.sh:AC prints.sh:WA reads_stdin.sh:WA")
        .says("wrote no sum.out");
    project
        .judge_with_input("add p --from files.sh", "20 22")
        .exits(0);
    assert_eq!(project.read("cases/p/2.cor"), "42\n");
    project
        .defaults("input-file = '../sum.in'")
        .judge("")
        .refuses("judge.toml:2: `../sum.in` is not the name of a file");
}
