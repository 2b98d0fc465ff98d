//! The solution's crate, and the libraries on this disk that it may use.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Result;
use toml::{Table, Value};

use crate::build::bundle::reader::Reader;
use crate::language::rust::items;
use crate::model::Program;
use crate::support::files;

/// The index of the solution's own crate.
pub const MAIN_CRATE: usize = 0;
const MANIFEST: &str = "Cargo.toml";

pub struct Crates {
    pub all: Vec<Crate>,
}

#[derive(Default)]
pub struct Crate {
    /// The name of its module in the bundle. The main crate is the bundle's root, and has none.
    pub name: String,
    pub root: PathBuf,
    pub edition: String,
    /// The compiler runs its code, so it cannot be a module.
    pub is_procedural: bool,
    /// Those that are turned on.
    pub features: HashSet<String>,
    /// By the name that the code uses.
    pub dependencies: BTreeMap<String, Dependency>,
    manifest: Table,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dependency {
    /// With its index.
    OnDisk(usize),
    /// Or from Git.
    Registry,
}

impl Crates {
    pub fn of(program: &Program, reader: &mut Reader<'_>) -> Result<Self> {
        let mut crates = Self {
            all: vec![Crate {
                root: program.main.clone(),
                ..Crate::default()
            }],
        };
        let mut folders = program.folders_within(&reader.disk.root);
        let Some(package) = folders.find(|it| reader.is_file(&it.join(MANIFEST))) else {
            return Ok(crates);
        };
        let manifest = reader.manifest(&package.join(MANIFEST))?;
        let Some(name) = library_name(&manifest) else {
            return Ok(crates);
        };
        let library = library_root(&manifest, package);
        let root = root_holding(program, &manifest, package, reader);
        crates.all[MAIN_CRATE] = Crate::new(String::new(), root.clone(), manifest);

        let mut own_library = None;
        if root == library {
            own_library = Some(MAIN_CRATE);
        } else if reader.is_file(&library) {
            let index = crates.add_library(&name, package, reader)?;
            crates.enable(index, "default");
            own_library = Some(index);
        }
        crates.add_dependencies(MAIN_CRATE, package, reader)?;
        let dependencies = &mut crates.all[MAIN_CRATE].dependencies;
        dependencies.extend(own_library.map(|index| (name, Dependency::OnDisk(index))));
        crates.enable(MAIN_CRATE, "default");
        Ok(crates)
    }

    /// The path by which any module of the bundle names the crate.
    pub fn path_of(&self, index: usize) -> String {
        match index {
            MAIN_CRATE => "crate".into(),
            _ => format!("crate::{}", self.all[index].name),
        }
    }

    fn add_library(
        &mut self,
        name: &str,
        package: &Path,
        reader: &mut Reader<'_>,
    ) -> Result<usize> {
        let manifest = reader.manifest(&package.join(MANIFEST))?;
        let root = library_root(&manifest, package);
        if let Some(known) = self.all.iter().position(|it| it.root == root) {
            return Ok(known);
        }
        let mut name = name.to_owned();
        while self.all.iter().any(|other| other.name == name) {
            name.push('_');
        }
        let index = self.all.len();
        self.all.push(Crate::new(name, root, manifest));
        self.add_dependencies(index, package, reader)?;
        Ok(index)
    }

    fn add_dependencies(
        &mut self,
        index: usize,
        package: &Path,
        reader: &mut Reader<'_>,
    ) -> Result<()> {
        for (key, entry) in dependency_entries(&self.all[index].manifest) {
            let mut name = key.replace('-', "_");
            let (folder, source) = source_of(&key, &entry, package, reader)?;
            let mut dependency = Dependency::Registry;
            if let Some(path) = source.get("path").and_then(Value::as_str) {
                let folder = files::simplified(folder.join(path));
                if source.get("package").is_none() {
                    name = library_name(&reader.manifest(&folder.join(MANIFEST))?).unwrap_or(name);
                }
                let library = self.add_library(&name, &folder, reader)?;
                if source.get("default-features").and_then(Value::as_bool) != Some(false) {
                    self.enable(library, "default");
                }
                for feature in strings(source.get("features")).chain(strings(entry.get("features")))
                {
                    self.enable(library, feature);
                }
                dependency = Dependency::OnDisk(library);
            }
            self.all[index].dependencies.insert(name, dependency);
        }
        Ok(())
    }

    /// Also turns on the features that this one lists.
    fn enable(&mut self, index: usize, feature: &str) {
        let own = &mut self.all[index];
        if let Some((dependency, feature)) = feature.split_once('/') {
            let name = dependency.trim_end_matches('?').replace('-', "_");
            if let Some(&Dependency::OnDisk(library)) = own.dependencies.get(&name) {
                self.enable(library, feature);
            }
        } else if own.features.insert(feature.to_owned()) {
            let listed = strings(field(&own.manifest, "features", feature));
            for other in Vec::from_iter(listed.map(str::to_owned)) {
                self.enable(index, &other);
            }
        }
    }
}

impl Crate {
    fn new(name: String, root: PathBuf, manifest: Table) -> Self {
        let edition = field(&manifest, "package", "edition").and_then(Value::as_str);
        let is_procedural = field(&manifest, "lib", "proc-macro").and_then(Value::as_bool);
        Self {
            name,
            root,
            edition: edition.unwrap_or_default().to_owned(),
            is_procedural: is_procedural == Some(true),
            manifest,
            ..Self::default()
        }
    }
}

/// The root of the crate that the solution is a module of, or else the solution itself.
fn root_holding(
    program: &Program,
    manifest: &Table,
    package: &Path,
    reader: &mut Reader<'_>,
) -> PathBuf {
    let file = &program.main;
    let mut roots = vec![library_root(manifest, package), package.join("src/main.rs")];
    let binaries = manifest.get("bin").and_then(Value::as_array);
    for binary in binaries.into_iter().flatten() {
        let path = binary.get("path").and_then(Value::as_str);
        roots.extend(path.map(|path| files::normalized(&package.join(path))));
    }
    let binaries_folder = package.join("src/bin");
    if roots.contains(file) || program.folder() == binaries_folder {
        return file.clone();
    }
    if let Ok(inside) = file.strip_prefix(&binaries_folder) {
        let own_folder = binaries_folder.join(inside.iter().next().unwrap_or_default());
        roots = vec![own_folder.join("main.rs")];
    }

    let mut adopter = None;
    for (position, root) in roots.iter().enumerate() {
        let folder = root.parent().unwrap_or(root);
        let has_modules = position == 0 || root.ends_with("main.rs") || folder.ends_with("src");
        if root == file || !has_modules || !file.starts_with(folder) || !reader.is_file(root) {
            continue;
        }
        reader.allow_crate(folder);
        let top = files::relative(file, folder)
            .iter()
            .next()
            .unwrap_or_default();
        let top = files::stem_of(top.as_ref());
        if reader
            .source(root)
            .is_ok_and(|it| items::declares_module(&it.text, &top))
        {
            return root.clone();
        }
        adopter = adopter.or(Some(root));
    }
    match adopter {
        Some(root) if program.is_module() => root.clone(),
        _ => file.clone(),
    }
}

/// `None` for a manifest that has no package.
fn library_name(manifest: &Table) -> Option<String> {
    let name = field(manifest, "lib", "name").or(field(manifest, "package", "name"))?;
    Some(name.as_str()?.replace('-', "_"))
}

fn library_root(manifest: &Table, package: &Path) -> PathBuf {
    let path = field(manifest, "lib", "path").and_then(Value::as_str);
    files::normalized(&package.join(path.unwrap_or("src/lib.rs")))
}

/// With those that are only for some systems.
fn dependency_entries(manifest: &Table) -> Vec<(String, Value)> {
    let mut tables = vec![manifest.get("dependencies")];
    if let Some(Value::Table(targets)) = manifest.get("target") {
        tables.extend(targets.values().map(|target| target.get("dependencies")));
    }
    let mut entries = Vec::new();
    for table in tables.into_iter().flatten().filter_map(Value::as_table) {
        entries.extend(table.clone());
    }
    entries
}

/// The entry that says where a dependency is, which may be the workspace's, and that entry's folder.
fn source_of<'a>(
    key: &str,
    entry: &Value,
    package: &'a Path,
    reader: &mut Reader<'_>,
) -> Result<(&'a Path, Value)> {
    if entry.get("workspace").is_none() {
        return Ok((package, entry.clone()));
    }
    for folder in package.ancestors() {
        let path = folder.join(MANIFEST);
        if reader.is_file(&path)
            && let Some(shared) = field(&reader.manifest(&path)?, "workspace", "dependencies")
            && let Some(entry) = shared.get(key)
        {
            return Ok((folder, entry.clone()));
        }
    }
    Ok((package, entry.clone()))
}

fn field<'a>(manifest: &'a Table, table: &str, key: &str) -> Option<&'a Value> {
    manifest.get(table)?.get(key)
}

fn strings(list: Option<&Value>) -> impl Iterator<Item = &str> {
    let values = list.and_then(Value::as_array).into_iter().flatten();
    values.filter_map(Value::as_str)
}
