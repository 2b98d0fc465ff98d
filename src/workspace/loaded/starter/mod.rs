//! The code that a new solution starts from: the user's template, or one of the judge's own.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};

use super::Workspace;
use crate::language::source;
use crate::model::Program;
use crate::support::files;

/// The folder of the user's templates, in the folder of the problems.
const TEMPLATES: &str = "_templates";

const RUST_ANSWER: &str = "pub fn solve() -> u64 {\n    0\n}\n";
const RUST_ANSWER_WITH_MAIN: &str =
    "fn solve() -> u64 {\n    0\n}\n\nfn main() {\n    println!(\"{}\", solve());\n}\n";
const CPP_ANSWER: &str = "#include <iostream>\n\nint main() {\n    std::cout << 0 << '\\n';\n}\n";
const PYTHON_ANSWER: &str =
    "def solve():\n    return 0\n\n\nif __name__ == \"__main__\":\n    print(solve())\n";

#[derive(Debug, Clone)]
pub struct Starter {
    pub extension: String,
    pub kind: StarterKind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum StarterKind {
    Text,
    /// Like `Text`, as one whole file that a site will take.
    Submission,
    Image,
    /// It reads nothing, and gives one answer.
    Answer,
    /// Like `Answer`, where a Rust file must be a whole program.
    AnswerWithMain,
    /// For a Java function problem.
    Class,
}

/// Reads `--lang`.
pub fn extension(name: &str) -> Result<String, String> {
    let extension = match name {
        "rust" => "rs",
        "c++" => "cc",
        "python" => "py",
        other => other.trim_start_matches('.'),
    };
    let mut letters = extension.chars();
    if extension.is_empty() || !letters.all(|letter| letter.is_alphanumeric() || letter == '+') {
        return Err("a language is given by its extension, such as `py`".into());
    }
    Ok(extension.to_owned())
}

/// The extension of the user's only template, or else Rust's.
pub fn usual_extension(workspace: &Workspace) -> String {
    let mut templates: Vec<_> = files::entries(workspace.templates()).collect();
    templates.retain(|file| files::stem_of(file) == "solution" && !files::is_clutter(file));
    let [only] = &templates[..] else {
        return "rs".into();
    };
    let extension = only.extension().unwrap_or_default();
    extension.to_string_lossy().into_owned()
}

impl Starter {
    pub fn file_name(&self) -> String {
        format!("solution.{}", self.extension)
    }

    pub fn code(&self, workspace: &Workspace) -> Result<Vec<u8>> {
        let extension = &self.extension;
        let general = workspace.templates().join(self.file_name());
        let mut templates = vec![general.clone()];
        if self.kind == StarterKind::Image {
            templates.insert(0, general.with_file_name(format!("image.{extension}")));
        }
        if let Some(file) = templates.iter().find(|own| own.symlink_metadata().is_ok()) {
            return fs::read(file).with_context(|| workspace.shown(file));
        }
        match built_in(extension, self.kind) {
            Some(code) => Ok(code.into()),
            None => bail!(
                "there is no starter for `{extension}`: use rs, cc, cpp or py, or write {}",
                workspace.shown(&general)
            ),
        }
    }
}

impl StarterKind {
    const ALL: [Self; 6] = [
        Self::Text,
        Self::Submission,
        Self::Image,
        Self::Answer,
        Self::AnswerWithMain,
        Self::Class,
    ];
}

impl Workspace {
    /// Whether the root has no case, and no source but the user's templates.
    pub fn has_only_templates(&self) -> bool {
        let templates = self.templates();
        self.problems
            .iter()
            .all(|problem| problem.folder.starts_with(&templates) && problem.cases.is_empty())
    }

    /// Whether the program is still a starter, a copy of a template, or a function with no body.
    pub fn is_unsolved(&self, program: &Program) -> bool {
        if !program.others.is_empty() {
            return false;
        }
        let code = source::read(&program.main);
        if program.appended_main().is_some()
            && let Some(functions) = program.family().functions
            && functions.is_blank(&code)
        {
            return true;
        }
        let starters = self.starters_like(program);
        let mut starters = starters.iter();
        starters.any(|starter| without_spaces(starter) == without_spaces(&code))
    }

    /// The code of each template and built-in starter that the program may have been made from.
    fn starters_like(&self, program: &Program) -> Vec<String> {
        let extension = files::extension_of(&program.main);
        let mut stems = vec![
            self.templates().join("solution"),
            self.templates().join("image"),
        ];
        for folder in program.folders_within(&self.root) {
            stems.push(folder.join("template"));
        }
        let mut starters = Vec::new();
        for stem in stems {
            let file = stem.with_extension(&extension);
            if file != program.main && file.is_file() {
                starters.push(source::read(&file));
            }
        }
        for kind in StarterKind::ALL {
            starters.extend(built_in(&extension, kind).map(str::to_owned));
        }
        starters
    }

    fn templates(&self) -> PathBuf {
        self.settings.problems_dir.join(TEMPLATES)
    }
}

/// A formatter changes only these.
fn without_spaces(code: &str) -> String {
    code.split_whitespace().collect()
}

fn built_in(extension: &str, kind: StarterKind) -> Option<&'static str> {
    Some(match (extension, kind) {
        ("rs", StarterKind::Text) => include_str!("text.rs.txt"),
        ("rs", StarterKind::Submission) => include_str!("submission.rs.txt"),
        ("rs", StarterKind::Image) => include_str!("image.rs.txt"),
        ("rs", StarterKind::Answer) => RUST_ANSWER,
        ("rs", StarterKind::AnswerWithMain) => RUST_ANSWER_WITH_MAIN,
        ("cc" | "cpp", StarterKind::Text | StarterKind::Submission) => include_str!("text.cc"),
        ("cc" | "cpp", StarterKind::Image) => include_str!("image.cc"),
        ("cc" | "cpp", _) => CPP_ANSWER,
        ("py", StarterKind::Text | StarterKind::Submission) => include_str!("text.py"),
        ("py", StarterKind::Image) => include_str!("image.py"),
        ("py", _) => PYTHON_ANSWER,
        ("java", StarterKind::Class) => "class Solution {\n}\n",
        _ => return None,
    })
}
