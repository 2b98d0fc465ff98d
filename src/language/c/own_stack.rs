//! Gives a program in C or C++ its whole stack, on a system that limits the stack, as macOS does.

use crate::model::Language;
use crate::process::Ceiling;

/// Tells the program how large a stack to make.
pub const VARIABLE: &str = "JUDGE_STACK_BYTES";
/// Is linked into the program.
pub const SOURCE: &str = include_str!("own_stack.c");
/// With these, the program starts in `SOURCE`.
pub const LINK_FLAGS: [&str; 2] = if cfg!(target_os = "macos") {
    ["-pthread", "-Wl,-e,___wrap_main"]
} else {
    ["-pthread", "-Wl,--wrap=main"]
};

/// A command that the user wrote may have any compiler, so it is left as it is.
pub fn is_used_by(language: &Language) -> bool {
    matches!(language.family.as_deref(), Some("c" | "cpp"))
        && !language.has_custom_build
        && Ceiling::limits_the_stack()
}
