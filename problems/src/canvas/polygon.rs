//! Filled polygons.
//!
//! Each row is painted from its first crossing with an edge to the second, from the third to the
//! fourth, and so on. Pillow's rounding errors decide some pixels, so the type and the order of
//! every floating-point operation matter.

use std::collections::HashMap;

use super::{clip, Canvas, Color};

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

    let Some(top) = edges.iter().map(|edge| edge.top).min() else {
        return;
    };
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
        Self {
            start_x: x0 as f32,
            start_y: y0,
            slope,
            top: y0.min(y1),
            bottom: y0.max(y1),
        }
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
    for edge in edges
        .iter()
        .filter(|edge| (edge.top..=edge.bottom).contains(&y))
    {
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
    if x >= 0.0 {
        (x - 0.5).ceil() as i64
    } else {
        (f64::from(x) + 0.5).floor() as i64
    }
}
