//! Landlock's rules. A program may use only the files that it is granted, and may inspect only its
//! own processes.

use std::io;
use std::os::fd::{AsRawFd, BorrowedFd, IntoRawFd, OwnedFd};
use std::path::Path;

use landlock::{
    ABI, Access, AccessFs, BitFlags, CompatLevel, Compatible, PathBeneath, RulesetAttr,
    RulesetCreated, RulesetCreatedAttr, RulesetError, make_bitflags,
};
use rustix::fs::{CWD, Mode, OFlags, open, openat};
use rustix::io::Errno;
use rustix::process::Resource;

use super::obstacle::Obstacle;
use super::plan_9;
use crate::process::grants::{Grants, Right};
use crate::process::system::{checked, set_soft_limit};

/// Landlock's version in Linux 5.19, the first that lets a file move to another folder.
const NEEDED: ABI = ABI::V2;
/// `LANDLOCK_CREATE_RULESET_VERSION`.
const ASK_FOR_VERSION: libc::c_uint = 1;
/// `LANDLOCK_RULE_PATH_BENEATH`.
const PATH_RULE: libc::c_int = 1;

/// The kernel's `landlock_path_beneath_attr`.
#[repr(C, packed)]
struct PathRule {
    allowed: u64,
    descriptor: i32,
}

/// The judge makes a ruleset, and sends it with many runs.
pub struct Ruleset {
    pub descriptor: OwnedFd,
    /// The granted paths on a 9p mount. There a rule holds only while its path is open.
    pub held_paths: Vec<OwnedFd>,
}

impl Ruleset {
    pub fn new(grants: &[&Grants]) -> io::Result<Self> {
        let rules = refusing_everything().map_err(why_there_is_no_ruleset)?;
        // From here on, best effort only drops the rights that a file cannot have.
        let mut rules = rules.set_compatibility(CompatLevel::BestEffort);
        let mut held_paths = Vec::new();
        for (path, right) in grants.iter().flat_map(|grants| &grants.0) {
            let Some(place) = open_granted(path)? else {
                continue;
            };
            rules = rules
                .add_rule(PathBeneath::new(&place, access(*right)))
                .map_err(io::Error::other)?;
            if plan_9::holds(&place) {
                // Each worker may hold a descriptor for each source in the root.
                set_soft_limit(Resource::Nofile, u64::MAX);
                held_paths.push(place);
            }
        }
        Ok(Self {
            descriptor: Option::from(rules).ok_or(Obstacle::NoLandlock)?,
            held_paths,
        })
    }
}

fn refusing_everything() -> Result<RulesetCreated, RulesetError> {
    landlock::Ruleset::default()
        .set_compatibility(CompatLevel::HardRequirement)
        .handle_access(AccessFs::from_all(NEEDED))?
        .create()
}

fn why_there_is_no_ruleset(error: RulesetError) -> io::Error {
    let call = libc::SYS_landlock_create_ruleset;
    // SAFETY: with this flag, the call reads no memory.
    match checked(unsafe { libc::syscall(call, 0_usize, 0_usize, ASK_FOR_VERSION) }) {
        Ok(version) if version < NEEDED as libc::c_long => Obstacle::OldKernel.into(),
        Ok(_) => io::Error::other(error),
        Err(why) if why.raw_os_error() == Some(libc::EOPNOTSUPP) => Obstacle::LandlockIsOff.into(),
        Err(_) => Obstacle::NoLandlock.into(),
    }
}

/// `None` if the path has gone. A shortage is an error, or the program would be blamed for it.
fn open_granted(path: &Path) -> io::Result<Option<OwnedFd>> {
    match open(path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty()) {
        Err(error @ (Errno::MFILE | Errno::NFILE | Errno::NOMEM)) => Err(error.into()),
        result => Ok(result.ok()),
    }
}

fn access(right: Right) -> BitFlags<AccessFs> {
    let writing = make_bitflags!(AccessFs::{
        WriteFile | MakeReg | MakeDir | RemoveFile | RemoveDir | Refer
    });
    match right {
        Right::List => AccessFs::ReadDir.into(),
        Right::Read => AccessFs::from_read(NEEDED),
        Right::Write => AccessFs::from_read(NEEDED) | writing,
        Right::Own => {
            access(Right::Write) | make_bitflags!(AccessFs::{MakeSym | MakeFifo | MakeSock})
        }
    }
}

/// Confines a child that is about to execute, so it does not allocate. It makes the calls itself,
/// because the `landlock` crate cannot take a ruleset from another process.
///
/// Runtimes read their own folder in `/proc`, and all of `/proc` would show them other processes.
/// So the child adds that one folder to the ruleset. The rule is of use to no later program.
pub fn enter(ruleset: BorrowedFd<'_>) -> io::Result<()> {
    // `ASYNC` marks the call as the supervisor's own, which is not paused.
    let flags = OFlags::PATH | OFlags::ASYNC;
    let own_folder = openat(CWD, c"/proc/self", flags, Mode::empty())?;
    let rule = PathRule {
        allowed: make_bitflags!(AccessFs::{ReadFile | ReadDir}).bits(),
        // The folder stays open in the program, because the rule is lost if the kernel forgets it.
        descriptor: own_folder.into_raw_fd(),
    };
    let ruleset = ruleset.as_raw_fd();
    // SAFETY: `rule` outlives the call.
    checked(unsafe { libc::syscall(libc::SYS_landlock_add_rule, ruleset, PATH_RULE, &rule, 0) })?;
    // SAFETY: the call takes no pointer.
    checked(unsafe { libc::syscall(libc::SYS_landlock_restrict_self, ruleset, 0) })?;
    Ok(())
}
