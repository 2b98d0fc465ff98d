//! The choices that give one input its character: a style for each name, and a shape for its graphs.

use super::graph::GraphShape;
use super::random::Random;
use super::shape::{ANY_SIZE, Shape};
use super::style::{Arrangement, Spread, Style};
use crate::spec::bounds::Bound;
use crate::spec::expression::{NameId, RangeEnd, Relation};
use crate::spec::number::{MAX_DECIMALS, shown_units};
use crate::spec::tree::Spec;
use crate::support::words::grouped;

/// How many values a name with no bound chooses from.
const OPEN_WIDTH: u64 = 100;
const SIZE_BESIDE_A_BOUND: u64 = 10;

pub struct Mix {
    shape: Shape,
    /// For each name, whether it decides the input's length.
    pub is_size: Vec<bool>,
    pub styles: Vec<Style>,
    /// For the lengths of strings and of repeats that have no count.
    pub lengths: Style,
    /// For a `one of`. With none, its lines take turns.
    pub options: Option<Style>,
    pub graph: GraphShape,
    /// A limited sum is shared out, and not used up by the first values.
    pub shares_sums: bool,
    /// How many decimals of a number may be other than zero.
    pub decimals: u32,
    pub size: u64,
}

impl Mix {
    /// Each `slack` lets the smallest input be a little larger, where the rules demand it.
    pub fn new(spec: &Spec, shape: Shape, slack: u64, random: &mut Random) -> Self {
        let mut mix = Self {
            shape,
            is_size: sizes(spec),
            styles: vec![Style::plain(Spread::Uniform); spec.names.len()],
            lengths: Style::plain(Spread::Uniform),
            options: None,
            graph: GraphShape::RandomTree,
            shares_sums: false,
            decimals: MAX_DECIMALS,
            size: ANY_SIZE,
        };
        match shape {
            Shape::Smallest => mix.make_smallest(slack),
            Shape::AtBound(bound) => mix.pin(spec, bound),
            Shape::Largest => {
                mix.lengths = Style::plain(Spread::Highest);
                mix.styles.fill(mix.lengths);
            }
            Shape::Uniform(size) => {
                mix.size = size;
                mix.make_counts_highest();
            }
            Shape::Mixed(size) | Shape::Filled(size) => {
                mix.size = size;
                mix.choose_at_random(random);
            }
        }
        mix
    }

    fn make_smallest(&mut self, slack: u64) {
        let spread = match slack {
            0 => Spread::Lowest,
            _ => Spread::Small(slack.into()),
        };
        self.lengths = Style::plain(spread);
        self.styles.fill(self.lengths);
    }

    fn make_counts_highest(&mut self) {
        self.lengths = Style::plain(Spread::Highest);
        for (style, &is_size) in self.styles.iter_mut().zip(&self.is_size) {
            if is_size {
                *style = self.lengths;
            }
        }
    }

    fn pin(&mut self, spec: &Spec, bound: Bound) {
        self.size = SIZE_BESIDE_A_BOUND;
        // One test of the greatest size is enough, and a limited sum may allow no more.
        if self.is_size[bound.name] && spec.first_field(bound.name).list.is_some() {
            self.size = 1;
        }
        self.styles[bound.name] = Style::plain(match bound.end {
            RangeEnd::Low => Spread::Lowest,
            RangeEnd::High => Spread::Highest,
        });
    }

    fn choose_at_random(&mut self, random: &mut Random) {
        // Many bugs need several names to be small, large or equal at once.
        let shared = any_style(random);
        let likeness = random.below(10);
        for name in 0..self.styles.len() {
            let own = any_style(random);
            self.styles[name] = match likeness {
                _ if self.is_size[name] => self.any_length(random),
                0 => Style::plain(Spread::Uniform),
                1 | 2 => Style::plain(shared.spread),
                3 | 4 => Style {
                    spread: shared.spread,
                    ..own
                },
                5 => shared,
                _ => own,
            };
        }
        self.lengths = self.any_length(random);
        let lopsided = any_style(random);
        let even = Style::plain(Spread::Uniform);
        self.options = Some(random.one_of(&[even, even, lopsided]));
        self.graph = random.one_of(&GraphShape::ALL);
        self.shares_sums = !random.one_in(3);
        self.decimals = random.one_of(&[0, 1, 2, MAX_DECIMALS, MAX_DECIMALS]);
    }

    fn any_length(&self, random: &mut Random) -> Style {
        use Spread::{AnyMagnitude, Highest, Uniform};
        Style::plain(match self.shape {
            Shape::Filled(_) => Highest,
            _ => random.one_of(&[Highest, Highest, Uniform, Uniform, Uniform, AnyMagnitude]),
        })
    }

    pub fn pinned(&self) -> Option<Bound> {
        match self.shape {
            Shape::AtBound(bound) => Some(bound),
            _ => None,
        }
    }

    /// How many values a size with no bound chooses from.
    pub fn open_size(&self) -> u64 {
        match self.shape {
            Shape::Uniform(size) | Shape::Filled(size) if size != ANY_SIZE => size,
            _ => OPEN_WIDTH,
        }
    }

    pub fn open_width(&self, name: NameId) -> u64 {
        if self.is_size[name] {
            return self.open_size();
        }
        OPEN_WIDTH
    }

    /// As in `an input of size 8, with a all equal`.
    pub fn description(&self, spec: &Spec) -> String {
        let mut description = match self.shape {
            Shape::Smallest => return "the smallest input".to_owned(),
            Shape::Largest => return "the largest input".to_owned(),
            Shape::AtBound(bound) => {
                let name = &spec.names[bound.name];
                let value = shown_units(bound.units, name.decimals);
                return format!("an input with {} = {value}", name.text);
            }
            _ if !self.has_a_size(spec) => "an input".to_owned(),
            _ if self.size == ANY_SIZE => "a large input".to_owned(),
            _ => format!("an input of size up to {}", grouped(self.size)),
        };
        let traits = self.traits(spec);
        if traits.is_empty() {
            return description + " with random values";
        }
        description += " with ";
        description + &traits.join(", ")
    }

    /// What is not plainly random about a name's values.
    fn words_for(&self, spec: &Spec, name: NameId) -> Vec<&'static str> {
        // Its list rule overrules its style.
        let mut rules = spec.list_rules.iter().filter(|rule| rule.sum().is_none());
        if self.is_size[name] || rules.any(|rule| rule.names.contains(&name)) {
            return Vec::new();
        }
        let style = &self.styles[name];
        if spec.names[name].pattern.is_some() {
            return style.words_for_letters();
        }
        style.words(spec.first_field(name).list.is_some())
    }

    /// Names that have the same words share a trait.
    fn traits(&self, spec: &Spec) -> Vec<String> {
        let mut traits = Vec::new();
        if spec.list_rules.iter().any(|rule| rule.vertices().is_some()) {
            traits.push(self.graph.words().to_owned());
        }
        let names = 0..spec.names.len();
        let all_words: Vec<_> = names.map(|name| self.words_for(spec, name)).collect();
        for (name, words) in all_words.iter().enumerate() {
            if words.is_empty() || all_words[..name].contains(words) {
                continue;
            }
            let mut alike = Vec::new();
            for (other, its_words) in spec.names.iter().zip(&all_words) {
                if its_words == words {
                    alike.push(format!("`{}`", other.text));
                }
            }
            traits.push(format!("{} {}", alike.join(" "), words.join(" and ")));
        }
        traits
    }

    fn has_a_size(&self, spec: &Spec) -> bool {
        self.is_size.contains(&true) || spec.names.iter().any(|name| name.pattern.is_some())
    }
}

fn any_style(random: &mut Random) -> Style {
    let near = random.one_of(&[1, 2, 3, 4, 6, 10, 20, 100]);
    let spread = match random.below(20) {
        0..4 => Spread::Uniform,
        4..11 => Spread::Small(near),
        11..15 => Spread::AnyMagnitude,
        15 => Spread::Large(near),
        16 => Spread::Round,
        17 => Spread::Ends,
        18 => Spread::Highest,
        _ => random.one_of(&[Spread::Lowest, Spread::Round]),
    };
    let few = 2 + random.below(3);
    let arrangement = match random.below(16) {
        0 => Arrangement::Equal,
        1 => Arrangement::MostlyEqual,
        2 | 3 => Arrangement::FewDistinct(few),
        4 => Arrangement::Ascending,
        5 => Arrangement::Descending,
        6 => Arrangement::Runs(few),
        7 => random.one_of(&[Arrangement::Periodic(few), Arrangement::Mirrored]),
        _ => Arrangement::Independent,
    };
    Style {
        spread,
        arrangement,
        seed: random.bits(),
    }
}

/// The counts, the numbers of vertices, and the names that force one of those up, as `n` does in
/// `n - 1 <= m`.
fn sizes(spec: &Spec) -> Vec<bool> {
    let mut is_size = spec.names_in_counts();
    for rule in &spec.list_rules {
        if let Some(vertices) = rule.vertices() {
            for name in vertices.last.names() {
                is_size[name] = true;
            }
        }
    }
    for comparison in &spec.comparisons {
        let (smaller, larger) = match comparison.relation {
            Relation::Less | Relation::AtMost => {
                (comparison.left.names(), comparison.right.names())
            }
            Relation::Equal => (comparison.names(), comparison.names()),
            Relation::Unequal => continue,
        };
        for name in smaller {
            is_size[name] |= larger.iter().any(|&other| other > name && is_size[other]);
        }
    }
    is_size
}
