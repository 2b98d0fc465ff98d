//! Walks along one line of a spec.

use crate::spec::error::{SpecError, SpecPlace};
use crate::support::visible::visible;

const TAB_WIDTH: usize = 4;

#[derive(Clone)]
pub struct SpecCursor {
    characters: Vec<char>,
    line: usize,
    pub position: usize,
    pub is_in_a_pattern: bool,
}

impl SpecCursor {
    pub fn new(text: &str, line: usize) -> Self {
        Self {
            characters: text.chars().collect(),
            line,
            position: 0,
            is_in_a_pattern: false,
        }
    }

    pub fn indentation(&self) -> usize {
        let spaces = self.characters.iter().take_while(|it| it.is_whitespace());
        spaces
            .map(|&space| if space == '\t' { TAB_WIDTH } else { 1 })
            .sum()
    }

    pub fn is_divider(&self) -> bool {
        let mut rest = self.clone();
        let dashes = rest.take_while(|character| character == '-');
        dashes.len() >= 3 && rest.is_at_end()
    }

    pub fn peek(&self) -> Option<char> {
        self.peek_ahead(0)
    }

    pub fn peek_ahead(&self, distance: usize) -> Option<char> {
        self.characters.get(self.position + distance).copied()
    }

    pub fn take(&mut self) -> Option<char> {
        let next = self.peek()?;
        self.position += 1;
        Some(next)
    }

    pub fn take_while(&mut self, is_wanted: fn(char) -> bool) -> String {
        let start = self.position;
        while self.peek().is_some_and(is_wanted) {
            self.position += 1;
        }
        self.text_since(start)
    }

    pub fn text_since(&self, start: usize) -> String {
        let text: String = self.characters[start..self.position].iter().collect();
        text.trim().to_owned()
    }

    pub fn skip_spaces(&mut self) {
        self.take_while(char::is_whitespace);
    }

    pub fn follows_a_space(&self) -> bool {
        let before = self.characters[..self.position].last();
        before.is_some_and(|before| before.is_whitespace())
    }

    /// Whether only spaces and a comment are left.
    pub fn is_at_end(&mut self) -> bool {
        self.skip_spaces();
        matches!(self.peek(), None | Some('#'))
    }

    /// Takes this text if it comes next, with no space before it.
    pub fn eat_here(&mut self, text: &str) -> bool {
        let mut wanted = text.chars().enumerate();
        let is_next = wanted.all(|(distance, wanted)| self.peek_ahead(distance) == Some(wanted));
        if is_next {
            self.position += text.chars().count();
        }
        is_next
    }

    pub fn eat(&mut self, text: &str) -> bool {
        self.skip_spaces();
        self.eat_here(text)
    }

    pub fn eat_any(&mut self, spellings: &[&str]) -> bool {
        spellings.iter().any(|text| self.eat(text))
    }

    pub fn eat_word(&mut self, word: &str) -> bool {
        let start = self.position;
        let is_next = self.word().is_some_and(|next| next == word);
        if !is_next {
            self.position = start;
        }
        is_next
    }

    pub fn word(&mut self) -> Option<String> {
        self.skip_spaces();
        if !self.peek()?.is_alphabetic() {
            return None;
        }
        Some(self.take_while(is_in_a_word))
    }

    pub fn expect(&mut self, text: &str) -> Result<(), SpecError> {
        if self.eat(text) {
            return Ok(());
        }
        Err(self.expected(&format!("`{text}`")))
    }

    pub fn expect_end(&mut self) -> Result<(), SpecError> {
        if self.is_at_end() {
            return Ok(());
        }
        Err(self.expected("the end of the line"))
    }

    pub fn expected(&mut self, what: &str) -> SpecError {
        if self.is_at_end() {
            return self.error(format!("expected {what}, but the line ends"));
        }
        let found = visible(self.clone().take_while(|next| !next.is_whitespace()));
        self.error(format!("expected {what}, found `{found}`"))
    }

    pub fn error(&self, message: impl Into<String>) -> SpecError {
        self.place().error(message)
    }

    pub fn place(&self) -> SpecPlace {
        SpecPlace {
            line: self.line,
            column: self.position + 1,
        }
    }
}

fn is_in_a_word(character: char) -> bool {
    character.is_alphabetic() || character.is_ascii_digit() || matches!(character, '_' | '\'')
}
