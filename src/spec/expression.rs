//! Arithmetic over a spec's names, and comparisons of it.

use super::error::SpecPlace;
use super::number::Number;

/// Names are numbered in the order in which the layout first has them.
pub type NameId = usize;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Expression {
    Constant(Number),
    Name(NameId),
    /// `i`, which counts from 1 in the innermost array or repeat.
    Index,
    Absolute(Box<Expression>),
    Binary(Operator, Box<Expression>, Box<Expression>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
    Min,
    Max,
}

/// `>` and `>=` are stored with their sides swapped.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Relation {
    Less,
    AtMost,
    Equal,
    Unequal,
}

#[derive(Debug, Clone)]
pub struct Comparison {
    pub left: Expression,
    pub relation: Relation,
    pub right: Expression,
    pub rule: RuleText,
}

/// A rule as the user wrote it.
#[derive(Debug, Clone)]
pub struct RuleText {
    pub text: String,
    pub place: SpecPlace,
}

/// Which end of a range.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RangeEnd {
    Low,
    High,
}

impl Expression {
    pub fn whole(value: i128) -> Self {
        Self::Constant(Number::whole(value))
    }

    /// Two constants become one.
    pub fn join(self, operator: Operator, right: Self) -> Self {
        match (self, right) {
            (Self::Constant(left), Self::Constant(right)) => {
                Self::Constant(operator.apply(left, right))
            }
            (left, right) => Self::Binary(operator, Box::new(left), Box::new(right)),
        }
    }

    pub fn value(&self, by_name: &[Number], index: usize) -> Number {
        match self {
            Self::Constant(value) => *value,
            Self::Name(name) => by_name[*name],
            Self::Index => Number::whole(index as i128),
            Self::Absolute(inner) => inner.value(by_name, index).absolute(),
            Self::Binary(operator, left, right) => {
                operator.apply(left.value(by_name, index), right.value(by_name, index))
            }
        }
    }

    pub fn contains(&self, leaf: &Self) -> bool {
        match self {
            Self::Absolute(inner) => inner.contains(leaf),
            Self::Binary(_, left, right) => left.contains(leaf) || right.contains(leaf),
            _ => self == leaf,
        }
    }

    pub fn names(&self) -> Vec<NameId> {
        match self {
            Self::Constant(_) | Self::Index => Vec::new(),
            Self::Name(name) => vec![*name],
            Self::Absolute(inner) => inner.names(),
            Self::Binary(_, left, right) => union(left.names(), right.names()),
        }
    }
}

impl Operator {
    pub fn apply(self, left: Number, right: Number) -> Number {
        match self {
            Self::Add => left + right,
            Self::Subtract => left - right,
            Self::Multiply => left * right,
            Self::Divide => left / right,
            Self::Power => left.power(right),
            Self::Min => left.min(right),
            Self::Max => left.max(right),
        }
    }
}

impl Relation {
    pub fn holds(self, left: Number, right: Number) -> bool {
        match self {
            Self::Less => left < right,
            Self::AtMost => left <= right,
            Self::Equal => left == right,
            Self::Unequal => left != right,
        }
    }
}

impl Comparison {
    pub fn holds(&self, by_name: &[Number], index: usize) -> bool {
        let left = self.left.value(by_name, index);
        self.relation.holds(left, self.right.value(by_name, index))
    }

    /// In the layout's order.
    pub fn names(&self) -> Vec<NameId> {
        union(self.left.names(), self.right.names())
    }

    pub fn uses_index(&self) -> bool {
        self.left.contains(&Expression::Index) || self.right.contains(&Expression::Index)
    }

    /// The other side, if the name stands alone on one side and so has that as its bound.
    pub fn bound_on(&self, name: NameId, end: RangeEnd) -> Option<&Expression> {
        let name = Expression::Name(name);
        let (own, other) = match (self.relation, end) {
            (Relation::Unequal, _) => return None,
            (Relation::Equal, _) if self.left == name => (&self.left, &self.right),
            (Relation::Equal, _) | (_, RangeEnd::Low) => (&self.right, &self.left),
            (_, RangeEnd::High) => (&self.left, &self.right),
        };
        if *own != name || other.contains(&name) {
            return None;
        }
        Some(other)
    }

    pub fn is_plain_bound_on(&self, name: NameId) -> bool {
        self.bound_on(name, RangeEnd::Low).is_some()
            || self.bound_on(name, RangeEnd::High).is_some()
    }

    /// The last value, in units, that a bound of this size allows.
    pub fn last_allowed(&self, bound: Number, end: RangeEnd, decimals: u32) -> i128 {
        match (self.relation, end) {
            (Relation::Less, RangeEnd::Low) => bound.floor(decimals).saturating_add(1),
            (Relation::Less, RangeEnd::High) => bound.ceiling(decimals).saturating_sub(1),
            (_, RangeEnd::Low) => bound.ceiling(decimals),
            (_, RangeEnd::High) => bound.floor(decimals),
        }
    }
}

fn union(mut first: Vec<NameId>, second: Vec<NameId>) -> Vec<NameId> {
    first.extend(second);
    first.sort_unstable();
    first.dedup();
    first
}
