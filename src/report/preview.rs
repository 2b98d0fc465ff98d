//! Small pictures of a failed image, made of characters.

use std::path::Path;

use anstyle::{Ansi256Color, Color, RgbColor, Style};
use image::{Rgb, RgbImage};

use super::console::{DIM, Line, PLAIN, padded};
use super::pictures;
use crate::compare::image::thumbnail;
use crate::model::{ImageDiff, PixelDiff};

/// The columns between two pictures.
const GAP: usize = 2;
/// In pixels, of which a line holds two.
const HEIGHT_IN_COLOR: u32 = 28;
const WRONG_PIXEL: Rgb<u8> = Rgb([230, 0, 0]);

const SQUARES_ACROSS: u32 = 27;
const SQUARES_DOWN: u32 = 18;
/// A square stands for this many pixels of a thumbnail, each way.
const SQUARE_SIDE: u32 = 5;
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

/// Gives the colour that the terminal has for a pixel.
type Palette = fn(&Rgb<u8>) -> Color;

/// The pictures side by side, with two pixels to a character.
pub fn in_color(diff: &ImageDiff, root: Option<&Path>, columns: usize) -> Vec<Line> {
    let width = (columns.saturating_sub(2 * GAP) / 3).clamp(10, 36);
    let thumbnails = thumbnails(diff, root, width as u32, HEIGHT_IN_COLOR);
    let Some(height) = thumbnails.iter().map(|(_, small)| small.height()).max() else {
        return Vec::new();
    };
    let palette = match std::env::var("COLORTERM").as_deref() {
        Ok("truecolor" | "24bit") => true_color,
        _ => nearest_of_256,
    };
    let labels = thumbnails
        .iter()
        .map(|(label, _)| padded(label, width + GAP));
    let mut lines = vec![Line::new(DIM, labels.collect::<String>())];
    for y in (0..height).step_by(2) {
        let mut line = Line::default();
        for (_, small) in &thumbnails {
            line = line.then(two_rows(small, y, width + GAP, palette));
        }
        lines.push(line);
    }
    lines
}

/// For Markdown that may not hold images: expected and actual, in the nearest coloured squares.
pub fn in_squares(diff: &ImageDiff, root: Option<&Path>) -> Vec<String> {
    let width = SQUARES_ACROSS * SQUARE_SIDE;
    let height = SQUARES_DOWN * SQUARE_SIDE;
    let mut lines = Vec::new();
    for (label, small) in thumbnails(diff, root, width, height) {
        if label == "difference" {
            continue;
        }
        lines.push(format!("{label}, roughly:"));
        for y in middles(small.height()) {
            let pixels = middles(small.width()).map(|x| small.get_pixel(x, y));
            lines.push(pixels.map(nearest_square).collect());
        }
    }
    lines
}

fn thumbnails(
    diff: &ImageDiff,
    root: Option<&Path>,
    width: u32,
    height: u32,
) -> Vec<(&'static str, RgbImage)> {
    let mut thumbnails = Vec::new();
    for (label, picture) in diff.pictures() {
        let Some(content) = pictures::content(picture, root) else {
            continue;
        };
        let Ok(mut small) = thumbnail(&content, width, height) else {
            continue;
        };
        let is_whole = root.is_some() || picture.crop.is_none();
        if label == "difference"
            && is_whole
            && let Some(pixels) = &diff.pixels
        {
            mark_the_first_wrong_pixel(&mut small, pixels);
        }
        thumbnails.push((label, small));
    }
    thumbnails
}

/// Averaging would wash out a lone wrong pixel.
fn mark_the_first_wrong_pixel(small: &mut RgbImage, pixels: &PixelDiff) {
    let x = scaled(pixels.first.x, pixels.width, small.width());
    let y = scaled(pixels.first.y, pixels.height, small.height());
    small.put_pixel(x, y, WRONG_PIXEL);
}

fn scaled(position: u32, length: u32, small_length: u32) -> u32 {
    let scaled = u64::from(position) * u64::from(small_length) / u64::from(length.max(1));
    scaled.min(u64::from(small_length) - 1) as u32
}

/// The row `y` and the one below it, in half blocks.
fn two_rows(small: &RgbImage, y: u32, columns: usize, palette: Palette) -> Line {
    let mut line = Line::default();
    for x in 0..columns as u32 {
        let Some(upper) = small.get_pixel_checked(x, y) else {
            line = line.add(PLAIN, " ");
            continue;
        };
        let lower = small.get_pixel_checked(x, y + 1);
        let style = Style::new()
            .fg_color(Some(palette(upper)))
            .bg_color(lower.map(palette));
        line = line.add(style, "▀");
    }
    line
}

fn true_color(&Rgb([red, green, blue]): &Rgb<u8>) -> Color {
    RgbColor(red, green, blue).into()
}

/// From 16 on, a terminal's colours are a cube with six levels of each channel.
fn nearest_of_256(Rgb(pixel): &Rgb<u8>) -> Color {
    let [red, green, blue] = pixel.map(|sample| match sample {
        0..48 => 0,
        _ => (sample.max(75) - 35) / 40,
    });
    Ansi256Color(16 + 36 * red + 6 * green + blue).into()
}

/// The middle of each square. An average would make colours that neither image has.
fn middles(length: u32) -> impl Iterator<Item = u32> {
    (SQUARE_SIDE / 2..length).step_by(SQUARE_SIDE as usize)
}

fn nearest_square(Rgb(pixel): &Rgb<u8>) -> char {
    let nearest = SQUARES
        .iter()
        .min_by_key(|(_, color)| distance(pixel, color));
    nearest.map_or(' ', |(square, _)| *square)
}

fn distance(left: &[u8; 3], right: &[u8; 3]) -> u32 {
    let channels = left.iter().zip(right);
    channels
        .map(|(left, right)| u32::from(left.abs_diff(*right)).pow(2))
        .sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pixel_gets_the_nearest_colour_and_square() {
        for (pixel, number, square) in [
            ([0, 0, 0], 16, '⬛'),
            ([255, 0, 0], 196, '🟥'),
            ([0, 135, 0], 28, '🟩'),
            ([255, 255, 255], 231, '⬜'),
        ] {
            assert_eq!(nearest_of_256(&Rgb(pixel)), Ansi256Color(number).into());
            assert_eq!(nearest_square(&Rgb(pixel)), square);
        }
    }
}
