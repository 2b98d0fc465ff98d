//! Confines programs, with no privileges. Three parts of the kernel share the work:
//!
//! - Landlock keeps a program to the files that it is granted, and from looking into other
//!   processes (`ruleset.rs`).
//! - A seccomp filter refuses every call that programs are not known to need (`allowed.rs`).
//! - The supervisor rules on the few calls that neither can judge (`guard.rs`). It makes some of
//!   them for the program: signals, and those on a file's attributes, on Unix sockets, and on `/tmp`.
//!
//! Only what Linux 5.19 has is used, even on a later kernel. So the tests cover every kernel's way.

mod allowed;
mod attributes;
mod guard;
mod obstacle;
mod opened_path;
mod plan_9;
mod private_tmp;
mod ruleset;
mod signalling;
mod sockets;
mod tmp_calls;

use std::io;

use rustix::thread::{CapabilitySet, capabilities, set_capabilities};

pub use self::guard::CallGuard;
pub use self::ruleset::{Ruleset, enter};

/// Restricts this thread, and so all that it starts. Doing that once costs the programs nothing.
pub fn restrict_this_thread() -> io::Result<()> {
    // Root keeps its way past permissions, since the workspace may be another user's. Landlock does
    // not go by permissions.
    let mut sets = capabilities(None)?;
    sets.permitted &= CapabilitySet::DAC_OVERRIDE | CapabilitySet::DAC_READ_SEARCH;
    sets.effective = sets.permitted;
    sets.inheritable = CapabilitySet::empty();
    set_capabilities(None, sets)?;
    allowed::refuse_the_rest()
}
