//! Counts which headers the latest builds and the coming ones begin with, to tell when compiling them will pay.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Mutex, OnceLock};

use serde::{Deserialize, Serialize};

use crate::model::Language;
use crate::store::record;
use crate::support::digest::{Digest, Hasher};

const BUILDS_KEPT: usize = 200;
/// A header costs about two builds, and saves two thirds of each later one.
const BUILDS_FOR_A_FIRST: usize = 3;
/// Beside a shorter one it saves much less. And before any build, a few cores would wait longer than they gain.
const MANY_BUILDS: usize = 8;
/// A file that has been edited will be edited again, and its author is waiting.
const EDITS: usize = 2;

pub struct Demand {
    file: PathBuf,
    /// The oldest first. They are read when the first is added.
    builds: OnceLock<Mutex<Vec<Build>>>,
    /// By key, how many programs this command will build for the first time.
    coming: Mutex<HashMap<Digest, usize>>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Build {
    /// For its first header, its first two, and so on.
    keys: Vec<Digest>,
    is_edit: bool,
}

impl Demand {
    pub fn new(file: PathBuf) -> Self {
        Self {
            file,
            builds: OnceLock::new(),
            coming: Mutex::default(),
        }
    }

    pub fn foresee(&self, language: &Language, headers: &[String]) {
        let (keys, coming) = (
            keys_of(language, headers),
            &mut *self.coming.lock().unwrap(),
        );
        keys.into_iter()
            .for_each(|key| *coming.entry(key).or_default() += 1);
    }

    /// Counts a build. Returns how many of its headers are now worth compiling together.
    pub fn note(
        &self,
        language: &Language,
        headers: &[String],
        is_edit: bool,
        has_a_shorter: bool,
    ) -> Option<usize> {
        let keys = keys_of(language, headers);
        let builds = self
            .builds
            .get_or_init(|| Mutex::new(record::load(&self.file).unwrap_or_default()));
        let builds = &mut *builds.lock().unwrap();
        builds.push(Build {
            keys: keys.clone(),
            is_edit,
        });
        builds.drain(..builds.len().saturating_sub(BUILDS_KEPT));
        let enough = if has_a_shorter {
            MANY_BUILDS
        } else {
            BUILDS_FOR_A_FIRST
        };
        (1..=keys.len()).rfind(|count| {
            let alike = || {
                builds
                    .iter()
                    .filter(|build| build.keys.get(count - 1) == Some(&keys[count - 1]))
            };
            let edits = alike()
                .filter(|build| build.is_edit && build.keys.len() == *count)
                .count();
            let coming = self
                .coming
                .lock()
                .unwrap()
                .get(&keys[count - 1])
                .copied()
                .unwrap_or(0);
            alike().count() >= enough
                || coming >= MANY_BUILDS
                || (is_edit && edits >= EDITS && alike().count() >= BUILDS_FOR_A_FIRST)
        })
    }

    pub fn save(&self) {
        let builds = self
            .builds
            .get()
            .map(|builds| builds.lock().unwrap().clone());
        // Failing to remember costs only time.
        let _ = builds.map(|builds| record::save(&self.file, &builds));
    }
}

fn keys_of(language: &Language, headers: &[String]) -> Vec<Digest> {
    let mut hasher = Hasher::default();
    hasher.value(language);
    headers
        .iter()
        .map(|name| hasher.part(name).finish())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(letters: &str) -> Vec<String> {
        letters.chars().map(String::from).collect()
    }

    #[test]
    fn many_coming_builds_need_no_past() {
        let (demand, language) = (Demand::new(PathBuf::new()), &Language::default());
        ["ab", "ac"]
            .repeat(4)
            .into_iter()
            .for_each(|it| demand.foresee(language, &names(it)));
        assert_eq!(demand.note(language, &names("ab"), false, false), Some(1));
    }

    #[test]
    fn the_third_build_compiles_what_all_three_begin_with() {
        let demand = Demand::new(PathBuf::new());
        assert_eq!(
            ["ab", "x", "abc", "abd"].map(|it| demand.note(
                &Language::default(),
                &names(it),
                false,
                false
            )),
            [None, None, None, Some(2)]
        );
    }

    #[test]
    fn beside_a_shorter_header_only_edits_or_many_files_pay() {
        let demand = Demand::new(PathBuf::new());
        assert_eq!(
            [false, true, true].map(|is_edit| demand.note(
                &Language::default(),
                &names("ab"),
                is_edit,
                true
            )),
            [None, None, Some(2)]
        );
        assert_eq!(
            (1..).find(|_| demand
                .note(&Language::default(), &names("xy"), false, true)
                .is_some()),
            Some(8)
        );
    }
}
