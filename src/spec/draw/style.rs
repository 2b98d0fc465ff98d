//! How one name's values are chosen from their range.

use super::random::Random;
use crate::spec::interval::UnitRange;

#[derive(Debug, Clone, Copy)]
pub struct Style {
    pub spread: Spread,
    pub arrangement: Arrangement,
    /// Equal values are made by drawing again from the same seed.
    pub seed: u64,
}

/// Where in the range the values lie.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Spread {
    Uniform,
    /// Within this distance of the value nearest to zero.
    Small(u128),
    /// Within this distance of the highest value.
    Large(u128),
    /// Each number of digits is as likely as any other.
    AnyMagnitude,
    /// At or next to a power of two or ten.
    Round,
    Ends,
    Lowest,
    Highest,
}

/// How the values of a list relate.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Arrangement {
    Independent,
    Equal,
    MostlyEqual,
    FewDistinct(usize),
    Ascending,
    Descending,
    /// So many runs of equal values.
    Runs(usize),
    Periodic(usize),
    Mirrored,
}

/// A place in a list.
#[derive(Debug, Clone, Copy)]
pub struct Turn {
    /// From 1.
    pub index: usize,
    pub length: usize,
}

impl Turn {
    /// Outside every list.
    pub const ONLY: Self = Self {
        index: 1,
        length: 1,
    };

    pub fn left(self) -> usize {
        self.length - self.index
    }
}

impl Style {
    pub const fn plain(spread: Spread) -> Self {
        Self {
            spread,
            arrangement: Arrangement::Independent,
            seed: 0,
        }
    }

    pub fn pick(&self, range: UnitRange, turn: Turn, random: &mut Random) -> i128 {
        let before = turn.index - 1;
        let which = match self.arrangement {
            Arrangement::Ascending if turn.length > 1 => {
                return self.on_a_slope(range, before, turn);
            }
            Arrangement::Descending if turn.length > 1 => {
                return self.on_a_slope(range, turn.left(), turn);
            }
            Arrangement::Independent | Arrangement::Ascending | Arrangement::Descending => {
                return self.spread.pick(range, random);
            }
            Arrangement::MostlyEqual if random.one_in(turn.length.clamp(3, 50)) => turn.index,
            Arrangement::Equal | Arrangement::MostlyEqual => 0,
            Arrangement::FewDistinct(count) => random.below(count),
            Arrangement::Runs(count) => before * count / turn.length,
            Arrangement::Periodic(period) => before % period,
            Arrangement::Mirrored => before.min(turn.left()),
        };
        let mut repeatable = Random::new(self.seed.wrapping_add(which as u64));
        self.spread.pick(range, &mut repeatable)
    }

    /// A place in a list of so many options.
    pub fn pick_among(&self, options: usize, turn: Turn, random: &mut Random) -> usize {
        let high = options as i128 - 1;
        self.pick(UnitRange { low: 0, high }, turn, random) as usize
    }

    fn on_a_slope(&self, range: UnitRange, steps: usize, turn: Turn) -> i128 {
        let window = self.spread.window(range);
        let all_steps = turn.length as u128 - 1;
        let steps = steps as u128;
        let width = window.width();
        window.at(width / all_steps * steps + width % all_steps * steps / all_steps)
    }

    /// It has no words if it is plainly random.
    pub fn words(&self, is_in_a_list: bool) -> Vec<&'static str> {
        let spread = match self.spread {
            Spread::Uniform | Spread::AnyMagnitude => None,
            Spread::Small(_) => Some("small"),
            Spread::Large(_) => Some("large"),
            Spread::Round => Some("round"),
            Spread::Ends => Some("near the bounds"),
            Spread::Lowest => return vec!["at the lowest"],
            Spread::Highest => return vec!["at the highest"],
        };
        let mut words = Vec::from_iter(spread);
        if is_in_a_list {
            words.extend(self.arrangement.words());
        }
        words
    }

    pub fn words_for_letters(&self) -> Vec<&'static str> {
        match (self.spread, self.arrangement) {
            (Spread::Lowest | Spread::Highest, _) | (_, Arrangement::Equal) => {
                vec!["in runs of one letter"]
            }
            _ => Vec::from_iter(self.arrangement.words()),
        }
    }
}

impl Arrangement {
    fn words(self) -> Option<&'static str> {
        match self {
            Self::Independent => None,
            Self::Equal => Some("all equal"),
            Self::MostlyEqual => Some("mostly equal"),
            Self::FewDistinct(_) => Some("of few values"),
            Self::Ascending => Some("ascending"),
            Self::Descending => Some("descending"),
            Self::Runs(_) => Some("in long runs"),
            Self::Periodic(_) => Some("periodic"),
            Self::Mirrored => Some("mirrored"),
        }
    }
}

impl Spread {
    pub fn pick(self, range: UnitRange, random: &mut Random) -> i128 {
        let window = self.window(range);
        match self {
            Self::AnyMagnitude => {
                let bits = u128::BITS - range.width().leading_zeros();
                let width = range.width() >> random.below(bits as usize);
                Self::Small(width).pick(range, random)
            }
            Self::Round => round_number(range, random),
            Self::Ends => {
                let near = range.width().min(random.one_of(&[0, 0, 1]));
                range.at(random.one_of(&[near, range.width() - near]))
            }
            _ => window.at(random.up_to(window.width())),
        }
    }

    fn window(self, range: UnitRange) -> UnitRange {
        let (middle, distance) = match self {
            Self::Small(distance) => (0.clamp(range.low, range.high), distance),
            Self::Large(distance) => (range.high, distance),
            Self::Lowest => (range.low, 0),
            Self::Highest => (range.high, 0),
            _ => return range,
        };
        UnitRange {
            low: middle.saturating_sub_unsigned(distance).max(range.low),
            high: middle.saturating_add_unsigned(distance).min(range.high),
        }
    }
}

fn round_number(range: UnitRange, random: &mut Random) -> i128 {
    let near = Spread::AnyMagnitude.pick(range, random);
    let base: i128 = random.one_of(&[2, 10]);
    let power = base.pow(near.abs().checked_ilog(base).unwrap_or(0));
    let round = near.signum() * power + random.one_of(&[-1, 0, 0, 1]);
    round.clamp(range.low, range.high)
}
