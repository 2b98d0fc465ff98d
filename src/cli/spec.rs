//! `judge spec`: drafts a problem's `input.spec` from its cases.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context as _, Result, ensure};

use super::context::Context;
use crate::author::changes::Changes;
use crate::model::{Exit, Problem};
use crate::report::console::{DIM, Line};
use crate::spec;
use crate::support::clean;
use crate::support::words::shell_word;
use crate::workspace::Workspace;

/// The shortest inputs show the layout as well as any. The shortest is read whatever its length.
const MOST_INPUTS: usize = 30;
const MOST_BYTES: u64 = 50_000;

#[derive(clap::Args)]
pub struct Args {
    /// A problem's id, or one solution as `run` takes it
    #[arg(value_name = "ID")]
    target: String,
}

pub fn spec(context: &Context, args: &Args) -> Result<Exit> {
    let workspace = context.workspace_for(&args.target)?;
    let problem = workspace.subject(&context.folder, &args.target)?.problem;
    let path = workspace.place_for_a_spec(problem)?;
    let name = workspace.shown(&path);
    let mut changes = Changes::default();
    ensure!(
        !changes.will_have(&path),
        "{name} is there already; edit it, or delete it to get a new draft"
    );
    let inputs = shortest_inputs(&workspace, problem)?;
    let id = shell_word(&problem.id);
    ensure!(
        !inputs.is_empty(),
        "`{}` has no input to draft from; add a sample with `judge add {id}`",
        problem.id
    );

    let draft = spec::draft(&Vec::from_iter(inputs.iter().map(String::as_str)));
    changes.create(path, draft.as_str());
    context.announce("wrote", &changes.apply(&workspace.root)?);
    let console = context.console;
    console.print(
        draft
            .lines()
            .map(|line| Line::new(DIM, format!("  {line}"))),
    );
    console.say(format!(
        "This is a guess. Correct it by the statement, then run `judge stress {id}`."
    ));
    Ok(Exit::Success)
}

fn shortest_inputs(workspace: &Workspace, problem: &Problem) -> Result<Vec<String>> {
    let mut files = Vec::new();
    for file in problem.all_cases().flat_map(|case| &case.input) {
        files.push((file.metadata().map_or(0, |about| about.len()), file));
    }
    files.sort();
    let mut inputs = Vec::new();
    let mut bytes = 0;
    for (length, file) in files.into_iter().take(MOST_INPUTS) {
        bytes += length;
        if bytes > MOST_BYTES && !inputs.is_empty() {
            break;
        }
        inputs.push(text_of(file).with_context(|| workspace.shown(file))?);
    }
    Ok(inputs)
}

fn text_of(file: &Path) -> Result<String> {
    let mut text = String::new();
    clean::decoded(File::open(file)?)?.read_to_string(&mut text)?;
    Ok(text)
}
