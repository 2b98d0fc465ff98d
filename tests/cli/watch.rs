//! `judge run --watch`.

use std::fs::{self, File};
use std::process::Child;

use crate::project::{ADD_SH, Project, signal, wait_until};

struct Watcher<'a> {
    project: &'a Project,
    judge: Child,
    seen: usize,
}

impl<'a> Watcher<'a> {
    fn start(project: &'a Project) -> Self {
        let log = File::create(project.outside("log")).unwrap();
        let judge = project
            .command("run --watch --time-limit 100")
            .stdout(log.try_clone().unwrap())
            .stderr(log)
            .spawn()
            .unwrap();
        Self { project, judge, seen: 0 }
    }

    /// What has been printed since last time, once a round that says `wanted` has ended.
    fn round_with(&mut self, wanted: &str) -> String {
        let news = || self.project.read("../log").split_off(self.seen);
        wait_until(wanted, || news().split_once(wanted).is_some_and(|(_, rest)| rest.contains("watching")));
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
    project.write("problems/other/s.sh", ADD_SH).case("other/1", "1 1\n", "2\n");
    let mut watcher = Watcher::start(&project);
    watcher.round_with("2 solutions passed");

    for wrong in ["6", "7"] {
        project.write("problems/p/.s.sh.new", format!("echo {wrong}"));
        fs::rename(project.path("problems/p/.s.sh.new"), project.path("problems/p/s.sh")).unwrap();
        assert!(!watcher.round_with(&format!("got {wrong}")).contains("other"));
    }

    project.write("problems/p/s.sh", format!("echo $$ >> {}; exec sleep 99", project.outside("pids")));
    wait_until("the slow version runs", || !project.noted_processes().is_empty());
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
