//! Unpacks a zip that nobody has vouched for.

use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use zip::ZipArchive;

use super::files;
use super::units::Size;

pub const MAX_BYTES: Size = Size::mib(1024);
pub const MAX_ENTRIES: usize = 100_000;

pub type Zip = ZipArchive<BufReader<File>>;

/// The listing is checked whole first, so that a refusal comes at once.
pub fn open(file: File) -> Result<Zip> {
    let mut archive =
        ZipArchive::new(BufReader::new(file)).context("it is not a zip that can be read")?;
    ensure!(
        archive.len() <= MAX_ENTRIES,
        "it is over the limit of {MAX_ENTRIES} entries"
    );
    let mut claimed = 0u64;
    for index in 0..archive.len() {
        claimed = claimed.saturating_add(archive.by_index_raw(index)?.size());
        ensure!(
            claimed <= MAX_BYTES.0,
            "it unpacks to more than the limit of {MAX_BYTES}"
        );
    }
    Ok(archive)
}

/// An entry's name, with `/` between folders, whichever system made the zip.
pub fn name_of(archive: &mut Zip, index: usize) -> Result<String> {
    Ok(archive.by_index_raw(index)?.name()?.replace('\\', "/"))
}

pub fn stays_inside(name: &str) -> bool {
    let has_drive_letter = name.get(1..3) == Some(":/");
    let mut parts = Path::new(name).components();
    !has_drive_letter && parts.all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
}

pub fn copy(archive: &mut Zip, index: usize, to: &mut File) -> Result<()> {
    let entry = archive.by_index(index)?;
    let claimed = entry.size();
    let copied = io::copy(&mut entry.take(claimed + 1), to)?;
    ensure!(copied <= claimed, "it is larger than it claims");
    Ok(())
}

pub fn unzip(zip: &Path, target: &Path) -> Result<()> {
    let mut archive = open(File::open(zip)?)?;
    let mut paths = Vec::new();
    for index in 0..archive.len() {
        let name = name_of(&mut archive, index)?;
        ensure!(stays_inside(&name), "its entry `{name}` leaves the folder");
        paths.push(target.join(name));
    }

    let mut links = Vec::new();
    for (index, path) in paths.into_iter().enumerate() {
        let name = files::shown(&path, target);
        let link =
            unpack(&mut archive, index, &path).with_context(|| format!("its entry `{name}`"))?;
        if let Some(destination) = link {
            links.push((path, destination));
        }
    }
    // Links are made last, so that nothing is written through one.
    make_links(&links, target)
}

fn make_links(links: &[(PathBuf, String)], target: &Path) -> Result<()> {
    for (path, destination) in links {
        std::os::unix::fs::symlink(destination, path)?;
    }
    let target = target.canonicalize()?;
    for (path, destination) in links {
        let stays_inside = path
            .canonicalize()
            .is_ok_and(|real| real.starts_with(&target));
        ensure!(
            stays_inside,
            "its link to `{destination}` leaves the folder, or leads nowhere"
        );
    }
    Ok(())
}

/// Writes a file or a folder. For a link it writes nothing, and returns the destination.
fn unpack(archive: &mut Zip, index: usize, path: &Path) -> Result<Option<String>> {
    let entry = archive.by_index(index)?;
    if entry.is_dir() {
        fs::create_dir_all(path)?;
        return Ok(None);
    }
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    if entry.is_symlink() {
        return Ok(Some(io::read_to_string(entry.take(4096))?));
    }
    drop(entry);
    copy(archive, index, &mut File::create_new(path)?)?;
    Ok(None)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_may_not_name_a_place_outside_the_folder() {
        for (name, expected) in [
            ("a/b.py", true),
            ("./a..b", true),
            ("../a", false),
            ("a/../b", false),
            ("/a", false),
            ("C:/a", false),
        ] {
            assert_eq!(stays_inside(name), expected, "{name}");
        }
    }
}
