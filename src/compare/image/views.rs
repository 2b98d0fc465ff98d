//! Small views of an image of any size, for reports.

use std::io::Write;

use anyhow::Result;
use image::{Rgb, RgbImage};
use png::{BitDepth, ColorType};

use super::rows::{Format, Header, Rows};
use crate::compare::Content;
use crate::model::Region;

pub fn dimensions(png: &Content) -> Result<(u32, u32)> {
    Ok(Header::read(png)?.size)
}

/// Scaled to fit, by averaging, over white.
pub fn thumbnail(png: &Content, max_width: u32, max_height: u32) -> Result<RgbImage> {
    let rows = Rows::open(png)?;
    let (width, height) = rows.size;
    let scale =
        (f64::from(max_width) / f64::from(width)).min(f64::from(max_height) / f64::from(height));
    let scaled = |length: u32, scale: f64| ((f64::from(length) * scale).round() as u32).max(1);
    let (across, down) = (
        scaled(width, scale.min(1.0)),
        scaled(height, scale.min(1.0)),
    );
    let cell = |at: u32, length: u32, cells: u32| {
        (u64::from(at) * u64::from(cells) / u64::from(length)) as usize
    };

    // Red, green, blue and the number of pixels.
    let mut sums = vec![[0u64; 4]; (across * down) as usize];
    rows.for_each(|y, format, row| {
        let sums = &mut sums[cell(y, height, down) * across as usize..];
        for (x, bytes) in (0..).zip(row.chunks_exact(format.bytes())) {
            let [red, green, blue, alpha] =
                format.pixel(bytes).map(|sample| u64::from(sample >> 8));
            let over_white = [red, green, blue].map(|sample| sample * alpha / 255 + 255 - alpha);
            let sums = &mut sums[cell(x, width, across)];
            sums.iter_mut()
                .zip(over_white.into_iter().chain([1]))
                .for_each(|(sum, value)| *sum += value);
        }
    })?;
    let small = RgbImage::from_fn(across, down, |x, y| {
        let [red, green, blue, count] = sums[(y * across + x) as usize];
        Rgb([red, green, blue].map(|sum| (sum / count.max(1)) as u8))
    });
    Ok(image::imageops::resize(
        &small,
        scaled(width, scale),
        scaled(height, scale),
        image::imageops::Nearest,
    ))
}

/// A part of the image as a PNG that holds the values that are compared, and no gamma to change their look.
///
/// The report's script decodes it, and knows only this layout: RGB or RGBA, not interlaced, with the filter `Up`.
pub fn crop(png: &Content, region: Region) -> Result<Vec<u8>> {
    let (rows, mut bytes) = (Rows::open(png)?, Vec::new());
    let mut encoder = png::Encoder::new(&mut bytes, region.width, region.height);
    encoder.set_color(if rows.format == Format::Rgb8 {
        ColorType::Rgb
    } else {
        ColorType::Rgba
    });
    encoder.set_depth(if rows.format == Format::Rgba16 {
        BitDepth::Sixteen
    } else {
        BitDepth::Eight
    });
    // The fastest level would make a page of 20 MB out of a pattern of 100 kB.
    encoder.set_deflate_compression(png::DeflateCompression::Level(3));
    encoder.set_filter(png::Filter::Up);
    let mut writer = encoder.write_header()?;
    let (mut stream, mut written) = (writer.stream_writer_with_size(64 << 10)?, Ok(()));
    rows.for_each(|y, format, row| {
        if written.is_ok() && (region.y..region.y + region.height).contains(&y) {
            written = stream.write_all(
                &row[region.x as usize * format.bytes()..]
                    [..region.width as usize * format.bytes()],
            );
        }
    })?;
    written?;
    stream.finish()?;
    writer.finish()?;
    Ok(bytes)
}
