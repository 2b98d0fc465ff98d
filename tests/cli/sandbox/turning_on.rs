//! When the sandbox is in force, for which programs, and on which systems.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::project::{ADD_SH, Project};

#[test]
fn the_setting_holds_for_every_command_and_a_flag_overrides_it() {
    needs_a_sandbox!();
    let project = Project::with("s.sh", "");
    project.write(
        "problems/p/s.sh",
        format!("cat '{}'", project.path("cases/p/1.cor").display()),
    );
    project.run("--cached").is("AC");
    project
        .write("judge.toml", "sandbox = true")
        .run("--cached")
        .is("RE");
    project.run("--no-sandbox").is("AC");
    project.run("--failed").is("RE");
    project.judge("accept p --yes").exits(2);
    project.judge("exec p").refuses("`--no-sandbox`");
    project.judge("exec p --no-sandbox").exits(0).says("5");
    project
        .write("judge.toml", "sandbox = false")
        .run("--sandbox")
        .is("RE")
        .says("judge run --sandbox p");
}

#[test]
fn checkers_and_interactors_work_and_are_confined_too() {
    needs_a_sandbox!();
    let project = Project::with("s.sh", ADD_SH);
    project
        .case("p/2", "1 1\n", "2\n")
        .defaults("checker = { kind = 'external', protocol = 'oj' }");
    project
        .write("problems/p/checker.sh", "cmp -s \"$2\" \"$3\"")
        .run("--sandbox -j1")
        .is("AC");
    project
        .write(
            "problems/p/checker.sh",
            format!("echo > '{}'", project.outside("new")),
        )
        .run("--sandbox")
        .is("WA");
    project.run("").is("AC");
    let interactor = "cat \"$1\"; read got; echo fine > \"$3/judgemessage.txt\"; \
                      [ $got = $(cat \"$2\") ] && exit 42";
    project
        .remove("problems/p/checker.sh")
        .defaults("")
        .write("problems/p/interactor.sh", interactor);
    project.run("--sandbox -j1").is("AC");
}

#[test]
fn it_needs_no_privileges() {
    needs_a_sandbox!();
    let project = Project::with("s.sh", ADD_SH);
    project.write(
        "problems/p/cheat.sh",
        format!("cat '{}'", project.path("cases/p/1.cor").display()),
    );
    fs::set_permissions(&project.root, fs::Permissions::from_mode(0o777)).unwrap();
    project
        .report(&mut project.unprivileged("run --json - --sandbox"))
        .gives("cheat.sh:RE s.sh:AC");
    project
        .report(&mut project.unprivileged("run --json -"))
        .gives("cheat.sh:AC s.sh:AC");
}

#[test]
fn a_system_that_cannot_enforce_it_is_refused() {
    needs_a_sandbox!();
    // A thread can have one listener, so a judge that is itself being observed cannot count
    // processes.
    let outer = Project::with("s.sh", "");
    let inner = Project::with("s.sh", ADD_SH);
    let code = format!(
        "'{}' -C '{}' --sandbox >&2; echo $?",
        crate::project::JUDGE,
        inner.root.display()
    );
    outer.write("problems/p/s.sh", code).case("p/1", "", "2\n");
    outer
        .run("--stderr --time-limit 20")
        .is("AC")
        .says("error: cannot start the sandbox")
        .says("another program already intercepts");
}
