//! Keeps a package's last recipe, so that an edit to a module needs no call of Cargo.

use std::fs;
use std::path::PathBuf;

use super::package::{Package, Target};
use super::recipe::Recipe;
use crate::build::{Failure, toolchain};
use crate::inputs::Inputs;
use crate::process::Supervisor;
use crate::store::record;
use crate::support::digest::{Digest, Hasher};

impl Package<'_> {
    /// All that Cargo is given, apart from files. Any variable may matter to it.
    pub(super) fn recipe_key(
        &self,
        model: &Target,
        links_library: bool,
        supervisor: &mut Supervisor,
    ) -> Result<Digest, Failure> {
        let toolchain =
            self.builder
                .toolchains
                .of(self.first_program, &self.builder.disk, supervisor)?;
        let given = (
            model,
            links_library,
            &self.profile,
            toolchain::environment(toolchain.permit.as_ref(), []),
        );
        Ok(Hasher::default()
            .digest(toolchain.digest)
            .value(&given)
            .finish())
    }

    pub(super) fn kept_recipe(&self, key: Digest) -> Option<Recipe> {
        let (inputs, recipe): (Inputs, _) = record::load(&self.recipe_file())?;
        (inputs.command == key && inputs.is_current(&self.builder.disk)).then_some(recipe)
    }

    /// `inputs` are those of the libraries that the recipe links.
    pub(super) fn keep_recipe(&self, key: Digest, recipe: &Recipe, mut inputs: Inputs) {
        let disk = &self.builder.disk;
        inputs.extend(&recipe.installed);
        inputs.command = key;
        inputs.pin_root(disk);
        Inputs::doubt_if_saved([&mut inputs], disk);
        // Failing to remember costs only time.
        let _ = record::save(&self.recipe_file(), &(inputs, recipe));
    }

    /// Call it before Cargo builds, since that may replace the libraries that the recipe links.
    pub(super) fn forget_recipe(&self) {
        let _ = fs::remove_file(self.recipe_file());
    }

    fn recipe_file(&self) -> PathBuf {
        self.target_folder().join("recipe")
    }
}
