//! Reads and writes a value in the store, under a checksum.

use std::fs;
use std::io;
use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::support::partial;

/// `build.rs` hashes the judge's source. So no judge trusts what a different one has concluded.
const SOURCE_DIGEST: &str = env!("JUDGE_SOURCE_DIGEST");

/// `None` for a record that is missing, damaged, or from another judge.
pub fn load<T: DeserializeOwned>(path: &Path) -> Option<T> {
    let bytes = fs::read(path).ok()?;
    let (stored_seal, body) = bytes.split_first_chunk()?;
    if *stored_seal != seal(body) {
        log::debug!("{} is damaged, or from another judge", path.display());
        return None;
    }
    postcard::from_bytes(body).ok()
}

pub fn save(path: &Path, value: &impl Serialize) -> io::Result<()> {
    let body = postcard::to_stdvec(value).map_err(io::Error::other)?;
    partial::replace_cache_file(path, &[&seal(&body)[..], &body].concat())
}

fn seal(body: &[u8]) -> [u8; blake3::OUT_LEN] {
    let mut hasher = blake3::Hasher::new();
    hasher.update(SOURCE_DIGEST.as_bytes());
    hasher.update(body);
    hasher.finalize().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_record_with_any_byte_changed_is_not_read() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("record");
        save(&path, &"a value").unwrap();
        assert_eq!(load(&path), Some("a value".to_owned()));

        let whole = fs::read(&path).unwrap();
        for index in 0..whole.len() {
            let mut damaged = whole.clone();
            damaged[index] ^= 1;
            fs::write(&path, damaged).unwrap();
            assert_eq!(load::<String>(&path), None, "byte {index}");
        }
    }
}
