//! Globs over the names of problems, solutions and cases.

use std::collections::{BTreeSet, HashMap};

use globset::{Glob, GlobMatcher};
use serde::{Deserialize, Serialize};

use crate::support::visible::visible;
use crate::support::words;

/// A glob, in which `*` crosses folders.
///
/// It also matches its own text, and the name that is shown as that text.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub struct Pattern {
    text: String,
    glob: Option<GlobMatcher>,
}

/// Tests a name against many patterns at once. A shell or a format may give one for each name.
#[derive(Default)]
pub struct Patterns<'a> {
    /// The indices of the patterns that match only their own text, by that text.
    plain: HashMap<&'a str, Vec<usize>>,
    others: Vec<(usize, &'a Pattern)>,
}

impl Pattern {
    /// Text that is no valid glob matches only itself.
    pub fn new(text: impl Into<String>) -> Self {
        let text = text.into();
        if !text.contains(['*', '?', '[', '{']) {
            return Self { text, glob: None };
        }
        let glob = Glob::new(&text).ok().map(|glob| glob.compile_matcher());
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
            || (self.has_escapes() && self.text == visible(name))
            || self.glob.as_ref().is_some_and(|glob| glob.is_match(name))
    }

    /// If the pattern matches none of the names: its text and the nearest name, for a message.
    pub fn miss<'a>(&self, names: impl Iterator<Item = &'a str> + Clone) -> Option<String> {
        if names.clone().any(|name| self.matches(name)) {
            return None;
        }
        let nearest = words::nearest(&self.text, names);
        Some(format!("`{}`{nearest}", self.text))
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    fn has_escapes(&self) -> bool {
        self.text.contains('\\')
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
            if pattern.glob.is_none() && !pattern.has_escapes() {
                all.plain.entry(&pattern.text).or_default().push(index);
            } else {
                all.others.push((index, pattern));
            }
        }
        all
    }

    /// The indices of the patterns that match.
    pub fn matching(&self, name: &str) -> BTreeSet<usize> {
        let mut indices = BTreeSet::new();
        if let Some(plain) = self.plain.get(name) {
            indices.extend(plain);
        }
        for (index, pattern) in &self.others {
            if pattern.matches(name) {
                indices.insert(*index);
            }
        }
        indices
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_is_a_glob_and_also_its_own_text() {
        for (pattern, name, matches) in [
            ("big", "big", true),
            ("big", "big-1", false),
            ("big-*", "big-1", true),
            ("*1", "secret/group/1", true),
            ("{a,b}?", "b2", true),
            ("a[1]", "a1", true),
            ("a[1]", "a[1]", true),
            ("a[", "a[", true),
            ("a[", "a", false),
        ] {
            let pattern = Pattern::new(pattern);
            assert_eq!(pattern.matches(name), matches, "{pattern:?} {name}");
        }
    }

    #[test]
    fn a_prefix_is_no_glob() {
        assert!(Pattern::starting_with("a[1]/").matches("a[1]/x"));
        assert!(!Pattern::starting_with("a[1]/").matches("a1/x"));
    }

    #[test]
    fn many_patterns_give_the_indices_of_those_that_match() {
        let patterns = ["a*", "b", "ab", "ab"].map(Pattern::new);
        assert_eq!(Patterns::new(&patterns).matching("ab"), [0, 2, 3].into());
    }
}
