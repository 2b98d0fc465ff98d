//! Gives each run a `/tmp` and a `/dev/shm` of its own. The C library insists on those, whatever `TMPDIR` says.
//!
//! A private mount would need a user namespace, which many systems deny. So the supervisor makes each call on such a
//! path itself, in a private folder. Any other call goes on to Landlock, which lets nobody write in the real folders.

use std::ffi::OsString;
use std::io;
use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};

use libc::{AT_FDCWD, c_long};
use rustix::fs::{self, AtFlags, Mode, OFlags, RenameFlags, StatxFlags};
use rustix::io::Errno;

use crate::process::listener::Pause::{self, Always, UnlessFlag};
use crate::process::listener::{Answer, Paused};
use crate::support::files;

const SHARED_FOLDERS: [&str; 2] = ["/tmp", "/dev/shm"];

/// `O_ASYNC` marks the supervisor's own `open`, and with `AT_EMPTY_PATH` a call reads no path.
pub const CALLS: &[(c_long, Pause)] = &[
    (libc::SYS_openat, UnlessFlag(2, libc::O_ASYNC)),
    (libc::SYS_newfstatat, UnlessFlag(3, libc::AT_EMPTY_PATH)),
    (libc::SYS_statx, UnlessFlag(2, libc::AT_EMPTY_PATH)),
    (libc::SYS_faccessat, Always),
    (libc::SYS_faccessat2, Always),
    (libc::SYS_readlinkat, Always),
    (libc::SYS_mkdirat, Always),
    (libc::SYS_unlinkat, Always),
    (libc::SYS_linkat, Always),
    (libc::SYS_renameat2, Always),
    (RENAMEAT, Always),
    (libc::SYS_chdir, Always),
    (libc::SYS_execve, Always),
];
#[cfg(target_arch = "x86_64")]
pub const OLDER_CALLS: &[c_long] = &[
    libc::SYS_open,
    libc::SYS_creat,
    libc::SYS_stat,
    libc::SYS_lstat,
    libc::SYS_access,
    libc::SYS_readlink,
    libc::SYS_mkdir,
    libc::SYS_rmdir,
    libc::SYS_unlink,
    libc::SYS_link,
    libc::SYS_rename,
];
#[cfg(not(target_arch = "x86_64"))]
pub const OLDER_CALLS: &[c_long] = &[];
#[cfg(target_arch = "x86_64")]
pub const RENAMEAT: c_long = libc::SYS_renameat;
/// ARM64's C library renames with this call, for which the `libc` crate has no name there.
#[cfg(not(target_arch = "x86_64"))]
pub const RENAMEAT: c_long = 38;

pub struct Temporary {
    /// Stands for both shared folders.
    private: PathBuf,
    /// The working folder, to and from which a program may move a temporary file.
    work: PathBuf,
}

/// What became of a call.
pub enum Handling {
    /// It is not on a private path.
    Other,
    Made(Answer),
    /// No process can make it for another.
    Impossible,
}

/// A path as a call gives it: the descriptor of the folder that it starts from, and the address of its text.
#[derive(Clone, Copy)]
struct Argument(u64, u64);

/// What a call does with its first path.
enum Operation {
    Open { flags: u64, mode: u64 },
    Stat { buffer: u64 },
    Statx { mask: u64, buffer: u64 },
    Access,
    ReadLink,
    MakeFolder { mode: u64 },
    Remove { flags: u64 },
    Link { to: Argument },
    Rename { to: Argument, flags: u64 },
    EnterOrExecute,
}

/// A name in an open folder. No link was followed on the way there.
struct Entry {
    folder: OwnedFd,
    name: OsString,
}

impl Temporary {
    pub fn new(private: &Path, work: &Path) -> Self {
        let real = |folder: &Path| folder.canonicalize().unwrap_or_else(|_| folder.to_owned());
        Self {
            private: real(private),
            work: real(work),
        }
    }

    /// What stands for this path, if the run has made it.
    pub fn existing(&self, path: &Path) -> Option<PathBuf> {
        Some(self.private.join(self.private_way(path, false)?))
    }

    pub fn handle(&self, call: &Paused) -> Handling {
        let Some((Argument(start, address), operation)) = decode(call) else {
            return Handling::Other;
        };
        let Ok(path) = call.absolute_path(start as i32, address) else {
            return Handling::Other;
        };
        let result = match operation {
            Operation::Link { to } | Operation::Rename { to, .. } => {
                self.join(call, &path, to, &operation)
            }
            _ => self.make(call, &path, &operation),
        };
        result.unwrap_or_else(|error| Handling::Made(Answer::Return(Err(error))))
    }

    /// The path from the private folder, if this path is private. `creates` says that the call makes the file.
    ///
    /// A real folder such as `/tmp/course` stays itself, since the root and the scratch folder may lie there.
    fn private_way(&self, path: &Path, creates: bool) -> Option<PathBuf> {
        let path = files::normalized(path);
        let shared = Path::new(
            SHARED_FOLDERS
                .into_iter()
                .find(|folder| path.starts_with(folder))?,
        );
        let way = path.strip_prefix(shared).ok()?;
        let top = way.iter().next()?;
        let is_new = || creates && !shared.join(top).is_dir();
        (self.private.join(top).symlink_metadata().is_ok() || is_new()).then(|| way.to_owned())
    }

    /// For a call with one path.
    fn make(&self, call: &Paused, path: &Path, operation: &Operation) -> io::Result<Handling> {
        let (creates, opens) = match *operation {
            // Such a descriptor cannot be handed over, and serves only to name the file.
            Operation::Open { flags, .. } if flags as i32 & libc::O_PATH != 0 => {
                return Ok(Handling::Other);
            }
            Operation::Open { flags, .. } => (flags as i32 & libc::O_CREAT != 0, true),
            Operation::MakeFolder { .. } => (true, false),
            _ => (false, false),
        };
        let way = match self.private_way(path, creates) {
            Some(way) => way,
            None if opens
                && SHARED_FOLDERS
                    .iter()
                    .any(|folder| path == Path::new(folder)) =>
            {
                PathBuf::new()
            }
            None => return Ok(Handling::Other),
        };
        let entry = Entry::beneath(&self.private, &way)?;
        let Entry { folder, name } = &entry;
        match *operation {
            Operation::Open { flags, mode } => return entry.open(flags, mode).map(Handling::Made),
            Operation::Stat { buffer } => call.write_value(buffer, &entry.stat()?)?,
            Operation::Statx { mask, buffer } => {
                let mask = StatxFlags::from_bits_truncate(mask as u32);
                call.write_value(
                    buffer,
                    &fs::statx(folder, name, AtFlags::SYMLINK_NOFOLLOW, mask)?,
                )?
            }
            Operation::Access => entry.stat().map(drop)?,
            // `realpath` asks this of each name, and takes the error to mean that it is no link.
            Operation::ReadLink => entry.stat().and(Err(Errno::INVAL.into()))?,
            Operation::MakeFolder { mode } => fs::mkdirat(folder, name, permissions(mode))?,
            Operation::Remove { flags } => {
                fs::unlinkat(folder, name, AtFlags::from_bits_truncate(flags as u32))?
            }
            _ => return Ok(Handling::Impossible),
        }
        Ok(Handling::Made(Answer::Return(Ok(()))))
    }

    /// For a call with two paths.
    fn join(
        &self,
        call: &Paused,
        from: &Path,
        to: Argument,
        operation: &Operation,
    ) -> io::Result<Handling> {
        let to = call.absolute_path(to.0 as i32, to.1)?;
        let private_from = self.private_way(from, false);
        let private_to = self.private_way(&to, true);
        if private_from.is_none() && private_to.is_none() {
            return Ok(Handling::Other);
        }
        let from = self.own_entry(from, private_from)?;
        let to = self.own_entry(&to, private_to)?;
        match *operation {
            Operation::Rename { flags, .. } => {
                let flags = RenameFlags::from_bits_truncate(flags as u32) - RenameFlags::WHITEOUT;
                fs::renameat_with(from.folder, from.name, to.folder, to.name, flags)?
            }
            _ => fs::linkat(from.folder, from.name, to.folder, to.name, AtFlags::empty())?,
        }
        Ok(Handling::Made(Answer::Return(Ok(()))))
    }

    /// In the private folder, or else in the working folder. Any other place counts as another disk.
    fn own_entry(&self, path: &Path, private_way: Option<PathBuf>) -> io::Result<Entry> {
        if let Some(way) = private_way {
            return Entry::beneath(&self.private, &way);
        }
        let path = files::normalized(path);
        Entry::beneath(
            &self.work,
            path.strip_prefix(&self.work).map_err(|_| Errno::XDEV)?,
        )
    }
}

impl Entry {
    /// An empty way is `top` itself.
    fn beneath(top: &Path, way: &Path) -> io::Result<Self> {
        let folder = files::open_folder_beneath(top, way.parent().unwrap_or(way))?;
        Ok(Self {
            folder,
            name: way.file_name().unwrap_or(".".as_ref()).to_owned(),
        })
    }

    fn stat(&self) -> io::Result<fs::Stat> {
        Ok(fs::statat(
            &self.folder,
            &self.name,
            AtFlags::SYMLINK_NOFOLLOW,
        )?)
    }

    fn open(&self, flags: u64, mode: u64) -> io::Result<Answer> {
        let wanted = OFlags::from_bits_truncate(flags as u32);
        // Opening a named pipe would otherwise make the supervisor wait.
        let careful = wanted | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
        let file = fs::openat(&self.folder, &self.name, careful, permissions(mode))?;
        fs::fcntl_setfl(&file, wanted)?;
        Ok(Answer::File {
            file,
            closes_on_exec: wanted.contains(OFlags::CLOEXEC),
        })
    }
}

/// Never the bits that lend the user's rights to others.
fn permissions(mode: u64) -> Mode {
    Mode::from_bits_truncate(mode as u32 & 0o777)
}

fn decode(call: &Paused) -> Option<(Argument, Operation)> {
    let [first, second, third, fourth, fifth, _] = call.arguments;
    let operation = match call.number? {
        libc::SYS_openat => Operation::Open {
            flags: third,
            mode: fourth,
        },
        libc::SYS_newfstatat => Operation::Stat { buffer: third },
        libc::SYS_statx => Operation::Statx {
            mask: fourth,
            buffer: fifth,
        },
        libc::SYS_faccessat | libc::SYS_faccessat2 => Operation::Access,
        libc::SYS_readlinkat => Operation::ReadLink,
        libc::SYS_mkdirat => Operation::MakeFolder { mode: third },
        libc::SYS_unlinkat => Operation::Remove { flags: third },
        libc::SYS_linkat => Operation::Link {
            to: Argument(third, fourth),
        },
        libc::SYS_renameat2 => Operation::Rename {
            to: Argument(third, fourth),
            flags: fifth,
        },
        RENAMEAT => Operation::Rename {
            to: Argument(third, fourth),
            flags: 0,
        },
        number => {
            return Some((
                Argument(AT_FDCWD as u64, first),
                decode_with_no_folder(number, second, third)?,
            ));
        }
    };
    Some((Argument(first, second), operation))
}

/// For the calls whose paths start from the working folder.
#[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables))]
fn decode_with_no_folder(number: c_long, second: u64, third: u64) -> Option<Operation> {
    if matches!(number, libc::SYS_chdir | libc::SYS_execve) {
        return Some(Operation::EnterOrExecute);
    }
    #[cfg(not(target_arch = "x86_64"))]
    return None;
    #[cfg(target_arch = "x86_64")]
    Some(match number {
        libc::SYS_open => Operation::Open {
            flags: second,
            mode: third,
        },
        libc::SYS_creat => Operation::Open {
            flags: (libc::O_CREAT | libc::O_WRONLY | libc::O_TRUNC) as u64,
            mode: second,
        },
        libc::SYS_stat | libc::SYS_lstat => Operation::Stat { buffer: second },
        libc::SYS_access => Operation::Access,
        libc::SYS_readlink => Operation::ReadLink,
        libc::SYS_mkdir => Operation::MakeFolder { mode: second },
        libc::SYS_rmdir => Operation::Remove {
            flags: libc::AT_REMOVEDIR as u64,
        },
        libc::SYS_unlink => Operation::Remove { flags: 0 },
        libc::SYS_link => Operation::Link {
            to: Argument(AT_FDCWD as u64, second),
        },
        libc::SYS_rename => Operation::Rename {
            to: Argument(AT_FDCWD as u64, second),
            flags: 0,
        },
        _ => return None,
    })
}
