//! `judge generate`: makes cases from the recipes in `judge.toml`.

mod making;
mod plan;
mod summary;

use std::collections::HashSet;
use std::num::NonZeroUsize;

use anyhow::{Result, ensure};

use self::plan::Plan;
use super::context::Context;
use super::run;
use super::tuning::Tuning;
use crate::author::case_writer::{CaseWriter, Saved};
use crate::author::generated::{Writer, Writing};
use crate::author::init;
use crate::engine::{RunOptions, Session};
use crate::model::{Exit, Factor, Problem, Run, Verdict};
use crate::report::terminal;
use crate::support::cancel::Cancel;
use crate::workspace::{Selection, Task, Workspace};

const HOW_TO_ADD_A_RECIPE: &str =
    "add a line such as `generate = [{ name = \"random\", count = 20 }]` to";
const DISAGREEMENT: &str =
    "a solution and a generated answer disagree; find out which is wrong before you keep the case";

#[derive(clap::Args)]
pub struct Args {
    /// [default: every problem with recipes]
    #[arg(value_name = "ID")]
    targets: Vec<String>,
    /// Replace files that differ, keeping the old ones under .judge/
    #[arg(long)]
    force: bool,
    /// Write nothing; exit 1 if a file is missing or differs
    #[arg(long, conflicts_with = "force")]
    check: bool,
    /// How many programs run at once [default: the number of cores]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Multiply every time limit, for a slow machine
    #[arg(long, value_name = "X")]
    time_scale: Option<Factor>,
}

pub fn generate(context: &Context, args: &Args) -> Result<Exit> {
    let cancel = context.interruption()?;
    let workspace = open(context, args)?;
    let problems = chosen(context, &workspace, &args.targets)?;
    let mut plans = Vec::new();
    for problem in &problems {
        plans.extend(plan::for_problem(&workspace, problem)?);
    }
    let options = Tuning::for_machine(args.jobs, args.time_scale).options(context, &workspace);
    let writing = args.writing();

    let cases = match CaseWriter::open(&workspace.root, &cancel) {
        Err(_) if cancel.is_cancelled() => return Ok(Exit::Interrupted),
        opened => opened?,
    };
    let writer = Writer { writing, cases };
    let summaries = Session::start(&workspace, options.clone(), &cancel)
        .and_then(|session| making::make_all(context.console, session, &problems, &plans, &writer));
    let backup = writer.cases.backup.folder();
    drop(writer);

    let mut exit = Exit::Success;
    if cancel.is_cancelled() {
        exit = Exit::Interrupted;
    } else {
        for summary in summaries? {
            exit = exit.max(summary.tell(context, &workspace, writing));
        }
    }
    context.announce_saved(&Saved {
        backup,
        ..Saved::default()
    });
    if exit != Exit::Success || args.check {
        return Ok(exit);
    }
    judge_the_solutions(
        context,
        &Workspace::load(&workspace.root)?,
        &plans,
        options,
        &cancel,
    )
}

impl Args {
    fn writing(&self) -> Writing {
        if self.check {
            Writing::Nothing
        } else if self.force {
            Writing::WhatDiffersToo
        } else {
            Writing::WhatIsMissing
        }
    }
}

fn open(context: &Context, args: &Args) -> Result<Workspace> {
    let workspace = match args.targets.first() {
        Some(target) => context.workspace_for(target)?,
        None => context.workspace()?,
    };
    if args.check || !has_lost_its_cases_folder(&workspace) {
        return Ok(workspace);
    }
    init::bare(&workspace)?;
    Workspace::load(&workspace.root)
}

/// Git keeps no empty folder, so this happens to a workspace whose cases are all generated.
fn has_lost_its_cases_folder(workspace: &Workspace) -> bool {
    let problems = &workspace.problems;
    let problems_folder = &workspace.settings.problems_dir;
    !workspace.has_cases_folder()
        && problems
            .iter()
            .all(|problem| problem.folder.starts_with(problems_folder))
        && problems
            .iter()
            .all(|problem| problem.all_cases().next().is_none())
        && problems
            .iter()
            .any(|problem| has_recipes(workspace, problem))
}

fn has_recipes(workspace: &Workspace, problem: &Problem) -> bool {
    !workspace.recipes(problem).is_empty()
}

fn chosen<'a>(
    context: &Context,
    workspace: &'a Workspace,
    targets: &[String],
) -> Result<Vec<&'a Problem>> {
    // Other settings may name cases that are yet to be made, so they are not always checked.
    if has_recipes_for_an_unknown_id(workspace) {
        workspace.check_settings()?;
    }
    let mut named = HashSet::new();
    for target in targets {
        let problem = workspace.subject(&context.folder, target)?.problem;
        let id = &problem.id;
        ensure!(
            has_recipes(workspace, problem),
            "`{id}` has no recipes; {HOW_TO_ADD_A_RECIPE} its table in judge.toml"
        );
        named.insert(id);
    }

    let mut problems: Vec<_> = workspace.problems.iter().collect();
    if named.is_empty() {
        problems.retain(|problem| !problem.skip && has_recipes(workspace, problem));
    } else {
        problems.retain(|problem| named.contains(&problem.id));
    }
    ensure!(
        !problems.is_empty(),
        "no problem has recipes, or only those with `skip = true` do; \
         {HOW_TO_ADD_A_RECIPE} a problem's table in judge.toml"
    );
    Ok(problems)
}

fn has_recipes_for_an_unknown_id(workspace: &Workspace) -> bool {
    let mut tables = workspace.settings.problems.iter();
    tables.any(|(id, options)| {
        options.generate.is_some() && workspace.problem(id.get_ref()).is_none()
    })
}

/// An answer that an accepted solution does not give may be the wrong one.
fn judge_the_solutions(
    context: &Context,
    workspace: &Workspace,
    plans: &[Plan<'_>],
    options: RunOptions,
    cancel: &Cancel,
) -> Result<Exit> {
    let tasks = tasks_on_the_new_cases(workspace, plans);
    if tasks.is_empty() {
        return Ok(Exit::Success);
    }
    context.console.say("");
    let session = Session::start(workspace, options, cancel)?;
    let selection = Selection {
        tasks,
        notes: Vec::new(),
    };
    let mut run = run::judge_in_a_table(context.console, session, selection);
    if has_a_wrong_output(&run) {
        run.warnings.push(DISAGREEMENT.into());
    }
    terminal::conclude(context.console, &run, Some(&workspace.root));
    Ok(run.exit())
}

fn tasks_on_the_new_cases<'a>(workspace: &'a Workspace, plans: &[Plan<'_>]) -> Vec<Task<'a>> {
    let mut made = HashSet::new();
    for plan in plans {
        made.extend(
            plan.places
                .iter()
                .map(|place| (&plan.problem.id, &place.name)),
        );
    }
    let mut tasks = Vec::new();
    for problem in &workspace.problems {
        let mut cases: Vec<_> = problem.cases.iter().collect();
        cases.retain(|case| made.contains(&(&problem.id, &case.name)));
        if cases.is_empty() || problem.skip {
            continue;
        }
        for solution in problem.trusted_solutions() {
            tasks.push(Task {
                problem,
                solution,
                cases: cases.clone(),
            });
        }
    }
    tasks
}

fn has_a_wrong_output(run: &Run) -> bool {
    let cases = run.solutions().flat_map(|(_, solution)| &solution.cases);
    let mut verdicts = cases.filter_map(|case| case.verdict);
    verdicts.any(|verdict| matches!(verdict, Verdict::WrongAnswer | Verdict::PresentationError))
}
