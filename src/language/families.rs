//! Lists the families, and finds that of a language or a program.

use std::path::PathBuf;
use std::sync::Arc;

use super::entry_calls::{EntryCalls, EntryRule};
use super::family::{Family, StartsIn};
use super::{c, go, java, javascript, python, rust, shell};
use crate::model::{Language, Program};

pub const FAMILIES: &[Family] = &[
    c::C_FAMILY,
    c::CPP_FAMILY,
    Family {
        name: "csharp",
        takes_all_sources: true,
        syntax: &StartsIn("Main"),
        ..Family::PLAIN
    },
    go::FAMILY,
    java::FAMILY,
    javascript::FAMILY,
    Family {
        name: "kotlin",
        takes_all_sources: true,
        syntax: &StartsIn("main"),
        ..Family::PLAIN
    },
    python::FAMILY,
    rust::FAMILY,
    shell::FAMILY,
];

pub fn named(name: &str) -> Option<&'static Family> {
    FAMILIES.iter().find(|family| family.name == name)
}

impl Language {
    pub fn family(&self) -> &'static Family {
        let family = self.family.as_deref().and_then(named);
        family.unwrap_or(&Family::PLAIN)
    }
}

impl Program {
    pub fn family(&self) -> &'static Family {
        self.language.family()
    }

    /// The program with its checks, as a debugger needs it.
    pub fn for_a_debugger(&self) -> Self {
        let mut program = self.with_checks().unwrap_or_else(|| self.clone());
        let language = Arc::make_mut(&mut program.language);
        let flags = self.family().debugger_flags.iter();
        language.flags.extend(flags.map(|&flag| flag.to_owned()));
        language.is_for_a_debugger = true;
        program
    }

    pub fn has_main(&self) -> bool {
        self.family().syntax.has_main(&self.main)
    }

    /// Whether the program is Rust with no `main`, and with a function that the judge can call.
    pub fn is_module(&self) -> bool {
        rust::entry_point(self).is_some()
    }

    /// Whether the program is a module by more than a guess, and so no other program's helper.
    pub fn has_a_named_entry(&self) -> bool {
        let entry = self.entry_calls();
        entry.is_some_and(|entry| entry.rule != EntryRule::OnlyFunction)
    }

    /// What the judge calls, if the program is a module in any language.
    pub fn entry_calls(&self) -> Option<EntryCalls> {
        self.family().syntax.entry(self)
    }

    /// Whether the program may be linked with the sources beside it.
    pub fn is_linkable(&self) -> bool {
        self.family().link_rank.is_some()
    }

    /// The files that the main source includes.
    pub fn includes(&self) -> Vec<PathBuf> {
        self.family().syntax.includes(&self.main)
    }

    /// The files that any of the sources includes.
    pub fn headers(&self) -> Vec<PathBuf> {
        let syntax = self.family().syntax;
        self.sources()
            .flat_map(|source| syntax.includes(source))
            .collect()
    }
}
