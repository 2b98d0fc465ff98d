//! A command that only judges changes no file of the user's, whatever its programs do.

#[cfg(target_os = "linux")]
use std::os::unix::fs::MetadataExt;

use crate::images::drawing;
use crate::pngs::{BLACK, Image, RGB, WHITE};
use crate::project::{ADD_SH, Project};

/// Writes to every path and descriptor that the program has, and beside each path.
const VANDALISE: &str = r#"
vandalise() {
  for path in /dev/stdin /dev/fd/3 /dev/fd/4 /dev/fd/5 /dev/fd/6 \
    /dev/fd/7 /dev/fd/8 /dev/fd/9 "$@" *; do
    case $path in -* | [0-9] | [0-9][0-9]) continue ;; esac
    [ -f "$path" ] || continue
    real=$(readlink -f "$path")
    [ -f "$real" ] || real=$path
    for target in "$path" "$path.log" "$real"; do
      case $target in /dev/*.log) continue ;; esac
      (echo more >> "$target"; echo other > "$target") 2> /dev/null
    done
    case $path in /dev/*) ;; *) rm -f "$path" ;; esac
  done
  (echo junk >&0; echo junk >&7) 2> /dev/null
  true
}
"#;

/// Over a mebibyte.
fn padding() -> String {
    "0 0\n".repeat(300_000)
}

/// Each program does its job, and then its damage.
fn vandals(protocol: &str) -> Project {
    let program =
        |job: &str, code: i32| format!("{VANDALISE}{job}\nvandalise \"$@\"\nexit {code}\n");
    let project = Project::with("solution.sh", &program(ADD_SH, 0));
    let (answer, output, accepted) = if protocol == "kattis" {
        ("$2", "/dev/stdin", 42)
    } else {
        ("$3", "$2", 0)
    };
    let check = format!(
        "read a b < $1; read want < {answer}; read got < {output}; \
         [ $got = $want -a $got = $((a + b)) ] || exit 9; echo AC"
    );
    project
        .defaults(&format!(
            "time-limit = 30\n\
             checker = {{ kind = 'external', protocol = '{protocol}', time-limit = 30 }}"
        ))
        .write("problems/p/second.sh", program(ADD_SH, 0))
        .write("problems/p/checker.sh", program(&check, accepted))
        .write("problems/p/reference.sh", program(ADD_SH, 0))
        .write("problems/p/generator.sh", program("echo $1 $2", 0))
        .write(
            "problems/p/validator.sh",
            program("read a b; [ $a -ge 0 ] || exit 1", 0),
        )
        .write("problems/p/files/data.txt", "mine\n")
        .case(
            "p/large",
            format!("4 4\n{}", padding()),
            format!("8\n{}", padding()),
        )
        .case("p/windows", "1 1\r\n", "2\r\n")
        .write("problems/talk/solution.sh", program("read n; echo $n", 0))
        .write(
            "problems/talk/interactor.sh",
            program(
                "read n < $1; echo $n; read m; read want < $2; [ $m = $want ] || exit 43",
                42,
            ),
        )
        .case("talk/1", "7\n", "7\n")
        .case(
            "talk/large",
            format!("8\n{}", padding()),
            format!("8\n{}", padding()),
        )
        .write("notes.txt", "mine\n");
    project
}

#[test]
fn no_command_that_only_judges_changes_the_tree() {
    let commands = [
        ("run", 0),
        ("run -j 1", 0),
        ("run --cached", 0),
        ("run --failed --time-scale 2", 0),
        ("run --shard 1/2 --json ../1.json", 0),
        ("run --shard 2/2 --json ../2.json", 0),
        ("report ../1.json ../2.json", 0),
        ("list", 0),
        ("check", 0),
        ("stress p --runs 3 --seed 1", 0),
        ("accept p large", 2),
        ("diff cases/p/1.cor cases/p/large.cor", 1),
        ("clean", 0),
    ];
    for (protocol, is_observed, count) in [
        ("jutge", true, 13),
        ("kattis", false, 13),
        ("testlib", true, 1),
        ("oj", false, 1),
    ] {
        let mut project = vandals(protocol);
        project.is_observed = is_observed;
        let before = project.snapshot();
        for &(command, code) in &commands[..count] {
            let output = project.shell(&format!("judge {command} 7>> notes.txt"));
            let after = project.snapshot();
            let changed: Vec<_> = before
                .keys()
                .chain(after.keys())
                .filter(|path| before.get(*path) != after.get(*path))
                .collect();
            assert!(changed.is_empty(), "`judge {command}` changed {changed:?}");
            output.exits(code);
        }
    }
}

#[test]
fn a_case_is_added_as_it_was_given_whatever_its_programs_do() {
    let project = vandals("jutge");
    let input = format!("20 22\n{}", padding());
    project
        .write("../given", &input)
        .judge("add p new --input ../given --from solution.sh")
        .exits(0);
    assert!(project.read("../given") == input && project.read("cases/p/new.inp") == input);
    assert_eq!(project.read("cases/p/new.cor"), "42\n");
}

#[test]
fn a_testlib_interactor_in_a_package_leaves_the_answer() {
    let project = Project::empty();
    project
        .kattis_package(
            "sum",
            "validation: custom interactive\nlimits: {time_limit: 30}",
        )
        .remove("sum/submissions");
    project.write(
        "sum/output_validators/talk.sh",
        "cat $1; read sum; echo $sum > $2; exit 42",
    );
    project
        .write("sum/submissions/accepted/a.sh", ADD_SH)
        .run("")
        .is("AC");
    assert_eq!(project.read("sum/data/sample/1.ans"), "Sum 5\n");
}

#[test]
fn standard_input_can_be_sought_mapped_and_opened_for_writing() {
    needs!("python3 -V");
    let code = "import mmap, os\nsize = os.lseek(0, 0, os.SEEK_END)\nos.lseek(0, 2, os.SEEK_SET)\n\
                first = mmap.mmap(0, size, prot=mmap.PROT_READ)[:1]\n\
                print(int(first) + int(os.read(0, 1)))\nopen('/dev/stdin', 'w').write('junk')";
    let project = Project::with("s.py", code);
    let before = project
        .case("p/large", format!("4 4\n{}", padding()), "8\n")
        .snapshot();
    project.run("").gives_cases("1:AC large:AC");
    assert!(project.snapshot() == before);
}

#[test]
#[cfg(target_os = "linux")]
fn a_program_has_only_a_copy_of_a_large_case() {
    let damage = "for file in /dev/stdin \"$@\"; do real=$(readlink -f $file); chmod 0 $file; \
                  rm -f \"$real\"; done";
    let project = Project::with("s.sh", &format!("{damage}; echo 5"));
    project
        .write("problems/p/checker.sh", format!("{damage} < $1; echo AC"))
        .defaults("checker = 'external'");
    project.case("p/1", padding(), padding());
    let modes = || {
        ["cases/p/1.inp", "cases/p/1.cor"].map(|file| project.path(file).metadata().unwrap().mode())
    };
    let before = modes();
    project.run("").is("AC");
    assert_eq!(modes(), before);
}

#[test]
fn a_checker_s_files_keep_their_names() {
    let project = Project::with("s.sh", ADD_SH);
    project
        .defaults("checker = 'external'")
        .write("problems/p/checker.sh", "echo WA ${1##*/} ${3##*/}");
    project.run("").is("WA").says("says: 1.inp 1.cor");
}

#[test]
fn only_an_empty_file_or_a_report_is_replaced_by_a_report() {
    let project = Project::with("s.sh", ADD_SH);
    project
        .write("fig.svg", "<?xml version=\"1.0\"?>\n<svg/>")
        .write(
            "pom.xml",
            "<?xml version=\"1.0\"?>\n<testsuites name=\"mine\" />",
        )
        .write("package.json", "{}")
        .write("api.json", "{\n  \"schema\": 1\n}")
        .write(
            "index.html",
            "<!doctype html>\n<title>judge: my notes</title>",
        );
    let before = project.snapshot();
    for flag in ["json", "junit", "html"] {
        for file in [
            "fig.svg",
            "pom.xml",
            "package.json",
            "api.json",
            "index.html",
        ] {
            project
                .judge(&format!("run --{flag} {file}"))
                .refuses("would be lost")
                .says(file);
        }
    }
    assert!(project.snapshot() == before);
    project.write("out", "");
    for flag in ["json", "junit", "html", "json"] {
        project.judge(&format!("run --{flag} out")).exits(0);
    }
    project
        .write("out", project.run("").json.to_string())
        .judge("run --json out")
        .exits(0);
}

#[test]
fn a_file_that_appears_during_the_run_is_not_replaced_by_its_report() {
    let project = Project::with("s.sh", "");
    project.write(
        "problems/p/s.sh",
        format!("echo mine > {}; echo 5", project.outside("r.json")),
    );
    project
        .judge("run --json ../r.json")
        .refuses("would be lost");
    assert_eq!(project.read("../r.json"), "mine\n");
}

#[test]
fn only_an_earlier_image_of_differences_is_replaced_by_another() {
    let white = Image::filled(4, 4, WHITE);
    let project = Project::empty();
    project
        .write("a.png", white.png(RGB))
        .write("mine.png", white.png(RGB))
        .write("b.png", white.with(1, 1, BLACK).png(RGB));
    project
        .judge("diff a.png b.png --out mine.png")
        .refuses("would overwrite mine.png");
    project.judge("diff a.png b.png --out d.png").exits(1);
    project.judge("diff b.png a.png --out d.png").exits(1);
}

#[test]
fn a_compiler_that_crashes_leaves_nothing_in_the_root() {
    needs!("javac -version");
    let project = Project::with(
        "Main.java",
        "class Main { public static void main(String[] a) {} }",
    );
    let before = project.snapshot();
    // With this option it writes the file that it writes after a crash.
    project
        .report(
            project
                .command("run --json -")
                .env("JDK_JAVAC_OPTIONS", "-XDprintArgsToFile"),
        )
        .is("WA");
    assert_eq!(
        project
            .snapshot()
            .into_keys()
            .find(|path| !before.contains_key(path)),
        None
    );
}

/// The limit on a file's size kills the command in the middle of a write.
fn kill_while_writing(project: &Project, command: &str) {
    let before = project.snapshot();
    let mut shell = project.command_for("sh");
    let script = format!(
        "ulimit -c 0; ulimit -f 64; exec {} {command}",
        crate::project::JUDGE
    );
    assert!(
        shell
            .args(["-c", &script])
            .output()
            .unwrap()
            .status
            .code()
            .is_none()
    );
    crate::project::wait_until("its supervisors have gone", || {
        project.scratch_folders() == 0
    });
    assert_eq!(
        project.path(".judge/journal").read_dir().unwrap().count(),
        1,
        "it was not killed while it wrote"
    );
    project.judge("list").exits(0);
    assert_eq!(
        project
            .snapshot()
            .into_keys()
            .find(|path| !before.contains_key(path)),
        None
    );
    let hidden = walkdir::WalkDir::new(&project.root).into_iter().flatten();
    assert_eq!(
        hidden
            .filter(|entry| entry.file_name().to_string_lossy().starts_with(".judge-"))
            .count(),
        0
    );
}

#[test]
fn what_a_killed_command_was_writing_goes_with_the_next_command() {
    let project = Project::with("s.sh", ADD_SH);
    project
        .download("../P12345_en")
        .write("../P12345_en/sample.inp", padding());
    kill_while_writing(&project, "import ../P12345_en");
    kill_while_writing(
        &project,
        &format!("add p --input /dev/null --answer {}", "5".repeat(100_000)),
    );
}

#[test]
fn an_import_never_drops_answers_or_anything_else_in_silence() {
    for (input, answer) in [
        ("q/1.txt", "a/1.txt"),
        ("q/1.in", "r/1.out"),
        ("in/1.in", "replies/1.txt"),
    ] {
        let project = Project::with("s.sh", ADD_SH);
        project
            .write(&format!("../sum/{input}"), "2 3\n")
            .write(&format!("../sum/{answer}"), "5\n");
        let before = project.snapshot();
        project.judge("import ../sum").refuses(answer);
        assert!(project.snapshot() == before);
    }
    let project = Project::with("s.sh", ADD_SH);
    project
        .download("../all/P12345_en")
        .write("../all/notes.md", "mine");
    project
        .judge("import ../all --lang py")
        .exits(0)
        .says("not copied: notes.md");
}

#[test]
fn no_command_takes_an_undrawn_image_for_an_empty_text() {
    let image = Image::filled(4, 4, WHITE).png(RGB);
    let project = drawing(&image, &image);
    project
        .write("problems/p/blank.sh", "true")
        .write("problems/p/generator.sh", "echo $1")
        .write("cases/p/2.inp", "1\n");
    let before = project.snapshot();
    for command in [
        "accept p 2 --solution blank.sh --yes",
        "add p --input /dev/null --from blank.sh",
        "stress p --solution s.sh --reference blank.sh",
    ] {
        project.judge(command).refuses("wrote no output.png");
        assert!(project.snapshot() == before);
    }
    project.remove("cases/p/1.png").write(
        "problems/p/s.sh",
        "read a b; [ $a = 1 ] || cp drawn output.png",
    );
    project
        .judge("accept p --solution s.sh --yes")
        .refuses("2: IC, it wrote no output.png");

    let project = Project::empty();
    project
        .write("a.pbm/handler.yml", "handler: graphic")
        .write("a.pbm/solution.sh", "true")
        .write("a.pbm/t.inp", "1\n");
    project
        .judge("accept a --yes")
        .refuses("wrote no output.png");
}
