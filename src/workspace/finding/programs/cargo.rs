//! A problem may be a Cargo package of its own.

use std::path::PathBuf;

use crate::build::Manifest;
use crate::language::rust;
use crate::support::files;
use crate::workspace::finding::tree::Folder;

/// The files that may be a problem's programs: those in its folder, and its package's binaries.
pub fn sources(folder: &Folder) -> Vec<PathBuf> {
    let mut sources = folder.files.clone();
    let Some(manifest) = folder.file("Cargo.toml") else {
        return sources;
    };
    sources.retain(|file| !file.ends_with("build.rs"));
    let src = folder.folder("src");
    sources.extend(src.into_iter().flat_map(usual_binaries).cloned());
    // The build reports a manifest that cannot be read.
    if let Ok(manifest) = Manifest::read(manifest) {
        let declared = manifest.declared().map(|(_, file)| file);
        sources.extend(declared.filter(|file| file.starts_with(&folder.path) && file.is_file()));
    }
    // With no binary, the library may be a solution module.
    if sources.iter().all(|file| files::extension_of(file) != "rs")
        && let Some(library) = src.and_then(|src| src.file("lib.rs"))
        && rust::may_have_entry(library)
    {
        sources.push(library.clone());
    }
    sources.sort();
    sources.dedup();
    sources
}

/// The binaries that Cargo finds by itself.
fn usual_binaries(src: &Folder) -> Vec<&PathBuf> {
    let mut binaries = Vec::from_iter(src.file("main.rs"));
    if let Some(bin) = src.folder("bin") {
        binaries.extend(bin.folders.iter().filter_map(|own| own.file("main.rs")));
        let singles = bin.files.iter();
        binaries.extend(singles.filter(|file| files::extension_of(file) == "rs"));
    }
    binaries
}
