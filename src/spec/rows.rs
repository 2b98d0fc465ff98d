//! Tells whether a row of values has come before.

use std::collections::HashSet;
use std::hash::{BuildHasherDefault, Hasher};

/// It holds fingerprints. They are mixed already, so hashing them again would only take time.
pub type RowSet = HashSet<i128, BuildHasherDefault<LowBits>>;

#[derive(Default)]
pub struct LowBits(u64);

impl Hasher for LowBits {
    fn finish(&self) -> u64 {
        self.0
    }

    fn write(&mut self, _: &[u8]) {
        unreachable!("a fingerprint is one number");
    }

    fn write_i128(&mut self, fingerprint: i128) {
        self.0 = fingerprint as u64;
    }
}

/// Stands for a row of values, so that rows of any length compare as quickly as numbers.
/// Two rows have the same one by a chance of about 2^-128.
pub fn fingerprint(row: impl IntoIterator<Item = i128>) -> i128 {
    const ODD: u128 = 0x2360_ed05_1fc6_5da4_4385_df64_9fcc_f645;
    let mut state = ODD;
    for value in row {
        state = (state ^ value.cast_unsigned()).wrapping_mul(ODD);
        state = (state ^ (state >> 64)).wrapping_mul(ODD);
        state ^= state >> 64;
    }
    state.cast_signed()
}

pub fn fingerprint_of_text(text: &str) -> i128 {
    fingerprint(text.bytes().map(i128::from))
}

/// An edge is the same in both directions.
pub fn fingerprint_of_edge(from: i128, to: i128) -> i128 {
    fingerprint([from.min(to), from.max(to)])
}
