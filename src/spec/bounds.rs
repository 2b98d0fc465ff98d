//! What a spec's bounds are, and how near some inputs come to them.

use super::expression::{Expression, NameId, RangeEnd, Relation};
use super::interval::UnitRange;
use super::number::{is_endless, shown_units};
use super::tree::{ListRuleKind, Spec};

/// A value is near a bound within this part of the name's range.
const NEAR_ONE_IN: u128 = 10;

/// A constant that the rules give as a name's lowest or highest value.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Bound {
    pub name: NameId,
    pub end: RangeEnd,
    pub units: i128,
}

/// For each name, the lowest and the highest value that some inputs have.
#[derive(Debug, Clone, Default)]
pub struct Extremes(Vec<UnitRange>);

/// In the layout's order. A bound that the other rules keep its name from reaching is left out.
pub fn bounds(spec: &Spec) -> Vec<Bound> {
    let mut bounds = Vec::new();
    for (name, definition) in spec.names.iter().enumerate() {
        let decimals = definition.decimals;
        let range = spec.widest.by_name[name].in_units(decimals);
        for end in [RangeEnd::Low, RangeEnd::High] {
            for comparison in &spec.comparisons {
                if let Some(Expression::Constant(value)) = comparison.bound_on(name, end)
                    && comparison.relation != Relation::Equal
                {
                    let units = comparison.last_allowed(*value, end, decimals);
                    if range.contains(units) {
                        bounds.push(Bound { name, end, units });
                        break;
                    }
                }
            }
        }
    }
    bounds
}

/// The numbers that lack a lowest or a highest value.
pub fn unbounded_names(spec: &Spec) -> Vec<&str> {
    let mut names = Vec::new();
    for (name, definition) in spec.names.iter().enumerate() {
        let interval = spec.widest.by_name[name];
        let has_highest = !interval.high.is_endless() || is_in_a_limited_sum(spec, name);
        if definition.pattern.is_none() && (interval.low.is_endless() || !has_highest) {
            names.push(definition.text.as_str());
        }
    }
    names
}

fn is_in_a_limited_sum(spec: &Spec, name: NameId) -> bool {
    let mut rules = spec.list_rules.iter();
    rules.any(|rule| matches!(rule.kind, ListRuleKind::SumAtMost(_)) && rule.names.contains(&name))
}

/// Each bound that the inputs are far from, as in `n <= 1000 (the highest is 7)`.
pub fn unreached_bounds(spec: &Spec, seen: &Extremes) -> Vec<String> {
    let mut unreached = Vec::new();
    for bound in bounds(spec) {
        let Some(seen) = seen.0.get(bound.name).filter(|seen| !seen.is_empty()) else {
            continue;
        };
        let (nearest, sign, word) = match bound.end {
            RangeEnd::Low => (seen.low, ">=", "lowest"),
            RangeEnd::High => (seen.high, "<=", "highest"),
        };
        if nearest.abs_diff(bound.units) <= tolerance(spec, bound) {
            continue;
        }
        let name = &spec.names[bound.name];
        unreached.push(format!(
            "`{} {sign} {}` (the {word} is {})",
            name.text,
            shown_units(bound.units, name.decimals),
            shown_units(nearest, name.decimals)
        ));
    }
    unreached
}

/// A low bound such as 1 is not near 5,000, however wide the range is.
fn tolerance(spec: &Spec, bound: Bound) -> u128 {
    let range = spec.widest.by_name[bound.name].in_units(spec.names[bound.name].decimals);
    let by_size = bound.units.unsigned_abs().max(NEAR_ONE_IN * NEAR_ONE_IN);
    if is_endless(range.low) || is_endless(range.high) {
        return by_size / NEAR_ONE_IN;
    }
    by_size.min(range.width()) / NEAR_ONE_IN
}

impl Extremes {
    pub(super) fn see(&mut self, name: NameId, units: i128) {
        if self.0.len() <= name {
            self.0.resize(name + 1, UnitRange::EMPTY);
        }
        self.0[name].widen_to(units);
    }

    pub fn add(&mut self, other: &Self) {
        for (name, seen) in other.0.iter().enumerate() {
            if !seen.is_empty() {
                self.see(name, seen.low);
                self.see(name, seen.high);
            }
        }
    }
}
