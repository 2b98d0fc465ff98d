//! Shortens a build by GCC with a quicker linker, and with pieces that were compiled beforehand.
//!
//! A build that fails with these is run again without them, so they never cause a CE or change its message.

mod demand;
mod store;

use std::ffi::OsString;
use std::path::PathBuf;

use self::demand::Demand;
use self::store::{Piece, State, Store};
use super::Builder;
use super::cache::CacheEntry;
use super::toolchain::{self, Toolchain};
use crate::inputs::Inputs;
use crate::language::gcc;
use crate::model::Program;
use crate::process::{Right, Supervisor};
use crate::sandbox::Permit;

const QUICK_LINKER: [&str; 2] = ["ld.gold", "-fuse-ld=gold"];

pub struct Precompiled {
    demand: Demand,
    store: Store,
}

/// Changes to a build's command.
pub struct Shortcuts {
    /// They go first, so that the user's own flags win.
    pub flags: Vec<OsString>,
    /// In place of the judge's own sources.
    pub extras: Vec<PathBuf>,
    /// The compiled one.
    header: Option<PathBuf>,
    /// What the pieces were compiled from.
    pub inputs: Inputs,
}

impl Precompiled {
    pub fn new(folder: PathBuf) -> Self {
        Self {
            demand: Demand::new(folder.with_extension("demand")),
            store: Store::new(folder),
        }
    }

    pub fn finish(&self) {
        self.demand.save();
    }

    pub fn prune(&self) {
        self.store.prune();
    }
}

impl Shortcuts {
    /// Adds the pieces that they use.
    pub fn open_to(&self, permit: Permit) -> Permit {
        let folders = self
            .extras
            .iter()
            .chain(&self.header)
            .filter_map(|piece| piece.parent());
        folders.fold(permit, |permit, folder| permit.with(folder, Right::Read))
    }

    /// Whether they may have caused a failure with this output, or changed its words.
    pub fn may_matter_to(&self, output: &[u8]) -> bool {
        let has = |mark: &str| memchr::memmem::find(output, mark.as_bytes()).is_some();
        // With no header, they play no part in an error that quotes a line of source and never reached the linker.
        self.header.is_some() || !has(" | ") || has("collect2")
    }
}

impl Builder {
    /// Call it for each program that is about to be built, so that the first of many can compile their headers.
    pub(super) fn foresee(&self, program: &Program) {
        if program.is_linkable() && !CacheEntry::of(program, &self.disk).has_been_built() {
            let headers = gcc::precompilable_headers(program).unwrap_or_default();
            self.precompiled.demand.foresee(&program.language, &headers);
        }
    }

    /// `None` for a build that must be run as it is. `is_edit` says that the program has been built before.
    pub(super) fn shortcuts(
        &self,
        program: &Program,
        toolchain: &Toolchain,
        extras: &[PathBuf],
        is_edit: bool,
        supervisor: &mut Supervisor,
    ) -> Option<Shortcuts> {
        let compiler = &toolchain.compiler.as_ref().filter(|tool| tool.is_gnu)?.path;
        let mut headers = gcc::precompilable_headers(program)?;
        // One of the user's own files might then stand in for a system's header.
        let is_set = |name: &str| {
            program.language.env.contains_key(name) || std::env::var_os(name).is_some()
        };
        if ["CPATH", "CPLUS_INCLUDE_PATH"].into_iter().any(is_set) {
            headers.clear();
        }
        let Precompiled { demand, store } = &self.precompiled;
        let piece = |is_header: bool, text: String| Piece {
            program,
            compiler,
            toolchain,
            is_header,
            text,
        };
        let header = |count: usize| {
            piece(
                true,
                headers[..count]
                    .iter()
                    .map(|name| format!("#include <{name}>\n"))
                    .collect(),
            )
        };

        // The longest run of its first headers that has been compiled, or one that is worth compiling now.
        let keys: Vec<_> = (1..=headers.len())
            .map(|count| header(count).key())
            .collect();
        let is_there = |count: &usize| {
            matches!(
                store.state(keys[count - 1], &self.disk),
                State::Ready(_) | State::Making
            )
        };
        let longest = (1..=headers.len()).rfind(is_there);
        let ready = keys
            .iter()
            .rev()
            .find_map(|&key| store.state(key, &self.disk).ready());
        let adds_some = |count: usize| {
            !ready
                .as_ref()
                .is_some_and(|it| headers[..count].iter().all(|name| it.holds(name)))
        };
        let wanted = demand
            .note(&program.language, &headers, is_edit, longest.is_some())
            .filter(|&it| Some(it) > longest && adds_some(it));
        let header = wanted
            .and_then(|count| store.get_or_make(&header(count), self, supervisor))
            .or(ready);

        let mut inputs = header
            .as_ref()
            .map(|compiled| compiled.inputs.clone())
            .unwrap_or_default();
        let mut object = |source: &PathBuf| {
            let compiled = store.get_or_make(
                &piece(false, std::fs::read_to_string(source).ok()?),
                self,
                supervisor,
            )?;
            inputs.extend(&compiled.inputs);
            Some(compiled)
        };
        let extras = extras
            .iter()
            .map(|source| object(source).map_or(source.clone(), |it| it.path.clone()))
            .collect();
        let mut flags = vec!["-pipe".into()];
        flags.extend(
            toolchain::find(QUICK_LINKER[0], program, &self.disk.root)
                .map(|_| QUICK_LINKER[1].into()),
        );
        // The compiler is given the header's text, and takes the compiled one that lies beside it.
        flags.extend(
            header
                .iter()
                .flat_map(|compiled| ["-include".into(), compiled.path.with_extension("").into()]),
        );
        Some(Shortcuts {
            flags,
            extras,
            inputs,
            header: header.map(|compiled| compiled.path.clone()),
        })
    }
}
