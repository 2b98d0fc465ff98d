//! Stands in for the compiler when Cargo calls it. It turns the mirror's paths into the user's, and notes a recipe.
//!
//! While it waits for a recipe, a library that does not compile is replaced by an empty one. So Cargo goes on to the
//! call that is wanted.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, ExitStatus};
use std::{env, fs, io};

use serde::{Deserialize, Serialize};

use crate::store::record;
use crate::support::files;

/// Names the folder that stands for `/` in Cargo's paths.
const MIRROR_VARIABLE: &str = "JUDGE_CARGO_MIRROR";
/// Names the file in which to note the call.
pub const RECIPE_VARIABLE: &str = "JUDGE_RECIPE";
/// Cargo passes this to the one call that is to be noted and not made.
pub const MARK: &str = "--cfg=judge_recipe";

#[derive(Serialize, Deserialize)]
pub struct Call {
    pub args: Vec<OsString>,
    pub env: Vec<(OsString, OsString)>,
    pub folder: OsString,
}

/// With these variables, Cargo starts this binary in place of the compiler.
pub fn environment(mirror: &Path) -> io::Result<[(OsString, OsString); 2]> {
    Ok([
        ("RUSTC_WRAPPER".into(), env::current_exe()?.into()),
        (MIRROR_VARIABLE.into(), mirror.into()),
    ])
}

/// `None` unless Cargo has started this process for that.
pub fn stand_in_for_rustc() -> Option<ExitCode> {
    let mirror = PathBuf::from(env::var_os(MIRROR_VARIABLE)?);
    let has_succeeded = stand_in(&mirror)
        .inspect_err(|error| eprintln!("error: {error}"))
        .unwrap_or(false);
    Some(if has_succeeded {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}

/// Replaces each path through the mirror by the user's own.
pub fn without_mirror(mut text: &[u8], mirror: &Path) -> Vec<u8> {
    let prefix = mirror.join("").into_os_string().into_vec();
    let mut result = Vec::new();
    while let Some(start) = memchr::memmem::find(text, &prefix) {
        result.extend(&text[..start]);
        text = &text[start + prefix.len() - 1..];
    }
    result.extend(text);
    result
}

fn stand_in(mirror: &Path) -> io::Result<bool> {
    let call = Call::of_this_process(mirror)?;
    if let Some(folder) = env::var_os("OUT_DIR") {
        mend_generated_files(folder.as_ref(), mirror)?;
    }
    match env::var_os(RECIPE_VARIABLE).map(PathBuf::from) {
        Some(note) if call.args.iter().any(|argument| argument == MARK) => {
            note_call(call, &note).map(|()| true)
        }
        Some(note) => compile_or_empty(call, &note.with_extension("rs")),
        None => Ok(call.make()?.success()),
    }
}

impl Call {
    fn of_this_process(mirror: &Path) -> io::Result<Self> {
        let real = |text: &OsStr, mirror: &Path| {
            OsString::from_vec(without_mirror(text.as_encoded_bytes(), mirror))
        };
        Ok(Self {
            args: env::args_os()
                .skip(1)
                .map(|argument| real(&argument, mirror))
                .collect(),
            env: env::vars_os()
                .map(|(name, value)| (name, real(&value, mirror)))
                .collect(),
            // The kernel gives this path with its links resolved.
            folder: real(
                env::current_dir()?.as_ref(),
                &fs::read_link(mirror)?.canonicalize()?,
            ),
        })
    }

    fn make(&self) -> io::Result<ExitStatus> {
        let (program, args) = self.args.split_first().ok_or(io::ErrorKind::InvalidInput)?;
        let status = Command::new(program)
            .args(args)
            .envs(self.env.clone())
            .current_dir(&self.folder)
            .status()?;
        if status.code().is_none() {
            eprintln!("error: the compiler ended with {status}");
        }
        Ok(status)
    }
}

/// A build script may have written its package's path into code, which must still find it when the mirror is gone.
fn mend_generated_files(folder: &Path, mirror: &Path) -> io::Result<()> {
    for file in files::own_files(folder).filter(|file| files::extension_of(file) == "rs") {
        let code = fs::read(&file)?;
        let mended = without_mirror(&code, mirror);
        if mended != code {
            let modified = file.metadata()?.modified()?;
            fs::write(&file, mended)?;
            fs::File::open(&file)?.set_modified(modified)?;
        }
    }
    Ok(())
}

/// Where the source is among Cargo's arguments.
pub fn source_index(args: &[OsString]) -> Option<usize> {
    args.iter()
        .position(|argument| argument.as_encoded_bytes().ends_with(b".rs"))
}

fn note_call(mut call: Call, note: &Path) -> io::Result<()> {
    write_depfile(&call.args)?;
    // Cargo's pool of jobs and its temporary folders end with it.
    let passing = [
        "CARGO_MAKEFLAGS",
        "TMPDIR",
        "XDG_CACHE_HOME",
        MIRROR_VARIABLE,
    ];
    call.env
        .retain(|(name, _)| passing.iter().all(|other| name != other));
    record::save(note, &call)
}

fn compile_or_empty(mut call: Call, empty: &Path) -> io::Result<bool> {
    let status = call.make()?;
    // A build script may call the compiler to see whether some code fails. Only Cargo asks for `--json`.
    let is_cargos = call
        .args
        .iter()
        .any(|argument| argument.as_encoded_bytes().starts_with(b"--json="));
    let is_library = call
        .args
        .windows(2)
        .all(|pair| pair != ["--crate-type", "bin"]);
    let Some(source) =
        source_index(&call.args).filter(|_| status.code() == Some(1) && is_cargos && is_library)
    else {
        return Ok(status.success());
    };
    fs::write(empty, "")?;
    call.args[source] = empty.into();
    Ok(call.make()?.success() && write_depfile(&call.args).is_ok())
}

/// Cargo lists the dependencies' sources only if the call leaves a depfile. A missing file in it makes Cargo call again.
fn write_depfile(args: &[OsString]) -> io::Result<()> {
    let after = |option: &str| {
        args.iter()
            .skip_while(|argument| *argument != option)
            .nth(1)
            .cloned()
            .unwrap_or_default()
    };
    let suffix = args
        .iter()
        .find_map(|argument| argument.to_str()?.strip_prefix("extra-filename="));
    let name = format!(
        "{}{}.d",
        after("--crate-name").display(),
        suffix.unwrap_or_default()
    );
    fs::write(
        Path::new(&after("--out-dir")).join(name),
        "recipe: judge-never-makes-this\n",
    )
}
