use anyhow::Result;

use super::Context;
use super::init::announce;
use crate::author::scaffold::{self, Starter, StarterLanguage};
use crate::model::Exit;
use crate::support::words::shell_word;

#[derive(clap::Args)]
pub struct Args {
    id: String,
    /// The starter's language
    #[arg(long, value_name = "EXT", value_enum, default_value_t)]
    lang: StarterLanguage,
    /// The solution draws output.png
    #[arg(long)]
    image: bool,
}

pub fn new(context: &Context, args: &Args) -> Result<Exit> {
    let workspace = context.workspace()?;
    let written = scaffold::new_problem(&workspace, &args.id, Starter { language: args.lang, draws: args.image })?;
    announce(context, "wrote", &written);
    let has_cases = workspace.problem(&args.id).is_some_and(|problem| !problem.cases.is_empty());
    context.console.say(format!("Next: judge {} {}", if has_cases { "run" } else { "add" }, shell_word(&args.id)));
    Ok(Exit::Success)
}
