//! A language, as its table and the user's settings describe it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// How to build and run sources of one kind. Commands are argument lists with `{placeholders}`.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub struct Language {
    pub name: String,
    /// The compiler's name, in a named variant of the language.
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
    /// The run-time checks of `debug` are already in the commands.
    pub is_checked: bool,
    /// It is built with all that a debugger needs, and is not optimised.
    pub is_for_a_debugger: bool,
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
    /// Without a named compiler, this is the language's own name.
    pub fn compiler_name(&self) -> &str {
        self.compiler.as_ref().unwrap_or(&self.name)
    }

    /// The language with its run-time checks turned on. `None` when it has none.
    pub fn with_checks(&self) -> Option<Self> {
        if self.debug == Checks::default() {
            return None;
        }
        let checks = self.debug.clone();
        let mut checked = self.clone();
        checked.flags.extend(checks.flags);
        checked.run.splice(1..1, checks.run_flags);
        checked.env.extend(checks.env);
        checked.is_checked = true;
        Some(checked)
    }

    pub fn build_command(&self) -> Vec<String> {
        [&self.build[..], &self.flags].concat()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn checks_add_their_flags_before_the_source() {
        let mut java = Language {
            build: vec!["javac".into()],
            run: vec!["java".into(), "Main".into()],
            ..Language::default()
        };
        assert_eq!(java.with_checks(), None);

        java.debug.flags = vec!["-g".into()];
        java.debug.run_flags = vec!["-ea".into()];
        let checked = java.with_checks().unwrap();
        assert!(checked.is_checked);
        assert_eq!(checked.build_command(), ["javac", "-g"]);
        assert_eq!(checked.run, ["java", "-ea", "Main"]);
    }
}
