//! Gives each run a `/tmp` and a `/dev/shm` of its own. The C library insists on those, whatever
//! `TMPDIR` says.
//!
//! A private mount would need a user namespace, which many systems deny. So the supervisor makes
//! each call on such a path itself, in a private folder. Any other call goes on to Landlock, which
//! lets nobody write in the real folders.

use std::ffi::{OsStr, OsString};
use std::io;
use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};

use rustix::fs::{self, AtFlags, Mode, OFlags, RenameFlags, StatxFlags};
use rustix::io::Errno;

use super::tmp_calls::{self, PathArgument, PathOperation};
use crate::process::intercept::{CallAnswer, PausedCall};
use crate::support::files;

const SHARED_FOLDERS: [&str; 2] = ["/tmp", "/dev/shm"];

pub struct PrivateTmp {
    /// The folder that stands for both shared folders.
    private: PathBuf,
    /// The working folder, to and from which a program may move a temporary file.
    work: PathBuf,
}

/// What became of a call.
pub enum Redirection {
    /// The call is not on a private path.
    NotNeeded,
    /// The supervisor has made the call in the private folder.
    Done(CallAnswer),
    /// No process can make such a call for another.
    Impossible,
}

/// A name in an open folder. No link was followed on the way there.
struct FolderEntry {
    folder: OwnedFd,
    name: OsString,
}

impl PrivateTmp {
    pub fn new(private: &Path, work: &Path) -> Self {
        Self {
            private: files::real_or_same(private),
            work: files::real_or_same(work),
        }
    }

    /// The private path that stands for this one, if the run has made it.
    pub fn existing(&self, path: &Path) -> Option<PathBuf> {
        Some(self.private.join(self.name_of_existing(path)?))
    }

    pub fn redirect(&self, call: &PausedCall) -> Redirection {
        let Some((argument, operation)) = tmp_calls::decode(call) else {
            return Redirection::NotNeeded;
        };
        let Ok(path) = argument.absolute_path(call) else {
            return Redirection::NotNeeded;
        };
        let result = match operation {
            PathOperation::Link { to } | PathOperation::Rename { to, .. } => {
                self.redirect_two_paths(call, &path, to, &operation)
            }
            _ => self.redirect_one_path(call, &path, &operation),
        };
        result.unwrap_or_else(|error| Redirection::Done(CallAnswer::Return(Err(error))))
    }

    fn redirect_one_path(
        &self,
        call: &PausedCall,
        path: &Path,
        operation: &PathOperation,
    ) -> io::Result<Redirection> {
        let Some(relative) = self.private_name(path, operation) else {
            return Ok(Redirection::NotNeeded);
        };
        let entry = FolderEntry::beneath(&self.private, &relative)?;
        let FolderEntry { folder, name } = &entry;
        match *operation {
            PathOperation::Open { flags, mode } => {
                return entry.open(flags, mode).map(Redirection::Done);
            }
            PathOperation::Stat { buffer } => call.write_value(buffer, &entry.stat()?)?,
            PathOperation::Statx { mask, buffer } => {
                let mask = StatxFlags::from_bits_truncate(mask as u32);
                let about = fs::statx(folder, name, AtFlags::SYMLINK_NOFOLLOW, mask)?;
                call.write_value(buffer, &about)?;
            }
            PathOperation::Access => {
                entry.stat()?;
            }
            PathOperation::ReadLink => {
                entry.stat()?;
                // `realpath` asks this of each name, and takes the error to mean "no link".
                return Err(Errno::INVAL.into());
            }
            PathOperation::MakeFolder { mode } => fs::mkdirat(folder, name, permissions(mode))?,
            PathOperation::Remove { flags } => {
                fs::unlinkat(folder, name, AtFlags::from_bits_truncate(flags as u32))?;
            }
            _ => return Ok(Redirection::Impossible),
        }
        Ok(Redirection::Done(CallAnswer::Return(Ok(()))))
    }

    fn redirect_two_paths(
        &self,
        call: &PausedCall,
        from: &Path,
        to: PathArgument,
        operation: &PathOperation,
    ) -> io::Result<Redirection> {
        let to = to.absolute_path(call)?;
        let private_from = self.name_of_existing(from);
        let private_to = self.name_of_new(&to);
        if private_from.is_none() && private_to.is_none() {
            return Ok(Redirection::NotNeeded);
        }
        let from = self.own_entry(from, private_from)?;
        let to = self.own_entry(&to, private_to)?;
        match *operation {
            PathOperation::Rename { flags, .. } => {
                let flags = RenameFlags::from_bits_truncate(flags as u32) - RenameFlags::WHITEOUT;
                fs::renameat_with(from.folder, from.name, to.folder, to.name, flags)?
            }
            _ => fs::linkat(from.folder, from.name, to.folder, to.name, AtFlags::empty())?,
        }
        Ok(Redirection::Done(CallAnswer::Return(Ok(()))))
    }

    /// The path from the private folder, if this operation on `path` belongs there.
    fn private_name(&self, path: &Path, operation: &PathOperation) -> Option<PathBuf> {
        match *operation {
            // Such a descriptor cannot be handed over, and serves only to name the file.
            PathOperation::Open { flags, .. } if flags as i32 & libc::O_PATH != 0 => None,
            PathOperation::Open { .. } if is_shared_folder(path) => Some(PathBuf::new()),
            PathOperation::Open { flags, .. } if flags as i32 & libc::O_CREAT != 0 => {
                self.name_of_new(path)
            }
            PathOperation::MakeFolder { .. } => self.name_of_new(path),
            _ => self.name_of_existing(path),
        }
    }

    /// The path from the private folder, if the run has made its first part there.
    fn name_of_existing(&self, path: &Path) -> Option<PathBuf> {
        let (_, relative) = split_at_shared_folder(path)?;
        if self.has(relative.iter().next()?) {
            return Some(relative);
        }
        None
    }

    /// The path from the private folder, for a file that a call is to make. A real folder such as
    /// `/tmp/course` stays itself, since the root and the scratch folder may lie there.
    fn name_of_new(&self, path: &Path) -> Option<PathBuf> {
        let (shared, relative) = split_at_shared_folder(path)?;
        let first_part = relative.iter().next()?;
        if self.has(first_part) || !shared.join(first_part).is_dir() {
            return Some(relative);
        }
        None
    }

    fn has(&self, name: &OsStr) -> bool {
        self.private.join(name).symlink_metadata().is_ok()
    }

    /// An entry in the private folder or the working folder. Any other place is another disk.
    fn own_entry(&self, path: &Path, private_name: Option<PathBuf>) -> io::Result<FolderEntry> {
        if let Some(relative) = private_name {
            return FolderEntry::beneath(&self.private, &relative);
        }
        let path = files::normalized(path);
        let relative = path.strip_prefix(&self.work).map_err(|_| Errno::XDEV)?;
        FolderEntry::beneath(&self.work, relative)
    }
}

fn is_shared_folder(path: &Path) -> bool {
    SHARED_FOLDERS
        .iter()
        .any(|folder| path == Path::new(folder))
}

/// The shared folder that a path is in, and the path from there.
fn split_at_shared_folder(path: &Path) -> Option<(&'static Path, PathBuf)> {
    let path = files::normalized(path);
    for folder in SHARED_FOLDERS.map(Path::new) {
        if let Ok(relative) = path.strip_prefix(folder) {
            return Some((folder, relative.to_owned()));
        }
    }
    None
}

impl FolderEntry {
    /// An empty `relative` is `top` itself.
    fn beneath(top: &Path, relative: &Path) -> io::Result<Self> {
        Ok(Self {
            folder: files::open_folder_beneath(top, relative.parent().unwrap_or(relative))?,
            name: relative.file_name().unwrap_or(".".as_ref()).to_owned(),
        })
    }

    fn stat(&self) -> io::Result<fs::Stat> {
        Ok(fs::statat(
            &self.folder,
            &self.name,
            AtFlags::SYMLINK_NOFOLLOW,
        )?)
    }

    fn open(&self, flags: u64, mode: u64) -> io::Result<CallAnswer> {
        let wanted = OFlags::from_bits_truncate(flags as u32);
        // Opening a named pipe would otherwise make the supervisor wait.
        let careful = wanted | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
        let file = fs::openat(&self.folder, &self.name, careful, permissions(mode))?;
        fs::fcntl_setfl(&file, wanted)?;
        Ok(CallAnswer::File {
            file,
            closes_on_exec: wanted.contains(OFlags::CLOEXEC),
        })
    }
}

/// Never the bits that lend the user's rights to others.
fn permissions(mode: u64) -> Mode {
    Mode::from_bits_truncate(mode as u32 & 0o777)
}
