//! Installed software is not tracked file by file: there is too much of it, and a toolchain's version stands for it.

use std::ffi::OsString;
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

/// Leaves out the judge's own files, and what is installed outside the root.
pub fn filter(roots: &[&Path], state: &Path) -> PathFilter {
    let inside = |folder: &Path| OsString::from(folder.join(""));
    let temporary = std::env::temp_dir();
    let scratch = temporary.canonicalize().into_iter().chain([temporary]).map(|folder| folder.join(SCRATCH_PREFIX));
    let own =
        scratch.map(OsString::from).chain(state.canonicalize().map(|state| inside(&state))).chain([inside(state)]);

    let tools = TOOL_FOLDERS.iter().filter_map(std::env::var_os).map(PathBuf::from).filter(|path| path.is_absolute());
    let folders = SYSTEM_FOLDERS.split(' ').chain(["/opt"]).map(PathBuf::from).chain(tools);
    let hidden_in_home = std::env::home_dir().map(|home| OsString::from(home.join(".")));
    let installed = folders.map(|folder| inside(&folder)).chain(hidden_in_home);

    let noted = roots.iter().map(|root| (inside(root), true));
    PathFilter(own.map(|prefix| (prefix, false)).chain(noted).chain(installed.map(|prefix| (prefix, false))).collect())
}
