//! Works out which values a comparison leaves to a name, when the other names are only roughly known.

use super::expression::{Comparison, Expression, NameId, Operator, RangeEnd, Relation};
use super::number::{Number, is_endless};

/// All the numbers from `low` to `high`.
#[derive(Debug, Clone, Copy)]
pub struct Interval {
    pub low: Number,
    pub high: Number,
}

/// All the values of one name from `low` to `high`, in its units.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct UnitRange {
    pub low: i128,
    pub high: i128,
}

/// What each name may be.
#[derive(Debug, Clone)]
pub struct Intervals {
    pub by_name: Vec<Interval>,
    pub index: Interval,
}

impl Interval {
    pub fn point(value: Number) -> Self {
        Self {
            low: value,
            high: value,
        }
    }

    pub fn everything() -> Self {
        Self {
            low: -Number::ENDLESS,
            high: Number::ENDLESS,
        }
    }

    pub fn in_units(self, decimals: u32) -> UnitRange {
        UnitRange {
            low: self.low.ceiling(decimals),
            high: self.high.floor(decimals),
        }
    }

    fn holds_zero(self) -> bool {
        self.low <= Number::ZERO && Number::ZERO <= self.high
    }

    fn with(self, value: Number) -> Self {
        Self {
            low: self.low.min(value),
            high: self.high.max(value),
        }
    }

    fn absolute(self) -> Self {
        let ends = Self::point(self.low.absolute()).with(self.high.absolute());
        if self.holds_zero() {
            return ends.with(Number::ZERO);
        }
        ends
    }

    fn join(self, operator: Operator, right: Self) -> Self {
        if operator == Operator::Divide && right.holds_zero() {
            return Self::everything();
        }
        let corners = Self::point(operator.apply(self.low, right.low))
            .with(operator.apply(self.low, right.high))
            .with(operator.apply(self.high, right.low))
            .with(operator.apply(self.high, right.high));
        if operator == Operator::Power && self.holds_zero() {
            return corners.with(Number::ZERO);
        }
        corners
    }
}

impl UnitRange {
    pub const EMPTY: Self = Self {
        low: i128::MAX,
        high: i128::MIN,
    };

    pub fn widen_to(&mut self, units: i128) {
        self.low = self.low.min(units);
        self.high = self.high.max(units);
    }

    /// A range that lies wholly past 128 bits has no value either.
    pub fn is_empty(self) -> bool {
        self.low > self.high || is_endless(0.clamp(self.low, self.high))
    }

    pub fn contains(self, units: i128) -> bool {
        self.low <= units && units <= self.high
    }

    /// One less than the number of values.
    pub fn width(self) -> u128 {
        self.high.abs_diff(self.low)
    }

    /// The value that lies so far above the lowest, or else the highest.
    pub fn at(self, offset: u128) -> i128 {
        self.low.saturating_add_unsigned(offset).min(self.high)
    }

    pub fn interval(self, decimals: u32) -> Interval {
        Interval {
            low: Number::of_units(self.low, decimals),
            high: Number::of_units(self.high, decimals),
        }
    }
}

impl Default for Intervals {
    fn default() -> Self {
        Self::unknown(0)
    }
}

impl Intervals {
    pub fn unknown(names: usize) -> Self {
        Self {
            by_name: vec![Interval::everything(); names],
            index: Interval::point(Number::ONE).with(Number::whole(u32::MAX.into())),
        }
    }

    pub fn of(&self, expression: &Expression) -> Interval {
        match expression {
            Expression::Constant(value) => Interval::point(*value),
            Expression::Name(name) => self.by_name[*name],
            Expression::Index => self.index,
            Expression::Absolute(inner) => self.of(inner).absolute(),
            Expression::Binary(operator, left, right) => {
                self.of(left).join(*operator, self.of(right))
            }
        }
    }

    /// Cuts from both ends of the name's interval what the comparison rules out.
    /// Returns whether anything is left.
    pub fn narrow(&mut self, name: NameId, decimals: u32, comparison: &Comparison) -> bool {
        let mut range = self.by_name[name].in_units(decimals);
        let lowest = comparison.bound_on(name, RangeEnd::Low);
        let highest = comparison.bound_on(name, RangeEnd::High);
        if let Some(bound) = lowest {
            let low = comparison.last_allowed(self.of(bound).low, RangeEnd::Low, decimals);
            range.low = range.low.max(low);
        }
        if let Some(bound) = highest {
            let high = comparison.last_allowed(self.of(bound).high, RangeEnd::High, decimals);
            range.high = range.high.min(high);
        }
        if lowest.is_none() && highest.is_none() {
            if !self.allows(comparison) {
                return false;
            }
            range.low = self.bisect(name, decimals, comparison, range.low, range.high);
            range.high = self.bisect(name, decimals, comparison, range.high, range.low);
        }
        self.by_name[name] = range.interval(decimals);
        !range.is_empty()
    }

    /// The first value on the way from `start` to `end` that the comparison may allow.
    fn bisect(
        &mut self,
        name: NameId,
        decimals: u32,
        comparison: &Comparison,
        start: i128,
        end: i128,
    ) -> i128 {
        let mut refused = start;
        let mut allowed = end;
        let mut tried = start;
        loop {
            let so_far = UnitRange {
                low: start.min(tried),
                high: start.max(tried),
            };
            self.by_name[name] = so_far.interval(decimals);
            if self.allows(comparison) {
                allowed = tried;
            } else {
                refused = tried;
            }
            if allowed.abs_diff(refused) <= 1 {
                return allowed;
            }
            tried = allowed.midpoint(refused);
        }
    }

    fn allows(&self, comparison: &Comparison) -> bool {
        let left = self.of(&comparison.left);
        let right = self.of(&comparison.right);
        match comparison.relation {
            Relation::Less => left.low < right.high,
            Relation::AtMost => left.low <= right.high,
            Relation::Equal => left.low <= right.high && right.low <= left.high,
            Relation::Unequal => left.low != right.high || left.high != right.low,
        }
    }
}
