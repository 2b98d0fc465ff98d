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

/// Lines one pixel wide, with the pixels of Bresenham's algorithm.
mod line {
    use super::{Canvas, Color, clip};

    pub fn draw(canvas: &mut Canvas, (x0, y0): (i32, i32), (x1, y1): (i32, i32), color: Color) {
        if x0.abs_diff(x1) > y0.abs_diff(y1) {
            for (x, y) in pixels((x0, x1), (y0, y1), canvas.width) {
                canvas.fill([x, y, x, y], color);
            }
        } else {
            for (y, x) in pixels((y0, y1), (x0, x1), canvas.height) {
                canvas.fill([x, y, x, y], color);
            }
        }
    }

    /// One pixel for each step on the axis where the line is longer, as (long, short) coordinates.
    /// `long` and `short` say where the line starts and ends on each axis. Only the steps in
    /// `0..length` are visited.
    fn pixels(long: (i32, i32), short: (i32, i32), length: u32) -> impl Iterator<Item = (i64, i64)> {
        let [start, end, short_start, short_end] = [long.0, long.1, short.0, short.1].map(i64::from);
        // A line from a point to itself must not divide by zero.
        let run = start.abs_diff(end).max(1);
        let rise = short_end - short_start;
        clip(start.min(end), start.max(end), length).map(move |position| {
            let position = position as i64;
            // Both factors are below 2^32, so this fits. A tie rounds towards the line's end.
            let shift = (start.abs_diff(position) * rise.unsigned_abs() + run / 2) / run;
            (position, short_start + rise.signum() * shift as i64)
        })
    }
}

/// Filled polygons.
///
/// Each row is painted from its first crossing with an edge to the second, from the third to the
/// fourth, and so on. Pillow's rounding errors decide some pixels, so the type and the order of
/// every floating-point operation matter.
mod polygon {
    use std::collections::HashMap;

    use super::{Canvas, Color, clip};

    pub fn draw(canvas: &mut Canvas, vertices: &[(i32, i32)], color: Color) {
        let &[first, .., last] = vertices else { return };
        let sides = vertices.windows(2).map(|pair| (pair[0], pair[1]));
        // A side of no length paints its pixel, and Pillow adds none to a closed polygon.
        let closing_side = (last != first).then_some((last, first));

        let mut edges = Vec::new();
        for ((x0, y0), (x1, y1)) in sides.chain(closing_side) {
            if y0 == y1 {
                canvas.rectangle([x0.min(x1), y0, x0.max(x1), y0], color);
            } else {
                edges.push(Edge::new([x0, y0, x1, y1]));
            }
        }

        let Some(top) = edges.iter().map(|edge| edge.top).min() else { return };
        let bottom = edges.iter().map(|edge| edge.bottom).fold(top, i64::max);
        for y in clip(top, bottom, canvas.height) {
            let y = y as i64;
            for pair in crossings(&edges, y, y == bottom).chunks_exact(2) {
                canvas.fill([first_column(pair[0]), y, last_column(pair[1]), y], color);
            }
        }
    }

    /// A side that is not horizontal.
    struct Edge {
        start_x: f32,
        start_y: i64,
        /// How much x grows from one row to the next.
        slope: f32,
        top: i64,
        bottom: i64,
    }

    impl Edge {
        fn new(ends: [i32; 4]) -> Self {
            let [x0, y0, x1, y1] = ends.map(i64::from);
            let slope = (x1 - x0) as f32 / (y1 - y0) as f32;
            Self { start_x: x0 as f32, start_y: y0, slope, top: y0.min(y1), bottom: y0.max(y1) }
        }

        fn x_at(&self, y: i64) -> f32 {
            (y - self.start_y) as f32 * self.slope + self.start_x
        }
    }

    /// Where the edges cross row `y`, from left to right.
    fn crossings(edges: &[Edge], y: i64, is_last_row: bool) -> Vec<f32> {
        let inner_row = if is_last_row { y - 1 } else { y + 1 };
        // For each column, the first slanted edge that leaves it for the inner row.
        let mut corners = HashMap::new();
        let mut crossings = Vec::new();
        for edge in edges.iter().filter(|edge| (edge.top..=edge.bottom).contains(&y)) {
            let mut x = edge.x_at(y);
            if y == edge.bottom && !is_last_row {
                // Counting an edge's end twice keeps the crossings to its right in their pairs.
                crossings.push(x);
            } else if (y == edge.top || y == edge.bottom) && edge.slope != 0.0 {
                let inner_x = edge.x_at(inner_row);
                corners
                    .entry(x.round() as i64)
                    .and_modify(|&mut other_x| x = stretch_corner(x, inner_x, other_x))
                    .or_insert(inner_x);
            }
            crossings.push(x);
        }
        crossings.sort_unstable_by(f32::total_cmp);
        crossings
    }

    /// Moves a corner at `x` next to its two edges, which are at `one` and `other` a row away.
    /// Otherwise the tip of a sharp, flat corner would be a pixel on its own.
    fn stretch_corner(x: f32, one: f32, other: f32) -> f32 {
        let (left, right) = (one.min(other), one.max(other));
        if x > right + 1.0 {
            right.round() + 1.0
        } else if x < left - 1.0 {
            left.round() - 1.0
        } else {
            x
        }
    }

    /// The column nearest to `x`. A tie goes to the right.
    fn first_column(x: f32) -> i64 {
        // Unlike `round`, this takes 0.49999997 to 1, as Pillow does.
        (x + 0.5).floor() as i64
    }

    /// The column nearest to `x`. A tie goes towards zero.
    fn last_column(x: f32) -> i64 {
        // Pillow rounds a negative number in `f64`.
        if x >= 0.0 { (x - 0.5).ceil() as i64 } else { (f64::from(x) + 0.5).floor() as i64 }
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
