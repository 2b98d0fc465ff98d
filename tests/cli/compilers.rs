//! What lies around a source never fails its build, and a failed build names its real error.

use crate::building::manifest;
use crate::project::Project;

const MAIN_JAVA: &str = "public class Main { public static void main(String[] a) { \
                         System.out.println(Helper.five()); } }";

fn java_with_a_helper() -> Project {
    let project = Project::with("Main.java", MAIN_JAVA);
    project.defaults("solutions = ['Main.java']").write(
        "problems/p/Helper.java",
        "class Helper { static int five() { return 5; } }",
    );
    project
}

#[test]
fn old_class_files_play_no_part() {
    needs!("javac -version");
    let project = java_with_a_helper();
    project.write("../Helper.java", "class Helper {} class System {}");
    project
        .shell(
            "javac -d . ../Helper.java && cp *.class problems/p && \
             touch -d tomorrow *.class problems/p/*.class",
        )
        .exits(0);
    project.run("").is("AC");
}

#[test]
fn an_accent_in_a_name_needs_no_locale() {
    needs!("javac -version");
    let project = java_with_a_helper();
    project
        .write("problems/p/solució.txt", "")
        .write("problems/p/Càlcul.java", "")
        .write("enunciat é.md", "");
    project.shell("unset LANG LC_ALL LC_CTYPE; judge").exits(0);
}

#[test]
fn a_language_s_variables_win_and_its_compiler_may_lie_beside_the_source() {
    let project = Project::with("s.odd", "");
    project.script(
        "problems/p/make",
        "printf '#!/bin/sh\\necho %s\\n' $(printenv FIVE) > \"$1\"; chmod +x \"$1\"",
    );
    project.write(
        "judge.toml",
        "[languages.odd]\nextensions = ['odd']\nbuild = ['{folder}/make', '{exe}']\n\
         env = { FIVE = '5' }",
    );
    project
        .report(project.command("run --json -").env("FIVE", "6"))
        .is("AC");
}

#[test]
fn a_syntax_error_in_any_javascript_module_is_ce() {
    needs!("node --version");
    let project = Project::with("own.mjs", "import fs from 'fs'; console.log(5;");
    project
        .write(
            "problems/p/imports.mjs",
            "import './lib/broken.mjs'; console.log(5);",
        )
        .write("problems/p/lib/broken.mjs", "export const = 5;")
        .write("problems/p/plain.js", "import fs from 'fs'; console.log(5;")
        .write(
            "problems/p/right.mjs",
            "import fs from 'fs'; console.log(fs.readFileSync(0).length + 1);",
        );
    let report = project.run("");
    report.gives("imports.mjs:CE own.mjs:CE plain.js:CE right.mjs:AC");
    assert_eq!(
        report.solutions()[0]["detail"]["location"]["path"],
        "problems/p/lib/broken.mjs"
    );
}

#[test]
fn cargo_may_print_any_number_of_warnings() {
    // Each warning quotes its whole line.
    let unused: String = (0..100)
        .map(|number| format!("let v{number} = 0;"))
        .collect();
    let code = format!(
        "fn main() {{ {unused} /* {} */ println!(\"5\") }}",
        "x".repeat(100_000)
    );
    let project = Project::with("a.rs", &code);
    project
        .write("problems/p/b.rs", &code)
        .write("problems/Cargo.toml", manifest(&["p/a.rs", "p/b.rs"]))
        .run("")
        .is("AC");
}

#[test]
fn a_crate_s_own_settings_and_required_features_hold() {
    let code = |condition: &str| {
        format!("fn main() {{ println!(\"{{}}\", if cfg!({condition}) {{ 5 }} else {{ 6 }}) }}")
    };
    let project = Project::with("src/main.rs", &code("all(mine, feature = \"x\")"));
    let manifest = "[package]\nname = 'p'\nedition = '2021'\n[features]\nx = []\n[[bin]]\n\
                    name = 'p'\nrequired-features = ['x']";
    project.write("problems/p/Cargo.toml", manifest).write(
        "problems/p/.cargo/config.toml",
        "[build]\nrustflags = ['--cfg', 'mine']",
    );
    project
        .shell("unset RUSTFLAGS CARGO_ENCODED_RUSTFLAGS; judge")
        .exits(0);
}

#[test]
fn the_headline_is_the_real_error() {
    needs!("gcc --version");
    let warnings = "#warning max_error: an error: or not\n".repeat(21);
    let project = Project::with(
        "error.c",
        &format!("{warnings}int main() {{ return missing; }}"),
    );
    project
        .write(
            "problems/p/link.c",
            "int helper(void);\nint main() { return helper(); }",
        )
        .write(
            "problems/p/link.rs",
            "extern \"C\" { fn helper(); }\nfn main() { unsafe { helper() } }",
        );
    let report = project.run("");
    report.is("CE").says("return missing");
    let [compile, link, rust] =
        [0, 1, 2].map(|index| report.solutions()[index]["message"].as_str().unwrap());
    assert!(
        compile.starts_with("problems/p/error.c:22:") && compile.contains("missing"),
        "{compile}"
    );
    assert_eq!(report.solutions()[0]["detail"]["location"]["line"], 22);
    assert!(
        [link, rust]
            .iter()
            .all(|message| message.starts_with("undefined") && message.contains("helper")),
        "{link}\n{rust}"
    );
}
