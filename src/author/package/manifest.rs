//! Edits the text of a `Cargo.toml`.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use toml_edit::{Array, ArrayOfTables, DocumentMut, InlineTable, Item, Table, Value, value};

use crate::author::names;
use crate::support::files;
use crate::workspace::Pattern;

pub const MANIFEST: &str = "Cargo.toml";

/// A crate's name and version.
pub type Dependency = (&'static str, &'static str);

/// A Rust file that Cargo is to build.
pub struct Target {
    /// If another target has this name, it gets one like it.
    pub name: String,
    pub source: PathBuf,
}

impl Target {
    /// The name has two parts, since a bare `build` or `judge` would collide with Cargo's own files.
    pub fn of_problem(id: &str, source: PathBuf) -> Self {
        let mut name = format!("{id}-{}", files::stem_of(&source)).replace(
            |letter: char| !letter.is_ascii_alphanumeric() && letter != '-',
            "_",
        );
        if name.starts_with('-') {
            name.insert(0, '_');
        }
        Self { name, source }
    }
}

/// A crate that is named already keeps its version.
pub fn add_dependencies(document: &mut DocumentMut, dependencies: &[Dependency]) -> Result<()> {
    for &(name, version) in dependencies {
        document
            .entry("dependencies")
            .or_insert_with(toml_edit::table)
            .as_table_like_mut()
            .context("`dependencies` is not a table")?
            .entry(name)
            .or_insert(value(version));
    }
    Ok(())
}

/// Puts these crates behind a feature that is on by default, unless the package has that feature.
pub fn add_feature(document: &mut DocumentMut, name: &str, crates: &[Dependency]) -> Result<()> {
    if document
        .get("features")
        .is_some_and(|it| it.get(name).is_some())
    {
        return Ok(());
    }
    let mut enabled = Array::new();
    for (dependency, _) in crates {
        let dependencies = document
            .get_mut("dependencies")
            .and_then(Item::as_table_like_mut);
        let Some(entry) = dependencies.and_then(|it| it.get_mut(dependency)) else {
            continue;
        };
        if let Some(version) = entry.as_str() {
            *entry = value(InlineTable::from_iter([("version", version)]));
        }
        let table = entry.as_table_like_mut();
        let table = table.with_context(|| format!("`{dependency}` is not a table"))?;
        table.insert("optional", value(true));
        table.fmt();
        enabled.push(format!("dep:{dependency}"));
    }
    let features = document
        .entry("features")
        .or_insert_with(toml_edit::table)
        .as_table_like_mut()
        .context("`features` is not a table")?;
    features
        .entry("default")
        .or_insert(value(Array::new()))
        .as_array_mut()
        .context("`default` is not a list")?
        .push(name);
    features.insert(name, value(enabled));
    Ok(())
}

/// Cargo refuses to build a package that lies inside a workspace which does not mention it.
pub fn exclude(document: &mut DocumentMut, mut folders: BTreeSet<String>) -> Result<()> {
    let workspace = document.get_mut("workspace");
    let Some(workspace) = workspace.and_then(Item::as_table_like_mut) else {
        return Ok(());
    };
    for key in ["members", "exclude"] {
        let Some(mentioned) = workspace.get(key).and_then(Item::as_array) else {
            continue;
        };
        for pattern in mentioned.iter().filter_map(Value::as_str) {
            let pattern = Pattern::new(pattern);
            folders.retain(|folder| !pattern.matches(folder));
        }
    }
    if folders.is_empty() {
        return Ok(());
    }
    workspace
        .entry("exclude")
        .or_insert(value(Array::new()))
        .as_array_mut()
        .context("`exclude` is not a list")?
        .extend(folders);
    Ok(())
}

/// Adds a `[[bin]]` for each target that has none.
pub fn add_targets(document: &mut DocumentMut, targets: &[Target], package: &Path) -> Result<()> {
    if targets.is_empty() {
        return Ok(());
    }
    let bins = document
        .entry("bin")
        .or_insert(Item::ArrayOfTables(ArrayOfTables::new()))
        .as_array_of_tables_mut()
        .context("`bin` is not a list of [[bin]] tables")?;
    let known_paths: HashSet<_> = values_of(bins, "path").map(str::to_owned).collect();
    let mut taken: HashSet<_> = values_of(bins, "name").map(as_cargo_compares).collect();
    for target in targets {
        let path = files::shown(&target.source, package);
        if known_paths.contains(&path) {
            continue;
        }
        let name = names::alternatives(&target.name)
            .find(|name| taken.insert(as_cargo_compares(name)))
            .unwrap_or_default();
        bins.push(Table::from_iter([("name", name), ("path", path)]));
    }
    Ok(())
}

/// Whether Cargo takes each file of `src/bin/` for a target, with no `[[bin]]`.
pub fn finds_binaries(document: &DocumentMut) -> bool {
    let setting = document.get("package").and_then(|it| it.get("autobins"));
    setting.and_then(Item::as_bool) != Some(false)
}

/// Removes the `[[bin]]` of each of these sources.
pub fn remove_targets(document: &mut DocumentMut, sources: &[PathBuf], package: &Path) {
    if let Some(Item::ArrayOfTables(bins)) = document.get_mut("bin") {
        bins.retain(|bin| {
            let path = bin.get("path").and_then(Item::as_str);
            path.is_none_or(|path| !sources.contains(&package.join(path)))
        });
    }
}

fn values_of<'a>(tables: &'a ArrayOfTables, key: &str) -> impl Iterator<Item = &'a str> {
    tables.iter().filter_map(|table| table.get(key)?.as_str())
}

fn as_cargo_compares(name: &str) -> String {
    name.replace('-', "_").to_ascii_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_target_gets_a_name_that_cargo_takes_and_no_other_has() {
        let manifest = "[[bin]]\nname = 'A_B-main'\npath = 'old/main.rs'\n";
        for (id, source, added) in [
            ("sum", "sum/main.rs", Some("sum-main")),
            ("día 1", "x/v1.2.rs", Some("d_a_1-v1_2")),
            ("-x", "-x/main.rs", Some("_-x-main")),
            ("a-b", "a-b/main.rs", Some("a-b-main-2")),
            ("old", "old/main.rs", None),
        ] {
            let package = Path::new("/problems");
            let source = package.join(source);
            let mut document: DocumentMut = manifest.parse().unwrap();
            add_targets(&mut document, &[Target::of_problem(id, source)], package).unwrap();
            let bins = document["bin"].as_array_of_tables().unwrap();
            assert_eq!(values_of(bins, "name").nth(1), added);
        }
    }

    #[test]
    fn crates_that_were_always_built_go_behind_a_feature_once() {
        let old = "[dependencies]\npng = \"0.17\"\nrand = \"1\"\n";
        let new = "[dependencies]\npng = { version = \"0.17\", optional = true }\nrand = \"1\"\n\n\
                   [features]\ndefault = [\"canvas\"]\ncanvas = [\"dep:png\"]\n";
        let mut document: DocumentMut = old.parse().unwrap();
        for _ in 0..2 {
            add_feature(&mut document, "canvas", &[("absent", "1"), ("png", "0.18")]).unwrap();
            assert_eq!(document.to_string(), new);
        }
    }

    #[test]
    fn only_folders_that_a_workspace_does_not_mention_are_excluded() {
        for (old, new) in [
            ("[package]\n", "[package]\n"),
            ("[workspace]\n", "[workspace]\nexclude = [\"a1\", \"b\"]\n"),
            (
                "[workspace]\nmembers = ['a*']\n",
                "[workspace]\nmembers = ['a*']\nexclude = [\"b\"]\n",
            ),
        ] {
            let mut document: DocumentMut = old.parse().unwrap();
            exclude(&mut document, ["a1".into(), "b".into()].into()).unwrap();
            assert_eq!(document.to_string(), new);
        }
    }
}
