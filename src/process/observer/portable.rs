//! Other systems cannot show what a program reads.

use std::path::Path;
use std::sync::Arc;

use super::reads::{PathFilter, Reads};

pub enum Observer {}

impl Observer {
    pub fn start(_filter: PathFilter, _work_folder: &Path) -> Option<Arc<Self>> {
        None
    }

    pub fn observe<T>(&self, _program: &Path, _run: impl FnOnce() -> T) -> (T, Reads) {
        match *self {}
    }
}
