mod summary;

use std::collections::HashSet;
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Context as _, Result, bail, ensure};

use self::summary::{Generated, Summary};
use super::add::announce_saved;
use super::run::Tuning;
use super::{Context, choose};
use crate::author::case_writer::{CaseWriter, Saved};
use crate::author::cases::CasePlace;
use crate::author::generated::{Writer, Writing};
use crate::author::init;
use crate::engine::generate::{Maker, Order};
use crate::engine::{Engine, Options, Validators};
use crate::model::{Exit, Factor, Problem, Program, Solution, Verdict};
use crate::report::console::Console;
use crate::report::terminal::{self, Table};
use crate::support::cancel::Cancel;
use crate::support::visible::visible;
use crate::support::words;
use crate::workspace::{CaseRecipe, Selection, Subject, Task, Workspace};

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

/// A recipe, with what its names stand for.
struct Plan<'a> {
    problem: &'a Problem,
    recipe: &'a CaseRecipe,
    generator: &'a Program,
    solver: Option<Program>,
    places: Vec<CasePlace<'a>>,
}

pub fn generate(context: &Context, args: &Args) -> Result<Exit> {
    let cancel = context.interruption()?;
    let workspace = open(context, args)?;
    let problems = chosen(context, &workspace, &args.targets)?;
    let plans = plans(&workspace, &problems)?;
    let options = Tuning::for_machine(args.jobs, args.time_scale).options(context, &workspace);
    let writing = match (args.check, args.force) {
        (true, _) => Writing::Nothing,
        (_, true) => Writing::WhatDiffersToo,
        _ => Writing::WhatIsMissing,
    };

    let mut backup = None;
    let summaries = CaseWriter::open(&workspace.root, &cancel).and_then(|cases| {
        let writer = Writer { writing, cases };
        let mut engine = Engine::new(&workspace, &options, &cancel)?;
        let summaries = make_all(context.console, &mut engine, &problems, &plans, &writer);
        backup = writer.cases.backup.folder();
        summaries
    });
    let mut exit = Exit::Interrupted;
    if !cancel.is_cancelled() {
        let exits = summaries?
            .into_iter()
            .map(|summary| summary.tell(context, &workspace, args.check));
        exit = exits
            .max_by_key(|&exit| exit as i32)
            .unwrap_or(Exit::Success);
    }
    announce_saved(
        context,
        &Saved {
            backup,
            ..Saved::default()
        },
    );
    if exit != Exit::Success || args.check {
        return Ok(exit);
    }
    judge_the_solutions(context, &workspace, &plans, &options, &cancel)
}

/// Git keeps no empty folder, so a workspace whose cases are all generated may have lost its own.
fn open(context: &Context, args: &Args) -> Result<Workspace> {
    let workspace = args
        .targets
        .first()
        .map_or_else(|| context.workspace(), |first| context.workspace_for(first))?;
    let Workspace {
        problems, settings, ..
    } = &workspace;
    let lacks_its_folder = !workspace.is_strict
        && problems.iter().all(|it| {
            it.folder.starts_with(&settings.problems_dir) && it.all_cases().next().is_none()
        })
        && problems.iter().any(|it| !workspace.recipes(it).is_empty());
    if args.check || !lacks_its_folder {
        return Ok(workspace);
    }
    init::bare(&workspace)?;
    Workspace::load(&workspace.root)
}

fn chosen<'a>(
    context: &Context,
    workspace: &'a Workspace,
    targets: &[String],
) -> Result<Vec<&'a Problem>> {
    // Other settings may name cases that are yet to be made. But recipes under a mistyped id would go unchecked.
    let mut tables = workspace.settings.problems.iter();
    if tables.any(|(id, options)| {
        options.generate.is_some() && workspace.problem(id.get_ref()).is_none()
    }) {
        workspace.check_settings()?;
    }
    let has_recipes = |problem: &&Problem| !workspace.recipes(problem).is_empty();
    let named = targets
        .iter()
        .map(|target| Ok(workspace.subject(&context.folder, target)?.problem));
    let named = named.collect::<Result<Vec<_>>>()?;
    let example = "add a line such as `generate = [{ name = \"random\", count = 20 }]` to";
    if let Some(problem) = named.iter().find(|problem| !has_recipes(problem)) {
        bail!(
            "`{}` has no recipes; {example} its table in judge.toml",
            problem.id
        );
    }
    let is_wanted = |it: &&Problem| {
        if named.is_empty() {
            !it.skip
        } else {
            named.iter().any(|named| named.id == it.id)
        }
    };
    let problems: Vec<_> = workspace
        .problems
        .iter()
        .filter(has_recipes)
        .filter(is_wanted)
        .collect();
    if problems.is_empty() {
        bail!(
            "no problem has recipes, or only those with `skip = true` do; {example} a problem's table in judge.toml"
        );
    }
    Ok(problems)
}

fn plans<'a>(workspace: &'a Workspace, problems: &[&'a Problem]) -> Result<Vec<Plan<'a>>> {
    let mut plans = Vec::new();
    for &problem in problems {
        if let Some(why) = problem.fault() {
            bail!("{why}");
        }
        let plan = |recipe: &'a CaseRecipe| {
            let plan = Plan::new(workspace, problem, recipe);
            plan.with_context(|| format!("the recipe `{}` of `{}`", recipe.name, problem.id))
        };
        let own = workspace
            .recipes(problem)
            .iter()
            .map(plan)
            .collect::<Result<Vec<_>>>()?;
        let shared = words::repeated(own.iter().map(|plan| &plan.places[0].name));
        ensure!(
            shared.is_empty(),
            "two recipes of `{}` make the case {}",
            problem.id,
            words::some_of(&shared)
        );
        plans.extend(own);
    }
    Ok(plans)
}

impl<'a> Plan<'a> {
    fn new(workspace: &'a Workspace, problem: &'a Problem, recipe: &'a CaseRecipe) -> Result<Self> {
        let generator = workspace.generator_of(problem, recipe)?;
        let solver = || match (&recipe.from, &problem.helpers.reference) {
            (Some(name), _) => workspace.program_named(problem, name),
            (None, Some(reference)) => Ok(reference.clone()),
            (None, None) => trusted_solution(workspace, problem),
        };
        let solver = (!problem.is_interactive()).then(solver).transpose()?;
        Ok(Self {
            problem,
            recipe,
            generator,
            solver,
            places: CasePlace::of_recipe(workspace, problem, recipe)?,
        })
    }
}

fn meant_to_pass(problem: &Problem) -> impl Iterator<Item = &Solution> {
    problem
        .solutions
        .iter()
        .filter(|it| it.expected == [Verdict::Accepted] && !it.is_partial && it.program.is_ok())
}

/// The main solution if it is meant to pass, else the first that is. The others are then held to its answers.
fn trusted_solution(workspace: &Workspace, problem: &Problem) -> Result<Program> {
    let main = choose::solution(
        workspace,
        Subject {
            problem,
            solution: None,
        },
        None,
    )
    .ok();
    let is_main = |solution: &&Solution| solution.program.as_ref().ok() == main.as_ref();
    let trusted = meant_to_pass(problem)
        .find(is_main)
        .or(meant_to_pass(problem).find(|it| !it.on_request));
    let why = "there is no reference.*, and no solution that is meant to pass; name a program with `from`";
    trusted.context(why)?.program_or_error()
}

/// Each case is written as soon as it is made, so only one for each worker waits on the disk.
fn make_all<'a>(
    console: Console,
    engine: &mut Engine<'a>,
    problems: &[&'a Problem],
    plans: &'a [Plan<'a>],
    writer: &Writer,
) -> Result<Vec<Summary<'a>>> {
    let (workspace, validators) = (engine.workspace, Validators::build(engine, problems)?);
    let programs: Vec<_> = plans
        .iter()
        .flat_map(|plan| [plan.generator].into_iter().chain(&plan.solver))
        .collect();
    let mut built = engine.build(&programs)?.into_iter();
    let mut makers = Vec::new();
    for own in plans.chunk_by(|left, right| left.problem.id == right.problem.id) {
        let problem = own[0].problem;
        let (prepared, is_graphic) = (
            Arc::new(choose::prepare(engine, problem)),
            choose::is_graphic(problem),
        );
        for plan @ &Plan { recipe, .. } in own {
            let generator = built.next().context("a build is missing")?;
            let solver = plan.solver.as_ref().and_then(|_| built.next());
            let maker = Maker {
                problem,
                recipe,
                generator,
                solver,
                validators: &validators,
                is_graphic,
            };
            makers.push((plan, maker, prepared.clone(), AtomicUsize::new(usize::MAX)));
        }
    }

    let orders = makers.iter().flat_map(|it| {
        it.0.recipe
            .case_names()
            .enumerate()
            .map(move |case| (it, case))
    });
    let orders: Vec<_> = orders.collect();
    let bar = console.progress(orders.len());
    let results = engine.scheduler.map(
        &orders,
        |worker, ((plan, maker, prepared, first_failure), (index, name))| {
            // What stopped one case of a recipe would most likely stop the rest.
            let result = (*index < first_failure.load(Ordering::SeqCst)).then(|| {
                bar.set_message(visible(format!("{} {name}", plan.problem.id)));
                let place = &plan.places[*index];
                let rules = &prepared.rules(&workspace.rules_for(
                    plan.problem,
                    &place.name,
                    plan.solver.as_ref(),
                ));
                let made = maker.make(
                    worker,
                    &Order {
                        name,
                        full_name: &place.name,
                        rules,
                        is_first: *index == 0,
                    },
                )?;
                Ok(Generated {
                    digest: made.digest,
                    flaw: made.flaw,
                    outcome: writer.settle(place, made, rules.raw)?,
                })
            });
            if let Some(Err(_)) = result {
                first_failure.fetch_min(*index, Ordering::SeqCst);
            }
            bar.inc(1);
            result
        },
    );
    let mut results = results.into_iter();
    Ok(plans
        .iter()
        .map(|plan| Summary {
            plan,
            cases: results.by_ref().take(plan.places.len()).collect(),
        })
        .collect())
}

/// An answer that an accepted solution does not give may be the wrong one.
fn judge_the_solutions(
    context: &Context,
    before: &Workspace,
    plans: &[Plan<'_>],
    options: &Options,
    cancel: &Cancel,
) -> Result<Exit> {
    let workspace = Workspace::load(&before.root)?;
    let made: HashSet<_> = plans
        .iter()
        .flat_map(|plan| {
            plan.places
                .iter()
                .map(|place| (&plan.problem.id, &place.name))
        })
        .collect();
    let mut tasks = Vec::new();
    for problem in &workspace.problems {
        let cases: Vec<_> = problem
            .cases
            .iter()
            .filter(|case| made.contains(&(&problem.id, &case.name)))
            .collect();
        let runnable = meant_to_pass(problem)
            .filter(|it| !it.on_request && !cases.is_empty() && !problem.skip);
        tasks.extend(runnable.map(|solution| Task {
            problem,
            solution,
            cases: cases.clone(),
        }));
    }
    if tasks.is_empty() {
        return Ok(Exit::Success);
    }
    context.console.say("");
    let (selection, table) = (
        Selection {
            tasks,
            notes: Vec::new(),
        },
        Table::new(context.console),
    );
    let mut run =
        Engine::new(&workspace, options, cancel)?.run(selection, &|event| table.observe(event));
    drop(table);
    let is_wrong = |verdict| {
        matches!(
            verdict,
            Some(Verdict::WrongAnswer | Verdict::PresentationError)
        )
    };
    if run
        .solutions()
        .flat_map(|(_, solution)| &solution.cases)
        .any(|case| is_wrong(case.verdict))
    {
        run.warnings.push(
            "a solution and a generated answer disagree; find out which is wrong before you keep the case".into(),
        );
    }
    terminal::conclude(context.console, &run, Some(&workspace.root));
    Ok(run.exit())
}
