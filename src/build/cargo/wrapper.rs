//! Learns how Cargo would call the compiler, by standing in for it.
//!
//! A library that does not compile is replaced by an empty one, so that Cargo goes on to the call that is wanted.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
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
pub fn stand_in_for_rustc() -> Option<ExitCode> {
    let note = PathBuf::from(env::var_os(VARIABLE)?);
    let args: Vec<_> = env::args_os().skip(1).collect();
    let has_succeeded = match args.iter().any(|argument| argument == MARK) {
        true => note_call(args, &note).map(|()| true),
        false => compile_or_empty(args, &note.with_extension("rs")),
    };
    let has_succeeded = has_succeeded.inspect_err(|error| eprintln!("error: {error}")).unwrap_or(false);
    Some(if has_succeeded { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Where the source is among Cargo's arguments.
pub fn source_index(args: &[OsString]) -> Option<usize> {
    args.iter().position(|argument| argument.as_encoded_bytes().ends_with(b".rs"))
}

fn note_call(args: Vec<OsString>, note: &Path) -> io::Result<()> {
    write_depfile(&args)?;
    // Cargo's pool of jobs and its temporary folders end with it.
    let is_passing = |name: &OsString| ["CARGO_MAKEFLAGS", "TMPDIR", "XDG_CACHE_HOME"].iter().any(|it| name == it);
    let env = env::vars_os().filter(|(name, _)| !is_passing(name)).collect();
    digest::store(note, &Call { args, env, folder: env::current_dir()?.into() })
}

fn compile_or_empty(mut args: Vec<OsString>, empty: &Path) -> io::Result<bool> {
    let compile =
        |args: &[OsString]| Command::new(args.first().cloned().unwrap_or_default()).args(args.iter().skip(1)).status();
    let status = compile(&args)?;
    // A build script may call the compiler to see whether some code fails. Only Cargo asks for `--json`.
    let is_cargos = args.iter().any(|argument| argument.as_encoded_bytes().starts_with(b"--json="));
    let is_library = args.windows(2).all(|pair| pair != ["--crate-type", "bin"]);
    let Some(source) = source_index(&args).filter(|_| status.code() == Some(1) && is_cargos && is_library) else {
        return Ok(status.success());
    };
    fs::write(empty, "")?;
    args[source] = empty.into();
    Ok(compile(&args)?.success() && write_depfile(&args).is_ok())
}

/// Cargo lists the dependencies' sources only if the call leaves a depfile. A missing file in it makes Cargo call again.
fn write_depfile(args: &[OsString]) -> io::Result<()> {
    let after =
        |option: &str| args.iter().skip_while(|argument| *argument != option).nth(1).cloned().unwrap_or_default();
    let suffix = args.iter().find_map(|argument| argument.to_str()?.strip_prefix("extra-filename="));
    let name = format!("{}{}.d", after("--crate-name").display(), suffix.unwrap_or_default());
    fs::write(Path::new(&after("--out-dir")).join(name), "recipe: judge-never-makes-this\n")
}
