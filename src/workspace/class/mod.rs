//! A class's download, read into students and their submissions.

mod download;
mod folder;
mod names;
mod submissions;

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};

use self::download::{Download, Item, Kind};
use self::folder::{DiskIsFull, StudentFolder};
pub use self::names::file_name;
use super::settings::Settings;
use super::{Workspace, root_around};
use crate::model::{Problem, Solution};
use crate::store::{Entry, InUse, Store, journal};
use crate::support::cancel::Cancel;
use crate::support::{files, space, words};

pub struct Class<'a> {
    pub problems: Vec<&'a Problem>,
    /// In the order of their names.
    pub students: Vec<Student>,
    /// On what is nobody's.
    pub notes: Vec<String>,
    /// Holds a folder for each student.
    pub folder: PathBuf,
    /// There is one such folder, so one class is graded at a time.
    _locks: (File, InUse),
}

impl Class<'_> {
    pub fn submissions(&self) -> impl Iterator<Item = &Solution> {
        self.students
            .iter()
            .flat_map(|student| student.submissions.iter().flatten())
    }
}

pub struct Student {
    pub name: String,
    pub folder: PathBuf,
    /// One for each of the class's problems.
    pub submissions: Vec<Option<Solution>>,
    pub remarks: Vec<String>,
}

/// The folder of the student whose file this is, if it is a copy that `judge grade` made.
pub(super) fn student_folder(file: &Path, root: &Path) -> Option<PathBuf> {
    let class = Store::existing(root)?.path(Entry::Class);
    file.ancestors()
        .find(|folder| folder.parent() == Some(&class))
        .map(Path::to_owned)
}

impl Workspace {
    /// Loads the root that `folder` is in, as if `submissions` were not in it.
    pub fn for_class(folder: &Path, submissions: &Path) -> Result<Self> {
        let (root, name) = (root_around(folder), submissions.display());
        let real = submissions
            .canonicalize()
            .with_context(|| format!("cannot read {name}"))?;
        let is_own = Store::existing(root).is_some_and(|store| {
            store
                .folder()
                .canonicalize()
                .is_ok_and(|it| real.starts_with(it))
        });
        ensure!(
            !is_own,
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

    /// Copies the students' files under `.judge/`. With an `only` problem, every file is for that one.
    pub fn read_class(
        &self,
        submissions: &Path,
        only: Option<&str>,
        cancel: &Cancel,
    ) -> Result<Class<'_>> {
        let problems = self.problems_to_grade(only)?;
        let unreadable = || format!("cannot read {}", submissions.display());
        let mut download = Download::open(submissions).with_context(unreadable)?;
        let mut items = download.items().with_context(unreadable)?;
        let ids: Vec<_> = self.ids().collect();
        leave_out_a_wrapper(&mut items, matches!(download, Download::Zip(_)), &ids);

        let (mut by_owner, mut strays) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
        for item in &items {
            match names::owner_of(&item.path, !matches!(item.kind, Kind::File(_))) {
                Some((owner, name)) => by_owner.entry(owner).or_default().push((item, name)),
                None => strays.push(&item.path),
            }
        }
        let layouts = "a folder for each student, or files named as Moodle or Canvas name them";
        ensure!(
            !by_owner.is_empty(),
            "{} holds no submission; it should have {layouts}",
            submissions.display()
        );
        let notes = (!strays.is_empty())
            .then(|| format!("no student is named for {}", words::some_of(strays)));

        let store = Store::open(&self.root)?;
        let folder = store.path(Entry::Class);
        let locks = (store.lock(Entry::Class, cancel)?, store.mark_in_use()?);
        files::remove(&folder).with_context(|| format!("cannot empty {}", folder.display()))?;
        let mut students = Vec::new();
        for (name, items) in names::labels(&Vec::from_iter(by_owner.keys()))
            .into_iter()
            .zip(by_owner.values())
        {
            let path = folder.join(file_name(&name));
            let mut own = StudentFolder::create(path)
                .with_context(|| format!("cannot write in {}", folder.display()))?;
            for (item, file) in items.iter().take_while(|_| !cancel.is_cancelled()) {
                let restored = names::before_canvas(&item.path, file, &ids)
                    .filter(|it| !own.path.join(it).exists());
                let file =
                    restored
                        .as_deref()
                        .unwrap_or(if file.is_empty() { &item.path } else { file });
                own.take(&mut download, item, file)
                    .map_err(|DiskIsFull| anyhow!(space::advice(&folder)))?;
            }
            let submissions = self.submissions(&name, &mut own, &problems);
            students.push(Student {
                name,
                submissions,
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
            notes: Vec::from_iter(notes),
            folder,
            _locks: locks,
        })
    }

    fn problems_to_grade(&self, only: Option<&str>) -> Result<Vec<&Problem>> {
        let named = only
            .map(|id| self.subject(&self.root, id))
            .transpose()?
            .map(|subject| subject.problem);
        let is_meant = |problem: &&Problem| !problem.skip && problem.gives_verdicts();
        let problems = named.map_or_else(
            || self.problems.iter().filter(is_meant).collect(),
            |only| vec![only],
        );
        ensure!(
            !problems.is_empty(),
            "there is no problem with cases in {}",
            self.root.display()
        );
        // Every student would get JE, or no mark at all.
        for problem @ Problem { id, .. } in &problems {
            if let Some(why) = problem.fault().or(problem.gap.as_ref()) {
                bail!("`{id}` cannot be graded: {why}");
            }
            ensure!(
                !problem.cases.is_empty(),
                "`{id}` cannot be graded: it has no cases"
            );
            ensure!(
                !problem.skip,
                "`{id}` cannot be graded: it has `skip = true`"
            );
        }
        Ok(problems)
    }
}

/// Zipping a folder puts its name before every path. That folder is no student, if what it holds are students.
fn leave_out_a_wrapper(items: &mut Vec<Item>, is_zip: bool, ids: &[&str]) {
    let Some(top) = items
        .first()
        .and_then(|item| item.path.split('/').next())
        .map(str::to_owned)
    else {
        return;
    };
    let prefix = format!("{top}/");
    let is_inside = items
        .iter()
        .all(|item| item.path == top || item.path.starts_with(&prefix));
    let is_a_student = names::owner_of(&top, true).is_none_or(|(owner, _)| owner.id.is_some());
    let below = items
        .iter()
        .filter_map(|item| Some((item.path.strip_prefix(&prefix)?, item)));
    let mut owners =
        below.map(|(path, item)| names::owner_of(path, !matches!(item.kind, Kind::File(_))));
    let is_a_folder =
        |owner: &names::Owner| names::problems_in(Path::new(&owner.name), ids).is_empty();
    let holds_students = owners
        .clone()
        .flatten()
        .any(|(owner, _)| owner.id.is_some())
        || (is_zip && owners.all(|it| it.is_some_and(|(owner, _)| is_a_folder(&owner))));
    if is_inside && !is_a_student && holds_students {
        items.retain(|item| item.path != top);
        items
            .iter_mut()
            .for_each(|item| drop(item.path.drain(..prefix.len())));
    }
}
