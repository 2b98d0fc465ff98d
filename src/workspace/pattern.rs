//! Globs over the names of problems, solutions and cases.

use std::collections::{BTreeSet, HashMap};

use globset::{GlobBuilder, GlobMatcher};
use serde::{Deserialize, Serialize};

use crate::support::visible::visible;
use crate::support::words;

/// A glob, in which `*` crosses folders. It also matches its own text, and the name that is shown as that text.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub struct Pattern {
    text: String,
    glob: Option<GlobMatcher>,
}

/// Tests a name against many patterns at once. A shell or a format may give one for each name.
#[derive(Default)]
pub struct Patterns<'a> {
    plain: HashMap<&'a str, Vec<usize>>,
    others: Vec<(usize, &'a Pattern)>,
}

impl Pattern {
    /// Text that is no valid glob matches only itself.
    pub fn new(text: impl Into<String>) -> Self {
        let text = text.into();
        let is_glob = text.contains(['*', '?', '[', '{']);
        let glob = is_glob
            .then(|| GlobBuilder::new(&text).build().ok())
            .flatten()
            .map(|glob| glob.compile_matcher());
        Self { text, glob }
    }

    pub fn literal(text: &str) -> Self {
        Self {
            text: text.to_owned(),
            glob: None,
        }
    }

    pub fn starting_with(prefix: &str) -> Self {
        Self::new(format!("{}*", globset::escape(prefix)))
    }

    pub fn matches(&self, name: &str) -> bool {
        self.text == name
            || (self.text.contains('\\') && self.text == visible(name))
            || self.glob.as_ref().is_some_and(|glob| glob.is_match(name))
    }

    /// If it matches none of the names: itself and the nearest name, for a message.
    pub fn miss<'a>(&self, names: impl Iterator<Item = &'a str> + Clone) -> Option<String> {
        let is_missing = !names.clone().any(|name| self.matches(name));
        is_missing.then(|| format!("`{}`{}", self.text, words::nearest(&self.text, names)))
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }
}

impl From<String> for Pattern {
    fn from(text: String) -> Self {
        Self::new(text)
    }
}

impl From<Pattern> for String {
    fn from(pattern: Pattern) -> Self {
        pattern.text
    }
}

impl<'a> Patterns<'a> {
    pub fn new(patterns: impl IntoIterator<Item = &'a Pattern>) -> Self {
        let mut all = Self::default();
        for (index, pattern) in patterns.into_iter().enumerate() {
            match pattern.glob.is_none() && !pattern.text.contains('\\') {
                true => all.plain.entry(&pattern.text).or_default().push(index),
                false => all.others.push((index, pattern)),
            }
        }
        all
    }

    /// The indices of those that match.
    pub fn matching(&self, name: &str) -> BTreeSet<usize> {
        let others = self
            .others
            .iter()
            .filter(|(_, pattern)| pattern.matches(name))
            .map(|(index, _)| index);
        self.plain
            .get(name)
            .into_iter()
            .flatten()
            .chain(others)
            .copied()
            .collect()
    }
}
