//! Finds the entry of a Python module: a collection's source that defines functions, and calls none.

use super::functions::statements;
use crate::language::entry_calls::{self, EntryCalls, PARSER, Takes, TopFunction};
use crate::language::source::{self, is_among, words};
use crate::model::{Profile, Program};

/// A statement with one of these words may do the program's work.
const INPUT_AND_OUTPUT: &str = "print input stdin stdout write open";

/// `None` for a script. Outside a collection every source is one, as it is on an online judge.
pub fn of(program: &Program) -> Option<EntryCalls> {
    if program.profile != Profile::Author || program.driver.is_some() {
        return None;
    }
    in_code(program, &source::read(&program.main))
}

fn in_code(program: &Program, code: &str) -> Option<EntryCalls> {
    let functions = functions(code);
    if !statements(code).all(|line| only_sets_a_name(line, &functions)) {
        return None;
    }
    EntryCalls::choose(&program.main, &functions, program.entry.as_deref()).ok()
}

/// As `DIGITS = re.compile(r"\d")` does.
fn only_sets_a_name(statement: &str, functions: &[TopFunction]) -> bool {
    let Some((name, value)) = statement.split_once('=') else {
        return false;
    };
    let may_do_work = words(value)
        .any(|word| is_among(word, INPUT_AND_OUTPUT) || functions.iter().any(|it| it.name == word));
    name.trim_end()
        .chars()
        .all(|it| it.is_alphanumeric() || it == '_')
        && !may_do_work
}

fn functions(code: &str) -> Vec<TopFunction> {
    // If nothing calls the parser, the parts must expect its result.
    let has_an_idle_parser = code.contains(&format!("def {PARSER}("))
        && code.matches(&format!("{PARSER}(")).count() == 1;
    let mut functions = Vec::new();
    for (line, text) in (1..).zip(code.lines()) {
        let Some((name, rest)) = text.strip_prefix("def ").and_then(|it| it.split_once('(')) else {
            continue;
        };
        let name = name.trim();
        let is_given_the_input =
            name == PARSER || (entry_calls::is_a_part(name) && !has_an_idle_parser);
        let takes = match parameters_in(rest) {
            Takes::OneValue if is_given_the_input => Takes::Input,
            other => other,
        };
        functions.push(TopFunction {
            name: name.to_owned(),
            line,
            is_public: !name.starts_with('_'),
            takes,
        });
    }
    functions
}

/// `header` is what follows a function's opening bracket. A parameter with a default is left out.
fn parameters_in(header: &str) -> Takes {
    let Some((parameters, _)) = header.split_once(')') else {
        return Takes::Several;
    };
    let required: Vec<_> = without_subscripts(parameters)
        .split(',')
        .take_while(|parameter| !parameter.contains(['=', '*']))
        .map(|parameter| parameter.replace(' ', ""))
        .filter(|parameter| !parameter.is_empty())
        .collect();
    match &required[..] {
        [] => Takes::Nothing,
        [only] if only.ends_with(":str") => Takes::Input,
        [_] => Takes::OneValue,
        _ => Takes::Several,
    }
}

/// A type such as `dict[int, str]` has commas of its own.
fn without_subscripts(text: &str) -> String {
    let mut kept = String::new();
    let mut depth = 0;
    for letter in text.chars() {
        match letter {
            '[' => depth += 1,
            ']' => depth -= 1,
            _ if depth == 0 => kept.push(letter),
            _ => {}
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_source_that_does_no_work_by_itself_has_an_entry() {
        for (code, expected) in [
            ("def solve(limit=1000): pass", "solve()"),
            ("def solve(text: str) -> int: pass", "solve(input)"),
            ("def solve(limit): pass", ""),
            ("D = re.compile('x')\ndef p7(): pass\ndef f(): pass", "p7()"),
            (
                "def part1(text): pass\ndef part2(text): pass",
                "part1(input) part2(input)",
            ),
            (
                "def parse(text): pass\ndef part1(rows: dict[int, str]): pass",
                "part1(parse(input))",
            ),
            (
                "def parse(text): pass\ndef part1(text): return parse(text)",
                "part1(input)",
            ),
            ("def solve(): pass\nprint(7)", ""),
            ("def solve(): pass\n_ = solve()", ""),
            (
                "def solve(): pass\nif __name__ == '__main__':\n    solve()",
                "",
            ),
        ] {
            let entry = in_code(&Program::new("p7.py".into(), Default::default()), code);
            let calls = entry.map(|entry| entry.calls).unwrap_or_default();
            assert_eq!(calls.join(" "), expected, "{code}");
        }
    }
}
