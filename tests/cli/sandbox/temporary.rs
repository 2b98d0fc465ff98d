//! Temporary files, links and processes work in the sandbox, and reach no other run.

use std::fs;
use std::path::Path;

use crate::project::Project;

const WORKERS: &str = "
import multiprocessing, multiprocessing.pool, concurrent.futures
from multiprocessing import shared_memory
if __name__ == '__main__':
    for method in ['fork', 'spawn', 'forkserver']:
        with multiprocessing.get_context(method).Pool(2) as pool: assert pool.map(abs, [-1, -2]) \
        == [1, 2]
    with multiprocessing.pool.ThreadPool(2) as pool: assert pool.map(abs, [-1]) == [1]
    with concurrent.futures.ProcessPoolExecutor(2) as pool: assert pool.submit(abs, -3).result() \
    == 3
    with multiprocessing.Manager() as manager: assert manager.list([4])[0] == 4
    assert multiprocessing.Array('i', [1, 2])[1] == 2
    memory = shared_memory.SharedMemory(create=True, size=8); memory.buf[0] = 5
    other = shared_memory.SharedMemory(memory.name); print(other.buf[0])
    other.close(); memory.close(); memory.unlink()
";

const FILES_C: &str = r#"
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
int main() {
    int n; struct stat about;
    char name[] = "/tmp/judge-test-XXXXXX", folder[] = "/tmp/judge-test-XXXXXX", inner[99];
    FILE *file = tmpfile(); fputs("5", file); rewind(file); assert(fscanf(file, "%d", &n) == 1);
    assert(write(mkstemp(name), "abc", 3) == 3 && !stat(name, &about) && about.st_size == 3);
    assert(!access(name, R_OK) && !chmod(name, 0644) && realpath(name, 0));
    assert(!truncate(name, 1) && !stat(name, &about) && about.st_size == 1);
    sprintf(inner, "%s/f", mkdtemp(folder));
    assert(!rename(name, inner) && access(name, F_OK) && fopen(inner, "r"));
    assert(!remove(inner) && !remove(folder));
    assert(fopen("own", "w") && !symlink("own", "link") && fopen("link", "r"));
    assert(!mkfifo("pipe", 0600));
    printf("%d\n", n);
}"#;

#[test]
fn multiprocessing_tmpfile_and_links_work() {
    needs_a_sandbox!();
    needs!("python3 --version", "gcc --version");
    let mut project = Project::with("s.py", WORKERS);
    project
        .write("problems/p/s.c", FILES_C)
        .defaults("time-limit = 30");
    project.run("").is("AC");
    project.run("--sandbox").is("AC");
    project.is_observed = false;
    project.run("--sandbox").is("AC");
}

#[test]
fn each_run_has_its_own_and_leaves_nothing_in_the_real_ones() {
    needs_a_sandbox!();
    let project = Project::with("s.sh", "");
    let name = format!(
        "judge-test{}",
        project
            .root
            .parent()
            .unwrap()
            .file_name()
            .unwrap()
            .display()
    );
    let files = ["/tmp", "/dev/shm"].map(|folder| format!("{folder}/{name}"));
    for file in &files {
        let code = format!("[ -e {file} ] && exit 1; cat > {file}; sleep 0.05; cat {file}");
        project.write("problems/p/s.sh", code);
        for number in 1..=6 {
            let line = format!("{number}\n");
            project.case(&format!("p/{number}"), &line, &line);
        }
        project.run("--sandbox -j3 --time-limit 20").is("AC");
        assert!(!Path::new(file).exists());
    }
}

#[test]
fn somebody_else_s_file_there_can_be_neither_read_nor_changed() {
    needs_a_sandbox!();
    let theirs = tempfile::NamedTempFile::new_in("/tmp").unwrap();
    fs::write(&theirs, "5\n").unwrap();
    let file = theirs.path().display();
    Project::with("s.sh", &format!("cat {file}"))
        .run("--sandbox")
        .is("RE");
    Project::with(
        "s.sh",
        &format!("rm {file} || ln {file} /tmp/mine || mv {file} mine"),
    )
    .run("--sandbox")
    .is("RE");
    Project::with("s.sh", &format!("echo 55 > {file}; cut -c2 {file}"))
        .run("--sandbox")
        .is("AC");
    assert_eq!(fs::read_to_string(&theirs).unwrap(), "5\n");
}

#[test]
fn what_it_writes_there_counts_as_output() {
    needs_a_sandbox!();
    let project = Project::with(
        "s.sh",
        "for n in 1 2 3; do head -c 600000 /dev/zero > /tmp/judge-test-$n; done; echo 5",
    );
    project
        .defaults("output-limit = 1")
        .run("--sandbox")
        .is("OLE");
}

#[test]
fn the_judge_follows_no_link_that_a_program_made() {
    needs_a_sandbox!();
    let project = Project::empty();
    let outside = project
        .write("../outside/out.txt", "5\n")
        .outside("outside");
    project
        .write("answers.txt", "1. 5\n")
        .write("data/n.txt", "5\n");
    project.write(
        "judge.toml",
        "sandbox-read = ['data']\n[defaults]\noutput-file = 'out.txt'",
    );
    for (code, verdict) in [
        (format!("ln -s {outside}/out.txt out.txt"), "WA"),
        (
            format!("here=$PWD; cd ..; mv $here moved; ln -s {outside} $here"),
            "WA",
        ),
        (
            format!("ls data; mv data moved; ln -s {outside} data; cat data/n.txt"),
            "RE",
        ),
        (
            format!(
                "mkdir x; ln -s {outside} x/y; mv x /tmp/judge-test-x; \
                 cat /tmp/judge-test-x/y/out.txt"
            ),
            "RE",
        ),
        (
            format!(
                "ln -s {outside}/out.txt $TMPDIR/../tmp/judge-test-y; echo 6 > /tmp/judge-test-y"
            ),
            "RE",
        ),
    ] {
        project.write("p001.sh", &code).run("--sandbox").is(verdict);
        assert_eq!(fs::read_dir(&outside).unwrap().count(), 1, "{code}");
        assert_eq!(project.read("../outside/out.txt"), "5\n");
    }
}
