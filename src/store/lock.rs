//! Keeps one command from removing what another is using.

use std::fs::{File, TryLockError};
use std::io;
use std::path::Path;

/// While a command holds this, no other removes anything from the store.
pub struct InUse(File);

impl InUse {
    pub(super) fn mark(folder: &Path) -> io::Result<Self> {
        let folder = File::open(folder)?;
        // A file system without locks should not stop a lone judge.
        let _ = folder.lock_shared();
        Ok(Self(folder))
    }

    /// Calls `remove` only if no other command is using the store.
    pub fn when_alone<T>(&self, remove: impl FnOnce() -> T) -> Option<T> {
        let result = match self.0.try_lock() {
            Err(TryLockError::WouldBlock) => None,
            _ => Some(remove()),
        };
        let _ = self.0.lock_shared();
        result
    }
}
