//! `judge new`: starts a problem.

use anyhow::Result;

use super::context::Context;
use crate::author::scaffold;
use crate::model::Exit;
use crate::support::words::shell_word;
use crate::workspace::numbers::Numbered;
use crate::workspace::starter::{self, StarterKind};
use crate::workspace::{Layout, Workspace};

#[derive(clap::Args)]
pub struct Args {
    id: String,
    /// The starter's language: rs, cc, cpp, py, or that of a template in problems/_templates
    /// [default: rs]
    #[arg(long, value_name = "EXT", value_parser = starter::extension)]
    lang: Option<String>,
    /// The solution draws output.png
    #[arg(long)]
    image: bool,
}

pub fn new(context: &Context, args: &Args) -> Result<Exit> {
    let workspace = context.workspace()?;
    let kind = if args.image {
        StarterKind::Image
    } else {
        StarterKind::Text
    };
    let saved = scaffold::new_problem(&workspace, &args.id, args.lang.clone(), kind)?;
    context.announce_saved(&saved);
    let command = next_command(&workspace, &args.id);
    context.console.say(format!("Next: {command}"));
    Ok(Exit::Success)
}

fn next_command(workspace: &Workspace, id: &str) -> String {
    if workspace.layout == Layout::Collection
        && let Some(number) = Numbered::exactly(id)
    {
        return format!("judge run {number}");
    }
    let verb = match workspace.problem(id) {
        Some(problem) if !problem.cases.is_empty() => "run",
        _ => "add",
    };
    format!("judge {verb} {}", shell_word(id))
}
