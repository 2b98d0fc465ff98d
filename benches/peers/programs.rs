//! Where the judge and its peers are found.

use std::env;
use std::path::{Path, PathBuf};

/// The judge that `BENCH_JUDGE` names, or else the one that Cargo has just built.
pub fn judge() -> PathBuf {
    let Some(chosen) = env::var_os("BENCH_JUDGE") else {
        return PathBuf::from(env!("CARGO_BIN_EXE_judge"));
    };
    let path = std::path::absolute(chosen).unwrap();
    // The parts find the judge by its name, on the search path.
    assert!(
        path.is_file() && path.ends_with("judge"),
        "BENCH_JUDGE must be the path of a file called `judge`"
    );
    path
}

/// The `PATH` of every command: the judge, then the peers, then the rest.
pub fn search_path() -> String {
    format!(
        "{}:{}/target/peers/bin:{}",
        judge().parent().unwrap().display(),
        env!("CARGO_MANIFEST_DIR"),
        env::var("PATH").unwrap()
    )
}

/// Looks on the search path, and then in the part's folder.
pub fn find(program: &str, folder: &Path) -> Option<PathBuf> {
    env::split_paths(&search_path())
        .chain([folder.to_owned()])
        .map(|place| place.join(program))
        .find(|path| path.is_file())
}
