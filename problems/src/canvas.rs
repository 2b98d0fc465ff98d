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
    /// Pillow's arithmetic overflows on a box of more than about a million pixels each way. Here
    /// such a box still gets its ellipse.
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

/// Filled ellipses.
///
/// Pillow walks a quarter of the outline, from the side to the tip. Each step goes to the next row,
/// the next column or both, whichever best fits b²x² + a²y² = a²b². The walk can take billions of
/// steps, so this module works out where it enters a row without walking there.
mod ellipse {
    use super::{Canvas, Color, clip};

    pub fn draw(canvas: &mut Canvas, bounds: [i32; 4], color: Color) {
        let [x0, y0, x1, y1] = bounds.map(i64::from);
        if clip(x0, x1, canvas.width).is_empty() || (x0, y0) == (x1, y1) {
            return;
        }
        let quarter = Quarter { a: x1 - x0, b: y1 - y0 };
        // In half pixels, the centre is whole whether it falls on a pixel or between two.
        let (centre_x, centre_y) = (x0 + x1, y0 + y1);
        for row in clip(y0, y1, canvas.height) {
            let row = row as i64;
            let x = quarter.outermost((2 * row - centre_y).abs());
            canvas.fill([(centre_x - x) / 2, row, (centre_x + x) / 2, row], color);
        }
    }

    /// A quarter of the ellipse with semi-axes `a` and `b`. Everything is in half pixels from the
    /// centre, so neighbouring pixels are 2 apart.
    struct Quarter {
        a: i64,
        b: i64,
    }

    impl Quarter {
        /// The x at which the walk enters row `y`.
        fn outermost(&self, y: i64) -> i64 {
            if y < 2 {
                return self.a;
            }
            // Where the outline is flat, the walk enters a row by a diagonal step from the one before.
            let diagonal = self.last_before_halfway(y).min(self.best_fit(y - 2) - 2);
            // Where it is steep, the walk keeps to the best pixel of each row.
            diagonal.max(self.best_fit(y))
        }

        /// The x that best fits the equation on row `y`, the outer one on a tie.
        fn best_fit(&self, y: i64) -> i64 {
            // The walk starts at the side of the box, however badly that fits.
            if y < 2 {
                return self.a;
            }
            // A pixel fits as well as its inner neighbour, or better, while (x - 1)² + 1 is within the outline.
            match self.x_squared(square(y)).checked_sub(1) {
                Some(room) => self.pixel_up_to(room.isqrt() as i64 + 1),
                None => self.a % 2,
            }
        }

        /// The largest x that fits row `y` at least as well as the row before it.
        fn last_before_halfway(&self, y: i64) -> i64 {
            // This is the mean of y² and (y - 2)².
            self.pixel_up_to(self.x_squared(square(y - 1) + 1).isqrt() as i64)
        }

        /// Solves the equation for x², rounding down. With axes below 2^32, the product fits.
        fn x_squared(&self, y_squared: u128) -> u128 {
            square(self.a) * (square(self.b) - y_squared) / square(self.b)
        }

        /// Rounds `x` down to the middle of a pixel.
        fn pixel_up_to(&self, x: i64) -> i64 {
            x - (self.a - x) % 2
        }
    }

    fn square(length: i64) -> u128 {
        u128::from(length.unsigned_abs()).pow(2)
    }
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
