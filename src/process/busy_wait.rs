//! Keeps the judge and a supervisor awake between quick runs, where there is a core to spare.
//!
//! Waking an idle core takes a fifth as long as a tiny case. So after such a case, each side polls
//! for the other's next message for a moment, before it sleeps.

use std::io;
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::time::{Duration, Instant};

use super::protocol::RunReply;
use super::system::poll;

/// How long a tiny case runs, at most.
const QUICK_RUN: Duration = Duration::from_millis(2);
/// How long the judge takes over a tiny case.
const BETWEEN_QUICK_RUNS: Duration = Duration::from_micros(300);

pub fn was_quick(reply: &RunReply) -> bool {
    reply.as_ref().is_ok_and(|outcome| outcome.wall < QUICK_RUN)
}

pub fn for_reply(supervisor: &UnixStream) -> io::Result<()> {
    until_readable(supervisor, QUICK_RUN)
}

pub fn for_request(judge: &UnixStream) -> io::Result<()> {
    until_readable(judge, BETWEEN_QUICK_RUNS)
}

fn until_readable(socket: &UnixStream, limit: Duration) -> io::Result<()> {
    let started = Instant::now();
    while started.elapsed() < limit {
        let [is_readable] = poll([Some(socket.as_fd())], Some(Duration::ZERO))?;
        if is_readable {
            break;
        }
        std::thread::yield_now();
    }
    Ok(())
}
