//! Installed software is not tracked file by file: there is too much of it, and a toolchain's version stands for it.

use std::path::{Path, PathBuf};

use crate::process::{PathFilter, SCRATCH_PREFIX};

const SYSTEM_FOLDERS: &str = "\
    /usr /lib /lib32 /lib64 /bin /sbin /etc /proc /sys /dev /nix /snap /var/cache /var/lib /var/run /opt/homebrew \
    /Library /Applications /System";
/// Variables that say where a tool is installed, or keeps its cache.
const TOOL_FOLDERS: [&str; 5] = ["CARGO_HOME", "RUSTUP_HOME", "JAVA_HOME", "GOCACHE", "XDG_CACHE_HOME"];

pub fn is_system(path: &Path) -> bool {
    SYSTEM_FOLDERS.split(' ').any(|folder| path.starts_with(folder))
}

/// Leaves out the judge's own files, and what is installed outside the root. `named` is what the user has pointed to.
pub fn filter(roots: [PathBuf; 2], state: &Path, class: &Path, named: impl Iterator<Item = PathBuf>) -> PathFilter {
    let inside = |folder: PathBuf| folder.join("");
    let spellings = |folder: PathBuf| folder.canonicalize().into_iter().chain([folder]);
    let scratch = spellings(std::env::temp_dir()).map(|folder| folder.join(SCRATCH_PREFIX));
    let own = scratch.chain(spellings(state.to_owned()).map(inside));
    let system = SYSTEM_FOLDERS.split(' ').map(|folder| inside(folder.into()));
    let tools = TOOL_FOLDERS.iter().filter_map(std::env::var_os).map(PathBuf::from).chain(["/opt".into()]).map(inside);
    let hidden_in_home = std::env::home_dir().map(|home| home.join("."));

    let layers: [(Vec<_>, bool); 6] = [
        (spellings(class.to_owned()).map(inside).collect(), true),
        (own.collect(), false),
        (roots.map(inside).into(), true),
        (system.collect(), false),
        (named.map(inside).collect(), true),
        (tools.chain(hidden_in_home).collect(), false),
    ];
    let rules = layers.into_iter().flat_map(|(places, is_noted)| places.into_iter().map(move |it| (it, is_noted)));
    let rules = rules.filter(|(place, _)| place.is_absolute());
    PathFilter(rules.map(|(place, is_noted)| (place.into(), is_noted)).collect())
}
