//! Counts the builds that have begun with each run of headers.

use std::path::PathBuf;
use std::sync::Mutex;

use crate::store::record;
use crate::support::digest::Digest;

/// Precompiling costs about two builds, and saves two thirds of each later one.
const BUILDS_NEEDED: usize = 3;
/// Enough for a few hundred builds.
const KEYS_KEPT: usize = 1000;

pub struct HeaderCounts {
    file: PathBuf,
    /// The keys of the latest builds, the oldest first. `None` until a build needs them.
    seen: Mutex<Option<Vec<Digest>>>,
}

impl HeaderCounts {
    pub fn new(file: PathBuf) -> Self {
        Self {
            file,
            seen: Mutex::default(),
        }
    }

    /// `keys` stand for a build's first header, its first two, and so on. Returns the last of them
    /// that enough builds have had.
    pub fn add_build(&self, keys: &[Digest]) -> Option<Digest> {
        let mut seen = self.seen.lock().unwrap();
        let seen = seen.get_or_insert_with(|| record::load(&self.file).unwrap_or_default());
        seen.extend(keys);
        seen.drain(..seen.len().saturating_sub(KEYS_KEPT));
        keys.iter().copied().rfind(|key| {
            let builds = seen.iter().filter(|other| *other == key).count();
            builds >= BUILDS_NEEDED
        })
    }

    pub fn save(&self) {
        if let Some(seen) = &*self.seen.lock().unwrap() {
            // Failing to remember costs only time.
            let _ = record::save(&self.file, seen);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_third_build_is_due_what_all_three_begin_with() {
        let counts = HeaderCounts::new(PathBuf::new());
        // Each letter is a header.
        for (headers, due) in [
            ("ab", None),
            ("x", None),
            ("abc", None),
            ("abd", Some("ab")),
            ("ax", Some("a")),
            ("abc", Some("ab")),
            ("abc", Some("abc")),
            ("", None),
        ] {
            let keys: Vec<_> = (1..=headers.len())
                .map(|count| Digest::of(&headers[..count]))
                .collect();
            assert_eq!(counts.add_build(&keys), due.map(Digest::of), "{headers}");
        }
    }
}
