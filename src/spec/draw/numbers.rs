//! Chooses each value so that it obeys its rules, given the values before it.

use super::lookahead::Lookahead;
use super::mix::Mix;
use super::random::Random;
use super::style::{Spread, Turn};
use crate::spec::expression::{Comparison, Expression, NameId, Relation, RuleText};
use crate::spec::interval::{Interval, Intervals, UnitRange};
use crate::spec::number::{Number, is_endless};
use crate::spec::rows::fingerprint;
use crate::spec::tree::{Field, FieldId, ListId, ListRuleKind, Spec, SumLimit};
use crate::spec::values::Values;

/// How many values are tried against the rules that a range cannot express, such as `!=`.
const TRIES: usize = 30;

/// An error is the rule that could not be met.
pub type Picked<'a, T> = Result<T, &'a RuleText>;

pub struct Picker<'a> {
    spec: &'a Spec,
    lookaheads: &'a [Lookahead<'a>],
    pub mix: &'a Mix,
    pub random: Random,
    pub values: Values<'a>,
    intervals: Intervals,
    /// For each name, shuffled values that were free, for when guessing would seldom find one.
    free: Vec<Vec<i128>>,
    /// For each field, its range and when that was worked out.
    ranges: Vec<Option<(UnitRange, usize)>>,
    /// For each name, when it was last set.
    set_at: Vec<usize>,
    /// How many values have been set.
    pub clock: usize,
    /// A line led nowhere in the names' styles, so now any values will do.
    pub is_retrying: bool,
}

impl<'a> Picker<'a> {
    pub fn new(spec: &'a Spec, lookaheads: &'a [Lookahead<'a>], mix: &'a Mix, seed: u64) -> Self {
        Self {
            spec,
            lookaheads,
            mix,
            random: Random::new(seed),
            values: Values::new(spec),
            intervals: Intervals::unknown(spec.names.len()),
            free: vec![Vec::new(); spec.names.len()],
            ranges: vec![None; spec.fields.len()],
            set_at: vec![0; spec.names.len()],
            clock: 0,
            is_retrying: false,
        }
    }

    pub fn start_list(&mut self, list: ListId) {
        self.values.start_list(list);
        for field in &self.spec.fields {
            if field.list == Some(list) {
                self.free[field.name].clear();
            }
        }
    }

    /// Tries the `wish` first, then the name's style, then any value.
    pub fn pick(&mut self, id: FieldId, turn: Turn, wish: Option<i128>) -> Picked<'a, i128> {
        let field = &self.spec.fields[id];
        let range = self.range(id, turn)?;
        let mut candidate = match wish {
            Some(wish) if range.contains(wish) => wish,
            _ if self.is_retrying => Spread::Uniform.pick(range, &mut self.random),
            _ => self.in_style(field.name, range, turn),
        };
        let mut tries = 0;
        loop {
            self.set(field.name, candidate);
            let broken = self.values.broken(field, turn.index);
            let broken = broken.map(|comparison| &comparison.rule);
            let Some(rule) = broken.or_else(|| self.clash(field.name)) else {
                return Ok(candidate);
            };
            tries += 1;
            if tries == TRIES || range.width() == 0 {
                return Err(rule);
            }
            candidate = self.other_candidate(field.name, range, turn, tries);
        }
    }

    /// A number with decimals may leave the last ones at zero, since round values make ties.
    fn in_style(&mut self, name: NameId, range: UnitRange, turn: Turn) -> i128 {
        let style = &self.mix.styles[name];
        let zeros = self.spec.names[name]
            .decimals
            .saturating_sub(self.mix.decimals);
        if zeros > 0 {
            let coarse = range.interval(zeros).in_units(0);
            if !coarse.is_empty() {
                return style.pick(coarse, turn, &mut self.random) * 10_i128.pow(zeros);
            }
        }
        style.pick(range, turn, &mut self.random)
    }

    fn other_candidate(
        &mut self,
        name: NameId,
        range: UnitRange,
        turn: Turn,
        tries: usize,
    ) -> i128 {
        if let Some(free) = self.free_value(name, range) {
            return free;
        }
        match tries {
            ..3 => self.in_style(name, range, turn),
            // A value beside the last keeps the style, as far as the rules allow.
            3..6 => {
                let step = self.random.one_of(&[-1, 1]) * (tries as i128 - 2);
                (self.values.units[name] + step).clamp(range.low, range.high)
            }
            _ if tries.is_multiple_of(4) => Spread::Ends.pick(range, &mut self.random),
            _ => Spread::Uniform.pick(range, &mut self.random),
        }
    }

    pub fn set(&mut self, name: NameId, units: i128) {
        self.values.set(name, units);
        self.intervals.by_name[name] = Interval::point(self.values.by_name[name]);
        self.clock += 1;
        self.set_at[name] = self.clock;
    }

    pub fn clash(&self, name: NameId) -> Option<&'a RuleText> {
        self.values.clash(name).map(|rule| &rule.rule)
    }

    /// A value that a `distinct` name has not had, once it has had half of its range.
    fn free_value(&mut self, name: NameId, range: UnitRange) -> Option<i128> {
        let mut rules = self.spec.list_rules.iter();
        let id = rules
            .position(|rule| matches!(rule.kind, ListRuleKind::Distinct) && rule.names == [name])?;
        let taken = &self.values.tallies[id].rows;
        if range.width() > 2 * taken.len() as u128 {
            return None;
        }
        let free = &mut self.free[name];
        if free.is_empty() {
            free.extend(range.low..=range.high);
            self.clock += free.len();
            self.random.shuffle(free);
        }
        while let Some(value) = free.pop() {
            if range.contains(value) && !taken.contains(&fingerprint([value])) {
                return Some(value);
            }
        }
        None
    }

    fn range(&mut self, id: FieldId, turn: Turn) -> Picked<'a, UnitRange> {
        let spec = self.spec;
        let field = &spec.fields[id];
        let name = field.name;
        let mut range = self.range_by_comparisons(id, turn)?;
        range = self.narrowed_by_earlier_lists(field, range, turn)?;
        if is_endless(range.low) {
            range.low = match range.high {
                1.. => 1,
                high => high - i128::from(self.mix.open_width(name)),
            };
        }
        if spec.names[name].is_kept {
            range = self.narrowed_by_sums(name, range, turn)?;
        }
        if is_endless(range.high) {
            range.high = range.low.max(1) - 1 + self.open_width(name, turn);
        }
        if spec.names[name].is_kept {
            range = self.narrowed_by_order(name, range, turn)?;
        }
        let is_pinned = self.mix.pinned().is_some_and(|bound| bound.name == name);
        if self.mix.is_size[name] && !is_pinned {
            let top = range.low.max(1) - 1 + i128::from(self.mix.size);
            range.high = range.high.min(top);
        }
        Ok(range)
    }

    fn open_width(&self, name: NameId, turn: Turn) -> i128 {
        let definition = &self.spec.names[name];
        let width = i128::from(self.mix.open_width(name)) * 10_i128.pow(definition.decimals);
        if definition.is_kept {
            // Its values may all have to differ.
            return width.max(2 * turn.length as i128);
        }
        width
    }

    fn range_by_comparisons(&mut self, id: FieldId, turn: Turn) -> Picked<'a, UnitRange> {
        let lookahead = &self.lookaheads[id];
        if let Some((range, made_at)) = self.ranges[id]
            && !lookahead.uses_index
            && lookahead
                .known
                .iter()
                .all(|&name| self.set_at[name] <= made_at)
        {
            return Ok(range);
        }
        self.intervals.index = Interval::point(Number::whole(turn.index as i128));
        let range = lookahead.range(self.spec, &mut self.intervals, self.mix.pinned());
        let range = range.map_err(|comparison| &comparison.rule)?;
        self.ranges[id] = Some((range, self.clock));
        Ok(range)
    }

    fn narrowed_by_earlier_lists(
        &mut self,
        field: &Field,
        mut range: UnitRange,
        turn: Turn,
    ) -> Picked<'a, UnitRange> {
        for condition in field.conditions.iter().filter(|it| !it.earlier.is_empty()) {
            let comparison = &self.spec.comparisons[condition.comparison];
            for place in self.values.places_compared(condition, turn.index) {
                for &name in &condition.earlier {
                    self.set(name, self.values.history[name][place - 1]);
                }
                self.intervals.index = Interval::point(Number::whole(place as i128));
                let narrower = self.narrowed(field.name, range, comparison);
                range = narrower.ok_or(&comparison.rule)?;
            }
        }
        Ok(range)
    }

    fn narrowed(&mut self, name: NameId, range: UnitRange, by: &Comparison) -> Option<UnitRange> {
        let decimals = self.spec.names[name].decimals;
        self.intervals.by_name[name] = range.interval(decimals);
        if !self.intervals.narrow(name, decimals, by) {
            return None;
        }
        Some(self.intervals.by_name[name].in_units(decimals))
    }

    /// Leaves enough of each sum for the turns that are left.
    fn narrowed_by_sums(
        &mut self,
        name: NameId,
        whole: UnitRange,
        turn: Turn,
    ) -> Picked<'a, UnitRange> {
        let mut range = whole;
        for (id, rule) in self.spec.list_rules.iter().enumerate() {
            if let Some(sum) = rule.sum()
                && rule.names.contains(&name)
            {
                let each = match sum.term {
                    Expression::Name(_) => whole.interval(self.spec.names[name].decimals),
                    _ => self.spec.widest.of(&sum.term),
                };
                for &later in rule.names.iter().filter(|&&other| other > name) {
                    self.intervals.by_name[later] = self.spec.widest.by_name[later];
                }
                self.intervals.index = Interval::point(Number::whole(turn.index as i128));
                let allowance = self.allowance(id, sum, each, turn);
                range = self.narrowed(name, range, &allowance).ok_or(&rule.rule)?;
            }
        }
        Ok(range)
    }

    /// What a sum asks of this turn's term. `each` is what the later terms may be.
    fn allowance(&self, id: usize, sum: &SumLimit, each: Interval, turn: Turn) -> Comparison {
        let rule = &self.spec.list_rules[id];
        let total = self.values.tallies[id].total;
        let rest = sum.limit.value(&self.values.by_name, 0) - total;
        let turns_left = Number::whole(turn.left() as i128);
        let mut allowance = Comparison {
            left: sum.term.clone(),
            relation: sum.relation,
            right: sum.term.clone(),
            rule: RuleText {
                text: String::new(),
                place: rule.rule.place,
            },
        };
        if let ListRuleKind::SumAtLeast(_) = rule.kind {
            allowance.left = Expression::Constant(rest - turns_left * each.high);
            return allowance;
        }
        let mut most = rest - turns_left * each.low;
        if self.mix.shares_sums && sum.relation == Relation::AtMost {
            let share = Number::whole(2) / (turns_left + Number::whole(2));
            most = each.low + (most - each.low) * share;
        }
        allowance.right = Expression::Constant(most);
        allowance
    }

    fn narrowed_by_order(
        &self,
        name: NameId,
        mut range: UnitRange,
        turn: Turn,
    ) -> Picked<'a, UnitRange> {
        for rule in &self.spec.list_rules {
            let relation = match rule.kind {
                ListRuleKind::Ordered(relation) if rule.names == [name] => relation,
                _ => continue,
            };
            let step = i128::from(relation == Relation::Less);
            if let Some(previous) = self.values.history[name].last() {
                range.low = range.low.max(previous + step);
            }
            range.high -= step * turn.left() as i128;
            if range.is_empty() {
                return Err(&rule.rule);
            }
            // Uniform values would otherwise reach the top after a few turns.
            if self.mix.styles[name].spread != Spread::Highest {
                range.high = range.at(range.width().div_ceil(turn.left() as u128 / 2 + 1));
            }
        }
        Ok(range)
    }
}
