//! Adds a problem that the browser has sent. Sending it again only ever adds to it.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::id::WebPage;
use super::message::Message;
use super::samples;
use crate::author::case_writer::CaseWriter;
use crate::author::changes::Changes;
use crate::author::{names, scaffold, tables};
use crate::model::Problem;
use crate::support::cancel::Cancel;
use crate::support::files;
use crate::workspace::settings::Settings;
use crate::workspace::starter::Starter;
use crate::workspace::{Options, Workspace};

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
    log::debug!("received {}, which gets the id {id}", message.url());

    // An empty folder is a problem with nothing to judge, so `--watch` never sees half of one.
    let case_folder = settings.cases_dir.join(&id);
    let had_folder = case_folder.exists();
    fs::create_dir_all(&case_folder)
        .with_context(|| format!("cannot make {}", case_folder.display()))?;
    let stored = write_files(&writer, root, id, message, starter);
    if stored.is_err() && !had_folder {
        let _ = fs::remove_dir(case_folder);
    }
    stored
}

/// The usual id, unless another problem has it.
fn choose_id(settings: &Settings, message: &Message) -> String {
    let usual = WebPage::at(&message.url()).id(&message.title());
    names::alternatives(&usual)
        .filter(|id| names::check_id(id).is_ok())
        .find(|id| match settings.problems.get(id.as_str()) {
            Some(known) => may_be_the_same_problem(known, message),
            None => true,
        })
        .unwrap_or_default()
}

fn may_be_the_same_problem(known: &Options, message: &Message) -> bool {
    let page = WebPage::at(&message.url());
    if let Some(url) = &known.url
        && WebPage::at(url).site != page.site
    {
        return false;
    }
    if known.title.is_none() || known.title == Some(message.title()) {
        return true;
    }
    // A title changes with the page's language, so the address decides. But the problems of a
    // contest may share one address.
    let is_alone = message.batch.as_ref().is_none_or(|batch| batch.size <= 1);
    page.is_jutge() || (is_alone && known.url == Some(message.url()))
}

fn write_files(
    writer: &CaseWriter,
    root: &Path,
    id: String,
    message: &Message,
    starter: &Starter,
) -> Result<Stored> {
    let workspace = Workspace::load(root)?;
    let problem = workspace
        .problem(&id)
        .with_context(|| format!("`{id}` is not found as a problem"))?;
    let own_solution = main_solution(problem);
    let is_new = own_solution.is_none() && problem.cases.is_empty();

    let mut changes = Changes::default();
    let mut notes = Vec::new();
    if is_new && !workspace.settings.problems.contains_key(id.as_str()) {
        let options = message.options(&workspace.settings.defaults);
        tables::add(&mut changes, &workspace.root, [(id.as_str(), &options)])?;
        notes = message.notes();
    }
    if !is_new && workspace.options[&id].title.is_none() {
        notes.push(format!(
            "your own `{id}` is taken to be this problem, and keeps its settings"
        ));
    }
    let solution = match own_solution {
        Some(solution) => solution.clone(),
        None => {
            changes.create(problem.folder.join("README.md"), message.readme());
            scaffold::add_solutions(&mut changes, &workspace, &[(&id, starter.clone())])?;
            problem.folder.join(starter.file_name())
        }
    };
    let added = samples::add(writer, &mut changes, &workspace, problem, &message.tests)?;
    notes.extend(added.notes);
    writer.save(changes)?;
    Ok(Stored {
        id,
        is_new,
        solution,
        new_samples: added.count,
        notes,
    })
}

/// The file `solution.*`, or else the problem's first solution.
fn main_solution(problem: &Problem) -> Option<&PathBuf> {
    problem
        .solutions
        .iter()
        .map(|solution| &solution.path)
        .filter(|path| **path != problem.case_folder)
        .min_by_key(|path| files::stem_of(path) != "solution")
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_problem_is_known_again_by_its_site_and_its_title_or_address() {
        let here = "https://a.org/1";
        let same_site = "https://a.org/old/1";
        let jutge = "https://jutge.org/problems/P68688_en";
        for (known_url, known_title, url, batch_size, is_the_same) in [
            (None, None, here, 1, true),
            (Some(same_site), Some("Sum"), here, 5, true),
            (Some("https://b.org/1"), Some("Sum"), here, 1, false),
            (Some(here), Some("Suma"), here, 1, true),
            (Some(here), Some("Suma"), here, 5, false),
            (Some(same_site), Some("Suma"), here, 1, false),
            (None, Some("Suma"), jutge, 5, true),
        ] {
            let known = Options {
                url: known_url.map(String::from),
                title: known_title.map(String::from),
                ..Options::default()
            };
            let batch = json!({"id": "x", "size": batch_size});
            let sent = json!({"name": "Sum", "url": url, "tests": [], "batch": batch});
            let message = serde_json::from_value(sent).unwrap();
            assert_eq!(
                may_be_the_same_problem(&known, &message),
                is_the_same,
                "{known_url:?} {known_title:?} {batch_size}"
            );
        }
    }
}
