//! Reads a `/.../`.

use super::arithmetic;
use super::cursor::SpecCursor;
use crate::spec::error::SpecError;
use crate::spec::expression::Expression;
use crate::spec::pattern::{CharacterClass, TextPattern};
use crate::spec::tree::Spec;

const MAX_DEPTH: usize = 30;

/// The cursor is just past the first `/`.
pub fn read(spec: &Spec, cursor: &mut SpecCursor) -> Result<TextPattern, SpecError> {
    cursor.is_in_a_pattern = true;
    cursor.eat_here("^");
    let pattern = choice(spec, cursor, 0)?;
    cursor.expect("/")?;
    Ok(pattern)
}

fn choice(spec: &Spec, cursor: &mut SpecCursor, depth: usize) -> Result<TextPattern, SpecError> {
    if depth == MAX_DEPTH {
        return Err(cursor.error("this is nested too deeply; use fewer brackets"));
    }
    let mut options = vec![sequence(spec, cursor, depth)?];
    while cursor.eat_here("|") {
        options.push(sequence(spec, cursor, depth)?);
    }
    if options.len() == 1 {
        return Ok(options.remove(0));
    }
    Ok(TextPattern::Choice(options))
}

fn sequence(spec: &Spec, cursor: &mut SpecCursor, depth: usize) -> Result<TextPattern, SpecError> {
    let mut parts = Vec::new();
    loop {
        if cursor.peek_ahead(1) == Some('/') {
            cursor.eat_here("$");
        }
        if matches!(cursor.peek(), None | Some('/' | '|' | ')')) {
            return Ok(TextPattern::Sequence(parts));
        }
        let single = atom(spec, cursor, depth)?;
        parts.push(with_count(spec, cursor, single)?);
    }
}

fn atom(spec: &Spec, cursor: &mut SpecCursor, depth: usize) -> Result<TextPattern, SpecError> {
    let place = cursor.place();
    let class = match cursor.peek() {
        Some('(') => {
            cursor.take();
            cursor.eat_here("?:");
            let inner = choice(spec, cursor, depth + 1)?;
            cursor.expect(")")?;
            return Ok(inner);
        }
        Some(sign @ ('*' | '+' | '?' | '{')) => {
            return Err(place.error(format!(
                "`{sign}` repeats what is before it; write `\\{sign}` for the character"
            )));
        }
        _ if cursor.eat_here(".") => CharacterClass::all_but(Vec::new()),
        _ if cursor.eat_here("\\S") => CharacterClass::all_but(vec![(' ', ' '), ('\t', '\t')]),
        _ if cursor.eat_here("[^") => CharacterClass::all_but(bracketed(cursor)?),
        _ if cursor.eat_here("[") => CharacterClass::of(bracketed(cursor)?),
        _ => CharacterClass::of(member(cursor)?),
    };
    if class.alphabet.is_empty() {
        return Err(place.error("this leaves no character to draw; list some, as in `[a-z]`"));
    }
    Ok(TextPattern::Class(class))
}

fn bracketed(cursor: &mut SpecCursor) -> Result<Vec<(char, char)>, SpecError> {
    let mut ranges = Vec::new();
    while !cursor.eat_here("]") {
        let place = cursor.place();
        let mut members = member(cursor)?;
        if cursor.peek_ahead(1) != Some(']') && cursor.eat_here("-") {
            match (&members[..], &member(cursor)?[..]) {
                (&[(first, _)], &[(_, last)]) if first <= last => members = vec![(first, last)],
                _ => return Err(place.error("a range runs upwards; write `\\-` for a dash")),
            }
        }
        ranges.extend(members);
    }
    Ok(ranges)
}

/// One character, or an escape that stands for several.
fn member(cursor: &mut SpecCursor) -> Result<Vec<(char, char)>, SpecError> {
    let place = cursor.place();
    let is_escaped = cursor.eat_here("\\");
    let Some(character) = cursor.take() else {
        return Err(cursor.error("the pattern is not closed; it needs a `]` or a `/`"));
    };
    if !is_escaped || !character.is_alphanumeric() {
        return Ok(vec![(character, character)]);
    }
    match character {
        'd' => Ok(vec![('0', '9')]),
        'w' => Ok(vec![('a', 'z'), ('A', 'Z'), ('0', '9'), ('_', '_')]),
        's' => Ok(vec![(' ', ' ')]),
        _ => Err(place.error(format!(
            "`\\{character}` means nothing here; there are `\\d`, `\\w`, `\\s` and `\\S`"
        ))),
    }
}

fn with_count(
    spec: &Spec,
    cursor: &mut SpecCursor,
    inner: TextPattern,
) -> Result<TextPattern, SpecError> {
    let (least, most) = if cursor.eat_here("*") {
        (Expression::whole(0), None)
    } else if cursor.eat_here("+") {
        (Expression::whole(1), None)
    } else if cursor.eat_here("?") {
        (Expression::whole(0), Some(Expression::whole(1)))
    } else if cursor.eat_here("{") {
        braced_counts(spec, cursor)?
    } else {
        return Ok(inner);
    };
    let inner = Box::new(inner);
    Ok(TextPattern::Repeated { inner, least, most })
}

fn braced_counts(
    spec: &Spec,
    cursor: &mut SpecCursor,
) -> Result<(Expression, Option<Expression>), SpecError> {
    let least = arithmetic::expression(spec, cursor)?;
    if !cursor.eat(",") {
        cursor.expect("}")?;
        return Ok((least.clone(), Some(least)));
    }
    if cursor.eat("}") {
        return Ok((least, None));
    }
    let most = arithmetic::expression(spec, cursor)?;
    cursor.expect("}")?;
    Ok((least, Some(most)))
}
