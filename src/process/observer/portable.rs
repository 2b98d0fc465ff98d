//! Other systems cannot show what a program reads.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::reads::{PathFilter, Reads};
use super::sandbox::Guard;
use super::supplier::Supplier;

pub enum Observer {}

impl Observer {
    pub fn start(
        _filter: PathFilter,
        _supplier: Arc<Supplier>,
        _mirror: PathBuf,
        _guard: Option<&Arc<Guard>>,
    ) -> Option<Arc<Self>> {
        None
    }

    pub fn observe<T>(&self, _program: &Path, _run: impl FnOnce() -> T) -> (T, Reads) {
        match *self {}
    }
}
