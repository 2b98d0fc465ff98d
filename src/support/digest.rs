//! Content hashes, for the build cache and `--cached`.

use std::fs::File;
use std::io;
use std::path::Path;

use serde::{Deserialize, Serialize};

/// Half a BLAKE3 hash, which is ample against accidents.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Digest([u8; 16]);

/// Hashes a sequence of parts so that their boundaries count.
#[derive(Default, Clone)]
pub struct Hasher(blake3::Hasher);

impl Digest {
    pub fn of(bytes: impl AsRef<[u8]>) -> Self {
        Hasher::default().part(bytes).finish()
    }

    pub fn of_file(path: &Path) -> io::Result<Self> {
        Self::of_reader(File::open(path)?)
    }

    pub fn of_reader(reader: impl io::Read) -> io::Result<Self> {
        let mut hasher = Hasher::default();
        hasher.0.update_reader(reader)?;
        Ok(hasher.finish())
    }
}

impl Hasher {
    pub fn part(&mut self, bytes: impl AsRef<[u8]>) -> &mut Self {
        let bytes = bytes.as_ref();
        self.0
            .update(&(bytes.len() as u64).to_le_bytes())
            .update(bytes);
        self
    }

    pub fn digest(&mut self, digest: Digest) -> &mut Self {
        self.0.update(&digest.0);
        self
    }

    /// Adds a value, in the form in which it is serialised.
    pub fn value(&mut self, value: &impl Serialize) -> &mut Self {
        self.part(postcard::to_stdvec(value).expect("what is hashed has a known length"))
    }

    /// Adds a file's content. A file that cannot be read counts as a state of its own.
    pub fn file(&mut self, path: &Path) -> &mut Self {
        self.digest(Digest::of_file(path).unwrap_or_default())
    }

    /// Adds the values of these environment variables.
    pub fn variables(&mut self, names: &[&str]) -> &mut Self {
        self.value(&names.iter().map(std::env::var_os).collect::<Vec<_>>())
    }

    pub fn finish(&self) -> Digest {
        let hash = self.0.finalize();
        Digest(std::array::from_fn(|index| hash.as_bytes()[index]))
    }
}

impl std::fmt::Display for Digest {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:032x}", u128::from_le_bytes(self.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_boundaries_between_parts_count() {
        let early = Hasher::default().part("a").part("bc").finish();
        let late = Hasher::default().part("ab").part("c").finish();
        assert_ne!(early, late);
    }
}
