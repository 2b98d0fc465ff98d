//! Finds the programs of a problem that are not solutions.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::model::{Checker, External, Helpers, Interaction, Program, Protocol};
use crate::support::files;
use crate::workspace::finding::tree::Folder;
use crate::workspace::finding::{Draft, programs};
use crate::workspace::settings::{Options, Settings};

/// Looks through one problem's files.
struct HelperSearch<'a> {
    tree: &'a Folder,
    /// The draft's sources, which include a Cargo package's targets.
    sources: &'a [PathBuf],
    root: &'a Path,
    settings: &'a Settings,
}

/// An error is the reason why the problem cannot be judged.
pub fn find(
    draft: &Draft<'_>,
    options: &Options,
    root: &Path,
    settings: &Settings,
) -> Result<Helpers, String> {
    let Some(tree) = draft.tree else {
        return Ok(Helpers::default());
    };
    let search = HelperSearch {
        tree,
        sources: &draft.sources,
        root,
        settings,
    };
    let checker = search.checker(options)?;
    let interactor = search.interactor(options)?;
    let own = settings.problems.get(&*draft.id);
    if interactor.is_none() && own.is_some_and(|own| own.interactor.is_some()) {
        let folder = files::shown(&tree.path, root);
        return Err(format!(
            "`interactor` is set, but {folder} has no interactor.*"
        ));
    }
    let interaction = options.interactor.as_ref().map(|setting| setting.protocol);
    let recipes = options.recipes().iter();
    let generators: BTreeSet<_> = recipes.flat_map(|recipe| &recipe.generator).collect();
    Ok(Helpers {
        checker,
        interactor,
        interaction: interaction.unwrap_or_default(),
        input_validators: search.each_named(options.input_validators.iter().flatten()),
        generators: search.each_named(generators),
        generator: search.by_role("generator")?,
        validator: search.by_role("validator")?,
        reference: search.by_role("reference")?,
    })
}

/// A testlib interactor uses the `checker.*` beside it, unless a checker is chosen.
/// `own` is the problem's own table.
pub fn imply_checker(helpers: &Helpers, own: Option<&Options>, options: &mut Options) {
    let has_both = helpers.interactor.is_some() && helpers.checker.is_some();
    let is_external = options.checker.as_ref().and_then(Checker::external);
    let is_chosen = own.is_some_and(|own| own.checker.is_some()) || is_external.is_some();
    if helpers.interaction == Interaction::Testlib && has_both && !is_chosen {
        options.checker = Some(Checker::External(External {
            protocol: Protocol::Testlib,
            ..External::default()
        }));
    }
}

impl HelperSearch<'_> {
    fn checker(&self, options: &Options) -> Result<Option<Program>, String> {
        let mut checkers = options.checkers();
        match checkers.find_map(|checker| checker.external()?.program.as_ref()) {
            Some(name) => self.named(name).map(Some),
            None => self.by_role("checker"),
        }
    }

    fn interactor(&self, options: &Options) -> Result<Option<Program>, String> {
        let setting = options.interactor.as_ref();
        if let Some(name) = setting.and_then(|setting| setting.program.as_ref()) {
            return self.named(name).map(Some);
        }
        let found = self.by_role("interactor")?;
        // Without its interactor, the problem would be judged as a plain one.
        let mut candidates = self.candidates("interactor");
        if found.is_none()
            && let Some(file) = candidates.find(|file| self.settings.languages.is_unknown(file))
        {
            return Err(programs::unknown_language(file));
        }
        Ok(found)
    }

    fn by_role(&self, role: &str) -> Result<Option<Program>, String> {
        let candidates = self.candidates(role);
        let mut known = candidates.filter_map(|file| self.settings.program(file));
        match (known.next(), known.next()) {
            (Some(first), Some(second)) => {
                let first = files::shown(&first.main, self.root);
                let second = files::name_of(&second.main);
                Err(format!(
                    "{first} and {second} are both the {role}; keep one"
                ))
            }
            (only, _) => Ok(only),
        }
    }

    /// The files that are named after a role, in the problem's folder or among its targets.
    fn candidates(&self, role: &str) -> impl Iterator<Item = &PathBuf> {
        let targets = self.sources.iter().filter(move |file| {
            file.file_stem() == Some(role.as_ref()) && self.is_in_a_subfolder(file)
        });
        self.tree.with_stem(role.as_ref()).chain(targets)
    }

    fn is_in_a_subfolder(&self, file: &Path) -> bool {
        let top = &self.tree.path;
        file.parent()
            .is_some_and(|folder| folder != top && folder.starts_with(top))
    }

    fn named(&self, name: &str) -> Result<Program, String> {
        programs::named(self.tree, name, self.settings)
    }

    fn each_named<'n>(
        &self,
        names: impl IntoIterator<Item = &'n String>,
    ) -> Vec<(String, Result<Program, String>)> {
        let names = names.into_iter();
        names.map(|name| (name.clone(), self.named(name))).collect()
    }
}
