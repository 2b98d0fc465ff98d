//! `judge grade`: judges a class's submissions, and hands out marks and feedback.

mod marks;
mod pages;

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use self::marks::Marks;
use self::pages::Pages;
use super::context::Context;
use super::report_files::{ReportArgs, Reports};
use super::tuning::Tuning;
use crate::engine::{Graded, Reuse, RunOptions, Session};
use crate::model::{Exit, Run, Standing};
use crate::report::console::Verbosity;
use crate::report::handouts::Handouts;
use crate::report::{Format, github, sources};
use crate::support::files;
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
    /// Make --csv this worksheet from Moodle, or gradebook from Canvas, with the marks filled in
    #[arg(long, value_name = "FILE", requires = "csv")]
    sheet: Option<PathBuf>,
    /// The assignment to fill in, where the gradebook has several
    #[arg(long, value_name = "TITLE", requires = "sheet")]
    column: Option<String>,
    /// Write a page for each student, in a folder or in a zip for Moodle or Canvas
    #[arg(long, value_name = "DIR|NAME.zip")]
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
    args.check_that_downloads_are_kept()?;
    let zip = args.feedback.clone().filter(|path| pages::is_a_zip(path));
    let mut wanted = args.reports.wanted().to_vec();
    wanted.extend([(Format::Csv, &args.csv), (Format::FeedbackZip, &zip)]);
    let mut reports = Reports::prepare(context, &wanted)?;
    let workspace = Workspace::for_class(&context.folder, &args.submissions)?
        .with_compilers(&args.tuning.compilers)?;
    workspace.check_settings()?;
    let options = args.options(context, &workspace, &reports);

    let handouts = Handouts::new(&workspace.root, args.force)?;
    let class = workspace.read_class(&args.submissions, args.problem.as_deref(), &cancel)?;
    let mut marks = None;
    if let Some(destination) = reports.take(Format::Csv) {
        let mut table = Marks::prepare(destination, &handouts)?;
        if let Some(sheet) = &args.sheet {
            table.use_sheet(sheet, args.column.as_deref(), &class)?;
        }
        marks = Some(table);
    }
    let mut pages = match (reports.take(Format::FeedbackZip), &args.feedback) {
        (Some(zip), _) => Some(Pages::in_a_zip(zip, &class, &handouts)?),
        (None, Some(folder)) => Some(Pages::in_a_folder(folder, &class, &handouts)?),
        (None, None) => None,
    };

    let session = Session::start(&workspace, options, &cancel)?;
    let mut run = judge_class(session, &class, &reports, pages.as_mut())?;
    let is_empty = !run.interrupted && run.solutions().all(|(_, result)| result.verdict.is_none());
    let mut written = Ok(());
    // What lacks students, or has only zeros, must not pass for the whole class's.
    if !run.interrupted && !is_empty {
        if let Some(pages) = pages {
            written = pages.finish(&mut run);
        }
        if let Some(marks) = marks {
            written = written.and(marks.write(&mut run));
        }
    }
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
    /// Not even `--force` replaces what came from the course's site.
    fn check_that_downloads_are_kept(&self) -> Result<()> {
        for output in self.csv.iter().chain(&self.feedback) {
            for download in self.sheet.iter().chain([&self.submissions]) {
                ensure!(
                    !is_same_file(output, download),
                    "cannot write {}: it is your download, which is never replaced; \
                     name another file",
                    output.display()
                );
            }
        }
        Ok(())
    }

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

fn is_same_file(left: &Path, right: &Path) -> bool {
    let (Ok(left), Ok(right)) = (left.metadata(), right.metadata()) else {
        return false;
    };
    left.is_file() && left.dev() == right.dev() && left.ino() == right.ino()
}

/// Makes each student's page as soon as their results are in.
fn judge_class<'a>(
    mut session: Session<'a>,
    class: &'a Class<'a>,
    reports: &Reports,
    mut pages: Option<&mut Pages<'_>>,
) -> Result<Run> {
    let root = &session.workspace.root;
    let bar = reports.console.progress(class.solutions().count());
    session.grade(class, &|| bar.inc(1), |graded| {
        if let Some(pages) = &mut pages {
            pages.add(graded, root)?;
        }
        if reports.hold_files() {
            graded.summary.sources = sources::of(graded, root);
        }
        if !show_cases(reports) {
            forget_cases(graded);
        }
        Ok(())
    })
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
