//! Reads the top level of a Rust file, and takes items out of it.

use proc_macro2::{Delimiter, Group, LineColumn, Span, TokenStream, TokenTree};
use syn::parse::{ParseStream, Parser};
use syn::{Attribute, FnArg, Item, ItemFn, Meta, Type, Visibility};

use crate::language::entry_calls::{Takes, TopFunction};

/// The parser recurses, so a deeper item would overflow the judge's own stack.
const MAX_DEPTH: usize = 64;
/// These common macros make only variables.
const VARIABLE_MACROS: [&str; 2] = ["thread_local", "lazy_static"];

/// An item, or an attribute of the file itself.
struct FilePart {
    start: Span,
    item: Option<Item>,
}

/// `None` when the code does not parse.
pub fn parse(code: &str) -> Option<Vec<Item>> {
    let parts = parts_of(code)?;
    Some(parts.into_iter().filter_map(|part| part.item).collect())
}

/// The tokens of one item, whose body is not read. A `use` keeps its lists.
pub fn parse_one(tokens: &[TokenTree]) -> Option<Item> {
    let mut tokens = tokens.to_vec();
    let mut first_words = tokens.iter().take(3);
    if !first_words.any(|it| matches!(it, TokenTree::Ident(word) if word == "use")) {
        tokens = tokens.into_iter().map(with_body_emptied).collect();
    }
    if !is_shallow(tokens.iter().cloned(), 0) {
        return None;
    }
    syn::parse2(tokens.into_iter().collect()).ok()
}

/// Code that does not parse counts as a program, so that the compiler says what is wrong with it.
pub fn defines_main(code: &str) -> bool {
    let Some(items) = parse(code) else {
        return true;
    };
    // Only the compiler knows what a macro makes.
    items.iter().any(is_main) || (items.iter().any(is_macro_call) && code.contains("fn main"))
}

/// Leaves out the functions that are only for tests.
pub fn functions(items: &[Item]) -> Vec<TopFunction> {
    let mut functions = Vec::new();
    for item in items {
        if let Item::Fn(function) = item
            && !function.attrs.iter().any(is_for_tests)
        {
            functions.push(TopFunction {
                name: function.sig.ident.to_string(),
                line: function.sig.ident.span().start().line,
                is_public: !matches!(function.vis, Visibility::Inherited),
                takes: parameters_of(function),
            });
        }
    }
    functions
}

pub fn may_make_a_main(item: &Item) -> bool {
    let Item::Macro(call) = item else {
        return false;
    };
    let mut path = call.mac.path.segments.iter();
    call.ident.is_none() && !path.any(|part| VARIABLE_MACROS.iter().any(|it| part.ident == it))
}

/// Whether the code has the line `mod NAME;`, which brings in a file.
pub fn declares_module(code: &str, name: &str) -> bool {
    parse(code).iter().flatten().any(|item| match item {
        Item::Mod(module) => module.content.is_none() && module.ident == name,
        _ => false,
    })
}

/// Whether the code's brackets, strings and comments are closed, and its last item ends.
pub fn is_finished(code: &str) -> bool {
    let Ok(tokens) = code.parse::<TokenStream>() else {
        return code.starts_with("#!/");
    };
    match tokens.into_iter().last() {
        Some(TokenTree::Punct(last)) => last.as_char() == ';',
        Some(TokenTree::Group(last)) => {
            last.delimiter() == Delimiter::Brace || parts_of(code).is_some()
        }
        other => other.is_none(),
    }
}

pub fn without_main(code: &str) -> String {
    let parts = parts_of(code).unwrap_or_default();
    let mains: Vec<_> = (0..parts.len())
        .filter(|&index| parts[index].item.as_ref().is_some_and(is_main))
        .collect();
    with_parts_blanked(code, &parts, &mains)
}

/// Takes out the parts that hold these places. `None` when the code does not parse.
pub fn without_items_at(code: &str, places: &[LineColumn]) -> Option<String> {
    let parts = parts_of(code)?;
    let unwanted: Vec<_> = places
        .iter()
        .filter_map(|place| parts.iter().rposition(|it| it.start.start() <= *place))
        .collect();
    Some(with_parts_blanked(code, &parts, &unwanted))
}

fn is_main(item: &Item) -> bool {
    matches!(item, Item::Fn(function) if function.sig.ident == "main")
}

fn is_for_tests(attribute: &Attribute) -> bool {
    match &attribute.meta {
        Meta::List(list) => list.path.is_ident("cfg") && list.tokens.to_string() == "test",
        other => other.path().is_ident("test"),
    }
}

fn parameters_of(function: &ItemFn) -> Takes {
    let only = match Vec::from_iter(&function.sig.inputs)[..] {
        [] => return Takes::Nothing,
        [FnArg::Typed(only)] => only,
        _ => return Takes::Several,
    };
    let Type::Reference(reference) = &*only.ty else {
        return Takes::OneValue;
    };
    match &*reference.elem {
        Type::Path(name) if name.path.is_ident("str") => Takes::Input,
        _ => Takes::OneReference,
    }
}

fn is_macro_call(item: &Item) -> bool {
    matches!(item, Item::Macro(call) if call.ident.is_none())
}

/// Spaces take the place of the parts with these indices. So the rest keeps its lines and columns.
fn with_parts_blanked(code: &str, parts: &[FilePart], unwanted: &[usize]) -> String {
    let starts: Vec<_> = parts.iter().map(|it| it.start.byte_range().start).collect();
    let mut text = String::new();
    for (offset, letter) in code.char_indices() {
        let part = starts.partition_point(|&it| it <= offset).checked_sub(1);
        if letter != '\n' && part.is_some_and(|part| unwanted.contains(&part)) {
            text.push(' ');
        } else {
            text.push(letter);
        }
    }
    text
}

/// Bodies are emptied first, so that they cost nothing, and an error in one hides nothing.
fn parts_of(code: &str) -> Option<Vec<FilePart>> {
    let tokens: TokenStream = code.parse().ok()?;
    let tokens: Vec<_> = tokens.into_iter().map(with_body_emptied).collect();
    let mut shallow_items = TokenStream::new();
    for item in tokens.chunk_by(|last, next| !ends_an_item(last, next)) {
        if is_shallow(item.iter().cloned(), 0) {
            shallow_items.extend(item.iter().cloned());
        }
    }
    parse_parts.parse2(shallow_items).ok()
}

fn parse_parts(input: ParseStream<'_>) -> syn::Result<Vec<FilePart>> {
    let mut parts = Vec::new();
    for attribute in Attribute::parse_inner(input)? {
        let start = attribute.pound_token.spans[0];
        parts.push(FilePart { start, item: None });
    }
    while !input.is_empty() {
        let start = input.span();
        let item = Some(input.parse()?);
        parts.push(FilePart { start, item });
    }
    Ok(parts)
}

fn with_body_emptied(token: TokenTree) -> TokenTree {
    match token {
        TokenTree::Group(body) if body.delimiter() == Delimiter::Brace => {
            Group::new(Delimiter::Brace, TokenStream::new()).into()
        }
        other => other,
    }
}

pub fn ends_an_item(last: &TokenTree, next: &TokenTree) -> bool {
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

/// Any token may take the parser a level deeper. A comma brings it back, but not out of a `<` or a
/// closure.
fn is_shallow(tokens: impl IntoIterator<Item = TokenTree>, start_depth: usize) -> bool {
    let mut depth = start_depth;
    let mut depth_after_comma = start_depth;
    // The tokens so far end in the `#` or `#!` of an attribute, which adds no depth.
    let mut starts_attribute = false;
    for token in tokens {
        let mark = match &token {
            TokenTree::Punct(mark) => mark.as_char(),
            _ => ' ',
        };
        if matches!(mark, '<' | '|') {
            depth_after_comma += 1;
        }
        match mark {
            ',' => depth = depth_after_comma,
            '#' | ':' => {}
            _ if starts_attribute => {}
            _ => depth += 1,
        }
        starts_attribute = mark == '#' || (starts_attribute && mark == '!');
        if depth >= MAX_DEPTH {
            return false;
        }
        if let TokenTree::Group(inside) = token
            && !is_shallow(inside.stream(), depth + 1)
        {
            return false;
        }
    }
    true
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
