//! Frees a new supervisor from what it has inherited.

use rustix::process::Resource;

use crate::process::system::{block_signals, set_soft_limit};
use crate::process::tree;
use crate::support::files;

const DEADLY_SIGNALS: [libc::c_int; 6] = [
    libc::SIGHUP,
    libc::SIGINT,
    libc::SIGQUIT,
    libc::SIGTERM,
    libc::SIGPIPE,
    libc::SIGXFSZ,
];

/// Call this first, before the process has another thread or opens a file.
pub fn from_the_judge() {
    outlive_the_judge();
    // One byte is too little for a core file. Unlike zero, it also stops Linux from piping one to a
    // collector.
    set_soft_limit(Resource::Core, 1);
    // Memory is limited by what is used. The shell's limit on what is reserved would only stop
    // programs that are right.
    set_soft_limit(Resource::As, u64::MAX);
    tree::adopt_orphans();
    close_inherited_files();
}

/// A supervisor outlives whatever ends the judge, so as to clean up after it.
fn outlive_the_judge() {
    // The signals are blocked and not ignored, because programs would inherit their being ignored.
    block_signals(&DEADLY_SIGNALS);
    let _ = rustix::process::setsid();
    for signal in DEADLY_SIGNALS.into_iter().chain([libc::SIGCHLD]) {
        // SAFETY: the default action needs no handler.
        unsafe { libc::signal(signal, libc::SIG_DFL) };
    }
}

/// Whatever started the judge may have left files open, and programs would get them.
fn close_inherited_files() {
    let open: Vec<libc::c_int> = files::entries("/dev/fd")
        .filter_map(|path| files::name_of(&path).parse().ok())
        .collect();
    for descriptor in open {
        if descriptor > libc::STDERR_FILENO {
            // SAFETY: nothing in this process owns a descriptor yet, and it has no other thread.
            unsafe { libc::close(descriptor) };
        }
    }
}
