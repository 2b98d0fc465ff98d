//! Reads what a Python source may import, and from which folders.

use std::path::PathBuf;

/// The full names of the modules. A name after `from a import` may be a module too, as `a.name`.
///
/// `package` is the one that the source is in, which a leading dot stands for.
pub fn modules_named_in(code: &str, package: &str) -> Vec<String> {
    let mut modules = Vec::new();
    for line in logical_lines(code) {
        for statement in line.split([';', ':']).map(str::trim) {
            if let Some(list) = statement.strip_prefix("import ") {
                modules.extend(names_in(list).map(str::to_owned));
            } else if let Some(rest) = statement.strip_prefix("from ")
                && let Some((module, list)) = rest.split_once(" import")
                && let Some(module) = absolute(module.trim(), package)
            {
                modules.extend(names_in(list).map(|name| format!("{module}.{name}")));
                modules.push(module);
            }
        }
    }
    modules
}

/// If the code changes `sys.path`, the relative paths that the strings of each line may make.
pub fn folders_named_in(code: &str) -> Vec<PathBuf> {
    if !code.contains("sys.path") {
        return Vec::new();
    }
    let mut folders = Vec::new();
    for line in code.lines() {
        let strings = line.split(['"', '\'']).skip(1).step_by(2);
        let steps = strings.flat_map(|text| text.split('/'));
        let folder: PathBuf = steps
            .filter(|step| !matches!(*step, "" | "." | ".."))
            .collect();
        if !folder.as_os_str().is_empty() {
            folders.push(folder);
        }
    }
    folders.push(PathBuf::new());
    folders
}

/// Where other code may start. Only comments and a docstring may come before `from __future__`.
pub fn after_the_preamble(code: &str) -> usize {
    let mut end = 0;
    let mut offset = 0;
    let mut is_open = false;
    for line in code.split_inclusive('\n') {
        let is_a_first_comment = offset == end && line.starts_with('#');
        offset += line.len();
        if is_open || line.starts_with("from __future__ ") {
            is_open = (is_open || line.contains('(')) && !line.contains(')');
            end = offset;
        } else if is_a_first_comment {
            end = offset;
        }
    }
    end
}

/// Without comments. An import that goes on over several lines becomes one.
fn logical_lines(code: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for line in code.replace("\\\n", " ").lines() {
        let line = line.split('#').next().unwrap_or_default().trim();
        match lines.last_mut() {
            Some(last) if is_an_open_import(last) => last.extend([" ", line]),
            _ => lines.push(line.to_owned()),
        }
    }
    lines
}

fn is_an_open_import(line: &str) -> bool {
    line.starts_with("from ")
        && line.contains(" import")
        && line.contains('(')
        && !line.contains(')')
}

/// For a list such as `(a as b, c)`.
fn names_in(list: &str) -> impl Iterator<Item = &str> {
    let entries = list.split([',', '(', ')']);
    entries.filter_map(|entry| entry.split_whitespace().next())
}

/// `None` if the dots lead out of the top package.
fn absolute(module: &str, package: &str) -> Option<String> {
    let name = module.trim_start_matches('.');
    let dots = module.len() - name.len();
    if dots == 0 {
        return Some(name.to_owned());
    }
    let mut base = package;
    for _ in 1..dots {
        base = base.rsplit_once('.')?.0;
    }
    Some(format!("{base}.{name}").trim_end_matches('.').to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_of_import_names_its_modules() {
        for (code, expected) in [
            ("import a, b.c as d  # import e", "a b.c"),
            ("try: import a; import b", "a b"),
            (
                "def f():\n    from a import (\n  b,  # c\n  d as e)",
                "a.b a.d a",
            ),
            ("from a import b, \\\n c", "a.b a.c a"),
            ("from . import a\nfrom ..b import c", "p.q.a p.q p.b.c p.b"),
            ("from ... import a\nimportant = 1", ""),
        ] {
            assert_eq!(modules_named_in(code, "p.q").join(" "), expected, "{code}");
        }
    }

    #[test]
    fn the_preamble_is_what_must_come_first() {
        for (preamble, rest) in [
            ("", "import a\n# b\n"),
            ("#!/bin/python3\n# A.\n", "\n# B.\nimport a\n"),
            (
                "'Doc.'\nfrom __future__ import (\n  annotations)\n",
                "f()\n",
            ),
        ] {
            assert_eq!(
                after_the_preamble(&format!("{preamble}{rest}")),
                preamble.len()
            );
        }
    }
}
