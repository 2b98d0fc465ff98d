//! Compiles any source as Cargo would compile a binary of the package: with its edition, flags and dependencies.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::io::BufRead;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use cargo_metadata::diagnostic::Diagnostic;
use serde::{Deserialize, Serialize};

use super::UNREADABLE_LIBRARY;
use super::package::{Package, Target};
use super::report::{self, Report};
use super::timestamps::Timestamps;
use super::wrapper::{self, Call, MARK, RECIPE_VARIABLE};
use crate::build::depfile::{self, Depfile};
use crate::build::mirror::Mirror;
use crate::build::{Failure, check_finished, toolchain};
use crate::inputs::Inputs;
use crate::language::source;
use crate::process::{Command, Job, Right, Supervisor};
use crate::sandbox::Permit;
use crate::store::record;
use crate::support::files;
use crate::support::memo::Memo;

/// Cargo's options that say what to make, and where. Each stands before its value, or is joined to it by `=`.
const OUTPUT_OPTIONS: [&str; 5] = [
    "--crate-type",
    "--emit",
    "--out-dir",
    "--error-format",
    "--json",
];
const OUTPUT_SETTINGS: [&str; 2] = ["extra-filename=", "metadata="];
/// A crate that denies these lints must not fail because of the generated code, or because its `main` is gone.
const HARMLESS_LINTS: &str = "unused unused_results unused_qualifications unreachable_pub unsafe_code non_local_definitions trivial_numeric_casts";

/// By the package's home, with whether they link its library, and whether they follow a fresh start.
pub type Recipes = Memo<(PathBuf, bool, bool), Result<Arc<Recipe>, Unbuilt>>;

#[derive(Serialize, Deserialize)]
pub struct Recipe {
    /// With only the variables that Cargo sets. The user's own may be secret, and a recipe is stored.
    command: Command,
    /// Where the compiler runs.
    pub folder: PathBuf,
    /// What the dependencies were built from.
    reported: Depfile,
    /// The installed files that those builds used.
    pub installed: Inputs,
    /// The libraries that do not compile, and are empty here.
    broken_libraries: BTreeSet<String>,
    library_errors: String,
}

/// Why there is no recipe.
#[derive(Clone)]
pub enum Unbuilt {
    /// The compiler's errors in a dependency.
    Dependency(String),
    Other(Failure),
}

/// One source to compile.
pub struct Order<'a> {
    pub source: &'a Path,
    pub mirror: &'a Mirror,
    pub executable: &'a Path,
    pub time_limit: Duration,
    /// False when the source is the library's own root.
    pub links_library: bool,
    /// In a sandbox, the tools and the sources that it may read.
    pub permit: Option<Permit>,
}

pub struct Attempt {
    pub recipe: Arc<Recipe>,
    pub succeeded: bool,
    pub errors: Vec<Diagnostic>,
    /// The errors as text.
    pub output: String,
    /// By the source and by its dependencies.
    pub read: Depfile,
}

impl<E: Into<Failure>> From<E> for Unbuilt {
    fn from(error: E) -> Self {
        Self::Other(error.into())
    }
}

impl Recipe {
    /// From this edition on, an attribute that can break a program is marked `unsafe`.
    pub fn marks_unsafe_attributes(&self) -> bool {
        self.command
            .args
            .iter()
            .filter_map(|it| it.to_str()?.strip_prefix("--edition="))
            .any(|year| year >= "2024")
    }

    /// What to show for the errors of a file: those of a broken library, if it names one.
    pub fn cause<'a>(&'a self, file: &Path, errors: &'a str) -> &'a str {
        let code = source::read(file);
        let is_named = |name: &String| {
            code.contains(&format!("{name}::")) || errors.contains(&format!("crate `{name}`"))
        };
        if self.broken_libraries.iter().any(is_named) {
            &self.library_errors
        } else {
            errors
        }
    }

    /// Whether the errors are about a dependency's file, and not about a crate that the package lacks.
    fn is_damaged(&self, output: &str) -> bool {
        let lost = output
            .split("can't find crate for `")
            .nth(1)
            .and_then(|rest| rest.split_once('`'));
        let is_given = |name: &str| {
            self.command
                .args
                .iter()
                .any(|it| it.to_string_lossy().starts_with(&format!("{name}=")))
        };
        UNREADABLE_LIBRARY.iter().any(|code| output.contains(code))
            && lost.is_none_or(|(name, rest)| is_given(name) || rest.starts_with(" which"))
    }
}

impl Package<'_> {
    /// Starts afresh if a file in Cargo's folder turns out to be damaged.
    pub(super) fn compile(
        &self,
        order: &Order<'_>,
        targets: &[Target],
        supervisor: &mut Supervisor,
    ) -> Result<Attempt, Unbuilt> {
        let mut attempt = |is_fresh_start: bool| {
            let recipe = self.recipe(targets, order.links_library, is_fresh_start, supervisor)?;
            Ok(self.follow(recipe, order, supervisor)?)
        };
        match attempt(false) {
            Ok(first)
                if first
                    .recipe
                    .is_damaged(&(first.recipe.library_errors.clone() + &first.output)) =>
            {
                attempt(true)
            }
            Err(Unbuilt::Dependency(errors))
                if UNREADABLE_LIBRARY.iter().any(|it| errors.contains(it)) =>
            {
                attempt(true)
            }
            first => first,
        }
    }

    /// Builds the dependencies, at most once for each command.
    pub(super) fn recipe(
        &self,
        targets: &[Target],
        links_library: bool,
        is_fresh_start: bool,
        supervisor: &mut Supervisor,
    ) -> Result<Arc<Recipe>, Unbuilt> {
        self.builder
            .recipes
            .get((self.home.clone(), links_library, is_fresh_start), || {
                let model = targets
                    .iter()
                    .min_by_key(|target| (!target.is_library, target.features.len()));
                let model = model.ok_or_else(|| {
                    Failure::Judge("the package has no library and no binary".into())
                })?;
                let key = self.recipe_key(model, links_library, supervisor)?;
                if let Some(recipe) = self.kept_recipe(key).filter(|_| !is_fresh_start) {
                    return Ok(Arc::new(recipe));
                }
                let _lock = files::lock(&self.lock_file(), &self.builder.cancel)?;
                if is_fresh_start {
                    files::discard(&self.target_folder());
                }
                let timestamps = Timestamps::check(self, targets, supervisor)?;
                let (report, recipe) =
                    self.ask_cargo(model, links_library && model.is_library, supervisor)?;
                let inputs = recipe.as_ref().map(|it| self.inputs(&it.reported));
                timestamps.store(self, &report, inputs.iter())?;
                // A library that failed may not have said what it read.
                let is_sound = report.succeeded && report.errors.is_empty();
                if is_sound && let Some((recipe, inputs)) = recipe.as_ref().zip(inputs) {
                    self.keep_recipe(key, recipe, inputs);
                }
                let of_cargo = || self.with_advice(report.failure()).into();
                let failure = || {
                    report
                        .errors_of("")
                        .cloned()
                        .map_or_else(of_cargo, Unbuilt::Dependency)
                };
                recipe.map(Arc::new).ok_or_else(failure)
            })
    }

    /// Notes Cargo's call for the `model` target. Then, if `builds_it`, has Cargo make that library.
    fn ask_cargo(
        &self,
        model: &Target,
        builds_it: bool,
        supervisor: &mut Supervisor,
    ) -> Result<(Report, Option<Recipe>), Failure> {
        let note = self.home.join("call");
        files::discard(&note);
        let env = [(RECIPE_VARIABLE.into(), note.clone().into())];
        let mut cargo =
            |arguments: &[&str]| self.run_in_profile(arguments.iter().copied(), &env, supervisor);
        // For a plain library Cargo would name only the dependencies' metadata, which cannot be linked.
        let target = if model.is_library {
            ["--lib", "--crate-type=cdylib"]
        } else {
            ["--bin", &model.name]
        };
        let features = format!("--features={}", model.features.join(","));
        let mut report = cargo(&[
            "rustc",
            "--message-format=json",
            target[0],
            target[1],
            &features,
            "--",
            MARK,
        ])?;
        // Cargo takes the binary for made.
        report.executables.clear();
        let call = record::load(&note);
        // It holds the user's variables.
        files::discard(&note);
        let Some(Call {
            args,
            mut env,
            folder,
        }) = call
        else {
            return Ok((report, None));
        };
        let (mut args, inherited) = (
            without_output(args),
            toolchain::environment(self.permit().as_ref(), []),
        );
        env.retain(|variable| !inherited.contains(variable));
        if builds_it {
            report = cargo(&["build", "--message-format=json", "--lib"])?;
            let archive = report.archives.get(&model.name);
            let link = archive.map(|file| {
                OsString::from_iter([model.name.as_ref(), "=".as_ref(), file.as_os_str()])
            });
            args.extend(link.into_iter().flat_map(|link| ["--extern".into(), link]));
        }

        // Cargo's list of all the sources lies beside the target's own file.
        let name = format!(
            "{}{}.d",
            if model.is_library { "lib" } else { "" },
            model.name
        );
        let lists = walkdir::WalkDir::new(self.target_folder())
            .max_depth(3)
            .into_iter()
            .flatten();
        let mut reported = Depfile {
            files: report.watched_folders.clone(),
            variables: report::variables(&self.target_folder()),
        };
        for list in lists.filter(|entry| entry.file_name() == name.as_str()) {
            reported.merge(&self.read_depfile(list.path()), &self.builder.disk.root);
        }
        reported.files.push(self.manifest.to_owned());
        let recipe = Recipe {
            command: Command { args, env },
            folder: folder.into(),
            reported,
            installed: self.installed.lock().unwrap().clone(),
            broken_libraries: report.broken_libraries.clone(),
            library_errors: report.errors_of("").cloned().unwrap_or_default(),
        };
        Ok((report, Some(recipe)))
    }

    fn follow(
        &self,
        recipe: Arc<Recipe>,
        order: &Order<'_>,
        supervisor: &mut Supervisor,
    ) -> Result<Attempt, Failure> {
        let (mut command, list) = (
            recipe.command.clone(),
            order.executable.with_file_name("inputs.d"),
        );
        let permit = order.permit.clone().map(|permit| {
            let permit = permit.with(&self.target_folder(), Right::Read);
            order
                .mirror
                .open_to(permit.with(&order.executable.with_file_name(""), Right::Write))
        });
        let emit = OsString::from_iter(["--emit=link,dep-info=".as_ref(), list.as_os_str()]);
        let source = order.mirror.path_of(order.source);
        command.args.extend([
            source.into(),
            "--crate-type=bin".into(),
            emit,
            "-o".into(),
            order.executable.into(),
        ]);
        command
            .args
            .extend(["--error-format=json", "-Awarnings"].map(OsString::from));
        command.args.extend(
            HARMLESS_LINTS
                .split(' ')
                .map(|lint| format!("--force-warn={lint}").into()),
        );
        command
            .args
            .extend(order.mirror.renaming_flags(&recipe.folder));
        command.env = toolchain::environment(permit.as_ref(), command.env);
        // Cargo found the compiler on the path, and a supervisor makes no search.
        command.args.splice(..0, ["/usr/bin/env".into()]);

        let lock = files::lock_shared(&self.lock_file(), &self.builder.cancel)?;
        let outcome = toolchain::run_observed(supervisor, || {
            let job = toolchain::job(
                command.clone(),
                order.time_limit,
                &recipe.folder,
                permit.as_ref(),
            );
            Job {
                stderr_to_stdout: true,
                ..job
            }
        })?;
        drop(lock);
        self.installed.lock().unwrap().extend(&recipe.installed);
        self.note_installed(&outcome.reads);
        check_finished(&outcome, order.time_limit)?;
        let (mut errors, mut output) = (Vec::new(), String::new());
        for line in supervisor
            .printed(&outcome)?
            .lines()
            .take_while(|_| !outcome.succeeded())
            .map_while(Result::ok)
        {
            match serde_json::from_str::<Diagnostic>(&line) {
                Ok(message) if report::is_error(&message) => {
                    output += message.rendered.as_ref().unwrap_or(&message.message);
                    errors.push(message);
                }
                Ok(_) => {}
                Err(_) => output += &format!("{line}\n"),
            }
        }
        let mut read = recipe.reported.clone();
        read.merge(
            &order.mirror.translate(depfile::read(&list)),
            &recipe.folder,
        );
        files::discard(&list);
        Ok(Attempt {
            recipe,
            succeeded: outcome.succeeded(),
            errors,
            output,
            read,
        })
    }
}

/// Leaves the compiler, and the flags that any source of the package needs.
fn without_output(mut args: Vec<OsString>) -> Vec<OsString> {
    wrapper::source_index(&args).map(|source| args.remove(source));
    let (mut kept, mut args) = (Vec::new(), args.into_iter().peekable());
    let is_output_setting = |next: &OsString| {
        OUTPUT_SETTINGS
            .iter()
            .any(|it| next.to_string_lossy().starts_with(it))
    };

    while let Some(argument) = args.next() {
        let text = argument.to_string_lossy();
        let (option, is_joined) = text
            .split_once('=')
            .map_or((&*text, false), |(option, _)| (option, true));
        if OUTPUT_OPTIONS.contains(&option) {
            args.next_if(|_| !is_joined);
        } else if text != MARK && !(text == "-C" && args.next_if(is_output_setting).is_some()) {
            kept.push(argument);
        }
    }
    kept
}
