//! Filled ellipses.
//!
//! Pillow walks a quarter of the outline, from the side to the tip. Each step goes to the next row,
//! the next column or both, whichever best fits b²x² + a²y² = a²b². The walk can take billions of
//! steps, so this module works out where it enters a row without walking there.

use super::{clip, Canvas, Color};

pub fn draw(canvas: &mut Canvas, bounds: [i32; 4], color: Color) {
    let [x0, y0, x1, y1] = bounds.map(i64::from);
    if clip(x0, x1, canvas.width).is_empty() || (x0, y0) == (x1, y1) {
        return;
    }
    let quarter = Quarter {
        a: x1 - x0,
        b: y1 - y0,
    };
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
