//! Reads `scores.yml`, which gives points to the cases whose names start alike.

use std::path::Path;

use anyhow::Result;
use serde::Deserialize;
use serde_json::Value;

use crate::support::files;
use crate::workspace::finding::formats::yaml::{self, KnownKeys};
use crate::workspace::settings::{GroupOptions, Pattern};

const KEYS: KnownKeys = KnownKeys {
    deciding: "part prefix points",
    others: "",
};

#[derive(Deserialize)]
struct ScoredPart {
    part: Value,
    #[serde(default)]
    prefix: Value,
    points: f64,
}

pub fn read(file: &Path, root: &Path, warnings: &mut Vec<String>) -> Result<Vec<GroupOptions>> {
    for table in yaml::read::<Vec<Value>>(file, root)? {
        KEYS.check(&table, &files::shown(file, root), warnings)?;
    }
    let mut groups = Vec::new();
    for part in yaml::read::<Vec<ScoredPart>>(file, root)? {
        groups.push(GroupOptions {
            name: yaml::text(&part.part),
            cases: Pattern::starting_with(&yaml::text(&part.prefix)),
            points: part.points,
        });
    }
    Ok(groups)
}
