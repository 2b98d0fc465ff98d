//! Learns how Cargo would call the compiler, by standing in for it.

use std::ffi::OsString;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use serde::{Deserialize, Serialize};

use crate::support::digest;

/// Names the file in which to note the call.
const VARIABLE: &str = "JUDGE_RECIPE";
/// Cargo passes this to the one call that is to be noted and not made.
pub const MARK: &str = "--cfg=judge_recipe";

#[derive(Serialize, Deserialize)]
pub struct Call {
    pub args: Vec<OsString>,
    pub env: Vec<(OsString, OsString)>,
    pub folder: OsString,
}

/// With these variables, Cargo starts this binary in place of the compiler.
pub fn environment(note: &Path) -> io::Result<[(OsString, OsString); 2]> {
    Ok([("RUSTC_WRAPPER".into(), env::current_exe()?.into()), (VARIABLE.into(), note.into())])
}

/// `None` unless Cargo has started this process for that.
pub fn stand_in_for_rustc() -> Option<io::Result<()>> {
    let note = PathBuf::from(env::var_os(VARIABLE)?);
    let args: Vec<_> = env::args_os().skip(1).collect();
    if !args.iter().any(|argument| argument == MARK) {
        return Some(Err(std::process::Command::new(args.first()?).args(&args[1..]).exec()));
    }
    Some(write_depfile(&args).and_then(|()| {
        // Cargo's pool of jobs and its temporary folder end with it.
        let env = env::vars_os().filter(|(name, _)| name != "CARGO_MAKEFLAGS" && name != "TMPDIR").collect();
        digest::store(&note, &Call { args, env, folder: env::current_dir()?.into() })
    }))
}

/// Cargo lists the dependencies' sources only if the call leaves a depfile. A missing file in it makes Cargo call again.
fn write_depfile(args: &[OsString]) -> io::Result<()> {
    let after =
        |option: &str| args.iter().skip_while(|argument| *argument != option).nth(1).cloned().unwrap_or_default();
    let suffix = args.iter().find_map(|argument| argument.to_str()?.strip_prefix("extra-filename="));
    let name = format!("{}{}.d", after("--crate-name").display(), suffix.unwrap_or_default());
    fs::write(Path::new(&after("--out-dir")).join(name), "recipe: judge-never-makes-this\n")
}
