//! `judge clean`: empties the store.

use anyhow::Result;

use super::context::Context;
use crate::model::Exit;
use crate::store::{Entry, Store};
use crate::support::files;
use crate::workspace::root_around;

/// The command reads no settings, so it works however broken they are.
pub fn clean(context: &Context) -> Result<Exit> {
    let stores = Vec::from_iter(Store::all_existing(root_around(&context.folder)));
    if stores.is_empty() {
        context.console.say("There is nothing to clean.");
    }
    for store in &stores {
        store.clean()?;
        let folder = files::shown(store.folder(), &context.folder);
        let exception = if store.path(Entry::Replaced).exists() {
            ", but for the old cases in replaced/"
        } else {
            ""
        };
        context.console.say(format!("Emptied {folder}{exception}."));
    }
    Ok(Exit::Success)
}
