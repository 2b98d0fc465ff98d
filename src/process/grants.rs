//! The files and folders that a program in the sandbox may use.

use std::path::{Path, PathBuf};

/// A right holds for all that is below a folder, and includes the rights listed before it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Right {
    /// To see the names in a folder.
    List,
    /// To read and to execute.
    Read,
    Write,
    /// Also to make links, pipes and sockets. The judge takes care when it reads such a folder.
    Own,
}

/// Paths, with their links resolved, and a program's right to each.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Grants(pub(super) Vec<(PathBuf, Right)>);

impl Grants {
    pub const NONE: &Self = &Self(Vec::new());

    /// A path that leads nowhere grants nothing.
    pub fn add(&mut self, path: &Path, right: Right) {
        self.0.extend(path.canonicalize().map(|real| (real, right)));
    }

    /// Drops each grant that the one before it includes. Each costs time at every program's start.
    pub fn trimmed(mut self) -> Self {
        // A folder comes just before what is in it, and a path's widest right comes first.
        self.0.sort_by(|(path, right), (other_path, other_right)| {
            path.cmp(other_path).then(other_right.cmp(right))
        });
        self.0.dedup_by(|(path, right), (kept_path, kept_right)| {
            path.starts_with(kept_path) && right <= kept_right
        });
        self
    }

    pub fn with(mut self, path: &Path, right: Right) -> Self {
        self.add(path, right);
        self
    }

    pub fn extend(&mut self, other: &Self) {
        self.0.extend_from_slice(&other.0);
    }

    /// `real` has its links resolved.
    pub fn allow(&self, real: &Path, right: Right) -> bool {
        self.places(right).any(|place| real.starts_with(place))
    }

    /// The paths that have at least this right.
    pub(super) fn places(&self, right: Right) -> impl Iterator<Item = &Path> {
        self.0
            .iter()
            .filter(move |(_, own)| *own >= right)
            .map(|(path, _)| path.as_path())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn grants(entries: &[(&str, Right)]) -> Grants {
        Grants(
            entries
                .iter()
                .map(|&(path, right)| (path.into(), right))
                .collect(),
        )
    }

    #[test]
    fn a_right_holds_below_its_folder_and_includes_the_lesser_ones() {
        let grants = grants(&[("/a", Right::Read)]);
        for (path, right, is_allowed) in [
            ("/a/b/c", Right::Read, true),
            ("/a", Right::List, true),
            ("/a/b", Right::Write, false),
            ("/ab", Right::Read, false),
            ("/", Right::List, false),
        ] {
            assert_eq!(grants.allow(path.as_ref(), right), is_allowed, "{path}");
        }
    }

    #[test]
    fn trimming_keeps_a_wider_right_inside_a_folder() {
        let all = grants(&[
            ("/a/c", Right::Write),
            ("/a/b", Right::Read),
            ("/a", Right::List),
            ("/a", Right::Read),
        ]);
        assert_eq!(
            all.trimmed(),
            grants(&[("/a", Right::Read), ("/a/c", Right::Write)])
        );
    }
}
