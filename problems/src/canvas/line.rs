//! Lines one pixel wide, with the pixels of Bresenham's algorithm.

use super::{clip, Canvas, Color};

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
