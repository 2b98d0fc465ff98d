//! Judging a Cargo package never makes or changes its `Cargo.lock`.

use crate::project::Project;

const OLD_LOCK: &str = "version = 3\n\n[[package]]\nname = \"euler\"\nversion = \"0.0.1\"\n";

/// A member of a workspace, with a dependency, a build script, a module and a binary.
fn collection() -> Project {
    let project = Project::empty();
    let build = r#"fn main() {
        let folder = std::env::var("CARGO_MANIFEST_DIR").unwrap();
        let code = format!("const DATA: &str = \"{folder}/data.txt\";");
        std::fs::write(std::env::var("OUT_DIR").unwrap() + "/data.rs", code).unwrap();
    }"#;
    let library = r#"include!(concat!(env!("OUT_DIR"), "/data.rs"));
        pub fn generated() -> String { std::fs::read_to_string(DATA).unwrap() }
        pub fn direct() -> String {
            std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/data.txt")).unwrap()
        }"#;
    project
        .write("answers.txt", "1. 5\n2. 5\n")
        .write(
            "Cargo.toml",
            "[workspace]\nmembers = ['euler']\nresolver = '2'",
        )
        .write(
            "euler/Cargo.toml",
            "[package]\nname = 'euler'\nedition = '2021'\n[dependencies]\ntools.path = '../tools'",
        )
        .write("euler/src/lib.rs", "mod p001;")
        .write(
            "euler/src/p001.rs",
            "pub fn solve() -> String { tools::generated() }",
        )
        .write(
            "euler/src/bin/p002.rs",
            "fn main() { print!(\"{}\", tools::direct()) }",
        )
        .write(
            "tools/Cargo.toml",
            "[package]\nname = 'tools'\nedition = '2021'",
        )
        .write("tools/build.rs", build)
        .write("tools/src/lib.rs", library)
        .write("tools/data.txt", "5\n");
    project
}

#[test]
fn an_absent_or_old_lock_file_stays_so() {
    let project = collection();
    for lock in [None, Some(OLD_LOCK)] {
        if let Some(lock) = lock {
            project.write("Cargo.lock", lock);
        }
        let before = project.snapshot();
        project.run("").gives("p001.rs:AC p002.rs:AC");
        assert!(project.snapshot() == before);
    }
    project
        .write("Cargo.lock", "<<<<<<< HEAD")
        .run("")
        .is("JE")
        .says("Cargo.lock")
        .never_says("mirror");
}

#[test]
fn it_stays_so_in_the_sandbox() {
    needs_a_sandbox!();
    let project = collection();
    project
        .write("Cargo.lock", OLD_LOCK)
        .write("judge.toml", "sandbox-read = ['tools/data.txt']");
    let before = project.snapshot();
    project.run("--sandbox").gives("p001.rs:AC p002.rs:AC");
    assert!(project.snapshot() == before);
}

#[test]
#[cfg(target_os = "linux")]
fn a_read_only_checkout_is_judged() {
    if !crate::machine::can_mount() {
        return;
    }
    let project = collection();
    std::fs::create_dir(project.outside("cache")).unwrap();
    let script = "mount --bind . . && mount -o remount,ro,bind \"$PWD\" && cd \"$PWD\" && \
                  ! touch x && judge";
    let command = format!(
        "XDG_CACHE_HOME='{}' unshare -Urm sh -c '{script}'",
        project.outside("cache")
    );
    project.shell(&command).exits(0).says("2 solutions passed");
}
