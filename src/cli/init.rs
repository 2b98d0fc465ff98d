use std::path::PathBuf;

use anyhow::Result;

use super::Context;
use crate::author::init::{self, WORKFLOW};
use crate::model::Exit;
use crate::report::console::{Console, DIM, Line, PLAIN};
use crate::support::files;
use crate::support::words::{shell_word, some_of};
use crate::workspace::{Layout, Workspace};

#[derive(clap::Args)]
pub struct Args {
    /// [default: the current folder]
    dir: Option<PathBuf>,
    /// The git repository that the GitHub workflow installs the judge from
    #[arg(long, value_name = "URL")]
    git: Option<String>,
}

pub fn init(context: &Context, args: &Args) -> Result<Exit> {
    let root = files::normalized(&context.folder.join(args.dir.clone().unwrap_or_default()));
    let searched = Workspace::load(&root)
        .ok()
        .filter(|before| !before.is_strict);
    let is_collection = searched
        .as_ref()
        .is_some_and(|before| before.layout == Layout::Collection);
    let outcome = init::init(&root, args.git.as_deref(), is_collection)?;

    announce(context, "wrote", &outcome.written);
    announce(context, "kept", &outcome.kept);
    if let Some(Workspace {
        problems, settings, ..
    }) = searched.filter(|_| !is_collection)
    {
        let elsewhere = problems
            .iter()
            .filter(|it| !it.cases.is_empty() && !it.folder.starts_with(&settings.problems_dir));
        let (ids, advice) = (
            some_of(elsewhere.map(|problem| &problem.id)),
            "`judge import .` copies those in",
        );
        if !ids.is_empty() {
            Console::warn(&format!(
                "a workspace judges only problems/, so no longer {ids}; {advice}"
            ));
        }
    }
    if args.git.is_none() && outcome.written.contains(&root.join(WORKFLOW)) {
        context.console.say(format!("The workflow has no git URL to install the judge from, and fails until you set JUDGE_GIT_URL in {WORKFLOW}."));
    }
    let there = (root != context.shell_folder).then(|| {
        format!(
            "cd {} && ",
            shell_word(&files::shown(&root, &context.shell_folder))
        )
    });
    context
        .console
        .say(format!("Next: {}judge", there.unwrap_or_default()));
    Ok(Exit::Success)
}

/// One line for each file that a command has touched.
pub fn announce(context: &Context, verb: &str, paths: &[PathBuf]) {
    for path in paths {
        context.console.say(
            Line::new(DIM, format!("{verb} ")).add(PLAIN, files::shown(path, &context.folder)),
        );
    }
}
