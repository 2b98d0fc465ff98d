//! `judge init`: starts a workspace.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::context::Context;
use crate::author::init;
use crate::author::workflow::Workflow;
use crate::model::Exit;
use crate::report::console::Console;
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
    let dir = args.dir.clone().unwrap_or_default();
    let root = files::normalized(&context.folder.join(dir));
    let searched = Workspace::load(&root)
        .ok()
        .filter(|before| !before.has_cases_folder());
    let is_collection = searched
        .as_ref()
        .is_some_and(|before| before.layout == Layout::Collection);
    let workflow = Workflow::new(&root, args.git.as_deref())?;
    let initialized = if is_collection {
        init::collection(&root, &workflow)?
    } else {
        init::workspace(&root, &workflow)?
    };

    context.announce("wrote", &initialized.written);
    context.announce("kept", &initialized.kept);
    if !is_collection && let Some(before) = &searched {
        warn_of_problems_left_out(before);
    }
    if workflow.git_url.is_none() && initialized.written.contains(&workflow.path) {
        context.console.say(
            "The workflow has no git URL to install the judge from, and fails until you set \
             the repository variable JUDGE_GIT_URL on GitHub.",
        );
    }
    if workflow.leaves_out_the_root() {
        context.console.say(format!(
            "The workflow does not judge this folder until you copy its judging step, \
             with `folder: {}`.",
            workflow.folder
        ));
    }
    let command = next_command(&root, &context.shell_folder);
    context.console.say(format!("Next: {command}"));
    Ok(Exit::Success)
}

fn warn_of_problems_left_out(before: &Workspace) {
    let left_out = before
        .problems
        .iter()
        .filter(|problem| !problem.cases.is_empty())
        .filter(|problem| !problem.folder.starts_with(&before.settings.problems_dir));
    let ids = some_of(left_out.map(|problem| &problem.id));
    if !ids.is_empty() {
        Console::warn(&format!(
            "a workspace judges only problems/, so no longer {ids}; \
             `judge import .` copies those in"
        ));
    }
}

fn next_command(root: &Path, shell_folder: &Path) -> String {
    if root == shell_folder {
        return "judge".into();
    }
    let folder = shell_word(&files::shown(root, shell_folder));
    format!("cd {folder} && judge")
}
