//! Starts a problem of a collection, in a file that is named as its neighbours are.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::changes::Changes;
use super::targets::MANIFEST;
use crate::model::Program;
use crate::support::{clean, files};
use crate::workspace::Workspace;
use crate::workspace::numbers::{NUMBER, Numbered, Numbering};
use crate::workspace::starter::{self, Starter, StarterKind};

/// Returns the paths written.
pub fn new_problem(
    workspace: &Workspace,
    id: &str,
    extension: Option<String>,
) -> Result<Vec<PathBuf>> {
    let number = Numbered::exactly(id)
        .with_context(|| format!("`{id}` cannot be an id: a collection's are numbers"))?;
    let problems = workspace
        .problems
        .iter()
        .filter_map(|problem| Some((problem.number?, problem)));
    let solutions = problems.flat_map(|(number, it)| {
        it.solutions
            .iter()
            .filter(|it| !it.on_request)
            .map(move |it| (number, it))
    });
    let is_alike = |path: &Path| {
        extension
            .as_ref()
            .is_none_or(|wanted| files::extension_of(path) == *wanted)
    };
    let nearest = solutions
        .min_by_key(|(other, it)| (!is_alike(&it.path), *other > number, other.abs_diff(number)));
    if let Some((_, solution)) =
        nearest.filter(|(other, it)| *other == number && is_alike(&it.path))
    {
        bail!("{} is there already", workspace.shown(&solution.path));
    }

    let model =
        nearest.map(|(other, solution)| (other, files::relative(&solution.path, &workspace.root)));
    let extension = extension.or(model.map(|(_, path)| files::extension_of(path)));
    let extension = extension.unwrap_or_else(|| starter::usual_extension(workspace));
    let path = match (model, &workspace.settings.numbered) {
        (Some((other, path)), _) => renumbered(path, other, number),
        (None, Some(Numbering::ByPattern { text, .. })) => text
            .replace(NUMBER, &number.to_string())
            .replace("**/", "")
            .replace('*', "")
            .into(),
        (None, _) => format!("p{number:03}").into(),
    };
    let path = workspace.root.join(path).with_extension(&extension);
    let program = nearest.and_then(|(_, solution)| solution.program.as_ref().ok());
    let kind = if program.is_some_and(Program::has_main) {
        StarterKind::AnswerWithMain
    } else {
        StarterKind::Answer
    };

    let mut changes = Changes::default();
    let code = Starter { extension, kind }.code(workspace)?;
    ensure!(
        changes.create(path.clone(), code),
        "{} is there already",
        workspace.shown(&path)
    );
    let manifest = program.filter(|it| it.main.extension() == path.extension());
    if let Some((manifest, (other, _))) = manifest
        .and_then(|it| it.family().cargo_manifest(it, &workspace.root))
        .zip(model)
    {
        // Where each problem is a package, the new one starts with its neighbour's manifest.
        let own = workspace.root.join(renumbered(
            files::relative(&manifest, &workspace.root),
            other,
            number,
        ));
        let mut document: toml_edit::DocumentMut =
            clean::read_settings(&manifest)?.parse().context(MANIFEST)?;
        if let Some(name) = document
            .get_mut("package")
            .and_then(|package| package.get_mut("name"))
        {
            *name = toml_edit::value(with_number(
                name.as_str().unwrap_or_default(),
                other,
                number,
            ));
        }
        changes.create(own, document.to_string());
    }
    changes.apply(&workspace.root)
}

/// The neighbour's title is left behind.
fn renumbered(path: &Path, old: u32, new: u32) -> PathBuf {
    let part = |(index, name): (usize, &std::ffi::OsStr)| {
        let name = name.to_string_lossy();
        let extension = name
            .rfind('.')
            .filter(|_| index + 1 == path.iter().count())
            .map_or("", |dot| &name[dot..]);
        let end = Numbered::of(&name)
            .filter(|found| found.number == old)
            .map(|found| found.digits.end);
        with_number(
            &end.map_or_else(
                || name.to_string(),
                |end| format!("{}{extension}", &name[..end]),
            ),
            old,
            new,
        )
    };
    path.iter().enumerate().map(part).collect()
}

fn with_number(name: &str, old: u32, new: u32) -> String {
    let letters: Vec<_> = name.chars().collect();
    let runs = letters
        .chunk_by(|left, right| left.is_ascii_digit() == right.is_ascii_digit())
        .map(String::from_iter);
    let replaced = |run: String| match run.parse() == Ok(old) {
        true => format!(
            "{new:0width$}",
            width = if run.starts_with('0') { run.len() } else { 0 }
        ),
        false => run,
    };
    runs.map(replaced).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_name_keeps_the_prefix_and_the_zeros() {
        let next = |path: &str| renumbered(path.as_ref(), 9, 57).into_os_string();
        assert_eq!(next("src/h0/p009_triplet.rs"), "src/h0/p057.rs");
        assert_eq!(next("days/9/day_9.py"), "days/57/day_57.py");
    }
}
