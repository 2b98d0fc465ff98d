use anyhow::Result;

use super::Context;
use crate::model::Exit;
use crate::support::files;
use crate::workspace::{root_around, state};

/// It reads no settings, so it works however broken they are.
pub fn clean(context: &Context) -> Result<Exit> {
    let emptied = state::clean(root_around(&context.folder))?;
    for folder in &emptied {
        let kept = if folder.join(state::REPLACED).exists() { ", but for the old cases in replaced/" } else { "" };
        context.console.say(format!("Emptied {}{kept}.", files::shown(folder, &context.folder)));
    }
    if emptied.is_empty() {
        context.console.say("There is nothing to clean.");
    }
    Ok(Exit::Success)
}
