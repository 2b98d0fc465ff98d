//! Does what a page's code blocks say. CONTRIBUTING.md lists the kinds of block.

use std::fs;

use crate::project::Project;

pub struct Reader<'a> {
    project: &'a Project,
    /// What the last block of commands printed.
    output: String,
}

impl<'a> Reader<'a> {
    pub fn new(project: &'a Project) -> Self {
        Self::with_output(project, String::new())
    }

    /// For a page that starts with a `not-run` block, which the test has run in its own way.
    pub fn with_output(project: &'a Project, output: String) -> Self {
        Self { project, output }
    }

    pub fn follow(&mut self, page: &str) {
        let parts: Vec<&str> = page.split("```").collect();
        assert!(parts.len() > 1, "the page has nothing to run");
        for index in (1..parts.len()).step_by(2) {
            self.follow_block(parts[index - 1], parts[index]);
        }
    }

    fn follow_block(&mut self, text_above: &str, block: &str) {
        let (kind, body) = block.split_once('\n').unwrap();
        let words: Vec<&str> = kind.split_whitespace().collect();
        if let [_, _, file] = words[..] {
            let name = file.rsplit('/').next().unwrap();
            assert!(text_above.contains(name), "the text does not name {file}");
        }
        match words[..] {
            ["sh"] => self.output = self.project.shell(&script(body)).exits(0).text(),
            [_, "not-run"] => {}
            ["text"] => {
                if let Some(piece) = first_missing(body, &self.output) {
                    panic!("`{piece}` is not in its place in:\n{}", self.output);
                }
            }
            [_, ">", file] => {
                self.project.write(file, body);
            }
            [_, ">>", file] => {
                let old = fs::read_to_string(self.project.path(file)).unwrap();
                self.project.write(file, old + body);
            }
            _ => panic!("no test can follow a block marked `{kind}`"),
        }
    }
}

/// The script fails as soon as a command exits otherwise than the page says.
fn script(commands: &str) -> String {
    let mut script = String::from("set -e\nexec 2>&1\n");
    for line in commands.lines() {
        match line.split_once("# exits ") {
            Some((command, code)) => script.push_str(&format!(
                "code=0; {command} || code=$?\n\
                 [ $code = {code} ] || {{ echo \"it exits $code, not {code}\"; exit 1; }}\n"
            )),
            None => script.push_str(&format!("{line}\n")),
        }
    }
    script
}

/// Columns widen with the times in them, so any run of spaces matches any other.
fn first_missing(shown: &str, output: &str) -> Option<String> {
    let output = single_spaced(output);
    let mut rest = output.as_str();
    for piece in shown.split(['\n', '…']).map(single_spaced) {
        let Some(start) = rest.find(&piece) else {
            return Some(piece);
        };
        rest = &rest[start + piece.len()..];
    }
    None
}

fn single_spaced(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn shown_lines_must_come_in_order() {
    let output = "  AC  sum   1 ms\n\n1 passed\n";
    for (shown, missing) in [
        ("AC sum …\n1 passed\n", None),
        ("AC … ms", None),
        ("WA sum", Some("WA sum")),
        ("1 passed\nAC", Some("AC")),
    ] {
        assert_eq!(first_missing(shown, output).as_deref(), missing, "{shown}");
    }
}

#[test]
fn each_command_must_exit_as_the_page_says() {
    let project = Project::empty();
    for (commands, code) in [
        ("true\nfalse # exits 1\ntrue", 0),
        ("false\ntrue", 1),
        ("true # exits 1", 1),
        ("false # exits 2", 1),
    ] {
        project.shell(&script(commands)).exits(code);
    }
}
