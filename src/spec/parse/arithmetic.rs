//! Reads arithmetic, as a program or a statement would write it.

use super::cursor::SpecCursor;
use crate::spec::error::SpecError;
use crate::spec::expression::{Expression, NameId, Operator};
use crate::spec::number::Number;
use crate::spec::tree::Spec;
use crate::support::words;

const MAX_DEPTH: usize = 30;
const SUPERSCRIPTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹";
const MINUS: [&str; 3] = ["-", "−", "–"];
const TIMES: [&str; 4] = ["*", "·", "×", "⋅"];

struct Arithmetic<'a> {
    spec: &'a Spec,
    cursor: &'a mut SpecCursor,
    depth: usize,
    /// How many brackets are open.
    brackets: usize,
}

pub fn expression(spec: &Spec, cursor: &mut SpecCursor) -> Result<Expression, SpecError> {
    let mut reader = Arithmetic {
        spec,
        cursor,
        depth: 0,
        brackets: 0,
    };
    reader.sum()
}

/// A name from the layout. A statement's `a_i` is `a`.
pub fn name(spec: &Spec, cursor: &mut SpecCursor) -> Result<NameId, SpecError> {
    cursor.skip_spaces();
    let place = cursor.place();
    let Some(word) = cursor.word() else {
        return Err(cursor.expected("a name"));
    };
    let without_index = word.strip_suffix("_i").unwrap_or(&word);
    if let Some(name) = spec.name_called(&word).or(spec.name_called(without_index)) {
        return Ok(name);
    }
    let nearest = words::nearest(&word, spec.names.iter().map(|name| name.text.as_str()));
    Err(place.error(format!(
        "no line of the input above this has `{word}`{nearest}"
    )))
}

impl Arithmetic<'_> {
    fn sum(&mut self) -> Result<Expression, SpecError> {
        let mut sum = self.product()?;
        loop {
            if self.cursor.eat("+") {
                sum = sum.join(Operator::Add, self.product()?);
            } else if self.cursor.eat_any(&MINUS) {
                sum = sum.join(Operator::Subtract, self.product()?);
            } else {
                return Ok(sum);
            }
        }
    }

    fn product(&mut self) -> Result<Expression, SpecError> {
        let mut product = self.factor()?;
        loop {
            if self.has_unwritten_times() || self.cursor.eat_any(&TIMES) {
                product = product.join(Operator::Multiply, self.factor()?);
            } else if self.cursor.eat("/") {
                product = product.join(Operator::Divide, self.factor()?);
            } else {
                return Ok(product);
            }
        }
    }

    /// As in `2n` and `n(n-1)`.
    fn has_unwritten_times(&self) -> bool {
        let next = self.cursor.peek();
        !self.cursor.follows_a_space() && next.is_some_and(|it| it == '(' || it.is_alphabetic())
    }

    fn factor(&mut self) -> Result<Expression, SpecError> {
        self.cursor.skip_spaces();
        let place = self.cursor.place();
        if self.depth == MAX_DEPTH {
            return Err(place.error("this is nested too deeply; split the rule"));
        }
        self.depth += 1;
        let factor = if self.cursor.eat_any(&MINUS) {
            Expression::whole(0).join(Operator::Subtract, self.factor()?)
        } else {
            self.power()?
        };
        self.depth -= 1;
        if matches!(factor, Expression::Constant(value) if value.is_endless()) {
            return Err(place.error(
                "this is past 128 bits; describe so large a value as a string, \
                 as in `n = /[1-9][0-9]{0,99}/`",
            ));
        }
        Ok(factor)
    }

    fn power(&mut self) -> Result<Expression, SpecError> {
        let base = self.atom()?;
        let raised = self.cursor.take_while(|next| SUPERSCRIPTS.contains(next));
        if !raised.is_empty() {
            let digits = raised.chars().filter_map(superscript_digit);
            let exponent = Expression::Constant(number_of(digits));
            return Ok(base.join(Operator::Power, exponent));
        }
        if self.cursor.eat_any(&["^", "**"]) {
            return Ok(base.join(Operator::Power, self.factor()?));
        }
        Ok(base)
    }

    fn atom(&mut self) -> Result<Expression, SpecError> {
        for (opening, closing) in [("(", ")"), ("{", "}")] {
            if self.cursor.eat(opening) {
                return self.enclosed(closing);
            }
        }
        if self.cursor.eat("|") {
            return Ok(Expression::Absolute(Box::new(self.enclosed("|")?)));
        }
        for (opening, operator) in [("min(", Operator::Min), ("max(", Operator::Max)] {
            if self.cursor.eat(opening) {
                let first = self.enclosed(",")?;
                return Ok(first.join(operator, self.enclosed(")")?));
            }
        }
        match self.cursor.peek() {
            Some(next) if next.is_ascii_digit() => Ok(Expression::Constant(self.number())),
            Some(next) if next.is_alphabetic() => self.name_or_index(),
            _ => Err(self.cursor.expected("a number or a name")),
        }
    }

    fn enclosed(&mut self, closing: &str) -> Result<Expression, SpecError> {
        self.brackets += 1;
        let inner = self.sum()?;
        self.brackets -= 1;
        self.cursor.expect(closing)?;
        Ok(inner)
    }

    fn name_or_index(&mut self) -> Result<Expression, SpecError> {
        if self.spec.name_called("i").is_none() && self.cursor.eat_word("i") {
            return Ok(Expression::Index);
        }
        let name = name(self.spec, self.cursor)?;
        self.cursor.eat_here("[i]");
        Ok(Expression::Name(name))
    }

    /// As in `7`, `0.25`, `2e5` and `100,000`.
    fn number(&mut self) -> Number {
        let mut digits = self.digits();
        while self.has_group_of_thousands() {
            self.cursor.take();
            digits += &self.digits();
        }
        let mut exponent = Number::ZERO;
        if self.eat_before_a_digit(".") {
            let decimals = self.digits();
            exponent = -Number::whole(decimals.len() as i128);
            digits += &decimals;
        }
        if self.eat_before_a_digit("e") || self.eat_before_a_digit("E") {
            exponent = exponent + number_in(&self.digits());
        } else if self.eat_before_a_digit("e-") {
            exponent = exponent - number_in(&self.digits());
        }
        let number = number_in(&digits) * Number::whole(10).power(exponent);
        // Whole numbers compare quicker than fractions such as 15/10 × 10^5.
        let whole = Number::whole(number.floor(0));
        if whole == number { whole } else { number }
    }

    fn digits(&mut self) -> String {
        self.cursor.take_while(|next| next.is_ascii_digit())
    }

    /// Inside brackets a comma parts two numbers, as in `{1,100}`.
    fn has_group_of_thousands(&self) -> bool {
        let is_a_separator = match self.cursor.peek() {
            Some(',') => self.brackets == 0 && !self.cursor.is_in_a_pattern,
            Some(next) => next == '_' || next.is_whitespace(),
            None => false,
        };
        is_a_separator && (1..=3).all(|ahead| self.is_digit_at(ahead)) && !self.is_digit_at(4)
    }

    fn eat_before_a_digit(&mut self, text: &str) -> bool {
        self.is_digit_at(text.len()) && self.cursor.eat_here(text)
    }

    fn is_digit_at(&self, distance: usize) -> bool {
        let next = self.cursor.peek_ahead(distance);
        next.is_some_and(|next| next.is_ascii_digit())
    }
}

fn superscript_digit(character: char) -> Option<u32> {
    let digit = SUPERSCRIPTS.chars().position(|it| it == character)?;
    Some(digit as u32)
}

fn number_in(digits: &str) -> Number {
    number_of(digits.chars().filter_map(|digit| digit.to_digit(10)))
}

fn number_of(digits: impl Iterator<Item = u32>) -> Number {
    let mut number = Number::ZERO;
    for digit in digits {
        number = number * Number::whole(10) + Number::whole(digit.into());
    }
    number
}
