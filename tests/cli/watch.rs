//! `judge run --watch`.

use std::fs::{self, File};
use std::process::Child;

use crate::project::{ADD_SH, Project, signal, wait_until};

pub struct Watcher<'a> {
    project: &'a Project,
    judge: Child,
    seen: usize,
}

impl<'a> Watcher<'a> {
    pub fn start(project: &'a Project) -> Self {
        Self::with_flags(project, "")
    }

    fn with_flags(project: &'a Project, flags: &str) -> Self {
        let log = File::create(project.outside("log")).unwrap();
        let judge = project
            .command(&format!("run --watch --time-limit 100 {flags}"))
            .stdout(log.try_clone().unwrap())
            .stderr(log)
            .spawn()
            .unwrap();
        Self {
            project,
            judge,
            seen: 0,
        }
    }

    /// What has been printed since last time, once a round that says `wanted` has ended.
    pub fn round_with(&mut self, wanted: &str) -> String {
        let news = || self.project.read("../log").split_off(self.seen);
        wait_until(wanted, || {
            news()
                .split_once(wanted)
                .is_some_and(|(_, rest)| rest.contains("watching"))
        });
        let news = news();
        self.seen += news.len();
        news
    }
}

impl Drop for Watcher<'_> {
    fn drop(&mut self) {
        let _ = self.judge.kill();
        let _ = self.judge.wait();
    }
}

#[test]
fn a_save_rejudges_only_its_problem_and_cancels_a_stale_run() {
    let project = Project::with("s.sh", ADD_SH);
    project
        .write("problems/other/s.sh", ADD_SH)
        .case("other/1", "1 1\n", "2\n");
    let mut watcher = Watcher::start(&project);
    watcher.round_with("2 solutions passed");

    for wrong in ["6", "7"] {
        project.write("problems/p/.s.sh.new", format!("echo {wrong}"));
        fs::rename(
            project.path("problems/p/.s.sh.new"),
            project.path("problems/p/s.sh"),
        )
        .unwrap();
        assert!(
            !watcher
                .round_with(&format!("got {wrong}"))
                .contains("other")
        );
    }

    project.write(
        "problems/p/s.sh",
        format!("echo $$ >> {}; exec sleep 99", project.outside("pids")),
    );
    wait_until("the slow version runs", || {
        !project.noted_processes().is_empty()
    });
    project.write("problems/p/s.sh", ADD_SH);
    watcher.round_with("1 solution passed");
    assert_eq!(project.survivors(), [""; 0]);

    project.write("judge.toml", "oops");
    watcher.round_with("error: judge.toml:1");
    project.write("judge.toml", "");
    watcher.round_with("2 solutions passed");
    signal(&watcher.judge.id().to_string(), "INT");
    assert_eq!(watcher.judge.wait().unwrap().code(), Some(130));
}

#[test]
fn a_save_to_a_helper_or_a_links_target_rejudges_the_problems_that_use_it() {
    let project = Project::with("s.sh", ". \"$(dirname \"$0\")/../../lib/answer.sh\"");
    project
        .write("lib/answer.sh", "echo 5")
        .write("../far/s.sh", ADD_SH)
        .write("../far/1.cor", "2\n");
    project
        .write("problems/linked/README.md", "")
        .link("problems/linked/s.sh", project.outside("far/s.sh"));
    project
        .write("cases/linked/1.inp", "1 1\n")
        .link("cases/linked/1.cor", project.outside("far/1.cor"));
    let mut watcher = Watcher::start(&project);
    watcher.round_with("2 solutions passed");

    project.write("lib/answer.sh", "echo 6");
    assert!(!watcher.round_with("expected 5, got 6").contains("linked"));
    project.write("../far/s.sh", "echo 7");
    watcher.round_with("expected 2, got 7");
    project.write("../far/1.cor", "8\n");
    watcher.round_with("expected 8, got 7");
}

#[test]
fn a_save_to_the_module_that_broke_the_build_is_seen() {
    let project = Project::with(
        "s.rs",
        "#[path = \"../../lib/m.rs\"] mod m; fn main() { println!(\"{}\", m::N) }",
    );
    project.write("lib/m.rs", "pub const N: u8 = ;");
    let mut watcher = Watcher::start(&project);
    watcher.round_with("CE");
    project.write("lib/m.rs", "pub const N: u8 = 5;");
    watcher.round_with("1 solution passed");
}

#[test]
fn watching_what_failed_goes_on_after_it_is_mended() {
    let project = Project::with("s.sh", "echo 6");
    project.judge("").exits(1);
    let mut watcher = Watcher::with_flags(&project, "--failed");
    watcher.round_with("got 6");
    project.write("problems/p/s.sh", ADD_SH);
    watcher.round_with("1 solution passed");
    project.write("problems/p/s.sh", "echo 7");
    watcher.round_with("got 7");
}

#[test]
fn a_report_tells_of_every_problem_not_only_of_the_last_round_s() {
    let project = Project::with("a.sh", "echo 6");
    project
        .write("problems/q/b.sh", "echo 3")
        .case("q/1", "1 1\n", "2\n");
    let mut watcher = Watcher::with_flags(&project, "--json r.json");
    let verdicts = || {
        let report: serde_json::Value = serde_json::from_str(&project.read("r.json")).unwrap();
        let problems = report["problems"].as_array().unwrap().iter();
        format!(
            "{} {}",
            report["ok"],
            problems
                .map(|problem| problem["solutions"][0]["verdict"].as_str().unwrap())
                .collect::<String>()
        )
    };
    watcher.round_with("2 of 2 solutions failed");
    project.write("problems/q/b.sh", ADD_SH);
    let round = watcher.round_with("1 solution passed");
    assert_eq!(verdicts(), "false WAAC");
    assert!(round.contains("still failing: p"));
    project.remove("problems/p").remove("cases/p");
    wait_until("the report drops the problem", || verdicts() == "true AC");
}

#[test]
fn a_folder_that_is_made_again_is_still_watched() {
    let project = Project::with("s.sh", ADD_SH);
    let mut watcher = Watcher::start(&project);
    watcher.round_with("1 solution passed");
    for (folder, number) in [("problems/p", 6), ("problems", 8)] {
        project.remove(folder);
        watcher.round_with("has no solution");
        for wrong in [number, number + 1] {
            project.write("problems/p/s.sh", format!("echo {wrong}"));
            watcher.round_with(&format!("got {wrong}"));
        }
    }
}

#[test]
fn a_download_that_is_unzipped_again_is_still_watched() {
    let project = Project::empty();
    project
        .download("P12345_en")
        .write("P12345_en/s.sh", ADD_SH);
    let mut watcher = Watcher::with_flags(&project, "-C P12345_en");
    watcher.round_with("1 solution passed");
    project.remove("P12345_en");
    watcher.round_with("nothing to judge");
    project
        .download("P12345_en")
        .write("P12345_en/s.sh", "echo 6");
    watcher.round_with("got 6");
}

#[test]
fn a_save_that_gives_no_event_is_seen() {
    let project = Project::with("s.sh", ADD_SH);
    // A write through this name tells nobody who watches the other's folder.
    fs::hard_link(project.path("problems/p/s.sh"), project.outside("alias")).unwrap();
    let mut watcher = Watcher::start(&project);
    watcher.round_with("1 solution passed");
    project.write("../alias", "echo 6");
    watcher.round_with("got 6");
}

#[test]
fn in_a_collection_a_new_answer_or_a_data_file_rejudges_only_its_problem() {
    let project = Project::empty();
    project
        .write("answers.txt", "1. 1\n")
        .write("p1.sh", "cat data")
        .write("data", "1")
        .write("p2.sh", "echo 2");
    let mut watcher = Watcher::start(&project);
    watcher.round_with("1 solution passed");
    project.write("answers.txt", "1. 1\n2. 3\n");
    assert!(!watcher.round_with("expected 3, got 2").contains("p1.sh"));
    project.write("data", "7");
    assert!(!watcher.round_with("expected 1, got 7").contains("p2.sh"));
}

#[test]
fn the_edited_problem_comes_first_and_the_others_show_only_their_failures() {
    let project = Project::with("s.sh", "echo 5");
    for id in ["a", "b"] {
        project
            .write(
                &format!("problems/{id}/s.sh"),
                ". \"$(dirname \"$0\")/../p/s.sh\"",
            )
            .case(
                &format!("{id}/1"),
                "",
                if id == "a" { "6\n" } else { "5\n" },
            );
    }
    let mut watcher = Watcher::start(&project);
    watcher.round_with("1 of 3 solutions failed");
    project.write("problems/p/s.sh", "echo 6");
    let round = watcher.round_with("still failing: p");
    let (first, rest) = round.split_once("judging 2 other solutions again").unwrap();
    assert!(first.contains("WA   problems/p/s.sh on 1"), "{round}");
    assert!(
        rest.contains("WA   problems/b/s.sh") && !rest.contains("AC"),
        "{round}"
    );
}
