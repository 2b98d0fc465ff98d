//! Bundles of Python.

use super::bundle_that_adds;
use crate::project::Project;

const PYTHON: &str = "echo 2 3 | python3 -I a.py";

#[test]
fn modules_and_packages_come_along_from_wherever_python_finds_them() {
    needs!("python3 -V");
    let main = "\"\"\"Doc.\"\"\"\nfrom __future__ import annotations\nimport sys, os, queue\n\
                sys.path.append(os.path.join(os.path.dirname(__file__), '..', '_more'))\n\
                from lib.deep import reading\nimport tools\n\
                def never():\n    import late\n\
                queue.Queue()\nprint(tools.add(*reading.numbers()))";
    let project = Project::with("solution.py", main);
    project
        .write(
            "judge.toml",
            "[languages.python]\nenv.PYTHONPATH = '{root}/problems/_shared'",
        )
        .write("problems/p/queue.py", "print(5)")
        .write(
            "problems/p/lib/deep/reading.py",
            "def numbers(): return map(int, input().split())",
        )
        .write(
            "problems/_shared/tools/__init__.py",
            "from .sums import add\nassert len('\\n') == 1",
        )
        .write(
            "problems/_shared/tools/sums.py",
            "'''a\"\"\"'''\ndef add(a, b): return a + b",
        )
        .write("problems/_shared/unused.py", "UNUSED = 1")
        .write("problems/_more/late.py", "LATE = 1");
    let text = bundle_that_adds(&project, "p", "a.py", PYTHON);
    assert!(text.contains("LATE = 1") && !text.contains("UNUSED"));

    // The bundle is judged with no way to the user's folders.
    project.write(
        "problems/p/solution.py",
        "print(__import__('unused').UNUSED + 4)",
    );
    project.run("p/solution.py").is("AC");
    project
        .judge("bundle p")
        .exits(1)
        .says("problems/p/solution.py:1")
        .says("No module named");
}

#[test]
fn a_module_of_a_collection_gets_a_call_of_its_entry() {
    needs!("python3 -V");
    let project = Project::empty();
    project
        .write("answers.txt", "1. 5\n")
        .write(
            "p001.py",
            "import eulerlib\ndef solve():\n    return eulerlib.FIVE",
        )
        .write("eulerlib.py", "FIVE = 5");
    bundle_that_adds(&project, "1", "a.py", PYTHON);
}
