//! The GitHub action and its script, against a release in a local folder.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::project::{ADD_SH, JUDGE, Output, Project, REPOSITORY};

const RELEASE: &str = "../site/releases/download/v1.2.3";
const INSTALL: &str = "../checkout/.ci/install ../bin";

/// A workspace, and beside it the checkout of a tiny "judge" that says when it was built.
fn project() -> Project {
    let project = Project::with("s.sh", ADD_SH);
    let manifest = format!(
        "[package]\nname = \"judge\"\nversion = \"1.2.3\"\nedition = \"2021\"\n\
         repository = \"file://{}\"\n",
        project.outside("site")
    );
    let lock = "version = 4\n\n[[package]]\nname = \"judge\"\nversion = \"1.2.3\"\n";
    project
        .write("../checkout/Cargo.toml", manifest)
        .write("../checkout/Cargo.lock", lock)
        .write("../checkout/src/main.rs", "fn main() { print!(\"built\") }")
        .copy_in(
            format!("{REPOSITORY}/.ci/install"),
            "../checkout/.ci/install",
        );
    project
}

/// Publishes a binary that passes its arguments to the real judge. Returns the archive's path.
fn publish(project: &Project) -> String {
    let rustc = project.shell("rustc --print host-tuple");
    let name = format!("judge-1.2.3-{}.tar.gz", rustc.stdout.trim());
    let code = format!("[ \"$1\" = --version ] && exec echo judge 1.2.3\nexec '{JUDGE}' \"$@\"");
    project.script(&format!("{RELEASE}/judge"), &code);
    let pack = format!(
        "cd {RELEASE} && tar -czf {name} judge && \
         (sha256sum {name} || shasum -a 256 {name}) > {name}.sha256"
    );
    project.shell(&pack).exits(0);
    format!("{RELEASE}/{name}")
}

fn steps() -> Vec<Value> {
    let text = fs::read_to_string(Path::new(REPOSITORY).join("action.yml")).unwrap();
    let action: Value = serde_saphyr::from_str(&text).unwrap();
    action["runs"]["steps"].as_array().unwrap().clone()
}

/// Runs the action's scripts as a runner does, from the folder above the root.
fn run_action(project: &Project, args: &str) -> Output {
    let mut script = String::new();
    for step in steps() {
        if let Some(commands) = step["run"].as_str() {
            script += &format!("(\nPATH=$(tail -n 1 \"$GITHUB_PATH\"):$PATH\n{commands})\n");
        }
    }
    project.write("../outputs", "").write("../path", "/bin\n");
    let mut bash = project.command_for("bash");
    bash.args(["-e", "-o", "pipefail", "-c", &script])
        .current_dir(project.outside(""))
        .env("GITHUB_ACTION_PATH", project.outside("checkout"))
        .env("GITHUB_OUTPUT", project.outside("outputs"))
        .env("GITHUB_PATH", project.outside("path"))
        .env("RUNNER_TEMP", project.outside("runner"))
        .env("FOLDER", "root")
        .env("ARGS", args);
    project.finish(&mut bash)
}

#[test]
fn it_judges_with_the_release_s_binary_and_keeps_the_builds_of_a_failure() {
    needs!("curl --version");
    let project = project();
    publish(&project);
    run_action(&project, "run --html 'my report.html'\n\ncheck\n")
        .exits(0)
        .says("Installed judge 1.2.3")
        .says("1 solution passed")
        .says("no findings");
    assert!(project.path("my report.html").exists());

    // The binary that a cache has kept needs no release.
    project.remove("../site").write("problems/p/s.sh", "echo 6");
    run_action(&project, "run\ncheck")
        .exits(1)
        .never_says("Installed")
        .never_says("findings");
    let outputs = project.read("../outputs");
    assert!(outputs.contains("binary=judge-1.2.3-"), "{outputs}");
    assert!(outputs.contains("has-builds=true"), "{outputs}");
    let saving = steps().pop().unwrap();
    assert_eq!(saving["uses"], "actions/cache/save@v5");
    assert!(saving["if"].as_str().unwrap().contains("!cancelled()"));
}

#[test]
fn a_download_without_the_right_checksum_is_refused() {
    needs!("curl --version");
    let project = project();
    let archive = publish(&project);
    project.shell(&format!("echo >> {archive}")).exits(0);
    project
        .shell(INSTALL)
        .refuses("does not match its checksum");
    project.remove(&format!("{archive}.sha256"));
    project.shell(INSTALL).refuses("has no checksum");
    assert!(!project.path("../bin/judge").exists());
}

#[test]
fn with_no_release_the_judge_is_built_over_another_version() {
    let project = project();
    project.script("../bin/judge", "echo judge 1.2.2");
    project
        .shell(INSTALL)
        .exits(0)
        .says("built from its source");
    assert_eq!(project.shell("../bin/judge").stdout, "built");
}

#[test]
fn the_workflow_goes_to_the_top_of_the_repository() {
    let project = Project::empty();
    project
        .write(".git/HEAD", "")
        .judge("init course/first")
        .exits(0)
        .says("wrote .github/workflows/judge.yml")
        .never_says("does not judge");
    assert!(!project.path("course/first/.github").exists());
    let workflow = project.read(".github/workflows/judge.yml");
    assert!(workflow.contains("folder: \"course/first\""), "{workflow}");

    project
        .judge("init course/second")
        .exits(0)
        .says("kept .github/workflows/judge.yml")
        .says("`folder: course/second`");
    assert_eq!(project.read(".github/workflows/judge.yml"), workflow);
}
