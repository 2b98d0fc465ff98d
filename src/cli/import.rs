//! `judge import`: copies problems of another format into the workspace.

use std::path::PathBuf;

use anyhow::Result;

use super::context::Context;
use crate::author::import;
use crate::model::Exit;
use crate::report::console::Console;
use crate::support::words::{counted, shell_word};
use crate::workspace::starter;

#[derive(clap::Args)]
pub struct Args {
    /// A Jutge download or .pbm folder, a Kattis package or an oj folder
    #[arg(value_name = "ZIP|DIR")]
    source: PathBuf,
    /// [default: the problem's own]
    #[arg(long)]
    id: Option<String>,
    /// The starter's language, for a problem with no solution [default: rs]
    #[arg(long, value_name = "EXT", value_parser = starter::extension)]
    lang: Option<String>,
}

pub fn import(context: &Context, args: &Args) -> Result<Exit> {
    let workspace = context.workspace()?;
    let extension = match &args.lang {
        Some(extension) => extension.clone(),
        None => starter::usual_extension(&workspace),
    };
    for problem in import::import(&workspace, &args.source, args.id.as_deref(), &extension)? {
        let id = &problem.id;
        let cases = counted(problem.cases, "case");
        let solutions = match problem.solutions {
            0 => "a starter".into(),
            count => counted(count, "solution"),
        };
        context.console.say(format!(
            "Imported {id} with {cases} and {solutions}. Next: judge run {}",
            shell_word(id)
        ));
        for note in &problem.notes {
            Console::warn(note);
        }
    }
    Ok(Exit::Success)
}
