//! Writes the code that calls a solution module's entry.
//!
//! The module's text gains one line at its end, which includes that code. So the module keeps its
//! line numbers, and the call is made in its own scope.

use std::path::{Path, PathBuf};

use super::items;
use crate::language::entry_calls::{EntryCalls, EntryRule, NoEntry};
use crate::language::source;
use crate::model::{IMAGE_FILE, Program, VALUE_VARIABLE};
use crate::support::files;

/// Tells a program that holds many modules which one to run.
pub const CHOICE_VARIABLE: &str = "JUDGE_MODULE";
const FILE_PREFIX: &str = "entry of ";
const RUNTIME: &str = concat!(
    "mod __judge {\n",
    include_str!("runtime.rs.txt"),
    include_str!("value.rs.txt"),
    "}\n"
);
/// A bundle has one module, and only prints its value.
const BUNDLED_RUNTIME: &str = concat!(
    "#[allow(unused)]\nmod __judge {\n",
    include_str!("value.rs.txt"),
    "\n    fn keep(_value: &str) {}\n}\n"
);
/// The functions listed in this section of a program run before its `main`.
const CONSTRUCTORS: &str = if cfg!(target_os = "macos") {
    "__DATA,__mod_init_func"
} else {
    ".init_array"
};

pub struct EntryPoint {
    pub entry: EntryCalls,
    /// The module calls a macro that may make a `main`.
    may_get_a_main: bool,
    is_a_submission: bool,
}

impl EntryPoint {
    pub fn of(program: &Program, code: &str) -> Result<Self, NoEntry> {
        let items = items::parse(code).unwrap_or_default();
        let functions = items::functions(&items);
        Ok(Self {
            entry: EntryCalls::choose(&program.main, &functions, program.entry.as_deref())?,
            may_get_a_main: items.iter().any(items::may_make_a_main),
            is_a_submission: program.student_folder().is_some(),
        })
    }

    /// Whether a file that is built alone is better left to the `main` that its macro may make.
    pub fn yields_to_a_macro(&self) -> bool {
        let is_weak = matches!(
            self.entry.rule,
            EntryRule::FileName | EntryRule::OnlyFunction
        );
        self.may_get_a_main && is_weak
    }

    /// The generated file of a module that is a program by itself. Its `main` comes through a glob,
    /// so that one which a macro makes wins.
    pub fn as_main(&self) -> String {
        self.main_that_yields() + RUNTIME
    }

    /// What follows a module that is the root of its bundle.
    pub fn as_bundled_main(&self) -> String {
        if self.may_get_a_main {
            return self.main_that_yields();
        }
        format!("fn main() {{\n{}}}\n", self.statements())
    }

    /// What [`Self::as_bundled_main`] needs.
    pub fn bundled_runtime(&self) -> &'static str {
        if self.may_get_a_main {
            RUNTIME
        } else {
            BUNDLED_RUNTIME
        }
    }

    /// What follows a module that lies deeper in its bundle, for [`bundled_crate_main`] to call.
    pub fn as_bundled_function(&self) -> String {
        format!("pub fn __judge_entry() {{\n{}}}\n", self.statements())
    }

    fn main_that_yields(&self) -> String {
        let mut code = self.function();
        // The `main` of an Advent of Code template prints labels and times, so it must not start.
        if self.may_get_a_main && self.entry.rule == EntryRule::Parts {
            code += &format!(
                "extern \"C\" fn __judge_start() {{ __judge::run_and_exit(__judge_entry) }}\n\
                 #[used] #[unsafe(link_section = \"{CONSTRUCTORS}\")]\n\
                 static __JUDGE_START: extern \"C\" fn() = __judge_start;"
            );
        }
        format!(
            "{code}\n\
             mod __judge_main {{ pub fn main() {{ super::__judge_entry() }} }}\n\
             use self::__judge_main::*;\n"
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
        let call = self.entry.calls.join("` and `");
        let line = self.entry.line;
        let mut remedy = "; the setting `entry` changes that";
        if self.is_a_submission {
            remedy = "";
        }
        Some(format!(
            "{headline}\n --> {folder}{name}:{line}\n  \
             = note: the judge calls `{call}`{remedy}\n  \
             = note: it may return `()`, a value that is `Display`, a `Canvas`, \
             or a `Result` or `Option` of these\n\n"
        ))
    }

    fn function(&self) -> String {
        format!(
            "fn __judge_entry() {{\n\
             let __judge_file = crate::__judge::value_file({VALUE_VARIABLE:?});\n\
             {} crate::__judge::save_values(__judge_file) }}",
            self.statements()
        )
    }

    /// Makes the calls, and hands each value through the steps of `value.rs.txt`.
    fn statements(&self) -> String {
        let calls = &self.entry.calls;
        let mut code = String::from("    use crate::__judge::{Otherwise, Unsaved};\n");
        // A module that takes no input may read standard input for itself.
        if source::words(&calls.join(" ")).any(|word| word == "input") {
            code += "    let input: &str = &crate::__judge::input();\n";
        }
        let unwrap = "\n        .judge_result().judge_debug_result().judge_option()".repeat(2);
        let finish = format!(".judge_code().judge_unit().judge_text().0.save({IMAGE_FILE:?})");
        for call in calls {
            // A setting may end in a comment.
            let line_end = if call.contains("//") { "\n" } else { "" };
            let value = format!("crate::__judge::Value({call}{line_end})");
            code += &format!("    crate::__judge::saved({value}{unwrap}\n        {finish});\n");
        }
        code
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

/// For the root of a bundle whose solution is the module with this path.
pub fn bundled_crate_main(module: &str) -> String {
    format!("fn main() {{\n    {module}::__judge_entry()\n}}\n\n{BUNDLED_RUNTIME}")
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The calls, or else what the module lacks.
    fn calls(file: &str, code: &str) -> String {
        let program = Program::new(file.into(), Default::default());
        match EntryPoint::of(&program, code) {
            Ok(found) => found.entry.calls.join(" "),
            Err(why) => why.to_string(),
        }
    }

    #[test]
    fn the_first_rule_that_gives_a_call_chooses_the_entry() {
        for (code, expected) in [
            (
                "pub fn run() {} pub(crate) fn solve<'a>(_: &'a str) {}",
                "solve(input)",
            ),
            (
                "pub fn solve(n: u32) {} #[test] pub fn run() {} fn main() {}",
                "main()",
            ),
            ("pub fn p_7() {} pub fn sol() {}", "sol()"),
            (
                "pub fn solve(n: u8) {} pub fn part1() {} fn p_7() {}",
                "p_7()",
            ),
            (
                "pub fn part2(_: &str) {} pub fn part1(_: &str) {} pub fn other() {}",
                "part1(input) part2(input)",
            ),
            ("fn part_one() {} fn part_two() {}", "part_one() part_two()"),
            ("pub fn part_1() {} pub fn other() {}", "part_1()"),
            (
                "pub fn parse(_: &str) {} pub fn part1(_: &[u8]) {} pub fn part2(_: Vec<u8>) {}",
                "part1(&parse(input)) part2(parse(input))",
            ),
            (
                "pub fn sieve(n: u8) {} pub fn fast() {} fn slow() {}",
                "fast()",
            ),
        ] {
            assert_eq!(calls("P7.rs", code), expected, "{code}");
        }
        assert_eq!(calls("p7/mod.rs", "pub fn a() {} pub fn p7() {}"), "p7()");
    }

    #[test]
    fn a_module_with_no_entry_is_told_what_it_has() {
        for (code, words) in [
            ("fn sol() {}", "make `sol` a `pub fn`"),
            ("pub fn solve(n: u32) {}", "entry = \"solve(1000)\""),
            (
                "pub fn read(_: &str) {} pub fn part1(_: &[u8]) {}",
                "`part1` takes more",
            ),
            (
                "pub fn sum(n: u8) {} pub fn fast() {} pub fn slow() {} fn gcd() {}",
                "has `fast`, `slow`, `sum`; say what to call in judge.toml, \
                 as in entry = \"fast()\"",
            ),
            ("fn gcd() {}", "has `gcd`;"),
            ("const N: u8 = 1;", "needs `fn main` or `pub fn solve`"),
        ] {
            let message = calls("p7.rs", code);
            assert!(message.contains(words), "{message}");
        }
    }
}
