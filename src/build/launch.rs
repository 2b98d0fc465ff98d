//! Works out how to start a program that has been built.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::context::BuildContext;
use super::origins::Origins;
use super::placeholders::Placeholders;
use super::runnable::{FOLDERS_ABOVE, HIDDEN_FILES, PASSED_ON, Runnable};
use super::toolchain::{Tool, Toolchain};
use super::{bundle, decoded, included, symbols};
use crate::inputs::Disk;
use crate::language::rust;
use crate::model::{DataPlace, Included, Language, Program};
use crate::process::Right;
use crate::sandbox::SandboxAccess;
use crate::support::memo::Memo;

/// Remembers the answers that many programs share.
#[derive(Default)]
pub struct Launcher {
    /// By language.
    extra_variables: Memo<String, Option<(&'static str, &'static str)>>,
    /// By interpreter and folder.
    hidden_files: Memo<(PathBuf, PathBuf), Vec<String>>,
}

impl Launcher {
    pub fn runnable(
        &self,
        program: &Program,
        toolchain: &Toolchain,
        build_folder: &Path,
        context: BuildContext<'_>,
    ) -> Runnable {
        let disk = context.disk;
        let access = context.access(program, toolchain);
        let access = access.map(|access| access.with(build_folder, Right::Read));
        let hidden = match &toolchain.interpreter {
            Some(interpreter) => self.hidden_files(program.folder(), interpreter, disk),
            None => Vec::new(),
        };
        let manifest = rust::cargo_manifest(program, &disk.root);
        let package = manifest.as_deref().and_then(Path::parent);
        let as_built = bundle::as_built(program, build_folder, &disk.root);
        let mut runnable = Runnable {
            language: as_built.language.clone(),
            source: program.main.clone(),
            interpreter: toolchain.interpreter.as_ref().map(|tool| tool.path.clone()),
            data_folders: data_folders(program, package, build_folder, &disk.root),
            origins: Origins {
                root: disk.root.clone(),
                source_folder: program.folder().to_owned(),
                build_folder: build_folder.to_owned(),
                package: package.map(Path::to_owned),
            },
            is_a_submission: program.host.is_some(),
            unlinked: symbols::load_unlinked(program, build_folder),
            placeholders: placeholders(&as_built, build_folder, &hidden, &disk.root),
            env: inherited_variables(&as_built.language, access.as_ref()),
            access,
        };

        if !hidden.is_empty() {
            runnable.set_variable(HIDDEN_FILES, hidden.join(" "));
        }
        let runtime = program.family().runtime;
        if program.data_place == DataPlace::BesideSource
            && runtime.launcher(program, build_folder, &hidden).is_some()
        {
            let count = runnable.data_folders.len() - 1;
            runnable.set_variable(FOLDERS_ABOVE, count.to_string());
        }
        if let Some((name, template)) = self.extra_variable(&program.language, disk) {
            runnable.set_variable(name, runnable.placeholders.fill(template));
        }
        if program.may_draw {
            add_drawing_modules(&mut runnable, build_folder);
        }
        runnable
    }

    /// The solutions in `folder` that are named like the interpreter's own modules. Only a helper
    /// may stand in for such a module.
    fn hidden_files(&self, folder: &Path, interpreter: &Tool, disk: &Disk) -> Vec<String> {
        let key = (interpreter.path.clone(), folder.to_owned());
        self.hidden_files.get(key, || {
            let modules = interpreter.library.iter();
            let names: BTreeSet<_> = modules
                .filter(|name| disk.solutions.contains(&folder.join(name)))
                .collect();
            names.into_iter().cloned().collect()
        })
    }

    fn extra_variable(
        &self,
        language: &Language,
        disk: &Disk,
    ) -> Option<(&'static str, &'static str)> {
        self.extra_variables.get(language.name.clone(), || {
            language.family().runtime.extra_variable(&mut disk.files())
        })
    }
}

fn placeholders(
    program: &Program,
    build_folder: &Path,
    hidden_files: &[String],
    root: &Path,
) -> Placeholders {
    let program = included::as_built(program, build_folder);
    let program = decoded::as_built(&program, build_folder, root);
    let mut placeholders = Placeholders::new(&program, root, build_folder);
    let runtime = program.family().runtime;
    if let Some(script) = runtime.launcher(&program, build_folder, hidden_files) {
        placeholders.main = script;
    }
    placeholders
}

/// Leaves out the variables that the language sets.
fn inherited_variables(
    language: &Language,
    access: Option<&SandboxAccess>,
) -> BTreeMap<OsString, OsString> {
    let mut env = BTreeMap::from([("LANG".into(), "C.UTF-8".into())]);
    for name in PASSED_ON.into_iter().chain(["PATH"]) {
        if let Some(value) = std::env::var_os(name) {
            env.insert(name.into(), value);
        }
    }
    if let Some(access) = access {
        env.insert("PATH".into(), access.path.clone());
    }
    for name in language.env.keys() {
        env.remove(&OsString::from(name));
    }
    env
}

fn add_drawing_modules(runnable: &mut Runnable, build_folder: &Path) {
    let runtime = runnable.language.family().runtime;
    let Some((variable, modules)) = runtime.drawing_modules(build_folder) else {
        return;
    };
    if let Some(template) = runnable.language.env.get(variable) {
        runnable.set_variable(variable, runnable.placeholders.fill(template));
    }
    runnable.search_first(variable, &modules);
}

fn data_folders(
    program: &Program,
    package: Option<&Path>,
    build_folder: &Path,
    root: &Path,
) -> Vec<PathBuf> {
    match (program.data_place, &program.included) {
        (DataPlace::ProblemFolder, Some(Included::Folders { .. })) => {
            vec![build_folder.join(included::FOLDER)]
        }
        (DataPlace::ProblemFolder, _) => Vec::new(),
        _ => folders_up_to_root(package.unwrap_or(program.home()), root),
    }
}

fn folders_up_to_root(start: &Path, root: &Path) -> Vec<PathBuf> {
    if !start.starts_with(root) {
        return vec![start.to_owned(), root.to_owned()];
    }
    start
        .ancestors()
        .take_while(|folder| folder.starts_with(root))
        .map(Path::to_owned)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn data_is_looked_for_from_the_nearest_folder_up_to_the_root() {
        for (start, expected) in [
            ("/r/a/b", &["/r/a/b", "/r/a", "/r"][..]),
            ("/r", &["/r"]),
            ("/other/a", &["/other/a", "/r"]),
        ] {
            let expected: Vec<_> = expected.iter().map(PathBuf::from).collect();
            assert_eq!(folders_up_to_root(start.as_ref(), "/r".as_ref()), expected);
        }
    }
}
