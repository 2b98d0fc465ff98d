//! A solution reaches no other process, and starts only so many.

use std::fs;
use std::process::{Child, Command, Stdio};

use super::attempts::{attempt, is_refused, project};
use crate::project::{Project, signal, wait_until};

/// A process of the test's own, for a solution to aim at.
struct Bystander(Child);

impl Bystander {
    fn start() -> Self {
        Self(
            Command::new("sleep")
                .arg("300")
                .env("TOKEN", "hush")
                .stdin(Stdio::null())
                .spawn()
                .unwrap(),
        )
    }
}

impl Drop for Bystander {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

#[test]
fn it_neither_signals_nor_inspects_another_process() {
    needs_a_sandbox!();
    needs!("python3 --version");
    let project = project();
    let bystander = Bystander::start();
    let pid = bystander.0.id();
    for deed in [
        "os.kill(pid, 18)",
        "os.kill(os.getppid(), 0)",
        "assert b'hush' in open(f'/proc/{pid}/environ', 'rb').read()",
        "open(f'/proc/{pid}/cmdline').read()",
        "open(f'/proc/{os.getppid()}/status').read()",
        "os.readlink(f'/proc/{pid}/cwd')",
        "os.listdir('/proc')",
        "resource.prlimit(pid, resource.RLIMIT_CORE, (0, 0))",
        "os.setpriority(os.PRIO_PROCESS, pid, 19)",
        "os.sched_setaffinity(pid, os.sched_getaffinity(0))",
    ] {
        is_refused(&project, &format!("pid = {pid}\n{deed}"));
    }
    // Many systems let a process trace only its own children. 0x4206 is `PTRACE_SEIZE`.
    is_refused(
        &project,
        "child = subprocess.Popen(['sleep', '9']); call(libc.ptrace(0x4206, child.pid, 0, 0))",
    );
    attempt(&project, &format!("os.kill({pid}, 9)"), "--sandbox").is("RE");
    assert!(signal(&pid.to_string(), "0"));
    attempt(
        &project,
        "child = subprocess.Popen(['sleep', '9']); child.kill(); child.wait()",
        "--sandbox",
    )
    .is("AC");
}

#[test]
fn it_cannot_reach_another_run() {
    needs_a_sandbox!();
    needs!("python3 --version");
    let project = project();
    let other = Project::with("s.sh", "echo $$ > pid; mv pid ready; sleep 100");
    let mut judge = other
        .command("--sandbox --time-limit 100")
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    let ready = || {
        let scratch_folders = fs::read_dir(other.outside("tmp")).unwrap().flatten();
        scratch_folders
            .map(|folder| folder.path().join("work/ready"))
            .find(|file| file.exists())
    };
    wait_until("the other run has begun", || ready().is_some());
    let file = ready().unwrap();
    let pid = fs::read_to_string(ready().unwrap()).unwrap();
    is_refused(&project, &format!("open({file:?}).read()"));
    is_refused(&project, &format!("os.kill({pid}, 0)"));
    is_refused(&project, &format!("os.kill({}, 0)", judge.id()));
    signal(&judge.id().to_string(), "INT");
    judge.wait().unwrap();
}

const CHILDREN: &str = "for _ in range(200):\n    if os.fork() == 0: time.sleep(15); os._exit(0)";

#[test]
fn it_gets_only_so_many_processes_and_threads() {
    needs_a_sandbox!();
    needs!("python3 --version");
    for is_observed in [true, false] {
        let mut project = project();
        project.is_observed = is_observed;
        project.defaults("memory-limit = 2048\nstack-limit = 1");
        is_refused(&project, CHILDREN)
            .output
            .says("it had reached the `process-limit` of 128");
        let threads = "for _ in range(200): threading.Thread(target=time.sleep, args=[15], \
                       daemon=True).start()";
        attempt(&project, threads, "--sandbox")
            .is("RE")
            .says("`process-limit` of 128");
        attempt(&project, threads, "").is("AC");
        attempt(
            project.defaults("memory-limit = 2048\nprocess-limit = 201"),
            CHILDREN,
            "--sandbox",
        )
        .is("AC");
        // The setting holds without the sandbox too.
        attempt(
            project.defaults("memory-limit = 2048\nprocess-limit = 200"),
            CHILDREN,
            "",
        )
        .is("RE")
        .says("of 200");
    }
}

#[test]
fn processes_that_have_ended_do_not_count_and_no_fork_is_lost() {
    needs_a_sandbox!();
    let code = "i=0; while [ $i -lt 500 ]; do true | true | true | true || exit 1; i=$((i + 1)); \
                done; echo 5";
    let mut project = Project::with("s.sh", code);
    // An observed failure is run again, which could hide one.
    project.is_observed = false;
    project
        .defaults("process-limit = 8\ntime-limit = 30")
        .run("--sandbox")
        .is("AC");
}
