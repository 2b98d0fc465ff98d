//! What a solution may read and write.

use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt};

use super::attempts::{attempt, is_refused, project};
use crate::project::ADD_SH;
use crate::project::Project;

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
    let trace = r#"sys.exit(f'''Traceback (most recent call last):
  File "{ROOT}/cases/p/1.cor", line 1, in f
KeyError: 1''')"#;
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
        "os.symlink(file, 'mine'); os.truncate('mine', 0)",
        "os.open(file, os.O_RDONLY | os.O_TRUNC)",
        "os.open(file, os.O_WRONLY | os.O_RDWR | os.O_TRUNC)",
        // 437 is `openat2`.
        "how = (ctypes.c_uint64 * 3)(os.O_TRUNC); \
         call(libc.syscall(437, -100, file.encode(), how, ctypes.c_size_t(24)))",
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
            let about = file.metadata().unwrap();
            (
                about.mode(),
                about.mtime(),
                about.ctime(),
                about.ctime_nsec(),
            )
        };
        let deed = format!("file = ROOT + '/problems/p/lib/mine.py'\n{deed}");
        let before = changed();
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
os.makedirs('a/b'); open('a/f', 'w').write('#!/bin/sh\\nexit 0'); os.chmod('a/f', 0o700); \
    os.utime('a/f', (7, 8))
shutil.copy2('a/f', 'a/b/g'); os.rename('a/b/g', 'g'); subprocess.run('./g', check=True)
assert os.stat('g').st_mtime == 8
os.truncate('g', 2); assert open('g').read() == '#!'
tempfile.TemporaryFile().write(b'x'); shutil.rmtree('a'); open('/dev/null', 'w').write('x'); \
    open('/proc/self/maps').read()
open('/proc/cpuinfo').read(); open('/proc/meminfo').read()";
    let project = project();
    attempt(project.case("p/2", "", "5\n"), deed, "--sandbox -j1").is("AC");
}

#[test]
fn a_run_leaves_nothing_for_the_next_however_deep_it_digs() {
    needs_a_sandbox!();
    needs!("python3 --version");
    let deed = "assert not os.listdir('.')\nfor _ in range(3000): os.mkdir('d'); os.chdir('d')\n\
                os.mkdir('locked', 0)";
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
fn it_cannot_raise_its_output_limit() {
    needs_a_sandbox!();
    needs!("python3 --version");
    let project = project();
    let deed = "resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 40, 1 << 40))";
    attempt(&project, deed, "--sandbox").is("RE");
    attempt(&project, deed, "").is("AC");
    let deed = "open('f', 'w'); libc.truncate(b'f', ctypes.c_int64(1 << 30))\n\
                print(os.stat('f').st_size, file=sys.stderr)";
    attempt(
        project.defaults("output-limit = 1"),
        deed,
        "--sandbox --stderr",
    )
    .is("OLE")
    .never_says("1073741824");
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
fn a_named_solution_does_not_read_the_solutions_beside_it() {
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
