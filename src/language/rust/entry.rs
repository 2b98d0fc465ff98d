//! Finds the function that a solution module starts from, and writes the code that calls it.
//!
//! The module's text gains one line at its end, which includes that code. So the module keeps its
//! line numbers, and the call is made in its own scope.

use std::path::{Path, PathBuf};

use syn::{Attribute, FnArg, Item, ItemFn, Meta, Type, Visibility};

use super::items;
use crate::language::source;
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
    /// The line of the function that is called, if the module has it.
    line: usize,
}

impl EntryPoint {
    /// The error says what the module lacks.
    pub fn of(program: &Program, code: &str) -> Result<Self, String> {
        let items = items::parse(code).unwrap_or_default();
        let functions: Vec<_> = items
            .into_iter()
            .filter_map(function_outside_tests)
            .collect();
        if let Some(call) = &program.entry {
            let called = functions
                .iter()
                .find(|function| call.contains(&format!("{}(", function.sig.ident)));
            return Ok(Self {
                call: call.clone(),
                line: called.map_or(1, line_of),
            });
        }
        let candidates: Vec<_> = NAMES
            .iter()
            .filter_map(|name| functions.iter().find(|it| it.sig.ident == name))
            .collect();
        for function in &candidates {
            let is_private = matches!(function.vis, Visibility::Inherited);
            if let Some(call) = call_of(function)
                && (!is_private || function.sig.ident == "main")
            {
                let line = line_of(function);
                return Ok(Self { call, line });
            }
        }
        Err(advice(candidates.first().copied()))
    }

    /// The generated file of a module that is a program by itself. Its `main` comes through a glob,
    /// so that one which a macro makes wins.
    pub fn as_main(&self) -> String {
        let function = self.function();
        format!(
            "{function}\n\
             mod __judge_main {{ pub fn main() {{ super::__judge_entry() }} }}\n\
             use self::__judge_main::*;\n\
             {RUNTIME}"
        )
    }

    /// The generated code of a module in a crate. The module offers itself to [`crate_main`], which
    /// could not name a private module.
    pub fn as_choice(&self, key: &str, marks_unsafe_attributes: bool) -> String {
        let function = self.function();
        let mut section = format!("link_section = \"{CONSTRUCTORS}\"");
        if marks_unsafe_attributes {
            section = format!("unsafe({section})");
        }
        let offer = format!("crate::__judge::offer({CHOICE_VARIABLE:?}, {key:?}, __judge_entry)");
        format!(
            "const _: () = {{\n\
             {function}\n\
             extern \"C\" fn __judge_offer() {{ {offer} }}\n\
             #[used] #[{section}] static __JUDGE_OFFER: extern \"C\" fn() = __judge_offer;\n\
             }};\n"
        )
    }

    /// Rewrites the compiler's errors in the generated file, so that they name the module.
    pub fn explain(&self, output: &str) -> String {
        output
            .split_inclusive("\n\n")
            .map(|error| self.explain_error(error).unwrap_or(error.to_owned()))
            .collect()
    }

    /// `None` for an error in another file.
    fn explain_error(&self, error: &str) -> Option<String> {
        let (headline, rest) = error.split_once('\n')?;
        let place = rest.lines().next()?.trim_start().strip_prefix("--> ")?;
        let (folder, name_and_position) = place.rsplit_once(FILE_PREFIX)?;
        let name = name_and_position.rsplitn(3, ':').last()?;
        let Self { call, line } = self;
        Some(format!(
            "{headline}\n --> {folder}{name}:{line}\n  \
             = note: the judge calls `{call}`; the setting `entry` changes that\n  \
             = note: it may return `()`, a value that is `Display`, a `Canvas`, \
             or a `Result` or `Option` of these\n\n"
        ))
    }

    /// Makes the call, and hands its value through the steps of `runtime.rs.txt`.
    fn function(&self) -> String {
        let call = &self.call;
        // A module that takes no input may read standard input for itself.
        let mut read_input = "";
        if source::words(call).any(|word| word == "input") {
            read_input = "let input: &str = &crate::__judge::input();";
        }
        let unwrap = ".judge_result().judge_debug_result().judge_option()".repeat(2);
        let finish = format!(".judge_code().judge_unit().judge_text().0.save({IMAGE_FILE:?})");
        format!(
            "fn __judge_entry() {{ use crate::__judge::{{Otherwise, Unsaved}}; {read_input} \
             crate::__judge::saved(crate::__judge::Value({call}\n){unwrap}{finish}); }}"
        )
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

/// For a module with no entry point. `candidate` is its first function with one of the `NAMES`.
fn advice(candidate: Option<&ItemFn>) -> String {
    let Some(function) = candidate else {
        return "a solution needs `fn main` or `pub fn solve`; \
                the setting `entry` names any other call"
            .into();
    };
    let name = &function.sig.ident;
    if call_of(function).is_some() {
        return format!("make `{name}` a `pub fn`");
    }
    format!(
        "`{name}` takes more than the input as `&str`; \
         say how to call it in judge.toml, as in entry = \"{name}(1000)\""
    )
}

fn function_outside_tests(item: Item) -> Option<ItemFn> {
    match item {
        Item::Fn(function) if !function.attrs.iter().any(is_for_tests) => Some(function),
        _ => None,
    }
}

fn is_for_tests(attribute: &Attribute) -> bool {
    match &attribute.meta {
        Meta::List(list) => list.path.is_ident("cfg") && list.tokens.to_string() == "test",
        other => other.path().is_ident("test"),
    }
}

fn line_of(function: &ItemFn) -> usize {
    function.sig.ident.span().start().line
}

/// `None` when the function takes anything but the input.
fn call_of(function: &ItemFn) -> Option<String> {
    let name = &function.sig.ident;
    match Vec::from_iter(&function.sig.inputs)[..] {
        [] => Some(format!("{name}()")),
        [FnArg::Typed(only)] if is_str_reference(&only.ty) => Some(format!("{name}(input)")),
        _ => None,
    }
}

fn is_str_reference(parameter: &Type) -> bool {
    let Type::Reference(reference) = parameter else {
        return false;
    };
    matches!(&*reference.elem, Type::Path(name) if name.path.is_ident("str"))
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
