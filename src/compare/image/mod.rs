//! Compares PNGs as pixels, whatever their encoding, in memory that does not grow with height.

mod difference;
mod pairs;
mod rows;
mod tally;
mod views;

use anyhow::Result;

pub use self::difference::{is_difference, write_difference};
use self::pairs::Unreadable;
use self::rows::{PngHeader, Rows};
use self::tally::PixelTally;
pub use self::views::{crop, dimensions, thumbnail};
use super::{Content, Finding};
use crate::model::{Cause, Checker, ImageDiff, PixelDiff, Verdict};
use crate::support::words::grouped;

/// Images whose root-mean-square error is at most this are close: PE, and not WA.
const PRESENTATION_RMSE: f64 = 0.05;

/// Reads an image through, as a comparison would.
pub fn verify(png: &Content) -> Result<()> {
    Rows::open(png)?.for_each(|_, _, _| {})
}

/// The finding for an output that cannot be compared, once the reference is known to be sound.
fn invalid(expected: &Content, message: String) -> Result<Finding> {
    verify(expected)?;
    Ok(Finding::difference(Verdict::InvalidOutput, message)
        .with(|detail| detail.image = Some(ImageDiff::default())))
}

/// An error means that the reference is at fault.
pub fn compare(expected: &Content, actual: &Content, checker: &Checker) -> Result<Finding> {
    let expected_rows = Rows::open(expected)?;
    let (width, height) = expected_rows.size;
    let header = match PngHeader::read(actual) {
        Ok(header) => header,
        Err(error) => return unreadable_output(expected, error),
    };
    if header.size != expected_rows.size {
        let (actual_width, actual_height) = header.size;
        let message =
            format!("expected {width}×{height} pixels, got {actual_width}×{actual_height}");
        return invalid(expected, message);
    }
    let actual_rows = match header.rows() {
        Ok(rows) => rows,
        Err(error) => return unreadable_output(expected, error),
    };

    let mut tally = PixelTally::default();
    match pairs::for_each_row(expected_rows, actual_rows, |row| tally.add(&row)) {
        Err(Unreadable::Expected(error)) => return Err(error),
        Err(Unreadable::Actual(error)) => return unreadable_output(expected, error),
        Ok(()) => {}
    }
    match tally.finish(width, height) {
        Some(pixels) => Ok(finding(pixels, checker)),
        None => Ok(Finding::ACCEPTED),
    }
}

fn unreadable_output(expected: &Content, error: anyhow::Error) -> Result<Finding> {
    invalid(
        expected,
        format!("the output image cannot be read: {error}"),
    )
}

fn finding(pixels: PixelDiff, checker: &Checker) -> Finding {
    let verdict = verdict(pixels.rmse, checker);
    if verdict == Verdict::Accepted {
        return Finding::ACCEPTED;
    }
    let mut finding = Finding::failed(verdict, describe(&pixels));
    finding.detail().image = Some(ImageDiff {
        pixels: Some(pixels),
        ..ImageDiff::default()
    });
    finding
}

/// The verdict on images that differ, with this root-mean-square error.
fn verdict(rmse: f64, checker: &Checker) -> Verdict {
    let is_close = rmse <= PRESENTATION_RMSE;
    match *checker {
        Checker::Std { tolerance, .. } if rmse <= tolerance.get() => Verdict::Accepted,
        Checker::Loosy { .. } if is_close => Verdict::Accepted,
        Checker::Std {
            presentation_error: false,
            ..
        }
        | Checker::Exact {} => Verdict::WrongAnswer,
        _ if is_close => Verdict::PresentationError,
        _ => Verdict::WrongAnswer,
    }
}

fn describe(pixels: &PixelDiff) -> Cause {
    let count = grouped(pixels.count);
    let all = grouped(u64::from(pixels.width) * u64::from(pixels.height));
    let differ = if pixels.count == 1 {
        "differs"
    } else {
        "differ"
    };

    let bounds = pixels.bounds;
    let right = bounds.x + bounds.width - 1;
    let bottom = bounds.y + bounds.height - 1;
    let within = format!("({}, {})..({right}, {bottom})", bounds.x, bounds.y);

    let first = &pixels.first;
    let wanted = named(&first.expected);
    let got = named(&first.actual);
    Cause::WrongPixels {
        extent: format!("{count} of {all} pixels {differ}, within {within}"),
        first: format!("({}, {}): expected {wanted}, got {got}", first.x, first.y),
    }
}

/// `white #ffffff`, for the colours that CSS has a name for.
fn named(hex: &str) -> String {
    if hex.len() == "#rrggbb".len()
        && let Ok(color) = csscolorparser::parse(hex)
        && let Some(name) = color.name()
    {
        return format!("{name} {hex}");
    }
    hex.to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_plain_colour_gets_its_name() {
        for (hex, words) in [
            ("#ffffff", "white #ffffff"),
            ("#fffffe", "#fffffe"),
            ("#ffffffff", "#ffffffff"),
        ] {
            assert_eq!(named(hex), words);
        }
    }
}
