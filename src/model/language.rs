use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// How to build and run sources of one kind. Commands are argument lists with `{placeholders}`.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub struct Language {
    pub name: String,
    /// Set in a named variant of the language.
    pub compiler: Option<String>,
    /// Names the code in `language/` that goes with it.
    pub family: Option<String>,
    pub wrapper: Option<Wrapper>,
    pub extensions: Vec<String>,
    /// Compiles, or only checks the syntax. Empty when there is nothing to do.
    pub build: Vec<String>,
    /// Appended to `build`.
    pub flags: Vec<String>,
    /// The user has changed `build`, which may now read files that the compiler does not report.
    pub has_custom_build: bool,
    pub run: Vec<String>,
    /// Arguments that make the compiler and the interpreter print their versions.
    pub version: Vec<String>,
    pub env: BTreeMap<String, String>,
    /// What the runtime prints when it is refused memory.
    pub out_of_memory: Vec<String>,
    pub debug: Checks,
    /// The checks are in its commands.
    pub is_checked: bool,
}

/// What turns on a language's run-time checks.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Checks {
    /// Appended to `build`.
    pub flags: Vec<String>,
    /// These follow the first word of `run`.
    pub run_flags: Vec<String>,
    pub env: BTreeMap<String, String>,
}

/// What an online judge puts around a source. Each is for one family.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Wrapper {
    /// C++: the standard streams are untied before `main`.
    FastInput,
    /// Java: the file gets a fixed name, and the class `Main` is run.
    ClassMain,
    /// Python: a function problem's driver is not `__main__` either.
    Imported,
    /// Python: the source is imported, and a case is code that runs after it.
    Calls,
}

impl Language {
    /// A language is its own compiler.
    pub fn compiler_name(&self) -> &str {
        self.compiler.as_ref().unwrap_or(&self.name)
    }

    /// `None` when it has no checks.
    pub fn with_checks(&self) -> Option<Self> {
        let (
            mut checked,
            Checks {
                flags,
                run_flags,
                env,
            },
        ) = (self.clone(), self.debug.clone());
        checked.flags.extend(flags);
        checked.run.splice(1..1, run_flags);
        checked.env.extend(env);
        (self.debug != Checks::default()).then_some(Self {
            is_checked: true,
            ..checked
        })
    }

    pub fn build_command(&self) -> Vec<String> {
        [&self.build[..], &self.flags].concat()
    }
}
