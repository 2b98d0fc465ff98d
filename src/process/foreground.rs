//! Runs a program with the user's own streams and environment, and no limit but the stack's.

use std::fs::File;
use std::io;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;

use rustix::process::{Pid, Resource, Signal, kill_process};
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};

use super::command::Command;
use super::outcome::End;
use super::system::set_soft_limit;
use crate::model::Size;

pub struct Foreground<'a> {
    pub command: &'a Command,
    pub stack: Size,
    pub folder: &'a Path,
    /// Takes the place of the user's standard input.
    pub stdin: Option<File>,
}

impl Foreground<'_> {
    /// Returns only on failure.
    pub fn replace_this_process(self) -> io::Error {
        log::debug!("handing over to `{}`", self.command.for_the_log());
        self.prepare().exec()
    }

    /// Waits for the program. A signal that would end this process ends the program instead.
    pub fn run(self) -> io::Result<End> {
        let command = self.command;
        let mut signals = signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM])?;
        let mut child = self.prepare().spawn()?;
        let pid = Pid::from_child(&child);
        let forwarding = signals.handle();
        std::thread::spawn(move || {
            signals
                .forever()
                .filter_map(Signal::from_named_raw)
                .try_for_each(|signal| kill_process(pid, signal))
        });
        let status = child.wait()?;
        forwarding.close();
        let end = match status.signal() {
            Some(signal) => End::Signaled(signal),
            None => End::Exited(status.code().unwrap_or_default()),
        };
        log::debug!("ran `{}`: {}", command.for_the_log(), end.in_brief());
        Ok(end)
    }

    fn prepare(self) -> std::process::Command {
        set_soft_limit(Resource::Stack, self.stack.0);
        let mut prepared = std::process::Command::new(&self.command.args[0]);
        prepared
            .args(&self.command.args[1..])
            .envs(self.command.env.iter().cloned())
            .current_dir(self.folder);
        if let Some(stdin) = self.stdin {
            prepared.stdin(stdin);
        }
        prepared
    }
}

impl End {
    /// Ends this process in the same way, so that the shell sees what the program did.
    pub fn repeat(self) -> ! {
        match self {
            Self::Exited(code) => std::process::exit(code),
            Self::Signaled(signal) => {
                set_soft_limit(Resource::Core, 0);
                let _ = signal_hook::low_level::emulate_default_handler(signal);
                std::process::exit(128 + signal)
            }
        }
    }
}
