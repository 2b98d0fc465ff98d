//! Reads the lines below `---`.

use super::cursor::SpecCursor;
use super::{arithmetic, pattern};
use crate::spec::error::SpecError;
use crate::spec::expression::{
    Comparison, Expression, NameId, Operator, RangeEnd, Relation, RuleText,
};
use crate::spec::number::MAX_DECIMALS;
use crate::spec::tree::{ListId, ListRule, ListRuleKind, Spec, SumLimit, Vertices};
use crate::support::words;

const MAX_COMPARISONS: usize = 500;
const KEYWORDS: [&str; 7] = [
    "decimals",
    "distinct",
    "sorted",
    "increasing",
    "sum",
    "simple",
    "connected",
];

/// A sign between two sides of a rule.
#[derive(Clone, Copy)]
struct Sign {
    relation: Relation,
    /// It is `>` or `>=`.
    is_reversed: bool,
}

pub fn read(spec: &mut Spec, lines: &[SpecCursor]) -> Result<(), SpecError> {
    let mut with_keywords = Vec::new();
    for line in lines {
        let mut cursor = line.clone();
        match keyword(spec, &mut cursor)? {
            Some(word) => with_keywords.push((word, cursor, rule_text(line))),
            None => plain_rule(spec, line)?,
        }
    }
    // A graph's vertices come from the comparisons, so those are read first.
    for (word, mut cursor, rule) in with_keywords {
        match word {
            "decimals" => decimals(spec, &mut cursor)?,
            "sum" => sum(spec, &mut cursor, &rule)?,
            _ => rules_over_rows(spec, word, &mut cursor, &rule)?,
        }
        cursor.expect_end()?;
    }
    Ok(())
}

fn rule_text(line: &SpecCursor) -> RuleText {
    let mut end = line.clone();
    RuleText {
        text: end.take_while(|next| next != '#'),
        place: line.place(),
    }
}

/// Takes the first word, if it says what kind of rule this is.
fn keyword(spec: &Spec, cursor: &mut SpecCursor) -> Result<Option<&'static str>, SpecError> {
    let place = cursor.place();
    let Some(word) = cursor.word() else {
        return Ok(None);
    };
    cursor.skip_spaces();
    let is_followed_by_a_word = cursor.peek().is_some_and(char::is_alphanumeric);
    if spec.name_called(&word).is_some() && !is_followed_by_a_word {
        return Ok(None);
    }
    let known = KEYWORDS.into_iter().find(|keyword| *keyword == word);
    if known.is_none() && is_followed_by_a_word && spec.name_called(&word).is_none() {
        let nearest = words::nearest(&word, KEYWORDS);
        return Err(place.error(format!("there is no rule `{word}`{nearest}")));
    }
    Ok(known)
}

/// A pattern, or a chain of comparisons.
fn plain_rule(spec: &mut Spec, line: &SpecCursor) -> Result<(), SpecError> {
    let mut cursor = line.clone();
    let mut left = sides(spec, &mut cursor)?;
    let mut sign = expect_sign(&mut cursor)?;
    if sign.relation == Relation::Equal && cursor.eat("/") {
        return strings(spec, &left, line, cursor);
    }
    let rule = rule_text(line);
    loop {
        let mut right = sides(spec, &mut cursor)?;
        if cursor.is_at_end() {
            return add_comparisons(spec, &left, sign, &right, &rule);
        }
        // In `1 <= n <= 5, 1 <= m` the comma starts another chain.
        let mut next = right.clone();
        if right.len() > 1 && right.iter().any(|side| side.names().is_empty()) {
            next = right.split_off(1);
        }
        add_comparisons(spec, &left, sign, &right, &rule)?;
        left = next;
        sign = expect_sign(&mut cursor)?;
    }
}

/// Expressions with commas between them.
fn sides(spec: &Spec, cursor: &mut SpecCursor) -> Result<Vec<Expression>, SpecError> {
    let mut sides = vec![arithmetic::expression(spec, cursor)?];
    while cursor.eat(",") {
        sides.push(arithmetic::expression(spec, cursor)?);
    }
    Ok(sides)
}

fn expect_sign(cursor: &mut SpecCursor) -> Result<Sign, SpecError> {
    let signs: [(&[&str], Relation, bool); 6] = [
        (&["<=", "≤", "⩽"], Relation::AtMost, false),
        (&[">=", "≥", "⩾"], Relation::AtMost, true),
        (&["!=", "≠"], Relation::Unequal, false),
        (&["==", "="], Relation::Equal, false),
        (&["<"], Relation::Less, false),
        (&[">"], Relation::Less, true),
    ];
    for (spellings, relation, is_reversed) in signs {
        if cursor.eat_any(spellings) {
            return Ok(Sign {
                relation,
                is_reversed,
            });
        }
    }
    Err(cursor.expected("one of `<`, `<=`, `>`, `>=`, `=` and `!=`"))
}

fn add_comparisons(
    spec: &mut Spec,
    before: &[Expression],
    sign: Sign,
    after: &[Expression],
    rule: &RuleText,
) -> Result<(), SpecError> {
    if sign.is_reversed {
        let forwards = Sign {
            is_reversed: false,
            ..sign
        };
        return add_comparisons(spec, after, forwards, before, rule);
    }
    if spec.comparisons.len() + before.len() * after.len() > MAX_COMPARISONS {
        let message = format!("a spec may have {MAX_COMPARISONS} comparisons");
        return Err(rule.place.error(message));
    }
    for left in before {
        for right in after {
            let comparison = Comparison {
                left: left.clone(),
                relation: sign.relation,
                right: right.clone(),
                rule: rule.clone(),
            };
            if comparison.names().is_empty() {
                return Err(rule
                    .place
                    .error("each comparison needs a name from the layout, as in `1 <= n`"));
            }
            spec.comparisons.push(comparison);
        }
    }
    Ok(())
}

fn strings(
    spec: &mut Spec,
    names: &[Expression],
    line: &SpecCursor,
    mut cursor: SpecCursor,
) -> Result<(), SpecError> {
    let pattern = pattern::read(spec, &mut cursor)?;
    let rule = RuleText {
        text: cursor.text_since(line.position),
        place: line.place(),
    };
    for name in names {
        let Expression::Name(name) = name else {
            return Err(line.error("a pattern describes a name, as in `s = /[a-z]+/`"));
        };
        let name = &mut spec.names[*name];
        if name.pattern.is_some() {
            let text = &name.text;
            return Err(line.error(format!("`{text}` has a pattern already; keep one")));
        }
        name.pattern = Some((pattern.clone(), rule.clone()));
    }
    cursor.expect_end()
}

fn decimals(spec: &mut Spec, cursor: &mut SpecCursor) -> Result<(), SpecError> {
    let place = cursor.place();
    let digits = cursor.take_while(|next| next.is_ascii_digit());
    let Ok(count @ ..=MAX_DECIMALS) = digits.parse() else {
        return Err(place.error(format!(
            "say how many decimals, up to {MAX_DECIMALS}, as in `decimals 3 x`"
        )));
    };
    for name in rows(spec, cursor)?.concat() {
        spec.names[name].decimals = count;
    }
    Ok(())
}

/// Names in rows: `x y, z` has the rows `x y` and `z`.
fn rows(spec: &Spec, cursor: &mut SpecCursor) -> Result<Vec<Vec<NameId>>, SpecError> {
    let mut rows = Vec::new();
    let mut row = Vec::new();
    loop {
        row.push(arithmetic::name(spec, cursor)?);
        if cursor.is_at_end() {
            rows.push(row);
            return Ok(rows);
        }
        if cursor.eat(",") {
            rows.push(std::mem::take(&mut row));
        }
    }
}

fn rules_over_rows(
    spec: &mut Spec,
    keyword: &str,
    cursor: &mut SpecCursor,
    rule: &RuleText,
) -> Result<(), SpecError> {
    for mut names in rows(spec, cursor)? {
        names.sort_unstable();
        names.dedup();
        let list = shared_list(spec, &names, rule)?;
        let kind = match (keyword, names.len()) {
            ("distinct", _) => ListRuleKind::Distinct,
            ("sorted", 1) => ListRuleKind::Ordered(Relation::AtMost),
            ("increasing", 1) => ListRuleKind::Ordered(Relation::Less),
            ("simple", 2) => ListRuleKind::Simple(vertices(spec, &names, list, rule)?),
            ("connected", 2) => ListRuleKind::Connected(vertices(spec, &names, list, rule)?),
            ("simple" | "connected", _) => {
                let message = format!("name the two ends of an edge, as in `{keyword} u v`");
                return Err(rule.place.error(message));
            }
            _ => {
                let message = format!("put commas between the names, as in `{keyword} a, b`");
                return Err(rule.place.error(message));
            }
        };
        add_list_rule(spec, kind, &names, list, rule);
    }
    Ok(())
}

fn sum(spec: &mut Spec, cursor: &mut SpecCursor, rule: &RuleText) -> Result<(), SpecError> {
    cursor.eat_word("of");
    let term = arithmetic::expression(spec, cursor)?;
    let sign = expect_sign(cursor)?;
    let limit = arithmetic::expression(spec, cursor)?;
    let names = term.names();
    let list = shared_list(spec, &names, rule)?;
    if sign.relation == Relation::Unequal || !spec.is_fixed_during(&limit, list) {
        return Err(rule
            .place
            .error("a sum needs a limit that is known before its values, as in `sum a <= n`"));
    }
    let relation = match sign.relation {
        Relation::Less => Relation::Less,
        _ => Relation::AtMost,
    };
    let sum = SumLimit {
        term,
        limit,
        relation,
    };
    if !sign.is_reversed {
        let kind = ListRuleKind::SumAtMost(sum.clone());
        add_list_rule(spec, kind, &names, list, rule);
    }
    if sign.is_reversed || sign.relation == Relation::Equal {
        add_list_rule(spec, ListRuleKind::SumAtLeast(sum), &names, list, rule);
    }
    Ok(())
}

fn add_list_rule(
    spec: &mut Spec,
    kind: ListRuleKind,
    names: &[NameId],
    list: ListId,
    rule: &RuleText,
) {
    for &name in names {
        spec.names[name].is_kept = true;
    }
    spec.list_rules.push(ListRule {
        kind,
        names: names.to_vec(),
        list,
        rule: rule.clone(),
    });
}

/// The list in each turn of which all the names have a value.
fn shared_list(spec: &Spec, names: &[NameId], rule: &RuleText) -> Result<ListId, SpecError> {
    let first = names.first().map(|&name| spec.first_field(name));
    let Some(list) = first.and_then(|field| field.list) else {
        return Err(rule
            .place
            .error("this rule is for a name in an array or a repeat"));
    };
    for &name in names {
        let field = spec.first_field(name);
        if field.list != Some(list) || (field.is_optional && names.len() > 1) {
            return Err(rule.place.error(
                "these names must be in one repeat, and in no `one of`; \
                 for a rule on each, put commas between them",
            ));
        }
    }
    Ok(list)
}

/// From the lowest value that either end of an edge may have, to the highest.
fn vertices(
    spec: &Spec,
    names: &[NameId],
    list: ListId,
    rule: &RuleText,
) -> Result<Vertices, SpecError> {
    let first = outermost(spec, names, list, RangeEnd::Low, Operator::Min);
    let last = outermost(spec, names, list, RangeEnd::High, Operator::Max);
    match first.zip(last) {
        Some((first, last)) => Ok(Vertices { first, last }),
        None => Err(rule
            .place
            .error("say what the vertices are, as in `1 <= u, v <= n`")),
    }
}

fn outermost(
    spec: &Spec,
    names: &[NameId],
    list: ListId,
    end: RangeEnd,
    further: Operator,
) -> Option<Expression> {
    let bounds = names
        .iter()
        .filter_map(|&name| spec.fixed_bound(name, end, list));
    bounds.reduce(|one, other| one.join(further, other))
}
