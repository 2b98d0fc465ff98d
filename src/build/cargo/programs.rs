//! Compiles each program of a package: inside the crate that holds it, or as a binary of its own.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::crate_modules::CrateBuild;
use super::package::CargoPackage;
use super::products::{self, Member, Products};
use super::rustc::{Rustc, RustcJob};
use super::{canvas, module_tree};
use crate::build::cache::{CacheEntry, Product};
use crate::build::failure::Failure;
use crate::build::mirror::Mirror;
use crate::language::{rust, source};
use crate::model::{Profile, Program};
use crate::process::{Right, Supervisor};
use crate::support::files;

/// Gives no product for a program that turns out to be a lone file.
pub fn compile(
    rustc: Rustc<'_>,
    members: &[Member<'_>],
    supervisor: &mut Supervisor,
) -> Result<Products, Failure> {
    let mut by_crate_roots: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for &(index, program) in members {
        let roots = crates_that_may_hold(program, rustc.package);
        by_crate_roots
            .entry(roots)
            .or_default()
            .push((index, program));
    }
    let mut products = Products::new();
    for (roots, mut waiting) in by_crate_roots {
        for root in &roots {
            let build = CrateBuild {
                rustc,
                root,
                adopts_strays: Some(root) == roots.last(),
            };
            products.extend(build.compile(&waiting, supervisor)?);
            waiting.retain(|(index, _)| !products.contains_key(index));
        }
        for (index, program) in waiting {
            if uses_the_package(program, rustc.package) {
                products.insert(index, compile_as_binary(rustc, program, supervisor)?);
            }
        }
    }
    Ok(products)
}

fn uses_the_package(program: &Program, package: &CargoPackage<'_>) -> bool {
    program.profile == Profile::Author
        || package.target_of(&program.main).is_some()
        || program.is_module()
}

/// The roots of those crates, with the library's last. The compiler decides among them.
fn crates_that_may_hold(program: &Program, package: &CargoPackage<'_>) -> Vec<PathBuf> {
    let file = &program.main;
    match package.target_of(file) {
        Some(target) if target.is_library => return vec![file.clone()],
        Some(_) => return Vec::new(),
        None => {}
    }
    let mut targets: Vec<_> = package.metadata.targets.iter().collect();
    targets.sort_by_key(|target| target.is_library);
    let mut roots = Vec::new();
    for target in targets {
        let root = package.source_of(target);
        let folder = root.parent().unwrap_or(&root);
        let has_modules = target.is_library
            || root.ends_with("main.rs")
            || folder == package.folder().join("src");
        if has_modules && file.starts_with(folder) {
            roots.push(root);
        }
    }
    // A program must not come to need the package's dependencies unless the package names it.
    if program.profile == Profile::Judge && !roots.is_empty() && program.has_main() {
        roots.retain(|root| has_a_mod_line(file, root));
    }
    if roots.len() > 1
        && let Some(root) = roots
            .iter()
            .rfind(|root| declares_top_module_of(file, root))
    {
        return vec![root.clone()];
    }
    roots
}

fn has_a_mod_line(file: &Path, root: &Path) -> bool {
    module_tree::parent_of(file, root)
        .is_some_and(|parent| module_tree::declares(&parent, &module_tree::name_of(file)))
}

/// For `src/a/b.rs`, whether the root has the line `mod a;`.
fn declares_top_module_of(file: &Path, root: &Path) -> bool {
    let in_crate = files::relative(file, root.parent().unwrap_or(root));
    let top = in_crate.iter().next().unwrap_or_default();
    module_tree::declares(root, &files::stem_of(top.as_ref()))
}

fn compile_as_binary(
    rustc: Rustc<'_>,
    program: &Program,
    supervisor: &mut Supervisor,
) -> Result<Product, Failure> {
    let package = rustc.package;
    let context = package.context;
    let entry_point = rust::entry_point(program);
    let mut mirror = Mirror::of(supervisor)?;
    match &entry_point {
        Some(entry_point) => mirror.add_main(&program.main, entry_point)?,
        None => mirror.replace(&program.main, &source::read(&program.main))?,
    }
    let folder = CacheEntry::of(program, context.disk).new_folder()?;
    // Of the package, a sandbox shows only the manifest, which a macro may read.
    let access = context.access(program, &context.toolchain(program, supervisor)?);
    let job = RustcJob {
        source: &program.main,
        mirror: &mirror,
        build_folder: folder.path(),
        time_limit: match package.target_of(&program.main) {
            Some(_) => package.long_time_limit(),
            None => context.time_limit,
        },
        access: access.map(|access| access.with(&package.manifest.path, Right::Read)),
    };
    let lean_run = canvas::compile_without(rustc, &job, supervisor);
    let mut run = match lean_run.map_or_else(|| rustc.compile(&job, supervisor), Ok) {
        Ok(run) => run,
        Err(why) => return Ok(products::not_compiled(package, program, &why)),
    };
    run.depfile.files.push(program.main.clone());
    if run.succeeded {
        return Ok(Product {
            folder: Ok(folder),
            inputs: package.inputs(&run.depfile),
        });
    }
    if let Some(entry_point) = entry_point {
        run.output = entry_point.explain(&run.output);
    }
    let errors = run.command.errors_to_show(&program.main, &run.output);
    let failure = products::compile_error(package, program, errors);
    Ok(products::failed(package, failure, &run.depfile))
}
