//! Reads the lines above `---`.

use super::arithmetic;
use super::cursor::SpecCursor;
use crate::spec::error::{SpecError, SpecPlace};
use crate::spec::expression::Expression;
use crate::spec::tree::{
    Block, Field, FieldId, Item, ItemContent, LayoutLine, Length, List, ListId, Name, Spec,
};
use crate::support::words;

const MAX_FIELDS: usize = 100;

/// Where a line stands in the layout.
#[derive(Clone, Copy, Default)]
struct Surroundings {
    list: Option<ListId>,
    /// The start of the `one of` that it is a line of.
    one_of: Option<SpecPlace>,
}

pub fn read(spec: &mut Spec, lines: &[SpecCursor]) -> Result<(), SpecError> {
    spec.layout = blocks(spec, lines, Surroundings::default())?;
    Ok(())
}

fn blocks(
    spec: &mut Spec,
    mut lines: &[SpecCursor],
    around: Surroundings,
) -> Result<Vec<Block>, SpecError> {
    let mut blocks = Vec::new();
    while let Some((first, rest)) = lines.split_first() {
        let is_inside = |line: &&SpecCursor| line.indentation() > first.indentation();
        let (inner, after) = rest.split_at(rest.iter().take_while(is_inside).count());
        blocks.push(block(spec, first, inner, around)?);
        lines = after;
    }
    Ok(blocks)
}

fn block(
    spec: &mut Spec,
    first: &SpecCursor,
    inner: &[SpecCursor],
    around: Surroundings,
) -> Result<Block, SpecError> {
    let mut cursor = first.clone();
    let place = cursor.place();
    let is_repeat = cursor.eat_word("repeat");
    let is_one_of = !is_repeat && cursor.eat_word("one") && cursor.eat_word("of");
    if !is_repeat && !is_one_of {
        if let Some(indented) = inner.first() {
            return Err(misplaced_indentation(first, indented));
        }
        return Ok(Block::Line(line(spec, first.clone(), around)?));
    }
    if around.one_of.is_some() {
        return Err(place.error("`one of` takes single lines; move this out of it"));
    }
    if inner.is_empty() {
        return Err(place.error("indent the lines that belong to this, below it"));
    }
    if is_one_of {
        end_of_heading(&mut cursor)?;
        return one_of(spec, inner, place, around);
    }
    let length = length_of_repeat(spec, &mut cursor)?;
    let list = add_list(spec, length, place, around)?;
    let inside = Surroundings {
        list: Some(list),
        one_of: None,
    };
    Ok(Block::Repeat(list, blocks(spec, inner, inside)?))
}

fn misplaced_indentation(above: &SpecCursor, indented: &SpecCursor) -> SpecError {
    let word = above.clone().word().unwrap_or_default();
    if words::is_slip_for(&word, "repeat") {
        return above.error(format!("write `repeat` in place of `{word}`"));
    }
    indented.error("only the lines under a `repeat` or a `one of` are indented")
}

fn end_of_heading(cursor: &mut SpecCursor) -> Result<(), SpecError> {
    cursor.eat(":");
    cursor.expect_end()
}

fn one_of(
    spec: &mut Spec,
    inner: &[SpecCursor],
    place: SpecPlace,
    around: Surroundings,
) -> Result<Block, SpecError> {
    let inside = Surroundings {
        one_of: Some(place),
        ..around
    };
    let mut options = Vec::new();
    for block in blocks(spec, inner, inside)? {
        if let Block::Line(line) = block {
            options.push(line);
        }
    }
    Ok(Block::OneOf(options))
}

fn length_of_repeat(spec: &Spec, cursor: &mut SpecCursor) -> Result<Length, SpecError> {
    if !cursor.eat_word("until") {
        let count = arithmetic::expression(spec, cursor)?;
        cursor.eat_word("times");
        end_of_heading(cursor)?;
        return Ok(Length::Counted(count));
    }
    if cursor.eat_word("end") {
        end_of_heading(cursor)?;
        return Ok(Length::UntilEnd);
    }
    let mut last_line = String::new();
    while !cursor.is_at_end() {
        if cursor.peek() == Some('"') {
            last_line += &quoted(cursor)?;
        } else {
            last_line += &cursor.take_while(|next| !next.is_whitespace());
        }
        last_line.push(' ');
    }
    let words: Vec<_> = last_line.split_whitespace().map(str::to_owned).collect();
    if words.is_empty() {
        return Err(cursor.expected("`end`, or the line that ends it, as in `0 0`"));
    }
    Ok(Length::UntilLine(words))
}

fn add_list(
    spec: &mut Spec,
    length: Length,
    place: SpecPlace,
    around: Surroundings,
) -> Result<ListId, SpecError> {
    if let Length::Counted(count) = &length {
        for name in count.names() {
            if !spec.is_known_at(name, place, around.list) {
                let name = &spec.names[name].text;
                return Err(place.error(format!(
                    "`{name}` has no single value here, so it cannot be a count"
                )));
            }
        }
        if around.list.is_none() && count.contains(&Expression::Index) {
            return Err(place.error("`i` counts the turns of a repeat, and this is in none"));
        }
    }
    spec.lists.push(List {
        length,
        parent: around.list,
        place,
    });
    Ok(spec.lists.len() - 1)
}

fn line(
    spec: &mut Spec,
    mut cursor: SpecCursor,
    around: Surroundings,
) -> Result<LayoutLine, SpecError> {
    let start = cursor.position;
    let mut items = Vec::new();
    while !cursor.is_at_end() {
        items.push(Item {
            follows_a_space: !items.is_empty() && cursor.follows_a_space(),
            kind: item(spec, &mut cursor, around)?,
        });
    }
    let text = cursor.text_since(start);
    Ok(LayoutLine { items, text })
}

fn item(
    spec: &mut Spec,
    cursor: &mut SpecCursor,
    around: Surroundings,
) -> Result<ItemContent, SpecError> {
    let place = cursor.place();
    if cursor.peek() == Some('"') {
        return Ok(ItemContent::Literal(quoted(cursor)?));
    }
    if cursor.eat_any(&["<=", ">=", "≤", "≥"]) {
        return Err(place.error("rules go below a line of `---`; quote this if the input has it"));
    }
    if cursor.eat_any(&["...", "…"]) {
        return Err(place.error("write many values as `a[n]`, and many lines with `repeat n`"));
    }
    let Some(word) = cursor.word() else {
        return Ok(ItemContent::Literal(cursor.take().into_iter().collect()));
    };
    if !cursor.eat_here("[") {
        return Ok(ItemContent::Value(add_field(spec, word, place, around)?));
    }
    let count = arithmetic::expression(spec, cursor)?;
    cursor.expect("]")?;
    if cursor.peek() == Some('[') {
        return Err(cursor.error(format!(
            "write a table as `repeat n`, with `{word}[m]` indented below it"
        )));
    }
    let list = add_list(spec, Length::Counted(count), place, around)?;
    let inside = Surroundings {
        list: Some(list),
        ..around
    };
    let field = add_field(spec, word, place, inside)?;
    Ok(ItemContent::Array(field, list))
}

fn quoted(cursor: &mut SpecCursor) -> Result<String, SpecError> {
    let place = cursor.place();
    cursor.take();
    let mut text = String::new();
    loop {
        match cursor.take() {
            None => return Err(place.error("this quote is not closed; add a `\"`")),
            Some('"') => return Ok(text),
            Some('\\') => text.extend(cursor.take()),
            Some(character) => text.push(character),
        }
    }
}

fn add_field(
    spec: &mut Spec,
    word: String,
    place: SpecPlace,
    around: Surroundings,
) -> Result<FieldId, SpecError> {
    if spec.fields.len() == MAX_FIELDS {
        return Err(place.error(format!("a layout may have {MAX_FIELDS} names")));
    }
    let name = spec.name_called(&word).unwrap_or(spec.names.len());
    for other in spec.fields.iter().filter(|other| other.name == name) {
        let is_another_option = around.one_of.is_some_and(|start| start < other.place)
            && other.place.line != place.line
            && other.list == around.list;
        if !is_another_option {
            return Err(place.error(format!(
                "line {} has `{word}` already; give this one another name",
                other.place.line
            )));
        }
    }
    if name == spec.names.len() {
        spec.names.push(Name {
            text: word,
            decimals: 0,
            pattern: None,
            is_kept: false,
        });
    }
    spec.fields.push(Field {
        name,
        place,
        list: around.list,
        is_optional: around.one_of.is_some(),
        conditions: Vec::new(),
    });
    Ok(spec.fields.len() - 1)
}
