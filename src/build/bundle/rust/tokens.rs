//! Rust's tokens in one flat list, and the names that they use.
//!
//! Names are read from tokens, and not from a syntax tree, so that those inside macros count too.

use std::ops::Range;

use proc_macro2::{Delimiter, Literal, Spacing, Span, TokenTree};

use crate::language::source::{self, is_among};

/// A `::` after one of these starts a path.
const KEYWORDS: &str = "as dyn else for if impl in let match mut return use";
/// Stands for a name in a glob import.
pub const GLOB: &str = "*";

pub struct Token {
    pub kind: TokenKind,
    span: Span,
}

pub enum TokenKind {
    Word(String),
    Literal(Literal),
    /// `::`.
    Separator,
    /// Any other punctuation, or a bracket.
    Mark(char),
}

/// One use of a name.
#[derive(Default)]
pub struct Mention {
    pub name: String,
    /// The indices of its token, and of the `::` before it in a path such as `::std`.
    pub tokens: Range<usize>,
    /// No other name comes before it in its path.
    pub is_first: bool,
    /// It is imported, or another name follows it in its path. So it may be a module's.
    pub may_be_a_module: bool,
    /// Its path starts in the standard library.
    pub is_standard: bool,
    /// It follows a dot, or is being defined.
    pub is_member: bool,
    pub is_macro_call: bool,
}

/// What is known of the path that a token is in.
#[derive(Clone, Copy, Default)]
struct Scope {
    is_in_a_use: bool,
    /// As in `a::{b, c}`.
    is_in_a_list: bool,
    is_standard: bool,
}

/// It makes no recursion, since brackets may nest to any depth.
pub fn flatten(trees: &[TokenTree]) -> Vec<Token> {
    let mut tokens: Vec<Token> = Vec::new();
    let mut waiting: Vec<_> = trees.iter().rev().cloned().collect();
    while let Some(tree) = waiting.pop() {
        let mut span = tree.span();
        let kind = match tree {
            TokenTree::Ident(word) => TokenKind::Word(word.to_string()),
            TokenTree::Literal(literal) => TokenKind::Literal(literal),
            TokenTree::Punct(mark) => {
                let is_joined = mark.spacing() == Spacing::Joint;
                if mark.as_char() == ':' && is_joined && waiting.pop_if(is_a_colon).is_some() {
                    TokenKind::Separator
                } else {
                    TokenKind::Mark(mark.as_char())
                }
            }
            TokenTree::Group(group) => {
                // No real token is `~`, so it can stand for any closing bracket.
                let mut closing = proc_macro2::Punct::new('~', Spacing::Alone);
                closing.set_span(group.span_close());
                waiting.push(closing.into());
                waiting.extend(Vec::from_iter(group.stream()).into_iter().rev());
                span = group.span_open();
                let is_a_brace = group.delimiter() == Delimiter::Brace;
                TokenKind::Mark(if is_a_brace { '{' } else { '(' })
            }
        };
        tokens.push(Token { kind, span });
    }
    tokens
}

fn is_a_colon(tree: &mut TokenTree) -> bool {
    matches!(tree, TokenTree::Punct(mark) if mark.as_char() == ':')
}

pub fn mentions(tokens: &[Token]) -> Vec<Mention> {
    let mut found = Vec::new();
    let mut outer = Vec::new();
    let mut scope = Scope::default();
    let mut is_standard = false;
    for (index, token) in tokens.iter().enumerate() {
        let before = &tokens[..index];
        match &token.kind {
            TokenKind::Mark('{' | '(') => {
                outer.push(scope);
                scope.is_in_a_list |= before.last().is_some_and(Token::is_separator);
                scope.is_standard = scope.is_in_a_list && is_standard;
            }
            TokenKind::Mark('~') => scope = outer.pop().unwrap_or_default(),
            TokenKind::Mark(';') => scope.is_in_a_use = false,
            TokenKind::Mark(',') => is_standard = scope.is_standard,
            TokenKind::Mark('*') if scope.is_in_a_use && !is_standard => {
                found.push(Mention::plain(GLOB));
            }
            TokenKind::Word(word) if word == "as" => {}
            TokenKind::Word(word) if word == "use" => {
                // `impl Trait + use<T>` imports nothing.
                scope.is_in_a_use = !tokens.get(index + 1).is_some_and(|it| it.is_mark('<'));
            }
            TokenKind::Word(_) => {
                let mut mention = Mention::at(index, tokens, scope);
                if mention.is_first {
                    is_standard = mention.may_be_a_module && is_standard_crate(&mention.name);
                }
                mention.is_standard = is_standard;
                found.push(mention);
            }
            TokenKind::Literal(literal) if !is_documentation(before) => {
                found.extend(captured_by(&literal.to_string()).map(Mention::plain));
            }
            _ => {}
        }
    }
    found
}

pub fn is_standard_crate(name: &str) -> bool {
    is_among(name, "std core alloc")
}

fn is_documentation(before: &[Token]) -> bool {
    matches!(before, [.., name, _] if name.word() == Some("doc"))
}

/// The names that a format string may take, as in `"{LIMIT}"`.
fn captured_by(literal: &str) -> impl Iterator<Item = &str> {
    let fields = literal.split('{').skip(1);
    fields.flat_map(|field| source::words(field.split('}').next().unwrap_or_default()))
}

impl Mention {
    pub fn plain(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            is_first: true,
            ..Self::default()
        }
    }

    fn at(index: usize, tokens: &[Token], scope: Scope) -> Self {
        let (before, after) = (&tokens[..index], &tokens[index + 1..]);
        let follows_a_separator = before.last().is_some_and(Token::is_separator);
        let is_absolute =
            follows_a_separator && !before.iter().nth_back(1).is_some_and(ends_a_name);
        let is_renaming = scope.is_in_a_use && before.last().and_then(Token::word) == Some("as");
        let leads_on =
            matches!(after, [next, last, ..] if next.is_separator() && !last.is_mark('<'));
        let follows_a_dot = match before {
            [.., first, second] => second.is_mark('.') && !first.is_mark('.'),
            _ => false,
        };
        Self {
            name: tokens[index].word().unwrap_or_default().to_owned(),
            tokens: index - usize::from(is_absolute)..index + 1,
            is_first: is_absolute || !(follows_a_separator || scope.is_in_a_list),
            may_be_a_module: (leads_on || scope.is_in_a_use) && !is_renaming,
            is_standard: false,
            is_member: follows_a_dot || before.last().and_then(Token::word) == Some("fn"),
            is_macro_call: matches!(after, [mark, open, ..] if mark.is_mark('!') && open.is_opening()),
        }
    }
}

fn ends_a_name(token: &Token) -> bool {
    token.is_mark('>') || token.word().is_some_and(|word| !is_among(word, KEYWORDS))
}

impl Token {
    /// In its file.
    pub fn bytes(&self) -> Range<usize> {
        self.span.byte_range()
    }

    pub fn word(&self) -> Option<&str> {
        match &self.kind {
            TokenKind::Word(word) => Some(word),
            _ => None,
        }
    }

    /// The value of a string literal.
    pub fn string(&self) -> Option<String> {
        let TokenKind::Literal(literal) = &self.kind else {
            return None;
        };
        match syn::Lit::new(literal.clone()) {
            syn::Lit::Str(text) => Some(text.value()),
            _ => None,
        }
    }

    pub fn is_mark(&self, mark: char) -> bool {
        matches!(self.kind, TokenKind::Mark(own) if own == mark)
    }

    pub fn is_opening(&self) -> bool {
        self.is_mark('(') || self.is_mark('{')
    }

    pub fn is_closing(&self) -> bool {
        self.is_mark('~')
    }

    pub fn is_separator(&self) -> bool {
        matches!(self.kind, TokenKind::Separator)
    }
}

#[cfg(test)]
mod tests {
    use proc_macro2::TokenStream;

    use super::*;

    #[test]
    fn only_a_name_in_a_path_or_an_import_may_be_one_of_our_modules() {
        for (code, expected) in [
            ("use a::{b, c::d as e}; f(g)", "a b c d"),
            ("use std::{io, iter::once}; use {core::mem, a::b};", "a b"),
            ("x.parse::<u8>(); std::mem::take(a::b::c)", "a b"),
            ("m!(::a::b, \"c::d\") // e::f", "a"),
            ("fn f() -> impl A + use<T> { b }", ""),
        ] {
            let trees = Vec::from_iter(code.parse::<TokenStream>().unwrap());
            let mut found = mentions(&flatten(&trees));
            found.retain(|it| it.may_be_a_module && !it.is_standard);
            let names: Vec<_> = found.iter().map(|it| it.name.as_str()).collect();
            assert_eq!(names.join(" "), expected, "{code}");
        }
    }
}
