//! Loads a root for grading, and copies a class's files into the store.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::download::{ClassDownload, DownloadItem};
use super::folder::{DiskIsFull, StudentFolder};
use super::labels::{self, file_name};
use super::owners::{self, Owner};
use super::submissions;
use crate::model::{Problem, Solution};
use crate::store::{Entry, InUse, Store, journal};
use crate::support::cancel::Cancel;
use crate::support::{files, space, words};
use crate::workspace::finding::root::root_around;
use crate::workspace::loaded::Workspace;
use crate::workspace::settings::Settings;

pub struct Class<'a> {
    pub problems: Vec<&'a Problem>,
    /// In the order of their names.
    pub students: Vec<Student>,
    /// Notes on the files that are nobody's.
    pub notes: Vec<String>,
    /// Holds a folder for each student.
    pub folder: PathBuf,
    /// There is one such folder, so one class is graded at a time.
    _locks: (File, InUse),
}

pub struct Student {
    pub name: String,
    pub folder: PathBuf,
    /// One for each of the class's problems.
    pub submissions: Vec<Option<Solution>>,
    pub remarks: Vec<String>,
}

/// An item of the download, with its path among its owner's files.
type OwnedItem<'a> = (&'a DownloadItem, &'a str);

impl Class<'_> {
    pub fn submissions(&self) -> impl Iterator<Item = &Solution> {
        self.students
            .iter()
            .flat_map(|student| student.submissions.iter().flatten())
    }
}

impl Workspace {
    /// Loads the root that `folder` is in, as if `submissions` were not in it.
    pub fn for_class(folder: &Path, submissions: &Path) -> Result<Self> {
        let root = root_around(folder);
        let name = submissions.display();
        let real = submissions
            .canonicalize()
            .with_context(|| format!("cannot read {name}"))?;
        ensure!(
            !is_in_the_store(&real, root),
            "{name} is the judge's own copy, which each run replaces; name the download itself"
        );
        ensure!(
            !root.canonicalize()?.starts_with(&real),
            "{name} holds the problems too; name a folder or a zip of submissions alone"
        );
        journal::recover(root)?;
        let mut settings = Settings::read(root)?;
        settings.submissions = Some(real);
        Self::load_with(root, settings)
    }

    /// Copies the students' files under `.judge/`. With an `only` problem, every file is for it.
    pub fn read_class(
        &self,
        submissions: &Path,
        only: Option<&str>,
        cancel: &Cancel,
    ) -> Result<Class<'_>> {
        let problems = problems_to_grade(self, only)?;
        let ids: Vec<_> = self.ids().collect();
        let (mut download, items) = open_download(submissions, &ids)
            .with_context(|| format!("cannot read {}", submissions.display()))?;
        let (by_owner, notes) = group_by_owner(&items);
        ensure!(
            !by_owner.is_empty(),
            "{} holds no submission; it should have a folder for each student, \
             or files named as Moodle or Canvas name them",
            submissions.display()
        );

        let store = Store::open(&self.root)?;
        let folder = store.path(Entry::Class);
        let locks = (store.lock(Entry::Class, cancel)?, store.mark_in_use()?);
        files::remove(&folder).with_context(|| format!("cannot empty {}", folder.display()))?;
        let names = labels::of(&Vec::from_iter(by_owner.keys()));
        let mut students = Vec::new();
        for (name, items) in names.into_iter().zip(by_owner.values()) {
            let mut own = StudentFolder::create(folder.join(file_name(&name)))
                .with_context(|| format!("cannot write in {}", folder.display()))?;
            copy_items(items, &mut download, &mut own, &ids, cancel)
                .map_err(|DiskIsFull| anyhow!(space::advice(&folder)))?;
            students.push(Student {
                submissions: submissions::of(&name, &mut own, &problems, self),
                name,
                remarks: own.remarks(),
                folder: own.path,
            });
        }
        students.sort_by(|left, right| {
            alphanumeric_sort::compare_str(left.name.to_lowercase(), right.name.to_lowercase())
        });
        Ok(Class {
            problems,
            students,
            notes,
            folder,
            _locks: locks,
        })
    }
}

fn is_in_the_store(real_path: &Path, root: &Path) -> bool {
    let Some(store) = Store::existing(root) else {
        return false;
    };
    let real_store = store.folder().canonicalize();
    real_store.is_ok_and(|store| real_path.starts_with(store))
}

fn problems_to_grade<'a>(workspace: &'a Workspace, only: Option<&str>) -> Result<Vec<&'a Problem>> {
    let mut problems = Vec::new();
    if let Some(id) = only {
        problems.push(workspace.subject(&workspace.root, id)?.problem);
    } else {
        problems.extend(&workspace.problems);
        problems.retain(|problem| !problem.skip && problem.gives_verdicts());
    }
    ensure!(
        !problems.is_empty(),
        "there is no problem with cases in {}",
        workspace.root.display()
    );
    for problem in &problems {
        if let Some(why) = why_not_gradable(problem) {
            bail!("`{}` cannot be graded: {why}", problem.id);
        }
    }
    Ok(problems)
}

/// Why every student would get JE, or no mark at all.
fn why_not_gradable(problem: &Problem) -> Option<&str> {
    if let Some(why) = problem.fault().or(problem.why_no_cases.as_ref()) {
        Some(why)
    } else if problem.cases.is_empty() {
        Some("it has no cases")
    } else if problem.skip {
        Some("it has `skip = true`")
    } else {
        None
    }
}

fn open_download(path: &Path, ids: &[&str]) -> Result<(ClassDownload, Vec<DownloadItem>)> {
    let mut download = ClassDownload::open(path)?;
    let mut items = download.items()?;
    if let Some(wrapper) = owners::wrapper_of(&items, &download, ids) {
        items.retain(|item| item.path != wrapper);
        for item in &mut items {
            item.path.drain(..wrapper.len() + 1);
        }
    }
    Ok((download, items))
}

/// Also gives the notes on what is nobody's.
fn group_by_owner(items: &[DownloadItem]) -> (BTreeMap<Owner, Vec<OwnedItem<'_>>>, Vec<String>) {
    let mut by_owner = BTreeMap::<_, Vec<_>>::new();
    let mut strays = Vec::new();
    for item in items {
        match owners::owner_of(&item.path, &item.kind) {
            Some((owner, name)) => by_owner.entry(owner).or_default().push((item, name)),
            None => strays.push(&item.path),
        }
    }
    let mut notes = Vec::new();
    if !strays.is_empty() {
        notes.push(format!(
            "no student is named for {}",
            words::some_of(strays)
        ));
    }
    (by_owner, notes)
}

fn copy_items(
    items: &[OwnedItem<'_>],
    download: &mut ClassDownload,
    own: &mut StudentFolder,
    ids: &[&str],
    cancel: &Cancel,
) -> Result<(), DiskIsFull> {
    for &(item, name) in items {
        if cancel.is_cancelled() {
            break;
        }
        let name = match owners::before_canvas(&item.path, name, ids) {
            Some(original) if !own.path.join(&original).exists() => original,
            _ if name.is_empty() => item.path.clone(),
            _ => name.to_owned(),
        };
        own.take(download, item, &name)?;
    }
    Ok(())
}
