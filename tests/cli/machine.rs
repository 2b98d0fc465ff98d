//! The state of the machine never passes for a solution's fault.
#![cfg(target_os = "linux")]

use std::process::Stdio;
use std::time::Duration;

use crate::building::manifest;
use crate::interactive::{BISECT, INTERACTOR};
use crate::project::{ADD_SH, JUDGE, Output, Project, signal, wait_until};

#[test]
fn a_hard_limit_below_the_one_asked_for_gets_a_warning() {
    let project = Project::with("s.sh", ADD_SH);
    for command in ["run", "accept p", "exec p < cases/p/1.inp"] {
        let warning = "the stack limit is 512 MiB, but this system's hard limit is 8 MiB";
        project
            .shell(&format!("ulimit -s 8192; judge {command}"))
            .exits(0)
            .says(warning);
    }
    project
        .shell("ulimit -f 2048; judge")
        .exits(0)
        .says("the output limit is 256 MiB, but");
    project
        .defaults("stack-limit = 8")
        .shell("ulimit -s 8192; judge")
        .exits(0)
        .never_says("hard limit");
}

#[test]
fn a_file_that_the_judge_was_started_with_does_not_reach_a_solution() {
    let project = Project::with("s.sh", "[ -e /dev/fd/7 ] || echo 5");
    project.shell("judge 7< judge.toml").exits(0);
}

#[test]
fn nothing_survives_a_supervisor_that_is_killed() {
    needs!("setsid true");
    let project = Project::with("s.sh", "");
    let pids = project.outside("pids");
    let code = format!(
        "sleep 99 & echo $! >> {pids}; setsid sleep 99 & echo $! $$ >> {pids}; kill -9 $PPID; wait"
    );
    project.write("problems/p/s.sh", code);
    // This child comes with the process, and is not the judge's to end.
    let script = "setsid sleep 99 > /dev/null 2>&1 & echo $! > ../bystander; exec judge";
    project
        .shell(script)
        .exits(2)
        .says("the supervisor process was lost");
    let survivors = project.survivors();
    let spared = signal(project.read("../bystander").trim(), "KILL");
    for pid in &survivors {
        signal(pid, "KILL");
    }
    assert_eq!((survivors, spared), (vec![], true));
}

/// In a container, the leader of the judge's session may be outside. The session's id is then 0.
#[test]
fn a_killed_supervisor_is_je_in_a_container_too() {
    const CONTAINER: &str = "unshare -Urpf --mount-proc";
    if !is_allowed(&format!("{CONTAINER} true")) {
        return;
    }
    let project = Project::with("s.sh", "sleep 99 & kill -9 $PPID; wait");
    project
        .shell(&format!("{CONTAINER} judge"))
        .exits(2)
        .says("the supervisor process was lost");
}

#[test]
fn stopping_the_judge_during_an_interaction_causes_no_tle() {
    let project = Project::empty();
    let pids = project.outside("pids");
    let go = project.outside("go");
    project.write(
        "problems/p/s.sh",
        format!("echo $$ >> {pids}; until [ -e {go} ]; do sleep 0.02; done\n{BISECT}"),
    );
    project
        .write("problems/p/interactor.sh", INTERACTOR)
        .write("cases/p/1.in", "37\n");
    let judge = project
        .command("run -j 1 --time-limit 1")
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    wait_until("the solution runs", || {
        !project.noted_processes().is_empty()
    });
    signal(&judge.id().to_string(), "STOP");
    std::thread::sleep(Duration::from_millis(100));
    project.write("../go", "");
    wait_until("the solution has ended", || project.survivors().is_empty());
    signal(&judge.id().to_string(), "CONT");
    let output = judge.wait_with_output().unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stdout)
    );
}

/// Makes every file whose name holds `HIDDEN` look absent.
const HIDE_C: &str = r#"#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>
int open64(const char *path, int flags, ...) {
    if (strstr(path, HIDDEN)) return errno = ENOENT, -1;
    return syscall(SYS_openat, AT_FDCWD, path, flags, 0666);
}"#;
const THREE_CHILDREN_C: &str = r#"#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>
int main() {
    for (int child = 0; child < 3; child++)
        if (!fork()) {
            volatile char *memory = malloc(40 << 20);
            for (int at = 0; at < 40 << 20; at += 4096) memory[at] = 1;
            return sleep(3);
        }
    while (wait(0) > 0) {}
    puts("5");
}"#;

#[test]
fn children_pass_the_memory_limit_together_whatever_the_kernel_shows() {
    needs!("gcc --version");
    let project = Project::with("s.c", THREE_CHILDREN_C);
    project
        .defaults("memory-limit = 100\ntime-limit = 10")
        .write("../hide.c", HIDE_C);
    for hidden in ["smaps_rollup", "smaps"] {
        project
            .shell(&format!(
                "gcc -shared -fPIC -DHIDDEN='\"{hidden}\"' -o ../hide.so ../hide.c"
            ))
            .exits(0);
        project
            .report(
                project
                    .command("run --json -")
                    .env("LD_PRELOAD", project.outside("hide.so")),
            )
            .is("MLE");
    }
}

/// Runs `script` with a small disk of its own at `folder`, which nothing else sees.
fn with_small_disk(project: &Project, folder: &str, size: &str, script: &str) -> Output {
    let script =
        format!("mkdir -p {folder} && mount -t tmpfs -o size={size} none {folder} && {script}");
    project.finish(
        project
            .command_for("unshare")
            .args(["-Urm", "sh", "-c", &script])
            .env("JUDGE", JUDGE),
    )
}

/// Some systems allow no user namespaces, and no package changes that. So CI does not require this.
fn is_allowed(unshare: &str) -> bool {
    let works = Project::empty().shell(unshare).code == 0;
    if !works {
        crate::project::say_skipped(unshare);
    }
    works
}

pub fn can_mount() -> bool {
    is_allowed("unshare -Urm mount -t tmpfs none .")
}

#[test]
fn a_full_disk_during_a_build_is_je() {
    if !can_mount() {
        return;
    }
    needs!("gcc --version");
    let five = "fn main() { println!(\"5\") }";
    let project = Project::with(
        "s.c",
        "#include <stdio.h>\nchar big[1 << 20] = {1};\nint main() { puts(\"5\"); }",
    );
    project
        .write("problems/p/lone.rs", five)
        .write("problems/p/target.rs", five)
        .write("problems/Cargo.toml", manifest(&["p/target.rs"]));
    for (folder, name) in [(".judge", "root/.judge is full"), ("../tmp", "tmp is full")] {
        let output = with_small_disk(&project, folder, "200k", "$JUDGE -j 1");
        output
            .exits(2)
            .says(name)
            .never_says("CE ")
            .never_says("RE ");
    }
    project.run("--cached").is("AC");
}

#[test]
fn a_full_disk_during_a_run_is_je() {
    if !can_mount() {
        return;
    }
    let fill = "head -c 1000000 /dev/zero";
    let project = Project::with(
        "crashes.sh",
        &format!("{fill} > file 2> /dev/null && echo 5"),
    );
    project
        .write(
            "problems/p/goes_on.sh",
            format!("{fill} > file 2> /dev/null; echo $(($(wc -c < file) / 200000))"),
        )
        .write("problems/p/prints.sh", "yes '' | head -c 1000000; echo 5")
        .write(
            "problems/p/tidies.sh",
            format!("{fill} > file && echo 5 || {{ rm file; exit 1; }}"),
        )
        .write("problems/p/wrong.sh", "echo 6")
        .defaults("checker = 'loosy'");
    let output = with_small_disk(&project, "../tmp", "200k", "$JUDGE run -j 1 --json -");
    let report = crate::project::Report {
        json: serde_json::from_str(&output.stdout).unwrap(),
        output,
    };
    report
        .gives("crashes.sh:JE goes_on.sh:JE prints.sh:JE tidies.sh:JE wrong.sh:WA")
        .says("tmp is full");
    project
        .run("--cached")
        .gives("crashes.sh:AC goes_on.sh:AC prints.sh:AC tidies.sh:AC wrong.sh:WA");
}

#[test]
fn a_compiler_s_complaint_of_a_full_disk_is_je_and_a_source_s_is_not() {
    needs!("gcc --version");
    let project = Project::with("s.c", "#error No space left on device");
    project
        .write(
            "problems/p/s.sh",
            "echo No space left on device >&2; exit 1",
        )
        .run("")
        .gives("s.c:CE s.sh:RE");
    project.write("problems/p/s.c", "int main() {}").write(
        "judge.toml",
        "[languages.c]\nbuild = ['cp', '{source}', '/dev/full']",
    );
    project.run("p/s.c").is("JE").says("is full");
}

#[test]
fn a_run_that_the_system_s_own_limit_stops_is_je() {
    let deep = "fn f(n: u32) -> u8 { let a = std::hint::black_box([5; 999]); \
                if n > 0 { f(n - 1); } std::hint::black_box(&a)[0] }\n\
                pub fn solve() -> u8 { f(50000) }";
    let project = Project::with("s.rs", deep);
    project.run("").is("AC");
    project
        .shell("ulimit -s 8192; judge")
        .exits(2)
        .says("the system stopped it: the stack limit is 512 MiB");
    project
        .remove("problems/p/s.rs")
        .write("problems/p/s.sh", "kill -SEGV $$");
    // This limit is far over the memory that a shell is seen to take.
    project.shell("ulimit -s 32768; judge").exits(1);
}

#[test]
fn the_signal_of_the_time_limit_is_tle_whenever_it_comes() {
    Project::with("s.sh", "kill -XCPU $$").run("").is("TLE");
}

/// A language whose build runs this script, and whose programs print 5.
fn with_compiler(script: &str) -> Project {
    let project = Project::with("s.toy", "");
    let language =
        "[languages.toy]\nextensions = ['toy']\nbuild = ['./compiler']\nrun = ['echo', '5']";
    project
        .script("compiler", script)
        .write("judge.toml", format!("build-time-limit = 2\n{language}"));
    project
}

#[test]
fn a_compiler_that_is_killed_is_tried_again_and_then_je() {
    let part_killed = "echo 'g++: fatal error: Killed signal terminated program cc1plus'; exit 1";
    for kill in ["kill -9 $$", "sh -c 'kill -TERM $$'; exit $?", part_killed] {
        with_compiler(kill)
            .run("")
            .is("JE")
            .says("something outside the judge ended the compiler");
        with_compiler(&format!("[ -e ../once ] || {{ touch ../once; {kill}; }}"))
            .run("")
            .is("AC");
    }
    needs!("gcc --version");
    Project::with("s.c", "#error Killed signal terminated program")
        .run("")
        .is("CE");
}

#[test]
fn a_solution_that_is_killed_once_is_tried_again() {
    let project = Project::with("s.sh", "");
    let once = project.outside("once");
    project
        .write(
            "problems/p/s.sh",
            format!("[ -e {once} ] || {{ touch {once}; kill -9 $$; }}; echo 5"),
        )
        .run("")
        .is("AC");
}

#[test]
fn the_time_for_which_the_machine_sleeps_is_not_a_build_s() {
    // To a supervisor that is stopped, the clock jumps as it does after a sleep.
    let mut project = with_compiler("kill -STOP $PPID; sleep 4; kill -CONT $PPID; sleep 0.5");
    // An observed `sleep` could not start until the supervisor woke.
    project.is_observed = false;
    project.run("").is("AC");
}
