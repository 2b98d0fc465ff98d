//! Remembers which headers the latest builds began with, to tell when compiling them will pay.

use std::path::PathBuf;
use std::sync::{Mutex, OnceLock};

use serde::{Deserialize, Serialize};

use crate::support::digest::{self, Digest};

const BUILDS_KEPT: usize = 200;
/// A header costs about two builds, and saves two thirds of each later one.
const BUILDS_FOR_A_FIRST: usize = 3;
/// Beside a shorter one it saves much less.
const BUILDS_FOR_A_LONGER: usize = 8;
/// A file that has been edited will be edited again, and its author is waiting.
const EDITS: usize = 2;

pub struct Demand {
    file: PathBuf,
    /// The oldest first. They are read when the first is added.
    builds: OnceLock<Mutex<Vec<Build>>>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Build {
    /// For its first header, its first two, and so on.
    keys: Vec<Digest>,
    is_edit: bool,
}

impl Demand {
    pub fn new(file: PathBuf) -> Self {
        Self { file, builds: OnceLock::new() }
    }

    /// Counts a build. Returns how many of its headers are now worth compiling together.
    pub fn note(&self, keys: &[Digest], is_edit: bool, has_a_shorter: bool) -> Option<usize> {
        let builds = self.builds.get_or_init(|| Mutex::new(digest::load(&self.file).unwrap_or_default()));
        let builds = &mut *builds.lock().unwrap();
        builds.push(Build { keys: keys.to_vec(), is_edit });
        builds.drain(..builds.len().saturating_sub(BUILDS_KEPT));
        let enough = if has_a_shorter { BUILDS_FOR_A_LONGER } else { BUILDS_FOR_A_FIRST };
        (1..=keys.len()).rfind(|count| {
            let alike = || builds.iter().filter(|build| build.keys.get(count - 1) == Some(&keys[count - 1]));
            let edits = alike().filter(|build| build.is_edit && build.keys.len() == *count).count();
            alike().count() >= enough || (is_edit && edits >= EDITS && alike().count() >= BUILDS_FOR_A_FIRST)
        })
    }

    pub fn save(&self) {
        let builds = self.builds.get().map(|builds| builds.lock().unwrap().clone());
        // Failing to remember costs only time.
        let _ = builds.map(|builds| digest::store(&self.file, &builds));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn keys(headers: &str) -> Vec<Digest> {
        (1..=headers.len()).map(|count| Digest::of(&headers[..count])).collect()
    }

    #[test]
    fn the_third_build_compiles_what_all_three_begin_with() {
        let demand = Demand::new(PathBuf::new());
        assert_eq!(
            ["ab", "x", "abc", "abd"].map(|it| demand.note(&keys(it), false, false)),
            [None, None, None, Some(2)]
        );
    }

    #[test]
    fn beside_a_shorter_header_only_edits_or_many_files_pay() {
        let demand = Demand::new(PathBuf::new());
        assert_eq!([false, true, true].map(|is_edit| demand.note(&keys("ab"), is_edit, true)), [None, None, Some(2)]);
        assert_eq!((1..).find(|_| demand.note(&keys("xy"), false, true).is_some()), Some(8));
    }
}
