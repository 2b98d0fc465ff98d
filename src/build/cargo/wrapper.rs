//! Stands in for the compiler when Cargo calls it. It turns the mirror's paths into the user's, and
//! captures one call.
//!
//! A library that does not compile is replaced by an empty one, so that Cargo goes on to that call.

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
/// Names the file in which to write the captured call.
pub const CAPTURE_VARIABLE: &str = "JUDGE_CARGO_CAPTURE";
/// Cargo passes this to the one call that is to be captured, and not made.
pub const MARK: &str = "--cfg=judge_capture";
/// Cargo's pool of jobs and its temporary folders end with it, so these variables are not captured.
const SHORT_LIVED_VARIABLES: [&str; 4] = [
    "CARGO_MAKEFLAGS",
    "TMPDIR",
    "XDG_CACHE_HOME",
    MIRROR_VARIABLE,
];

#[derive(Serialize, Deserialize)]
pub struct RustcCall {
    pub args: Vec<OsString>,
    pub env: Vec<(OsString, OsString)>,
    pub working_folder: OsString,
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
    match stand_in(&mirror) {
        Ok(true) => return Some(ExitCode::SUCCESS),
        Ok(false) => {}
        Err(error) => eprintln!("error: {error}"),
    }
    Some(ExitCode::FAILURE)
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

/// Where the source is among the compiler's arguments.
pub fn source_index(args: &[OsString]) -> Option<usize> {
    args.iter()
        .position(|argument| argument.as_encoded_bytes().ends_with(b".rs"))
}

/// Says whether the call succeeded.
fn stand_in(mirror: &Path) -> io::Result<bool> {
    let call = RustcCall::of_this_process(mirror)?;
    if let Some(folder) = env::var_os("OUT_DIR") {
        mend_generated_files(folder.as_ref(), mirror)?;
    }
    let Some(capture_file) = env::var_os(CAPTURE_VARIABLE).map(PathBuf::from) else {
        return Ok(call.run()?.success());
    };
    if call.args.iter().any(|argument| argument == MARK) {
        call.save(&capture_file)?;
        return Ok(true);
    }
    call.run_or_compile_empty(&capture_file.with_extension("rs"))
}

impl RustcCall {
    fn of_this_process(mirror: &Path) -> io::Result<Self> {
        let args = env::args_os().skip(1);
        // The kernel gives the working folder with its links resolved.
        let real_mirror = fs::read_link(mirror)?.canonicalize()?;
        Ok(Self {
            args: args.map(|it| with_real_paths(&it, mirror)).collect(),
            env: env::vars_os()
                .map(|(name, value)| (name, with_real_paths(&value, mirror)))
                .collect(),
            working_folder: with_real_paths(env::current_dir()?.as_ref(), &real_mirror),
        })
    }

    fn run(&self) -> io::Result<ExitStatus> {
        let (program, args) = self.args.split_first().ok_or(io::ErrorKind::InvalidInput)?;
        let status = Command::new(program)
            .args(args)
            .envs(self.env.clone())
            .current_dir(&self.working_folder)
            .status()?;
        if status.code().is_none() {
            eprintln!("error: the compiler ended with {status}");
        }
        Ok(status)
    }

    fn save(mut self, file: &Path) -> io::Result<()> {
        self.write_depfile()?;
        self.env
            .retain(|(name, _)| SHORT_LIVED_VARIABLES.iter().all(|other| name != other));
        record::save(file, &self)
    }

    /// If the call is for a library that has errors, an empty source is compiled in its place.
    fn run_or_compile_empty(mut self, empty_source: &Path) -> io::Result<bool> {
        let status = self.run()?;
        let has_errors = status.code() == Some(1);
        if !has_errors || !self.is_from_cargo() || self.is_for_a_binary() {
            return Ok(status.success());
        }
        let Some(index) = source_index(&self.args) else {
            return Ok(false);
        };
        fs::write(empty_source, "")?;
        self.args[index] = empty_source.into();
        Ok(self.run()?.success() && self.write_depfile().is_ok())
    }

    /// A build script may call the compiler to see whether some code fails. It passes no `--json`.
    fn is_from_cargo(&self) -> bool {
        let mut args = self.args.iter();
        args.any(|argument| argument.as_encoded_bytes().starts_with(b"--json="))
    }

    fn is_for_a_binary(&self) -> bool {
        self.args.windows(2).any(|it| it == ["--crate-type", "bin"])
    }

    /// Cargo lists the dependencies' sources only if the call leaves a depfile. This one names a
    /// missing file, so that Cargo always calls again.
    fn write_depfile(&self) -> io::Result<()> {
        let mut args = self.args.iter().filter_map(|argument| argument.to_str());
        let suffix = args.find_map(|argument| argument.strip_prefix("extra-filename="));
        let crate_name = self.value_of("--crate-name").display();
        let name = format!("{crate_name}{}.d", suffix.unwrap_or_default());
        let path = Path::new(self.value_of("--out-dir")).join(name);
        fs::write(path, "captured: judge-never-makes-this\n")
    }

    fn value_of(&self, option: &str) -> &OsStr {
        let mut from_option = self.args.iter().skip_while(|argument| *argument != option);
        from_option
            .nth(1)
            .map(OsString::as_os_str)
            .unwrap_or_default()
    }
}

fn with_real_paths(text: &OsStr, mirror: &Path) -> OsString {
    OsString::from_vec(without_mirror(text.as_encoded_bytes(), mirror))
}

/// A build script may have written its package's path into code, which outlives the mirror.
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_path_through_the_mirror_becomes_the_real_one() {
        for (text, real) in [
            ("/m/home/a.rs", "/home/a.rs"),
            ("a=/m/x b=/m/y", "a=/x b=/y"),
            ("/more/a.rs", "/more/a.rs"),
        ] {
            assert_eq!(with_real_paths(text.as_ref(), "/m".as_ref()), real);
        }
    }
}
