//! The values of an input so far, and the rules that the latest breaks. Checking and drawing share it.

use std::ops::Range;

use super::expression::{Comparison, NameId};
use super::interval::UnitRange;
use super::number::Number;
use super::rows::{RowSet, fingerprint, fingerprint_of_edge};
use super::tree::{Condition, Field, ListId, ListRule, ListRuleKind, Spec};

pub struct Values<'a> {
    spec: &'a Spec,
    /// Each name's latest value.
    pub by_name: Vec<Number>,
    /// The same, in units. A string's is its fingerprint.
    pub units: Vec<i128>,
    /// For a name that is kept, its values in the latest run of its list.
    pub history: Vec<Vec<i128>>,
    /// For each list rule, what it has seen in that run.
    pub tallies: Vec<Tally>,
    /// For each name, the lowest and highest values that passed in that run.
    passed: Vec<UnitRange>,
}

#[derive(Default)]
pub struct Tally {
    pub rows: RowSet,
    pub total: Number,
}

impl<'a> Values<'a> {
    pub fn new(spec: &'a Spec) -> Self {
        let count = spec.names.len();
        Self {
            spec,
            by_name: vec![Number::ZERO; count],
            units: vec![0; count],
            history: vec![Vec::new(); count],
            tallies: spec.list_rules.iter().map(|_| Tally::default()).collect(),
            passed: vec![UnitRange::EMPTY; count],
        }
    }

    pub fn set(&mut self, name: NameId, units: i128) {
        self.units[name] = units;
        self.by_name[name] = match self.spec.names[name].decimals {
            0 => Number::whole(units),
            decimals => Number::of_units(units, decimals),
        };
    }

    pub fn start_list(&mut self, list: ListId) {
        for field in &self.spec.fields {
            if field.list == Some(list) {
                self.history[field.name].clear();
                self.passed[field.name] = UnitRange::EMPTY;
            }
        }
        for (rule, tally) in self.spec.list_rules.iter().zip(&mut self.tallies) {
            if rule.list == list {
                *tally = Tally::default();
            }
        }
    }

    /// The first comparison that the field's value breaks.
    pub fn broken(&mut self, field: &Field, index: usize) -> Option<&'a Comparison> {
        let units = self.units[field.name];
        // A value between two that passed is within the fixed bounds. That spares most of the work.
        let is_within_bounds = self.passed[field.name].contains(units);
        for condition in &field.conditions {
            if condition.is_a_fixed_bound && is_within_bounds {
                continue;
            }
            let comparison = &self.spec.comparisons[condition.comparison];
            for place in self.places_compared(condition, index) {
                self.recall(&condition.earlier, place);
                if !comparison.holds(&self.by_name, place) {
                    return Some(comparison);
                }
            }
        }
        if !is_within_bounds {
            self.passed[field.name].widen_to(units);
        }
        None
    }

    /// The values of `i` for which the condition must hold.
    pub fn places_compared(&self, condition: &Condition, index: usize) -> Range<usize> {
        match condition.earlier.first() {
            Some(&name) if !condition.is_by_place => 1..self.history[name].len() + 1,
            _ => index..index + 1,
        }
    }

    /// Gives the names the values that they had at this place in their lists, from 1.
    fn recall(&mut self, names: &[NameId], place: usize) {
        for &name in names {
            self.set(name, self.history[name][place - 1]);
        }
    }

    /// The rule that forbids the name's latest value, given the turns before it.
    pub fn clash(&self, name: NameId) -> Option<&'a ListRule> {
        let units = self.units[name];
        for (rule, tally) in self.spec.list_rules.iter().zip(&self.tallies) {
            if rule.names.last() != Some(&name) {
                continue;
            }
            let is_broken = match (&rule.kind, self.history[name].last()) {
                (ListRuleKind::Ordered(relation), Some(&previous)) => {
                    !relation.holds(Number::whole(previous), Number::whole(units))
                }
                (ListRuleKind::Simple(_), _) if self.units[rule.names[0]] == units => true,
                _ => self.row(rule).is_some_and(|row| tally.rows.contains(&row)),
            };
            if is_broken {
                return Some(rule);
            }
        }
        None
    }

    /// The name's latest value is now part of the input.
    pub fn keep(&mut self, name: NameId, index: usize) {
        if !self.spec.names[name].is_kept {
            return;
        }
        self.history[name].push(self.units[name]);
        for (id, rule) in self.spec.list_rules.iter().enumerate() {
            if rule.names.last() != Some(&name) {
                continue;
            }
            if let Some(row) = self.row(rule) {
                self.tallies[id].rows.insert(row);
            }
            if let Some(sum) = rule.sum() {
                let total = &mut self.tallies[id].total;
                *total = *total + sum.term.value(&self.by_name, index);
            }
        }
    }

    /// The latest values of a rule that lets no row come twice.
    fn row(&self, rule: &ListRule) -> Option<i128> {
        let mut values = rule.names.iter().map(|&name| self.units[name]);
        match rule.kind {
            ListRuleKind::Distinct => Some(fingerprint(values)),
            ListRuleKind::Simple(_) => Some(fingerprint_of_edge(values.next()?, values.next()?)),
            _ => None,
        }
    }
}
