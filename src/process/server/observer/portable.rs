//! Other systems cannot show what a program reads.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::data_copier::DataCopier;
use crate::process::sandbox::CallGuard;
use crate::process::{PathFilter, Reads};

pub enum FileObserver {}

impl FileObserver {
    pub fn start(
        _filter: PathFilter,
        _copier: Arc<DataCopier>,
        _mirror: PathBuf,
        _guard: Option<&Arc<CallGuard>>,
    ) -> Option<Arc<Self>> {
        None
    }

    pub fn begin_run(&self, _program: &Path) {
        match *self {}
    }

    pub fn end_run(&self) -> Reads {
        match *self {}
    }
}
