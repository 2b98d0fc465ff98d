//! A simple form of layout, and how far it fits some inputs.

/// Some values in a line, and then perhaps an array or free text.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Section {
    /// How often the line is repeated, if it is.
    pub repeats: Option<Count>,
    pub values: usize,
    pub tail: Option<Tail>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tail {
    Array(Count),
    FreeText,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Count {
    /// Columns are numbered through the whole layout. A tail is one column.
    pub column: usize,
    /// As in `n-1`.
    pub less: usize,
}

/// How an input holds several tests.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tests {
    One,
    /// The first section is their number, and the rest are one test.
    Counted,
    UntilEnd,
    /// The last line is all zeros.
    UntilZeros,
}

#[derive(Debug, Clone)]
pub struct Guess {
    pub sections: Vec<Section>,
    pub tests: Tests,
}

/// An input's lines that are not blank, as words.
pub type WordLines<'a> = Vec<Vec<&'a str>>;

/// What the inputs have in one column.
#[derive(Default)]
pub struct Column<'a> {
    pub words: Vec<&'a str>,
    /// The earlier columns whose value has been the length of every word.
    pub lengths: Option<Vec<usize>>,
}

/// Follows a guess down the inputs.
pub struct Fitting<'a, 'b> {
    /// The lines that are left of the current input.
    pub rest: &'b [Vec<&'a str>],
    /// Each column's latest value, if it could be a count.
    pub counts: Vec<Option<usize>>,
    pub columns: Vec<Column<'a>>,
}

impl Section {
    /// The count of its repeat, and that of its array.
    pub fn counts(self) -> [Option<Count>; 2] {
        match self.tail {
            Some(Tail::Array(count)) => [self.repeats, Some(count)],
            _ => [self.repeats, None],
        }
    }

    pub fn columns(self) -> usize {
        self.values + usize::from(self.tail.is_some())
    }
}

impl<'a, 'b> Fitting<'a, 'b> {
    pub fn new(sections: &[Section], input: &'b WordLines<'a>) -> Self {
        let count = sections.iter().map(|section| section.columns()).sum();
        Self {
            rest: input,
            counts: vec![None; count],
            columns: (0..count).map(|_| Column::default()).collect(),
        }
    }

    /// `None` unless the guess fits all of the input.
    pub fn read_all(&mut self, guess: &Guess) -> Option<()> {
        let sections = &guess.sections;
        match guess.tests {
            Tests::One => self.read(sections, 0)?,
            Tests::Counted => {
                self.read(&sections[..1], 0)?;
                for _ in 0..self.counts[0].filter(|&count| count <= self.rest.len())? {
                    self.read(&sections[1..], sections[0].columns())?;
                }
            }
            Tests::UntilEnd => {
                while !self.rest.is_empty() {
                    self.read(sections, 0)?;
                }
            }
            Tests::UntilZeros => {
                while *self.rest.first()? != vec!["0"; sections[0].values] {
                    self.read(sections, 0)?;
                }
                self.rest = &self.rest[1..];
            }
        }
        match self.rest {
            [] => Some(()),
            _ => None,
        }
    }

    /// `column` is the first of the first section.
    pub fn read(&mut self, sections: &[Section], mut column: usize) -> Option<()> {
        for &section in sections {
            let repeats = match section.repeats {
                Some(count) => self.value_of(count)?,
                None => 1,
            };
            for _ in 0..repeats.min(self.rest.len() + 1) {
                self.read_line(section, column)?;
            }
            if section.repeats.is_some() {
                self.counts[column..column + section.columns()].fill(None);
            }
            column += section.columns();
        }
        Some(())
    }

    fn read_line(&mut self, section: Section, column: usize) -> Option<()> {
        // An empty array's line is blank.
        if let (0, Some(Tail::Array(count))) = (section.values, section.tail)
            && self.value_of(count)? == 0
        {
            return Some(());
        }
        let (words, rest) = self.rest.split_first()?;
        self.rest = rest;
        let (values, tail) = words.split_at_checked(section.values)?;
        for (offset, word) in values.iter().enumerate() {
            self.see(column + offset, word);
            self.counts[column + offset] = word.parse().ok();
        }
        let wanted = match section.tail {
            None => 0,
            Some(Tail::Array(count)) => self.value_of(count)?,
            Some(Tail::FreeText) => return Some(()),
        };
        if tail.len() != wanted {
            return None;
        }
        for word in tail {
            self.see(column + section.values, word);
        }
        Some(())
    }

    fn see(&mut self, column: usize, word: &'a str) {
        let seen = &mut self.columns[column];
        let lengths = seen.lengths.get_or_insert_with(|| (0..column).collect());
        lengths.retain(|&earlier| self.counts[earlier] == Some(word.chars().count()));
        seen.words.push(word);
    }

    fn value_of(&self, count: Count) -> Option<usize> {
        self.counts[count.column]?.checked_sub(count.less)
    }
}
