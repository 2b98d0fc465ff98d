//! Prints the debug log on standard error, when `JUDGE_LOG=debug` asks for it.

use std::io::{self, Write};
use std::time::Instant;

use anyhow::{Result, bail};
use log::{LevelFilter, Log, Metadata, Record};

const VARIABLE: &str = "JUDGE_LOG";

struct DebugLog {
    started: Instant,
}

pub fn start() -> Result<()> {
    let level = std::env::var_os(VARIABLE).unwrap_or_default();
    if level.is_empty() || level == "off" {
        return Ok(());
    }
    if level != "debug" {
        bail!(
            "{VARIABLE} is `{}`, but it may only be `debug` or `off`",
            level.display()
        );
    }
    let started = Instant::now();
    if log::set_logger(Box::leak(Box::new(DebugLog { started }))).is_ok() {
        log::set_max_level(LevelFilter::Debug);
    }
    Ok(())
}

impl Log for DebugLog {
    /// The libraries' own logs would bury the judge's.
    fn enabled(&self, about: &Metadata<'_>) -> bool {
        about.target().starts_with("judge")
    }

    fn log(&self, record: &Record<'_>) {
        if !self.enabled(record.metadata()) {
            return;
        }
        let seconds = self.started.elapsed().as_secs_f64();
        let folder = record.target().split("::").nth(1).unwrap_or_default();
        let message = on_one_line(&record.args().to_string());
        let line = format!("[{seconds:7.3} {folder}] {message}\n");
        let _ = io::stderr().write_all(line.as_bytes());
    }

    fn flush(&self) {}
}

/// A message may hold a user's text, which must not act on the terminal.
fn on_one_line(message: &str) -> String {
    let mut line = String::new();
    for character in message.chars() {
        if character.is_control() {
            line.extend(character.escape_default());
        } else {
            line.push(character);
        }
    }
    line
}
