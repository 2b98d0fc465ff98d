//! Adds a problem that the browser has sent. Sending it again only ever adds to it.

mod id;
mod message;

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use self::id::Page;
pub use self::message::{Batch, Message};
use super::case_writer::CaseWriter;
use super::cases::{self, Answer, CasePlace};
use super::changes::Changes;
use super::{scaffold, tables};
use crate::compare::{Content, Expected};
use crate::model::{ExpectedOutput, Problem, Rules};
use crate::support::cancel::Cancel;
use crate::support::files;
use crate::workspace::Workspace;
use crate::workspace::settings::Settings;
use crate::workspace::starter::Starter;

pub struct Stored {
    pub id: String,
    pub is_new: bool,
    /// The file to open.
    pub solution: PathBuf,
    pub new_samples: usize,
    pub notes: Vec<String>,
}

pub fn store(root: &Path, message: &Message, starter: &Starter, cancel: &Cancel) -> Result<Stored> {
    let writer = CaseWriter::open(root, cancel)?;
    let settings = Settings::read(root)?;
    let id = choose_id(&settings, message);
    // An empty folder is a problem with nothing to judge, so `--watch` never sees half of one.
    let (cases, is_new) = (
        settings.cases_dir.join(&id),
        !settings.cases_dir.join(&id).exists(),
    );
    fs::create_dir_all(&cases).with_context(|| format!("cannot make {}", cases.display()))?;
    let stored =
        Workspace::load(root).and_then(|workspace| fill(&writer, &workspace, id, message, starter));
    if stored.is_err() && is_new {
        let _ = fs::remove_dir(cases);
    }
    stored
}

/// The usual id, unless another problem has it.
fn choose_id(settings: &Settings, message: &Message) -> String {
    let (page, title) = (Page::at(&message.url()), message.title());
    let usual = page.id(&title);
    // A title changes with the page's language. But the problems of a contest may share one address.
    let is_alone = message.batch.as_ref().is_none_or(|batch| batch.size <= 1);
    let is_another_s = |id: &String| {
        settings.problems.get(id.as_str()).is_some_and(|known| {
            let is_the_same_page =
                page.is_jutge() || (is_alone && known.url == Some(message.url()));
            known
                .title
                .as_ref()
                .is_some_and(|known| *known != title && !is_the_same_page)
                || known
                    .url
                    .as_ref()
                    .is_some_and(|url| Page::at(url).site != page.site)
        })
    };
    let mut ids = [usual.clone()]
        .into_iter()
        .chain((2..).map(|number| format!("{usual}-{number}")));
    ids.find(|id| super::check_id(id).is_ok() && !is_another_s(id))
        .unwrap_or_default()
}

fn fill(
    writer: &CaseWriter,
    workspace: &Workspace,
    id: String,
    message: &Message,
    starter: &Starter,
) -> Result<Stored> {
    let problem = workspace
        .problem(&id)
        .with_context(|| format!("`{id}` is not found as a problem"))?;
    let sources = problem
        .solutions
        .iter()
        .map(|solution| &solution.path)
        .filter(|path| **path != problem.case_folder);
    let own = sources.min_by_key(|path| files::stem_of(path) != "solution");
    let is_new = own.is_none() && problem.cases.is_empty();
    let (mut changes, mut notes) = (Changes::default(), Vec::new());
    if is_new && !workspace.settings.problems.contains_key(id.as_str()) {
        let options;
        (options, notes) = message.options(&workspace.settings.defaults);
        tables::add(&mut changes, &workspace.root, [(id.as_str(), &options)])?;
    }
    if !is_new && workspace.options[&id].title.is_none() {
        notes.push(format!(
            "your own `{id}` is taken to be this problem, and keeps its settings"
        ));
    }
    if own.is_none() {
        changes.create(problem.folder.join("README.md"), message.readme());
        scaffold::add_solutions(&mut changes, workspace, &[(&id, starter.clone())])?;
    }
    let new_samples = add_samples(
        writer,
        &mut changes,
        workspace,
        problem,
        message,
        &mut notes,
    )?;
    writer.save(changes)?;
    let solution = own
        .cloned()
        .unwrap_or_else(|| problem.folder.join(starter.file_name()));
    Ok(Stored {
        id,
        is_new,
        solution,
        new_samples,
        notes,
    })
}

/// Those whose input no case has. Returns how many there are.
fn add_samples(
    writer: &CaseWriter,
    changes: &mut Changes,
    workspace: &Workspace,
    problem: &Problem,
    message: &Message,
    notes: &mut Vec<String>,
) -> Result<usize> {
    let digest = |input: &Content| cases::input_digest(input, problem.rules.raw);
    let with_inputs = problem.cases.iter().filter(|case| case.input.is_some());
    let mut known: HashMap<_, _> = with_inputs
        .filter_map(|case| Some((digest(&cases::input_of(case)).ok()?, Some(case))))
        .collect();
    let (mut places, mut count) = (CasePlace::free(workspace, problem, "sample-"), 0);
    for sample in &message.tests {
        let input = Content::Bytes(sample.input.clone().into());
        let answer = Answer::new(Content::Bytes(sample.output.clone().into()), false);
        match known.insert(digest(&input)?, None) {
            None => {
                let place = places.next().context("no name is free")??;
                writer.set_case(changes, &place, Some(&input), Some(&answer))?;
            }
            // Sent twice in this message.
            Some(None) => continue,
            Some(Some(case)) => match &case.expected {
                None => {
                    writer.set_answer(changes, &CasePlace::of(workspace, problem, case), &answer)?
                }
                Some(expected) => {
                    let remark = || {
                        format!(
                            "{} is kept, but the page has another output",
                            expected.place(&workspace.root)
                        )
                    };
                    notes.extend((!accepts(expected, &sample.output, &case.rules)).then(remark));
                    continue;
                }
            },
        }
        count += 1;
    }
    Ok(count)
}

/// An external checker would have to be built and run, so it gets the benefit of the doubt.
fn accepts(expected: &ExpectedOutput, output: &str, rules: &Rules) -> bool {
    let compare = |expected: Expected| expected.compare(&Content::Bytes(output.into()), rules);
    rules.checker.external().is_some()
        || Expected::of(expected)
            .and_then(compare)
            .is_ok_and(|finding| finding.verdict.is_accepted())
}
