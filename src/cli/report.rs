//! `judge report`: merges saved runs, and reports them.

use std::path::PathBuf;

use anyhow::Result;

use super::context::Context;
use super::report_files::ReportArgs;
use crate::model::Exit;
use crate::report::merge;
use crate::report::terminal::Table;

#[derive(clap::Args)]
pub struct Args {
    /// The `--json` files of all the shards, or of one whole run
    #[arg(value_name = "RUN.json", required = true)]
    runs: Vec<PathBuf>,
    #[command(flatten)]
    reports: ReportArgs,
}

pub fn report(context: &Context, args: &Args) -> Result<Exit> {
    let reports = args.reports.prepare(context)?;
    let run = merge::merge(&args.runs)?;
    if run.students.is_empty() {
        Table::replay(reports.console, &run);
    }
    reports.publish(run, None)
}
