//! Keeps results in pages, each of which is one record in the store.

use std::collections::{HashMap, HashSet};
use std::io;
use std::path::PathBuf;

use super::past::{Judged, Past};
use crate::engine::options::Reuse;
use crate::store::{self, Entry, Store, record};
use crate::support::cancel::Cancel;
use crate::support::digest::Digest;

/// Results that are read and written together.
#[derive(Clone, Copy)]
pub enum Page<'a> {
    Verdicts,
    /// Runs under `--debug` prove nothing of the usual builds.
    DebugVerdicts,
    /// The runs that derive this problem's time limit have other limits, and are no verdicts.
    Timings {
        problem: &'a str,
    },
    /// Each student has a page, so that memory does not grow with the class.
    Student {
        name: &'a str,
    },
}

/// One page's results, by the solution's path.
#[derive(Default)]
pub struct Results(HashMap<String, Past>);

impl Results {
    /// A page that is missing or damaged is empty.
    pub fn load(store: &Store, page: Page<'_>) -> Self {
        Self(record::load(&page.file_in(store)).unwrap_or_default())
    }

    pub fn of(&self, solution: &str) -> Option<&Past> {
        self.0.get(solution)
    }

    /// Adds to the page as it is now, since another judge may have written it meanwhile.
    /// The page forgets every solution whose path is not among the `present` ones.
    pub fn save<'a, 'w: 'a>(
        store: &Store,
        page: Page<'_>,
        judged: impl IntoIterator<Item = &'a Judged<'w>>,
        present: &HashSet<String>,
    ) -> io::Result<()> {
        let _lock = store.lock(Entry::Results, &Cancel::default())?;
        let Self(mut solutions) = Self::load(store, page);
        for solution in judged {
            let path = &solution.result.path;
            let earlier = solutions.remove(path);
            if let Some(past) = Past::after(earlier, solution, page.reuse()) {
                solutions.insert(path.clone(), past);
            }
        }
        solutions.retain(|path, _| present.contains(path));
        record::save(&page.file_in(store), &solutions)
    }
}

/// Removes every other page.
pub fn prune<'a>(store: &Store, pages: impl IntoIterator<Item = Page<'a>>) {
    let wanted: HashSet<_> = pages.into_iter().map(|page| page.file_in(store)).collect();
    store::prune::keep_only(&store.path(Entry::Results), |file| wanted.contains(file));
}

impl Page<'_> {
    /// The most that any command reuses from this page.
    fn reuse(self) -> Reuse {
        match self {
            Self::Student { .. } => Reuse::PassesAndFailures,
            _ => Reuse::Passes,
        }
    }

    fn file_in(self, store: &Store) -> PathBuf {
        let name = match self {
            Self::Verdicts => "verdicts".to_owned(),
            Self::DebugVerdicts => "debug".to_owned(),
            Self::Timings { problem } => format!("timings-{}", Digest::of(problem)),
            Self::Student { name } => format!("student-{}", Digest::of(name)),
        };
        store.path(Entry::Results).join(name)
    }
}
