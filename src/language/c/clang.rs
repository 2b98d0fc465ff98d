//! Makes Clang take the commands and the sources that were written for GCC. On macOS, `g++` is Clang.

use std::ffi::OsString;
use std::path::Path;
use std::{fs, io};

use crate::model::Language;

/// In a build's folder, the headers that only GCC's library has.
const HEADERS: &str = "headers";
const UNKNOWN_FLAGS: [&str; 1] = ["-fno-extended-identifiers"];
const GNU_LIBRARY_CHECKS: &str = "-D_GLIBCXX_DEBUG";
const LIBCXX_CHECKS: &str = "-D_LIBCPP_HARDENING_MODE=_LIBCPP_HARDENING_MODE_DEBUG";
/// GCC only warns of `int x{v.size()}`, and is silent about a linker's flag where it does not link.
const LENIENCE: [&str; 2] = ["-Wno-c++11-narrowing", "-Qunused-arguments"];
/// Under `-Werror`, these would refuse what GCC takes. An older Clang does not know them all.
const ONLY_CLANG_S_WARNINGS: [&str; 9] = [
    "-Wno-unknown-warning-option",
    "-Wno-vla-cxx-extension",
    "-Wno-unqualified-std-cast-call",
    "-Wno-unused-const-variable",
    "-Wno-unused-private-field",
    "-Wno-unused-lambda-capture",
    "-Wno-self-assign",
    "-Wno-missing-braces",
    // macOS calls `sprintf` deprecated.
    "-Wno-deprecated-declarations",
];

/// Writes the headers that [`adapt`] puts on the search path.
pub fn stage_headers(build_folder: &Path) -> io::Result<()> {
    let folder = build_folder.join(HEADERS).join("bits");
    fs::create_dir_all(&folder)?;
    fs::write(folder.join("stdc++.h"), include_str!("stdc++.h"))
}

/// `args` are the whole command. One that the user wrote is meant for Clang, and gains only headers.
pub fn adapt(args: &mut Vec<OsString>, language: &Language, build_folder: &Path) {
    // This folder is searched last, so a library that has the header keeps its own.
    args.extend(["-idirafter".into(), build_folder.join(HEADERS).into()]);
    if language.has_custom_build {
        return;
    }
    args.retain(|argument| UNKNOWN_FLAGS.iter().all(|flag| argument != flag));
    // Clang refuses a standard of C++ if one of the sources is C.
    if has(args, "-xc") {
        args.retain(|argument| !argument.as_encoded_bytes().starts_with(b"-std="));
    }
    if has(args, GNU_LIBRARY_CHECKS) {
        args.push(LIBCXX_CHECKS.into());
    }
    args.extend(LENIENCE.map(OsString::from));
    if has(args, "-Werror") {
        args.push("-Wc++11-narrowing".into());
        args.extend(ONLY_CLANG_S_WARNINGS.map(OsString::from));
    }
}

fn has(args: &[OsString], flag: &str) -> bool {
    args.iter().any(|argument| argument == flag)
}
