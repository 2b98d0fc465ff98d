use std::io::{self, IsTerminal};
use std::path::Path;

use anyhow::{Result, bail, ensure};

use super::add::announce_saved;
use super::{Context, choose};
use crate::author::cases::{Answer, Backup, CasePlace, Listings, Saved};
use crate::compare::{Content, Expected, Finding, Kind, image};
use crate::engine::{Engine, FailedOutputs, Options, Output, Produced};
use crate::model::{Case, Checker, Exit, IMAGE_FILE, ImageDiff, Problem, Rules, Verdict};
use crate::report::console::{BOLD, Console, Line, YELLOW};
use crate::report::{explain, terminal};
use crate::support::words::counted;
use crate::workspace::{Pattern, matching_cases, state};

#[derive(clap::Args)]
pub struct Args {
    /// A problem's id, or one solution as `run` takes it
    #[arg(value_name = "ID")]
    target: String,
    /// Names or globs [default: all]
    #[arg(value_name = "CASE")]
    cases: Vec<Pattern>,
    /// A file name in the problem's folder, or a path
    #[arg(long, value_name = "FILE")]
    solution: Option<String>,
    /// Do not ask
    #[arg(short, long)]
    yes: bool,
}

/// How an output stands to the expected file.
enum Review<'a> {
    Agrees,
    Differs(Change<'a>),
    Unusable(Finding),
}

struct Change<'a> {
    case: &'a Case,
    output: Output,
    finding: Finding,
    is_hashed: bool,
}

pub fn accept(context: &Context, args: &Args) -> Result<Exit> {
    let cancel = context.exit_on_interrupt()?;
    let workspace = context.workspace_for(&args.target)?;
    let subject = workspace.subject(&context.folder, &args.target)?;
    let problem = subject.problem;
    choose::refuse_interactive(problem)?;
    let cases = chosen_cases(problem, &args.cases)?;
    let program = choose::solution(&workspace, subject, args.solution.as_deref())?;
    let options = Options::default();
    let mut engine = Engine::new(&workspace, &options, &cancel)?;
    let prepared = choose::prepare(&engine, problem);
    let runnable = engine.build(&[&program])?.remove(0);

    let stash = engine.scheduler.worker().temporary("outputs")?;
    let bar = context.console.progress(cases.len());
    let numbered: Vec<_> = cases.iter().enumerate().collect();
    let reviews = engine.scheduler.map(&numbered, |worker, &(number, case)| {
        let produced =
            worker.produce(&runnable, problem, &prepared.rules(&case.rules), case.input.as_deref(), Vec::new())?;
        bar.inc(1);
        match produced {
            Produced::Output(output) => review(case, output, &stash.join(number.to_string())),
            Produced::Failure(failure) => Ok(Review::Unusable(failure)),
        }
    });
    drop(bar);
    let (mut changes, mut failures) = (Vec::new(), Vec::new());
    let reviews = reviews.into_iter().collect::<Result<Vec<_>>>()?;
    let has_drawn = reviews.iter().any(|review| matches!(review, Review::Differs(change) if change.output.is_image));
    let is_graphic = choose::is_graphic(problem);
    // With no expected file to go by, the problem's other cases say whether an image is due.
    let is_undrawn = |Change { case, output, .. }: &Change<'_>| {
        case.expected.is_none()
            && !output.is_image
            && (is_graphic || (has_drawn && output.content.size().is_ok_and(|size| size == 0)))
    };
    for (case, review) in cases.iter().zip(reviews) {
        match review {
            Review::Agrees => {}
            Review::Differs(change) if is_undrawn(&change) => failures.push(format!("  {}: {}", case.name, no_image())),
            Review::Differs(change) => changes.push(change),
            Review::Unusable(failure) => failures.push(format!("  {}: {failure}", case.name)),
        }
    }
    ensure!(
        failures.is_empty(),
        "a failed run gives no output to take, so nothing was written; name the other cases to take theirs\n{}",
        failures.join("\n")
    );
    if changes.is_empty() {
        context.console.say("Nothing to change: every expected file already agrees.");
        return Ok(Exit::Success);
    }

    let outputs = FailedOutputs::new(&workspace.root, &state::prepare(&workspace.root)?);
    for Change { case, output, finding, .. } in &mut changes {
        outputs.save(Path::new(&workspace.shown(&program.main)), case, Some(output), finding);
        let (state, detail) = (if case.expected.is_some() { "change " } else { "new " }, finding.detail.as_deref());
        let heading = Line::new(YELLOW.bold(), state).add(BOLD, &case.name);
        let opening = terminal::opening(context.console, finding.reason(), detail, Some(&workspace.root));
        let body = opening.chain(detail.into_iter().flat_map(explain::detail_lines)).map(terminal::indented);
        context.console.print([heading].into_iter().chain(body).chain([Line::default()]));
    }
    if !args.yes {
        confirm(changes.len())?;
    }

    let (mut backup, mut all) = (Backup::default(), Saved::default());
    let listings = Listings::default();
    let result = changes.into_iter().try_for_each(|Change { case, output, is_hashed, .. }| {
        let answer = Answer::new(output.content, output.is_image);
        let answer = if is_hashed && answer.kind == Kind::Text { answer.hashed()? } else { answer };
        let saved = CasePlace::of(&workspace, problem, case).save_answer(&answer, &listings, &mut backup)?;
        all.written.extend(saved.written);
        all.removed.extend(saved.removed);
        all.backup = saved.backup;
        Ok(())
    });
    announce_saved(context, &all);
    result.map(|()| Exit::Success)
}

fn chosen_cases<'a>(problem: &'a Problem, patterns: &[Pattern]) -> Result<Vec<&'a Case>> {
    let is_named = matching_cases(patterns, &problem.all_cases().collect::<Vec<_>>())?;
    let runnable = problem.cases.iter().chain(problem.unpaired.iter().filter(|case| case.input.is_some()));
    let cases: Vec<_> = runnable.filter(|case| is_named(case)).collect();
    ensure!(!cases.is_empty(), "`{}` has no input to run on; `judge add` adds one", problem.id);
    cases.iter().find_map(|case| case.fault.as_ref()).map_or(Ok(cases), |fault| bail!("{fault}"))
}

fn review<'a>(case: &'a Case, mut output: Output, stash: &Path) -> Result<Review<'a>> {
    let rules = Rules {
        checker: if case.rules.checker.external().is_some() { Checker::default() } else { case.rules.checker.clone() },
        ..(*case.rules).clone()
    };
    let old = case.expected.as_deref().map(Expected::open).and_then(Result::ok);
    let had_image = old.as_ref().is_some_and(|old| old.kind == Kind::Image);
    if had_image && !output.is_image {
        return Ok(Review::Unusable(no_image()));
    }
    let alike = old.as_ref().filter(|_| had_image == output.is_image);
    let finding = match alike.and_then(|old| old.compare(&output.content, &rules).ok()) {
        Some(finding) if finding.verdict.is_accepted() => return Ok(Review::Agrees),
        Some(finding) => finding,
        None if output.is_image => {
            let (width, height) = image::dimensions(&output.content)?;
            Finding::new(Verdict::WrongAnswer, format!("an image of {width}×{height} pixels"))
                .with(|detail| detail.image = Some(ImageDiff::default()))
        }
        None => {
            let excerpt = output.content.first_lines(8)?;
            Finding::new(Verdict::WrongAnswer, format!("a text of {}", counted(output.content.size()?, "byte")))
                .with(|detail| detail.output = Some(excerpt))
        }
    };
    // The worker's next run would overwrite it.
    output.content.save(stash)?;
    output.content = Content::File(stash.to_owned());
    Ok(Review::Differs(Change { case, output, finding, is_hashed: old.is_some_and(|old| old.kind == Kind::Hash) }))
}

fn no_image() -> Finding {
    Finding::new(Verdict::InvalidOutput, format!("it wrote no {IMAGE_FILE}"))
}

fn confirm(count: usize) -> Result<()> {
    let files = counted(count, "expected file");
    let why = "there is no terminal to ask on, so nothing was written";
    ensure!(io::stdin().is_terminal(), "{why}; pass `--yes` to write {files}");
    Console::STDERR.write_trusted(&format!("Write {files}? [y/N] "));
    let mut reply = String::new();
    io::stdin().read_line(&mut reply)?;
    ensure!(matches!(reply.trim().to_lowercase().as_str(), "y" | "yes"), "declined, so nothing was written");
    Ok(())
}
