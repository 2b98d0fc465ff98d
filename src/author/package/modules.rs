//! Gives each solution module a small target, through which Cargo's tools see it.

use std::path::{Path, PathBuf};

use super::manifest::Target;
use crate::author::changes::Changes;
use crate::author::names;
use crate::language::source;
use crate::support::files;

const FOLDER: &str = "src/bin";
const TEMPLATE: &str = include_str!("../templates/module_target.rs.txt");

/// Writes the source of a target for each module that has none. Returns those targets.
pub fn add_targets(changes: &mut Changes, package: &Path, modules: &[Target]) -> Vec<Target> {
    let folder = package.join(FOLDER);
    let known: Vec<_> = files::entries(&folder)
        .filter_map(|target| module_of(&target))
        .collect();
    let mut added = Vec::new();
    for module in modules.iter().filter(|it| !known.contains(&it.source)) {
        let code = code_for(&module.source, &folder);
        for name in names::alternatives(&module.name) {
            let source = folder.join(format!("{name}.rs"));
            if changes.create(source.clone(), code.clone()) {
                added.push(Target { name, source });
                break;
            }
        }
    }
    added
}

/// Removes each target whose module is gone, or is among `programs`. Returns their sources.
///
/// One that the user has edited stays.
pub fn remove_targets(changes: &mut Changes, package: &Path, programs: &[Target]) -> Vec<PathBuf> {
    let folder = package.join(FOLDER);
    let mut removed = Vec::new();
    for target in files::entries(&folder) {
        if let Some(module) = module_of(&target)
            && (!changes.will_have(&module) || programs.iter().any(|it| it.source == module))
            && source::read(&target) == code_for(&module, &folder)
        {
            changes.remove(target.clone());
            removed.push(target);
        }
    }
    removed
}

fn code_for(module: &Path, folder: &Path) -> String {
    let path = files::way_between(folder, module);
    TEMPLATE.replace("{path}", &format!("{:?}", path.to_string_lossy()))
}

fn module_of(target: &Path) -> Option<PathBuf> {
    let code = source::read(target);
    let mut lines = code.lines();
    let literal = lines.find_map(|line| line.strip_prefix("#[path = ")?.strip_suffix(']'))?;
    let path = syn::parse_str::<syn::LitStr>(literal).ok()?.value();
    Some(files::normalized(&target.with_file_name(path)))
}
