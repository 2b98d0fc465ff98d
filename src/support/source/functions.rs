//! Which functions a source defines, and which it leaves for another to define.

use super::{outside_docstrings, tokens};
use crate::model::Language;

/// A call to one of these needs no other source, unless a prototype says so.
const C_LIBRARY: &str = "\
    abs accumulate all_of any_of binary_search ceil copy cos count count_if equal exp fabs fill find find_if floor \
    free gcd getchar getline hypot iota is_sorted isalpha isdigit islower isupper lcm list log log10 log2 \
    lower_bound make_pair malloc map max max_element merge min min_element move next_permutation pair partition pow \
    printf putchar puts queue remove reverse rotate round scanf search set sin size sort sqrt stable_sort stack stoi \
    strcmp string strlen swap to_string tolower toupper unique upper_bound vector";
const PYTHON_BUILT_INS: &str = "\
    abs all any bin bool chr complex dict divmod enumerate eval exit filter float format hex input int iter len list \
    map max min next oct open ord pow print range reversed round set sorted str sum tuple type zip";
/// What a script most likely gets from `import *`.
const PYTHON_STARRED: &str = "\
    ceil circle comb combinations factorial floor gcd hypot isqrt lcm log perm permutations product sqrt";
/// Words that come before a use of a name, where any other word would declare it.
const BEFORE_A_USE: [&str; 9] = ["return", "else", "do", "const", "struct", "new", "not", "and", "or"];
const PARAMETER_STARTS: [&str; 11] =
    [")", "void", "bool", "char", "int", "long", "unsigned", "float", "double", "string", "const"];
/// The module by which a Python driver may import the solution.
const SOLUTION_MODULE: &str = "solution";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    C,
    Python,
}

impl Syntax {
    /// Only these languages can be given a driver.
    pub fn of(language: &Language) -> Option<Self> {
        language.is_c_family().then_some(Self::C).or(language.is_python().then_some(Self::Python))
    }

    /// The functions and types that have a body at the top level.
    pub fn definitions(self, code: &str) -> Vec<&str> {
        match self {
            Self::C => c_outline(code).defined,
            Self::Python => {
                let headers = code.lines().filter_map(|line| line.strip_prefix("def ").or(line.strip_prefix("class ")));
                headers.filter_map(|header| tokens(header).next()).collect()
            }
        }
    }

    /// Whether `code` uses `name` and can only get it from another source.
    pub fn leaves_open(self, code: &str, name: &str) -> bool {
        match self {
            Self::C => c_leaves_open(code, name),
            Self::Python => python_leaves_open(code, name),
        }
    }

    /// The functions that it declares and calls, and does not define.
    pub fn promised(self, code: &str) -> Vec<&str> {
        let declared = if self == Self::C { c_outline(code).declared } else { Vec::new() };
        declared.into_iter().filter(|name| !is_among(name, C_LIBRARY) && c_leaves_open(code, name)).collect()
    }

    /// Whether it is a form to fill in, with no work in the body of any function.
    pub fn is_blank(self, code: &str) -> bool {
        match self {
            Self::C => {
                let tokens: Vec<_> = tokens(code).filter(|&token| token != ".").collect();
                let mut bodies =
                    (2..tokens.len()).filter(|&at| tokens[at - 2..at] == [")", "{"]).map(|at| &tokens[at..]);
                bodies.all(|body| matches!(body, ["}", ..] | ["return", "0" | "false" | "true", ";", "}", ..]))
            }
            Self::Python => {
                let mut statements = outside_docstrings(code).map(without_comment).filter_map(|line| {
                    let is_import = line.starts_with("import ") || line.starts_with("from ");
                    (!is_import && !line.trim_end().ends_with(':')).then(|| line.rsplit(": ").next()).flatten()
                });
                statements.all(|statement| matches!(statement.trim(), "" | "pass" | "..."))
            }
        }
    }
}

#[derive(Default)]
struct Outline<'a> {
    defined: Vec<&'a str>,
    /// By a prototype.
    declared: Vec<&'a str>,
}

fn c_outline(code: &str) -> Outline<'_> {
    let tokens: Vec<_> = tokens(code).collect();
    let (mut outline, mut depth) = (Outline::default(), 0usize);
    // The name in the declaration so far, and whether it has parameters rather than a constructor's arguments.
    let mut current = None;
    for index in 0..tokens.len() {
        match tokens[index..] {
            ["{", ..] => {
                outline.defined.extend(current.take().filter(|_| depth == 0).map(|(name, _)| name));
                depth += 1;
            }
            ["}", ..] => depth = depth.saturating_sub(1),
            [";", ..] => {
                outline.declared.extend(current.take().filter(|&(_, is_function)| is_function).map(|(name, _)| name))
            }
            ["#", ..] => current = None,
            ["struct" | "class", name, "{" | ":", ..] if depth == 0 => current = current.or(Some((name, false))),
            [name, "(", first, second, ..] if depth == 0 => {
                let is_typed = is_name(first) && (is_name(second) || matches!(second, "<" | "&"));
                current = current.or(Some((name, is_typed || (PARAMETER_STARTS.contains(&first) && second != "("))));
            }
            _ => {}
        }
    }
    outline
}

fn c_leaves_open(code: &str, name: &str) -> bool {
    let outline = c_outline(code);
    let tokens: Vec<_> = [""].into_iter().chain(tokens(code)).collect();
    if outline.declared.contains(&name) {
        return !outline.defined.contains(&name) && tokens.iter().filter(|&&token| token == name).count() > 1;
    }
    let (mut is_used, mut is_declared) = (false, false);
    for &[before, _, after] in tokens.array_windows().filter(|[_, token, _]| *token == name) {
        if is_name(before) && !BEFORE_A_USE.contains(&before) {
            is_declared = true;
        } else if !matches!(before, "." | ">" | ":") {
            is_used |= after == "(" || is_name(after) || (before, after) == ("<", ">");
        }
    }
    is_used && is_name(name) && !is_declared && !is_among(name, C_LIBRARY) && !outline.defined.contains(&name)
}

fn python_leaves_open(code: &str, name: &str) -> bool {
    let is_starred = code.contains("import *") && is_among(name, PYTHON_STARRED);
    let (mut is_used, mut is_its_own) = (false, is_starred || is_among(name, PYTHON_BUILT_INS));
    for line in code.lines().map(|line| without_comment(line).replace("//", "/")) {
        let words: Vec<_> = ["", ""].into_iter().chain(tokens(&line)).chain([""]).collect();
        let binds_names = words.iter().any(|word| matches!(*word, "def" | "for" | "lambda"));
        for (index, around) in words.array_windows().enumerate().filter(|(_, [_, _, token, _])| *token == name) {
            match (&words[2..], *around) {
                (["from", SOLUTION_MODULE, ..], _) | (_, [SOLUTION_MODULE, ".", _, _]) => return true,
                (["from" | "import", ..], _) | (_, [_, "def" | "class" | "as" | "for", _, _] | [.., "="]) => {
                    is_its_own = true;
                }
                (_, [_, ".", _, _]) => {}
                (_, [.., "("]) => is_used = true,
                // It is passed on, unless this may be where it gets its value.
                _ if binds_names || words[index + 2..].contains(&"=") => is_its_own = true,
                _ => is_used = true,
            }
        }
    }
    is_used && !is_its_own
}

fn without_comment(line: &str) -> &str {
    line.split('#').next().unwrap_or_default()
}

fn is_name(token: &str) -> bool {
    token.starts_with(|first: char| first.is_alphabetic() || first == '_')
}

fn is_among(name: &str, names: &str) -> bool {
    names.split(' ').any(|known| known == name)
}

#[cfg(test)]
mod tests {
    use super::Syntax::{C, Python};

    #[test]
    fn a_declaration_is_no_definition() {
        let code = "#define TWICE(x) x\n#include <map>\nint f(int);\nstruct P { int g() { return 1; } };\nstatic P h(int (*k)()) { if (k) {} }";
        assert_eq!(C.definitions(code), ["P", "h"]);
    }

    #[test]
    fn only_a_name_that_must_come_from_elsewhere_is_open() {
        for (syntax, code, name, is_open) in [
            (C, "int main() { cout << add(1, 2); }", "add", true),
            (C, "int add(int, int); int main() { return add(1, 2); }", "add", true),
            (C, "int gcd(int a, int b); int main() { return gcd(1, 2); }", "gcd", true),
            (C, "int main() { Point p; }", "Point", true),
            (C, "int main() { int add = 1; cout << add; }", "add", false),
            (C, "int main() { int a, add; vector<int> all(3); v.add(1); }", "add", false),
            (C, "int main() { auto add = [](int) {}; add(1); }", "add", false),
            (C, "int main() { cout << max(1, 2); }", "max", false),
            (C, "int add() { return 1; } int main() { add(); }", "add", false),
            (C, "bool less(int, int); int main() { sort(a, b, less); }", "less", true),
            (C, "P operator+(P a, P b); int main() { p + p; }", "+", true),
            (C, "int main() { return 1 + (2); }", "+", false),
            (Python, "print(7 // add(1))", "add", true),
            (Python, "print(reduce(add, numbers))", "add", true),
            (Python, "add, b = 1, 2\nprint(add)", "add", false),
            (Python, "def f(add):\n  return add", "add", false),
            (Python, "from solution import sum\nprint(sum(1))", "sum", true),
            (Python, "import solution\nsolution.add(1)", "add", true),
            (Python, "print(sum([1]))", "sum", false),
            (Python, "from math import *\nprint(gcd(1, 2))", "gcd", false),
            (Python, "from operator import add\nprint(add(1, 2))", "add", false),
            (Python, "add = lambda: 1\nadd()", "add", false),
            (Python, "seen.add(1)  # add(2)", "add", false),
        ] {
            assert_eq!(syntax.leaves_open(code, name), is_open, "{code}");
        }
    }

    #[test]
    fn an_object_with_arguments_is_no_prototype() {
        let code = "mt19937 rng(seed); int f(const V& v); int g(Point p); int unused(); int main() { f(rng()); g(p); }";
        assert_eq!(C.promised(code), ["f", "g"]);
    }

    #[test]
    fn a_blank_has_only_empty_functions() {
        assert!(C.is_blank("struct P { int x; };\nint f(P p) {\n  // here\n}\nint g() { ... }"));
        assert!(
            Python
                .is_blank("import os\ndef f(x: int) -> int:\n    \"\"\"Doubles.\"\"\"\n    ...  # here\ndef g(): pass")
        );
        assert!(!C.is_blank("int f() {} int g() { return 7; }") && !Python.is_blank("def f(x: int): return 2"));
    }
}
