//! `judge grade`: judges a class's submissions, and hands out marks and feedback.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};

use super::context::Context;
use super::report_files::{ReportArgs, Reports};
use super::tuning::Tuning;
use crate::engine::{Graded, Reuse, RunOptions, Session};
use crate::model::{Exit, Problem, Run, Standing};
use crate::report::console::Verbosity;
use crate::report::handouts::Handouts;
use crate::report::{self, Format, feedback, github};
use crate::support::{files, words};
use crate::workspace::Workspace;
use crate::workspace::class::Class;

#[derive(clap::Args)]
pub struct Args {
    /// Moodle's or Canvas's zip, or a folder with a folder or an archive for each student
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
    let mut wanted = args.reports.wanted().to_vec();
    wanted.push((Format::Csv, &args.csv));
    let mut reports = Reports::prepare(context, &wanted)?;
    let workspace = Workspace::for_class(&context.folder, &args.submissions)?
        .with_compilers(&args.tuning.compilers)?;
    workspace.check_settings()?;
    let options = args.options(context, &workspace, &reports);

    let handouts = Handouts::new(&workspace.root, args.force)?;
    let table = reports.take(Format::Csv);
    if let Some(table) = &table {
        handouts.check(table)?;
    }
    let class = workspace.read_class(&args.submissions, args.problem.as_deref(), &cancel)?;
    if let Some(folder) = &args.feedback {
        check_pages(folder, &class, &handouts)?;
    }

    let session = Session::start(&workspace, options, &cancel)?;
    let mut run = judge_class(
        session,
        &class,
        &reports,
        args.feedback.as_deref(),
        &handouts,
    )?;
    let is_empty = !run.interrupted && run.solutions().all(|(_, result)| result.verdict.is_none());
    let written = match table {
        // A table that lacks students, or has only zeros, must not pass for the class's.
        Some(table) if !run.interrupted && !is_empty => {
            handouts.write(&table, report::spreadsheet::csv(&run)?)
        }
        _ => Ok(()),
    };
    run.notes.extend(handouts.note());
    let exit = reports.publish(run, Some(&workspace.root))?;
    written?;
    ensure!(
        !is_empty,
        "no submission could be judged; \
         if every file is for one problem, name it with `--problem ID`"
    );
    Ok(exit)
}

impl Args {
    fn options(&self, context: &Context, workspace: &Workspace, reports: &Reports) -> RunOptions {
        // The sandbox is on unless it is refused, and the commands to paste must say so.
        let context = Context {
            sandbox: context.sandbox.or(Some(true)),
            ..context.clone()
        };
        let mut outputs = reports.paths(&context.folder);
        if let Some(folder) = &self.feedback {
            outputs.push(files::normalized(&context.folder.join(folder)));
        }
        RunOptions {
            reports: outputs,
            reuse: Reuse::PassesAndFailures,
            ..self.tuning.options(&context, workspace)
        }
    }
}

/// Fails before any judging if a page could not be written.
fn check_pages(folder: &Path, class: &Class<'_>, handouts: &Handouts<'_>) -> Result<()> {
    fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
    for student in &class.students {
        handouts.check(&feedback::destination(folder, &student.name))?;
    }
    Ok(())
}

/// Writes each student's page as soon as their results are in.
fn judge_class<'a>(
    mut session: Session<'a>,
    class: &'a Class<'a>,
    reports: &Reports,
    pages: Option<&Path>,
    handouts: &Handouts<'_>,
) -> Result<Run> {
    let root = &session.workspace.root;
    let bar = reports.console.progress(class.solutions().count());
    let mut run = session.grade(class, &|| bar.inc(1), |graded| {
        if let Some(folder) = pages {
            let page = feedback::page(graded, root)?;
            handouts.write(&feedback::destination(folder, &graded.summary.name), page)?;
        }
        if !show_cases(reports) {
            forget_cases(graded);
        }
        Ok(())
    })?;
    if let Some(folder) = pages {
        run.notes.extend(notes_on_pages(folder, class));
    }
    Ok(run)
}

fn show_cases(reports: &Reports) -> bool {
    reports.console.verbosity == Verbosity::Verbose
        || github::is_active()
        || !reports.destinations.is_empty()
}

/// Keeps memory from growing with the class. The teacher is still told why each JE came about.
fn forget_cases(graded: &mut Graded<'_>) {
    for result in graded.results.iter_mut().flatten() {
        if result.standing() != Standing::Error {
            result.cases = Vec::new();
            result.detail = None;
        }
    }
}

/// What to know before the pages are handed out.
fn notes_on_pages(folder: &Path, class: &Class<'_>) -> Vec<String> {
    let mut notes = Vec::new();
    let open = class
        .problems
        .iter()
        .filter(|problem| !hides_a_case(problem));
    let open = words::some_of(open.map(|problem| &problem.id));
    if !open.is_empty() {
        notes.push(format!(
            "feedback may show any case of {open}; `hidden` keeps cases from students"
        ));
    }
    let students = class.students.iter().map(|student| &*student.name);
    let old = words::some_of(feedback::strays(folder, students));
    if !old.is_empty() {
        let folder = folder.display();
        notes.push(format!(
            "{folder} also holds {old}, from an earlier run; do not hand that out"
        ));
    }
    notes
}

fn hides_a_case(problem: &Problem) -> bool {
    problem.cases.iter().any(|case| case.is_hidden)
}
