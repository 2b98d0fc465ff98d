use anyhow::Result;

use super::Context;
use super::init::announce;
use crate::author::scaffold;
use crate::model::Exit;
use crate::support::words::shell_word;
use crate::workspace::Layout;
use crate::workspace::numbers::Numbered;
use crate::workspace::starter;

#[derive(clap::Args)]
pub struct Args {
    id: String,
    /// The starter's language: rs, cc, cpp, py, or that of a template in problems/_templates [default: rs]
    #[arg(long, value_name = "EXT", value_parser = starter::extension)]
    lang: Option<String>,
    /// The solution draws output.png
    #[arg(long)]
    image: bool,
}

pub fn new(context: &Context, args: &Args) -> Result<Exit> {
    let workspace = context.workspace()?;
    announce(
        context,
        "wrote",
        &scaffold::new_problem(&workspace, &args.id, args.lang.clone(), args.image)?,
    );
    let number = Numbered::exactly(&args.id).filter(|_| workspace.layout == Layout::Collection);
    let has_cases = workspace
        .problem(&args.id)
        .is_some_and(|problem| !problem.cases.is_empty());
    context.console.say(match number {
        Some(number) => format!("Next: judge run {number}"),
        None => format!(
            "Next: judge {} {}",
            if has_cases { "run" } else { "add" },
            shell_word(&args.id)
        ),
    });
    Ok(Exit::Success)
}
