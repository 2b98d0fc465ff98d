//! Writes a string that matches a pattern.

use super::random::Random;
use super::style::{Style, Turn};
use crate::spec::interval::UnitRange;
use crate::spec::number::Number;
use crate::spec::pattern::{CharacterClass, TextPattern, count_of};

pub struct StringWriter<'a> {
    pub text: &'a mut String,
    pub random: &'a mut Random,
    pub by_name: &'a [Number],
    pub index: usize,
    pub letters: Style,
    pub lengths: Style,
    /// How many lengths a part chooses from, and how many if it has no limit.
    pub size: u64,
    pub open_size: u64,
    /// The steps that are left. With none, the string is cut short.
    pub fuel: usize,
}

impl StringWriter<'_> {
    /// `turn` is the place in the innermost repeated part, which the letters' style goes by.
    pub fn write(&mut self, pattern: &TextPattern, turn: Turn) {
        self.fuel = self.fuel.saturating_sub(1);
        match pattern {
            TextPattern::Class(class) => self.write_one_of(class, turn),
            TextPattern::Sequence(parts) => {
                for part in parts {
                    self.write(part, turn);
                }
            }
            TextPattern::Choice(options) => {
                let option = self.letters.pick_among(options.len(), turn, self.random);
                self.write(&options[option], turn);
            }
            TextPattern::Repeated { inner, least, most } => {
                let least = count_of(least, self.by_name, self.index) as i128;
                let within_size = least.max(1) - 1 + i128::from(self.size);
                let most = match most {
                    Some(most) => count_of(most, self.by_name, self.index) as i128,
                    None => least + i128::from(self.open_size),
                };
                let range = UnitRange {
                    low: least,
                    high: most.clamp(least, within_size),
                };
                let length = self.lengths.pick(range, Turn::ONLY, self.random);
                self.write_many(inner, usize::try_from(length).unwrap_or(usize::MAX));
            }
        }
    }

    fn write_many(&mut self, pattern: &TextPattern, length: usize) {
        if length > self.fuel {
            self.fuel = 0;
        }
        for index in 1..=length {
            if self.fuel == 0 {
                return;
            }
            self.write(pattern, Turn { index, length });
        }
    }

    fn write_one_of(&mut self, class: &CharacterClass, turn: Turn) {
        let alphabet = &class.alphabet;
        let mut place = self.letters.pick_among(alphabet.len(), turn, self.random);
        // Few statements allow a space at either end of a string.
        if alphabet[place] == ' ' && (turn.index == 1 || turn.left() == 0) {
            place = (place + 1) % alphabet.len();
        }
        self.text.push(alphabet[place]);
    }
}
