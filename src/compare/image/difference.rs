//! Draws where two images differ: the reference in pale grey, wrong pixels in red, and around
//! them a halo, a frame and guide lines from the edges, so that even one is easy to find.

use std::fs::File;
use std::io::{BufReader, BufWriter, Write};
use std::path::Path;

use anyhow::Result;

use super::pairs::{self, RowPair, Unreadable};
use super::rows::{Format, Rows};
use crate::compare::Content;
use crate::model::PixelDiff;
use crate::support::partial::Pending;

/// Palette entries below this are shades of the reference.
const SHADES: u8 = 16;
const WRONG: u8 = SHADES;
const HALO: u8 = SHADES + 1;
const GUIDE: u8 = SHADES + 2;

fn palette() -> Vec<u8> {
    let shades = (0..SHADES).map(|shade| [165 + 6 * shade; 3]);
    shades
        .chain([[230, 0, 0], [255, 215, 90], [0, 100, 255]])
        .flatten()
        .collect()
}

/// Whether [`write_difference`] made this file. No other image has its palette.
pub fn is_difference(path: &Path) -> bool {
    let png = File::open(path)
        .ok()
        .and_then(|file| png::Decoder::new(BufReader::new(file)).read_info().ok());
    png.is_some_and(|png| png.info().palette.as_deref() == Some(&palette()))
}

pub fn write_difference(
    expected: &Content,
    actual: &Content,
    pixels: &PixelDiff,
    path: &Path,
) -> Result<()> {
    let mut painter = Painter::new(pixels);
    let mut file = Pending::create(path)?;
    let mut output = BufWriter::new(file.file());
    let mut encoder = png::Encoder::new(&mut output, pixels.width, pixels.height);

    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(palette());
    encoder.set_compression(png::Compression::Fast);
    encoder.set_filter(png::Filter::Up);
    let mut writer = encoder.write_header()?;
    let mut stream = writer.stream_writer_with_size(64 << 10)?;

    let mut written = Ok(());
    let mut emit = |row: &[u8]| {
        written = std::mem::replace(&mut written, Ok(())).and_then(|()| stream.write_all(row))
    };
    pairs::for_each_row(Rows::open(expected)?, Rows::open(actual)?, |row| {
        painter.add(&row, &mut emit)
    })
    .map_err(|(Unreadable::Expected(error) | Unreadable::Actual(error))| error)?;
    painter.flush(&mut emit);
    written?;
    stream.finish()?;
    writer.finish()?;
    output.flush()?;
    drop(output);
    Ok(file.commit()?)
}

/// Holds back as many rows as a halo reaches upwards.
struct Painter<'a> {
    pixels: &'a PixelDiff,
    /// The radius of a halo. It grows with the image, which will be seen scaled down.
    reach: u32,
    waiting: std::collections::VecDeque<Vec<u8>>,
    next_y: u32,
    /// For each column, the row at which its halo ends; and the greatest of those.
    halo_ends: Vec<u32>,
    last_halo_end: u32,
}

impl<'a> Painter<'a> {
    fn new(pixels: &'a PixelDiff) -> Self {
        let reach = (pixels.width.max(pixels.height) / 120).clamp(1, 40);
        let halo_ends = vec![0; pixels.width as usize];
        Self {
            pixels,
            reach,
            waiting: Default::default(),
            next_y: 0,
            halo_ends,
            last_halo_end: 0,
        }
    }

    fn add(&mut self, row: &RowPair<'_>, emit: &mut impl FnMut(&[u8])) {
        let mut painted = shades(row.format, row.expected);
        let mut covered = 0;
        for (x, ..) in row.differences() {
            painted[x as usize] = WRONG;
            let end = (x + self.reach + 1).min(self.pixels.width);
            self.last_halo_end = row.y + self.reach + 1;
            self.halo_ends[x.saturating_sub(self.reach).max(covered) as usize..end as usize]
                .fill(self.last_halo_end);
            covered = end;
        }
        self.waiting.push_back(painted);
        if self.waiting.len() > self.reach as usize {
            self.release(emit);
        }
    }

    fn flush(&mut self, emit: &mut impl FnMut(&[u8])) {
        while !self.waiting.is_empty() {
            self.release(emit);
        }
    }

    fn release(&mut self, emit: &mut impl FnMut(&[u8])) {
        let Some(mut row) = self.waiting.pop_front() else {
            return;
        };
        let y = self.next_y;
        self.next_y += 1;
        self.draw_guides(i64::from(y), &mut row);
        if y < self.last_halo_end {
            for (pixel, &end) in row.iter_mut().zip(&self.halo_ends) {
                *pixel = if y < end && *pixel != WRONG {
                    HALO
                } else {
                    *pixel
                };
            }
        }
        emit(&row);
    }

    /// The frame stands clear of the wrong pixels, and the guides stop at it, so neither covers one.
    fn draw_guides(&self, y: i64, row: &mut [u8]) {
        let (bounds, width) = (self.pixels.bounds, i64::from(self.pixels.width));
        let (gap, pen) = (
            i64::from(self.reach) * 2,
            i64::from(self.reach).div_euclid(4).max(1),
        );
        let around = |start: u32, length: u32| {
            (
                i64::from(start) - gap,
                i64::from(start + length) + gap,
                i64::from(start + length / 2) - pen / 2,
            )
        };
        let ((left, right, middle_x), (top, bottom, middle_y)) = (
            around(bounds.x, bounds.width),
            around(bounds.y, bounds.height),
        );
        let mut line = |from: i64, to: i64| {
            row[from.clamp(0, width) as usize..to.clamp(0, width) as usize].fill(GUIDE)
        };
        if y < top - pen || y >= bottom + pen {
            line(middle_x, middle_x + pen);
        } else if y < top || y >= bottom {
            line(left - pen, right + pen);
        } else {
            let length = if (middle_y..middle_y + pen).contains(&y) {
                width
            } else {
                pen
            };
            line(left - length, left);
            line(right, right + length);
        }
    }
}

fn shades(format: Format, row: &[u8]) -> Vec<u8> {
    let shade = |[red, green, blue, alpha]: [u8; 4]| {
        if alpha < 128 {
            SHADES - 1
        } else {
            ((u16::from(red) + 2 * u16::from(green) + u16::from(blue)) >> 6) as u8
        }
    };
    match format {
        Format::Rgb8 => row
            .as_chunks()
            .0
            .iter()
            .map(|&[red, green, blue]| shade([red, green, blue, 255]))
            .collect(),
        Format::Rgba8 => row.as_chunks().0.iter().copied().map(shade).collect(),
        Format::Rgba16 => row
            .chunks_exact(8)
            .map(|pixel| shade([0, 2, 4, 6].map(|high| pixel[high])))
            .collect(),
    }
}
