//! Writes a cause in JSON as two fields: `message` for people, and `cause` for the judge.

use serde::ser::SerializeMap;
use serde::{Deserialize, Deserializer, Serializer};

use super::cause::Cause;

pub fn serialize<S: Serializer>(cause: &Option<Cause>, output: S) -> Result<S::Ok, S::Error> {
    let mut fields = output.serialize_map(None)?;
    fields.serialize_entry("message", &cause.as_ref().map(Cause::to_string))?;
    if let Some(cause) = cause {
        fields.serialize_entry("cause", cause)?;
    }
    fields.end()
}

/// A report from another version may have no cause, or an unknown one. Its message then stands in.
pub fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<Option<Cause>, D::Error> {
    #[derive(Deserialize)]
    struct Fields {
        message: Option<String>,
        cause: Option<serde_json::Value>,
    }

    let fields = Fields::deserialize(input)?;
    match fields.cause.map(serde_json::from_value) {
        Some(Ok(cause)) => Ok(Some(cause)),
        Some(Err(_)) | None => Ok(fields.message.map(Cause::text)),
    }
}
