//! Reads the top level of a Rust file, and takes items out of it.

use proc_macro2::{Delimiter, Group, LineColumn, Span, TokenStream, TokenTree};
use syn::parse::{ParseStream, Parser};
use syn::{Attribute, Item};

/// Where each part of a file starts. A part with no item is an attribute of the file itself.
type Outline = Vec<(Span, Option<Item>)>;

/// The parser recurses, so a deeper item would overflow the judge's own stack.
const MAX_DEPTH: usize = 64;

/// `None` when the code does not parse.
pub fn parse(code: &str) -> Option<Vec<Item>> {
    Some(
        outline(code)?
            .into_iter()
            .filter_map(|(_, item)| item)
            .collect(),
    )
}

/// Code that does not parse counts as a program, so that the compiler says what is wrong with it.
pub fn defines_main(code: &str) -> bool {
    // Only the compiler knows what a macro makes.
    let may_make_it = |item: &Item| matches!(item, Item::Macro(call) if call.ident.is_none() && code.contains("fn main"));
    parse(code).is_none_or(|items| items.iter().any(|item| is_main(item) || may_make_it(item)))
}

/// Whether the code has the line `mod NAME;`, which brings in a file.
pub fn declares_module(code: &str, name: &str) -> bool {
    parse(code).iter().flatten().any(|item| match item {
        Item::Mod(module) => module.content.is_none() && module.ident == name,
        _ => false,
    })
}

/// Whether its brackets, strings and comments are closed, and its last item ends.
pub fn is_finished(code: &str) -> bool {
    let Ok(tokens) = code.parse::<TokenStream>() else {
        return code.starts_with("#!/");
    };
    match tokens.into_iter().last() {
        Some(TokenTree::Punct(last)) => last.as_char() == ';',
        Some(TokenTree::Group(last)) => {
            last.delimiter() == Delimiter::Brace || outline(code).is_some()
        }
        other => other.is_none(),
    }
}

pub fn without_main(code: &str) -> String {
    let blanked = outline(code).map(|parts| {
        blank(code, &parts, |index| {
            parts[index].1.as_ref().is_some_and(is_main)
        })
    });
    blanked.unwrap_or_else(|| code.to_owned())
}

/// Takes out the parts that hold these places. `None` when the code does not parse.
pub fn without_items_at(code: &str, places: &[LineColumn]) -> Option<String> {
    let parts = outline(code)?;
    let ends: Vec<_> = places
        .iter()
        .map(|place| parts.partition_point(|(start, _)| start.start() <= *place))
        .collect();
    Some(blank(code, &parts, |index| ends.contains(&(index + 1))))
}

fn is_main(item: &Item) -> bool {
    matches!(item, Item::Fn(function) if function.sig.ident == "main")
}

/// Spaces take the place of what goes, so that the rest keeps its lines and columns.
fn blank(code: &str, parts: &Outline, is_unwanted: impl Fn(usize) -> bool) -> String {
    let kept = |(at, letter): (usize, char)| {
        let part = parts
            .partition_point(|(start, _)| start.byte_range().start <= at)
            .checked_sub(1);
        if letter != '\n' && part.is_some_and(&is_unwanted) {
            ' '
        } else {
            letter
        }
    };
    code.char_indices().map(kept).collect()
}

/// Bodies are emptied first, so that they cost nothing and an error in one hides nothing.
fn outline(code: &str) -> Option<Outline> {
    let tokens = code
        .parse::<TokenStream>()
        .ok()?
        .into_iter()
        .map(|token| match token {
            TokenTree::Group(body) if body.delimiter() == Delimiter::Brace => {
                Group::new(Delimiter::Brace, TokenStream::new()).into()
            }
            other => other,
        });
    let read = |input: ParseStream<'_>| {
        let mut parts: Outline = Attribute::parse_inner(input)?
            .iter()
            .map(|attribute| (attribute.pound_token.spans[0], None))
            .collect();
        while !input.is_empty() {
            parts.push((input.span(), Some(input.parse()?)));
        }
        Ok(parts)
    };
    let tokens: Vec<_> = tokens.collect();
    let items = tokens.chunk_by(|last, next| !ends_an_item(last, next));
    read.parse2(
        items
            .filter(|item| is_shallow(item.iter().cloned(), 0))
            .flatten()
            .cloned()
            .collect(),
    )
    .ok()
}

fn ends_an_item(last: &TokenTree, next: &TokenTree) -> bool {
    match (last, next) {
        (TokenTree::Punct(last), _) => last.as_char() == ';',
        (TokenTree::Group(last), _) if last.delimiter() != Delimiter::Brace => false,
        (TokenTree::Group(_), TokenTree::Ident(next)) => {
            ["else", "as", "in"].iter().all(|word| next != word)
        }
        (TokenTree::Group(_), TokenTree::Punct(next)) => next.as_char() == '#',
        _ => false,
    }
}

/// Any token may take the parser a level deeper. A comma brings it back, but not out of a `<` or a closure.
fn is_shallow(tokens: impl IntoIterator<Item = TokenTree>, start: usize) -> bool {
    let (mut depth, mut floor, mut is_attribute) = (start, start, false);
    tokens.into_iter().all(|token| {
        let mark = if let TokenTree::Punct(mark) = &token {
            mark.as_char()
        } else {
            ' '
        };
        floor += usize::from(matches!(mark, '<' | '|'));
        is_attribute |= mark == '#';
        depth = if mark == ',' {
            floor
        } else {
            depth + usize::from(!is_attribute && mark != ':')
        };
        is_attribute &= matches!(mark, '#' | '!');
        depth < MAX_DEPTH
            && if let TokenTree::Group(inside) = token {
                is_shallow(inside.stream(), depth + 1)
            } else {
                true
            }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn main_is_found_as_the_compiler_finds_it() {
        assert!(defines_main(
            "const S: &'static str = \"\"; fn main() { let = }"
        ));
        assert!(
            defines_main("macro_rules! go { () => { fn main() {} } } go!();")
                && defines_main("fn broken( {")
        );
        assert!(!defines_main(
            "use std::io; /* /* */ fn main() {} */ impl A { fn main() {} } const REMAINS: u8 = 1;"
        ));
    }

    #[test]
    fn an_item_that_is_too_deep_is_passed_over() {
        let forms = [
            ("(", ")"),
            ("-", ""),
            ("|a, b| ", ""),
            ("A::<B, ", ">"),
            ("if a {} else ", ""),
            ("{} + ", ""),
            ("#[a] &", ""),
        ];
        for ((open, close), depth) in forms
            .into_iter()
            .flat_map(|form| [10, 20, 30, 59, 50_000].map(|it| (form, it)))
        {
            let code = format!(
                "const X: u8 = {}{{}}{};\n/// Doc.\nfn solve() {{}}",
                open.repeat(depth),
                close.repeat(depth)
            );
            assert!(
                matches!(parse(&code).unwrap().last(), Some(Item::Fn(_))),
                "{open} {depth}"
            );
        }
        assert!(defines_main(&format!(
            "{}fn main() {{}}",
            "/// A long comment.\n".repeat(500)
        )));
    }

    #[test]
    fn what_is_left_keeps_its_place() {
        let code = "#![feature(x)]\n/// é\nfn main() {\n} mod a;";
        assert_eq!(
            without_main(code),
            "#![feature(x)]\n     \n           \n  mod a;"
        );
        let places = [
            LineColumn { line: 1, column: 3 },
            LineColumn { line: 4, column: 6 },
        ];
        assert_eq!(
            without_items_at(code, &places).unwrap(),
            "              \n/// é\nfn main() {\n}       "
        );
    }

    #[test]
    fn only_a_mod_line_imports_a_file() {
        assert!(declares_module("pub(crate) mod helper;", "helper"));
        assert!(!declares_module("mod helper {}", "helper"));
    }
}
