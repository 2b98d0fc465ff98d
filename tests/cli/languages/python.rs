//! Python and PyPy.

use super::basics::{has_true_verdicts, passes_and_notices_a_syntax_error};
use crate::project::{Project, REPOSITORY};

#[test]
fn python_with_its_own_modules() {
    needs!("python3 --version");
    passes_and_notices_a_syntax_error("s.py", "print(sum(map(int, input().split())))");
    let project = Project::with("s.py", "from lib.five import FIVE\nprint(FIVE)");
    let before = project
        .write("problems/p/lib/five.py", "FIVE = 5")
        .snapshot();
    project.run("").is("AC");
    assert_eq!(project.snapshot(), before);
}

#[test]
fn python_names_a_missing_module_once_and_finds_a_virtual_environment() {
    needs!("python3 -c 'import venv'");
    let project = Project::with("s.py", "import only_in_venv");
    let report = project.case("p/2", "", "5\n").run("");
    report
        .is("RE")
        .says("has no module `only_in_venv`")
        .says("/python3");
    assert_eq!(report.output.stderr.matches("has no module").count(), 1);

    project
        .shell(
            "python3 -m venv --without-pip .venv && cd .venv/lib/*/site-packages && \
             echo 'print(5)' > only_in_venv.py",
        )
        .exits(0);
    project
        .report(project.command("run --json -").env_remove("VIRTUAL_ENV"))
        .is("AC");
    project.shell("mv .venv ../elsewhere").exits(0);
    project
        .report(
            project
                .command("run --json -")
                .env("VIRTUAL_ENV", project.outside("elsewhere")),
        )
        .is("AC");
}

#[test]
fn python_with_pillow_on_the_mastermind_cases() {
    needs!("python3 -c 'import PIL'");
    let project = Project::empty();
    project
        .copy_in(format!("{REPOSITORY}/cases/mastermind"), "cases/mastermind")
        .write(
            "problems/mastermind/s.py",
            include_str!("../../data/mastermind.py"),
        );
    project.run("--time-limit 10").is("AC");
}

#[test]
fn python_is_mle_only_when_it_dies_of_a_refused_allocation() {
    needs!("python3 --version");
    let project = Project::with("huge.py", "bytearray(1 << 50)");
    project
        .write(
            "problems/p/mentions.py",
            "raise OSError('x')  # no MemoryError",
        )
        .run("")
        .gives("huge.py:MLE mentions.py:RE");
}

/// Compiling every import anew could cost a right solution its time limit.
#[test]
fn an_ordinary_edit_to_a_compiled_helper_leaves_python_its_bytecode() {
    needs!("python3 --version");
    let project = Project::with(
        "s.py",
        "import sys\nfrom lib.helper import N\nprint(sys.pycache_prefix or N)",
    );
    project
        .write("problems/p/lib/helper.py", "N = 100")
        .shell("python3 -m py_compile problems/p/lib/helper.py")
        .exits(0);
    project
        .write("problems/p/lib/helper.py", "N = 5")
        .run("")
        .is("AC");
}

#[test]
fn python_2_is_named_and_a_slip_in_python_3_is_ce() {
    needs!("python3 --version");
    let project = Project::with("old.py", "print 5");
    project
        .write("problems/p/old.py2", "")
        .write("problems/p/slip.py", "print(1)\nprint 5");
    let report = project.run("");
    report.gives("old.py:JE old.py2:JE slip.py:CE");
    assert_eq!(report.output.stderr.matches("it is in Python 2").count(), 2);
}

#[test]
fn python_says_how_to_lift_its_limit_on_digits() {
    needs!("python3 -c 'import sys; sys.set_int_max_str_digits(0)'");
    let project = Project::with("s.py", "print(len(str(10 ** 5000)) - 4996)");
    let advice = "import sys; sys.set_int_max_str_digits(0)";
    project.run("").is("RE").says(advice);
    project
        .write(
            "problems/p/s.py",
            format!("{advice}\n{}", project.read("problems/p/s.py")),
        )
        .run("")
        .is("AC");
}

#[test]
fn pypy_on_py3_files() {
    needs!("pypy3 --version");
    has_true_verdicts(
        "py3",
        "--compiler pypy",
        [
            "import sys, __pypy__\nsys.setrecursionlimit(10**6)\n\
             down = lambda n: down(n - 1) if n else 5\nprint(down(200000))",
            "def (",
            "all = []\nwhile True: all.append([1] * 100000)",
            "raise OSError('boom')",
        ],
    );
}
