//! The files and folders that a program in the sandbox may use.

use std::path::{Path, PathBuf};

/// Each holds for all that is below a folder, and takes in the ones before it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Right {
    /// To see the names in a folder.
    List,
    /// To read and to execute.
    Read,
    Write,
    /// Also to make links, pipes and sockets. The judge takes care when it reads from such a folder.
    Own,
}

/// Every path in it has its links resolved.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Grants(pub(super) Vec<(PathBuf, Right)>);

impl Grants {
    pub const NONE: &Self = &Self(Vec::new());

    /// A path that leads nowhere grants nothing.
    pub fn add(&mut self, path: &Path, right: Right) {
        self.0.extend(path.canonicalize().map(|real| (real, right)));
    }

    /// Drops those that another takes in. Each costs time at every start of a program.
    pub fn trimmed(mut self) -> Self {
        self.0
            .sort_by(|left, right| left.0.cmp(&right.0).then(right.1.cmp(&left.1)));
        self.0
            .dedup_by(|inner, outer| inner.0.starts_with(&outer.0) && inner.1 <= outer.1);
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

    /// Those that have at least this right.
    pub(super) fn places(&self, right: Right) -> impl Iterator<Item = &Path> {
        self.0
            .iter()
            .filter(move |(_, own)| *own >= right)
            .map(|(path, _)| path.as_path())
    }
}
