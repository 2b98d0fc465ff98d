//! Rounds points, and writes whole ones in JSON as `45`, not `45.0`.

use serde::Serializer;

/// Drops the crumbs that adding fractions leaves.
pub fn rounded(points: f64) -> f64 {
    (points * 1e6).round() / 1e6
}

pub fn plain<S: Serializer>(points: &f64, output: S) -> Result<S::Ok, S::Error> {
    let whole = *points as i64;
    if *points == whole as f64 {
        output.serialize_i64(whole)
    } else {
        output.serialize_f64(*points)
    }
}

pub fn optional<S: Serializer>(points: &Option<f64>, output: S) -> Result<S::Ok, S::Error> {
    match points {
        Some(points) => plain(points, output),
        None => output.serialize_none(),
    }
}
