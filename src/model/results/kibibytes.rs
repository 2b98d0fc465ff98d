//! Writes a size in JSON as a number of kibibytes.

use serde::{Deserialize, Deserializer, Serializer};

use crate::model::Size;

pub fn serialize<S: Serializer>(size: &Size, output: S) -> Result<S::Ok, S::Error> {
    output.serialize_u64(size.as_kib())
}

pub fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<Size, D::Error> {
    u64::deserialize(input).map(Size::kib)
}
