//! Reads which functions a source in C or C++ defines and uses.

use crate::language::family::Functions;
use crate::language::source::{is_among, is_name, tokens};

/// A call to one of these needs no other source, unless a prototype says so.
const LIBRARY: &str = "\
    abs accumulate all_of any_of binary_search ceil copy cos count count_if equal exp fabs fill \
    find find_if floor free gcd getchar getline hypot iota is_sorted isalpha isdigit islower \
    isupper lcm list log log10 log2 lower_bound make_pair malloc map max max_element merge min \
    min_element move next_permutation pair partition pow printf putchar puts queue remove \
    reverse rotate round scanf search set sin size sort sqrt stable_sort stack stoi strcmp \
    string strlen swap to_string tolower toupper unique upper_bound vector";
/// Words that come before a use of a name, where any other word would declare it.
const BEFORE_A_USE: [&str; 9] = [
    "return", "else", "do", "const", "struct", "new", "not", "and", "or",
];
const PARAMETER_STARTS: [&str; 11] = [
    ")", "void", "bool", "char", "int", "long", "unsigned", "float", "double", "string", "const",
];

pub struct CFunctions;

impl Functions for CFunctions {
    fn definitions<'a>(&self, code: &'a str) -> Vec<&'a str> {
        top_level_names(code).defined
    }

    fn leaves_open(&self, code: &str, name: &str) -> bool {
        let names = top_level_names(code);
        if names.defined.contains(&name) {
            return false;
        }
        if names.prototypes.contains(&name) {
            let mentions = tokens(code).filter(|&token| token == name).count();
            return mentions > 1;
        }
        is_name(name) && !is_among(name, LIBRARY) && is_used_undeclared(code, name)
    }

    fn is_blank(&self, code: &str) -> bool {
        let tokens: Vec<_> = tokens(code).filter(|&token| token != ".").collect();
        (0..tokens.len()).all(|index| match &tokens[index..] {
            [")", "{", "}", ..] => true,
            [")", "{", "return", "0" | "false" | "true", ";", "}", ..] => true,
            [")", "{", _, ..] => false,
            _ => true,
        })
    }

    fn promised<'a>(&self, code: &'a str) -> Vec<&'a str> {
        let mut names = top_level_names(code).prototypes;
        names.retain(|name| !is_among(name, LIBRARY) && self.leaves_open(code, name));
        names
    }
}

fn is_used_undeclared(code: &str, name: &str) -> bool {
    let tokens: Vec<_> = [""].into_iter().chain(tokens(code)).collect();
    let mut is_used = false;
    for &[before, token, after] in tokens.array_windows() {
        let is_member = matches!(before, "." | ">" | ":");
        if token != name || is_member {
            continue;
        }
        if is_name(before) && !BEFORE_A_USE.contains(&before) {
            return false;
        }
        is_used |= after == "(" || is_name(after) || (before == "<" && after == ">");
    }
    is_used
}

/// A function with `main`'s parameters, and nearly its name.
pub fn misspelt_main(code: &str) -> Option<&str> {
    let tokens: Vec<_> = tokens(code).collect();
    top_level_names(code).defined.into_iter().find(|name| {
        strsim::damerau_levenshtein(&name.to_lowercase(), "main") <= 1
            && has_parameters_of_main(&tokens, name)
    })
}

fn has_parameters_of_main(tokens: &[&str], function: &str) -> bool {
    (0..tokens.len()).any(|index| {
        tokens[index] == function
            && matches!(
                tokens[index + 1..],
                ["(", ")", "{", ..]
                    | ["(", "void", ")", "{", ..]
                    | ["(", "int", _, ",", "char" | "const", ..]
            )
    })
}

/// Whether the code has only comments, directives and `using` or `typedef` lines.
pub fn defines_nothing(code: &str) -> bool {
    let lines: Vec<_> = code
        .lines()
        .filter(|line| !line.trim_start().starts_with('#'))
        .collect();
    let code = lines.join("\n");
    let tokens: Vec<_> = tokens(&code).collect();
    tokens
        .split(|&token| token == ";")
        .all(|statement| matches!(statement, [] | ["using" | "typedef", ..]))
}

#[derive(Default)]
struct TopLevelNames<'a> {
    defined: Vec<&'a str>,
    prototypes: Vec<&'a str>,
}

fn top_level_names(code: &str) -> TopLevelNames<'_> {
    let tokens: Vec<_> = tokens(code).collect();
    let mut names = TopLevelNames::default();
    let mut depth = 0usize;
    // The first name of the declaration that is being read.
    let mut current = None;
    let mut is_function = false;
    for index in 0..tokens.len() {
        let awaits_name = depth == 0 && current.is_none();
        match tokens[index..] {
            ["{", ..] => {
                names.defined.extend(current.take());
                depth += 1;
            }
            ["}", ..] => depth = depth.saturating_sub(1),
            [";", ..] if is_function => names.prototypes.extend(current.take()),
            [";" | "#", ..] => current = None,
            ["struct" | "class", name, "{" | ":", ..] if awaits_name => {
                current = Some(name);
                is_function = false;
            }
            [name, "(", first, second, ..] if awaits_name => {
                current = Some(name);
                is_function = starts_parameters(first, second);
            }
            _ => {}
        }
    }
    names
}

/// Tells a function's parameters from a constructor's arguments, by their first two tokens.
fn starts_parameters(first: &str, second: &str) -> bool {
    let starts_with_a_type = is_name(first) && (is_name(second) || matches!(second, "<" | "&"));
    starts_with_a_type || (PARAMETER_STARTS.contains(&first) && second != "(")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_declaration_is_no_definition() {
        let code = "#define TWICE(x) x\n#include <map>\nint f(int);\n\
                    struct P { int g() { return 1; } };\nstatic P h(int (*k)()) { if (k) {} }";
        assert_eq!(CFunctions.definitions(code), ["P", "h"]);
    }

    #[test]
    fn only_a_name_that_must_come_from_elsewhere_is_open() {
        for (code, name, is_open) in [
            ("int main() { cout << add(1, 2); }", "add", true),
            (
                "int add(int, int); int main() { return add(1, 2); }",
                "add",
                true,
            ),
            (
                "int gcd(int a, int b); int main() { return gcd(1, 2); }",
                "gcd",
                true,
            ),
            ("int main() { Point p; }", "Point", true),
            ("int main() { int add = 1; cout << add; }", "add", false),
            (
                "int main() { int a, add; vector<int> all(3); v.add(1); }",
                "add",
                false,
            ),
            (
                "int main() { auto add = [](int) {}; add(1); }",
                "add",
                false,
            ),
            ("int main() { cout << max(1, 2); }", "max", false),
            (
                "int add() { return 1; } int main() { add(); }",
                "add",
                false,
            ),
            (
                "bool less(int, int); int main() { sort(a, b, less); }",
                "less",
                true,
            ),
            ("P operator+(P a, P b); int main() { p + p; }", "+", true),
            ("int main() { return 1 + (2); }", "+", false),
        ] {
            assert_eq!(CFunctions.leaves_open(code, name), is_open, "{code}");
        }
    }

    #[test]
    fn an_object_with_arguments_is_no_prototype() {
        let code = "mt19937 rng(seed); int f(const V& v); int g(Point p); int unused(); \
                    int main() { f(rng()); g(p); }";
        assert_eq!(CFunctions.promised(code), ["f", "g"]);
    }

    #[test]
    fn a_blank_has_only_empty_functions() {
        assert!(
            CFunctions
                .is_blank("struct P { int x; };\nint f(P p) {\n  // here\n}\nint g() { ... }")
        );
        assert!(!CFunctions.is_blank("int f() {} int g() { return 7; }"));
    }

    #[test]
    fn a_misspelt_main_has_nearly_its_name_and_its_parameters() {
        for (code, name) in [
            ("int mian() { return 0; }", Some("mian")),
            ("int Main(int argc, char** argv) {}", Some("Main")),
            ("int gain(int a, int b) { return a; }", None),
            ("int solve() { return 0; }", None),
        ] {
            assert_eq!(misspelt_main(code), name, "{code}");
        }
    }
}
