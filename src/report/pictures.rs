//! Puts failed images into the results, so that a report stands without the files.

use std::io::Cursor;
use std::path::Path;

use anyhow::Result;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use crate::compare::{Content, image};
use crate::model::{ImageDiff, Overview, Picture, Region, Run};

/// A larger image is cropped around its first wrong pixel.
const WHOLE_BYTES: u64 = 512 << 10;
pub const WHOLE_PIXELS: u64 = 1 << 24;
const CROP_SIDE: u32 = 384;
const OVERVIEW_SIDE: u32 = 240;
const TOTAL_BYTES: usize = 8 << 20;

/// Every failing solution gets its first image before any gets its second.
pub fn embed(run: &mut Run, root: &Path) {
    let mut images = Vec::new();
    for solution in run.solutions_mut().filter(|solution| solution.is_red()) {
        let details = solution.cases.iter_mut().flat_map(|case| &mut case.detail);
        images.extend(details.flat_map(|detail| &mut detail.image).enumerate());
    }
    images.sort_by_key(|(place, _)| *place);
    let mut used = 0;
    for (_, diff) in images {
        if used >= TOTAL_BYTES {
            break;
        }
        embed_all(diff, root);
        used += embedded_bytes(diff);
    }
}

/// The file below `root` if there is a root, else what the report holds.
pub fn content(picture: &Picture, root: Option<&Path>) -> Option<Content> {
    if let Some(root) = root {
        return Some(file_of(picture, root));
    }
    let png = BASE64_STANDARD.decode(picture.png.as_ref()?).ok()?;
    Some(Content::Bytes(png))
}

/// All three pictures are cut alike, so that they can be laid over each other.
fn embed_all(diff: &mut ImageDiff, root: &Path) {
    let fit = diff
        .pictures()
        .all(|(_, picture)| is_small(&file_of(picture, root)));
    let (x, y) = match &diff.pixels {
        Some(pixels) => (pixels.first.x, pixels.first.y),
        None => (0, 0),
    };
    for picture in diff.pictures_mut() {
        let file = file_of(picture, root);
        // The page names a picture that could not be read.
        let _ = if fit {
            embed_whole(picture, &file)
        } else {
            embed_around(picture, &file, x, y)
        };
    }
    if let Some(expected) = &diff.expected
        && expected.crop.is_some()
    {
        diff.overview = overview(&file_of(expected, root)).ok();
    }
}

fn embed_whole(picture: &mut Picture, file: &Content) -> Result<()> {
    image::verify(file)?;
    picture.png = Some(BASE64_STANDARD.encode(file.start(WHOLE_BYTES as usize)?));
    Ok(())
}

fn embed_around(picture: &mut Picture, file: &Content, x: u32, y: u32) -> Result<()> {
    let (width, height) = image::dimensions(file)?;
    let region = Region {
        x: start_of_crop(x, width),
        y: start_of_crop(y, height),
        width: width.min(CROP_SIDE),
        height: height.min(CROP_SIDE),
    };
    picture.png = Some(BASE64_STANDARD.encode(image::crop(file, region)?));
    picture.crop = Some(region);
    Ok(())
}

fn start_of_crop(centre: u32, length: u32) -> u32 {
    let last_start = length.saturating_sub(CROP_SIDE);
    centre.saturating_sub(CROP_SIDE / 2).min(last_start)
}

fn overview(file: &Content) -> Result<Overview> {
    let (width, height) = image::dimensions(file)?;
    let small = image::thumbnail(file, OVERVIEW_SIDE, OVERVIEW_SIDE)?;
    let mut png = Cursor::new(Vec::new());
    small.write_to(&mut png, ::image::ImageFormat::Png)?;
    Ok(Overview {
        png: BASE64_STANDARD.encode(png.into_inner()),
        width,
        height,
    })
}

fn is_small(file: &Content) -> bool {
    let (width, height) = image::dimensions(file).unwrap_or_default();
    let pixels = u64::from(width) * u64::from(height);
    file.size().unwrap_or(0) <= WHOLE_BYTES && pixels <= WHOLE_PIXELS
}

fn embedded_bytes(diff: &ImageDiff) -> usize {
    let pngs = diff.pictures().flat_map(|(_, picture)| &picture.png);
    let overview = diff.overview.iter().map(|overview| &overview.png);
    pngs.chain(overview).map(String::len).sum()
}

fn file_of(picture: &Picture, root: &Path) -> Content {
    Content::File(root.join(&picture.path))
}
