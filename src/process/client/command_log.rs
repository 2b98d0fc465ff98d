//! How the debug log shows a command, and the way that it ended.

use std::path::Path;

use crate::model::{Size, Time};
use crate::process::{Command, Outcome, Stop};

pub fn command_line(command: &Command, folder: Option<&Path>) -> String {
    let line = command.for_the_log();
    match folder {
        Some(folder) => format!("`{line}` in {}", folder.display()),
        None => format!("`{line}`"),
    }
}

pub fn ending(outcome: &Outcome) -> String {
    let end = match outcome.stopped {
        None => outcome.end.in_brief(),
        Some(Stop::Cpu) => "stopped at its CPU limit".to_owned(),
        Some(Stop::Wall) => "stopped at its wall-clock limit".to_owned(),
        Some(Stop::Memory) => "stopped at its memory limit".to_owned(),
        Some(Stop::Output) => "stopped at its output limit".to_owned(),
        Some(Stop::Starved) => "given up for lack of a core".to_owned(),
        Some(Stop::Cancelled) => "cancelled".to_owned(),
    };
    let wall = Time(outcome.wall);
    let cpu = Time(outcome.cpu);
    let memory = Size(outcome.memory_bytes);
    format!("{end} after {wall} ({cpu} of CPU, {memory})")
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::process::End;

    #[test]
    fn a_command_is_quoted_and_shows_no_variables() {
        let command = Command {
            args: vec!["/bin/sh".into(), "a b.sh".into()],
            env: vec![("TOKEN".into(), "secret".into())],
        };
        for (folder, line) in [
            (None, "`/bin/sh 'a b.sh'`"),
            (Some(Path::new("/course")), "`/bin/sh 'a b.sh'` in /course"),
        ] {
            assert_eq!(command_line(&command, folder), line);
        }
    }

    #[test]
    fn a_stop_is_named_in_place_of_the_signal_that_made_it() {
        for (end, stopped, words) in [
            (End::Exited(3), None, "exited with code 3"),
            (End::Signaled(9), None, "killed by SIGKILL"),
            (
                End::Signaled(9),
                Some(Stop::Cpu),
                "stopped at its CPU limit",
            ),
        ] {
            let outcome = Outcome {
                end,
                stopped,
                wall: Duration::from_secs(2),
                cpu: Duration::from_millis(5),
                memory_bytes: 3 << 20,
                ..Outcome::default()
            };
            let expected = format!("{words} after 2 s (5 ms of CPU, 3 MiB)");
            assert_eq!(ending(&outcome), expected);
        }
    }
}
