//! Draws where two images differ: the reference in pale grey, wrong pixels in red, and around
//! them a halo, a frame and guide lines from the edges, so that even one is easy to find.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, BufReader, BufWriter, Write};
use std::path::Path;

use anyhow::Result;

use super::pairs::{self, RowPair, Unreadable};
use super::rows::{PixelFormat, Rows};
use crate::compare::Content;
use crate::model::PixelDiff;
use crate::support::partial::Pending;

/// Palette entries below this are shades of the reference.
const SHADES: u8 = 16;
const WRONG: u8 = SHADES;
const HALO: u8 = SHADES + 1;
const GUIDE: u8 = SHADES + 2;

/// Whether [`write_difference`] made this file. No other image has its palette.
pub fn is_difference(path: &Path) -> bool {
    let Ok(file) = File::open(path) else {
        return false;
    };
    let png = png::Decoder::new(BufReader::new(file)).read_info();
    png.is_ok_and(|png| png.info().palette.as_deref() == Some(&palette()))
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
    pairs::for_each_row(Rows::open(expected)?, Rows::open(actual)?, |row| {
        if written.is_ok() {
            written = painter.add(&row, &mut stream);
        }
    })
    .map_err(|(Unreadable::Expected(error) | Unreadable::Actual(error))| error)?;
    written?;
    painter.finish(&mut stream)?;
    stream.finish()?;
    writer.finish()?;
    output.flush()?;
    drop(output);
    Ok(file.commit()?)
}

fn palette() -> Vec<u8> {
    let shades = (0..SHADES).map(|shade| [165 + 6 * shade; 3]);
    shades
        .chain([[230, 0, 0], [255, 215, 90], [0, 100, 255]])
        .flatten()
        .collect()
}

/// Holds back as many rows as a halo reaches upwards.
struct Painter<'a> {
    pixels: &'a PixelDiff,
    /// The radius of a halo. It grows with the image, which will be seen scaled down.
    reach: u32,
    waiting: VecDeque<Vec<u8>>,
    next_y: u32,
    /// For each column, the row at which its halo ends.
    halo_ends: Vec<u32>,
    /// The greatest of `halo_ends`.
    last_halo_end: u32,
}

impl<'a> Painter<'a> {
    fn new(pixels: &'a PixelDiff) -> Self {
        let reach = (pixels.width.max(pixels.height) / 120).clamp(1, 40);
        let halo_ends = vec![0; pixels.width as usize];
        Self {
            pixels,
            reach,
            waiting: VecDeque::new(),
            next_y: 0,
            halo_ends,
            last_halo_end: 0,
        }
    }

    fn add(&mut self, row: &RowPair<'_>, output: &mut impl Write) -> io::Result<()> {
        let mut painted = shades(row.format, row.expected);
        let mut covered = 0;
        for (x, ..) in row.differences() {
            painted[x as usize] = WRONG;
            let start = x.saturating_sub(self.reach).max(covered);
            let end = (x + self.reach + 1).min(self.pixels.width);
            self.last_halo_end = row.y + self.reach + 1;
            self.halo_ends[start as usize..end as usize].fill(self.last_halo_end);
            covered = end;
        }
        self.waiting.push_back(painted);
        if self.waiting.len() > self.reach as usize {
            self.write_oldest_row(output)?;
        }
        Ok(())
    }

    fn finish(mut self, output: &mut impl Write) -> io::Result<()> {
        while !self.waiting.is_empty() {
            self.write_oldest_row(output)?;
        }
        Ok(())
    }

    fn write_oldest_row(&mut self, output: &mut impl Write) -> io::Result<()> {
        let Some(mut row) = self.waiting.pop_front() else {
            return Ok(());
        };
        let y = self.next_y;
        self.next_y += 1;
        self.draw_guides(i64::from(y), &mut row);
        if y < self.last_halo_end {
            for (pixel, &end) in row.iter_mut().zip(&self.halo_ends) {
                // Every pixel is assigned, so that it vectorises.
                let is_halo = y < end && *pixel != WRONG;
                *pixel = if is_halo { HALO } else { *pixel };
            }
        }
        output.write_all(&row)
    }

    /// The frame stands clear of the wrong pixels, and the guides stop at it. So none is covered.
    fn draw_guides(&self, y: i64, row: &mut [u8]) {
        let bounds = self.pixels.bounds;
        let gap = i64::from(self.reach) * 2;
        let pen = i64::from(self.reach / 4).max(1);
        let left = i64::from(bounds.x) - gap;
        let right = i64::from(bounds.x + bounds.width) + gap;
        let top = i64::from(bounds.y) - gap;
        let bottom = i64::from(bounds.y + bounds.height) + gap;
        let middle_x = i64::from(bounds.x + bounds.width / 2) - pen / 2;
        let middle_y = i64::from(bounds.y + bounds.height / 2) - pen / 2;

        if y < top - pen || y >= bottom + pen {
            draw_line(row, middle_x, middle_x + pen);
        } else if y < top || y >= bottom {
            draw_line(row, left - pen, right + pen);
        } else if (middle_y..middle_y + pen).contains(&y) {
            draw_line(row, 0, left);
            draw_line(row, right, i64::MAX);
        } else {
            draw_line(row, left - pen, left);
            draw_line(row, right, right + pen);
        }
    }
}

/// The line may reach beyond either end of the row.
fn draw_line(row: &mut [u8], from: i64, to: i64) {
    let width = row.len() as i64;
    row[from.clamp(0, width) as usize..to.clamp(0, width) as usize].fill(GUIDE);
}

#[inline]
fn shade([red, green, blue, alpha]: [u8; 4]) -> u8 {
    if alpha < 128 {
        return SHADES - 1;
    }
    ((u16::from(red) + 2 * u16::from(green) + u16::from(blue)) >> 6) as u8
}

fn shades(format: PixelFormat, row: &[u8]) -> Vec<u8> {
    match format {
        PixelFormat::Rgb8 => row
            .as_chunks()
            .0
            .iter()
            .map(|&[red, green, blue]| shade([red, green, blue, 255]))
            .collect(),
        PixelFormat::Rgba8 => row.as_chunks().0.iter().copied().map(shade).collect(),
        PixelFormat::Rgba16 => row
            .chunks_exact(8)
            .map(|pixel| shade([0, 2, 4, 6].map(|high| pixel[high])))
            .collect(),
    }
}
