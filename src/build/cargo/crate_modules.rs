//! Builds many modules of one crate into one executable. A variable tells it which of them to run.
//!
//! When the crate does not compile, what is broken is cut out, and the compiler runs again.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::capture::NoCommand;
use super::module_tree::{self, Adoptions};
use super::products::{self, Member, Products};
use super::repairs::{self, Culprit, Repairs};
use super::rustc::{Rustc, RustcJob, RustcRun};
use crate::build::cache::{CacheEntry, Product};
use crate::build::failure::Failure;
use crate::build::mirror::Mirror;
use crate::build::placeholders::EXECUTABLE;
use crate::language::rust::entry::{self, EntryPoint};
use crate::language::rust::items;
use crate::language::{NoEntry, source};
use crate::model::Program;
use crate::process::Supervisor;
use crate::support::files;

pub struct CrateBuild<'a> {
    pub rustc: Rustc<'a>,
    /// The crate's `lib.rs` or `main.rs`.
    pub root: &'a Path,
    /// The crate takes in the modules that no `mod` line reaches.
    pub adopts_strays: bool,
}

struct SolutionModule<'a> {
    /// In the batch.
    index: usize,
    program: &'a Program,
    entry_point: Result<EntryPoint, NoEntry>,
}

/// What lasts from one run of the compiler to the next.
#[derive(Default)]
struct CrateState {
    repairs: Repairs,
    adoptions: Adoptions,
    products: Products,
}

impl CrateBuild<'_> {
    /// Gives no product for a program that is not in this crate.
    pub fn compile(
        &self,
        members: &[Member<'_>],
        supervisor: &mut Supervisor,
    ) -> Result<Products, Failure> {
        let mut modules = Vec::new();
        for &(index, program) in members {
            modules.push(SolutionModule {
                index,
                program,
                entry_point: EntryPoint::of(program, &source::read(&program.main)),
            });
        }
        let mut state = CrateState::default();
        self.compile_until_done(modules.iter().collect(), &mut state, supervisor)?;
        Ok(state.products)
    }

    fn compile_until_done(
        &self,
        mut waiting: Vec<&SolutionModule<'_>>,
        state: &mut CrateState,
        supervisor: &mut Supervisor,
    ) -> Result<(), Failure> {
        let package = self.rustc.package;
        while let Some(first) = waiting.first() {
            let folder = CacheEntry::of(first.program, package.context.disk).new_folder()?;
            let run = match self.run_rustc(&waiting, state, folder.path(), supervisor) {
                Ok(run) => run,
                Err(why) => {
                    for module in waiting {
                        let product = products::not_compiled(package, module.program, &why);
                        state.products.insert(module.index, product);
                    }
                    break;
                }
            };
            let has_changed = if run.succeeded {
                self.hand_out(&run, folder.path(), &waiting, state);
                self.adopt_strays(&run, &waiting, state)
            } else {
                self.repair(&run, &waiting, state)
            };
            waiting.retain(|module| !state.products.contains_key(&module.index));
            if has_changed {
                continue;
            }
            if run.succeeded {
                break;
            }
            if let [only] = waiting[..] {
                let failure = products::compile_error(package, only.program, &run.output);
                let product = self.failed(only, failure, &run, self.root);
                state.products.insert(only.index, product);
                break;
            }
            // An error with no place, such as the linker's, is found by halving.
            let second_half = waiting.split_off(waiting.len() / 2);
            self.compile_until_done(second_half, state, supervisor)?;
        }
        Ok(())
    }

    fn run_rustc(
        &self,
        modules: &[&SolutionModule<'_>],
        state: &CrateState,
        build_folder: &Path,
        supervisor: &mut Supervisor,
    ) -> Result<RustcRun, NoCommand> {
        let command = self.rustc.command_for(self.root, supervisor)?;
        let mut mirror = Mirror::of(supervisor)?;
        for (file, text) in self.replaced_files(modules, state, command.marks_unsafe_attributes()) {
            mirror.replace(&file, &text)?;
        }
        let package = self.rustc.package;
        let job = RustcJob {
            source: self.root,
            mirror: &mirror,
            build_folder,
            time_limit: package.long_time_limit(),
            access: package.access(),
        };
        self.rustc.compile(&job, supervisor)
    }

    /// The text of each generated file, and of each of the user's files that the judge changes.
    fn replaced_files(
        &self,
        modules: &[&SolutionModule<'_>],
        state: &CrateState,
        marks_unsafe_attributes: bool,
    ) -> BTreeMap<PathBuf, String> {
        let mut texts = BTreeMap::from([(self.main_file(), self.main_text(state))]);
        // The lines that are appended to each of the user's files.
        let mut endings = state.adoptions.lines.clone();
        *endings.entry(self.root.to_owned()).or_default() += &entry::inclusion(&self.main_file());
        for module in modules {
            let Ok(entry_point) = &module.entry_point else {
                continue;
            };
            let source = &module.program.main;
            let generated = entry::file_of(source);
            if !texts.contains_key(&generated) {
                *endings.entry(source.clone()).or_default() += &entry::inclusion(&generated);
            }
            let key = self.rustc.package.module_key(module.program);
            let code = entry_point.as_choice(&key, marks_unsafe_attributes);
            *texts.entry(generated).or_default() += &code;
        }
        for file in state.repairs.texts.keys().chain(endings.keys()) {
            let mut text = state.repairs.text_of(file);
            if file == self.root {
                text = items::without_main(&text);
            }
            // An ending would join an unfinished item, and so show in the error about it.
            if let Some(ending) = endings.get(file)
                && items::is_finished(&text)
            {
                text += ending;
            }
            texts.insert(file.clone(), text);
        }
        texts
    }

    fn main_file(&self) -> PathBuf {
        self.root.with_file_name("main of the judge.rs")
    }

    fn main_text(&self, state: &CrateState) -> String {
        let mut text = entry::crate_main();
        // A file that is adopted may name the library as a binary would.
        if let Some(target) = self.rustc.package.target_of(self.root)
            && target.is_library
            && !state.adoptions.lines.is_empty()
        {
            text += &format!("extern crate self as {};", target.name);
        }
        text
    }

    /// Gives a product to each module that a successful run has compiled.
    fn hand_out(
        &self,
        run: &RustcRun,
        build_folder: &Path,
        waiting: &[&SolutionModule<'_>],
        state: &mut CrateState,
    ) {
        let generated: HashSet<_> = waiting.iter().map(|it| it.generated_file()).collect();
        let mut depfile = run.depfile.clone();
        depfile.files.retain(|file| !generated.contains(file));
        let inputs = self.rustc.package.inputs(&depfile);
        let reached = files_reached(run);
        for module in waiting {
            let product = match &module.entry_point {
                // The library's sources are listed too, so only the generated file proves anything.
                Ok(_) if reached.contains(&module.generated_file()) => Product {
                    folder: self.copy_executable(build_folder, module.program),
                    inputs: inputs.clone(),
                },
                Err(why) if reached.contains(&module.program.main) => {
                    let failure = Failure::of_source(why.to_string());
                    self.failed(module, failure, run, self.root)
                }
                _ => continue,
            };
            state.products.insert(module.index, product);
        }
    }

    /// Into a new folder of the program's cache entry.
    fn copy_executable(&self, build_folder: &Path, program: &Program) -> Result<TempDir, Failure> {
        let folder = CacheEntry::of(program, self.rustc.package.context.disk).new_folder()?;
        let executable = build_folder.join(EXECUTABLE);
        let copy = folder.path().join(EXECUTABLE);
        if fs::hard_link(&executable, &copy).is_err() {
            fs::copy(&executable, &copy)?;
        }
        Ok(folder)
    }

    /// Adds `mod` lines for the modules that the run did not reach. Says whether any is new.
    fn adopt_strays(
        &self,
        run: &RustcRun,
        waiting: &[&SolutionModule<'_>],
        state: &mut CrateState,
    ) -> bool {
        if !self.adopts_strays {
            return false;
        }
        let reached = files_reached(run);
        let mut has_adopted = false;
        for module in waiting {
            if state.products.contains_key(&module.index) {
                continue;
            }
            let source = &module.program.main;
            let may_have_lost_its_line = module_tree::parent_of(source, self.root)
                .is_some_and(|parent| state.repairs.texts.contains_key(&parent));
            if may_have_lost_its_line || !module.program.has_main() {
                has_adopted |= state.adoptions.add(source, self.root, &reached);
            }
        }
        has_adopted
    }

    /// Fails the modules that have errors, and cuts out what is broken. Says whether it did either.
    fn repair(
        &self,
        run: &RustcRun,
        waiting: &[&SolutionModule<'_>],
        state: &mut CrateState,
    ) -> bool {
        let errors = repairs::by_file(&run.errors, &run.command.working_folder, &self.main_file());
        let culprits: BTreeMap<_, _> = errors
            .iter()
            .map(|(file, errors)| (file, state.repairs.culprit(file, errors)))
            .collect();
        let mut has_changed = false;
        for module in waiting {
            let source = &module.program.main;
            let culprit = if let Some(culprit) = culprits.get(source) {
                culprit.clone()
            } else if let Some(errors) = errors.get(&module.generated_file())
                && let Ok(entry_point) = &module.entry_point
            {
                Culprit {
                    file: source.clone(),
                    output: entry_point.explain(&errors.output),
                }
            } else {
                continue;
            };
            let failure = self.compile_error(module.program, &culprit, run);
            let product = self.failed(module, failure, run, &culprit.file);
            state.products.insert(module.index, product);
            has_changed = true;
        }
        for (file, culprit) in culprits {
            if file.is_file() {
                has_changed |= state.repairs.cut(file, &errors[file], culprit, self.root);
            }
        }
        has_changed
    }

    fn compile_error(&self, program: &Program, culprit: &Culprit, run: &RustcRun) -> Failure {
        let package = self.rustc.package;
        let errors = run.command.errors_to_show(&culprit.file, &culprit.output);
        let mut failure = products::compile_error(package, program, errors);
        let is_a_library_s_fault = errors != culprit.output;
        if let Failure::Compile { detail, .. } = &mut failure
            && culprit.file != program.main
            && !is_a_library_s_fault
        {
            let name = files::shown(&culprit.file, &package.context.disk.root);
            let hint = format!("it uses {name}, which does not compile");
            detail.hints.insert(0, hint.into());
        }
        failure
    }

    /// `culprit` is the file in which an edit is likeliest to mend the module.
    fn failed(
        &self,
        module: &SolutionModule<'_>,
        failure: Failure,
        run: &RustcRun,
        culprit: &Path,
    ) -> Product {
        let mut depfile = run.depfile.clone();
        depfile.files.push(module.program.main.clone());
        depfile.files.push(culprit.to_owned());
        products::failed(self.rustc.package, failure, &depfile)
    }
}

impl SolutionModule<'_> {
    fn generated_file(&self) -> PathBuf {
        entry::file_of(&self.program.main)
    }
}

fn files_reached(run: &RustcRun) -> HashSet<PathBuf> {
    let files = run.depfile.files.iter();
    files.map(|file| files::normalized(file)).collect()
}
