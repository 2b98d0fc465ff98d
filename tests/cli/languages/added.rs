//! Languages that `judge.toml` adds or changes.

use crate::project::Project;

#[test]
fn a_language_can_be_added() {
    let project = Project::with("{exe}.awk", "{ print $1 + $2 }");
    project
        .write(
            "judge.toml",
            "[languages.awk]\nextensions = ['awk']\nrun = ['awk', '-f', '{source}']",
        )
        .run("")
        .is("AC");
}

#[test]
fn a_new_language_takes_a_family_s_ways_and_flags_extend_a_build() {
    needs!("gcc --version");
    let project = Project::with(
        "s.k",
        "#include <stdio.h>\nint n();\nint main() { printf(\"%d\\n\", n()); }",
    );
    let language =
        "[languages.k]\nextensions = ['k']\nbuild = ['gcc', '-o', '{exe}', '-xc', '{sources}']";
    project.write("problems/p/part.k", "int n() { return N; }");
    project
        .write("judge.toml", format!("{language}\nflags = ['-DN=5']"))
        .run("")
        .gives("part.k:CE s.k:CE");
    project
        .write(
            "judge.toml",
            format!("{language}\nflags = ['-DN=5']\nfamily = 'c'"),
        )
        .run("")
        .gives("s.k:AC");
    project
        .write(
            "judge.toml",
            format!("{language}\nflags = ['-DN=6']\nfamily = 'c'"),
        )
        .run("")
        .gives("s.k:WA");
}

#[test]
fn an_empty_build_command_turns_a_built_in_one_off() {
    let project = Project::with("s.rb", "echo 5; case x in x) ;; esac");
    let table = "[languages.ruby]\nbuild = []\nversion = []\nrun = ['sh', '{source}']";
    project.write("judge.toml", table).run("").is("AC");
}
