//! Loads a root for grading, and copies a class's files into the store.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::download::{ClassDownload, DownloadItem, ItemKind};
use super::file_names::file_name;
use super::folder::{DiskIsFull, StudentFolder, Urgency};
use super::labels;
use super::owners::{self, Owner};
use super::remarks::UnjudgedFiles;
use super::submissions::{Sorter, Submission};
use super::wrapper::WrapperSearch;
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
    /// No other student of the class has this name.
    pub name: String,
    pub owner: Owner,
    /// How a file's path in a zip must start, for the course's site to hand it to them.
    pub return_address: Option<String>,
    pub folder: PathBuf,
    /// One for each of the class's problems.
    pub submissions: Vec<Submission>,
    /// All of their sources and headers, whether or not a program uses them.
    pub code: Vec<PathBuf>,
    /// The files that play no part in them.
    pub unjudged: UnjudgedFiles,
}

/// An item of the download, with its path among its owner's files.
type OwnedItem<'a> = (&'a DownloadItem, &'a str);

impl Class<'_> {
    /// Every program that will be tried.
    pub fn solutions(&self) -> impl Iterator<Item = &Solution> {
        let students = self.students.iter();
        let submissions = students.flat_map(|student| &student.submissions);
        submissions.flat_map(Submission::solutions)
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
        let (mut download, items) = open_download(submissions, &ids, &self.settings)
            .with_context(|| format!("cannot read {}", submissions.display()))?;
        let (mut by_owner, notes) = group_by_owner(&items);
        ensure!(
            !by_owner.is_empty(),
            "{} holds no submission; it should have a folder or an archive for each student, \
             or files named as Moodle or Canvas name them",
            submissions.display()
        );

        let store = Store::open(&self.root)?;
        let folder = store.path(Entry::Class);
        let locks = (store.lock(Entry::Class, cancel)?, store.mark_in_use()?);
        files::remove(&folder).with_context(|| format!("cannot empty {}", folder.display()))?;
        let names = labels::of(&Vec::from_iter(by_owner.keys()));
        let graded_ids: Vec<_> = problems.iter().map(|problem| problem.id.as_str()).collect();
        let sorter = Sorter {
            workspace: self,
            problems: &problems,
            usual_problem: owners::shared_problem(by_owner.keys(), &graded_ids),
        };
        let mut students = Vec::new();
        for (name, (owner, items)) in names.into_iter().zip(&mut by_owner) {
            let mut own = StudentFolder::create(folder.join(file_name(&name)), &self.settings)
                .with_context(|| format!("cannot write in {}", folder.display()))?;
            items.sort_by_cached_key(|(item, _)| Urgency::of(&item.path, &self.settings));
            copy_items(items, &mut download, &mut own, &ids, cancel)
                .map_err(|DiskIsFull| anyhow!(space::advice(&folder)))?;
            let mut paths = items.iter().map(|(item, _)| &item.path);
            students.push(Student {
                return_address: paths.find_map(|path| owners::return_address(owner, path)),
                owner: owner.clone(),
                submissions: sorter.submissions(&name, &mut own),
                name,
                code: own.code(),
                unjudged: own.unjudged,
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

fn open_download(
    path: &Path,
    ids: &[&str],
    settings: &Settings,
) -> Result<(ClassDownload, Vec<DownloadItem>)> {
    let mut download = ClassDownload::open(path)?;
    let mut items = download.items()?;
    let paths = items.iter().map(|item| match item.kind {
        ItemKind::Folder => format!("{}/", item.path),
        _ => item.path.clone(),
    });
    let search = WrapperSearch {
        paths: &Vec::from_iter(paths),
        is_archive: !matches!(download, ClassDownload::Folder(_)),
        ids,
        is_source: &|file| settings.is_source(file),
    };
    let wrapper = search.wrapper();
    items.retain(|item| !wrapper.starts_with(&format!("{}/", item.path)));
    for item in &mut items {
        if item.path.starts_with(&wrapper) {
            item.path.drain(..wrapper.len());
        } else {
            // Such a path is nobody's.
            item.path.insert_str(0, "../");
        }
    }
    Ok((download, items))
}

/// Also gives the notes on what is nobody's.
fn group_by_owner(items: &[DownloadItem]) -> (BTreeMap<Owner, Vec<OwnedItem<'_>>>, Vec<String>) {
    let mut by_owner = BTreeMap::<_, Vec<_>>::new();
    let mut loose = Vec::new();
    for item in items {
        match owners::owner_of(&item.path, &item.kind) {
            Some((owner, name)) => by_owner.entry(owner).or_default().push((item, name)),
            None => loose.push(item),
        }
    }
    // An archive that is alone, or among a site's files, is more likely the download itself.
    let archives = loose
        .iter()
        .flat_map(|it| owners::owner_of_archive(&it.path));
    let are_archives_students = by_owner.len() + archives.count() > 1
        && !items.iter().any(|item| owners::is_from_a_site(&item.path));
    let mut strays = Vec::new();
    for item in loose {
        match owners::owner_of_archive(&item.path) {
            // A student's folder may be their archive, unpacked and mended.
            Some(owner) if are_archives_students && !by_owner.contains_key(&owner) => {
                by_owner.insert(owner, vec![(item, item.path.as_str())]);
            }
            _ => strays.push(&item.path),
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
    own: &mut StudentFolder<'_>,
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
