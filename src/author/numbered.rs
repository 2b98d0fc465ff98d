//! Starts a problem of a collection, in a file that is named as its neighbours are.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use toml_edit::DocumentMut;

use super::changes::Changes;
use super::package::MANIFEST;
use crate::language::rust;
use crate::model::{Program, Solution};
use crate::support::{clean, files};
use crate::workspace::Workspace;
use crate::workspace::numbers::{NUMBER, Numbered, Numbering};
use crate::workspace::starter::{self, Starter, StarterKind};

/// The solution that a new one is modelled on.
struct Neighbour<'a> {
    number: u32,
    solution: &'a Solution,
}

/// Returns the paths written.
pub fn new_problem(
    workspace: &Workspace,
    id: &str,
    extension: Option<String>,
) -> Result<Vec<PathBuf>> {
    let number = Numbered::exactly(id)
        .with_context(|| format!("`{id}` cannot be an id: a collection's are numbers"))?;
    let neighbour = Neighbour::nearest(workspace, number, extension.as_deref());
    if let Some(neighbour) = &neighbour
        && neighbour.number == number
        && neighbour.is_in_language(extension.as_deref())
    {
        let path = workspace.shown(&neighbour.solution.path);
        bail!("{path} is there already");
    }

    let starter = choose_starter(workspace, neighbour.as_ref(), extension);
    let path = match &neighbour {
        Some(neighbour) => neighbour.counterpart(workspace, &neighbour.solution.path, number),
        None => workspace.root.join(first_path(workspace, number)),
    };
    let path = path.with_extension(&starter.extension);
    let mut changes = Changes::default();
    let is_new = changes.create(path.clone(), starter.code(workspace)?);
    ensure!(is_new, "{} is there already", workspace.shown(&path));

    // Where each problem is a package, the new one starts with its neighbour's manifest.
    if let Some(neighbour) = &neighbour
        && let Some(program) = neighbour.program()
        && program.main.extension() == path.extension()
        && let Some(manifest) = rust::cargo_manifest(program, &workspace.root)
    {
        let text = renumbered_manifest(&clean::read_settings(&manifest)?, neighbour.number, number);
        changes.create(neighbour.counterpart(workspace, &manifest, number), text?);
    }
    changes.apply(&workspace.root)
}

impl<'a> Neighbour<'a> {
    /// The right language matters most, then a lower number, then a close one.
    fn nearest(workspace: &'a Workspace, wanted: u32, extension: Option<&str>) -> Option<Self> {
        let mut neighbours = Vec::new();
        for problem in &workspace.problems {
            let Some(number) = problem.number else {
                continue;
            };
            for solution in &problem.solutions {
                if !solution.on_request {
                    neighbours.push(Self { number, solution });
                }
            }
        }
        neighbours.into_iter().min_by_key(|neighbour| {
            (
                !neighbour.is_in_language(extension),
                neighbour.number > wanted,
                neighbour.number.abs_diff(wanted),
            )
        })
    }

    /// With no `extension`, any language will do.
    fn is_in_language(&self, extension: Option<&str>) -> bool {
        extension.is_none_or(|wanted| files::extension_of(&self.solution.path) == wanted)
    }

    fn program(&self) -> Option<&'a Program> {
        self.solution.program.as_ref().ok()
    }

    /// Where problem `number` would have the neighbour's `file`.
    fn counterpart(&self, workspace: &Workspace, file: &Path, number: u32) -> PathBuf {
        let relative = files::relative(file, &workspace.root);
        let renumbered = renumbered_path(relative, self.number, number);
        workspace.root.join(renumbered)
    }
}

fn choose_starter(
    workspace: &Workspace,
    neighbour: Option<&Neighbour<'_>>,
    extension: Option<String>,
) -> Starter {
    let extension = extension.unwrap_or_else(|| match neighbour {
        Some(neighbour) => files::extension_of(&neighbour.solution.path),
        None => starter::usual_extension(workspace),
    });
    let kind = match neighbour.and_then(Neighbour::program) {
        Some(program) if program.has_main() => StarterKind::AnswerWithMain,
        _ => StarterKind::Answer,
    };
    Starter { extension, kind }
}

/// The path of a collection's first solution, from the root.
fn first_path(workspace: &Workspace, number: u32) -> String {
    match &workspace.settings.numbered {
        Some(Numbering::ByPattern(text)) => text
            .replace(NUMBER, &number.to_string())
            .replace("**/", "")
            .replace('*', ""),
        _ => format!("p{number:03}"),
    }
}

fn renumbered_manifest(manifest: &str, old: u32, new: u32) -> Result<String> {
    let mut document: DocumentMut = manifest.parse().context(MANIFEST)?;
    if let Some(package) = document.get_mut("package")
        && let Some(name) = package.get_mut("name")
    {
        let old_name = name.as_str().unwrap_or_default();
        *name = toml_edit::value(renumbered(old_name, old, new));
    }
    Ok(document.to_string())
}

/// The new path leaves the old problem's title behind.
fn renumbered_path(path: &Path, old: u32, new: u32) -> PathBuf {
    let mut new_path = PathBuf::new();
    let mut parts = path.iter().peekable();
    while let Some(part) = parts.next() {
        let mut name = part.to_string_lossy().into_owned();
        let is_file = parts.peek().is_none();
        if let Some(found) = Numbered::of(&name)
            && found.number == old
        {
            let extension = match name.rfind('.') {
                Some(dot) if is_file => &name[dot..],
                _ => "",
            };
            name = format!("{}{extension}", &name[..found.digits.end]);
        }
        new_path.push(renumbered(&name, old, new));
    }
    new_path
}

/// A number that was padded with zeros stays as wide.
fn renumbered(name: &str, old: u32, new: u32) -> String {
    let letters: Vec<_> = name.chars().collect();
    let mut new_name = String::new();
    for run in letters.chunk_by(|left, right| left.is_ascii_digit() == right.is_ascii_digit()) {
        let run = String::from_iter(run);
        if run.parse() == Ok(old) {
            let width = if run.starts_with('0') { run.len() } else { 0 };
            new_name += &format!("{new:0width$}");
        } else {
            new_name += &run;
        }
    }
    new_name
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_path_keeps_the_prefix_and_the_zeros() {
        for (old, new) in [
            ("src/h0/p009_triplet.rs", "src/h0/p057.rs"),
            ("days/9/day_9.py", "days/57/day_57.py"),
            ("p009-triplet/src/main.rs", "p057/src/main.rs"),
        ] {
            assert_eq!(renumbered_path(Path::new(old), 9, 57), Path::new(new));
        }
    }

    #[test]
    fn only_the_package_s_name_is_renumbered() {
        let old = "[package]\nname = \"p009\"\nversion = \"0.9.0\"\n";
        let new = "[package]\nname = \"p057\"\nversion = \"0.9.0\"\n";
        assert_eq!(renumbered_manifest(old, 9, 57).unwrap(), new);
    }
}
