//! Builds the programs of a package that are no targets: modules of its crates, and files that only use it.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::crate_modules::CrateBuild;
use super::package::{Package, Target};
use super::recipe::{Order, Unbuilt};
use super::{Job, Product, Products, module_tree};
use crate::build::Failure;
use crate::build::cache::CacheEntry;
use crate::build::depfile::Depfile;
use crate::build::mirror::Mirror;
use crate::build::runnable::EXECUTABLE;
use crate::language::rust;
use crate::language::source;
use crate::model::{Profile, Program};
use crate::process::{Right, Supervisor};
use crate::sandbox::Permit;
use crate::support::files;

impl Package<'_> {
    /// Gives no product for a program that is a lone file.
    pub(super) fn make_modules(
        &self,
        jobs: &[Job<'_>],
        targets: &[Target],
        supervisor: &mut Supervisor,
    ) -> Result<Products, Failure> {
        let mut by_crates = BTreeMap::<_, Vec<_>>::new();
        jobs.iter().for_each(|&job| {
            by_crates
                .entry(self.crates_for(job.1, targets))
                .or_default()
                .push(job)
        });
        let mut products = Products::new();
        for (crates, mut jobs) in by_crates {
            for (number, (root, is_library)) in crates.iter().enumerate() {
                let (is_library, adopts) = (*is_library, number + 1 == crates.len());
                products.extend(
                    CrateBuild {
                        package: self,
                        targets,
                        root,
                        is_library,
                        adopts,
                    }
                    .make(&jobs, supervisor)?,
                );
                jobs.retain(|(index, _)| !products.contains_key(index));
            }
            let is_target = |program: &Program| {
                targets
                    .iter()
                    .any(|target| self.source_of(target) == program.main)
            };
            let uses_package = |program: &Program| {
                program.profile == Profile::Author || is_target(program) || program.is_module()
            };
            for (index, program) in jobs
                .into_iter()
                .filter(|(_, program)| uses_package(program))
            {
                products.insert(index, self.make_alone(program, targets, supervisor)?);
            }
        }
        Ok(products)
    }

    /// The roots of the crates that may hold the program, and whether each is the library. The compiler decides.
    fn crates_for(&self, program: &Program, targets: &[Target]) -> Vec<(PathBuf, bool)> {
        let (file, src) = (&program.main, self.folder().join("src"));
        let has_modules = |(root, is_library): &(PathBuf, bool)| {
            let folder = root.parent().unwrap_or(root);
            file.starts_with(folder) && (*is_library || root.ends_with("main.rs") || folder == src)
        };
        let mut crates: Vec<_> = targets
            .iter()
            .map(|it| (self.source_of(it), it.is_library))
            .collect();
        if let Some(own) = crates.iter().find(|(root, _)| root == file) {
            return Vec::from_iter(own.1.then(|| own.clone()));
        }
        crates.retain(has_modules);
        // A program must not come to need the package's dependencies unless the package names it.
        if program.profile == Profile::Judge && !crates.is_empty() && program.has_main() {
            let is_declared_in =
                |parent: PathBuf| module_tree::declares(&parent, &module_tree::name_of(file));
            crates
                .retain(|(root, _)| module_tree::parent_of(file, root).is_some_and(is_declared_in));
        }
        let declares_it = |(root, _): &&(PathBuf, bool)| {
            let top = files::relative(file, root.parent().unwrap_or(root))
                .iter()
                .next()
                .unwrap_or_default();
            module_tree::declares(root, &files::stem_of(top.as_ref()))
        };
        crates.sort_by_key(|(_, is_library)| *is_library);
        crates
            .iter()
            .filter(|_| crates.len() > 1)
            .rfind(declares_it)
            .map_or_else(|| crates.clone(), |it| vec![it.clone()])
    }

    /// As a binary of its own.
    fn make_alone(
        &self,
        program: &Program,
        targets: &[Target],
        supervisor: &mut Supervisor,
    ) -> Result<Product, Failure> {
        let (entry, mut mirror) = (rust::entry_point(program), Mirror::of(supervisor)?);
        match &entry {
            Some(entry) => mirror.add_main(&program.main, entry)?,
            None => mirror.replace(&program.main, &source::read(&program.main))?,
        }
        let folder = CacheEntry::of(program, &self.builder.disk).new_folder()?;
        let (executable, time_limit) = (&folder.path().join(EXECUTABLE), self.builder.time_limit);
        let permit = self.permit_alone(program, supervisor)?;
        let order = Order {
            source: &program.main,
            mirror: &mirror,
            executable,
            time_limit,
            links_library: true,
            permit,
        };
        let mut attempt = match self.compile(&order, targets, supervisor) {
            Ok(attempt) => attempt,
            Err(why) => return Ok(self.unbuilt(program, &why)),
        };
        attempt.read.files.push(program.main.clone());
        let inputs = self.inputs(&attempt.read);
        if attempt.succeeded {
            return Ok(Product {
                result: Ok(folder),
                inputs,
            });
        }
        let own = entry.map_or_else(
            || attempt.output.clone(),
            |entry| entry.explain(&attempt.output),
        );
        Ok(self.failed(
            self.compile_error(attempt.recipe.cause(&program.main, &own), program),
            inputs,
        ))
    }

    /// Of the package it gets only the manifest, which a macro may read.
    fn permit_alone(
        &self,
        program: &Program,
        supervisor: &mut Supervisor,
    ) -> Result<Option<Permit>, Failure> {
        let builder = self.builder;
        if builder.disk.sandbox.is_none() {
            return Ok(None);
        }
        let toolchain = builder.toolchains.of(program, &builder.disk, supervisor)?;
        Ok(builder
            .permit(program, &toolchain)
            .map(|permit| permit.with(self.manifest, Right::Read)))
    }

    pub(super) fn unbuilt(&self, program: &Program, why: &Unbuilt) -> Product {
        let failure = match why {
            Unbuilt::Dependency(errors) => self.compile_error(errors, program),
            Unbuilt::Other(failure) => failure.clone(),
        };
        self.failed(
            failure,
            self.inputs(&Depfile {
                files: vec![program.main.clone()],
                ..Depfile::default()
            }),
        )
    }
}
