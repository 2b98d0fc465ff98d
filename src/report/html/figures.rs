//! The pictures of a failed image, as the page shows them.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use crate::compare::image;
use crate::model::{ImageDiff, Picture, Region};
use crate::report::pictures::{self, WHOLE_PIXELS};

pub struct Figures<'a>(pub Vec<Figure<'a>>);

pub struct Figure<'a> {
    pub label: &'static str,
    pub picture: &'a Picture,
    /// `None` when the report does not hold it.
    pub png: Option<Png>,
}

pub struct Png {
    pub base64: String,
    /// Its place in the whole image.
    pub region: Region,
}

impl<'a> Figures<'a> {
    pub fn of(diff: &'a ImageDiff) -> Self {
        let figures = diff.pictures().map(|(label, picture)| Figure {
            label,
            picture,
            png: Png::of(label, picture),
        });
        Self(figures.collect())
    }

    /// The greatest width and height. All are drawn to the scale that fits these.
    pub fn frame(&self) -> (u32, u32) {
        let mut width = 1;
        let mut height = 1;
        for png in self.0.iter().flat_map(|figure| &figure.png) {
            width = png.region.width.max(width);
            height = png.region.height.max(height);
        }
        (width, height)
    }
}

impl Png {
    /// A browser would change the values of the user's own file, so that is encoded anew for the
    /// script to read.
    fn of(label: &str, picture: &Picture) -> Option<Self> {
        let content = pictures::content(picture, None)?;
        let (width, height) = image::dimensions(&content).ok()?;
        if u64::from(width) * u64::from(height) > WHOLE_PIXELS {
            return None;
        }
        let whole = Region {
            x: 0,
            y: 0,
            width,
            height,
        };
        let base64 = match label {
            "difference" => picture.png.clone()?,
            _ => BASE64_STANDARD.encode(image::crop(&content, whole).ok()?),
        };
        Some(Self {
            base64,
            region: picture.crop.map_or(whole, |crop| Region {
                width,
                height,
                ..crop
            }),
        })
    }
}
