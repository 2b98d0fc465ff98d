//! The code that a new solution starts from: the user's template, or one of the judge's own.

use anyhow::{Context, Result};

use super::Workspace;
use crate::language::source;
use crate::model::Program;
use crate::support::files;

/// In the folder of the problems.
const TEMPLATES: &str = "_templates";
const ALIASES: [(&str, &str); 3] = [("rust", "rs"), ("c++", "cc"), ("python", "py")];

#[derive(Debug, Clone)]
pub struct Starter {
    pub extension: String,
    pub kind: StarterKind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum StarterKind {
    Text,
    /// The same, as one whole file that a site will take.
    Submission,
    Image,
    /// It reads nothing, and gives one answer.
    Answer,
    /// The same, where a Rust file must be a whole program.
    AnswerWithMain,
    /// For a Java function problem.
    Class,
}

/// Reads `--lang`.
pub fn extension(name: &str) -> Result<String, String> {
    let extension = ALIASES
        .iter()
        .find(|(alias, _)| *alias == name)
        .map_or(name.trim_start_matches('.'), |(_, it)| it);
    let is_sound = !extension.is_empty()
        && extension
            .chars()
            .all(|it| it.is_alphanumeric() || it == '+');
    is_sound
        .then(|| extension.to_owned())
        .ok_or_else(|| "a language is given by its extension, such as `py`".into())
}

/// That of the user's only template, or else Rust's.
pub fn usual_extension(workspace: &Workspace) -> String {
    let templates = files::entries(workspace.settings.problems_dir.join(TEMPLATES));
    match &templates
        .filter(|file| files::stem_of(file) == "solution" && !files::is_clutter(file))
        .collect::<Vec<_>>()[..]
    {
        [only] => only
            .extension()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned(),
        _ => "rs".into(),
    }
}

impl Workspace {
    /// Whether it has no case, and no source but the user's starters.
    pub fn has_only_templates(&self) -> bool {
        let templates = self.settings.problems_dir.join(TEMPLATES);
        self.problems
            .iter()
            .all(|problem| problem.folder.starts_with(&templates) && problem.cases.is_empty())
    }

    /// Whether the program is still a starter, a copy of the repository's template, or a function with no body.
    pub fn is_unsolved(&self, program: &Program) -> bool {
        use StarterKind::*;
        let (code, extension) = (
            source::read(&program.main),
            files::extension_of(&program.main),
        );
        let starters =
            [Text, Submission, Image, Answer, AnswerWithMain, Class].map(|kind| Starter {
                extension: extension.clone(),
                kind,
            });
        let own = self.settings.problems_dir.join(TEMPLATES);
        let named = program
            .folders_within(&self.root)
            .map(|folder| folder.join("template"));
        let templates = named
            .chain([own.join("solution"), own.join("image")])
            .map(|stem| stem.with_extension(&extension));
        let templates = templates
            .filter(|file| *file != program.main && file.is_file())
            .map(|file| source::read(&file));
        let mut all = templates.chain(
            starters
                .iter()
                .filter_map(Starter::built_in)
                .map(str::to_owned),
        );
        let is_blank = program.appended_main().is_some()
            && program
                .family()
                .functions
                .is_some_and(|it| it.is_blank(&code));
        program.others.is_empty()
            && (is_blank
                || all.any(|template| template.split_whitespace().eq(code.split_whitespace())))
    }
}

impl Starter {
    pub fn file_name(&self) -> String {
        format!("solution.{}", self.extension)
    }

    pub fn code(&self, workspace: &Workspace) -> Result<Vec<u8>> {
        let folder = workspace.settings.problems_dir.join(TEMPLATES);
        let (general, for_images) = (
            folder.join(self.file_name()),
            folder.join(format!("image.{}", self.extension)),
        );
        let own = [for_images]
            .into_iter()
            .filter(|_| self.kind == StarterKind::Image)
            .chain([general.clone()]);
        if let Some(file) = own.into_iter().find(|file| file.symlink_metadata().is_ok()) {
            return std::fs::read(&file).with_context(|| workspace.shown(&file));
        }
        let advice = || {
            format!(
                "there is no starter for `{}`: use rs, cc, cpp or py, or write {}",
                self.extension,
                workspace.shown(&general)
            )
        };
        self.built_in().map(Vec::from).with_context(advice)
    }

    fn built_in(&self) -> Option<&'static str> {
        Some(match (self.extension.as_str(), self.kind) {
            ("rs", StarterKind::Text) => include_str!("text.rs.txt"),
            ("rs", StarterKind::Submission) => include_str!("submission.rs.txt"),
            ("rs", StarterKind::Image) => include_str!("image.rs.txt"),
            ("rs", StarterKind::Answer) => "pub fn solve() -> u64 {\n    0\n}\n",
            ("rs", StarterKind::AnswerWithMain) => {
                "fn solve() -> u64 {\n    0\n}\n\nfn main() {\n    println!(\"{}\", solve());\n}\n"
            }
            ("cc" | "cpp", StarterKind::Text | StarterKind::Submission) => include_str!("text.cc"),
            ("cc" | "cpp", StarterKind::Image) => include_str!("image.cc"),
            ("cc" | "cpp", _) => {
                "#include <iostream>\n\nint main() {\n    std::cout << 0 << '\\n';\n}\n"
            }
            ("py", StarterKind::Text | StarterKind::Submission) => include_str!("text.py"),
            ("py", StarterKind::Image) => include_str!("image.py"),
            ("py", _) => {
                "def solve():\n    return 0\n\n\nif __name__ == \"__main__\":\n    print(solve())\n"
            }
            ("java", StarterKind::Class) => "class Solution {\n}\n",
            _ => return None,
        })
    }
}
