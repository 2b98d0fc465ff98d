//! Finds the function that a solution module starts from, and writes the code that calls it.
//!
//! The module's text gains one line at its end, which includes that code. So the module keeps its line numbers, and
//! the call is made in its own scope.

use std::path::{Path, PathBuf};

use syn::{Attribute, FnArg, Item, ItemFn, Meta, Type, Visibility};

use super::items;
use crate::model::{IMAGE_FILE, Program};
use crate::support::files;

/// The first that a module has is its entry.
pub const NAMES: [&str; 6] = ["solve", "solution", "run", "answer", "sol", "main"];
/// Tells a program that holds many modules which one to run.
pub const CHOICE_VARIABLE: &str = "JUDGE_MODULE";
const FILE_PREFIX: &str = "entry of ";
const RUNTIME: &str = include_str!("runtime.rs.txt");
/// The functions listed in this section of a program run before its `main`.
const CONSTRUCTORS: &str = if cfg!(target_os = "macos") {
    "__DATA,__mod_init_func"
} else {
    ".init_array"
};

pub struct EntryPoint {
    /// A Rust expression.
    call: String,
    /// Where its function is, if the module has it.
    line: usize,
}

impl EntryPoint {
    /// The error says what the module lacks.
    pub fn of(program: &Program, code: &str) -> Result<Self, String> {
        let functions: Vec<_> = items::parse(code)
            .into_iter()
            .flatten()
            .filter_map(function)
            .collect();
        let line_of = |function: &ItemFn| function.sig.ident.span().start().line;
        if let Some(call) = &program.entry {
            let called = functions
                .iter()
                .find(|function| call.contains(&format!("{}(", function.sig.ident)));
            return Ok(Self {
                call: call.clone(),
                line: called.map_or(1, line_of),
            });
        }
        let named = || {
            NAMES
                .iter()
                .filter_map(|name| functions.iter().find(|function| function.sig.ident == name))
        };
        let is_public =
            |it: &&ItemFn| !matches!(it.vis, Visibility::Inherited) || it.sig.ident == "main";
        let entry = |function: &ItemFn| {
            Some(Self {
                call: call_of(function)?,
                line: line_of(function),
            })
        };
        named().filter(is_public).find_map(entry).ok_or_else(|| match named().next() {
            Some(function) if call_of(function).is_some() => format!("make `{}` a `pub fn`", function.sig.ident),
            Some(ItemFn { sig, .. }) => format!(
                "`{0}` takes more than the input as `&str`; say how to call it in judge.toml, as in entry = \"{0}(1000)\"",
                sig.ident
            ),
            None => "a solution needs `fn main` or `pub fn solve`; the setting `entry` names any other call".into(),
        })
    }

    /// The generated file of a module that is a program by itself. A `main` that a macro makes wins over this one.
    pub fn as_main(&self) -> String {
        let main = "mod __judge_main { pub fn main() { super::__judge_entry() } }\nuse self::__judge_main::*;";
        format!("{}\n{main}\n{RUNTIME}", self.function())
    }

    /// Code for a module of a crate. It offers itself to [`crate_main`], which could not name a private module.
    pub fn as_choice(&self, key: &str, marks_unsafe_attributes: bool) -> String {
        let section = format!("link_section = \"{CONSTRUCTORS}\"");
        let section = if marks_unsafe_attributes {
            format!("unsafe({section})")
        } else {
            section
        };
        format!(
            "const _: () = {{\n{}\n\
             extern \"C\" fn __judge_offer() {{ crate::__judge::offer({CHOICE_VARIABLE:?}, {key:?}, __judge_entry) }}\n\
             #[used] #[{section}] static __JUDGE_OFFER: extern \"C\" fn() = __judge_offer;\n}};\n",
            self.function()
        )
    }

    fn function(&self) -> String {
        // A module that takes no input may read standard input for itself.
        let takes_input = self
            .call
            .split(|letter: char| !letter.is_alphanumeric() && letter != '_')
            .any(|it| it == "input");
        let input = if takes_input {
            "let input: &str = &crate::__judge::input();"
        } else {
            ""
        };
        let unwrap = ".judge_result().judge_debug_result().judge_option()".repeat(2);
        format!(
            "fn __judge_entry() {{ use crate::__judge::{{Otherwise, Unsaved}}; {input} \
             crate::__judge::saved(crate::__judge::Value({}\n){unwrap}.judge_code().judge_unit().judge_text().0.save({IMAGE_FILE:?})); }}",
            self.call
        )
    }

    /// Rewrites the compiler's errors in the generated file, so that they name the module.
    pub fn explain(&self, output: &str) -> String {
        let explain = |message: &str| {
            let (header, rest) = message.split_once('\n')?;
            let (folder, name) = rest
                .lines()
                .next()?
                .trim_start()
                .strip_prefix("--> ")?
                .rsplit_once(FILE_PREFIX)?;
            let (name, Self { call, line }) = (name.rsplitn(3, ':').last()?, self);
            Some(format!(
                "{header}\n --> {folder}{name}:{line}\n  = note: the judge calls `{call}`; the setting `entry` changes that\n  \
                 = note: it may return `()`, a value that is `Display`, a `Canvas`, or a `Result` or `Option` of these\n\n"
            ))
        };
        output
            .split_inclusive("\n\n")
            .map(|message| explain(message).unwrap_or_else(|| message.to_owned()))
            .collect()
    }
}

/// Where the generated code of a source goes. A panic in an `entry` setting shows this name.
pub fn file_of(source: &Path) -> PathBuf {
    source.with_file_name(format!("{FILE_PREFIX}{}", files::name_of(source)))
}

/// The line that brings a generated file into the source beside it.
pub fn inclusion(file: &Path) -> String {
    format!("\ninclude!({:?});\n", files::name_of(file))
}

/// For the root of a crate whose modules are solutions.
pub fn crate_main() -> String {
    format!("fn main() {{ __judge::run_the_choice() }}\n{RUNTIME}")
}

fn function(item: Item) -> Option<ItemFn> {
    let is_for_tests = |attribute: &Attribute| match &attribute.meta {
        Meta::List(list) => list.path.is_ident("cfg") && list.tokens.to_string() == "test",
        other => other.path().is_ident("test"),
    };
    match item {
        Item::Fn(function) if !function.attrs.iter().any(is_for_tests) => Some(function),
        _ => None,
    }
}

/// `None` when it takes anything but the input.
fn call_of(ItemFn { sig, .. }: &ItemFn) -> Option<String> {
    let is_text = |kind: &Type| matches!(kind, Type::Path(name) if name.path.is_ident("str"));
    match Vec::from_iter(&sig.inputs)[..] {
        [] => Some(format!("{}()", sig.ident)),
        [FnArg::Typed(only)] if matches!(&*only.ty, Type::Reference(to) if is_text(&to.elem)) => {
            Some(format!("{}(input)", sig.ident))
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn call(code: &str) -> Result<String, String> {
        EntryPoint::of(&Program::new("a.rs".into(), Default::default()), code)
            .map(|entry| entry.call)
    }

    #[test]
    fn the_first_name_that_can_be_called_is_the_entry() {
        assert_eq!(
            call("pub fn run() {} pub(crate) fn solve<'a>(_: &'a str) {}").unwrap(),
            "solve(input)"
        );
        assert_eq!(
            call("pub fn solve(n: u32) {} #[test] pub fn run() {} fn main() {}").unwrap(),
            "main()"
        );
        assert_eq!(call("fn sol() {}").unwrap_err(), "make `sol` a `pub fn`");
        assert!(
            call("pub fn solve(n: u32) {}")
                .unwrap_err()
                .contains("entry = \"solve(1000)\"")
        );
    }
}
