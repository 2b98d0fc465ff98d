//! A spec, once it is read.

use super::error::SpecPlace;
use super::expression::{Comparison, Expression, NameId, Operator, RangeEnd, Relation, RuleText};
use super::interval::{Intervals, UnitRange};
use super::number::Number;
use super::pattern::TextPattern;

pub type FieldId = usize;
pub type ListId = usize;

#[derive(Debug, Clone, Default)]
pub struct Spec {
    pub(super) layout: Vec<Block>,
    pub(super) names: Vec<Name>,
    pub(super) fields: Vec<Field>,
    pub(super) lists: Vec<List>,
    pub(super) comparisons: Vec<Comparison>,
    pub(super) list_rules: Vec<ListRule>,
    /// What each name may be in any input.
    pub(super) widest: Intervals,
}

#[derive(Debug, Clone)]
pub enum Block {
    Line(LayoutLine),
    OneOf(Vec<LayoutLine>),
    Repeat(ListId, Vec<Block>),
}

#[derive(Debug, Clone)]
pub struct LayoutLine {
    pub items: Vec<Item>,
    pub text: String,
}

#[derive(Debug, Clone)]
pub struct Item {
    pub kind: ItemContent,
    pub follows_a_space: bool,
}

#[derive(Debug, Clone)]
pub enum ItemContent {
    Literal(String),
    Value(FieldId),
    Array(FieldId, ListId),
}

#[derive(Debug, Clone)]
pub struct Name {
    pub text: String,
    pub decimals: u32,
    /// A name with a pattern is a string.
    pub pattern: Option<(TextPattern, RuleText)>,
    /// Some rule needs all the values of its list.
    pub is_kept: bool,
}

/// One place where the layout has a name. Only the lines of a `one of` may share a name.
#[derive(Debug, Clone)]
pub struct Field {
    pub name: NameId,
    pub place: SpecPlace,
    /// The innermost array or repeat.
    pub list: Option<ListId>,
    /// It is in a line of a `one of`.
    pub is_optional: bool,
    /// The comparisons whose last name this is.
    pub conditions: Vec<Condition>,
}

#[derive(Debug, Clone)]
pub struct Condition {
    /// Its place in [`Spec::comparisons`].
    pub comparison: usize,
    /// Its names whose lists have ended.
    pub earlier: Vec<NameId>,
    /// Those lists are as long as the field's own, so only the values at the same place are compared.
    pub is_by_place: bool,
    /// It is a bound that stays the same during the field's list.
    pub is_a_fixed_bound: bool,
}

/// An array or a repeat.
#[derive(Debug, Clone)]
pub struct List {
    pub length: Length,
    pub parent: Option<ListId>,
    pub place: SpecPlace,
}

#[derive(Debug, Clone)]
pub enum Length {
    Counted(Expression),
    UntilEnd,
    /// The words of the line that ends it.
    UntilLine(Vec<String>),
}

/// A rule over all the values in one run of a list.
#[derive(Debug, Clone)]
pub struct ListRule {
    pub kind: ListRuleKind,
    /// In the layout's order.
    pub names: Vec<NameId>,
    pub list: ListId,
    pub rule: RuleText,
}

#[derive(Debug, Clone)]
pub enum ListRuleKind {
    Distinct,
    /// The relation of each value to the next.
    Ordered(Relation),
    SumAtMost(SumLimit),
    SumAtLeast(SumLimit),
    Simple(Vertices),
    Connected(Vertices),
}

#[derive(Debug, Clone)]
pub struct SumLimit {
    pub term: Expression,
    pub limit: Expression,
    /// `Less` or `AtMost`.
    pub relation: Relation,
}

#[derive(Debug, Clone)]
pub struct Vertices {
    pub first: Expression,
    pub last: Expression,
}

impl Vertices {
    pub fn range(&self, by_name: &[Number]) -> UnitRange {
        UnitRange {
            low: self.first.value(by_name, 0).ceiling(0),
            high: self.last.value(by_name, 0).floor(0),
        }
    }
}

impl ListRule {
    pub fn sum(&self) -> Option<&SumLimit> {
        match &self.kind {
            ListRuleKind::SumAtMost(sum) | ListRuleKind::SumAtLeast(sum) => Some(sum),
            _ => None,
        }
    }

    /// It has some if it is about a graph.
    pub fn vertices(&self) -> Option<&Vertices> {
        match &self.kind {
            ListRuleKind::Simple(vertices) | ListRuleKind::Connected(vertices) => Some(vertices),
            _ => None,
        }
    }
}

impl Spec {
    pub(super) fn name_called(&self, text: &str) -> Option<NameId> {
        self.names.iter().position(|name| name.text == text)
    }

    pub(super) fn first_field(&self, name: NameId) -> &Field {
        let field = self.fields.iter().find(|field| field.name == name);
        field.expect("every name comes from a field")
    }

    pub(super) fn rules_of(&self, list: ListId) -> impl Iterator<Item = &ListRule> {
        self.list_rules.iter().filter(move |rule| rule.list == list)
    }

    /// For each name, whether it is in the count of a list or of a pattern.
    pub(super) fn names_in_counts(&self) -> Vec<bool> {
        let mut counts = Vec::new();
        for list in &self.lists {
            if let Length::Counted(count) = &list.length {
                counts.extend(count.names());
            }
        }
        for (pattern, _) in self.names.iter().flat_map(|name| &name.pattern) {
            counts.extend(pattern.names());
        }
        let names = 0..self.names.len();
        names.map(|name| counts.contains(&name)).collect()
    }

    /// Whether `outer` is `inner` or lies around it. `None` is the whole input.
    pub(super) fn encloses(&self, outer: Option<ListId>, inner: Option<ListId>) -> bool {
        outer == inner || inner.is_some_and(|list| self.encloses(outer, self.lists[list].parent))
    }

    /// Whether two lists stand side by side and have the same count, as `a[n]` and `b[n]` do.
    pub(super) fn are_parallel(&self, first: Option<ListId>, second: Option<ListId>) -> bool {
        let (Some(first), Some(second)) = (first, second) else {
            return false;
        };
        let first = &self.lists[first];
        let second = &self.lists[second];
        match (&first.length, &second.length) {
            (Length::Counted(left), Length::Counted(right)) => {
                first.parent == second.parent && left == right
            }
            _ => false,
        }
    }

    /// Whether the name has one value by the time that the input comes to this place, in this list.
    pub(super) fn is_known_at(&self, name: NameId, place: SpecPlace, list: Option<ListId>) -> bool {
        self.fields.iter().any(|field| {
            field.name == name
                && field.place < place
                && self.encloses(field.list, list)
                && (!field.is_optional || field.place.line == place.line)
        })
    }

    /// Whether the expression has one value during a whole run of the list.
    pub(super) fn is_fixed_during(&self, expression: &Expression, list: ListId) -> bool {
        let list = &self.lists[list];
        let mut names = expression.names().into_iter();
        !expression.contains(&Expression::Index)
            && names.all(|name| self.is_known_at(name, list.place, list.parent))
    }

    /// The lowest or highest value of a whole number, by its bounds that are fixed during the list.
    pub(super) fn fixed_bound(
        &self,
        name: NameId,
        end: RangeEnd,
        list: ListId,
    ) -> Option<Expression> {
        let (inwards, tighter) = match end {
            RangeEnd::Low => (Operator::Add, Operator::Max),
            RangeEnd::High => (Operator::Subtract, Operator::Min),
        };
        let mut bounds = Vec::new();
        for comparison in &self.comparisons {
            if let Some(bound) = comparison.bound_on(name, end)
                && self.is_fixed_during(bound, list)
            {
                let gap = Expression::whole((comparison.relation == Relation::Less).into());
                bounds.push(bound.clone().join(inwards, gap));
            }
        }
        let bounds = bounds.into_iter();
        bounds.reduce(|one, other| one.join(tighter, other))
    }
}
