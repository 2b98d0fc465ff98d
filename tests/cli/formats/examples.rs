//! A small example of each layout, for any test to start from.

use crate::project::Project;

pub const ADD_CC: &str = "#include <cstdio>\n\
                          int main() { int a, b; std::scanf(\"%d%d\", &a, &b); \
                          std::printf(\"%d\\n\", a + b); }\n";
pub const DRIVER_CC: &str = "#include <cstdio>\nint add(int, int);\n\
                             int main() { int a, b; std::scanf(\"%d%d\", &a, &b); \
                             std::printf(\"%d\\n\", add(a, b)); }\n";

impl Project {
    /// A problem as Jutge.org gives it to students, with one sample.
    pub fn download(&self, folder: &str) -> &Self {
        self.write(&format!("{folder}/problem.pdf"), "%PDF")
            .write(&format!("{folder}/sample.inp"), "2 3\n")
            .write(&format!("{folder}/sample.cor"), "5\n")
    }

    /// A setter's folder with a tolerance, two scored parts, and limits for one case.
    pub fn setters_folder(&self, folder: &str) -> &Self {
        let file = |name: &str, content: &str| {
            self.write(&format!("{folder}/{name}"), content);
        };
        file(
            "handler.yml",
            "handler: std\nchecker: epsilon\nepsilon: 1e-2\nrelative: 1\n",
        );
        file(
            "scores.yml",
            "- part: Small\n  prefix: sample\n  points: 30\n\
             - part: All\n  prefix: ''\n  points: 70\n",
        );
        file("solution.sh", "read a b; echo $((a + b)).05");
        file("solution.bash", "echo 5");
        file("code.sh", "# your code here");
        file("large.inp", "50 50\n");
        file("large.cor", "100\n");
        file("large.ops", "--maxtime=7:9 --maxmem=300:20\n");
        self.download(folder)
    }

    /// A package with two cases, and submissions that are meant to get AC, WA and RE.
    pub fn kattis_package(&self, folder: &str, metadata: &str) -> &Self {
        let file = |name: &str, content: &str| {
            self.write(&format!("{folder}/{name}"), content);
        };
        file("problem.yaml", metadata);
        for (case, input, answer) in [
            ("sample/1", "2 3\n", "Sum 5\n"),
            ("secret/big/1", "40 2\n", "Sum 42\n"),
        ] {
            file(&format!("data/{case}.in"), input);
            file(&format!("data/{case}.ans"), answer);
        }
        file("data/sample/1.png", "an illustration");
        file(
            "submissions/accepted/loose.sh",
            "read a b; echo \" SUM  $((a + b))\"",
        );
        file(
            "submissions/accepted/parts/main.sh",
            ". \"$(dirname \"$0\")/lib/sum\"",
        );
        file(
            "submissions/accepted/parts/lib/sum",
            "read a b; echo Sum $((a + b))",
        );
        file("submissions/accepted/other.scala", "");
        file("submissions/wrong_answer/accent.sh", "echo Sumé 5");
        file("submissions/run_time_error/exit.sh", "exit 1");
        self
    }
}

/// Downloads and solutions in separate folders, which only their ids tie together.
pub fn students_repository(project: &Project) {
    project
        .download("statements/P37257_en")
        .download("statements/P37257_ca")
        .write("statements/P37257_ca/scratch.inp", "1\n");
    project
        .write("lab 1/P37257_0.cc", ADD_CC)
        .write("lab 1/14 - P37257 - Creu.cc", ADD_CC.replace('+', "-"))
        .write("lab 2/P37257_draft.cc", "int add();");
    project
        .download("X11111_en")
        .write("X11111_en/program.cc", DRIVER_CC)
        .write(
            "X11111_en/add.cc",
            "int add(int a, int b) { return a + b; }",
        );
    project
        .download("statements/P22222_en")
        .write("statements/P22222_en/main.cc", DRIVER_CC)
        .write("statements/P22222_en/code.cc", "// your code");
    project.write("lab 2/P22222.cc", "int add(int a, int b) { return a + b; }");
    project
        .download("statements/P99999_en")
        .write("lab 2/P55555.cc", "broken")
        .write("lab 2/notes.py", "");
}
