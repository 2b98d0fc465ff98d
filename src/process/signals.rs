//! Signals: those that interrupt the judge, and the names of those that end a program.

use std::io;

use signal_hook::consts::{SIGINT, SIGTERM};

/// Calls `action`, on a thread of its own, for each Ctrl-C or SIGTERM.
pub fn on_interrupt(mut action: impl FnMut() + Send + 'static) -> io::Result<()> {
    let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM])?;
    std::thread::Builder::new()
        .spawn(move || signals.forever().for_each(|_| action()))
        .map(drop)
}

pub fn name(signal: i32) -> String {
    signal_hook::low_level::signal_name(signal)
        .map_or_else(|| format!("signal {signal}"), str::to_owned)
}

/// What the signal usually means in a solution.
pub fn meaning(signal: i32) -> Option<&'static str> {
    match signal {
        libc::SIGSEGV | libc::SIGBUS => Some("a bad memory access, or a stack overflow"),
        libc::SIGFPE => Some("as from a division by zero"),
        libc::SIGABRT => Some("an abort, a failed assertion or an uncaught exception"),
        _ => None,
    }
}
