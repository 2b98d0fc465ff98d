//! Finds the range of a value that is about to be drawn, so that the values after it have room too.
//!
//! Under `1 <= u < v <= n`, `u` must stay below `n`, though no rule has both.

use crate::spec::bounds::Bound;
use crate::spec::expression::{Comparison, NameId, Relation};
use crate::spec::interval::{Interval, Intervals, UnitRange};
use crate::spec::tree::{Field, Spec};

/// Worked out once for each field.
pub struct Lookahead<'a> {
    /// The field's own name, then the later ones that it is tied to.
    unknown: Vec<NameId>,
    /// In order, each name to narrow, and by what.
    narrowings: Vec<(NameId, &'a Comparison)>,
    /// The earlier names that the range depends on.
    pub known: Vec<NameId>,
    pub uses_index: bool,
}

impl<'a> Lookahead<'a> {
    pub fn new(spec: &Spec, field: &Field, comparisons: &'a [Comparison]) -> Self {
        let mut usable: Vec<_> = comparisons.iter().collect();
        usable.retain(|comparison| is_usable(spec, field, comparison));
        let mut lookahead = Self {
            unknown: vec![field.name],
            narrowings: Vec::new(),
            known: Vec::new(),
            uses_index: false,
        };
        let mut next = 0;
        while let Some(&name) = lookahead.unknown.get(next) {
            lookahead.add_narrowings(spec, field, name, &usable);
            next += 1;
        }
        // Each name has now its plain bounds. Going back carries the later names' to the field's.
        let forwards = lookahead.narrowings.clone();
        if lookahead.unknown.len() > 1 {
            lookahead.narrowings.extend(forwards.into_iter().rev());
        }
        lookahead
    }

    fn add_narrowings(
        &mut self,
        spec: &Spec,
        field: &Field,
        name: NameId,
        usable: &[&'a Comparison],
    ) {
        let mut own = Vec::new();
        for &comparison in usable {
            // The others are searched by bisection, which needs a range to begin with.
            if comparison.is_plain_bound_on(name) {
                own.insert(0, comparison);
            } else if comparison.names().contains(&name) {
                own.push(comparison);
            }
        }
        for comparison in own {
            self.narrowings.push((name, comparison));
            self.uses_index |= comparison.uses_index();
            for other in comparison.names() {
                if spec.is_known_at(other, field.place, field.list) {
                    self.known.push(other);
                } else if !self.unknown.contains(&other) {
                    self.unknown.push(other);
                }
            }
        }
    }

    /// An error is the comparison that left nothing.
    pub fn range(
        &self,
        spec: &Spec,
        intervals: &mut Intervals,
        pinned: Option<Bound>,
    ) -> Result<UnitRange, &'a Comparison> {
        for &name in &self.unknown {
            intervals.by_name[name] = Interval::everything();
        }
        if let Some(Bound { name, units, .. }) = pinned
            && self.unknown[1..].contains(&name)
        {
            let only = UnitRange {
                low: units,
                high: units,
            };
            intervals.by_name[name] = only.interval(spec.names[name].decimals);
        }
        for &(name, comparison) in &self.narrowings {
            if !intervals.narrow(name, spec.names[name].decimals, comparison) {
                return Err(comparison);
            }
        }
        let own = self.unknown[0];
        Ok(intervals.by_name[own].in_units(spec.names[own].decimals))
    }
}

/// Whether each of its names has a value already, or is sure to get one.
fn is_usable(spec: &Spec, field: &Field, comparison: &Comparison) -> bool {
    let uses_index = comparison.uses_index();
    comparison.relation != Relation::Unequal
        && comparison.names().into_iter().all(|name| {
            spec.is_known_at(name, field.place, field.list)
                || is_sure_to_come(spec, field, name, uses_index)
        })
}

/// A name in a later repeat is not, since that may run no times.
fn is_sure_to_come(spec: &Spec, field: &Field, name: NameId, needs_same_index: bool) -> bool {
    spec.fields.iter().any(|later| {
        let is_in_step = later.list == field.list || spec.are_parallel(later.list, field.list);
        later.name == name
            && later.place >= field.place
            && (!later.is_optional || later.place.line == field.place.line)
            && (is_in_step || (!needs_same_index && spec.encloses(later.list, field.list)))
    })
}
