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
    for solution in run
        .problems
        .iter_mut()
        .flat_map(|problem| &mut problem.solutions)
        .filter(|it| it.is_red())
    {
        images.extend(
            solution
                .cases
                .iter_mut()
                .filter_map(|case| case.detail.as_mut()?.image.as_mut())
                .enumerate(),
        );
    }
    images.sort_by_key(|(place, _)| *place);
    let mut used = 0;
    for (_, diff) in images {
        if used < TOTAL_BYTES {
            embed_all(diff, root);
            let pngs = diff
                .pictures()
                .filter_map(|(_, picture)| picture.png.as_ref());
            used += pngs
                .chain(diff.overview.iter().map(|overview| &overview.png))
                .map(String::len)
                .sum::<usize>();
        }
    }
}

fn embed_all(diff: &mut ImageDiff, root: &Path) {
    let is_small = |picture: &Picture| {
        let file = Content::File(root.join(&picture.path));
        let pixels = image::dimensions(&file)
            .map_or(0, |(width, height)| u64::from(width) * u64::from(height));
        file.size().unwrap_or(0) <= WHOLE_BYTES && pixels <= WHOLE_PIXELS
    };
    // All three are cut alike, so that they can be laid over each other.
    let fits = diff.pictures().all(|(_, picture)| is_small(picture));
    let centre = diff
        .pixels
        .as_ref()
        .map_or((0, 0), |pixels| (pixels.first.x, pixels.first.y));
    for picture in [&mut diff.expected, &mut diff.actual, &mut diff.difference]
        .into_iter()
        .flatten()
    {
        if let Ok((png, crop)) = load(
            &Content::File(root.join(&picture.path)),
            (!fits).then_some(centre),
        ) {
            (picture.png, picture.crop) = (Some(BASE64_STANDARD.encode(png)), crop);
        }
    }
    let cropped = diff
        .expected
        .as_ref()
        .filter(|picture| picture.crop.is_some());
    diff.overview =
        cropped.and_then(|picture| overview(&Content::File(root.join(&picture.path))).ok());
}

fn overview(file: &Content) -> Result<Overview> {
    let ((width, height), mut png) = (image::dimensions(file)?, Cursor::new(Vec::new()));
    image::thumbnail(file, OVERVIEW_SIDE, OVERVIEW_SIDE)?
        .write_to(&mut png, ::image::ImageFormat::Png)?;
    Ok(Overview {
        png: BASE64_STANDARD.encode(png.into_inner()),
        width,
        height,
    })
}

fn load(file: &Content, crop_around: Option<(u32, u32)>) -> Result<(Vec<u8>, Option<Region>)> {
    let Some((x, y)) = crop_around else {
        image::verify(file)?;
        return Ok((file.start(WHOLE_BYTES as usize)?, None));
    };
    let (width, height) = image::dimensions(file)?;
    let start = |centre: u32, length: u32| {
        centre
            .saturating_sub(CROP_SIDE / 2)
            .min(length.saturating_sub(CROP_SIDE))
    };
    let region = Region {
        x: start(x, width),
        y: start(y, height),
        width: width.min(CROP_SIDE),
        height: height.min(CROP_SIDE),
    };
    Ok((image::crop(file, region)?, Some(region)))
}

/// The file below `root` if there is a root, else what the report holds.
pub fn content(picture: &Picture, root: Option<&Path>) -> Option<Content> {
    match root {
        Some(root) => Some(Content::File(root.join(&picture.path))),
        None => BASE64_STANDARD
            .decode(picture.png.as_ref()?)
            .ok()
            .map(Content::Bytes),
    }
}
