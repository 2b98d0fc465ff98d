use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};

use super::Context;
use super::report::{ReportArgs, Reports};
use super::run::Tuning;
use crate::engine::{Engine, Graded, Options};
use crate::model::{Exit, Standing};
use crate::report::console::Verbosity;
use crate::report::handouts::Handouts;
use crate::report::{self, Format, feedback, github};
use crate::support::{files, words};
use crate::workspace::Workspace;
use crate::workspace::class::Class;

#[derive(clap::Args)]
pub struct Args {
    /// Moodle's or Canvas's zip, or a folder with a folder for each student
    #[arg(value_name = "SUBMISSIONS")]
    submissions: PathBuf,
    /// Every file is for this problem
    #[arg(long, value_name = "ID")]
    problem: Option<String>,
    /// Write a row of points for each student
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write DIR/STUDENT.html, fit to hand to that student
    #[arg(long, value_name = "DIR")]
    feedback: Option<PathBuf>,
    /// Replace a table or a page that you have edited, keeping the old one under .judge/
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    tuning: Tuning,
    #[command(flatten)]
    reports: ReportArgs,
}

pub fn grade(context: &Context, args: &Args) -> Result<Exit> {
    let cancel = context.interruption()?;
    let mut reports = Reports::prepare(
        context,
        &[&args.reports.wanted()[..], &[(Format::Csv, &args.csv)]].concat(),
    )?;
    let workspace = Workspace::for_class(&context.folder, &args.submissions)?
        .with_compilers(&args.tuning.compilers)?;
    workspace.check_settings()?;
    // The sandbox is on unless it is refused, and the commands to paste must say so.
    let context = &Context {
        sandbox: context.sandbox.or(Some(true)),
        ..context.clone()
    };
    let outputs = reports
        .destinations
        .iter()
        .map(|report| &report.path)
        .chain(&args.feedback);
    let outputs = outputs
        .map(|path| files::normalized(&context.folder.join(path)))
        .collect();
    let options = Options {
        reports: outputs,
        ..args.tuning.options(context, &workspace)
    };

    let handouts = Handouts::new(&workspace.root, args.force)?;
    let table = reports
        .destinations
        .extract_if(.., |report| report.format == Format::Csv)
        .next();
    if let Some(table) = &table {
        handouts.check(table)?;
    }

    let class = workspace.read_class(&args.submissions, args.problem.as_deref(), &cancel)?;
    args.feedback
        .iter()
        .try_for_each(|folder| check_pages(folder, &class, &handouts))?;
    let mut engine = Engine::new(&workspace, &options, &cancel)?;
    let bar = reports.console.progress(class.submissions().count());
    let needs_cases = reports.console.verbosity == Verbosity::Verbose
        || github::is_active()
        || !reports.destinations.is_empty();
    let deliver = |graded: &mut Graded<'_>| {
        if let Some(folder) = &args.feedback {
            let page = feedback::page(graded, &workspace.root)?;
            handouts.write(&feedback::destination(folder, &graded.summary.name), page)?;
        }
        for result in graded
            .results
            .iter_mut()
            .flatten()
            .filter(|it| !needs_cases && it.standing() != Standing::Error)
        {
            (result.cases, result.detail) = (Vec::new(), None);
        }
        Ok(())
    };
    let mut run = engine.grade(&class, &|| bar.inc(1), deliver)?;
    drop(bar);

    run.notes.extend(
        args.feedback
            .iter()
            .flat_map(|folder| notes_on_pages(folder, &class)),
    );
    let is_empty = !run.interrupted
        && run
            .solutions()
            .all(|(_, solution)| solution.verdict.is_none());
    // A table that lacks students, or has only zeros, must not pass for the class's.
    let table = table.filter(|_| !run.interrupted && !is_empty);
    let written = table.map_or(Ok(()), |table| {
        handouts.write(&table, report::class::csv(&run)?)
    });
    run.notes.extend(handouts.note());
    let exit = reports.publish(run, Some(&workspace.root))?;
    written?;
    ensure!(
        !is_empty,
        "no submission could be judged; if every file is for one problem, name it with `--problem ID`"
    );
    Ok(exit)
}

/// Fails before any judging if a page could not be written.
fn check_pages(folder: &Path, class: &Class<'_>, handouts: &Handouts<'_>) -> Result<()> {
    fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
    class
        .students
        .iter()
        .try_for_each(|student| handouts.check(&feedback::destination(folder, &student.name)))
}

/// What to know before the pages are handed out.
fn notes_on_pages(folder: &Path, class: &Class<'_>) -> impl Iterator<Item = String> + use<> {
    let open = class
        .problems
        .iter()
        .filter(|problem| problem.cases.iter().all(|case| !case.is_hidden));
    let open = words::some_of(open.map(|problem| &problem.id));
    let old = words::some_of(feedback::strays(
        folder,
        class.students.iter().map(|student| &*student.name),
    ));
    let notes = [
        (!open.is_empty()).then(|| {
            format!("feedback may show any case of {open}; `hidden` keeps cases from students")
        }),
        (!old.is_empty()).then(|| {
            format!(
                "{} also holds {old}, from an earlier run; do not hand that out",
                folder.display()
            )
        }),
    ];
    notes.into_iter().flatten()
}
