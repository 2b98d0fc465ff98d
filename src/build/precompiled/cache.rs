//! Keeps compiled headers and objects. Each has a folder, which appears whole and never changes.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use super::unit::{SharedUnit, UnitCompiler, UnitRecord};
use crate::inputs::{Disk, Inputs};
use crate::model::Size;
use crate::process::Supervisor;
use crate::store::{prune, record};
use crate::support::digest::Digest;
use crate::support::{files, space};

/// No unit is compiled while they take more than this. Pruning brings them back below it.
const MAX_SIZE: Size = Size::mib(300);
/// What even the smallest unit counts as, so that their number is bounded too.
const LEAST_SIZE: Size = Size::mib(4);
const RECORD: &str = "record";

pub struct UnitCache {
    folder: PathBuf,
    /// By key, the units that this command has looked for.
    states: Mutex<HashMap<Digest, UnitState>>,
}

pub struct CompiledUnit {
    pub path: PathBuf,
    /// A build that uses the unit depends on these too.
    pub inputs: Inputs,
    headers: Vec<OsString>,
}

#[derive(Clone)]
enum UnitState {
    Absent,
    /// The unit does not compile, or another worker is compiling it. Nobody waits for that.
    Unavailable,
    Ready(Arc<CompiledUnit>),
}

impl UnitCache {
    pub fn new(folder: PathBuf) -> Self {
        Self {
            folder,
            states: Mutex::default(),
        }
    }

    pub fn get(&self, key: Digest, disk: &Disk) -> Option<Arc<CompiledUnit>> {
        if let Some(state) = self.states.lock().unwrap().get(&key) {
            return state.ready();
        }
        let loaded = self.load(key, disk);
        let mut states = self.states.lock().unwrap();
        states.entry(key).or_insert(loaded).ready()
    }

    pub fn get_or_compile(
        &self,
        unit: &SharedUnit,
        compiler: &UnitCompiler<'_>,
        supervisor: &mut Supervisor,
    ) -> Option<Arc<CompiledUnit>> {
        let key = compiler.key_of(unit);
        self.get(key, compiler.context.disk);
        match self.states.lock().unwrap().get_mut(&key)? {
            state @ UnitState::Absent => *state = UnitState::Unavailable,
            state => return state.ready(),
        }
        let state = self.compile(unit, compiler, supervisor)?;
        self.states.lock().unwrap().insert(key, state.clone());
        state.ready()
    }

    pub fn prune(&self) {
        // A judge that was killed may have left a folder with no record.
        prune::keep_only(&self.folder, |folder| folder.join(RECORD).exists());
        prune::keep_newest_within(files::entries(&self.folder).collect(), MAX_SIZE.0, size_of);
    }

    fn load(&self, key: Digest, disk: &Disk) -> UnitState {
        let folder = self.folder_of(key);
        let Some(record) = record::load::<UnitRecord>(&folder.join(RECORD)) else {
            return UnitState::Absent;
        };
        if !record.inputs.is_current(disk) {
            log::debug!("not using {}: what it read has changed", folder.display());
            return UnitState::Absent;
        }
        if let Some((name, digest)) = &record.product
            && Digest::of_file(&folder.join(name)).ok() != Some(*digest)
        {
            log::debug!("not using {}: it is damaged", folder.display());
            return UnitState::Absent;
        }
        prune::note_use(&folder);
        UnitState::of(record, &folder)
    }

    fn compile(
        &self,
        unit: &SharedUnit,
        compiler: &UnitCompiler<'_>,
        supervisor: &mut Supervisor,
    ) -> Option<UnitState> {
        fs::create_dir_all(&self.folder).ok()?;
        if !self.has_room() {
            log::debug!(
                "precompiling nothing: {} has no room",
                self.folder.display()
            );
            return None;
        }
        let scratch = tempfile::tempdir_in(&self.folder).ok()?;
        let record = compiler.compile(unit, scratch.path(), supervisor)?;
        record::save(&scratch.path().join(RECORD), &record).ok()?;
        let folder = self.folder_of(compiler.key_of(unit));
        files::discard(&folder);
        fs::rename(scratch.path(), &folder).ok()?;
        Some(UnitState::of(record, &folder))
    }

    /// The solutions' own builds have the first claim on the disk.
    fn has_room(&self) -> bool {
        let used: u64 = files::entries(&self.folder).map(|it| size_of(&it)).sum();
        used < MAX_SIZE.0 && space::free_bytes(&self.folder) > 2 * MAX_SIZE.0
    }

    fn folder_of(&self, key: Digest) -> PathBuf {
        self.folder.join(key.to_string())
    }
}

impl CompiledUnit {
    /// A header may come with another, as `<string>` does with `<iostream>`.
    pub fn holds(&self, header: &str) -> bool {
        self.headers
            .iter()
            .any(|file| Path::new(file).ends_with(header))
    }
}

impl UnitState {
    fn of(record: UnitRecord, folder: &Path) -> Self {
        let Some((name, _)) = record.product else {
            return Self::Unavailable;
        };
        Self::Ready(Arc::new(CompiledUnit {
            path: folder.join(name),
            inputs: record.inputs,
            headers: record.headers,
        }))
    }

    fn ready(&self) -> Option<Arc<CompiledUnit>> {
        match self {
            Self::Ready(compiled) => Some(compiled.clone()),
            Self::Absent | Self::Unavailable => None,
        }
    }
}

fn size_of(folder: &Path) -> u64 {
    let files = files::entries(folder).flat_map(|file| file.metadata());
    let bytes: u64 = files.map(|file| file.len()).sum();
    bytes.max(LEAST_SIZE.0)
}
