//! Small pictures of a failed image, made of characters.

use std::path::Path;

use anstyle::{Ansi256Color, Color, RgbColor, Style};
use image::{Rgb, RgbImage};

use super::console::{DIM, Line, PLAIN, padded};
use super::pictures;
use crate::compare::image::thumbnail;
use crate::model::ImageDiff;

const GAP: usize = 2;
const SQUARES: [(char, [u8; 3]); 10] = [
    ('⬛', [0, 0, 0]),
    ('⬜', [255, 255, 255]),
    ('🟥', [240, 0, 0]),
    ('🟧', [255, 160, 0]),
    ('🟨', [255, 240, 0]),
    ('🟩', [0, 150, 0]),
    ('🟦', [0, 40, 255]),
    ('🟪', [150, 60, 190]),
    ('🟫', [140, 80, 45]),
    ('🌸', [255, 190, 205]),
];

fn thumbnails(
    diff: &ImageDiff,
    root: Option<&Path>,
    width: u32,
    height: u32,
) -> Vec<(&'static str, RgbImage)> {
    let small = diff.pictures().filter_map(|(label, picture)| {
        let mut small = thumbnail(&pictures::content(picture, root)?, width, height).ok()?;
        // Averaging would wash out a lone wrong pixel.
        let is_whole = root.is_some() || picture.crop.is_none();
        if let Some(pixels) = diff
            .pixels
            .as_ref()
            .filter(|_| label == "difference" && is_whole)
        {
            let scaled = |at: u32, whole: u32, part: u32| {
                (u64::from(at) * u64::from(part) / u64::from(whole.max(1))).min(u64::from(part) - 1)
                    as u32
            };
            let x = scaled(pixels.first.x, pixels.width, small.width());
            small.put_pixel(
                x,
                scaled(pixels.first.y, pixels.height, small.height()),
                Rgb([230, 0, 0]),
            );
        }
        Some((label, small))
    });
    small.collect()
}

/// Side by side, two pixels to a character.
pub fn in_color(diff: &ImageDiff, root: Option<&Path>, columns: usize) -> Vec<Line> {
    let width = (columns.saturating_sub(2 * GAP) / 3).clamp(10, 36);
    let thumbnails = thumbnails(diff, root, width as u32, 28);
    let Some(height) = thumbnails.iter().map(|(_, small)| small.height()).max() else {
        return Vec::new();
    };
    let has_true_color =
        std::env::var("COLORTERM").is_ok_and(|kind| kind == "truecolor" || kind == "24bit");
    let color = |&Rgb([red, green, blue]): &Rgb<u8>| {
        let level = |sample: u8| {
            if sample < 48 {
                0
            } else {
                (sample.max(75) - 35) / 40
            }
        };
        let nearest = Ansi256Color(16 + 36 * level(red) + 6 * level(green) + level(blue));
        if has_true_color {
            Color::Rgb(RgbColor(red, green, blue))
        } else {
            nearest.into()
        }
    };
    let row = |y: u32| {
        let cells = thumbnails.iter().flat_map(|(_, small)| {
            (0..(width + GAP) as u32).map(move |x| {
                (
                    small.get_pixel_checked(x, y),
                    small.get_pixel_checked(x, y + 1),
                )
            })
        });
        cells.fold(Line::default(), |line, (upper, lower)| match upper {
            Some(upper) => line.add(
                Style::new()
                    .fg_color(Some(color(upper)))
                    .bg_color(lower.map(color)),
                "▀",
            ),
            None => line.add(PLAIN, " "),
        })
    };
    let labels = Line::new(
        DIM,
        thumbnails
            .iter()
            .map(|(label, _)| padded(label, width + GAP))
            .collect::<String>(),
    );
    [labels]
        .into_iter()
        .chain((0..height).step_by(2).map(row))
        .collect()
}

/// For Markdown that may not hold images: expected and actual, in the nearest coloured squares.
pub fn in_squares(diff: &ImageDiff, root: Option<&Path>) -> Vec<String> {
    let square = |Rgb(pixel): &Rgb<u8>| {
        let distance = |color: &[u8; 3]| {
            pixel
                .iter()
                .zip(color)
                .map(|(&left, &right)| u32::from(left.abs_diff(right)).pow(2))
                .sum::<u32>()
        };
        SQUARES
            .iter()
            .min_by_key(|(_, color)| distance(color))
            .map_or(' ', |(square, _)| *square)
    };
    // The middle of each cell, since an average would make colours that neither image has.
    let thumbnails = thumbnails(diff, root, 27 * 5, 18 * 5)
        .into_iter()
        .filter(|(label, _)| *label != "difference");
    let drawn = thumbnails.flat_map(|(label, small)| {
        let rows = small
            .rows()
            .skip(2)
            .step_by(5)
            .map(|row| row.skip(2).step_by(5).map(square).collect::<String>());
        [format!("{label}, roughly:")]
            .into_iter()
            .chain(rows)
            .collect::<Vec<_>>()
    });
    drawn.collect()
}
