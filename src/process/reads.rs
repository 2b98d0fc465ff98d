//! What a program was seen to read.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Reads {
    /// Absolute, and spelled as the program spelled them.
    pub paths: BTreeMap<OsString, Access>,
    /// The files that it opened for writing.
    pub written: BTreeSet<OsString>,
    /// It may have read more than this.
    pub is_partial: bool,
    /// It started other programs, so `PATH` may have mattered.
    pub started_others: bool,
    /// Being observed may have slowed it or made a call fail, so a failure may not be its own.
    pub was_hindered: bool,
    /// The last file that it tried in vain to open in its scratch folder.
    pub missing: Option<OsString>,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Access {
    /// Otherwise it was only looked up, as by `stat`.
    pub was_opened: bool,
    pub existed: bool,
}

/// Which paths are worth noting. The first prefix that matches decides, and with none a path is noted.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct PathFilter(pub Vec<(OsString, bool)>);

impl Reads {
    pub fn unobserved() -> Self {
        Self {
            is_partial: true,
            ..Self::default()
        }
    }

    pub fn merge(&mut self, other: Self) {
        for (path, access) in other.paths {
            let known = self.paths.entry(path).or_insert(access);
            known.was_opened |= access.was_opened;
            known.existed |= access.existed;
        }
        self.written.extend(other.written);
        self.is_partial |= other.is_partial;
        self.started_others |= other.started_others;
        self.was_hindered |= other.was_hindered;
    }
}

impl PathFilter {
    /// A prefix that ends in `/` also matches that folder itself.
    pub fn notes(&self, path: &Path) -> bool {
        let path = path.as_os_str().as_bytes();
        let matches =
            |prefix: &[u8]| path.starts_with(prefix) || prefix.strip_suffix(b"/") == Some(path);
        self.0
            .iter()
            .find(|(prefix, _)| matches(prefix.as_bytes()))
            .is_none_or(|(_, is_noted)| *is_noted)
    }
}
