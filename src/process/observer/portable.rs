//! Other systems cannot show what a program reads.

use std::path::Path;

use super::reads::{PathFilter, Reads};

pub enum Observer {}

impl Observer {
    pub fn start(_filter: PathFilter, _work_folder: &Path) -> Option<Self> {
        None
    }

    pub fn take(&self) -> Reads {
        match *self {}
    }
}
