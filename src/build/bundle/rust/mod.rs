//! Bundles Rust.
//!
//! The bundle's root is that of the solution's crate, so `crate::` and `super::` mean what they did.
//! Each library becomes a module there. `crates.rs` reads the manifests, `tree.rs` the modules,
//! `usage.rs` chooses what to keep, and `writer.rs` writes that.

mod crates;
mod edits;
mod parts;
mod tokens;
mod tree;
mod usage;
mod writer;

use anyhow::{Result, anyhow};

use self::crates::{Crates, MAIN_CRATE};
use self::tree::{ROOT, Tree};
use self::usage::Usage;
use super::reader::Reader;
use super::text::Bundle;
use crate::language::rust::entry::EntryPoint;
use crate::language::{rust, source};
use crate::model::Program;

pub fn bundle(program: &Program, mut reader: Reader<'_>) -> Result<Bundle> {
    let crates = Crates::of(program, &mut reader)?;
    let mut tree = Tree::around(&program.main, crates, reader);
    let usage = Usage::of(&mut tree)?;
    let entry_point = if tree.solution == ROOT {
        rust::entry_point(program)
    } else {
        let found = EntryPoint::of(program, &source::read(&program.main));
        Some(found.map_err(|why| anyhow!("{why}"))?)
    };
    let mut bundle = writer::write(&mut tree, &usage, entry_point.as_ref())?;

    for (name, file) in &usage.registry_crates {
        let hint = format!(
            "{file} uses the crate `{name}`, which comes from a registry and is never copied in"
        );
        bundle.hints.push((format!("`{name}`"), hint));
    }
    let has_2024_code = tree.crates.all[MAIN_CRATE].edition == "2024";
    if has_2024_code && !program.language.build.contains(&"2024".into()) {
        let hint = "its crate is of edition 2024; if the site has that, add `--compiler rust2024`";
        bundle.hints.push(("2024".into(), hint.into()));
    }
    Ok(bundle)
}
