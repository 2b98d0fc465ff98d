//! What the rules over a list say about its count. A simple graph has at most n(n-1)/2 edges.

use crate::spec::expression::{Comparison, Expression, Operator, RangeEnd, Relation, RuleText};
use crate::spec::tree::{Length, ListRule, ListRuleKind, Spec, SumLimit, Vertices};

/// The spec's own comparisons, and then those that follow from it.
pub fn all_comparisons(spec: &Spec) -> Vec<Comparison> {
    let mut all = spec.comparisons.clone();
    for (id, list) in spec.lists.iter().enumerate() {
        let Length::Counted(count) = &list.length else {
            continue;
        };
        if count.contains(&Expression::Index) {
            continue;
        }
        let never_negative = RuleText {
            text: "a count is at least 0".to_owned(),
            place: list.place,
        };
        all.push(at_most(
            Expression::whole(0),
            count.clone(),
            &never_negative,
        ));
        for rule in spec.rules_of(id) {
            all.extend(limit_on_count(spec, rule, count.clone()));
        }
    }
    all
}

fn limit_on_count(spec: &Spec, rule: &ListRule, count: Expression) -> Option<Comparison> {
    let name = rule.names[0];
    if spec.first_field(name).is_optional || spec.names[name].decimals > 0 {
        return None;
    }
    let (smaller, larger) = match &rule.kind {
        ListRuleKind::Ordered(Relation::Less) | ListRuleKind::Distinct => {
            (count, different_rows(spec, rule)?)
        }
        ListRuleKind::Ordered(_) => return None,
        ListRuleKind::SumAtMost(sum) => {
            let least = each_term(spec, rule, sum, RangeEnd::Low)?;
            (count.join(Operator::Multiply, least), sum.limit.clone())
        }
        ListRuleKind::SumAtLeast(sum) => {
            let most = each_term(spec, rule, sum, RangeEnd::High)?;
            (sum.limit.clone(), count.join(Operator::Multiply, most))
        }
        ListRuleKind::Simple(vertices) => {
            let others = vertices_but_one(vertices);
            let all = others.clone().join(Operator::Add, Expression::whole(1));
            let ends = count.join(Operator::Multiply, Expression::whole(2));
            (ends, all.join(Operator::Multiply, others))
        }
        ListRuleKind::Connected(vertices) => (vertices_but_one(vertices), count),
    };
    Some(at_most(smaller, larger, &rule.rule))
}

fn different_rows(spec: &Spec, rule: &ListRule) -> Option<Expression> {
    let mut rows = Expression::whole(1);
    for &name in &rule.names {
        let lowest = spec.fixed_bound(name, RangeEnd::Low, rule.list)?;
        let highest = spec.fixed_bound(name, RangeEnd::High, rule.list)?;
        let width = highest.join(Operator::Subtract, lowest);
        let values = width.join(Operator::Add, Expression::whole(1));
        rows = rows.join(Operator::Multiply, values);
    }
    Some(rows)
}

fn each_term(spec: &Spec, rule: &ListRule, sum: &SumLimit, end: RangeEnd) -> Option<Expression> {
    match sum.term {
        Expression::Name(name) => spec.fixed_bound(name, end, rule.list),
        _ => None,
    }
}

fn vertices_but_one(vertices: &Vertices) -> Expression {
    let last = vertices.last.clone();
    last.join(Operator::Subtract, vertices.first.clone())
}

fn at_most(left: Expression, right: Expression, rule: &RuleText) -> Comparison {
    Comparison {
        left,
        relation: Relation::AtMost,
        right,
        rule: rule.clone(),
    }
}
