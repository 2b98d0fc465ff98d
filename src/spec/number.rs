//! Exact numbers: fractions of 128-bit integers.

use std::cmp::Ordering;
use std::fmt::Write;
use std::ops::{Add, Div, Mul, Neg, Sub};

pub const MAX_DECIMALS: u32 = 18;
/// Results past this are taken as endless. So `a*b <= 10^18` is simply false where `a*b` overflows.
const LARGEST: u128 = 15 * 10_u128.pow(37);

#[derive(Debug, Clone, Copy)]
pub struct Number {
    numerator: i128,
    /// Always positive.
    denominator: i128,
}

impl Number {
    pub const ZERO: Self = Self::whole(0);
    pub const ONE: Self = Self::whole(1);
    pub const ENDLESS: Self = Self::whole(i128::MAX);

    pub const fn whole(numerator: i128) -> Self {
        Self {
            numerator,
            denominator: 1,
        }
    }

    /// A value is kept as a count of its last decimal place: 1.25 is 125 units of two decimals.
    pub fn of_units(units: i128, decimals: u32) -> Self {
        Self::fraction(units, 10_i128.pow(decimals))
    }

    fn fraction(numerator: i128, denominator: i128) -> Self {
        if is_endless(numerator) {
            return Self::whole(numerator.signum() * i128::MAX);
        }
        let mut divisor = 1;
        if denominator > i128::from(u64::MAX) {
            divisor = greatest_common_divisor(numerator.abs(), denominator);
        }
        if divisor == 1 {
            return Self {
                numerator,
                denominator,
            };
        }
        Self {
            numerator: numerator / divisor,
            denominator: denominator / divisor,
        }
    }

    pub fn is_endless(self) -> bool {
        is_endless(self.numerator)
    }

    /// The most units that are not above it.
    pub fn floor(self, decimals: u32) -> i128 {
        if decimals == 0 && self.denominator == 1 {
            return self.numerator;
        }
        let scaled = self * Self::whole(10_i128.pow(decimals));
        scaled.numerator.div_euclid(scaled.denominator)
    }

    /// The fewest units that are not below it.
    pub fn ceiling(self, decimals: u32) -> i128 {
        -(-self).floor(decimals)
    }

    pub fn absolute(self) -> Self {
        self.max(-self)
    }

    /// The exponent is rounded down.
    pub fn power(self, exponent: Self) -> Self {
        let exponent = exponent.floor(0);
        let mut result = Self::ONE;
        let mut square = self;
        // Only the sign can still change past the 256th power.
        let mut bits = exponent.unsigned_abs();
        bits = bits.min(256 + bits % 2);
        while bits > 0 {
            if bits % 2 == 1 {
                result = result * square;
            }
            square = square * square;
            bits /= 2;
        }
        if exponent < 0 {
            return Self::ONE / result;
        }
        result
    }
}

pub fn is_endless(units: i128) -> bool {
    units.unsigned_abs() > LARGEST
}

/// Writes a value with all its decimals.
pub fn write_units(text: &mut String, units: i128, decimals: u32) {
    if decimals == 0 {
        // Writing 64 bits is several times quicker.
        let _ = match i64::try_from(units) {
            Ok(short) => write!(text, "{short}"),
            Err(_) => write!(text, "{units}"),
        };
        return;
    }
    let scale = 10_u128.pow(decimals);
    let sign = if units < 0 { "-" } else { "" };
    let whole = units.unsigned_abs() / scale;
    let rest = units.unsigned_abs() % scale;
    let width = decimals as usize;
    let _ = write!(text, "{sign}{whole}.{rest:0width$}");
}

pub fn shown_units(units: i128, decimals: u32) -> String {
    let mut text = String::new();
    write_units(&mut text, units, decimals);
    text
}

fn greatest_common_divisor(first: i128, second: i128) -> i128 {
    match second {
        0 => first,
        _ => greatest_common_divisor(second, first % second),
    }
}

impl Default for Number {
    fn default() -> Self {
        Self::ZERO
    }
}

impl Add for Number {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        if self.denominator == other.denominator {
            let sum = self.numerator.saturating_add(other.numerator);
            return Self::fraction(sum, self.denominator);
        }
        let left = self.numerator.saturating_mul(other.denominator);
        let right = other.numerator.saturating_mul(self.denominator);
        let denominator = self.denominator.saturating_mul(other.denominator);
        Self::fraction(left.saturating_add(right), denominator)
    }
}

impl Neg for Number {
    type Output = Self;

    fn neg(self) -> Self {
        Self {
            numerator: self.numerator.saturating_neg(),
            ..self
        }
    }
}

impl Sub for Number {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Mul for Number {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self::fraction(
            self.numerator.saturating_mul(other.numerator),
            self.denominator.saturating_mul(other.denominator),
        )
    }
}

impl Div for Number {
    type Output = Self;

    /// Dividing by zero gives an endless number.
    fn div(self, other: Self) -> Self {
        if other.numerator == 0 {
            return self * Self::ENDLESS;
        }
        let numerator = self.numerator.saturating_mul(other.denominator);
        Self::fraction(
            numerator.saturating_mul(other.numerator.signum()),
            self.denominator.saturating_mul(other.numerator.abs()),
        )
    }
}

impl Ord for Number {
    fn cmp(&self, other: &Self) -> Ordering {
        if self.denominator == other.denominator {
            return self.numerator.cmp(&other.numerator);
        }
        let left = self.numerator.saturating_mul(other.denominator);
        left.cmp(&other.numerator.saturating_mul(self.denominator))
    }
}

impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Number {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Number {}
