//! Draws filled shapes exactly as Pillow's `ImageDraw` does, since Jutge.org's reference images
//! come from Pillow and are compared pixel for pixel.
//!
//! A shape is given by its box, `[x0, y0, x1, y1]`: the top left pixel and the bottom right one,
//! both included. What falls outside the canvas is clipped. A box with `x1 < x0` or `y1 < y0`,
//! which Pillow refuses, draws nothing.
//!
//! ```no_run
//! use problems::canvas::{Canvas, Color};
//!
//! let mut canvas = Canvas::new(300, 200, Color::named("white")?);
//! canvas.ellipse([90, 40, 209, 159], Color::rgb(188, 0, 45));
//! canvas.save("output.png")?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::ops::Range;
use std::path::Path;
use std::{fmt, fs, io, iter};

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
        Self { width, height, pixels: [background.0].repeat(area) }
    }

    /// The colour at (`x`, `y`), or `None` outside the canvas.
    pub fn pixel(&self, x: i32, y: i32) -> Option<Color> {
        let column = clip(x.into(), x.into(), self.width).next()?;
        let row = clip(y.into(), y.into(), self.height).next()?;
        Some(Color(self.pixels[row * self.width as usize + column]))
    }

    /// Fills the box `[x0, y0, x1, y1]`.
    pub fn rectangle(&mut self, bounds: [i32; 4], color: Color) {
        self.fill(bounds.map(i64::from), color);
    }

    /// Fills the ellipse inscribed in the box `[x0, y0, x1, y1]`, with no anti-aliasing. As in
    /// Pillow, a box of a single pixel stays empty.
    ///
    /// The outline is traced step by step, so the time grows with the box's width and height even
    /// when little of it shows: a box billions of pixels across can take a minute or more.
    pub fn ellipse(&mut self, bounds: [i32; 4], color: Color) {
        let [x0, y0, x1, y1] = bounds.map(i64::from);
        let is_hidden = clip(x0, x1, self.width).is_empty() || clip(y0, y1, self.height).is_empty();
        if is_hidden || (x0, y0) == (x1, y1) {
            return;
        }

        // In half pixels, the centre is whole whether it falls on a pixel or between two.
        let (centre_x, centre_y) = (x0 + x1, y0 + y1);
        let mut last_row = None;
        for (x, y) in quarter_outline(x1 - x0, y1 - y0) {
            // The first point on a row is its outermost; the others would paint nothing new.
            if last_row.replace(y) == Some(y) {
                continue;
            }
            let (left, right) = ((centre_x - x) / 2, (centre_x + x) / 2);
            let (upper, lower) = ((centre_y - y) / 2, (centre_y + y) / 2);
            if upper < 0 && lower >= i64::from(self.height) {
                break;
            }
            self.fill([left, upper, right, upper], color);
            self.fill([left, lower, right, lower], color);
        }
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

/// The pixels on a quarter of the ellipse with semi-axes `a` and `b`, from the end of `a` to the
/// end of `b`. Everything is in half pixels from the centre, so a step is 2.
///
/// Each step goes to the neighbour that best fits a²y² + b²x² = a²b², the earlier on a tie. Testing
/// each pixel's distance instead would not give Pillow's pixels.
fn quarter_outline(a: i64, b: i64) -> impl Iterator<Item = (i64, i64)> {
    let square = |length: i64| u128::from(length.unsigned_abs()).pow(2);
    let (a_squared, b_squared) = (square(a), square(b));
    // With axes below 2^32 each side fits in 128 bits, which the sum a²y² + b²x² might not.
    let misfit = move |&(x, y): &(i64, i64)| (a_squared * square(y)).abs_diff(b_squared * (a_squared - square(x)));
    iter::successors(Some((a, b % 2)), move |&(x, y)| {
        [(x, y + 2), (x - 2, y + 2), (x - 2, y)].into_iter().filter(|&(x, y)| x >= 0 && y <= b).min_by_key(misfit)
    })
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
        assert_eq!(Color::named("bad").unwrap_err().to_string(), r#""bad" is not a CSS colour name"#);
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
