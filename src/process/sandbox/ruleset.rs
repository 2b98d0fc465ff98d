//! Landlock's rules. A program may use only the files that it is granted, and may signal and
//! inspect only its own processes.

use std::io;
use std::os::fd::{AsRawFd, BorrowedFd, IntoRawFd, OwnedFd};

use landlock::{
    ABI, Access, AccessFs, AccessNet, BitFlags, CompatLevel, Compatible, PathBeneath, PathFd,
    Ruleset, RulesetAttr, RulesetCreated, RulesetCreatedAttr, RulesetError, Scope, make_bitflags,
};
use rustix::fs::{CWD, Mode, OFlags, openat};

use crate::process::grants::{Grants, Right};
use crate::process::system::checked;

/// Landlock's version in Linux 6.12, the first that can keep signals in.
const NEEDED: ABI = ABI::V6;
/// `LANDLOCK_RULE_PATH_BENEATH`.
const PATH_RULE: libc::c_int = 1;

/// The kernel's `landlock_path_beneath_attr`.
#[repr(C, packed)]
struct PathRule {
    allowed: u64,
    descriptor: i32,
}

/// The judge makes a ruleset, and sends it with many runs.
pub fn ruleset(grants: &[&Grants]) -> io::Result<OwnedFd> {
    let rules = refusing_everything().map_err(|_| kernel_too_old())?;
    // From here on, best effort only drops the rights that a file cannot have.
    let mut rules = rules.set_compatibility(CompatLevel::BestEffort);
    for (path, right) in grants.iter().flat_map(|grants| &grants.0) {
        if let Ok(place) = PathFd::new(path) {
            rules = rules
                .add_rule(PathBeneath::new(place, access(*right)))
                .map_err(io::Error::other)?;
        }
    }
    Option::from(rules).ok_or_else(kernel_too_old)
}

fn refusing_everything() -> Result<RulesetCreated, RulesetError> {
    Ruleset::default()
        .set_compatibility(CompatLevel::HardRequirement)
        .handle_access(AccessFs::from_all(NEEDED))?
        .handle_access(AccessNet::from_all(NEEDED))?
        .scope(Scope::from_all(NEEDED))?
        .create()
}

fn kernel_too_old() -> io::Error {
    io::Error::other("this kernel has no Landlock, or one from before Linux 6.12")
}

fn access(right: Right) -> BitFlags<AccessFs> {
    let writing = make_bitflags!(AccessFs::{
        WriteFile | Truncate | MakeReg | MakeDir | RemoveFile | RemoveDir | Refer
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
