//! Rust. Only Rust has Cargo packages and solution modules, so their builds call this directly.

pub mod entry;
pub mod items;
pub mod library;

use std::path::{Path, PathBuf};

use self::entry::EntryPoint;
use super::entry_calls::{self, EntryCalls};
use super::family::{BuildAdvice, Family, Installation, Syntax, in_folders_above};
use super::source;
use crate::model::{Hint, Language, Profile, Program};
use crate::support::files;

pub const FAMILY: Family = Family {
    name: "rust",
    debugger_flags: &["-Cdebuginfo=2", "-Copt-level=0"],
    syntax: &Rust,
    installation: &Rust,
    advice: &Rust,
    ..Family::PLAIN
};

/// The compiler's code for a program with no `main`.
const NO_MAIN: &str = "E0601";
/// The source of a library that makes a program print a backtrace when it aborts.
pub const TRACER: &str = include_str!("tracer.rs.txt");

pub fn is_rust(language: &Language) -> bool {
    language.family.as_deref() == Some(FAMILY.name)
}

/// A quick look for a `main`, or for a function with one of an entry's usual names.
pub fn may_have_entry(file: &Path) -> bool {
    let code = source::read(file);
    let mut names = entry_calls::NAMES.iter();
    names.any(|name| code.contains(&format!("fn {name}("))) || items::defines_main(&code)
}

/// How to call the program, if it is a solution module.
pub fn entry_point(program: &Program) -> Option<EntryPoint> {
    if !is_rust(&program.language) {
        return None;
    }
    let code = source::read(&program.main);
    if items::defines_main(&code) {
        return None;
    }
    let found = EntryPoint::of(program, &code).ok();
    found.filter(|entry_point| !entry_point.yields_to_a_macro())
}

/// The nearest manifest, which may have the program among its targets.
pub fn cargo_manifest(program: &Program, root: &Path) -> Option<PathBuf> {
    // A named compiler has its own command, which Cargo would not run.
    if !is_rust(&program.language) || program.language.compiler.is_some() || program.is_bundled {
        return None;
    }
    program
        .folders_within(root)
        .map(|folder| folder.join("Cargo.toml"))
        .find(|path| path.is_file())
}

struct Rust;

impl Syntax for Rust {
    fn has_main(&self, file: &Path) -> bool {
        items::defines_main(&source::read(file))
    }

    fn entry(&self, program: &Program) -> Option<EntryCalls> {
        Some(entry_point(program)?.entry)
    }

    fn imports(&self, code: &str, module: &str) -> bool {
        items::declares_module(code, module)
    }
}

impl Installation for Rust {
    fn settings_and_packages(&self, program: &Program, root: &Path) -> Vec<PathBuf> {
        let mut paths = in_folders_above(program, root, &["rust-toolchain.toml", "rust-toolchain"]);
        paths.extend(files::tool_home("RUSTUP_HOME", ".rustup"));
        paths
    }
}

impl BuildAdvice for Rust {
    fn hints(&self, program: &Program, output: &str, package: Option<&Path>) -> Vec<Hint> {
        let mut hints = Vec::new();
        if lacks_a_crate(output) {
            hints.extend(hint_on_crates(program, package));
        }
        if output.contains(NO_MAIN) {
            let lack = EntryPoint::of(program, &source::read(&program.main)).err();
            hints.extend(lack.map(|why| Hint::for_owner(why.to_string())));
            hints.push(Hint::for_each(
                "if this file is a helper, move it to a subfolder, \
                 or narrow `solutions` in judge.toml",
                "your program needs a `fn main`",
            ));
        }
        hints
    }
}

fn lacks_a_crate(output: &str) -> bool {
    let has_unresolved_path = output.contains("E0432") || output.contains("E0433");
    output.contains("E0463") || (has_unresolved_path && output.contains("crate"))
}

fn hint_on_crates(program: &Program, package: Option<&Path>) -> Option<Hint> {
    if program.is_bundled {
        return None;
    }
    if let Some(compiler) = &program.language.compiler {
        return Some(Hint::with_remedy(
            &format!("the compiler `{compiler}` builds one file alone, so it cannot use crates"),
            "`judge bundle` copies in your own",
        ));
    }
    if package.is_some() || program.profile != Profile::Judge {
        return None;
    }
    let mut id = files::name_of(program.folder());
    if id == "problems" {
        id = files::stem_of(&program.main);
    }
    let remedy = format!("`judge new {id}` registers it with Cargo");
    Some(Hint::with_remedy(
        "a lone Rust file cannot use crates",
        &remedy,
    ))
}
