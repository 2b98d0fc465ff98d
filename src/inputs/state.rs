//! What is remembered of a path.

use std::collections::BTreeMap;
use std::ffi::OsString;

use serde::{Deserialize, Serialize};

use crate::support::digest::Digest;

/// What each path was like. A path that was looked for in vain is here too, as absent.
pub type States = BTreeMap<(OsString, Aspect), Digest>;

/// What matters about a path.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Aspect {
    /// Whether it is a file, a folder or absent.
    Presence,
    /// Its presence, and a file's content.
    Content,
    /// The names in a folder.
    Listing,
    /// The content of every file below a folder. From here on, each stands in for what was not
    /// observed.
    Tree,
    /// A tree, less the solutions' own sources.
    Helpers,
    /// Only the names of the helpers.
    HelperNames,
}

/// What has happened to some paths, from least to most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Change {
    None,
    /// A file has come or gone, or something differs in a folder.
    Other,
    /// A file whose content matters has changed.
    Edit,
}
