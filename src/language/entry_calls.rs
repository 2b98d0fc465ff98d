//! Chooses which functions of a module the judge calls. Rust and Python write a call alike.

use std::fmt;
use std::path::Path;

use crate::support::{files, words};

/// The first that a module has is its entry.
pub const NAMES: [&str; 6] = ["solve", "solution", "run", "answer", "sol", "main"];
/// A puzzle's two parts, by what [`letters_of`] leaves of their names.
const PARTS: [[&str; 2]; 2] = [["part1", "part2"], ["partone", "parttwo"]];
/// The function that makes the parts' argument out of the input.
pub const PARSER: &str = "parse";

pub struct EntryCalls {
    /// Expressions, in which `input` is the case's text. Their values are printed a line each.
    pub calls: Vec<String>,
    /// The line of the first function that is called.
    pub line: usize,
    pub rule: EntryRule,
}

/// What chose the calls.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum EntryRule {
    Setting,
    UsualName,
    FileName,
    Parts,
    /// This is a guess, since a helper may have a single public function too.
    OnlyFunction,
}

/// A function at the top level of a module.
#[derive(Clone)]
pub struct TopFunction {
    pub name: String,
    pub line: usize,
    pub is_public: bool,
    pub takes: Takes,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Takes {
    Nothing,
    Input,
    OneValue,
    OneReference,
    Several,
}

/// Why a module has no entry. Each has the functions that might be meant.
pub enum NoEntry {
    Private(TopFunction),
    NeedsArguments(TopFunction),
    NoneOrSeveral(Vec<TopFunction>),
}

impl EntryCalls {
    /// `setting` is the problem's `entry`.
    pub fn choose(
        file: &Path,
        functions: &[TopFunction],
        setting: Option<&str>,
    ) -> Result<Self, NoEntry> {
        if let Some(call) = setting {
            return Ok(Self::as_set(call, functions));
        }
        let usual: Vec<_> = NAMES.iter().filter_map(|it| named(it, functions)).collect();
        for function in &usual {
            if (function.is_public || function.name == "main")
                && let Some(entry) = Self::of_one(function, EntryRule::UsualName)
            {
                return Ok(entry);
            }
        }
        let own_name = letters_of(&module_name(file));
        if let Some(function) = spelt_like(&own_name, functions)
            && let Some(entry) = Self::of_one(function, EntryRule::FileName)
        {
            return Ok(entry);
        }
        if let Some(parts) = parts_among(functions) {
            return Self::of_parts(&parts, functions);
        }
        Self::of_the_only(functions).ok_or_else(|| NoEntry::of(usual.first().copied(), functions))
    }

    fn as_set(call: &str, functions: &[TopFunction]) -> Self {
        let called = functions
            .iter()
            .find(|function| call.contains(&format!("{}(", function.name)));
        Self {
            calls: vec![call.to_owned()],
            line: called.map_or(1, |function| function.line),
            rule: EntryRule::Setting,
        }
    }

    fn of_one(function: &TopFunction, rule: EntryRule) -> Option<Self> {
        Some(Self {
            calls: vec![function.call()?],
            line: function.line,
            rule,
        })
    }

    fn of_parts(parts: &[&TopFunction], functions: &[TopFunction]) -> Result<Self, NoEntry> {
        let parsed = named(PARSER, functions).and_then(TopFunction::call);
        let mut calls = Vec::new();
        for &part in parts {
            let name = &part.name;
            let call = match (part.takes, &parsed) {
                (Takes::OneValue, Some(parsed)) => Some(format!("{name}({parsed})")),
                (Takes::OneReference, Some(parsed)) => Some(format!("{name}(&{parsed})")),
                _ => part.call(),
            };
            calls.push(call.ok_or_else(|| NoEntry::NeedsArguments(part.clone()))?);
        }
        Ok(Self {
            calls,
            line: parts[0].line,
            rule: EntryRule::Parts,
        })
    }

    fn of_the_only(functions: &[TopFunction]) -> Option<Self> {
        let mut callable = functions
            .iter()
            .filter(|function| function.is_public)
            .filter_map(|function| Self::of_one(function, EntryRule::OnlyFunction));
        match (callable.next(), callable.next()) {
            (only, None) => only,
            _ => None,
        }
    }
}

impl TopFunction {
    /// `None` when the function takes anything but the input.
    fn call(&self) -> Option<String> {
        match self.takes {
            Takes::Nothing => Some(format!("{}()", self.name)),
            Takes::Input => Some(format!("{}(input)", self.name)),
            _ => None,
        }
    }

    /// A call for the user to copy, or to adjust.
    fn example_call(&self) -> String {
        self.call()
            .unwrap_or_else(|| format!("{}(1000)", self.name))
    }
}

impl NoEntry {
    /// `usual` is the module's first function with one of the [`NAMES`].
    fn of(usual: Option<&TopFunction>, functions: &[TopFunction]) -> Self {
        match usual {
            Some(function) if function.call().is_some() => Self::Private(function.clone()),
            Some(function) => Self::NeedsArguments(function.clone()),
            None => {
                let mut listed = functions.to_vec();
                if listed.iter().any(|function| function.is_public) {
                    listed.retain(|function| function.is_public);
                }
                listed.sort_by_key(|function| function.call().is_none());
                Self::NoneOrSeveral(listed)
            }
        }
    }
}

impl fmt::Display for NoEntry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let first = match self {
            Self::Private(function) => return write!(f, "make `{}` a `pub fn`", function.name),
            Self::NeedsArguments(function) => {
                write!(f, "`{}` takes more than the input as `&str`", function.name)?;
                function
            }
            Self::NoneOrSeveral(functions) => {
                let Some(first) = functions.first() else {
                    return write!(f, "a solution needs `fn main` or `pub fn solve`");
                };
                let names = functions.iter().map(|it| format!("`{}`", it.name));
                write!(f, "it has no `main`, but has {}", words::some_of(names))?;
                first
            }
        };
        let call = first.example_call();
        write!(
            f,
            "; say what to call in judge.toml, as in entry = \"{call}\""
        )
    }
}

pub fn is_a_part(name: &str) -> bool {
    PARTS.as_flattened().contains(&letters_of(name).as_str())
}

/// The second part may be missing, as it is until the first is solved.
fn parts_among(functions: &[TopFunction]) -> Option<Vec<&TopFunction>> {
    PARTS.iter().find_map(|[first, second]| {
        let mut parts = vec![spelt_like(first, functions)?];
        parts.extend(spelt_like(second, functions));
        Some(parts)
    })
}

fn named<'a>(name: &str, functions: &'a [TopFunction]) -> Option<&'a TopFunction> {
    functions.iter().find(|function| function.name == name)
}

fn spelt_like<'a>(letters: &str, functions: &'a [TopFunction]) -> Option<&'a TopFunction> {
    functions.iter().find(|it| letters_of(&it.name) == letters)
}

/// A `mod.rs` is named by its folder.
fn module_name(file: &Path) -> String {
    match file.parent() {
        Some(folder) if file.ends_with("mod.rs") => files::name_of(folder),
        _ => files::stem_of(file),
    }
}

fn letters_of(name: &str) -> String {
    name.to_lowercase().replace(['_', '-'], "")
}
