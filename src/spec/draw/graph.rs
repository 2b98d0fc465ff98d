//! Lays out a graph's edges before its lines are written.

use super::random::Random;
use crate::spec::expression::{Expression, NameId, RangeEnd, RuleText};
use crate::spec::number::Number;
use crate::spec::rows::{RowSet, fingerprint_of_edge};
use crate::spec::tree::{ListId, ListRuleKind, Spec};

/// For each name that is an end of the list's edges, its value in each turn.
/// An error is the rule that no graph obeys.
pub fn planned_ends<'a>(
    spec: &'a Spec,
    list: ListId,
    length: usize,
    by_name: &[Number],
    shape: GraphShape,
    random: &mut Random,
) -> Result<Vec<(NameId, Vec<i128>)>, &'a RuleText> {
    let mut ends: Vec<(NameId, Vec<i128>)> = Vec::new();
    for rule in spec.rules_of(list) {
        let (Some(vertices), &[one, other]) = (rule.vertices(), &rule.names[..]) else {
            continue;
        };
        if ends.iter().any(|(name, _)| *name == one) {
            continue;
        }
        let range = vertices.range(by_name);
        let count = range.high.saturating_sub(range.low).saturating_add(1);
        let mut order = GraphOrder {
            shape,
            vertices: usize::try_from(count.max(0)).unwrap_or(usize::MAX),
            edges: length,
            is_simple: false,
            is_connected: false,
        };
        for twin in spec.rules_of(list).filter(|twin| twin.names == rule.names) {
            order.is_simple |= matches!(twin.kind, ListRuleKind::Simple(_));
            order.is_connected |= matches!(twin.kind, ListRuleKind::Connected(_));
        }
        let is_ascending = is_below(spec, one, other);
        let is_descending = is_below(spec, other, one);
        let mut starts = Vec::new();
        let mut finishes = Vec::new();
        for (mut from, mut to) in order.edges(random).ok_or(&rule.rule)? {
            if (is_ascending && from > to) || (is_descending && from < to) {
                std::mem::swap(&mut from, &mut to);
            }
            starts.push(range.at(from as u128));
            finishes.push(range.at(to as u128));
        }
        ends.extend([(one, starts), (other, finishes)]);
    }
    Ok(ends)
}

/// Whether a rule says so, as `u < v` does.
fn is_below(spec: &Spec, lower: NameId, higher: NameId) -> bool {
    let higher = Expression::Name(higher);
    let mut comparisons = spec.comparisons.iter();
    comparisons.any(|comparison| comparison.bound_on(lower, RangeEnd::High) == Some(&higher))
}

/// What the first edges form. The rest are added at random.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum GraphShape {
    RandomTree,
    /// Its other edges are short, so that its distances stay long.
    Path,
    Cycle,
    Star,
    Caterpillar,
    BinaryTree,
    /// As few vertices as can hold the edges, unless all must be joined.
    Dense,
    /// No tree at all, unless all must be joined.
    Scattered,
}

struct GraphOrder {
    shape: GraphShape,
    vertices: usize,
    edges: usize,
    is_simple: bool,
    is_connected: bool,
}

/// Vertices are numbered from 0.
type Edge = (usize, usize);

/// How far ahead a path's short edges lead, at the least.
const SHORT_REACH: usize = 3;

impl GraphShape {
    pub const ALL: [Self; 10] = [
        Self::RandomTree,
        Self::RandomTree,
        Self::Path,
        Self::Cycle,
        Self::Star,
        Self::Caterpillar,
        Self::BinaryTree,
        Self::Dense,
        Self::Scattered,
        Self::Scattered,
    ];

    pub fn words(self) -> &'static str {
        match self {
            Self::Path => "a graph built on a path",
            Self::Cycle => "a graph built on a cycle",
            Self::Star => "a graph built on a star",
            Self::Caterpillar => "a graph built on a path with leaves",
            Self::BinaryTree => "a graph built on a binary tree",
            Self::RandomTree | Self::Dense | Self::Scattered => "a random graph",
        }
    }

    fn parent(self, vertex: usize, vertices: usize, random: &mut Random) -> usize {
        match self {
            Self::Path | Self::Cycle => vertex - 1,
            Self::Star => 0,
            Self::Caterpillar if vertex <= vertices / 2 => vertex - 1,
            Self::Caterpillar => random.below(vertices / 2),
            Self::BinaryTree => (vertex - 1) / 2,
            Self::RandomTree | Self::Dense | Self::Scattered => random.below(vertex),
        }
    }
}

impl GraphOrder {
    /// `None` if there is no such graph.
    fn edges(&self, random: &mut Random) -> Option<Vec<Edge>> {
        let is_too_sparse = self.is_connected && self.edges + 1 < self.vertices;
        let is_too_dense = self.is_simple && self.edges > pairs_among(self.vertices);
        if is_too_sparse || is_too_dense || (self.vertices == 0 && self.edges > 0) {
            return None;
        }
        let used = self.vertices_used();
        let mut edges = Vec::with_capacity(self.edges);
        if self.is_connected || self.shape != GraphShape::Scattered {
            for vertex in 1..used.min(self.edges + 1) {
                edges.push((self.shape.parent(vertex, used, random), vertex));
            }
        }
        if self.shape == GraphShape::Cycle && edges.len() < self.edges && used > 2 {
            edges.push((0, used - 1));
        }
        if self.is_simple && self.edges > pairs_among(used) / 2 {
            self.add_most_pairs(&mut edges, used, random);
        } else {
            self.add_random_edges(&mut edges, used, random);
        }
        if !random.one_in(3) {
            self.scramble(&mut edges, used, random);
        }
        Some(edges)
    }

    fn vertices_used(&self) -> usize {
        let wanted = match self.shape {
            _ if self.is_connected => self.vertices,
            GraphShape::Dense => (2 * self.edges).isqrt() + 2,
            GraphShape::Scattered => 2 * self.edges,
            GraphShape::Cycle => self.edges.max(3),
            _ => self.edges + 1,
        };
        wanted.min(self.vertices)
    }

    /// Guessing would seldom find the last free pairs.
    fn add_most_pairs(&self, edges: &mut Vec<Edge>, used: usize, random: &mut Random) {
        let taken = set_of(edges);
        let mut free = Vec::new();
        for to in 0..used {
            for from in 0..to {
                if !taken.contains(&key((from, to))) {
                    free.push((from, to));
                }
            }
        }
        random.shuffle(&mut free);
        free.truncate(self.edges - edges.len());
        edges.append(&mut free);
    }

    fn add_random_edges(&self, edges: &mut Vec<Edge>, used: usize, random: &mut Random) {
        if edges.len() == self.edges {
            return;
        }
        let mut taken = set_of(edges);
        let reach = match self.shape {
            GraphShape::Path => used.min(SHORT_REACH + 4 * self.edges / used),
            _ => used,
        };
        while edges.len() < self.edges {
            let one = random.below(used);
            let other = (one + random.below(reach)) % used;
            let edge = (one.min(other), one.max(other));
            if !self.is_simple || (one != other && taken.insert(key(edge))) {
                edges.push(edge);
            }
        }
    }

    /// Renames the vertices, and shuffles the edges and their ends.
    fn scramble(&self, edges: &mut [Edge], used: usize, random: &mut Random) {
        let mut names = Vec::with_capacity(used);
        for vertex in 0..used {
            let gap = self.vertices / used;
            names.push(vertex * gap + random.below(gap));
        }
        random.shuffle(&mut names);
        random.shuffle(edges);
        for edge in edges {
            let (from, to) = *edge;
            *edge = random.one_of(&[(names[from], names[to]), (names[to], names[from])]);
        }
    }
}

fn key((from, to): Edge) -> i128 {
    fingerprint_of_edge(from as i128, to as i128)
}

fn set_of(edges: &[Edge]) -> RowSet {
    edges.iter().copied().map(key).collect()
}

fn pairs_among(vertices: usize) -> usize {
    vertices.saturating_mul(vertices.saturating_sub(1)) / 2
}
