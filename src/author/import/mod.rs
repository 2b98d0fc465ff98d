//! Copies problems from any format into the workspace, with the settings that keep their verdicts.

mod layout;
mod leftovers;

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use tempfile::TempDir;

use self::layout::{Copies, Layout, Surroundings};
use super::changes::Changes;
use super::{scaffold, tables};
use crate::compare::{Content, Expected, Kind};
use crate::model::{Case, Problem, Program};
use crate::support::{files, words};
use crate::workspace::settings::Settings;
use crate::workspace::starter::{Starter, StarterKind};
use crate::workspace::{
    EXPECTED_EXTENSIONS, Options, Pattern, RUN_PYTHON, Workspace, starts_with_a_call,
};

pub struct Imported {
    pub id: String,
    pub cases: usize,
    /// With none, it got a starter.
    pub solutions: usize,
    pub notes: Vec<String>,
}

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
    language: &str,
) -> Result<Vec<Imported>> {
    scaffold::require_workspace(workspace)?;
    id.map(super::check_id).transpose()?;
    let (_unpacked, folder) =
        open(from).with_context(|| format!("cannot import {}", from.display()))?;
    let origin = if folder == workspace.root {
        workspace.outside_its_folders()?
    } else {
        Workspace::load(&folder)?
    };
    origin.check_settings()?;
    let name = from.display();
    let has_a_list = origin
        .problems
        .iter()
        .flat_map(|problem| &problem.cases)
        .any(|case| case.listed().is_some());
    ensure!(
        !has_a_list,
        "{name} has a list of answers, and is judged where it lies: run `judge` in its folder"
    );
    if let Some(why) = origin.problems.iter().find_map(fault_of) {
        bail!("cannot import {name}: {why}");
    }
    let problems: Vec<_> = origin
        .problems
        .iter()
        .filter(|problem| problem.all_cases().next().is_some())
        .collect();
    let all_files = leftovers::all_files(&origin);
    ensure!(
        !problems.is_empty(),
        "{name} holds no cases{}",
        leftovers::why_no_cases(&origin, &all_files)
    );
    ensure!(
        id.is_none() || problems.len() == 1,
        "`--id` names one problem, but {name} holds {}",
        problems.len()
    );

    let (mut plans, mut ids, surroundings) =
        (Vec::new(), HashSet::new(), Surroundings::of(&origin));
    for problem in problems {
        let id = id.map_or_else(|| problem.id.replace('/', "-"), str::to_owned);
        super::check_id(&id).context("choose another with `--id`")?;
        let is_taken = workspace.problem(&id).is_some()
            || workspace.settings.problems.contains_key(id.as_str());
        ensure!(
            !is_taken,
            "the workspace has a problem `{id}` already; choose another id with `--id`"
        );
        ensure!(
            ids.insert(id.clone()),
            "two problems would be called `{id}`; import them one by one, with `--id`"
        );
        plans.push(Plan::new(
            &surroundings,
            problem,
            id,
            &workspace.settings,
            language,
        )?);
    }
    let copied = plans
        .iter()
        .flat_map(|plan| plan.cases.values().chain(plan.sources.values()))
        .collect();
    leftovers::check_for_lost_answers(&origin, &all_files, &copied)
        .with_context(|| format!("cannot import {name}"))?;
    let left_out = leftovers::note(&origin, &all_files, &copied);

    carry_out(&plans, workspace)?;
    let mut imported: Vec<_> = plans.into_iter().map(|plan| plan.summary).collect();
    if let Some(last) = imported.last_mut() {
        last.notes.extend(left_out);
    }
    Ok(imported)
}

fn carry_out(plans: &[Plan], workspace: &Workspace) -> Result<()> {
    let Settings {
        cases_dir,
        problems_dir,
        ..
    } = &workspace.settings;
    let mut changes = Changes::default();
    tables::add(
        &mut changes,
        &workspace.root,
        plans
            .iter()
            .map(|plan| (plan.summary.id.as_str(), &plan.options)),
    )?;
    for plan in plans {
        for (parent, copies) in [(cases_dir, &plan.cases), (problems_dir, &plan.sources)] {
            let folder = parent.join(&plan.summary.id);
            ensure!(
                folder.symlink_metadata().is_err(),
                "{} is there already",
                workspace.shown(&folder)
            );
            for (name, original) in copies {
                fs::File::open(original).with_context(|| original.display().to_string())?;
                changes.write(folder.join(name), Content::File(original.clone()));
            }
        }
    }
    let starters: Vec<_> = plans
        .iter()
        .filter_map(|plan| Some((plan.summary.id.as_str(), plan.starter.clone()?)))
        .collect();
    scaffold::add_starters(&mut changes, workspace, &starters)?;
    changes.apply(&workspace.root).map(drop)
}

/// A zip is unpacked into a folder of its own name, which may hold the problem's id.
fn open(from: &Path) -> Result<(Option<TempDir>, PathBuf)> {
    if fs::metadata(from)?.is_dir() {
        return Ok((None, files::normalized(&std::path::absolute(from)?)));
    }
    let unpacked = tempfile::Builder::new().prefix("judge-import-").tempdir()?;
    let folder = unpacked.path().join(from.file_stem().unwrap_or_default());
    fs::create_dir(&folder)?;
    crate::support::unzip::unzip(from, &folder)?;
    Ok((Some(unpacked), folder))
}

fn fault_of(problem: &Problem) -> Option<&String> {
    problem
        .broken()
        .map(|(_, why)| why)
        .chain(problem.cases.iter().flat_map(|case| &case.fault))
        .next()
}

impl Plan {
    fn new(
        surroundings: &Surroundings<'_>,
        problem: &Problem,
        id: String,
        home: &Settings,
        language: &str,
    ) -> Result<Self> {
        let origin = surroundings.origin;
        let mut options = origin.options[&problem.id].clone();
        let programs = problem
            .solutions
            .iter()
            .flat_map(|solution| &solution.program)
            .chain(problem.helper_programs());
        let is_set_otherwise = |program: &&Program| {
            let name = program.language.compiler_name();
            let is_known = home.languages.of(&program.main).map(|it| it.name.clone())
                == origin
                    .settings
                    .languages
                    .of(&program.main)
                    .map(|it| it.name.clone());
            !is_known
                || home.compilers.named(name).ok() != origin.settings.compilers.named(name).ok()
        };
        let tables: BTreeSet<_> = programs
            .filter(is_set_otherwise)
            .map(|program| program.language.table())
            .collect();
        let differs = |table| {
            format!(
                "{table} is not the same here as where `{id}` came from, so its verdicts may differ"
            )
        };
        let mut notes: Vec<_> = tables.into_iter().map(differs).collect();
        if let Some(name) = options
            .compiler_names()
            .find(|name| home.compilers.named(name).is_err())
        {
            bail!(
                "`{id}` needs the compiler `{name}`; copy its table into this workspace's judge.toml first"
            );
        }
        // A setter's inputs await their outputs. A student's lone ones are scratch, and would be JE here.
        let keeps_halves = options.main_solution.is_some() || problem.cases.is_empty();
        let (halves, left): (Vec<_>, Vec<_>) = problem
            .unpaired
            .iter()
            .partition(|case| keeps_halves && case.input.is_some());
        let unanswered = problem
            .cases
            .iter()
            .filter(|case| case.expected.is_none() && !problem.is_interactive())
            .count()
            + halves.len();
        if unanswered > 0 {
            let (cases, id) = (words::counted(unanswered, "case"), words::shell_word(&id));
            notes.push(format!(
                "{cases} with no expected output: `judge accept {id}` makes them"
            ));
        }
        if !left.is_empty() {
            let files = left
                .iter()
                .flat_map(|case| case.files())
                .map(|file| origin.shown(file));
            notes.push(format!(
                "left out, as half a case: {}",
                words::some_of(files)
            ));
        }
        let cases: Vec<&Case> = problem.cases.iter().chain(halves).collect();
        let copy_of = |case: &Case, file: &PathBuf| {
            let own = file.extension().unwrap_or_default().to_string_lossy();
            let extension = match (&problem.case_names, case.input.as_ref() == Some(file)) {
                (Some(_), true) => "inp",
                (Some(_), false) if !EXPECTED_EXTENSIONS.contains(&&*own) => "cor",
                _ => &own,
            };
            (
                Path::new(&case.name).with_added_extension(extension),
                file.clone(),
            )
        };
        options.case_names = None;

        let Layout {
            copies: sources,
            names,
            appends_main,
        } = Layout::of(surroundings, problem)?;
        let at_the_top = sources
            .keys()
            .filter(|path| path.iter().count() == 1 && origin.settings.is_solution_source(path));
        let needs_a_list =
            names.iter().any(|name| name.contains('/')) || at_the_top.count() > names.len();
        let is_listed = |name: &String| {
            options
                .solutions
                .iter()
                .flatten()
                .any(|pattern| pattern.matches(name))
        };
        if (needs_a_list || options.solutions.is_some()) && !names.iter().all(is_listed) {
            options.solutions = Some(names.iter().map(Pattern::new).collect());
        }
        options.append_main = appends_main.then_some(true).or(options.append_main);
        let first_answer = cases.iter().find_map(|case| case.expected_file());
        let draws = problem.is_graphic
            || first_answer
                .is_some_and(|file| Expected::open(file).is_ok_and(|it| it.kind == Kind::Image));
        let kind = if draws {
            StarterKind::Image
        } else {
            StarterKind::Text
        };
        let first_input = cases.iter().find_map(|case| case.input.as_deref());
        if names.is_empty()
            && problem.is_from_jutge
            && !appends_main
            && first_input.is_some_and(starts_with_a_call)
        {
            options
                .compilers
                .get_or_insert_default()
                .push(RUN_PYTHON.into());
        }
        let has_calls = options
            .compilers
            .iter()
            .flatten()
            .any(|name| name == RUN_PYTHON);
        let starter = names.is_empty().then(|| {
            let extension = with_a_driver(if has_calls { "py" } else { language }, problem);
            let kind = if appends_main && extension == "java" {
                StarterKind::Class
            } else {
                kind
            };
            Starter {
                extension: extension.into(),
                kind,
            }
        });
        if starter.is_some() {
            options.solutions = (needs_a_list || options.solutions.is_some())
                .then(|| vec![Pattern::new("solution.*")]);
        }
        options.ignore_defaults =
            Some(options.defaults_to_ignore(&home.defaults)?).filter(|keys| !keys.is_empty());
        Ok(Self {
            summary: Imported {
                id,
                cases: cases.len(),
                solutions: names.len(),
                notes,
            },
            cases: cases
                .iter()
                .flat_map(|case| case.files().map(|file| copy_of(case, file)))
                .collect(),
            sources,
            options,
            starter,
        })
    }
}

/// The starter of a function problem must be in the language of one of its `main.*` files.
fn with_a_driver<'a>(wanted: &'a str, problem: &Problem) -> &'a str {
    let has = |extensions: &[&str]| {
        layout::waiting_drivers(problem)
            .any(|main| extensions.contains(&&*files::extension_of(main)))
    };
    match (wanted, has(&["cc", "cpp"]), has(&["py"])) {
        ("java", ..) | (_, false, false) if has(&["java"]) => "java",
        ("cc" | "cpp", true, _) | ("py", _, true) | (_, false, false) => wanted,
        (_, true, _) => "cc",
        _ => "py",
    }
}
