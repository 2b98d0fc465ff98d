//! Cuts a module's text into its items, each with the comments around it.

use std::ops::Range;
use std::rc::Rc;

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use syn::{Item, UseTree};

use super::tokens::{self, GLOB, Mention, Token};
use crate::build::bundle::text::SourceFile;
use crate::language::rust::items;
use crate::language::source::is_among;

/// A module's parts cover all of its text.
pub struct Part {
    pub file: Rc<SourceFile>,
    pub bytes: Range<usize>,
    pub kind: PartKind,
    pub attributes: Vec<Attribute>,
    /// For a module, only those before its body.
    pub tokens: Vec<Token>,
    pub mentions: Vec<Mention>,
}

pub enum PartKind {
    /// `#![...]` or `//!`.
    InnerAttribute,
    /// With its body, if that is in the same file.
    Module {
        name: String,
        body: Option<Body>,
    },
    Use(Vec<Import>),
    ExternCrate {
        name: String,
        alias: String,
    },
    /// A function, a constant or a static.
    Value(String),
    Type(String),
    Trait {
        name: String,
        members: Vec<String>,
    },
    /// With the names before its body.
    Impl(Vec<String>),
    MacroRules(String),
    MacroCall,
    /// A comment at the end, or something that `syn` does not know.
    Other,
}

pub struct Body {
    pub trees: Vec<TokenTree>,
    pub bytes: Range<usize>,
}

pub struct Attribute {
    pub name: String,
    pub bytes: Range<usize>,
    /// With its brackets.
    pub tokens: Vec<Token>,
}

/// One of the names that a `use` brings in.
#[derive(Clone)]
pub struct Import {
    /// It ends in [`GLOB`] for a glob.
    pub path: Vec<String>,
    pub alias: Option<String>,
}

pub fn split(file: &Rc<SourceFile>, body: &Body) -> Vec<Part> {
    let mut parts = Vec::new();
    let mut trees = &body.trees[..];
    let mut start = body.bytes.start;
    while !trees.is_empty() {
        let (own, rest) = trees.split_at(length_of_first_item(trees));
        let end = own[own.len() - 1].span().byte_range().end;
        let end = with_rest_of_line(file, end).min(body.bytes.end);
        parts.push(Part::new(file, start..end, own));
        start = end;
        trees = rest;
    }
    parts.push(Part::new(file, start..body.bytes.end, &[]));
    parts
}

fn length_of_first_item(trees: &[TokenTree]) -> usize {
    if is_inner_attribute(trees) {
        return 3;
    }
    let mut pairs = trees.array_windows();
    let last = pairs.position(|[last, next]| items::ends_an_item(last, next));
    last.map_or(trees.len(), |last| last + 1)
}

fn is_inner_attribute(trees: &[TokenTree]) -> bool {
    matches!(trees, [hash, mark, TokenTree::Group(_), ..] if is_mark(hash, '#') && is_mark(mark, '!'))
}

fn is_mark(tree: &TokenTree, mark: char) -> bool {
    matches!(tree, TokenTree::Punct(own) if own.as_char() == mark)
}

/// A comment after an item belongs to it, unless it documents the next.
fn with_rest_of_line(file: &SourceFile, offset: usize) -> usize {
    let end = file.after_line_at(offset);
    let rest = file.text[offset..end].trim();
    let is_documentation = rest.starts_with("///") || rest.starts_with("//!");
    if rest.is_empty() || (rest.starts_with("//") && !is_documentation) {
        return end;
    }
    offset
}

impl Part {
    fn new(file: &Rc<SourceFile>, bytes: Range<usize>, trees: &[TokenTree]) -> Self {
        let mut attributes = Vec::new();
        let mut item = trees;
        while let [hash, TokenTree::Group(_), rest @ ..] = item
            && is_mark(hash, '#')
        {
            attributes.push(Attribute::new(&item[..2]));
            item = rest;
        }
        let kind = if is_inner_attribute(item) {
            attributes.push(Attribute::new(item));
            PartKind::InnerAttribute
        } else {
            PartKind::of(item)
        };
        let tokens = match kind {
            PartKind::Module { .. } => tokens::flatten(&trees[..trees.len() - 1]),
            _ => tokens::flatten(trees),
        };
        Self {
            file: file.clone(),
            bytes,
            kind,
            attributes,
            mentions: tokens::mentions(&tokens),
            tokens,
        }
    }

    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|it| it.name == name)
    }

    pub fn is_for_tests(&self) -> bool {
        self.attributes.iter().any(|attribute| {
            let words: Vec<_> = attribute.tokens.iter().filter_map(Token::word).collect();
            matches!(
                words[..],
                ["test"] | ["cfg", "test"] | ["cfg", "all", "test", ..]
            )
        })
    }

    /// The name that it defines.
    pub fn name(&self) -> Option<&str> {
        match &self.kind {
            PartKind::Module { name, .. }
            | PartKind::Value(name)
            | PartKind::Type(name)
            | PartKind::Trait { name, .. }
            | PartKind::MacroRules(name) => Some(name),
            _ => None,
        }
    }

    pub fn mentions(&self, name: &str) -> bool {
        self.mentions.iter().any(|mention| mention.name == name)
    }

    /// For a call such as `wrapper!(Matrix)`, the type that it seems to define. That is its first
    /// name with a capital, unless the prelude or one of the module's `parts` brings that in.
    pub fn type_made_in(&self, parts: &[Self]) -> Option<&str> {
        let PartKind::MacroCall = self.kind else {
            return None;
        };
        let mut words = self.tokens.iter().filter_map(Token::word);
        let name = words.find(|word| word.starts_with(char::is_uppercase))?;
        let mut imports = parts
            .iter()
            .filter(|it| matches!(it.kind, PartKind::Use(_)));
        let is_known =
            is_among(name, "Box Option Result String Vec") || imports.any(|it| it.mentions(name));
        (!is_known).then_some(name)
    }

    /// The file that it names, if it is a call of `include!`.
    pub fn included_file(&self) -> Option<String> {
        match &self.tokens[..] {
            [name, _, _, path, ..] if name.word() == Some("include") => path.string(),
            _ => None,
        }
    }
}

impl PartKind {
    /// `trees` have no attributes.
    fn of(trees: &[TokenTree]) -> Self {
        let Some(item) = items::parse_one(trees) else {
            return Self::Other;
        };
        match item {
            Item::Mod(module) => Self::Module {
                name: module.ident.to_string(),
                body: body_of(trees),
            },
            Item::Use(item) => {
                let mut imports = Vec::new();
                add_imports(&item.tree, Vec::new(), &mut imports);
                Self::Use(imports)
            }
            Item::ExternCrate(item) => Self::ExternCrate {
                name: item.ident.to_string(),
                alias: item.rename.map_or(item.ident, |(_, it)| it).to_string(),
            },
            Item::Fn(item) => Self::Value(item.sig.ident.to_string()),
            Item::Const(item) => Self::Value(item.ident.to_string()),
            Item::Static(item) => Self::Value(item.ident.to_string()),
            Item::Struct(item) => Self::Type(item.ident.to_string()),
            Item::Enum(item) => Self::Type(item.ident.to_string()),
            Item::Union(item) => Self::Type(item.ident.to_string()),
            Item::Type(item) => Self::Type(item.ident.to_string()),
            Item::Trait(item) => Self::Trait {
                name: item.ident.to_string(),
                members: members_in(&tokens::flatten(trees)),
            },
            Item::Impl(_) => {
                let header = tokens::flatten(&trees[..trees.len() - 1]);
                // In `Add<Output = T>`, `Output` is no type's name.
                let pieces = header.split_inclusive(|token| token.is_mark('='));
                let words = pieces.flat_map(without_a_key).filter_map(Token::word);
                Self::Impl(words.map(str::to_owned).collect())
            }
            Item::Macro(item) => match item.ident {
                Some(name) => Self::MacroRules(name.to_string()),
                None => Self::MacroCall,
            },
            _ => Self::Other,
        }
    }
}

impl Attribute {
    fn new(trees: &[TokenTree]) -> Self {
        let tokens = tokens::flatten(trees);
        let name = tokens.iter().find_map(Token::word).unwrap_or_default();
        Self {
            name: name.to_owned(),
            bytes: tokens[0].bytes().start..trees[trees.len() - 1].span().byte_range().end,
            tokens,
        }
    }

    /// As in `#[path = "a.rs"]`.
    pub fn value(&self) -> Option<String> {
        self.tokens.iter().find_map(Token::string)
    }
}

impl Import {
    /// The name by which the module knows it.
    pub fn name(&self) -> &str {
        let own = self.alias.as_ref().or(self.path.last());
        own.map_or("", String::as_str)
    }

    pub fn mentions(&self) -> Vec<Mention> {
        let mut mentions = Vec::new();
        for (position, step) in self.path.iter().enumerate() {
            mentions.push(Mention {
                is_first: position == 0,
                may_be_a_module: true,
                is_standard: tokens::is_standard_crate(&self.path[0]),
                ..Mention::plain(step)
            });
        }
        mentions
    }
}

fn body_of(trees: &[TokenTree]) -> Option<Body> {
    match trees.last()? {
        TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => {
            let bytes = group.span().byte_range();
            Some(Body {
                trees: group.stream().into_iter().collect(),
                bytes: bytes.start + 1..bytes.end - 1,
            })
        }
        _ => None,
    }
}

impl Body {
    /// The error has the line at which the text stops being Rust.
    pub fn of_file(file: &SourceFile) -> Result<Self, usize> {
        // A first line for the shell is no Rust.
        let has_shebang = file.text.starts_with("#!/");
        let start = if has_shebang {
            file.after_line_at(0)
        } else {
            0
        };
        let code = " ".repeat(start) + &file.text[start..];
        match code.parse::<TokenStream>() {
            Ok(stream) => Ok(Self {
                trees: stream.into_iter().collect(),
                bytes: start..code.len(),
            }),
            Err(error) => Err(error.span().start().line + usize::from(has_shebang)),
        }
    }
}

fn without_a_key(tokens: &[Token]) -> &[Token] {
    match tokens {
        [rest @ .., _, last] if last.is_mark('=') => rest,
        all => all,
    }
}

fn members_in(tokens: &[Token]) -> Vec<String> {
    let mut members = Vec::new();
    for [keyword, name] in tokens.array_windows() {
        if matches!(keyword.word(), Some("fn" | "const")) {
            members.extend(name.word().map(str::to_owned));
        }
    }
    members
}

fn add_imports(tree: &UseTree, mut path: Vec<String>, imports: &mut Vec<Import>) {
    let (last, alias) = match tree {
        UseTree::Path(step) => {
            path.push(step.ident.to_string());
            return add_imports(&step.tree, path, imports);
        }
        UseTree::Group(group) => {
            for tree in &group.items {
                add_imports(tree, path.clone(), imports);
            }
            return;
        }
        UseTree::Name(last) => (last.ident.to_string(), None),
        UseTree::Rename(last) => (last.ident.to_string(), Some(last.rename.to_string())),
        UseTree::Glob(_) => (GLOB.to_owned(), None),
    };
    if last != "self" || path.is_empty() {
        path.push(last);
    }
    imports.push(Import { path, alias });
}
