//! Reads the values in one line of an input.

use std::ops::Range;

use super::lists::{fault_at_the_end, shown_clash};
use super::outline::Outliner;
use super::violation::{Violation, shown_values};
use super::words::{self, Unread};
use crate::spec::bounds::Extremes;
use crate::spec::expression::{NameId, RuleText};
use crate::spec::pattern::{PatternMatcher, TextPattern};
use crate::spec::rows::fingerprint_of_text;
use crate::spec::tree::{Field, Item, ItemContent, LayoutLine, Length, ListId, Spec};
use crate::spec::values::Values;
use crate::support::words::counted;

pub struct LineReader<'a> {
    spec: &'a Spec,
    values: Values<'a>,
    /// Only the shrinker asks for one.
    pub outliner: Option<Outliner>,
    pub extremes: Extremes,
    /// No line is extra or left out, and no number has a needless zero.
    pub is_tidy: bool,
    /// The steps that are left. Only a spec with many ways to read one line runs out.
    pub fuel: usize,

    text: &'a str,
    line: usize,
    /// Where the line starts in the input.
    offset: usize,
    /// The line's single values so far. They are kept once all of it fits.
    pending: Vec<NameId>,
}

/// A line does not fit, from this place on.
pub struct Mismatched {
    position: usize,
    pub violation: Violation,
}

impl Mismatched {
    pub fn or_further(self, other: Option<Self>) -> Self {
        match other {
            Some(other) if other.position >= self.position => other,
            _ => self,
        }
    }

    pub fn has_begun(&self) -> bool {
        self.position > 0
    }
}

impl<'a> LineReader<'a> {
    pub fn new(spec: &'a Spec, fuel: usize) -> Self {
        Self {
            spec,
            values: Values::new(spec),
            outliner: None,
            extremes: Extremes::default(),
            is_tidy: true,
            fuel,
            text: "",
            line: 1,
            offset: 0,
            pending: Vec::new(),
        }
    }

    pub fn start_line(&mut self, text: &'a str, line: usize, offset: usize) {
        self.text = text;
        self.line = line;
        self.offset = offset;
    }

    pub fn read(&mut self, line: &LayoutLine, index: usize) -> Result<(), Mismatched> {
        self.pending.clear();
        self.items(&line.items, 0, index)?;
        while let Some(name) = self.pending.pop() {
            self.keep(name, self.text.len(), index)?;
        }
        Ok(())
    }

    /// The most turns that a list may take.
    pub fn count(&self, list: ListId, index: usize) -> Result<usize, Violation> {
        let Length::Counted(count) = &self.spec.lists[list].length else {
            return Ok(usize::MAX);
        };
        let value = count.value(&self.values.by_name, index).floor(0);
        if value < 0 {
            let names = shown_values(self.spec, &count.names(), &self.values.units);
            return Err(self.violation(format!("{names}, so a count is {value}"), None));
        }
        Ok(usize::try_from(value).unwrap_or(usize::MAX))
    }

    pub fn start_list(&mut self, list: ListId) {
        self.values.start_list(list);
        if let Some(outliner) = &mut self.outliner {
            outliner.start_list(self.spec, list);
        }
    }

    /// `place` is in the whole input.
    pub fn end_turn(&mut self, list: ListId, place: Range<usize>) {
        if let Some(outliner) = &mut self.outliner {
            outliner.see_turn(list, place);
        }
    }

    pub fn end_list(&self, list: ListId) -> Result<(), Violation> {
        for (id, rule) in self.spec.list_rules.iter().enumerate() {
            if rule.list == list
                && let Some(what) = fault_at_the_end(self.spec, id, &self.values)
            {
                return Err(self.violation(what, Some(&rule.rule)));
            }
        }
        Ok(())
    }

    fn keep(&mut self, name: NameId, position: usize, index: usize) -> Result<(), Mismatched> {
        self.extremes.see(name, self.values.units[name]);
        if !self.spec.names[name].is_kept {
            return Ok(());
        }
        if let Some(rule) = self.values.clash(name) {
            let what = shown_clash(self.spec, rule, &self.values);
            return Err(self.mismatch(position, what, Some(&rule.rule)));
        }
        self.values.keep(name, index);
        Ok(())
    }

    fn items(
        &mut self,
        items: &[Item],
        mut position: usize,
        index: usize,
    ) -> Result<(), Mismatched> {
        let spec = self.spec;
        for (done, item) in items.iter().enumerate() {
            if item.follows_a_space && !words::is_between_words(self.text, position) {
                return Err(self.leftover("a space", position));
            }
            position = match &item.kind {
                ItemContent::Literal(literal) => self.literal(literal, position)?,
                ItemContent::Array(field, list) => {
                    self.array(&spec.fields[*field], *list, position, index)?
                }
                ItemContent::Value(field) => {
                    let field = &spec.fields[*field];
                    if let Some(pattern) = &spec.names[field.name].pattern {
                        return self.string(field, pattern, &items[done + 1..], position, index);
                    }
                    self.pending.push(field.name);
                    self.number(field, position, index)?
                }
            };
        }
        if words::next_start(self.text, position) < self.text.len() {
            return Err(self.leftover("the end of the line", position));
        }
        Ok(())
    }

    fn literal(&self, literal: &str, position: usize) -> Result<usize, Mismatched> {
        let start = words::next_start(self.text, position);
        if !self.text[start..].starts_with(literal.trim()) {
            return Err(self.expected(&format!("`{literal}`"), position));
        }
        Ok(start + literal.trim().len())
    }

    fn number(
        &mut self,
        field: &Field,
        position: usize,
        index: usize,
    ) -> Result<usize, Mismatched> {
        let name = &self.spec.names[field.name];
        let start = words::next_start(self.text, position);
        let (units, length) = match words::number(&self.text.as_bytes()[start..], name.decimals) {
            Ok(read) => read,
            Err(unread) => {
                let kind = match (unread, name.decimals) {
                    (Unread::TooLarge, _) => "a number within 128 bits".to_owned(),
                    (_, 0) => "an integer".to_owned(),
                    (_, most) => format!("a number with at most {}", counted(most, "decimal")),
                };
                return Err(self.expected(&format!("`{}`, {kind}", name.text), position));
            }
        };
        self.is_tidy &= !words::has_a_needless_zero(&self.text.as_bytes()[start..], units);
        self.values.set(field.name, units);
        if let Some(broken) = self.values.broken(field, index) {
            let mut names = broken.names();
            names.reverse();
            let mut what = shown_values(self.spec, &names, &self.values.units);
            if broken.uses_index() && index > 0 {
                what += &format!(" and i is {index}");
            }
            return Err(self.mismatch(start + length, what, Some(&broken.rule)));
        }
        if let Some(outliner) = &mut self.outliner {
            outliner.see_number(
                field.name,
                self.offset + start..self.offset + start + length,
            );
        }
        Ok(start + length)
    }

    fn array(
        &mut self,
        field: &Field,
        list: ListId,
        mut position: usize,
        index: usize,
    ) -> Result<usize, Mismatched> {
        let name = &self.spec.names[field.name];
        let count = self.count(list, index);
        let count = count.map_err(|violation| Mismatched {
            position,
            violation,
        })?;
        self.start_list(list);
        for turn in 0..count {
            if words::next_start(self.text, position) == self.text.len() {
                let wanted = counted(count, "value");
                let what = format!("expected {wanted} of `{}`, found {turn}", name.text);
                return Err(self.mismatch(position, what, None));
            }
            if turn > 0 && !words::is_between_words(self.text, position) {
                return Err(self.leftover("a space", position));
            }
            let start = words::next_start(self.text, position);
            position = match &name.pattern {
                Some(pattern) => self.word(field, pattern, position, turn + 1)?,
                None => self.number(field, position, turn + 1)?,
            };
            self.end_turn(list, self.offset + start..self.offset + position);
            self.keep(field.name, position, turn + 1)?;
        }
        let ending = self.end_list(list);
        ending.map_err(|violation| Mismatched {
            position,
            violation,
        })?;
        Ok(position)
    }

    /// A string in an array holds no space.
    fn word(
        &mut self,
        field: &Field,
        (pattern, rule): &(TextPattern, RuleText),
        position: usize,
        index: usize,
    ) -> Result<usize, Mismatched> {
        let start = words::next_start(self.text, position);
        let word = words::word_at(self.text, start);
        if self.lengths_matched(pattern, word, index).last() != Some(&word.len()) {
            return Err(self.unmatched(field, rule, position, word));
        }
        self.values.units[field.name] = fingerprint_of_text(word);
        Ok(start + word.len())
    }

    /// A string may hold spaces and punctuation, so only the `rest` of the line tells where it ends.
    fn string(
        &mut self,
        field: &Field,
        (pattern, rule): &(TextPattern, RuleText),
        rest: &[Item],
        position: usize,
        index: usize,
    ) -> Result<(), Mismatched> {
        let line = self.text;
        let values_before = self.pending.len();
        let mut furthest = None;
        for start in words::starts_of_a_string(line, position) {
            let lengths = self.lengths_matched(pattern, &line[start..], index);
            for end in lengths.into_iter().rev().map(|length| start + length) {
                if self.fuel == 0 || !words::may_come_next(rest.first(), line, end) {
                    continue;
                }
                self.fuel = self.fuel.saturating_sub(1 + end - start);
                self.values.units[field.name] = fingerprint_of_text(line[start..end].trim());
                self.pending.truncate(values_before);
                self.pending.push(field.name);
                match self.items(rest, end, index) {
                    Ok(()) => return Ok(()),
                    Err(mismatch) => furthest = Some(mismatch.or_further(furthest)),
                }
            }
        }
        let found = match rest {
            [] => line[position..].trim(),
            _ => words::word_at(line, words::next_start(line, position)),
        };
        Err(furthest.unwrap_or_else(|| self.unmatched(field, rule, position, found)))
    }

    /// The lengths in bytes of the starts of `text` that match, in ascending order.
    fn lengths_matched(&mut self, pattern: &TextPattern, text: &str, index: usize) -> Vec<usize> {
        let characters: Vec<char> = text.chars().collect();
        self.fuel = self.fuel.saturating_sub(characters.len());
        let mut matcher = PatternMatcher {
            text: &characters,
            by_name: &self.values.by_name,
            index,
            fuel: &mut self.fuel,
        };
        let ends = matcher.ends(pattern, vec![0]);
        if characters.len() == text.len() {
            return ends;
        }
        let mut offsets: Vec<_> = text.char_indices().map(|(offset, _)| offset).collect();
        offsets.push(text.len());
        ends.into_iter().map(|end| offsets[end]).collect()
    }

    fn unmatched(
        &self,
        field: &Field,
        rule: &RuleText,
        position: usize,
        found: &str,
    ) -> Mismatched {
        let name = &self.spec.names[field.name].text;
        let length = counted(found.chars().count(), "character");
        let what = format!("{name} is {} ({length})", words::quoted(found));
        self.mismatch(position, what, Some(rule))
    }

    /// The line goes on where a value should have ended.
    fn leftover(&self, wanted: &str, position: usize) -> Mismatched {
        let mut mismatch = self.expected(wanted, position);
        if words::is_at_a_decimal_point(self.text, position) {
            mismatch.violation.what += "; a name is an integer unless `decimals` lists it";
        }
        mismatch
    }

    fn expected(&self, wanted: &str, position: usize) -> Mismatched {
        let found = match words::word_at(self.text, words::next_start(self.text, position)) {
            "" => "but the line ends".to_owned(),
            word => format!("found {}", words::quoted(word)),
        };
        self.mismatch(position, format!("expected {wanted}, {found}"), None)
    }

    fn mismatch(&self, position: usize, what: String, rule: Option<&RuleText>) -> Mismatched {
        Mismatched {
            position,
            violation: self.violation(what, rule),
        }
    }

    fn violation(&self, what: String, rule: Option<&RuleText>) -> Violation {
        Violation {
            line: self.line,
            what,
            rule: rule.cloned(),
        }
    }
}
