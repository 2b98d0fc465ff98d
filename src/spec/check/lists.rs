//! Says how a rule over a whole array or repeat is broken.

use super::violation::shown_values;
use crate::spec::expression::NameId;
use crate::spec::number::{Number, shown_units};
use crate::spec::tree::{ListRule, ListRuleKind, Spec, Vertices};
use crate::spec::values::Values;

/// What is wrong with the latest values, which [`Values::clash`] has refused by this rule.
pub fn shown_clash(spec: &Spec, rule: &ListRule, values: &Values<'_>) -> String {
    let mut names = rule.names.iter().map(|&name| &spec.names[name]);
    if let Some(string) = names.find(|name| name.pattern.is_some()) {
        return format!("this {} has come before", string.text);
    }
    let row = shown_values(spec, &rule.names, &values.units);
    let first = rule.names[0];
    match (&rule.kind, values.history[first].last()) {
        (ListRuleKind::Ordered(_), Some(&previous)) => {
            let previous = shown_units(previous, spec.names[first].decimals);
            format!("{row} after {previous}")
        }
        (ListRuleKind::Simple(_), _) if values.units[first] == values.units[rule.names[1]] => row,
        _ => format!("{row} again"),
    }
}

/// What is wrong, by a rule that can only be tested once its list has ended. `id` is the rule's.
pub fn fault_at_the_end(spec: &Spec, id: usize, values: &Values<'_>) -> Option<String> {
    let rule = &spec.list_rules[id];
    if let ListRuleKind::Connected(vertices) = &rule.kind {
        return unreached_vertex(vertices, &rule.names, values);
    }
    let sum = rule.sum()?;
    let total = values.tallies[id].total;
    let limit = sum.limit.value(&values.by_name, 0);
    let is_within_limit = match rule.kind {
        ListRuleKind::SumAtLeast(_) => sum.relation.holds(limit, total),
        _ => sum.relation.holds(total, limit),
    };
    if is_within_limit {
        return None;
    }
    Some(shown_sum(total, spec.names[rule.names[0]].decimals))
}

fn shown_sum(total: Number, decimals: u32) -> String {
    let total = shown_units(total.floor(decimals), decimals);
    format!("the sum is {total}")
}

fn unreached_vertex(vertices: &Vertices, ends: &[NameId], values: &Values<'_>) -> Option<String> {
    let range = vertices.range(&values.by_name);
    let first = range.low;
    let last = range.high;
    if last <= first {
        return None;
    }
    let starts = &values.history[ends[0]];
    if range.width() > starts.len() as u128 {
        return Some(format!(
            "there are too few edges to join the vertices {first} to {last}"
        ));
    }
    let mut leaders: Vec<usize> = (0..=range.width() as usize).collect();
    for (&from, &to) in starts.iter().zip(&values.history[ends[1]]) {
        if range.contains(from) && range.contains(to) {
            let one = leader_of(&mut leaders, from.abs_diff(first) as usize);
            let other = leader_of(&mut leaders, to.abs_diff(first) as usize);
            leaders[one.max(other)] = one.min(other);
        }
    }
    let apart = (1..leaders.len()).find(|&vertex| leaders[vertex] == vertex)?;
    let apart = first + apart as i128;
    Some(format!("no path joins {first} and {apart}"))
}

/// The lowest vertex that is known to be joined to this one.
fn leader_of(leaders: &mut [usize], mut vertex: usize) -> usize {
    while leaders[vertex] != vertex {
        leaders[vertex] = leaders[leaders[vertex]];
        vertex = leaders[vertex];
    }
    vertex
}
