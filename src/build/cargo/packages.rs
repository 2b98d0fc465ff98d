//! Remembers what one command has learnt of each package.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::capture::CapturedCommands;
use super::manifest::Manifest;
use super::metadata::Metadata;
use super::package::CargoPackage;
use super::products::{Member, Products};
use super::rustc::Rustc;
use super::{command, programs};
use crate::build::context::BuildContext;
use crate::build::failure::Failure;
use crate::inputs::{Aspect, Inputs};
use crate::language::rust;
use crate::model::Program;
use crate::process::Supervisor;
use crate::store::record;
use crate::support::files;
use crate::support::memo::Memo;

#[derive(Default)]
pub struct Packages {
    /// By path.
    manifests: Memo<PathBuf, Result<Arc<Manifest>, Failure>>,
    /// By the package's folder in the store.
    metadata: Memo<PathBuf, Result<Arc<Metadata>, Failure>>,
    commands: CapturedCommands,
}

impl Packages {
    /// The nearest manifest, for a program that Cargo could build.
    pub fn manifest_of(
        &self,
        program: &Program,
        root: &Path,
    ) -> Result<Option<Arc<Manifest>>, Failure> {
        if program.included.is_some() {
            return Ok(None);
        }
        let Some(path) = rust::cargo_manifest(program, root) else {
            return Ok(None);
        };
        let manifest = self
            .manifests
            .get(path.clone(), || match Manifest::read(&path) {
                Ok(manifest) => Ok(Arc::new(manifest)),
                Err(error) => Err(error.context(files::shown(&path, root)).into()),
            })?;
        Ok(Some(manifest))
    }

    /// The package, as it is built for this program.
    pub fn open<'a>(
        &self,
        manifest: &'a Manifest,
        program: &'a Program,
        context: BuildContext<'a>,
        supervisor: &mut Supervisor,
    ) -> Result<CargoPackage<'a>, Failure> {
        let mut package = CargoPackage::new(manifest, program, context, supervisor)?;
        package.metadata = self.metadata.get(package.store_folder.clone(), || {
            metadata_of(&package, supervisor).map(Arc::new)
        })?;
        Ok(package)
    }

    /// Gives no product for a program that turns out to be a lone file.
    pub fn compile(
        &self,
        package: &CargoPackage<'_>,
        members: &[Member<'_>],
        supervisor: &mut Supervisor,
    ) -> Result<Products, Failure> {
        let rustc = Rustc {
            package,
            commands: &self.commands,
        };
        let mut products = programs::compile(rustc, members, supervisor)?;
        let installed = package.installed();
        for product in products.values_mut().filter(|it| it.folder.is_ok()) {
            product.inputs.command = package.command_digest();
            product.inputs.extend(&installed);
        }
        Ok(products)
    }
}

/// Cargo's answer is kept for as long as the manifests and `src/` are the same.
fn metadata_of(
    package: &CargoPackage<'_>,
    supervisor: &mut Supervisor,
) -> Result<Metadata, Failure> {
    let disk = package.context.disk;
    let file = package.store_folder.join("metadata");
    if let Some((inputs, metadata)) = record::load::<(Inputs, _)>(&file)
        && inputs.is_current(disk)
    {
        return Ok(metadata);
    }
    let metadata = command::metadata(package, supervisor)?;
    let mut inputs = Inputs::default();
    for folder in package.folder().ancestors() {
        inputs.add(&folder.join("Cargo.toml"), Aspect::Content, disk);
    }
    inputs.add(&package.folder().join("src"), Aspect::Tree, disk);
    Inputs::doubt_if_saved([&mut inputs], disk);
    record::save(&file, &(inputs, &metadata))?;
    Ok(metadata)
}
