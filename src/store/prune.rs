//! The ways in which the store forgets: by what is gone, and by age.

use std::cmp::Reverse;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use crate::support::files;

/// Removes each entry of the folder that is not wanted.
pub fn keep_only(folder: &Path, is_wanted: impl Fn(&PathBuf) -> bool) {
    for entry in files::entries(folder) {
        if !is_wanted(&entry) {
            log::debug!("pruned {}: nothing uses it", entry.display());
            files::discard(&entry);
        }
    }
}

/// Removes all but the `count` entries that were used last.
pub fn keep_newest(mut entries: Vec<PathBuf>, count: usize) {
    if entries.len() <= count {
        return;
    }
    sort_newest_first(&mut entries);
    for entry in &entries[count..] {
        discard_as_old(entry);
    }
}

/// The same, but an entry that was used within the last `period` stays too.
pub fn keep_newest_and_recent(mut entries: Vec<PathBuf>, count: usize, period: Duration) {
    sort_newest_first(&mut entries);
    for entry in entries.iter().skip(count) {
        let age = last_use(entry).and_then(|time| time.elapsed().ok());
        if age.is_some_and(|age| age > period) {
            discard_as_old(entry);
        }
    }
}

/// Keeps the entries that were used last, for as long as they take less than `bytes` together.
pub fn keep_newest_within(mut entries: Vec<PathBuf>, bytes: u64, size_of: fn(&Path) -> u64) {
    sort_newest_first(&mut entries);
    let mut total = 0;
    for entry in &entries {
        total += size_of(entry);
        if total >= bytes {
            discard_as_old(entry);
        }
    }
}

fn sort_newest_first(entries: &mut [PathBuf]) {
    entries.sort_by_cached_key(|entry| Reverse(last_use(entry)));
}

fn discard_as_old(entry: &Path) {
    log::debug!("pruned {}: it was used longest ago", entry.display());
    files::discard(entry);
}

/// Makes this entry the newest.
pub fn note_use(entry: &Path) {
    let _ = File::open(entry).and_then(|file| file.set_modified(SystemTime::now()));
}

pub fn last_use(entry: &Path) -> Option<SystemTime> {
    entry.metadata().ok()?.modified().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_that_is_used_outlives_newer_ones() {
        let folder = tempfile::tempdir().unwrap();
        let entries = ["old", "middle", "new"].map(|name| folder.path().join(name));
        for (seconds, entry) in (1..).zip(&entries) {
            let time = SystemTime::UNIX_EPOCH + Duration::from_secs(seconds);
            File::create(entry).unwrap().set_modified(time).unwrap();
        }
        note_use(&entries[0]);
        keep_newest(entries.to_vec(), 2);
        assert_eq!(entries.map(|entry| entry.exists()), [true, false, true]);
    }
}
