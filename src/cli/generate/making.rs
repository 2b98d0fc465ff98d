//! Makes the planned cases. Each is written at once, so only one for each worker waits on the disk.

use std::collections::{BTreeSet, HashMap};
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Context as _, Result};

use super::plan::Plan;
use super::summary::{Generated, Summary};
use crate::author::generated::Writer;
use crate::build::Runnable;
use crate::cli::choose;
use crate::engine::generate::{InputSource, Maker, Order};
use crate::engine::{Prepared, RecipeDraws, Session, Validators, Worker};
use crate::model::Problem;
use crate::report::console::{Console, Line};
use crate::support::visible::visible;
use crate::workspace::Workspace;

/// A plan whose programs are built.
struct BuiltPlan<'a> {
    plan: &'a Plan<'a>,
    maker: Maker<'a>,
    prepared: &'a Prepared<'a>,
    /// The index of the first case that could not be made.
    first_failure: AtomicUsize,
}

pub fn make_all<'a>(
    console: Console,
    mut session: Session<'a>,
    problems: &[&'a Problem],
    plans: &'a [Plan<'a>],
    writer: &Writer,
) -> Result<Vec<Summary<'a>>> {
    let validators = Validators::build(&mut session, problems)?;
    let generators: Vec<_> = plans.iter().map(|plan| plan.generator).collect();
    let solvers: Vec<_> = plans.iter().map(|plan| plan.solver.as_ref()).collect();
    let generators = session.build_some(&generators)?;
    let solvers = session.build_some(&solvers)?;
    let mut settled = HashMap::new();
    for &problem in problems {
        settled.insert(
            &problem.id,
            (
                choose::prepare(&session, problem),
                choose::is_graphic(problem),
            ),
        );
    }

    let mut batches = Vec::new();
    for ((plan, generator), solver) in plans.iter().zip(generators).zip(solvers) {
        let (prepared, is_graphic) = &settled[&plan.problem.id];
        let maker = Maker {
            problem: plan.problem,
            recipe: plan.recipe,
            source: source_of_inputs(plan, generator, &validators)?,
            solver,
            validators: &validators,
            is_graphic: *is_graphic,
        };
        batches.push(BuiltPlan {
            plan,
            maker,
            prepared,
            first_failure: AtomicUsize::new(usize::MAX),
        });
    }

    console.print(
        notes_on_specs(plans, &validators)
            .into_iter()
            .map(Line::note),
    );
    let mut results = run_batches(console, &mut session, &batches, writer).into_iter();
    let mut summaries = Vec::new();
    for plan in plans {
        let cases = results.by_ref().take(plan.places.len()).collect();
        summaries.push(Summary { plan, cases });
    }
    Ok(summaries)
}

fn source_of_inputs<'a>(
    plan: &Plan<'a>,
    generator: Option<Runnable>,
    validators: &'a Validators<'_>,
) -> Result<InputSource<'a>> {
    if let Some(generator) = generator {
        return Ok(InputSource::Generator(Box::new(generator)));
    }
    let spec = validators
        .spec_of(plan.problem)
        .context("the spec is gone")?;
    Ok(InputSource::Spec(RecipeDraws::new(spec, plan.recipe)))
}

fn notes_on_specs(plans: &[Plan<'_>], validators: &Validators<'_>) -> BTreeSet<String> {
    let drawn = plans.iter().filter(|plan| plan.generator.is_none());
    let specs = drawn.filter_map(|plan| validators.spec_of(plan.problem));
    specs
        .filter_map(|spec| spec.note_on_missing_bounds())
        .collect()
}

/// A result for each case, in order. `None` for one that was not tried.
fn run_batches(
    console: Console,
    session: &mut Session<'_>,
    batches: &[BuiltPlan<'_>],
    writer: &Writer,
) -> Vec<Option<Result<Generated>>> {
    let mut cases = Vec::new();
    for batch in batches {
        for (index, name) in batch.plan.recipe.case_names().enumerate() {
            cases.push((batch, index, name));
        }
    }
    let workspace = session.workspace;
    let bar = console.progress(cases.len());
    session
        .scheduler
        .map(&cases, |worker, (batch, index, name)| {
            // What stopped one case of a recipe would most likely stop the rest.
            if *index > batch.first_failure.load(Ordering::SeqCst) {
                bar.inc(1);
                return None;
            }
            bar.set_message(visible(format!("{} {name}", batch.plan.problem.id)));
            let result = batch.make(worker, workspace, *index, name, writer);
            if result.is_err() {
                batch.first_failure.fetch_min(*index, Ordering::SeqCst);
            }
            bar.inc(1);
            Some(result)
        })
}

impl BuiltPlan<'_> {
    fn make(
        &self,
        worker: &mut Worker,
        workspace: &Workspace,
        index: usize,
        name: &str,
        writer: &Writer,
    ) -> Result<Generated> {
        let plan = self.plan;
        let place = &plan.places[index];
        let own_rules = workspace.rules_as_set(plan.problem, &place.name, plan.solver.as_ref());
        let rules = &self.prepared.apply_to(&own_rules);
        let order = Order {
            name,
            full_name: &place.name,
            rules,
            index,
        };
        let made = self.maker.make(worker, &order)?;
        Ok(Generated {
            digest: made.digest,
            flaw: made.flaw,
            outcome: writer.settle(place, made, rules.raw)?,
        })
    }
}
