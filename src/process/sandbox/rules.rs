//! Landlock's rules: which files a program may use. It can also signal and inspect only its own processes.

use std::io;
use std::os::fd::{AsRawFd, BorrowedFd, IntoRawFd, OwnedFd};

use landlock::{
    ABI, Access, AccessFs, AccessNet, BitFlags, CompatLevel, Compatible, PathBeneath, PathFd,
    Ruleset, RulesetAttr, RulesetCreatedAttr, Scope, make_bitflags,
};
use rustix::fs::{CWD, Mode, OFlags, openat};

use crate::process::grants::{Grants, Right};
use crate::process::system::checked;

/// That of Linux 6.12, the first that can keep signals in.
const NEEDED: ABI = ABI::V6;
/// `LANDLOCK_RULE_PATH_BENEATH`.
const PATH_RULE: libc::c_int = 1;

/// The kernel's `landlock_path_beneath_attr`.
#[repr(C, packed)]
struct PathRule {
    allowed: u64,
    descriptor: i32,
}

/// Made in the judge, and good for many runs.
pub fn ruleset(grants: &[&Grants]) -> io::Result<OwnedFd> {
    let empty = || {
        let rules = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
        let rules = rules
            .handle_access(AccessFs::from_all(NEEDED))?
            .handle_access(AccessNet::from_all(NEEDED))?;
        rules.scope(Scope::from_all(NEEDED))?.create()
    };
    let too_old = || io::Error::other("this kernel has no Landlock, or one from before Linux 6.12");
    // From here on, that only drops the rights that a file cannot have.
    let mut rules = empty()
        .map_err(|_| too_old())?
        .set_compatibility(CompatLevel::BestEffort);
    for (path, right) in grants.iter().flat_map(|grants| &grants.0) {
        if let Ok(place) = PathFd::new(path) {
            rules = rules
                .add_rule(PathBeneath::new(place, access(*right)))
                .map_err(io::Error::other)?;
        }
    }
    Option::from(rules).ok_or_else(too_old)
}

fn access(right: Right) -> BitFlags<AccessFs> {
    let writing = make_bitflags!(AccessFs::{WriteFile | Truncate | MakeReg | MakeDir | RemoveFile | RemoveDir | Refer});
    match right {
        Right::List => AccessFs::ReadDir.into(),
        Right::Read => AccessFs::from_read(NEEDED),
        Right::Write => AccessFs::from_read(NEEDED) | writing,
        Right::Own => {
            access(Right::Write) | make_bitflags!(AccessFs::{MakeSym | MakeFifo | MakeSock})
        }
    }
}

/// For a child that is about to execute, so it does not allocate. The crate cannot take a ruleset from another process.
///
/// Runtimes read their own folder in `/proc`, and all of `/proc` would show them the other processes. So the child adds
/// that one folder to the ruleset. The rule is of use to no later program.
pub fn enter(ruleset: BorrowedFd<'_>) -> io::Result<()> {
    // It stays open in the program, because the rule is lost if the kernel forgets the folder.
    let own = openat(
        CWD,
        c"/proc/self",
        OFlags::PATH | OFlags::ASYNC,
        Mode::empty(),
    )?
    .into_raw_fd();
    let rule = PathRule {
        allowed: make_bitflags!(AccessFs::{ReadFile | ReadDir}).bits(),
        descriptor: own,
    };
    // SAFETY: `rule` outlives the first call, and the second takes no pointer.
    unsafe {
        checked(libc::syscall(
            libc::SYS_landlock_add_rule,
            ruleset.as_raw_fd(),
            PATH_RULE,
            &rule,
            0,
        ))?;
        checked(libc::syscall(
            libc::SYS_landlock_restrict_self,
            ruleset.as_raw_fd(),
            0,
        ))
        .map(drop)
    }
}
