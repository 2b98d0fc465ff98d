//! Reads single files out of a tar archive that nobody has vouched for.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};

use anyhow::{Context, Result, ensure};
use flate2::read::GzDecoder;
use tar::{Archive, EntryType};

use super::unzip::{MAX_BYTES, MAX_ENTRIES};

const GZIP_SIGNATURE: [u8; 2] = [0x1f, 0x8b];
const UNREADABLE: &str = "it is not a tar archive that can be read";

pub struct Tar {
    /// Never compressed.
    file: File,
    pub entries: Vec<TarEntry>,
}

pub struct TarEntry {
    pub name: String,
    pub kind: EntryType,
    pub size: u64,
    start: u64,
}

impl Tar {
    /// The file may be compressed with gzip, whatever its name says.
    pub fn open(file: File) -> Result<Self> {
        let mut archive = Archive::new(uncompressed(file)?);
        let mut entries = Vec::new();
        for entry in archive.entries_with_seek()? {
            let entry = entry.ok().context(UNREADABLE)?;
            ensure!(
                entries.len() < MAX_ENTRIES,
                "it is over the limit of {MAX_ENTRIES} entries"
            );
            let kind = entry.header().entry_type();
            if !kind.is_pax_global_extensions() {
                entries.push(TarEntry {
                    name: String::from_utf8_lossy(&entry.path_bytes()).into_owned(),
                    kind,
                    size: entry.size(),
                    start: entry.raw_file_position(),
                });
            }
        }
        Ok(Self {
            file: archive.into_inner(),
            entries,
        })
    }

    pub fn bytes(&self) -> u64 {
        self.file.metadata().map_or(0, |about| about.len())
    }

    pub fn copy(&mut self, index: usize, to: &mut File) -> Result<()> {
        let entry = &self.entries[index];
        self.file.seek(SeekFrom::Start(entry.start))?;
        let copied = io::copy(&mut (&self.file).take(entry.size), to)?;
        ensure!(copied == entry.size, "it is cut short");
        Ok(())
    }
}

/// Gives a file at its start.
fn uncompressed(mut file: File) -> Result<File> {
    let mut signature = [0; 2];
    file.rewind()?;
    file.read_exact(&mut signature).ok().context(UNREADABLE)?;
    file.rewind()?;
    if signature != GZIP_SIGNATURE {
        return Ok(file);
    }
    let mut plain = tempfile::tempfile()?;
    let mut decoded = GzDecoder::new(file).take(MAX_BYTES.0 + 1);
    let bytes = io::copy(&mut decoded, &mut plain).context(UNREADABLE)?;
    ensure!(
        bytes <= MAX_BYTES.0,
        "it unpacks to more than the limit of {MAX_BYTES}"
    );
    plain.rewind()?;
    Ok(plain)
}
