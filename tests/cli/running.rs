//! Programs that misbehave.

use std::process::Stdio;

use crate::pngs::{self, Image, RGB, WHITE};
use crate::project::{ADD_SH, JUDGE, Project, signal, wait_until};

/// Touches as many MiB as its first number says.
const TOUCH_RS: &str = r#"fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let mib: usize = input.split_whitespace().next().unwrap().parse().unwrap();
    std::hint::black_box(vec![1u8; mib << 20]);
    println!("5");
}"#;

fn note_pid(project: &Project, which: &str) -> String {
    format!("echo {which} >> {}", project.outside("pids"))
}

fn image_project(code: &str) -> Project {
    let project = Project::with("s.sh", "");
    let reference = project.path("cases/p/1.cor");
    project
        .write("cases/p/1.cor", Image::filled(4, 4, WHITE).png(RGB))
        .write(
            "problems/p/s.sh",
            format!("reference={}\n{code}", reference.display()),
        );
    project
}

#[test]
fn a_right_answer_then_an_abort_is_re() {
    let project = Project::with("s.sh", "echo 5; echo last words >&2; kill -ABRT $$");
    project
        .run("")
        .is("RE")
        .says("SIGABRT")
        .says("│ last words");
    project
        .write("problems/p/s.sh", "echo 5; exit 3")
        .run("")
        .is("RE")
        .says("exited with code 3");
}

#[test]
fn spinning_is_tle_soon_after_the_limit() {
    let report = Project::with("s.sh", "while :; do :; done").run("--time-limit 200ms");
    report.is("TLE").says("over the time limit of 200 ms");
    assert!((200.0..600.0).contains(&report.cases()[0]["cpu_ms"].as_f64().unwrap()));
}

#[test]
fn sleeping_is_tle_and_called_idle() {
    Project::with("s.sh", "sleep 60; echo 5")
        .run("--time-limit 100ms")
        .is("TLE")
        .says("idle");
}

#[test]
fn cases_that_crowd_each_other_still_pass() {
    needs!("gcc --version");
    let project = Project::with(
        "s.c",
        "#include <stdio.h>\n#include <time.h>\n\
         int main() { while (clock() < CLOCKS_PER_SEC / 2); puts(\"5\"); }",
    );
    for number in 2..=8 {
        project.case(&format!("p/{number}"), "", "5\n");
    }
    project.run("-j 8 --time-limit 1").is("AC");
}

#[test]
fn a_wall_clock_timeout_beside_others_is_retried_alone() {
    let project = Project::with("s.sh", "");
    let code = format!(
        "mkdir {} 2>/dev/null && sleep 60; echo 5",
        project.outside("first")
    );
    project
        .write("problems/p/s.sh", code)
        .case("p/2", "", "5\n")
        .run("-j 2 --time-limit 200ms")
        .is("AC");
}

#[test]
fn a_spinning_child_is_tle_and_does_not_survive() {
    let project = Project::with("s.sh", "");
    project.write(
        "problems/p/s.sh",
        format!(
            "sh -c '{}; while :; do :; done'; echo 5",
            note_pid(&project, "$$")
        ),
    );
    project
        .run("--time-limit 300ms")
        .is("TLE")
        .says("of CPU, over");
    assert_eq!(project.survivors(), [""; 0]);
}

#[test]
fn a_child_left_behind_is_not_waited_for_and_does_not_survive() {
    needs!("setsid true");
    for start in ["sleep 99", "setsid sleep 99"] {
        let project = Project::with("s.sh", "");
        project
            .write(
                "problems/p/s.sh",
                format!("{start} & {}; echo 5", note_pid(&project, "$!")),
            )
            .run("")
            .is("AC");
        assert_eq!(project.survivors(), [""; 0]);
    }
}

#[test]
fn touching_too_much_memory_is_mle_wherever_it_is() {
    needs!("gcc --version");
    let start = "#include <stdio.h>\n#include <stdlib.h>\n#include <unistd.h>\n\
                 #include <sys/wait.h>\n\
                 void touch(volatile char *p, int mib) { for (long i = 0; i < (long)mib << 20; \
                 i += 4096) p[i] = 1; }\n";
    let project = Project::with(
        "heap.c",
        &format!("{start}int main() {{ touch(malloc(400 << 20), 400); puts(\"5\"); }}"),
    );
    project.write(
        "problems/p/static.c",
        format!("{start}char all[400 << 20]; int main() {{ touch(all, 400); puts(\"5\"); }}"),
    );
    project.write(
        "problems/p/child.c",
        format!(
            "{start}int main() {{ if (!fork()) {{ touch(malloc(400 << 20), 400); return 0; }} \
             wait(0); puts(\"5\"); }}"
        ),
    );
    project.write(
        "problems/p/shared-out.c",
        format!("{start}int main() {{ fork(); fork(); touch(malloc(40 << 20), 40); pause(); }}"),
    );
    project
        .defaults("memory-limit = 64\ntime-limit = 10\ndiagnose = false")
        .run("")
        .is("MLE");
}

#[test]
fn endless_allocation_is_stopped_near_the_limit() {
    let project = Project::with(
        "s.rs",
        "fn main() { loop { std::mem::forget(std::hint::black_box(vec![1u8; 1 << 16])); } }",
    );
    let report = project.defaults("memory-limit = 64").run("");
    report.is("MLE");
    assert!(report.memory_mib(0) < 512.0, "{}", report.memory_mib(0));
}

#[test]
fn memory_that_is_reserved_or_shared_is_not_used() {
    needs!("gcc --version");
    let start = "#include <stdio.h>\n#include <string.h>\n#include <unistd.h>\n\
                 #include <sys/mman.h>\n\
                 void hold(long mib) { memset(mmap(0, 4L << 30, 3, MAP_PRIVATE | MAP_ANON | \
                 MAP_NORESERVE, -1, 0), 1, mib << 20); }\n";
    let project = Project::with(
        "reserves.c",
        &format!("{start}int main() {{ hold(5); puts(\"5\"); }}"),
    );
    project.write(
        "problems/p/forks.c",
        format!(
            "{start}int main() {{ hold(100); for (int i = 0; i < 4; i++) if (!fork()) pause(); \
             usleep(300000); puts(\"5\"); }}"
        ),
    );
    project.write(
        "problems/p/vforks.c",
        format!(
            "{start}int main() {{ hold(100); if (!vfork()) {{ usleep(300000); _exit(0); }} \
             puts(\"5\"); }}"
        ),
    );
    project
        .defaults("memory-limit = 128\ntime-limit = 10")
        .run("")
        .is("AC");
}

#[test]
fn a_case_s_memory_is_its_own() {
    let project = Project::with("s.rs", TOUCH_RS);
    project.case("p/1", "300", "5\n").case("p/2", "0", "5\n");
    project
        .write(
            "problems/a/s.sh",
            format!("cp {} output.png", project.path("cases/a/1.cor").display()),
        )
        .case("a/1", "", pngs::large(3840, 2160));
    let report = project.run("-j 1 --time-limit 10");
    report.is("AC");
    assert!(
        (300.0..305.0).contains(&report.memory_mib(1)) && report.memory_mib(2) < 4.0,
        "{}",
        report.output.stdout
    );
}

#[test]
fn memory_agrees_with_gnu_time() {
    needs!("/usr/bin/time -f %M true");
    let project = Project::with("s.rs", TOUCH_RS);
    let report = project
        .case("p/1", "0", "5\n")
        .case("p/2", "100", "5\n")
        .run("--time-limit 10");
    for (case, mib) in [0, 100].into_iter().enumerate() {
        let timed = project.shell(&format!(
            "echo {mib} | /usr/bin/time -f %M .judge/build/*/*/program"
        ));
        let theirs = timed.stderr.trim().parse::<f64>().unwrap() / 1024.0;
        assert!(
            (report.memory_mib(case) - theirs).abs() < 2.0,
            "{} against {theirs}",
            report.memory_mib(case)
        );
    }
}

#[test]
fn a_pass_near_a_limit_is_pointed_out() {
    let project = Project::with("s.rs", TOUCH_RS);
    project
        .case("p/1", "54", "5\n")
        .defaults("memory-limit = 64")
        .run("")
        .is("AC")
        .says("% of the memory limit of 64 MiB");
}

#[test]
fn time_scale_multiplies_the_limit() {
    let report = Project::with("s.sh", "sleep 1.2; echo 5")
        .defaults("time-limit = '100ms'")
        .run("--time-scale 40");
    report.is("AC");
    assert_eq!(report.cases()[0]["time_limit_ms"], 4000.0);
}

#[test]
fn deep_recursion_fits_and_endless_recursion_ends() {
    let code = "fn down(n: u64) -> u64 { if n == 0 { 5 } else { \
                std::hint::black_box(down(std::hint::black_box(n - 1))) } }\n\
                fn main() { println!(\"{}\", down(DEPTH)); }";
    let project = Project::with("s.rs", &code.replace("DEPTH", "1_000_000"));
    project
        .defaults("memory-limit = 256\ntime-limit = 10")
        .run("")
        .is("AC");
    let verdict = project
        .write("problems/p/s.rs", code.replace("DEPTH", "u64::MAX"))
        .run("")
        .verdicts();
    assert!(verdict == "s.rs:RE" || verdict == "s.rs:MLE", "{verdict}");
}

#[test]
fn endless_output_is_ole() {
    let project = Project::with("stdout.sh", "yes");
    project
        .write("problems/p/image.sh", "yes > output.png")
        .write(
            "problems/p/stubborn.sh",
            "trap '' XFSZ; yes > output.png; echo 5",
        );
    project.write(
        "problems/p/many.sh",
        "for name in a b c d; do head -c 400000 /dev/zero > $name; done; echo 5",
    );
    project.defaults("output-limit = 1").run("").is("OLE");
}

#[test]
fn the_judge_stays_small_whatever_is_printed() {
    needs!("/usr/bin/time -f %M true");
    let project = Project::with("flood.sh", "yes");
    project
        .write("problems/p/long.sh", "head -c 70000000 /dev/zero")
        .defaults("output-limit = 80\ntime-limit = 20");
    let output = project.finish(
        project
            .command_for("/usr/bin/time")
            .args(["-f", "%M", JUDGE]),
    );
    let kib: u64 = output
        .says("OLE")
        .says("IC")
        .stderr
        .lines()
        .last()
        .unwrap()
        .parse()
        .unwrap();
    assert!(kib < 64 << 10, "{kib} KiB");
}

#[test]
fn a_flood_on_standard_error_is_harmless_and_its_end_is_kept() {
    let flood = "yes | head -c 30000000 >&2; echo the end >&2";
    let project = Project::with("s.sh", &format!("{flood}; echo 5"));
    project
        .defaults("output-limit = 1\ntime-limit = 10")
        .run("")
        .is("AC");
    project
        .write("problems/p/s.sh", format!("{flood}; echo 6"))
        .run("")
        .is("WA")
        .says("│ the end");
}

#[test]
fn large_input_may_be_echoed_or_ignored() {
    let text = "0123456789 abcdefgh\n".repeat(1_000_000);
    Project::with("s.sh", "cat")
        .case("p/1", &text, &text)
        .run("--time-limit 10")
        .is("AC");
    Project::with("s.sh", "echo 5")
        .case("p/1", &text[..5_000_000], "5\n")
        .run("")
        .is("AC");
}

#[test]
fn no_file_is_left_from_an_earlier_case() {
    let project = image_project("read a b; [ $a = 2 ] && cp $reference output.png; exit 0");
    project
        .case("p/2", "7 7\n", Image::filled(4, 4, WHITE).png(RGB))
        .run("-j 1")
        .gives_cases("1:AC 2:IC")
        .says("wrote no output.png");
}

#[test]
fn an_image_that_is_no_file_of_its_own_is_ic() {
    for code in [
        "ln -s $reference output.png",
        "ln $reference output.png",
        "mkdir output.png",
        "mkfifo output.png",
    ] {
        image_project(code).run("").is("IC");
    }
}

#[test]
fn a_data_file_does_not_pass_for_the_image() {
    image_project("true")
        .write(
            "problems/p/files/output.png",
            Image::filled(4, 4, WHITE).png(RGB),
        )
        .run("")
        .is("IC");
}

#[test]
fn a_wrecked_scratch_folder_does_not_harm_the_next_case() {
    for wreck in [
        "rmdir \"$PWD\"",
        "mkdir -p a/b; chmod 0 a/b a .",
        "chmod 500 .",
    ] {
        let project = Project::with(
            "s.sh",
            &format!("touch x && rm x && [ -z \"$(ls -A)\" ] && echo 5; {wreck}"),
        );
        project.case("p/2", "", "5\n");
        project
            .report(
                project
                    .unprivileged("run -j 1 --json -")
                    .env("XDG_CACHE_HOME", shared_folder(&project)),
            )
            .is("AC");
    }
}

pub fn shared_folder(project: &Project) -> String {
    project.shell("mkdir -p -m 777 ../cache").exits(0);
    project.outside("cache")
}

#[test]
fn a_solution_that_kills_its_supervisor_gets_je_and_spares_the_rest() {
    let project = Project::with("a.sh", "kill -9 $PPID; echo 5");
    project
        .write("problems/p/b.sh", ADD_SH)
        .run("-j 1")
        .gives("a.sh:JE b.sh:AC")
        .exits(2);
}

#[test]
fn the_judge_s_environment_does_not_reach_a_solution() {
    let project = Project::with("s.sh", "echo ${SECRET_TOKEN:-5}");
    project
        .report(project.command("run --json -").env("SECRET_TOKEN", "x"))
        .is("AC");
}

#[test]
fn nothing_survives_the_judge() {
    for name in ["INT", "TERM", "KILL"] {
        let project = Project::with("a.sh", ADD_SH);
        project.write(
            "problems/p/b.sh",
            format!("sleep 99 & {}; wait", note_pid(&project, "$! $$ $PPID")),
        );
        let judge = project
            .command("-j 1 --time-limit 60")
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        wait_until("the solution runs", || project.noted_processes().len() == 3);
        assert!(signal(&judge.id().to_string(), name));
        let output = judge.wait_with_output().unwrap();
        wait_until("the scratch folder is gone", || {
            project.scratch_folders() == 0
        });
        // An orphaned supervisor may linger as a zombie, where nothing reaps those.
        let mut survivors = project.survivors();
        if name == "KILL" {
            let supervisor = project.noted_processes().pop().unwrap();
            survivors.retain(|pid| *pid != supervisor);
        }
        assert_eq!(survivors, [""; 0]);
        if name != "KILL" {
            let summary = String::from_utf8(output.stdout).unwrap();
            assert_eq!(output.status.code(), Some(130));
            assert!(
                summary.contains("1 solution passed") && summary.contains("interrupted"),
                "{summary}"
            );
        }
    }
}

#[test]
fn a_reader_that_leaves_early_causes_no_panic() {
    let project = Project::with("s.sh", ADD_SH);
    for args in ["-v", "list", "run --json -", "completions bash"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        project
            .finish(project.command(args).stdout(writer))
            .exits(0);
    }
}

#[test]
fn two_judges_at_once_are_both_right() {
    let project = Project::with("right.rs", "fn main() { println!(\"5\") }");
    project
        .write("problems/p/wrong.sh", "echo 6")
        .write("problems/p/target.rs", "fn main() { println!(\"5\") }")
        .write(
            "problems/Cargo.toml",
            crate::building::manifest(&["p/target.rs"]),
        );
    let judges = [(); 2].map(|()| project.command("").stdout(Stdio::piped()).spawn().unwrap());
    for judge in judges {
        let text = String::from_utf8(judge.wait_with_output().unwrap().stdout).unwrap();
        assert!(
            text.contains("1 of 3 solutions failed") && text.contains("WA  p  wrong.sh"),
            "{text}"
        );
    }
}
