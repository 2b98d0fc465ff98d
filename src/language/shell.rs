use std::path::Path;

use super::Family;
use crate::support::files;

pub struct Shell;

impl Family for Shell {
    fn real_extension(&self, script: &Path) -> Option<&'static str> {
        let (start, _) = files::read_start(script, 64).ok()?;
        let start = String::from_utf8_lossy(&start);
        start
            .lines()
            .next()
            .filter(|line| line.starts_with("#!") && line.contains("bash"))
            .map(|_| "bash")
    }
}
