//! Draws shapes exactly as Pillow's `ImageDraw` does, since Jutge.org's reference images come from
//! Pillow and are compared pixel for pixel.
//!
//! A rectangle or an ellipse is given by its box, `[x0, y0, x1, y1]`: the top left pixel and the
//! bottom right one, both included. A box with `x1 < x0` or `y1 < y0`, which Pillow refuses, draws
//! nothing. A line or a polygon is given by its points, each an `(x, y)`.
//!
//! Any `i32` is a valid coordinate. What falls outside the canvas is skipped, so a giant shape takes
//! no longer than one that just covers the canvas. To compare coordinates beyond 2^24 with Pillow,
//! give it `(x, y)` tuples, since it rounds the integers of a flat list.
//!
//! ```no_run
//! use problems::canvas::{Canvas, Color};
//!
//! let mut canvas = Canvas::new(300, 200, Color::named("white")?);
//! canvas.ellipse([90, 40, 209, 159], Color::rgb(188, 0, 45));
//! canvas.polygon(&[(0, 199), (60, 120), (120, 199)], Color::named("gray")?);
//! canvas.line(&[(200, 30), (210, 40), (220, 30)], Color::named("black")?);
//! canvas.point(280, 20, Color::named("gold")?);
//! canvas.save("output.png")?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod ellipse;
mod line;
mod polygon;

use std::ops::Range;
use std::path::Path;
use std::{fmt, fs, io};

/// An opaque colour, with eight bits per channel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Color([u8; 3]);

impl Color {
    /// The colour with these channels.
    pub const fn rgb(red: u8, green: u8, blue: u8) -> Self {
        Self([red, green, blue])
    }

    /// The colour that CSS calls `name`, in any letter case.
    pub fn named(name: &str) -> Result<Self, UnknownColor> {
        match csscolorparser::NAMED_COLORS.get(name.into()) {
            Some(&channels) => Ok(Self(channels)),
            None => Err(UnknownColor(name.to_owned())),
        }
    }
}

/// A name that CSS gives to no colour.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownColor(String);

impl fmt::Display for UnknownColor {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:?} is not a CSS colour name", self.0)
    }
}

impl std::error::Error for UnknownColor {}

/// An RGB image. Pixel (0, 0) is at the top left, and y grows downwards.
#[derive(Clone, PartialEq, Eq)]
pub struct Canvas {
    width: u32,
    height: u32,
    /// Row by row, as a PNG stores them.
    pixels: Vec<[u8; 3]>,
}

impl Canvas {
    /// A canvas filled with `background`. It takes three bytes of memory per pixel.
    pub fn new(width: u32, height: u32, background: Color) -> Self {
        // Saturating makes an impossible size fail to allocate, where wrapping could succeed.
        let area = (width as usize).saturating_mul(height as usize);
        Self {
            width,
            height,
            pixels: [background.0].repeat(area),
        }
    }

    /// The colour at (`x`, `y`), or `None` outside the canvas.
    pub fn pixel(&self, x: i32, y: i32) -> Option<Color> {
        let column = clip(x.into(), x.into(), self.width).next()?;
        let row = clip(y.into(), y.into(), self.height).next()?;
        Some(Color(self.pixels[row * self.width as usize + column]))
    }

    /// Paints the pixel at (`x`, `y`).
    pub fn point(&mut self, x: i32, y: i32, color: Color) {
        self.rectangle([x, y, x, y], color);
    }

    /// Joins each of `points` to the next with a line one pixel wide, both ends included. As in
    /// Pillow, fewer than two points draw nothing, and a line drawn backwards may differ in a few
    /// pixels.
    ///
    /// Pillow's arithmetic can overflow when two neighbouring points are over 2^30 pixels apart.
    /// Here they still get a straight line.
    pub fn line(&mut self, points: &[(i32, i32)], color: Color) {
        for pair in points.windows(2) {
            line::draw(self, pair[0], pair[1], color);
        }
    }

    /// Fills the polygon with these `vertices`. The last one is joined to the first. Where the polygon
    /// crosses itself, an area that it goes round twice stays empty, such as the middle of a
    /// five-pointed star. Fewer than two vertices, which Pillow refuses, draw nothing.
    ///
    /// Like Pillow, this places the edges with `f32`, so an edge that starts millions of pixels away
    /// can be off by a pixel or more. Pillow's arithmetic overflows when an edge spans 2^31 pixels, or
    /// comes near the limits of `i32`. Here such a polygon is still filled.
    pub fn polygon(&mut self, vertices: &[(i32, i32)], color: Color) {
        polygon::draw(self, vertices, color);
    }

    /// Fills the box `[x0, y0, x1, y1]`.
    pub fn rectangle(&mut self, bounds: [i32; 4], color: Color) {
        self.fill(bounds.map(i64::from), color);
    }

    /// Fills the ellipse inscribed in the box `[x0, y0, x1, y1]`, with no anti-aliasing. As in
    /// Pillow, a box of a single pixel stays empty.
    ///
    /// Pillow's arithmetic overflows on a circle more than about 1.3 million pixels across, or on a
    /// longer and thinner ellipse. Here such a box still gets its ellipse.
    pub fn ellipse(&mut self, bounds: [i32; 4], color: Color) {
        ellipse::draw(self, bounds, color);
    }

    /// Writes the canvas to `path` as an 8-bit RGB PNG, favouring speed over file size. Fails for
    /// a canvas with no pixels, which a PNG cannot hold.
    pub fn save(&self, path: impl AsRef<Path>) -> io::Result<()> {
        let path = path.as_ref();
        let written = self.encode().and_then(|bytes| fs::write(path, bytes));
        written.map_err(|error| {
            let message = format!("cannot write {}: {error}", path.display());
            io::Error::new(error.kind(), message)
        })
    }

    fn encode(&self) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.width, self.height);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_depth(png::BitDepth::Eight);
        encoder.set_compression(png::Compression::Fastest);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(self.pixels.as_flattened())?;
        writer.finish()?;
        Ok(bytes)
    }

    fn fill(&mut self, [x0, y0, x1, y1]: [i64; 4], color: Color) {
        let columns = clip(x0, x1, self.width);
        for row in clip(y0, y1, self.height) {
            self.pixels[row * self.width as usize..][columns.clone()].fill(color.0);
        }
    }
}

/// Leaves out the pixels, which would flood a failed assertion.
impl fmt::Debug for Canvas {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Canvas")
            .field("width", &self.width)
            .field("height", &self.height)
            .finish_non_exhaustive()
    }
}

/// The part of `first..=last` that lies in `0..length`.
fn clip(first: i64, last: i64, length: u32) -> Range<usize> {
    let start = first.clamp(0, length.into());
    let end = (last + 1).clamp(start, length.into());
    start as usize..end as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    const PAPER: Color = Color::rgb(255, 255, 255);
    const INK: Color = Color::rgb(0, 0, 0);

    fn inked_pixels(draw: fn(&mut Canvas, [i32; 4], Color), bounds: [i32; 4]) -> usize {
        let mut canvas = Canvas::new(100, 100, PAPER);
        draw(&mut canvas, bounds, INK);
        canvas.pixels.iter().filter(|&&rgb| rgb == INK.0).count()
    }

    #[test]
    fn colour_names_are_those_of_css() {
        assert_eq!(Color::named("Sienna"), Ok(Color::rgb(160, 82, 45)));
        assert_eq!(Color::named("green"), Ok(Color::rgb(0, 128, 0)));
        assert_eq!(
            Color::named("bad").unwrap_err().to_string(),
            r#""bad" is not a CSS colour name"#
        );
    }

    #[test]
    fn a_box_includes_both_corners() {
        assert_eq!(inked_pixels(Canvas::rectangle, [1, 1, 3, 2]), 6);
    }

    #[test]
    fn discs_have_as_many_pixels_as_in_pillow() {
        assert_eq!(inked_pixels(Canvas::ellipse, [0, 0, 99, 99]), 7852);
        assert_eq!(inked_pixels(Canvas::ellipse, [5, 5, 5, 5]), 0);
    }

    #[test]
    fn a_reversed_box_draws_nothing() {
        for bounds in [[9, 0, 0, 9], [0, 9, 9, 0], [9, 9, 0, 0]] {
            assert_eq!(inked_pixels(Canvas::rectangle, bounds), 0);
            assert_eq!(inked_pixels(Canvas::ellipse, bounds), 0);
        }
    }

    #[test]
    fn the_largest_box_does_not_overflow() {
        let everything = [i32::MIN, i32::MIN, i32::MAX, i32::MAX];
        assert_eq!(inked_pixels(Canvas::rectangle, everything), 100 * 100);
        assert_eq!(inked_pixels(Canvas::ellipse, everything), 100 * 100);
    }

    #[test]
    fn there_is_no_pixel_outside() {
        let canvas = Canvas::new(3, 2, PAPER);
        assert_eq!(canvas.pixel(2, 1), Some(PAPER));
        for (x, y) in [(3, 0), (0, 2), (-1, 0), (0, -1), (i32::MAX, i32::MIN)] {
            assert_eq!(canvas.pixel(x, y), None);
        }
    }

    #[test]
    fn a_canvas_with_no_pixels_cannot_be_encoded() {
        let mut canvas = Canvas::new(0, 5, PAPER);
        canvas.rectangle([0, 0, 9, 9], INK);
        assert!(canvas.encode().is_err());
    }
}
