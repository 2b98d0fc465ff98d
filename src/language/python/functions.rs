//! Reads which functions a Python source defines and uses, and whether it does anything else.

use crate::language::family::Functions;
use crate::language::source::{is_among, tokens};

const BUILT_INS: &str = "\
    abs all any bin bool chr complex dict divmod enumerate eval exit filter float format hex \
    input int iter len list map max min next oct open ord pow print range reversed round set \
    sorted str sum tuple type zip";
/// What a script most likely gets from `import *`.
const STARRED: &str = "\
    ceil circle comb combinations factorial floor gcd hypot isqrt lcm log perm permutations \
    product sqrt";
/// The module by which a driver may import the solution.
const SOLUTION_MODULE: &str = "solution";

pub struct PythonFunctions;

impl Functions for PythonFunctions {
    fn definitions<'a>(&self, code: &'a str) -> Vec<&'a str> {
        code.lines()
            .filter_map(|line| line.strip_prefix("def ").or(line.strip_prefix("class ")))
            .filter_map(|header| tokens(header).next())
            .collect()
    }

    fn leaves_open(&self, code: &str, name: &str) -> bool {
        let mentions: Vec<_> = code
            .lines()
            .flat_map(|line| mentions_in(line, name))
            .collect();
        if mentions.contains(&Mention::FromSolution) {
            return true;
        }
        let is_starred = code.contains("import *") && is_among(name, STARRED);
        let is_bound =
            is_starred || is_among(name, BUILT_INS) || mentions.contains(&Mention::Binding);
        mentions.contains(&Mention::Use) && !is_bound
    }

    fn is_blank(&self, code: &str) -> bool {
        lines_outside_docstrings(code).all(does_no_work)
    }

    fn is_call(&self, line: &str) -> bool {
        line.trim_start().starts_with("print(") || line.starts_with(">>> ")
    }
}

/// What a line does with a name.
#[derive(PartialEq, Eq)]
enum Mention {
    FromSolution,
    Binding,
    Attribute,
    Use,
}

fn mentions_in(line: &str, name: &str) -> Vec<Mention> {
    // The tokenizer would take `//` for a comment.
    let line = without_comment(line).replace("//", "/");
    let words: Vec<_> = tokens(&line).collect();
    (0..words.len())
        .filter(|&index| words[index] == name)
        .map(|index| mention_at(&words, index))
        .collect()
}

fn mention_at(words: &[&str], index: usize) -> Mention {
    let before = &words[..index];
    let after = &words[index + 1..];
    if words.starts_with(&["from", SOLUTION_MODULE]) || before.ends_with(&[SOLUTION_MODULE, "."]) {
        return Mention::FromSolution;
    }
    if matches!(words, ["from" | "import", ..]) {
        return Mention::Binding;
    }
    let binds_names = words
        .iter()
        .any(|it| matches!(*it, "def" | "for" | "lambda"));
    match (before, after) {
        ([.., "def" | "class" | "as" | "for"], _) | (_, ["=", ..]) => Mention::Binding,
        ([.., "."], _) => Mention::Attribute,
        (_, ["(", ..]) => Mention::Use,
        _ if binds_names || after.contains(&"=") => Mention::Binding,
        _ => Mention::Use,
    }
}

fn does_no_work(line: &str) -> bool {
    let line = without_comment(line);
    if starts_with_any(line, &["import ", "from "]) || line.trim_end().ends_with(':') {
        return true;
    }
    let statement = line.rsplit(": ").next().unwrap_or_default();
    matches!(statement.trim(), "" | "pass" | "...")
}

/// Whether the code does anything beyond defining names.
pub fn has_statements(code: &str) -> bool {
    statements(code).next().is_some()
}

/// The first line of each statement at the top level that is no definition.
pub fn statements(code: &str) -> impl Iterator<Item = &str> {
    lines_outside_docstrings(code)
        .filter(|line| !line.is_empty() && !line.starts_with([' ', '\t', '#', '@', ')', ']', '}']))
        .filter(|line| line.contains(';') || !is_definition(line))
}

fn is_definition(line: &str) -> bool {
    if starts_with_any(line, &["def ", "class ", "import ", "from ", "async def "]) {
        return true;
    }
    let sets_a_constant = line.contains('=') && !line.contains('(');
    sets_a_constant && !starts_with_any(line, &["if", "for", "while"])
}

fn starts_with_any(line: &str, starts: &[&str]) -> bool {
    starts.iter().any(|start| line.starts_with(start))
}

fn lines_outside_docstrings(code: &str) -> impl Iterator<Item = &str> {
    code.split("\"\"\"").step_by(2).flat_map(str::lines)
}

fn without_comment(line: &str) -> &str {
    line.split('#').next().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn python_that_only_defines_has_no_statements() {
        assert!(!has_statements(
            "import os\nLIMIT = 3\ndef f(x):\n    print(x)\n"
        ));
        assert!(
            has_statements("import sys;print(1)")
                && has_statements("[print(1)]")
                && has_statements("_ = run()")
        );
        assert!(has_statements(
            "def f(): pass\nif __name__ == '__main__':\n    f()\n"
        ));
    }

    #[test]
    fn only_a_name_that_must_come_from_elsewhere_is_open() {
        for (code, name, is_open) in [
            ("print(7 // add(1))", "add", true),
            ("print(reduce(add, numbers))", "add", true),
            ("add, b = 1, 2\nprint(add)", "add", false),
            ("def f(add):\n  return add", "add", false),
            ("from solution import sum\nprint(sum(1))", "sum", true),
            ("import solution\nsolution.add(1)", "add", true),
            ("print(sum([1]))", "sum", false),
            ("from math import *\nprint(gcd(1, 2))", "gcd", false),
            ("from operator import add\nprint(add(1, 2))", "add", false),
            ("add = lambda: 1\nadd()", "add", false),
            ("seen.add(1)  # add(2)", "add", false),
        ] {
            assert_eq!(PythonFunctions.leaves_open(code, name), is_open, "{code}");
        }
    }

    #[test]
    fn a_blank_has_only_empty_functions() {
        let code = "import os\ndef f(x: int) -> int:\n    \"\"\"Doubles.\"\"\"\n    \
                    ...  # here\ndef g(): pass";
        assert!(
            PythonFunctions.is_blank(code) && !PythonFunctions.is_blank("def f(x: int): return 2")
        );
    }
}
