//! A problem may be a Cargo package of its own.

use std::path::PathBuf;

use crate::build::Manifest;
use crate::language::rust;
use crate::support::files;
use crate::workspace::tree::Folder;

/// The files that may be a problem's programs: those in its folder, and its package's binary targets.
pub fn sources(folder: &Folder) -> Vec<PathBuf> {
    let Some(manifest) = folder.file("Cargo.toml") else {
        return folder.files.clone();
    };
    let (src, bin) = (
        folder.folder("src"),
        folder.folder("src").and_then(|src| src.folder("bin")),
    );
    let mains = src
        .into_iter()
        .chain(bin.iter().flat_map(|bin| &bin.folders))
        .filter_map(|it| it.file("main.rs"));
    let singles = bin
        .iter()
        .flat_map(|bin| &bin.files)
        .filter(|file| files::extension_of(file) == "rs");
    let own = folder
        .files
        .iter()
        .filter(|file| !file.ends_with("build.rs"));
    let mut sources: Vec<_> = own.chain(mains).chain(singles).cloned().collect();
    // The build reports a manifest that cannot be read.
    let manifest = Manifest::read(manifest).ok();
    sources.extend(
        manifest
            .iter()
            .flat_map(Manifest::declared)
            .map(|(_, file)| file)
            .filter(|file| file.starts_with(&folder.path) && file.is_file()),
    );
    // With no program, the library may be a solution module.
    if sources.iter().all(|file| files::extension_of(file) != "rs") {
        let library = src.and_then(|src| src.file("lib.rs"));
        sources.extend(library.filter(|file| rust::may_have_entry(file)).cloned());
    }
    sources.sort();
    sources.dedup();
    sources
}
