//! A problem's `input.spec`, read from its file.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, anyhow};

use crate::model::Problem;
use crate::spec::{self, DrawError, Extremes, Spec};
use crate::support::{clean, words};
use crate::workspace::Workspace;

pub struct SpecFile {
    /// Its path, as messages show it.
    pub name: String,
    pub spec: Spec,
    /// The extremes of the inputs that it has accepted.
    seen: Mutex<Extremes>,
}

impl SpecFile {
    /// `None` if the problem has no spec.
    pub fn of(workspace: &Workspace, problem: &Problem) -> Result<Option<Self>> {
        let Some(path) = workspace.spec_of(problem) else {
            return Ok(None);
        };
        let name = workspace.shown(&path);
        let text = clean::read_settings(&path).with_context(|| format!("the spec {name}"))?;
        let spec = spec::parse(&text).map_err(|error| anyhow!("{name}:{error}"))?;
        Ok(Some(Self {
            name,
            spec,
            seen: Mutex::default(),
        }))
    }

    /// How the input breaks the spec, if it does. A case with no input file has an empty input.
    pub fn objection(&self, input: Option<&Path>) -> Result<Option<String>> {
        let mut bytes = Vec::new();
        if let Some(input) = input {
            let file = File::open(input)?;
            bytes.reserve(file.metadata()?.len() as usize);
            clean::decoded(file)?.read_to_end(&mut bytes)?;
        }
        let violation = match spec::check(&self.spec, &bytes) {
            Ok(extremes) => {
                let mut seen = self.seen.lock().unwrap_or_else(PoisonError::into_inner);
                seen.add(&extremes);
                return Ok(None);
            }
            Err(violation) => violation,
        };
        let name = &self.name;
        Ok(Some(match &violation.rule {
            Some(rule) => format!("{violation} ({name}:{})", rule.place.line),
            None => format!("{violation} ({name})"),
        }))
    }

    pub fn explain(&self, error: &DrawError) -> String {
        format!("{}:{error}", self.name)
    }

    /// It has none if every name is bounded.
    pub fn note_on_missing_bounds(&self) -> Option<String> {
        let names = spec::unbounded_names(&self.spec);
        if names.is_empty() {
            return None;
        }
        let names = words::some_of(names.iter().map(|name| format!("`{name}`")));
        Some(format!(
            "{} lacks a bound for {names}, so only small values are drawn",
            self.name
        ))
    }

    /// One for each bound that no input so far has come near.
    pub fn notes_on_unreached_bounds(&self) -> Vec<String> {
        let seen = self.seen.lock().unwrap_or_else(PoisonError::into_inner);
        let mut notes = Vec::new();
        for bound in spec::unreached_bounds(&self.spec, &seen) {
            notes.push(format!("{}: no case comes near {bound}", self.name));
        }
        notes
    }
}
