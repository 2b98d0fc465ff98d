//! The supervisor process: takes requests on standard input until the judge goes away.

use std::io;
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::time::Duration;

use super::monitor::Host;
use super::protocol::{Reply, Request};
use super::scratch::Scratch;
use super::tree::Tree;
use super::{channel, spawn};

/// The only argument of a supervisor.
pub const SUPERVISOR_ARGUMENT: &str = "--internal-supervisor";

/// How long the judge takes over a tiny case.
const NEXT_REQUEST: Duration = Duration::from_micros(300);

pub fn serve() -> io::Result<()> {
    detach();
    let judge = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    let scratch = Scratch::create();
    let greeting = scratch.as_ref().map(|scratch| scratch.root.as_os_str()).map_err(ToString::to_string);
    channel::send(&judge, &greeting, &[])?;
    let scratch = scratch?;

    let mut host = Host {
        scratch: &scratch,
        judge: judge.as_fd(),
        buffer: vec![0; 64 << 10],
        #[cfg(target_os = "linux")]
        footprint: super::footprint::Footprint::new(),
    };
    loop {
        let (mut request, files): (Request, _) = channel::receive(&judge)?;
        request.command.env.push(("TMPDIR".into(), scratch.work.clone().into()));
        let reply: Reply = host.run(&request, files).map_err(|error| error.to_string());
        channel::send(&judge, &reply, &[])?;
        if request.eager {
            channel::expect_soon(&judge, NEXT_REQUEST)?;
        }
    }
}

/// Outlives whatever ends the judge, so as to clean up after it.
fn detach() {
    // Blocked rather than ignored, because programs would inherit being ignored.
    let signals = [libc::SIGHUP, libc::SIGINT, libc::SIGQUIT, libc::SIGTERM, libc::SIGPIPE, libc::SIGXFSZ];
    spawn::block_signals(&signals);
    // SAFETY: these change only this process's session and signal dispositions.
    unsafe {
        libc::setsid();
        for signal in signals.into_iter().chain([libc::SIGCHLD]) {
            libc::signal(signal, libc::SIG_DFL);
        }
    }
    // One byte is too little for a core file, and unlike zero it also stops Linux from piping one to a collector.
    spawn::set_soft_limit(libc::RLIMIT_CORE, 1);
    Tree::adopt_orphans();
}
