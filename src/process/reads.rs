//! What a program was seen to read.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Reads {
    /// The paths are absolute, and spelled as the program spelled them.
    pub paths: BTreeMap<OsString, Access>,
    /// The files that the program opened for writing.
    pub written: BTreeSet<OsString>,
    /// The program may have read more than this.
    pub is_partial: bool,
    /// The program started other programs, so `PATH` may have mattered.
    pub started_others: bool,
    /// Being observed may have slowed the program or failed a call. A failure may not be its own.
    pub was_hindered: bool,
    /// The last file that the program tried in vain to open in its scratch folder.
    pub missing: Option<OsString>,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Access {
    /// If not, the path was only looked up, as by `stat`.
    pub was_opened: bool,
    pub existed: bool,
}

/// Prefixes, each with whether the paths that begin with it are noted. The first that matches
/// decides. A path that matches none is noted.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct PathFilter(pub Vec<(OsString, bool)>);

impl Reads {
    pub fn has_opened(&self, file: &Path) -> bool {
        let access = self.paths.get(file.as_os_str());
        access.is_some_and(|access| access.was_opened)
    }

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
        for (prefix, is_noted) in &self.0 {
            let prefix = prefix.as_bytes();
            if path.starts_with(prefix) || prefix.strip_suffix(b"/") == Some(path) {
                return *is_noted;
            }
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_prefix_that_matches_decides() {
        let filter = PathFilter(vec![("/tmp/course/".into(), true), ("/tmp/".into(), false)]);
        for (path, is_noted) in [
            ("/tmp/course/a.h", true),
            ("/tmp/course", true),
            ("/tmp/courses", false),
            ("/tmp", false),
            ("/usr/include", true),
        ] {
            assert_eq!(filter.notes(path.as_ref()), is_noted, "{path}");
        }
    }
}
