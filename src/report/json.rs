//! Writes and reads the files in JSON.

use std::fs::File;
use std::io;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::de::DeserializeOwned;

use crate::model::{BENCH_FORMAT, Run, SCHEMA, Size, Timings};
use crate::support::clean;

const MAX_SIZE: Size = Size::mib(512);

pub fn render(run: &Run) -> Result<String> {
    Ok(serde_json::to_string_pretty(run)? + "\n")
}

pub fn read_run(path: &Path) -> Result<Run> {
    let run: Run = read(path, "it is not a report from `judge run --json`")?;
    ensure!(
        run.schema == SCHEMA,
        "this judge reads schema {SCHEMA}, not {}",
        run.schema
    );
    Ok(run)
}

pub fn read_timings(path: &Path) -> Result<Timings> {
    let timings: Timings = read(path, "it is not a file from `judge bench --save`")?;
    ensure!(
        timings.bench == BENCH_FORMAT,
        "this judge reads format {BENCH_FORMAT}, not {}",
        timings.bench
    );
    Ok(timings)
}

fn read<T: DeserializeOwned>(path: &Path, complaint: &'static str) -> Result<T> {
    let file = File::open(path)?;
    ensure!(
        file.metadata()?.len() <= MAX_SIZE.0,
        "it is over the limit of {MAX_SIZE} for a report"
    );
    // Results are read from text elsewhere too, and a second way would compile their readers twice.
    let text = io::read_to_string(clean::decoded(file)?).context(complaint)?;
    serde_json::from_str(&text).context(complaint)
}
