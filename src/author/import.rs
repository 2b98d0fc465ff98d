//! Copies problems from any format into the workspace, with the settings that keep their verdicts.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use tempfile::TempDir;
use toml_edit::{DocumentMut, Item, Table};

use super::changes::Changes;
use super::scaffold::{self, Starter, StarterLanguage};
use crate::compare::{Expected, Kind};
use crate::model::{Case, Obstacle, Problem, Program, Time};
use crate::support::{files, source, words};
use crate::workspace::{Options, Pattern, Workspace, is_case_file, settings};

pub struct Imported {
    pub id: String,
    pub cases: usize,
    /// With none, it got a starter.
    pub solutions: usize,
    pub notes: Vec<String>,
}

/// New paths, each from its own folder, with the files that they are copies of.
type Copies = BTreeMap<PathBuf, PathBuf>;

struct Plan {
    summary: Imported,
    sources: Copies,
    cases: Copies,
    options: Options,
    starter: Option<Starter>,
}

pub fn import(
    workspace: &Workspace,
    from: &Path,
    id: Option<&str>,
    language: StarterLanguage,
) -> Result<Vec<Imported>> {
    scaffold::require_workspace(workspace)?;
    id.map(super::check_id).transpose()?;
    let (_unpacked, folder) = open(from).with_context(|| format!("cannot import {}", from.display()))?;
    let origin = Workspace::load(&folder)?;
    origin.check_settings()?;
    if let Some(why) = origin.problems.iter().flat_map(fault_of).next() {
        bail!("cannot import {}: {why}", from.display());
    }
    let problems: Vec<_> = origin.problems.iter().filter(|problem| problem.all_cases().next().is_some()).collect();
    ensure!(!problems.is_empty(), "{} holds no cases", from.display());
    ensure!(
        id.is_none() || problems.len() == 1,
        "`--id` names one problem, but {} holds {}",
        from.display(),
        problems.len()
    );

    let mut plans = Vec::new();
    for problem in problems {
        let id = id.map_or_else(|| problem.id.replace('/', "-"), str::to_owned);
        super::check_id(&id).context("choose another with `--id`")?;
        let is_taken = workspace.problems.iter().any(|other| other.id == id)
            || workspace.settings.problems.contains_key(id.as_str());
        ensure!(!is_taken, "the workspace has a problem `{id}` already; choose another id with `--id`");
        plans.push(Plan::new(&origin, problem, id, &workspace.settings.defaults, language)?);
    }
    let mut undo = Undo::default();
    for plan in &plans {
        plan.carry_out(workspace, &mut undo)?;
    }
    undo.steps.clear();
    Ok(plans.into_iter().map(|plan| plan.summary).collect())
}

/// A zip is unpacked into a folder of its own name, which may hold the problem's id.
fn open(from: &Path) -> Result<(Option<TempDir>, PathBuf)> {
    if fs::metadata(from)?.is_dir() {
        return Ok((None, files::normalized(&std::path::absolute(from)?)));
    }
    let unpacked = tempfile::Builder::new().prefix("judge-import-").tempdir()?;
    let folder = unpacked.path().join(from.file_stem().unwrap_or_default());
    fs::create_dir(&folder)?;
    super::unzip::unzip(from, &folder)?;
    Ok((Some(unpacked), folder))
}

fn fault_of(problem: &Problem) -> Option<&String> {
    let broken = problem
        .solutions
        .iter()
        .find_map(|solution| if let Err(Obstacle::Broken(why)) = &solution.program { Some(why) } else { None });
    broken.or_else(|| problem.cases.iter().find_map(|case| case.fault.as_ref()))
}

impl Plan {
    fn new(
        origin: &Workspace,
        problem: &Problem,
        id: String,
        defaults: &Options,
        language: StarterLanguage,
    ) -> Result<Self> {
        let mut options = pinned(origin.options[&problem.id].clone(), defaults);
        let mut notes = Vec::new();
        // A setter's inputs await their outputs. A student's lone ones are scratch, and would be JE here.
        let keeps_halves = options.main_solution.is_some() || problem.cases.is_empty();
        let (halves, left): (Vec<_>, Vec<_>) =
            problem.unpaired.iter().partition(|case| keeps_halves && case.input.is_some());
        if !halves.is_empty() {
            notes.push(format!(
                "{} with no expected output: `judge accept {}` makes them",
                words::counted(halves.len(), "case"),
                words::shell_word(&id)
            ));
        }
        if !left.is_empty() {
            notes.push(format!(
                "left out, as half a case: {}",
                words::some_of(left.iter().flat_map(|case| case.files()).map(|file| origin.shown(file)))
            ));
        }
        let cases: Vec<&Case> = problem.cases.iter().chain(halves).collect();
        let copy_of = |case: &Case, file: &PathBuf| {
            (Path::new(&case.name).with_added_extension(file.extension().unwrap_or_default()), file.clone())
        };

        let mut sources = folder_copies(origin, problem)?;
        let names = place_solutions(problem, &mut sources);
        let is_source =
            |path: &PathBuf| origin.settings.is_solution_source(path) && path.parent() == Some(Path::new(""));
        if options.solutions.is_none()
            && (names.iter().any(|name| name.contains('/'))
                || sources.keys().filter(|path| is_source(path)).count() > names.len())
        {
            options.solutions = Some(names.iter().map(Pattern::new).collect());
        }
        if problem.solutions.iter().flat_map(|solution| &solution.program).any(|program| program.driver.is_some()) {
            options.append_main = Some(true);
        }
        let draws = cases
            .iter()
            .flat_map(|case| &case.expected)
            .next()
            .is_some_and(|file| Expected::open(file).is_ok_and(|expected| expected.kind == Kind::Image));
        let starter = names.is_empty().then_some(Starter { language, draws });
        if starter.is_some() {
            options.solutions = options.solutions.map(|_| vec![Pattern::new("solution.*")]);
        }
        Ok(Self {
            summary: Imported { id, cases: cases.len(), solutions: names.len(), notes },
            cases: cases.iter().flat_map(|case| case.files().map(|file| copy_of(case, file))).collect(),
            sources,
            options,
            starter,
        })
    }

    /// The settings come first: until both folders follow, the workspace is in error rather than misjudged.
    fn carry_out(&self, workspace: &Workspace, undo: &mut Undo) -> Result<()> {
        let (id, places) = (&self.summary.id, &workspace.settings);
        let staged = [
            (stage(&places.cases_dir, &self.cases)?, places.cases_dir.join(id)),
            (stage(&places.problems_dir, &self.sources)?, places.problems_dir.join(id)),
        ];

        let mut changes = Changes::default();
        let table = settings_table(&self.options)?;
        if !table.is_empty() {
            changes.edit_toml(&workspace.root.join(settings::FILE_NAME), "", |document| {
                add_problem(document, id, table)
            })?;
        }
        undo.apply(changes)?;
        for (folder, place) in staged {
            ensure!(place.symlink_metadata().is_err(), "{} is there already", workspace.shown(&place));
            fs::rename(folder.path().join("new"), &place)?;
            undo.steps.push((place, None));
        }
        if let Some(starter) = self.starter {
            let mut changes = Changes::default();
            scaffold::add_starter(&mut changes, workspace, id, starter)?;
            undo.apply(changes)?;
        }
        Ok(())
    }
}

/// Spells out what the workspace's own defaults would otherwise change.
fn pinned(options: Options, defaults: &Options) -> Options {
    let rules = options.rules(&[]);
    let built_in = Options {
        time_limit: defaults.time_limit.map(|_| Time(rules.limits.cpu)),
        memory_limit: defaults.memory_limit.map(|_| rules.limits.memory),
        stack_limit: defaults.stack_limit.map(|_| rules.limits.stack),
        output_limit: defaults.output_limit.map(|_| rules.limits.output),
        checker: defaults.checker.as_ref().map(|_| rules.checker),
        raw: defaults.raw.map(|_| rules.raw),
        verdicts: defaults.verdicts.map(|_| rules.verdicts),
        ..Options::default()
    };
    options.over(&built_in)
}

/// All of the problem's folder but its cases; nothing, if other problems share the folder.
fn folder_copies(origin: &Workspace, problem: &Problem) -> Result<Copies> {
    let others = || origin.problems.iter().filter(|other| other.id != problem.id);
    if !problem.folder.is_dir() || others().any(|other| other.folder == problem.folder) {
        return Ok(Copies::new());
    }
    let foreign = others().filter(|other| !other.cases.is_empty()).map(|other| &other.folder);
    let skipped: HashSet<_> = problem.all_cases().flat_map(Case::files).chain(foreign).map(PathBuf::as_path).collect();
    let skip = |path: &Path| {
        files::is_litter(path.file_name().unwrap_or_default())
            || files::is_generated_folder(path)
            || skipped.contains(path)
            || path.ends_with(settings::FILE_NAME)
    };
    let mut copies = Copies::new();
    for file in files::files_below(&problem.folder, skip) {
        let file = file?;
        let inside = files::relative(&file, &problem.folder).to_owned();
        let would_be_a_case = is_case_file(&file)
            && files::extension_of(&file) != "png"
            && (inside.iter().count() == 1 || inside.starts_with("test") || inside.starts_with("tests"));
        if !would_be_a_case {
            copies.insert(inside, file);
        }
    }
    Ok(copies)
}

/// Adds the solutions that lie elsewhere, and returns the new names of all.
fn place_solutions(problem: &Problem, copies: &mut Copies) -> Vec<String> {
    let mut names = Vec::new();
    for solution in &problem.solutions {
        let Ok(program) = &solution.program else { continue };
        if let Some(driver) = &program.driver {
            copies.insert(files::name_of(driver).into(), driver.clone());
        }
        if solution.path.starts_with(&problem.folder)
            && copies.contains_key(files::relative(&program.main, &problem.folder))
        {
            names.push(files::shown(&solution.path, &problem.folder));
            continue;
        }
        let (parts, name) = (parts_of(program), files::name_of(&program.main));
        if parts.len() == 1 || program.driver.is_some() {
            let mut candidates = std::iter::once(name.clone()).chain((2..).map(|number| format!("{number}-{name}")));
            let free = candidates.find(|name| !copies.contains_key(Path::new(name))).unwrap_or_default();
            copies.extend(
                parts
                    .into_iter()
                    .skip(1)
                    .map(|part| (files::name_of(&part).into(), part))
                    .chain([(free.clone().into(), program.main.clone())]),
            );
            names.push(free);
        } else {
            // A folder of its own, wide enough for any `../` in its includes.
            let top = program
                .folder()
                .ancestors()
                .find(|folder| parts.iter().all(|part| part.starts_with(folder)))
                .unwrap_or(program.folder());
            let home = Path::new("solutions").join((names.len() + 1).to_string());
            copies.extend(parts.iter().map(|part| (home.join(files::relative(part, top)), part.clone())));
            let entry = if program.others.is_empty() { &program.main } else { program.folder() };
            names.push(files::normalized(&home.join(files::relative(entry, top))).to_string_lossy().into_owned());
        }
    }
    names
}

/// Its sources, the main one first, and what they include or import from beside them.
fn parts_of(program: &Program) -> Vec<PathBuf> {
    let code = source::read(&program.main);
    let siblings = fs::read_dir(program.folder()).into_iter().flatten().flatten().map(|entry| entry.path());
    let imported = siblings.filter(|path| {
        *path != program.main
            && (path.is_dir() || path.extension() == program.main.extension())
            && source::imports(&code, &files::stem_of(path))
    });
    let modules = imported.flat_map(|path| {
        files::files_below(&path, |path| files::is_litter(path.file_name().unwrap_or_default()))
            .flatten()
            .collect::<Vec<_>>()
    });
    program
        .sources()
        .cloned()
        .chain(program.sources().flat_map(|file| source::local_includes(file)))
        .chain(modules)
        .collect()
}

/// Under a hidden name beside its final place, so that a rename completes it.
fn stage(parent: &Path, copies: &Copies) -> Result<TempDir> {
    fs::create_dir_all(parent)?;
    let folder = tempfile::Builder::new().prefix(".judge-").tempdir_in(parent)?;
    fs::create_dir(folder.path().join("new"))?;
    for (name, original) in copies {
        let content = fs::File::open(original).with_context(|| original.display().to_string())?;
        files::Pending::with_content(&folder.path().join("new").join(name), content)?.commit()?;
    }
    Ok(folder)
}

fn settings_table(options: &Options) -> Result<Table> {
    Ok(toml_edit::ser::to_document(options)?.into_table())
}

fn add_problem(document: &mut DocumentMut, id: &str, mut table: Table) -> Result<()> {
    // Comments that end the file belong to what is above them.
    let ending = document.trailing().as_str().unwrap_or_default().to_owned();
    table.decor_mut().set_prefix(format!("{ending}\n"));
    table.set_implicit(false);
    table.set_position(None);
    document.set_trailing("");
    let mut parent = Table::new();
    parent.set_implicit(true);
    let problems = document
        .entry("problems")
        .or_insert(Item::Table(parent))
        .as_table_like_mut()
        .context("`problems` is not a table")?;
    problems.insert(id, Item::Table(table));
    Ok(())
}

/// Takes back, when dropped, the steps that it still holds.
#[derive(Default)]
struct Undo {
    /// A path, with its earlier content if it had any.
    steps: Vec<(PathBuf, Option<Vec<u8>>)>,
}

impl Undo {
    fn apply(&mut self, changes: Changes) -> Result<()> {
        for path in changes.paths() {
            self.steps.push((path.clone(), if path.exists() { Some(fs::read(path)?) } else { None }));
        }
        changes.apply().map(drop)
    }
}

impl Drop for Undo {
    fn drop(&mut self) {
        for (path, earlier) in self.steps.iter().rev() {
            let _ = match earlier {
                Some(content) => files::write_atomically(path, content),
                None => fs::remove_file(path).or_else(|_| fs::remove_dir_all(path)).map_err(Into::into),
            };
        }
    }
}
