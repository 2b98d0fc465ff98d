//! A solution reaches no other process, and starts only so many.

use std::fs;
use std::os::unix::process::CommandExt;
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
                .process_group(0)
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

/// Prints whether each way of signalling `PID` works. SIGCONT does nothing to a running process.
const WAYS_TO_SIGNAL_C: &str = r#"
#define _GNU_SOURCE
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>
#define TRY(call) printf("%d", (call) == 0)
int main() {
    siginfo_t details = { .si_signo = SIGCONT, .si_code = SI_QUEUE };
    struct f_owner_ex owner = { F_OWNER_PID, PID };
    TRY(kill(PID, SIGCONT));
    TRY(kill(-PID, SIGCONT));
    TRY(syscall(SYS_kill, 1L << 32 | PID, SIGCONT));
    TRY(syscall(SYS_tkill, PID, SIGCONT));
    TRY(syscall(SYS_tgkill, PID, PID, SIGCONT));
    TRY(syscall(SYS_rt_sigqueueinfo, PID, SIGCONT, &details));
    TRY(syscall(SYS_rt_tgsigqueueinfo, PID, PID, SIGCONT, &details));
    TRY(syscall(SYS_pidfd_send_signal, syscall(SYS_pidfd_open, PID, 0), SIGCONT, NULL, 0));
    TRY(fcntl(1, F_SETOWN, PID));
    TRY(fcntl(1, F_SETOWN_EX, &owner));
    TRY(kill(-getppid(), 0));
    puts("");
}"#;

#[test]
fn no_other_way_to_signal_leaves_the_run() {
    needs_a_sandbox!();
    needs!("gcc --version");
    let bystander = Bystander::start();
    let code = format!("#define PID {}{WAYS_TO_SIGNAL_C}", bystander.0.id());
    let project = Project::with("s.c", &code);
    project.case("p/1", "", "11111111111\n").run("").is("AC");
    project.case("p/1", "", "00000000000\n");
    project.run("--sandbox").is("AC");
}

const OWN_SIGNALS: &str = "
import signal
signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR1])
parent = os.getpid()
if os.fork() == 0: os.kill(parent, signal.SIGUSR1); os._exit(0)
assert signal.sigwaitinfo([signal.SIGUSR1]).si_pid == os.wait()[0]
if os.fork() == 0: libc.sigqueue(parent, signal.SIGUSR1, 7); os._exit(0)
assert signal.sigwaitinfo([signal.SIGUSR1]).si_status == 7
os.wait()

thread = threading.Thread(target=signal.sigwait, args=[[signal.SIGUSR1]]); thread.start()
signal.pthread_kill(thread.ident, signal.SIGUSR1); thread.join()

near, far = [subprocess.Popen(['sleep', '99'], start_new_session=new) for new in [False, True]]
signal.signal(signal.SIGTERM, signal.SIG_IGN)
os.kill(0, signal.SIGTERM); assert near.wait() == -15
os.killpg(far.pid, signal.SIGKILL); assert far.wait() == -9
assert libc.kill(far.pid, 0) == -1 and ctypes.get_errno() == 3";

#[test]
fn its_own_processes_signal_each_other_as_usual() {
    needs_a_sandbox!();
    needs!("python3 --version");
    let project = project();
    attempt(&project, OWN_SIGNALS, "").is("AC");
    attempt(&project, OWN_SIGNALS, "--sandbox").is("AC");
    // The supervisor would be lost, if its group's signal reached it.
    let deed = "import signal; signal.signal(signal.SIGUSR1, signal.SIG_IGN)\n\
                os.setpgid(0, os.getppid()); os.kill(0, signal.SIGUSR1)";
    attempt(&project, deed, "--sandbox").is("AC");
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
