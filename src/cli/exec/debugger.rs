//! Puts gdb or lldb around a solution's command.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use crate::build::find_tool;
use crate::language::rust;
use crate::model::Program;
use crate::process::Command;

/// With `abort_on_error` in these, a failed check stops in the debugger, and does not exit.
const SANITIZER_VARIABLES: [&str; 2] = ["ASAN_OPTIONS", "UBSAN_OPTIONS"];
/// Every panic passes through this function, whose name is there for debuggers.
const RUST_PANIC: &str = "rust_panic";

pub struct Debugger {
    path: PathBuf,
    is_gdb: bool,
    is_rust: bool,
}

impl Debugger {
    pub fn for_program(program: &Program, root: &Path) -> Result<Self> {
        let language = &program.language;
        ensure!(
            language.run[0] == "{exe}",
            "`--gdb` is for programs that are compiled to machine code, which {} is not",
            language.name
        );
        for name in ["gdb", "lldb"] {
            if let Ok(path) = find_tool(name, program, root) {
                let is_rust = rust::is_rust(language);
                // Rust comes with a script that teaches the debugger to show a `Vec` and the like.
                let script = find_tool(&format!("rust-{name}"), program, root).ok();
                return Ok(Self {
                    path: script.filter(|_| is_rust).unwrap_or(path),
                    is_gdb: name == "gdb",
                    is_rust,
                });
            }
        }
        bail!("`--gdb` needs `gdb` or `lldb`, and neither is installed")
    }

    /// Each `run` in the debugger reads `input` from its start.
    pub fn around(&self, mut solution: Command, input: Option<&Path>) -> Result<Command> {
        let mut args = vec![self.path.clone().into()];
        if self.is_gdb {
            args.extend(self.gdb_arguments(&solution.args, input)?);
        } else {
            args.extend(self.lldb_arguments(&solution.args, input)?);
        }
        // The solution inherits the variables. The library that prints a backtrace is of no use here.
        solution.env.retain(|(name, _)| name != "LD_PRELOAD");
        for (name, value) in &mut solution.env {
            if SANITIZER_VARIABLES.iter().any(|known| name == known) {
                value.push(":abort_on_error=1");
            }
        }
        Ok(Command {
            args,
            env: solution.env,
        })
    }

    fn gdb_arguments(&self, solution: &[OsString], input: Option<&Path>) -> Result<Vec<OsString>> {
        // gdb hands this line to a shell.
        let mut setting = OsString::from("set args");
        for argument in &solution[1..] {
            setting.extend([" ".into(), quoted(argument)?]);
        }
        if let Some(input) = input {
            setting.extend([" < ".into(), quoted(input.as_ref())?]);
        }
        let mut args = vec!["-q".into(), "-ex".into(), setting];
        if self.is_rust {
            args.extend(["-ex".into(), format!("break {RUST_PANIC}").into()]);
        }
        args.push(solution[0].clone());
        Ok(args)
    }

    fn lldb_arguments(&self, solution: &[OsString], input: Option<&Path>) -> Result<Vec<OsString>> {
        let mut args = Vec::new();
        if let Some(input) = input {
            let mut setting = OsString::from("settings set target.input-path ");
            setting.push(quoted(input.as_ref())?);
            args.extend(["-o".into(), setting]);
        }
        if self.is_rust {
            let breakpoint = format!("breakpoint set --name {RUST_PANIC}");
            args.extend(["-o".into(), breakpoint.into()]);
        }
        args.push("--".into());
        args.extend_from_slice(solution);
        Ok(args)
    }
}

fn quoted(word: &OsStr) -> Result<OsString> {
    let quoted = shlex::bytes::try_quote(word.as_encoded_bytes())?;
    Ok(OsString::from_vec(quoted.into_owned()))
}
