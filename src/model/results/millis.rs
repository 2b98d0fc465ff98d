//! Writes a time in JSON as a number of milliseconds.

use std::time::Duration;

use serde::{Deserialize, Deserializer, Serializer, de};

pub fn serialize<S: Serializer>(time: &Duration, output: S) -> Result<S::Ok, S::Error> {
    output.serialize_f64(time.as_micros() as f64 / 1e3)
}

pub fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<Duration, D::Error> {
    match f64::deserialize(input)? {
        millis @ 0.0..1e15 => Ok(Duration::from_micros((millis * 1e3).round() as u64)),
        other => Err(de::Error::custom(format!("{other} is not a time"))),
    }
}
