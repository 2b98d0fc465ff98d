//! Why an input does not obey a spec.

use std::fmt;

use crate::spec::expression::{NameId, RuleText};
use crate::spec::number::shown_units;
use crate::spec::tree::Spec;

#[derive(Debug, Clone)]
pub struct Violation {
    /// The input's line, from 1.
    pub line: usize,
    pub what: String,
    /// It has none if the input breaks the layout.
    pub rule: Option<RuleText>,
}

impl fmt::Display for Violation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}: {}", self.line, self.what)?;
        match &self.rule {
            Some(rule) => write!(f, ", which breaks `{}`", rule.text),
            None => Ok(()),
        }
    }
}

/// As in `u is 7 and n is 5`.
pub fn shown_values(spec: &Spec, names: &[NameId], units: &[i128]) -> String {
    let mut shown = Vec::new();
    for &name in names {
        let value = shown_units(units[name], spec.names[name].decimals);
        shown.push(format!("{} is {value}", spec.names[name].text));
    }
    shown.join(" and ")
}
