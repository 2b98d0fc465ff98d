//! Ends the judge when it meets a bug of its own.
//!
//! A release cannot unwind, since the code for that makes its build much longer. As after a
//! `kill -9`, the supervisors and the next command clean up.

use std::{panic, process};

use anyhow::anyhow;

use crate::model::Exit;
use crate::report::console::Console;

/// From here on, a panic on any thread ends the process, so no other thread waits for it.
pub fn exit_on_a_panic() {
    let print_the_panic = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        print_the_panic(panic);
        let error = anyhow!("the judge met a bug of its own; please report the lines above");
        Console::error(&error);
        process::exit(Exit::Error as i32);
    }));
}

#[cfg(test)]
mod tests {
    use std::process::Command;
    use std::{env, thread};

    use super::*;

    /// Set in the copy of the test that panics.
    const IS_THE_COPY: &str = "JUDGE_TEST_PANICS";

    #[test]
    fn a_panic_on_another_thread_ends_the_judge_with_an_error() {
        if env::var_os(IS_THE_COPY).is_some() {
            exit_on_a_panic();
            let _ = thread::spawn(|| panic!("a fault in a build's job")).join();
            return;
        }
        let output = Command::new(env::current_exe().unwrap())
            .args(["own_bug::", "--nocapture"])
            .env(IS_THE_COPY, "1")
            .output()
            .unwrap();
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(2), "{stderr}");
        assert!(stderr.contains("a fault in a build's job"), "{stderr}");
        assert!(stderr.contains("a bug of its own"), "{stderr}");
    }
}
