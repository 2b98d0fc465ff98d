use anyhow::Result;

use super::Context;
use crate::model::Exit;
use crate::store::{Entry, Store};
use crate::support::files;
use crate::workspace::root_around;

/// It reads no settings, so it works however broken they are.
pub fn clean(context: &Context) -> Result<Exit> {
    let emptied = Vec::from_iter(Store::all_existing(root_around(&context.folder)));
    for store in &emptied {
        store.clean()?;
        let folder = store.folder();
        let kept = if store.path(Entry::Replaced).exists() {
            ", but for the old cases in replaced/"
        } else {
            ""
        };
        context.console.say(format!(
            "Emptied {}{kept}.",
            files::shown(folder, &context.folder)
        ));
    }
    if emptied.is_empty() {
        context.console.say("There is nothing to clean.");
    }
    Ok(Exit::Success)
}
