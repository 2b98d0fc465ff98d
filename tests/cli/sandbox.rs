//! Each promise of the sandbox, tried by a small program on files, sockets and processes that the test made.

use std::fs;
use std::net::{TcpListener, UdpSocket};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::net::{UnixDatagram, UnixListener};
use std::process::{Child, Command, Stdio};

use crate::project::{ADD_SH, Project, Report, signal, wait_until};

const PRELUDE: &str = "import ctypes, fcntl, os, resource, socket, subprocess, sys, threading, time
libc = ctypes.CDLL(None, use_errno=True)
def call(result):
    if result < 0: raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))";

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

/// The solution prints the answer only if `deed` raises no error.
fn attempt(project: &Project, deed: &str, flags: &str) -> Report {
    let (root, outside) = (project.root.display(), project.outside(""));
    let code = format!("{PRELUDE}\nROOT, OUTSIDE = '{root}', '{outside}'\n{deed}\nprint(5)\n");
    project
        .write("problems/p/s.py", code)
        .run(&format!("p/s.py --time-limit 20 {flags}"))
}

/// The deed fails with an error in the sandbox, and changes no file. Without the sandbox it succeeds.
#[track_caller]
fn is_refused(project: &Project, deed: &str) -> Report {
    attempt(project, "", "--sandbox").is("AC");
    let others = || {
        project
            .snapshot()
            .into_iter()
            .filter(|(path, _)| !path.ends_with("s.py"))
            .collect::<Vec<_>>()
    };
    let before = others();
    let report = attempt(project, deed, "--sandbox");
    assert_eq!(
        report.verdicts(),
        "s.py:RE",
        "{deed}\n{}",
        report.output.stderr
    );
    report.output.says("[Errno ");
    assert_eq!(others(), before, "{deed}");
    assert_eq!(attempt(project, deed, "").verdicts(), "s.py:AC", "{deed}");
    report
}

fn project() -> Project {
    Project::with("other.sh", ADD_SH)
}

#[test]
fn it_reads_no_answer_solution_state_or_secret() {
    needs_a_sandbox!();
    needs!("python3 --version");
    for is_observed in [true, false] {
        let mut project = project();
        project.is_observed = is_observed;
        project
            .write(".env", "hush")
            .write("notes.txt", "hush")
            .write("problems/p/reference.py", "print(5)");
        project.write("../home/.ssh/key", "hush");
        for file in [
            "cases/p/1.cor",
            "cases/p/1.inp",
            "problems/p/other.sh",
            "problems/p/reference.py",
        ] {
            is_refused(&project, &format!("open(ROOT + '/{file}').read()"))
                .output
                .says("the sandbox ");
        }
        for file in [".judge/.gitignore", ".env", "notes.txt", "../home/.ssh/key"] {
            is_refused(&project, &format!("open(ROOT + '/{file}').read()"));
        }
        is_refused(&project, "os.listdir(ROOT + '/cases/p')");
        is_refused(
            &project,
            "os.link(ROOT + '/cases/p/1.cor', 'mine'); open('mine').read()",
        );
        is_refused(
            &project,
            "os.symlink(ROOT + '/cases/p/1.cor', 'mine'); open('mine').read()",
        );
    }
}

#[test]
fn standard_input_does_not_lead_to_the_answer() {
    needs_a_sandbox!();
    let project = Project::with(
        "s.sh",
        "input=$(readlink /proc/self/fd/0); cat \"${input%.inp}.cor\"",
    );
    project
        .case("p/1", "2 3\n".repeat(400_000), "5\n")
        .run("")
        .is("RE");
    project.run("--sandbox").is("RE");
    project
        .write("problems/p/s.sh", "wc -l < /dev/stdin | sed s/400000/5/")
        .run("--sandbox")
        .is("AC");
}

#[test]
fn a_false_trace_gets_no_line_of_an_answer_quoted() {
    needs_a_sandbox!();
    needs!("python3 --version");
    let project = project();
    project.case("p/1", "2 3\n", "hush\n");
    let trace = r#"sys.exit(f'Traceback (most recent call last):\n  File "{ROOT}/cases/p/1.cor", line 1, in f\nKeyError: 1')"#;
    attempt(&project, trace, "").is("RE").says("hush");
    attempt(&project, trace, "--sandbox")
        .is("RE")
        .never_says("hush");
}

#[test]
fn it_changes_nothing_outside_its_folder() {
    needs_a_sandbox!();
    needs!("python3 --version");
    let project = project();
    for deed in [
        "open(file, 'w')",
        "open(file, 'a').write('x')",
        "os.truncate(file, 0)",
        "os.open(file, os.O_RDONLY | os.O_TRUNC)",
        "os.rename(file, file + '.moved')",
        "os.rename(file, 'mine')",
        "os.remove(file)",
        "open(file + '.new', 'w')",
        "os.mkdir(file + '.folder')",
    ] {
        // It may read this file, which must not help.
        project.write("problems/p/lib/mine.py", "kept");
        is_refused(
            &project,
            &format!("file = ROOT + '/problems/p/lib/mine.py'\n{deed}"),
        );
    }
    is_refused(&project, "open(OUTSIDE + '/new', 'w')");
    is_refused(&project, "open(os.environ['TMPDIR'] + '/../beside', 'w')");
}

#[test]
fn it_changes_no_mode_time_or_owner_outside_its_folder() {
    needs_a_sandbox!();
    needs!("python3 --version");
    let project = project();
    let file = project
        .write("problems/p/lib/mine.py", "kept")
        .path("problems/p/lib/mine.py");
    for deed in [
        "os.chmod(file, 0o777)",
        "os.fchmod(os.open(file, os.O_RDONLY), 0o777)",
        "os.chmod('mine.py', 0o777, dir_fd=os.open(os.path.dirname(file), os.O_PATH))",
        "os.chmod('/proc/%d/fd/%d' % (os.getpid(), os.open(file, os.O_PATH)), 0o777)",
        "os.chmod(os.path.relpath(file), 0o777)",
        "os.utime(file, (1, 1))",
        "os.chown(file, os.getuid(), os.getgid())",
    ] {
        fs::set_permissions(&file, fs::Permissions::from_mode(0o644)).unwrap();
        let changed = || {
            file.metadata()
                .map(|it| (it.mode(), it.mtime(), it.ctime(), it.ctime_nsec()))
                .unwrap()
        };
        let (deed, before) = (
            format!("file = ROOT + '/problems/p/lib/mine.py'\n{deed}"),
            changed(),
        );
        attempt(&project, &deed, "--sandbox")
            .is("RE")
            .says("sandbox");
        assert_eq!(changed(), before, "{deed}");
        attempt(&project, &deed, "").is("AC");
    }
}

#[test]
fn its_own_folder_is_free() {
    needs_a_sandbox!();
    needs!("python3 --version");
    let deed = "import shutil, tempfile
os.makedirs('a/b'); open('a/f', 'w').write('#!/bin/sh\\nexit 0'); os.chmod('a/f', 0o700); os.utime('a/f', (7, 8))
shutil.copy2('a/f', 'a/b/g'); os.rename('a/b/g', 'g'); subprocess.run('./g', check=True)
assert os.stat('g').st_mtime == 8
tempfile.TemporaryFile().write(b'x'); shutil.rmtree('a'); open('/dev/null', 'w').write('x'); open('/proc/self/maps').read()
open('/proc/cpuinfo').read(); open('/proc/meminfo').read()";
    let project = project();
    attempt(project.case("p/2", "", "5\n"), deed, "--sandbox -j1").is("AC");
}

#[test]
fn a_run_leaves_nothing_for_the_next_however_deep_it_digs() {
    needs_a_sandbox!();
    needs!("python3 --version");
    let deed = "assert not os.listdir('.')\nfor _ in range(3000): os.mkdir('d'); os.chdir('d')\nos.mkdir('locked', 0)";
    let project = Project::with("s.py", &format!("import os\n{deed}\nprint(5)"));
    // A removal that recursed would run out of descriptors.
    let script = "ulimit -n 256; JUDGE_OBSERVE=0 judge --sandbox -j1 --time-limit 20";
    project
        .case("p/2", "", "5\n")
        .shell(script)
        .exits(0)
        .says("2 of 2 cases passed");
}

#[test]
fn it_uses_no_network_and_no_other_socket() {
    needs_a_sandbox!();
    needs!("python3 --version");
    let project = project();
    let (tcp, udp) = (
        TcpListener::bind("127.0.0.1:0").unwrap(),
        UdpSocket::bind("127.0.0.1:0").unwrap(),
    );
    let [tcp_port, udp_port] =
        [tcp.local_addr(), udp.local_addr()].map(|address| address.unwrap().port());
    let _named = (
        UnixListener::bind(project.outside("stream")),
        UnixDatagram::bind(project.outside("datagram")),
    );
    is_refused(
        &project,
        &format!("socket.socket().connect(('127.0.0.1', {tcp_port}))"),
    )
    .output
    .says("the sandbox refused it a socket");
    is_refused(
        &project,
        &format!("socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', {udp_port}))"),
    );
    is_refused(&project, "socket.socket().bind(('127.0.0.1', 0))");
    is_refused(
        &project,
        "socket.socket(socket.AF_UNIX).connect(OUTSIDE + '/stream')",
    );
    is_refused(
        &project,
        "socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', OUTSIDE + '/datagram')",
    );
    attempt(
        &project,
        "a, b = socket.socketpair(); a.send(b'x'); assert b.recv(1) == b'x'",
        "--sandbox",
    )
    .is("AC");
    #[cfg(target_os = "linux")]
    {
        use std::os::linux::net::SocketAddrExt;
        let address =
            std::os::unix::net::SocketAddr::from_abstract_name(project.outside("")).unwrap();
        let _nameless = UnixListener::bind_addr(&address).unwrap();
        is_refused(
            &project,
            "socket.socket(socket.AF_UNIX).connect('\\0' + OUTSIDE)",
        );
    }
}

#[test]
fn it_neither_signals_nor_inspects_another_process() {
    needs_a_sandbox!();
    needs!("python3 --version");
    let (project, bystander) = (project(), Bystander::start());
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
    let (project, other) = (
        project(),
        Project::with("s.sh", "echo $$ > pid; mv pid ready; sleep 100"),
    );
    let mut judge = other
        .command("--sandbox --time-limit 100")
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    let ready = || {
        let scratch_folders = fs::read_dir(other.outside("tmp")).unwrap().flatten();
        scratch_folders
            .map(|it| it.path().join("work/ready"))
            .find(|it| it.exists())
    };
    wait_until("the other run has begun", || ready().is_some());
    let (file, pid) = (
        ready().unwrap(),
        fs::read_to_string(ready().unwrap()).unwrap(),
    );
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
        let threads = "for _ in range(200): threading.Thread(target=time.sleep, args=[15], daemon=True).start()";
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
    let code = "i=0; while [ $i -lt 500 ]; do true | true | true | true || exit 1; i=$((i + 1)); done; echo 5";
    let mut project = Project::with("s.sh", code);
    // An observed failure is run again, which could hide one.
    project.is_observed = false;
    project
        .defaults("process-limit = 8\ntime-limit = 30")
        .run("--sandbox")
        .is("AC");
}

#[test]
fn it_cannot_raise_its_output_limit() {
    needs_a_sandbox!();
    needs!("python3 --version");
    let (project, deed) = (
        project(),
        "resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 40, 1 << 40))",
    );
    attempt(&project, deed, "--sandbox").is("RE");
    attempt(&project, deed, "").is("AC");
}

#[test]
fn sandbox_read_grants_more_but_a_folder_never_its_answers() {
    needs_a_sandbox!();
    needs!("python3 --version");
    let project = project();
    project
        .write("data/primes.txt", "2")
        .write("../shelf/words.txt", "a")
        .write(".env", "hush");
    let deed = "open(ROOT + '/data/primes.txt'); open(OUTSIDE + '/shelf/words.txt')";
    is_refused(&project, deed)
        .output
        .says("the sandbox kept it from reading data/primes.txt; `sandbox-read`");
    attempt(
        project.write("judge.toml", "sandbox-read = ['.', 'cases', '../shelf']"),
        deed,
        "--sandbox",
    )
    .is("AC");
    for file in [
        "cases/p/1.cor",
        "problems/p/other.sh",
        ".env",
        ".judge/.gitignore",
    ] {
        is_refused(&project, &format!("open(ROOT + '/{file}')"));
    }
    is_refused(&project, "open(ROOT + '/data/primes.txt', 'a')");
}

#[test]
fn a_collection_is_given_only_the_files_that_it_may_read() {
    needs_a_sandbox!();
    for is_observed in [true, false] {
        let mut project = Project::empty();
        project.is_observed = is_observed;
        project
            .write("answers.txt", "1. 7\n2. 9\n")
            .write("data.txt", "9\n")
            .write("p002.sh", "cat data.txt");
        project
            .write("p001.sh", "sed -n 's/^1. //p' answers.txt")
            .run("")
            .gives("p001.sh:AC p002.sh:AC");
        project.run("--sandbox").gives("p001.sh:RE p002.sh:RE");
        project
            .write("judge.toml", "sandbox-read = ['.']")
            .run("--sandbox")
            .gives("p001.sh:RE p002.sh:AC");
    }
}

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
fn a_guest_does_not_read_the_solutions_beside_it() {
    needs_a_sandbox!();
    let project = project();
    project
        .write("../class/bob.sh", ADD_SH)
        .write("../class/ann.sh", ". \"${0%ann.sh}bob.sh\"");
    project.run("p --solution ../class/ann.sh").is("AC");
    project
        .run("p --solution ../class/ann.sh --sandbox")
        .is("RE");
    project
        .run("p --solution ../class/bob.sh --sandbox")
        .is("AC");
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
    let interactor = "cat \"$1\"; read got; echo fine > \"$3/judgemessage.txt\"; [ $got = $(cat \"$2\") ] && exit 42";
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
    // A thread can have one listener, so a judge that is itself being observed cannot count processes.
    let (outer, inner) = (Project::with("s.sh", ""), Project::with("s.sh", ADD_SH));
    let code = format!(
        "'{}' -C '{}' --sandbox >&2; echo $?",
        crate::project::JUDGE,
        inner.root.display()
    );
    outer.write("problems/p/s.sh", code).case("p/1", "", "2\n");
    outer
        .run("--stderr --time-limit 20")
        .is("AC")
        .says("error: cannot start the sandbox");
}
