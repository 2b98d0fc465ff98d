//! A warm run of many solutions: all is built, so the judge has only to see that nothing changed.

use std::path::Path;

use crate::contender::Contender;
use crate::cpp;
use crate::fixtures::{shell, write, write_cases};
use crate::race::Race;

const SOLUTIONS: usize = 100;

/// Make checks each program's source and every header, the system's too, and then runs its case.
const CPP_MAKEFILE: &str = "
MAKEFLAGS += --no-builtin-rules
.SECONDARY:
all: $(patsubst problems/%,check-%,$(wildcard problems/*))
check-%: programs/%
\t$< < cases/$*/1.inp | cmp -s - cases/$*/1.cor
programs/%: problems/%/solution.cc
\tmkdir -p programs && $(COMPILE) -MD -MF $@.d -o $@ $<
-include $(wildcard programs/*.d)
";

const PYTHON_MAKEFILE: &str = "
MAKEFLAGS += --no-builtin-rules
all: $(patsubst problems/%,check-%,$(wildcard problems/*))
check-%: problems/%/solution.py
\t$(PYTHON) $< < cases/$*/1.in | cmp -s - cases/$*/1.out
";

const ADD_PY: &str = "import collections, itertools, math
print(sum(map(int, input().split())))
";

pub fn measure(folder: &Path) {
    cpp_solutions(&folder.join("cpp"));
    python_solutions(&folder.join("python"));
}

fn cpp_solutions(root: &Path) {
    cpp::write_problems(root, SOLUTIONS);
    let makefile = format!("COMPILE = {}{CPP_MAKEFILE}", cpp::COMPILE);
    write(root.join("Makefile"), makefile);
    race_against_make("A warm run of 100 C++ solutions", root);
}

fn python_solutions(root: &Path) {
    for number in 0..SOLUTIONS {
        let solution = root.join(format!("problems/p{number}/solution.py"));
        write(solution, format!("{ADD_PY}# {number}\n"));
        write_cases(&root.join(format!("cases/p{number}")), 1, "out");
    }
    // Make gets the interpreter itself, since `python3` may be a slow wrapper such as pyenv's.
    let python = shell(root, "python3 -c 'import sys; print(sys.executable)'");
    let makefile = format!("PYTHON = {}{PYTHON_MAKEFILE}", python.trim());
    write(root.join("Makefile"), makefile);
    race_against_make("A warm run of 100 Python solutions", root);
}

fn race_against_make(title: &str, root: &Path) {
    let contenders = [
        Contender::new("judge", "judge -j2"),
        Contender::new("judge --cached", "judge -j2 --cached"),
        Contender::new("make and cmp", "make --silent -j2"),
    ];
    Race::run(title, root, 11, contenders)
        .ratio("judge", "make and cmp")
        .ratio("judge --cached", "make and cmp");
}
