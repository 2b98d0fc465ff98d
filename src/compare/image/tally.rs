//! Adds up the pixels in which two images differ.

use super::pairs::RowPair;
use super::rows::{ALPHA, OPAQUE, Pixel};
use crate::model::{PixelDiff, Region, WrongPixel};

#[derive(Default)]
pub struct PixelTally {
    count: u64,
    squared_errors: u128,
    /// Some pixel is not opaque, so alpha counts as a fourth channel in the mean.
    uses_alpha: bool,
    first: Option<WrongPixel>,
    left: u32,
    right: u32,
    bottom: u32,
}

impl PixelTally {
    pub fn add(&mut self, row: &RowPair<'_>) {
        self.uses_alpha = self.uses_alpha || !row.format.is_opaque(row.expected);
        for (x, wanted, got) in row.differences() {
            if self.first.is_none() {
                self.first = Some(WrongPixel {
                    x,
                    y: row.y,
                    expected: hex(wanted, got),
                    actual: hex(got, wanted),
                });
                self.left = x;
            }
            self.count += 1;
            self.squared_errors += u128::from(squared_error(wanted, got));
            self.uses_alpha |= got[ALPHA] != OPAQUE;
            self.left = self.left.min(x);
            self.right = self.right.max(x);
            self.bottom = row.y;
        }
    }

    /// `None` when no pixel differs.
    pub fn finish(self, width: u32, height: u32) -> Option<PixelDiff> {
        let first = self.first?;
        let bounds = Region {
            x: self.left,
            y: first.y,
            width: self.right - self.left + 1,
            height: self.bottom - first.y + 1,
        };
        let channels = if self.uses_alpha { 4.0 } else { 3.0 };
        let samples = f64::from(width) * f64::from(height) * channels;
        let rmse = (self.squared_errors as f64 / samples).sqrt() / f64::from(u16::MAX);
        Some(PixelDiff {
            width,
            height,
            count: self.count,
            bounds,
            first,
            rmse,
        })
    }
}

#[inline]
fn squared_error(wanted: Pixel, got: Pixel) -> u64 {
    (0..4)
        .map(|channel| u64::from(wanted[channel].abs_diff(got[channel])).pow(2))
        .sum()
}

/// The colour in hex, with as many channels and digits as it takes to tell it from `other`.
fn hex(pixel: Pixel, other: Pixel) -> String {
    let are_opaque = pixel[ALPHA] == OPAQUE && other[ALPHA] == OPAQUE;
    let channels = if are_opaque { 3 } else { 4 };
    let needs_16_bits = pixel.iter().chain(&other).any(|sample| sample % 257 != 0);
    let mut text = String::from("#");
    for sample in &pixel[..channels] {
        if needs_16_bits {
            text += &format!("{sample:04x}");
        } else {
            text += &format!("{:02x}", sample >> 8);
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compare::image::rows::PixelFormat;

    #[test]
    fn a_colour_has_enough_digits_to_differ_from_the_other() {
        let red = [0xffff, 0, 0, OPAQUE];
        for (other, text) in [
            ([0, 0, 0, OPAQUE], "#ff0000"),
            ([0xffff, 0, 0, 0x8080], "#ff0000ff"),
            ([0xfffe, 0, 0, OPAQUE], "#ffff00000000"),
        ] {
            assert_eq!(hex(red, other), text);
        }
    }

    #[test]
    fn one_white_pixel_among_four_black_ones_is_an_error_of_a_half() {
        let mut tally = PixelTally::default();
        for (y, actual) in [(0, [0; 6]), (1, [0, 0, 0, 255, 255, 255])] {
            tally.add(&RowPair {
                y,
                format: PixelFormat::Rgb8,
                expected: &[0; 6],
                actual: &actual,
            });
        }
        let pixels = tally.finish(2, 2).unwrap();
        assert_eq!((pixels.count, pixels.rmse), (1, 0.5));
        assert_eq!((pixels.bounds.x, pixels.bounds.y), (1, 1));
        assert_eq!((pixels.bounds.width, pixels.bounds.height), (1, 1));
    }
}
