//! Builds many modules of one crate into one executable, which a variable tells which of them to run.
//!
//! When the crate does not compile, what is broken is cut out and the compiler runs again.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use super::module_tree::{self, Adoptions};
use super::package::{Package, TIME_LIMIT_FACTOR, Target};
use super::recipe::{Attempt, Order, Unbuilt};
use super::repairs::{self, Cause, Repairs};
use super::{Product, Products};
use crate::build::Failure;
use crate::build::cache::CacheEntry;
use crate::build::mirror::Mirror;
use crate::build::runnable::EXECUTABLE;
use crate::language::rust::entry::{self, EntryPoint};
use crate::language::rust::items;
use crate::language::source;
use crate::model::Program;
use crate::process::Supervisor;
use crate::support::files;

pub struct CrateBuild<'a> {
    pub package: &'a Package<'a>,
    pub targets: &'a [Target],
    /// The crate's `lib.rs` or `main.rs`.
    pub root: &'a Path,
    pub is_library: bool,
    /// It takes in the modules that no `mod` line reaches.
    pub adopts: bool,
}

struct Module<'a> {
    /// Its place in the batch.
    index: usize,
    program: &'a Program,
    /// The error says what it lacks.
    entry: Result<EntryPoint, String>,
}

/// What lasts from one run of the compiler to the next.
#[derive(Default)]
struct Progress {
    repairs: Repairs,
    adoptions: Adoptions,
    products: Products,
}

impl CrateBuild<'_> {
    /// Gives no product for a job that is not in this crate.
    pub fn make<'a>(
        &self,
        jobs: &[super::Job<'a>],
        supervisor: &mut Supervisor,
    ) -> Result<Products, Failure> {
        let module = |&(index, program): &super::Job<'a>| Module {
            index,
            program,
            entry: EntryPoint::of(program, &source::read(&program.main)),
        };
        let modules: Vec<_> = jobs.iter().map(module).collect();
        let mut progress = Progress::default();
        self.settle(modules.iter().collect(), &mut progress, supervisor)?;
        Ok(progress.products)
    }

    fn settle(
        &self,
        mut waiting: Vec<&Module<'_>>,
        progress: &mut Progress,
        supervisor: &mut Supervisor,
    ) -> Result<(), Failure> {
        while let Some(first) = waiting.first() {
            let folder = CacheEntry::of(first.program, &self.package.builder.disk).new_folder()?;
            let executable = &folder.path().join(EXECUTABLE);
            let attempt = match self.compile(&waiting, progress, executable, supervisor) {
                Ok(attempt) => attempt,
                Err(why) => {
                    progress.products.extend(
                        waiting
                            .iter()
                            .map(|it| (it.index, self.package.unbuilt(it.program, &why))),
                    );
                    break;
                }
            };
            let goes_on = match attempt.succeeded {
                true => self.collect(&attempt, executable, &waiting, progress),
                false => self.repair(&attempt, &waiting, progress),
            };
            waiting.retain(|module| !progress.products.contains_key(&module.index));
            match &waiting[..] {
                _ if goes_on => {}
                _ if attempt.succeeded => break,
                [only] => {
                    let failure = self.package.compile_error(&attempt.output, only.program);
                    progress
                        .products
                        .insert(only.index, self.failed(only, failure, &attempt, self.root));
                    break;
                }
                // An error with no place, such as the linker's, is found by halving.
                _ => {
                    let second_half = waiting.split_off(waiting.len() / 2);
                    self.settle(second_half, progress, supervisor)?;
                }
            }
        }
        Ok(())
    }

    fn main_file(&self) -> PathBuf {
        self.root.with_file_name("main of the judge.rs")
    }

    fn compile(
        &self,
        modules: &[&Module<'_>],
        Progress {
            repairs, adoptions, ..
        }: &Progress,
        executable: &Path,
        supervisor: &mut Supervisor,
    ) -> Result<Attempt, Unbuilt> {
        let (package, links_library) = (self.package, !self.is_library);
        let marks_unsafe = package
            .recipe(self.targets, links_library, false, supervisor)?
            .marks_unsafe_attributes();
        let mut endings = adoptions.lines.clone();
        let mut texts = BTreeMap::from([(self.main_file(), entry::crate_main())]);
        *endings.entry(self.root.to_owned()).or_default() += &entry::inclusion(&self.main_file());
        // A file that is adopted may name the library as a binary would.
        let library = self
            .targets
            .iter()
            .find(|it| it.is_library && self.is_library && !adoptions.lines.is_empty());
        texts.values_mut().for_each(|main| {
            main.extend(library.map(|it| format!("extern crate self as {};", it.name)))
        });
        for Module { program, entry, .. } in modules {
            let (Ok(entry), generated) = (entry, entry::file_of(&program.main)) else {
                continue;
            };
            if !texts.contains_key(&generated) {
                *endings.entry(program.main.clone()).or_default() += &entry::inclusion(&generated);
            }
            *texts.entry(generated).or_default() +=
                &entry.as_choice(&package.key_of(program), marks_unsafe);
        }
        for file in repairs.texts.keys().chain(endings.keys()) {
            let text = repairs.text_of(file);
            let text = if file == self.root {
                items::without_main(&text)
            } else {
                text
            };
            // An ending would join an unfinished item, and so show in the error about it.
            let ending = endings.get(file).filter(|_| items::is_finished(&text));
            texts.insert(file.clone(), text + ending.map_or("", String::as_str));
        }

        let mut mirror = Mirror::of(supervisor)?;
        texts
            .iter()
            .try_for_each(|(file, text)| mirror.replace(file, text))?;
        let time_limit = package.builder.time_limit * TIME_LIMIT_FACTOR;
        let permit = package.permit();
        let order = Order {
            source: self.root,
            mirror: &mirror,
            executable,
            time_limit,
            links_library,
            permit,
        };
        package.compile(&order, self.targets, supervisor)
    }

    /// Gives the executable to the modules that are in it. Says whether another run may take in more.
    fn collect(
        &self,
        attempt: &Attempt,
        executable: &Path,
        waiting: &[&Module<'_>],
        progress: &mut Progress,
    ) -> bool {
        let reached: HashSet<_> = attempt
            .read
            .files
            .iter()
            .map(|file| files::normalized(file))
            .collect();
        let mut own = attempt.read.clone();
        let generated: HashSet<_> = waiting
            .iter()
            .map(|module| entry::file_of(&module.program.main))
            .collect();
        own.files.retain(|file| !generated.contains(file));
        let (inputs, mut has_adopted) = (self.package.inputs(&own), false);
        for &module @ Module {
            index,
            program,
            entry,
        } in waiting
        {
            // The library's own sources are listed too, so only the generated file shows that the entry is in.
            let is_in = reached.contains(&if entry.is_ok() {
                entry::file_of(&program.main)
            } else {
                program.main.clone()
            });
            let has_lost_its_line = || {
                module_tree::parent_of(&program.main, self.root)
                    .is_some_and(|it| progress.repairs.texts.contains_key(&it))
            };
            let product = match entry {
                Ok(_) if is_in => Product {
                    result: self.package.keep_executable(program, executable),
                    inputs: inputs.clone(),
                },
                Err(why) if is_in => self.failed(
                    module,
                    Failure::of_source(format!("it has no entry: {why}")),
                    attempt,
                    self.root,
                ),
                _ => {
                    let is_wanted = self.adopts && (!program.has_main() || has_lost_its_line());
                    has_adopted |=
                        is_wanted && progress.adoptions.add(&program.main, self.root, &reached);
                    continue;
                }
            };
            progress.products.insert(*index, product);
        }
        has_adopted
    }

    /// Fails the modules that have errors, and cuts out what is broken. Says whether that changed anything.
    fn repair(&self, attempt: &Attempt, waiting: &[&Module<'_>], progress: &mut Progress) -> bool {
        let Progress {
            repairs, products, ..
        } = progress;
        let faults = repairs::faults(&attempt.errors, &attempt.recipe.folder, &self.main_file());
        let causes: BTreeMap<_, _> = faults
            .iter()
            .map(|(file, fault)| (file, repairs.cause(file, fault)))
            .collect();
        let mut has_changed = false;
        for module @ Module {
            index,
            program,
            entry,
        } in waiting.iter().copied()
        {
            let generated = entry::file_of(&program.main);
            let cause = match (causes.get(&program.main), faults.get(&generated), entry) {
                (Some(cause), ..) => cause.clone(),
                (None, Some(fault), Ok(entry)) => Cause {
                    file: program.main.clone(),
                    output: entry.explain(&fault.output),
                },
                _ => continue,
            };
            products.insert(
                *index,
                self.failed(
                    module,
                    self.failure(program, &cause, attempt),
                    attempt,
                    &cause.file,
                ),
            );
            has_changed = true;
        }
        for (file, cause) in causes.into_iter().filter(|(file, _)| file.is_file()) {
            has_changed |= repairs.cut(file, &faults[file], cause, self.root);
        }
        has_changed
    }

    fn failure(
        &self,
        program: &Program,
        Cause { file, output }: &Cause,
        attempt: &Attempt,
    ) -> Failure {
        let mut failure = self
            .package
            .compile_error(attempt.recipe.cause(file, output), program);
        if let Failure::Compile { detail, .. } = &mut failure
            && *file != program.main
        {
            detail.hints.insert(
                0,
                format!(
                    "it uses {}, which does not compile",
                    files::shown(file, &self.package.builder.disk.root)
                ),
            );
        }
        failure
    }

    /// `culprit` is the file most likely to mend it.
    fn failed(
        &self,
        module: &Module<'_>,
        failure: Failure,
        attempt: &Attempt,
        culprit: &Path,
    ) -> Product {
        let mut read = attempt.read.clone();
        read.files
            .extend([module.program.main.clone(), culprit.to_owned()]);
        self.package.failed(failure, self.package.inputs(&read))
    }
}
