//! Small views of an image of any size, for reports.

use std::io::Write;

use anyhow::Result;
use image::imageops::{Nearest, resize};
use image::{Rgb, RgbImage};
use png::{BitDepth, ColorType};

use super::rows::{Pixel, PixelFormat, PngHeader, Rows};
use crate::compare::Content;
use crate::model::Region;

pub fn dimensions(png: &Content) -> Result<(u32, u32)> {
    Ok(PngHeader::read(png)?.size)
}

/// The image over white, scaled up or down to fit.
pub fn thumbnail(png: &Content, max_width: u32, max_height: u32) -> Result<RgbImage> {
    let rows = Rows::open(png)?;
    let (width, height) = rows.size;
    let scale = f64::min(
        f64::from(max_width) / f64::from(width),
        f64::from(max_height) / f64::from(height),
    );
    let reduction = scale.min(1.0);
    let small = averaged(rows, scaled(width, reduction), scaled(height, reduction))?;
    Ok(resize(
        &small,
        scaled(width, scale),
        scaled(height, scale),
        Nearest,
    ))
}

fn scaled(length: u32, scale: f64) -> u32 {
    ((f64::from(length) * scale).round() as u32).max(1)
}

/// Each pixel of the result is the mean of a cell of the image.
fn averaged(rows: Rows<'_>, across: u32, down: u32) -> Result<RgbImage> {
    let (width, height) = rows.size;
    // Red, green, blue and the number of pixels.
    let mut sums = vec![[0u64; 4]; (across * down) as usize];
    rows.for_each(|y, format, row| {
        let row_sums = &mut sums[cell_of(y, height, down) * across as usize..];
        for (x, bytes) in (0..).zip(row.chunks_exact(format.bytes())) {
            let [red, green, blue] = over_white(format.pixel(bytes));
            let cell = &mut row_sums[cell_of(x, width, across)];
            for (sum, value) in cell.iter_mut().zip([red, green, blue, 1]) {
                *sum += value;
            }
        }
    })?;
    Ok(RgbImage::from_fn(across, down, |x, y| {
        let [red, green, blue, count] = sums[(y * across + x) as usize];
        Rgb([red, green, blue].map(|sum| (sum / count.max(1)) as u8))
    }))
}

/// Which of `cells` equal parts of `length` holds `position`.
fn cell_of(position: u32, length: u32, cells: u32) -> usize {
    (u64::from(position) * u64::from(cells) / u64::from(length)) as usize
}

/// Red, green and blue at 8 bits.
fn over_white(pixel: Pixel) -> [u64; 3] {
    let [red, green, blue, alpha] = pixel.map(|sample| u64::from(sample >> 8));
    [red, green, blue].map(|sample| sample * alpha / 255 + 255 - alpha)
}

/// A part of the image, as a PNG with the values that are compared and no gamma to change them.
///
/// The report's script decodes it, and knows only this layout: RGB or RGBA, not interlaced, with
/// the filter `Up`.
pub fn crop(png: &Content, region: Region) -> Result<Vec<u8>> {
    let rows = Rows::open(png)?;
    let (color, depth) = match rows.format {
        PixelFormat::Rgb8 => (ColorType::Rgb, BitDepth::Eight),
        PixelFormat::Rgba8 => (ColorType::Rgba, BitDepth::Eight),
        PixelFormat::Rgba16 => (ColorType::Rgba, BitDepth::Sixteen),
    };
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, region.width, region.height);
    encoder.set_color(color);
    encoder.set_depth(depth);
    // The fastest level would make a page of 20 MB out of a pattern of 100 kB.
    encoder.set_deflate_compression(png::DeflateCompression::Level(3));
    encoder.set_filter(png::Filter::Up);
    let mut writer = encoder.write_header()?;
    let mut stream = writer.stream_writer_with_size(64 << 10)?;
    let mut written = Ok(());
    rows.for_each(|y, format, row| {
        if written.is_ok() && (region.y..region.y + region.height).contains(&y) {
            let start = region.x as usize * format.bytes();
            let length = region.width as usize * format.bytes();
            written = stream.write_all(&row[start..][..length]);
        }
    })?;
    written?;
    stream.finish()?;
    writer.finish()?;
    Ok(bytes)
}
