//! The `/.../` that describes a string, and the matching of it.
//!
//! Its counts may name values, so no library of regular expressions could compile it beforehand.

use super::expression::{Expression, NameId};
use super::number::Number;
use super::rows::{RowSet, fingerprint};

#[derive(Debug, Clone)]
pub enum TextPattern {
    Class(CharacterClass),
    Sequence(Vec<TextPattern>),
    Choice(Vec<TextPattern>),
    Repeated {
        inner: Box<TextPattern>,
        least: Expression,
        most: Option<Expression>,
    },
}

#[derive(Debug, Clone)]
pub struct CharacterClass {
    ranges: Vec<(char, char)>,
    is_negated: bool,
    /// What is drawn from. A negated class gives only printable ASCII.
    pub alphabet: Vec<char>,
}

/// Follows every way of matching at once, so it never backtracks.
pub struct PatternMatcher<'a> {
    pub text: &'a [char],
    pub by_name: &'a [Number],
    pub index: usize,
    /// The steps that are left. With none, nothing matches.
    pub fuel: &'a mut usize,
}

/// A range as wide as all of Chinese is drawn only from its start.
const MOST_DRAWN_FROM_A_RANGE: usize = 256;

impl TextPattern {
    /// The names in its counts.
    pub fn names(&self) -> Vec<NameId> {
        match self {
            Self::Class(_) => Vec::new(),
            Self::Sequence(parts) | Self::Choice(parts) => {
                parts.iter().flat_map(Self::names).collect()
            }
            Self::Repeated { inner, least, most } => {
                let mut names = inner.names();
                names.extend(least.names());
                names.extend(most.iter().flat_map(Expression::names));
                names
            }
        }
    }
}

impl CharacterClass {
    pub fn of(ranges: Vec<(char, char)>) -> Self {
        let mut alphabet = Vec::new();
        for &(first, last) in &ranges {
            alphabet.extend((first..=last).take(MOST_DRAWN_FROM_A_RANGE));
        }
        Self {
            ranges,
            is_negated: false,
            alphabet,
        }
    }

    pub fn all_but(ranges: Vec<(char, char)>) -> Self {
        let mut class = Self {
            ranges,
            is_negated: true,
            alphabet: Vec::new(),
        };
        // Small inputs take from the start, and letters are the easiest to read.
        for character in ('a'..='~').chain(' '..'a') {
            if class.contains(character) {
                class.alphabet.push(character);
            }
        }
        class
    }

    fn contains(&self, character: char) -> bool {
        let mut ranges = self.ranges.iter();
        ranges.any(|&(first, last)| first <= character && character <= last) != self.is_negated
    }
}

/// The value of a count. A negative one is zero.
pub fn count_of(count: &Expression, by_name: &[Number], index: usize) -> usize {
    let value = count.value(by_name, index).floor(0).max(0);
    usize::try_from(value).unwrap_or(usize::MAX)
}

impl PatternMatcher<'_> {
    /// Where a match may end, if it begins at one of `starts`. Both lists are ascending.
    pub fn ends(&mut self, pattern: &TextPattern, starts: Vec<usize>) -> Vec<usize> {
        *self.fuel = self.fuel.saturating_sub(1 + starts.len());
        if *self.fuel == 0 {
            return Vec::new();
        }
        match pattern {
            TextPattern::Class(class) => self.ends_of_run(class, &starts, 1, 1),
            TextPattern::Sequence(parts) => {
                let mut places = starts;
                for part in parts {
                    places = self.ends(part, places);
                }
                places
            }
            TextPattern::Choice(options) => {
                let mut ends = Vec::new();
                for option in options {
                    ends.extend(self.ends(option, starts.clone()));
                }
                ends.sort_unstable();
                ends.dedup();
                ends
            }
            TextPattern::Repeated { inner, least, most } => {
                let least = count_of(least, self.by_name, self.index);
                let most = match most {
                    Some(most) => count_of(most, self.by_name, self.index),
                    None => usize::MAX,
                };
                match &**inner {
                    TextPattern::Class(class) => self.ends_of_run(class, &starts, least, most),
                    _ => self.ends_of_repeats(inner, starts, least, most),
                }
            }
        }
    }

    fn ends_of_run(
        &mut self,
        class: &CharacterClass,
        starts: &[usize],
        least: usize,
        most: usize,
    ) -> Vec<usize> {
        let mut ends: Vec<usize> = Vec::new();
        let mut reach = 0;
        for &start in starts {
            reach = reach.max(start);
            let limit = start.saturating_add(most).min(self.text.len());
            while reach < limit && class.contains(self.text[reach]) {
                reach += 1;
                *self.fuel = self.fuel.saturating_sub(1);
            }
            let first_new = ends.last().map_or(0, |last| last + 1);
            ends.extend(start.saturating_add(least).max(first_new)..=reach);
        }
        ends
    }

    fn ends_of_repeats(
        &mut self,
        inner: &TextPattern,
        starts: Vec<usize>,
        least: usize,
        most: usize,
    ) -> Vec<usize> {
        let mut ends = Vec::new();
        let mut seen = RowSet::default();
        let mut places = starts;
        for count in 0..=most {
            if count >= least {
                places.retain(|&place| seen.insert(fingerprint([place as i128])));
                ends.extend(&places);
            }
            if places.is_empty() {
                break;
            }
            places = self.ends(inner, places);
        }
        ends.sort_unstable();
        ends
    }
}
