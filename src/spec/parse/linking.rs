//! Ties each rule to the place in the input where it can be tested, and refuses those that make no sense.

use crate::spec::error::{SpecError, SpecPlace};
use crate::spec::expression::{Comparison, NameId, RangeEnd};
use crate::spec::interval::Intervals;
use crate::spec::tree::{Condition, Field, Length, ListRuleKind, Spec};

/// A bound passes along a chain such as `a < b < c` by one name in each round.
const ROUNDS_OF_NARROWING: usize = 8;

pub fn link(spec: &mut Spec) -> Result<(), SpecError> {
    check_counts(spec)?;
    check_list_rules(spec)?;
    for comparison in 0..spec.comparisons.len() {
        attach(spec, comparison)?;
    }
    spec.widest = widest(spec)?;
    Ok(())
}

fn check_counts(spec: &Spec) -> Result<(), SpecError> {
    for list in &spec.lists {
        if let Length::Counted(count) = &list.length {
            expect_whole_numbers(spec, &count.names(), list.place)?;
        }
    }
    for field in &spec.fields {
        let Some((pattern, rule)) = &spec.names[field.name].pattern else {
            continue;
        };
        expect_whole_numbers(spec, &pattern.names(), rule.place)?;
        for name in pattern.names() {
            if !spec.is_known_at(name, field.place, field.list) {
                let name = &spec.names[name].text;
                return Err(rule.place.error(format!(
                    "`{name}` must have a single value before this string, to be its count"
                )));
            }
        }
    }
    Ok(())
}

fn check_list_rules(spec: &Spec) -> Result<(), SpecError> {
    for rule in &spec.list_rules {
        let place = rule.rule.place;
        match &rule.kind {
            ListRuleKind::Distinct => {}
            ListRuleKind::Ordered(_) => expect_numbers(spec, &rule.names, place)?,
            ListRuleKind::SumAtMost(sum) | ListRuleKind::SumAtLeast(sum) => {
                expect_numbers(spec, &rule.names, place)?;
                expect_numbers(spec, &sum.limit.names(), place)?;
            }
            ListRuleKind::Simple(_) | ListRuleKind::Connected(_) => {
                expect_whole_numbers(spec, &rule.names, place)?;
            }
        }
    }
    Ok(())
}

fn expect_numbers(spec: &Spec, names: &[NameId], place: SpecPlace) -> Result<(), SpecError> {
    for &name in names {
        if spec.names[name].pattern.is_some() {
            let name = &spec.names[name].text;
            return Err(place.error(format!(
                "`{name}` is a string, and this needs a number; \
                 a length goes in the pattern, as in `/[a-z]{{1,50}}/`"
            )));
        }
    }
    Ok(())
}

fn expect_whole_numbers(spec: &Spec, names: &[NameId], place: SpecPlace) -> Result<(), SpecError> {
    for &name in names {
        if spec.names[name].decimals > 0 {
            let name = &spec.names[name].text;
            return Err(place.error(format!(
                "this needs an integer; take `{name}` out of `decimals`"
            )));
        }
    }
    expect_numbers(spec, names, place)
}

/// Gives the comparison to each field at which all its names have their values.
fn attach(spec: &mut Spec, comparison: usize) -> Result<(), SpecError> {
    let place = spec.comparisons[comparison].rule.place;
    expect_numbers(spec, &spec.comparisons[comparison].names(), place)?;
    let mut is_attached = false;
    for field in 0..spec.fields.len() {
        let Some(condition) = condition_at(spec, &spec.fields[field], comparison) else {
            continue;
        };
        let has_an_index = spec.fields[field].list.is_some() || !condition.earlier.is_empty();
        if spec.comparisons[comparison].uses_index() && !has_an_index {
            return Err(place.error("`i` counts in an array or a repeat, and these are in none"));
        }
        for &name in &condition.earlier {
            spec.names[name].is_kept = true;
        }
        spec.fields[field].conditions.push(condition);
        is_attached = true;
    }
    if !is_attached {
        return Err(place.error(
            "these names never have their values together; \
             compare names of one line, one repeat, or two lists with the same count",
        ));
    }
    Ok(())
}

fn condition_at(spec: &Spec, field: &Field, comparison: usize) -> Option<Condition> {
    let mut earlier = spec.comparisons[comparison].names();
    if !earlier.contains(&field.name) {
        return None;
    }
    earlier.retain(|&name| name != field.name && !spec.is_known_at(name, field.place, field.list));
    let mut is_by_place = false;
    if let Some(&first) = earlier.first() {
        let list = spec.first_field(first).list;
        for &name in &earlier {
            let other = spec.first_field(name);
            let is_in_step = other.list == list || spec.are_parallel(other.list, list);
            if other.place > field.place || other.is_optional || !is_in_step {
                return None;
            }
        }
        is_by_place = spec.are_parallel(list, field.list);
        if !is_by_place && spec.lists[list?].parent != field.list {
            return None;
        }
    }
    Some(Condition {
        comparison,
        earlier,
        is_by_place,
        is_a_fixed_bound: is_a_fixed_bound(spec, field, &spec.comparisons[comparison]),
    })
}

fn is_a_fixed_bound(spec: &Spec, field: &Field, comparison: &Comparison) -> bool {
    let low = comparison.bound_on(field.name, RangeEnd::Low);
    let high = comparison.bound_on(field.name, RangeEnd::High);
    match (low.or(high), field.list) {
        (Some(bound), Some(list)) => spec.is_fixed_during(bound, list),
        _ => false,
    }
}

fn widest(spec: &Spec) -> Result<Intervals, SpecError> {
    let mut intervals = Intervals::unknown(spec.names.len());
    for _ in 0..ROUNDS_OF_NARROWING {
        for comparison in &spec.comparisons {
            for name in comparison.names() {
                if !intervals.narrow(name, spec.names[name].decimals, comparison) {
                    return Err(contradiction(spec, comparison, name));
                }
            }
        }
    }
    Ok(intervals)
}

fn contradiction(spec: &Spec, comparison: &Comparison, name: NameId) -> SpecError {
    let name = &spec.names[name].text;
    comparison.rule.place.error(format!(
        "no value of `{name}` obeys both this and its other bounds; loosen one"
    ))
}
