//! Finds what the recipes name: their generators, their sources of answers and their cases' places.

use anyhow::{Context as _, Result, bail, ensure};

use crate::author::cases::CasePlace;
use crate::cli::choose;
use crate::model::{Problem, Program};
use crate::support::words;
use crate::workspace::{CaseRecipe, Workspace};

/// A recipe, with what its names stand for.
pub struct Plan<'a> {
    pub problem: &'a Problem,
    pub recipe: &'a CaseRecipe,
    /// With none, the inputs are drawn from the problem's spec.
    pub generator: Option<&'a Program>,
    /// An interactive problem's cases have no answers.
    pub solver: Option<Program>,
    pub places: Vec<CasePlace<'a>>,
}

pub fn for_problem<'a>(workspace: &'a Workspace, problem: &'a Problem) -> Result<Vec<Plan<'a>>> {
    if let Some(why) = problem.fault() {
        bail!("{why}");
    }
    let id = &problem.id;
    let mut plans = Vec::new();
    for recipe in workspace.recipes(problem) {
        let plan = Plan::new(workspace, problem, recipe);
        plans.push(plan.with_context(|| format!("the recipe `{}` of `{id}`", recipe.name))?);
    }
    let shared = words::repeated(plans.iter().map(|plan| &plan.places[0].name));
    ensure!(
        shared.is_empty(),
        "two recipes of `{id}` make the case {}",
        words::some_of(&shared)
    );
    Ok(plans)
}

impl<'a> Plan<'a> {
    fn new(workspace: &'a Workspace, problem: &'a Problem, recipe: &'a CaseRecipe) -> Result<Self> {
        Ok(Self {
            problem,
            recipe,
            generator: workspace.generator_of(problem, recipe)?,
            solver: solver(workspace, problem, recipe)?,
            places: CasePlace::of_recipe(workspace, problem, recipe)?,
        })
    }
}

fn solver(
    workspace: &Workspace,
    problem: &Problem,
    recipe: &CaseRecipe,
) -> Result<Option<Program>> {
    if problem.is_interactive() {
        return Ok(None);
    }
    let program = match (&recipe.from, &problem.helpers.reference) {
        (Some(name), _) => workspace.program_named(problem, name)?,
        (None, Some(reference)) => reference.clone(),
        (None, None) => trusted_solution(workspace, problem)?,
    };
    Ok(Some(program))
}

/// The main solution if it is meant to pass, else the first that is. The others are then held to
/// its answers.
fn trusted_solution(workspace: &Workspace, problem: &Problem) -> Result<Program> {
    if let Ok(main) = choose::main_solution(workspace, problem) {
        let mut passing = problem
            .solutions
            .iter()
            .filter(|solution| solution.is_meant_to_pass());
        if passing.any(|solution| solution.program.as_ref() == Ok(&main)) {
            return Ok(main);
        }
    }
    let first = problem.trusted_solutions().next().context(
        "there is no reference.*, and no solution that is meant to pass; \
         name a program with `from`",
    )?;
    first.program_or_error()
}
