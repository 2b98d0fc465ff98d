//! Shortens a build by GCC with a quicker linker, and with units that were compiled beforehand.
//!
//! Once three builds have begun with the same `#include` lines, those lines are precompiled.
//!
//! A build that fails with these shortcuts runs again without them. So they never cause a CE, or
//! change its message.

mod cache;
mod counts;
mod unit;

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use self::cache::{CompiledUnit, UnitCache};
use self::counts::HeaderCounts;
use self::unit::{SharedUnit, UnitCompiler};
use super::context::BuildContext;
use super::toolchain::{self, Toolchain};
use crate::inputs::Inputs;
use crate::language::gcc;
use crate::model::{Language, Program};
use crate::process::{Right, Supervisor};
use crate::sandbox::SandboxAccess;
use crate::store::{Entry, Store};

pub struct Precompiled {
    counts: HeaderCounts,
    cache: UnitCache,
}

/// Changes to a build's command.
#[derive(Default)]
pub struct Shortcuts {
    pub flags: Vec<OsString>,
    /// To build with in place of the judge's own sources.
    pub extras: Vec<PathBuf>,
    /// What the units were compiled from.
    pub inputs: Inputs,
    compiled_header: Option<PathBuf>,
}

impl Precompiled {
    pub fn new(store: &Store) -> Self {
        Self {
            counts: HeaderCounts::new(store.path(Entry::HeaderCounts)),
            cache: UnitCache::new(store.plain_path(Entry::Precompiled)),
        }
    }

    /// `None` for a build that must run as it is. `extras` are the judge's own sources.
    pub fn shortcuts(
        &self,
        program: &Program,
        toolchain: &Toolchain,
        extras: &[PathBuf],
        context: BuildContext<'_>,
        supervisor: &mut Supervisor,
    ) -> Option<Shortcuts> {
        let compiler = UnitCompiler {
            path: &toolchain.gnu_compiler()?.path,
            program,
            toolchain,
            context,
        };
        let headers = gcc::precompilable_headers(program)?;
        let mut shortcuts = Shortcuts::default();
        shortcuts.flags.push("-pipe".into());
        // With a precompiled header, this linker saves a fifth of a small build.
        if toolchain::find("ld.gold", program, &context.disk.root).is_ok() {
            shortcuts.flags.push("-fuse-ld=gold".into());
        }
        if !has_an_include_path(&program.language)
            && let Some(header) = self.longest_header(&headers, &compiler, supervisor)
        {
            shortcuts.add_header(&header);
        }
        for source in extras {
            match self.object_of(source, &compiler, supervisor) {
                Some(object) => shortcuts.add_object(&object),
                None => shortcuts.extras.push(source.clone()),
            }
        }
        Some(shortcuts)
    }

    pub fn finish(&self) {
        self.counts.save();
    }

    pub fn prune(&self) {
        self.cache.prune();
    }

    /// The longest run of these first headers that has been compiled, or is now due.
    fn longest_header(
        &self,
        headers: &[String],
        compiler: &UnitCompiler<'_>,
        supervisor: &mut Supervisor,
    ) -> Option<Arc<CompiledUnit>> {
        let units: Vec<_> = (1..=headers.len())
            .map(|count| SharedUnit::of_headers(&headers[..count]))
            .collect();
        let keys: Vec<_> = units.iter().map(|unit| compiler.key_of(unit)).collect();
        let due = self.counts.add_build(&keys);
        for (index, &key) in keys.iter().enumerate().rev() {
            if let Some(compiled) = self.cache.get(key, compiler.context.disk) {
                return Some(compiled);
            }
            if Some(key) != due {
                continue;
            }
            let mut shorter_keys = keys[..index].iter().rev();
            let shorter = shorter_keys.find_map(|&it| self.cache.get(it, compiler.context.disk));
            if let Some(shorter) = &shorter
                && headers[..=index].iter().all(|name| shorter.holds(name))
            {
                return Some(shorter.clone());
            }
            return self
                .cache
                .get_or_compile(&units[index], compiler, supervisor)
                .or(shorter);
        }
        None
    }

    fn object_of(
        &self,
        source: &Path,
        compiler: &UnitCompiler<'_>,
        supervisor: &mut Supervisor,
    ) -> Option<Arc<CompiledUnit>> {
        let unit = SharedUnit::Object(fs::read_to_string(source).ok()?);
        self.cache.get_or_compile(&unit, compiler, supervisor)
    }
}

/// With such a path, one of the user's own files might stand in for a system's header.
fn has_an_include_path(language: &Language) -> bool {
    ["CPATH", "CPLUS_INCLUDE_PATH"]
        .into_iter()
        .any(|name| language.env.contains_key(name) || std::env::var_os(name).is_some())
}

impl Shortcuts {
    pub fn add_to_access(&self, mut access: SandboxAccess) -> SandboxAccess {
        let files = self.extras.iter().chain(&self.compiled_header);
        for folder in files.filter_map(|file| file.parent()) {
            access = access.with(folder, Right::Read);
        }
        access
    }

    /// Whether the shortcuts may have caused a failure with this output, or changed its words.
    pub fn may_have_affected(&self, output: &str) -> bool {
        let quotes_a_source = output.contains(" | ");
        let reached_the_linker = output.contains("collect2");
        self.compiled_header.is_some() || !quotes_a_source || reached_the_linker
    }

    fn add_header(&mut self, header: &CompiledUnit) {
        // The compiler is given the header's text, and takes the compiled one that lies beside it.
        self.flags.push("-include".into());
        self.flags.push(header.path.with_extension("").into());
        self.inputs.extend(&header.inputs);
        self.compiled_header = Some(header.path.clone());
    }

    fn add_object(&mut self, object: &CompiledUnit) {
        self.extras.push(object.path.clone());
        self.inputs.extend(&object.inputs);
    }
}
