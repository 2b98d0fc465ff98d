//! Compares PNGs as pixels, whatever their encoding, in memory that does not grow with their height.

mod difference;
mod pairs;
mod rows;
mod views;

use anyhow::Result;

pub use self::difference::{is_difference, write_difference};
use self::pairs::{RowPair, Unreadable};
use self::rows::{Header, OPAQUE, Pixel, Rows};
pub use self::views::{crop, dimensions, thumbnail};
use super::{Content, Finding};
use crate::model::{Checker, ImageDiff, PixelDiff, Region, Verdict, WrongPixel};
use crate::support::words::grouped;

const PRESENTATION_RMSE: f64 = 0.05;

pub fn verify(png: &Content) -> Result<()> {
    Rows::open(png)?.for_each(|_, _, _| {})
}

/// The finding for an output that cannot be compared, once the reference is known to be sound.
pub fn invalid(expected: &Content, message: String) -> Result<Finding> {
    verify(expected)?;
    Ok(Finding::new(Verdict::InvalidOutput, message)
        .with(|detail| detail.image = Some(ImageDiff::default())))
}

/// An error means that the reference is at fault.
pub fn compare(expected: &Content, actual: &Content, checker: &Checker) -> Result<Finding> {
    let ours = Rows::open(expected)?;
    let (width, height) = ours.size;
    let unreadable = |error| {
        invalid(
            expected,
            format!("the output image cannot be read: {error}"),
        )
    };
    let theirs = match Header::read(actual) {
        Ok(Header {
            size: (wide, high), ..
        }) if (wide, high) != ours.size => {
            return invalid(
                expected,
                format!("expected {width}×{height} pixels, got {wide}×{high}"),
            );
        }
        header => match header.and_then(Header::rows) {
            Ok(rows) => rows,
            Err(error) => return unreadable(error),
        },
    };
    let mut tally = Tally::default();
    match pairs::for_each_row(ours, theirs, |row| tally.add(&row)) {
        Err(Unreadable::Expected(error)) => Err(error),
        Err(Unreadable::Actual(error)) => unreadable(error),
        Ok(()) => Ok(tally
            .finish(width, height)
            .map_or(Finding::ACCEPTED, |pixels| finding(pixels, checker))),
    }
}

fn finding(pixels: PixelDiff, checker: &Checker) -> Finding {
    let is_close = pixels.rmse <= PRESENTATION_RMSE;
    let verdict = match *checker {
        Checker::Std { tolerance, .. } if pixels.rmse <= tolerance.get() => {
            return Finding::ACCEPTED;
        }
        Checker::Loosy { .. } if is_close => return Finding::ACCEPTED,
        Checker::Std {
            presentation_error: false,
            ..
        }
        | Checker::Exact {} => Verdict::WrongAnswer,
        _ if is_close => Verdict::PresentationError,
        _ => Verdict::WrongAnswer,
    };
    let PixelDiff {
        bounds:
            Region {
                x: left,
                y: top,
                width,
                height,
            },
        first: first @ WrongPixel { x, y, .. },
        ..
    } = &pixels;
    let (count, all) = (
        grouped(pixels.count),
        grouped(u64::from(pixels.width) * u64::from(pixels.height)),
    );
    let differ = if pixels.count == 1 {
        "differs"
    } else {
        "differ"
    };
    let within = format!(
        "({left}, {top})..({}, {})",
        left + width - 1,
        top + height - 1
    );
    let colors = format!(
        "expected {}, got {}",
        named(&first.expected),
        named(&first.actual)
    );
    let message =
        format!("{count} of {all} pixels {differ}, within {within}; first at ({x}, {y}): {colors}");
    Finding::new(verdict, message).with(|detail| {
        detail.image = Some(ImageDiff {
            pixels: Some(pixels),
            ..ImageDiff::default()
        })
    })
}

/// `white #ffffff`, for the colours that CSS has a name for.
fn named(hex: &str) -> String {
    let name = csscolorparser::parse(hex)
        .ok()
        .filter(|_| hex.len() == "#rrggbb".len())
        .and_then(|color| color.name());
    name.map_or_else(|| hex.to_owned(), |name| format!("{name} {hex}"))
}

#[derive(Default)]
struct Tally {
    count: u64,
    squares: u128,
    uses_alpha: bool,
    first: Option<WrongPixel>,
    left: u32,
    right: u32,
    bottom: u32,
}

impl Tally {
    fn add(&mut self, row: &RowPair<'_>) {
        self.uses_alpha = self.uses_alpha || !row.format.is_opaque(row.expected);
        for (x, ours, theirs) in row.differences() {
            if self.first.is_none() {
                self.first = Some(WrongPixel {
                    x,
                    y: row.y,
                    expected: hex(ours, theirs),
                    actual: hex(theirs, ours),
                });
                self.left = x;
            }
            self.count += 1;
            let square = |channel: usize| u64::from(ours[channel].abs_diff(theirs[channel])).pow(2);
            self.squares += u128::from((0..4).map(square).sum::<u64>());
            self.uses_alpha |= theirs[3] != OPAQUE;
            (self.left, self.right, self.bottom) = (self.left.min(x), self.right.max(x), row.y);
        }
    }

    fn finish(self, width: u32, height: u32) -> Option<PixelDiff> {
        let first = self.first?;
        let samples =
            f64::from(width) * f64::from(height) * if self.uses_alpha { 4.0 } else { 3.0 };
        let (x, y) = (self.left, first.y);
        let bounds = Region {
            x,
            y,
            width: self.right - x + 1,
            height: self.bottom - y + 1,
        };
        let rmse = (self.squares as f64 / samples).sqrt() / f64::from(u16::MAX);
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

/// With as many channels and digits as it takes to tell it from `other`.
fn hex(pixel: Pixel, other: Pixel) -> String {
    let channels = if pixel[3] == OPAQUE && other[3] == OPAQUE {
        3
    } else {
        4
    };
    let is_deep = pixel.iter().chain(&other).any(|sample| sample % 257 != 0);
    let digits = |sample: &u16| {
        if is_deep {
            format!("{sample:04x}")
        } else {
            format!("{:02x}", sample >> 8)
        }
    };
    format!(
        "#{}",
        pixel[..channels].iter().map(digits).collect::<String>()
    )
}
