//! Makes and keeps compiled headers and objects. Each has a folder, which appears whole and never changes.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use crate::build::runnable::{EXECUTABLE, Placeholders};
use crate::build::toolchain::{self, Toolchain};
use crate::build::{Builder, depfile};
use crate::inputs::{Aspect, Disk, Inputs};
use crate::model::{Program, Size};
use crate::process::{Command, Job, Right, Supervisor};
use crate::store::record;
use crate::support::digest::{Digest, Hasher};
use crate::support::{files, space};

/// None is made while they take more than this, and pruning brings them back below it.
const MAX_SIZE: Size = Size::mib(300);
/// What even the smallest counts as, so that their number is bounded too.
const LEAST_SIZE: Size = Size::mib(4);
const RECORD: &str = "record";

pub struct Store {
    folder: PathBuf,
    /// Those that this command has found or made.
    known: Mutex<HashMap<Digest, State>>,
}

/// A text to compile with a program's own command.
pub struct Piece<'a> {
    pub program: &'a Program,
    pub compiler: &'a Path,
    pub toolchain: &'a Toolchain,
    /// Otherwise it becomes an object.
    pub is_header: bool,
    pub text: String,
}

#[derive(Clone)]
pub enum State {
    Absent,
    /// By another worker. Nobody waits for it.
    Making,
    Ready(Arc<Compiled>),
    /// It does not compile.
    Unusable,
}

pub struct Compiled {
    pub path: PathBuf,
    /// A build that uses it depends on these too.
    pub inputs: Inputs,
    read: Vec<OsString>,
}

#[derive(Serialize, Deserialize)]
struct Record {
    /// Its name and its digest.
    product: Option<(String, Digest)>,
    /// The system's headers that it holds.
    read: Vec<OsString>,
    inputs: Inputs,
}

impl Piece<'_> {
    pub fn key(&self) -> Digest {
        Hasher::default()
            .digest(self.toolchain.digest)
            .value(&(self.is_header, &self.text))
            .finish()
    }

    fn make_in(
        &self,
        folder: &Path,
        builder: &Builder,
        supervisor: &mut Supervisor,
    ) -> Option<Record> {
        let (source, product, kind) = match self.is_header {
            true => ("headers.h", "headers.h.gch", "-xc++-header"),
            false => ("piece.cc", "piece.o", "-xc++"),
        };
        fs::write(folder.join(source), &self.text).ok()?;
        let words = self.program.language.build_command().into_iter().skip(1);
        let words = words.flat_map(|word| {
            if word == "{sources}" {
                vec![kind.into(), source.into()]
            } else {
                vec![word]
            }
        });
        let words: Vec<_> = words
            .chain(["-c", "-MD", "-MF", "{depfile}"].map(String::from))
            .collect();
        let places = Placeholders::new(self.program, folder, folder);
        let args = [self.compiler.into()]
            .into_iter()
            .chain(places.expand(&words, None))
            .collect();
        // Others will use it, so it may read nothing of this program's.
        let permit = self
            .toolchain
            .permit
            .clone()
            .map(|permit| permit.with(folder, Right::Write));
        let command = Command {
            args,
            env: toolchain::environment(permit.as_ref(), places.environment(None)),
        };
        let job = toolchain::job(command, builder.time_limit, folder, permit.as_ref());
        let outcome = supervisor
            .run(Job {
                is_observed: true,
                ..job
            })
            .ok()?;
        if outcome.stopped.is_some() {
            return None;
        }

        let is_made = outcome.succeeded()
            && fs::rename(folder.join(EXECUTABLE), folder.join(product)).is_ok();
        let reported = depfile::read(&places.depfile());
        let mut inputs = Inputs::default();
        reported.add_to(&mut inputs, folder, &builder.disk);
        inputs.add_compiler_reads(outcome.reads, Aspect::Content, &builder.disk);
        let read = reported
            .files
            .into_iter()
            .filter(|file| file.is_absolute())
            .map(OsString::from)
            .collect();
        let digest = is_made
            .then(|| Digest::of_file(&folder.join(product)))
            .transpose()
            .ok()?;
        Some(Record {
            product: digest.map(|digest| (product.into(), digest)),
            read,
            inputs,
        })
    }
}

impl Compiled {
    /// `<iostream>` brings `<string>` with it.
    pub fn holds(&self, header: &str) -> bool {
        self.read
            .iter()
            .any(|file| Path::new(file).ends_with(header))
    }
}

impl Record {
    fn state_in(self, folder: &Path) -> State {
        let compiled = |(name, _)| {
            Arc::new(Compiled {
                path: folder.join(name),
                inputs: self.inputs,
                read: self.read,
            })
        };
        self.product
            .map(compiled)
            .map_or(State::Unusable, State::Ready)
    }
}

impl State {
    pub fn ready(self) -> Option<Arc<Compiled>> {
        if let Self::Ready(compiled) = self {
            Some(compiled)
        } else {
            None
        }
    }
}

impl Store {
    pub fn new(folder: PathBuf) -> Self {
        Self {
            folder,
            known: Mutex::default(),
        }
    }

    pub fn state(&self, key: Digest, disk: &Disk) -> State {
        let known = self.known.lock().unwrap().get(&key).cloned();
        known.unwrap_or_else(|| {
            let found = self.load(key, disk).unwrap_or(State::Absent);
            self.known
                .lock()
                .unwrap()
                .entry(key)
                .or_insert(found)
                .clone()
        })
    }

    /// `None` when it is missing, damaged or out of date.
    fn load(&self, key: Digest, disk: &Disk) -> Option<State> {
        let folder = self.folder.join(key.to_string());
        let record =
            record::load::<Record>(&folder.join(RECORD)).filter(|it| it.inputs.is_current(disk))?;
        let _ =
            File::open(folder.join(RECORD)).and_then(|file| file.set_modified(SystemTime::now()));
        let is_intact = |(name, digest): &(String, Digest)| {
            Digest::of_file(&folder.join(name)).ok() == Some(*digest)
        };
        record
            .product
            .iter()
            .all(is_intact)
            .then(|| record.state_in(&folder))
    }

    pub fn get_or_make(
        &self,
        piece: &Piece<'_>,
        builder: &Builder,
        supervisor: &mut Supervisor,
    ) -> Option<Arc<Compiled>> {
        let key = piece.key();
        self.state(key, &builder.disk);
        match self.known.lock().unwrap().get_mut(&key)? {
            state @ State::Absent => *state = State::Making,
            other => return other.clone().ready(),
        }
        let mut make = || {
            fs::create_dir_all(&self.folder).ok()?;
            let used: u64 = files::entries(&self.folder)
                .map(|folder| size_of(&folder))
                .sum();
            // The solutions' own builds have the first claim on the disk.
            let has_room = used < MAX_SIZE.0 && space::free_bytes(&self.folder) > 2 * MAX_SIZE.0;
            let new = has_room.then(|| tempfile::tempdir_in(&self.folder).ok())??;
            let record = piece.make_in(new.path(), builder, supervisor)?;
            record::save(&new.path().join(RECORD), &record).ok()?;
            let folder = self.folder.join(key.to_string());
            files::discard(&folder);
            fs::rename(new.path(), &folder).ok()?;
            Some(record.state_in(&folder))
        };
        let made = make().unwrap_or(State::Unusable);
        self.known.lock().unwrap().insert(key, made.clone());
        made.ready()
    }

    /// Drops those that have gone unused for longest, and any that a killed judge left unfinished.
    pub fn prune(&self) {
        let last_use = |folder: &Path| {
            folder
                .join(RECORD)
                .metadata()
                .and_then(|record| record.modified())
                .ok()
        };
        let mut folders: Vec<_> = files::entries(&self.folder)
            .map(|folder| (Reverse(last_use(&folder)), folder))
            .collect();
        folders.sort();
        let mut kept = 0;
        for (Reverse(last_use), folder) in folders {
            kept += size_of(&folder);
            if last_use.is_none() || kept >= MAX_SIZE.0 {
                files::discard(&folder);
            }
        }
    }
}

fn size_of(folder: &Path) -> u64 {
    files::entries(folder)
        .flat_map(|file| file.metadata())
        .map(|file| file.len())
        .sum::<u64>()
        .max(LEAST_SIZE.0)
}
