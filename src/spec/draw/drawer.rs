//! Follows the layout, and writes one input.

use super::graph::planned_ends;
use super::numbers::Picker;
use super::style::{Spread, Style, Turn};
use super::text::StringWriter;
use crate::spec::error::SpecPlace;
use crate::spec::expression::{NameId, RuleText};
use crate::spec::interval::UnitRange;
use crate::spec::number::write_units;
use crate::spec::pattern::{TextPattern, count_of};
use crate::spec::rows::fingerprint_of_text;
use crate::spec::tree::{
    Block, FieldId, ItemContent, LayoutLine, Length, ListId, ListRule, ListRuleKind, Spec,
};

pub const MAX_INPUT_BYTES: usize = 64 << 20;
/// How often a short line, or a string, is drawn again before the whole input is.
const TRIES: usize = 30;
const VALUES_IN_A_SHORT_LINE: usize = 1000;
/// From this many bytes of a repeat on, its whole length can be foreseen.
const ENOUGH_TO_FORESEE: usize = 1 << 20;

pub struct Drawer<'a> {
    spec: &'a Spec,
    pub picker: Picker<'a>,
    pub text: String,
    /// Turns of repeats, and parts of strings, that wrote nothing. They count towards the limit too.
    idle_steps: usize,
    /// The most turns that a list has had, or characters that a string has.
    pub longest_list: usize,
    /// For each name, the value that a graph's layout asks for in this turn.
    wishes: Vec<Option<i128>>,
}

pub enum DeadEnd<'a> {
    Unmet(&'a RuleText),
    /// The list or the string at this place makes the input too large.
    TooLarge(SpecPlace),
}

impl<'a> From<&'a RuleText> for DeadEnd<'a> {
    fn from(rule: &'a RuleText) -> Self {
        Self::Unmet(rule)
    }
}

impl<'a> Drawer<'a> {
    pub fn new(spec: &'a Spec, picker: Picker<'a>) -> Self {
        Self {
            spec,
            picker,
            text: String::new(),
            idle_steps: 0,
            longest_list: 0,
            wishes: vec![None; spec.names.len()],
        }
    }

    /// How much it has done, in values and characters.
    pub fn effort(&self) -> usize {
        self.picker.clock + (self.text.len() + self.idle_steps) / 8
    }

    pub fn blocks(&mut self, blocks: &[Block], turn: Turn) -> Result<(), DeadEnd<'a>> {
        for block in blocks {
            match block {
                Block::Line(line) => self.one_of(std::slice::from_ref(line), turn)?,
                Block::OneOf(options) => self.one_of(options, turn)?,
                Block::Repeat(list, body) => self.repeat(*list, body, turn)?,
            }
        }
        Ok(())
    }

    fn repeat(&mut self, list: ListId, body: &[Block], around: Turn) -> Result<(), DeadEnd<'a>> {
        let length = self.start_list(list, around)?;
        let picker = &mut self.picker;
        let by_name = &picker.values.by_name;
        let shape = picker.mix.graph;
        let ends = planned_ends(self.spec, list, length, by_name, shape, &mut picker.random)?;
        let last_line = match &self.spec.lists[list].length {
            Length::UntilLine(words) => words.join(" ") + "\n",
            _ => String::new(),
        };
        let start = self.text.len();
        for index in 1..=length {
            for (name, values) in &ends {
                self.wishes[*name] = Some(values[index - 1]);
            }
            let turn = Turn { index, length };
            let turn_start = self.text.len();
            self.blocks(body, turn)?;
            if self.text.len() == turn_start {
                self.idle_steps += 1;
            } else if !last_line.is_empty() && self.text[turn_start..].starts_with(&last_line) {
                self.text.truncate(turn_start);
            }
            if self.text.len() - start >= ENOUGH_TO_FORESEE && self.is_an_open_list_of_tests(list) {
                break;
            }
            self.check_size(list, start, turn)?;
        }
        self.text += &last_line;
        Ok(())
    }

    /// No statement allows any number of tests of the largest size, though it may give no count.
    fn is_an_open_list_of_tests(&self, list: ListId) -> bool {
        let lists = &self.spec.lists;
        !matches!(lists[list].length, Length::Counted(_))
            && lists.iter().any(|inner| inner.parent == Some(list))
    }

    /// Returns its length.
    fn start_list(&mut self, list: ListId, around: Turn) -> Result<usize, DeadEnd<'a>> {
        self.picker.start_list(list);
        let list = &self.spec.lists[list];
        let mix = self.picker.mix;
        let length = match &list.length {
            Length::Counted(count) => count_of(count, &self.picker.values.by_name, around.index),
            Length::UntilEnd | Length::UntilLine(_) => {
                let high = mix.size.min(mix.open_size()).into();
                let range = UnitRange { low: 1, high };
                mix.lengths.pick(range, Turn::ONLY, &mut self.picker.random) as usize
            }
        };
        self.longest_list = self.longest_list.max(length);
        // A value takes a digit and a space at the least.
        if length > self.room() / 2 {
            return Err(DeadEnd::TooLarge(list.place));
        }
        Ok(length)
    }

    fn room(&self) -> usize {
        MAX_INPUT_BYTES.saturating_sub(self.text.len() + self.idle_steps)
    }

    /// `start` is where the list began.
    fn check_size(&self, list: ListId, start: usize, turn: Turn) -> Result<(), DeadEnd<'a>> {
        let written = self.text.len() - start;
        let is_bound_to_pass = written > ENOUGH_TO_FORESEE
            && written.saturating_mul(turn.length)
                > (MAX_INPUT_BYTES / 2 * 3).saturating_mul(turn.index)
            && !self.spec.rules_of(list).any(is_a_limited_sum);
        if self.room() == 0 || is_bound_to_pass {
            return Err(DeadEnd::TooLarge(self.spec.lists[list].place));
        }
        Ok(())
    }

    fn one_of(&mut self, options: &[LayoutLine], turn: Turn) -> Result<(), DeadEnd<'a>> {
        let start = self.text.len();
        let clock_at_start = self.picker.clock;
        let first = match (options.len(), self.picker.mix.options) {
            (count @ 2.., Some(style)) => style.pick_among(count, turn, &mut self.picker.random),
            _ => turn.index - 1,
        };
        let mut tries = 0;
        loop {
            let line = &options[(first + tries) % options.len()];
            let outcome = self.line(line, turn);
            tries += 1;
            let is_short = self.picker.clock - clock_at_start < VALUES_IN_A_SHORT_LINE;
            if !matches!(outcome, Err(DeadEnd::Unmet(_))) || tries == TRIES || !is_short {
                self.picker.is_retrying = false;
                return outcome;
            }
            self.text.truncate(start);
            self.picker.is_retrying = turn.length > 1;
        }
    }

    fn line(&mut self, line: &LayoutLine, turn: Turn) -> Result<(), DeadEnd<'a>> {
        let start = self.text.len();
        for item in &line.items {
            if item.follows_a_space && self.text.len() > start && !self.text.ends_with(' ') {
                self.text.push(' ');
            }
            match &item.kind {
                ItemContent::Literal(literal) => self.text += literal,
                ItemContent::Value(field) => self.value(*field, turn)?,
                ItemContent::Array(field, list) => self.array(*field, *list, turn)?,
            }
        }
        if self.text.ends_with(' ') {
            self.text.pop();
        }
        self.text.push('\n');
        for item in &line.items {
            if let ItemContent::Value(field) = item.kind {
                self.picker
                    .values
                    .keep(self.spec.fields[field].name, turn.index);
            }
        }
        Ok(())
    }

    fn array(&mut self, field: FieldId, list: ListId, around: Turn) -> Result<(), DeadEnd<'a>> {
        let length = self.start_list(list, around)?;
        let start = self.text.len();
        for index in 1..=length {
            if index > 1 {
                self.text.push(' ');
            }
            let turn = Turn { index, length };
            self.value(field, turn)?;
            self.picker
                .values
                .keep(self.spec.fields[field].name, turn.index);
            self.check_size(list, start, turn)?;
        }
        Ok(())
    }

    fn value(&mut self, field: FieldId, turn: Turn) -> Result<(), DeadEnd<'a>> {
        let name = self.spec.fields[field].name;
        let definition = &self.spec.names[name];
        if let Some(pattern) = &definition.pattern {
            return self.new_string(name, pattern, turn);
        }
        let units = self.picker.pick(field, turn, self.wishes[name].take())?;
        write_units(&mut self.text, units, definition.decimals);
        Ok(())
    }

    fn new_string(
        &mut self,
        name: NameId,
        (pattern, rule): &(TextPattern, RuleText),
        turn: Turn,
    ) -> Result<(), DeadEnd<'a>> {
        let start = self.text.len();
        let mut tries = 0;
        loop {
            if !self.string(name, pattern, turn, tries) {
                return Err(DeadEnd::TooLarge(rule.place));
            }
            self.picker
                .set(name, fingerprint_of_text(&self.text[start..]));
            let Some(distinct) = self.picker.clash(name) else {
                return Ok(());
            };
            tries += 1;
            if tries == TRIES {
                return Err(DeadEnd::Unmet(distinct));
            }
            self.idle_steps += self.text.len() - start;
            self.text.truncate(start);
        }
    }

    /// Returns whether there was room for it. Later tries have more strings to choose from.
    fn string(&mut self, name: NameId, pattern: &TextPattern, turn: Turn, tries: usize) -> bool {
        let mix = self.picker.mix;
        let start = self.text.len();
        let room = self.room();
        let mut writer = StringWriter {
            text: &mut self.text,
            random: &mut self.picker.random,
            by_name: &self.picker.values.by_name,
            index: turn.index,
            letters: mix.styles[name],
            lengths: mix.lengths,
            size: mix.size.saturating_add(tries as u64),
            open_size: mix.open_size(),
            fuel: room,
        };
        if tries > 0 {
            writer.letters = Style::plain(Spread::Uniform);
            writer.lengths = Style::plain(Spread::Uniform);
        }
        writer.write(pattern, turn);
        self.idle_steps += (room - writer.fuel).saturating_sub(writer.text.len() - start);
        self.longest_list = self.longest_list.max(room - writer.fuel);
        writer.fuel > 0
    }
}

fn is_a_limited_sum(rule: &ListRule) -> bool {
    matches!(rule.kind, ListRuleKind::SumAtMost(_))
}
